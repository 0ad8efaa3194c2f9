"""A crowd of processes, under a soft limit on open files that it fills or outgrows."""

import resource

import pytest
from faults import PATIENT, await_agents, control_of, undisturbed
from harness import FULL_SIZE

pytestmark = pytest.mark.unsanitized

RUNNERS, TICKS, SOFT_LIMIT = (1000, 1000, 1024) if FULL_SIZE else (24, 40, 32)
TEAMS = ("red", "blue")


def lower_the_soft_limit():
    resource.setrlimit(resource.RLIMIT_NOFILE, (SOFT_LIMIT, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


def test_crowd_under_a_low_soft_limit_keeps_its_digest_through_kills(muster):
    game = ("testbed", *(f"--set=agents.{team}-runner.count={RUNNERS // 2}" for team in TEAMS))
    flags = ("--name", "test", "--paused", "--fast", "--json", "--ticks", TICKS, "--join-timeout", 1000, *PATIENT)
    run = muster.start("run", *game, *flags, preexec_fn=lower_the_soft_limit)
    control = control_of(muster)
    await_agents(control)
    rows = control.ps()
    assert len({row["pid"] for name, row in rows.items() if "runner" in name}) == RUNNERS

    victims = {3: "red-runner-1", 6: "environment"}
    for tenth in range(9):
        control("step", count=TICKS // 10)
        if tenth in victims:
            control.kill_9(victims[tenth])
    control("resume")
    summary = run.json()

    shared = (f"--set=agents.{team}-runner.per_process=all" for team in TEAMS)
    assert summary["digest"] == undisturbed(muster, *game, *shared, ticks=TICKS)["digest"]
    assert (summary["ticks"], summary["restarts"], summary["agents_down"]) == (TICKS, len(victims), [])
