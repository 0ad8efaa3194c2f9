"""Seeds the global generators of `random` and `numpy.random` for each call into the user's code.

Their states are in no memory and no snapshot, so each call has a stream of its own. Seeding costs more than a whole
turn, so it waits for the call's first draw. Between calls, the program gets its own stream back.
"""

import _random
import random
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from muster import _native

_instance: Any = random.seed.__self__  # type: ignore[attr-defined]
seed_plainly = random.Random.seed
_outside = random.Random()
"""For outside calls, which run beside turns and follow no seed."""


class Follower:
    """Of one generator."""

    def __init__(self, seed: Callable[[int], object], get: Callable[[], Any], put: Callable[[Any], object]) -> None:
        self._seed, self._get, self._put = seed, get, put
        self.serial = 0
        """Of the call that has the generator, or 0 for the program."""
        self._programs: Any = None

    def catch_up(self) -> None:
        if (serial := _native.call_serial()) != self.serial:
            earlier, self.serial = self.serial, serial
            if not earlier:
                self._programs = self._get()
            if serial:
                self._seed(_native.call_key())
            elif self._programs is not None:
                self._put(self._programs)

    def set_aside(self) -> Callable[[], None]:
        """The result gives the present call its stream back, after another call within it."""
        self.catch_up()
        serial, state = self.serial, self._get()

        def take_up() -> None:
            self.serial = serial
            self._put(state)

        return take_up


_python = Follower(
    lambda key: seed_plainly(_instance, key), lambda: _instance.getstate(), lambda s: _instance.setstate(s)
)


class _Global(random.Random):
    """The class that `random`'s own instance is given. All other functions of that module come down to these."""

    _spare: float | None = None

    def _in_use(self) -> random.Random:
        if _native.is_outside_call():
            return _outside
        _python.catch_up()
        return self

    def random(self) -> float:
        return _random.Random.random(self._in_use())

    def getrandbits(self, k: int, /) -> int:
        return _random.Random.getrandbits(self._in_use(), k)

    def seed(self, a: Any = None, version: int = 2) -> None:
        random.Random.seed(self._in_use(), a, version)

    def getstate(self) -> tuple[Any, ...]:
        return random.Random.getstate(self._in_use())

    def setstate(self, state: tuple[Any, ...]) -> None:
        random.Random.setstate(self._in_use(), state)

    @property
    def gauss_next(self) -> float | None:
        return self._spare if self._in_use() is self else None

    @gauss_next.setter
    def gauss_next(self, spare: float | None) -> None:
        if not _native.is_outside_call():
            _python.serial = _native.call_serial()  # a `seed` that was imported earlier gets here too
            self._spare = spare


def adopt_python() -> tuple[Follower, bool]:
    """True if some module has taken a function that draws unseen, as with `from random import random`."""
    spare, _instance.__class__ = vars(_instance).pop("gauss_next"), _Global
    _instance._spare = spare
    is_bypassed = False
    for name in ("random", "getrandbits", "seed", "getstate", "setstate"):
        old = getattr(random, name)
        setattr(random, name, getattr(_instance, name))
        is_bypassed = is_bypassed or (name in ("random", "getrandbits") and sys.getrefcount(old) > 2)
    return _python, is_bypassed


def adopt_numpy(module: Any) -> tuple[Follower, bool]:
    """Every draw of NumPy's takes its generator's lock first, so that is where it is seen."""
    follower = Follower(
        lambda key: module.seed((key ^ key >> 32) & 0xFFFFFFFF),  # a longer seed takes several times as long
        lambda: module.get_state(legacy=False),
        module.set_state,
    )
    if not hasattr(module, "set_bit_generator") or type(module.get_bit_generator()) is not module.MT19937:
        return follower, True
    plain, inner = module.MT19937, threading.RLock()

    class Lock:
        def acquire(self, *arguments: Any, **options: Any) -> bool:
            """An outside call draws between turns, since this generator cannot be swapped for another."""
            while _native.is_outside_call() and _native.is_call_under_way():
                time.sleep(0.001)
            is_held = inner.acquire(*arguments, **options)
            if _native.is_outside_call() and _native.is_call_under_way():
                inner.release()
                return self.acquire(*arguments, **options)
            follower.catch_up()
            return is_held

        def release(self, *_: object) -> None:
            inner.release()

        __enter__, __exit__ = acquire, release

    def get_state(self: Any) -> Any:
        follower.catch_up()
        return plain.state.__get__(self)

    def set_state(self: Any, state: Any) -> None:
        follower.catch_up()
        plain.state.__set__(self, state)

    def seed(self: Any, value: Any) -> None:
        follower.catch_up()
        plain._legacy_seeding(self, value)

    members = {"lock": Lock(), "state": property(get_state, set_state), "_legacy_seeding": seed}
    state, follower.serial = module.get_state(legacy=False), _native.call_serial()
    module.set_bit_generator(type("MT19937", (plain,), members)(0))
    module.set_state(state)
    follower.serial = 0
    return follower, False
