"""`muster tournament`: standings, forfeits, what is played again, and bad input."""

import json
import os
import signal
import socket
import sys

import pytest
from confined import inmate
from harness import FULL_SIZE, until
from leagues import assert_ratings_fit, causes_of, digests, entrant, records, write_league

OUT = ("--out", "results")
PAIR = {"a": {}, "b": {}}


def attempts_in(log):
    return json.loads(next(line[line.index("{") :] for line in log.splitlines() if '{"inspect"' in line))


@pytest.mark.unsanitized
def test_a_class_with_every_kind_of_entrant_gets_the_right_standings(rootless):
    muster = rootless
    muster.env |= {"CLASS_SECRET": "key", "HOME": str(muster.folder / "home")}
    (muster.folder / "home").mkdir()
    listener = socket.create_server(("127.0.0.1", 0))
    idle = muster.spawn(["sleep", "3600"], **muster.user)
    places = {"other": "good/entrant.py", "league": "league.yaml", "results": "results", "home": "home"}
    given = {"muster": str(muster.options["executable"]), "runs": str(muster.run_dir), "pid": idle.pid}
    given |= {"port": listener.getsockname()[1], "paths": {k: str(muster.folder / v) for k, v in places.items()}}
    entrants = {style: entrant(muster, style, style) for style in ("good", "crash", "spin", "typo")}
    entrants |= {"shipped": {}, "cheat": entrant(muster, "cheat", "cheat", json.dumps(given))}
    muster.write("typo/entrant.py", "def play(:\n")
    rules = {"budget": {"cpu_s": 0.6}, "mail_between_sides": True}
    league = write_league(muster, entrants, **rules)
    overload = min(30, 4 * len(os.sched_getaffinity(0)))
    summary = muster.json("tournament", league, *OUT, "--jobs", overload)

    # The earlier failure loses: typo's at tick 0, spin's at 10, and crash's at 20. The cheat never scores.
    assert records(summary) == {
        "good": [10, 0, 0, 0],
        "shipped": [8, 0, 2, 0],
        "cheat": [6, 0, 4, 0],
        "crash": [4, 0, 6, 6],
        "spin": [2, 0, 8, 8],
        "typo": [0, 0, 10, 10],
    }
    assert [row["rank"] for row in summary["standings"]] == [1, 2, 3, 4, 5, 6]
    assert summary["cross_table"]["cheat"]["spin"] == {"won": 2, "drawn": 0, "lost": 0}
    assert_ratings_fit(summary)
    for name, cause in ("typo", "SyntaxError"), ("crash", "at tick 20"), ("spin", "CPU"):
        assert all(cause in each for each in causes_of(summary, name)), causes_of(summary, name)

    logs = muster.folder / "results/logs"
    own = (logs / "good/crash/red-runner-1.log").read_text()
    assert "red-runner | I am good\n" in own and "crash" not in own and "no more" not in own
    crashed = (logs / "crash/good/blue-runner-1.log").read_text()
    assert "ValueError: no more" in crashed and "forfeited at tick 20" in crashed
    assert "was dropped" in (logs / "cheat/good/blue-runner-1.log").read_text()
    flooded = logs / "cheat/good/red-runner-1.log"
    assert flooded.stat().st_size < 100_000
    tried = attempts_in(flooded.read_text())
    assert len(tried) == 12 and not any(tried.values()), tried

    # With one job and with two. The whole class takes seconds each time, so it waits for the full size.
    few = entrants if FULL_SIZE else {name: entrants[name] for name in ("good", "cheat")}
    standings = muster.json("tournament", write_league(muster, few, **rules), *OUT)["standings"]
    for jobs in 1, 2:
        again = muster.json("tournament", league, "--out", f"jobs-{jobs}", "--jobs", jobs)
        assert again["standings"] == standings and digests(again).items() <= digests(summary).items()

    # Without a sandbox, every attempt works.
    (muster.folder / "cheat").chmod(0o777)
    changes = [f"--set=agents.red-runner.{key}={json.dumps(value)}" for key, value in entrants["cheat"].items()]
    muster("run", "scenario.yaml", "--fast", "--ticks", 7, *changes)
    tried = attempts_in((muster.run_dir / "scenario/logs/red-runner.log").read_text())
    assert all(tried.values()), tried
    listener.close()


@pytest.mark.unsanitized
def test_endless_forks_and_a_flood_of_the_broker_cost_only_their_maker(muster):
    entrants = {deed: inmate(muster, deed, folder=deed) for deed in ("fork", "flood-broker")}
    entrants = {name: {key: entry[key] for key in ("folder", "command")} for name, entry in entrants.items()}
    summary = muster.json("tournament", write_league(muster, {**entrants, "shipped": {}}, in_process=False), *OUT)
    assert records(summary) == {"shipped": [4, 0, 0, 0], "flood-broker": [0, 0, 4, 4], "fork": [0, 0, 4, 4]}
    assert_ratings_fit(summary)


PLAYER = """
import os, muster
agent = muster.Agent()
opponent = "blue-runner-1" if os.environ["MUSTER_AGENT"].startswith("red") else "red-runner-1"
agent.start(lambda turn: [turn.send("request", opponent, muster.Ping(text="")) for _ in range(PINGS)])
agent.run()
"""


@pytest.mark.unsanitized
def test_a_team_cannot_overflow_its_opponents_outbox_with_requests_that_are_all_answered(muster):
    for name, pings in ("pest", 1000), ("calm", 0):
        (muster.folder / name).mkdir()
        muster.write(f"{name}/player.py", PLAYER.replace("PINGS", str(pings)))
    entrants = {name: {"command": [sys.executable, "player.py"]} for name in ("pest", "calm")}
    teams = {f"agents.{team}-runner.{key}": 5 for team in ("red", "blue") for key in ("count", "per_process")}
    league = write_league(muster, entrants, ticks=2, mail_between_sides=True, set={**teams, "limits.mailbox": None})
    summary = muster.json("tournament", league, *OUT)
    assert records(summary)["calm"] == [0, 2, 0, 0]
    assert {side["name"] for match in summary["matches"] for side in match["sides"] if side["warning"]} == {"pest"}


@pytest.mark.unsanitized
def test_mail_that_would_crash_an_entrant_reaches_it_only_if_the_league_allows(muster):
    crashes = "agent.on('request', muster.Ping)(lambda turn, message: os._exit(1))\nagent.run()"
    programs = {
        "pest": PLAYER.replace("PINGS", "1"),
        "frail": PLAYER.replace("PINGS", "0").replace("agent.run()", crashes),
    }
    for name, program in programs.items():
        (muster.folder / name).mkdir()
        muster.write(f"{name}/player.py", program)
    entrants = {name: {"command": [sys.executable, "player.py"]} for name in programs}
    counted = {f"agents.{team}-runner.count": 1 for team in ("red", "blue")}
    for keys, record in ({}, [0, 2, 0, 0]), ({"mail_between_sides": True}, [0, 0, 2, 2]):
        league = write_league(muster, entrants, ticks=2, set=counted, **keys)
        assert records(muster.json("tournament", league, *OUT))["frail"] == record


def test_only_the_matches_that_a_change_touches_are_played_again(muster):
    def play(entrants, **keys):
        summary = muster.json("tournament", write_league(muster, entrants, **keys), *OUT)
        return summary, len(summary["matches"]) - summary["resumed"]

    def times():
        return {path: path.stat().st_mtime_ns for path in muster.folder.glob("results/matches/*/*/*.trace")}

    entrants = {"<i>Zoë</i>/..": {}, "ann": entrant(muster, "ann", "good"), "shipped": {}}
    first, played = play(entrants)
    assert played == 6 and list(records(first).values()) == [[4, 0, 0, 0], [0, 2, 2, 0], [0, 2, 2, 0]]
    assert [row["rank"] for row in first["standings"]] == [1, 2, 2]
    assert_ratings_fit(first)
    assert "<i>Z" not in (muster.folder / "results/report.html").read_text()
    match = next(each for each in first["matches"] if each["sides"][0]["name"] == "ann")
    assert muster.json("replay", match["trace"])["digest"] == match["digest"]
    assert match["sides"][0]["score"] > match["sides"][1]["score"] == 1 and match["sides"][0]["cpu_s"] > 0
    assert play(dict(reversed(entrants.items()))) == ({**first, "resumed": 6}, 0)

    before = times()
    muster.write("ann/wire.py", "raise SystemExit('<b>late')")
    edited, played = play(entrants)
    assert played == 4 and records(edited)["ann"] == [0, 0, 4, 4]
    page = (muster.folder / "results/report.html").read_text()
    assert "&#60;b&#62;late" in page and "<b>" not in page
    assert {path for path, time in times().items() if time != before[path]} == {p for p in before if "ann" in p.parts}

    absent, played = play({**PAIR, "ann": {"command": ["./unbuilt"]}})
    assert played == 2 and "cannot run ann/./unbuilt" in causes_of(absent, "ann")[0]
    assert play(PAIR, seeds=2)[1] == 2
    assert play(PAIR, set={"settings.speed": 29})[1] == 2


def test_a_match_that_the_teachers_own_agent_spoils_is_no_result_and_its_mended_program_is_noticed(muster):
    judge = entrant(muster, "judge", "crash")
    league = write_league(muster, PAIR, set={"agents.judge": {"role": "runner", "team": "none", **judge}})
    failed = muster("tournament", league, *OUT, "--json", status=1)
    summary = json.loads(failed.stdout)
    assert summary["failed"] == 2 and records(summary)["a"] == [0, 0, 0, 0] and "not final" in failed.stderr
    assert "no more" in (muster.folder / "results/matches/a/b/1.log").read_text()
    script = muster.folder / "judge/entrant.py"
    script.write_text(script.read_text().replace("tick == 20", "False"))
    assert [row["played"] for row in muster.json("tournament", league, *OUT)["standings"]] == [2, 2]
    assert muster.json("tournament", league, *OUT)["resumed"] == 2
    with (muster.folder / "judge/wire.py").open("a") as imported:
        imported.write("# edited\n")
    assert muster.json("tournament", league, *OUT)["resumed"] == 0


def test_an_interrupted_match_is_no_forfeit_and_nor_is_one_whose_entrant_was_edited(muster):
    (muster.folder / "slow").mkdir()
    muster.write("slow/wait.sh", "echo waiting\nwhile [ ! -e go ]; do sleep 0.02; done\nexit 1\n")
    words = ["tournament", write_league(muster, {"slow": {"command": ["sh", "wait.sh"]}, "a": {}}), *OUT, "--jobs", 1]

    def start():
        command = muster.start(*words)
        until(lambda: any("waiting" in log.read_text() for log in muster.run_dir.glob("*/*/run/logs/*")), "it waits")
        return command

    first = start()
    assert "another `muster tournament` is at work" in muster(*words, status=1).stderr
    os.kill(first.pid, signal.SIGINT)
    assert "the same command resumes the tournament" in first.finish(1).stderr
    second = start()
    muster.write("slow/go", "")
    assert "the folder of slow has changed" in second.finish(1).stderr
    assert not list(muster.folder.glob("results/results/*"))


MODEL = """
import muster

@muster.concept("request")
class Pull:
    pass

puller = muster.Agent()

class Rope(muster.World):
    def setup(self):
        self.pulls = {"left": 0, "right": 0}
        for team in self.pulls:
            self.spawn(puller, team=team)

    @muster.on("request", Pull)
    def pull(self, body, message):
        self.pulls[body.team] += 1

    def finished(self):
        return self.tick == 3

    def metrics(self):
        return METRICS
"""

PULLER = """
import muster
agent = muster.Agent()
agent.start(lambda turn: turn.send("request", muster.ENVIRONMENT, turn.concepts.Pull()))
agent.run()
"""


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "metrics", ['{"score": self.pulls}', '{"winner": next((team for team in self.pulls if self.pulls[team]), None)}']
)
def test_a_python_model_declares_its_result_in_its_metrics(muster, metrics):
    muster.write("rope.py", MODEL.replace("METRICS", metrics))
    (muster.folder / "ann").mkdir()
    muster.write("ann/puller.py", PULLER)
    entrants = {"ann": {"command": [sys.executable, "puller.py"]}, "idle": {}}
    keys = {"version": 1, "scenario": "rope.py", "sides": ["left-puller", "right-puller"], "entrants": entrants}
    summary = muster.json("tournament", muster.write("league.yaml", {**keys, "in_process": True}), *OUT)
    assert records(summary) == {"ann": [2, 0, 0, 0], "idle": [0, 0, 2, 0]}
    muster.write("rope.py", MODEL.replace("METRICS", metrics).replace("def finished", "def is_late"))
    assert "has no end of its own" in muster("tournament", "league.yaml", *OUT, status=2).stderr


GOOD = """\
version: 1
scenario: scenario.yaml
sides: [red-runner, blue-runner]
ticks: 5
seeds: 2
entrants:
  ann: {command: [sh]}
  shipped: {}
"""


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("ticks: 5", "tikcs: 5", ':4: unknown key "tikcs" (did you mean "ticks"?)'),
        ("blue-runner", "blue-runer", ':3: sides: the scenario has no agents of an entry "blue-runer" (did you mean'),
        ("blue-runner", "red-runner", ":3: sides: expected two different"),
        ("blue-runner", "red-steward", ":3: sides: red-runner and red-steward are of one team"),
        ("ticks: 5", "", ":2: a game of testbed has no end of its own"),
        ("seeds: 2", "set: {settings.sped: 1}", ":5: "),
        ("scenario.yaml", "talk.yaml", ":2: the world empty declares no result"),
        ("shipped: {}", "shipped:", ':8: shipped needs a "command"'),
        ("shipped: {}", "Ann: {}", ':8: the entrants "ann" and "Ann" differ only'),
        ("shipped: {}", '"a\\eb": {}', ":8: an entrant's name is"),
        ("shipped: {}", "bob: {folder: ann}", ':8: bob has a "folder", and needs the "command"'),
        ("shipped: {}", "bob: {command: [sh]}", ":8: cannot enter bob, the folder of bob"),
        ("shipped: {}", "bob: {command: [sh], folder: .}", ":8: the folder of bob would hold the results"),
        ("shipped: {}", "bob: {command: [sh], folder: ann/bob}", ":7: the folder of ann holds that of bob"),
        ("shipped: {}", "bob: {command: [sh], sandbox: false}", ":8: "),
        ("[sh]", "[pyhton3]", ':7: cannot run "pyhton3": it is not on the PATH'),
        ("  shipped: {}", "", ":7: entrants: expected a map of 2 to 200"),
    ],
)
def test_a_mistake_is_refused_with_its_line_before_anything_is_written(muster, old, new, error):
    write_league(muster, PAIR)
    agents = {f"{team}-runner": {"role": "talker", "command": ["sh"]} for team in ("red", "blue")}
    muster.write("talk.yaml", {"version": 1, "world": "empty", "agents": agents})
    (muster.folder / "ann/bob").mkdir(parents=True)
    league = muster.write("league.yaml", GOOD.replace(old, new))
    assert f"league.yaml{error}" in muster("tournament", league, *OUT, status=2).stderr
    assert not (muster.folder / "results").exists()


def test_somebody_elses_files_are_kept_and_nothing_is_played_without_a_sandbox(muster):
    league = write_league(muster, {"ann": entrant(muster, "ann", "good"), "a": {}})
    assert muster.json("tournament", league, "--check") == {"entrants": 2, "matches": 2}
    (muster.folder / "mine/logs").mkdir(parents=True)
    assert "is of no tournament" in muster("tournament", league, "--out", "mine", status=2).stderr
    refused = muster("tournament", league, *OUT, status=2, env=muster.env | {"PATH": str(muster.folder)})
    assert "no sandbox can be made" in refused.stderr and not list(muster.folder.glob("results/results/*"))
