"""An agent's timers, open requests, subscribers and suspended conversations. All are plain data, in its memory."""

import collections
import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any, NotRequired, TypedDict

from muster.errors import MusterError
from muster.exchange import Exchange, is_complete
from muster.message import Frame

MEMORY_KEY = "_muster"

_MOST_STARTS = 100_000
_DUE = operator.itemgetter("due")


class Timer(TypedDict):
    due: int
    every: NotRequired[int | None]


class Subscriber(TypedDict):
    conversation: NotRequired[str | None]
    every: int
    next: int
    """The first tick at which it may be informed again."""


class Suspended(TypedDict):
    """An async function that waits."""

    function: str
    id: str
    """The conversation of its messages."""
    listens: bool
    """To mail of other conversations."""
    history: str
    check: str
    """A hash of all that it has done."""
    shelved: list[str]


class Agenda:
    """Serves one turn. The extension stores `wake` and `seed` beside its parts.

    What a conversation waits for has the key `CONVERSATION#NUMBER`.
    """

    def __init__(self, stored: Frame) -> None:
        self.timers: dict[str, Timer] = stored.get("timers", {})
        """By callback."""
        self.exchanges: dict[str, Exchange] = stored.get("exchanges", {})
        """By conversation."""
        self.subscribers: dict[str, dict[str, Subscriber]] = stored.get("subscribers", {})
        """By topic, then by name."""
        self.conversations: dict[str, Suspended] = stored.get("conversations", {})
        self.shelf: dict[str, str] = stored.get("shelf", {})
        """Large values that conversations have seen, by their hashes."""
        self.seed: int = stored.get("seed", 0)
        self.later: collections.deque[Callable[[], object]] = collections.deque()
        """What must wait until the running function has returned."""
        self.is_catching_up = False
        self._starts = 0

    def count_start(self, agent: str) -> None:
        self._starts += 1
        if self._starts > _MOST_STARTS:
            raise MusterError(
                f"{agent} has begun over {_MOST_STARTS} conversations in one turn; let them await something"
            )

    def write(self) -> Frame | None:
        stored: dict[str, Any] = {"timers": self.timers, "exchanges": self.exchanges, "subscribers": self.subscribers}
        if self.conversations:
            used = (key for each in self.conversations.values() for key in each["shelved"])
            return stored | {"conversations": self.conversations, "shelf": {key: self.shelf[key] for key in used}}
        return stored if self.timers or self.exchanges or any(self.subscribers.values()) else None

    def next_due(self) -> int | None:
        due: int | None = min(map(_DUE, (*self.timers.values(), *self.exchanges.values())), default=None)
        return due

    @functools.cached_property
    def _index(self) -> dict[str, list[str]]:
        """The keys of the exchanges by conversation. Some may have ended."""
        index: dict[str, list[str]] = {}
        for key, exchange in self.exchanges.items():
            index.setdefault(exchange.get("conversation", key), []).append(key)
        return index

    def add_exchange(self, key: str, exchange: Exchange) -> None:
        self._index.setdefault(exchange.get("conversation", key), []).append(key)
        self.exchanges[key] = exchange

    def exchanges_in(self, conversation: str | None) -> dict[str, Exchange]:
        return {key: self.exchanges[key] for key in self._index.get(conversation or "", ()) if key in self.exchanges}

    def follow_up(self, conversation: str) -> None:
        """The agent has sent something in it."""
        for exchange in self.exchanges_in(conversation).values():
            exchange["is_followed_up"] = True

    def pop_due_timers(self, tick: int) -> Iterator[str]:
        """The earliest first. A repeating one is rescheduled. Each may change the others before it is their time."""
        timers = self.timers
        for key in sorted((key for key in timers if timers[key]["due"] <= tick), key=lambda key: timers[key]["due"]):
            if (timer := timers.get(key)) and timer["due"] <= tick:
                if every := timer.get("every"):
                    timer["due"] = tick + every
                else:
                    del timers[key]
                yield key

    def list_finished(self, tick: int) -> list[str]:
        return [key for key, each in self.exchanges.items() if each["due"] <= tick or is_complete(each)]
