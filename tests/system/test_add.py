"""`muster add`, and `add` among a scenario's events."""

import resource
import shutil
import sys

import pytest
from faults import PATIENT, PING, SMALL_GAME, await_agents, finish, puppet, start, undisturbed
from harness import AGENTS, BUILD, python_agent
from traces import TRACE, blocks, messages

# Its name comes before every founder's.
RECRUIT = ("add", "anna", "--role", "runner", "--team", "red")
PAIR = ("add", "pair", "--role", "runner", "--team", "blue", "--count", 2, "--per-process", "all")
PLANNED = (
    *(*SMALL_GAME, "--set"),
    "events=[{tick: 20, add: {anna: {role: runner, team: red}}},"
    " {tick: 50, add: {pair: {role: runner, team: blue, count: 2}}}]",
)
COMMANDS = [("step", 20), RECRUIT, ("step", 30), PAIR, ("step", 100)]


def play(muster, *flags, after_add=lambda control: None, checkpoints=True):
    run, control = start(muster, *SMALL_GAME, "--check-invariants", *flags)
    if not checkpoints:
        (control.folder / "checkpoint.draft").mkdir()
    for command in COMMANDS:
        muster(*command)
        if command[0] == "add":
            after_add(control)
    return finish(run, control)


def test_a_newcomer_is_like_any_other_agent(muster):
    _, control = start(muster, muster.scenario({"old": puppet(team="red")}, world="empty"))
    control("step", count=2)
    flags = ("--role", "puppet", "--team", "red", "--count", 2, "--settings", "{mood: fine}", "--json")
    added = muster("add", "new", *flags, "--", *python_agent("puppet.py"))
    assert added.stdout.replace(" ", "") == '{"tick":2,"paused":true,"agents":["new-1","new-2"]}\n'
    assert [row["state"] for row in control.ps().values()] == ["up"] * 4
    assert [reply["sender"] for reply in control.change(send={"to": "team:red", **PING})] == ["old", "new-1", "new-2"]
    muster("kill", "new-1")
    muster("set", "agents.new.settings.mood=great")
    control("step", count=3)
    assert control.memory("new-1") == {"turns": 1, "settings": {"mood": "fine"}, "request": 1}
    assert control.memory("new-2")["settings"] == {"mood": "great"}
    muster("restart", "new-1")
    assert muster("logs", "new-1").stdout.count("started") == 2
    assert [entity["name"] for entity in control("status")["entities"]] == ["old", "new-1", "new-2"]


def test_a_command_means_what_it_means_where_it_was_typed(muster):
    _, control = start(muster, *SMALL_GAME)
    desk = shutil.copytree(AGENTS, muster.folder / "desk")
    (desk / "bin").mkdir()
    (desk / "bin" / "only-here").write_text(f'#!/bin/sh\nexec {sys.executable} -B -m "$@"\n')
    (desk / "bin" / "only-here").chmod(0o755)
    muster("add", "mine", "--role", "own", "--", "only-here", "puppet", cwd=desk, env=muster.env | {"PATH": "bin"})
    control("step", count=2)
    assert control.memory("mine")["turns"] == 2


def test_bad_input_changes_nothing(muster):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))

    run = muster.start_run(*SMALL_GAME, "--fast", *PATIENT, preexec_fn=limit_files)
    runner = ("--role", "runner", "--team", "red")
    for words, cause in [
        (("red-runner-1", *runner), 'an agent is called "red-runner-1" already'),
        (("red-runner", *runner), 'has an entry "red-runner" already'),
        (("user", *runner), "reserved"),
        (("a.b", *runner), "is no name"),
        (("x",), "needs --role"),
        (("x", "--role", "runer", "--team", "red"), 'did you mean "runner"'),
        (("x", "--role", "steward"), "a steward needs a team"),
        (("x", "--role", "own", "--", "./absent"), "cannot run"),
        (("x", *runner, "--count", 0), "adds nobody"),
        (("x", *runner, "--count", "many"), "--count"),
        (("x", *runner, "--count", 500), "too few file descriptors"),
        (("x", *runner, "--settings", "{speed: 9}"), "speed"),
        (("x", *runner, "--settings", "{"), "--settings"),
    ]:
        assert cause in muster("add", *words, status=2).stderr
    muster("step", 30)
    muster("stop")
    assert run.json()["digest"] == undisturbed(muster, *SMALL_GAME, ticks=30)["digest"]


@pytest.mark.unsanitized
def test_a_newcomer_that_cannot_start_shows_its_log_and_can_be_mended(muster):
    _, control = start(muster, *SMALL_GAME)
    muster.write("mine.py", "raise SystemExit('no such module')")
    failed = muster("add", "mine", "--role", "own", "--", sys.executable, "mine.py", status=1)
    assert "| no such module" in failed.stderr and "muster restart mine" in failed.stderr
    assert control("status")["agents_down"] == ["mine"]
    muster.write("mine.py", "import muster\nmuster.Agent().run()")
    muster("restart", "mine")
    assert control.change(send={"to": "mine", **PING})[0]["performative"] == "inform"


@pytest.mark.parametrize("checkpoints", [True, False])
@pytest.mark.unsanitized
def test_a_commanded_add_gives_the_planned_digest_whatever_is_killed(muster, checkpoints):
    def kill_both(control):
        control.kill_9("environment")
        await_agents(control)
        control("status")  # which waits for the recovery
        await_agents(control)
        control.kill_9("anna")

    expected = undisturbed(muster, *PLANNED, ticks=150)["digest"]
    assert play(muster, after_add=kill_both, checkpoints=checkpoints)["digest"] == expected
    assert "no agent is called" not in muster("logs", "anna").stdout
    assert undisturbed(muster, *SMALL_GAME, ticks=150)["digest"] != expected


@pytest.mark.unsanitized
def test_snapshots_before_and_after_an_add_resume(muster):
    run, control = start(muster, *PLANNED)
    for name in ("before", "after"):
        control("step", count=35)
        muster("snapshot", name)
    control("step", count=30)
    expected = finish(run, control)["digest"]
    for name in ("before", "after"):
        assert undisturbed(muster, "--from", name, ticks=100)["digest"] == expected


@pytest.mark.unsanitized
def test_planned_newcomers_are_verified(muster):
    events = [{"tick": 1, "add": {"leaky": puppet("leak")}}]
    scenario = muster.scenario({"old": puppet()}, events=events)
    assert "leaky keeps state" in muster("run", scenario, "--fast", "--ticks", 4, "--verify", status=1).stderr


def test_check_finds_the_missing_program_of_a_planned_add(muster):
    scenario = muster.scenario({}, events=[{"tick": 9, "add": {"late": {"role": "own", "command": ["./absent"]}}}])
    assert "late: cannot run" in muster("check", scenario, status=2).stderr


def test_a_trace_with_newcomers_is_replayed_and_read(muster):
    summary = play(muster, "--record", TRACE, after_add=lambda control: control.kill_9("environment"))
    assert muster.json("replay", TRACE)["digest"] == summary["digest"]
    muster("replay", TRACE, "--agent", "red-runner-1")
    data = (muster.folder / TRACE).read_bytes()
    cut = muster.write("cut.trace", data[: next(block.start for block in blocks(data) if block.tick == 140)])
    for trace in (TRACE, cut):
        sent = messages(muster, trace, "--from", "pair-2")
        assert sent[0]["tick"] == 50
        assert "environment" in muster("why", sent[-1]["id"], trace).stdout
        assert muster.json("inspect", "anna", trace, "--tick", 135)["memory"]
        assert "not added until tick 20" in muster("inspect", "anna", trace, "--tick", 19, status=2).stderr


def test_a_newcomer_is_replayed_alone(muster):
    play(muster, "--record", TRACE)
    runner = BUILD / "libexec/muster/testbed/runner"
    for name, ticks in (("anna", 130), ("pair-2", 100)):
        said = muster("replay", TRACE, "--agent", name, "--", runner).stdout
        assert int(said.split(": ")[1].split()[0]) >= ticks
    muster("replay", TRACE, "--agent", "anna", "--", runner.with_name("steward"), status=1)
    assert "give a COMMAND" in muster("replay", TRACE, "--agent", "anna", status=2).stderr
    assert 'did you mean "anna"' in muster("replay", TRACE, "--agent", "anne", "--", runner, status=2).stderr


def test_a_newcomer_brings_concepts_of_its_own(muster):
    muster.write("idle.py", "import muster\nmuster.Agent().run()")
    muster.write("gossip.yaml", "version: 1\nconcepts: {rumour: {performatives: [request], fields: {text: string}}}")
    muster.write("clash.yaml", "version: 1\nconcepts: {ping: {fields: {text: string}}}")
    idle = [sys.executable, "idle.py"]
    run, control = start(muster, muster.scenario({"old": {"role": "own", "command": idle}}), "--record", TRACE)
    for file in ("clash.yaml", "absent.yaml"):
        assert file in muster("add", "one", "--role", "own", "--ontology", file, "--", *idle, status=2).stderr
    for name in ("one", "two"):
        muster("add", name, "--role", "own", "--ontology", "gossip.yaml", "--", *idle)
    rumour = {"to": "all", "performative": "request", "subject": "rumour", "content": {"text": "psst"}}
    assert [reply["sender"] for reply in control.change(send=rumour)] == ["old", "one", "two"]
    assert control.ps()["old"]["restarts"] == 0
    control.kill_9("environment")
    assert len(control.change(send=rumour)) == 3
    control("step", count=2)
    digest = finish(run, control)["digest"]
    assert muster.json("replay", TRACE)["digest"] == digest
    assert len(messages(muster, TRACE, "--subject", "rumour")) == 2


def test_the_recorded_answers_of_a_newcomer_stand_in_for_it(muster):
    run, control = start(muster, muster.scenario({}), "--record", TRACE)
    control("step", count=2)
    muster("add", "dice", "--role", "own", "--nondeterministic", "--", *python_agent("puppet.py", "dice"))
    control("step", count=5)
    digest = finish(run, control)["digest"]
    assert muster.json("replay", TRACE)["digest"] == digest
