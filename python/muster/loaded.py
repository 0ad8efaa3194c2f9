"""Tells a study which files of code this process loads, so that it notices an edit to any of them, and where
its imports searched and found nothing, so that it notices a new module there.

It runs alone too, in whichever Python a study's command starts, so it imports nothing of the package.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, all_suffixes

TYPE_CHECKING = False  # importing typing would slow the start of every Python
if TYPE_CHECKING:
    from collections.abc import Sequence

_STANDARD_LIBRARY = os.path.join(sys.base_prefix, getattr(sys, "platlibdir", "lib"), "python3")  # and its zip file
_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_MUSTER_FOLDERS = _PACKAGE, os.path.dirname(_PACKAGE)


def report() -> None:
    """Lists what is loaded by now, and all that follows. Outside a study it does nothing."""
    log = os.environ.get("MUSTER_LOADED", "")
    if not log or not hasattr(sys, "addaudithook") or hasattr(sys, "_muster_reports"):
        return
    vars(sys)["_muster_reports"] = True
    listed = set()

    def note(path: object) -> None:
        if isinstance(path, str) and path not in listed and not path.startswith("<"):
            listed.add(path)
            _append(log, os.path.join(os.getcwd(), path))

    def listen(event: str, details: "tuple[object, ...]") -> None:
        if event == "exec":
            note(getattr(details[0], "co_filename", None))
        elif event == "open" and isinstance(details[0], str) and details[0].endswith(".pyc") and details[1] == "r":
            if f".{sys.implementation.cache_tag}" not in os.path.basename(details[0]):  # so it is no cache
                note(details[0])
            elif _may_be_stale(details[0]):
                raise FileNotFoundError(details[0])  # so Python compiles the source again

    for module in list(sys.modules.values()):
        names = getattr(module, "__dict__", {})
        note(names.get("__file__"))
        spec = names.get("__spec__")
        if isinstance(spec, ModuleSpec) and spec.has_location and "." not in spec.name:
            _write(log, b"a", _missed_paths(spec.name, sys.path, spec))
    if PathFinder in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _MissLogger(log))
    sys.addaudithook(listen)


class _MissLogger:
    """An import hook that finds nothing itself. It logs the paths that the real finder tries without success."""

    def __init__(self, log: str) -> None:
        self._log = log

    def find_spec(self, name: str, path: "Sequence[str] | None" = None, target: object = None) -> None:
        folders = sys.path if path is None else path
        _write(self._log, b"a", _missed_paths(name, folders, PathFinder.find_spec(name, path)))


def _missed_paths(name: str, folders: "Sequence[object]", found: "ModuleSpec | None") -> "list[str]":
    """The files, outside installed software, that the import would take if they were there."""
    name = name.rpartition(".")[2]
    endings = ["/__init__.py", *sorted(all_suffixes(), key=lambda suffix: suffix.startswith(".py"))]
    if found is None:
        endings.append("/.")  # even a bare folder would do
    origin = os.path.abspath(found.origin) if found and found.origin else ""
    places: list[str] = []
    for folder in (os.path.abspath(each) for each in folders if isinstance(each, str)):
        stem = os.path.join(folder, name)
        is_own = not _is_installed(folder) and folder not in _MUSTER_FOLDERS
        for place in (stem + ending for ending in endings):
            if place == origin:
                return places
            if is_own and not os.path.exists(place):
                places.append(place)
    return places


def _is_installed(folder: str) -> bool:
    return (
        folder.startswith(_STANDARD_LIBRARY) or "/site-packages/" in f"{folder}/" or "/dist-packages/" in f"{folder}/"
    )


def _append(log: str, path: str) -> None:
    while not os.path.exists(path):  # it may lie in a zip file
        path = os.path.dirname(path)
    if os.path.isfile(path):
        _write(log, b"c", [path])


def _write(log: str, kind: bytes, paths: "list[str]") -> None:
    if paths and os.path.exists(log):
        with open(log, "ab", buffering=0) as file:
            file.write(b"".join(kind + os.fsencode(path) + b"\0" for path in paths))


def _may_be_stale(compiled: str) -> bool:
    """Python goes by the source's size and time in whole seconds, and so misses a quick edit of one digit."""
    cache, name = os.path.split(compiled)
    folder = (
        os.path.join("/", os.path.relpath(cache, sys.pycache_prefix)) if sys.pycache_prefix else os.path.dirname(cache)
    )
    source = os.path.join(folder, name.split(".")[0] + ".py")
    try:
        return not _is_installed(folder) and os.stat(source).st_ctime_ns >= os.stat(compiled).st_mtime_ns
    except OSError:
        return False
