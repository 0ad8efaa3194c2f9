"""Wolves, sheep and grass. In each tick all sheep act, then all wolves, and then the grass grows."""

from dataclasses import dataclass
from typing import Any

import muster
import numpy as np


@dataclass
class Settings:
    side: int = 25
    sheep: int = 60
    wolves: int = 40
    regrowth: int = muster.field(20, min=1, live=True, doc="The ticks that eaten grass needs.")
    sheep_gain: int = muster.field(5, min=1, live=True)
    wolf_gain: int = muster.field(13, min=1, live=True)
    sheep_breeding: float = muster.field(0.2, min=0, max=1)
    wolf_breeding: float = muster.field(0.1, min=0, max=1)


@muster.concept("inform", routine=True)
class Surroundings:
    ways: int = muster.field(doc="How many cells lie around: eight, or fewer at an edge.")


@muster.concept("request", routine=True)
class Move:
    way: int = muster.field(min=0, max=7)


sheep = muster.Agent()
wolf = muster.Agent()


@sheep.on("inform", Surroundings)
@wolf.on("inform", Surroundings)
def wander(turn: muster.Turn[Any], percept: muster.Message[Surroundings]) -> None:
    turn.send("request", muster.ENVIRONMENT, Move(turn.random.below(percept.content.ways)))


class Pasture(muster.World):
    settings: Settings
    activation = "random-by-role"

    def setup(self) -> None:
        settings = self.settings
        self.grid = muster.Grid(settings.side, settings.side)
        self.regrowth = self.grid.add_layer("regrowth")
        for cell in self.grid.cells:
            self.regrowth[cell] = 0 if self.random.unit() < 0.5 else 1 + self.random.below(settings.regrowth)
        for role, count, gain in (
            (sheep, settings.sheep, settings.sheep_gain),
            (wolf, settings.wolves, settings.wolf_gain),
        ):
            for body in self.spawn(role, count):
                body.energy = 1 + self.random.below(2 * gain)
                self.grid.place(body, self.grid.random_cell())

    def sense(self, body: muster.Body) -> Surroundings:
        return Surroundings(len(self.grid.cells_around(body)))

    @muster.on("request", Move)
    def move(self, body: muster.Body, message: muster.Message[Move]) -> None:
        self.go(body, self.grid.cells_around(body)[message.content.way])

    def go(self, body: muster.Body, cell: tuple[int, int]) -> None:
        is_wolf = body.role == "wolf"
        self.grid.move(body, cell)
        energy = body.energy = body.energy - 1 + (self.hunt(cell) if is_wolf else self.graze(cell))
        if energy < (0 if is_wolf else 1):
            self.remove(body)
        elif self.random.unit() < (self.settings.wolf_breeding if is_wolf else self.settings.sheep_breeding):
            (young,) = self.spawn(wolf if is_wolf else sheep)
            body.energy = young.energy = energy / 2
            self.grid.place(young, cell)

    def graze(self, cell: tuple[int, int]) -> int:
        if self.regrowth[cell] > 0:
            return 0
        self.regrowth[cell] = self.settings.regrowth
        return self.settings.sheep_gain

    def hunt(self, cell: tuple[int, int]) -> int:
        prey = [other for other in self.grid.at(cell) if other.role == "sheep"]
        if not prey:
            return 0
        self.remove(self.random.choice(prey))
        return self.settings.wolf_gain

    def step(self) -> None:
        waiting = np.asarray(self.regrowth)
        waiting -= waiting > 0

    def metrics(self) -> dict[str, int]:
        wolves = [body.role for body in self.bodies].count("wolf")
        grass = int(np.count_nonzero(np.asarray(self.regrowth) == 0))
        return {"sheep": len(self.bodies) - wolves, "wolves": wolves, "grass": grass}

    def draw(self, picture: muster.Picture) -> None:
        picture.layer(self.regrowth, colours=["#2f6b3a", "#3b2f24"], min=0, max=1)
