"""Schelling's segregation: a resident moves away unless enough of its neighbours are like itself."""

from dataclasses import dataclass
from typing import Any

import muster


@dataclass
class Settings:
    side: int = 40
    residents: int = 1000
    radius: int = 1
    wanted: int = 3


@muster.concept("inform", routine=True)
class View:
    alike: int


@muster.concept("request")
class Relocate:
    pass


resident = muster.Agent()


@resident.on("inform", View)
def look(turn: muster.Turn[Any], view: muster.Message[View]) -> None:
    if view.content.alike < turn.config.settings.wanted:
        turn.send("request", muster.ENVIRONMENT, Relocate())


class Town(muster.World):
    settings: Settings
    activation = "random"

    def setup(self) -> None:
        self.grid = muster.Grid(self.settings.side, self.settings.side, capacity=1)
        self.moves = self.moves_before = self.happy = 0
        for team in ("red", "blue"):
            for body in self.spawn(resident, self.settings.residents // 2, team=team):
                self.grid.place(body, self.grid.random_empty())

    def sense(self, body: muster.Body) -> View:
        near = self.grid.neighbours(body, self.settings.radius)
        return View(alike=[other.team for other in near].count(body.team))

    @muster.on("request", Relocate)
    def relocate(self, body: muster.Body, message: muster.Message[Relocate]) -> None:
        self.grid.move(body, self.grid.random_empty())
        self.moves += 1

    def step(self) -> None:
        self.happy = len(self.bodies) - (self.moves - self.moves_before)
        self.moves_before = self.moves

    def metrics(self) -> dict[str, int]:
        return {"happy": self.happy, "moves": self.moves}
