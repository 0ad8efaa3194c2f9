"""Gymnasium environments. Importing this registers their ids.

The build puts each here from its world's folder, worlds/NAME/gym/.
"""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
