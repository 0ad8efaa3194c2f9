"""A study or a tournament puts this folder first on PYTHONPATH, so that Python lists what it loads from its very
start, also in a program that never imports muster."""

import contextlib
import os
import sys


def _start() -> None:
    folder = os.path.dirname(__file__)
    path = os.path.join(os.path.dirname(folder), "python", "muster", "loaded.py")
    with open(path, "rb") as source:  # importing it would import the whole package
        module: dict = {"__name__": "muster.loaded", "__file__": path}  # type: ignore[type-arg]
        exec(compile(source.read(), path, "exec"), module)
    sys.path[:] = [each for each in sys.path if each != folder]
    module["report"]()


def _run_the_hidden_one() -> None:
    own = sys.modules.pop("sitecustomize")
    with contextlib.suppress(ImportError):
        __import__("sitecustomize")
    sys.modules.setdefault("sitecustomize", own)


_start()
_run_the_hidden_one()
