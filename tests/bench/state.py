"""Prints what it takes to save a Python world, for docs/model-state.md. Run it with the package on PYTHONPATH."""

import dataclasses
import time
import timeit
import types

import muster
import numpy as np
from muster.state import Store

BODIES, NUMBERS = 8000, 200_000


@dataclasses.dataclass
class Plan:
    steps: int
    cost: float


ATTRIBUTES = {
    "a number": lambda: 1.5,
    "a short list": lambda: [1, 2, 3],
    "a NumPy scalar": lambda: np.float64(1),
    "a dataclass": lambda: Plan(1, 2.0),
    "a small array": lambda: np.zeros(2),
    "a small set": lambda: {1, 2, 3},
}


def best_ns(world, bodies):
    store = Store(globals())
    saves = timeit.repeat(lambda: store.save(world, bodies, None), "import gc; gc.enable()", time.process_time, 15, 1)
    return min(saves) * 1e9


def main():
    world = types.SimpleNamespace(numbers=[each / 2 if each % 2 else each for each in range(NUMBERS)])
    print(f"a number in a list: {best_ns(world, ()) / NUMBERS:.0f} ns")
    world = types.SimpleNamespace(grid=muster.Grid(100, 100))
    bodies = tuple(muster.Body(f"red-resident-{slot}", "resident", "red", slot, slot) for slot in range(BODIES))
    for body, cell in zip(bodies, world.grid.cells, strict=False):
        world.grid.place(body, cell)
    for name, make in ATTRIBUTES.items():
        for body in bodies:
            body.value = make()
        print(f"a body with {name}: {best_ns(world, bodies) / BODIES:.0f} ns")


if __name__ == "__main__":
    main()
