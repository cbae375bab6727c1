"""Interrupts the running program."""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
from _thread import get_ident
from time import sleep
from types import FrameType

from ..describe.frames import describe_stack
from .channel import Json
from .debugger import Debugger
from .stacks import (
    Entry,
    describe_threads,
    is_project_code,
    live_stack,
    most_telling,
    thread_stacks,
)
from .stepping import Step, has_source
from .stop import Stop
from .tasks import describe_tasks
from .timeouts import start_helper

#: Only a real signal wakes a sleep or a lock. This one is seldom used, and harmless by default.
_WAKE_SIGNAL: int | None = getattr(signal, "SIGURG", None)

_SIGNALS = 15
_RETRY_SECONDS = 0.02


def dump_stacks_on_signal(file: str) -> None:
    """A C call that holds the GIL keeps all Python code from running, but not faulthandler."""
    if sys.platform != "win32":
        descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        faulthandler.register(signal.SIGUSR2, descriptor, all_threads=True)


class Pauser:
    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._main_thread = get_ident()
        self._handler = self._on_signal
        if _WAKE_SIGNAL and signal.getsignal(_WAKE_SIGNAL) == signal.SIG_DFL:
            signal.signal(_WAKE_SIGNAL, self._handler)

    def after_fork(self) -> None:
        self._main_thread = get_ident()

    def describe_where(self) -> list[Json]:
        """Where a pause would stop, without stopping."""
        stacks = thread_stacks()
        stack = stacks.get(self._most_telling_thread(stacks), [])
        return describe_stack(stack, most_telling(stack), limit=4) if stack else []

    def pause(self) -> None:
        conversation = self._debugger.conversation
        if not (self._debugger.pause_wanted or (conversation and conversation.is_open)):
            self._debugger.pause_wanted = True
            start_helper(self._insist)

    def wake_main_thread(self) -> None:
        if _WAKE_SIGNAL and signal.getsignal(_WAKE_SIGNAL) is self._handler:
            signal.pthread_kill(self._main_thread, _WAKE_SIGNAL)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        debugger = self._debugger
        if not debugger.attached:  # Only the main thread can give the signal back.
            signal.signal(number, signal.SIG_DFL)
        if not debugger.attached or self._main_thread in debugger.busy:
            return
        if debugger.pause_wanted:
            # The stop is held in here, as a sleeping program has no next line to stop at.
            self._stop(self._main_thread, frame)
        else:
            debugger.tracer.refresh()

    def _insist(self) -> None:
        """A signal is lost on a thread that is in our code, so it is sent until one works."""
        debugger = self._debugger
        signals_left = _SIGNALS if _WAKE_SIGNAL else 0
        while debugger.pause_wanted and debugger.attached:
            stacks = thread_stacks()
            thread = self._most_telling_thread(stacks)
            if thread == self._main_thread and signals_left:
                signals_left -= 1
                self.wake_main_thread()
            elif thread in stacks:
                # No signal gets through, so we hold the stop. The thread waits at its next line.
                self._stop(thread, stacks[thread][-1][0])
            sleep(_RETRY_SECONDS)

    def _most_telling_thread(self, stacks: dict[int, list[Entry]]) -> int:
        """The main one, unless only others are in the project's code, as when it waits for them."""
        in_project = [
            thread
            for thread, stack in stacks.items()
            if any(is_project_code(frame.f_code) for frame, _ in stack)
        ]
        choices = in_project or list(stacks)
        return choices[0] if choices and self._main_thread not in choices else self._main_thread

    def _stop(self, thread: int, frame: FrameType | None) -> None:
        debugger = self._debugger
        threads = describe_threads(except_for=thread)
        details = {**({"threads": threads} if threads else {}), **describe_tasks()}
        stop = Stop("pause", live_stack(frame), thread=thread, details=details)

        def begin() -> bool:
            if debugger.pause_wanted and thread != get_ident():
                debugger.start_step(Step(None, enters=has_source, reason="pause"), thread)
            return debugger.pause_wanted

        debugger.stop(stop, begin)
