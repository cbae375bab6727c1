"""Where in a file or a code object a breakpoint can be."""

from __future__ import annotations

import dis
import linecache
import os
import sys
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from io import FileIO
from os.path import abspath, realpath
from types import CodeType, FrameType
from typing import Any

from ..describe.stored import ancestors, class_name, owner_of
from .channel import Refusal

_IS_FUNCTION = 0x2  # CO_NEWLOCALS, which modules and class bodies lack.
_HAS_VARARGS, _HAS_KEYWORDS, _IS_GENERATOR = 0x4, 0x8, 0x20
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


@cache
def canonical(file: str) -> str:
    return file if file.startswith("<") else os.path.normcase(realpath(file))


def lines_of(code: CodeType) -> set[int]:
    return {line for _, line in dis.findlinestarts(code) if line}


def breakable_lines(code: CodeType) -> set[int]:
    """A comprehension's first line is left to the code around it, which stops there only once."""
    return lines_of(code) - {code.co_firstlineno if code.co_name in _COMPREHENSIONS else 0}


def parameters_of(code: CodeType) -> tuple[str, ...]:
    starred = bool(code.co_flags & _HAS_VARARGS) + bool(code.co_flags & _HAS_KEYWORDS)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]


def is_generator(code: CodeType) -> bool:
    return bool(code.co_flags & _IS_GENERATOR)


def first_body_line(code: CodeType) -> int:
    if sys.version_info >= (3, 11):
        started = False
        for instruction in dis.get_instructions(code):
            if started and instruction.positions and instruction.positions.lineno:
                return instruction.positions.lineno
            started = started or instruction.opname == "RESUME"
    return next((line for _, line in dis.findlinestarts(code) if line), code.co_firstlineno)


def is_named(code: CodeType, function: str) -> bool:
    """Whether `function` is the end of the code's path: `name`, `Class.name` or `module.name`."""
    parts = function.split(".")
    if code.co_name != parts[-1] or not code.co_flags & _IS_FUNCTION:
        return False
    if len(parts) == 1:
        return True
    module = os.path.splitext(abspath(code.co_filename))[0].split(os.sep)
    if module[-1] == "__init__":
        module.pop()
    names = _qualified_name(code).replace(".<locals>", "").split(".")
    return parts in ([*module, *names][-len(parts) :], ["__main__", *names])


def is_inherited(frame: FrameType, function: str) -> bool:
    """Whether the frame runs the method that the class in `Class.method` has from a base."""
    code = frame.f_code
    receiver = frame.f_locals.get(code.co_varnames[0])
    kind: Any = receiver if issubclass(type(receiver), type) else type(receiver)
    named = (each for each in ancestors(kind) if class_name(each) == function.split(".")[-2])
    child = next(named, None)
    owner = None if child is None else owner_of(child, code.co_name)
    if owner is None or owner is child:
        return False
    return is_named(code, f"{class_name(owner)}.{code.co_name}")


def _qualified_name(code: CodeType) -> str:
    if sys.version_info >= (3, 11):
        return code.co_qualname
    else:
        return _names_in(code.co_filename).get((code.co_name, code.co_firstlineno), code.co_name)


@lru_cache(maxsize=64)
def _names_in(file: str) -> dict[tuple[str, int], str]:
    try:
        return {(code.co_name, code.co_firstlineno): name for name, code in _walk(_compiled(file))}
    except Refusal:
        return {}


def _walk(code: CodeType, name: str = "") -> Iterator[tuple[str, CodeType]]:
    yield name, code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk(constant, f"{name}.{constant.co_name}".lstrip("."))


def _compiled(file: str) -> CodeType:
    try:
        with FileIO(file) as source, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(source.read(), file, "exec", dont_inherit=True)
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.", "not_found") from None
    except (SyntaxError, ValueError) as error:
        raise Refusal(f"{file} does not compile: {type(error).__name__}: {error}.") from None


def check_line(file: str, line: int) -> None:
    valid = {number for _, code in _walk(_compiled(file)) for number in lines_of(code)}
    if line in valid:
        return
    if not valid:
        raise Refusal(f"{file} has no code.")
    # Of two as near, the later: a comment or an `else:` belongs to what follows it.
    nearest = min(valid, key=lambda number: (abs(number - line), -number))
    text = linecache.getline(file, nearest).strip()
    raise Refusal(
        f"Line {line} of {file} has no code to stop at. The nearest valid line is {nearest}: {text}"
    )


def check_function(function: str, file: str | None) -> None:
    """Without a file it may be in a module yet to be imported, so only its form counts."""
    if not all(part.isidentifier() for part in function.split(".")):
        raise Refusal(f"{function!r} is not a function name such as name or Class.method.")
    owner = function.split(".")[-2:-1]  # A class, which may inherit it.
    defined = _walk(_compiled(file)) if file else ()
    if file and not any(is_named(code, function) or [code.co_name] == owner for _, code in defined):
        raise Refusal(f"{file} defines no function {function}.", "not_found")
