"""Python agents as real processes."""

import re
import shlex
import sys

import pytest
from faults import PATIENT
from harness import PYTHON_PATH, until
from muster._native import Random, turn_key

# Its state is spread over its own memory, a timer, an open request and the random numbers.
GAMBLER = """
    @agent.start
    def start(turn):
        turn.every(2, play)

    @agent.callback
    def play(turn):
        turn.request("role:mine", muster.Ping(), count, timeout=3, about=turn.random.unit())

    @agent.callback
    def count(turn, outcome):
        turn.memory["sum"] = turn.memory.get("sum", 0) + outcome.about * len(outcome.replies)
        turn.report(turn.config.name, turn.memory["sum"] + len(turn.config.teammates))
"""
FORTY_TICKS = ("--fast", "--ticks", 40, *PATIENT)


def gamblers(cli, script, **entry):
    return cli.scenario({"mine": script(GAMBLER, count=3, team="red", **entry)})


def test_agent_gets_classes_settings_and_the_random_numbers_of_its_turn(cli, script):
    entry = script(
        """
        @agent.on("inform", "sighting")
        def report(turn, message):
            facts = message.content.at, message.content.note, turn.config.settings.speed, turn.config.own_settings
            print(*facts, turn.random.bits())
            turn.reply(message, "inform", turn.concepts.Sighting(at=(4, 5, 6)))
        """,
        settings={"mood": "calm"},
    )
    sighting = {"performatives": ["inform"], "fields": {"at": "vec3", "note": {"type": "string", "optional": True}}}
    cli.write("own.yaml", {"version": 1, "concepts": {"sighting": sighting}})
    cli.start_run(cli.scenario({"mine": entry}, ontologies=["own.yaml"], seed=5))
    cli("set", "settings.speed=2", "agents.mine.settings.mood=cross")
    reply = cli.json(
        "send", "--to", "mine", "--performative", "inform", "--subject", "sighting", "--content", '{"at": [1, 2, 3]}'
    )
    assert reply["content"] == {"at": [4, 5, 6]}
    bits = Random(turn_key(5, "mine", reply["tick"], reply["round"])).bits()
    until(lambda: f"(1.0, 2.0, 3.0) None 2.0 {{'mood': 'cross'}} {bits}\n" in cli("logs", "mine").stdout, "its line")


def test_directory_finds_a_service_until_it_is_withdrawn(cli, script):
    entry = script(
        """
        agent.start(lambda turn: (turn.offer_service("sums"), turn.find_service("sums")))

        @agent.on("inform", muster.Providers)
        def found(turn, message):
            print(message.content.agents)
            if message.content.agents:
                turn.withdraw_service("sums")
                turn.find_service("sums")
        """
    )
    cli("run", cli.scenario({"mine": entry}), *FORTY_TICKS)
    assert own_log_lines(cli) == ["['mine']", "[]"]


def test_killing_an_agent_or_the_environment_leaves_the_digest_unchanged(cli, script):
    scenario = gamblers(cli, script)
    calm = cli.json("run", scenario, *FORTY_TICKS)
    assert calm["metrics"]["reports"]["mine-1"] > 2
    run = cli.start_run(scenario, *FORTY_TICKS)
    for victim in ("mine-1", "environment", "mine-2"):
        cli("step", 7)
        cli.kill_9(victim)
    cli("resume")
    assert (run.json()["digest"], run.json()["restarts"]) == (calm["digest"], 3)


@pytest.mark.unsanitized
def test_agents_that_share_a_process_give_the_same_digest_also_when_it_is_killed(cli, script):
    apart = cli.json("run", gamblers(cli, script), *FORTY_TICKS)
    run = cli.start_run(gamblers(cli, script, per_process=3), *FORTY_TICKS)
    assert len({cli.ps()[f"mine-{number}"]["pid"] for number in (1, 2, 3)}) == 1
    cli("step", 9)
    cli.kill_9("mine-2")
    cli("resume")
    assert run.json()["digest"] == apart["digest"]


def test_agent_joins_over_tcp_with_a_known_key_only(cli, script):
    scenario = cli.scenario({"mine": script("", external=True)})
    for owner in ("server", "lab", "stranger"):
        cli("keygen", owner, "--agents", "*")
    listen = ("--listen", "tcp://127.0.0.1:*", "--key", "server.key_secret", "--allow", "lab.key")
    run = cli.start("run", scenario, *FORTY_TICKS, *listen, "--json")
    run.wait_for("listening on")

    def key(owner, kind):
        return re.search(f'{kind}-key = "(.{{40}})"', (cli.folder / f"{owner}.key_secret").read_text())[1]

    def join(owner):
        variables = {"ENDPOINT": re.search(r"tcp://\S+", run.stderr)[0], "AGENT": "mine"}
        variables |= {"SERVER_KEY": key("server", "public")}
        variables |= {"PUBLIC_KEY": key(owner, "public"), "SECRET_KEY": key(owner, "secret")}
        return by_hand(cli, **{f"MUSTER_{name}": value for name, value in variables.items()})

    assert join("stranger").finish(1).stderr == "mine: the environment refused this key\n"
    join("lab").finish()
    assert run.json()["ticks"] == 40


def by_hand(cli, **variables):
    return cli.spawn([sys.executable, "mine.py"], env={**cli.env, "PYTHONPATH": str(PYTHON_PATH), **variables})


def own_log_lines(cli):
    return [line for line in cli("logs", "mine").stdout.splitlines() if not line.startswith("[muster]")]


@pytest.mark.unsanitized
def test_exception_shows_its_traceback_in_the_logs(cli, script):
    scenario = cli.scenario({"mine": script("agent.start(lambda turn: 1 / 0)")})
    summary = cli.json("run", scenario, *FORTY_TICKS, status=1)
    assert summary["agents_down"] == ["mine"]
    lines = own_log_lines(cli)
    assert lines[:2] == ["In the turn of mine at tick 0:", "Traceback (most recent call last):"]
    assert any(line.endswith('mine.py", line 3, in <lambda>') for line in lines)
    assert lines[-1] == "ZeroDivisionError: division by zero"


def test_failure_in_a_shared_process_is_logged_for_the_culprit_alone(cli, script):
    entry = script("agent.start(lambda turn: print(1 / (turn.config.name != 'mine-2')))", count=2, per_process=2)
    assert cli.json("run", cli.scenario({"mine": entry}), *FORTY_TICKS, status=1)["agents_down"] == ["mine-2"]
    innocent, culprit = (cli("logs", name).stdout for name in ("mine-1", "mine-2"))
    assert "ZeroDivisionError" in culprit and "1.0\n" not in culprit
    assert "ZeroDivisionError" not in innocent and "1.0\n" in innocent


def test_memory_that_cannot_be_serialised_gives_one_line(cli, script):
    scenario = cli.scenario({"mine": script("agent.start(lambda turn: turn.memory.update(seen={1}))")})
    cli("run", scenario, *FORTY_TICKS, status=1)
    complaint = "mine: tick 0: memory['seen'] is of type set, which cannot be serialised; use a sorted list"
    assert own_log_lines(cli) == [complaint] * 3


def test_handler_that_could_never_be_called_fails_the_run_with_one_line(cli, script):
    cli("run", cli.scenario({"mine": script("agent.on('request', 'pnig')(print)")}), *FORTY_TICKS, status=1)
    assert set(own_log_lines(cli)) == {'mine: a handler takes the unknown concept "pnig" (did you mean "ping"?)'}


def test_starting_the_script_outside_a_deployment_gives_a_command_that_runs_it(cli):
    cli.write(
        "it's, mine.py", "import muster\na = muster.Agent()\na.start(lambda turn: turn.report('ran', 1))\na.run()"
    )
    env = {**cli.env, "PYTHONPATH": str(PYTHON_PATH)}
    (line,) = cli.spawn([sys.executable, "it's, mine.py"], env=env).finish(2).stderr.splitlines()
    program, *words = shlex.split(line.partition("starts: ")[2])
    assert (program, cli.json(*words, *FORTY_TICKS)["metrics"]["reports"]) == ("muster", {"ran": 1})


def test_memory_that_an_edited_class_cannot_read_names_the_command_that_clears_it(cli):
    source = """if True:
        import dataclasses, muster
        @dataclasses.dataclass
        class Memory:
            seen: {0} = {0}()
        agent = muster.Agent(Memory)
        agent.start(lambda turn: turn.report("starts", 1, "add"))
        agent.run()"""
    cli.write("mine.py", source.format("int"))
    cli.start_run(cli.scenario({"mine": {"role": "mine", "command": [sys.executable, "mine.py"]}}))
    cli("step", 1)
    cli.write("mine.py", source.format("str"))
    cli("restart", "mine")
    ping = ("send", "--to", "mine", "--performative", "inform", "--subject", "ping")
    cli(*ping)
    until(lambda: cli.json("status")["agents_down"], "it is marked down")
    cli(*shlex.split(re.search("`muster (.*)`", own_log_lines(cli)[-1])[1]))
    cli("step", 1)
    assert cli.json("status")["metrics"]["reports"] == {"starts": 2}
