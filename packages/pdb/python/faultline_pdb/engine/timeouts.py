"""A time limit on an evaluation, which runs in the stopped thread to see its locks and state."""

from __future__ import annotations

from _thread import allocate_lock, get_ident, start_new_thread
from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from ..describe.limits import TimeLimit, can_alarm, helper_threads, raise_in_thread, within

T = TypeVar("T")

_GRACE_SECONDS = 0.3
_deadlines: dict[int, float] = {}


def seconds_left() -> float | None:
    """Of the limit that this thread runs under."""
    deadline = _deadlines.get(get_ident())
    return None if deadline is None else deadline - monotonic()


def start_helper(work: Callable[[], None]) -> None:
    """A thread that the program does not see in `threading.enumerate`, and that never stops."""

    def run() -> None:
        helper_threads.add(get_ident())
        try:
            work()
        finally:
            helper_threads.discard(get_ident())

    start_new_thread(run, ())


def run_limited(seconds: float, work: Callable[[], T], on_stuck: Callable[[], None]) -> T:
    """Raises TimeLimit. If `work` cannot be interrupted, another thread calls `on_stuck`."""
    thread = get_ident()
    by_alarm = can_alarm()
    done, interrupting = allocate_lock(), allocate_lock()
    finished = interrupted = False

    def watch() -> None:
        nonlocal interrupted
        if done.acquire(timeout=seconds):
            return
        with interrupting:
            if not (finished or by_alarm):
                interrupted = True
                raise_in_thread(thread, TimeLimit)
        if not done.acquire(timeout=_GRACE_SECONDS):
            on_stuck()

    done.acquire()
    start_helper(watch)
    _deadlines[thread] = monotonic() + seconds
    try:
        return within(seconds, work) if by_alarm else work()
    finally:
        try:
            with interrupting:
                finished = True
                if interrupted:
                    raise_in_thread(thread, None)
        finally:
            _deadlines.pop(thread, None)
            done.release()
