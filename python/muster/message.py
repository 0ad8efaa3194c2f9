"""What agents say to each other."""

import dataclasses
import typing
from typing import Any, Final, Generic, Literal, TypeVar

from muster.concepts import Concept, Concepts, is_content
from muster.errors import MusterError, hint
from muster.plain import from_plain, to_plain

Frame = dict[str, Any]
"""A frame of the protocol, or a message within one."""

Performative = Literal[
    "request",
    "inform",
    "agree",
    "refuse",
    "failure",
    "not-understood",
    "query-ref",
    "subscribe",
    "cancel",
    "cfp",
    "propose",
    "accept-proposal",
    "reject-proposal",
    "confirm",
    "disconfirm",
    "inform-if",
    "inform-ref",
    "propagate",
    "proxy",
    "query-if",
    "request-when",
    "request-whenever",
]
PERFORMATIVES: Final = typing.get_args(Performative)
_ASKING: Final = frozenset(
    ("request", "query-ref", "subscribe", "cfp", "query-if", "request-when", "request-whenever", "propagate", "proxy")
)

ENVIRONMENT: Final = "environment"
USER: Final = "user"

C = TypeVar("C", covariant=True)


def check_performative(word: str) -> None:
    if word not in PERFORMATIVES:
        raise ValueError(f'unknown performative "{word}"{hint(str(word), PERFORMATIVES)}')


def is_asking(performative: str) -> bool:
    return performative in _ASKING


@dataclasses.dataclass(frozen=True, slots=True)
class Message(Generic[C]):
    """A message whose content is a `C`. The broker stamps `sender`, `id`, `tick` and `round`."""

    performative: Performative
    content: C
    sender: str = USER
    receiver: str = ""
    conversation: str | None = None
    in_reply_to: int | None = None
    id: int = 0
    tick: int = 0
    round: int = 0
    protocol: str | None = None
    reply_by: int | None = None

    @property
    def subject(self) -> str:
        return typing.cast(Concept, self.content).SUBJECT

    @property
    def asks(self) -> bool:
        """Whether its sender waits for an answer."""
        return is_asking(self.performative)

    @property
    def is_error(self) -> bool:
        return self.performative in ("failure", "not-understood")


_ENVELOPE = [field.name for field in dataclasses.fields(Message) if field.name != "content"]
_LEFT_OUT_FOR_NONE = ("protocol", "reply_by")


def read_fields(concept: type, fields: Frame) -> Any:
    try:
        return from_plain(concept, fields, concept.__name__)
    except MusterError as error:
        raise MusterError(f"{error}; the class does not match the ontology, so generate it again") from None


def read_content(frame: Frame, concepts: Concepts) -> Any:
    return read_fields(concepts[frame["subject"]], frame["content"])


def read_message(frame: Frame, concepts: Concepts) -> Message[Any]:
    return Message(content=read_content(frame, concepts), **{key: frame[key] for key in _ENVELOPE if key in frame})


def check_content(content: object) -> None:
    if not is_content(content):
        raise TypeError(f'a content is an instance of a concept, such as muster.Ping(text="hi"), not {content!r}')


def write_content(content: Any) -> Frame:
    """The two keys that say what a message is about."""
    check_content(content)
    try:
        return {"subject": content.SUBJECT, "content": to_plain(content, type(content).__name__)}
    except MusterError as error:
        raise ValueError(str(error)) from None  # this one deserves a traceback, to show who sent it


def write_message(message: Message[Any]) -> Frame:
    keys = [key for key in _ENVELOPE if key not in _LEFT_OUT_FOR_NONE or getattr(message, key) is not None]
    return {key: getattr(message, key) for key in keys} | write_content(message.content)
