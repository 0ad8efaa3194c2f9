"""A run with a fault is no data, and one in which a process was replaced is run again."""

import html
import json

import pytest
from studies import reported, rows_of, write_agent, write_own_study

# Its process dies in the run with x = 2 for as long as `crashes` has letters, once in each try.
CRASHES = """x, tried = turn.config.own_settings["x"], os.environ["MUSTER_RUN_DIR"] + "/tried"
if x == 2 and not os.path.exists(tried):
    open(tried, "w").close()
    open("tries", "a").write("I")
    if len(open("tries").read()) <= len(open("crashes").read()):
        os._exit(9)
turn.report("y", x)"""


def test_a_row_with_a_fault_fails_with_its_text_and_keeps_its_log(muster):
    sends = 'for _ in range(turn.config.own_settings["x"]):\n    turn.send("inform", "a", muster.Ping(text=""))'
    write_agent(muster, 'print("my own words", flush=True)\nturn.report("y", 1)\n' + sends)
    study, log = write_own_study(muster, set={"limits.outbox": 2}), muster.folder / "out/runs/2.log"
    for _ in range(2):
        (failure,) = muster.json("study", study, "--out", "out", status=1)["failed"]
        summary = next(json.loads(line) for line in log.read_text().splitlines() if line.startswith("{"))
        assert failure == {"run": 2, "error": summary["faults"][0]["text"]}
        assert "my own words" in log.read_text()
        assert [row["status"] for row in rows_of(muster.folder / "out/runs.csv")] == ["ok", "failed"]
    assert not list(muster.run_dir.iterdir())


def test_a_row_in_which_a_process_was_replaced_is_run_again(muster):
    write_agent(muster, CRASHES)
    muster.write("crashes", "II")
    assert muster("study", write_own_study(muster), "--out", "out").stderr.count("run 2 (x=2) is run again") == 2
    assert (reported(muster.folder / "out"), (muster.folder / "tries").read_text()) == ([1, 2], "III")
    assert not list(muster.folder.glob("out/runs/*.log"))


@pytest.mark.unsanitized
def test_a_row_whose_agent_crashes_once_in_every_try_fails(muster):
    write_agent(muster, CRASHES)
    muster.write("crashes", "I" * 99)
    (failure,) = muster.json("study", write_own_study(muster), "--out", "out", status=1)["failed"]
    assert (failure["run"], (muster.folder / "tries").read_text()) == (2, "III")
    assert "replaced unplanned" in failure["error"]
    assert "try 3 of 3" in (muster.folder / "out/runs/2.log").read_text()


@pytest.mark.unsanitized
def test_a_restart_that_an_event_asks_for_is_data(muster):
    write_agent(muster, 'turn.report("y", turn.config.own_settings["x"])')
    study = write_own_study(muster, ticks=4, set={"events": [{"tick": 1, "kill": "a"}, {"tick": 2, "restart": "a"}]})
    assert "run again" not in muster("study", study, "--out", "out").stderr
    assert reported(muster.folder / "out") == [1, 2]


def test_runs_that_wait_too_long_fail_and_leave_no_checkpoints_for_the_next_to_find(muster):
    head = f"""import glob, signal
print(len(glob.glob("{muster.run_dir}/**/*.snapshot", recursive=True)), file=open("seen", "a"), flush=True)"""
    write_agent(muster, "signal.pause()", head=head)
    words = "study", write_own_study(muster), "--out", "out", "--jobs", 1, "--turn-timeout", 0.1
    assert ["--turn-timeout" in each["error"] for each in muster.json(*words, status=1)["failed"]] == [True, True]
    assert "that file is gone" in (muster.folder / "out/runs/1.log").read_text()
    assert (muster.folder / "seen").read_text().split() == ["0", "0"]
    assert not list(muster.folder.rglob("*.snapshot"))


def test_ill_typed_messages_are_told_also_on_resuming(muster):
    turn = """x = turn.config.own_settings["x"]
turn.report("y", x)
for number in (71, 72) if x == 2 else ():
    turn.send("inform", "user", muster.Ping(text=number))"""
    write_agent(muster, turn)
    words = "study", write_own_study(muster), "--out", "out"
    for resumed in 0, 2:
        done = muster(*words, "--json")
        summary = json.loads(done.stdout)
        (warning,) = summary["warnings"]
        assert (summary["resumed"], summary["failed"]) == (resumed, [])
        assert warning.startswith("1 of the 2 runs had ill-typed messages")
        assert "run 2: a sent an ill-typed message at tick 0: ping.text" in warning
        assert "71" in warning
        assert warning in done.stderr
        assert warning in html.unescape((muster.folder / "out/report.html").read_text())
    assert "a sent an ill-typed message" in muster(*words, "--rerun", 2).stderr
