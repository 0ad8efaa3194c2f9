"""Reynolds's boids: each bird steers towards its neighbours, away from the nearest, and along their way."""

import math
from dataclasses import dataclass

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
    """The bird's own velocity, and the offset and the velocity of each neighbour."""

    velocity: muster.Vec2
    offsets: list[muster.Vec2]
    velocities: list[muster.Vec2]


@muster.concept("request", routine=True)
class Steer:
    direction: muster.Vec2


bird = muster.Agent()


@bird.on("inform", Sight)
def steer(turn: muster.Turn[object], percept: muster.Message[Sight]) -> None:
    sight, settings = percept.content, turn.config.settings
    cohesion, separation, alignment = settings.cohesion, settings.separation, settings.alignment
    too_near = settings.personal_space * settings.personal_space
    x = y = 0.0
    for (dx, dy), (vx, vy) in zip(sight.offsets, sight.velocities, strict=True):
        pull = cohesion - separation if dx * dx + dy * dy < too_near else cohesion
        x += pull * dx + alignment * vx
        y += pull * dy + alignment * vy
    count = max(len(sight.offsets), 1)
    turn.send("request", muster.ENVIRONMENT, Steer((sight.velocity[0] + x / count, sight.velocity[1] + y / count)))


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
        return Sight(body.velocity, [offset for _, offset in near], [other.velocity for other, _ in near])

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
