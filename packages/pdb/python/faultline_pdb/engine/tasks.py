"""asyncio's tasks: where each waits, and the exceptions that nobody has retrieved."""

from __future__ import annotations

import gc
import sys
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any

from ..describe.frames import describe_stack
from .channel import Json
from .evaluation import error_line
from .stacks import Entry, error_stack, is_project_code, most_telling, package_of

_MAX_DESCRIBED = 15
_MAX_AWAITED = 5
#: The attributes that hold the frame of each, and what it waits for.
_SUSPENDABLE = {
    CoroutineType: ("cr_frame", "cr_await"),
    GeneratorType: ("gi_frame", "gi_yieldfrom"),
    AsyncGeneratorType: ("ag_frame", "ag_await"),
}


class Task:
    def __init__(self, future: Any) -> None:
        coroutine = future.get_coro() if hasattr(future, "get_coro") else None
        self.name: str = future.get_name() if coroutine else "Future"
        # Asking through `exception()` would count as retrieving it.
        self.error: BaseException | None = future._exception if future.done() else None
        self.is_running: bool = getattr(coroutine, "cr_running", False)
        self.stack = error_stack(self.error) if self.error else _waiting_stack(coroutine)
        self.awaited_tasks = _names_of_awaited(future)

    @property
    def is_in_project(self) -> bool:
        return any(is_project_code(frame.f_code) for frame, _ in self.stack)

    def summary(self) -> str:
        frame, line = self.stack[most_telling(self.stack)]
        state = "runs" if self.is_running else "waits"
        state = f"raised {error_line(self.error)}, never retrieved," if self.error else state
        return f"{self.name} {state} at {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"

    def to_json(self) -> Json:
        own = [entry for entry in self.stack if is_project_code(entry[0].f_code)]
        outside_asyncio = [entry for entry in self.stack if package_of(entry[0]) != "asyncio"]
        stack = describe_stack(own or (outside_asyncio or self.stack)[-1:], limit=6)
        described: Json = {"name": self.name, "stack": stack}
        if self.error:
            described["unretrieved"] = error_line(self.error)
        if self.is_running:
            described["running"] = True
        if self.awaited_tasks:
            described["awaits"] = self.awaited_tasks
        return described


def program_tasks() -> list[Task]:
    """Those that failed come first, then those in the project's code."""
    futures = sys.modules.get("asyncio.futures")
    if not (futures and hasattr(futures, "_PyFuture")):
        return []
    # asyncio's own register forgets a task that has ended, and has one list for each loop.
    kinds = (futures.Future, futures._PyFuture)
    found = [each for each in gc.get_objects() if issubclass(type(each), kinds)]
    tasks = [task for task in map(Task, filter(_is_of_interest, found)) if task.stack]
    return sorted(tasks, key=lambda t: (not t.error, not t.is_in_project, len(t.name), t.name))


def describe_tasks() -> Json:
    """The `tasks` of a stop. Those that are alike in all but their names are counted."""
    groups: dict[object, Json] = {}
    for task in program_tasks():
        places = tuple((id(frame.f_code), line) for frame, line in task.stack)
        key = places, type(task.error), tuple(task.awaited_tasks)
        if key in groups:
            groups[key]["alike"] = groups[key].get("alike", 0) + 1
        else:
            groups[key] = task.to_json()
    described = list(groups.values())
    more = sum(1 + each.get("alike", 0) for each in described[_MAX_DESCRIBED:])
    fields = {"tasks": described[:_MAX_DESCRIBED], "more_tasks": more}
    return {name: value for name, value in fields.items() if value}


def _is_of_interest(future: Any) -> bool:
    try:
        return bool(future._log_traceback if future.done() else not future.get_loop().is_closed())
    except (RuntimeError, AttributeError):  # It is still being made.
        return False


def _waiting_stack(awaitable: object) -> list[Entry]:
    stack: list[Entry] = []
    while awaitable is not None:
        if type(awaitable).__name__.startswith("async_generator_a"):
            # The object behind `async for` does not give its generator away.
            awaitable = next(iter(gc.get_referents(awaitable)), None)
        names = _SUSPENDABLE.get(type(awaitable))
        frame = getattr(awaitable, names[0]) if names else None
        if not (names and frame):
            break
        stack.append((frame, frame.f_lineno or frame.f_code.co_firstlineno))
        awaitable = getattr(awaitable, names[1])
    return stack


def _names_of_awaited(task: Any) -> list[str]:
    awaited = getattr(task, "_fut_waiter", None)
    futures = getattr(awaited, "_children", [awaited])  # Of a `gather`.
    names = [each.get_name() for each in futures if hasattr(each, "get_name") and not each.done()]
    more = len(names) - _MAX_AWAITED
    return [*names[:_MAX_AWAITED], f"and {more} more"] if more > 0 else names
