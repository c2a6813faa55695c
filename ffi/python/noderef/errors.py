"""What the runtime raises. Each class is also the built-in one that its name suggests."""

from __future__ import annotations

import builtins


class Error(Exception):
    """The base of all of them."""

    kind = "runtime"
    """The name that the C ABI has for this class."""

    path = ""
    """Where in a value the fault is, such as ".strides[1]", if that is known."""


class RuntimeError(Error, builtins.RuntimeError):
    """A function failed for a reason of its own."""


class TypeError(Error, builtins.TypeError):
    """A wrong kind, or a field or argument that is missing or unknown."""

    kind = "type"


class ValueError(Error, builtins.ValueError):
    """The right kind, but refused by a bound, a choice or a verifier."""

    kind = "value"


class OverflowError(Error, builtins.OverflowError):
    """A number that its type cannot hold."""

    kind = "overflow"


class KeyError(Error, builtins.KeyError):
    """No type, function or map entry has that name."""

    kind = "key"

    def __str__(self) -> str:
        # The built-in class would put the whole sentence in quotes.
        return Exception.__str__(self)


class IndexError(Error, builtins.IndexError):
    """An index is out of range."""

    kind = "index"


class FormatError(Error, builtins.ValueError):
    """A malformed file."""

    kind = "format"


class OSError(Error, builtins.OSError):
    """A file or a library could not be read or written."""

    kind = "io"


class FileNotFoundError(OSError, builtins.FileNotFoundError):
    """The file to load does not exist."""


class ConflictError(Error, builtins.ValueError):
    """A name registered twice, or layouts or versions that disagree."""

    kind = "conflict"


class MemoryError(Error, builtins.MemoryError):
    """Memory ran out."""

    kind = "memory"


# In the order of nr_error_kind.
BY_KIND: tuple[type[Error], ...] = (
    RuntimeError,
    TypeError,
    ValueError,
    OverflowError,
    KeyError,
    IndexError,
    FormatError,
    OSError,
    ConflictError,
    MemoryError,
)


def describe(exception: BaseException) -> tuple[int, bytes]:
    """The nr_error_kind and the message under which other languages see an exception."""
    if type(exception) in BY_KIND:
        kind, text = BY_KIND.index(type(exception)), str(exception)
    else:
        like = [i for i, known in enumerate(BY_KIND) if isinstance(exception, known.__bases__[1])]
        kind, text = min(like, default=0), f"{type(exception).__name__}: {exception}"
    return kind, text.removesuffix(": ").replace("\0", "\\0").encode(errors="backslashreplace")


def note_place(exception: BaseException, message: bytes, placed: bytes) -> None:
    """Keeps the place, such as a file and a node's number, that the runtime put on its message."""
    note = "in " + placed.removesuffix(message).removesuffix(b": ").decode(errors="replace")
    notes = vars(exception).setdefault("__notes__", [])
    if note not in notes:
        notes.append(note)
