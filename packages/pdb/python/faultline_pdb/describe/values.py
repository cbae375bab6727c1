"""Bounded reprs that neither raise nor hang, and that run nothing which could have an effect."""

from __future__ import annotations

import collections
from itertools import islice
from time import monotonic
from types import FunctionType, SimpleNamespace

from .cutting import WIDTH, cut_point, quoted, shorten
from .doubles import Rehearsal, can_rehearse
from .familiar import declared_fields, familiar_text
from .limits import TimeLimit, within
from .stored import MISSING, inherited, owner_of, stored_attributes, type_name
from .table_text import TableText
from .tables import Omitted, read_table
from .trust import has_harmless_repr, is_installed

__all__ = ["WIDTH", "Reprs", "cut_point", "length_of", "shorten", "type_name"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Json = dict[str, Any]

_REPR_SECONDS = 0.25
_MAX_DEPTH = 6
_MAX_INT_BITS = 10_000
_NARROWEST = 20
_NARROWEST_REPR = 60
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    dict: ("{", "}"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    collections.deque: ("deque([", "])"),
    collections.defaultdict: ("defaultdict({", "})"),
    collections.OrderedDict: ("OrderedDict({", "})"),
    collections.Counter: ("Counter({", "})"),
    type({}.keys()): ("dict_keys([", "])"),
    type({}.values()): ("dict_values([", "])"),
    type({}.items()): ("dict_items([", "])"),
}
_SIZED = (str, bytes, bytearray, list, tuple, dict, set, frozenset, collections.deque)
_BASES: tuple[Any, ...] = (dict, list, tuple, set, frozenset, collections.deque)
_TELLING = (id(str), id(int))
_SCALAR_BASES: tuple[Any, ...] = (str, bytes, int, float)


def length_of(value: object) -> int | None:
    """Of built-in containers only: another `__len__` may run a query."""
    for kind in _SIZED:
        if issubclass(type(value), kind):
            return kind.__len__(value)  # type: ignore[arg-type]
    return None


class Reprs:
    """Writes reprs that share one allowance of time, so that many slow ones do not add up.

    An object's own repr may run a query or use up an iterator. It is called only where it is known
    to be harmless, or where the caller has `asked` for this very value. Otherwise it is rehearsed
    on a double, and failing that the object is shown by what it has in store.
    """

    def __init__(
        self, seconds: float = 1.0, each: float = _REPR_SECONDS, *, asked: bool = False
    ) -> None:
        self._deadline = monotonic() + seconds
        self._each = each
        self._asked = asked
        self._slow_types: set[int] = set()
        self._open: list[int] = []
        self._is_timed = False

    def variable(self, name: str, value: object, width: int = WIDTH) -> Json:
        described: Json = {"name": name, "type": type_name(value), "value": self.text(value, width)}
        length = length_of(value)
        if length is not None and "…" in described["value"]:
            described["length"] = length
        return described

    def text(self, value: Any, width: int = WIDTH) -> str:
        try:
            return self._text(value, width)
        except Exception as error:
            return f"<{type_name(value)}: repr raised {type_name(error)}>"

    def guarded(self, show: Callable[[Any], str], value: object) -> str:
        """Calls `repr` or `str` on the real object, and says so in its place if that fails."""
        label = f"<{type_name(value)}: {show.__name__}"
        if monotonic() >= self._deadline or id(type(value)) in self._slow_types:
            return f"{label} skipped to save time>"
        try:
            return within(min(self._each, self._seconds_left()), lambda: show(value))
        except TimeLimit:
            self._slow_types.add(id(type(value)))
            return f"{label} timed out>"
        except BaseException as error:
            return f"{label} raised {type_name(error)}>"

    def rehearsed(self, value: object, work: Callable[[Rehearsal], str], width: int) -> str | None:
        """None if the work needs the real object, fails, or takes too long."""
        if monotonic() >= self._deadline or id(type(value)) in self._slow_types:
            return None
        rehearsal = Rehearsal(lambda held: self.text(held, width))
        is_nested, self._is_timed = self._is_timed, True
        self._open.append(id(value))
        try:
            if is_nested:
                return work(rehearsal)
            return within(min(self._each, self._seconds_left()), lambda: work(rehearsal))
        except Exception:
            return None
        except TimeLimit:
            if is_nested:
                raise
            self._slow_types.add(id(type(value)))
            return None
        finally:
            self._open.pop()
            self._is_timed = is_nested

    def _seconds_left(self) -> float:
        return max(self._deadline - monotonic(), 0.001)

    def _text(self, value: Any, width: int) -> str:
        kind: Any = type(value)
        if value is None or kind is bool or kind is float:
            return repr(value)
        if kind is int:
            bits = value.bit_length()
            return repr(value) if bits < min(width * 4, _MAX_INT_BITS) else f"<int of {bits} bits>"
        if kind is str or kind is bytes or kind is bytearray:
            return quoted(value, width)
        if type(kind) is type and kind in _BRACKETS:
            return self._container(value, width)
        if value is Omitted or id(value) in self._open or len(self._open) > _MAX_DEPTH:
            return "…"
        if table := read_table(value):
            return TableText(table, self).brief(width)
        own = self._own_repr(value, width)
        if own is None:
            return self._from_store(value, width)
        return shorten(own, max(width, _NARROWEST_REPR))

    def _own_repr(self, value: object, width: int) -> str | None:
        method = inherited(type(value), "__repr__")
        if method is object.__repr__:
            return None
        if self._asked:
            return self.guarded(repr, value)
        if issubclass(type(value), tuple) and inherited(type(value), "_fields") is not MISSING:
            return None  # Its repr hands itself to `%`, which a double cannot stand in for.
        if has_harmless_repr(value):
            # One written in Python may still wait for a lock.
            return self.guarded(repr, value) if type(method) is FunctionType else repr(value)
        if not can_rehearse(method):
            return None
        return self.rehearsed(value, lambda run: str.__str__(run.call(value, "__repr__")), width)

    def _from_store(self, value: Any, width: int) -> str:
        kind = type(value)
        self._open.append(id(value))
        try:
            if familiar := familiar_text(value, lambda held: self.text(held, width)):
                return familiar
        finally:
            self._open.pop()
        name, stored = type_name(value), stored_attributes(value)
        fields: Any = declared_fields(kind)
        if issubclass(kind, tuple) and type(names := inherited(kind, "_fields")) is tuple:
            fields, stored = names, dict(zip(names, tuple.__iter__(value)))
        if fields is not None or kind is SimpleNamespace:
            pairs = [(key, stored[key]) for key in fields or () if key in stored]
            shown = stored.items() if fields is None else pairs
            return f"{name}({self.joined(value, shown, self.field, width)})"
        for base in _SCALAR_BASES:
            if issubclass(kind, base):
                return f"{name}({self.text(base.__getnewargs__(value)[0], width)})"
        # One that is empty may keep its items elsewhere, or fetch them when it is asked.
        base = next((base for base in _BASES if issubclass(kind, base)), None)
        if base and (base.__len__(value) or owner_of(kind, "__len__") is base):
            return f"{name}({self._items(value, base, width)})"
        return self._attributes(value, stored, width)

    def _attributes(self, value: object, stored: dict[str, Any], width: int) -> str:
        """The private ones come last. A library's are left out: its repr may hide a password."""
        pairs = [pair for pair in stored.items() if not pair[0].startswith("_")]
        if is_installed(type(value)):
            pairs.sort(key=lambda pair: id(type(pair[1])) not in _TELLING)
        else:
            pairs += [pair for pair in stored.items() if _is_own_private(*pair)]
        if not pairs:
            return object.__repr__(value)
        return f"<{type_name(value)} {self.joined(value, pairs, self.field, width)}>"

    def _container(self, value: Any, width: int) -> str:
        if not value:
            is_bare = type(value) is not collections.defaultdict  # Its repr shows its factory.
            return repr(value) if is_bare else "defaultdict({})"
        opening, closing = _BRACKETS[type(value)]
        if type(value) is tuple and len(value) == 1:
            closing = ",)"
        if isinstance(value, dict):
            return opening + self.joined(value, _pairs(value), self._pair, width) + closing
        return opening + self.joined(value, value, self.text, width) + closing

    def _items(self, value: Any, base: Any, width: int) -> str:
        if base is dict:
            return f"{{{self.joined(value, _pairs(value), self._pair, width)}}}"
        return f"[{self.joined(value, base.__iter__(value), self.text, width)}]"

    def _pair(self, pair: tuple[object, object], width: int) -> str:
        key = self.text(pair[0], width)
        return f"{key}: {self._share(pair[1], max(width - len(key), _NARROWEST))}"

    def field(self, pair: tuple[object, object], width: int) -> str:
        return f"{pair[0]}={self._share(pair[1], width)}"

    def _share(self, value: object, width: int) -> str:
        """One long text should not crowd out the names after it."""
        is_long = type(value) is str and len(value) > width
        return self.text(value, max(width // 2, _NARROWEST) if is_long else width)

    def joined(
        self, owner: object, entries: Iterable[Any], show: Callable[[Any, int], str], width: int
    ) -> str:
        if id(owner) in self._open or len(self._open) >= _MAX_DEPTH:
            return "…"
        parts: list[str] = []
        self._open.append(id(owner))
        try:
            # Copied first, as another thread may be changing it.
            for entry in list(islice(entries, width + 1)):
                if width <= 0:
                    parts.append("…")
                    break
                parts.append(show(entry, max(width, _NARROWEST)))
                width -= len(parts[-1]) + 2
        except RuntimeError:
            parts.append("…")
        finally:
            self._open.pop()
        return ", ".join(parts)


def _pairs(mapping: Any) -> Iterable[tuple[object, object]]:
    is_ordered = issubclass(type(mapping), collections.OrderedDict)
    return collections.OrderedDict.items(mapping) if is_ordered else dict.items(mapping)


def _is_own_private(name: str, value: object) -> bool:
    """Not the bookkeeping that a library, such as an ORM, hangs on the program's object."""
    kind = type(value)
    is_bookkeeping = is_installed(kind) and inherited(kind, "__repr__") is object.__repr__
    return name.startswith("_") and not name.endswith("__") and not is_bookkeeping
