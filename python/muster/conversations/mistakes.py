"""Words the mistakes in an async function, each as one line with the user's file."""

from typing import Any

from muster.conversations import history
from muster.conversations.pending import Foreign, Unending
from muster.errors import CallError, MusterError
from muster.model import blame
from muster.role import name_of

_FOREIGN = "awaits something that is not Muster's; use turn.sleep, turn.gather, or turn.call for outside code"
_UNENDING = "awaits while it is being cancelled, which cannot wait; move that after the turn.first"


def at(function: Any, text: str, waiter: object = None, error: Exception | None = None) -> MusterError:
    """At the await of `waiter`, or else where `error` was raised, or else at the function."""
    text = f"{name_of(function)}() {text}"
    raised_at = None if error is None else blame.locate(error, text)
    return blame.at_await(waiter, text) or raised_at or blame.at_function(function, text)


def explain(error: Exception, function: Any) -> Exception:
    """Any other exception stays as it is."""
    if isinstance(error, Foreign):
        return at(function, _UNENDING if isinstance(error, Unending) else _FOREIGN, error.waiter, error)
    if isinstance(error, CallError):
        error.args = (blame.locate(error, str(error)) or blame.at_function(function, str(error))).args
    elif isinstance(error, RuntimeError) and "event loop" in str(error):
        return at(function, _FOREIGN, error=error)
    return error


def changed(function: Any, conversation: str, agent: str) -> MusterError:
    text = (
        f"does not repeat what it did in the open conversation {conversation}, so its code has changed, or it reads "
        f"something besides its turn; undo that, or use `muster restart {agent} --fresh`"
    )
    return at(function, text)


def gone(name: str, conversation: str, agent: str) -> MusterError:
    return MusterError(
        f"the open conversation {conversation} needs the async function {name}, which the program no longer has; "
        f"put it back, or use `muster restart {agent} --fresh`"
    )


def too_long(function: Any, coroutine: Any, is_count: bool) -> MusterError:
    limit = f"{history.MOST_STEPS} steps" if is_count else f"{history.MOST_BYTES >> 10} KiB"
    text = f"has a history of more than {limit}; let it end now and then, and go on in a new one with turn.start"
    return at(function, text, coroutine)


def lost_write(function: Any, field: object) -> MusterError:
    text = (
        f"changes a part of the memory's {field!r} that it took before an await, and the memory has changed since; "
        "take it from turn.memory again after the await"
    )
    return at(function, text)
