"""Exit status 0 means that nothing but the scenario, the seed and the user's commands has touched the result."""

import json
import sys

import pytest
from faults import faults_in, finish, puppet, start, undisturbed

SCRIPT = """import muster
agent = muster.Agent()
@agent.start
def start(turn):
    {}
agent.run()
"""
REPORT = 'turn.send("inform", "environment", turn.concepts.Report(name="{}", value={}, mode="add"))'


def scripted(muster, line, name="own", **keys):
    muster.write(f"{name}.py", SCRIPT.format(line))
    return {"role": "own", "command": [sys.executable, "-B", f"{name}.py"], **keys}


def empty(muster, agents, **keys):
    return muster.write("scenario.yaml", {"version": 1, "world": "empty", "agents": agents, **keys})


@pytest.mark.unsanitized
def test_what_the_user_asks_for_and_what_is_repaired_is_no_fault(muster):
    events = [{"tick": 1, "kill": "planned"}]
    run, control = start(muster, muster.scenario({name: puppet() for name in ("planned", "a", "b")}, events=events))
    control("step", count=3)
    muster("kill", "a")
    muster("restart", "b")
    control.kill_9("b")
    control("step", count=3)
    summary = finish(run, control)
    assert (summary["faults"], summary["restarts"], summary["unplanned_restarts"]) == ([], 2, 1)


@pytest.mark.parametrize(
    ("line", "limits", "fault", "text"),
    [
        ('[turn.report("n", 1) for _ in range(5)]', {"outbox": 4}, "mail-dropped", "limits.outbox"),
        ('[turn.send("inform", "own", muster.Ping()) for _ in range(5)]', {"mailbox": 4}, "mail-dropped", "mailbox"),
        (f"[{REPORT.format('n', 1e308)} for _ in range(2)]", {}, "report-refused", "the sum is too large"),
        ('[turn.report(f"n{i}", 1) for i in range(1025)]', {}, "report-refused", "too many names"),
        (REPORT.format("n", 1).replace("environment", "env"), {}, "report-refused", '"env"'),
        (REPORT.format("no name", 1), {}, "report-refused", "report.name"),
    ],
)
def test_lost_mail_and_refused_reports_are_faults(muster, line, limits, fault, text):
    done = muster(
        "run", empty(muster, {"own": scripted(muster, line)}, limits=limits), "--ticks", 2, "--json", status=1
    )
    summary = json.loads(done.stdout)
    assert (faults_in(summary), summary["faults"][0]["tick"], summary["ticks"]) == ([(fault, "own")], 0, 2)
    assert text in summary["faults"][0]["text"]
    assert summary["faults"][0]["text"] in done.stderr


def test_ill_typed_messages_are_counted_and_the_first_is_shown(muster):
    line = '[turn.send("inform", "user", muster.Ping(text=number)) for number in (71, 72, 73)]'
    done = muster("run", empty(muster, {"own": scripted(muster, line)}), "--ticks", 2)
    assert "ill-typed messages: 3\n" in done.stdout
    assert done.stderr.count("own sent an ill-typed message at tick 0: ping.text") == 1
    assert ("71" in done.stderr.split("ping.text")[1], "72" in done.stderr.split("ping.text")[1]) == (True, False)


def test_stop_status_snapshots_and_traces_all_carry_a_fault(muster):
    muster("run", muster.scenario({"frail": puppet("exit", 2)}), "--detach", "--paused", "--record", "run.trace")
    muster("step", 4)
    muster.kill_9("environment")
    muster("snapshot", "saved")
    assert "fault at tick 2: frail was marked down" in muster("status").stdout
    faults = muster.json("stop", status=1)["faults"]
    assert len(faults) == 1
    assert undisturbed(muster, "--from", "saved", ticks=6, status=1)["faults"] == faults
    assert muster.json("replay", "run.trace", status=1)["faults"] == faults


@pytest.mark.unsanitized
def test_one_agent_can_ask_ten_thousand_others_in_a_turn(muster):
    count = 10_000
    line = f'[turn.send("request", f"crowd-{{i + 1}}", muster.Ping()) for i in range({count})]'
    crowd = scripted(muster, "pass", "crowd", count=count, per_process="all")
    summary = undisturbed(muster, empty(muster, {"own": scripted(muster, line), "crowd": crowd}), ticks=1)
    assert summary["messages"] == 2 * count


def test_the_directory_lists_every_provider(muster):
    crowd = scripted(muster, 'turn.offer_service("help")', "crowd", count=500, per_process="all")
    muster("run", empty(muster, {"crowd": crowd}), "--detach", "--paused")
    muster("step")
    words = ("--to", "environment", "--performative", "query-ref", "--subject", "providers")
    assert len(muster.json("send", *words, "--content", '{"service": "help"}')["content"]["agents"]) == 500


@pytest.mark.unsanitized
def test_a_draw_at_the_top_of_a_script_follows_the_seed(muster):
    muster.write(
        "own.py", SCRIPT.format('turn.report("n", N)').replace("agent =", "import random\nN = random.random()\nagent =")
    )
    scenario = empty(muster, {"own": {"role": "own", "command": [sys.executable, "own.py"]}})
    drawn = [undisturbed(muster, scenario, "--seed", seed, ticks=1)["metrics"]["reports"]["n"] for seed in (1, -2, 1)]
    assert drawn[0] == drawn[2] != drawn[1]
