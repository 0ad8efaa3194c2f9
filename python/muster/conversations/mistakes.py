"""Words the mistakes in an async function, each as one line with the user's file."""

import inspect
import os
import sysconfig
import traceback
import types
from typing import Any

from muster.conversations import history
from muster.conversations.pending import Foreign, Unending
from muster.errors import CallError, MusterError
from muster.model.blame import shown
from muster.role import name_of

_LIBRARIES = (os.path.dirname(os.path.dirname(__file__)) + os.sep, sysconfig.get_path("stdlib") + os.sep)
_FOREIGN = "awaits something that is not Muster's; use turn.sleep, turn.gather, or turn.call for outside code"


def _is_users(frame: types.FrameType) -> bool:
    return not frame.f_code.co_filename.startswith(_LIBRARIES)


def _place_of(coroutine: Any) -> tuple[str, int] | None:
    """The user's innermost await."""
    place = None
    while frame := getattr(coroutine, "cr_frame", None):
        place = (frame.f_code.co_filename, frame.f_lineno) if _is_users(frame) else place
        coroutine = coroutine.cr_await
    return place


def _locate(function: Any, text: str, place: tuple[str, int] | None) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    file, line = place or ((code.co_filename, code.co_firstlineno) if code else ("", 0))
    return f"{shown(file)}:{line}: {text}" if file else text


def at(function: Any, text: str, place: tuple[str, int] | None = None) -> str:
    return _locate(function, f"{name_of(function)}() {text}", place)


def explain(error: Exception, function: Any) -> Exception:
    """Any other exception stays as it is."""
    frames = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__) if _is_users(frame)
    ]
    place = frames[-1] if frames else None
    if isinstance(error, Unending):
        text = "awaits while it is being cancelled, which cannot wait; move that after the turn.first"
        return MusterError(at(function, text, _place_of(error.waiter) or place))
    if isinstance(error, Foreign):
        return MusterError(at(function, _FOREIGN, _place_of(error.waiter) or place))
    if isinstance(error, RuntimeError) and "event loop" in str(error) and not isinstance(error, CallError):
        return MusterError(at(function, _FOREIGN, place))
    if isinstance(error, CallError):
        error.args = (_locate(function, str(error), place),)
    return error


def changed(function: Any, conversation: str, agent: str) -> MusterError:
    text = (
        f"does not repeat what it did in the open conversation {conversation}, so its code has changed, or it reads "
        f"something besides its turn; undo that, or use `muster restart {agent} --fresh`"
    )
    return MusterError(at(function, text))


def gone(name: str, conversation: str, agent: str) -> MusterError:
    return MusterError(
        f"the open conversation {conversation} needs the async function {name}, which the program no longer has; "
        f"put it back, or use `muster restart {agent} --fresh`"
    )


def too_long(function: Any, coroutine: Any, is_count: bool) -> MusterError:
    limit = f"{history.MOST_STEPS} steps" if is_count else f"{history.MOST_BYTES >> 10} KiB"
    text = f"has a history of more than {limit}; let it end now and then, and go on in a new one with turn.start"
    return MusterError(at(function, text, _place_of(coroutine)))


def lost_write(function: Any, field: object) -> MusterError:
    text = (
        f"changes a part of the memory's {field!r} that it took before an await, and the memory has changed since; "
        "take it from turn.memory again after the await"
    )
    return MusterError(at(function, text))
