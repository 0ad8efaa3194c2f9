"""The C extension, whose sources are in python/extension."""

from muster._stubs.batch import *  # noqa: F403
from muster._stubs.body import *  # noqa: F403
from muster._stubs.engine import *  # noqa: F403
from muster._stubs.maths import *  # noqa: F403
from muster._stubs.model import *  # noqa: F403
from muster._stubs.runtime import *  # noqa: F403
from muster._stubs.space import *  # noqa: F403
from muster._stubs.state import *  # noqa: F403
from muster._stubs.tables import *  # noqa: F403
from muster._stubs.user_call import *  # noqa: F403

def prefix() -> str: ...
def is_near_miss(word: str, other: str, /) -> bool: ...
