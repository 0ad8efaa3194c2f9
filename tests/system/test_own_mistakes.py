"""A mistake in a user's own plug-in, ontology file or agent is one line that says what to fix."""

import subprocess
import sys

import pytest
from harness import BUILD, ROOT

FAILED = "muster: a failed before it joined: it exited with status"
FIX = "fix its program, or its command in the scenario"
TABLE = """
static void nothing(void) {}
#define ANY (void *)nothing
static const world_t table = {.name = "mine", .vocabulary = &core_vocabulary, .settings = PING_TYPE, .state = PING_TYPE,
    .tick_rate = 1, .create = ANY, .configure = ANY, .load = ANY, .destroy = ANY,
    .stage = {.handle = ANY, .save = ANY, .scene = ANY, .metrics = ANY, STEP}};
WORLD_PLUGIN(table);
"""


def compile_c(muster, prefix, source, *words):
    includes = [f"-I{prefix}/include", f"-I{prefix}/include/muster/generated", "-D_GNU_SOURCE"]
    subprocess.run(["cc", *includes, muster.write("source.c", source), *words], cwd=muster.folder, check=True)


def complaint(muster, **keys):
    muster.write("s.yaml", {"version": 1, "world": "empty", "agents": {}, **keys})
    [line] = muster("run", "s.yaml", status=2).stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "void gone(void); void f(void) { gone(); } const world_plugin_t muster_world_plugin = {99};",
            "version 99 of the world contract, and this Muster has version 4; build it again",
        ),
        (
            "extern int gone; int f(void) { return gone; } const world_plugin_t muster_world_plugin = {99};",
            "build it again against this Muster",
        ),
        ("int other;", "a plug-in needs the line WORLD_PLUGIN"),
        (TABLE.replace("STEP", ""), 'its world_t needs a "stage.step"'),
        (TABLE.replace("STEP", ".step = ANY"), "is one of the core's; rename it"),
    ],
    ids=["version", "version-with-data", "no-world", "hole", "clash"],
)
def test_a_plug_in_that_does_not_fit(muster, prefix, source, cause):
    compile_c(muster, prefix, "#include <muster/world.h>\n" + source, "-shared", "-fPIC", "-o", "world.so")
    line = complaint(muster, world="mine", plugin="world.so")
    assert line.startswith("muster: s.yaml:5: cannot load the plug-in ") and cause in line


def test_a_plug_in_that_is_missing_or_no_library(muster):
    assert complaint(muster, plugin="world.so").endswith("world.so: No such file or directory; is it built?")
    muster.write("world.c", "/* The source, and not what the build has made of it. */\n" * 9)
    assert complaint(muster, plugin="world.c").endswith("world.c: it is no shared library; name the .so that you built")


def generator_complaint(muster, path):
    words = [BUILD / "libexec/muster/concepts", ".", ROOT / "ontology/core.yaml", path.name]
    [line] = muster.spawn(words).finish(2).stderr.splitlines()
    assert not list(muster.folder.glob("*.[ch]"))
    return line


@pytest.mark.parametrize(
    ("concept", "cause"),
    [
        ("ping: {}", '"ping" is defined already, in core; rename it'),
        ("bid: {fields: {price: reel}}", 'unknown type "reel" (did you mean "real"?)'),
        ("bid: {feilds: {}}", 'did you mean "fields"?'),
        ("bid: {performatives: [propos]}", 'did you mean "propose"?'),
        ("bid: fields: price", ""),
    ],
)
def test_an_ontology_file_that_clashes_or_is_malformed(muster, concept, cause):
    path = muster.write("mine.yaml", f"version: 1\nconcepts:\n  {concept}\n")
    for line in (complaint(muster, ontologies=["mine.yaml"]), generator_complaint(muster, path)):
        assert "mine.yaml:3: " in line and cause in line


def test_two_ontology_files_that_clash(muster):
    for name in ("ours.yaml", "theirs.yaml"):
        muster.write(name, "version: 1\nconcepts:\n  bid: {}\n")
    line = complaint(muster, ontologies=["ours.yaml", "theirs.yaml"])
    assert line.endswith('theirs.yaml:3: "bid" is defined already, in ours; rename it')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("concepts:\n  time: {}", "time: C has a type time_t already; rename it, or give the file a c_prefix"),
        ("concepts:\n  3d: {}", '"3d_t" cannot be a name in C; rename it'),
        ("concepts:\n  bid: {fields: {long: real}}", 'bid.fields.long: "long" cannot be a name in C; rename it'),
        ("concepts:\n  report_mode: {}", "in C this is report_mode_t, and so is report-mode; rename one"),
        ("concepts:\n  bid: {fields: {x: {type: int, optional: true}, has-x: bool}}", "in C this is has_x"),
        ("enums:\n  unit: [size, type]", "in C this is UNIT_TYPE"),
    ],
)
def test_a_name_that_clashes_only_in_c(muster, text, cause):
    line = generator_complaint(muster, muster.write("mine.yaml", f"version: 1\n{text}\n"))
    assert line.startswith("mine.yaml:3: ") and cause in line


@pytest.mark.parametrize("name", ["my concepts.yaml", "3d.yaml", "core.yaml"])
def test_an_ontology_file_whose_name_c_cannot_take(muster, name):
    assert "; rename " in generator_complaint(muster, muster.write(name, "version: 1\n"))


def last_words(muster, *command):
    scenario = muster.write(
        "s.yaml", {"version": 1, "world": "empty", "agents": {"a": {"role": "a", "command": command}}}
    )
    return muster("run", scenario, status=1).stderr.splitlines()


def test_a_c_agent_that_exits_before_it_joins(muster, prefix):
    compile_c(muster, prefix, '#include <stdio.h>\nint main(void) { puts("no licence"); return 3; }', "-o", "agent")
    assert last_words(muster, "./agent") == ["  | no licence", f"{FAILED} 3; {FIX}"]


def test_a_python_agent_that_exits_before_it_joins(muster):
    muster.write("agent.py", "import muster\nimport nunpy\n")
    said = last_words(muster, sys.executable, "agent.py")
    assert said[-2:] == ["  | ModuleNotFoundError: No module named 'nunpy'", f"{FAILED} 1; {FIX}"]
    assert said.count(said[-2]) == 1 and all(line.startswith("  | ") for line in said[:-1])


def test_a_python_agent_that_never_runs(muster):
    muster.write("agent.py", "import muster\nagent = muster.Agent()\n")
    said = last_words(muster, sys.executable, "agent.py")
    assert said == [f"{FAILED} 0; its program must call muster_main() or agent.run()"]


FAILING_CALL = """import muster
caller = muster.Agent()
@caller.start
async def begin(turn):
    await turn.call(int, "seven")
class Office(muster.World):
    def setup(self):
        self.spawn(caller)
"""


def test_an_error_that_three_processes_meet_is_shown_once(muster):
    said = muster("run", muster.write("office.py", FAILING_CALL), "--fast", status=1).stderr
    assert "third time" in said and said.count("office.py:5: int() raised ValueError") == 1, said
