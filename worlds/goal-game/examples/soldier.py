"""A soldier for the goal game, which bids against the shipped ones. It reads no map, and asks for directions instead.

From this folder:
muster run goal-game --set 'agents.recruit={role: soldier, team: red, command: [python3, soldier.py]}'
"""

from dataclasses import dataclass

from muster import ENVIRONMENT, Agent, Message, Outcome, Turn

import goal_game
from goal_game import Bid, Claim, Directions, Goal, Goals, Move, Neighbourhood


@dataclass
class Soldier:
    alive: bool = True
    priority: int | None = None
    """Of the goal that it owns or has just claimed."""

    def is_free_for(self, goal: Goal) -> bool:
        return self.alive and goal.type != "spawn" and (self.priority is None or goal.priority > self.priority)


agent = Agent(Soldier, concepts=goal_game)


@agent.start
def enlist(turn: Turn[Soldier]) -> None:
    turn.subscribe(Neighbourhood)
    turn.every(turn.config.ticks(turn.config.settings.review_s), review_goals)


# Walking: each tick it asks the way to its goal's target, and takes a step.


@agent.on("inform", Neighbourhood)
def perceive(turn: Turn[Soldier], percept: Message[Neighbourhood]) -> None:
    goal = percept.content.goal
    turn.memory = Soldier(alive=percept.content.health > 0, priority=goal.priority if goal else None)
    if goal:
        turn.send("query-ref", ENVIRONMENT, Directions(to=goal.target))


@agent.on("inform", Directions)
def walk(turn: Turn[Soldier], directions: Message[Directions]) -> None:
    if directions.content.route:
        turn.send("request", ENVIRONMENT, Move(route=directions.content.route))


# Bidding: its bid is the length of its path, and it claims what it wins.


@agent.on("cfp", Goal)
def consider(turn: Turn[Soldier], call: Message[Goal]) -> None:
    if turn.memory.is_free_for(call.content):
        way = Directions(to=call.content.target)
        turn.request(ENVIRONMENT, way, bid, performative="query-ref", timeout=1, about=call)
    else:
        turn.refuse(call, "I am busy" if turn.memory.alive else "I am dead")


@agent.callback
def bid(turn: Turn[Soldier], way: Outcome) -> None:
    call: Message[Goal] = way.about
    if way.reply and way.reply.performative == "inform":
        turn.reply(call, "propose", Bid(goal=call.content.name, distance=way.reply.content.distance))
    else:
        turn.refuse(call, "I know no way there")


@agent.on("accept-proposal", Goal)
def take_award(turn: Turn[Soldier], award: Message[Goal]) -> None:
    if turn.memory.is_free_for(award.content):
        claim(turn, award.content)
        turn.report("auctions_won", 1, "add")
    else:
        turn.refuse(award, "I have found other work")


def claim(turn: Turn[Soldier], goal: Goal) -> None:
    turn.memory.priority = goal.priority
    turn.send("request", ENVIRONMENT, Claim(goal=goal.name))


# Auctioning: it measures its own way to the most urgent open goal, and then asks who is nearer.


@agent.callback
def review_goals(turn: Turn[Soldier]) -> None:
    turn.send("request", ENVIRONMENT, Goals())


@agent.on("inform", Goals)
def choose_goal(turn: Turn[Soldier], listing: Message[Goals]) -> None:
    wanted = [goal for goal in listing.content.goals if not goal.owner and turn.memory.is_free_for(goal)]
    if goal := max(wanted, key=lambda goal: goal.priority, default=None):
        way = Directions(to=goal.target)
        turn.request(ENVIRONMENT, way, open_auction, performative="query-ref", timeout=1, about=goal)


@agent.callback
def open_auction(turn: Turn[Soldier], way: Outcome) -> None:
    if way.reply and way.reply.performative == "inform":
        timeout = turn.config.ticks(turn.config.settings.auction_timeout_s)
        team, own_distance = f"team:{turn.config.team}", way.reply.content.distance
        turn.call_for_proposals(team, way.about, close_auction, timeout=timeout, about=own_distance)


@agent.callback
def close_auction(turn: Turn[Soldier], auction: Outcome) -> None:
    is_free = turn.memory.is_free_for(auction.asked)
    offers: list[Message[Bid]] = auction.proposals
    nearer = [offer for offer in offers if not is_free or offer.content.distance < auction.about]
    winner = min(nearer, key=lambda offer: offer.content.distance, default=None)
    name, distance = (winner.sender, winner.content.distance) if winner else (turn.config.name, auction.about)
    turn.award(auction, winner, rejection=f"{name} wins with {distance:.1f} m")
    if is_free and not winner:
        claim(turn, auction.asked)


if __name__ == "__main__":
    agent.run()
