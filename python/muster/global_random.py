"""Makes the generators of `random` and `numpy.random` follow the run's seed, without importing NumPy.

global_generators.py sees to the two global ones. This adds those that the user's code makes without a seed.
"""

import contextlib
import gc
import importlib.machinery
import os
import random
import sys
import types
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from muster import _native
from muster._native import Random, turn_key
from muster.global_generators import Follower, adopt_numpy, adopt_python, seed_plainly

T = TypeVar("T")

Lasting = list[tuple[Any, int]]
"""Generators that were made without a seed and outlive a call, each with a number that tells it from the others."""

_NUMPY = "numpy.random"
_UNSEEDED_SALT = 0x5851F42D4C957F2D  # keeps these seeds apart from the draws of turn.random
_LOADING = -1


class _Seeds:
    """For the generators that one call makes."""

    def __init__(self, serial: int, key: int) -> None:
        self.serial = serial
        self.stream = Random(key ^ _UNSEEDED_SALT)
        self.unseeded: weakref.WeakKeyDictionary[random.Random, int] = weakref.WeakKeyDictionary()
        self.entropies: set[int] = set()


class _Seeding:
    """A singleton, since the global generators belong to the process."""

    def __init__(self) -> None:
        self.loading_key = turn_key(0, "loading", 0, 0)
        """For draws before the first turn. It is the same for every agent, since they may share a process."""
        self.is_loading = False
        """An agent's own program is, which is outside any call."""
        self.is_forked = False
        self.followers: list[Follower] = []
        self.unseen: list[Follower] = []
        """Those whose draws cannot be noticed, so that they are seeded as each call begins."""
        self.numpy: Any = None
        self.lasting: Lasting = []
        self.seeds = _Seeds(0, 0)

    def seeds_now(self) -> _Seeds | None:
        """None where nothing follows the run's seed."""
        serial = _native.call_serial() or (_LOADING if self.is_loading else 0)
        if not serial or self.is_forked:
            return None
        if serial != self.seeds.serial:
            self.seeds = _Seeds(serial, self.loading_key if serial == _LOADING else _native.call_key())
        return self.seeds

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> Any:
        """An import hook that adopts numpy.random as soon as it is loaded, which may be within a turn."""
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name == _NUMPY else None
        if spec:
            load = spec.loader.exec_module

            def load_and_adopt(module: types.ModuleType) -> None:
                load(module)
                _adopt_numpy(module)

            spec.loader.exec_module = load_and_adopt
        return spec


_state = _Seeding()


def _seed_or_follow(self: random.Random, a: Any = None, version: int = 2) -> None:
    seeds = _state.seeds_now()
    if seeds and a is None:
        a = seeds.unseeded[self] = seeds.stream.bits()
    elif seeds:
        seeds.unseeded.pop(self, None)
    seed_plainly(self, a, version)


def begin_call() -> None:
    for follower in _state.unseen:
        follower.catch_up()
    reseed(_state.lasting)


def _watch_if_needed() -> None:
    _native.watch_calls(begin_call if _state.unseen or _state.lasting else None)


def _follow(follower: Follower, is_unseen: bool) -> None:
    _state.followers.append(follower)
    if is_unseen:
        _state.unseen.append(follower)
        follower.catch_up()
        _watch_if_needed()


def _adopt_numpy(module: Any) -> None:
    ask_system = module.bit_generator.randbits

    def entropy(bits: int) -> int:
        """Every generator of NumPy that is given no seed gets one here."""
        if not (seeds := _state.seeds_now()):
            return int(ask_system(bits))
        seeds.entropies.add(seed := seeds.stream.bits())
        return seed

    _follow(*adopt_numpy(module))
    module.bit_generator.randbits, _state.numpy = entropy, module
    if _state.is_loading:
        module.seed((_state.loading_key ^ _state.loading_key >> 32) & 0xFFFFFFFF)


def _catch_up() -> None:
    for follower in _state.followers:
        follower.catch_up()


def install() -> None:
    """From now on, all draws within a call depend on its key alone."""
    if _state.followers:
        return
    setattr(random.Random, "seed", _seed_or_follow)  # noqa: B010
    _follow(*adopt_python())
    os.register_at_fork(before=_catch_up, after_in_child=lambda: setattr(_state, "is_forked", True))
    if _NUMPY in sys.modules:
        _adopt_numpy(sys.modules[_NUMPY])
    else:
        sys.meta_path.insert(0, _state)
    load = importlib.machinery.SourceFileLoader.exec_module

    def load_apart(loader: Any, module: types.ModuleType) -> None:
        """So that it does not matter which call first imports a module."""
        if not _native.call_serial() or _state.is_forked:
            return load(loader, module)
        made = _apart(turn_key(_state.loading_key, module.__name__, 0, 0), lambda: load(loader, module))[1]
        reseed(made)

    setattr(importlib.machinery.SourceFileLoader, "exec_module", load_apart)  # noqa: B010


def _apart(key: int, load: Callable[[], T]) -> tuple[T, Lasting]:
    """Runs code that loads something. The generators that it leaves are from then on seeded for each call."""
    seeds, take_ups = _state.seeds, [follower.set_aside() for follower in _state.followers if _native.call_serial()]
    # Their draws in a call under way must go on as if nothing came between.
    lasting, _state.lasting = _state.lasting, []
    made: Lasting = []

    def load_and_look() -> T:
        try:
            return load()
        finally:
            made.extend(_find_lasting(gc.get_objects))

    try:
        return _native.call_with_key(key, load_and_look), made
    finally:
        _state.seeds, _state.lasting = seeds, lasting + _state.lasting + made
        for take_up in take_ups:
            take_up()
        _watch_if_needed()


def within(key: int, function: Callable[[], T]) -> T:
    """Runs a function with draws of its own. Those of the call under way then go on where they were."""
    serial, seeds = _native.call_serial(), _state.seeds
    take_ups = [follower.set_aside() for follower in _state.followers if serial and follower.serial == serial]
    try:
        return _native.call_with_key(key, function)
    finally:
        _state.seeds = seeds
        for take_up in take_ups:
            take_up()


def as_if_loading(load: Callable[[], T], seed: int | None = None) -> T:
    install()
    return _apart(_state.loading_key if seed is None else turn_key(seed, "loading", 0, 0), load)[0]


def reseed(lasting: Lasting) -> None:
    """For the call under way."""
    for generator, mark in lasting:
        _reseed(generator, Random(_native.call_key() ^ mark).bits())


def is_reseeded(generator: object) -> bool:
    inner = getattr(generator, "bit_generator", None) if type(generator).__module__.startswith("numpy") else None
    return any(each is generator or each is inner for each, _ in _state.lasting)


def _reseed(generator: Any, seed: int) -> None:
    if isinstance(generator, random.Random):
        seed_plainly(generator, seed)
    elif isinstance(generator, _state.numpy.RandomState):
        generator.set_state(type(generator._bit_generator)(seed).state)
    else:
        generator.state = type(generator)(seed).state


def _find_lasting(objects: Callable[[], Iterable[Any]]) -> Lasting:
    """NumPy does not say for which generator it asks a seed, so those have to be looked for."""
    seeds = _state.seeds_now() or _Seeds(0, 0)
    found: Lasting = [(each, seed) for each, seed in seeds.unseeded.items() if each is not vars(random)["_inst"]]
    for each in objects() if seeds.entropies else ():
        if issubclass(type(each), _state.numpy.BitGenerator | _state.numpy.RandomState):
            origin = getattr(each, "_bit_generator", each)._seed_seq
            if isinstance(entropy := getattr(origin, "entropy", None), int) and entropy in seeds.entropies:
                for place in origin.spawn_key:
                    entropy = Random(entropy + place).bits()
                found.append((each, entropy))
    return found


def _within(root: object) -> Iterator[Any]:
    """Every object that a value refers to. It stops at modules and classes, which lead to the whole program."""
    waiting, seen = [root], set()
    while waiting:
        each = waiting.pop()
        is_namespace = isinstance(each, type | types.ModuleType) or (type(each) is dict and "__builtins__" in each)
        if id(each) not in seen and not is_namespace:
            seen.add(id(each))
            waiting += gc.get_referents(each)
            yield each


def lasting_in(cache: object) -> Lasting:
    """The generators in what the call under way has built."""
    return _find_lasting(lambda: _within(cache))


def begin_loading() -> None:
    """Does nothing outside an agent's process, nor in the workers that one starts."""
    own = str(os.getpid())
    if os.environ.get("MUSTER_AGENT") and os.environ.setdefault("MUSTER_SEEDED_PID", own) == own:
        _state.loading_key = turn_key(int(os.environ.get("MUSTER_SEED") or 0), "loading", 0, 0)
        _state.is_loading = True
        install()
        random.seed(_state.loading_key)


def end_loading() -> None:
    """The generators that the program has made so far are seeded for each turn, like the global ones."""
    _state.lasting += _find_lasting(gc.get_objects)
    _state.is_loading = False
    _watch_if_needed()


def forget_seed() -> None:
    """For a model's processes. A model is loaded before its seed is known, so no loading may depend on that."""
    _state.loading_key, _state.is_loading = turn_key(0, "loading", 0, 0), False


def give_back() -> None:
    """Leaves the generators as they were before any call, for a program that is more than an agent."""
    for follower in _state.unseen:
        follower.catch_up()


@contextlib.contextmanager
def borrowed() -> Iterator[None]:
    try:
        yield
    finally:
        give_back()
