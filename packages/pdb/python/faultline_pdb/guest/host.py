"""The pdb that the guest runs in, read from the frames that called the guest."""

from __future__ import annotations

import bdb
import linecache
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from ..describe.values import Reprs
from ..engine.channel import Refusal
from ..engine.evaluation import error_line


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def find_debugger() -> Any:
    """Any, as it may be a subclass from anywhere, on any version of Python."""
    for frame in callers(sys._getframe(1)):
        if frame.f_code.co_name == "default":
            candidate = frame.f_locals.get("self")
            if isinstance(candidate, bdb.Bdb):
                return candidate
    raise Refusal("This debugger is not built on pdb.", "upstream")


def debugger_calls(debugger: Any) -> dict[str, FrameType]:
    """The debugger's methods that led to this prompt, by name."""
    calls: dict[str, FrameType] = {}
    for frame in callers(sys._getframe(1)):
        if any(frame is program for program, _ in debugger.stack[-1:]):
            break
        name = frame.f_code.co_name
        if name == "interaction" or name.startswith("user_"):
            calls.setdefault(name, frame)
    return calls


def keep_edits(debugger: Any) -> None:
    """Up to Python 3.12, reading `f_locals` would undo what was assigned at the terminal."""
    if sys.version_info < (3, 13):
        import ctypes

        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(debugger.curframe), ctypes.c_int(0))


def show_values_safely(debugger: Any) -> None:
    """pdb's own lines about a stop show a return value or an exception, which may evaluate it."""

    def format_stack_entry(entry: tuple[FrameType, int], prefix: str = ": ") -> str:
        frame, line = entry
        file = debugger.canonic(frame.f_code.co_filename)
        text = f"{file}({line}){frame.f_code.co_name}()"
        is_selected = frame is debugger.curframe and sys.version_info < (3, 13)
        names = debugger.curframe_locals if is_selected else frame.f_locals
        if "__return__" in names:
            text += f"->{Reprs().text(names['__return__'])}"
        source = linecache.getline(file, line or 0, frame.f_globals).strip()
        return f"{text}{prefix}{source}" if source else text

    debugger.format_stack_entry = format_stack_entry
    debugger._format_exc = error_line


def hide_launcher(debugger: Any) -> None:
    """Drops the frames through which `python -m pdb` or rpdb started the program."""
    stack = debugger.stack
    runs = [i for i, (frame, _) in enumerate(stack) if frame.f_code is bdb.Bdb.run.__code__]
    hidden = runs[-1] + 1 if runs else 0
    if runs and hidden < len(stack) and stack[hidden][0].f_code.co_filename == "<string>":
        hidden += 1
    if hidden <= debugger.curindex:
        del stack[:hidden]
        debugger.curindex -= hidden
