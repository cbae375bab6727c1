"""Breakpoints on exceptions, which stop even where the program goes on to catch one."""

from __future__ import annotations

from types import FrameType

from ..describe.errors import traceback_entries
from .channel import Refusal
from .stacks import is_launcher, is_ours, is_project_code, package_of

ESCAPES_PROJECT = "escapes_project"

#: Loops and awaits end with these, so they count only when asked for by their own names.
ENDS_OF_ITERATION = (StopIteration, StopAsyncIteration, GeneratorExit)
_ALIASES = {"IOError": "OSError", "EnvironmentError": "OSError"}
#: These only pass a call on, so whoever called them is the real caller.
_WRAPPERS = frozenset({"contextlib", "functools"})
#: The way in which each of these methods answers "no".
_ANSWERS: dict[str, type[Exception]] = {
    "__getattr__": AttributeError,
    "__getattribute__": AttributeError,
    "__getitem__": LookupError,
    "__missing__": LookupError,
}


def check_name(name: str) -> None:
    if not all(part.isidentifier() for part in name.split(".")):
        raise Refusal(f"{name!r} is not the name of an exception, nor {ESCAPES_PROJECT}.")
    if name == "RecursionError":
        raise Refusal(
            "A full stack has no room for a stop. An uncaught RecursionError stops anyway."
        )


def is_named(error: BaseException, name: str) -> bool:
    """By its class or a base. `requests.Timeout` fits `requests.exceptions.Timeout` too."""
    *packages, class_name = name.split(".")
    kinds = type(error).__mro__[: 1 if isinstance(error, ENDS_OF_ITERATION) else None]
    return any(_fits(kind, packages, _ALIASES.get(class_name, class_name)) for kind in kinds)


def _fits(kind: type, packages: list[str], class_name: str) -> bool:
    path = iter(f"{kind.__module__}.{kind.__qualname__}".split("."))
    return kind.__name__ == class_name and (
        kind.__module__ == "builtins" or all(package in path for package in packages)
    )


def enters_project(frame: FrameType, error: BaseException) -> bool:
    """Whether `frame` is the first of the project's that the error has reached."""
    return is_project_code(frame.f_code) and not any(
        is_project_code(passed.f_code) for passed, _ in traceback_entries(error)[1:]
    )


def framework_reached(frame: FrameType, error: BaseException) -> str | None:
    """The package that an error goes to from `frame`, when it first leaves the project."""
    if not is_project_code(frame.f_code) or not isinstance(error, Exception):
        return None
    if isinstance(error, (*ENDS_OF_ITERATION, _ANSWERS.get(frame.f_code.co_name, StopIteration))):
        return None
    caller = frame.f_back
    while caller and _is_wrapper(caller):
        caller = caller.f_back
    if caller is None or not _is_framework(caller) or _has_escaped(error):
        return None
    return package_of(caller)


def _has_escaped(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback_entries(error) if not _is_wrapper(frame)]
    return any(
        _is_framework(caller) and is_project_code(callee.f_code)
        for caller, callee in zip(frames, frames[1:])
    )


def _is_wrapper(frame: FrameType) -> bool:
    if is_project_code(frame.f_code):
        return False
    return package_of(frame) in _WRAPPERS or frame.f_code.co_filename == "<string>"


def _is_framework(frame: FrameType) -> bool:
    """What reaches a launcher is a crash or a failed test, which stops by itself."""
    return not (is_project_code(frame.f_code) or is_ours(frame.f_code) or is_launcher(frame))
