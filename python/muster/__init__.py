"""Write Muster agents in Python:

import muster

agent = muster.Agent()

@agent.on("request", "ping")
def answer(turn, message):
    turn.reply(message, "inform", muster.Ping(text="pong"))

agent.run()
"""

from muster import global_random, loaded
from muster._native import Body, Grid, Layer, Network, Plane, Random
from muster.agenda import Outcome
from muster.agent import Agent
from muster.concepts import Concept, Concepts, File, Vec2, Vec3
from muster.config import Config, Teammate
from muster.core import Ping, Providers, Reason
from muster.drawing import Picture
from muster.errors import MusterError
from muster.message import ENVIRONMENT, USER, Message, Performative
from muster.simulation import FaultError, Simulation
from muster.trace import Trace
from muster.turn import Turn

loaded.report()

__all__ = [
    "ENVIRONMENT",
    "USER",
    "Agent",
    "Body",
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
    "Plane",
    "Providers",
    "Random",
    "Reason",
    "Simulation",
    "Teammate",
    "Trace",
    "Turn",
    "Vec2",
    "Vec3",
]

global_random.begin_loading()
