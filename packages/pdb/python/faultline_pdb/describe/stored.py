"""What an object has in store, read without running any code of its class.

Even `isinstance`, `vars` and `value.__class__` ask the object, and a proxy answers by evaluating.
"""

from __future__ import annotations

from types import GetSetDescriptorType, MemberDescriptorType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

MISSING: Any = object()

ancestors: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__
class_members: Callable[[type], Mapping[str, Any]] = vars(type)["__dict__"].__get__
class_name: Callable[[type], str] = vars(type)["__name__"].__get__
error_arguments: Callable[[object], tuple[Any, ...]] = vars(BaseException)["args"].__get__
_class_module: Callable[[type], object] = vars(type)["__module__"].__get__

#: By id, as hashing a class asks its metaclass.
SCALARS = frozenset(map(id, (type(None), bool, int, float, complex, str, bytes)))


def type_name(value: object) -> str:
    return class_name(type(value))


def module_of(kind: type) -> str:
    """Empty for a proxy's class, which makes a property even of this."""
    try:
        module = _class_module(kind)
    except AttributeError:
        return ""
    return module if type(module) is str else ""


def owner_of(kind: type, name: str) -> type | None:
    """The class from which `kind` has this member."""
    for ancestor in ancestors(kind):
        if name in class_members(ancestor):
            return ancestor
    return None


def inherited(kind: type, name: str) -> Any:
    owner = owner_of(kind, name)
    return MISSING if owner is None else class_members(owner)[name]


def lineage(kind: type) -> list[str]:
    """Such as `pandas.DataFrame`: package and name, which outlast a move between modules."""
    return [f"{module_of(each).partition('.')[0]}.{class_name(each)}" for each in ancestors(kind)]


def instance_dict(value: object) -> dict[Any, Any]:
    for ancestor in ancestors(type(value)):
        reader = class_members(ancestor).get("__dict__")
        is_slot = type(reader) is MemberDescriptorType
        # A proxy written in C has a getter of its own, which forwards.
        if is_slot or (type(reader) is GetSetDescriptorType and not _forwards(ancestor)):
            found = reader.__get__(value)  # type: ignore[union-attr]
            return found if issubclass(type(found), dict) else {}
    return {}


def _forwards(kind: type) -> bool:
    return type(class_members(kind).get("__class__")) is GetSetDescriptorType


def stored_attributes(value: object) -> dict[str, Any]:
    """Its slots that are filled, and its `__dict__`."""
    found: dict[str, Any] = {}
    for ancestor in ancestors(type(value))[-2::-1]:
        for name, member in list(class_members(ancestor).items()):
            if type(member) is MemberDescriptorType and not name.startswith("__"):
                try:  # noqa: SIM105
                    found[name] = member.__get__(value)
                except (AttributeError, TypeError):
                    pass
    found.update(pair for pair in list(dict.items(instance_dict(value))) if type(pair[0]) is str)
    return found
