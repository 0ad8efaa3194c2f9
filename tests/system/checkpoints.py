"""What the tests of `run --checkpoint` share: ways to lose the machine, and the file's format from the manual."""

import contextlib
import os
import shutil
import signal
import struct

import msgpack
from faults import start
from harness import BUILD, wait_for_exit

FILE = "run.checkpoint"
KEEP = ("--checkpoint", FILE)
RESUME = ("--from", FILE)
DRAFT = f".{FILE}.muster-draft"
HEAD = struct.Struct("<16sQQQ")
RECORD = struct.Struct("<QQ")


def kill_everything(muster):
    """All are stopped first, so that none sees another die. The run's folder goes too."""
    while left := muster.processes():
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in left:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, number)
        for pid in left:
            wait_for_exit(pid)
    shutil.rmtree(muster.run_dir)
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        (muster.cwd / DRAFT).rmdir()


def block_checkpoints(muster):
    """From now on the journal is the only record."""
    while True:
        with contextlib.suppress(FileExistsError):  # one is being written
            return (muster.cwd / DRAFT).mkdir()


def start_journaled(muster, *words):
    run, control = start(muster, *words)
    block_checkpoints(muster)
    return run, control


def records(content):
    """Each record's offset, and its entry or None for a sync mark."""
    offset = HEAD.size + HEAD.unpack_from(content)[2]
    while offset < len(content):
        size, _ = RECORD.unpack_from(content, offset)
        body = content[offset + RECORD.size :][:size]
        yield offset, msgpack.unpackb(body) if size else None
        offset += RECORD.size + size


def entries(path):
    return [entry for _, entry in records(path.read_bytes()) if entry]


class FrailDisk:
    """Puts the runs that follow on agents/frail_disk.c."""

    def __init__(self, muster):
        self._muster = muster
        self.folder = muster.folder / "disk"
        self.folder.mkdir()
        muster.env["LD_PRELOAD"] = str(BUILD / "tests/system/agents/libfrail_disk.so")
        muster.env |= {"FRAIL_DISK": str(self.folder), "FRAIL_FILE": str(muster.cwd / FILE)}

    def synced(self):
        return (self.folder / (self.folder / "name").read_text().strip()).read_bytes()

    def cut_power(self):
        kill_everything(self._muster)
        (self._muster.cwd / FILE).write_bytes(self.synced())
