"""One run of an async function. It advances in steps, each of which is a line of its history.

A step is `[tick, round, event]`, with what it read of the memory and the configuration after that. Running through the
same steps makes the same function in the same state, so a new process does just that, and sends nothing meanwhile.
"""

import bisect
import inspect
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from muster import _native, global_random
from muster.agenda import Suspended
from muster.conversations import history, mistakes
from muster.conversations.calls import Call
from muster.conversations.following import FollowingTurn
from muster.conversations.pending import SUSPEND, Foreign, Pending, Wish
from muster.conversations.views import Views
from muster.exchange import read_about, read_outcome
from muster.message import Frame, Message, Performative, read_message
from muster.role import check_result, name_of

if TYPE_CHECKING:
    from muster.conversations.host import Host
    from muster.turn import Turn

T = TypeVar("T")


class Conversation:
    def __init__(self, key: str, identity: str, name: str, function: Callable[..., Any]) -> None:
        self.key, self.id, self.name, self.function = key, identity, name, function
        self.history = self.check = ""
        self.tick = self.round = 0
        self.views = Views()
        self.is_running = self.is_over = self.is_answer = self.has_called_for_proposals = False
        self.open: dict[int, Pending[Any]] = {}
        self.wishes: dict[int, Wish] = {}
        self.calls: dict[int, Call] = {}
        self.collectors: list[list[Pending[Any]]] = []
        """Each is told of what is begun."""
        self.mail: list[Message[Any]] = []
        """What has come in its conversation, and waits for a `receive`."""
        self.debts: dict[int, tuple[Message[Any], Performative]] = {}
        """By id, the messages that get this reply if it ends without giving one."""
        self.has_spoken = False
        """From then on, a reply in its conversation could be to another message than the last."""
        self._steps = self._begun = self._seed = 0
        self._lazy: list[Pending[Any]] = []
        self._coroutine: Any = None

    def suspend(self) -> Suspended:
        return {
            "function": self.name,
            "id": self.id,
            "listens": any(wish.is_anywhere or not self.is_answer for wish in self.wishes.values()),
            "history": self.history,
            "check": self.check,
            "shelved": list(self.views.shelved),
        }

    def is_at(self, stored: Suspended) -> bool:
        return (self.history, self.check, self.name, self.id) == (
            stored["history"],
            stored["check"],
            stored["function"],
            stored["id"],
        )

    def go_through(self, host: "Host", stored: Suspended) -> None:
        try:
            for line in stored["history"].splitlines():
                tick, round, event, *noted = history.read(line)
                self._step(host, tick, round, event, dict(*noted))
        except Exception as error:
            raise mistakes.changed(self.function, self.id, host.name) from error
        if self.is_over or self.check != stored["check"]:
            raise mistakes.changed(self.function, self.id, host.name)
        self.history = stored["history"]

    def advance(self, host: "Host", event: Any) -> bool:
        """False if the event was a message that it has left to others."""
        tick, round, text = host.turn.tick, host.turn.round, history.write(event)
        is_taken = self._step(host, tick, round, history.read(text), None)
        noted = f",{history.write(self.views.noted)}" if self.views.noted else ""
        self.history += f"[{tick},{round},{text}{noted}]\n"
        if not self.is_over and (self._steps > history.MOST_STEPS or len(self.history) > history.MOST_BYTES):
            raise mistakes.too_long(self.function, self._coroutine, self._steps > history.MOST_STEPS)
        return is_taken

    def _step(self, host: "Host", tick: int, round: int, event: Any, noted: Frame | None) -> bool:
        self.host, self.tick, self.round, self.is_past = host, tick, round, noted is not None
        self._effects: list[object] = []
        self._seed = event[1] if self._coroutine is None else self._seed
        self._steps += 1
        self.is_running = True
        try:
            key = _native.turn_key(self._seed, "step", self._steps, 0)
            return global_random.within(key, lambda: self._run(event, noted))
        finally:
            self.is_running = False
            del self.host

    def _run(self, event: Any, noted: Frame | None) -> bool:
        self.views.begin(self.host, noted)
        is_taken = self._take(event)
        try:
            if self._coroutine.send(None) is not SUSPEND:
                raise Foreign(self._coroutine)
        except StopIteration as end:
            self.is_over = True
            check_result(self.function, end.value)
        except Exception as error:
            raise mistakes.explain(error, self.function) from error.__cause__
        for pending in self._lazy:
            if pending.begin:
                self.cancel(pending)
        self._lazy.clear()
        change, lost = self.views.end()
        if lost is not None:
            raise mistakes.lost_write(self.function, lost)
        self.check = history.hash_of(history.write([self.check, self._effects, change]))
        return is_taken

    def _take(self, event: Any) -> bool:
        """An event is the number of a timer, `[number, result]`, `["begin", seed, arguments]` or `["mail", …]`."""
        concepts = self.host.runtime.mail.concepts
        kind, *parts = event if type(event) is list else [event, None]
        if kind == "begin":
            arguments = [(read_outcome if "asked" in each else read_about)(each, concepts) for each in parts[1]]
            self.is_answer = bool(parts[2:])
            self._coroutine = self.function(FollowingTurn(self), *arguments)
            if not inspect.iscoroutine(self._coroutine):
                raise TypeError(f"the decorator of {name_of(self.function)} must return what the async def gives")
        elif kind == "mail":
            return self._take_mail(read_message(parts[0], concepts), *parts[1:])
        else:
            self._finish(self.open[kind], parts[0])
        return True

    def _finish(self, pending: Pending[Any], result: Any) -> None:
        self._forget(pending)
        pending.finish(result, self._steps)

    def wishes_for(self, message: Message[Any], is_owned: bool) -> list[int]:
        """`is_owned` is whether the message belongs to one of the agent's open conversations."""
        is_mine = message.conversation == self.id or not (is_owned or self.is_answer)
        return [
            number for number, wish in self.wishes.items() if (is_mine or wish.is_anywhere) and wish.is_like(message)
        ]

    def _take_mail(self, message: Message[Any], numbers: list[int], must_keep: bool) -> bool:
        for number in numbers:
            if (where := self.wishes[number].where) is None or where(message):
                self._finish(self.open[number], message)
                return True
        self.mail += [message] if must_keep else []
        return must_keep

    def act(self, effect: object, do: Callable[["Turn[Any]"], object]) -> None:
        """All that reaches beyond the function goes through here. `effect` describes it as plain data."""
        self._effects.append(effect)
        if not self.is_past:
            do(self.host.turn)

    def expect(self, what: str, read: Callable[[Any], T]) -> Pending[T]:
        pending = Pending(self, what, read)
        pending.number = self._begun = self._begun + 1
        self.open[pending.number] = pending
        self._effects.append(what)
        for collector in self.collectors:
            collector.append(pending)
        return pending

    def unless_awaited(self, pending: Pending[Any], begin: Callable[[], object]) -> None:
        """It is dropped at the end of this step. Otherwise `begin` starts its wait."""
        pending.begin = begin
        self._lazy.append(pending)

    def wish(self, pending: Pending[Any], wish: Wish) -> None:
        for place, message in enumerate(self.mail):
            if wish.is_like(message) and (wish.where is None or wish.where(message)):
                return self._finish(pending, self.mail.pop(place))
        self.wishes[pending.number] = wish

    def key_of(self, pending: Pending[Any]) -> str:
        return f"{self.key}#{pending.number}"

    def _forget(self, pending: Pending[Any]) -> None:
        del self.open[pending.number]
        self.wishes.pop(pending.number, None)
        self.calls.pop(pending.number, None)
        if not self.is_past:
            self.host.forget(self.key_of(pending))

    def cancel(self, pending: Pending[Any]) -> None:
        if pending.state == "open" and self.is_running:
            self._forget(pending)
            pending.state = "cancelled"
        elif self.is_running and pending.what == "turn.receive" and (message := pending.take_back()):
            bisect.insort(self.mail, message, key=operator.attrgetter("id"))

    def check_all_awaited(self) -> None:
        """As it ends. A request has been sent all the same, but these would do nothing."""
        for pending in self.open.values():
            if pending.what in ("turn.call", "turn.sleep", "turn.receive") and not pending.is_awaited:
                raise mistakes.at(self.function, f"ends without awaiting its {pending.what}; put await before it")
