/* Times an exported model: time_exported SIGNALS, where each signal is its length as an int32, then its floats.
   Prints the label of each signal, then the CPU seconds of the fastest of three passes. */
#define MODEL_HEADER_ONLY
#include "model.c"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double pass(FILE* signals, int print) {
  static model_scratch scratch;
  static float signal[MODEL_CHANNELS * MODEL_MAX_LENGTH];
  const clock_t start = clock();
  int32_t length;
  rewind(signals);
  while (fread(&length, sizeof length, 1, signals) == 1) {
    if (length > MODEL_MAX_LENGTH || fread(signal, sizeof(float) * MODEL_CHANNELS * length, 1, signals) != 1) exit(1);
    const int label = model_predict(signal, length, &scratch);
    if (print) puts(label < 0 ? "" : model_labels[label]);
  }
  return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(int argc, char** argv) {
  FILE* signals = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!signals) return 1;
  double fastest = pass(signals, 1);
  for (int repeat = 0; repeat < 2; ++repeat) {
    const double seconds = pass(signals, 0);
    if (seconds < fastest) fastest = seconds;
  }
  printf("%.9f\n", fastest);
  return fclose(signals);
}
