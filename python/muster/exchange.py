"""A question that an agent has asked, and the replies so far. Callbacks and `await` both wait on one."""

import dataclasses
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypedDict

from muster.concepts import Concepts, Content, is_content
from muster.core import MailReceipt, Service
from muster.message import (
    ENVIRONMENT,
    Frame,
    Message,
    Performative,
    read_content,
    read_message,
    write_content,
    write_message,
)
from muster.plain import to_stored

REQUEST = "fipa-request"
QUERY = "fipa-query"
CONTRACT_NET = "fipa-contract-net"

_ENDINGS = {
    "result": ("inform", "confirm", "disconfirm", "inform-if", "inform-ref", "refuse", "failure", "not-understood"),
    "bid": ("propose", "refuse", "failure", "not-understood"),
    "verdict": ("accept-proposal", "reject-proposal", "failure", "not-understood"),
}


class Question(NamedTuple):
    """The messages that open an exchange."""

    performative: Performative
    receivers: list[str]
    content: Content
    protocol: str | None = None
    reply_by: int | None = None
    conversation: str | None = None
    in_reply_to: int | None = None
    is_optional: bool = False
    """Unless it is awaited at once, its reply is left to the handlers."""


class Exchange(TypedDict, total=False):
    """It lives in the memory as it is, so it is plain data. Only `due` and `asked` are always there."""

    due: int
    asked: Frame
    """The subject and the content."""
    then: str
    """The callback, unless it is awaited."""
    conversation: str
    """Unless that is its key."""
    timeout: int
    awaited: list[str] | None
    """Those who owe a reply. Absent while the members of a group are unknown."""
    receivers: list[str]
    """As addressed, while `awaited` is absent."""
    replies: list[Frame]
    ends: Literal["result", "bid", "verdict"]
    """Which performatives count as a reply. Without it, all do that ask nothing."""
    agreed: list[str]
    bounced: int
    """Errors from the environment, each in place of a receiver that it does not name."""
    receipts: int
    """How many are still to come."""
    members: list[str]
    """From the receipts so far."""
    ids: list[int]
    """Of its own messages, from the receipts."""
    before: int
    """The id of a later question in its conversation."""
    is_followed_up: bool
    """The agent has said more in this conversation, and cannot tell what an error from the environment is about."""
    about_message: Frame | None
    about_content: Frame | None
    about_data: Any


def write_about(about: object, root: str = "about") -> Exchange:
    if isinstance(about, Message):
        return {"about_message": write_message(about)}
    if is_content(about):
        return {"about_content": write_content(about)}
    return {} if about is None else {"about_data": to_stored(Any, about, root)}


def read_about(stored: Exchange, concepts: Concepts) -> Any:
    if message := stored.get("about_message"):
        return read_message(message, concepts)
    return read_content(content, concepts) if (content := stored.get("about_content")) else stored.get("about_data")


def take_receipt(exchange: Exchange, receipt: MailReceipt) -> None:
    exchange.setdefault("ids", []).append(receipt.id)
    exchange["receipts"] -= 1
    if exchange.get("awaited") is None:
        exchange.setdefault("members", []).extend(receipt.agents)
        if not exchange["receipts"]:
            done = {reply["sender"] for reply in exchange.get("replies", ())}
            exchange["awaited"] = [name for name in dict.fromkeys(exchange.pop("members")) if name not in done]
            del exchange["receivers"]


def _may_answer(exchange: Exchange, message: Message[Any]) -> bool:
    """False if it is known to answer another message of the same conversation."""
    ids = None if exchange.get("receipts") else exchange.get("ids")
    if message.in_reply_to is None:  # as in the error for an ill-typed message, whose id is 0
        return not ids or 0 in ids or not (message.sender == ENVIRONMENT and message.is_error)
    if ids:
        return message.in_reply_to in ids
    return message.in_reply_to < exchange.get("before", message.in_reply_to + 1)


def take(exchange: Exchange, message: Message[Any], may_reach: Callable[[str, str], bool]) -> bool:
    """Keeps a reply. False if its sender was not asked, or has answered before."""
    sender, awaited = message.sender, exchange.get("awaited")
    if message.asks or not _may_answer(exchange, message):
        return False
    if sender == ENVIRONMENT and message.is_error:
        if exchange.get("is_followed_up") and "ids" not in exchange:
            return False
        if awaited == [ENVIRONMENT] and not exchange.get("bounced"):
            awaited.clear()
        else:
            exchange["bounced"] = exchange.get("bounced", 0) + 1
    else:
        if not (_is_new(exchange, sender, may_reach) if awaited is None else sender in awaited):
            return False
        is_listing = sender == ENVIRONMENT and message.subject == Service.SUBJECT  # an agree that nothing follows
        if "ends" in exchange and message.performative not in _ENDINGS[exchange["ends"]] and not is_listing:
            is_promise = message.performative == "agree" and exchange["ends"] == "result"
            if is_promise and sender not in exchange.setdefault("agreed", []):
                exchange["agreed"].append(sender)
            return is_promise
        if awaited is not None:
            awaited.remove(sender)
    exchange.setdefault("replies", []).append(write_message(message))
    return True


def _is_new(exchange: Exchange, sender: str, may_reach: Callable[[str, str], bool]) -> bool:
    if sender != ENVIRONMENT and any(reply["sender"] == sender for reply in exchange.get("replies", ())):
        return False
    return any(may_reach(receiver, sender) for receiver in exchange.get("receivers", ["all"]))


def is_complete(exchange: Exchange) -> bool:
    awaited = exchange.get("awaited")
    return awaited is not None and len(awaited) <= exchange.get("bounced", 0)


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
    agreed: list[str] = dataclasses.field(default_factory=list)
    """The receivers that promised a reply with `agree`, whether or not it came."""
    stored: Exchange = dataclasses.field(default_factory=lambda: Exchange(), repr=False, compare=False)

    @property
    def reply(self) -> Message[Any] | None:
        """The first one, or None if the time ran out before it."""
        return self.replies[0] if self.replies else None

    @property
    def proposals(self) -> list[Message[Any]]:
        return [reply for reply in self.replies if reply.performative == "propose"]


def read_outcome(exchange: Exchange, concepts: Concepts) -> Outcome:
    return Outcome(
        asked=read_content(exchange["asked"], concepts),
        replies=[read_message(frame, concepts) for frame in exchange.get("replies", ())],
        silent=list(exchange.get("awaited") or ()),
        about=read_about(exchange, concepts),
        agreed=list(exchange.get("agreed", ())),
        stored=exchange,
    )
