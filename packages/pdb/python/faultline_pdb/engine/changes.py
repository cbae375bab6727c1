"""Which locals have changed since the last stop in the same frame."""

from __future__ import annotations

from collections.abc import Iterable
from types import FrameType

from ..describe.frames import MAX_LOCALS, MAX_NAMES, visible_locals
from ..describe.values import Reprs
from .channel import Json
from .fingerprints import fingerprint, may_hide_parts


class Changes:
    """Frames are known by id: a reference would keep the program's objects, and files, open.

    An id is used again once its frame has ended, so a frame must be forgotten by then.
    """

    def __init__(self) -> None:
        self._seen: dict[int, dict[str, object]] = {}

    def describe_locals(self, frame: FrameType, reprs: Reprs) -> Json:
        namespace = frame.f_locals
        pairs = visible_locals(namespace, namespace is frame.f_globals)[: MAX_LOCALS + MAX_NAMES]
        before = self._seen.get(id(frame))
        now = self._seen[id(frame)] = {}
        variables = [reprs.variable(name, value) for name, value in pairs]
        for variable, (name, value) in zip(variables, pairs):
            text = variable["value"]
            now[name] = text, fingerprint(value) if may_hide_parts(text) else None
            if before is not None and before.get(name) != now[name]:
                variable["change"] = "changed" if name in before else "new"
        by_interest = sorted(variables, key=lambda variable: "change" not in variable)
        left_out = [variable["name"] for variable in by_interest[MAX_LOCALS:]]
        described: Json = {"locals": [each for each in variables if each["name"] not in left_out]}
        if left_out:
            described["more_locals"] = left_out
        return described

    def keep_only(self, frames: Iterable[FrameType]) -> None:
        self._seen = {id(f): self._seen[id(f)] for f in frames if id(f) in self._seen}

    def forget(self, frame: FrameType) -> None:
        self._seen.pop(id(frame), None)
