"""Stops at a failure of a `unittest.TestCase` before its tearDown, whatever runs it."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager
from types import ModuleType, TracebackType
from typing import Any

from .debugger import Debugger
from .running_test import RunningTest, describe_test, is_selected
from .stacks import error_stack

#: How unittest and pytest leave a test that has not failed.
_NOT_FAILURES = {"SkipTest", "_ShouldStop", "Skipped", "XFailed", "Exit", "KeyboardInterrupt"}


def patch_unittest(debugger: Debugger, unittest: ModuleType) -> None:
    """It has no hook for this, and reports a failure only after cleaning up."""
    import_errors = _keep_import_errors(unittest.loader)
    outcome = unittest.case._Outcome
    execute_part = outcome.testPartExecutor

    def watch_part(self: Any, case: Any, *args: Any, **options: Any) -> _Part:
        inner = execute_part(self, case, *args, **options)
        return _Part(debugger, inner, self, case, import_errors.get(id(case)))

    outcome.testPartExecutor = watch_part
    _watch_suites(debugger, unittest.TestSuite)


class _Part:
    """Around setUp, the test, a subTest, tearDown or a cleanup.

    A generator in its place would add frames to the traceback that unittest prints.
    """

    def __init__(
        self,
        debugger: Debugger,
        inner: AbstractContextManager[None],
        outcome: Any,
        case: Any,
        import_error: BaseException | None,
    ) -> None:
        self._debugger = debugger
        self._inner = inner
        self._outcome = outcome
        self._import_error = import_error
        self._outer_test = debugger.test
        name = case._testMethodName if import_error else case.id()
        self._test = debugger.test or RunningTest(name, "unittest")

    def __enter__(self) -> None:
        self._debugger.test = self._test
        self._inner.__enter__()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool | None:
        test = self._test
        is_expected = self._outcome.expecting_failure or test.may_fail
        if self._import_error:
            if error:
                self._debugger.fail_collection(self._import_error, test.describe())
        elif error and _is_failure(error) and not is_expected:
            test.shown_errors.append(error)
            self._debugger.post_mortem(error, "test_failure")
        self._debugger.test = self._outer_test
        return self._inner.__exit__(kind, error, traceback)


def _is_failure(error: BaseException) -> bool:
    return _NOT_FAILURES.isdisjoint(kind.__name__ for kind in type(error).__mro__)


def _keep_import_errors(loader: Any) -> dict[int, BaseException]:
    """A module that cannot be imported becomes a test that fails with only the error's text."""
    errors: dict[int, BaseException] = {}
    kept_cases: list[object] = []  # So that their ids stay theirs.
    make_test = loader._make_failed_import_test

    def make_and_keep(*args: Any) -> Any:
        made, error = make_test(*args), sys.exc_info()[1]
        if error:
            kept_cases.extend(made[0])
            errors.update((id(case), error) for case in made[0])
        return made

    loader._make_failed_import_test = make_and_keep
    return errors


def _watch_suites(debugger: Debugger, suite: Any) -> None:
    add_error, each_test, run = suite._addClassOrModuleLevelException, suite.__iter__, suite.run

    def stop_and_add(self: Any, result: Any, error: BaseException, name: str, *rest: Any) -> None:
        """`name` is such as `setUpClass (shop.tests.CartTests)`."""
        if _is_failure(error) and error_stack(error):
            test = describe_test(name.partition("(")[2].rstrip(")"), "unittest")
            debugger.post_mortem(error, "test_failure", {"test": test})
        add_error(self, result, error, name, *rest)

    def run_selected(self: Any, *args: Any, **options: Any) -> Any:
        if wanted := debugger.only_test_of("unittest"):
            self._tests = [each for each in each_test(self) if _is_kept(each, wanted)]
        return run(self, *args, **options)

    suite._addClassOrModuleLevelException = stop_and_add
    if debugger.only_test_of("unittest"):
        suite.run = run_selected


def _is_kept(test: Any, wanted: str) -> bool:
    """A suite chooses among its own tests. A module that no longer imports has to be told of."""
    if not hasattr(test, "id"):
        return True
    return is_selected(test.id(), wanted) or type(test).__name__ == "_FailedTest"
