"""Keeps the connection to a pdb that hangs up when it resumes, as Celery's does on `continue`.

Such a pdb turns to the program's own stdin, where a breakpoint would then wait for ever.
"""

from __future__ import annotations

import contextlib
import socket
from typing import Any


def spare_socket(debugger: Any) -> socket.socket | None:
    """A second handle on the pdb's connection, which outlives the closing of the first."""
    connected = [each for each in vars(debugger).values() if _is_connected(each)]
    try:
        return connected[0].dup() if len(connected) == 1 else None
    except (OSError, NotImplementedError):  # Such as TLS.
        return None


def _is_connected(candidate: Any) -> bool:
    if issubclass(type(candidate), socket.socket):
        with contextlib.suppress(OSError):
            return bool(candidate.getpeername())
    return False


class Tether:
    """The stdin and stdout of a pdb that has closed its own."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._lines = connection.makefile("r", encoding="utf-8", errors="replace")

    def readline(self, size: int = -1) -> str:
        return self._lines.readline(size)

    def write(self, text: str) -> int:
        self._connection.sendall(text.encode(errors="backslashreplace"))
        return len(text)

    def flush(self) -> None:
        """Nothing is buffered."""

    def close(self) -> None:
        # A forked child has the socket too, so closing alone might tell the server nothing.
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
        self._lines.close()
        self._connection.close()
