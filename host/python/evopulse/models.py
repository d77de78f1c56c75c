"""Trained classifiers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import Path, whole_number
from .backend import open_backend
from .datasets import Signals, label_values, native_signals
from .errors import naming
from .programs import Program


class Model:
    """A trained classifier, from `train`, `Model.load` or `Model.from_json`. It never changes."""

    def __init__(self, native: _core.Model) -> None:
        if not isinstance(native, _core.Model):
            raise TypeError("a Model comes from train, Model.load or Model.from_json")
        self._native = native
        self._predictors: dict[tuple[str, int, int], _core.Predictor] = {}

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Reads a model that Python or `evopulse np train --out` wrote."""
        return cls(_core.Model.load(path))

    @classmethod
    def from_json(cls, text: str) -> "Model":
        """From the text of such a file."""
        return cls(_core.Model.parse(text))

    def save(self, path: Path) -> None:
        """Writes a file for `evopulse np predict` and `evopulse np export`."""
        self._native.save(path)

    @property
    def classes(self) -> NDArray[Any]:
        """Numbers if every label is one, and otherwise text."""
        return label_values(self._native.schema().classes)

    @property
    def programs(self) -> list[Program]:
        """Their nodes read the model's own derived channels."""
        return list(map(Program._wrap, self._native.programs()))

    @property
    def nodes(self) -> int:
        """How many nodes can affect a prediction."""
        return self._native.live_nodes()

    def predict(self, signals: Signals, *, backend: str = "auto", device: int = 0, threads: int = 0) -> NDArray[Any]:
        """A label for each signal."""
        return self.classes[self._predict(signals, "signals", (backend, device, threads))[0]]

    def predict_proba(
        self, signals: Signals, *, backend: str = "auto", device: int = 0, threads: int = 0
    ) -> NDArray[np.float64]:
        """For each signal, the probability of each of `classes`."""
        return self._predict(signals, "signals", (backend, device, threads))[1]

    def _predict(
        self, signals: Signals, argument: str, hardware: tuple[str, int, int]
    ) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
        if hardware not in self._predictors:
            self._predictors[hardware] = _core.Predictor(open_backend(*hardware), self._native)
        data = native_signals(signals, argument)
        with naming(argument):
            return self._predictors[hardware].predict(data)

    def to_json(self) -> str:
        """The text that `save` writes."""
        return self._native.text()

    def to_c(self, prefix: str = "model", max_length: int = 0) -> str:
        """One C99 file that gives the same labels, with no dependency and no heap.

        Where signals differ in length, `max_length` sizes its scratch memory; 0 is twice the longest training signal.
        """
        return self._native.c(prefix, whole_number("max_length", max_length))

    def to_dot(self) -> str:
        """Graphviz source for all the programs."""
        return self._native.dot()

    def to_svg(self) -> str:
        """A picture of the most important programs."""
        return self._native.svg()

    _repr_svg_ = to_svg

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Model of {len(self.classes)} classes, with {self.nodes} live nodes>"
