"""Keeps the program alive and moving when the connection ends.

A stock pdb takes a closed socket for `quit`, and a failed write raises into the program.
"""

from __future__ import annotations

import bdb
import contextlib
import sys
from typing import TYPE_CHECKING, Any

from .tether import Tether, spare_socket

if TYPE_CHECKING:
    from .breakpoints import Breakpoints


class _Output:
    def __init__(self, stream: Any, fallback: Any = None) -> None:
        self.stream = stream
        self._fallback = fallback

    def write(self, text: str) -> int:
        self._try("write", text)
        return len(text)

    def flush(self) -> None:
        self._try("flush")

    def _try(self, method: str, *arguments: str) -> None:
        try:
            getattr(self.stream, method)(*arguments)
        except (OSError, ValueError):
            if self._fallback:
                getattr(self._fallback, method)(*arguments)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class Guard:
    """Stands in for the pdb's stdin, and sees each command through."""

    def __init__(self, debugger: Any, table: Breakpoints) -> None:
        self.table = table
        self._debugger = debugger
        self._stream = debugger.stdin
        self._socket_output = debugger.stdout
        self._run = debugger.botframe
        self._redirected: dict[str, object] = {}
        self._own_command = debugger.onecmd
        self._tether: Tether | None = None
        debugger.stdin = self
        debugger.stdout = _Output(debugger.stdout)
        debugger.onecmd = self._run_command
        # After `continue`, pdb would answer Ctrl-C with a prompt on a socket that may have closed.
        debugger.nosigint = True

    def readline(self, *size: int) -> str:
        self._guard_program_output()
        try:
            line: str = self._stream.readline(*size)
        except (OSError, ValueError):
            line = ""
        if line:
            self._run = self._debugger.botframe
            return line
        self.table.clear()
        for name, stream in self._redirected.items():
            setattr(sys, name, stream)
        # A pdb that launched the program starts it again when it ends, and would do so for ever.
        restarted = self._debugger.mainpyfile and self._debugger.botframe is not self._run
        return "" if restarted else "continue\n"

    def hang_up(self) -> None:
        """Closes the connection if it is only we who keep it open."""
        if self._tether:
            self._tether.close()

    def _run_command(self, line: str) -> object:
        debugger = self._debugger
        spare = spare_socket(debugger) if self.table.is_armed else None
        try:
            try:
                resumes = self._own_command(line)
            except OSError:
                # Closing a file fails, once, if what it holds can no longer be sent.
                resumes = self._own_command("continue")
            if debugger.stdin is self and not getattr(self._stream, "closed", False):
                return resumes
            if spare and self.table.is_armed:
                self._tie(Tether(spare))
                spare = None
            else:
                self.table.clear()
            debugger.set_continue()
            return True
        finally:
            if spare:
                spare.close()

    def _tie(self, tether: Tether) -> None:
        debugger = self._debugger
        self._stream = self._tether = tether
        self._redirected.clear()
        debugger.stdin, debugger.stdout = self, _Output(tether)
        # The pdb's own would end its session a second time.
        debugger.do_continue = debugger.do_cont = debugger.do_c = self._continue

    def _continue(self, _argument: str) -> bool:
        if not self.table.is_armed:
            self.hang_up()
        self._debugger.set_continue()
        return True

    def _guard_program_output(self) -> None:
        """Some remote pdbs point the program's own streams at the socket."""
        for name, descriptor in (("stdout", 1), ("stderr", 2)):
            if getattr(sys, name) is self._socket_output:
                original = getattr(sys, f"__{name}__")
                if original is self._socket_output:
                    original = _reopened(descriptor)
                    setattr(sys, f"__{name}__", original)
                self._redirected[name] = original
                setattr(sys, name, _Output(self._socket_output, original))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _reopened(descriptor: int) -> Any:
    try:
        return open(descriptor, "w", buffering=1, errors="backslashreplace", closefd=False)
    except OSError:
        return None


def guard_of(debugger: Any) -> Guard | None:
    """By name, as it may be of an earlier guest's class."""
    stdin: Guard | None = getattr(debugger, "stdin", None)
    return stdin if type(stdin).__name__ == Guard.__name__ else None


def guard(debugger: Any, table: Breakpoints) -> None:
    if existing := guard_of(debugger):
        existing.table = table
    else:
        _guard_successors(debugger.stdout, table)
        Guard(debugger, table)


def _guard_successors(stream: Any, table: Breakpoints) -> None:
    """A program may make a new pdb on the same socket for each stop. It writes before it reads."""
    if stream is sys.__stdout__ or getattr(stream.write, "__name__", "") == "write_and_guard":
        return
    write = stream.write

    def write_and_guard(text: str) -> object:
        caller = sys._getframe(1)
        writer = caller.f_locals.get("self") if caller.f_globals.get("__name__") == "pdb" else None
        if isinstance(writer, bdb.Bdb) and getattr(writer, "stdout", None) is stream:
            guard(writer, table)
        return write(text)

    with contextlib.suppress(AttributeError):
        stream.write = write_and_guard
