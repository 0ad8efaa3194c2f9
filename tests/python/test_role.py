"""Functions whose bodies would never run, or whose results would be lost."""

import functools
from dataclasses import dataclass

import auction
import pytest
from auction import Goal
from muster import Agent, MusterError, Ping, Simulation
from muster.testing import Rehearsal


def generator(*_):
    yield


async def coroutine(*_):
    pass


async def async_generator(*_):
    yield


def returning(*_):
    return Ping()


async def returning_later(*_):
    return Ping()


def returning_a_pair(*_):
    return "inform", Ping()


ECHO = """import muster
@muster.concept("request", "inform")
class Call:
    pass
caller = muster.Agent()
caller.start(lambda turn: turn.send("request", muster.ENVIRONMENT, Call()))
class Echo(muster.World):
    def setup(self):
        self.spawn(caller)
    @muster.on("request", Call)
    def echo(self, body, message):
        return message.content
"""


def dropping(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        function(*arguments)

    return wrapper


def as_timer(agent, function):
    callback = agent.callback(function)
    agent.start(lambda turn: turn.after(1, callback))


DECLARATIONS = {
    "configure": lambda agent, function: agent.configure(function),
    "start": lambda agent, function: agent.start(function),
    "act": lambda agent, function: agent.act(function),
    "on": lambda agent, function: agent.on("inform", Ping)(function),
    "bid": lambda agent, function: agent.bid(Goal)(function),
    "callback": as_timer,
}
every_decorator = pytest.mark.parametrize("declare", DECLARATIONS.values(), ids=DECLARATIONS)
every_kind = pytest.mark.parametrize("lazy", [generator, coroutine, async_generator])


@every_decorator
@pytest.mark.parametrize("lazy", [generator, async_generator])
def test_lazy_function_is_refused_where_it_is_declared(declare, lazy):
    for function in (lazy, functools.partial(lazy, 1), dropping(lazy), functools.partial(dropping(lazy))):
        with pytest.raises(TypeError, match="body would never run"):
            declare(Agent(), function)


@every_decorator
@every_kind
def test_lazy_function_in_disguise_is_refused_when_it_is_called(declare, lazy):
    agent = Agent(concepts=auction)
    declare(agent, lambda *arguments: lazy(*arguments))
    rehearsal = Rehearsal(agent)
    with pytest.raises(TypeError, match="body would never run"):
        rehearsal.send("inform", Ping())
        rehearsal.send("cfp", Goal(name="flag"))
        rehearsal.wait(1)


@pytest.mark.parametrize("declare", [DECLARATIONS[name] for name in ("start", "act", "on", "callback")])
@pytest.mark.parametrize("function", [returning, returning_later, returning_a_pair])
def test_a_returned_content_is_refused_since_nobody_would_get_it(declare, function):
    agent = Agent()
    declare(agent, function)
    rehearsal = Rehearsal(agent)
    cause = rf"test_role.py:{function.__code__.co_firstlineno}: {function.__name__}\(\) returns a Ping, .*turn.send"
    with pytest.raises(MusterError, match=cause):
        rehearsal.send("inform", Ping())
        rehearsal.wait(1)


def test_a_content_that_a_worlds_handler_returns_is_refused(cli):
    with (
        Simulation(cli.write("echo.py", ECHO)) as sim,
        pytest.raises(MusterError, match=r"echo.py:10: echo.*self.reply"),
    ):
        sim.step()


def test_an_async_configure_and_a_decorator_that_drops_its_coroutine_are_refused():
    with pytest.raises(TypeError, match="body would never run"):
        Agent().configure(coroutine)
    agent = Agent()
    agent.start(dropping(coroutine))
    with pytest.warns(RuntimeWarning), pytest.raises(TypeError, match="must return what the async def gives"):
        Rehearsal(agent).turn()


def test_function_declared_within_a_turn_is_refused():
    agent = Agent()

    @agent.start
    def start(turn):
        @agent.callback
        def later(turn):
            pass

    with pytest.raises(MusterError, match="later is declared within a turn"):
        Rehearsal(agent).turn()


def test_function_that_another_would_hide_is_refused():
    agent = Agent()
    agent.configure(print)
    with pytest.raises(ValueError, match="the first would never run"):
        agent.configure(repr)
    agent.topics(Ping)
    agent.on("subscribe", "subscription")(print)
    with pytest.raises(MusterError, match="your handler would never run"):
        Rehearsal(agent, "empty")


def test_method_serves_as_a_callback():
    class Bell:
        def ring(self, turn):
            turn.report("rung", turn.tick)

    agent, bell = Agent(), Bell()
    agent.callback(bell.ring)
    agent.start(lambda turn: turn.after(2, bell.ring))
    assert [report.content.value for report in Rehearsal(agent).wait(5)] == [2]


def test_memory_field_without_a_default_is_refused_at_once():
    @dataclass
    class Memory:
        seen: int

    with pytest.raises(TypeError, match="give Memory.seen a default"):
        Agent(Memory)
