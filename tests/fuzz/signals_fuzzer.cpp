#include <cstdint>
#include <fstream>

#include "tests/fuzz/read_anything.hpp"

// Puts the seeds into the corpus, which is the first argument.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (*argc < 2 || !std::filesystem::is_directory((*argv)[1])) return 0;
  int count = 0;
  for (const std::string& seed : evopulse::test::fuzz_seeds()) {
    std::ofstream(std::filesystem::path((*argv)[1]) / ("seed" + std::to_string(++count)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  evopulse::test::read_anything({reinterpret_cast<const char*>(data), size});
  return 0;
}
