"""What a conversation reads besides its mail: the memory, the configuration and the cache.

Each is noted in the history when it is read, as a patch on what was seen last.
"""

import functools
from typing import TYPE_CHECKING, Any

from muster import _native, global_random
from muster.config import Config, Welcome
from muster.conversations import history, patches
from muster.conversations.memory import OwnMemory
from muster.message import Frame

if TYPE_CHECKING:
    from muster.conversations.host import Host

_SHELVED_FROM = 200  # bytes of a field
_LIVE_PARTS = ("settings", "own_settings", "teammates", "tick_rate")
_FILE = "\0\0"


def _without_files(value: Any, files: dict[str, bytes]) -> Any:
    if type(value) is bytes and len(value) >= _SHELVED_FROM:
        files[mark := history.mark_of(value)] = value
        return {_FILE: mark}
    if type(value) is dict:
        return {key: _without_files(item, files) for key, item in value.items()}
    return [_without_files(item, files) for item in value] if type(value) is list else value


def _with_files(value: Any, files: dict[str, bytes]) -> Any:
    if type(value) is dict:
        return files[value[_FILE]] if _FILE in value else {key: _with_files(item, files) for key, item in value.items()}
    return [_with_files(item, files) for item in value] if type(value) is list else value


@functools.lru_cache(64)
def _split(welcome: Welcome) -> tuple[Frame, dict[str, bytes]]:
    """The parts that can change, and the contents of their files, which would not fit a history."""
    files: dict[str, bytes] = {}
    return {part: _without_files(welcome.frame[part], files) for part in _LIVE_PARTS}, files


class Views:
    def __init__(self) -> None:
        self.shelved: list[str] = []
        self.noted: dict[str, patches.Patch] = {}
        """By part, for the step under way."""
        self._seen: Frame = {}
        self._memory: OwnMemory | None = None
        self._before: Frame = {}
        self._cache: tuple[list[Any], object, global_random.Lasting] | None = None

    def begin(self, host: "Host", noted: dict[str, patches.Patch] | None) -> None:
        """`noted` is given for a step of the past."""
        self._host, self._is_past, self.noted = host, noted is not None, noted or {}
        self._fresh: set[str] = set()
        self._config: Config | None = None
        if self._memory and self._look("memory"):
            self._memory.follow(self._read_memory())
            self._before = host.runtime.memory_form.write(self._memory.root)
        if self._cache:
            global_random.reseed(self._cache[2])

    def end(self) -> tuple[patches.Patch | None, object | None]:
        """What the step did to the memory, and the field in which it made a write that is lost."""
        host, change = self._host, None
        del self._host
        if self._cache and not self._is_past:  # whether or not those are the generators that it has drawn from
            _native.call_with_key(~_native.call_key(), lambda: global_random.reseed(host.generators))
        if not self._memory:
            return None, None
        after = host.runtime.store_memory(self._memory.root)
        if change := patches.find(self._before, after):
            self._seen["memory"] = self._before = after
            if not self._is_past:
                host.turn.memory = host.runtime.memory_form.read(after)
        return change, self._memory.find_lost_write()

    def _look(self, part: str) -> bool:
        """Brings a part up to the present step. True if that has changed it."""
        if part in self._fresh:
            return False
        self._fresh.add(part)
        host, is_first = self._host, part not in self._seen
        if not self._is_past:
            now = host.runtime.store_memory(host.turn.memory) if part == "memory" else _split(host.welcome)[0][part]
            if patch := self._shelve(now) if is_first else patches.find(self._seen[part], now):
                self._seen[part], self.noted[part] = now, patch
        elif patch := self.noted.get(part):
            self._seen[part] = self._unshelve(patch) if is_first else patches.apply(self._seen[part], patch)
        return patch is not None

    def _shelve(self, value: Any) -> patches.Patch:
        """Conversations that begin alike share the large fields."""
        if type(value) is not dict:
            return self._shelve({"": value}) + [True]
        fields = {}
        for key, item in value.items():
            if len(text := history.write(item)) >= _SHELVED_FROM:
                self._host.agenda.shelf[mark := history.hash_of(text)] = text
                self.shelved.append(mark)
            fields[key] = [item] if len(text) < _SHELVED_FROM else mark
        return [fields]

    def _unshelve(self, patch: patches.Patch) -> Any:
        shelf = self._host.agenda.shelf
        self.shelved += [item for item in patch[0].values() if type(item) is str]
        fields = {key: history.read(shelf[item]) if type(item) is str else item[0] for key, item in patch[0].items()}
        return fields[""] if patch[1:] else fields

    def _read_memory(self) -> Any:
        return self._host.runtime.memory_form.read(self._seen["memory"])

    @property
    def memory(self) -> OwnMemory:
        if not self._memory:
            self._look("memory")
            self._memory = OwnMemory(self._read_memory())
            self._before = self._host.runtime.memory_form.write(self._memory.root)
        return self._memory

    def _welcome_for(self, *parts: str) -> Welcome:
        """The present one, unless those parts were otherwise at this step."""
        for part in parts:
            self._look(part)
        welcome = self._host.welcome
        present, files = _split(welcome)
        older = {part: self._seen[part] for part in parts if not patches.is_same(self._seen[part], present[part])}
        return self._host.runtime.welcome(welcome.frame | _with_files(older, files)) if older else welcome

    def _read_part(self, part: str, name: str) -> Any:
        return getattr(self._welcome_for(part).config_of(name), part)

    @property
    def config(self) -> Config:
        if not self._config:
            self._config = self._host.welcome.config_of(self._host.name)
            del vars(self._config)["tick_rate"]
            vars(self._config)["_copiers"] = {part: functools.partial(self._read_part, part) for part in _LIVE_PARTS}
        return self._config

    @property
    def cache(self) -> object:
        if not self._host.runtime.configures:
            return None
        for part in _LIVE_PARTS:
            self._look(part)
        parts = [self._seen[part] for part in _LIVE_PARTS]
        if not self._cache or not all(map(patches.is_same, self._cache[0], parts)):
            self._cache = parts, *self._host.configure(self._welcome_for(*_LIVE_PARTS))
            global_random.reseed(self._cache[2])
        return self._cache[1]
