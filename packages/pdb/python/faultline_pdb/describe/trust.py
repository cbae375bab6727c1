"""Which reprs are known to be harmless, and may be called on the real object."""

from __future__ import annotations

import os
import sys
import types
from _weakref import CallableProxyType, ProxyType, ReferenceType
from functools import cache
from gc import get_referents

from .stored import (
    MISSING,
    SCALARS,
    ancestors,
    class_members,
    inherited,
    instance_dict,
    lineage,
    module_of,
    owner_of,
)

_STANDARD_FOLDERS = (os.path.dirname(os.__file__) + os.sep, os.path.join(sys.base_prefix, "DLLs"))
_PACKAGE_FOLDERS = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")
_MAX_HELD = 400
_HEAP_TYPE = 1 << 9
_NEVER_CALLED = ("__init__", "__new__", "__dict__", "__weakref__")
#: Their reprs give a name or a place, and nothing that they hold.
_NAMED = {
    *map(id, (types.FunctionType, types.BuiltinFunctionType, types.CodeType, types.FrameType)),
    *map(id, (types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)),
    id(types.TracebackType),
}
_METHODS = (id(types.FunctionType), id(types.WrapperDescriptorType))
#: These ask an object that they do not hold, or may load on first use.
_FORWARDING = (ReferenceType, ProxyType, CallableProxyType, types.ModuleType)
#: Plain values from libraries: the cells of arrays and tables, addresses and ids.
_VALUES = {
    *("numpy.number", "numpy.bool", "numpy.bool_", "numpy.character", "numpy.dtype"),
    *("numpy.datetime64", "pandas.Timestamp", "pandas.Timedelta", "pandas.Period"),
    *("pandas.Interval", "pandas.NaTType", "pandas.NAType", "torch.dtype", "torch.device"),
    *("httpx.URL", "httpx.Headers", "starlette.URL", "yarl.URL", "sqlalchemy.URL"),
    *("pydantic.AnyUrl", "pydantic_core.Url", "bson.ObjectId"),
}


def is_in_a_package(file: str) -> bool:
    return any(folder in file for folder in _PACKAGE_FOLDERS)


def is_standard(kind: type) -> bool:
    module = module_of(kind)
    if module == "builtins":  # Also the default for a class from an extension or from `exec`.
        return not vars(type)["__flags__"].__get__(kind) & _HEAP_TYPE
    return _origin(module) == "standard"


def is_installed(kind: type) -> bool:
    return _origin(module_of(kind)) == "installed"


def is_from_library(kind: type, base: type) -> bool:
    """`base` is a library's class, which may be outside site-packages, as in a Lambda layer."""
    return module_of(kind).partition(".")[0] == module_of(base).partition(".")[0] or is_installed(
        kind
    )


@cache
def _origin(module: str) -> str:
    package = module.partition(".")[0]
    if package in sys.builtin_module_names:
        return "standard"
    file = instance_dict(sys.modules.get(package)).get("__file__")
    file = file or instance_dict(sys.modules.get(module)).get("__file__")
    if type(file) is not str:
        return "project"
    if is_in_a_package(file):
        return "installed"
    return "standard" if file.startswith(_STANDARD_FOLDERS) else "project"


def has_harmless_repr(value: object) -> bool:
    """The standard library's reprs do nothing but show what the object holds."""
    kind = type(value)
    if id(kind) in _NAMED:
        return True
    return holds_only_data(value) if _shows_what_it_holds(kind) else _is_plain_value(kind)


def holds_only_data(value: object) -> bool:
    """Whether showing all that it holds, at any depth, would run only standard code."""
    seen = {id(value)}
    pending = get_referents(value)
    while pending:
        if len(seen) + len(pending) > _MAX_HELD:
            return False
        held = pending.pop()
        kind = type(held)
        if id(kind) in SCALARS or id(kind) in _NAMED or id(held) in seen:
            continue
        seen.add(id(held))
        if issubclass(kind, type) or _is_opaque(kind):
            continue
        if _shows_what_it_holds(kind) or is_library_error(kind):
            pending += get_referents(held)
        elif not _is_plain_value(kind):
            return False
    return True


def is_library_error(kind: type) -> bool:
    return issubclass(kind, BaseException) and (is_standard(kind) or is_installed(kind))


def _shows_what_it_holds(kind: type) -> bool:
    if is_standard(kind):
        # A mock counts a call of its `__str__`.
        is_mock = id(type(inherited(kind, "__str__"))) not in _METHODS
        return not (is_mock or issubclass(kind, _FORWARDING))
    owner = owner_of(kind, "__repr__")
    if owner is None or owner is object or not is_standard(owner):
        return False
    return module_of(owner) == "enum" or not _overrides_behaviour(kind, owner)


def _overrides_behaviour(kind: type, base: type) -> bool:
    """Whether the repr of `base` could reach code of its subclass."""
    return any(
        name not in _NEVER_CALLED
        for ancestor in ancestors(kind)
        if not is_standard(ancestor)
        for name, member in list(class_members(ancestor).items())
        if inherited(type(member), "__get__") is not MISSING
        if type(member) is not types.FunctionType
        or name.startswith("__")
        or owner_of(base, name) is not None
    )


def _is_opaque(kind: type) -> bool:
    """It shows as its address, and offers no way to its contents."""
    return (
        inherited(kind, "__repr__") is object.__repr__
        and inherited(kind, "__str__") is object.__str__
        and inherited(kind, "__getattr__") is inherited(kind, "__iter__") is MISSING
    )


def _is_plain_value(kind: type) -> bool:
    pairs = zip(lineage(kind), ancestors(kind))
    return any(name in _VALUES and is_from_library(kind, base) for name, base in pairs)
