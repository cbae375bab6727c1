"""Commands that print values, and Python statements."""

from __future__ import annotations

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

from ...describe.values import Reprs, shorten
from ..channel import Refusal
from ..evaluation import error_line, execute
from ..places import parameters_of
from ..stop import NO_VALUE
from .context import Command, Context

_WIDTH = 4000
_REPR_SECONDS = 2.0


class _Printed(io.StringIO):
    """Keeps only the start of a flood."""

    def write(self, text: str) -> int:
        room = 3 * _WIDTH - self.tell()
        super().write(text[: max(room, 0)])
        return len(text)


def statement(context: Context, source: str) -> str:
    context.changed_state = True
    return _evaluated(context, lambda: execute(source, context.stop.frame), _text_unless_none)


def _print(context: Context, argument: str) -> str:
    """p EXPRESSION: print a value. Anything that is not a command is run as Python."""
    return _evaluated(context, lambda: context.evaluate(argument), _text)


def _pretty_print(context: Context, argument: str) -> str:
    """pp EXPRESSION: print a value over several lines."""
    return _evaluated(context, lambda: context.evaluate(argument), _pretty)


def _whatis(context: Context, argument: str) -> str:
    """whatis EXPRESSION: print the type of a value."""
    return _evaluated(context, lambda: type(context.evaluate(argument)), _text)


def _evaluated(context: Context, work: Callable[[], object], show: Callable[[object], str]) -> str:
    """What the work printed, then its value or its exception."""
    printed = _Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            value = context.limited(work)
        result = show(value)
    except Refusal:
        raise
    except BaseException as error:
        result = f"*** {error_line(error)}"
    return "\n".join(filter(None, [shorten(printed.getvalue(), _WIDTH).rstrip("\n"), result]))


def _text(value: object) -> str:
    return Reprs(_REPR_SECONDS, each=_REPR_SECONDS, asked=True).text(value, _WIDTH)


def _text_unless_none(value: object) -> str:
    return "" if value is None else _text(value)


def _pretty(value: object) -> str:
    from pprint import pformat

    def pp(item: object) -> str:
        return pformat(item, width=100, compact=True, sort_dicts=False)

    bounded = _text(value)
    # pformat would write out all of a huge value first, and knows no better than an address.
    if "…" in bounded or bounded.startswith("<"):
        return bounded
    pretty = Reprs(_REPR_SECONDS, each=_REPR_SECONDS).guarded(pp, value)
    return bounded if pretty.startswith("<") else shorten(pretty, 2 * _WIDTH)


def _args(context: Context, _argument: str) -> str:
    """a(rgs): print the function's arguments."""
    frame = context.stop.frame
    code, values, reprs = frame.f_code, frame.f_locals, Reprs()
    lines = [
        f"{name} = {reprs.text(values[name]) if name in values else '<deleted>'}"
        for name in parameters_of(code)
    ]
    return "\n".join(lines) or "No arguments."


def _retval(context: Context, _argument: str) -> str:
    """retval: print what the function is returning."""
    if context.stop.return_value is NO_VALUE or not context.stop.is_innermost:
        raise Refusal("The function has not returned yet. `r` runs until it does.")
    return _text(context.stop.return_value)


def _display(context: Context, argument: str) -> str:
    """display [EXPRESSION]: show a value at each stop in this function where it has changed."""
    displays, frame = context.debugger.displays, context.stop.frame
    expressions = [argument] if argument else list(displays.of(frame))
    lines = [f"display {each}: {displays.add(each, frame)}" for each in expressions]
    return "\n".join(lines) or "Nothing is displayed in this function."


def _undisplay(context: Context, argument: str) -> str:
    """undisplay [EXPRESSION]: stop showing one value, or all."""
    shown = context.debugger.displays.of(context.stop.frame)
    if not argument:
        shown.clear()
    elif shown.pop(argument, None) is None:
        raise Refusal(f"{argument} is not displayed in this function.", "not_found")
    return ""


COMMANDS: dict[str, Command] = {
    "p": _print,
    "pp": _pretty_print,
    "whatis": _whatis,
    "a args": _args,
    "rv retval": _retval,
    "display": _display,
    "undisplay": _undisplay,
}
