"""Labelled signals."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import Array, Path, host_array, is_on_host, whole_number
from .errors import InputError, naming

if TYPE_CHECKING:
    from .models import Model

Signals: TypeAlias = "Array | list[Array] | Dataset"


def is_ragged(signals: Any) -> bool:
    """Whether signals come one by one, and so may differ in length."""
    if isinstance(signals, list | tuple):
        return len({np.shape(signal) for signal in signals}) > 1
    holds_objects = getattr(signals, "dtype", None) == np.dtype(object) and getattr(signals, "ndim", 0) == 1
    return holds_objects and len(signals) > 0 and np.ndim(next(iter(signals))) > 0


def native_signals(signals: Any, argument: str) -> _core.Dataset:
    if isinstance(signals, Dataset):
        return signals._native
    data = _core.Dataset()
    with naming(argument):
        if is_on_host(signals) and is_ragged(signals):
            batches = (host_array(signal, np.float32)[np.newaxis] for signal in signals)
        else:
            batches = (host_array(batch, np.float32) for batch in [signals])
        for batch in batches:
            if batch.ndim not in (2, 3) or batch.size == 0:
                raise InputError(
                    f"must be (signals, length), (signals, channels, length) or a list of signals, not {batch.shape}"
                )
            data.add(batch if batch.ndim == 3 else batch[:, np.newaxis])
    return data


def require_program_range(data: _core.Dataset, argument: str) -> _core.Dataset:
    """Refuses samples that programs would silently read as 0 or 256."""
    low, high = np.fmin.reduce(data.samples()), np.fmax.reduce(data.samples())
    if low < 0 or high > 256:
        raise InputError(
            f"{argument}: programs read values from 0 to 256, and these run from {low:g} to {high:g}; "
            "scale them, such as by 128 + 32 * z"
        )
    return data


def label_values(classes: list[str]) -> NDArray[Any]:
    """Labels as files spell them, turned into integers or floats if all of them are such."""
    numbers = [_core.label_value(name) for name in classes]
    if None in numbers:
        return np.array(classes)
    values = np.array(numbers)
    return values.astype(np.int64) if np.all(values == np.floor(values)) else values


def _one_for_each(items: Any, data: _core.Dataset) -> NDArray[Any]:
    array = np.asarray(items)
    if array.shape != (len(data),):
        raise InputError(f"must have one for each of the {len(data)} signals, not the shape {array.shape}")
    if any(str(item) in ("None", "nan", "NaT", "<NA>") and not isinstance(item, str) for item in array):
        raise InputError("some are missing")
    return array


class Dataset:
    """Signals, with a label and a group for each if those are given.

    `signals` is (signals, length), (signals, channels, length), or a list of signals of any lengths, each (length,)
    or (channels, length). NaN marks a gap. Signals that share a group stay together when a share is held out.
    """

    def __init__(self, signals: Signals, labels: Any = None, groups: Any = None) -> None:
        self._native: _core.Dataset = native_signals(
            signals.signals if isinstance(signals, Dataset) else signals, "signals"
        )
        if labels is not None:
            with naming("labels"):
                self._native.set_labels(list(map(str, _one_for_each(labels, self._native))))
        if groups is not None:
            with naming("groups"):
                self._native.set_groups(np.unique(_one_for_each(groups, self._native), return_inverse=True)[1].tolist())

    @classmethod
    def _wrap(cls, native: _core.Dataset) -> "Dataset":
        data = cls.__new__(cls)
        data._native = native
        return data

    @property
    def signals(self) -> Any:
        """A copy as float32: an array, with an axis for channels if there are several; a list if lengths differ."""
        channels = (self._native.channels,) if self._native.channels > 1 else ()
        samples, lengths = self._native.samples().copy(), self._native.lengths()
        if np.all(lengths == lengths[0]):
            return samples.reshape(len(self), *channels, -1)
        ends = np.cumsum(lengths[:-1], dtype=np.int64) * self._native.channels
        return [signal.reshape(*channels, -1) for signal in np.split(samples, ends)]

    @property
    def labels(self) -> NDArray[Any] | None:
        """Numbers if every label is one, and otherwise text."""
        indices = self._native.labels()
        return label_values(self._native.classes)[indices] if indices.size else None

    @property
    def groups(self) -> NDArray[np.uint32] | None:
        groups = self._native.groups()
        return groups if groups.size else None

    @property
    def notes(self) -> list[str]:
        """The choices that the reader made by itself, such as which column holds the labels."""
        return self._native.notes

    def __len__(self) -> int:
        return len(self._native)

    def __reduce__(self) -> tuple[Any, ...]:
        indices = self._native.labels()
        return Dataset, (self.signals, np.array(self._native.classes)[indices] if indices.size else None, self.groups)

    def __repr__(self) -> str:
        return f"<Dataset: signals {len(self)}, channels {self._native.channels}, classes {len(self._native.classes)}>"


def _column(name_or_number: str | int | None) -> str:
    return "" if name_or_number is None else str(name_or_number)


def read_dataset(
    path: Path,
    *,
    like: "Dataset | Model | None" = None,
    label_column: str | int | None = None,
    ignore_columns: str | int | list[str | int] | None = None,
    group_column: str | int | None = None,
    recording_column: str | int | None = None,
    time_column: str | int | None = None,
    window: int = 0,
    stride: int = 0,
    header: bool | None = None,
    decimal_mark: str | None = None,
    keep_columns: bool = False,
    labels_file: Path | None = None,
) -> Dataset:
    """Reads a UCR table, or a CSV, .ts, .arff or .npy file, with the options of `evopulse np inspect`.

    Columns go by name, or by number counted from 1. `like` holds the file to the layout of a training set or a model.
    """
    if decimal_mark not in (None, ".", ","):
        raise InputError(f"decimal_mark must be '.' or ',', not {decimal_mark!r}")
    ignored = [ignore_columns] if isinstance(ignore_columns, str | int) else ignore_columns or []
    options = _core.ReadOptions()
    options.label_column = _column(label_column)
    options.ignore_columns = list(map(str, ignored))
    options.group_column = _column(group_column)
    options.recording_column = _column(recording_column)
    options.time_column = _column(time_column)
    options.window = whole_number("window", window)
    options.stride = whole_number("stride", stride)
    options.header = header
    options.decimal_mark = decimal_mark or "\0"
    options.keep_columns = bool(keep_columns)
    options.labels_file = labels_file or ""
    options.expected = None if like is None else like._native.schema()
    return Dataset._wrap(_core.read_dataset(path, options))
