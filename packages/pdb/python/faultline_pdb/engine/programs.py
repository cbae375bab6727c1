"""Runs a script or a module as `python` itself would."""

from __future__ import annotations

import builtins
import os
import runpy
import sys
from _thread import get_ident
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType, TracebackType

from .debugger import Debugger
from .stacks import is_ours
from .stepping import Step


def prepare_imports(folder: str, preloaded: frozenset[str]) -> None:
    if not getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, folder)
        unhide_modules(folder, preloaded)


def unhide_modules(folder: str, preloaded: frozenset[str]) -> None:
    """Lets the files in `folder` replace the modules that only we imported."""
    ours = {name.partition(".")[0] for name in sys.modules} - preloaded
    hidden = {
        name
        for name in ours - set(sys.builtin_module_names)
        if os.path.isfile(os.path.join(folder, f"{name}.py"))
        or os.path.isfile(os.path.join(folder, name, "__init__.py"))
    }
    for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
        del sys.modules[name]


def run_script(debugger: Debugger, path: str, args: list[str], stop_on_entry: bool) -> None:
    file = os.path.abspath(path)
    sys.argv = [path, *args]
    main = _fresh_main()
    vars(main).update(__file__=file, __cached__=None, __loader__=SourceFileLoader("__main__", file))
    with open(file, "rb") as source:
        code = compile(source.read(), file, "exec", dont_inherit=True)
    if stop_on_entry:
        debugger.start_step(Step(None, enters=lambda c: c is code, reason="entry"), get_ident())
    exec(code, vars(main))


def run_module(debugger: Debugger, name: str, args: list[str], stop_on_entry: bool) -> None:
    sys.argv = ["-m", *args]
    main = _fresh_main()

    def is_main(code: CodeType) -> bool:
        return code.co_filename == vars(main).get("__file__")

    if stop_on_entry:
        debugger.start_step(Step(None, enters=is_main, reason="entry"), get_ident())
    # What `python -m` calls. The public run_module undoes __main__ while threads may still need it.
    runpy._run_module_as_main(name)  # type: ignore[attr-defined]


def report_crash(error: BaseException) -> None:
    """Prints the traceback as Python would have, without our frames."""
    links: list[TracebackType] = []
    link = error.__traceback__
    while link:
        if not is_ours(link.tb_frame.f_code):
            links.append(link)
        link = link.tb_next
    for each in reversed(links):
        each.tb_next, link = link, each
    sys.excepthook(type(error), error.with_traceback(link), link)


def _fresh_main() -> ModuleType:
    """A real `__main__`, which pickle and multiprocessing look things up in."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    return main
