"""Changes a module of the standard library once the program imports it.

Importing them all up front would slow every start.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from ..describe.frames import is_library

Patch = Callable[[ModuleType], None]

_patches: dict[str, Patch] = {}


def after_import(name: str, patch: Patch) -> None:
    if name in sys.modules:
        patch(sys.modules[name])
    if not _patches:
        sys.meta_path.insert(0, _Finder())
    _patches[name] = patch


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _patches else None
        if not (spec and spec.origin and isinstance(spec.loader, SourceFileLoader)):
            return None
        if not is_library(spec.origin):  # The project has a module of the same name.
            return None
        spec.loader = _PatchingLoader(name, spec.origin)
        return spec


class _PatchingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _patches[self.name](module)
