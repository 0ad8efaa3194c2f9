"""Makes pandas frames of the tables that the extension builds. No other module imports pandas or NumPy for that."""

import importlib
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pandas import DataFrame as DataFrame
else:
    DataFrame = Any

_NIL, _BOOL, _INT, _REAL, _STRING = range(5)  # of value_kind_t; those from a string on have codes
_KIND_COUNT = 8


class Column(NamedTuple):
    """A muster_column_t."""

    name: str
    kind: int
    is_optional: bool
    kinds: bytes
    cells: bytes


Table = tuple[list[tuple[str, int, bool, bytes, bytes]], list[Any]]
"""Its columns, and its values by their codes."""


def import_pandas() -> Any:
    """Call it before any long work, so that a missing library costs none."""
    try:
        return importlib.import_module("pandas")
    except ModuleNotFoundError as error:
        if error.name != "pandas":
            raise
        raise ModuleNotFoundError(
            "data frames need pandas: pip install pandas (on Debian, python3-pandas)", name="pandas"
        ) from None


class _Converter:
    def __init__(self, values: list[Any]) -> None:
        self._pandas = import_pandas()
        self._numpy: Any = importlib.import_module("numpy")
        self._objects = self._numpy.fromiter([*values, None], dtype=object, count=len(values) + 1)
        self._text = self._pandas.Series([""]).dtype  # `object` before pandas 3

    def convert(self, column: Column) -> Any:
        numpy, arrays = self._numpy, self._pandas.arrays
        kinds = numpy.frombuffer(column.kinds, numpy.uint8)
        cells = numpy.frombuffer(column.cells, numpy.int64)
        found = {kind for kind in range(_BOOL, _KIND_COUNT) if kind == column.kind or kind in column.kinds}
        has_gaps = column.is_optional or _NIL in column.kinds
        if found == {_INT}:
            return arrays.IntegerArray(cells.copy(), kinds == _NIL) if has_gaps else cells.copy()
        if found == {_BOOL}:
            return arrays.BooleanArray(cells != 0, kinds == _NIL) if has_gaps else cells != 0
        if _REAL in found and found <= {_INT, _REAL}:
            reals = cells.view(numpy.float64).copy()
            reals[kinds == _INT] = cells[kinds == _INT]
            reals[kinds == _NIL] = numpy.nan
            return reals
        objects = self._objects.take(numpy.where(kinds >= _STRING, cells, -1))
        for kind, dtype in ((_BOOL, None), (_INT, numpy.int64), (_REAL, numpy.float64)):
            if kind in found:
                chosen = cells[kinds == kind]
                objects[kinds == kind] = chosen.view(dtype) if dtype else chosen != 0
        return self._pandas.Series(objects, dtype=self._text if found == {_STRING} else object, copy=False)


def make_frame(table: Table) -> DataFrame:
    """It empties `table` as it goes, so that a large one is not held twice."""
    columns, values = table
    converter = _Converter(values)
    data = {}
    columns.reverse()
    while columns:
        column = Column(*columns.pop())
        data[column.name] = converter.convert(column)
    frame: DataFrame = import_pandas().DataFrame(data)
    return frame
