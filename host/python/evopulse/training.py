"""Evolves Neural Programming graphs: classifiers, or programs under your own fitness."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import Array, Path, host_vector
from ._request import (
    Function,
    Operators,
    adapt_selection,
    documenting,
    make_request,
    name_of,
    named_operators,
    parameters_of,
)
from .datasets import Dataset, Signals, native_signals, read_dataset, require_program_range
from .errors import InputError, naming
from .evaluation import finite_targets
from .models import Model
from .programs import Parent, Program
from .studies import Study


@dataclass(frozen=True)
class _Classification:
    training: Dataset | None
    merit = "train_accuracy"

    def best(self, run: _core.Run) -> Model:
        return Model.from_json(run.best)

    def page(self, study: _core.Study) -> str:
        return _core.np_page(study, None if self.training is None else self.training._native)


class _OwnFitness:
    merit = "best_fitness"

    def best(self, run: _core.Run) -> Program:
        return Program._wrap(_core.best_program(run))

    def page(self, study: _core.Study) -> str:
        return _core.np_page(study, None)


def _adapt_variation(role: str, function: Function) -> Function:
    def vary(*arguments: Any) -> _core.Program:
        *parents, seed = arguments
        wrapped = [Parent(Program._wrap(program), *credits) for program, *credits in parents]
        child = function(*wrapped, np.random.default_rng(seed))
        if not isinstance(child, Program):
            raise TypeError(f"{role} must return a Program, not {type(child).__name__}")
        return child._native

    return vary


def _make_request(
    selection: Operators, crossover: Operators, mutation: Operators, options: dict[str, Any]
) -> _core.Request:
    request = make_request(_core.np_options(), options)
    request.selections = named_operators("selection", selection, adapt_selection)
    request.crossovers = named_operators("crossover", crossover, lambda own: _adapt_variation("crossover", own))
    request.mutations = named_operators("mutation", mutation, lambda own: _adapt_variation("mutation", own))
    return request


def _labelled(argument: str, data: Dataset | Path, like: Dataset | None = None) -> Dataset:
    if isinstance(data, str | os.PathLike):
        data = read_dataset(data, like=like)
    if not isinstance(data, Dataset):
        raise TypeError(f"{argument} must be a file or a Dataset(signals, labels), not {type(data).__name__}")
    if data.labels is None:
        raise InputError(f"{argument}: the signals have no labels")
    return data


def _make_problem(
    training: Dataset | Path | None, test: Dataset | Path | None, validation: float, control: _core.Control
) -> _core.Problem:
    if isinstance(training, str | os.PathLike) and isinstance(test, str | os.PathLike | None):
        return _core.Problem.load(training, test, validation, control)  # remembers the files, for `evopulse verify`
    problem = _core.Problem()
    if training is None:
        if test is not None or validation:
            raise InputError("test and validation need training signals")
        return problem
    training = _labelled("training", training)
    problem.training = training._native
    if test is not None:
        if validation:
            raise InputError("give test or validation, not both")
        problem.test = _labelled("test", test, training)._native.as_test_of(training._native)
    elif validation:
        problem.training, problem.test = training._native.hold_out(validation, _core.validation_seed)
    return problem


@documenting(_core.np_options())
def train(
    training: Dataset | Path | None = None,
    test: Dataset | Path | None = None,
    *,
    validation: float = 0,
    selection: Operators = None,
    crossover: Operators = None,
    mutation: Operators = None,
    **options: Any,
) -> Study[Model]:
    """Trains a classifier, as `evopulse np train` does; with no signals, on the paper's manufactured ones.

    `test` is only ever scored. Without it, `validation` is the share of `training` to hold out and score.

    Your own operators replace the built-in ones; a list or a dict of them makes a sweep, in which None is the
    built-in one. `rng` is a NumPy generator that follows from the run's seed.

      selection(fitness, count, rng): `count` indices into `fitness`, where more is better
      crossover(first, second, rng): a Program, from two of `Parent`
      mutation(parent, rng): a Program, from a `Parent`
    """
    request = _make_request(selection, crossover, mutation, options)
    problem = _make_problem(training, test, float(validation), request.control)
    workload = _Classification(None if problem.training is None else Dataset._wrap(problem.training))
    return Study(_core.train(problem, request), workload)


@documenting(_core.np_options())
def evolve_programs(
    signals: Signals,
    fitness: Function,
    *,
    targets: Array | None = None,
    selection: Operators = None,
    crossover: Operators = None,
    mutation: Operators = None,
    **options: Any,
) -> Study[Program]:
    """Evolves programs under your own fitness, on signals with values from 0 to 256.

    `fitness(responses)` gets an array (programs, signals), and returns a score for each program: more is better, and
    NaN is worst. If it has a parameter named `programs`, it is given those too. `targets`, a number for each signal,
    is what internal reinforcement credits nodes for following. The operators are those of `train`.
    """
    request = _make_request(selection, crossover, mutation, options)
    name = name_of("fitness", fitness)
    data = require_program_range(native_signals(signals, "signals"), "signals")
    wants_programs = "programs" in parameters_of(fitness)

    def score(responses: NDArray[np.float32], programs: list[_core.Program]) -> NDArray[np.float64]:
        count = len(responses)
        extras = {"programs": list(map(Program._wrap, programs))} if wants_programs else {}
        scores = fitness(responses, **extras)
        with naming("the result of fitness"):
            return host_vector(scores, count, "programs")

    values = [] if targets is None else finite_targets(targets, len(data)).tolist()
    return Study(_core.evolve_programs(data, name, score, wants_programs, values, request), _OwnFitness())
