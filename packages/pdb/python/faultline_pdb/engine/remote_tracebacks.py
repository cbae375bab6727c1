"""The frames of an exception that a process pool brought back from a worker, as text."""

from __future__ import annotations

import linecache
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..describe.frames import is_library
from ..describe.stored import type_name
from .channel import Json
from .stacks import is_our_file

if TYPE_CHECKING:
    from ..describe.errors import Related

_FRAME = re.compile(r'^  File "(.+)", line (\d+), in (.+)$', re.MULTILINE)
_START = "Traceback (most recent call last):"
_MAX_FRAMES = 8


def describe_remote_traceback(related: Sequence[Related], described: list[Json]) -> Json:
    """The `worker_stack` of a stop. The text that it comes from is cut down to its last line."""
    for (error, _), item in zip(related, described):
        text = vars(error).get("tb") if type_name(error).endswith("RemoteTraceback") else None
        if not isinstance(text, str):
            continue
        item["message"] = text.strip('"\n').rpartition("\n")[2]
        frames = [
            _describe(index, file, int(line), function)
            for index, (file, line, function) in enumerate(_FRAME.findall(text.split(_START)[-1]))
            if not is_our_file(file)
        ]
        own = [frame for frame in frames if "library" not in frame]
        if frames:
            return {"worker_stack": (own or frames)[-_MAX_FRAMES:]}
    return {}


def _describe(index: int, file: str, line: int, function: str) -> Json:
    code = linecache.getline(file, line).strip()
    frame = {"index": index, "file": file, "line": line, "function": function, "code": code}
    return {**frame, "library": True} if is_library(file) else frame
