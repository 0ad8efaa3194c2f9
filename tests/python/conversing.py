"""What the tests of async functions share."""

import dataclasses

import muster
from auction import Bid, Goal
from muster import Message, Ping, _native
from muster.testing import Rehearsal

LOT, BID = Goal(name="flag"), Bid(goal="flag", distance=1)


class Forgetful(Rehearsal):
    """As if the process were killed before each turn."""

    def turn(self, *inbox):
        self._agent = None
        self._runtime = type(self._runtime)(self._runtime.role)
        self._runtime.mail.learn(self.concepts)
        self._agent = _native.Rehearsal(self._runtime, self._runtime.welcome(self.frame), self._name)
        return super().turn(*inbox)


def rehearse(kind, agent, **options):
    agent.role.classes += [Bid, Goal]
    made = kind(agent, **options)
    made.frame = {"world": "none", "tick_rate": 30.0, "settings": {}, "role": "agent", "team": None, "teammates": ""}
    made.frame["own_settings"] = options.get("own_settings", {})
    return made


def said(messages):
    return [(each.performative, each.receiver, getattr(each.content, "text", None)) for each in messages]


def tell(turn, *values):
    turn.send("inform", "user", Ping(text=" ".join(map(str, values))))


def texts(messages):
    return [each.content.text for each in messages if each.receiver == "user"]


@dataclasses.dataclass
class Shop:
    sold: int = 0
    baskets: dict[str, list[int]] = dataclasses.field(default_factory=dict)
    seen: set[tuple[int, int]] = dataclasses.field(default_factory=set)


def shop_with(serve):
    agent = muster.Agent(Shop)
    agent.on("inform", Ping)(serve)
    return agent


def customers(*names):
    return [Message("inform", Ping(text=name), name) for name in names]
