"""Before Python 3.12: every call is seen, but lines only in code with a breakpoint or a step."""

from __future__ import annotations

import signal
import sys
import threading
from _thread import get_ident
from collections.abc import Callable
from opcode import opmap
from types import CodeType, FrameType
from typing import Any, Optional

from ..stacks import is_project_code
from .listener import Listener

Trace = Callable[[FrameType, str, Any], Any]
_Traces = dict[int, Optional[Trace]]

#: A variable, and the argument of `getrefcount`.
_OUR_REFERENCES = 2
_LOST = (
    "The debugger may have missed breakpoints or steps: before Python 3.12, "
    "a RecursionError or another tracer switches it off."
)


class Tracer:
    #: A thread can only start tracing itself. Where a signal can ask the main thread to, it runs
    #: at full speed until there is something to watch. Other threads are always traced.
    needs_main_thread = hasattr(signal, "pthread_kill")

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._main_thread = get_ident()
        self._watching = False
        self._traces: _Traces = {}
        self._known_code: list[CodeType] = []  # Kept, so that the ids in _traces stay theirs.
        self._raising: dict[int, int] = {}
        #: The latest in each frame, since the event of its unwinding does not say.
        self._errors: dict[int, BaseException] = {}
        self._on_call = self._call_trace()
        threading.settrace(self._on_call)

    def refresh(self) -> None:
        """Call after a change to the breakpoints or to what is followed."""
        self._traces.clear()
        self._known_code.clear()
        if get_ident() == self._main_thread:
            self._refresh_main_thread()
        for innermost in sys._current_frames().values():
            frame: FrameType | None = innermost
            while frame:
                if trace := self._trace_for(frame.f_code):
                    frame.f_trace, frame.f_trace_lines = trace, True
                elif getattr(frame.f_trace, "__module__", None) == __name__:
                    del frame.f_trace
                frame = frame.f_back

    def after_fork(self) -> None:
        self._main_thread = get_ident()
        self._watching = False

    def close(self) -> None:
        threading.settrace(None)  # type: ignore[arg-type, unused-ignore]
        self.refresh()
        sys.settrace(None)

    def _refresh_main_thread(self) -> None:
        is_tracing = sys.gettrace() is self._on_call
        if self._watching and not is_tracing:
            self._listener.log(_LOST)
        self._watching = bool(self._listener.breakpoints.enabled or self._listener.is_following())
        if self._watching or not self.needs_main_thread:
            sys.settrace(self._on_call)
        elif is_tracing:
            sys.settrace(None)

    def _call_trace(self) -> Trace:
        traces = self._traces

        def on_call(frame: FrameType, _event: str, _arg: object) -> Trace | None:
            try:
                return traces[id(frame.f_code)]
            except KeyError:
                pass
            code = frame.f_code
            trace = self._trace_for(code)
            if not self._listener.breakpoints.watches_calls_of(code):
                self._known_code.append(code)
                traces[id(code)] = trace
            elif _is_starting(frame):
                self._listener.on_call(frame)
            return trace

        return on_call

    def _trace_for(self, code: CodeType) -> Trace | None:
        if self._listener.follows(code):
            return self._on_any_event
        lines = self._listener.breakpoints.plan(code)
        if self._listener.breakpoints.on_exceptions and is_project_code(code):
            return self._on_any_event if lines else self._on_error_event
        on_line = self._listener.on_line

        # Returning None keeps the frame's f_trace, which a stop may just have replaced.
        def on_event(frame: FrameType, event: str, _arg: object) -> None:
            if frame.f_lineno in lines and event == "line":
                on_line(frame, frame.f_lineno)

        return on_event if lines else None

    def _on_error_event(self, frame: FrameType, event: str, arg: Any) -> None:
        # A generator gets its lines back as it yields: `refresh` cannot reach it after that.
        frame.f_trace_lines = event == "return"
        if event == "exception" or (event == "return" and id(frame) in self._errors):
            self._on_any_event(frame, event, arg)

    def _on_any_event(self, frame: FrameType, event: str, arg: Any) -> None:
        was_raising = self._raising.pop(get_ident(), None) == id(frame)
        if event == "line":
            self._listener.on_line(frame, frame.f_lineno)
        elif event == "exception":
            kind, error, traceback = arg
            if not issubclass(kind, StopIteration):
                self._raising[get_ident()] = id(frame)
            if isinstance(error, BaseException):
                # Before 3.11 it gets its traceback only when it is caught.
                self._errors[id(frame)] = error.with_traceback(traceback)
                self._listener.on_raise(frame, error)
        # Returning, yielding and unwinding all come as "return".
        elif _opcode(frame) == opmap["RETURN_VALUE"]:
            self._errors.pop(id(frame), None)
            self._listener.on_return(frame, arg)
        elif _is_yielding(frame) and not (was_raising and arg is None and self._is_at(frame)):
            self._listener.on_yield(frame, arg)
        else:
            self._listener.on_unwind(frame, self._take_error(frame))

    def _take_error(self, frame: FrameType) -> BaseException | None:
        """One that a `finally` block raised and handled is held by nobody else by now."""
        error = self._errors.pop(id(frame), None)
        while error is not None and error.__context__ and sys.getrefcount(error) <= _OUR_REFERENCES:
            error = error.__context__
        return error

    def _is_at(self, frame: FrameType) -> bool:
        """Whether the frame's latest error was thrown into it at the yield where it stands."""
        traceback = self._errors[id(frame)].__traceback__ if id(frame) in self._errors else None
        return traceback is not None and traceback.tb_lasti == frame.f_lasti


def _opcode(frame: FrameType, ahead: int = 0) -> int | None:
    at = frame.f_lasti + ahead
    return frame.f_code.co_code[at] if 0 <= at < len(frame.f_code.co_code) else None


def _is_yielding(frame: FrameType) -> bool:
    # YIELD_FROM steps back by one instruction, to run again on resuming.
    return _opcode(frame) == opmap["YIELD_VALUE"] or _opcode(frame, 2) == opmap.get(
        "YIELD_FROM", -1
    )


def _is_starting(frame: FrameType) -> bool:
    """A generator that resumes also comes as a call."""
    return frame.f_lasti < 0 or (_opcode(frame) == opmap.get("RESUME") and _opcode(frame, 1) == 0)
