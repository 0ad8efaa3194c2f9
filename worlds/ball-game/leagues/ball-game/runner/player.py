"""A player who goes for the ball, and never passes it."""

from typing import Any

import muster

agent = muster.Agent()


@agent.start
def start(turn: muster.Turn[Any]) -> None:
    turn.subscribe("outlook")


@agent.on("inform", "outlook")
def play(turn: muster.Turn[Any], message: muster.Message[Any]) -> None:
    outlook, reach = message.content, turn.config.settings.bands.near
    near = {"free": "get_ball", "defending": "tackle", "fallen": "get_up"}
    far = {"free": "go_to_ball", "defending": "chase", "fallen": "get_up"}
    action = (near if outlook.to_ball <= reach else far).get(outlook.mode, "run")
    turn.send("request", muster.ENVIRONMENT, turn.concepts.Play(action=action))


agent.run()
