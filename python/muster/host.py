"""Hosts a model under `muster run`, which alone starts it:

python -m muster.host agent MODEL.py ROLE        plays the agents of one process
python -m muster.host model-ontology MODEL.py    prints its ontology file
python -m muster.host JOB ...                    is the environment, whose jobs are in environment/jobs.c
"""

import os
import sys
import traceback
from typing import Any

from muster import global_random, labels
from muster.errors import MusterError
from muster.language import Language
from muster.model import blame
from muster.model.model import Model
from muster.role import Role
from muster.session import Session, die_on_interrupt


class _Host(Language):
    _has_caller = False

    def __init__(self) -> None:
        super().__init__(None)

    def _find_script(self, command: tuple[str, ...], folder: str, seed: int) -> Role | None:
        return None

    def load_world(self, path: str) -> Model:
        sys.argv = [path]
        return super().load_world(path)

    def log_prefix(self, agent: str) -> str:
        return ""

    def report(self, error: BaseException) -> str:
        if isinstance(error, MusterError):
            return str(error)
        if not blame.is_refusal(error):
            traceback.print_exception(type(error), error, blame.users_traceback(error))
        text = f"{type(error).__name__}: {error}"
        return str(blame.locate(error, text) or text)

    def fail(self, error: BaseException, agent: str | None, tick: int) -> str:
        """A loaded agent's turn is then given to a process, which reports the rest."""
        return f"{type(error).__name__}: {error}" if agent else self.report(error)


class _ModelSession(Session):
    def __init__(self, model: Model, role: str) -> None:
        if role not in model.agents:
            raise MusterError(f'the model has no role "{role}" any more')
        super().__init__(model.agents[role], model.ontology.classes, model.types)
        self._model = model
        self._isolation = model.isolate(role)

    def check(self) -> None:
        self._isolation.check()

    def fail(self, error: BaseException, agent: str | None, tick: int) -> str:
        return super().fail(self._model.explain(error) if agent else error, agent, tick)


def _show(kind: type[BaseException], error: BaseException, _: Any) -> None:
    if isinstance(error, MusterError):
        print(error, file=sys.stderr)
    else:
        traceback.print_exception(kind, error, blame.users_traceback(error))


def _print_ontology(host: _Host, path: str) -> int:
    with open(os.dup(1), "w", encoding="utf-8") as output:
        os.dup2(2, 1)  # what the model prints is no part of the file
        try:
            output.write(host.load_world(path).ontology.text)
        except Exception as error:
            print(f"muster: {host.report(error)}", file=sys.stderr)
            return 2
    return 0


def main(words: list[str]) -> int:
    sys.excepthook = _show
    global_random.forget_seed()
    host = _Host()
    if words[1:2] == ["agent"]:
        return _ModelSession(host.load_world(words[2]), words[3]).run()
    if words[1:2] == ["model-ontology"]:
        return _print_ontology(host, words[2])
    labels.label_output()
    die_on_interrupt()
    return host.run_environment(list(map(os.fsencode, words)))


if __name__ == "__main__":
    sys.exit(main(sys.argv))
