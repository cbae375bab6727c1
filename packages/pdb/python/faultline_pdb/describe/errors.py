"""An exception with its causes, its contexts and the members of its groups."""

from __future__ import annotations

from .familiar import familiar_message
from .stored import error_arguments, lineage, module_of, owner_of, stored_attributes
from .trust import holds_only_data, is_library_error
from .values import Reprs, shorten, type_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .frames import Entry
    from .values import Json

    #: An exception, and how it belongs to the one before it.
    Related = tuple[BaseException, str | None]

_MAX_EXCEPTIONS = 20
_MESSAGE_WIDTH = 1000


def traceback_entries(error: BaseException) -> list[Entry]:
    entries: list[Entry] = []
    link = error.__traceback__
    while link:
        entries.append((link.tb_frame, link.tb_lineno or link.tb_frame.f_code.co_firstlineno))
        link = link.tb_next
    return entries


def related_exceptions(error: BaseException) -> list[Related]:
    """`error` comes first, and each exception is followed by those that belong to it."""
    found: list[Related] = []
    pending: list[Related] = [(error, None)]
    while pending and len(found) < _MAX_EXCEPTIONS:
        current, relation = pending.pop()
        if any(current is seen for seen, _ in found):
            continue
        found.append((current, relation))
        if current.__cause__ is not None:
            pending.append((current.__cause__, "cause"))
        elif current.__context__ is not None and not current.__suppress_context__:
            pending.append((current.__context__, "context"))
        pending.extend((member, "member") for member in reversed(_members(current)))
    return found


def _members(error: BaseException) -> Sequence[BaseException]:
    # By name, so that the backport for Python 3.10 and older counts too.
    grouped = any(name.endswith(".BaseExceptionGroup") for name in lineage(type(error)))
    return getattr(error, "exceptions", ()) if grouped else ()


def exception_message(error: BaseException, reprs: Reprs | None = None) -> str:
    """What `str` gives, or else what the exception holds, if `str` might evaluate something."""
    return shorten(_message(error, reprs or Reprs()), _MESSAGE_WIDTH)


def _message(error: BaseException, reprs: Reprs, depth: int = 0) -> str:
    kind, arguments = type(error), error_arguments(error)
    stored = stored_attributes(error)
    writer = owner_of(kind, "__str__") or kind
    # The built-in ones read nothing but these, whatever else the exception holds.
    is_built_in = module_of(writer) == "builtins"
    read = [arguments, *map(stored.get, ("filename", "filename2", "msg"))] if is_built_in else error
    if is_library_error(writer) and holds_only_data(read):
        return reprs.guarded(str, error)
    wraps = len(arguments) == 1 and issubclass(type(arguments[0]), BaseException)
    if wraps and writer is BaseException and depth < _MAX_EXCEPTIONS:
        return _message(arguments[0], reprs, depth + 1)
    text = familiar_message(error)
    if text is None:
        text = reprs.rehearsed(error, lambda run: run.text(error), _MESSAGE_WIDTH)
    return _held_text(error, reprs) if text is None else text


def _held_text(error: BaseException, reprs: Reprs) -> str:
    arguments = [each for each in error_arguments(error) if each is not None]
    parts = [each if type(each) is str else reprs.text(each) for each in arguments]
    if not (parts and is_library_error(type(error))):
        parts += [
            f"{name}={reprs.text(value)}"
            for name, value in stored_attributes(error).items()
            if value is not None and not name.startswith("_")
            if not any(value is each for each in arguments)
        ]
    return ", ".join(parts) or "<its text is not shown, as making it could change the program>"


def describe_exceptions(related: Sequence[Related]) -> list[Json]:
    reprs = Reprs()
    described: list[Json] = []
    for number, (error, relation) in enumerate(related):
        item: Json = {
            "number": number,
            "type": type_name(error),
            "message": exception_message(error, reprs),
        }
        if relation:
            item["relation"] = relation
        for frame, line in traceback_entries(error)[-1:]:
            item.update(file=frame.f_code.co_filename, line=line)
        described.append(item)
    return described
