"""What `cmake --install` leaves, used with no help from the checkout or the build."""

import json
import os
import re
import shlex
import shutil
import subprocess
import urllib.request

import pytest
from harness import BUILD, ROOT, until


def output(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pkg_config(prefix, *words):
    env = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    return shlex.split(output("pkg-config", *words, "muster", env=env))


def test_no_link_and_no_text_leads_out_of_the_install(prefix):
    for path in prefix.rglob("*"):
        assert path.resolve().is_relative_to(prefix.resolve()) and path.exists(), path
        if path.is_file() and not (content := path.read_bytes()).startswith(b"\x7fELF"):
            assert bytes(ROOT) + b"/" not in content and bytes(BUILD) + b"/" not in content, path


@pytest.mark.parametrize("world", ["goal-game", "billiards", "ball-game", "g-bots", "flock"])
def test_each_world_runs_as_it_does_from_the_build(muster, prefix, world):
    words = ("run", world, "--fast", "--ticks", 20, "--json")
    assert muster.spawn([prefix / "bin" / "muster", *words]).json()["digest"] == muster.json(*words)["digest"]


def test_the_viewer_is_served(muster, prefix):
    run = muster.spawn([prefix / "bin" / "muster", "run", "billiards", "--paused", "--view", "--port", 0])
    url = until(lambda: re.search(r"http://\S+", run.stderr + run.stdout), "the viewer's URL")[0]
    with urllib.request.urlopen(url) as page:
        assert page.read() == (ROOT / "viewer" / "page" / "index.html").read_bytes()


def test_the_library_exports_what_its_headers_declare_and_nothing_else(tmp_path, prefix):
    source = tmp_path / "all.c"
    source.write_text("#include <muster/testing.h>\n#include <muster/version.h>\n")
    flags = pkg_config(prefix, "--cflags")
    output("gcc", *flags, "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-aux-info", tmp_path / "declared", source)
    lines = [line for line in (tmp_path / "declared").read_text().splitlines() if "/include/muster/" in line]
    declared = {found[1] for line in lines if (found := re.search(r"\*/ extern .*?(\w+) \(", line))}
    declared |= set(re.findall(r"extern const \w+ (\w+_(?:type|vocabulary));", output("gcc", *flags, "-E", source)))
    exported = {
        line.split()[-1] for line in output("nm", "-D", "--defined-only", prefix / "lib/libmuster.so").splitlines()
    }
    assert "muster_main" in exported
    assert exported == declared


def test_the_medic_builds_from_the_installed_headers_alone(muster, prefix):
    shutil.copytree(ROOT / "agents" / "goal-game" / "medic", muster.folder, dirs_exist_ok=True)
    (muster.folder / "concepts").mkdir()
    generator, shipped = prefix / "libexec/muster/concepts", prefix / "share/muster/ontology"
    game = [shipped / "core.yaml", shipped / "goal-game.yaml"]
    output(generator, "concepts", *game, cwd=muster.folder)
    output(generator, "concepts", *game, shipped / "agenda.yaml", "medic-memory.yaml", cwd=muster.folder)
    sources = [*muster.folder.glob("*.c"), *muster.folder.glob("concepts/*.c")]
    output("gcc", "-I.", *sources, *pkg_config(prefix, "--cflags", "--libs"), "-o", "medic", cwd=muster.folder)
    words = ("run", "goal-game-combat", "--fast", "--ticks", 300, "--set", "settings.care.heal_below=1")
    own = muster.json(*words, "--set", f"agents.red-medic.command={json.dumps([str(muster.folder / 'medic')])}")
    assert own["metrics"]["teams"]["red"]["heals"] > 0
    assert own["digest"] == muster.json(*words)["digest"]


def test_the_man_page_has_every_command_and_flag(muster, prefix):
    page = (prefix / "share/man/man1/muster.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  (\w+)  +[A-Z]", muster("--help").stdout, re.MULTILINE)
    sections = {section.split()[1]: section for section in page.split(".SS\n")[1:]}
    assert list(sections) == commands
    for flag in re.findall(r"^  (--[\w-]+)", muster("run", "--help").stdout, re.MULTILINE):
        assert f"\\&{flag} " in sections["run"]


def test_bash_completes_commands_flags_scenarios_and_agents(muster, prefix):
    def offers(*words):
        script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _muster "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
        completion = prefix / "share/bash-completion/completions/muster"
        return output("bash", "-c", script, "-", completion, prefix / "bin/muster", *words, env=muster.env).split()

    assert offers("sn") == ["sniff", "snapshot"]
    assert offers("run", "--see") == ["--seed"]
    assert {"goal-game", "goal-game-combat"} <= set(offers("run", "--fast", "goal"))
    assert offers("study", "fl") == ["flock"]
    assert offers("run", "--record", "goal") == []
    muster.start_run("goal-game")
    assert offers("kill", "--name", "test", "red-sp") == ["red-spawn"]
