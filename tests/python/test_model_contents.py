"""A model's contents arrive as they were sent, whether they go straight to a struct or through a value."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import muster
import numpy as np
import pytest
from muster import MusterError, Simulation


@dataclass
class Part:
    cell: tuple[int, int]
    is_lit: bool


@muster.concept("inform", "request")
class Sample:
    count: int = muster.field(1, min=-5, max=2**60)
    share: float = muster.field(0.5, min=0, max=1)
    point: muster.Vec2 = (1.5, -2.5)
    corner: muster.Vec3 = (1.0, 2.0, 3.0)
    way: Literal["up", "down"] = "down"
    parts: list[Part] = muster.field(default_factory=lambda: [Part((3, 4), True), Part((-1, 0), False)], max=2)


echo = muster.Agent()


@echo.on("inform", Sample)
def send_back(turn, message):
    turn.send("request", muster.ENVIRONMENT, message.content)


def round_trip(make):
    class Mirror(muster.World):
        def setup(self):
            self.spawn(echo, 2)
            self.messages = []

        def sense(self, body):
            return make()

        @muster.on("request", Sample)
        def keep(self, body, message):
            self.messages.append(message)

    with Simulation(Mirror, seed=1) as sim:
        sim.step()
        return sim.world.messages, sim.digest


def test_each_kind_of_field_comes_back_and_a_kept_message_stays_as_it_was():
    messages, _ = round_trip(lambda: Sample(count=2**59 + 1))
    assert [message.sender for message in messages] == ["echo-1", "echo-2"]
    assert [repr(message.content) for message in messages] == [repr(Sample(count=2**59 + 1))] * 2


@pytest.mark.parametrize(
    "fields", [{"count": np.int64(1)}, {"share": np.float64(0.5)}, {"point": [1.5, -2.5]}, {"corner": (1, 2, 3)}]
)
def test_another_spelling_of_a_value_gives_the_same_run(fields):
    assert repr(round_trip(lambda: Sample(**fields))) == repr(round_trip(Sample))


@pytest.mark.parametrize(
    "fields",
    [
        {"count": -6},
        {"count": 2**64},
        {"count": True},
        {"count": 1.5},
        {"share": 1.5},
        {"share": math.nan},
        {"point": (1.0, math.inf)},
        {"point": (1.0, 2.0, 3.0)},
        {"corner": (1.0, 2.0)},
        {"way": "left"},
        {"parts": [Part((1, 2), True)] * 3},
        {"parts": [Part((1, 2, 3), True)]},
        {"parts": [Part((1, 2), 1)]},
    ],
    ids=repr,
)
def test_a_value_that_breaks_its_type_is_refused_by_name(fields):
    with pytest.raises(MusterError, match=re.escape(next(iter(fields)))):
        round_trip(lambda: Sample(**fields))
