"""Answers the server's requests in the stopped thread, until one of them resumes it."""

from __future__ import annotations

from _thread import allocate_lock
from collections.abc import Callable
from queue import SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from ..describe.limits import TimeLimit
from ..describe.paging import examine
from .channel import Json, Refusal, Request
from .commands import run_command
from .commands.context import Context
from .evaluation import compile_expression, error_line, evaluate
from .stop import Stop
from .timeouts import run_limited

if TYPE_CHECKING:
    from .debugger import Debugger

T = TypeVar("T")

NOT_STOPPED = "The program is running. Pause it, or wait for it to stop."
_STUCK = (
    "An evaluation is blocked in a call that cannot be interrupted. "
    "This thread takes commands again when that call returns."
)
_DEFAULT_TIMEOUT_MS = 5000


class Conversation:
    def __init__(self, debugger: Debugger, stop: Stop) -> None:
        self._debugger = debugger
        self._stop = stop
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._accepting = allocate_lock()
        self._refusal: Refusal | None = None
        self._resumed = False
        self._interruption: BaseException | None = None

    def submit(self, request: Request) -> None:
        """Called by the thread that reads the channel."""
        with self._accepting:
            if self._refusal:
                raise self._refusal
            self._requests.put(request)

    def release(self) -> None:
        """Lets the thread go on, now that the debugger has detached."""
        self._requests.put(None)

    @property
    def is_open(self) -> bool:
        return not self._resumed

    def run(self) -> None:
        debugger = self._debugger
        for line in debugger.displays.changed(self._stop.frame):
            debugger.output.write_line(line)
        described = self._stop.describe(debugger.changes)
        debugger.output.flush()
        debugger.report_breakpoints()
        debugger.channel.send("stopped", stop=described)
        while not self._resumed and debugger.attached:
            if request := self._next_request():
                self._answer(request)
        with self._accepting:
            self._refusal = Refusal(NOT_STOPPED)
        while not self._requests.empty():
            if request := self._requests.get():
                request.fail(self._refusal)
        if self._interruption:
            raise self._interruption

    def _next_request(self) -> Request | None:
        while True:
            try:
                return self._requests.get()
            except BaseException as error:
                # From one of the program's signal handlers. It gets it when it runs again.
                self._interruption = error

    def _answer(self, request: Request) -> None:
        try:
            result = (
                self._examine(request) if request.method == "examine" else self._command(request)
            )
        except BaseException as error:
            request.fail(error)
        else:
            self._debugger.output.flush()
            self._debugger.report_breakpoints()
            request.reply(result)

    def _command(self, request: Request) -> Json:
        stop = self._stop
        before = stop.entry
        context = Context(self._debugger, stop, lambda work: self._limited(request, work))
        printed = run_command(context, request.fields["text"])
        self._resumed = context.resumed
        result = {"printed": printed, "resumed": context.resumed, "moved": stop.entry != before}
        if context.resumed and self._debugger.steps:
            result["stepping"] = True
        if context.rest:
            result["rest"] = context.rest
        if not context.resumed and (result["moved"] or context.changed_state):
            result["stop"] = stop.describe(self._debugger.changes)
        return result

    def _examine(self, request: Request) -> Json:
        fields = request.fields
        code = compile_expression(fields["expression"])
        try:
            value = self._limited(request, lambda: evaluate(code, self._stop.frame))
        except Refusal:
            raise
        except BaseException as error:
            kind = "not_found" if isinstance(error, NameError) else "invalid_input"
            raise Refusal(f"{fields['expression']} raised {error_line(error)}", kind) from None
        return examine(fields["expression"], value, fields["offset"], fields["attributes"])

    def _limited(self, request: Request, work: Callable[[], T]) -> T:
        seconds = max(request.fields.get("timeout_ms", _DEFAULT_TIMEOUT_MS), 1) / 1000
        running = True

        def on_stuck() -> None:
            with self._accepting:
                if running:
                    self._refusal = Refusal(_STUCK, "timeout")
                    request.fail(self._refusal)

        try:
            return run_limited(seconds, work, on_stuck)
        except TimeLimit:
            message = f"The evaluation was interrupted after {seconds:g} s, and may be half done."
            raise Refusal(message, "timeout") from None
        finally:
            with self._accepting:
                running = False
                self._refusal = None
