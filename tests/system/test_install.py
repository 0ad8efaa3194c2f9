"""What `cmake --install` leaves, used with no help from the checkout or the build."""

import re
import urllib.request

import pytest
from harness import BUILD, ROOT, WORLDS, until
from installed import output, pkg_config

pytestmark = pytest.mark.unsanitized


def test_no_link_and_no_text_leads_out_of_the_install(prefix):
    for path in prefix.rglob("*"):
        assert path.resolve().is_relative_to(prefix.resolve()) and path.exists(), path
        if path.is_file() and not (content := path.read_bytes()).startswith(b"\x7fELF"):
            assert bytes(ROOT) + b"/" not in content and bytes(BUILD) + b"/" not in content, path


@pytest.mark.parametrize("world", ["empty", *sorted(path.name for path in WORLDS.glob("*/"))])
def test_each_world_runs_as_it_does_from_the_build(muster, prefix, world):
    words = ("run", world, "--fast", "--ticks", 20, "--json")
    assert muster.spawn([prefix / "bin" / "muster", *words]).json()["digest"] == muster.json(*words)["digest"]


def test_the_viewer_is_served(muster, prefix):
    run = muster.spawn([prefix / "bin" / "muster", "run", "empty", "--paused", "--view", "--port", 0])
    url = until(lambda: re.search(r"http://\S+", run.stderr + run.stdout), "the viewer's URL")[0]
    with urllib.request.urlopen(url) as page:
        assert page.read() == (ROOT / "viewer" / "page" / "index.html").read_bytes()


def test_the_library_exports_what_its_headers_declare_and_nothing_else(tmp_path, prefix):
    source = tmp_path / "all.c"
    headers = [path.relative_to(prefix / "include") for path in (prefix / "include").rglob("*.h")]
    includes = "".join(f"#include <{path}>\n" for path in headers if "generated" not in path.parts)
    source.write_text(includes)
    flags = (*pkg_config(prefix, "--cflags"), "-std=c11", "-Wall", "-Werror")
    output("gcc", *flags, "-fsyntax-only", "-aux-info", tmp_path / "declared", source)
    lines = [line for line in (tmp_path / "declared").read_text().splitlines() if "/include/muster/" in line]
    names = {found[1] for line in lines if (found := re.search(r"\*/ extern .*?(\w+) \(", line))}
    names |= set(re.findall(r"extern const \w+ (\w+_(?:type|vocabulary));", output("gcc", *flags, "-E", source)))
    # A header may give a function's symbol another name, so the compiler is asked for the symbols.
    source.write_text(includes + f"const void *all[] = {{{', '.join(f'&{name}' for name in names)}}};")
    output("gcc", *flags, "-c", source, "-o", tmp_path / "all.o")
    declared = set(output("nm", "--undefined-only", "--format=just-symbols", tmp_path / "all.o").split())
    exported, of_environment = (
        set(output("nm", "-D", "--defined-only", "--format=just-symbols", prefix / path).split())
        for path in ("lib/libmuster.so", "libexec/muster/environment.so")
    )
    assert "muster_main" in exported and "muster_environment_main" in of_environment
    assert exported == declared - {"muster_environment_main"}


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
    assert offers("run", "--fast", "emp") == ["empty"]
    for command, folder in ("run", "scenarios"), ("study", "studies"), ("tournament", "leagues"):
        for path in WORLDS.glob(f"*/{folder}/*.yaml"):
            assert path.stem in offers(command, path.stem[:4])
    assert offers("run", "--record", "emp") == []
    muster.start_run("testbed")
    assert offers("kill", "--name", "test", "red-st") == ["red-steward"]
