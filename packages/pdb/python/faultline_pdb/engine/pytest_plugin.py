"""Runs pytest in this process, and stops at each failure."""

from __future__ import annotations

import importlib
import sys
from _thread import get_ident
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any, TypeVar

from .debugger import Debugger
from .hooks import Hooks
from .running_test import RunningTest, describe_test, is_selected
from .stacks import error_stack, is_project_code
from .stepping import Step

F = TypeVar("F", bound=Callable[..., object])


def run_pytest(debugger: Debugger, hooks: Hooks, args: list[str], stop_on_entry: bool) -> None:
    try:
        pytest = importlib.import_module("pytest")
    except ModuleNotFoundError as error:
        sys.exit(f"pytest cannot be imported by {sys.executable}: {error}")
    sys.argv = ["pytest", *args]
    sys.exit(int(pytest.main(args, plugins=[_Plugin(debugger, hooks, stop_on_entry)])))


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
        self._is_quiet = False

    @_hook(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, Any, None]:
        if sys.version_info < (3, 12):  # Coverage would take the one trace function from us.
            early_config.known_args_namespace.no_cov = True
        outcome = yield
        error = outcome.excinfo and outcome.excinfo[1]
        if type(error).__name__ == "ConftestImportFailure" and error.__cause__:
            self._debugger.fail_collection(error.__cause__, describe_test("conftest.py", "pytest"))

    @_hook(hookwrapper=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, None, None]:
        options = vars(config.option)
        self._stop_on_entry = self._stop_on_entry or options.get("trace", False)
        # pytest's own prompts would wait on stdin, and xdist's workers are out of our reach.
        options.update(usepdb=False, trace=False)
        if "numprocesses" in options:
            options.update(numprocesses=0, dist="no", distload=False, tx=[])
        # Unless more was asked for, the banner and the progress marks only bury the result.
        self._is_quiet = options.get("verbose") == 0
        if self._is_quiet:
            options.update(verbose=-1)
        yield

    @_hook(trylast=True)
    def pytest_configure(self, config: Any) -> None:
        reporter = config.pluginmanager.getplugin("terminalreporter")
        if self._is_quiet and reporter:
            reporter._show_progress_info = False

    @_hook(hookwrapper=True)
    def pytest_report_teststatus(self) -> Generator[None, Any, None]:
        outcome = yield
        if self._is_quiet and outcome.get_result():
            category, _mark, word = outcome.get_result()
            outcome.force_result((category, "", word))

    @_hook(trylast=True)
    def pytest_collection_modifyitems(self, config: Any, items: list[Any]) -> None:
        if wanted := self._debugger.only_test_of("pytest"):
            # The id of a parameter may differ from run to run.
            chosen = [item for item in items if is_selected(item.nodeid, wanted)] or [
                item for item in items if item.nodeid.partition("[")[0] == wanted.partition("[")[0]
            ]
            if not any(is_selected(item.nodeid, wanted) for item in chosen):
                instead = "its other cases" if chosen else "all tests"
                self._debugger.output.write_line(
                    f"There is no test {wanted} now, so {instead} run."
                )
            if chosen:
                config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
                items[:] = chosen

    def pytest_sessionstart(self, session: Any) -> None:
        self._hooks.renew()
        with suppress(Exception):  # Tells plugins such as pytest-timeout that a test may be held.
            session.config.hook.pytest_enter_pdb(config=session.config, pdb=None)

    @_hook(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, None, None]:
        if sys.version_info < (3, 12):  # A RecursionError in the last test ends all tracing.
            self._debugger.tracer.refresh()
        self._debugger.test = RunningTest(
            item.nodeid,
            "pytest",
            read_captured=lambda: _read_captured(item.config),
            may_fail=item.get_closest_marker("xfail") is not None,
        )
        yield
        self._debugger.test = None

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
        if type(error).__name__ in ("CollectError", "ConftestImportFailure") and error.__cause__:
            error = error.__cause__
        elif type(error).__name__ == "UnexpectedException":  # From a doctest.
            error = error.exc_info[1]
        running = self._debugger.test
        if running and any(error is shown for shown in running.shown_errors):
            return
        captured = "".join(text.rstrip("\n") + "\n" for _, text in report.sections)
        test = describe_test(node.nodeid, "pytest", captured)
        if report.when == "collect":
            self._debugger.fail_collection(error, test)
        # A missing fixture has no frame to look at. pytest's report tells it.
        elif report.when == "call" or any(is_project_code(f.f_code) for f, _ in error_stack(error)):
            self._debugger.post_mortem(error, "test_failure", {"test": test})


def _read_captured(config: Any) -> str:
    with suppress(Exception):  # Capturing may be off.
        return "".join(config.pluginmanager.getplugin("capturemanager").read_global_capture())
    return ""
