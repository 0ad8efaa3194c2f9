"""A trained player as an ordinary agent. Its argument is the actor.npz that train.py saved."""

import sys
from pathlib import Path

import muster

from actor import TICKS_PER_STEP, Actor

actor = Actor(Path(sys.argv[1]))
muster.policy_agent(lambda observation, mask: actor.choose(observation[None], mask[None]), TICKS_PER_STEP).run()
