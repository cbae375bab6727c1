"""Commands that resume the program."""

from __future__ import annotations

from collections.abc import Callable
from types import FrameType

from ..channel import Refusal
from ..stepping import Step, has_source
from .context import Command, Context, number


def _continue(context: Context, _argument: str) -> str:
    """c(ontinue): run to the next breakpoint, uncaught exception or exit."""
    context.debugger.steps.clear()
    context.debugger.changes.keep_only(())
    context.resumed = True
    return ""


def _step(context: Context, _argument: str) -> str:
    """s(tep): run to the next line, entering calls."""
    stop = context.stop
    if stop.shown_task:
        return _next(context, "")
    stop.show(stop.own_stack, stop.thread)
    stop.select(len(stop.stack) - 1)
    return _resume(context, lambda frame: Step(frame, enters=has_source))


def _next(context: Context, _argument: str) -> str:
    """n(ext): run to the next line of the selected frame."""
    return _resume(context, Step)


def _return(context: Context, _argument: str) -> str:
    """r(eturn): run until the selected frame returns."""
    return _resume(context, Step.to_return)


def _until(context: Context, argument: str) -> str:
    """unt(il) [LINE]: run until the frame is at or beyond that line, or else this one's next."""
    current = context.stop.entry[1]
    line = number(argument, "a line number") if argument else current + 1
    if line <= current:
        raise Refusal(f"until needs a line after the current one, {current}.")
    return _resume(context, lambda frame: Step(frame, from_line=line))


def _resume(context: Context, step_from: Callable[[FrameType], Step]) -> str:
    stop, debugger = context.stop, context.debugger
    if stop.post_mortem:
        return _continue(context, "")
    own_frames = [frame for frame, _ in (stop.stack if stop.shown_task else stop.own_stack)]
    if stop.shown_thread != stop.thread:
        raise Refusal("Only the thread that stopped can step. Select it with `thread` first.")
    depth = own_frames.index(stop.frame) if stop.frame in own_frames else len(own_frames) - 1
    step = step_from(own_frames[depth])
    if stop.error is not None:
        step.shown_error = id(stop.error)
    if stop.reason == "return" and own_frames[depth] is stop.own_stack[-1][0]:
        step.leave(own_frames[depth])
    debugger.changes.keep_only(own_frames[: depth + 1])
    debugger.steps[stop.thread] = step
    context.resumed = True
    return ""


COMMANDS: dict[str, Command] = {
    "c cont continue": _continue,
    "s step": _step,
    "n next": _next,
    "r return": _return,
    "unt until": _until,
}
