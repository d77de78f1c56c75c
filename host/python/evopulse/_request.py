"""Turns keyword arguments into a study's axes, operators and control."""

import difflib
import functools
import inspect
import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _core
from ._convert import host_vector, whole_number
from .backend import open_backend
from .errors import InputError, naming

Function: TypeAlias = Callable[..., Any]
Operators: TypeAlias = Function | Sequence[Function | None] | Mapping[str, Function | None] | None
_Documented = TypeVar("_Documented", bound=Function)

_PLAIN = (bool, int, float, str, type(None))
_PAST_ANY_SWEEP = 2_000_000  # the library refuses this many values, so a huge range need not be unrolled
_CONTROLS = {
    "repeats": (1, "Runs of each setting, with the seeds seed, seed + 1, ..."),
    "callback": (None, "Gets a dict after each generation of each run; returning True ends that run"),
    "backend": ("auto", "auto, cuda, cpu or reference; all give the same result"),
    "device": (0, "Which GPU"),
    "threads": (0, "Host threads; 0 for all"),
    "out": (None, "A folder for the settings, history, best individual, report and checkpoint"),
    "force": (False, "Replace the run that `out` holds"),
    "resume": (False, "Start the run in `out`, continue it, or find it finished"),
    "checkpoint_seconds": (60, "Time between checkpoints"),
}


def documenting(options: "list[_core.Option]") -> Callable[[_Documented], _Documented]:
    """Lists the library's settings and the controls at the end of a function's docstring."""
    settings = [f"  {name}={default!r}: {text}" for name, text, default, _ in options]
    controls = [f"  {name}={default!r}: {text}" for name, (default, text) in _CONTROLS.items()]

    def document(function: _Documented) -> _Documented:
        parts = [inspect.getdoc(function) or "", "", "Settings; a list makes a sweep:", *settings]
        function.__doc__ = "\n".join([*parts, "", "Controls:", *controls])
        return function

    return document


def make_request(options: "list[_core.Option]", given: Mapping[str, Any]) -> _core.Request:
    known = [name for name, *_ in options] + list(_CONTROLS)
    for name in given.keys() - known:
        hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, 1))
        raise TypeError(f"there is no setting named {name!r}{hint}")

    request = _core.Request()
    # In the table's order, as the command sweeps them.
    for name, _, _, is_list in options:
        if name in given:
            request.add_axis(name, sweep_values(name, given[name], is_list))

    controls = {name: given.get(name, default) for name, (default, _) in _CONTROLS.items()}
    control = request.control
    control.use(open_backend(controls["backend"], controls["device"], controls["threads"]))
    control.repeats = whole_number("repeats", controls["repeats"], low=1)
    control.out = os.fspath(controls["out"] or "")
    control.force = bool(controls["force"])
    control.resume = bool(controls["resume"])
    control.checkpoint_seconds = float(controls["checkpoint_seconds"])
    if (callback := controls["callback"]) is not None:
        _require_callable("callback", callback)
        request.on_generation = functools.partial(_wants_stop, callback)
    return request


def _wants_stop(callback: Function, settings: dict[str, Any], columns: list[str], values: list[float]) -> bool:
    answer = callback({**settings, **dict(zip(columns, values, strict=True)), "generation": int(values[0])})
    # Not just anything true: a callback that ends by writing a line returns that line's length.
    return answer is True or answer is np.True_


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def sweep_values(name: str, given: Any, is_list: bool) -> "list[_core.Value]":
    values = list(itertools.islice(given, _PAST_ANY_SWEEP)) if _is_many(given) else [given]
    if is_list:
        lists = values if any(map(_is_many, values)) else [values]
        values = [
            None if items == [None] else ",".join(map(str, items)) if _is_many(items) else items for items in lists
        ]
    values = [value.item() if isinstance(value, np.generic | np.ndarray) else value for value in values]
    if not values or not all(isinstance(value, _PLAIN) for value in values):
        raise InputError(f"{name} must be a value or a list of values, not {given!r}")
    return values


def _require_callable(name: str, function: object) -> None:
    if not callable(function):
        raise TypeError(f"{name} must be a function, not {function!r}")


def name_of(role: str, function: Function) -> str:
    """What stands for a user's function in results, reports and stored runs."""
    _require_callable(role, function)
    if isinstance(function, functools.partial):
        plain = [f"{key}={value}" for key, value in function.keywords.items() if isinstance(value, _PLAIN)]
        return " ".join([name_of(role, function.func), *plain])
    return str(getattr(function, "__name__", type(function).__name__))


def named_operators(
    role: str, given: Operators, adapt: Callable[[Function], Function]
) -> list[tuple[str, Function | None]]:
    """One operator, a list of them or a dict of them by name, where None is the built-in one."""
    if isinstance(given, Mapping):
        named = [(str(name), function) for name, function in given.items()]
    else:
        listed: Sequence[Any] = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
        named = [("" if function is None else name_of(role, function), function) for function in listed]
    if not named or len(dict(named)) < len(named) or dict(named).get("") is not None:
        raise InputError(f"{role} needs operators with different names; name them in a dict")
    for _, function in named:
        if function is not None:
            _require_callable(role, function)
    return [(name, None if function is None else adapt(function)) for name, function in named]


def parameters_of(function: Function) -> set[str]:
    try:
        return set(inspect.signature(function).parameters)
    except ValueError:  # some built-in functions do not tell
        return set()


def with_context(function: Function) -> Function:
    """Calls an operator with its generator and, if it has parameters for them, the generation and the settings."""
    wanted = parameters_of(function)

    def call(arguments: tuple[Any, ...], seed: int, *context: Any) -> Any:
        extras = zip(("generation", "settings"), context, strict=False)
        return function(*arguments, np.random.default_rng(seed), **{key: item for key, item in extras if key in wanted})

    return call


def adapt_selection(function: Function) -> Function:
    call = with_context(function)

    def select(fitness: Any, count: int, *context: Any) -> Any:
        size = len(fitness)
        result = call((fitness, count), *context)
        with naming("the result of selection"):
            parents = host_vector(result, count, "parents")
            if not np.all((parents >= 0) & (parents < size) & (parents == np.floor(parents))):
                raise InputError(f"must be indices from 0 to {size - 1}")
        return parents.astype(np.uint32)

    return select
