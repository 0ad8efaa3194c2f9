"""Gymnasium environments. Importing this registers their ids.

The build puts each id's module here from its world's folder, worlds/NAME/gym/.
"""

import importlib
import pkgutil

from muster.gym.env import MusterEnv
from muster.gym.overrides import View
from muster.gym.vector import MusterVectorEnv

__all__ = ["MusterEnv", "MusterVectorEnv", "View"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
