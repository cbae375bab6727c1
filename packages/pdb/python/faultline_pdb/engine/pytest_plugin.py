"""Runs pytest in this process, and stops at each failure."""

from __future__ import annotations

import importlib
import sys
from _thread import get_ident
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any, TypeVar

from ..describe.values import cut_point
from .channel import Json
from .debugger import Debugger
from .hooks import Hooks
from .stacks import error_stack, is_project_code
from .stepping import Step

F = TypeVar("F", bound=Callable[..., object])

_MAX_CAPTURED = 2000


def run_pytest(debugger: Debugger, hooks: Hooks, args: list[str], stop_on_entry: bool) -> None:
    try:
        pytest = importlib.import_module("pytest")
    except ModuleNotFoundError as error:
        sys.exit(f"pytest cannot be imported by {sys.executable}: {error}")
    sys.argv = ["pytest", *args]
    plugin = _Plugin(debugger, hooks, stop_on_entry)
    debugger.context = plugin.describe_test
    sys.exit(int(pytest.main(args, plugins=[plugin])))


def _hook(**options: bool) -> Callable[[F], F]:
    """What `pytest.hookimpl` does, without needing pytest at import."""

    def mark(method: F) -> F:
        vars(method)["pytest_impl"] = options
        return method

    return mark


class _Plugin:
    def __init__(self, debugger: Debugger, hooks: Hooks, stop_on_entry: bool) -> None:
        self._debugger = debugger
        self._hooks = hooks
        self._stop_on_entry = stop_on_entry
        self._test: Any = None

    @_hook(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, None, None]:
        if sys.version_info < (3, 12):  # Coverage would take the one trace function from us.
            early_config.known_args_namespace.no_cov = True
        yield

    @_hook(hookwrapper=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, None, None]:
        options = vars(config.option)
        self._stop_on_entry = self._stop_on_entry or options.get("trace", False)
        # pytest's own prompts would wait on stdin, and xdist's workers are out of our reach.
        options.update(usepdb=False, trace=False)
        if "numprocesses" in options:
            options.update(numprocesses=0, dist="no", distload=False, tx=[])
        yield

    def pytest_sessionstart(self, session: Any) -> None:
        self._hooks.renew()
        with suppress(Exception):  # Tells plugins such as pytest-timeout that a test may be held.
            session.config.hook.pytest_enter_pdb(config=session.config, pdb=None)

    @_hook(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, None, None]:
        if sys.version_info < (3, 12):  # A RecursionError in the last test ends all tracing.
            self._debugger.tracer.refresh()
        self._test = item
        yield
        self._test = None

    @_hook(tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> None:
        self._hooks.renew()
        function: Any = getattr(item, "function", None)
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        code = getattr(function, "__code__", None)
        if self._stop_on_entry and code:
            step = Step(None, enters=lambda entered: entered is code, reason="entry")
            self._debugger.start_step(step, get_ident())

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        error = call.excinfo.value
        if type(error).__name__ == "CollectError" and error.__cause__:
            error = error.__cause__
        elif type(error).__name__ == "UnexpectedException":  # From a doctest.
            error = error.exc_info[1]
        # A missing fixture or a syntax error has no frame to look at. pytest's report tells it.
        if any(is_project_code(frame.f_code) for frame, _ in error_stack(error)) or (
            report.when == "call"
        ):
            captured = "".join(text.rstrip("\n") + "\n" for _, text in report.sections)
            self._debugger.post_mortem(error, "test_failure", _test_details(node, captured))

    def describe_test(self) -> Json:
        """With what the test has printed since the last stop, which pytest is holding back."""
        if self._test is None:
            return {}
        captured = ""
        with suppress(Exception):  # Capturing may be off.
            capture = self._test.config.pluginmanager.getplugin("capturemanager")
            captured = "".join(capture.read_global_capture())
        return _test_details(self._test, captured)


def _test_details(node: Any, captured: str) -> Json:
    test = {"id": node.nodeid}
    if len(captured) > _MAX_CAPTURED:
        start = cut_point(captured, len(captured) - _MAX_CAPTURED)
        # A secret is known by its name, so the cut does not come between them.
        line_start = captured.rfind("\n", max(start - _MAX_CAPTURED, 0), start) + 1
        captured = "…" + captured[line_start or start :]
    if captured.strip():
        test["captured_output"] = captured
    return {"test": test}
