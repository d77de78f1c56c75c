"""Times every feature through the command, C++ and Python, at a small size, the usual size and a large one.

    python bench/survey.py build/release/evopulse [WORD]... [--backend B] [--faces command,C++,Python]

Inputs are made afresh in a scratch folder. Each WORD picks the rows whose name holds it. Times are whole processes:
the least of up to five that fit in a second. Python's include its start and imports.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

FACES = ["command", "C++", "Python"]


class Job:
    """A command's words. Each flag is one keyword, and True stands for a flag with no value."""

    def __init__(self, verb: str, *files: str, **flags: object) -> None:
        self.verb, self.files, self.flags = verb, files, flags


class Row(NamedTuple):
    name: str
    job: Callable[[int], Job]
    sizes: tuple[int, int, int]
    faces: list[str] = FACES


class Inputs:
    """Writes files into a folder, and returns their names."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.random = np.random.default_rng(1)

    def signals(self, count: int, length: int = 200, classes: int = 3) -> str:
        """Noisy sines whose frequency tells the class, as a table."""
        path = self.folder / f"signals-{count}-{length}-{classes}.tsv"
        if not path.exists():
            labels = np.arange(count) % classes
            turns = np.outer(2 + labels / 4, np.linspace(0, 2 * np.pi, length)) + self.random.uniform(0, 7, (count, 1))
            values = np.sin(turns) + self.random.normal(0, 1, turns.shape)
            np.savetxt(path, np.column_stack([labels, values]), ["%d"] + ["%.3f"] * length, "\t")
        return path.name

    def trail(self, width: int, height: int) -> str:
        cells = (self.random.random((height, width)) < 0.1).astype(int)
        cells[0, 0] = 0
        np.savetxt(self.folder / "trail.txt", cells, "%d")
        return "trail.txt"

    def ants(self, count: int) -> str:
        np.save(self.folder / "ants.npy", self.random.uniform(-1, 1, (count, 7, 8)).astype(np.float32))
        return "ants.npy"

    def programs(self, count: int, nodes: int) -> str:
        """Random graphs with cycles, in which every fourth node is an OUTPUT, so that most are live."""
        functions = ["ADD", "SUBTRACT", "MULTIPLY", "IF_THEN_ELSE", "NEURON", "POINT", "AVERAGE", "SHARE"]
        names = self.random.choice(functions, (count, nodes))
        names[:, ::4] = "OUTPUT"
        arcs = self.random.integers(nodes, size=(count, nodes, 4))
        programs = [
            [{"function": name, "inputs": inputs} for name, inputs in zip(*program, strict=True)]
            for program in zip(names.tolist(), arcs.tolist(), strict=True)
        ]
        document = {"format": "evopulse-programs", "version": 1, "programs": programs}
        (self.folder / "programs.json").write_text(json.dumps(document))
        return "programs.json"


class Survey:
    def __init__(self, program: Path, backend: str, folder: Path) -> None:
        self.program = program
        self.backend = backend
        self.folder = folder
        self.inputs = Inputs(folder)

    def command(self, job: Job, face: str) -> list[str]:
        flags = job.flags | ({} if job.verb in ("np inspect", "np export") else {"backend": self.backend})
        if face == "command":
            words = [f"--{name.replace('_', '-')}" + ("" if v is True else f"={v}") for name, v in flags.items()]
            return [str(self.program), *job.verb.split(), *job.files, *words]
        python = [sys.executable, str(Path(__file__).resolve().parent / "faces/through_python.py")]
        program = python if face == "Python" else [str(self.program.parent / "bench/through_cpp")]
        return [*program, job.verb, *job.files, *(f"{name}={v}" for name, v in flags.items() if name != "json")]

    def run(self, job: Job, face: str = "command") -> tuple[float, float]:
        """Seconds and peak megabytes. GNU time is the parent, since a child of this process would inherit its peak."""
        command = ["/usr/bin/time", "-f", "%M", *self.command(job, face)]
        began = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr}")
        return time.perf_counter() - began, int(done.stderr.split()[-1]) / 1000

    def measure(self, job: Job, face: str) -> tuple[float, float]:
        results: list[tuple[float, float]] = []
        while len(results) < 5 and sum(seconds for seconds, _ in results) < 1:
            if "resume" in job.flags:
                self.stored(Job(job.verb, population=job.flags["population"]))
            results.append(self.run(job, face))
        return min(results)

    def stored(self, job: Job) -> str:
        self.run(Job(job.verb, *job.files, **job.flags, out="stored", force=True))
        return "stored"

    def ant_rows(self) -> Iterator[Row]:
        def evolve(**flags: object) -> Job:
            return Job("ant evolve", **flags)

        trail, ants = self.inputs.trail, (100, 100_000, 1_000_000)
        yield Row("ants, population", lambda n: evolve(population=n), ants)
        yield Row("ants, with a report", lambda n: evolve(population=n, out="run", force=True), ants)
        yield Row("ants, resumed", lambda n: evolve(population=n, out="stored", resume=True, generations=21), ants)
        yield Row("ants, hidden units", lambda n: evolve(hidden=n), (1, 16, 64))
        yield Row("ants, steps on los-altos", lambda n: evolve(trail="los-altos", steps=n), (30, 3000, 30_000))
        yield Row("ants, side of a dense trail", lambda n: evolve(trail=trail(n, n)), (10, 200, 2000))
        yield Row("ants, width of a 3-row trail", lambda n: evolve(trail=trail(n, 3)), (10, 1000, 10_000))
        yield Row("100 ants, generations", lambda n: evolve(population=100, generations=n), (20, 10_000, 100_000))
        yield Row("100 ants, repeats", lambda n: evolve(population=100, repeats=n, json=True), (2, 1000, 10_000))
        yield Row("ants, islands", lambda n: evolve(islands=n, migrate_every=1), (2, 10, 100))
        yield Row("ants, own mutation", lambda n: Job("own mutation", population=n), (100, 10_000, 100_000), FACES[1:])
        yield Row("score ants", lambda n: Job("ant score", self.inputs.ants(n)), ants)

    def program_rows(self) -> Iterator[Row]:
        def score(programs: int, nodes: int, count: int) -> Job:
            return Job("np score", self.inputs.programs(programs, nodes), signals(count), standardise=True)

        signals = self.inputs.signals
        yield Row("score 1,000 programs, nodes", lambda n: score(1000, n, 1000), (3, 32, 256))
        yield Row("score programs", lambda n: score(n, 16, 1000), (10, 3000, 30_000))
        yield Row("score 100 programs, signals", lambda n: score(100, 16, n), (20, 10_000, 100_000))
        yield Row("own fitness, signals", lambda n: Job("own fitness", signals(n)), (20, 1000, 10_000), FACES[1:])
        yield Row("paper, population", lambda n: Job("np train", population=n), (21, 210, 2100))
        yield Row("paper, repeats", lambda n: Job("np train", repeats=n, out="run", force=True), (2, 5, 50))
        yield Row("paper, signals", lambda n: Job("np train", signals(n), recipe="paper"), (20, 1000, 10_000))
        yield Row("read signals", lambda n: Job("np inspect", signals(n)), (20, 10_000, 100_000))

    def classifier_rows(self, name: str, **size: int) -> Iterator[Row]:
        def train(*shape: int, **flags: object) -> Job:
            return Job("np train", self.inputs.signals(*shape), **size, **flags)

        def predict(count: int) -> Job:
            return Job("np predict", self.stored(train(200)), self.inputs.signals(count))

        def export(classes: int) -> Job:
            return Job("np export", self.stored(train(200, 50, classes)), to="c")

        yield Row(f"{name}, signals", train, (20, 10_000, 100_000))
        yield Row(f"{name}, length", lambda n: train(200, n), (15, 1000, 10_000))
        yield Row(f"{name}, classes, with a report", lambda n: train(1000, 200, n, out="run", force=True), (2, 10, 100))
        yield Row(f"{name}, predict", predict, (20, 10_000, 100_000))
        yield Row(f"{name}, export classes", export, (2, 10, 100))

    def rows(self) -> Iterator[Row]:
        yield from self.ant_rows()
        yield from self.program_rows()
        yield from self.classifier_rows("boosted")
        yield from self.classifier_rows("4 a class", programs_per_class=4)

    def cells(self, row: Row, faces: list[str]) -> Iterator[str]:
        results: dict[str, list[tuple[float, float]]] = {face: [] for face in faces if face in row.faces}
        for size in row.sizes:
            job = row.job(size)
            for face, measured in results.items():
                measured.append(self.measure(job, face))
        yield from (row.name, " / ".join(f"{size:,}" for size in row.sizes))
        for face in faces:
            times = " / ".join(f"{seconds:.{2 if seconds < 1 else 3}g}" for seconds, _ in results.get(face, []))
            yield times and f"{times} s; {results[face][-1][1]:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--faces", type=lambda text: text.split(","), default=FACES)
    arguments = parser.parse_args()
    if not set(arguments.faces) <= set(FACES):
        parser.error(f"the faces are {', '.join(FACES)}")
    print(f"| what grows | sizes | {' | '.join(arguments.faces)} |\n{'|---' * (2 + len(arguments.faces))}|")
    with tempfile.TemporaryDirectory() as folder:
        survey = Survey(arguments.program.resolve(), arguments.backend, Path(folder))
        for row in survey.rows():
            if any(word in row.name for word in arguments.words):
                print(f"| {' | '.join(survey.cells(row, arguments.faces))} |", flush=True)


if __name__ == "__main__":
    main()
