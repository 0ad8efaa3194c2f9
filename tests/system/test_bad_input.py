"""Wrong input is one line on stderr, with the right exit status and nothing left running."""

import pytest
from harness import MUSTER, until

SCENARIO = """\
version: 1
world: testbed
settings:
  map: yard.obj
  speed: 6
  tasks:
    base: {team: red, at: [0, 0]}
agents:
  scout: {role: runner, team: red}
"""
SEND = "send --to red-steward --performative request --subject"


def complaint(muster, *words, status=2):
    done = muster(*words, status=status)
    assert done.stdout == ""
    [line] = done.stderr.splitlines()
    assert line.startswith("muster: ")
    return line


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("{team:", "{taem:", 7, 'did you mean "team"'),
        ("speed: 6", "speed: brisk", 5, "number, not brisk"),
        ("speed: 6", "speed: -6", 5, "below the minimum"),
        ("speed: 6", "speed: 6: 7", 5, "not allowed"),
        ("world: testbed", "world: tsetbed", 2, 'did you mean "testbed"'),
        ("yard.obj", "nowhere.obj", 4, "No such file"),
        ("[0, 0]", "[900, 0]", 7, "outside the field"),
        ("role: runner", "role: runer", 9, 'did you mean "runner"'),
        ("role: runner", "role: runner, command: [no-such-program]", 9, '"no-such-program": it is not on the PATH'),
        ("role: runner", "role: runner, command: [./absent]", 9, "absent: No such file"),
        ("role: runner", "role: runner, command: [./wrong.yaml]", 9, "Permission denied"),
    ],
)
def test_a_wrong_scenario_is_refused_with_its_line(muster, right, wrong, line, cause):
    muster.write("yard.obj", "")
    muster.write("wrong.yaml", SCENARIO.replace(right, wrong))
    said = complaint(muster, "run", "wrong.yaml")
    assert f"wrong.yaml:{line}:" in said
    assert cause in said
    assert complaint(muster, "check", "wrong.yaml") == said
    assert not muster.run_dir.exists()
    assert muster.processes() == []


def test_a_wrong_map_is_refused_with_its_line(muster):
    muster.write("wrong.obj", "v 0 0 0\nv 1 0 0\nl 1 3\n")
    assert "wrong.obj:3: there is no vertex 3" in complaint(muster, "map", "wrong.obj")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("rnu", 'did you mean "run"'),
        ("--name x ps", "expected a command before --name"),
        ("run", "needs a SCENARIO"),
        ("run ", "no shipped scenario"),
        ("run testbe", 'did you mean "testbed"'),
        ("run absent.yaml", "absent.yaml: No such file"),
        ("run testbed extra", 'unexpected "extra"'),
        ("run testbed --tick 5", 'did you mean "--ticks"'),
        ("run testbed --ticks", "--ticks needs a value"),
        ("run testbed --ticks -1", "--ticks: expected a whole number"),
        ("run testbed --seed one", "--seed: expected a whole number"),
        ("run testbed --speed 0", "--speed: expected a number"),
        ("run testbed --speed nan", "--speed: expected a number"),
        ("run testbed --speed 2 --fast", "cannot go with --speed"),
        ("run testbed --fast=yes", "takes no value"),
        ("run testbed --set seed", "expected PATH=VALUE"),
        ("run testbed --set settings.sped=1 --detach", 'did you mean "speed"'),
        ("run testbed --name ../up", "is no name"),
        ("step 0", "expected a number of ticks"),
        ("kill", "needs AGENT"),
        ("set speed", "expected PATH=VALUE"),
        ("send --to red-steward", "needs --to, --performative and --subject"),
        (f"{SEND} ping --content {{", "--content"),
        ("ontology bidd", 'did you mean "bid"'),
    ],
)
def test_bad_usage_exits_2(muster, words, cause):
    assert cause in complaint(muster, *words.split(" "))
    assert list(muster.run_dir.glob("*")) == []


def test_a_shipped_name_may_be_in_any_letter_case(muster):
    assert muster.json("check", "TestBed") == muster.json("check", "testbed")


def test_no_command_shows_the_usage_on_stderr(muster):
    done = muster(status=2)
    assert (done.stdout, done.stderr) == ("", muster("--help").stdout)


def test_a_wrong_request_leaves_the_run_as_it_was(muster):
    muster.start_run("testbed")
    for words, cause in [
        ("kill red-stewrad", 'did you mean "red-steward"'),
        ("kill environment", "muster stop"),
        ("restart nobody", '"nobody"'),
        ("inspect nobody", '"nobody"'),
        ("logs ../lock", '"../lock"'),
        ("set settings.speed=0", "below the minimum"),
        ("set settings.speed=1 settings.radius=5", "radius"),
        (f"{SEND} pign", 'did you mean "ping"'),
        (f'{SEND} ping --content {{"text":1}}', "ping.text"),
        (f"{SEND} bid", "bid"),
        ("sniff --performative cpf", 'did you mean "cfp"'),
        ("sniff --agent red-stewrad", 'did you mean "red-steward"'),
    ]:
        assert cause in complaint(muster, *words.split())
    muster("step", 30)
    assert muster.json("stop")["digest"] == muster.json("run", "testbed", "--fast", "--ticks", 30)["digest"]


def test_a_request_with_nothing_running_exits_1(muster):
    for words in ("ps", "status", "pause", "resume", "step", "stop", "sniff", "kill a", "logs a", f"{SEND} ping"):
        assert "no deployment is running" in complaint(muster, *words.split(), status=1)
    assert '"other"' in complaint(muster, "ps", "--name", "other", status=1)


def test_a_name_in_use_is_refused_and_its_owner_goes_on(muster):
    run = muster.start_run("testbed", name="taken")
    before = {run.pid, *(row["pid"] for row in muster.ps().values())}
    until(lambda: set(muster.processes()) == before, "the fork servers have gone")
    for flags in ((), ("--detach",)):
        assert '"taken" is already in use' in complaint(muster, "run", "testbed", "--name", "taken", *flags, status=1)
    assert set(muster.processes()) == before
    assert muster.json("step")["tick"] == 1


def run_within(muster, limit):
    return muster.spawn(["sh", "-c", f'ulimit {limit} && exec "$0" run testbed --fast --ticks 3 --json', MUSTER])


@pytest.mark.parametrize("limit", [16, 50])
def test_too_few_descriptors_is_one_line(muster, limit):
    [line] = run_within(muster, f"-n {limit}").finish(1).stderr.splitlines()
    assert "too few file descriptors" in line
    assert f"the limit is {limit}" in line
    assert muster.processes() == []


def test_the_descriptors_that_it_asks_for_are_enough(muster):
    needed = run_within(muster, "-n 50").finish(1).stderr.split("at least ")[1].split()[0]
    assert run_within(muster, f"-n {needed}").json()["ticks"] == 3


def test_a_low_soft_limit_is_raised(muster):
    assert run_within(muster, "-S -n 16").json()["ticks"] == 3


@pytest.mark.parametrize("flags", [(), ("--detach",)], ids=["attached", "detached"])
def test_an_agent_that_exits_before_it_joins_fails_the_run(muster, flags):
    scenario = muster.scenario({"quitter": {"role": "guest", "command": ["sh", "-c", "printf 'last words'; exit 3"]}})
    done = muster("run", scenario, *flags, status=1)
    assert done.stdout == ""
    assert done.stderr.startswith("  | last words\nmuster: quitter failed before it joined: it exited with status 3;")
    assert muster.processes() == []


def test_an_agent_that_never_joins_is_named(muster):
    scenario = muster.scenario({"mute": {"role": "guest", "command": ["sleep", "1000"]}})
    assert "still missing: mute" in muster("run", scenario, "--join-timeout", 0.05, status=1).stderr
    assert muster.processes() == []


def test_a_run_folder_that_cannot_be_made_is_one_line(muster):
    muster.write("run", "a file is in the way")
    assert str(muster.run_dir) in complaint(muster, "run", "testbed", status=1)


def test_output_that_cannot_be_written_exits_1(muster):
    done = muster.spawn(["sh", "-c", '"$0" check testbed >/dev/full', MUSTER]).finish(1)
    assert "cannot write the output" in done.stderr
