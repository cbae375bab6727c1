"""Better words for objects that are often met and whose stored attributes say little.

Nothing here is needed for safety: an object that is not listed is not evaluated either.
"""

from __future__ import annotations

import sys
from gc import get_referents
from types import FunctionType, GetSetDescriptorType

from .stored import (
    MISSING,
    class_name,
    error_arguments,
    inherited,
    instance_dict,
    lineage,
    stored_attributes,
    type_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Show = Callable[[object], str]


def familiar_text(value: object, show: Show) -> str | None:
    for name in lineage(type(value)):
        if name in _WRITERS:
            return _WRITERS[name](value, show)
    return None


def familiar_message(error: Any) -> str | None:
    """pydantic's message has the repr of each input, which this leaves out."""
    if "pydantic_core.ValidationError" not in lineage(type(error)):
        return None
    problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
    return "\n".join([f"validation failed for {error.title}", *problems])


def declared_fields(kind: type) -> list[str] | None:
    """Those that a dataclass, an attrs class or a pydantic model lets its repr show."""
    for table in ("__dataclass_fields__", "__pydantic_fields__"):
        if type(fields := inherited(kind, table)) is dict:
            return [name for name, field in fields.items() if field.repr]
    attributes = inherited(kind, "__attrs_attrs__")
    return None if attributes is MISSING else [each.name for each in attributes if each.repr]


def _query_set(value: object, show: Show) -> str:
    stored = instance_dict(value)
    if (rows := stored.get("_result_cache")) is not None:
        return f"<{type_name(value)} {show(rows)}>"
    model: Any = stored.get("model")
    of = f" of {class_name(model)}" if issubclass(type(model), type) else ""
    return f"<{type_name(value)}{of}, not evaluated>"


def _lazy_object(value: object, show: Show) -> str:
    wrapped = instance_dict(value).get("_wrapped", MISSING)
    if type(wrapped) is object:
        return f"<{type_name(value)}, not evaluated>"
    return f"<{type_name(value)}: {show(wrapped)}>"


def _promise(value: object, show: Show) -> str:
    stored = instance_dict(value)
    arguments = stored.get("_args", stored.get("_proxy____args", ()))
    return f"<lazy {', '.join(map(show, arguments))}, not evaluated>"


def _future(value: Any, show: Show) -> str:
    base = sys.modules["_asyncio"].Future
    state = base._state.__get__(value).lower()
    if state != "finished":
        coroutine = f" {show(value.get_coro())}" if type_name(value) == "Task" else ""
        return f"<{type_name(value)} {state}{coroutine}>"
    # Not `exception()`, after which asyncio no longer warns that nobody retrieved it.
    error = base._exception.__get__(value)
    outcome = (
        f"result={show(base._result.__get__(value))}"
        if error is None
        else f"exception={show(error)}"
    )
    return f"<{type_name(value)} finished {outcome}>"


def _error(value: object, show: Show) -> str | None:
    arguments = error_arguments(value) or tuple(filter(None, [familiar_message(value)]))
    return f"{type_name(value)}({', '.join(map(show, arguments))})" if arguments else None


def _row(value: object, show: Show) -> str | None:
    cells = stored_attributes(value).get("_data")
    if cells is None and type(reader := inherited(type(value), "_data")) is GetSetDescriptorType:
        cells = reader.__get__(value)
    return None if cells is None else f"Row{show(cells)}"


def _method(value: Any, show: Show) -> str:
    function = value.__func__
    name = function.__qualname__ if type(function) is FunctionType else "?"
    return f"<bound method {name} of {show(value.__self__)}>"


_WRITERS: dict[str, Callable[[Any, Show], str | None]] = {
    "django.QuerySet": _query_set,
    "django.RawQuerySet": _query_set,
    "django.LazyObject": _lazy_object,
    "django.Promise": _promise,
    "sqlalchemy.Row": _row,
    "_asyncio.Future": _future,
    "builtins.BaseException": _error,
    "builtins.method": _method,
    "builtins.module": lambda value, show: f"<module {show(instance_dict(value).get('__name__'))}>",
    "builtins.type": lambda value, _: type.__repr__(value),
    "builtins.mappingproxy": lambda value, show: f"mappingproxy({show(get_referents(value)[0])})",
}
