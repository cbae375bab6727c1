"""Commands that set and change breakpoints."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from types import CodeType

from ..breakpoints import Breakpoint
from ..channel import Json, Refusal
from ..places import canonical, is_named
from .context import Command, Context, number

_FILE_AND_LINE = re.compile(r"(.+):\s*(\d+)")


def _break(context: Context, argument: str) -> str:
    """b(reak) [[FILE:]LINE | FUNCTION][, CONDITION]: set a breakpoint, or list them."""
    return _add(context, argument, {})


def _temporary_break(context: Context, argument: str) -> str:
    """tbreak: as break, but it is cleared when it stops the program."""
    return _add(context, argument, {"temporary": True})


def _add(context: Context, argument: str, fields: Json) -> str:
    table = context.debugger.breakpoints
    if not argument:
        return "\n".join(map(_summary, table.by_id.values())) or "No breakpoints."
    place, _, condition = argument.partition(",")
    fields = {**fields, **_place(context, place.strip()), "condition": condition.strip() or None}
    return _summary(table.add(fields))


def _place(context: Context, text: str) -> Json:
    here = os.path.abspath(context.stop.frame.f_code.co_filename)
    if text.isdigit():
        return {"file": here, "line": int(text)}
    if match := _FILE_AND_LINE.fullmatch(text):
        return {"file": _find_file(match[1].strip("\"' "), here), "line": int(match[2])}
    return _function(context, text)


def _find_file(name: str, here: str) -> str:
    for folder in (os.getcwd(), os.path.dirname(here), *sys.path):
        for relative in (name, name.replace(".", os.sep) + ".py"):
            file = os.path.abspath(os.path.join(folder, relative))
            if os.path.isfile(file):
                return file
    raise Refusal(f"There is no file {name} here or on sys.path.", "not_found")


def _function(context: Context, name: str) -> Json:
    """`self.save` or an imported alias is looked up now. Any other name waits for its function."""
    code = None
    if all(part.isidentifier() for part in name.split(".")):
        with suppress(Exception):
            code = context.limited(lambda: _code_of(context.evaluate(name)))
    if code is None or is_named(code, name) or not os.path.isfile(code.co_filename):
        return {"function": name}
    qualified = getattr(code, "co_qualname", code.co_name).replace(".<locals>", "")
    return {"function": qualified, "file": os.path.abspath(code.co_filename)}


def _code_of(function: object) -> CodeType | None:
    if isinstance(function, type):
        function = getattr(function, "__init__", None)
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    return code if isinstance(code, CodeType) else None


def _summary(each: Breakpoint) -> str:
    fields = each.fields
    subject = each.exception or fields.get("watch")
    place = f"in {each.function}" if each.function else f"at {each.file}:{each.line}"
    notes = [
        f"Breakpoint {each.id} {f'on {subject}' if subject else place}",
        "condition" in fields and f"if {fields['condition']}",
        "hit_count" in fields and f"from hit {fields['hit_count']}",
        "log_message" in fields and f"logs {fields['log_message']!r}",
        fields.get("temporary") and "temporary",
        fields.get("disabled") and "disabled",
        each.hits and f"hits: {each.hits}",
    ]
    return ", ".join(note for note in notes if isinstance(note, str))


def _numbered(context: Context, text: str) -> Breakpoint:
    found = context.debugger.breakpoints.by_id.get(number(text, "a breakpoint number"))
    if found is None:
        raise Refusal(f"There is no breakpoint {text}.", "not_found")
    return found


def _clear(context: Context, argument: str) -> str:
    """cl(ear) [NUMBER ... | FILE:LINE]: clear those breakpoints, or all."""
    table = context.debugger.breakpoints
    targets = list(table.by_id.values())
    if _FILE_AND_LINE.fullmatch(argument):
        place = _place(context, argument)
        wanted = canonical(place["file"]), place["line"]
        targets = [each for each in targets if (canonical(each.file or ""), each.line) == wanted]
        if not targets:
            raise Refusal(f"There is no breakpoint at {argument}.", "not_found")
    elif argument:
        targets = [_numbered(context, text) for text in argument.split()]
    for each in targets:
        table.remove(each)
    return "\n".join(f"Cleared breakpoint {each.id}" for each in targets) or "No breakpoints."


def _change(context: Context, target: Breakpoint, **changes: object) -> str:
    table = context.debugger.breakpoints
    table.update(target, **changes)
    return _summary(table.by_id[target.id])


def _condition(context: Context, argument: str) -> str:
    """condition NUMBER [EXPRESSION]: stop only when it is true, or always."""
    which, _, condition = argument.partition(" ")
    return _change(context, _numbered(context, which), condition=condition.strip() or None)


def _ignore(context: Context, argument: str) -> str:
    """ignore NUMBER [COUNT]: pass over that many hits."""
    which, _, rest = argument.partition(" ")
    target, count = _numbered(context, which), number(rest or "0", "a count of hits")
    return _change(context, target, hit_count=target.hits + count + 1 if count > 0 else None)


def _enable(context: Context, argument: str) -> str:
    """enable NUMBER ...: switch breakpoints on again."""
    return _switch(context, argument, disabled=None)


def _disable(context: Context, argument: str) -> str:
    """disable NUMBER ...: switch breakpoints off, but keep them."""
    return _switch(context, argument, disabled=True)


def _switch(context: Context, argument: str, disabled: bool | None) -> str:
    targets = [_numbered(context, text) for text in argument.split() or [""]]
    return "\n".join(_change(context, each, disabled=disabled) for each in targets)


COMMANDS: dict[str, Command] = {
    "b break": _break,
    "tbreak": _temporary_break,
    "cl clear": _clear,
    "condition": _condition,
    "ignore": _ignore,
    "enable": _enable,
    "disable": _disable,
}
