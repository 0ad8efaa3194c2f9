"""pandas' frames, series and indexes, by value and column by column. It is imported only for a state that has one."""

import importlib
import re
from typing import Any

from muster.saving import arrays
from muster.saving.basics import BY_VALUE, FILLED_NOW, Description, Parts, Unsavable, require

pd: Any = importlib.import_module("pandas")
np: Any = importlib.import_module("numpy")

_NULLABLE = re.compile(r"str|string|boolean|U?Int(8|16|32|64)|Float(32|64)")


def _split_numbers(values: Any, whole: object) -> Parts:
    kind = arrays.split_type(values.dtype, whole)
    return "numpy", kind, arrays.data_of(np.asarray(values), kind)


def _split_column(column: Any, whole: object) -> Parts:
    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return ("object", tuple(column)) if dtype == "O" else _split_numbers(column.to_numpy(), whole)
    if isinstance(dtype, pd.CategoricalDtype):
        return (
            "category",
            _split_numbers(column.array.codes, whole),
            _split_index(dtype.categories, whole),
            dtype.ordered,
        )
    if _NULLABLE.fullmatch(str(dtype)):
        return str(dtype), tuple(column.to_numpy(dtype=object, na_value=None))
    raise Unsavable(whole, f"a table with the type {dtype}", "convert that column with astype()")


def _make_column(kind: str, values: Any, *more: Any) -> Any:
    if kind == "numpy":
        return arrays.MAKERS["array"](values, (-1,), (0,), more[0], True)
    require(type(values) is tuple, "a column has no values")
    if kind == "category":
        return pd.Categorical.from_codes(_make_column(*values), _make_index(*more[0]), more[1])
    if kind == "object":
        return np.fromiter(values, object, len(values))
    require(_NULLABLE.fullmatch(kind), "a column has an unknown type")
    return pd.array(list(values), dtype=kind)


def _split_index(index: Any, whole: object) -> Parts:
    if isinstance(index, pd.RangeIndex):
        return "range", index.name, range(index.start, index.stop, index.step)
    if isinstance(index, pd.MultiIndex):
        levels = tuple(_split_index(level, whole) for level in index.levels)
        return "levels", tuple(index.names), levels, tuple(_split_numbers(codes, whole) for codes in index.codes)
    return "labels", index.name, _split_column(index, whole), getattr(index, "freqstr", None)


def _make_index(kind: str, name: Any, values: Any, more: Any = None) -> Any:
    if kind == "range":
        return pd.RangeIndex(values.start, values.stop, values.step, name=name)
    if kind == "levels":
        codes = [_make_column(*each) for each in more]
        return pd.MultiIndex([_make_index(*level) for level in values], codes, names=name)
    labels = _make_column(*values)
    index = pd.Index(labels, dtype=labels.dtype, name=name, tupleize_cols=False)
    return type(index)(index, freq=more) if more else index


def _make_series(column: Parts, index: Parts, name: Any) -> Any:
    values, labels = _make_column(*column), _make_index(*index)
    require(len(values) == len(labels), "a column lacks rows")
    return pd.Series(values, labels, dtype=values.dtype, name=name)


def _make_frame(columns: Parts, index: Parts, names: Parts) -> Any:
    labels = _make_index(*index)
    rows = ("range", None, range(len(labels)))
    frame = pd.DataFrame({at: _make_series(each, rows, None) for at, each in enumerate(columns)}, _make_index(*rows))
    frame.index, frame.columns = labels, _make_index(*names)
    return frame


def describe(value: Any) -> Description | None:
    if type(value) is pd.DataFrame:
        columns = tuple(_split_column(column, value) for _, column in value.items())
        return ("frame", columns, _split_index(value.index, value), _split_index(value.columns, value)), (), FILLED_NOW
    if type(value) is pd.Series:
        return ("series", _split_column(value, value), _split_index(value.index, value), value.name), (), FILLED_NOW
    if isinstance(value, pd.Index):
        return ("index", *_split_index(value, value)), (), BY_VALUE
    return None


MAKERS: dict[str, Any] = {"frame": _make_frame, "series": _make_series, "index": _make_index}
