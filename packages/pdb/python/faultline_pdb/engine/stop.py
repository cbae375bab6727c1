"""One stop of one thread, and the frame that is being looked at."""

from __future__ import annotations

import threading
from _thread import get_ident
from types import FrameType

from ..describe.errors import describe_exceptions, related_exceptions
from ..describe.frames import describe_frame, describe_source, describe_stack
from ..describe.values import Reprs
from .changes import Changes
from .channel import Json
from .remote_tracebacks import describe_remote_traceback
from .stacks import Entry, error_stack, most_telling, thread_name

NO_VALUE = object()


class Stop:
    def __init__(
        self,
        reason: str,
        stack: list[Entry],
        *,
        thread: int | None = None,
        error: BaseException | None = None,
        post_mortem: bool = False,
        return_value: object = NO_VALUE,
        details: Json | None = None,
    ) -> None:
        self.reason = reason
        self.thread = thread or get_ident()
        #: Where the thread is, whereas `stack` may be that of an exception or of another thread.
        self.own_stack = stack
        self.error = error
        self.exceptions = related_exceptions(error) if error is not None else []
        self.post_mortem = post_mortem
        self.return_value = return_value
        #: Further fields of the model's stop.
        self.details = details or {}
        self.show(stack, self.thread)
        if not (post_mortem or reason == "pause"):
            self.selected = len(stack) - 1

    def show(self, stack: list[Entry], thread: int, task: str | None = None) -> None:
        self.shown_task = task
        self.stack = stack
        self.shown_thread = thread
        self.select(most_telling(stack))

    def select(self, index: int) -> None:
        self.selected = index
        #: Where a bare `list` goes on.
        self.next_listed: int | None = None

    @property
    def entry(self) -> Entry:
        return self.stack[self.selected]

    @property
    def frame(self) -> FrameType:
        return self.entry[0]

    @property
    def is_innermost(self) -> bool:
        return self.frame is self.own_stack[-1][0]

    def describe(self, changes: Changes) -> Json:
        reprs = Reprs()
        described: Json = {
            "reason": self.reason,
            "frame": describe_frame(self.entry, self.selected),
            "source": describe_source(self.entry),
            "stack": describe_stack(self.stack, self.selected),
            **changes.describe_locals(self.frame, reprs),
            **self.details,
        }
        if self.shown_thread != threading.main_thread().ident:
            described["thread"] = thread_name(self.shown_thread)
        if self.shown_task:
            described["task"] = self.shown_task
        if self.return_value is not NO_VALUE and self.is_innermost:
            described["return_value"] = reprs.text(self.return_value)
        if self.exceptions:
            described["exceptions"] = self._describe_exceptions()
            described.update(describe_remote_traceback(self.exceptions, described["exceptions"]))
        if self.post_mortem:
            described["post_mortem"] = True
        return described

    def _describe_exceptions(self) -> list[Json]:
        """One that came from our stand-in for `input` is placed at the program's call of it."""
        described = describe_exceptions(self.exceptions)
        for number, (error, _) in enumerate(self.exceptions):
            for frame, line in error_stack(error)[-1:]:
                described[number].update(file=frame.f_code.co_filename, line=line)
        return described
