"""Two selection operators, compared over 30 paired repeats: each seed gives both the same first generation."""

import numpy as np
from numpy.typing import NDArray

import evopulse


def tournament(scores: NDArray[np.int32], count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    rivals = rng.integers(len(scores), size=(count, 7))
    return np.asarray(rivals[np.arange(count), scores[rivals].argmax(axis=1)])


def roulette(scores: NDArray[np.int32], count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    shares = scores + 1.0
    return rng.choice(len(scores), count, p=shares / shares.sum())


study = evopulse.evolve_ants(selection=[tournament, roulette], population=1000, generations=10, repeats=30)

scores = study.to_pandas("results").pivot(index="seed", columns="selection", values="best_score")
gains = scores["tournament"] - scores["roulette"]
print(study.to_pandas("summary").query("result == 'best_score'").to_string(index=False))
print(f"over {len(gains)} pairs, with a standard error of {gains.sem():.1f}, tournament gains {gains.mean():.1f}")
