"""An expression that is evaluated after each line of the project's code, to see it change."""

from __future__ import annotations

from collections.abc import Callable
from types import CodeType, FrameType

from ..describe.values import Reprs
from .channel import Json
from .evaluation import compile_expression, error_line, evaluate
from .fingerprints import ROOM_FOR_A_WATCH, Snapshot, may_hide_parts, snapshot


class Watch:
    """Its names are those of one function, its home: the first in which it can be evaluated.

    The line that changes it may be anywhere, even after that function has returned.
    """

    def __init__(self, expression: str, may_be_home: Callable[[CodeType], bool]) -> None:
        self._expression = expression
        self._code = compile_expression(expression)
        self._may_be_home = may_be_home
        self._home: CodeType | None = None
        #: The call of its home that ran last.
        self._call: FrameType | None = None
        self._has_returned = False
        self._values: dict[FrameType, Snapshot] = {}
        self._failure: str | None = None

    @property
    def problem(self) -> str | None:
        """Why it has never been evaluated."""
        if self._home or not self._failure:
            return None
        return f"The watch of {self._expression} could never be evaluated: {self._failure}"

    def change_seen_from(self, frame: FrameType) -> Json | None:
        code = frame.f_code
        if code is self._home and frame is not self._call:
            if self._call and self._has_returned:
                self._values.pop(self._call, None)
            self._call, self._has_returned = frame, False
        call = self._call or (frame if self._may_be_home(code) else None)
        if call is None:
            return None
        try:
            now = snapshot(evaluate(self._code, call), Reprs(), room=ROOM_FOR_A_WATCH)
        except Exception as error:  # Its names may not be bound yet, or not here.
            if self._failure is None or not isinstance(error, NameError):
                self._failure = error_line(error)
            return None
        self._home, self._call = call.f_code, call
        before = self._values.get(call, now)
        self._values[call] = now
        # Two objects that are shown whole and alike are no change, though each has its own id.
        if before == now or (before.text == now.text and not may_hide_parts(now.text)):
            return None
        # Each goes with its name, by which a secret is known.
        return {
            "before": {"name": self._expression, "value": before.text},
            "after": {"name": self._expression, "value": now.text},
        }

    def leave(self, frame: FrameType) -> None:
        if frame is self._call:
            self._has_returned = True
        else:
            self._values.pop(frame, None)
