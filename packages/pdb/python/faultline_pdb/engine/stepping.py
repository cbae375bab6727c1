"""Where a thread that was told to step should stop next."""

from __future__ import annotations

from collections.abc import Callable
from types import CodeType, FrameType

from .catching import ENDS_OF_ITERATION
from .stacks import is_ours, is_project_code

_NEVER = 1 << 62
#: How loops, awaits and programs end in the ordinary way.
_CONTROL_FLOW = (*ENDS_OF_ITERATION, SystemExit)


def has_source(code: CodeType) -> bool:
    return not (is_ours(code) or code.co_filename.startswith("<"))


class Step:
    """Follows one frame across its yields and awaits, and also stops in code that it `enters`."""

    def __init__(
        self,
        frame: FrameType | None,
        *,
        enters: Callable[[CodeType], bool] | None = None,
        from_line: int = 0,
        reason: str = "step",
    ) -> None:
        self.frame = frame
        self.reason = reason
        #: The id of an exception that was shown already, and need not be in each frame it leaves.
        self.shown_error = 0
        self._enters = enters
        self._from_line = from_line

    @classmethod
    def to_return(cls, frame: FrameType | None) -> Step:
        return cls(frame, from_line=_NEVER)

    def watches(self, code: CodeType) -> bool:
        if self.frame and self.frame.f_code is code:
            return True
        return self._enters is not None and self._enters(code)

    def stops_at(self, frame: FrameType, line: int) -> bool:
        if frame is self.frame:
            return line >= self._from_line
        return self._enters is not None and self._enters(frame.f_code)

    def stops_for(self, frame: FrameType, error: BaseException) -> bool:
        is_news = id(error) != self.shown_error and not isinstance(error, _CONTROL_FLOW)
        return frame is self.frame and is_news

    def leave(self, frame: FrameType) -> None:
        """Goes on in the caller, or if that is an event loop or the like, in the project's code."""
        wanted = is_project_code if is_project_code(frame.f_code) else has_source
        caller = frame.f_back
        while caller and not wanted(caller.f_code):
            caller = caller.f_back
            self._enters = wanted
        self.frame = caller
        self._from_line = 0
