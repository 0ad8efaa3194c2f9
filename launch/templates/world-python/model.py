"""Foragers pick berries on a meadow. Each sees only the cells around it, and asks the world for every step."""

from dataclasses import dataclass
from typing import Any

import muster


@dataclass
class Settings:
    """Change one with `--set settings.foragers=40`."""

    side: int = muster.field(20, min=2)
    foragers: int = muster.field(10, min=0)
    growth: int = muster.field(3, min=0, doc="New berries in each tick.")


@muster.concept("inform", routine=True)
class Sight:
    """The cells that a forager can step to, and the berries on each."""

    cells: list[tuple[int, int]]
    berries: list[int]


@muster.concept("request")
class Walk:
    to: tuple[int, int]


forager = muster.Agent()


@forager.on("inform", Sight)
def choose(turn: muster.Turn[Any], message: muster.Message[Sight]) -> None:
    sight = message.content
    best = [cell for cell, berries in zip(sight.cells, sight.berries, strict=True) if berries == max(sight.berries)]
    turn.send("request", muster.ENVIRONMENT, Walk(to=turn.random.choice(best)))


class Meadow(muster.World):
    """Its attributes and those of its bodies are the state of the run, which Muster saves and restores."""

    settings: Settings
    activation = "random"

    def setup(self) -> None:
        self.grid = muster.Grid(self.settings.side, self.settings.side, torus=True)
        self.berries = self.grid.add_layer("berries")
        for body in self.spawn(forager, self.settings.foragers, picked=0):
            self.grid.place(body, self.grid.random_cell())

    def sense(self, body: muster.Body) -> Sight:
        cells = self.grid.cells_around(body)
        return Sight(cells=cells, berries=[int(self.berries[cell]) for cell in cells])

    @muster.on("request", Walk)
    def walk(self, body: muster.Body, message: muster.Message[Walk]) -> None:
        if message.content.to not in self.grid.cells_around(body):
            self.refuse(message, "that is more than one step away")
            return
        self.grid.move(body, message.content.to)
        body.picked += int(self.berries[body])
        self.berries[body] = 0

    def step(self) -> None:
        for _ in range(self.settings.growth):
            self.berries[self.grid.random_cell()] += 1

    def metrics(self) -> dict[str, float]:
        return {"picked": sum(body.picked for body in self.bodies), "left": self.berries.sum()}
