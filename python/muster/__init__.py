"""Write Muster agents and models in Python. An agent:

import muster

agent = muster.Agent()

@agent.on("request", "ping")
def answer(turn, message):
    turn.reply(message, "inform", muster.Ping(text="pong"))

agent.run()
"""

import importlib
import sys
import typing

from muster import global_random, loaded, maths
from muster._native import Body, Grid, Layer, Network, Plane, Random
from muster.agent import Agent
from muster.concepts import Concept, Concepts, File, Vec2, Vec3
from muster.config import Config, Teammate
from muster.core import Ping, Providers, Reason
from muster.declarations import Program, Spaces, concept, field
from muster.errors import CallError, MusterError
from muster.exchange import Outcome
from muster.message import ENVIRONMENT, USER, Message, Performative
from muster.turn import Turn
from muster.world import World, on

# An agent's process has no use for these, and starts sooner without them.
_HOMES = {
    "Batch": "learning.batch",
    "Place": "learning.batch",
    "policy_agent": "learning.policy",
    "FaultError": "simulation",
    "Picture": "drawing",
    "Simulation": "simulation",
    "Trace": "trace",
}
if typing.TYPE_CHECKING:
    from muster.drawing import Picture
    from muster.learning.batch import Batch, Place
    from muster.learning.policy import policy_agent
    from muster.simulation import FaultError, Simulation
    from muster.trace import Trace
else:

    def __getattr__(name):
        if name == "pettingzoo":
            return importlib.import_module("muster.pettingzoo")
        if name not in _HOMES:
            raise AttributeError(f"module 'muster' has no attribute {name!r}", name=name, obj=sys.modules[__name__])
        return getattr(importlib.import_module(f"muster.{_HOMES[name]}"), name)

    def __dir__():
        return __all__


loaded.report()

__all__ = [
    "ENVIRONMENT",
    "USER",
    "Agent",
    "Batch",
    "Body",
    "CallError",
    "Concept",
    "Concepts",
    "Config",
    "FaultError",
    "File",
    "Grid",
    "Layer",
    "Message",
    "MusterError",
    "Network",
    "Outcome",
    "Performative",
    "Picture",
    "Ping",
    "Place",
    "Plane",
    "Program",
    "Providers",
    "Random",
    "Reason",
    "Simulation",
    "Spaces",
    "Teammate",
    "Trace",
    "Turn",
    "Vec2",
    "Vec3",
    "World",
    "concept",
    "field",
    "maths",
    "on",
    "policy_agent",
]

global_random.begin_loading()
