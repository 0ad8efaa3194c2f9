"""launch/run.sh and tests/run.sh, in a copy of the scripts whose PATH has stand-ins for apt, sudo and CMake."""

import json
import shutil

import pytest
from harness import MUSTER, ROOT

pytestmark = pytest.mark.unsanitized

ORDINARY = "bash env dirname readlink awk grep mkdir flock nproc tail xargs echo ln"
STAND_INS = {
    "id": 'echo "$USER_ID"',
    "dpkg-query": '[[ " $MISSING " != *" ${!#} "* ]] && echo installed',
    "apt-get": 'echo "apt-get $*"',
    "sudo": 'echo "sudo $*"',
    "cmake": """
        [[ -z $BUILD_ERROR ]] || { echo "$BUILD_ERROR"; exit 1; }
        [[ $1 != --build ]] || { mkdir -p "$2/bin" && ln -sf "$BUILT" "$2/bin/muster"; }
    """,
    "ctest": "echo 'a unit test failed'; exit 8",
}


class Clone:
    def __init__(self, muster):
        self._muster = muster
        self.root, self.bin = muster.folder / "a clone", muster.folder / "bin"
        for name in ("launch/run.sh", "launch/setup.sh", "launch/packages.txt", "tests/run.sh"):
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.root / name)
        self.bin.mkdir()
        for name in ORDINARY.split():
            (self.bin / name).symlink_to(shutil.which(name))
        for name, body in STAND_INS.items():
            muster.write(f"bin/{name}", f"#!{shutil.which('bash')}\n{body}\n").chmod(0o755)

    def run(self, *words, script="launch/run.sh", status=0, **variables):
        env = {**self._muster.env, "PATH": str(self.bin), "BUILT": str(MUSTER), "USER_ID": "0", **variables}
        return self._muster.spawn([self.root / script, *words], env=env).finish(status)


@pytest.fixture
def clone(muster):
    return Clone(muster)


@pytest.mark.world("goal-game")
def test_it_plays_the_goal_game_by_default_and_installs_nothing_needlessly(muster, clone):
    words = ("--fast", "--ticks", 5, "--json")
    done = clone.run(*words)
    assert json.loads(done.stdout)["digest"] == muster.json("run", "goal-game", "--fast", "--ticks", 5)["digest"]
    assert "apt-get" not in done.stderr


def test_a_scenario_is_found_from_the_callers_folder(muster, clone):
    muster.scenario({}, "my game.yaml", seed=77)
    assert clone.run("--ticks", 1, "my game.yaml", "--json").json()["seed"] == 77
    assert "absent.yaml" in clone.run("absent.yaml", status=2).stderr


@pytest.mark.parametrize(("user", "prefix"), [("0", "apt-get"), ("1000", "sudo")])
def test_it_says_what_it_installs_and_then_installs_only_that(clone, user, prefix):
    done = clone.run("empty", "--ticks", 1, "--json", USER_ID=user, MISSING="libczmq-dev libyaml-dev clang-tidy")
    announcement, update, install, *_ = done.stderr.splitlines()
    assert announcement.startswith("Installing")
    assert announcement.endswith(": libczmq-dev libyaml-dev")
    assert update.startswith(prefix)
    assert install.startswith(prefix)
    assert [word for word in install.split("apt-get")[1].split() if word[0] != "-"] == [
        "install",
        "libczmq-dev",
        "libyaml-dev",
    ]
    assert done.json()["ticks"] == 1


def test_without_sudo_it_names_the_missing_packages(clone):
    (clone.bin / "sudo").unlink()
    [line] = clone.run(status=1, USER_ID="1000", MISSING="libczmq-dev").stderr.splitlines()
    assert line.endswith(": libczmq-dev")


def test_without_apt_a_failed_build_shows_its_error_and_the_packages(clone):
    (clone.bin / "apt-get").unlink()
    done = clone.run(status=1, BUILD_ERROR="no libzmq here")
    assert done.stdout == ""
    assert "no libzmq here" in done.stderr
    assert "libzmq3-dev" in done.stderr


def test_the_test_script_installs_its_own_packages_and_fails_with_a_unit_test(clone):
    done = clone.run(script="tests/run.sh", status=8, MISSING="check clang")
    assert done.stderr.splitlines()[0].endswith(": check")
    assert "a unit test failed" in done.stdout
