"""Commands that select another frame, line, exception or thread."""

from __future__ import annotations

import warnings

from ...describe.errors import describe_exceptions
from ...describe.frames import describe_stack
from ..channel import Json, Refusal
from ..stacks import error_stack, most_telling, thread_name, thread_stacks
from ..tasks import program_tasks
from .context import Command, Context, number

_WHERE_FRAMES = 60
_LISTED_TASKS = 100


def _up(context: Context, argument: str) -> str:
    """u(p) [COUNT]: select the caller. A negative count goes all the way."""
    stop = context.stop
    if stop.selected == 0:
        raise Refusal("This is the outermost frame.")
    count = number(argument or "1", "a count of frames")
    stop.select(0 if count < 0 else max(stop.selected - count, 0))
    return ""


def _down(context: Context, argument: str) -> str:
    """d(own) [COUNT]: select the frame that this one called."""
    stop = context.stop
    last = len(stop.stack) - 1
    if stop.selected == last:
        raise Refusal("This is the innermost frame.")
    count = number(argument or "1", "a count of frames")
    stop.select(last if count < 0 else min(stop.selected + count, last))
    return ""


def _frame(context: Context, argument: str) -> str:
    """frame INDEX: select a frame by its number in the stack."""
    index = number(argument, "a frame number")
    if not 0 <= index < len(context.stop.stack):
        raise Refusal(f"The frames are 0 to {len(context.stop.stack) - 1}.")
    context.stop.select(index)
    return ""


def _where(context: Context, _argument: str) -> str:
    """w(here): print the stack, outermost first."""
    stop = context.stop
    stack = describe_stack(stop.stack, stop.selected, _WHERE_FRAMES)
    return "\n".join(_stack_line(item, stop.selected) for item in stack)


def _stack_line(item: Json, selected: int) -> str:
    if "folded" in item:
        return f"  … {item['folded']} folded: {item['summary']}"
    mark = ">" if item["index"] == selected else " "
    place = f"{mark} #{item['index']} {item['file']}:{item['line']} in {item['function']}"
    return f"{place}: {item['code']}" if item.get("code") else place


def _jump(context: Context, argument: str) -> str:
    """j(ump) LINE: make that line the next to run."""
    stop = context.stop
    line = number(argument, "a line number")
    if stop.post_mortem or not stop.is_innermost:
        raise Refusal("Only the innermost frame of a program that can still run can jump.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # That unbound locals become None, which they show.
            stop.frame.f_lineno = line  # type: ignore[misc, unused-ignore]
    except ValueError as error:
        hint = " Step to a new line first." if "trace" in str(error) else ""
        raise Refusal(f"Cannot jump: {error}.{hint}") from None
    stop.stack[-1] = stop.frame, stop.frame.f_lineno
    stop.reason = "step"
    stop.details.pop("breakpoint", None)
    return ""


def _exceptions(context: Context, argument: str) -> str:
    """exceptions [NUMBER]: list chained and grouped exceptions, or enter the frames of one."""
    stop = context.stop
    if not stop.exceptions:
        raise Refusal("The program did not stop for an exception.")
    if not argument:
        return "\n".join(map(_exception_line, describe_exceptions(stop.exceptions)))
    index = number(argument, "an exception number")
    if not 0 <= index < len(stop.exceptions):
        raise Refusal(f"The exceptions are 0 to {len(stop.exceptions) - 1}.")
    stack = error_stack(stop.exceptions[index][0]) if index else stop.own_stack
    if not stack:
        raise Refusal(f"Exception {index} was never raised, so it has no frames.")
    stop.show(stack, stop.thread)
    return ""


def _exception_line(item: Json) -> str:
    relation = f" ({item['relation']})" if "relation" in item else ""
    return f"{item['number']}{relation} {item['type']}: {item['message']}"


def _thread(context: Context, argument: str) -> str:
    """thread [NAME or ID]: list the threads, or look at one. Those that did not stop run on."""
    stop = context.stop
    stacks = {**thread_stacks(), stop.thread: stop.own_stack}
    lines: list[str] = []
    for ident, stack in stacks.items():
        name = thread_name(ident)
        if argument in (str(ident), name, name.partition(" (")[0]):
            stop.show(stack, ident)
            return ""
        frame, line = stack[most_telling(stack)]
        mark = ">" if ident == stop.shown_thread else " "
        lines.append(f"{mark} {ident} {name}: {frame.f_code.co_filename}:{line}")
    if argument:
        raise Refusal(
            "\n".join([f"There is no thread {argument}. There are:", *lines]), "not_found"
        )
    return "\n".join(lines)


def _task(context: Context, argument: str) -> str:
    """task [NAME]: list asyncio's tasks, or look at one. `n` then runs until it goes on."""
    stop = context.stop
    tasks = program_tasks()
    for task in tasks:
        if task.name == argument:
            if task.is_running and not stop.post_mortem and task.stack[0] in stop.own_stack:
                stop.show(stop.own_stack, stop.thread)
            else:
                stop.show(task.stack, stop.thread, task.name)
            return ""
    lines = [task.summary() for task in tasks[:_LISTED_TASKS]]
    if len(tasks) > _LISTED_TASKS:
        lines.append(f"… and {len(tasks) - _LISTED_TASKS} more")
    listing = "\n".join(lines) or "There are no asyncio tasks."
    if argument:
        raise Refusal(f"There is no task {argument}.\n{listing}", "not_found")
    return listing


COMMANDS: dict[str, Command] = {
    "u up": _up,
    "d down": _down,
    "frame": _frame,
    "w where bt": _where,
    "j jump": _jump,
    "exceptions": _exceptions,
    "thread threads": _thread,
    "task tasks": _task,
}
