"""The debugger's own lines in the program's output."""

from __future__ import annotations

import sys
from contextlib import suppress
from os import dup, write

from .channel import Channel


class Output:
    def __init__(self) -> None:
        # A copy, so that pytest's capture and the program's redirections do not swallow them.
        self._descriptor = dup(1)

    def write_line(self, text: str) -> None:
        self.flush()
        data = f"{text}\n".encode(errors="backslashreplace")
        with suppress(OSError):
            while data:
                data = data[write(self._descriptor, data) :]

    def flush(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):  # It may be closed, or anything at all.
                stream.flush()


class RelayedOutput(Output):
    """Through the server, for a process whose stdout is read by its parent or by a person."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def write_line(self, text: str) -> None:
        self._channel.send("output", text=f"{text}\n")
