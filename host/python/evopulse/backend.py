"""Where scoring happens."""

from typing import NamedTuple

from . import _core
from ._convert import whole_number
from .errors import InputError


class Devices(NamedTuple):
    """What this machine and this build offer."""

    gpus: list[str]
    why_no_gpu: str
    simd_targets: list[str]  #: the one in use comes first
    threads: int


def devices() -> Devices:
    """The GPUs, SIMD targets and threads that backends can use."""
    return Devices(*_core.devices())


def open_backend(backend: str, device: int, threads: int) -> _core.Backend:
    if not isinstance(backend, str):
        raise InputError(f"backend must be a name, such as 'cpu', not {backend!r}")
    return _core.Backend(backend, whole_number("device", device), whole_number("threads", threads))
