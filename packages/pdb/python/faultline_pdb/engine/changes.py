"""Which locals have changed since the last stop in the same frame."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from types import FrameType
from typing import Any, NamedTuple

from ..describe.frames import MAX_LOCALS, MAX_NAMES, visible_locals
from ..describe.stored import stored_attributes
from ..describe.values import WIDTH, Reprs
from .channel import Json

_MAX_PARTS = 10_000
_SCALARS = frozenset({int, float, bool, str, bytes, type(None)})
_CONTAINERS: tuple[Any, ...] = (list, tuple, set, frozenset, deque, dict)


class Snapshot(NamedTuple):
    """Two are equal if the value has not changed."""

    text: str
    #: Of the parts that the text leaves out.
    fingerprint: int | None


def snapshot(value: object, reprs: Reprs, width: int = WIDTH) -> Snapshot:
    text = reprs.text(value, width)
    return Snapshot(text, fingerprint(value) if "…" in text else None)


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
            now[name] = text, fingerprint(value) if "…" in text else None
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


def fingerprint(value: object) -> int:
    """Notices a change in the part of a value that its short repr leaves out."""
    marks: list[object] = []
    pending = deque([value])
    room = _MAX_PARTS
    while pending:
        item = pending.popleft()
        if type(type(item)) is type and type(item) in _SCALARS:
            marks.append("-1" if type(item) is int and item == -1 else item)  # It hashes as -2.
            continue
        parts = _parts(item)
        marks.append(id(item) if parts is None else len(parts))
        if parts and len(parts) <= room:
            room -= len(parts)
            pending.extend(parts)
    return hash(tuple(marks))


def _parts(item: Any) -> list[object] | range | None:
    """Read through the built-in type, so that no method of the program's runs."""
    for kind in _CONTAINERS:
        if issubclass(type(item), kind):
            length = kind.__len__(item)
            if length > _MAX_PARTS:
                return range(length)
            return [*kind.__iter__(item), *(kind.values(item) if kind is dict else ())]
    return list(stored_attributes(item).values()) or None
