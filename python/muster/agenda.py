"""An agent's timers, open requests and subscribers. They are plain data, since they live in its memory."""

import dataclasses
from collections.abc import Callable
from typing import Any

from muster.message import ENVIRONMENT, Frame, Message

MEMORY_KEY = "_muster"


@dataclasses.dataclass
class Timer:
    due: int
    every: int | None = None


@dataclasses.dataclass
class Exchange:
    """A request or a call for proposals that is still open."""

    then: str
    due: int
    asked: Frame
    """The subject and the content."""
    awaited: list[str] | None = None
    """None for a group whose members are unknown."""
    replies: list[Frame] = dataclasses.field(default_factory=list)
    bounced: int = 0
    """Errors from the environment, each in place of a receiver that it does not name."""
    about_message: Frame | None = None
    about_content: Frame | None = None
    about_data: Any = None
    receivers: list[str] = dataclasses.field(default_factory=lambda: ["all"])
    """As addressed, when `awaited` is None."""
    is_followed_up: bool = False
    """The agent has said more in this conversation. It does not learn the ids of its messages, so from then on it
    cannot tell which of them an error from the environment is about."""

    def take(self, message: Message[Any], frame: Frame, may_reach: Callable[[str, str], bool]) -> bool:
        """Keeps a reply. False if its sender was not asked, or has answered before."""
        sender = message.sender
        if sender == ENVIRONMENT and message.is_error:
            if self.is_followed_up:
                return False
            if self.awaited == [ENVIRONMENT] and not self.bounced:
                self.awaited.clear()
            else:
                self.bounced += 1
        elif self.awaited is None:
            has_answered = sender != ENVIRONMENT and any(reply["sender"] == sender for reply in self.replies)
            if has_answered or not any(may_reach(receiver, sender) for receiver in self.receivers):
                return False
        elif sender in self.awaited:
            self.awaited.remove(sender)
        else:
            return False
        self.replies.append(frame)
        return True

    def is_complete(self) -> bool:
        return self.awaited is not None and len(self.awaited) <= self.bounced


@dataclasses.dataclass
class Subscriber:
    conversation: str | None
    every: int
    next: int
    """The first tick at which it may be informed again."""


@dataclasses.dataclass
class Agenda:
    """The extension stores `wake` and `seed` beside these."""

    timers: dict[str, Timer] = dataclasses.field(default_factory=dict)
    """By callback."""
    exchanges: dict[str, Exchange] = dataclasses.field(default_factory=dict)
    """By conversation."""
    subscribers: dict[str, dict[str, Subscriber]] = dataclasses.field(default_factory=dict)
    """By topic, then by name."""

    def is_empty(self) -> bool:
        return not self.timers and not self.exchanges and not any(self.subscribers.values())

    def next_due(self) -> int | None:
        dues = [timer.due for timer in self.timers.values()] + [each.due for each in self.exchanges.values()]
        return min(dues, default=None)

    def follow_up(self, conversation: str) -> None:
        """The agent has sent something in it."""
        if conversation in self.exchanges:
            self.exchanges[conversation].is_followed_up = True

    def pop_due_timer(self, tick: int) -> str | None:
        """The callback of the earliest timer that is due. A repeating one is rescheduled."""
        name = min(self.timers, key=lambda name: self.timers[name].due) if self.timers else None
        if name is None or (timer := self.timers[name]).due > tick:
            return None
        if timer.every:
            timer.due = tick + timer.every
        else:
            del self.timers[name]
        return name

    def pop_finished_exchange(self, tick: int) -> Exchange | None:
        for conversation, exchange in self.exchanges.items():
            if exchange.due <= tick or exchange.is_complete():
                return self.exchanges.pop(conversation)
        return None


@dataclasses.dataclass(frozen=True)
class Outcome:
    """How a request or a call for proposals ended."""

    asked: Any
    """The content that was sent."""
    replies: list[Message[Any]]
    """In the order of their arrival, with refusals and errors."""
    silent: list[str]
    """The receivers that did not answer."""
    about: Any
    """The message, the content or the data that was given as `about`."""

    @property
    def reply(self) -> Message[Any] | None:
        """The first one, or None if the time ran out before it."""
        return self.replies[0] if self.replies else None

    @property
    def proposals(self) -> list[Message[Any]]:
        return [reply for reply in self.replies if reply.performative == "propose"]
