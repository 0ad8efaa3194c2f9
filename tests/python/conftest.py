import sys
import textwrap

import pytest
from conversing import Forgetful, rehearse
from harness import MUSTER, Muster
from muster import Agent
from muster.testing import Rehearsal


@pytest.fixture
def cli(tmp_path):
    """The `muster` command, under a name that does not hide the package."""
    harness = Muster(tmp_path)
    harness.env.pop("PYTHONPATH", None)
    yield harness
    harness.close()


@pytest.fixture
def script(cli):
    """Writes an agent's source after the usual first lines, and returns its entry for a scenario."""

    def write(body, **entry):
        cli.write("mine.py", f"import muster\nagent = muster.Agent()\n{textwrap.dedent(body)}\nagent.run()\n")
        return {"role": "mine", "command": [sys.executable, "mine.py"], **entry}

    return write


@pytest.fixture(autouse=True)
def command_under_test(monkeypatch):
    monkeypatch.setenv("MUSTER_COMMAND", str(MUSTER))


@pytest.fixture(params=[Rehearsal, Forgetful])
def play(request):
    """Rehearses an agent that starts with an async function."""

    def start(function, agent=None, **options):
        agent = agent or Agent()
        agent.start(function)
        return rehearse(request.param, agent, **options)

    return start
