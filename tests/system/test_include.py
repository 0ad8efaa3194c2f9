"""`!include` in scenarios and flags."""

import pytest

HEAD = "version: 1\nworld: testbed\nsettings: {}\nagents: {}\n"


def test_a_path_starts_from_the_file_that_names_it_and_an_override_reaches_inside(muster):
    (muster.folder / "parts").mkdir()
    muster.write("parts/base.yaml", b"\xef\xbb\xbfloss: 0.5\r\ndelay_ticks: 2\r\n")
    muster.write("parts/radio.yaml", "<<: !include base.yaml\nloss: 0.25\n")
    scenario = muster.write("s.yaml", HEAD + "radio: !include parts/radio.yaml\n")
    radio = muster.json("check", scenario, "--set", "radio.jitter_ticks=3")["radio"]
    assert (radio["loss"], radio["delay_ticks"], radio["jitter_ticks"]) == (0.25, 2, 3)
    assert muster.json("check", scenario, "--set", "radio=!include parts/base.yaml")["radio"]["loss"] == 0.5


@pytest.mark.parametrize(
    ("part", "error"),
    [
        ("\nloss: 2", "part.yaml:2: radio.loss: 2 is above the maximum"),
        ("", "part.yaml:1: the file is empty"),
        ("loss: !include absent.yaml", "absent.yaml: No such file"),
        ("loss: !include [a]", "part.yaml:1: !include takes a file's path"),
        ("!include part.yaml", "part.yaml includes itself"),
        ("<<: !include ./s.yaml", "part.yaml includes itself"),
        ("loss: !include .", "Is a directory"),
        ("loss: 0\nmore:\n\tx: !include absent.yaml", "absent.yaml: No such file"),
        ("{loss: !x}", 'part.yaml:1: bad YAML: a value that starts with "!" needs quotes'),
    ],
)
def test_a_fault_names_the_included_file(muster, part, error):
    muster.write("part.yaml", part)
    assert error in muster("check", muster.write("s.yaml", HEAD + "radio: !include part.yaml\n"), status=2).stderr


def test_64_files_can_be_included_also_when_tabs_make_the_reader_try_several_widths(muster):
    def scenario(files):
        for tick in range(files):
            muster.write(f"{tick}.yaml", f"tick: {tick}\nset:\n\tradio.loss: 0\n")
        return muster.write("s.yaml", HEAD + "events:\n" + "".join(f"\t- !include {n}.yaml\n" for n in range(files)))

    assert [event["tick"] for event in muster.json("check", scenario(64))["events"]] == list(range(64))
    assert "s.yaml:70: more than the limit of 64 included files" in muster("check", scenario(65), status=2).stderr


def test_a_file_that_is_named_twice_counts_towards_the_depth_at_each_place(muster):
    muster.write("part.yaml", "[" * 15 + "]" * 15)
    scenario = muster.write("s.yaml", "a: !include part.yaml\nb: [[[[[[!include part.yaml ]]]]]]\n")
    assert "s.yaml:2: nested deeper than the limit" in muster("check", scenario, status=2).stderr


def test_an_included_file_counts_each_time_that_an_alias_repeats_it(muster):
    muster.write("part.yaml", str([0] * 10000))
    scenario = muster.write("s.yaml", f"a: &a !include part.yaml\nb: [{'*a, ' * 50}]\n")
    assert "limit of 500000 values" in muster("check", scenario, status=2).stderr


def test_an_ontology_file_includes_nothing_since_it_travels_in_snapshots(muster):
    muster.write("part.yaml", "{}")
    muster.write("own.yaml", "version: 1\nconcepts: !include part.yaml\n")
    scenario = muster.write("s.yaml", HEAD + "ontologies: [own.yaml]\n")
    assert "own.yaml:2: YAML tags" in muster("check", scenario, status=2).stderr
