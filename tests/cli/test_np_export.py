import json
import re
import shutil
import subprocess

import pytest
from random_models import model_file, random_model, random_signals, ts_file

STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Wdouble-promotion", "-Werror"]
AWKWARD_LABELS = ["*/", '"', "??/", "back\\slash", "/*/", "@RULES@", "model_x %s", "é1"]

# Reads lengths and samples, and prints each signal's label and scores.
DRIVER = r"""
#include <stdio.h>
#include <string.h>
#define ECG_HEADER_ONLY
#include "ecg.c"

int main(void) {
  static float signal[ECG_CHANNELS * ECG_MAX_LENGTH];
  static ecg_scratch scratch;
  int length;
  memset(&scratch, 0xFF, sizeof scratch);
  if (ecg_self_test(&scratch) != 0) return 1;
  if (ecg_predict(signal, 0, &scratch) != -1 || ecg_predict(signal, ECG_MAX_LENGTH + 1, &scratch) != -1) return 2;
  if (sizeof scratch != ECG_SCRATCH_BYTES) return 3;
  while (scanf("%d", &length) == 1) {
    for (int i = 0; i < ECG_CHANNELS * length; ++i) if (scanf("%f", &signal[i]) != 1) return 4;
    printf("%s", ecg_labels[ecg_predict(signal, length, &scratch)]);
    for (int i = 0; i < ECG_CLASSES; ++i) printf("\t%.17g", (double)scratch.scores[i] * ECG_SCORE_UNIT);
    printf("\n");
  }
  return 0;
}
"""


def tool(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        pytest.skip(f"{names[0]} is not installed")
    return found


def run(folder, *words, **options):
    done = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_export(evopulse, model, signals, compiler, flag_sets):
    folder = model.parent
    evopulse("np", "export", model, "--to", "c", "--prefix", "ecg", "--out", "ecg.c")
    expected = evopulse.json("np", "predict", model, ts_file(folder / "signals.ts", signals), "--scores")
    samples = "\n".join(f"{len(signal[0])} " + " ".join(str(x) for own in signal for x in own) for signal in signals)
    (folder / "driver.c").write_text(DRIVER)
    run(folder, compiler, *STRICT, "-c", "driver.c")
    for flags in flag_sets:
        run(folder, compiler, *STRICT, *flags.split(), "ecg.c", "driver.o", "-o", "driver")
        rows = [line.split("\t") for line in run(folder, "./driver", input=samples).splitlines()]
        assert [row[0] for row in rows] == expected["labels"], flags
        assert [[float(score) for score in row[1:]] for row in rows] == expected["scores"], flags


@pytest.mark.parametrize("names", [("gcc",), ("clang-19", "clang")])
def test_every_compiler_and_level_gives_the_scores_of_predict(evopulse, tmp_path, names):
    model = random_model(tmp_path, 1, classes=AWKWARD_LABELS, sources=3, longest=50, programs=40)
    signals = random_signals(2, [*range(1, 101), 100], sources=3)
    levels = ["-O0", "-O1", "-O2", "-Os", "-O3 -march=native -std=gnu99 -ffp-contract=fast"]
    check_export(evopulse, model, signals, tool(*names), levels)


def test_labels_stay_text(evopulse, tmp_path):
    evopulse("np", "export", random_model(tmp_path, 3, classes=AWKWARD_LABELS, length=4), "--out", "model.c")
    main = "int main(void) { for (int i = 0; i < MODEL_CLASSES; ++i) puts(model_labels[i]); return 0; }"
    (tmp_path / "main.c").write_text(f'#include <stdio.h>\n#include "model.c"\n{main}\n')
    run(tmp_path, tool("gcc"), *STRICT, "main.c")
    assert run(tmp_path, "./a.out").splitlines() == AWKWARD_LABELS


@pytest.mark.parametrize(
    "parts",
    [
        {"biases": [1, 2]},
        {"programs": [{"nodes": []}], "taps": [[0, None, 0, [1, 2]]]},
        {"programs": [{"nodes": [{"function": "POINT", "channel": 1}]}], "taps": [[0, 0, 14, [-32768, 32767]]]},
    ],
)
def test_the_smallest_models_export(evopulse, tmp_path, parts):
    model = model_file(tmp_path, classes=["a", "b"], sources=2, length=1, unit=1e-3, **parts)
    check_export(evopulse, model, random_signals(4, [1] * 5, sources=2), tool("gcc"), ["-O0"])


def test_two_models_share_a_file_with_the_usual_macros(evopulse, tmp_path):
    for seed, prefix in enumerate(["left", "Right_"]):
        model = random_model(tmp_path, seed, classes=["a", "b"], length=9)
        evopulse("np", "export", model, "--prefix", prefix, "--out", f"{prefix}.c")
    (tmp_path / "main.c").write_text(
        "#include <sys/param.h>\n#include <sys/times.h>\n"
        '#include "left.c"\n#include "Right_.c"\n'
        "int main(void) { static left_scratch l; static Right_scratch r;\n"
        "  return left_self_test(&l) + Right_self_test(&r); }\n"
    )
    run(tmp_path, tool("gcc"), *STRICT, "main.c")
    run(tmp_path, "./a.out")


def test_the_self_test_notices_a_changed_model(evopulse, tmp_path):
    text = evopulse("np", "export", random_model(tmp_path, 5, classes=["a", "b"], length=30))
    main = "int main(void) { static model_scratch s; return !model_self_test(&s); }\n"
    (tmp_path / "main.c").write_text(text.replace("MODEL_PULSES 6", "MODEL_PULSES 5") + main)
    run(tmp_path, tool("gcc"), "main.c")
    run(tmp_path, "./a.out")


def test_it_fits_a_cortex_m4(evopulse, tmp_path, capsys):
    compiler = tool("arm-none-eabi-gcc")
    text = evopulse("np", "export", random_model(tmp_path, 6, classes=["a", "b"], length=150, programs=10))
    (tmp_path / "model.c").write_text(text)
    target = ["-mcpu=cortex-m4", "-mthumb", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard", "-Os", "-ffreestanding"]
    # Linked with no C library, so it can need nothing but the compiler's own arithmetic.
    run(tmp_path, compiler, *STRICT, *target, "-fstack-usage", "-c", "model.c")
    run(tmp_path, compiler, *target, "-nostdlib", "-e", "model_predict", "model.o", "-lgcc", "-o", "model.elf")
    flash, data, bss = map(int, run(tmp_path, tool("arm-none-eabi-size"), "model.elf").splitlines()[1].split()[:3])
    frames = [line.split("\t") for line in (tmp_path / "model.su").read_text().splitlines()]
    stack = sum(int(size) for _, size, _ in frames)
    scratch = int(re.search(r"MODEL_SCRATCH_BYTES (\d+)", text)[1])
    with capsys.disabled():
        print(f"\nCortex-M4: {flash} bytes of flash, at most {stack} of stack, {scratch} of scratch")
    assert {kind for _, _, kind in frames} == {"static"}
    assert (data, bss) == (0, 0)
    assert flash < 16384
    assert stack < 1024


def test_max_length_sizes_the_scratch(evopulse, tmp_path):
    model = random_model(tmp_path, 7, classes=["a", "b"], longest=20)
    assert "MODEL_MAX_LENGTH 40\n" in evopulse("np", "export", model)
    assert "MODEL_MAX_LENGTH 999\n" in evopulse("np", "export", model, "--max-length", 999)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--to", "rust"], "c or dot"),
        (["--prefix", "2fast"], "prefix"),
        (["--prefix", "a-b"], "prefix"),
        (["--max-length", 0], "--max-length"),
        (["--max-length", 10], "9 samples only"),
        (["--out", "model.json"], "overwrite the model"),
        (["--out", "absent/model.c"], "absent"),
    ],
)
def test_bad_options_are_refused(evopulse, tmp_path, options, cause):
    model = model_file(tmp_path, classes=["a", "b"], length=9)
    assert cause in evopulse.error("np", "export", model, *options)
    assert json.loads(model.read_text())["format"] == "evopulse-model"


def test_the_manuals_example_runs_on_a_trained_model(evopulse, tmp_path, root):
    evopulse("np", "train", "--generations", 2, "--out", "run")
    evopulse("np", "export", "run/model.json", "--to", "c", "--prefix", "gesture", "--out", "gesture.c")
    (tmp_path / "main.c").write_text(re.search("```c\n(.*?)```", (root / "docs/deploy.md").read_text(), re.DOTALL)[1])
    run(tmp_path, tool("gcc"), *STRICT, "main.c", "gesture.c")
    (tmp_path / "zeros.csv").write_text(",".join(["0"] * 256) + "\n")
    assert run(tmp_path, "./a.out") == evopulse("np", "predict", "run", "zeros.csv")


def test_graphviz_reads_the_picture(evopulse, tmp_path):
    picture = evopulse("np", "export", random_model(tmp_path, 8, classes=AWKWARD_LABELS, length=9), "--to", "dot")
    assert "@RULES@" in run(tmp_path, tool("dot"), "-Tsvg", input=picture)
