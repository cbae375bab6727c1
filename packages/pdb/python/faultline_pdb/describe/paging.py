"""One page of a value: its items, its attributes, or a part of a long text."""

from __future__ import annotations

import collections
import types
from collections.abc import Mapping
from itertools import islice
from time import monotonic

from .limits import TimeLimit, within
from .stored import inherited
from .table_text import TableText
from .tables import Table, read_table
from .values import Reprs, cut_point, length_of, type_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .values import Json

_PAGE_CHARS = 4000
_PAGE_ITEMS = 50
_PAGE_ROWS = 10
_WHOLE_WIDTH = 600
_SUMMARY_WIDTH = 60
_MAX_ATTRIBUTES = 100
_SECONDS = 2.0
_SEQUENCES = (list, tuple, set, frozenset, collections.deque)
_METHODS = (types.FunctionType, types.MethodType, types.BuiltinFunctionType)


def examine(expression: str, value: Any, offset: int = 0, attributes: bool = False) -> Json:
    """Iterators are never consumed."""
    reprs = Reprs(2 * _SECONDS, each=_SECONDS, asked=True)
    page: Json = {"expression": expression, "type": type_name(value), "next_offset": None}
    if table := read_table(value):
        page.update(_row_page(table, offset, reprs))
    elif issubclass(type(value), (str, bytes, bytearray)) and _reads_as_text(value):
        page.update(_string_page(value, offset))
    elif issubclass(type(value), (Mapping, *_SEQUENCES)):
        page.update(_item_page(value, offset, reprs))
    else:
        page.update(_repr_page(value, offset, reprs))
    if attributes:
        page["attributes"] = _attributes(value)
    return page


def _reads_as_text(value: object) -> bool:
    """A subclass with a repr of its own, such as an enum member, has more to say than its text."""
    return inherited(type(value), "__repr__") in (str.__repr__, bytes.__repr__, bytearray.__repr__)


def _text_end(text: str, offset: int) -> int:
    return offset + cut_point(text[offset : offset + 3 * _PAGE_CHARS], _PAGE_CHARS)


def _string_page(value: str | bytes | bytearray, offset: int) -> Json:
    end = _text_end(value if isinstance(value, str) else value.decode("latin-1"), offset)
    following = end if end < len(value) else None
    return {"value": repr(value[offset:end]), "length": len(value), "next_offset": following}


def _repr_page(value: object, offset: int, reprs: Reprs) -> Json:
    if type(value) is int or inherited(type(value), "__repr__") is object.__repr__:
        text = reprs.text(value, _PAGE_CHARS)
    else:
        text = reprs.guarded(repr, value)
    end = _text_end(text, offset)
    return {"value": text[offset:end], "next_offset": end if end < len(text) else None}


def _row_page(table: Table, offset: int, reprs: Reprs) -> Json:
    text = TableText(table, reprs)
    lines = [text.heading(_PAGE_CHARS // 2)]
    count = _PAGE_ITEMS if len(table.shape) < 2 else _PAGE_ROWS
    room = _PAGE_CHARS - len(lines[0])
    for line in text.lines(offset, offset + count, _WHOLE_WIDTH):
        lines.append(line)
        room -= len(line)
        if room <= 0:
            break
    end = offset + len(lines) - 1
    following = end if offset < end < table.length else None
    return {"value": "\n".join(lines), "length": table.length, "next_offset": following}


def _item_page(value: Any, offset: int, reprs: Reprs) -> Json:
    try:
        length, entries = within(_SECONDS, lambda: _entries(value, offset))
    except (Exception, TimeLimit):
        return _repr_page(value, offset, reprs)
    whole = reprs.text(value, _WHOLE_WIDTH)
    if offset == 0 and "…" not in whole:
        return {"value": whole, "length": length}
    items: list[Json] = []
    room = _PAGE_CHARS
    for key, item in entries:
        items.append(reprs.variable(reprs.text(key), item))
        room -= len(items[-1]["name"]) + len(items[-1]["value"])
        if room <= 0:
            break
    end = offset + len(items)
    return {
        "value": reprs.text(value, _SUMMARY_WIDTH),
        "length": length,
        "items": items,
        "next_offset": end if items and end < length else None,
    }


def _entries(value: Any, offset: int) -> tuple[int, list[tuple[object, object]]]:
    pairs: Iterable[Any] = value.items() if isinstance(value, Mapping) else enumerate(value)
    return length_of(value) or len(value), list(islice(pairs, offset, offset + _PAGE_ITEMS))


def _attributes(value: object) -> list[Json]:
    """Public data first, then private data, then the names of the methods in one entry."""
    try:
        names = [name for name in within(_SECONDS, lambda: dir(value)) if name[:2] != "__"]
    except (Exception, TimeLimit):
        return []
    reprs = Reprs(_SECONDS)
    deadline = monotonic() + _SECONDS
    data: list[Json] = []
    methods: list[str] = []
    unread: list[str] = []
    for name in sorted(names, key=lambda name: name.startswith("_")):
        if len(data) >= _MAX_ATTRIBUTES or monotonic() > deadline:
            unread.append(name)
        elif described := _attribute(value, name, reprs):
            data.append(described)
        else:
            methods.append(name)
    for label, group in (("(methods)", methods), ("(not read)", unread)):
        if group:
            data.append({"name": label, "type": "names", "value": ", ".join(group)})
    return data


def _attribute(owner: object, name: str, reprs: Reprs) -> Json | None:
    """None for a method."""
    try:
        value = within(0.25, lambda: getattr(owner, name))
    except TimeLimit:
        return {"name": name, "type": "property", "value": "<timed out>"}
    except BaseException as error:
        return {"name": name, "type": "property", "value": f"<raised {type_name(error)}>"}
    return None if issubclass(type(value), _METHODS) else reprs.variable(name, value)
