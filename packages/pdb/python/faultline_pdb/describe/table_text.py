"""A table or an array as text: one line among the locals, or a line for each row."""

from __future__ import annotations

from .tables import Omitted, Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .values import Reprs

_BRIEF_ROWS = 3
_LABEL_WIDTH = 60
#: About how many characters each takes, from which follows how many are worth reading.
_ITEM_CHARS, _CELL_CHARS, _ROW_CHARS = 8, 20, 160


class TableText:
    def __init__(self, table: Table, reprs: Reprs) -> None:
        self._table = table
        self._reprs = reprs

    def brief(self, width: int) -> str:
        table = self._table
        heading = self.heading(width)
        is_flat = len(table.shape) < 2
        count = width // _ITEM_CHARS if is_flat else max(_BRIEF_ROWS, width // _ROW_CHARS)
        columns = width // _CELL_CHARS
        rows = table.rows(0, count, columns)
        if not rows:
            return f"<{heading}>"
        names = self._names(columns)
        is_numbered = all(type(label) is int and label == at for at, (label, _) in enumerate(rows))

        def show(row: Any, room: int) -> str:
            if row is Omitted:
                return "…"
            label = "" if is_numbered else f"{self._reprs.text(row[0])}: "
            return label + self._row(row[1], names, room)

        entries = [*rows, Omitted] if len(rows) < table.length else rows
        body = self._reprs.joined(table, entries, show, max(width - len(heading), width // 2))
        return f"<{heading} [{body}]>" if table.shape else f"<{heading} {body}>"

    def heading(self, width: int) -> str:
        table = self._table
        facts = table.facts
        if table.columns:
            columns: list[Any] = list(table.columns(width // _ITEM_CHARS))
            columns += [Omitted] * (len(columns) < table.shape[1])
            facts = f"columns=[{self._reprs.joined(table, columns, self._column, width * 2 // 3)}]"
        return f"{table.name} shape={table.shape} {facts}"

    def lines(self, start: int, end: int, width: int) -> Iterator[str]:
        columns = width // _CELL_CHARS
        names = self._names(columns)
        for label, cells in self._table.rows(start, end, columns):
            yield f"{self._reprs.text(label)}: {self._row(cells, names, width)}"

    def _row(self, cells: Any, names: list[str], width: int) -> str:
        """A cell stands beside its column's name, by which a secret is masked."""
        if not self._table.columns:
            return self._reprs.text(cells, width)
        text = self._reprs.joined(cells, zip(names, cells), self._reprs.field, width)
        is_marked = len(cells) == self._table.shape[1] or text.endswith(", …")
        return f"({text})" if is_marked else f"({text}, …)"

    def _names(self, count: int) -> list[str]:
        columns = self._table.columns
        return [self._label(name) for name, _ in columns(count)] if columns else []

    def _column(self, column: Any, _width: int) -> str:
        return "…" if column is Omitted else f"{self._label(column[0])} {column[1]}"

    def _label(self, name: object) -> str:
        is_bare = type(name) is str and name.isidentifier()
        return str(name) if is_bare else self._reprs.text(name, _LABEL_WIDTH)
