from muster.frames import Table

def describe_trace(path: bytes, /) -> tuple[str, int, int, int, str | None]:
    """Its world, its seed, its first and last ticks, and a warning if it is cut short."""

def read_trace(
    path: bytes, kind: int, ticks: tuple[int, int, int], agents: tuple[str, ...], subjects: tuple[str, ...], /
) -> tuple[Table, str | None]:
    """`ticks` are the first, the last and the step. The text is a warning of a fault."""
