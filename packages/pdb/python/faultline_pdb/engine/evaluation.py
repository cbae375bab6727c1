"""Expressions and statements in a frame of the program."""

from __future__ import annotations

import ast
import sys
import textwrap
from types import CodeType, FrameType
from typing import Any

from ..describe.errors import exception_message
from .awaiting import awaited
from .channel import Refusal

_FILE = "<debugger>"
_MISSING = object()
_HAS_AWAIT = 0x80  # CO_COROUTINE


def error_line(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else exception_message(error)
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def compile_expression(source: str) -> CodeType:
    try:
        return _compile(source.strip(), "eval")
    except (SyntaxError, ValueError) as error:
        raise Refusal(f"{source!r} is not a Python expression: {error_line(error)}") from None


def evaluate(code: CodeType, frame: FrameType) -> Any:
    # A lambda or a generator expression sees only globals, so the locals have to be among them.
    if any(isinstance(constant, CodeType) for constant in code.co_consts):
        return _eval(code, {**frame.f_globals, **frame.f_locals})
    return _eval(code, frame.f_globals, frame.f_locals)


def execute(source: str, frame: FrameType) -> object:
    """Runs statements, keeps what they assign, and returns the value of a final expression."""
    module = ast.parse(textwrap.dedent(source), _FILE)
    if frame.f_locals is frame.f_globals:
        return _run(module, frame.f_globals)
    declared = {name for node in module.body if isinstance(node, ast.Global) for name in node.names}
    before = {**frame.f_globals, **frame.f_locals}
    namespace = dict(before)
    try:
        return _run(module, namespace)
    finally:
        _write_back(frame, before, namespace, declared)


def _run(module: ast.Module, namespace: dict[str, Any]) -> object:
    last = module.body[-1] if module.body else None
    if isinstance(last, ast.Expr):
        module.body.pop()
    _eval(_compile(module, "exec"), namespace)
    if not isinstance(last, ast.Expr):
        return None
    return _eval(_compile(ast.Expression(last.value), "eval"), namespace)


def _compile(source: str | ast.Module | ast.Expression, mode: str) -> CodeType:
    code: CodeType = compile(source, _FILE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code


def _eval(code: CodeType, *namespaces: Any) -> Any:
    result = eval(code, *namespaces)
    return awaited(result) if code.co_flags & _HAS_AWAIT else result


def _write_back(
    frame: FrameType, before: dict[str, Any], after: dict[str, Any], declared_global: set[str]
) -> None:
    changed = [
        name
        for name in {**before, **after}
        if before.get(name, _MISSING) is not after.get(name, _MISSING)
    ]
    if not changed:
        return
    local_names = frame.f_locals
    for name in changed:
        # A local that hid a global would show the new value, while the program kept the old.
        is_global = name in declared_global or (
            name in frame.f_globals
            and not _is_local(name, frame.f_code)
            and name not in local_names
        )
        owner = frame.f_globals if is_global else local_names
        if name in after:
            owner[name] = after[name]
        else:
            del owner[name]
    if sys.version_info < (3, 13):
        import ctypes

        # Until 3.13 f_locals is a copy, which the next read would overwrite.
        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), ctypes.c_int(1))


def _is_local(name: str, code: CodeType) -> bool:
    return name in code.co_varnames or name in code.co_cellvars or name in code.co_freevars
