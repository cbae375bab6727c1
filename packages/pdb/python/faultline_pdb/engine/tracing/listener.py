from __future__ import annotations

from types import CodeType, FrameType
from typing import Protocol

from ..breakpoints import Breakpoints


class Listener(Protocol):
    """What a tracer needs of the debugger."""

    breakpoints: Breakpoints

    def log(self, text: str) -> None: ...

    def is_following(self) -> bool:
        """Whether `follows` may hold for any code."""

    def follows(self, code: CodeType) -> bool:
        """Whether every event in it is wanted, and not only the lines with a breakpoint."""

    def on_call(self, frame: FrameType) -> None: ...
    def on_line(self, frame: FrameType, line: int) -> None: ...
    def on_yield(self, frame: FrameType, value: object) -> None: ...
    def on_return(self, frame: FrameType, value: object) -> None: ...
    def on_raise(self, frame: FrameType, error: BaseException) -> None: ...
    def on_unwind(self, frame: FrameType, error: BaseException | None) -> None: ...
