"""The connection to the server: one JSON object a line. See protocol.ts."""

from __future__ import annotations

import os
import sys
from _socket import socket  # Tests and gevent replace the public one.
from _thread import RLock, allocate_lock
from collections.abc import Iterator
from contextlib import suppress
from json import dumps, loads
from os import fstat
from socket import AF_INET, IPPROTO_TCP, SOCK_STREAM, TCP_NODELAY
from typing import Any

Json = dict[str, Any]


class Refusal(Exception):
    """Becomes an error reply."""

    def __init__(self, message: str, kind: str = "invalid_input") -> None:
        super().__init__(message)
        self.kind = kind


class Channel:
    def __init__(self, address: str) -> None:
        """`address` is `PORT:TOKEN`. The server answers the greeting with a `launch` request."""
        port, _, token = address.partition(":")
        self._socket = socket(AF_INET, SOCK_STREAM)
        self._socket.connect(("127.0.0.1", int(port)))
        self._socket.setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
        self._identity = self._current_identity()
        self._sending = RLock()
        #: Ends when the server has gone.
        self.requests = self._read_requests()
        self.send("hello", token=token, pid=os.getpid(), version=sys.version.split()[0])

    def is_intact(self) -> bool:
        """A daemon closes every descriptor, and may give the number to a file of its own."""
        return self._socket.fileno() >= 0 and self._current_identity() == self._identity

    def send(self, event: str, **fields: object) -> None:
        line = dumps({"event": event, **fields}).encode() + b"\n"
        # The reader notices a lost server.
        with self._sending, suppress(OSError):
            if self.is_intact():
                self._socket.sendall(line)

    def abandon(self) -> None:
        """Closes our descriptor. In a forked child, the parent's connection stays as it is."""
        self._sending = RLock()
        if self.is_intact():
            self._socket.close()
        else:
            self._socket.detach()

    def _read_requests(self) -> Iterator[Request]:
        pending = b""
        with suppress(OSError):
            while self.is_intact() and (received := self._socket.recv(65536)):
                *lines, pending = (pending + received).split(b"\n")
                for line in lines:
                    yield Request(self, loads(line))

    def _current_identity(self) -> int | None:
        try:
            return fstat(self._socket.fileno()).st_ino
        except OSError:
            return None


class Request:
    """Answered once: whichever of the result and a timeout comes second is dropped."""

    def __init__(self, channel: Channel, fields: Json) -> None:
        self.fields = fields
        self.method: str = fields["method"]
        self._channel = channel
        self._answered = allocate_lock()

    def reply(self, result: Json) -> None:
        self._answer(result=result)

    def fail(self, error: BaseException) -> None:
        if isinstance(error, Refusal):
            self._answer(error={"kind": error.kind, "message": str(error)})
        else:
            self._answer(error={"kind": "internal", "message": f"The debugger failed: {error!r}"})

    def _answer(self, **fields: Json) -> None:
        if self._answered.acquire(blocking=False):
            self._channel.send("reply", id=self.fields["id"], **fields)
