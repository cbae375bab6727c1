"""Records each call of one function: its arguments, what each line changed, and its result."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from types import CodeType, FrameType

from ..describe.values import Reprs
from .breakpoints import Breakpoints
from .catching import ENDS_OF_ITERATION
from .channel import Json
from .evaluation import compile_expression, error_line, evaluate
from .line_changes import WIDTH, LineChanges
from .places import is_generator, parameters_of

#: Of a call's lines and of the calls that it makes of itself, the first and the last are kept.
_KEPT_STEPS = 200
_FIRST_NESTED, _LAST_NESTED = 12, 4
#: Deeper calls are only counted, which leaves the stack room for our own frames.
_MAX_DEPTH = 200
#: A generator that is never run to its end stays open.
_MAX_OPEN = 2000
_MAX_UNFINISHED = 10
_MAX_YIELDS = 5


class _Call:
    def __init__(self, frame: FrameType, parent: _Call | None, **facts: str | None) -> None:
        code = frame.f_code
        self.outermost: _Call = parent.outermost if parent else self
        self.depth: int = parent.depth + 1 if parent else 0
        self._locals = LineChanges()
        parameters = parameters_of(code)
        self._fields: Json = {
            "function": getattr(code, "co_qualname", code.co_name).replace(".<locals>", ""),
            "file": code.co_filename,
            "line": code.co_firstlineno,
            "depth": self.depth,
            "arguments": sorted(
                (each for each in self._locals.since_last(frame) if each["name"] in parameters),
                key=lambda each: parameters.index(each["name"]),
            ),
            **{name: fact for name, fact in facts.items() if fact},
        }
        self._step: Json | None = None
        self._first_steps: list[Json] = []
        self._last_steps: deque[Json] = deque()
        self._skipped = 0
        self._skipped_changes: dict[str, Json] = {}
        self._first_nested: list[_Call] = []
        self._last_nested: deque[_Call] = deque(maxlen=_LAST_NESTED)
        self.nested_count = 0

    def begin_line(self, frame: FrameType, line: int) -> None:
        self._finish_line(frame)
        self._step = {"line": line, "changed": []}
        is_early = len(self._first_steps) < _KEPT_STEPS
        (self._first_steps if is_early else self._last_steps).append(self._step)
        if len(self._last_steps) > _KEPT_STEPS:
            self._skipped += 1
            changed = self._last_steps.popleft()["changed"]
            for variable in changed if len(self._skipped_changes) < _KEPT_STEPS else ():
                self._skipped_changes[variable["name"]] = variable

    def note_error(self, text: str) -> None:
        if self._step:
            self._step["raised"] = text

    def note_yield(self, text: str) -> None:
        """A `yield from` gives many on one line."""
        yielded = self._step.setdefault("yielded", []) if self._step else []
        if len(yielded) <= _MAX_YIELDS:
            yielded.append(text if len(yielded) < _MAX_YIELDS else "…")

    def end(self, frame: FrameType, **outcome: str) -> None:
        self._finish_line(frame)
        self._fields.update(outcome)

    def keep_nested(self, call: _Call) -> None:
        is_early = len(self._first_nested) < _FIRST_NESTED
        (self._first_nested if is_early else self._last_nested).append(call)

    def to_json(self) -> Json:
        gap = {"skipped_lines": self._skipped, "changed": list(self._skipped_changes.values())}
        steps = [*self._first_steps, *([gap] if self._skipped else []), *self._last_steps]
        described = {**self._fields, "steps": [dict(step) for step in steps]}
        if self.nested_count:
            nested = [*self._first_nested, *self._last_nested]
            described.update(
                nested=[each.to_json() for each in nested], nested_count=self.nested_count
            )
        return described

    def _finish_line(self, frame: FrameType) -> None:
        if self._step:
            self._step["changed"] = self._locals.since_last(frame)


class Recorder:
    def __init__(self, place: Json, send: Callable[[Json], None]) -> None:
        """`place` is a breakpoint on a function. Its condition chooses among the calls."""
        self._places = Breakpoints()
        self._places.replace([place], checked=place.get("checked", False))
        self._send = send
        self._condition = compile_expression(place.get("condition") or "True")
        #: None stands for a call that the condition passed over.
        self._open: dict[FrameType, _Call | None] = {}
        self._too_deep: dict[FrameType, _Call] = {}

    def wants(self, code: CodeType) -> bool:
        return bool(self._places.plan(code))

    def on_line(self, frame: FrameType, line: int, test: str | None) -> None:
        if frame not in self._open and frame not in self._too_deep:
            self._begin(frame, test)
        if call := self._open.get(frame):
            call.begin_line(frame, line)

    def on_yield(self, frame: FrameType, value: object) -> None:
        if (call := self._open.get(frame)) and is_generator(frame.f_code):
            call.note_yield(Reprs().text(value, WIDTH))

    def on_raise(self, frame: FrameType, error: BaseException) -> None:
        if (call := self._open.get(frame)) and not isinstance(error, ENDS_OF_ITERATION):
            call.note_error(error_line(error))

    def on_return(self, frame: FrameType, value: object) -> None:
        if call := self._close(frame):
            self._end(call, frame, returned=Reprs().text(value, 2 * WIDTH))

    def on_unwind(self, frame: FrameType, error: BaseException | None) -> None:
        if call := self._close(frame):
            self._end(call, frame, raised=error_line(error) if error else "an exception")

    def unfinished(self) -> list[Json]:
        outermost = [call for call in list(self._open.values()) if call and call.depth == 0]
        return [call.to_json() for call in outermost[-_MAX_UNFINISHED:]]

    def _begin(self, frame: FrameType, test: str | None) -> None:
        parent = self._recorded_caller(frame)
        if parent:
            parent.outermost.nested_count += 1
            if parent.depth >= _MAX_DEPTH:
                self._too_deep[frame] = parent
                return
        if len(self._open) >= _MAX_OPEN:
            del self._open[next(iter(self._open))]
        is_wanted, failure = self._places.enabled[0].is_meant(frame), None
        try:
            is_wanted = bool(parent or (is_wanted and evaluate(self._condition, frame)))
        except Exception as error:
            failure = error_line(error)
        call = _Call(frame, parent, test=test, condition_error=failure) if is_wanted else None
        self._open[frame] = call
        if parent and call:
            parent.outermost.keep_nested(call)

    def _recorded_caller(self, frame: FrameType) -> _Call | None:
        caller = frame.f_back if self._open else None
        while caller:
            if call := self._open.get(caller) or self._too_deep.get(caller):
                return call
            caller = caller.f_back
        return None

    def _close(self, frame: FrameType) -> _Call | None:
        self._too_deep.pop(frame, None)
        return self._open.pop(frame, None)

    def _end(self, call: _Call, frame: FrameType, **outcome: str) -> None:
        call.end(frame, **outcome)
        if call.depth == 0:
            self._send(call.to_json())
