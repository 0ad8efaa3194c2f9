"""The random generators in a state, when a run goes on with another seed."""

import random
import sys
from typing import Any

from muster._native import WORLD_RANDOM, Random


def divert(value: Any, key: int) -> None:
    """Gives a generator other draws, which follow from `key` and from its state. Any other value stays as it is."""

    def seed_after(draw: int) -> int:
        return Random(key ^ draw).bits()

    numpy = sys.modules.get("numpy.random")
    if type(value) is random.Random:
        value.seed(seed_after(value.getrandbits(64)))
    elif type(value) is Random and value is not WORLD_RANDOM:
        Random.__init__(value, seed_after(value.bits()))
    elif numpy and isinstance(value, numpy.BitGenerator):
        value.state = type(value)(seed_after(value.random_raw())).state
    elif numpy and isinstance(value, numpy.RandomState):  # its bits are an object of their own
        value.set_state(value.get_state(legacy=False) | {"has_gauss": 0, "gauss": 0.0})
