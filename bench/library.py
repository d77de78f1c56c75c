"""What Python adds to scoring ants: AntEvaluator.score beside the C++ call that it makes, on the same weights."""

import argparse
import statistics
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

import evopulse


def median_seconds(evaluator: evopulse.AntEvaluator, weights: NDArray[Any], rounds: int) -> tuple[float, float]:
    """Of the C++ call and of the Python one, in turns, so that both meet the same noise."""
    bare, whole = [], []
    evaluator.score(weights)
    for _ in range(rounds):
        bare.append(evaluator._native.time_bare_call(weights))
        start = time.perf_counter()
        evaluator.score(weights)
        whole.append(time.perf_counter() - start)
    return statistics.median(bare), statistics.median(whole)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--population", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--threads", type=int, default=0)
    arguments = parser.parse_args()

    evaluator = evopulse.AntEvaluator(backend=arguments.backend, threads=arguments.threads)
    reference = evopulse.AntEvaluator(backend="reference")
    print(evaluator)
    print(f"{'ants':>10} {'dtype':>8} {'C++ ms':>10} {'Python ms':>10} {'ratio':>6}")
    for count in arguments.population:
        for dtype in ("float32", "float64"):
            weights = np.random.default_rng(1).uniform(-1, 1, (count, 7, 8)).astype(dtype)
            if not np.array_equal(evaluator.score(weights)[-1000:], reference.score(weights[-1000:])):
                raise SystemExit("the scores differ from the reference's")
            bare, whole = median_seconds(evaluator, weights, rounds=min(201, max(7, 2_000_000 // count)))
            print(f"{count:>10} {dtype:>8} {bare * 1e3:>10.3f} {whole * 1e3:>10.3f} {whole / bare:>6.3f}")


if __name__ == "__main__":
    main()
