"""Ants on a trail."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._convert import (
    Array,
    Path,
    SupportsDLPack,
    framework_of,
    gpu_capsule,
    host_array,
    in_framework,
    is_on_host,
    whole_number,
)
from ._request import Function, Operators, adapt_selection, documenting, make_request, named_operators, with_context
from .backend import open_backend
from .errors import InputError, naming
from .studies import Run, Study, Table

DEFAULT_TRAIL = "john-muir"


class Trail:
    """A grid of food that wraps at its edges, and how many steps an ant has on it.

    `source` is "john-muir", "santa-fe", "los-altos" or a file. `steps` replaces the trail's own number.
    """

    def __init__(self, source: "Path | Trail" = DEFAULT_TRAIL, steps: int | None = None) -> None:
        trail = source._native if isinstance(source, Trail) else _core.Trail.load(os.fspath(source))
        if steps is not None:
            trail = _core.Trail(trail.name, trail.food(), trail.start, whole_number("steps", steps))
        self._native: _core.Trail = trail

    @classmethod
    def from_grid(cls, food: Array, start: tuple[int, int] = (0, 0), steps: int = 200, name: str = "trail") -> "Trail":
        """From a matrix of 0 and 1, indexed [y, x]. The ant starts at (x, y), facing east."""
        with naming("food"):
            cells = host_array(food)
            if cells.ndim != 2 or cells.size == 0 or not np.isin(cells, (0, 1)).all():
                raise InputError("must be a matrix of 0 and 1")
        height, width = cells.shape
        x, y = whole_number("start's x", start[0], high=width - 1), whole_number("start's y", start[1], high=height - 1)
        trail = cls.__new__(cls)
        trail._native = _core.Trail(name, cells.astype(np.uint8), y * width + x, whole_number("steps", steps))
        return trail

    @property
    def name(self) -> str:
        return self._native.name

    @property
    def steps(self) -> int:
        return self._native.steps

    @property
    def food(self) -> NDArray[np.bool_]:
        """Indexed [y, x]; rows run downward."""
        return self._native.food().astype(np.bool_)

    @property
    def start(self) -> tuple[int, int]:
        """(x, y)"""
        y, x = divmod(self._native.start, self.food.shape[1])
        return x, y

    def __reduce__(self) -> tuple[Any, ...]:
        return Trail.from_grid, (self.food, self.start, self.steps, self.name)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Trail {self.name!r}: {self.food.sum()} food, {self.steps} steps>"


Trails: TypeAlias = Path | Trail | Iterable[Path | Trail]


def _load(trails: Trails, steps: int | None = None) -> tuple[Trail, ...]:
    sources = list(trails) if isinstance(trails, Iterable) and not isinstance(trails, str) else [trails]
    if not sources or not all(isinstance(source, str | os.PathLike | Trail) for source in sources):
        raise InputError("trails must be a name, a file, a Trail or a list of them; Trail.from_grid takes a matrix")
    return tuple(Trail(source, steps) for source in sources)


def _natives(trails: Iterable[Trail]) -> list[_core.Trail]:
    return [trail._native for trail in trails]


class Ant:
    """One ant: a matrix of weights in [-1, 1], each rounded to the nearest 1024th.

    With H hidden units its shape is (H + 2, H + 3). The rows are food, no food and the hidden units; the columns are
    the hidden units, right, left and forward. The ant walks, scores and draws itself on `trails`.
    """

    def __init__(self, weights: Array, trails: Trails = DEFAULT_TRAIL) -> None:
        with naming("weights"):
            matrix = host_array(weights, np.float64)
            if matrix.ndim != 2:
                raise InputError(f"must have the shape (H + 2, H + 3), not {matrix.shape}")
            self._native = _core.Ant(matrix)
        self.trails = _load(trails)

    @classmethod
    def load(cls, path: Path, trails: Trails = DEFAULT_TRAIL) -> "Ant":
        """Reads a file such as a run folder's best.json."""
        return cls(_core.Ant.load(path).weights()[0], trails)

    def save(self, path: Path) -> None:
        """Writes a file for `evopulse ant score` and `evopulse ant show`."""
        self._native.save(os.fspath(path))

    @property
    def weights(self) -> NDArray[np.float32]:
        return self._native.weights().squeeze(0)

    @property
    def hidden(self) -> int:
        return len(self.weights) - 2

    @property
    def score(self) -> int:
        """The food that it eats on all of its trails."""
        return int(AntEvaluator(self.trails, backend="reference", threads=1).score(self.weights))

    def walk(self, trail: "Path | Trail | None" = None) -> Table:
        """A row for each step on a trail, by default its first, with its place and score after the step."""
        x, y, heading, action, food_ahead, score = self._native.walk(Trail(trail or self.trails[0])._native).T
        return {
            "food_ahead": food_ahead.astype(np.bool_),
            "action": np.array(["right", "left", "forward", "nothing"])[action],
            "x": x,
            "y": y,
            "heading": np.array(["east", "south", "west", "north"])[heading],
            "score": score,
        }

    def to_svg(self) -> str:
        """A picture of its walks and its circuit."""
        return self._native.svg(_natives(self.trails))

    _repr_svg_ = to_svg

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.weights, dtype)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ant) and np.array_equal(self.weights, other.weights)

    def __hash__(self) -> int:
        return hash(self.weights.tobytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return Ant, (self.weights, self.trails)

    def __repr__(self) -> str:
        return f"<Ant with {self.hidden} hidden units>"


class AntEvaluator:
    """Scores whole populations on fixed trails, and keeps its buffers between calls. Threads may share it."""

    def __init__(
        self,
        trails: Trails = DEFAULT_TRAIL,
        *,
        steps: int | None = None,
        backend: str = "auto",
        device: int = 0,
        threads: int = 0,
    ) -> None:
        self.__setstate__((_load(trails, steps), (backend, device, threads)))

    def __getstate__(self) -> tuple[tuple[Trail, ...], tuple[str, int, int]]:
        return self._trails, self._hardware

    def __setstate__(self, state: tuple[tuple[Trail, ...], tuple[str, int, int]]) -> None:
        self._trails, self._hardware = state
        self._backend = open_backend(*self._hardware)
        self._native = _core.AntEvaluator(_natives(self._trails), self._backend)

    @property
    def backend(self) -> str:
        """The backend in use: "cuda", "cpu" or "reference"."""
        return self._backend.name

    @overload
    def score(self, weights: ArrayLike) -> NDArray[np.int32]: ...
    @overload
    def score(self, weights: SupportsDLPack) -> Any: ...
    def score(self, weights: Any) -> Any:
        """The food that each ant eats, summed over the trails.

        `weights` has the shape (ants, H + 2, H + 3), and values in [-1, 1]. On the host it may have any real dtype,
        any layout and any number of leading axes, which the scores keep. A contiguous float32 or float64 array on the
        GPU is scored where it is, and gives an array of its own framework on that GPU.
        """
        with naming("weights"):
            if not is_on_host(weights):
                capsule = gpu_capsule(weights, self._backend)
                if len(weights.shape) != 3:
                    raise InputError(f"must have the shape (ants, H + 2, H + 3), not {tuple(weights.shape)}")
                return in_framework(self._native.score_on_gpu(capsule), framework_of(weights))
            if isinstance(weights, list):
                weights = [ant.weights if isinstance(ant, Ant) else ant for ant in weights]
            array = host_array(weights)
            if array.ndim == 3:
                return self._native.score(array)
            if array.ndim < 2 or 0 in array.shape[-2:]:
                raise InputError(f"must have the shape (ants, H + 2, H + 3), not {array.shape}")
            return self._native.score(array.reshape(-1, *array.shape[-2:])).reshape(array.shape[:-2])

    def __repr__(self) -> str:
        return (
            f"<AntEvaluator of {', '.join(t.name for t in self._trails)} on {self.backend} ({self._backend.hardware})>"
        )


@dataclass(frozen=True)
class _AntWorkload:
    trails: tuple[Trail, ...]
    merit = "best_score"

    def best(self, run: _core.Run) -> Ant:
        return Ant(_core.Ant.parse(run.best).weights()[0], _load(self.trails, run.settings["steps"]))

    def page(self, study: _core.Study) -> str:
        return _core.ant_page(study, _natives(self.trails))


def _adapt_variation(role: str, function: Function, arrays: int) -> Function:
    call = with_context(function)

    def vary(*arguments: Any) -> NDArray[np.float64]:
        shape = arguments[0].shape
        result = call(arguments[:arrays], *arguments[arrays:])
        with naming(f"the result of {role}"):
            children = host_array(result, np.float64)
            if children.shape != shape:
                raise InputError(f"must have the children's shape {shape}, not {children.shape}")
            if np.isnan(children).any():
                raise InputError("holds NaN")
        return children.clip(-1, 1)

    return vary


@documenting(_core.ant_options())
def evolve_ants(
    trails: Trails = DEFAULT_TRAIL,
    *,
    selection: Operators = None,
    crossover: Operators = None,
    mutation: Operators = None,
    keep_population: bool = False,
    **options: Any,
) -> Study[Ant]:
    """Evolves ants, as `evopulse ant evolve` does.

    Your own operators replace the built-in ones; a list or a dict of them makes a sweep, in which None is the
    built-in one. `rng` is a NumPy generator that follows from the run's seed.

      selection(scores, count, rng): `count` indices into `scores`, which are ranked best first
      crossover(children, mates, rng): new children, of the shape (ants, H + 2, H + 3)
      mutation(children, rng): new children, which are then clamped to [-1, 1]

    An operator with a parameter named `generation` or `settings` is given that too. With `keep_population`,
    `last_population(run)` gives the ants that a run scored last.
    """
    loaded = _load(trails)
    request = make_request(_core.ant_options(), options)
    request.control.keep_states = bool(keep_population)
    request.selections = named_operators("selection", selection, adapt_selection)
    request.crossovers = named_operators("crossover", crossover, lambda own: _adapt_variation("crossover", own, 2))
    request.mutations = named_operators("mutation", mutation, lambda own: _adapt_variation("mutation", own, 1))
    return Study(_core.evolve_ants(_natives(loaded), request), _AntWorkload(loaded))


def last_population(run: Run[Ant]) -> NDArray[np.float32]:
    """The weights of the ants that a run scored last, island after island. Needs `keep_population=True`."""
    if not isinstance(run, Run):
        raise TypeError(f"run must be one of a study's runs, not a {type(run).__name__}")
    if not run._native.has_states:
        raise InputError("run: it did not keep its ants; give evolve_ants keep_population=True")
    return _core.last_population(run._native)
