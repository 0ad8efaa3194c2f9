"""Tells a study which files of code this process loads, so that it notices an edit to any of them.

It runs alone too, in whichever Python a study's command starts, so it imports nothing of the package.
"""

import os
import sys


def report() -> None:
    """Lists what is loaded by now, and all that follows. Outside a study it does nothing."""
    log = os.environ.get("MUSTER_LOADED")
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
            if os.path.basename(os.path.dirname(details[0])) != "__pycache__":
                note(details[0])
            elif _may_be_stale(details[0]):
                raise FileNotFoundError(details[0])  # so Python compiles the source again

    for module in list(sys.modules.values()):
        note(getattr(module, "__dict__", {}).get("__file__"))
    sys.addaudithook(listen)


def _append(log: str, path: str) -> None:
    while not os.path.exists(path):  # it may lie in a zip file
        path = os.path.dirname(path)
    if os.path.isfile(path) and os.path.exists(log):
        with open(log, "ab", buffering=0) as file:
            file.write(b"c" + os.fsencode(path) + b"\0")


def _may_be_stale(compiled: str) -> bool:
    """Python goes by the source's size and time in whole seconds, and so misses a quick edit of one digit."""
    cache, name = os.path.split(compiled)
    source = os.path.join(os.path.dirname(cache), name.split(".")[0] + ".py")
    is_installed = "/lib/python" in cache or "-packages/" in cache
    try:
        return not is_installed and os.stat(source).st_ctime_ns >= os.stat(compiled).st_mtime_ns
    except OSError:
        return False
