"""Runs an `await` that was typed at a stop."""

from __future__ import annotations

from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from ..describe.limits import TimeLimit
from .timeouts import seconds_left

#: We give up this share early. The time limit would be raised in whichever task was running.
_MARGIN = 0.9


def awaited(coroutine: Coroutine[Any, Any, object]) -> object:
    """On the program's own loop, which its connections belong to. Its other tasks run meanwhile."""
    import asyncio

    own: Any = asyncio._get_running_loop()
    stopped_task = asyncio.current_task(own) if own else None
    # A loop written in C, such as uvloop, cannot be entered a second time.
    loop: Any = own if hasattr(own, "_run_once") else asyncio.SelectorEventLoop()
    if stopped_task:
        asyncio.tasks._leave_task(own, stopped_task)
    asyncio._set_running_loop(loop)
    try:
        with _turn_kept(loop):
            return _run_to_end(loop, loop.create_task(coroutine))
    finally:
        asyncio._set_running_loop(own)
        if stopped_task:
            asyncio.tasks._enter_task(own, stopped_task)
        if loop is not own:
            loop.close()


def _run_to_end(loop: Any, task: Any) -> object:
    left = seconds_left()
    timer = None if left is None else loop.call_later(left * _MARGIN, task.cancel)
    try:
        while not task.done():
            loop._run_once()
    finally:
        task.cancel()
        if timer:
            timer.cancel()
    if task.cancelled() and timer and loop.time() >= timer.when():
        raise TimeLimit
    return task.result()


@contextmanager
def _turn_kept(loop: Any) -> Iterator[None]:
    """The turn that we interrupted has counted its callbacks, and will take that many."""
    waiting = len(loop._ready)
    try:
        yield
    finally:
        for _ in range(waiting + 1):
            loop.call_soon_threadsafe(int)
