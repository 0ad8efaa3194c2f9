"""Nothing mutable is shared between agents, or between the turns of one."""

import dataclasses
import pickle
from dataclasses import dataclass, field

from faults import PATIENT
from muster import Agent
from muster.copies import copier
from muster.testing import Rehearsal

GENES = [0]


@dataclass(frozen=True)
class Genome:
    genes: list[int] = field(default_factory=lambda: GENES)


@dataclass
class Holder:
    genome: Genome = Genome()
    pairs: tuple[list[int]] = ([0],)


def test_change_to_the_configuration_or_a_default_lasts_one_turn():
    agent, seen = Agent(Holder, own_settings=Holder), []
    agent.configure(lambda config: config.own_settings.genome.genes.append(9))

    @agent.act
    def meddle(turn):
        own, settings = turn.config.own_settings, turn.config.settings
        seen.append(repr((own, settings.speed, len(settings.tasks), turn.config.teammates)))
        for holder in (own, turn.memory):
            holder.genome.genes[0] += 1
            holder.pairs[0][0] += 1
        settings.speed += 1
        settings.tasks.clear()
        turn.config.teammates.pop()
        assert turn.config.own_settings.genome.genes == [1]

    for _ in range(2):
        rehearsal = Rehearsal(agent, "testbed", team="red", teammates=["ann", "bob"])
        rehearsal.turn()
        rehearsal.turn()
        assert rehearsal.memory == Holder(Genome([2]), ([2],))
    assert len(seen) == 4 and len(set(seen)) == 1 and GENES == [0]


def test_copy_shares_what_cannot_change_and_keeps_a_cycle():
    fixed, loop = (1, (b"map",)), []
    loop.append(loop)
    assert copier({"fixed": fixed})()["fixed"] is fixed
    twin = copier(loop)()
    assert twin[0] is twin and twin is not loop


def test_agents_in_one_process_have_settings_of_their_own(cli, script):
    body = """
        @agent.start
        def mutate(turn):
            turn.config.own_settings["genes"][0] += 1
            turn.config.teammates.pop()
            turn.report(turn.config.name, turn.config.own_settings["genes"][0] + 10 * len(turn.config.teammates))
    """
    entry = script(body, count=3, per_process="all", team="red", settings={"genes": [0]})
    summary = cli.json("run", cli.scenario({"mine": entry}), "--fast", "--ticks", 2, *PATIENT)
    assert summary["metrics"]["reports"] == {"mine-1": 11, "mine-2": 11, "mine-3": 11}


def test_config_is_a_plain_dataclass_of_its_eight_fields():
    config = Rehearsal(Agent(), team="red", teammates=["bob"], own_settings={"genes": [1]}).config
    assert dataclasses.asdict(config)["own_settings"] == {"genes": [1]}
    assert len(dataclasses.asdict(config)) == 8
    assert dataclasses.replace(config, name="other").teammates == config.teammates != []
    assert pickle.loads(pickle.dumps(config)) == config
