"""Cuts text between words, so that masking still knows a secret for one."""

from __future__ import annotations

WIDTH = 160
_LONGEST_WORD = 4096
_FEWEST_KEPT = 6
_WORD_BREAKS = frozenset(" \t\r\n\"',;()[]{}<>")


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


def quoted(value: str | bytes | bytearray, width: int) -> str:
    """Where no safe cut leaves anything to read, only the size is given."""
    is_binary = not isinstance(value, str) and len(repr(value[:width])) > 2 * width
    if len(value) <= width and not is_binary:
        return repr(value)
    if is_binary:  # Each byte takes four characters, and none is part of a word.
        return repr(value[: width // 4]) + "…"
    head = value[: width + WIDTH + _LONGEST_WORD + 1]
    text = head if isinstance(head, str) else head.decode("latin-1")
    for limit in (width, width + WIDTH):
        end = cut_point(text, limit)
        if end <= width + WIDTH and (end == len(value) or _says_something(text[:end], width)):
            return repr(value[:end]) + ("…" if end < len(value) else "")
    unit = "characters" if isinstance(value, str) else "bytes"
    return f"<{type(value).__name__} of {len(value)} {unit}>"


def _says_something(start: str, width: int) -> bool:
    return len(start.strip()) >= min(width // 2, _FEWEST_KEPT)
