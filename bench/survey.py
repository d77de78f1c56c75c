"""Times every feature of the command at a small size, the usual size and ten times that, with its peak memory.

    python bench/survey.py build/release/evopulse [WORD]... [--backend B]

Inputs are made afresh in a scratch folder. Each WORD picks the rows whose name holds it. Times are whole processes.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

Words = list[object]
Row = tuple[str, Callable[[int], Words], tuple[int, int, int]]


class Survey:
    def __init__(self, program: Path, backend: str, folder: Path) -> None:
        self.program = program
        self.backend = backend
        self.folder = folder
        self.random = np.random.default_rng(1)

    def run(self, words: Words) -> tuple[float, float]:
        """Seconds and peak megabytes. GNU time is the parent, since a child of this process would inherit its peak."""
        hardware = [] if words[1] in ("inspect", "export", "show") else ["--backend", self.backend]
        command = [str(word) for word in ("/usr/bin/time", "-f", "%M", self.program, *words, *hardware)]
        began = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr}")
        return time.perf_counter() - began, int(done.stderr.split()[-1]) / 1000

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

    def stored(self, *words: object) -> str:
        self.run([*words, "--out", "stored", "--force"])
        return "stored"

    def resumed(self, population: int) -> Words:
        job: Words = ["ant", "evolve", "--population", population]
        return [*job, "--out", self.stored(*job), "--resume", "--generations", 21]

    def rows(self) -> Iterator[Row]:
        ants: Words = ["ant", "evolve"]
        train: Words = ["np", "train"]
        small: Words = ["--programs-per-class", 4]
        yield "ants, population", lambda n: [*ants, "--population", n], (100, 100_000, 1_000_000)
        yield "ants, with --out", lambda n: [*ants, "--population", n, "--out", "run", "--force"], (100, 100_000, 10**6)
        yield "ants, hidden units", lambda n: [*ants, "--hidden", n], (1, 16, 64)
        yield "ants, steps on los-altos", lambda n: [*ants, "--trail", "los-altos", "--steps", n], (30, 3000, 30_000)
        yield "ants, side of a dense trail", lambda n: [*ants, "--trail", self.trail(n, n)], (10, 200, 2000)
        yield "ants, width of a 3-row trail", lambda n: [*ants, "--trail", self.trail(n, 3)], (10, 1000, 10_000)
        yield "100 ants, generations", lambda n: [*ants, "--population", 100, "--generations", n], (20, 10**4, 10**5)
        yield "100 ants, repeats", lambda n: [*ants, "--population", 100, "--repeats", n, "--json"], (2, 1000, 10_000)
        yield "ants, islands", lambda n: [*ants, "--islands", n, "--migrate-every", 1], (2, 10, 100)
        yield "ant score, ants", lambda n: ["ant", "score", self.ants(n)], (100, 100_000, 1_000_000)
        yield "ants, resume for a generation", self.resumed, (100, 100_000, 1_000_000)
        yield "paper, population", lambda n: [*train, "--population", n], (21, 210, 2100)
        yield "paper, most nodes", lambda n: [*train, "--max-nodes", n], (8, 48, 256)
        yield "paper, repeats", lambda n: [*train, "--repeats", n, "--out", "run", "--force"], (2, 5, 50)
        yield "paper, signals", lambda n: [*train, self.signals(n), "--recipe", "paper"], (20, 1000, 10_000)
        for name, size in (("boosted", []), ("4 a class", small)):
            yield from self.classifier_rows(name, size)
        yield "np inspect, signals", lambda n: ["np", "inspect", self.signals(n)], (20, 10_000, 100_000)

    def classifier_rows(self, name: str, size: Words) -> Iterator[Row]:
        def train(*shape: int) -> Words:
            return ["np", "train", self.signals(*shape), *size]

        yield f"{name}, signals", train, (20, 10_000, 100_000)
        yield f"{name}, length", lambda n: train(200, n), (15, 1000, 10_000)
        yield f"{name}, classes", lambda n: [*train(1000, 200, n), "--out", "run", "--force"], (2, 10, 100)
        yield (
            f"{name}, predict",
            lambda n: ["np", "predict", self.stored(*train(200)), self.signals(n)],
            (20, 10**4, 10**5),
        )
        yield (
            f"{name}, export classes",
            lambda n: ["np", "export", self.stored(*train(200, 50, n)), "--to", "c"],
            (2, 10, 100),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--backend", default="auto")
    arguments = parser.parse_args()
    print("| what grows | small | usual | large |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        survey = Survey(arguments.program.resolve(), arguments.backend, Path(folder))
        for name, words, sizes in survey.rows():
            if any(word in name for word in arguments.words):
                cells = ["{:,}: {:.3g} s, {:.0f} MB".format(size, *survey.run(words(size))) for size in sizes]
                print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
