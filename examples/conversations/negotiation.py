"""Buyers and sellers haggle in pairs. Each asks a language model what to say next."""

import json
import os
import urllib.request
from dataclasses import dataclass

import muster

PATIENCE = 5  # ticks, which do not pass while the model thinks
RULES = (
    "You haggle over {item}. {goal} Answer with one JSON object and nothing else: "
    '{{"price": a whole number, "words": one short sentence}}. To accept an offer, repeat its price.'
)


@dataclass
class Settings:
    pairs: int = muster.field(1, min=1)
    item: str = "a used bicycle"
    budget: int = muster.field(120, doc="The most that a buyer pays.")
    cost: int = muster.field(80, doc="The least that a seller takes.")
    offers: int = muster.field(6, min=1, doc="A buyer gives up after so many.")


@muster.concept("request", "inform")
class Offer:
    price: int
    words: str


@muster.concept("inform")
class Ending:
    price: int | None


@muster.concept("inform")
class Trouble:
    cause: str


def ask_model(rules: str, offers: list[Offer]) -> Offer:
    """Runs outside the turn. The key is read here, so that it is in nothing that Muster stores."""
    for name in ("OPENAI_BASE_URL", "OPENAI_MODEL"):
        if not os.environ.get(name):
            raise LookupError(f"set {name} to say which language model to ask")
    so_far = "\n".join(f"{offer.price}: {offer.words}" for offer in offers)
    question = f"The offers so far, of which the last is the other side's:\n{so_far}" if offers else "Make an offer."
    chat = [{"role": "system", "content": rules}, {"role": "user", "content": question}]
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions",
        json.dumps({"model": os.environ["OPENAI_MODEL"], "messages": chat}).encode(),
        {"Content-Type": "application/json"},
    )
    if key := os.environ.get("OPENAI_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    with urllib.request.urlopen(request, timeout=120) as response:
        text = json.load(response)["choices"][0]["message"]["content"]
    answer = json.loads(text[text.find("{") : text.rfind("}") + 1])
    return Offer(int(answer["price"]), str(answer["words"]))


async def think(turn, goal, offers):
    """The next offer. If the model gives none, the world ends the run."""
    try:
        return await turn.call(ask_model, RULES.format(item=turn.config.settings.item, goal=goal), offers)
    except muster.CallError as error:
        turn.send("inform", muster.ENVIRONMENT, Trouble(str(error)))
        return None


buyer = muster.Agent()
seller = muster.Agent()


@buyer.start
async def buy(turn):
    settings, partner = turn.config.settings, turn.config.name.replace("buyer", "seller")
    offers: list[Offer] = []
    deal = None
    while deal is None and len(offers) < 2 * settings.offers:
        if not (mine := await think(turn, f"You buy, for at most {settings.budget}.", offers)):
            return
        if mine.price > settings.budget:
            mine = Offer(settings.budget, "That is all I have.")
        reply = (await turn.request(partner, mine, timeout=PATIENCE)).reply
        if not reply or reply.performative != "inform":
            break
        offers += [mine, reply.content]
        deal = mine.price if reply.content.price <= mine.price else None
    for listener in (partner, muster.ENVIRONMENT):
        turn.send("inform", listener, Ending(deal))


@seller.on("request", Offer)
async def sell(turn, message):
    settings = turn.config.settings
    offers: list[Offer] = []
    while message.performative == "request":
        offers.append(message.content)
        if not (mine := await think(turn, f"You sell, for at least {settings.cost}.", offers)):
            return
        offers.append(mine if mine.price >= settings.cost else Offer(settings.cost, "I can go no lower."))
        turn.reply(message, "inform", offers[-1])
        message = await turn.receive(sender=message.sender)


class Bazaar(muster.World):
    settings: Settings

    def setup(self):
        self.spawn(buyer, self.settings.pairs)
        self.spawn(seller, self.settings.pairs)
        self.endings: list[int | None] = []

    @muster.on("inform", Ending)
    def note(self, body, message):
        self.endings.append(message.content.price)

    @muster.on("inform", Trouble)
    def give_up(self, body, message):
        raise muster.MusterError(message.content.cause)

    def metrics(self):
        prices = [price for price in self.endings if price is not None]
        return {"deals": len(prices), "paid": sum(prices)}

    def finished(self):
        return len(self.endings) == self.settings.pairs
