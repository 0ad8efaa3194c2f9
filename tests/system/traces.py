"""What the tests of traces, the sniffer and the viewer's server share."""

import contextlib
import ctypes
import io
import json
import shutil
import struct
from typing import NamedTuple

import msgpack
from harness import MUSTER, Muster

TRACE = "run.trace"


@contextlib.contextmanager
def module_muster(tmp_path_factory):
    muster = Muster(tmp_path_factory.mktemp("shared"))
    try:
        yield muster
    finally:
        muster.close()


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def messages(muster, trace=TRACE, *flags):
    return json_lines(muster("sniff", trace, "--json", *flags))


def lone_muster(muster):
    """A copy of the command with no environment or agent program anywhere near it."""
    copy = muster.folder / "lone" / "bin" / "muster"
    copy.parent.mkdir(parents=True)
    shutil.copy(MUSTER, copy)
    return copy


class Block(NamedTuple):
    start: int
    end: int
    kind: str
    ends_tick: bool
    tick: int


def blocks(data):
    """Reads the framing as docs/formats.md describes it."""
    found = []
    start = 16 + (data[15] & 0x1F)
    while start < len(data):
        first, tick = struct.unpack_from("<Qq", data, start)
        found.append(Block(start, start + 40 + (first >> 32), chr(first & 0xFF), bool(first & 0x200), tick))
        start = found[-1].end
    return found


def unpack_blocks(data):
    zstd = ctypes.CDLL("libzstd.so.1")
    zstd.ZSTD_decompress.restype = ctypes.c_ssize_t
    packed = b"".join(data[block.start + 40 : block.end] for block in blocks(data) if block.kind in "OR")
    room = ctypes.create_string_buffer(1 << 24)
    size = zstd.ZSTD_decompress(room, ctypes.c_size_t(len(room)), packed, ctypes.c_size_t(len(packed)))
    assert size > 0
    return room.raw[:size]


def inflated(data):
    """A trace with its compressed blocks unpacked, to search it for text."""
    return data + unpack_blocks(data)


def with_altered_record(data, tick, alter):
    """A copy without its index, in which `alter` has changed the last record of `tick`."""
    zstd, xxhash = ctypes.CDLL("libzstd.so.1"), ctypes.CDLL("libxxhash.so.0")
    xxhash.XXH3_64bits.restype = xxhash.XXH3_64bits_withSeed.restype = ctypes.c_uint64
    contents = msgpack.Unpacker(io.BytesIO(unpack_blocks(data)))
    copy = data[: blocks(data)[0].start]
    for block in blocks(data):
        if block.kind == "A":
            copy += data[block.start : block.end]
        elif block.kind in "OR":
            content = next(contents)
            if block.ends_tick and block.tick == tick:
                alter(content)
            raw = msgpack.packb(content)
            room = ctypes.create_string_buffer(2 * len(raw) + 100)
            size = zstd.ZSTD_compress(room, ctypes.c_size_t(len(room)), raw, ctypes.c_size_t(len(raw)), 1)
            header = (
                data[block.start : block.start + 4] + struct.pack("<I", size) + data[block.start + 8 : block.start + 32]
            )
            seed = ctypes.c_uint64(xxhash.XXH3_64bits(header, ctypes.c_size_t(len(header))))
            copy += (
                header
                + struct.pack("<Q", xxhash.XXH3_64bits_withSeed(room, ctypes.c_size_t(size), seed))
                + room.raw[:size]
            )
    return copy
