"""Reynolds's boids: each bird steers towards its neighbours, away from the nearest, and along their way."""

import math
from dataclasses import dataclass
from typing import Any

import muster


@dataclass
class Settings:
    side: float = 100
    birds: int = 200
    sight: float = muster.field(5, min=0)
    personal_space: float = 1
    cohesion: float = 0.03
    separation: float = 0.015
    alignment: float = 0.05


@muster.concept("inform", routine=True)
class Sight:
    """The bird's own velocity, and three sums over its neighbours."""

    velocity: muster.Vec2
    neighbours: int
    offsets: muster.Vec2
    near_offsets: muster.Vec2 = muster.field(doc="To those within its personal space.")
    velocities: muster.Vec2


@muster.concept("request", routine=True)
class Steer:
    direction: muster.Vec2


bird = muster.Agent()


@bird.on("inform", Sight)
def steer(turn: muster.Turn[Any], percept: muster.Message[Sight]) -> None:
    sight, settings = percept.content, turn.config.settings
    (x, y), count = sight.velocity, max(sight.neighbours, 1)
    for (dx, dy), weight in (
        (sight.offsets, settings.cohesion),
        (sight.near_offsets, -settings.separation),
        (sight.velocities, settings.alignment),
    ):
        x, y = x + weight * dx / count, y + weight * dy / count
    turn.send("request", muster.ENVIRONMENT, Steer((x, y)))


def unit(x: float, y: float) -> muster.Vec2:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length else (1.0, 0.0)


class Sky(muster.World):
    settings: Settings
    activation = "random"

    def setup(self) -> None:
        self.plane = muster.Plane(self.settings.side, self.settings.side, torus=True)
        for body in self.spawn(bird, self.settings.birds):
            body.velocity = unit(self.random.normal(), self.random.normal())
            self.plane.place(body, self.plane.random_position())

    def sense(self, body: muster.Body) -> Sight:
        near = self.plane.offsets(body, self.settings.sight)
        too_near = self.settings.personal_space * self.settings.personal_space
        x = y = near_x = near_y = along_x = along_y = 0.0
        for other, (dx, dy) in near:
            vx, vy = other.velocity
            x, y = x + dx, y + dy
            along_x, along_y = along_x + vx, along_y + vy
            if dx * dx + dy * dy < too_near:
                near_x, near_y = near_x + dx, near_y + dy
        return Sight(body.velocity, len(near), (x, y), (near_x, near_y), (along_x, along_y))

    @muster.on("request", Steer)
    def fly(self, body: muster.Body, message: muster.Message[Steer]) -> None:
        vx, vy = body.velocity = unit(*message.content.direction)
        x, y = body.position
        self.plane.move(body, (x + vx, y + vy))

    def metrics(self) -> dict[str, float]:
        """The order is 1 when all birds fly one way, and near 0 when each flies its own."""
        count = max(len(self.bodies), 1)
        x, y = (math.fsum(body.velocity[axis] for body in self.bodies) / count for axis in (0, 1))
        return {"order": math.sqrt(x * x + y * y)}
