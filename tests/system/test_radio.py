from faults import SMALL_GAME, finish, puppet, start, undisturbed

PAIR = {"caller": puppet("chatty"), "other": puppet()}

# At this speed a payload crosses the fort within a hundred ticks.
BRISK_GAME = (*SMALL_GAME, "--check-invariants", "--set", "settings.speed=40", "--set", "settings.fatigue_per_m=0.01")


def traffic(muster, radio, ticks):
    run, control = start(muster, muster.scenario(PAIR, radio=radio))
    sniffer = muster.sniff("--json")
    control("step", count=ticks)
    heard = control.memory("other").get("request", 0)
    finish(run, control)
    return sniffer.lines(), heard


def test_goal_game_delivers_with_three_in_ten_messages_lost(muster):
    lossy = (*BRISK_GAME, "--set", "radio.loss=0.3")
    summary = undisturbed(muster, *lossy, ticks=500)
    assert summary["metrics"]["deliveries"] >= 2
    assert summary["digest"] == undisturbed(muster, *lossy, ticks=500)["digest"]
    assert summary["digest"] != undisturbed(muster, *BRISK_GAME, ticks=500)["digest"]


def test_goal_game_delivers_during_and_after_a_partition(muster):
    partition = "radio.partitions=[{until: 300, isolate: [red-soldier-1, blue-soldier-1]}]"
    run, control = start(muster, *BRISK_GAME, "--set", partition)
    sniffer = muster.sniff("--json", "--performative", "cfp")
    control("step", count=300)
    during = control("status")["metrics"]["deliveries"]
    control("step", count=300)
    assert 0 < during < finish(run, control)["metrics"]["deliveries"]
    assert {(call["tick"] < 300, "lost" in call) for call in sniffer.lines()} == {(True, True), (False, False)}


def test_sniffer_shows_exactly_what_was_lost(muster):
    messages, heard = traffic(muster, {"loss": 0.3}, 300)
    lost = [message["lost"] for message in messages if message["performative"] == "request" and "lost" in message]
    assert lost == [["other"]] * (300 - heard)
    assert 60 < len(lost) < 120


def test_radio_is_perfect_by_default(muster):
    messages, heard = traffic(muster, {}, 20)
    assert heard == 20
    assert not any("lost" in message for message in messages)


def test_delay_stays_within_its_jitter(muster):
    messages, _ = traffic(muster, {"delay_ticks": 2, "jitter_ticks": 2}, 60)
    sent_at = {message["id"]: message["tick"] for message in messages}
    replies = [message for message in messages if message["performative"] == "inform"]
    assert {reply["tick"] - sent_at[reply["in_reply_to"]] for reply in replies} == {2, 3, 4}


def test_loss_can_be_set_live_and_the_readable_sniffer_shows_it(muster):
    _, control = start(muster, muster.scenario(PAIR))
    control("step", count=5)
    muster("set", "radio.loss=1")
    sniffer = muster.sniff("--count", 1)
    control("step", count=5)
    assert control.memory("other")["request"] == 5
    assert "lost to [" in sniffer.finish().stdout
