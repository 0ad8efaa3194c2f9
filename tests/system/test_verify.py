from faults import PATIENT, SMALL_GAME, finish, puppet, start, undisturbed


def test_honest_agents_pass_with_their_usual_digest(muster):
    verified = undisturbed(muster, *SMALL_GAME, "--verify", ticks=4)
    assert verified["metrics"]["claims"] > 0
    assert (verified["digest"], verified["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=4)["digest"], 0)


def test_agent_that_keeps_state_elsewhere_is_named(muster):
    scenario = muster.scenario({"honest": puppet(), "leaky": puppet("leak", 2)})
    stderr = muster("run", scenario, "--verify", "--fast", "--ticks", 9, *PATIENT, status=1).stderr
    assert "leaky keeps state outside its memory: at tick 2, memory.leaked is 3 in its own process and 1 in" in stderr


def test_agent_that_is_not_deterministic_is_exempt(muster):
    scenario = muster.scenario({"gambler": puppet("dice", deterministic=False)})
    assert undisturbed(muster, scenario, "--verify", ticks=5)["ticks"] == 5


def test_verifying_goes_on_through_kills_and_restarts(muster):
    game = (*SMALL_GAME, "--set", "events=[{tick: 1, kill: red-steward}, {tick: 3, restart: red-steward}]")
    run, control = start(muster, *game, "--verify")
    for victim in ("environment", "red-runner-1"):
        control("step", count=2)
        control.kill_9(victim)
    control("step")
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *game, ticks=5)["digest"], 3)
