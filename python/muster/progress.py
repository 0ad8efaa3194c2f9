"""What a simulation shows while it runs: its roles' log lines, and a line of progress if somebody is watching."""

import contextlib
import os
import sys
import time
from typing import Any

QUIET_SECONDS = 1.5
_REDRAW_SECONDS = 0.25
_BAR_WIDTH = 24
_ERASE_LINE = "\r\x1b[K"


def _is_on_terminal() -> bool:
    """False for a background job too."""
    try:
        descriptor = sys.stderr.fileno()
        if not os.isatty(descriptor) or os.environ.get("TERM") == "dumb":
            return False
    except (AttributeError, OSError, ValueError):
        return False
    with contextlib.suppress(OSError):
        return os.tcgetpgrp(descriptor) == os.getpgrp()
    return True


def _find_notebook() -> Any:
    """IPython's module for display, if this is a notebook's kernel."""
    ipython = sys.modules.get("IPython")
    return sys.modules.get("IPython.display") if ipython and hasattr(ipython.get_ipython(), "kernel") else None


def write_log(agent: str | None, text: bytes) -> None:
    """A role's text may come from a message, so it cannot steer the terminal."""
    lines = text.decode(errors="replace").split("\n")
    shown = ("".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line) for line in lines)
    start = _ERASE_LINE if _is_on_terminal() else ""
    sys.stderr.write(start + "".join(f"{agent or 'muster'}: {line}\n" for line in shown))


class Progress:
    def __init__(self, first: int, last: int | None) -> None:
        """`last` is None if the run goes on until its world ends it."""
        self._first, self._last = first, last
        self._began = time.monotonic()
        self._due = self._began + QUIET_SECONDS
        self._is_drawn = False
        self._output: Any = None  # in a notebook

    def _describe(self, tick: int, seconds: float) -> str:
        rate = (tick - self._first) / seconds
        speed = f"{rate:,.{0 if rate >= 10 else 1}f} ticks/s"
        if self._last is None or not rate:
            return f"tick {tick:,}, {speed}"
        bar = "#" * (_BAR_WIDTH * (tick - self._first) // (self._last - self._first))
        return (
            f"[{bar:.<{_BAR_WIDTH}}] tick {tick:,} of {self._last:,}, {speed}, {(self._last - tick) / rate:,.0f} s left"
        )

    def show(self, tick: int) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + _REDRAW_SECONDS
        text = self._describe(tick, now - self._began)
        if self._output:
            self._output.update({"text/plain": text}, raw=True)
        elif notebook := _find_notebook():
            self._output = notebook.display({"text/plain": text}, raw=True, display_id=True)
        elif _is_on_terminal():
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(_ERASE_LINE + text[: width - 1], end="", file=sys.stderr, flush=True)
            self._is_drawn = True

    def clear(self) -> None:
        if self._output:
            self._output.update({"text/plain": ""}, raw=True)
        if self._is_drawn:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
