"""The library's errors. Each is also the built-in exception that fits it."""

from collections.abc import Iterator
from contextlib import contextmanager


class Error(Exception):
    """The work failed. The message is one line that names the cause."""


class InputError(Error, ValueError):
    """An argument, a setting or a file's contents is at fault."""


class BackendError(InputError, RuntimeError):
    """The backend that was asked for cannot run here."""


class CapacityError(InputError, MemoryError):
    """The job cannot fit in host or GPU memory."""


class StorageError(Error, OSError):
    """A file could not be written."""


@contextmanager
def naming(argument: str) -> Iterator[None]:
    """Puts the argument's name before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{argument}: {error}") from None
