"""Runs clang-tidy on all the C++ and CUDA code. Usage: tidy.py BUILD_FOLDER...

Most of clang-tidy's time goes on library headers, so the files of a folder are checked as one.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def compile_flags(builds: list[Path]) -> dict[Path, list[str]]:
    """The include paths and definitions of each file that is built."""
    flags: dict[Path, list[str]] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            flags.setdefault(Path(entry["file"]), [word for word in words if word.startswith(("-I", "-D", "-isystem"))])
    return flags


def cuda_flags(builds: list[Path], scratch: Path) -> list[str] | None:
    """Clang's view of a .cu file, which cannot take nvcc's own flags. None without the toolkit."""
    for line in (builds[0] / "CMakeCache.txt").read_text().splitlines():
        if line.startswith("CMAKE_CUDA_COMPILER:"):
            toolkit = Path(line.partition("=")[2]).resolve().parents[1]
            (scratch / "texture_fetch_functions.h").touch()  # Clang includes it, and CUDA 13 has none
            mode = ["-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", "-Wno-unknown-cuda-version"]
            return [*mode, f"-isystem{scratch}", f"-isystem{toolkit}/include/cccl"]
    return None


def stands_alone(source: Path) -> bool:
    text = source.read_text()
    return source.suffix == ".cu" or any(mark in text for mark in ("HWY_TARGET_INCLUDE", " main(", "CATCH_CONFIG_MAIN"))


def tidy(source: Path, flags: list[str]) -> bool:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(source), "--", "-std=c++20", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main(builds: list[Path], scratch: Path) -> int:
    built = compile_flags(builds)
    # A file that these builds leave out, such as an example, is read as a test would be.
    usual = built[ROOT / "tests/support/test.cpp"]
    cuda = cuda_flags(builds, scratch)
    names = subprocess.check_output(["git", "ls-files", "*.cpp", "*.cu"], cwd=ROOT, text=True).splitlines()
    jobs: list[tuple[Path, list[str]]] = []
    folders: dict[Path, list[Path]] = defaultdict(list)
    for source in (ROOT / name for name in names):
        if source.suffix == ".cu":
            jobs += [(source, [*cuda, *usual])] if cuda else []
        elif stands_alone(source):
            jobs.append((source, [*built.get(source, usual), "-DHWY_COMPILE_ONLY_STATIC"]))
        else:
            folders[source.parent].append(source)
    for number, sources in enumerate(folders.values()):
        together = scratch / f"folder_{number}.cpp"
        together.write_text("".join(f'#include "{source}"\n' for source in sources))
        jobs.insert(0, (together, list(dict.fromkeys(flag for source in sources for flag in built.get(source, usual)))))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda job: tidy(*job), jobs))) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main([Path(build) for build in sys.argv[1:]], Path(folder)))
