"""Runs clang-tidy on all the C++ and CUDA code. Usage: tidy.py BUILD_FOLDER..."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def translation_units(builds: list[Path]) -> Iterator[tuple[Path, set[Path], list[str]]]:
    """Each C++ file that is compiled, the sources that it is made of, and its include paths and definitions."""
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            file = Path(entry["file"])
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            parts = re.findall(r'#include "(.*)"', file.read_text()) if "Unity" in file.parts else [file]
            if file.suffix != ".cu":
                yield file, set(map(Path, parts)), [word for word in words if word.startswith(("-I", "-D", "-isystem"))]


def cuda_flags(builds: list[Path], scratch: Path) -> list[str] | None:
    """Clang's view of a .cu file, which cannot take nvcc's own flags. None without the toolkit."""
    for line in (builds[0] / "CMakeCache.txt").read_text().splitlines():
        if line.startswith("CMAKE_CUDA_COMPILER:"):
            toolkit = Path(line.partition("=")[2]).resolve().parents[1]
            (scratch / "texture_fetch_functions.h").touch()  # Clang includes it, and CUDA 13 has none
            mode = ["-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", "-Wno-unknown-cuda-version"]
            return [*mode, f"-isystem{scratch}", f"-isystem{toolkit}/include/cccl"]
    return None


def tidy(source: Path, flags: list[str]) -> bool:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(source), "--", "-std=c++20", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main(builds: list[Path], scratch: Path) -> int:
    names = subprocess.check_output(["git", "ls-files", "*.cpp", "*.cu"], cwd=ROOT, text=True).splitlines()
    unchecked = {ROOT / name for name in names}
    jobs: list[tuple[Path, list[str]]] = []
    usual: list[str] = []
    for file, sources, flags in translation_units(builds):
        if sources & unchecked:
            jobs.append((file, [*flags, "-DHWY_COMPILE_ONLY_STATIC"]))
            unchecked -= sources
        if ROOT / "tests/support/test.cpp" in sources:
            usual = flags
    # What the builds leave out, such as an example, is read as a test would be.
    cuda = cuda_flags(builds, scratch)
    jobs += [(source, usual) for source in unchecked if source.suffix == ".cpp"]
    jobs += [(source, [*cuda, *usual]) for source in unchecked if source.suffix == ".cu" and cuda]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda job: tidy(*job), jobs))) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main([Path(build) for build in sys.argv[1:]], Path(folder)))
