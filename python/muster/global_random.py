"""Makes the generators of `random` and `numpy.random` follow the run's seed, without importing NumPy.

Their states are no part of an agent's memory, so they are seeded anew for each turn. That cannot wait for the first
draw: `from random import random` holds a function of the C library, whose calls nothing can see.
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
from typing import Any

from muster.rng import Random, turn_key

LOADING_KEY = turn_key(int(os.environ.get("MUSTER_SEED") or 0), "loading", 0, 0)
"""For draws before the first turn. It is the same for every agent, since they may share a process."""

Lasting = list[tuple[Any, int]]
"""Generators that were made without a seed and outlive a turn, each with a number that tells it from the others."""

_NUMPY = "numpy.random"
_UNSEEDED_SALT = 0x5851F42D4C957F2D  # keeps these seeds apart from the draws of turn.random

_seed_instance = random.Random.seed
_global_instance: random.Random = random.seed.__self__  # type: ignore[attr-defined]


class _Seeding:
    """A singleton, since the global generators belong to the process."""

    def __init__(self) -> None:
        self.key: int | None = None
        """With None, the generators are not seeded."""
        self.seeds: Random | None = None
        """For generators that are made without one."""
        self.numpy: Any = None
        self.is_installed = False
        self.lasting: Lasting = []
        self.unseeded: weakref.WeakKeyDictionary[random.Random, int] = weakref.WeakKeyDictionary()
        self.entropies: set[int] = set()
        """The last two are what has been given a seed since `follow`."""

    def next_seed(self, key: int) -> int:
        self.seeds = self.seeds or Random(key ^ _UNSEEDED_SALT)
        return self.seeds.bits()

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> Any:
        """An import hook that seeds numpy.random as soon as it is loaded, which may be within a turn."""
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
    if _state.key is not None and a is None:
        a = _state.unseeded[self] = _state.next_seed(_state.key)
    elif _state.seeds:
        _state.unseeded.pop(self, None)
    _seed_instance(self, a, version)


def _adopt_numpy(module: Any) -> None:
    ask_system = module.bit_generator.randbits

    def entropy(bits: int) -> int:
        """Every generator of NumPy that is given no seed gets one here."""
        if _state.key is None:
            return int(ask_system(bits))
        _state.entropies.add(seed := _state.next_seed(_state.key))
        return seed

    module.bit_generator.randbits, _state.numpy = entropy, module
    if _state.key is not None:
        _seed_numpy(_state.key)


def _seed_numpy(key: int) -> None:
    _state.numpy.seed((key ^ key >> 32) & 0xFFFFFFFF)  # a longer seed takes several times as long


def _install() -> None:
    _state.is_installed = True
    setattr(random.Random, "seed", _seed_or_follow)  # noqa: B010
    random.seed = _global_instance.seed
    os.register_at_fork(after_in_child=lambda: setattr(_state, "key", None))  # or all workers would draw alike
    if _NUMPY in sys.modules:
        _adopt_numpy(sys.modules[_NUMPY])
    else:
        sys.meta_path.insert(0, _state)


def _seed_globals(key: int) -> None:
    _state.key = key
    _seed_instance(_global_instance, key)
    if _state.numpy:
        _seed_numpy(key)


def _seed_lasting(key: int, lasting: Iterable[tuple[Any, int]]) -> None:
    for generator, mark in lasting:
        _reseed(generator, Random(key ^ mark).bits())


def follow(key: int, own: Iterable[tuple[Any, int]] = ()) -> None:
    """From now on all draws depend on `key` alone. `own` are the lasting generators of one agent."""
    if not _state.is_installed:
        _install()
    if _state.seeds:
        _state.seeds = None
        _state.unseeded.clear()
        _state.entropies.clear()
    _seed_globals(key)
    _seed_lasting(key, (*_state.lasting, *own))


def _reseed(generator: Any, seed: int) -> None:
    if isinstance(generator, random.Random):
        _seed_instance(generator, seed)
    elif isinstance(generator, _state.numpy.RandomState):
        generator.set_state(type(generator._bit_generator)(seed).state)
    else:
        generator.state = type(generator)(seed).state


def _find_lasting(objects: Callable[[], Iterable[Any]]) -> Lasting:
    """NumPy does not say for which generator it asks a seed, so those have to be looked for."""
    found: Lasting = [(each, seed) for each, seed in _state.unseeded.items() if each is not _global_instance]
    for each in objects() if _state.entropies else ():
        if issubclass(type(each), _state.numpy.BitGenerator | _state.numpy.RandomState):
            origin = getattr(each, "_bit_generator", each)._seed_seq
            if isinstance(entropy := getattr(origin, "entropy", None), int) and entropy in _state.entropies:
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
    """The generators in what a function has built since the last `follow`."""
    return _find_lasting(lambda: _within(cache))


def begin_loading() -> None:
    """Does nothing outside an agent's process, nor in the workers that one starts."""
    own = str(os.getpid())
    if os.environ.get("MUSTER_AGENT") and os.environ.setdefault("MUSTER_SEEDED_PID", own) == own:
        follow(LOADING_KEY)


def end_loading() -> None:
    """The generators that the program has made so far are seeded for each turn, like the global ones."""
    _state.lasting = _find_lasting(gc.get_objects)
    load = importlib.machinery.SourceFileLoader.exec_module

    def load_apart(loader: Any, module: types.ModuleType) -> None:
        with _apart_from_turn(module.__name__):
            load(loader, module)

    setattr(importlib.machinery.SourceFileLoader, "exec_module", load_apart)  # noqa: B010


@contextlib.contextmanager
def _apart_from_turn(module: str) -> Iterator[None]:
    """Loads a module with its own random state, so that it does not matter which turn first imports it."""
    key, numpy = _state.key, _state.numpy
    if key is None:
        yield
        return
    earlier = _state.seeds, _state.unseeded, _state.entropies
    states = random.getstate(), numpy and numpy.get_state(legacy=False)
    _state.seeds, _state.unseeded, _state.entropies = None, weakref.WeakKeyDictionary(), set()
    _seed_globals(turn_key(LOADING_KEY, module, 0, 0))
    try:
        yield
    finally:
        made = _find_lasting(gc.get_objects)
        _state.lasting += made
        _state.seeds, _state.unseeded, _state.entropies = earlier
        _seed_globals(key)
        _seed_lasting(key, made)
        random.setstate(states[0])
        if numpy:
            numpy.set_state(states[1])


@contextlib.contextmanager
def borrowed() -> Iterator[None]:
    """Leaves the generators as it found them, for a program that is more than an agent."""
    key, numpy = _state.key, sys.modules.get(_NUMPY)
    states = random.getstate(), numpy and numpy.get_state(legacy=False)
    try:
        yield
    finally:
        _state.key = key
        random.setstate(states[0])
        if numpy:
            numpy.set_state(states[1])
        elif _state.numpy:
            _state.numpy.seed()
