"""`snapshot` replaces only an earlier file of its own kind."""

import os

import msgpack
from harness import MUSTER, ROOT


def assert_others_are_kept(muster, words, foreign):
    muster("keygen", "lab")
    muster.write("scenario.yaml", "version: 1\nworld: empty\nagents: {}\n")
    muster.write("notes.yaml", " format: muster-snapshot\n")
    (muster.folder / "link").symlink_to("scenario.yaml")
    for name in ("scenario.yaml", "notes.yaml", "lab.key_secret", "link", foreign):
        before = (muster.folder / name).read_bytes()
        assert "left as it is" in muster(*words, name, status=2).stderr
        assert (muster.folder / name).read_bytes() == before
    (muster.folder / "dangling").symlink_to("nowhere")
    os.mkfifo(muster.folder / "pipe")
    for name in ("dangling", "pipe", "."):
        assert "not a regular file" in muster(*words, name, status=2).stderr


def test_snapshot_leaves_other_files_alone(muster):
    muster.start_run("empty")
    muster.write("trace", (ROOT / "tests/released/own.trace").read_bytes())
    assert_others_are_kept(muster, ["snapshot"], "trace")


def test_snapshot_replaces_an_empty_file_and_a_snapshot_through_a_link(muster):
    muster.start_run("empty")
    saved = muster.write("saved", "")
    muster("snapshot", "saved")
    muster("step", 3)
    (muster.folder / "latest").symlink_to("saved")
    muster("snapshot", "latest")
    assert (muster.folder / "latest").is_symlink()
    assert msgpack.unpackb(msgpack.unpackb(saved.read_bytes())["body"])["state"]["tick"] == 3


def test_file_with_the_name_of_the_draft_is_kept(muster):
    muster.start_run("empty")
    muster.spawn(["sh", "-c", 'echo mine > saved.draft-$$; exec "$0" snapshot saved', MUSTER]).finish()
    assert [path.read_text() for path in muster.folder.glob("saved.*")] == ["mine\n"]
    assert (muster.folder / "saved").exists()
