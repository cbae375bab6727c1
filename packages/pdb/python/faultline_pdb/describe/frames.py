"""Frames, folded stacks, source lines and locals."""

from __future__ import annotations

import linecache
import os
import types
from itertools import groupby

from .trust import is_in_a_package
from .values import Reprs, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .values import Json

    #: A frame and its line, which in a traceback is not the frame's latest. pdb keeps the same.
    Entry = tuple[types.FrameType, int]

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_DEFINITIONS = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, type)
_LINE_WIDTH = 200
_LONGEST_CYCLE = 6
MAX_LOCALS = 30
MAX_NAMES = 200


def is_library(file: str) -> bool:
    if file.startswith((_STANDARD_LIBRARY, "<frozen ")):
        return True
    return is_in_a_package(file)


def source_lines(frame: types.FrameType, first: int, last: int) -> list[Json]:
    lines = linecache.getlines(frame.f_code.co_filename, frame.f_globals)
    return [
        {"line": number, "text": shorten(lines[number - 1].rstrip(), _LINE_WIDTH)}
        for number in range(max(first, 1), min(last, len(lines)) + 1)
    ]


def describe_source(entry: Entry, around: int = 2) -> list[Json]:
    frame, line = entry
    return source_lines(frame, line - around, line + around)


def describe_frame(entry: Entry, index: int) -> Json:
    frame, line = entry
    code = frame.f_code
    described: Json = {
        "index": index,
        "file": code.co_filename,
        "line": line,
        "function": code.co_name,
    }
    for source in source_lines(frame, line, line):
        described["code"] = source["text"].strip()
    if is_library(code.co_filename):
        described["library"] = True
    return described


def describe_stack(entries: Sequence[Entry], selected: int = -1, limit: int = 12) -> list[Json]:
    """Outermost first. The ends and the selected frame are never folded."""
    keep = {0, len(entries) - 1, selected}
    hidden = _repeats(entries)
    if len(entries) - len(hidden) > limit // 2:
        hidden = {**_library_runs(entries), **hidden}
    shown = [index for index in range(len(entries)) if index not in hidden]
    for index in shown[limit // 3 : -(limit - limit // 3)]:
        hidden[index] = "more frames"
    stack: list[Json] = []
    for folded, run in groupby(range(len(entries)), lambda at: at in hidden and at not in keep):
        indexes = list(run)
        if folded and len(indexes) > 1:
            kinds = {hidden[index] for index in indexes}
            kind = kinds.pop() if len(kinds) == 1 else "more frames"
            stack.append({"folded": len(indexes), "summary": kind})
        else:
            stack.extend(describe_frame(entries[index], index) for index in indexes)
    return stack


def _repeats(entries: Sequence[Entry]) -> dict[int, str]:
    """Of recursion, direct or mutual, all but the first and the last round."""
    places = [(id(frame.f_code), line) for frame, line in entries]
    hidden: dict[int, str] = {}
    start = 0
    while start < len(places):
        following = start + 1
        for period in range(1, _LONGEST_CYCLE + 1):
            end = start + period
            while end < len(places) and places[end] == places[end - period]:
                end += 1
            if end - start >= 4 * period:
                names = (frame.f_code.co_name for frame, _ in entries[start : start + period])
                summary = "more frames of " + ", ".join(dict.fromkeys(names))
                hidden.update(dict.fromkeys(range(start + period, end - period), summary))
                following = end
                break
        start = following
    return hidden


def _library_runs(entries: Sequence[Entry]) -> dict[int, str]:
    """Library frames that have another one next to them."""
    library = [False, *(is_library(frame.f_code.co_filename) for frame, _ in entries), False]
    return {
        index: "library frames"
        for index in range(len(entries))
        if library[index + 1] and (library[index] or library[index + 2])
    }


def describe_locals(
    namespace: Mapping[str, object], module_level: bool = False, reprs: Reprs | None = None
) -> Json:
    """The `locals` and `more_locals` of a stop. A module's imports and definitions are left out."""
    reprs = reprs or Reprs()
    pairs = visible_locals(namespace, module_level)
    described: Json = {"locals": [reprs.variable(*pair) for pair in pairs[:MAX_LOCALS]]}
    if len(pairs) > MAX_LOCALS:
        described["more_locals"] = [name for name, _ in pairs[MAX_LOCALS:][:MAX_NAMES]]
    return described


def visible_locals(namespace: Mapping[str, object], module_level: bool) -> list[tuple[str, object]]:
    return [
        (name, value)
        for name, value in list(namespace.items())
        # Names such as `@py_assert1` and `.0` are pytest's and the compiler's.
        if isinstance(name, str) and name.isidentifier()
        if not (name.startswith("__") and name.endswith("__"))
        if not (module_level and _is_definition(value))
    ]


def _is_definition(value: object) -> bool:
    kind = type(value)
    module = type.__getattribute__(kind, "__dict__").get("__module__")
    return issubclass(kind, _DEFINITIONS) or module in ("typing", "__future__")
