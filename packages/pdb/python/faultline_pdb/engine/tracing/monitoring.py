"""Python 3.12 and newer: a line that is of no interest reports once, and then costs nothing."""

from __future__ import annotations

import sys
from types import CodeType

from .listener import Listener

assert sys.version_info >= (3, 12)

_EVENTS = sys.monitoring.events
_ERRORS = _EVENTS.RAISE | _EVENTS.PY_UNWIND
_DISABLE = sys.monitoring.DISABLE
#: Ids that no kind of tool is meant to have come first, so the program can run a pdb of its own.
_TOOL_IDS = (4, 3, sys.monitoring.DEBUGGER_ID)


class Tracer:
    #: `refresh` reaches every thread, whichever calls it.
    needs_main_thread = False

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._is_closed = False
        self._tool = next(tool for tool in _TOOL_IDS if sys.monitoring.get_tool(tool) is None)
        sys.monitoring.use_tool_id(self._tool, "faultline-pdb")
        register = sys.monitoring.register_callback
        register(self._tool, _EVENTS.PY_START, self._start)
        register(self._tool, _EVENTS.LINE, self._line)
        register(self._tool, _EVENTS.PY_YIELD, self._yield)
        register(self._tool, _EVENTS.PY_RETURN, self._return)
        register(self._tool, _EVENTS.RAISE, self._raise)
        register(self._tool, _EVENTS.PY_UNWIND, self._unwind)

    def refresh(self) -> None:
        """Call after a change to the breakpoints or to what is followed."""
        if self._is_closed:
            return
        breakpoints = self._listener.breakpoints
        events = (
            _EVENTS.LINE if any(each.line or each.function for each in breakpoints.enabled) else 0
        )
        if any(each.function for each in breakpoints.enabled):
            events |= _EVENTS.PY_START
        if breakpoints.on_exceptions:
            events |= _ERRORS
        if self._listener.is_following():
            events |= _EVENTS.LINE | _EVENTS.PY_YIELD | _EVENTS.PY_RETURN | _ERRORS
        sys.monitoring.set_events(self._tool, events)
        if events:
            sys.monitoring.restart_events()

    def after_fork(self) -> None:
        """Monitoring belongs to the interpreter, so a child has it already."""

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            sys.monitoring.set_events(self._tool, 0)
            sys.monitoring.free_tool_id(self._tool)

    def _start(self, code: CodeType, _offset: int) -> object:
        if not self._listener.breakpoints.watches_calls_of(code):
            return _DISABLE
        self._listener.on_call(sys._getframe(1))
        return None

    def _line(self, code: CodeType, line: int) -> object:
        listener = self._listener
        if line in listener.breakpoints.plan(code) or listener.follows(code):
            listener.on_line(sys._getframe(1), line)
            return None
        return _DISABLE

    def _yield(self, code: CodeType, _offset: int, value: object) -> object:
        if not self._listener.follows(code):
            return _DISABLE
        self._listener.on_yield(sys._getframe(1), value)
        return None

    def _return(self, code: CodeType, _offset: int, value: object) -> object:
        if not self._listener.follows(code):
            return _DISABLE
        self._listener.on_return(sys._getframe(1), value)
        return None

    def _raise(self, _code: CodeType, _offset: int, error: BaseException) -> None:
        # With the stack full, one more call would only raise another error in place of this one.
        if type(error) is not RecursionError:
            self._listener.on_raise(sys._getframe(1), error)

    def _unwind(self, _code: CodeType, _offset: int, error: BaseException) -> None:
        try:
            self._listener.on_unwind(sys._getframe(1), error)
        except RecursionError:
            return
