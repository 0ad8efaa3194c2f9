"""Many copies of a run, which step in one call."""

import contextlib
import enum
import os
import typing
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from muster import _native
from muster.arguments import read_count, read_optional_count
from muster.changes import Changes, write_changes
from muster.errors import MusterError
from muster.history import Log
from muster.language import Language, Source
from muster.learning.arguments import as_array, read_flags, read_patterns, read_seeds, read_traces
from muster.simulation import Path, Players


class Place(enum.IntEnum):
    """What `Batch.status` says of each place."""

    EMPTY = 0
    ACTS = 1
    """The next step reads its action."""
    WAITS = 2
    """It has no move in the next step."""
    LEFT = 3
    """Its agent died or went out in the last step. A later newborn may get the place."""


class Learner(typing.NamedTuple):
    name: str
    role: str
    observation_size: int
    bound: float
    """The numbers of its observation lie within plus and minus this, which may be infinite."""
    choices: int
    """Its action is a whole number below this, if it is above 0."""
    action_size: int
    """Otherwise its action is so many numbers from -1 to 1."""


def _end(language: Language, native: _native.Batch) -> None:
    with language.running():
        native.end()


class Batch:
    """Copies of a scenario or a model, in which the agents that match `learners` take their actions from an array.

    `source`, `changes`, `players` and `threads` are as for a `Simulation`. Each learner has a place: its row in each
    array. `reset` and `step` write into the same arrays every time, so copy what you keep. Only if newborns need more
    places are the arrays replaced by larger ones.
    """

    observations: NDArray[np.float32]
    """By copy, place and number. A role that needs fewer numbers than another is padded with zeros."""
    masks: NDArray[np.bool_]
    """By copy, place and choice."""
    rewards: NDArray[np.float64]
    """By copy and place."""
    status: NDArray[np.uint8]
    """A `Place`, by copy and place."""
    terminated: NDArray[np.bool_]
    """By copy: the world has finished, or no learner is left."""
    truncated: NDArray[np.bool_]
    """By copy: it has reached `max_steps`."""
    arrivals: NDArray[np.int64]
    """By copy: a number that grows whenever `learners(copy)` gains an agent."""

    def __init__(
        self,
        source: Source,
        learners: str | Iterable[str] = "all",
        copies: SupportsIndex = 1,
        *,
        changes: Changes | None = None,
        players: Players | None = None,
        ticks_per_step: SupportsIndex | None = None,
        max_steps: SupportsIndex | None = None,
        threads: SupportsIndex | None = None,
    ) -> None:
        self.copies = read_count(copies, "copies")
        self._max_steps = read_optional_count(max_steps, "max_steps")
        self._language = Language(source, players)
        with self._language.running():
            self._native = _native.Batch(
                self._language,
                os.fsencode(self._language.path),
                write_changes(changes),
                read_optional_count(threads, "threads") or 0,
                Log(),
                read_patterns(learners),
                self.copies,
                read_optional_count(ticks_per_step, "ticks_per_step") or 0,
                self._max_steps or 0,
            )
            self.scenario, self.ticks_per_step, self.state_size = self._native.describe()
        weakref.finalize(self, _end, self._language, self._native)  # which also completes the traces at exit
        self.seeds = np.zeros(self.copies, np.int64)
        """Of each copy's last episode."""
        self._random = np.random.default_rng(self.scenario["seed"] % 2**64)
        self._take_arrays()

    def _take_arrays(self) -> None:
        sizes, buffers = self._native.arrays()
        self._size, self.places = sum(sizes), sizes[0]

        def take(name: str, kind: type[np.generic], *shape: int) -> NDArray[Any]:
            array: NDArray[Any] = np.ndarray((self.copies, *shape), kind, buffers[name])
            array.flags.writeable = name == "actions"
            return array

        self.observations = take("observations", np.float32, self.places, sizes[1])
        self.masks = take("masks", np.bool_, self.places, sizes[2])
        self._actions = take("actions", np.float32, self.places, sizes[3])
        self.rewards = take("rewards", np.float64, self.places)
        self.status = take("status", np.uint8, self.places)
        self.terminated = take("terminated", np.bool_)
        self.truncated = take("truncated", np.bool_)
        self.arrivals = take("arrivals", np.int64)

    @property
    def max_steps(self) -> int | None:
        """After which an episode is truncated. A new value also holds for those under way."""
        return self._max_steps

    @max_steps.setter
    def max_steps(self, steps: SupportsIndex | None) -> None:
        count = read_optional_count(steps, "max_steps")
        self._native.set_max_steps(count or 0)
        self._max_steps = count

    @property
    def steps_per_second(self) -> float:
        """In the world's own time."""
        rate = float(self.scenario["tick_rate"] / self.ticks_per_step)
        return int(rate) if rate.is_integer() else rate

    @property
    def action_shape(self) -> tuple[int, ...]:
        """Of what `step` takes: by copy, place and number. If the last is 1, as for a choice, it may be left out."""
        return self._actions.shape

    def _run(self, call: Callable[..., int], *arguments: object) -> None:
        try:
            with self._language.running():
                if call(*arguments) != self._size:
                    self._take_arrays()
        except BaseException:
            with contextlib.suppress(MusterError):  # another thread is within a step
                self._take_arrays()
            raise

    def reset(
        self,
        seed: SupportsIndex | Sequence[SupportsIndex] | NDArray[np.integer[Any]] | None = None,
        which: ArrayLike | None = None,
        record: Path | Sequence[Path | None] | None = None,
    ) -> None:
        """Begins an episode in each copy, or in those that `which` flags.

        Copy i runs with `--seed` `seed + i`, or `seed[i]`. Without seeds they are drawn, in a sequence that follows
        from the last that were given. `record` is the file of a trace, or a list with a file or None for each copy.
        """
        flags, traces = read_flags(which, self.copies), read_traces(record, self.copies)
        if seed is None:
            seeds = self._random.integers(2**63, size=self.copies)
        else:
            seeds = read_seeds(seed, self.copies)
            self._random = np.random.default_rng(seeds.view(np.uint64))
        np.copyto(self.seeds, seeds, where=True if flags is None else np.frombuffer(flags, np.bool_))
        if self._language.definitions:
            self._language.definitions.check()
        self._run(self._native.reset, flags, seeds.tobytes(), traces)

    def step(
        self, actions: ArrayLike, which: ArrayLike | None = None, after_tick: Callable[[int], object] | None = None
    ) -> None:
        """Plays one step in each copy, or in those that `which` flags. None of those may be over.

        A bad action changes nothing. `after_tick` is called with the copy's number after each tick, and may read it.
        """
        given, own = as_array(actions), self._actions
        if given.shape != own.shape and (*given.shape, 1) != own.shape:
            shape = own.shape[:2] if own.shape[2] == 1 else own.shape
            found = "no shape" if given.dtype == object and not given.shape else f"the shape {given.shape}"
            raise MusterError(f"the actions have {found}, and must have {shape}")
        if given.dtype.kind not in "fiub":
            raise MusterError(f"the actions must be numbers, not {given.dtype}")
        own[...] = given.reshape(own.shape)
        self._run(self._native.step, None if which is None else read_flags(which, self.copies), after_tick)

    def learners(self, copy: int = 0) -> list[Learner | None]:
        """Who is at each place. Before a reset, these are the learners that the scenario begins with."""
        listed = (each and Learner(*each) for each in self._native.learners(copy))
        return [each._replace(bound=each.bound or float("inf")) if each else None for each in listed]

    def tick(self, copy: int = 0) -> int:
        return int(self._native.read(copy, "counters")[0])

    def digest(self, copy: int = 0) -> str:
        """As `muster run` gives it at that tick, for the same seed and a policy that takes the same actions."""
        return f"{self._native.read(copy, 'counters')[1]:016x}"

    def metrics(self, copy: int = 0) -> dict[str, Any]:
        with self._language.running():
            return dict(self._native.read(copy, "metrics"))

    def scene(self, copy: int = 0) -> list[dict[str, Any]]:
        """The entities that the viewer would draw now."""
        with self._language.running():
            return list(self._native.read(copy, "entities"))

    def scenery(self, copy: int = 0) -> dict[str, Any]:
        with self._language.running():
            return dict(self._native.read(copy, "scenery"))

    def state(self, copy: int = 0) -> NDArray[np.float32]:
        """The whole world as `state_size` numbers, for a central critic."""
        with self._language.running():
            return np.frombuffer(self._native.state(copy), np.float32)

    def view(self, copy: int, place: int) -> dict[str, Any] | None:
        """A living learner's `observation` now, its `reward` for the last tick, and its `percepts` by topic."""
        with self._language.running():
            return self._native.view(copy, place)

    def close(self) -> None:
        """Frees the runs, and completes their traces. A reset begins new ones."""
        _end(self._language, self._native)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a running environment cannot be pickled or copied; make another with the same arguments")
