"""An agent whose memory depends on all that it is given. Its argument makes it go wrong from tick 6 on."""

import os
import sys

import muster

fault = sys.argv[1] if sys.argv[1:] else None
agent = muster.Agent()


@agent.on("inform", "ping")
def note(turn, message):
    turn.memory["heard"] = [*turn.memory.get("heard", [])[-3:], [message.id, message.content.text]]


@agent.on("request", "ping")
def gossip(turn, message):
    turn.send("inform", turn.config.name, muster.Ping(text=turn.config.own_settings["word"]))


@agent.act
def write(turn):
    wrong = fault if turn.tick >= 6 else None
    turn.memory["word"] = "other" if wrong == "memory" else turn.config.own_settings["word"]
    if wrong == "crash":
        os._exit(3)
    if turn.memory.get("wrote") != turn.tick and turn.tick % 3 == 0:
        turn.memory["wrote"] = turn.tick
        text = {"text": "other", "type": 7}.get(wrong, str(turn.random.below(1000)))
        turn.send("inform", "all", muster.Ping(text=text))
        turn.send("propose", "all", muster.Reason())  # ill-typed
        for _ in range({"fewer": 0, "more": 2}.get(wrong, 1)):
            turn.report("entries", 1, "add")
    turn.wake_at(turn.tick + 3 - turn.tick % 3)


agent.run()
