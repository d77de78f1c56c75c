#!/usr/bin/env python3
"""Runs the boosted classifier beside aeon's MiniRocket: accuracy, fit time, prediction time and model size.

FOLDER holds a folder for each data set, with NAME_TRAIN and NAME_TEST files as the UCR archive has them (.tsv or .ts).
Every figure is a mean over the seeds. Times leave out reading files and MiniRocket's compile; prediction uses one core.
"""

import argparse
import csv
import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

PEER = "MiniRocket"
Signals = list[NDArray[np.float64]]


@dataclass
class DataSet:
    name: str
    train: Path
    test: Path


@dataclass
class Result:
    data_set: str
    classifier: str
    seed: int
    accuracy: float
    fit_seconds: float
    predict_seconds: float
    c_seconds: float | None
    features: int  # our live nodes, or MiniRocket's features
    kilobytes: float  # model.json, or the pickle


def find_data_sets(folder: Path, names: list[str]) -> Iterator[DataSet]:
    for name in names or sorted(path.name for path in folder.iterdir() if path.is_dir()):
        found = [path for suffix in (".tsv", ".ts") if (path := folder / name / f"{name}_TRAIN{suffix}").exists()]
        if not found:
            sys.exit(f"{folder / name} has no {name}_TRAIN.tsv or {name}_TRAIN.ts")
        yield DataSet(name, found[0], found[0].with_stem(f"{name}_TEST"))


def load(path: Path) -> tuple[Signals, NDArray[Any]]:
    if path.suffix == ".ts":
        from aeon.datasets import load_from_ts_file

        signals, labels = load_from_ts_file(str(path))
        return list(signals), labels
    table = np.loadtxt(path, dtype=str, delimiter="\t", ndmin=2)
    rows = table[:, 1:].astype(np.float64)
    return [row[None, : np.flatnonzero(~np.isnan(row))[-1] + 1] for row in rows], table[:, 0]


def run_minirocket(data: DataSet, seeds: range, threads: int) -> Iterator[Result]:
    from aeon.classification.convolution_based import MiniRocketClassifier
    from threadpoolctl import threadpool_limits

    (train, train_labels), (test, test_labels) = load(data.train), load(data.test)
    if len({signal.shape for signal in train + test}) > 1 or any(np.isnan(signal).any() for signal in train + test):
        return  # aeon's MiniRocket takes neither unequal lengths nor gaps
    x, unseen = np.stack(train), np.stack(test)
    MiniRocketClassifier(random_state=0, n_jobs=threads).fit(x, train_labels).predict(unseen[:2])  # compiles
    for seed in seeds:
        with threadpool_limits(threads):
            start = time.perf_counter()
            model = MiniRocketClassifier(random_state=seed, n_jobs=threads).fit(x, train_labels)
            fit_seconds = time.perf_counter() - start
        transform, _, ridge = (step for _, step in model.pipeline_.steps)
        transform.n_jobs = transform._n_jobs = 1
        with threadpool_limits(1):
            start = time.process_time()
            accuracy = float(np.mean(model.predict(unseen) == test_labels))
            predict_seconds = time.process_time() - start
        size = len(pickle.dumps(model)) / 1000
        yield Result(data.name, PEER, seed, accuracy, fit_seconds, predict_seconds, None, ridge.n_features_in_, size)


def output_of(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def time_exported_c(evopulse: Path, model: Path, test: Signals, labels: list[str]) -> float:
    folder = model.parent
    longest = max(signal.shape[1] for signal in test)
    limit = ["--max-length", longest] if len({signal.shape for signal in test}) > 1 else []
    (folder / "model.c").write_text(output_of(evopulse, "np", "export", model, "--to", "c", *limit))
    with (folder / "signals").open("wb") as file:
        for signal in test:
            file.write(np.int32(signal.shape[1]).tobytes() + signal.astype(np.float32).tobytes())
    driver = Path(__file__).with_name("time_exported.c")
    compiler = [os.environ.get("CC", "cc"), *os.environ.get("CFLAGS", "-O2").split()]
    output_of(*compiler, "-I", folder, driver, folder / "model.c", "-o", folder / "timer")
    *c_labels, seconds = output_of(folder / "timer", folder / "signals").splitlines()
    if c_labels != labels:
        sys.exit("the exported C and np predict gave different labels")
    return float(seconds)


def run_evopulse(data: DataSet, size: str, operators: str, seed: int, arguments: argparse.Namespace) -> Result:
    evopulse = arguments.evopulse
    options = ["--operators", operators, "--seed", seed, "--backend", arguments.backend, "--threads", arguments.threads]
    options += [] if size == "default" else ["--programs-per-class", size]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.json"
        fit = json.loads(output_of(evopulse, "np", "train", data.train, *options, "--out", folder, "--json"))
        one_core = ["--backend", "cpu", "--threads", 1]
        tested = json.loads(output_of(evopulse, "np", "predict", model, data.test, *one_core, "--json"))
        c_seconds = None if arguments.no_c else time_exported_c(evopulse, model, load(data.test)[0], tested["labels"])
        figures = tested["accuracy"], fit["seconds"], tested["seconds"], c_seconds, fit["nodes"]
        return Result(data.name, f"{size}, {operators}", seed, *figures, model.stat().st_size / 1000)


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
    print()


def print_results(results: list[Result]) -> None:
    runs: dict[str, dict[str, list[Result]]] = {}
    for result in results:
        runs.setdefault(result.classifier, {}).setdefault(result.data_set, []).append(result)

    def mean(classifier: str, name: str, figure: str) -> float:
        return fmean(getattr(result, figure) or 0 for result in runs[classifier][name])

    names = list(dict.fromkeys(result.data_set for result in results))
    accuracies = [
        [name, *(f"{100 * mean(each, name, 'accuracy'):.1f}" if name in runs[each] else "" for each in runs)]
        for name in names
    ]
    print_table([["test accuracy, %", *runs], *accuracies])

    shared = [name for name in names if all(name in sets for sets in runs.values())]
    rows = [[f"over {len(shared)} sets", "accuracy, %", "fit, s", "predict, s", "exported C, s", "features", "kB"]]
    for classifier in runs:
        figures = ("accuracy", "fit_seconds", "predict_seconds", "c_seconds", "features", "kilobytes")
        accuracy, fit, predict, c, features, size = (sum(mean(classifier, n, f) for n in shared) for f in figures)
        times = [f"{seconds:.3g}" if seconds else "" for seconds in (fit, predict, c)]
        sizes = [f"{total / len(shared):.0f}" for total in (features, size)]
        rows.append([classifier, f"{100 * accuracy / len(shared):.2f}", *times, *sizes])
    print_table(rows)
    print("Times are totals over the sets; the rest are means.")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("sets", nargs="*", metavar="NAME", help="the data sets to run (default: all)")
    parser.add_argument("--programs-per-class", default="default,4", help="a list of sizes (default: default,4)")
    parser.add_argument("--operators", default="irnp", help="a list from irnp, random and search (default: irnp)")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each, with seeds from 1 (default: 3)")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for fitting, on both sides")
    parser.add_argument("--backend", default="cpu", help="for our fitting (default: cpu)")
    parser.add_argument("--evopulse", type=Path, default=Path(__file__).parents[1] / "build/release/evopulse")
    parser.add_argument("--no-peer", action="store_true", help="leave MiniRocket out")
    parser.add_argument("--no-c", action="store_true", help="leave the exported C out; CC and CFLAGS compile it")
    parser.add_argument("--csv", type=Path, help="also write a row for each run to this file")
    arguments = parser.parse_args()
    if not arguments.evopulse.is_file():
        parser.error(f"{arguments.evopulse} is missing: build it, or give --evopulse")
    if not arguments.folder.is_dir() or not any(find_data_sets(arguments.folder, arguments.sets)):
        parser.error(f"{arguments.folder} is not a folder of data sets")
    if min(arguments.seeds, arguments.threads) < 1:
        parser.error("--seeds and --threads must be at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    seeds = range(1, arguments.seeds + 1)
    results: list[Result] = []
    for data in list(find_data_sets(arguments.folder, arguments.sets)):
        print(data.name, file=sys.stderr)
        for size in arguments.programs_per_class.split(","):
            for operators in arguments.operators.split(","):
                results += [run_evopulse(data, size, operators, seed, arguments) for seed in seeds]
        if not arguments.no_peer:
            results += run_minirocket(data, seeds, arguments.threads)
    print_results(results)
    if arguments.csv:
        with arguments.csv.open("w", newline="") as file:
            writer = csv.DictWriter(file, asdict(results[0]))
            writer.writeheader()
            writer.writerows(map(asdict, results))


if __name__ == "__main__":
    main()
