"""Chooses the runner for a file of tests."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec

from . import programs
from .channel import Json
from .debugger import Debugger
from .hooks import Hooks
from .pytest_plugin import run_pytest


def run_tests(debugger: Debugger, hooks: Hooks, launch: Json) -> None:
    """In the mode `tests` the caller named no runner, so it is the one that the project has."""
    target, args, at_entry = launch["target"], launch["args"], launch["stop_on_entry"]
    is_free = launch["mode"] == "tests"
    manage = _manage_py_above(target) if is_free and not find_spec("pytest_django") else None
    if manage:
        sys.path.insert(0, os.path.dirname(manage))
        label = _module_name(target, os.path.dirname(manage))
        programs.run_script(debugger, manage, ["test", label, *args], at_entry)
    elif is_free and not find_spec("pytest") and _mentions(target, b"TestCase"):
        top = _above_packages(target)
        sys.path.insert(0, top)
        programs.run_module(debugger, "unittest", [_module_name(target, top), *args], at_entry)
    else:
        run_pytest(debugger, hooks, [target, *args] if target else args, at_entry)


def _manage_py_above(file: str) -> str | None:
    folder = os.path.dirname(file)
    manage = os.path.join(folder, "manage.py")
    if os.path.isfile(manage):
        return manage if _mentions(manage, b"DJANGO_SETTINGS_MODULE") else None
    return None if folder in (file, os.getcwd()) else _manage_py_above(folder)


def _above_packages(file: str) -> str:
    folder = os.path.dirname(file)
    is_package = folder != file and os.path.isfile(os.path.join(folder, "__init__.py"))
    return _above_packages(folder) if is_package else folder


def _module_name(file: str, top: str) -> str:
    return os.path.splitext(os.path.relpath(file, top))[0].replace(os.sep, ".")


def _mentions(file: str, word: bytes) -> bool:
    with open(file, "rb") as source:
        return word in source.read()
