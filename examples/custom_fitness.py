"""Regression with a fitness of your own: estimate the height of a step from noisy signals."""

import numpy as np
from numpy.typing import NDArray

import evopulse

rng = np.random.default_rng(1)
heights = rng.uniform(0, 100, 400)
signals = rng.uniform(40, 110, (400, 1)) + heights[:, None] * (np.arange(64) >= 32) + rng.normal(0, 5, (400, 64))
train, test = slice(0, 300), slice(300, 400)


def negative_error(responses: NDArray[np.float32], programs: list[evopulse.Program]) -> NDArray[np.float64]:
    """More is better. A small price for each node keeps the programs readable."""
    error = np.sqrt(np.mean((responses - heights[train]) ** 2, axis=1))
    return np.asarray(-error - 0.02 * np.array([len(program) for program in programs]))


study = evopulse.evolve_programs(
    signals[train],
    negative_error,
    targets=heights[train],
    functions=["CONSTANT", "ADD", "SUBTRACT", "AVERAGE", "OUTPUT"],
    population=500,
    generations=40,
)

(estimates,) = evopulse.ProgramEvaluator(signals[test]).responses([study.best])
print(study.best)
print(f"test r^2 {1 - np.mean((estimates - heights[test]) ** 2) / np.var(heights[test]):.2f}")
