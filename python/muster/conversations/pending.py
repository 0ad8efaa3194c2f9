"""What a conversation can await."""

import inspect
from collections.abc import Awaitable, Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from muster.errors import MusterError
from muster.message import Message

if TYPE_CHECKING:
    from muster.conversations.conversation import Conversation

T = TypeVar("T")
U = TypeVar("U")

SUSPEND = object()
"""All that a conversation may yield."""


class Foreign(Exception):
    """A conversation has awaited what only another event loop could finish."""

    def __init__(self, waiter: object) -> None:
        self.waiter = waiter


class Unending(Foreign):
    """A function has awaited again as it was being cancelled."""


class Wish(NamedTuple):
    """What a `receive` takes."""

    is_like: Callable[[Message[Any]], bool]
    where: Callable[[Message[Any]], object] | None
    is_anywhere: bool


class Pending(Generic[T]):
    """Something that a conversation has begun. Awaiting it gives its result."""

    def __init__(self, conversation: "Conversation | None", what: str, read: Callable[[Any], T]) -> None:
        """`read` makes the result from what the history has of it."""
        self.conversation, self.what, self._read = conversation, what, read
        self.state: Literal["open", "done", "cancelled"] = "open"
        self.number = 0
        self.begin: Callable[[], object] | None = None
        """For one that waits for nothing unless it is awaited."""
        self.is_awaited = self._is_given = False
        self.finished_at = 0
        self._value: Any = None
        self._error: Exception | None = None

    def then(self, convert: Callable[[T], U]) -> "Pending[U]":
        """The same one, whose result goes through a function."""
        changed: Any = self
        read = self._read
        changed._read = lambda stored: convert(read(stored))
        return changed  # type: ignore[no-any-return]

    def finish(self, stored: Any, moment: int) -> None:
        self.state, self.finished_at = "done", moment
        try:
            self._value = self._read(stored)
        except MusterError as error:
            self._error = error

    def take_back(self) -> Any:
        """Its result, if it has one that nobody has been given."""
        if self.state != "done" or self._is_given:
            return None
        self.state = "cancelled"
        return self._value

    @property
    def has_failed(self) -> bool:
        return self._error is not None

    def claim(self) -> None:
        if not self.conversation:
            raise MusterError("a request that has a callback cannot be awaited too; leave the callback out")
        if not self.conversation.is_running:
            raise MusterError(f"{self.what} is awaited outside the async function that began it")
        if self.state == "cancelled":
            raise MusterError(f"{self.what} is awaited after it has been cancelled, or too late; begin it again")
        self.is_awaited, begin, self.begin = True, self.begin, None
        if begin:
            begin()

    def __await__(self) -> Generator[object, None, T]:
        self.claim()
        while self.state == "open":
            yield SUSPEND
        if self.state == "cancelled":
            self.claim()
        if self._error:
            raise self._error
        self._is_given = True
        value: T = self._value
        return value


class _Branch:
    """One of several things that are awaited at once. What an async function begins belongs to its branch."""

    def __init__(self, conversation: "Conversation", awaitable: Any) -> None:
        if not isinstance(awaitable, Awaitable):
            raise TypeError(f"expected something to await, such as turn.request(...), not {awaitable!r:.60}")
        self._conversation, self.awaitable = conversation, awaitable
        self._steps: Any = awaitable if inspect.iscoroutine(awaitable) else awaitable.__await__()
        self._begun: list[Pending[Any]] = [awaitable] if isinstance(awaitable, Pending) else []
        self.is_done = False
        self.value: Any = None

    def advance(self) -> bool:
        self._conversation.collectors.append(self._begun)
        try:
            if self._steps.send(None) is not SUSPEND:
                raise Foreign(self.awaitable)
        except StopIteration as end:
            self.is_done, self.value = True, end.value
        finally:
            self._conversation.collectors.pop()
        return self.is_done

    def cancel(self) -> None:
        if not self.is_done:
            try:
                self._steps.close()
            except RuntimeError as error:
                if "ignored GeneratorExit" not in str(error):
                    raise
                raise Unending(self.awaitable) from None
            for pending in self._begun:
                self._conversation.cancel(pending)


class Several(Generic[T]):
    """Awaits them all, and gives a list; or else the first to finish, and gives its place and its result."""

    def __init__(self, conversation: "Conversation", awaitables: Sequence[object], wants_all: bool) -> None:
        if not wants_all and not awaitables:
            raise ValueError("turn.first needs something to wait for")
        self._branches = [_Branch(conversation, each) for each in awaitables]
        self._wants_all = wants_all

    def __await__(self) -> Generator[object, None, Any]:
        branches = self._branches
        try:
            for branch in branches:
                if isinstance(branch.awaitable, Pending) and branch.awaitable.begin:
                    branch.awaitable.claim()
            return (yield from self._await_all() if self._wants_all else self._await_first())
        finally:
            for branch in branches:
                branch.cancel()

    def _await_all(self) -> Generator[object, None, list[Any]]:
        """Only async functions need to be tried at every step. The rest are under way, and can be taken in order."""
        functions = [each for each in self._branches if not isinstance(each.awaitable, Pending)]
        rest = [each for each in reversed(self._branches) if isinstance(each.awaitable, Pending)]
        while True:
            functions = [each for each in functions if not each.is_done and not each.advance()]
            for each in rest:
                if isinstance(each.awaitable, Pending) and each.awaitable.has_failed:
                    each.advance()
            while rest and (rest[-1].is_done or rest[-1].advance()):
                rest.pop()
            if not functions and not rest:
                return [each.value for each in self._branches]
            yield SUSPEND

    def _await_first(self) -> Generator[object, None, tuple[int, Any]]:
        """Of those that had finished before this began, the earliest wins."""
        order = sorted(enumerate(self._branches), key=lambda each: getattr(each[1].awaitable, "finished_at", 0) or 1e99)
        while True:
            for place, branch in order:
                if branch.is_done or branch.advance():
                    return place, branch.value
            yield SUSPEND
