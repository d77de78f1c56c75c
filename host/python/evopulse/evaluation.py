"""The batch evaluator of Neural Programming graphs."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import Array, framework_of, gpu_capsule, host_vector, in_framework, is_on_host, whole_number
from .backend import open_backend
from .datasets import Dataset, Signals, native_signals, require_program_range
from .errors import InputError, naming
from .programs import DEFAULT_PULSES, Program, native_programs


def finite_targets(targets: Array, signals: int) -> NDArray[np.float64]:
    with naming("targets"):
        values = host_vector(targets, signals, "signals")
        if not np.isfinite(values).all():
            raise InputError("must be finite")
    return values


class ProgramEvaluator:
    """Runs batches of programs on one set of signals, which it keeps where they are scored. Threads may share it.

    `signals` hold values from 0 to 256, in any form that `Dataset` takes. A contiguous float32 array on the GPU is
    read where it is, and responses are then arrays of its framework on that GPU.
    """

    def __init__(self, signals: Signals, *, backend: str = "auto", device: int = 0, threads: int = 0) -> None:
        self._hardware = (backend, device, threads)
        self._backend = open_backend(backend, device, threads)
        self._on_gpu = not is_on_host(signals)
        if self._on_gpu:
            self._signals: Any = signals
            with naming("signals"):
                self._native = _core.ProgramEvaluator(self._backend, gpu_capsule(self._by_channel(), self._backend))
        else:
            self._signals = Dataset._wrap(require_program_range(native_signals(signals, "signals"), "signals"))
            with naming("signals"):
                self._native = _core.ProgramEvaluator(self._backend, self._signals._native)

    def _by_channel(self) -> Any:
        shape = tuple(self._signals.shape)
        if len(shape) not in (2, 3):
            raise InputError(f"must be (signals, length) or (signals, channels, length), not {shape}")
        return self._signals if len(shape) == 3 else self._signals.reshape((shape[0], 1, shape[1]))

    @property
    def backend(self) -> str:
        """The backend in use: "cuda", "cpu" or "reference"."""
        return self._backend.name

    def responses(self, programs: Iterable[Program], pulses: int = DEFAULT_PULSES) -> Any:
        """Every program's response to every signal: float32 from 0 to 256, of the shape (programs, signals)."""
        natives, pulses = native_programs(programs), whole_number("pulses", pulses, 1, _core.most_pulses)
        if self._on_gpu:
            return in_framework(self._native.responses_on_gpu(natives, pulses), framework_of(self._signals))
        return self._native.responses(natives, pulses)

    def credit(
        self, programs: Iterable[Program], targets: Array, pulses: int = DEFAULT_PULSES, *, pass_back: bool = False
    ) -> list[NDArray[np.float32]]:
        """For each program, every node's explicit credit: its absolute correlation with a number for each signal.

        With `pass_back`, the bucket brigade raises a node's credit to the highest of any node that it affects.
        """
        natives, pulses = native_programs(programs), whole_number("pulses", pulses, 1, _core.most_pulses)
        credit = self._native.credit(natives, pulses, finite_targets(targets, self._native.signals), bool(pass_back))
        return np.split(credit, np.cumsum([len(program) for program in natives], dtype=np.int64))[:-1]

    def __getstate__(self) -> tuple[Any, tuple[str, int, int]]:
        return self._signals, self._hardware

    def __setstate__(self, state: tuple[Any, tuple[str, int, int]]) -> None:
        signals, (backend, device, threads) = state
        ProgramEvaluator.__init__(self, signals, backend=backend, device=device, threads=threads)

    def __repr__(self) -> str:
        return f"<ProgramEvaluator of {self._native.signals} signals on {self.backend} ({self._backend.hardware})>"
