"""Finds the file and the line that a breakpoint means, among the target's own files."""

from __future__ import annotations

import linecache
import os
import re
import sys
from collections.abc import Iterator, Sequence
from types import CodeType

from ..describe.frames import is_library
from ..describe.stored import instance_dict
from ..engine.channel import Refusal
from ..engine.places import _compiled, _walk, check_function, is_named


def loaded_files(stack_files: Sequence[str]) -> list[str]:
    # Through `__dict__`, as reading an attribute would import a lazy module.
    spaces = [_namespace(module) for module in list(sys.modules.values())]
    files = [*stack_files, *(space.get("__file__") for space in spaces)]
    real = (os.path.abspath(file) for file in files if isinstance(file, str))
    return [file for file in dict.fromkeys(real) if os.path.isfile(file)]


def _namespace(module: object) -> dict[str, object]:
    return dict(instance_dict(module))


def find_file(path: str, line: int, text: str | None, loaded: Sequence[str]) -> str:
    """Failing `path`, the file that ends most like it. `text` is what its line must be."""
    if os.path.isfile(path):
        # On one machine, the target may still run a copy, such as an installed one.
        alike = [file for file in loaded if os.path.basename(file) == os.path.basename(path)]
        same = [file for file in loaded if os.path.samefile(file, path)]
        copies = [file for file in alike if linecache.getlines(file) == linecache.getlines(path)]
        return (same or copies or [os.path.abspath(path)])[0]
    parts = [part for part in re.split(r"[\\/]", path) if part not in ("", ".")]
    roots = [os.path.abspath(root) for root in ("", *sys.path) if isinstance(root, str)]
    for start in range(len(parts)):
        suffix = os.path.join(*parts[start:])
        found = [file for file in loaded if file.endswith(os.sep + suffix)]
        found += filter(os.path.isfile, (os.path.join(root, suffix) for root in roots))
        if text is not None:
            found = [file for file in found if linecache.getline(file, line).strip() == text]
        elif start > 0:
            found = [file for file in found if not is_library(file)]
        distinct = list({os.path.realpath(file): file for file in reversed(found)}.values())
        if len(distinct) > 1:
            raise Refusal(f"{path} could be {' or '.join(distinct)} on the target. Give path_map.")
        if distinct:
            return distinct[0]
    raise Refusal(
        f"The target has no file like {path}{'' if text is None else f' with the same line {line}'}"
        ". Give path_map, or the path that the target uses.",
        "not_found",
    )


def find_function(name: str, file: str | None, loaded: Sequence[str]) -> CodeType:
    """`name`, `Class.method` or `module.name`. A module that is named need not be imported yet."""
    check_function(name, file)
    own = (each for each in loaded if not is_library(each))
    found = {
        (os.path.realpath(each), code.co_firstlineno): code
        for each in ([file] if file else [*_named_modules(name), *own])
        if name.rpartition(".")[2] in "".join(linecache.getlines(each))
        for _, code in _walk(_compiled(each))
        if is_named(code, name)
    }
    if len(found) == 1:
        return next(iter(found.values()))
    if found:
        places = ", ".join(f"{each}:{line}" for each, line in found)
        raise Refusal(f"Several functions are named {name}: {places}. Give its module or class.")
    raise Refusal(
        f"The target has loaded no function named {name}. Give its file or module too.", "not_found"
    )


def _named_modules(name: str) -> Iterator[str]:
    parts = name.split(".")
    for end in range(1, len(parts)):
        bases = [os.path.join(root, *parts[:end]) for root in sys.path if isinstance(root, str)]
        files = [
            _namespace(sys.modules.get(".".join(parts[:end]))).get("__file__"),
            *(base + ending for base in bases for ending in (".py", f"{os.sep}__init__.py")),
        ]
        for file in files:
            if isinstance(file, str) and file.endswith(".py") and os.path.isfile(file):
                yield os.path.abspath(file)
                break
