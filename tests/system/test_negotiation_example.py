"""Outside calls from Python, as examples/conversations/negotiation.py makes them."""

import threading

import pytest
from chat import KEY, Chat
from faults import start, summary_of, undisturbed
from harness import ROOT
from modelling import MusterError, Simulation, edited, line_of
from traces import TRACE, inflated, messages

MODEL = ROOT / "examples/conversations/negotiation.py"
QUESTIONS = ["buy 0", "sell 1", "buy 2", "sell 3", "buy 4", "sell 5"]
MODES = pytest.mark.parametrize("mode", [(), ("--in-process",)], ids=["processes", "loaded"])


@pytest.fixture
def chat(muster, monkeypatch):
    mock = Chat()
    for name, value in mock.variables.items():
        monkeypatch.setenv(name, value)
    muster.env.update(mock.variables)
    yield mock
    mock.switch_off()


@pytest.mark.unsanitized
def test_a_deal_replays_and_forks_without_paying_again(muster, chat):
    chat.release()
    summary = undisturbed(muster, MODEL, "--record", TRACE, "--verify", ticks=9)
    assert (summary["metrics"], summary["calls"]["made"]) == ({"deals": 1, "paid": 100}, 6)
    assert muster.json("run", "--from", TRACE, "--at", 0, "--fast")["digest"] == summary["digest"]
    call = messages(muster, TRACE, "--subject", "outside-call")[3]["id"]
    answer = f"{call}={{price: 80, words: Take it.}}"
    forked = muster.json("run", "--from", TRACE, "--answer", answer, "--fast", "--record", "fork.trace")
    assert forked["metrics"] == {"deals": 1, "paid": 80}
    parting = muster.json("diff", TRACE, "fork.trace", status=1)["parting"]
    assert [parting[key] for key in ("kind", "id", "agent", "function")] == ["call", call, "seller-1", "ask_model"]
    assert chat.asked == dict.fromkeys(QUESTIONS, 1)
    chat.switch_off()
    assert muster.json("replay", TRACE)["digest"] == summary["digest"]


@pytest.mark.unsanitized
def test_the_calls_of_twenty_agents_overlap_in_every_mode(muster, chat):
    def simulate():
        with Simulation(MODEL, 1, {"settings.pairs": 20}) as sim:
            return sim.run(9).digest

    def run(*mode):
        return undisturbed(muster, MODEL, "--set", "settings.pairs=20", *mode, ticks=9)["digest"]

    barrier = threading.Barrier(20, timeout=30)
    chat.hold = lambda _: barrier.wait()
    assert run() == run("--in-process") == simulate()
    assert not barrier.broken


def test_no_finished_call_is_made_again_after_kills(muster, chat):
    run, control = start(muster, MODEL)
    control("resume")
    chat.release(*QUESTIONS[:2])
    chat.await_questions(3)
    control.kill_9("seller-1")
    control.kill_9("environment")
    chat.release(*QUESTIONS[:4])
    chat.await_questions(5)
    control.kill_9("buyer-1")
    chat.await_questions(6)
    chat.release()
    summary = summary_of(run)
    assert chat.asked == dict.fromkeys(QUESTIONS, 1) | {"buy 4": 2}  # which was in flight in the killed process
    assert summary["digest"] == undisturbed(muster, MODEL, ticks=9)["digest"]


@MODES
@pytest.mark.parametrize("place", ["answer", "error"])
def test_a_key_that_the_service_quotes_is_stored_nowhere(muster, chat, place, mode):
    chat.quotes_key_in = place
    chat.release()
    words = "--fast", "--record", TRACE, "--checkpoint", "run.checkpoint", "--set", "limits.rounds=4"
    done = muster("run", MODEL, *words, *mode, status=int(place == "error"))
    files = [path for folder in (muster.folder, muster.run_dir) for path in folder.rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in files) + (done.stdout + done.stderr).encode()
    stored += inflated((muster.folder / TRACE).read_bytes())
    assert b"Bearer <OPENAI_API_KEY>" in stored
    assert KEY.encode() not in stored


@pytest.mark.unsanitized
def test_there_is_no_default_address(muster, chat):
    del muster.env["OPENAI_BASE_URL"]
    assert muster("run", MODEL, "--fast", status=1).stderr.count("set OPENAI_BASE_URL") == 1


def test_a_result_that_cannot_be_stored_gets_one_line(muster, chat):
    chat.release()
    source = edited(MODEL.read_text(), 'str(answer["words"])', "response", "except muster.CallError", "except KeyError")
    with pytest.raises(MusterError) as raised, Simulation(muster.write("odd.py", source)) as sim:
        sim.step(1)
    place, cause = str(raised.value).split(": ", 1)
    assert place.endswith(f"odd.py:{line_of(source, 'turn.call(')}")
    assert cause.startswith("ask_model() failed: its result") and "\n" not in cause


@pytest.mark.unsanitized
def test_what_only_a_call_uses_is_no_hidden_state(muster, chat):
    chat.release()
    counting = "    global client\n    client = object()\n    asked.append(rules)\n    so_far ="
    source = edited(MODEL.read_text(), "    so_far =", counting) + "asked = []\n"
    model = muster.write("counting.py", source)
    for mode in ((), ("--in-process",)):
        assert undisturbed(muster, model, *mode, ticks=9)["metrics"]["deals"] == 1
    peeking = muster.write("peeking.py", edited(source, "    deal = None", "    deal = None if asked else None"))
    with pytest.raises(MusterError, match="buyer keeps state in `asked`"), Simulation(peeking) as sim:
        sim.run(9)


def test_a_snapshot_in_mid_haggle_has_no_key_and_repeats_no_call(muster, chat):
    chat.quotes_key_in = "answer"
    chat.release()
    with Simulation(MODEL, 1, {"limits.rounds": 4}) as sim:
        sim.step(2)
        sim.snapshot(muster.folder / "half.snapshot")
        before = set(chat.asked)
        expected = sim.run(9).digest
    stored = (muster.folder / "half.snapshot").read_bytes()
    assert b"<OPENAI_API_KEY>" in stored and KEY.encode() not in stored
    assert undisturbed(muster, "--from", "half.snapshot", ticks=9)["digest"] == expected
    assert chat.asked == {question: 1 if question in before else 2 for question in QUESTIONS}
