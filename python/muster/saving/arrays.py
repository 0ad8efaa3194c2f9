"""NumPy's arrays, scalars and generators. It is imported only for a state that has one."""

import functools
import math
import re
from typing import Any

import numpy

from muster._native import Layer
from muster.saving.basics import BY_VALUE, FILLED_LATER, FILLED_NOW, Description, Parts, Unsavable, require

np: Any = numpy

_SIMPLE_TYPE = re.compile(r"[<>|](b1|[iu][1248]|f[248]|c8|c16|[SU]\d{1,9}|[Mm]8(\[[1-9]?\d{0,8}[a-zA-Z]{1,2}\])?)")
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
_MOST_POOL = 1024
_MOST_SMALL = 256


@functools.lru_cache
def _simple_name(dtype: Any) -> str | None:
    return dtype.str if _SIMPLE_TYPE.fullmatch(dtype.str) else None


def split_type(dtype: Any, value: object) -> Any:
    if dtype.names:
        fields = ((name, split_type(dtype[name].base, value), dtype[name].shape) for name in dtype.names)
        return (
            tuple(fields),
            tuple(dtype.fields[name][1] for name in dtype.names),
            dtype.itemsize,
            dtype.isalignedstruct,
        )
    if name := _simple_name(dtype):
        return name
    raise Unsavable(value, f"of NumPy's type {dtype}", "convert it with astype()")


def _make_type(saved: Any) -> Any:
    if type(saved) is tuple:
        fields, offsets, size, is_aligned = saved
        formats = [(_make_type(kind), shape) for _, kind, shape in fields]
        return np.dtype(
            {"names": [each[0] for each in fields], "formats": formats, "offsets": offsets, "itemsize": size},
            is_aligned,
        )
    require(_SIMPLE_TYPE.fullmatch(saved), "an array has an unknown type")
    return np.dtype(saved)


def _tidy(array: Any) -> Any:
    """With one kind of NaN, and zeros between the fields of a record."""
    if array.dtype.names:
        tidy = np.zeros(array.shape, array.dtype)
        for name in array.dtype.names:
            tidy[name] = _tidy(array[name])
        return tidy
    if array.dtype.kind in "fc" and np.isnan(array).any():
        array = array.copy()
        for part in (array.real, array.imag) if array.dtype.kind == "c" else (array,):
            part[np.isnan(part)] = np.nan
    return array


def data_of(array: Any, kind: Any) -> bytes:
    """NumPy takes microseconds to look for NaNs in a small array, so their highest bytes are looked for first."""
    if kind == "<f8" and array.size <= _MOST_SMALL:
        data: bytes = array.tobytes()
        if 0x7F not in (highest := data[7::8]) and 0xFF not in highest:
            return data
    data = _tidy(array).tobytes()
    return data


def _axes(array: Any) -> tuple[int, ...] | None:
    """In the order in which they lie in memory, which decides how a sum is rounded. None if it has gaps."""
    axes = tuple(range(array.ndim))
    if array.flags.c_contiguous:
        return axes
    for order in (axes[::-1], tuple(sorted(axes, key=lambda axis: -int(array.strides[axis])))):
        if array.transpose(order).flags.c_contiguous:
            return order
    return None


def owner_of(array: Any) -> Any:
    """The array, the layer or the bytearray whose memory it shows."""
    owner, link = array, array.base
    while link is not None:
        if isinstance(link, (np.ndarray, Layer, bytearray)):
            owner = link
        link = link.obj if type(link) is memoryview else getattr(link, "base", None)
    return owner


def _memory_of(owner: Any) -> Any:
    array = np.asarray(owner)
    require(not array.dtype.hasobject, "a view is of objects")
    return array.transpose(_axes(array)).reshape(-1).view(np.uint8)


def describe_array(array: Any, owner: Any, is_shared: bool) -> Description:
    """An array that shares its memory with nothing else in the state is saved as if it owned it."""
    axes = _axes(array)
    if owner is not array and (
        is_shared or not isinstance(owner, np.ndarray) or (axes is None and array.dtype.kind != "O")
    ):
        is_dense = type(owner) is np.ndarray and not owner.dtype.hasobject and _axes(owner) is not None
        if not is_dense and type(owner) not in (Layer, bytearray):
            raise Unsavable(array, "a view of an array of objects, or of a special array", "keep a copy() of it")
        offset = array.ctypes.data - np.asarray(owner).ctypes.data if array.size else 0
        strides = tuple(
            step if size > 1 and array.size else 0 for size, step in zip(array.shape, array.strides, strict=True)
        )
        head = "view", owner, split_type(array.dtype, array), array.shape, strides, offset, array.flags.writeable
        return head, (), FILLED_NOW
    axes = axes or tuple(range(array.ndim))
    dense = array.transpose(axes)
    if array.dtype.kind == "O":
        return ("object-array", dense.shape, axes), (array.flags.writeable, *dense.flat), FILLED_LATER
    kind = split_type(array.dtype, array)
    return ("array", kind, dense.shape, axes, data_of(dense, kind), array.flags.writeable), (), FILLED_NOW


def _owning(dense: Any, axes: Parts) -> Any:
    return dense.transpose([axes.index(axis) for axis in range(dense.ndim)]).copy(order="K")


def _make_array(kind: Any, shape: Parts, axes: Parts, data: bytes, is_writeable: bool) -> Any:
    dtype = _make_type(kind)
    require(type(data) is bytes and dtype.itemsize > 0, "an array has no data")
    array = _owning(np.frombuffer(data, dtype).reshape(shape), axes)
    array.flags.writeable = is_writeable
    return array


def make_object_array(most: int, shape: Parts, axes: Parts) -> Any:
    require(all(type(size) is int for size in shape) and math.prod(shape) <= most, "an array lacks items")
    return _owning(np.empty(shape, object), axes)


def fill_object_array(array: Any, is_writeable: bool, *items: object) -> None:
    require(len(items) == array.size, "an array lacks items")
    flat = array.transpose(_axes(array)).reshape(-1)
    for index, item in enumerate(items):
        flat[index] = item
    array.flags.writeable = is_writeable


def _make_view(owner: Any, kind: Any, shape: Parts, strides: Parts, offset: int, is_writeable: bool) -> Any:
    require(type(owner) in (np.ndarray, Layer, bytearray), "a view is of no array")
    require(all(type(each) is int for each in (*shape, *strides, offset)), "a view has no shape")
    is_locked = is_writeable and type(owner) is np.ndarray and not owner.flags.writeable
    if is_locked:
        owner.flags.writeable = True  # the view was taken before its owner became read-only
    memory, dtype = _memory_of(owner), _make_type(kind)
    if is_locked:
        owner.flags.writeable = False
    reaches = [(size - 1) * step for size, step in zip(shape, strides, strict=True)]
    first, last = offset + sum(min(each, 0) for each in reaches), offset + sum(max(each, 0) for each in reaches)
    require(first >= 0 and last + (0 if 0 in shape else dtype.itemsize) <= memory.size, "a view is outside its array")
    view = np.ndarray(shape, dtype, memory, offset, strides)
    view.flags.writeable = is_writeable
    return view


def _make_scalar(kind: Any, data: bytes) -> Any:
    require(type(data) is bytes, "a number has no data")
    (scalar,) = np.frombuffer(data, _make_type(kind))
    return scalar


def _frozen(state: Any) -> Any:
    """A generator's dict as pairs, and its arrays as tuples."""
    if isinstance(state, dict):
        return tuple((key, _frozen(each)) for key, each in sorted(state.items()))
    return tuple(state.tolist()) if isinstance(state, np.ndarray) else state


def _thawed(pairs: Parts) -> dict[str, Any]:
    state: dict[str, Any] = {
        key: _thawed(each) if key == "state" and type(each) is tuple and type(each[0]) is tuple else each
        for key, each in pairs
    }
    # NumPy takes these indexes on trust.
    require(0 <= state.get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4, "a generator is past its end")
    return {key: np.array(each, np.uint64) if type(each) is tuple else each for key, each in state.items()}


def _make_bits(pairs: Parts, seeds: Any) -> Any:
    state = _thawed(pairs)
    require(state["bit_generator"] in _BIT_GENERATORS, "a generator is of an unknown kind")
    require(seeds is None or type(seeds) is np.random.SeedSequence, "a generator has no seeds")
    if seeds is None:
        bits = np.random.RandomState(0)._bit_generator
    else:
        bits = getattr(np.random, state["bit_generator"])(seeds)
    bits.state = state
    return bits


def _make_seeds(entropy: Any, key: Parts, pool: int, spawned: int) -> Any:
    require(pool <= _MOST_POOL, "a generator has too large a pool")
    require(all(type(each) is int for each in (*key, *(entropy if type(entropy) is tuple else [entropy]))), "bad seeds")
    return np.random.SeedSequence(entropy, spawn_key=key, pool_size=pool, n_children_spawned=spawned)


def _checked_bits(bits: Any) -> Any:
    require(isinstance(bits, np.random.BitGenerator), "a generator has no bits")
    return bits


def _make_legacy(bits: Any, has_gauss: int, gauss: float) -> Any:
    generator = np.random.RandomState(_checked_bits(bits))
    generator.set_state({**bits.state, "has_gauss": has_gauss, "gauss": gauss})
    return generator


def _split_generator(value: Any) -> Parts | None:
    kind = type(value)
    if kind is np.random.Generator:
        return "generator", value.bit_generator
    if kind is np.random.RandomState:
        state = value.get_state(legacy=False)
        return "random-state", value._bit_generator, state["has_gauss"], state["gauss"]
    if kind is np.random.SeedSequence and value.pool_size <= _MOST_POOL:
        entropy = tuple(map(int, value.entropy)) if np.iterable(value.entropy) else int(value.entropy)
        return "seeds", entropy, tuple(map(int, value.spawn_key)), value.pool_size, value.n_children_spawned
    if kind.__name__ in _BIT_GENERATORS:
        return "bits", _frozen(value.state), value._seed_seq
    return None


def describe_other(value: Any) -> Description | None:
    if type(value) is np.float64:
        return ("float64", float(value)), (), BY_VALUE
    if type(value) is np.int64:
        return ("int64", int(value)), (), BY_VALUE
    if isinstance(value, np.generic) and not isinstance(value, np.void):
        array = np.array(value)
        return ("scalar", split_type(array.dtype, value), _tidy(array).tobytes()), (), BY_VALUE
    if isinstance(value, np.dtype):
        return ("dtype", split_type(value, value)), (), BY_VALUE
    head = _split_generator(value) if type(value).__module__.startswith("numpy.random") else None
    return (head, (), FILLED_NOW) if head else None


MAKERS: dict[str, Any] = {
    "array": _make_array,
    "view": _make_view,
    "float64": lambda number: np.float64(float.__float__(number)),
    "int64": lambda number: np.int64(int.__int__(number)),
    "scalar": _make_scalar,
    "dtype": _make_type,
    "seeds": _make_seeds,
    "bits": _make_bits,
    "generator": lambda bits: np.random.Generator(_checked_bits(bits)),
    "random-state": _make_legacy,
}
