"""The text in which a conversation keeps what it was told: one line of JSON for each time that it ran."""

import hashlib
import json
import zlib
from typing import Any

MOST_STEPS = 10_000
MOST_BYTES = 512 << 10

_BYTES = "\0"  # no key of plain data has a zero byte


def _write_bytes(value: object) -> object:
    if type(value) is not bytes:
        raise TypeError(f"{value!r} is not plain data")
    return {_BYTES: value.hex()}


def _read_bytes(entries: dict[str, Any]) -> object:
    return bytes.fromhex(entries[_BYTES]) if _BYTES in entries else entries


write = json.JSONEncoder(separators=(",", ":"), default=_write_bytes, check_circular=False).encode
read = json.JSONDecoder(object_hook=_read_bytes).decode


def hash_of(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def mark_of(blob: bytes) -> str:
    """Tells the files of one configuration apart."""
    return f"{len(blob)}-{zlib.crc32(blob):08x}"
