"""A whole run within the caller's process."""

import contextlib
import operator
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple, Self, SupportsIndex

from muster import picture
from muster._native import Engine
from muster.agent import Agent
from muster.arguments import ENDLESS, anchor, read_call_timeout, read_count, read_optional_count, write_answer
from muster.changes import Changes, check_changes, write_change_event, write_changes
from muster.errors import MusterError
from muster.frames import DataFrame, import_pandas, make_frame
from muster.history import Event, History, Log, advance, has_failed
from muster.language import Language, Source
from muster.message import Performative
from muster.model.edits import check_untouched
from muster.plain import to_plain
from muster.trace import Names, Subjects, Ticks, Trace

Players = Mapping[str, Agent[Any] | None]
Path = str | os.PathLike[str]

_NO_VALUE: Any = object()


class FaultError(MusterError):
    """Something besides the scenario, the seed and the user's commands has touched the run."""

    def __init__(self, faults: list[dict[str, Any]]) -> None:
        super().__init__(faults)
        self.faults = faults

    def __str__(self) -> str:
        first = self.faults[0]
        return (
            f"the run has a fault at tick {first['tick']} ({first['kind']}), so its results cannot be trusted: "
            f"{first['text']}; allow_faults=True goes on all the same"
        )


class _Saved(NamedTuple):
    """The file that `resume` goes on from."""

    path: str
    source: Source | None
    trust: bool
    at: int | None
    answer: str | None

    def with_model(self, changes: Changes | None, language: Language) -> Changes | None:
        """Adds the change that puts `source` in place of the file's own model."""
        if self.source is None:
            return changes
        if not language.model:
            raise MusterError(f"the source for a snapshot is a model's file or a class of World, not {self.source!r}")
        check_changes(changes or {})
        return {"plugin": None if isinstance(self.source, type) else os.path.abspath(self.source), **(changes or {})}


def _close(language: Language, engine: Engine) -> None:
    with language.running():
        engine.close()


class Simulation:
    """A scenario or a model, run with function calls in place of processes. It has the digest of `muster run`.

    `source` is a shipped scenario's name, a scenario's or a model's file, or a class of `World`. `seed`, `changes`,
    `threads`, `record`, `calls` and `call_timeout` are as `--seed`, `--set` and the flags of those names. `players`
    gives agents, by name or by group, to roles of your own. With `series=False`, the metrics are computed only when you
    read them.
    """

    allow_faults: bool
    """Unless it is set, a run that has a fault raises `FaultError` and goes no further."""

    def __init__(
        self,
        source: Source | _Saved,
        seed: int | None = None,
        changes: Changes | None = None,
        players: Players | None = None,
        *,
        threads: int | None = None,
        record: Path | None = None,
        series: bool = True,
        allow_faults: bool = False,
        calls: int | None = None,
        call_timeout: float | None = None,
    ) -> None:
        saved = source if isinstance(source, _Saved) else None
        language, log = Language(source.source if isinstance(source, _Saved) else source, players), Log()
        path = saved.path if saved else language.path
        options = (
            saved is not None,
            seed,
            write_changes(saved.with_model(changes, language) if saved else changes),
            read_count(threads or 0, "threads", 0),
            bool(saved and saved.trust),
            log,
            read_optional_count(calls, "calls") or 0,
            read_call_timeout(call_timeout),
            *((saved.at, saved.answer) if saved else (None, None)),
        )
        with language.running():
            engine = Engine(language, os.fsencode(path), *options)
        lasting = os.fsencode(os.path.abspath(path) if saved else anchor(path))
        self._adopt(engine, History(language, log, lambda: Engine(language, lasting, *options)))
        self._begin(record, series, allow_faults)

    @classmethod
    def resume(
        cls,
        path: Path,
        source: Source | None = None,
        trust: bool = False,
        seed: int | None = None,
        changes: Changes | None = None,
        players: Players | None = None,
        *,
        at: SupportsIndex | None = None,
        answer: tuple[int, object] | None = None,
        **options: Any,
    ) -> Self:
        """Goes on from a snapshot, or from tick `at` of a trace, as `muster run --from` does.

        `answer` is the id of one of that trace's calls, and the result that it gets in place of the recorded one.
        `source` is a model that takes the place of the snapshot's own. The snapshot of a class needs one.
        The other arguments are those of a new simulation.
        """
        saved = _Saved(os.fspath(path), source, trust, read_optional_count(at, "at", 0), write_answer(answer))
        self = cls.__new__(cls)  # a subclass's own __init__ may take other arguments
        Simulation.__init__(self, saved, seed, changes, players, **options)
        return self

    def _adopt(self, engine: Engine, history: History) -> None:
        self._engine, self._history, self._language = engine, history, history.language
        self._is_world_lent = self._is_closed = False
        weakref.finalize(self, _close, history.language, engine)  # which also completes the trace at exit

    def _begin(self, record: Path | None, series: bool, allow_faults: bool) -> None:
        self.allow_faults, self._keeps_series = allow_faults, series
        try:
            with self._language.running():
                if series:
                    self._engine.keep_series()
                if record is not None:
                    self._engine.record(os.fsencode(record))
        except BaseException:
            self.close()
            raise

    def _reading(self) -> Language:
        """Surrounds each call that depends on the world's attributes."""
        if self._is_world_lent and not (run := self._language.find_run(self._engine)).has_changed:
            check_untouched(run)
        return self._language.running()

    def _acting(self) -> Language:
        """Surrounds each call that plays the model."""
        if self._language.definitions and not self._language.find_run(self._engine).has_changed:
            self._language.definitions.check()
        return self._reading()

    def fork(self, changes: Changes | None = None, seed: int | None = None, *, record: Path | None = None) -> Self:
        """An independent copy. It takes `changes` as `set` does, and goes on with other random numbers under `seed`."""
        fork = type(self).__new__(type(self))
        with self._acting():
            fork._adopt(self._engine.fork(seed), self._history.branch(self._engine, seed))
        fork._begin(record, self._keeps_series, self.allow_faults)
        try:
            if changes:
                fork.set(changes)
        except BaseException:
            fork.close()
            raise
        return fork

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the run, and completes the trace if it is being recorded."""
        _close(self._language, self._engine)
        self._is_closed = True

    def __reduce__(self) -> Any:
        raise TypeError("a Simulation cannot be pickled or copied; use fork(), or snapshot() and Simulation.resume()")

    def __repr__(self) -> str:
        try:
            return f"<muster.Simulation at tick {self.tick}, digest {self.digest}>"
        except MusterError as error:
            return f"<muster.Simulation: {error}>"

    def _repr_svg_(self) -> str | None:
        """For a notebook, which shows the text alone if there is nothing to draw."""
        if self._is_closed:
            return None
        scenery, entities = self.scenery(), self.scene()
        return picture.svg(scenery, entities) if entities or scenery.get("meshes") else None

    def step(self, ticks: SupportsIndex = 1) -> None:
        """Runs so many more ticks, or fewer if the world finishes.

        Ctrl-C stops it at the end of a tick, or in a wait for outside calls, from which the next step goes on.
        """
        count = read_count(ticks, "ticks", 0)
        with self._acting():
            is_sound = advance(self._engine, count, not self.allow_faults)
        if not is_sound:
            raise FaultError(self.faults)

    def run(self, ticks: SupportsIndex | None = None) -> Self:
        """Runs until the world finishes, or until tick `ticks`, as `muster run --ticks` does.

        Without `ticks`, a run that was resumed from a trace stops where that ends.
        """
        if ticks is None and (end := self._engine.recorded_end()) >= self.tick:
            ticks = end
        if ticks is not None and read_count(ticks, "ticks", 0) < self.tick:
            raise MusterError(f"run() counts from tick 0, and this is tick {self.tick}; step() counts from now")
        self.step(ENDLESS if ticks is None else operator.index(ticks) - self.tick)
        return self

    def _apply(self, event: Event) -> list[dict[str, Any]]:
        events = self._history.events
        with self._acting():
            events.append((self.tick, event))  # first, since a Ctrl-C is raised once the event has been applied
            try:
                replies = self._engine.apply(event)
            except Exception:
                if not has_failed(self._engine):
                    events.pop()
                raise
        if not self.allow_faults and self.faults:
            raise FaultError(self.faults)
        return replies

    def set(self, path: str | Changes, value: object = _NO_VALUE) -> None:
        """Changes a live setting, or all those of a dict at once."""
        if isinstance(path, str) == (value is _NO_VALUE):
            raise MusterError('set() takes a path and a value, as in set("radio.loss", 0.3), or one dict of them')
        self._apply(write_change_event({path: value} if isinstance(path, str) else path))

    def send(
        self,
        performative: Performative,
        receiver: str,
        content: object,
        fields: Mapping[str, object] | None = None,
        *,
        conversation: str | None = None,
        protocol: str | None = None,
        reply_by: int | None = None,
    ) -> list[dict[str, Any]]:
        """Sends a concept's instance, or a subject and its fields. Returns the replies as `muster send --json` does."""
        if isinstance(content, str):
            subject, values = content, {} if fields is None else fields
        elif hasattr(content, "SUBJECT") and not isinstance(content, type) and fields is None:
            subject, values = content.SUBJECT, content  # type: ignore[assignment]
        else:
            raise MusterError(
                f'a content is an instance such as muster.Ping(text="hi"), or a subject and a dict, not {content!r}'
            )
        message = {"to": receiver, "performative": performative, "subject": subject, "conversation": conversation}
        headers = {"protocol": protocol, "reply_by": to_plain(reply_by, "reply_by")}
        return self._apply({"send": message | headers | {"content": to_plain(values, subject)}})

    def kill(self, agent: str) -> None:
        """Takes an agent down. It keeps its memory and its mail."""
        self._apply({"kill": agent})

    def restart(self, agent: str, fresh: bool = False) -> None:
        """Brings it up again; if `fresh`, without its memory and its mail."""
        self._apply({"restart": agent, "fresh": fresh})

    def remove(self, agent: str) -> None:
        """Takes it out of the run for good."""
        self._apply({"remove": agent})

    def snapshot(self, path: Path) -> None:
        """Writes the file of `muster snapshot`. It overwrites nothing but another snapshot."""
        with self._reading():
            self._engine.save(os.fsencode(path))

    @property
    def tick(self) -> int:
        """How many ticks are complete."""
        return self._engine.tick()

    @property
    def digest(self) -> str:
        return f"{self._engine.digest():016x}"

    @property
    def metrics(self) -> dict[str, Any]:
        with self._language.running():
            return self._engine.metrics()

    @property
    def faults(self) -> list[dict[str, Any]]:
        return self._engine.faults()

    @property
    def calls(self) -> dict[str, int]:
        """How many outside calls have been `made`, have `failed`, and are still `open`."""
        return self._engine.calls()

    @property
    def is_finished(self) -> bool:
        """Whether the world says that the run is over."""
        with self._language.running():
            return self._engine.is_finished()

    @property
    def world(self) -> Any:
        """A model's own `World`, for reading. The next call undoes a change to it, and raises an error."""
        world = self._language.find_run(self._engine).world
        self._is_world_lent = True
        return world

    def scene(self) -> list[dict[str, Any]]:
        """The entities that the viewer would draw now."""
        with self._reading():
            return self._engine.entities()

    def scenery(self) -> dict[str, Any]:
        """What the viewer draws that stays the same throughout the run."""
        with self._reading():
            return self._engine.scenery()

    def agents(self) -> DataFrame:
        """A row for each living agent now, with its body's attributes and its memory."""
        import_pandas()
        with self._reading():
            table = self._engine.agents()
        return make_frame(table)

    def series(self) -> DataFrame:
        """The metrics at the start and after each tick, as in `muster run --series`."""
        import_pandas()
        return make_frame(self._engine.series())

    def trace(self, path: Path | None = None) -> Trace:
        """Records the run so far, by running it again. Without `path`, the file lasts as long as the `Trace`."""
        if path is not None:
            with self._acting():
                self._history.record(os.fspath(path), self._engine)
            return Trace(path)
        with contextlib.ExitStack() as undo:
            folder = tempfile.mkdtemp(prefix="muster-")
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            trace = self.trace(os.path.join(folder, "run.trace"))
            weakref.finalize(trace, undo.pop_all().close)
        return trace

    def messages(self, ticks: Ticks = None, agents: Names = None, subjects: Subjects = None) -> DataFrame:
        """Short for `trace().messages(...)`."""
        import_pandas()
        return self.trace().messages(ticks, agents, subjects)
