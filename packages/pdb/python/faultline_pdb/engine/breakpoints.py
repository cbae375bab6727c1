"""The table of breakpoints, and what a hit does."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import CodeType, FrameType

from . import catching, places
from .channel import Json, Refusal
from .evaluation import compile_expression, error_line, evaluate
from .log_message import LogMessage
from .revisits import revisits
from .stacks import is_ours, is_project_code
from .watching import Watch


class Breakpoint:
    """Wraps the server's fields. Changing one means making a new Breakpoint."""

    def __init__(self, fields: Json) -> None:
        self.fields = {name: value for name, value in fields.items() if value is not None}
        self.id: int = fields["id"]
        #: In this process. The server adds up those of all.
        self.hits = self.reported_hits = 0
        self.file: str | None = fields.get("file")
        self.line: int | None = fields.get("line")
        self.function: str | None = fields.get("function")
        self.exception: str | None = fields.get("exception")
        expression = fields.get("watch")
        self.watch = Watch(expression, self._is_about) if expression else None
        condition, message = fields.get("condition"), fields.get("log_message")
        self._condition = compile_expression(condition) if condition else None
        self._message = LogMessage(message) if message else None
        self._revisits: dict[int, frozenset[int]] = {}

    @property
    def place(self) -> tuple[object, ...]:
        return self.file, self.line, self.function, self.exception, self.fields.get("watch")

    def check_place(self) -> None:
        if self.exception:
            catching.check_name(self.exception)
        elif self.function:
            places.check_function(self.function, self.file)
        elif self.file and self.line is not None:
            places.check_line(self.file, self.line)
        elif not self.watch:
            raise Refusal("A breakpoint needs a file and a line, or a function.")

    def line_in(self, code: CodeType) -> int | None:
        if self.exception or self.watch or not (self._is_about(code) or self._may_inherit(code)):
            return None
        return places.first_body_line(code) if self.function else self.line

    def _is_about(self, code: CodeType) -> bool:
        if self.file and places.canonical(self.file) != places.canonical(code.co_filename):
            return False
        if self.function:
            # Libraries are full of an `add` or a `load`, and the caller means none of them.
            is_meant = self.file or "." in self.function or is_project_code(code)
            return bool(is_meant) and places.is_named(code, self.function)
        return self.line is None or self.line in places.breakable_lines(code)

    def _may_inherit(self, code: CodeType) -> bool:
        """`Child.save` may be written in a base class. Only a call shows whether it is."""
        *owners, name = (self.function or "").split(".")
        return bool(owners) and name == code.co_name and code.co_argcount > 0

    def is_meant(self, frame: FrameType) -> bool:
        if self.watch or not self.function or self._is_about(frame.f_code):
            return True
        return places.is_inherited(frame, self.function)

    def hit(self, frame: FrameType, log: Callable[[str], None]) -> bool:
        """Whether to stop. A pass counts as a hit only if the condition holds."""
        if (
            self.line
            and not self.watch
            and frame.f_lasti in self._revisits_in(frame.f_code, self.line)
        ):
            return False
        if not self.is_meant(frame):
            return False
        try:
            if self._condition and not evaluate(self._condition, frame):
                return False
        except Exception as error:
            # Passing on in silence would look as though the condition never held.
            log(f"The condition of breakpoint {self.id} raised {error_line(error)}")
            self.hits += 1
            return self._message is None
        self.hits += 1
        if self.hits < self.fields.get("hit_count", 0):
            return False
        if self._message:
            log(self._message.fill(frame))
        return self._message is None

    def to_json(self) -> Json:
        return {**self.fields, "hits": self.hits}

    def _revisits_in(self, code: CodeType, line: int) -> frozenset[int]:
        if id(code) not in self._revisits:
            self._revisits[id(code)] = revisits(code, line)
        return self._revisits[id(code)]


#: The breakpoints of one code object, by line.
Plan = dict[int, list[Breakpoint]]


class Breakpoints:
    """Any thread may read it while another changes it, so its parts are swapped, not edited."""

    def __init__(self) -> None:
        self.by_id: dict[int, Breakpoint] = {}
        self.enabled: list[Breakpoint] = []
        self.on_exceptions: list[Breakpoint] = []
        self.watching: list[Breakpoint] = []
        self._is_edited = False
        self._last_id = 0
        # By id, since hashing code is slow. The code is kept so that its id stays its own.
        self._plans: dict[int, tuple[CodeType, Plan]] = {}

    def replace(self, wanted: Iterable[Json], *, checked: bool = False) -> None:
        """All or nothing. Their places may have been `checked` by another process."""
        table: dict[int, Breakpoint] = {}
        for fields in wanted:
            new = table[fields["id"]] = Breakpoint(fields)
            old = self.by_id.get(new.id)
            if old and old.place == new.place:
                new.hits, new.reported_hits, new.watch = old.hits, old.reported_hits, old.watch
            elif not checked:
                new.check_place()
        self._last_id = max([self._last_id, *table])
        self.by_id = table
        self.enabled = [each for each in table.values() if not each.fields.get("disabled")]
        self.on_exceptions = [each for each in self.enabled if each.exception]
        self.watching = [each for each in self.enabled if each.watch]
        self._plans = {}

    def add(self, fields: Json) -> Breakpoint:
        self._edit([*self.to_json(), {**fields, "id": self._last_id + 1}])
        return self.by_id[self._last_id]

    def update(self, target: Breakpoint, **changes: object) -> None:
        self._edit({**f, **changes} if f["id"] == target.id else f for f in self.to_json())

    def remove(self, target: Breakpoint) -> None:
        self._edit(fields for fields in self.to_json() if fields["id"] != target.id)

    def _edit(self, wanted: Iterable[Json]) -> None:
        self.replace(wanted)
        self._is_edited = True

    def take_news(self) -> Json:
        """What the server has yet to hear: new hits, and the table if a command has changed it."""
        news: Json = {"table": self.to_json()} if self._is_edited else {}
        self._is_edited = False
        for each in self.by_id.values():
            if count := each.hits - each.reported_hits:
                each.reported_hits += count
                news.setdefault("hits", []).append({"id": each.id, "count": count})
        return news

    def plan(self, code: CodeType) -> Plan:
        plans = self._plans
        known = plans.get(id(code))
        if known:
            return known[1]
        plan: Plan = {}
        for each in () if is_ours(code) else self.enabled:
            line = each.line_in(code)
            if line is not None:
                plan.setdefault(line, []).append(each)
        plans[id(code)] = code, plan
        return plan

    def watches_calls_of(self, code: CodeType) -> bool:
        return any(each.function for group in self.plan(code).values() for each in group)

    def to_json(self) -> list[Json]:
        return [each.to_json() for each in self.by_id.values()]
