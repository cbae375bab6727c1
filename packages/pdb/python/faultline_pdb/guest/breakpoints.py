"""The server's breakpoints, as entries in pdb's own table whose condition calls back here."""

from __future__ import annotations

import bdb
import contextlib
import linecache
import sys
from types import FrameType
from typing import TYPE_CHECKING, Any

from ..engine.evaluation import compile_expression, error_line, evaluate
from ..engine.log_message import LogMessage
from ..engine.places import check_line
from .guard import guard_of
from .places import find_file, find_function, loaded_files

if TYPE_CHECKING:
    from ..describe.values import Json


class Placed:
    """`wanted` is the server's breakpoint. `file` and `line` are where it is on the target."""

    def __init__(self, wanted: Json, loaded: list[str]) -> None:
        self.wanted = wanted
        self.hits: int = wanted["hits"]
        self.spent = False
        self.function: str | None = None
        self._entry_offset = sys.maxsize
        self.line: int = wanted.get("line", 0)
        file = wanted.get("file")
        self.file = find_file(file, self.line, wanted.get("text"), loaded) if file else ""
        if wanted.get("function"):
            code = find_function(wanted["function"], self.file, loaded)
            self.file, self.function = code.co_filename, code.co_name
            self.line = code.co_firstlineno
        else:
            check_line(self.file, self.line)
        condition, message = wanted.get("condition"), wanted.get("log_message")
        self.condition = compile_expression(condition) if condition else None
        self.message = LogMessage(message) if message else None

    def is_reached(self, frame: FrameType) -> bool:
        """pdb breaks at a function's first line, and so again each time a loop returns to it."""
        self._entry_offset = min(self._entry_offset, frame.f_lasti)
        return not self.spent and (not self.function or frame.f_lasti == self._entry_offset)


class Breakpoints:
    def __init__(self) -> None:
        #: The id of the one that stopped the program.
        self.fired: int | None = None
        self._placed: dict[int, Placed] = {}
        self._entries: list[bdb.Breakpoint] = []
        self.debugger: Any = None

    @property
    def is_armed(self) -> bool:
        return bool(self._entries)

    def replace(self, debugger: Any, wanted: list[Json]) -> None:
        loaded = loaded_files([frame.f_code.co_filename for frame, _ in debugger.stack[::-1]])
        placed = {item["id"]: Placed(item, loaded) for item in wanted}
        for number, new in placed.items():
            old = self._placed.get(number)
            if old and (old.file, old.line) == (new.file, new.line):
                new.hits = old.hits
        self._placed = placed
        self._enter(debugger)

    def follow(self, debugger: Any) -> None:
        """Each `set_trace` may make a new pdb. Temporary breakpoints that fired go now, too."""
        left = {number: placed for number, placed in self._placed.items() if not placed.spent}
        if debugger is not self.debugger or len(left) < len(self._placed):
            self._placed = left
            self._enter(debugger)

    def clear(self) -> None:
        self._placed = {}
        self._enter(self.debugger)

    def disable(self) -> None:
        """Safe from another thread, while the program runs."""
        for entry in self._entries:
            entry.enabled = False

    def report(self) -> list[Json]:
        return [
            {"id": number, "hits": placed.hits, "file": placed.file}
            for number, placed in self._placed.items()
        ]

    def should_stop(self, number: int, frame: FrameType) -> bool:
        placed = self._placed.get(number)
        if not placed or not placed.is_reached(frame):
            return False
        wanted = placed.wanted
        try:
            if placed.condition and not evaluate(placed.condition, frame):
                return False
        except Exception as error:
            self.debugger.message(
                f"The condition of breakpoint {number} raised {error_line(error)}"
            )
            self.fired = number
            return True
        placed.hits += 1
        if placed.hits < wanted.get("hit_count", 0):
            return False
        placed.spent = bool(wanted.get("temporary"))
        if placed.message:
            self.debugger.message(placed.message.fill(frame))
            return False
        self.fired = number
        return True

    def _enter(self, debugger: Any) -> None:
        for entry in self._entries:
            for owner in (self.debugger, debugger):
                # The person at the terminal may have cleared it already.
                with contextlib.suppress(KeyError, ValueError):
                    owner.clear_bpbynumber(entry.number)
        self._entries = []
        self.debugger = debugger
        # pdb looks no further than the first on a line that stops, so those that log go first.
        for number, placed in sorted(self._placed.items(), key=lambda item: not item[1].message):
            if placed.wanted.get("disabled"):
                continue
            condition = f"__import__('sys').modules[{__name__!r}].hit({number})"
            linecache.checkcache(placed.file)
            if not debugger.set_break(placed.file, placed.line, False, condition, placed.function):
                self._entries.append(debugger.get_breaks(placed.file, placed.line)[-1])
        if self._entries and getattr(debugger, "backend", "settrace") == "settrace":
            # A caller that was entered while its file had no breakpoint is not being traced.
            for frame, _ in debugger.stack:
                frame.f_trace = frame.f_trace or debugger.trace_dispatch


TABLE = Breakpoints()


def hit(number: int) -> bool:
    """Called by the condition, which `bdb.effective` evaluates for `Bdb.break_here`."""
    asking = sys._getframe(3).f_locals
    debugger = asking["self"]
    # pdbs share their breakpoints, and a later one may have nobody at its prompt.
    is_ours = hasattr(debugger, "rpdb_console") or guard_of(debugger) is not None
    return is_ours and TABLE.should_stop(number, asking["frame"])
