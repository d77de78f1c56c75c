"""The library's errors. Each is also the built-in exception that fits it."""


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


class naming:
    """In a `with` block, makes the message of an InputError start with the argument's name."""

    def __init__(self, argument: str) -> None:
        self.argument = argument

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, InputError) and not str(error).startswith((f"{self.argument} ", f"{self.argument}[")):
            error.args = (f"{self.argument}: {error}",)
