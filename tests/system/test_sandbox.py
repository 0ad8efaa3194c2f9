"""What a sandboxed agent can reach. All that it tries are files, listeners and processes of these tests."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
from confined import PYTHON, causes, inmate, run, scenario
from harness import ROOT
from studies import reported, write_agent, write_own_study


@pytest.fixture
def listeners():
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as local:
        name = f"muster-test-{os.urandom(8).hex()}"
        local.bind("\0" + name)
        local.listen()
        yield {"port": tcp.getsockname()[1], "abstract": name}


def first_line(muster, agent):
    log = (muster.run_dir / "scenario/logs" / f"{agent}.log").read_text()
    return next(line for line in log.splitlines() if not line.startswith("[muster]"))


@pytest.mark.parametrize("user", ["muster", "rootless"])
def test_agent_has_its_own_folder_and_nothing_else(request, user, listeners):
    """The outer agent's folder holds all the others, the scenario, the run's folder, its results and the home folder.
    The same program without a sandbox shows that each attempt would work."""
    muster = request.getfixturevalue(user)
    base = muster.folder
    for folder in ("home", "results", "inner", "free"):
        (base / folder).mkdir()
        (base / folder).chmod(0o777)
    muster.env |= {"HOME": str(base / "home"), "API_KEY": "secret"}
    muster.write("radio.yaml", "loss: 0\n")
    (base / "inner/link").symlink_to(base / "sibling/wire.py")
    private = ["home", "results", "scenario.yaml", "radio.yaml", "run.trace", "run/scenario/control.sock", "run"]
    paths = [str(base / name) for name in [*private, "wire.py", "inner/wire.py", "inner/link", "sibling/wire.py"]]
    folders = ["/", "/dev", "/usr", ".", "/tmp"]
    asked = {"paths": [*paths, "/etc/passwd"], "folders": folders, "pid": os.getpid(), **listeners}
    agents = {
        "outer": inmate(muster, "look", json.dumps(asked), folder=".", hide=["results"]),
        "inner": inmate(muster, "look", json.dumps(asked), folder="inner"),
        "sibling": inmate(muster, "nothing", folder="sibling"),
        "free": inmate(muster, "look", json.dumps({**asked, "folders": ["."]}), folder="free", sandbox=False),
    }
    text = f"version: 1\nworld: empty\nradio: !include radio.yaml\nagents: {json.dumps(agents)}\n"
    muster("run", muster.write("scenario.yaml", text), "--fast", "--ticks", 2, "--record", "run.trace")

    free = json.loads(first_line(muster, "free"))
    assert free["exists"] == asked["paths"] and free["written"] == ["."] and free["variables"]["API_KEY"] == "secret"
    assert free["tcp"] == free["abstract"] == free["memfd"] == "done" and free["signal"] != "No such process"
    for name, own in (("outer", "wire.py"), ("inner", "inner/wire.py")):
        seen = json.loads(first_line(muster, name))
        assert seen["exists"] == [str(base / own)]
        assert seen["written"] == ["/tmp"] and seen["large"] == "No space left on device"
        assert seen["tcp"] == seen["abstract"] == "Connection refused"
        assert seen["signal"] == "No such process" and seen["processes"] == [1, 2]
        assert seen["first"] == "Permission denied" and seen["namespace"] == -1
        assert seen["memfd"] == "Function not implemented" and seen["vsock"].startswith("Address family not supported")
        assert not {"API_KEY", "MUSTER_RUN_DIR"} & set(seen["variables"])


def test_floods_and_forks_harm_only_their_maker(rootless):
    muster = rootless
    agents = {deed: inmate(muster, deed) for deed in ("fork", "flood-broker", "flood-log", "make-files", "nothing")}
    summary = run(muster, agents)
    found = causes(summary)
    assert summary["ticks"] == 4 and sorted(found) == summary["agents_down"] == ["flood-broker", "fork", "make-files"]
    assert "limit of 256 processes and threads" in found["fork"]
    assert "flooded the broker" in found["flood-broker"]
    assert "more than 10000 files" in found["make-files"]
    assert 0 < sum(log.stat().st_size for log in muster.run_dir.glob("*/logs/flood-log.*")) <= 2 << 20


def test_flooded_agent_loses_nobody_elses_mail_and_the_sender_is_blamed(muster):
    """The flooders come first in the roster, and each sends more than the mailbox holds."""
    agents = {
        "a-many": inmate(muster, "mail", 5000, "victim"),
        "a-large": inmate(muster, "mail", 40, "victim", 60000),
        "a-names": inmate(muster, "report", 1024),
        "boxed": inmate(muster, "mail", 1024, "victim"),
        "free": inmate(muster, "mail", 2000, "victim", sandbox=False),
        "reporter": inmate(muster, "report", 128),
        "victim": inmate(muster, "nothing", sandbox=False),
    }
    muster.start_run(scenario(muster, agents, limits={"mailbox": 2000}))
    muster("step", 3)
    muster.kill_9("environment")  # the next one must still know whose the reports are
    muster("restart", "a-names", "--fresh")
    muster("step", 1)
    heard = muster.json("inspect", "victim")["memory"]
    summary = muster.json("stop", status=1)
    assert (heard["a-many"], heard["boxed"], heard["free"]) == (1024, 1024, 2000)
    assert heard["a-large"] == -(-(512 << 10) // 60000)
    assert sorted(causes(summary)) == ["a-large", "a-many", "a-names"]
    sent = 4096 + 40 + 2 * 1024 + 1024 + 2000 + 128
    failures = (4096 - 1024 + 1) + (40 - 9) + 2 * (1024 - 128)
    assert summary["messages"] == sent + failures
    assert len(summary["metrics"]["reports"]) == 2 * 128


def test_agent_cannot_take_another_name_nor_be_debugged_outside(muster):
    agents = {"poser": inmate(muster, "pose", "other"), "other": inmate(muster, "nothing", sandbox=False)}
    muster.start_run(scenario(muster, agents))
    log = muster("logs", "poser").stdout
    assert 'refused unknown frame "host"' in log and "refused this sandbox is that of poser" in log
    assert "is sandboxed" in muster("debug", "poser", "--", "env", status=2).stderr
    assert muster.json("stop")["restarts"] == 0


def test_kills_and_recovery_leave_the_digest_of_a_run_with_no_sandbox(muster):
    def crew(sandbox):
        runner = {"role": "runner", "count": 2, "per_process": "all", "sandbox": sandbox}
        return muster.scenario({"runner": runner, "own": inmate(muster, "mail", 3, "runner-1", sandbox=sandbox)})

    plain = muster.json("run", crew(False), "--fast", "--ticks", 9)
    running = muster.start_run(crew(True), "--ticks", 9, "--in-process", "--record", "run.trace")
    assert not any("loaded" in row for row in muster.ps().values())
    for victim in ("own", "environment", "runner-1"):
        muster("step", 2)
        muster.kill_9(victim)
    muster("resume")
    assert (running.json()["digest"], running.json()["restarts"]) == (plain["digest"], 3)
    assert "a sandbox needs a process" in running.stderr
    assert "a sandbox needs a process" in muster("replay", "run.trace", "--in-process").stderr
    assert "is sandboxed" in muster("replay", "run.trace", "--agent", "own", status=2).stderr


@pytest.mark.unsanitized
def test_simulation_does_not_load_a_sandboxed_entry(muster):
    import muster as package

    with pytest.raises(Exception, match="its sandbox needs a process"):
        package.Simulation(muster.scenario({"runner": {"role": "runner", "sandbox": True}}))


def test_secret_seed_is_kept_from_the_agent_and_no_seed_makes_a_sandbox_change_the_run(muster, listeners):
    seed = 0x1234_5678_9ABC_DEF0

    def derived(owner):
        hashed = hashlib.blake2b(owner, key=seed.to_bytes(16, "little"), digest_size=16)
        return int.from_bytes(hashed.digest()[:8], "little", signed=True)

    def digest(sandbox, **keys):
        """The agent keeps its turn's seed in its memory, which the digest covers."""
        return run(muster, {"spy": inmate(muster, "nothing", sandbox=sandbox)}, status=0, **keys)["digest"]

    asked = {"paths": [], "folders": [], "pid": os.getpid(), **listeners}
    boxed = run(muster, {"spy": inmate(muster, "look", json.dumps(asked))}, seed=seed, secret_seed=True, status=0)
    assert boxed["seed"] == seed
    assert json.loads(first_line(muster, "spy"))["variables"]["MUSTER_SEED"] == str(derived(b""))
    secret = {digest(sandbox, seed=seed, secret_seed=True) for sandbox in (True, False)}
    assert secret == {digest(False, seed=derived(b"spy"))}
    assert digest(True, seed=seed) == digest(False, seed=seed) not in secret


DRAWER = """
import muster, random
LOADED = random.random()
agent = muster.Agent()
agent.start(lambda turn: turn.memory.update(drawn=[LOADED, turn.random.bits() >> 1]))
agent.run()
"""


@pytest.mark.unsanitized
def test_secret_seed_gives_a_python_agent_the_same_numbers_in_a_sandbox_and_in_a_simulation(muster):
    import muster as package

    muster.write("drawer.py", DRAWER)
    entry = {"role": "drawer", "command": [sys.executable, "drawer.py"]}
    secret = {"seed": 2**50, "secret_seed": True}
    boxed = run(muster, {"a": {**entry, "sandbox": True}}, status=0, **secret)
    with package.Simulation(scenario(muster, {"a": entry}, **secret)) as simulation:
        simulation.step(4)
        assert simulation.digest == boxed["digest"]


@pytest.mark.unsanitized
def test_virtual_environment_and_package_are_there_but_no_link_leads_further(muster):
    base = muster.folder
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", base / "venv"], check=True)
    next((base / "venv/lib").glob("*/site-packages")).joinpath("helper.py").write_text("")
    muster.write("venv/notes.txt", "")
    (base / "own").mkdir()
    script = "import helper, muster, os\nprint(os.path.exists('../venv/notes.txt'))\nmuster.Agent().run()\n"
    muster.write("own/agent.py", script)
    muster.write("script.py", script)
    shutil.copy("/bin/true", base / "private")
    (base / "own/program").symlink_to("../private")
    entry = {"role": "any", "folder": "own", "sandbox": True}
    agents = {
        "named": {**entry, "command": ["../venv/bin/python", "agent.py"]},
        "found": {**entry, "command": ["sh", "-c", "python3 agent.py"]},
        "elsewhere": {**entry, "command": ["../venv/bin/python", f"{base}/script.py", f"{base}/venv/notes.txt"]},
        "shimmed": {**entry, "command": ["python3", "agent.py"]},
        "linked": {**entry, "command": ["./program"]},
    }
    (base / "shims").mkdir()
    muster.write("shims/python3", f'#!/bin/sh\nexec {base}/venv/bin/python "$@"\n').chmod(0o755)
    muster.env["PATH"] = f"{base}/shims:{muster.env['PATH']}"
    found = causes(run(muster, agents))
    assert list(found) == ["linked"] and "in its sandbox: No such file" in found["linked"]
    assert [first_line(muster, name) for name in agents if name != "linked"] == ["False"] * 4


@pytest.mark.parametrize(
    ("bwrap", "reason"),
    [(None, "install the package bubblewrap"), ("echo bwrap: No permissions >&2; exit 1", "bwrap: No permissions")],
)
def test_run_is_refused_where_no_sandbox_can_be_made(muster, bwrap, reason):
    if bwrap:
        muster.write("bwrap", f"#!/bin/sh\n{bwrap}\n").chmod(0o755)
    path = scenario(muster, {"any": inmate(muster, "nothing")})
    refused = muster("run", path, "--json", env={**muster.env, "PATH": str(muster.folder)}, status=2)
    assert "no sandbox can be made here" in refused.stderr and reason in refused.stderr and not refused.stdout


def test_home_folder_is_never_an_agents_own(muster):
    muster.env["HOME"] = str(muster.folder / "own")
    assert "give it a folder of its own" in causes(run(muster, {"any": inmate(muster, "nothing")}))["any"]


@pytest.mark.unsanitized
def test_study_hides_its_results_and_notices_an_edited_module(muster):
    write_agent(muster, 'turn.report("y", os.path.exists("results") + 2 * helper.NUMBER)', head="import helper")
    muster.write("helper.py", "NUMBER = 1\n")
    study = write_own_study(muster, (PYTHON, "agent.py"), set={"agents.a.sandbox": True}, in_process=True)
    muster("study", study, "--out", "results")
    assert reported(muster.folder / "results") == [2, 2]
    muster.write("helper.py", "NUMBER = 2\n")
    assert "helper.py" in muster("study", study, "--out", "results", status=2).stderr


@pytest.mark.unsanitized
def test_models_own_agents_can_be_sandboxed(muster):
    shutil.copy(ROOT / "examples/models/schelling.py", muster.folder)
    words = ["run", "schelling.py", "--fast", "--ticks", 2, "--in-process", "--set", "settings.residents=20"]
    boxed = muster.json(*words, "--set", "agents.red-resident.sandbox=true")
    assert boxed["digest"] == muster.json(*words)["digest"] and len(boxed["cpu_s"]) == 10
