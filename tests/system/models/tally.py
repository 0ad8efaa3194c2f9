"""Each voter casts `weight` votes in each tick, so the total has a closed form."""

from dataclasses import dataclass

import muster


@dataclass
class Settings:
    voters: int = 2
    weight: int = 1


@muster.concept("inform")
class Ballot:
    number: int


@muster.concept("request")
class Vote:
    weight: int


voter = muster.Agent()


@voter.on("inform", Ballot)
def vote(turn, ballot):
    turn.send("request", muster.ENVIRONMENT, Vote(turn.config.settings.weight))


class Tally(muster.World):
    settings: Settings

    def setup(self):
        self.total = 0
        self.spawn(voter, self.settings.voters, team="red")

    def sense(self, body):
        return Ballot(self.tick)

    @muster.on("request", Vote)
    def count(self, body, message):
        self.total += message.content.weight

    def metrics(self):
        return {"total": self.total}
