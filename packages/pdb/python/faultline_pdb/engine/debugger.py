"""The debugger of one process, which lets one thread at a time stop and talk to the server."""

from __future__ import annotations

import sys
from _thread import allocate_lock, get_ident
from collections.abc import Callable
from time import sleep

from ..describe.limits import helper_threads
from .breakpoints import Breakpoints
from .changes import Changes
from .channel import Channel, Json
from .conversation import Conversation
from .displays import Displays
from .output import Output
from .recording import Recorder
from .running_test import RunningTest
from .stacks import error_stack, is_project_code, placed_in_its_file
from .stepping import Step
from .stop import Stop
from .tracing import Tracer
from .triggers import Triggers

#: How long a step has to finish before another thread's breakpoint may take the conversation.
#: It is counted in naps, as a test may have frozen the clock.
_STEP_PRIORITY_NAPS = 50
_NAP_SECONDS = 0.005
_SPARE_FRAMES = 200


class Debugger:
    def __init__(self, channel: Channel, output: Output, *, is_child: bool = False) -> None:
        self.breakpoints = Breakpoints()
        self.displays = Displays()
        self.attached = True
        self.last_command = ""
        self.test: RunningTest | None = None
        self._only_test: Json = {}
        self._connect(channel, output, is_child)
        self._triggers = Triggers(self)
        self.tracer = Tracer(self._triggers)

    def _connect(self, channel: Channel, output: Output, is_child: bool) -> None:
        """All that a forked child must not share with its parent."""
        self.channel = channel
        self.output = output
        #: A child stops only where it is asked to. Its crash is for its parent to deal with.
        self.is_child = is_child
        #: By thread.
        self.steps: dict[int, Step] = {}
        self.changes = Changes()
        self.recorder: Recorder | None = None
        self.conversation: Conversation | None = None
        self.pause_wanted = False
        #: The prompt of a read of stdin that is waiting.
        self.awaited_input: str | None = None
        #: Threads that are in our code, where whatever they run must not stop them.
        self.busy: set[int] = set()
        self._turn = allocate_lock()

    def become_child(self, channel: Channel, output: Output) -> None:
        self._connect(channel, output, is_child=True)
        for each in self.breakpoints.by_id.values():
            each.hits = each.reported_hits = 0
        self.tracer.after_fork()

    def configure(self, launch: Json) -> None:
        """A child takes breakpoints unchecked: after an edit and a reload, it still has to run."""
        self.breakpoints.replace(launch["breakpoints"], checked=self.is_child)
        self._only_test = launch.get("only_test", {})
        if place := launch.get("record"):
            self.recorder = Recorder(
                {**place, "id": 0, "checked": self.is_child},
                lambda call: self.channel.send("call", call=call),
            )

    def only_test_of(self, runner: str) -> str | None:
        return self._only_test["id"] if self._only_test.get("runner") == runner else None

    def fail_collection(self, error: BaseException, test: Json) -> None:
        """A file of tests could not be imported."""
        traceback = error.__traceback__
        if any(
            is_project_code(frame.f_code) for frame, _ in error_stack(placed_in_its_file(error))
        ):
            self.post_mortem(error, "test_failure", {"test": {**test, "collecting": True}})
        error.with_traceback(traceback)

    def post_mortem(
        self, error: BaseException, reason: str = "exception", details: Json | None = None
    ) -> None:
        self.steps.pop(get_ident(), None)
        self.changes.keep_only(())
        self.stop(Stop(reason, error_stack(error), error=error, post_mortem=True, details=details))

    def start_step(self, step: Step, thread: int) -> None:
        self.steps[thread] = step
        self.tracer.refresh()

    def stop(self, stop: Stop, still_wanted: Callable[[], bool] = lambda: True) -> bool:
        """Whether it did stop: `still_wanted` is asked after any wait for another thread's stop."""
        thread = get_ident()
        in_helper = thread in helper_threads and stop.thread == thread
        if not self.attached or not stop.stack or thread in self.busy or in_helper:
            return False
        if not self.channel.is_intact():  # Nobody could resume it.
            return False
        self.busy.add(thread)
        try:
            self._take_turn(stop.thread)
            try:
                wanted = self.attached and still_wanted()
                if wanted:
                    self._converse(stop)
                return wanted
            finally:
                self._turn.release()
        finally:
            self.busy.discard(thread)

    def report_breakpoints(self) -> None:
        if news := self.breakpoints.take_news():
            self.channel.send("breakpoints", **news)

    def finish(self) -> None:
        """At exit. It waits for a stopped daemon thread, which would otherwise vanish mid-stop."""
        if self.attached:
            self.busy.add(get_ident())
            with self._turn:
                for each in self.breakpoints.watching:
                    if each.watch and each.watch.problem and not self.is_child:
                        self.output.write_line(each.watch.problem)
                self.report_breakpoints()
                self.detach()

    def detach(self) -> None:
        self.attached = False
        self.steps.clear()
        self.recorder = None
        self.breakpoints.replace(())
        self.tracer.close()
        if self.conversation:
            self.conversation.release()

    def _take_turn(self, thread: int) -> None:
        self._turn.acquire()
        for _ in range(_STEP_PRIORITY_NAPS):
            if thread in self.steps or not self.steps:
                return
            self._turn.release()
            sleep(_NAP_SECONDS)
            self._turn.acquire()

    def _converse(self, stop: Stop) -> None:
        self.pause_wanted = False
        if stop.thread == get_ident():
            self.steps.pop(stop.thread, None)
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _SPARE_FRAMES)
        try:
            if self.test and "test" not in stop.details:
                stop.details["test"] = self.test.describe()
            self.conversation = Conversation(self, stop)
            self.conversation.run()
            self._triggers.resume_from(stop)
        finally:
            self.conversation = None
            self.tracer.refresh()
            if sys.getrecursionlimit() == limit + _SPARE_FRAMES:
                sys.setrecursionlimit(limit)
        if self.awaited_input is not None:
            self.channel.send("waiting_for_input", prompt=self.awaited_input)
