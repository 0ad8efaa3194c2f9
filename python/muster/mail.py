"""Tells the extension how the contents of one role's, or one world's, messages are read and written."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from muster import _native
from muster.annotated import Source
from muster.concepts import Concepts
from muster.errors import ContentError
from muster.forms import Kind, Node, form_for, record_node
from muster.message import Message, check_content, read_fields, write_content

_MESSAGE = _native.Form(record_node(Message, [Node(Kind.ANY)] * len(dataclasses.fields(Message))), None, None)


def _form_of(concept: type) -> _native.Form:
    return form_for(
        concept, Source.BROKER, lambda data: read_fields(concept, data), lambda each: write_content(each)["content"]
    )


class Mail(_native.Mail):
    def __init__(self, handlers: Mapping[tuple[str, str], Callable[..., Any]], types: Mapping[str, object]) -> None:
        """`handlers` are by performative and subject. The contents of `types` are checked as they are sent."""
        self._handlers = handlers
        self._types = types
        self.learn(Concepts())

    def learn(self, concepts: Concepts) -> None:
        self.concepts = concepts
        super().__init__(_MESSAGE)

    def reader(self, subject: str) -> tuple[_native.Form, dict[str, Callable[..., Any]]]:
        handlers = {performative: each for (performative, other), each in self._handlers.items() if other == subject}
        return _form_of(self.concepts[subject]), handlers

    def writer(self, content: Any) -> tuple[_native.Form, bytes, object]:
        check_content(content)
        return _form_of(type(content)), content.SUBJECT.encode(), self._types.get(content.SUBJECT)

    def reject(self, content: Any, cause: str) -> NoReturn:
        """The cause begins with the subject, which the user knows by its class."""
        name = type(content).__name__
        raise ContentError(name + cause.removeprefix(content.SUBJECT), name)
