"""What one line did to a frame's locals, down to the attribute or item where that is clearer."""

from __future__ import annotations

from types import FrameType, ModuleType
from typing import Any, NamedTuple

from ..describe.frames import MAX_NAMES, visible_locals
from ..describe.stored import stored_attributes
from ..describe.trust import is_installed
from ..describe.values import Reprs, length_of
from .changes import Snapshot, fingerprint, snapshot
from .channel import Json

WIDTH = 60
_MAX_PARTS = 1000
_MAX_CHANGED_PARTS = 3


class _Seen(NamedTuple):
    identity: int
    snapshot: Snapshot
    #: The fingerprint of each attribute or item.
    parts: dict[str, int]


class LineChanges:
    def __init__(self) -> None:
        self._seen: dict[str, _Seen] = {}

    def since_last(self, frame: FrameType) -> list[Json]:
        reprs = Reprs()
        changed: list[Json] = []
        for name, value in visible_locals(frame.f_locals, False)[:MAX_NAMES]:
            now, before = snapshot(value, reprs, WIDTH), self._seen.get(name)
            if before and before.snapshot == now:
                continue
            parts = _parts_of(value, reprs)
            seen = self._seen[name] = _Seen(id(value), now, _fingerprints(parts))
            labels = _changed_parts(before, seen) if before else []
            is_clear_whole = length_of(value) is not None and now.fingerprint is None
            if labels and not is_clear_whole:
                changed += [reprs.variable(name + each, parts[each], WIDTH) for each in labels]
            else:
                changed.append(reprs.variable(name, value, WIDTH))
        return changed


def _fingerprints(parts: dict[str, object]) -> dict[str, int]:
    return {label: fingerprint(part) for label, part in parts.items()}


def _changed_parts(before: _Seen, now: _Seen) -> list[str]:
    """None, if they would not tell the whole change."""
    if before.identity != now.identity or not before.parts.keys() <= now.parts.keys():
        return []
    labels = [label for label, mark in now.parts.items() if before.parts.get(label) != mark]
    return labels if len(labels) <= _MAX_CHANGED_PARTS else []


def _parts_of(value: Any, reprs: Reprs) -> dict[str, object]:
    """By labels such as `[2]` and `.total`. No method of the program's runs."""
    if (length_of(value) or 0) > _MAX_PARTS:
        return {}
    if issubclass(type(value), list):
        return {f"[{index}]": item for index, item in enumerate(list.copy(value))}
    if issubclass(type(value), dict):
        return {f"[{reprs.text(key, WIDTH)}]": item for key, item in list(dict.items(value))}
    if issubclass(type(value), (ModuleType, type)) or is_installed(type(value)):
        return {}
    return {f".{name}": item for name, item in stored_attributes(value).items()}
