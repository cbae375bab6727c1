"""Leads `breakpoint()`, `pdb.set_trace()`, failed tests and crashed threads to the debugger."""

from __future__ import annotations

import sys
import threading
from types import ModuleType, TracebackType

from .channel import Json
from .debugger import Debugger
from .imports import after_import
from .stacks import live_stack
from .stop import Stop
from .unittest_hooks import patch_unittest


class Hooks:
    def __init__(self, debugger: Debugger, launch: Json) -> None:
        self._debugger = debugger
        self._thread_hook: object = None
        if not launch.get("ignore_breakpoint_calls"):
            sys.breakpointhook = self._set_trace
        after_import("pdb", self._patch_pdb)
        after_import("unittest", lambda module: patch_unittest(debugger, module))
        self.renew()

    def renew(self) -> None:
        """pytest puts in hooks of its own, so this is called again after it has."""
        if "pdb" in sys.modules:
            self._patch_pdb(sys.modules["pdb"])
        if threading.excepthook is self._thread_hook:
            return
        previous = threading.excepthook

        def on_thread_crash(crash: threading.ExceptHookArgs) -> None:
            error = crash.exc_value
            if not (error is None or isinstance(error, SystemExit) or self._debugger.is_child):
                self._debugger.post_mortem(error)
            previous(crash)

        threading.excepthook = self._thread_hook = on_thread_crash

    def _patch_pdb(self, module: ModuleType) -> None:
        if hasattr(module, "Pdb"):
            vars(module).update(set_trace=self._set_trace, post_mortem=self._post_mortem)

    def _set_trace(self, *_args: object, header: object = None, **_options: object) -> None:
        if header is not None:
            self._debugger.output.write_line(str(header))
        self._debugger.stop(Stop("breakpoint", live_stack(sys._getframe(1))))

    def _post_mortem(self, t: TracebackType | BaseException | None = None) -> None:
        error = t if isinstance(t, BaseException) else sys.exc_info()[1]
        if isinstance(t, TracebackType) and (error is None or error.__traceback__ is not t):
            error = Exception("only its traceback was given to post_mortem").with_traceback(t)
        if error is None:
            raise ValueError("post_mortem needs a traceback when no exception is being handled")
        self._debugger.post_mortem(error)
