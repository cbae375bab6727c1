"""Data frames, series, arrays and tensors: their shape, their types and some rows.

They are known by their classes' names, so nothing is imported. Only those whose data is in memory
are here. A lazy frame is an object like any other, which is never asked to compute.
"""

from __future__ import annotations

import sys

from .stored import ancestors, lineage, type_name
from .trust import is_from_library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    Rows = Sequence[tuple[object, Any]]


class Table:
    """`rows` takes a first row, an end and a number of columns, and gives labels and contents."""

    def __init__(
        self,
        shape: tuple[int, ...],
        rows: Callable[[int, int, int], Rows],
        facts: str = "",
        columns: Callable[[int], list[tuple[object, object]]] | None = None,
    ) -> None:
        self.name = ""
        self.shape = tuple(shape)
        self.rows = rows
        self.facts = facts
        #: The names and types of so many columns, where each has its own.
        self.columns = columns

    @property
    def length(self) -> int:
        return self.shape[0] if self.shape else 1


def read_table(value: object) -> Table | None:
    kind = type(value)
    for name, base in zip(lineage(kind), ancestors(kind)):
        if name not in _READERS:
            continue
        try:
            # A subclass in the project may run anything when it is indexed.
            table = _READERS[name](
                value if is_from_library(kind, base) else _AS_BASE[name](base, value)
            )
        except Exception:  # Such as one that is half built, or a nested tensor, which has no shape.
            return None
        table.name = type_name(value)
        return table
    return None


def _pandas_frame(frame: Any) -> Table:
    def rows(start: int, end: int, width: int) -> Rows:
        part = frame.iloc[start:end, :width]
        return list(zip(part.index, part.to_numpy(dtype=object).tolist()))

    def columns(width: int) -> list[tuple[object, object]]:
        return list(zip(frame.columns[:width], frame.dtypes.to_numpy()))

    return Table(frame.shape, rows, columns=columns)


def _pandas_series(series: Any) -> Table:
    def rows(start: int, end: int, _width: int) -> Rows:
        return list(series.iloc[start:end].items())

    name = f" name={series.name!r}" if type(series.name) in (str, int) else ""
    return Table(series.shape, rows, f"dtype={series.dtype}{name}")


def _pandas_index(index: Any) -> Table:
    def rows(start: int, end: int, _width: int) -> Rows:
        return list(enumerate(index[start:end], start))

    return Table(index.shape, rows, f"dtype={index.dtype}")


def _polars_frame(frame: Any) -> Table:
    def rows(start: int, end: int, width: int) -> Rows:
        part = frame.slice(start, end - start).rows()
        return list(enumerate((row[:width] for row in part), start))

    return Table(frame.shape, rows, columns=lambda width: list(frame.schema.items())[:width])


def _polars_series(series: Any) -> Table:
    def rows(start: int, end: int, _width: int) -> Rows:
        return list(enumerate(series.slice(start, end - start).to_list(), start))

    return Table(series.shape, rows, f"dtype={series.dtype} name={series.name!r}")


def _grid(array: Any, facts: str, to_lists: Callable[[Any], Any] | None) -> Table:
    """Without `to_lists`, the data is on a device, and reading it could start a computation."""
    shape = tuple(array.shape)

    def rows(start: int, end: int, width: int) -> Rows:
        if to_lists is None:
            return []
        if not shape:
            return [(0, to_lists(()))][start:end]
        # Each further axis multiplies the cells, so only the last gets the whole width.
        limits = [*[max(width // 8, 2)] * (len(shape) - 2), width][: len(shape) - 1]
        part = to_lists((slice(start, end), *map(slice, limits)))
        return list(enumerate((_marked(row, shape[1:]) for row in part), start))

    return Table(shape, rows, facts)


class Omitted:
    """Stands for the cells that were not read."""


def _marked(cells: Any, shape: tuple[int, ...]) -> Any:
    if not shape:
        return cells
    kept = [_marked(cell, shape[1:]) for cell in cells]
    return kept if len(kept) == shape[0] else [*kept, Omitted]


def _numpy_lists(part: Any) -> Any:
    if part.dtype.kind in "mM":  # At the finest units, `tolist` gives bare integers.
        return part.astype(str).tolist()
    if part.dtype.kind == "f" and part.dtype.itemsize != 8:  # Or 0.1 is 0.10000000149011612.
        return part.astype(str).astype(float).tolist()
    return part.tolist()


def _numpy_array(array: Any) -> Table:
    return _grid(array, f"dtype={array.dtype}", lambda at: _numpy_lists(array[(*at, ...)]))


def _torch_tensor(tensor: Any) -> Table:
    facts = f"dtype={tensor.dtype} device={tensor.device}"
    facts += " requires_grad" if tensor.requires_grad else ""
    is_dense = str(tensor.layout) == "torch.strided"
    facts += "" if is_dense else f" layout={tensor.layout}"
    in_memory = (
        is_dense and tensor.device.type == "cpu" and type_name(tensor) in ("Tensor", "Parameter")
    )
    return _grid(tensor, facts, (lambda at: tensor.detach()[at].tolist()) if in_memory else None)


def _jax_array(array: Any) -> Table:
    def to_lists(at: tuple[slice, ...]) -> Any:
        # Through numpy, as jax would compile the indexing.
        return _numpy_lists(sys.modules["numpy"].asarray(array)[(*at, ...)])

    in_memory = not array.is_deleted() and all(each.platform == "cpu" for each in array.devices())
    return _grid(array, f"dtype={array.dtype}", to_lists if in_memory else None)


_READERS: dict[str, Callable[[Any], Table]] = {
    "pandas.DataFrame": _pandas_frame,
    "pandas.Series": _pandas_series,
    "pandas.Index": _pandas_index,
    "polars.DataFrame": _polars_frame,
    "polars.Series": _polars_series,
    "numpy.ndarray": _numpy_array,
    "torch.Tensor": _torch_tensor,
    "jaxlib.ArrayImpl": _jax_array,
}

_AS_BASE: dict[str, Callable[[Any, Any], Any]] = {
    "pandas.DataFrame": lambda base, frame: base(frame, copy=False),
    "pandas.Series": lambda base, series: base(series, copy=False),
    "numpy.ndarray": lambda base, array: base.view(array, base),
}
