"""Which frames are the program's, and which are only there to run it."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterable
from types import CodeType, FrameType

from ..describe.errors import traceback_entries
from ..describe.frames import describe_stack, is_library
from ..describe.limits import helper_threads
from .channel import Json

Entry = tuple[FrameType, int]

_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LAUNCHERS = frozenset({"runpy", "threading", "_pytest", "pluggy", "importlib", "unittest"})
_MAX_THREADS = 50


def is_ours(code: CodeType) -> bool:
    return is_our_file(code.co_filename)


def is_our_file(file: str) -> bool:
    return file.startswith(_OUR_FOLDER)


def is_project_code(code: CodeType) -> bool:
    """Neither ours, nor a library's, nor generated, as the `__init__` of a dataclass is."""
    file = code.co_filename
    return not (is_ours(code) or is_library(file) or file.startswith("<"))


def live_stack(innermost: FrameType | None) -> list[Entry]:
    return _of_program(_callers(innermost))


def unwinding_stack(frame: FrameType, error: BaseException) -> list[Entry]:
    """The frames that wait for `frame`, then those that the error has left."""
    return _of_program([*_callers(frame.f_back), *traceback_entries(error)])


def _callers(innermost: FrameType | None) -> list[Entry]:
    entries: list[Entry] = []
    frame = innermost
    while frame:
        entries.append((frame, frame.f_lineno or frame.f_code.co_firstlineno))
        frame = frame.f_back
    return entries[::-1]


def error_stack(error: BaseException) -> list[Entry]:
    return _of_program(traceback_entries(error))


def _of_program(entries: Iterable[Entry]) -> list[Entry]:
    kept: list[Entry] = []
    in_our_call = False
    for entry in entries:
        code = entry[0].f_code
        if is_ours(code):
            in_our_call = any(not is_launcher(frame) for frame, _ in kept)
        elif is_project_code(code) or not in_our_call:
            in_our_call = False
            kept.append(entry)
    first = next((at for at, (frame, _) in enumerate(kept) if not is_launcher(frame)), 0)
    return kept[first:]


def is_launcher(frame: FrameType) -> bool:
    return package_of(frame) in _LAUNCHERS and is_library(frame.f_code.co_filename)


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def most_telling(entries: list[Entry]) -> int:
    """The innermost frame of the project's own code, where a crash or a wait is best understood."""
    for index in reversed(range(len(entries))):
        code = entries[index][0].f_code
        if is_project_code(code) and "__tracebackhide__" not in code.co_varnames:
            return index
    return len(entries) - 1


def thread_name(ident: int) -> str:
    names = (thread.name for thread in threading.enumerate() if thread.ident == ident)
    return next(names, f"thread {ident}")


def thread_stacks() -> dict[int, list[Entry]]:
    frames = sys._current_frames()
    stacks = {ident: live_stack(frames[ident]) for ident in frames if ident not in helper_threads}
    return {ident: entries for ident, entries in stacks.items() if entries}


def describe_threads(except_for: int) -> list[Json]:
    return [
        {"id": ident, "name": thread_name(ident), "stack": describe_stack(entries, limit=6)}
        for ident, entries in thread_stacks().items()
        if ident != except_for
    ][:_MAX_THREADS]


def placed_in_its_file(error: BaseException) -> BaseException:
    """A file that does not compile never had a frame, so one is made at the faulty line."""
    if not (isinstance(error, SyntaxError) and error.filename and error.lineno):
        return error
    try:
        source = "\n" * (error.lineno - 1) + "raise __error__"
        exec(compile(source, error.filename, "exec"), {"__error__": error.with_traceback(None)})
    except SyntaxError:
        pass
    return error
