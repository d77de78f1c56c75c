"""Users' arrays and numbers, in the forms that the C++ library takes."""

import numbers
import os
import sys
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from .errors import InputError

_HOST_DEVICES = (1, 3)  # DLPack's numbers: ordinary and pinned memory
_CUDA_DEVICE = 2
_LEGACY_DEFAULT_STREAM = 1
_FLOATS = (np.dtype(np.float32), np.dtype(np.float64))


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Array: TypeAlias = ArrayLike | SupportsDLPack
Path: TypeAlias = str | os.PathLike[str]


def whole_number(name: str, value: object, low: int = 0, high: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return int(value)


def is_on_host(array: Any) -> bool:
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return True
    return array.__dlpack_device__()[0] in _HOST_DEVICES


def host_array(array: Any, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Real numbers in C order, copied only if need be. With no `dtype`: float32 if that holds them, else float64."""
    is_plain = type(array) is np.ndarray and array.flags.c_contiguous and array.flags.aligned
    if is_plain and array.dtype in (_FLOATS if dtype is None else (dtype,)):
        return np.asarray(array)
    if not is_on_host(array):
        raise InputError("must be in host memory, not on a GPU")
    try:
        only_dlpack = hasattr(array, "__dlpack__") and not hasattr(array, "__array__")
        values = np.from_dlpack(array) if only_dlpack else np.asarray(array)
        if values.dtype.kind in "cmMSU":
            raise TypeError(f"the dtype is {values.dtype}")
        if dtype is None:
            dtype = np.float32 if np.can_cast(values.dtype, np.float32) else np.float64
        with np.errstate(over="ignore"):  # the infinity is refused later
            values = np.require(values, dtype, ["C", "A"])
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"must be an array of real numbers: {error}") from None
    is_masked = isinstance(array, np.ndarray) and hasattr(array, "mask")
    return np.where(array.mask, np.nan, values) if is_masked else values


def host_vector(array: Any, size: int, of: str) -> NDArray[np.float64]:
    values = host_array(array, np.float64)
    if values.shape != (size,):
        raise InputError(f"must have one value for each of the {size} {of}, not the shape {values.shape}")
    return values


def gpu_capsule(array: Any, backend: _core.Backend) -> object:
    """The DLPack capsule of an array on the backend's GPU. Its producer's queued work precedes the default stream's."""
    kind, number = array.__dlpack_device__()
    if kind != _CUDA_DEVICE:
        raise InputError(f"is on a device that is neither the host nor a CUDA GPU (DLPack type {int(kind)})")
    if backend.name != "cuda":
        raise InputError(f"is on GPU {number}, but the backend is {backend.name}; copy it to the host")
    if number != backend.device:
        raise InputError(f"is on GPU {number}, but the evaluator is on GPU {backend.device}; give it device={number}")
    return array.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)


def framework_of(array: Any) -> Any:
    """The module, such as torch, whose `from_dlpack` makes arrays like this one."""
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    modules = (sys.modules.get(base.__module__.partition(".")[0]) for base in type(array).__mro__)
    return next((module for module in modules if hasattr(module, "from_dlpack")), None)


def in_framework(result: Any, framework: Any) -> Any:
    return result if framework is None else framework.from_dlpack(result)
