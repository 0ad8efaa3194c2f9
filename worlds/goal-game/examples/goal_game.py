"""Made from the ontology by `python3 -m muster.generate`. Run that again instead of editing this."""

import dataclasses
from typing import Literal

from muster.concepts import Concept, File, Vec3


@dataclasses.dataclass(kw_only=True)
class GoalSetting(Concept):
    """One goal of the scenario."""

    SUBJECT = "goal-setting"
    type: Literal["roam", "carry", "spawn", "heal", "revive"]
    team: str
    """The team that has it first."""
    priority: int = 1
    """Soldiers prefer a higher one."""
    at: Vec3 | None = None
    """Where the payload, the spawn or the first roam point lies."""
    to: Vec3 | None = None
    """Where the payload of a carry goal goes first."""
    respawn_s: float = 10.0
    """From one wave of a spawn to the next."""


@dataclasses.dataclass(kw_only=True)
class CombatSettings(Concept):
    SUBJECT = "combat-settings"
    enabled: bool = False
    """Whether soldiers can attack."""
    range: float = 12.0
    """In metres."""
    damage_per_s: float = 15.0
    """Health that one attacker takes in a second."""
    sight_detour: float = 1.5
    """A way this much longer than a line blocks sight."""


@dataclasses.dataclass(kw_only=True)
class CareSettings(Concept):
    SUBJECT = "care-settings"
    range: float = 4.0
    """In metres, from a medic to its patient."""
    heal_per_s: float = 25.0
    """Health that a medic gives in a second."""
    heal_below: float = 0.5
    """A soldier under this share of health needs healing."""
    revive_to: float = 0.6
    """The share of health that a medic revives to."""


@dataclasses.dataclass(kw_only=True)
class GoalGameSettings(Concept):
    SUBJECT = "goal-game-settings"
    map: File
    """A Wavefront OBJ file or a Moving AI grid."""
    scenery: File | None = None
    """A Wavefront OBJ file whose faces the viewer draws."""
    snap_distance: float = 3.0
    """How far a point may lie from a waypoint."""
    starts: dict[str, Vec3] = dataclasses.field(default_factory=dict)
    """By team. Otherwise a team starts at its first spawn goal."""
    goals: dict[str, GoalSetting] = dataclasses.field(default_factory=dict)
    speed: float = 6.0
    """The limit, in metres a second."""
    sensing_radius: float = 15.0
    """In metres."""
    max_neighbours: int = 6
    """The most that one percept lists."""
    health: float = 100.0
    """Of a new or revived soldier."""
    fatigue_per_s: float = 1.0
    """Health lost in a second."""
    fatigue_per_m: float = 0.1
    """Health lost in a metre."""
    spawn_radius: float = 9.0
    """Soldiers appear this near."""
    review_s: float = 1.0
    """From one look at the goals to the next."""
    auction_timeout_s: float = 0.5
    """The longest wait for bids."""
    combat: CombatSettings = dataclasses.field(default_factory=lambda: CombatSettings(enabled=False, range=12.0, damage_per_s=15.0, sight_detour=1.5))
    care: CareSettings = dataclasses.field(default_factory=lambda: CareSettings(range=4.0, heal_per_s=25.0, heal_below=0.5, revive_to=0.6))


@dataclasses.dataclass(kw_only=True)
class Place(Concept):
    """A point on an edge. On a waypoint, both ends are that waypoint."""

    SUBJECT = "place"
    from_: int = dataclasses.field(metadata={"key": "from"})
    to: int
    along: float
    """Metres from the first end."""


@dataclasses.dataclass(kw_only=True)
class Goal(Concept):
    """A goal as it stands. A cfp puts it up for auction, and an accept-proposal awards it."""

    SUBJECT = "goal"
    name: str
    type: Literal["roam", "carry", "spawn", "heal", "revive"]
    team: str
    priority: int
    target: int
    """The waypoint that its owner must reach next."""
    destination: int | None = None
    """Where the payload goes, while it is still to be fetched."""
    owner: str | None = None
    patient: str | None = None
    """Of a heal or revive goal."""


@dataclasses.dataclass(kw_only=True)
class Goals(Concept):
    """Requested from the environment, which informs an agent of its team's goals, and the user of all."""

    SUBJECT = "goals"
    goals: list[Goal] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class Neighbour(Concept):
    SUBJECT = "neighbour"
    name: str
    team: str
    position: Vec3
    health: float
    exposed: bool | None = None
    """True of an enemy that can be attacked now, and otherwise absent."""


@dataclasses.dataclass(kw_only=True)
class Neighbourhood(Concept):
    """A soldier's percept."""

    SUBJECT = "neighbourhood"
    place: Place
    position: Vec3
    health: float
    """Zero when dead."""
    goal: Goal | None = None
    """The one that it owns."""
    neighbours: list[Neighbour]
    """Soldiers within the sensing radius, the nearest first."""


@dataclasses.dataclass(kw_only=True)
class Move(Concept):
    """Walks the sender along a route for one tick. Only a refusal is answered."""

    SUBJECT = "move"
    route: list[int]
    """Waypoints that edges join."""
    speed: float | None = None
    """In metres a second. Absent means the limit."""


@dataclasses.dataclass(kw_only=True)
class Attack(Concept):
    """Hurts an enemy within range and sight for one tick. Only a refusal is answered."""

    SUBJECT = "attack"
    target: str


@dataclasses.dataclass(kw_only=True)
class Directions(Concept):
    """A shortest way from the sender to a waypoint, for a soldier that does not read the map itself."""

    SUBJECT = "directions"
    to: int
    route: list[int] = dataclasses.field(default_factory=list)
    """Its first waypoints, fit for a move."""
    distance: float = 0.0
    """Of the whole way."""


@dataclasses.dataclass(kw_only=True)
class Bid(Concept):
    """The answer to a cfp from a soldier that would take the goal."""

    SUBJECT = "bid"
    goal: str
    distance: float
    """The length of the bidder's path to the goal's target."""


@dataclasses.dataclass(kw_only=True)
class Claim(Concept):
    """Asks the environment for a goal, in place of any that the sender owns. A cancel gives the goal up."""

    SUBJECT = "claim"
    goal: str


@dataclasses.dataclass(kw_only=True)
class Casualties(Concept):
    """What a spawn learns when it asks the environment."""

    SUBJECT = "casualties"
    dead: list[str] = dataclasses.field(default_factory=list)
    """The soldiers that it could revive."""
    next_wave: int = 0
    """The first tick at which it may."""


@dataclasses.dataclass(kw_only=True)
class Revival(Concept):
    """One wave of a spawn. It starts the next period even if it names nobody."""

    SUBJECT = "revival"
    soldiers: list[str]
