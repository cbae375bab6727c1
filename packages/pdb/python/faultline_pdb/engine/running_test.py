"""The test that is running, under any test runner."""

from __future__ import annotations

from collections.abc import Callable

from ..describe.cutting import cut_point
from .channel import Json

_MAX_CAPTURED = 2000


class RunningTest:
    def __init__(
        self,
        name: str,
        runner: str,
        *,
        read_captured: Callable[[], str] = str,
        may_fail: bool = False,
    ) -> None:
        self.name = name
        self.runner = runner
        #: Only its runner can tell whether an exception is a failure, as with `xfail`.
        self.may_fail = may_fail
        #: A unittest failure stops before tearDown, and pytest then reports it again.
        self.shown_errors: list[BaseException] = []
        self._read_captured = read_captured

    def describe(self) -> Json:
        """With what it has printed since the last stop, which its runner is holding back."""
        return describe_test(self.name, self.runner, self._read_captured())


def describe_test(name: str, runner: str, captured: str = "") -> Json:
    test = {"id": name, "runner": runner}
    if len(captured) > _MAX_CAPTURED:
        start = cut_point(captured, len(captured) - _MAX_CAPTURED)
        # A secret is known by its name, so the cut does not come between them.
        line_start = captured.rfind("\n", max(start - _MAX_CAPTURED, 0), start) + 1
        captured = "…" + captured[line_start or start :]
    if captured.strip():
        test["captured_output"] = captured
    return test


def is_selected(name: str, wanted: str) -> bool:
    """Whether a test is the wanted one, or is inside that class or module."""
    return name == wanted or name.startswith((f"{wanted}.", f"{wanted}::"))
