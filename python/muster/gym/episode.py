"""How one copy of an environment begins, ends and shows its episodes, alone or in a vector."""

import itertools
import os
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from muster.errors import MusterError
from muster.learning.arguments import as_array
from muster.learning.batch import Batch
from muster.learning.render import rgb_array
from muster.scalars import whole_number

Info = dict[str, Any]

NO_EPISODE = "no episode is under way; call reset()"


def read_seed(seed: object) -> int | None:
    return None if seed is None else whole_number(seed, "a seed must be a whole number", 0)


def run_seed(seed: int | None, generator: np.random.Generator) -> int:
    return int(generator.integers(2**63)) if seed is None or seed >= 2**63 else seed


def read_record(options: Info | None) -> str | None:
    path = (options or {}).get("record")
    if path is not None and not isinstance(path, str | os.PathLike):
        raise MusterError(f"record is the name of a file, not {path!r:.100}")
    return os.fsdecode(path) if path else None


def read_actions(actions: Any, space: gymnasium.Space[Any]) -> NDArray[Any]:
    """Checks only the shape. The batch checks the numbers."""
    given = as_array(actions)
    if given.shape == space.shape:
        return given
    raise MusterError(f"{actions!r:.100} is not an action of {space!r:.100}, whose shape is {space.shape}")


def numbered(path: str, copy: int) -> str:
    """walk.trace, walk-1.trace, walk-2.trace and so on."""
    stem, suffix = os.path.splitext(path)
    return f"{stem}-{copy}{suffix}" if copy else path


def reset_and_record(batch: Batch, seed: int, path: str, first_number: int) -> int:
    """Takes the first number whose file is free, since Gymnasium's own vectors give all copies the same options."""
    for number in itertools.count(first_number):
        try:
            batch.reset(seed, record=numbered(path, number))
            break
        except MusterError as error:
            if not str(error).endswith("another run is recording to it"):
                raise
    return number


def last_info(batch: Batch, copy: int) -> Info:
    return {"digest": batch.digest(copy), "metrics": batch.metrics(copy)}


def render(batch: Batch, copy: int, first_scene: list[Info] | None) -> NDArray[np.uint8]:
    return rgb_array(batch.scenery(copy), batch.scene(copy), first_scene)


def warn_of_no_render_mode() -> None:
    gymnasium.logger.warn('render() draws nothing, since the environment was made without render_mode="rgb_array"')
