"""A small model that uses nearly everything: traders lend to one another, breed when rich, and leave when poor."""

import random
from dataclasses import dataclass, field

import muster
import numpy as np


@dataclass
class Settings:
    traders: int = 3
    most: int = 4
    wage: int = 2
    tax: float = muster.field(0.1, min=0, max=1)


@muster.concept("inform")
class Purse:
    coins: int
    others: list[str]


@muster.concept("request", "agree")
class Loan:
    coins: int


@muster.concept("request")
class Work:
    effort: float


@muster.concept("query-ref", "inform")
class Treasury:
    coins: float = 0


@dataclass
class Memory:
    percepts: int = 0
    alarms: int = 0
    loans: list[int] = field(default_factory=list)


trader = muster.Agent(Memory)


@trader.start
def begin(turn):
    turn.every(2, ring)


@trader.callback
def ring(turn):
    turn.memory.alarms += 1


@trader.on("inform", Purse)
def look(turn, purse):
    turn.memory.percepts += 1
    turn.send("request", muster.ENVIRONMENT, Work(random.random() + np.random.random() + turn.random.unit()))
    if purse.content.others:
        turn.request(random.choice(purse.content.others), Loan(random.randint(1, 9)), note_loan, timeout=2)


@trader.on("request", Loan)
def lend(turn, message):
    turn.reply(message, "agree", Loan(message.content.coins + len(turn.memory.loans)))


@trader.callback
def note_loan(turn, outcome):
    turn.memory.loans += [reply.content.coins for reply in outcome.replies if reply.performative == "agree"]


class Market(muster.World):
    settings: Settings
    activation = "simultaneous"

    def setup(self):
        self.prices = np.random.random(4)
        self.generator = np.random.default_rng()
        self.treasury, self.births, self.deaths = 0.0, 0, 0
        self.grid = muster.Grid(5, 5)
        for body in self.spawn(trader, self.settings.traders):
            self.admit(body)

    def admit(self, body):
        body.coins, body.habits = 5, self.generator.normal(size=2)
        self.grid.place(body, self.grid.random_cell())

    def sense(self, body):
        return Purse(body.coins, [other.name for other in self.bodies if other is not body])

    @muster.on("request", Work)
    def pay(self, body, message):
        body.coins += self.settings.wage
        body.habits += message.content.effort
        self.treasury += self.settings.tax * message.content.effort

    @muster.on("query-ref", Treasury, anyone=True)
    def tell(self, body, message):
        self.reply(message, "inform", Treasury(self.treasury))

    def step(self):
        self.prices = self.prices * 0.5 + np.random.random(4) + random.random()
        if self.tick % 3 == 2:
            self.remove(self.random.choice(self.bodies))
            self.deaths += 1
        elif len(self.bodies) < self.settings.most:
            self.admit(*self.spawn(trader))
            self.births += 1

    def metrics(self):
        coins = sum(body.coins for body in self.bodies)
        return {"coins": coins, "price": self.prices.mean(), "births": self.births, "deaths": self.deaths}
