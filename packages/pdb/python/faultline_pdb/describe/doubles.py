"""Runs a `__repr__` or `__str__` of the program where it can have no effect.

The method gets a double in place of its object, and doubles for its globals. A double gives out
copies of stored data and more doubles, and runs methods and properties in the same way. So the code
never holds anything of the program's that it could change, or ask for a query. Whatever a double
cannot do truthfully raises, and the caller then shows the object in another way.
"""

from __future__ import annotations

import builtins
import types
from functools import lru_cache
from opcode import opmap

from .stored import (
    MISSING,
    SCALARS,
    ancestors,
    class_members,
    error_arguments,
    inherited,
    instance_dict,
    module_of,
    owner_of,
)
from .trust import has_harmless_repr, is_standard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MAX_STEPS = 2000
_MAX_COPIED = 100
_PURE_NAMES = """abs all any bin bool bytes chr dict divmod enumerate filter float format
    frozenset getattr hasattr hex int iter len list map max min next oct ord range repr reversed
    round set sorted str sum tuple zip""".split()  # noqa: SIM905
_PURE = {name: getattr(builtins, name) for name in _PURE_NAMES}
_PURE_IDS = frozenset(map(id, _PURE.values()))
_COPIED = frozenset(map(id, (list, tuple, set, frozenset, dict)))
_SIZED = (list, tuple, set, frozenset, dict, str, bytes)
_PLAIN_LOOK_UP = ("builtins", "types", "collections")
#: An import gives the real module, and a handler would take our refusal for the object's answer.
_FORBIDDEN = frozenset(
    opmap[name]
    for name in ("IMPORT_NAME", "PUSH_EXC_INFO", "SETUP_FINALLY", "SETUP_WITH")
    if name in opmap
)


class Refused(Exception):
    """The code needs the real object."""


@lru_cache(maxsize=1024)
def _names_used(code: types.CodeType) -> frozenset[str] | None:
    """None for code that must not run."""
    if not _FORBIDDEN.isdisjoint(code.co_code[::2]):
        return None
    names = frozenset(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            inner = _names_used(constant)
            if inner is None:
                return None
            names |= inner
    return names


def can_rehearse(method: object) -> bool:
    return type(method) is types.FunctionType and _names_used(method.__code__) is not None


class Rehearsal:
    """One run on doubles. `show` gives the repr of an object that the code meets."""

    def __init__(self, show: Callable[[object], str]) -> None:
        self.show = show
        self._steps = 0
        #: With the real object, so that its id stays its own. One double each keeps `is` true.
        self._doubles: dict[int, tuple[object, Any]] = {}

    def call(self, value: object, method: str, *arguments: object) -> Any:
        return self._bound(inherited(type(value), method), value)(*arguments)

    def text(self, value: object) -> str:
        """What `str` gives."""
        kind = type(value)
        method = inherited(kind, "__str__")
        if method is object.__str__:
            return self.show(value)
        if _gives_arguments(method):
            return self._error_text(value)
        if method is str.__str__ or id(kind) in SCALARS or has_harmless_repr(value):
            return str(value)
        return str(self.call(value, "__str__"))

    def double(self, value: Any) -> Any:
        kind = type(value)
        if id(kind) in SCALARS or id(value) in _PURE_IDS:
            return value
        if id(value) not in self._doubles:
            self._step()
            # Entered first, for a container that holds itself.
            self._doubles[id(value)] = value, _Double(self, value)
            if id(kind) in _COPIED and len(value) <= _MAX_COPIED:
                parts = list(value.items()) if kind is dict else list(value)
                copy = kind(
                    (self.double(part[0]), self.double(part[1]))
                    if kind is dict
                    else self.double(part)
                    for part in parts
                )
                self._doubles[id(value)] = value, copy
        return self._doubles[id(value)][1]

    def attribute(self, value: Any, name: str) -> Any:
        """Python's own order of look-up."""
        self._step()
        kind = type(value)
        getter = owner_of(kind, "__getattribute__")
        if getter is None or not is_standard(getter) or module_of(getter) not in _PLAIN_LOOK_UP:
            raise Refused
        member = inherited(kind, name)
        if member is not MISSING and inherited(type(member), "__set__") is not MISSING:
            return self._bound(member, value)
        if issubclass(kind, type):
            if (own := inherited(value, name)) is not MISSING:
                return self._of_class(own, value)
        elif (own := dict.get(instance_dict(value), name, MISSING)) is not MISSING:
            return self.double(own)
        if member is not MISSING:
            return self._bound(member, value)
        if getter is not object or inherited(kind, "__getattr__") is not MISSING:
            raise Refused
        raise AttributeError(name)

    def run(self, function: Any, *arguments: Any, **keywords: Any) -> Any:
        """The arguments are doubles already."""
        self._step()
        if type(function) is types.MethodType:
            return self.run(
                function.__func__, self.double(function.__self__), *arguments, **keywords
            )
        names = _names_used(function.__code__) if type(function) is types.FunctionType else None
        if names is None:
            raise Refused
        code, real_globals = function.__code__, function.__globals__
        cells = dict(zip(code.co_freevars, (c.cell_contents for c in function.__closure__ or ())))
        scope = {name: self.double(real_globals[name]) for name in names if name in real_globals}
        scope["__builtins__"] = {
            **_PURE,
            "id": lambda value: id(_real(value)),
            "type": lambda value: self.double(type(_real(value))),
            "vars": lambda value: value.__dict__,
            "isinstance": _is_instance,
            "super": lambda: _Parent(self, (_real(arguments[0]), cells["__class__"])),
        }
        closure = tuple(types.CellType(self.double(content)) for content in cells.values())
        copy = types.FunctionType(code, scope, None, self.double(function.__defaults__), closure)
        copy.__kwdefaults__ = self.double(function.__kwdefaults__)
        return copy(*arguments, **keywords)

    def from_parent(self, value: object, child: type, name: str) -> Any:
        line = ancestors(type(value))
        after = [id(each) for each in line].index(id(child)) + 1
        member = next(
            class_members(each)[name] for each in line[after:] if name in class_members(each)
        )
        if _gives_arguments(member):
            return lambda: self._error_text(value)
        return self._bound(member, value)

    def _bound(self, member: Any, value: object) -> Any:
        kind = type(member)
        if kind is types.FunctionType:
            return lambda *given, **named: self.run(member, self.double(value), *given, **named)
        if kind is property or issubclass(kind, types.DynamicClassAttribute):
            return self.run(member.fget, self.double(value))
        if kind is types.MemberDescriptorType:
            return self.double(member.__get__(value))
        if kind is types.GetSetDescriptorType:
            if member.__name__ == "__dict__":
                return self.double(instance_dict(value))
            if member.__objclass__ in (object, type, BaseException):
                return self.double(member.__get__(value))
        return self._of_class(member, type(value))

    def _of_class(self, member: Any, kind: type) -> Any:
        if type(member) is staticmethod:
            return self.double(member.__func__)
        if type(member) is classmethod:
            return self._bound(member.__func__, kind)
        is_descriptor = inherited(type(member), "__get__") is not MISSING
        if member is MISSING or (is_descriptor and type(member) is not types.FunctionType):
            raise Refused
        return self.double(member)

    def _error_text(self, error: object) -> str:
        arguments = error_arguments(error)
        if len(arguments) == 1:
            return self.text(arguments[0])
        return self.show(arguments) if arguments else ""

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise Refused


class _StandIn:
    __slots__ = ("held",)

    def __init__(self, rehearsal: Rehearsal, value: object) -> None:
        object.__setattr__(self, "held", (rehearsal, value))

    def __setattr__(self, name: str, value: object) -> None:
        raise Refused


_held: Callable[[_StandIn], tuple[Rehearsal, Any]] = vars(_StandIn)["held"].__get__


class _Parent(_StandIn):
    """What `super()` gives."""

    def __getattribute__(self, name: str) -> Any:
        rehearsal, (value, child) = _held(self)
        return rehearsal.from_parent(value, child, name)


class _Double(_StandIn):
    """An operation that it lacks raises TypeError, which ends the rehearsal as a refusal does."""

    def __getattribute__(self, name: str) -> Any:
        rehearsal, value = _held(self)
        return rehearsal.attribute(value, name)

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        rehearsal, value = _held(self)
        return rehearsal.run(value, *arguments, **keywords)

    def __repr__(self) -> str:
        rehearsal, value = _held(self)
        return rehearsal.show(value)

    def __str__(self) -> str:
        rehearsal, value = _held(self)
        return rehearsal.text(value)

    def __format__(self, spec: str) -> str:
        rehearsal, value = _held(self)
        if inherited(type(value), "__format__") is object.__format__ and not spec:
            return rehearsal.text(value)
        if has_harmless_repr(value):
            return format(value, spec)
        return str(rehearsal.call(value, "__format__", spec))

    def __len__(self) -> int:
        rehearsal, value = _held(self)
        if any(owner_of(type(value), "__len__") is kind for kind in _SIZED):
            return len(value)
        return int(rehearsal.call(value, "__len__"))

    def __bool__(self) -> bool:
        rehearsal, value = _held(self)
        if inherited(type(value), "__bool__") is not MISSING:
            return bool(rehearsal.call(value, "__bool__"))
        return inherited(type(value), "__len__") is MISSING or len(self) > 0

    def __eq__(self, other: object) -> bool:
        if any(
            inherited(type(_real(side)), "__eq__") is not object.__eq__ for side in (self, other)
        ):
            raise Refused
        return self is other

    def __hash__(self) -> int:
        if inherited(type(_real(self)), "__eq__") is not object.__eq__:
            raise Refused
        return id(self)


def _gives_arguments(method: object) -> bool:
    """Whether it is the plain `__str__` of exceptions, of which some classes have a copy."""
    return any(method is kind.__str__ for kind in (BaseException, AttributeError, NameError))


def _real(value: object) -> Any:
    return _held(value)[1] if type(value) is _Double else value


def _is_instance(value: object, wanted: object) -> bool:
    if type(wanted) is tuple:
        return any(_is_instance(value, each) for each in wanted)
    kind, wanted_kind = type(_real(value)), _real(wanted)
    asks_class = owner_of(type(wanted_kind), "__instancecheck__") is not type
    if asks_class or owner_of(kind, "__class__") is not object:
        raise Refused
    return any(each is wanted_kind for each in ancestors(kind))
