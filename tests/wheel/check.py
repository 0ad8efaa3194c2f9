"""What a user does after `pip install`. run.sh starts this in the new virtual environment, which has no pytest."""

import contextlib
import csv
import importlib.metadata
import json
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import sysconfig
import unittest
import urllib.request
from pathlib import Path

import muster
from links import dead_links

SITE = Path(sysconfig.get_path("platlib"))
PREFIX = SITE / "muster"
DISTRIBUTION = importlib.metadata.distribution("muster")
PATIENCE_S = 120

AGENT = """
import importlib.util, muster
agent = muster.Agent()

@agent.on("request", "ping")
def answer(turn, message):
    sees_site_packages = importlib.util.find_spec("_muster_command") is not None
    turn.reply(message, "inform", muster.Ping(text=f"{muster.__file__} {sees_site_packages}"))

agent.run()
"""


def output(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, timeout=PATIENCE_S, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def summary(*words, **options):
    return json.loads(output(*words, "--fast", "--json", **options))


def kill_9(pid):
    process = os.pidfd_open(pid)
    signal.pidfd_send_signal(process, signal.SIGKILL)
    select.select([process], [], [], PATIENCE_S)
    os.close(process)


def digest_of_ordinary_build(name):
    return json.loads(Path(f"{name}.json").read_text())["digest"]


@contextlib.contextmanager
def viewer(scenario):
    """Gives a function that fetches a path of the viewer."""
    words = ["muster", "run", scenario, "--paused", "--view", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as run:
        try:
            site, token = next(
                filter(None, (re.search(r"(http://[^/]+)/.*=(\w+)", line) for line in run.stdout))
            ).groups()

            def fetch(path):
                request = urllib.request.Request(f"{site}/{path}", headers={"X-Muster-Token": token})
                with urllib.request.urlopen(request, timeout=PATIENCE_S) as response:
                    return response.read().decode()

            yield fetch
        finally:
            run.terminate()
            run.communicate()


@unittest.skipUnless(shutil.which("bwrap"), "bubblewrap is not installed")
class Sandbox(unittest.TestCase):
    def test_agents_in_c_and_in_either_python_find_muster(self):
        Path("guest").mkdir()
        Path("guest/agent.py").write_text(AGENT)
        boxed = summary("muster", "run", "goal-game", "--ticks", 50, "--set", "agents.red-soldier.sandbox=true")
        self.assertEqual(boxed["digest"], digest_of_ordinary_build("goal-game"))
        for python in ("python", "/usr/bin/python3"):
            entry = {"role": "guest", "folder": "guest", "command": [python, "agent.py"], "sandbox": True}
            ran = summary("muster", "run", "empty", "--ticks", 1, "--set", f"agents.guest={json.dumps(entry)}")
            self.assertEqual(list(ran["cpu_s"]), ["guest"])


class Contents(unittest.TestCase):
    def test_it_is_typed_needs_no_other_package_and_has_the_commands_version(self):
        stubs = re.findall(r"from muster\._stubs\.(\w+)", (PREFIX / "_native.pyi").read_text())
        self.assertIn("engine", stubs)
        for name in ("py.typed", *(f"_stubs/{stub}.pyi" for stub in stubs)):
            self.assertTrue((PREFIX / name).exists(), name)
        self.assertEqual(DISTRIBUTION.metadata.get_all("Provides-Extra"), ["pandas", "gymnasium", "pettingzoo"])
        self.assertEqual([each for each in DISTRIBUTION.requires if "extra ==" not in each], [])
        wanted = [re.match(r"\w+", each)[0] for each in DISTRIBUTION.requires if 'extra == "gymnasium"' in each]
        self.assertEqual(wanted, ["gymnasium", "pillow"])
        self.assertIn("Tag: cp311-abi3-manylinux", DISTRIBUTION.read_text("WHEEL"))
        self.assertEqual(output("muster", "--version").splitlines()[0], f"muster {DISTRIBUTION.version}")

    def test_every_program_and_plugin_needs_only_what_any_linux_has(self):
        common = r"lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|z)\.so\.\d+"
        binaries = [path for path in PREFIX.rglob("*") if path.is_file() and path.read_bytes().startswith(b"\x7fELF")]
        self.assertIn(PREFIX / "libexec/muster/study", binaries)
        for binary in binaries:
            for name, place in re.findall(r"(\S+) => (.*)", output("ldd", binary)):
                self.assertTrue(place.startswith(str(SITE)) or re.fullmatch(common, name), f"{binary}: {name} {place}")

    def test_each_bundled_file_has_its_licence(self):
        rows = [
            line.split("\t") for line in DISTRIBUTION.read_text("licenses/bundled.txt").splitlines() if "\t" in line
        ]
        self.assertEqual(len(rows), len(["three.js", *SITE.glob("muster.libs/*")]))
        for _, package, _ in rows:
            self.assertIn("copyright", DISTRIBUTION.read_text(f"licenses/{package}/copyright").lower())

    def test_its_manual_has_no_dead_link(self):
        manual = PREFIX / "share/doc/muster"
        pages = list(manual.rglob("*.md"))
        self.assertIn(manual / "examples/models/README.md", pages)
        self.assertEqual(dead_links(manual, pages), [])

    def test_it_has_the_worlds_gymnasium_environments(self):
        self.assertTrue(any("gymnasium.register(" in path.read_text() for path in PREFIX.glob("gym/*.py")))


class Worlds(unittest.TestCase):
    def test_the_goal_game_is_the_same_in_processes_and_in_one(self):
        for words in (["muster", "run"], [sys.executable, "-m", "muster", "run", "--in-process"]):
            found = summary(*words, "goal-game", "--ticks", 50)
            self.assertEqual(found["digest"], digest_of_ordinary_build("goal-game"))

    def test_an_agent_in_another_python_gets_the_package_and_no_more_of_this_one(self):
        Path("agent.py").write_text(AGENT)
        python = os.path.realpath(sys.executable)
        output(
            "muster", "run", "empty", "--detach", "--set", f"agents.own={{role: own, command: [{python}, agent.py]}}"
        )
        self.addCleanup(output, "muster", "stop")
        answer = output("muster", "send", "--to", "own", "--performative", "request", "--subject", "ping", "--json")
        self.assertIn(f"{PREFIX}/__init__.py False", answer)

    def test_a_study_runs_and_notices_an_edit(self):
        output("muster", "new", "agent", "greeter", "--lang", "python")
        study = {"version": 1, "scenario": "greeter/scenario.yaml", "ticks": 30, "replications": 2}
        study["factors"] = {"every": {"path": "agents.greeter.settings.every", "levels": [5, 10]}}
        Path("study.yaml").write_text(json.dumps({**study, "metrics": ["reports.greetings"]}))
        words = ["muster", "study", "study.yaml", "--out", "results"]
        output(*words)
        with open("results/runs.csv") as file:
            found = {(int(row["every"]), float(row["reports.greetings"])) for row in csv.DictReader(file)}
        self.assertEqual(found, {(every, 3 * 2 * len(range(every, 30, every))) for every in (5, 10)})
        self.assertIn("<svg", Path("results/report.html").read_text())
        sources = {each["file"] for each in json.loads(Path("results/sources.json").read_text())["files"]}
        self.assertIn("$MUSTER/__init__.py", sources)
        self.assertEqual([name for name in sources if not name.startswith(("$MUSTER/", "$ORIGIN/greeter/"))], [])
        with open("greeter/agent.py", "a") as file:
            file.write("# an edit\n")
        self.assertIn("agent.py", subprocess.run(words, capture_output=True, text=True).stderr)

    def test_the_viewer_serves_its_page_and_scripts(self):
        with viewer("goal-game") as fetch:
            files = {name: fetch(name) for name in re.findall(r'(?:src|href)="([\w.-]+)"', fetch(""))}
        self.assertIn("WebGLRenderer", files["three.js"])
        self.assertIn("import ", files["main.js"])


class Models(unittest.TestCase):
    def test_the_command_hosts_a_model_with_its_own_python(self):
        words = [shutil.which("muster"), "run", "schelling.py", "--ticks", 5, "--seed", 1]
        found = summary(*words, env={**os.environ, "PATH": "/nowhere"})
        self.assertEqual(found["digest"], digest_of_ordinary_build("schelling"))

    def test_kill_9_changes_nothing(self):
        output("muster", "run", "schelling.py", "--seed", 1, "--paused", "--detach")
        try:
            for victim in ("red-resident-1", "environment"):
                output("muster", "step", 2)
                pids = {row["name"]: row["pid"] for row in json.loads(output("muster", "ps", "--json"))}
                self.assertEqual(len({pids[name] for name in ("red-resident-1", "blue-resident-1", "environment")}), 3)
                kill_9(pids[victim])
            output("muster", "step", 1)
        finally:
            found = json.loads(output("muster", "stop", "--json"))
        self.assertEqual(found["digest"], digest_of_ordinary_build("schelling"))

    def test_a_study_of_a_new_model_runs(self):
        output("muster", "new", "world", "meadow", "--lang", "python")
        study = {"version": 1, "scenario": "meadow/model.py", "ticks": 20, "replications": 2}
        study["factors"] = {"growth": {"path": "settings.growth", "levels": [1, 4]}}
        Path("meadow.yaml").write_text(json.dumps({**study, "metrics": ["picked", "left"]}))
        output("muster", "study", "meadow.yaml", "--out", "harvest")
        with open("harvest/runs.csv") as file:
            found = [(int(row["growth"]), float(row["picked"]) + float(row["left"])) for row in csv.DictReader(file)]
        self.assertEqual(sorted(found), [(growth, growth * 20) for growth in (1, 1, 4, 4)])

    def test_a_simulation_runs_a_shipped_world(self):
        with muster.Simulation("goal-game") as simulation:
            simulation.step(50)
            self.assertEqual(simulation.digest, digest_of_ordinary_build("goal-game"))

    def test_a_simulation_gives_the_same_run(self):
        with muster.Simulation("schelling.py", seed=1) as simulation:
            simulation.step(5)
            self.assertEqual(simulation.digest, digest_of_ordinary_build("schelling"))

    def test_the_viewer_shows_a_model(self):
        with viewer("schelling.py") as fetch:
            self.assertIn("red-resident-1", fetch("api/run"))


@unittest.skipUnless(shutil.which("cmake") and shutil.which("cc"), "there is no compiler")
class ProjectsInC(unittest.TestCase):
    def test_cmake_finds_the_wheel_through_the_path(self):
        self.assertNotIn("export PATH", output("muster", "new", "agent", "scout"))
        output("sh", "-ec", "cmake -B build; cmake --build build; cd build; ctest", cwd="scout")
        found = summary("muster", "run", "scout/scenario.yaml", "--ticks", 30)
        self.assertEqual(found["metrics"]["reports"], {"greetings": 3 * 2 * 2})

    def test_an_agent_in_c_plays_in_a_model(self):
        """That of the manual. The model imports what only this Python has, and another python3 is on the PATH."""
        page = (PREFIX / "share/doc/muster/docs/model-programs.md").read_text()
        Path("walk").mkdir()
        for source, name in re.findall(r"^```\w+\n((?:#|//) (\S+):.*?)^```", page, re.S | re.M):
            Path("walk", name).write_text(source + "import _muster_command\n" * name.endswith(".py"))
        env = {**os.environ, "PATH": f"{os.defpath}:{os.environ['PATH']}"}
        output("sh", "-ec", "cmake -B build; cmake --build build", cwd="walk", env=env)
        with muster.Simulation("walk/walk.py") as simulation:
            simulation.step(4)
            self.assertEqual(simulation.metrics["left"], 3 * (10 - 4 * 2))
            for mode in ((), ("--in-process",)):
                found = summary("muster", "run", "walk/walk.py", "--ticks", 4, *mode)
                self.assertEqual(found["digest"], simulation.digest)

    def test_pkg_config_gives_flags_that_link(self):
        Path("main.c").write_text("#include <muster/random.h>\nint main(void) { return !random_bits(&(random_t){1}); }")
        flags = 'PKG_CONFIG_PATH="$(muster --prefix)/lib/pkgconfig" pkg-config --cflags --libs muster'
        output("sh", "-ec", f'eval "cc main.c $({flags})"; ./a.out')


if __name__ == "__main__":
    unittest.main()
