"""An English auction: the price rises until one bidder is left. All of it is one conversation."""

from dataclasses import dataclass

import muster

ENGLISH = "fipa-english-auction"
PATIENCE = 5  # ticks


@dataclass
class Settings:
    limits: tuple[int, ...] = muster.field((25, 60, 35), doc="The most that each bidder would pay.")
    opening: int = muster.field(10, min=0, doc="The first price.")
    increment: int = muster.field(10, min=1)


@muster.concept("inform")
class Lot:
    name: str


@muster.concept("cfp", "propose", "accept-proposal")
class Price:
    amount: int


@muster.concept("inform")
class Hammer:
    winner: str | None
    price: int


auctioneer = muster.Agent()
bidder = muster.Agent()


@auctioneer.start
async def sell(turn):
    settings = turn.config.settings
    turn.send("inform", "role:bidder", Lot("a painting"), protocol=ENGLISH)
    price, hammer = settings.opening, Hammer(None, 0)
    while True:
        call = await turn.call_for_proposals("role:bidder", Price(price), timeout=PATIENCE, protocol=ENGLISH)
        if call.proposals:
            turn.award(call, call.proposals[0])
            hammer = Hammer(call.proposals[0].sender, price)
        if len(call.proposals) < 2:
            break
        price += settings.increment
    turn.send("inform", "role:bidder", hammer, protocol=ENGLISH)
    turn.send("inform", muster.ENVIRONMENT, hammer)


@bidder.on("inform", Lot)
async def bid(turn, lot):
    limit = turn.config.settings.limits[int(turn.config.name.removeprefix("bidder-")) - 1]
    while (news := await turn.receive(sender=lot.sender)).performative == "cfp":
        if news.content.amount <= limit:
            await turn.propose(news, news.content, timeout=2 * PATIENCE)
        else:
            turn.refuse(news, "too dear")
    if news.content.winner == turn.config.name:
        turn.report("surplus", limit - news.content.price)


class Saleroom(muster.World):
    settings: Settings

    def setup(self):
        self.spawn(auctioneer)
        self.spawn(bidder, len(self.settings.limits))
        self.hammer: Hammer | None = None

    @muster.on("inform", Hammer)
    def note(self, body, message):
        self.hammer = message.content

    def metrics(self):
        return {"price": self.hammer.price if self.hammer else 0}

    def finished(self):
        return self.hammer is not None
