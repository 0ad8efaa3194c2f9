"""Gymnasium environments. Importing this registers their ids.

Each comes from a world's folder, worlds/NAME/gym/. An install has copies of those modules within this package.
"""

import importlib
import pkgutil
from pathlib import Path

_project = Path(__file__).resolve().parents[2]
if _project.name == "python" and (_project / "setup.py").exists():  # a checkout
    __path__ += map(str, sorted(_project.parent.glob("worlds/*/gym")))

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
