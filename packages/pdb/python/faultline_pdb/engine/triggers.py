"""Decides which of the interpreter's events stop a thread."""

from __future__ import annotations

from _thread import get_ident
from collections.abc import Callable
from types import CodeType, FrameType
from typing import TYPE_CHECKING

from ..describe.limits import helper_threads
from . import catching
from .breakpoints import Breakpoint
from .channel import Json
from .stacks import is_project_code, live_stack, unwinding_stack
from .stepping import Step
from .stop import NO_VALUE, Stop

if TYPE_CHECKING:
    from .debugger import Debugger


class Triggers:
    def __init__(self, debugger: Debugger) -> None:
        self.breakpoints = debugger.breakpoints
        self._debugger = debugger
        self._just_called: dict[int, int] = {}
        self._last_lines: dict[int, Json] = {}

    def log(self, text: str) -> None:
        self._debugger.output.write_line(text)

    def resume_from(self, stop: Stop) -> None:
        """A watch counts from here, and may use the names of the frame that was looked at."""
        for each in self.breakpoints.watching:
            if each.watch:
                each.watch.change_seen_from(stop.frame)
        self._note_line(stop.own_stack[-1][0])

    def is_following(self) -> bool:
        return bool(self._debugger.steps or self._debugger.recorder or self.breakpoints.watching)

    def follows(self, code: CodeType) -> bool:
        if self.breakpoints.watching and is_project_code(code):
            return True
        if self._debugger.recorder and self._debugger.recorder.wants(code):
            return True
        return any(step.watches(code) for step in list(self._debugger.steps.values()))

    def on_call(self, frame: FrameType) -> None:
        self._just_called[get_ident()] = id(frame)

    def on_line(self, frame: FrameType, line: int) -> None:
        thread = get_ident()
        if not self._is_in_program():
            return
        if self._debugger.recorder and self._debugger.recorder.wants(frame.f_code):
            self._debugger.recorder.on_line(
                frame, line, self._debugger.test.name if self._debugger.test else None
            )
        step = self._debugger.steps.get(thread)
        if self.breakpoints.watching:
            self._check_watches(frame, lambda: Stop("breakpoint", live_stack(frame)), frame)
        if fired := self._fire(frame, line, thread):
            self._stop_for(fired, Stop("breakpoint", live_stack(frame)))
        # While it waits for its turn, a thread that a pause holds may be given another step.
        while step and self._debugger.steps.get(thread) is step and step.stops_at(frame, line):
            if self._end_step(step, frame):
                return
            step = self._debugger.steps.get(thread)

    def on_yield(self, frame: FrameType, value: object) -> None:
        if self._debugger.recorder and self._is_in_program():
            self._debugger.recorder.on_yield(frame, value)

    def on_return(self, frame: FrameType, value: object) -> None:
        if not self._is_in_program():
            return
        if self._debugger.recorder:
            self._debugger.recorder.on_return(frame, value)

        def returning() -> Stop:
            returned = NO_VALUE if frame.f_code.co_name == "<module>" else value
            return Stop("return", live_stack(frame), return_value=returned)

        has_stopped = self.breakpoints.watching and self._check_watches(
            frame, returning, frame.f_back
        )
        self._leave_watches(frame)
        if not has_stopped and self._step_in(frame):
            self._debugger.stop(returning())
            self._debugger.changes.forget(frame)

    def on_raise(self, frame: FrameType, error: BaseException) -> None:
        if not self._is_in_program():
            return
        if self._debugger.recorder:
            self._debugger.recorder.on_raise(frame, error)
        wanted = [
            each
            for each in self.breakpoints.on_exceptions
            if catching.is_named(error, each.exception or "")
        ]
        step = self._step_in(frame)
        if wanted and catching.enters_project(frame, error) and (fired := self._hit(wanted, frame)):
            self._stop_for(fired, Stop("exception", live_stack(frame), error=error))
        elif step and step.stops_for(frame, error):
            self._debugger.stop(Stop("exception", live_stack(frame), error=error))

    def on_unwind(self, frame: FrameType, error: BaseException | None) -> None:
        if not self._is_in_program():
            return
        if self._debugger.recorder:
            self._debugger.recorder.on_unwind(frame, error)
        self._leave_watches(frame)
        if error is not None and self.breakpoints.on_exceptions:
            self._check_escape(frame, error)
        if step := self._step_in(frame):
            self._debugger.changes.forget(frame)
            step.leave(frame)
            self._debugger.tracer.refresh()

    def _is_in_program(self) -> bool:
        thread = get_ident()
        return thread not in self._debugger.busy and thread not in helper_threads

    def _end_step(self, step: Step, frame: FrameType) -> bool:
        stop = Stop(step.reason, live_stack(frame))
        return (
            self._debugger.stop(stop, lambda: self._debugger.steps.get(stop.thread) is step)
            or not stop.stack
        )

    def _step_in(self, frame: FrameType) -> Step | None:
        step = self._debugger.steps.get(get_ident())
        return step if step and step.frame is frame else None

    def _fire(self, frame: FrameType, line: int, thread: int) -> Breakpoint | None:
        candidates = self.breakpoints.plan(frame.f_code).get(line)
        if not candidates:
            return None
        # A function's first line may be that of a loop, which is no new call.
        is_call = self._just_called.pop(thread, None) == id(frame)
        return self._hit([each for each in candidates if is_call or not each.function], frame)

    def _hit(self, candidates: list[Breakpoint], frame: FrameType) -> Breakpoint | None:
        """Counts a pass of each, and returns the first that stops."""
        fired = None
        self._debugger.busy.add(get_ident())
        try:
            for each in candidates:
                was_hit = each.hits > 0
                if each.hit(frame, self.log):
                    fired = fired or each
                if each.hits and not was_hit:  # Told at once, in case of an `os._exit`.
                    self._debugger.report_breakpoints()
        finally:
            self._debugger.busy.discard(get_ident())
        return fired

    def _stop_for(self, fired: Breakpoint, stop: Stop, **details: object) -> bool:
        stop.details.update(breakpoint=fired.id, **details)
        return self._debugger.stop(stop, lambda: self._claim(fired))

    def _check_escape(self, frame: FrameType, error: BaseException) -> None:
        table = self.breakpoints.on_exceptions
        wanted = [each for each in table if each.exception == catching.ESCAPES_PROJECT]
        framework = catching.framework_reached(frame, error) if wanted else None
        if framework and (fired := self._hit(wanted, frame)):
            stop = Stop("exception", unwinding_stack(frame, error), error=error, post_mortem=True)
            self._stop_for(fired, stop, escaped_to=framework)

    def _check_watches(
        self, frame: FrameType, make_stop: Callable[[], Stop], runs_next: FrameType | None
    ) -> bool:
        """Whether one had changed and stopped the thread."""
        if not is_project_code(frame.f_code):
            return False
        culprit = self._last_lines.get(get_ident(), {})
        has_stopped = False
        for each in self.breakpoints.watching:
            change = each.watch.change_seen_from(frame) if each.watch else None
            if change and self._hit([each], frame):
                has_stopped |= self._stop_for(each, make_stop(), watched={**change, **culprit})
        self._note_line(runs_next)
        return has_stopped

    def _note_line(self, frame: FrameType | None) -> None:
        """The project's line that is about to run, and so causes the next change of a watch."""
        while frame and not is_project_code(frame.f_code):
            frame = frame.f_back
        line = {"file": frame.f_code.co_filename, "line": frame.f_lineno} if frame else {}
        self._last_lines[get_ident()] = line

    def _leave_watches(self, frame: FrameType) -> None:
        for each in self.breakpoints.watching:
            if each.watch:
                each.watch.leave(frame)

    def _claim(self, fired: Breakpoint) -> bool:
        """It may have been cleared while this thread waited for another's stop to end."""
        current = self.breakpoints.by_id.get(fired.id)
        if current not in self.breakpoints.enabled:
            return False
        if fired.fields.get("temporary"):
            self.breakpoints.remove(fired)
        return True
