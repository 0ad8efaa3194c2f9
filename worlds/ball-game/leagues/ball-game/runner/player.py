"""A player who goes for the ball, and never passes it."""

from typing import Any

import muster

agent = muster.Agent()


def choose(outlook: Any, reach: float) -> str:
    match outlook.mode:
        case "free":
            return "get_ball" if outlook.to_ball <= reach else "go_to_ball"
        case "defending":
            return "tackle" if outlook.to_ball <= reach else "chase"
        case "fallen":
            return "get_up"
    return "run"


@agent.start
def start(turn: muster.Turn[Any]) -> None:
    turn.subscribe("outlook")


@agent.on("inform", "outlook")
def play(turn: muster.Turn[Any], message: muster.Message[Any]) -> None:
    action = choose(message.content, turn.config.settings.bands.near)
    turn.send("request", muster.ENVIRONMENT, turn.concepts.Play(action=action))


if __name__ == "__main__":
    agent.run()
