"""A mistake in a model gets one line with the user's file and line, and never a result."""

import re
import traceback

import pytest
from faults import undisturbed
from modelling import TALLY, MusterError, Simulation, edited, line_of, simulated

TOP, SETUP, COUNT = "voter = muster.Agent()", "self.total = 0", "self.total += message.content.weight"
TURN = "def vote(turn, ballot):"


def added(top="", setup="", turn="", count=""):
    """The tally, with a line more in each of those places."""
    changes = TOP, f"{top}\n{TOP}", SETUP, f"{SETUP}\n        {setup}", TURN, f"{TURN}\n    {turn}"
    return edited(TALLY, *changes, COUNT, f"{COUNT}\n        {count}")


def changed(old, new):
    return edited(TALLY, old, f"{new}  # here")


def place(source):
    return f"tally.py:{line_of(source, '# here')}: "


BEFORE_THE_RUN = {
    'no setting "voter" (did you mean "voters"?)': added(count="self.settings.voter  # here"),
    'no setting "wieght" (did you mean "weight"?)': added(turn="turn.config.settings.wieght  # here"),
    'no setting "votes"': added(setup="s = self.settings; s.votes  # here"),
    "Settings.voters has a default that is of type str": changed("voters: int = 2", "voters: int = '2'"),
    "Settings.voters needs a type": changed("voters: int = 2", "voters = 2"),
    "Ballot.number is annotated with set": changed("number: int", "number: set[int]"),
    "self.rule cannot be saved, since it is a lambda": added(setup="self.rule = lambda: 1  # here"),
    "share one list as `votes`": added(setup="self.spawn(voter, votes=[]); self.spawn(voter, 2, votes=[])  # here"),
    "share one tuple as `seen`": added(setup="self.spawn(voter, 2, way=(0, 1), seen=(0, set()))  # here"),
    "expected ':'": changed("def sense(self, body):", "def sense(self, body)"),
    "the class of the settings is unknown": changed("settings: Settings", "settings: 'Setings'"),
    "sense must take (self, body)": changed("def sense(self, body):", "def sense(self):"),
    "count must take (self, body, message)": edited(TALLY, '", Vote)', '", Vote)  # here', "body, message", "message"),
    "vote must take (turn, message)": edited(TALLY, '", Ballot)', '", Ballot)  # here', "turn, ballot", "turn"),
    'nothing uses `set_up` (did you mean "setup"?)': changed("def setup(self):", "def set_up(self):"),
    'nothing uses `activaton` (did you mean "activation"?)': TALLY + "    activaton = 'random'  # here\n",
    "unknown activation 'randon' (did you mean \"random\"?)": TALLY + "    activation = 'randon'  # here\n",
    "`activation` is set in the body of the class": added(setup="self.activation = 'random'  # here"),
    "every world has a `finished` of its own": added(count="self.finished = True  # here"),
    "`step` is a method of a world": TALLY + "    step = 0  # here\n",
    "has no __init__": TALLY + "    def __init__(self): pass  # here\n",
    "run() is for an agent's script": TALLY + "voter.run()  # here\n",
    "belongs under `if __name__": TALLY + "muster.Simulation(__file__)  # here\n",
}

IN_THE_RUN = {
    "Ballot.number: expected a whole number": changed("Ballot(self.tick)", "Ballot(0.5)"),
    "Vote.weight: expected a whole number": added(turn="turn.send('request', muster.ENVIRONMENT, Vote('a'))  # here"),
    'inform cannot carry "vote"': added(turn="turn.send('inform', muster.ENVIRONMENT, Vote(1))  # here"),
    "red-voter-1.rest cannot be saved": added(count="body.rest = iter([1])  # here"),
}

REACHES, KEEPS, WORLD_KEEPS = "voter reaches into the world", "voter keeps state", "the world keeps state"
HELPER = "class Helper:\n    def note(self): SEEN.append(1)  # here\nSEEN, helper = [], Helper()"
CLOSURE = "def make():\n    seen = []\n    def note(): seen.append(1)  # here\n    return note\nnote = make()"
OUTSIDE_THE_STATE = {
    "global": (REACHES, added("TOWN = None", "global TOWN; TOWN = self", "TOWN.total += 1  # here")),
    "list": (REACHES, added("TOWNS = []", "TOWNS.append(self)", "TOWNS[0].total  # here")),
    "class attribute": (REACHES, added("", "type(self).one = self", "Tally.one.total  # here")),
    "by a string": (REACHES, added("", "globals()['T'] = self", "globals()['T']  # here")),
    "in a library": (REACHES, added("import json", "json.tally_ = self", "json.tally_  # here")),
    "large, and late": (REACHES, added("MAP = [0] * 99999", "", "MAP[0]  # here", "MAP[0] = self.tick // 4")),
    "counter": (KEEPS, added("n = 0", turn="global n; n += 1  # here")),
    "closure": (KEEPS, added(CLOSURE, turn="note()")),
    "method": (KEEPS, added(HELPER, turn="helper.note()")),
    "function attribute": (KEEPS, added(turn="vote.n = 1  # here")),
    "default argument": (KEEPS, added("def note(seen=[]): seen.append(1)", turn="note()  # here")),
    "a handler's default": (
        KEEPS,
        edited(
            added(turn="seen.append(1)"), '", Ballot)', '", Ballot)  # here', "turn, ballot", "turn, ballot, seen=[]"
        ),
    ),
    "iterator": (KEEPS, added("ids = iter(range(99))", turn="next(ids)  # here")),
    "seeded generator": (KEEPS, added("import random; dice = random.Random(1)", turn="dice.random()  # here")),
    "the world's list": (WORLD_KEEPS, added("LOG = []", count="LOG.append(1)  # here")),
}

HARMLESS = {
    "logger": ("import logging; log = logging.getLogger('tally')", "log.debug('hi')"),
    "cached function": ("import functools\n@functools.cache\ndef twice(x): return 2 * x", "twice(1)"),
    "flags": ("import enum\nclass Way(enum.Flag):\n    UP = 1\n    LEFT = 2", "Way.UP | Way.LEFT"),
    "draws": ("from random import gauss, Random; dice = Random()", "gauss(0, 1), dice.random()"),
    "stream": ("from sys import stderr", "stderr.flush()"),
    "late import": ("import xml", "import xml.dom; xml.dom.Node"),
}


def refusal(muster, source, ticks):
    with pytest.raises(MusterError) as caught:
        simulated(muster.write("tally.py", source), ticks)
    assert "\n" not in str(caught.value) and place(source) in str(caught.value), caught.value
    return str(caught.value)


@pytest.mark.parametrize("text", BEFORE_THE_RUN)
def test_a_mistake_is_told_before_the_run(muster, text):
    assert text in refusal(muster, BEFORE_THE_RUN[text], 0)


@pytest.mark.parametrize("text", IN_THE_RUN)
def test_a_wrong_value_is_told_where_it_is_made(muster, text):
    assert text in refusal(muster, IN_THE_RUN[text], 1)


@pytest.mark.parametrize("way", OUTSIDE_THE_STATE)
def test_state_outside_the_world_and_the_memories_is_named(muster, way):
    text, source = OUTSIDE_THE_STATE[way]
    assert text in refusal(muster, source, 5)


@pytest.mark.parametrize("way", HARMLESS)
def test_a_global_that_cannot_change_the_run_is_allowed(muster, way):
    top, use = HARMLESS[way]
    assert simulated(muster.write("tally.py", added(top, turn=use, count=use)), 2)[2] == {"total": 4}


@pytest.mark.parametrize(
    "source",
    [
        added(count="self.settings.voter  # here"),
        added(setup="self.rule = lambda: 1  # here"),
        changed('@muster.concept("inform")', '@muster.concept("infrom")'),
        OUTSIDE_THE_STATE["global"][1],
    ],
    ids=["setting", "attribute", "performative", "global"],
)
def test_the_command_prints_one_line_and_starts_nothing(muster, source):
    muster.write("tally.py", source)
    assert re.fullmatch(f"muster: .*{place(source)}.*\n", muster("run", "tally.py", "--verify", status=2).stderr)


@pytest.mark.unsanitized
def test_a_wrong_change_of_a_setting_is_one_line(muster):
    muster.write("tally.py", TALLY)
    for change, text in (("wieght=2", 'did you mean "weight"?'), ("weight=a", "expected a whole number")):
        stderr = muster("run", "tally.py", "--set", f"settings.{change}", status=2).stderr
        assert text in stderr and stderr.count("\n") == 1


def test_an_exception_in_the_world_shows_the_users_frames_and_keeps_the_trace(muster):
    source = added("def share(n): return 1 / n  # here", count="share(2 - self.tick)")
    model = muster.write("tally.py", source)
    stderr = muster("run", "tally.py", "--fast", "--record", "run.trace", status=1).stderr
    assert re.findall(r'File ".*/(\w+\.py)", line \d+, in (\w+)', stderr) == [
        ("tally.py", "count"),
        ("tally.py", "share"),
    ]
    assert stderr.endswith(f"the world failed in tick 2: {place(source)}ZeroDivisionError: division by zero\n")
    assert muster("sniff", "run.trace", "--subject", "vote").stdout.count("{weight: 1}") >= 4

    with Simulation(model) as sim, pytest.raises(ZeroDivisionError) as caught:
        sim.step(3)
    assert [frame.name for frame in traceback.extract_tb(caught.tb)][-2:] == ["count", "share"]


@pytest.mark.unsanitized
def test_an_exception_in_an_agent_fails_the_run_at_the_first_of_many(muster):
    source = added(turn="1 / 0  # here")
    stderr = muster("run", muster.write("tally.py", source), "--set", "settings.voters=500", "--fast", status=1).stderr
    assert f'tally.py", line {line_of(source, "# here")}, in vote' in stderr
    assert stderr.endswith("the model cannot go on, since red-voter-1 exited with status 1\n")


def test_agents_in_their_own_process_cannot_share_a_global_unnoticed(muster):
    source = added("n = 0", turn="global n; n += 1  # here")
    muster.write("tally.py", source)
    assert f"{place(source)}{KEEPS} in `n`" in muster("run", "tally.py", "--fast", "--ticks", 1, status=1).stderr


def test_verify_sets_an_agent_up_anew_for_each_turn(muster):
    source = added(turn="turn.cache.append(1); turn.memory['n'] = len(turn.cache)")
    source = edited(source, "@voter.on(", "@voter.configure\ndef prepare(config): return []\n@voter.on(")
    source = edited(source, COUNT, "self.total or self.send('inform', body, Ballot(0)); self.total = 1")
    stderr = muster("run", muster.write("tally.py", source), "--verify", "--fast", "--ticks", 1, status=1).stderr
    assert "red-voter-1 keeps state outside its memory: at tick 0, memory.n is 2 in its own process and 1 in" in stderr


@pytest.mark.unsanitized
def test_verify_names_an_agent_whose_state_no_reading_of_its_code_shows(muster):
    """In a Simulation or under `muster run`, this one would only count its turns."""
    hide = "import os; os.environ['N'] = n = os.environ.get('N', '') + 'x'; turn.memory['n'] = len(n)"
    model = muster.write("tally.py", added(turn=hide))
    assert undisturbed(muster, model, "--verify", ticks=1)["metrics"] == {"total": 2}
    stderr = muster("run", model, "--verify", "--fast", "--ticks", 2, status=1).stderr
    assert "red-voter-1 keeps state outside its memory: at tick 1, memory.n is 3 in its own process and 1 in" in stderr
