"""Bounded reprs that neither raise nor hang."""

from __future__ import annotations

import collections
from itertools import islice
from time import monotonic

from .limits import TimeLimit, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Json = dict[str, Any]

WIDTH = 160
_REPR_SECONDS = 0.25
_MAX_DEPTH = 6
_MAX_INT_BITS = 10_000
_LONGEST_WORD = 4096
_WORD_BREAKS = frozenset(" \t\r\n\"',;()[]{}<>")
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
}
_SIZED = (str, bytes, bytearray, list, tuple, dict, set, frozenset, collections.deque)


def _before_login(text: str, limit: int) -> int:
    """A URL's password may hold a comma or a bracket, and is known only by the `@` after it."""
    scheme_end = text.rfind("://", max(limit - WIDTH, 0), limit)
    login = text[scheme_end : scheme_end + 2 * WIDTH].partition("@")[0]
    login_end = scheme_end + len(login)
    is_login = scheme_end >= 0 and text.startswith("@", login_end) and " " not in login
    return scheme_end if is_login and login_end >= limit else limit


def cut_point(text: str, limit: int) -> int:
    """Where to cut near `limit`. Half a secret would no longer be known as one, and go unmasked."""
    if len(text) <= limit:
        return len(text)
    limit = _before_login(text, limit)
    start = end = limit
    while start > 0 and text[start - 1] not in _WORD_BREAKS:
        start -= 1
    while end < len(text) and end - start <= _LONGEST_WORD and text[end] not in _WORD_BREAKS:
        end += 1
    if end - start > _LONGEST_WORD:  # Bulk data: longer than any key or token.
        return limit
    return start or (limit if text.startswith("://", limit) else end)


def shorten(text: str, limit: int) -> str:
    """Keeps whole words only, so a first word far beyond the limit is left out."""
    end = cut_point(text, limit)
    if end > limit + WIDTH:
        return "…"
    return text if end == len(text) else text[:end] + "…"


def type_name(value: object) -> str:
    """Read past any metaclass, whose code could fail."""
    return str(type.__getattribute__(type(value), "__name__"))


def length_of(value: object) -> int | None:
    """Of built-in containers only: another `__len__` may run a query."""
    for kind in _SIZED:
        if issubclass(type(value), kind):
            return kind.__len__(value)  # type: ignore[arg-type]
    return None


class Reprs:
    """Writes reprs that share one allowance of time, so that many slow ones do not add up."""

    def __init__(self, seconds: float = 1.0, each: float = _REPR_SECONDS) -> None:
        self._deadline = monotonic() + seconds
        self._each = each
        self._slow_types: set[int] = set()
        self._open: list[int] = []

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

    def _text(self, value: Any, width: int) -> str:
        kind: Any = type(value)
        if value is None or kind is bool or kind is float:
            return repr(value)
        if kind is int:
            bits = value.bit_length()
            return repr(value) if bits < min(width * 4, _MAX_INT_BITS) else f"<int of {bits} bits>"
        if kind is str or kind is bytes or kind is bytearray:
            return _quoted(value, width)
        if type(kind) is type and kind in _BRACKETS:
            return self._container(value, width)
        if kind.__repr__ is object.__repr__:
            return self._plain_object(value, width)
        return shorten(self.guarded(repr, value), width)

    def guarded(self, show: Callable[[Any], str], value: object) -> str:
        """Calls `repr` or `str`, and says so in its place if that fails."""
        seconds = min(self._each, self._deadline - monotonic())
        label = f"<{type_name(value)}: {show.__name__}"
        if seconds <= 0 or id(type(value)) in self._slow_types:
            return f"{label} skipped to save time>"
        try:
            return within(seconds, lambda: show(value))
        except TimeLimit:
            self._slow_types.add(id(type(value)))
            return f"{label} timed out>"
        except BaseException as error:
            return f"{label} raised {type_name(error)}>"

    def _container(self, value: Any, width: int) -> str:
        if not value:
            return repr(value)
        opening, closing = _BRACKETS[type(value)]
        if type(value) is tuple and len(value) == 1:
            closing = ",)"
        entries = value.items() if isinstance(value, dict) else value
        show = self._pair if isinstance(value, dict) else self.text
        return opening + self._joined(value, entries, show, width) + closing

    def _plain_object(self, value: object, width: int) -> str:
        """The default repr is only an address, so the attributes stand in for it."""
        try:
            fields = dict.items(object.__getattribute__(value, "__dict__"))
        except Exception:
            return object.__repr__(value)
        if not fields:
            return object.__repr__(value)
        return f"<{type_name(value)} {self._joined(value, fields, self._field, width)}>"

    def _pair(self, pair: tuple[object, object], width: int) -> str:
        key = self.text(pair[0], width)
        return f"{key}: {self.text(pair[1], max(width - len(key), 20))}"

    def _field(self, pair: tuple[object, object], width: int) -> str:
        return f"{pair[0]}={self.text(pair[1], width)}"

    def _joined(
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
                parts.append(show(entry, max(width, 20)))
                width -= len(parts[-1]) + 2
        except RuntimeError:
            parts.append("…")
        finally:
            self._open.pop()
        return ", ".join(parts)


def _quoted(value: str | bytes | bytearray, width: int) -> str:
    """A first word far beyond the width cannot be cut safely, so only the size is given."""
    if len(value) <= width:
        return repr(value)
    head = value[: width + _LONGEST_WORD + 1]
    text = head if isinstance(head, str) else head.decode("latin-1")
    end = cut_point(text, width)
    if end > width + WIDTH:
        unit = "characters" if isinstance(value, str) else "bytes"
        return f"<{type_name(value)} of {len(value)} {unit}>"
    return repr(value[:end]) + ("…" if end < len(value) else "")
