from pathlib import Path

from agent import Habits, agent
from muster.testing import Rehearsal

SCENARIO = Path(__file__).with_name("scenario.yaml")


def test_it_numbers_its_visitors() -> None:
    host = Rehearsal(agent, SCENARIO)
    host.send("request", host.concepts.Greeting(), sender="ann")
    answer, _report = host.send("request", host.concepts.Greeting(), sender="bob")
    assert answer.content.text == "Hello, bob. You are visitor 2."
    assert host.memory.visitors == 2


def test_it_greets_as_often_as_it_is_told() -> None:
    host = Rehearsal(agent, SCENARIO, own_settings=Habits(every=4))
    assert [message.tick for message in host.wait(10)] == [4, 8]
