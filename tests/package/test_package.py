"""Installs the build, and builds the code on docs/primitives.md and docs/cpp.md against it."""

import json
import os
import re
import subprocess

import pytest


def run(folder, *words, status=0, **options):
    done = subprocess.run(
        [str(word) for word in words], cwd=folder, capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status == 0 else done.stderr


def files_on(page):
    """The blocks that follow a paragraph that names a file."""
    return dict(re.findall(r"`(\w+\.(?:cpp|inc|txt))`[^`\n]*:\n\n```\w+\n(.*?)```", page, re.DOTALL))


def block_of(page, language):
    return re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]


def write_project(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    """The installed package, moved afterwards, to a path with a space in it."""
    folder = tmp_path_factory.mktemp("package")
    run(folder, "cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "my prefix")


@pytest.fixture(scope="module")
def environment(build, prefix):
    """The build's own compiler and flags, which a sanitized library needs. One GPU architecture is enough."""
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))
    compiler = {"CXX": cache["CMAKE_CXX_COMPILER"], "CXXFLAGS": cache["CMAKE_CXX_FLAGS"], "CUDAARCHS": "75-virtual"}
    return os.environ | compiler | {"PREFIX": str(prefix)}


def write_signals(path, count, seed):
    def sample(signal, position):
        return (signal * seed + position * position * 7) % 11 / 4 + (position % 2 * 3 if signal % 2 else 1.5)

    rows = [
        ["slow", "fast"][signal % 2] + "".join(f"\t{sample(signal, at)}" for at in range(40)) for signal in range(count)
    ]
    path.write_text("\n".join(rows) + "\n")


def test_public_headers_include_only_each_other_and_the_standard_library(prefix):
    headers = list((prefix / "include").rglob("*.hpp"))
    assert headers
    for header in headers:
        for name in re.findall(r"#\s*include\s*(\S+)", header.read_text()):
            assert re.fullmatch(r"<[a-z_]+>", name) or (prefix / "include" / name[1:-1]).is_file(), (header, name)


def test_the_page_on_primitives(root, prefix, environment, tmp_path):
    page = (root / "docs/primitives.md").read_text()
    files = files_on(page)
    assert files == {
        path.name: path.read_text() for path in (root / "examples/custom_primitive").iterdir() if path.is_file()
    }
    write_project(tmp_path, files)
    output = run(tmp_path, "sh", "-ec", block_of(page, "sh"), env=environment)
    assert float(re.search(r"test accuracy (\S+)", output)[1]) > 0.9
    assert "ROUGHNESS" in (tmp_path / "model.json").read_text()

    # The self-test holds the exported C to the scores of the cpu backend.
    main = "int main(void) { static model_scratch scratch; return model_self_test(&scratch); }"
    (tmp_path / "check.c").write_text(f'#include "model.c"\n{main}\n')
    run(tmp_path, "cc", "-std=c99", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "check.c", "-o", "check")
    run(tmp_path, "./check")

    command = tmp_path / "build/evopulse-rough"
    write_signals(tmp_path / "signals.tsv", 40, seed=3)
    train = ["np", "train", "signals.tsv", "--functions", "roughness", "--programs-per-class", 1, "--generations", 2]
    backends = ["reference", "cpu", "auto"]
    for backend in backends:
        run(tmp_path, command, *train, "--backend", backend, "--out", backend)
    assert len({(tmp_path / backend / "model.json").read_text() for backend in backends}) == 1
    assert (
        json.loads(run(tmp_path, command, "np", "predict", "cpu/model.json", "signals.tsv", "--json"))["accuracy"] == 1
    )
    assert "ROUGHNESS" in run(tmp_path, command, "np", "export", "cpu/model.json", "--to", "dot")
    refusal = run(tmp_path, prefix / "bin/evopulse", "np", "predict", "cpu/model.json", "signals.tsv", status=2)
    assert 'no function "ROUGHNESS"' in refusal


def test_the_page_on_the_library(root, prefix, environment, tmp_path):
    page = (root / "docs/cpp.md").read_text()
    files = files_on(page)
    assert len(files) == page.count("```cpp")
    write_project(tmp_path, files | {"CMakeLists.txt": block_of(page, "cmake")})
    run(tmp_path, "cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", env=environment)
    run(tmp_path, "cmake", "--build", "build", "--parallel", 2)

    assert 20 < int(run(tmp_path, "build/score_ants").split()[1]) <= 89
    assert [float(best) > 40 for best in re.findall(r"best (\S+),", run(tmp_path, "build/own_selection"))] == [
        True,
        True,
    ]
    assert re.match(r"fitness -\d", run(tmp_path, "build/own_fitness"))

    write_signals(tmp_path / "train.tsv", 20, seed=3)
    write_signals(tmp_path / "test.tsv", 20, seed=5)
    assert run(tmp_path, "build/classify", "train.tsv", "test.tsv").startswith("accuracy 1\n")
    run(tmp_path, prefix / "bin/evopulse", "np", "train", "train.tsv", "--programs-per-class", 4, "--out", "run")
    assert (tmp_path / "run/model.json").read_text() == (tmp_path / "model.json").read_text()
