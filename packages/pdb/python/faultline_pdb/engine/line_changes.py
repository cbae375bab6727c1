"""What one line did to a frame's locals, down to the attribute or item where that is clearer."""

from __future__ import annotations

from os.path import commonprefix
from types import FrameType

from ..describe.frames import MAX_NAMES, visible_locals
from ..describe.stored import SCALARS
from ..describe.values import Reprs, length_of
from .channel import Json
from .fingerprints import Fingerprint, fingerprint, may_hide_parts, parts_of

WIDTH = 60
_MAX_PARTS = 2000
_MAX_DEPTH = 3
_MAX_CHANGED_PARTS = 3
#: A longer piece of a word could be part of a secret, which is only known whole.
_LONGEST_BARE_SLICE = 8
_CONTEXT = 20


class _Seen:
    """A value as it was after the last line, with its parts."""

    def __init__(self, value: object, before: _Seen | None, depth: int = 0) -> None:
        self.identity = id(value)
        self.kind = id(type(value))
        self.fingerprint = fingerprint(value)
        self.parts: dict[Fingerprint, _Seen] = {}
        parts = _named_parts(value) if depth < _MAX_DEPTH else {}
        for key, (_, part) in parts.items():
            old = before.parts.get(key) if before else None
            self.parts[key] = old if old and old.equals(part) else _Seen(part, old, depth + 1)

    def equals(self, value: object) -> bool:
        return self.kind == id(type(value)) and self.fingerprint == fingerprint(value)


class LineChanges:
    def __init__(self) -> None:
        self._seen: dict[str, tuple[str, _Seen]] = {}

    def since_last(self, frame: FrameType) -> list[Json]:
        reprs = Reprs()
        changed: list[Json] = []
        for name, value in visible_locals(frame.f_locals, False)[:MAX_NAMES]:
            text = reprs.text(value, WIDTH)
            old_text, before = self._seen.get(name, (None, None))
            if before and text == old_text and (not may_hide_parts(text) or before.equals(value)):
                continue
            now = _Seen(value, before)
            self._seen[name] = text, now
            changed += _differences(name, value, before, now, reprs)
        return changed


def _differences(
    name: str, value: object, old: _Seen | None, new: _Seen, reprs: Reprs
) -> list[Json]:
    whole = reprs.variable(name, value, WIDTH)
    is_cut = may_hide_parts(whole["value"])
    if old is None or not (is_cut or length_of(value) is None):
        return [whole]
    if type(value) is str and old.kind == new.kind:
        return [_changed_slice(name, str(old.fingerprint[0]), value, reprs) or whole]
    parts = _named_parts(value)
    changed = [key for key, part in new.parts.items() if old.parts.get(key) is not part]
    # Only a few changes to the same object are clearer in parts, and a removal has none to show.
    is_same = old.identity == new.identity or (is_cut and old.kind == new.kind and "[" in name)
    if not (is_same and old.parts.keys() <= new.parts.keys() <= parts.keys()):
        return [whole]
    found: list[Json] = []
    for key in changed[: _MAX_CHANGED_PARTS + 1]:
        (kind, label), part = parts[key]
        if kind == "member":
            found.append({**whole, "value": f"{{…, {reprs.text(part, WIDTH)}}}"})
            continue
        path = f"{name}.{label}" if kind == "attribute" else f"{name}[{reprs.text(label, WIDTH)}]"
        found += _differences(path, part, old.parts.get(key), new.parts[key], reprs)
    return found if 0 < len(found) <= _MAX_CHANGED_PARTS else [whole]


def _named_parts(value: object) -> dict[Fingerprint, tuple[tuple[str, object], object]]:
    parts = None if id(type(value)) in SCALARS else parts_of(value, _MAX_PARTS + 1)
    if parts is None or len(parts.values) > _MAX_PARTS:
        return {}
    labels = parts.values if parts.kind == "member" else parts.keys or range(len(parts.values))
    return {fingerprint(label): ((parts.kind, label), v) for label, v in zip(labels, parts.values)}


def _changed_slice(name: str, old: str, new: str, reprs: Reprs) -> Json | None:
    """Such as `sql[40:]`. None if the change is within the start, which is shown anyway."""
    start = len(commonprefix([old, new]))
    if start < WIDTH // 2:
        return None
    end = len(new) - len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    if 0 < end - start <= _LONGEST_BARE_SLICE:
        return reprs.variable(f"{name}[{start}:{end}]", new[start:end], WIDTH)
    # With the words before it, since a secret is known by its name.
    start = new.rfind(" ", 0, start - _CONTEXT) + 1
    return reprs.variable(f"{name}[{start}:]", new[start:], 2 * WIDTH) if start else None
