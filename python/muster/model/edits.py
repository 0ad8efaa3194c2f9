"""Notices what a script or a notebook does to a model between its calls to a simulation."""

from muster.errors import MusterError
from muster.model.isolation import Isolation
from muster.model.model import Model
from muster.model.run import Run


class Definitions:
    """What a model's code names, as it was when a simulation began. Its forks and its traces depend on that too."""

    def __init__(self, model: Model) -> None:
        self._variables = Isolation(model.reach, model.reaches, model.store.fingerprint)
        self._roles = [(name, role, role.list_functions()) for name, role in model.agents.items()]

    def check(self) -> None:
        edited = [f"a function of {name}" for name, role, earlier in self._roles if role.list_functions() != earlier]
        if found := self._variables.find_change():
            edited.append(f"`{found.name}`")
        if edited:
            raise MusterError(
                f"{edited[0]} has been changed or defined again since this simulation began, so it can only be read; "
                "make a new one, or go on from its snapshot() with Simulation.resume()"
            )


def check_untouched(run: Run) -> None:
    """No snapshot and no trace would have such a change."""
    if run.undo_outside_change():
        raise MusterError(
            "sim.world is only for reading, so the change that was made to it has been undone; "
            "use sim.set(), or sim.send() to a handler with anyone=True"
        )
