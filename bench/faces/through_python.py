"""Does a job of bench/survey.py through the Python package. It takes the command's words, with flags as name=value."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import evopulse


def standardised(file: str) -> NDArray[np.float32]:
    signals = evopulse.read_dataset(file).signals
    return np.asarray((128 + 32 * (signals - signals.mean()) / signals.std()).clip(0, 256))


def evolve_ants(trail: str = "john-muir", **options: Any) -> Any:
    study = evopulse.evolve_ants(trail, **options)
    return study.history, study.summary, study.best


def nudge(children: NDArray[np.float32], rng: np.random.Generator) -> NDArray[np.float32]:
    return children + (rng.random(children.shape, np.float32) - 0.5) / 5


def evolve_with_own_fitness(file: str, **options: Any) -> evopulse.Program:
    return evopulse.evolve_programs(standardised(file), lambda rows: -abs(rows - 100).sum(axis=1), **options).best


def score_programs(programs: str, signals: str, backend: str, **_: Any) -> Any:
    evaluator = evopulse.ProgramEvaluator(standardised(signals), backend=backend)
    return evaluator.responses(*evopulse.load_programs(programs))


def predict(folder: str, signals: str, backend: str) -> NDArray[Any]:
    model = evopulse.Model.load(folder)
    return model.predict(evopulse.read_dataset(signals, like=model), backend=backend)


VERBS: dict[str, Callable[..., Any]] = {
    "ant evolve": evolve_ants,
    "ant score": lambda file, backend: evopulse.AntEvaluator(backend=backend).score(np.load(file)),
    "np train": lambda *file, **options: evopulse.train(*file, **options).best,
    "np score": score_programs,
    "np predict": predict,
    "np export": lambda folder, to: evopulse.Model.load(folder).to_c(),
    "np inspect": lambda file: evopulse.read_dataset(file).signals,
    "own mutation": lambda **options: evolve_ants(mutation=nudge, **options),
    "own fitness": evolve_with_own_fitness,
}


def main(verb: str, *words: str) -> None:
    files = [word for word in words if "=" not in word]
    pairs = [word.split("=") for word in words if "=" in word]
    VERBS[verb](*files, **{name: int(text) if text.isdigit() else text for name, text in pairs})


if __name__ == "__main__":
    main(*sys.argv[1:])
