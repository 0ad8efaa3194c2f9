"""An agent that takes a turn in every tick, and does nothing in it."""

import muster

agent = muster.Agent()


@agent.act
def idle(turn):
    turn.wake_at(turn.tick + 1)


agent.run()
