"""Buyers find the sellers in the directory, and buy from the cheapest by a contract net."""

from dataclasses import dataclass

import muster

PATIENCE = 5  # ticks


@dataclass
class Settings:
    prices: tuple[int, ...] = muster.field((30, 10, 20), doc="What each seller asks for its only copy.")
    buyers: int = muster.field(2, min=1)


@muster.concept("cfp", "accept-proposal")
class Book:
    title: str


@muster.concept("propose", "inform")
class Price:
    amount: int


@muster.concept("inform")
class Purchase:
    paid: int | None


@dataclass
class Shelf:
    copies: int = 1


seller = muster.Agent(Shelf)
buyer = muster.Agent()


@seller.start
def open_shop(turn):
    turn.offer_service("books")


@seller.on("cfp", Book)
async def sell(turn, call):
    """Runs once for each call, so it may offer its copy to several buyers at a time."""
    if not turn.memory.copies:
        turn.refuse(call, "sold out")
        return
    price = Price(turn.config.settings.prices[int(turn.config.name.removeprefix("seller-")) - 1])
    verdict = await turn.propose(call, price, timeout=2 * PATIENCE)
    if verdict and verdict.performative == "accept-proposal":
        if turn.memory.copies:
            turn.memory.copies -= 1
            turn.reply(verdict, "inform", price)
        else:
            turn.reply(verdict, "failure", muster.Reason(text="another buyer was quicker"))


@buyer.start
async def buy(turn):
    await turn.sleep(1)  # while the shops open
    sellers = await turn.find_service("books")
    paid = None
    while paid is None:
        call = await turn.call_for_proposals(sellers, Book("Dune"), timeout=PATIENCE)
        if not call.proposals:
            break
        sale = await turn.award(call, min(call.proposals, key=lambda offer: offer.content.amount))
        if sale.reply and sale.reply.performative == "inform":
            paid = sale.reply.content.amount
    turn.send("inform", muster.ENVIRONMENT, Purchase(paid))


class Market(muster.World):
    settings: Settings

    def setup(self):
        self.spawn(seller, len(self.settings.prices))
        self.spawn(buyer, self.settings.buyers)
        self.purchases: list[int | None] = []

    @muster.on("inform", Purchase)
    def note(self, body, message):
        self.purchases.append(message.content.paid)

    def metrics(self):
        prices = [paid for paid in self.purchases if paid is not None]
        return {"sold": len(prices), "paid": sum(prices)}

    def finished(self):
        return len(self.purchases) == self.settings.buyers
