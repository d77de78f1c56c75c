"""Neural Programming graphs."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import Array, Path, host_vector, whole_number
from .errors import InputError, naming

DEFAULT_PULSES = 20


def functions() -> dict[str, int]:
    """The functions that nodes may compute, each with the number of inputs that it uses."""
    return _core.functions()


class Node(NamedTuple):
    """Operand i is the last value of the node `inputs[i]` or, without that arc, `numbers[i]`, from 0 to 256."""

    function: str
    inputs: tuple[int | None, ...] = ()
    numbers: tuple[float, ...] = ()
    channel: int = 0


class Program:
    """A graph of nodes, which may have cycles. Its response is the mean of its OUTPUT nodes. It never changes."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        fields = [Node(*node) for node in nodes]
        with naming("nodes"):
            try:
                self._native = _core.Program(fields)
            except TypeError:
                raise InputError("a Node has a name, a tuple of inputs, a tuple of numbers and a channel") from None

    @classmethod
    def _wrap(cls, native: _core.Program) -> "Program":
        program = cls.__new__(cls)
        program._native = native
        return program

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        fields = self._native.nodes()
        return tuple(Node(name, tuple(inputs), tuple(numbers), channel) for name, inputs, numbers, channel in fields)

    def pruned(self) -> "Program":
        """The same responses from only the nodes that can affect them."""
        return Program._wrap(self._native.pruned())

    def to_dot(self, credit: Array | None = None) -> str:
        """Graphviz source. `credit`, from 0 to 1 for each node, colours the nodes."""
        return self._native.dot(self._colours(credit))

    def to_svg(self, credit: Array | None = None) -> str:
        """A picture. `credit`, from 0 to 1 for each node, colours the nodes."""
        return self._native.svg(self._colours(credit))

    def _colours(self, credit: Array | None) -> list[float]:
        with naming("credit"):
            return [] if credit is None else list(np.nan_to_num(host_vector(credit, len(self), "nodes")).clip(0, 1))

    _repr_svg_ = to_svg

    def __len__(self) -> int:
        return len(self._native)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self.nodes == other.nodes

    def __hash__(self) -> int:
        return hash(self.nodes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.nodes,)

    def __repr__(self) -> str:
        return f"<Program of {len(self)} nodes>"


class Parent(NamedTuple):
    """What your own mutation or crossover starts from."""

    program: Program
    credit: NDArray[np.float32]  #: each node's explicit credit; empty where the run computes none
    passed_credit: NDArray[np.float32]  #: the same after the bucket brigade


def native_programs(programs: Iterable[Program]) -> list[_core.Program]:
    try:
        return [program._native for program in programs]
    except (AttributeError, TypeError):
        raise TypeError("programs must be a list of Program") from None


def random_programs(
    count: int, *, functions: str | Sequence[str] = "all", channels: int = 1, seed: int = 1
) -> list[Program]:
    """Programs as evolution starts with them, made of the named functions or of all."""
    names = functions.split(",") if isinstance(functions, str) else list(functions)
    if not names:
        raise InputError("functions: there are none")
    natives = _core.random_programs(
        whole_number("count", count, high=10_000_000),
        list(_core.functions()) if names == ["all"] else names,
        whole_number("channels", channels, 1, 65535),
        whole_number("seed", seed, high=2**53 - 1),
    )
    return list(map(Program._wrap, natives))


def load_programs(path: Path) -> tuple[list[Program], int]:
    """The programs in a file such as `evopulse np score` takes, and their number of pulses."""
    natives, pulses = _core.load_programs(path)
    return list(map(Program._wrap, natives)), pulses


def save_programs(path: Path, programs: Iterable[Program], pulses: int = DEFAULT_PULSES) -> None:
    """Writes a file for `evopulse np score`."""
    _core.save_programs(path, native_programs(programs), whole_number("pulses", pulses, 1, _core.most_pulses))
