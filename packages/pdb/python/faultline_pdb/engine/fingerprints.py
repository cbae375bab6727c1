"""Notices a change in the part of a value that its short repr leaves out.

Values are read through their built-in types, so that no method of the program's runs.
"""

from __future__ import annotations

from array import array
from collections import deque
from itertools import islice
from math import nan, prod
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ..describe.cutting import WIDTH
from ..describe.stored import SCALARS, stored_attributes
from ..describe.tables import Table, read_table
from ..describe.trust import has_harmless_repr, is_installed, is_standard
from ..describe.values import Reprs

Fingerprint = tuple[object, ...]

#: Items and cells that are read of one value. A watch was asked for, so it may take longer.
USUAL_ROOM, ROOM_FOR_A_WATCH = 50_000, 2_000_000
#: An object takes as long to read as this many plain items.
_COST_OF_AN_OBJECT = 25
_SEQUENCES: tuple[Any, ...] = (list, tuple, deque, bytearray, array)
_SETS: tuple[Any, ...] = (set, frozenset)


class Snapshot(NamedTuple):
    """Two are equal if the value has not changed."""

    text: str
    fingerprint: Fingerprint


def snapshot(value: object, reprs: Reprs, width: int = WIDTH, room: int = USUAL_ROOM) -> Snapshot:
    return Snapshot(reprs.text(value, width), fingerprint(value, room))


def may_hide_parts(text: str) -> bool:
    """Whether a short repr is cut, or only describes its value."""
    return "…" in text or "<" in text


class Parts(NamedTuple):
    #: `index`, `key`, `member` or `attribute`.
    kind: str
    #: Empty for the parts that go by their index or by themselves.
    keys: list[object]
    values: list[object]


def fingerprint(value: object, room: int = USUAL_ROOM) -> Fingerprint:
    """It holds only plain values, and so keeps none of the program's objects alive."""
    if id(type(value)) in SCALARS:
        return (value,)
    marks: list[object] = []
    pending = deque([value])
    # Each is kept while we read, since the id of a table's row would be used again.
    seen: dict[int, object] = {}
    while pending and room > 0:
        item = pending.popleft()
        if id(type(item)) in SCALARS:
            marks.append(item)
            continue
        if id(item) in seen:
            marks.append(None)
            continue
        room -= _COST_OF_AN_OBJECT
        parts = parts_of(item, max(room, 0))
        if parts is None:
            marks.append(repr(item) if has_harmless_repr(item) else id(item))
            continue
        seen[id(item)] = item
        for group in (parts.keys, parts.values):
            room -= len(group)
            is_plain = SCALARS.issuperset(map(id, map(type, group)))
            marks.append(tuple(group) if is_plain else len(group))
            pending.extend(() if is_plain else group)
    return tuple(marks)


def parts_of(value: Any, room: int) -> Parts | None:
    """At most `room` of them."""
    kind = type(value)
    if issubclass(kind, dict):
        pairs = list(islice(dict.items(value), room))
        return Parts("key", [key for key, _ in pairs], [item for _, item in pairs])
    for base in (*_SEQUENCES, *_SETS):
        if issubclass(kind, base):
            items = list(islice(base.__iter__(value), room))
            return Parts("member" if base in _SETS else "index", [], items)
    if issubclass(kind, (type, ModuleType, FunctionType)):
        return None
    if table := read_table(value):
        return _cells_of(table) if table.shape and prod(table.shape) <= room else None
    stored = stored_attributes(value)
    if _is_a_librarys(value):  # The rest is its machinery, which changes by itself.
        stored = {n: v for n, v in stored.items() if not (n.startswith("_") or _is_machinery(v))}
    return Parts("attribute", list(stored), list(stored.values())) if stored else None


def _is_a_librarys(value: object) -> bool:
    return is_installed(type(value)) or is_standard(type(value))


def _is_machinery(value: object) -> bool:
    is_data = id(type(value)) in SCALARS or issubclass(type(value), (dict, *_SEQUENCES, *_SETS))
    return not is_data and _is_a_librarys(value) and read_table(value) is None


def _cells_of(table: Table) -> Parts | None:
    width = 8 * max(table.shape)  # Enough for every axis to be read whole.
    try:
        rows = [_steady(cells) for _, cells in table.rows(0, table.length, width)]
        if table.columns is None:
            return Parts("index", [], rows)
        return Parts("key", [name for name, _ in table.columns(width)], list(zip(*rows)))
    except Exception:  # The library's own code failed on it.
        return None


def _steady(cells: Any) -> Any:
    """A cell is made anew at each reading, and has to equal the last one all the same."""
    kind = type(cells)
    if kind is list or kind is tuple:
        return [_steady(each) for each in cells]
    if kind is float and cells != cells:
        return nan
    return repr(cells) if id(kind) not in SCALARS and has_harmless_repr(cells) else cells
