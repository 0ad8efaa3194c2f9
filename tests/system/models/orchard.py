"""A model with every part of the learning interface, whose rewards can be worked out by hand.

A picker chooses to rest, to pick an apple, to have a child or to leave. A crane steers by two numbers, and has a move
only in every other step.
"""

import random
from dataclasses import dataclass

import muster

REST, PICK, BREED, LEAVE = range(4)


@dataclass
class Settings:
    pickers: int = 3
    reach: float = muster.field(100, live=True)
    last_tick: int = 1000


picker = muster.Agent()
crane = muster.Agent()
tree = muster.Agent()


class Orchard(muster.World):
    settings: Settings
    activation = "random"

    def setup(self):
        self.picked = 0
        self.state = "an attribute, which does not hide the method"
        self.spawn(picker, self.settings.pickers, apples=0, luck=0.0)
        self.spawn(crane, x=0.0, y=0.0)
        self.spawn(tree)

    def learner_spaces(self, role):
        if role == "crane":
            return muster.Spaces(observation=2, action=2, bound=self.settings.reach)
        return muster.Spaces(observation=4, choices=4) if role == "picker" else None

    def observe(self, body):
        if body.role == "crane":
            return body.x, body.y
        return [body.apples, self.picked, self.random.unit(), random.random()]

    def mask(self, body):
        return [True, True, len(self.bodies) < 9, body.apples > 0]

    def waits(self, body):
        return body.role == "crane" and self.tick % 4 in (2, 3)

    def is_out(self, body):
        return body.role == "crane" and body.x < -1.5

    def act(self, body, action):
        if body.role == "crane":
            body.x, body.y = body.x + action[0], body.y + action[1]
        elif action == PICK:
            self.picked += 1
            body.apples, body.luck = body.apples + 1, self.picked + self.random.unit()
        elif action == BREED:
            self.spawn(picker, apples=0, luck=0.0)
        elif action == LEAVE:
            self.remove(body)

    def reward(self, body):
        return -10 if body.is_removed else 0.5

    def score(self, body):
        return body.x if body.role == "crane" else body.apples

    def state(self):
        return [self.picked, len(self.bodies)]

    def metrics(self):
        return {"picked": self.picked, "bodies": len(self.bodies)}

    def finished(self):
        return self.tick >= self.settings.last_tick
