"""A study keeps to one version of its programs."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import BUILD, until
from studies import (
    await_gate,
    contents,
    gate_shut,
    reported,
    stored,
    wrapped,
    write_agent,
    write_edited_study,
    write_own_study,
    write_study,
)

REPORT = 'turn.report("y", turn.config.own_settings["x"] * {})'


def check_is_covered(muster, study, path, **options):
    """An edit is refused by the file's name and costs nothing, and undoing it resumes the study."""
    before, saved = contents(muster.folder / "out"), path.read_bytes()
    times = path.stat().st_atime_ns, path.stat().st_mtime_ns
    path.write_bytes(saved + b"\n")
    os.utime(path, ns=times)
    for more in [], ["--rerun", 1]:
        assert f"{path.name} has changed" in muster("study", study, "--out", "out", *more, status=2, **options).stderr
    assert contents(muster.folder / "out") == before
    path.write_bytes(saved)
    assert muster.json("study", study, "--out", "out", **options)["resumed"] == 2


def write_files(muster, files):
    for name, text in files.items():
        (muster.folder / name).parent.mkdir(parents=True, exist_ok=True)
        muster.write(name, text).chmod(0o755)


@pytest.mark.unsanitized
def test_every_way_to_a_project_s_code_is_covered_and_nothing_else(muster):
    files = {
        "project/start.sh": '#!/bin/sh\n. ./for_sh\nexec bash inner.sh "$@"\n',
        "project/for_sh": "",
        "project/for_bash": "",
        "project/inner.sh": f'source for_bash\nexec {sys.executable} agent.py "$@"\n',
        "project/weights.txt": "1",
        "project/bias.txt": "0",
        "project/early.py": "import indirect",
        "project/indirect.py": "",
        "project/kit/__init__.py": "",
        "project/kit/lazy.py": "FACTOR = 10",
        "project/script.py": "",
        "beside/far.py": "",
    }
    write_files(muster, files)
    head = "import early, runpy, sys\nrunpy.run_path('script.py')\nsys.path.append('../beside')\nimport far"
    write_agent(muster, "from kit import lazy\n" + REPORT.format("lazy.FACTOR"), "project/agent.py", head)
    study = write_own_study(muster, ["./start.sh", "weights.txt", "--bias=bias.txt"], "project")
    muster("study", study, "--out", "out")
    assert reported(muster.folder / "out") == [10, 20]
    for name in [*files, "project/agent.py"]:
        check_is_covered(muster, study, muster.folder / name)
    write_files(muster, {"project/notes.md": "a thought", "project/analysis.py": "", "project/kit/unused.py": ""})
    assert muster.json("study", study, "--out", "out")["resumed"] == 2
    (muster.folder / "project/indirect.py").unlink()
    assert "indirect.py has gone" in muster("study", study, "--out", "out", status=2).stderr


@pytest.mark.parametrize("cache", ["__pycache__", "prefix"])
@pytest.mark.unsanitized
def test_python_s_cache_neither_hides_an_edit_nor_counts_as_one(muster, cache):
    muster.env.pop("PYTHONDONTWRITEBYTECODE", None)
    muster.env.pop("PYTHONPYCACHEPREFIX", None)
    if cache == "prefix":
        muster.env["PYTHONPYCACHEPREFIX"] = str(muster.folder / cache)
    tuning = muster.write("tuning.py", "FACTOR = 10\n")
    write_agent(muster, REPORT.format("tuning.FACTOR"), head="import sys, tuning\nsys.dont_write_bytecode = True")
    study = write_own_study(muster)
    muster("study", study, "--out", "out")
    assert list(muster.folder.glob(f"{cache}/**/tuning.*"))
    times = tuning.stat().st_atime_ns, tuning.stat().st_mtime_ns
    tuning.write_text("FACTOR = 30\n")
    os.utime(tuning, ns=times)
    assert "another --out" in muster("study", study, "--out", "out", status=2).stderr
    muster("study", study, "--out", "new")
    assert (reported(muster.folder / "out"), reported(muster.folder / "new")) == ([10, 20], [30, 60])
    shutil.rmtree(muster.folder / cache)
    assert muster.json("study", study, "--out", "new")["resumed"] == 2


def test_a_copied_project_resumes_and_answers_for_its_own_files(muster):
    write_files(muster, {"fixed/lab.py": "", "first/tuning.py": "FACTOR = 10"})
    head = f"import sys\nsys.path.append({str(muster.folder / 'fixed')!r})\nimport lab, tuning"
    write_agent(muster, REPORT.format("tuning.FACTOR"), "first/agent.py", head)
    write_own_study(muster, folder="first", set={"agents.a.command": [sys.executable, "agent.py"]})
    muster("study", "first/study.yaml", "--out", "out")
    copy = shutil.copytree(muster.folder / "first", muster.folder / "far/away", copy_function=shutil.copy)
    muster.write("first/tuning.py", "FACTOR = 0")
    (muster.folder / "out/runs/2.json").unlink()
    assert muster.json("study", copy / "study.yaml", "--out", "out")["resumed"] == 1
    assert reported(muster.folder / "out") == [10, 20]
    check_is_covered(muster, copy / "study.yaml", copy / "tuning.py")
    check_is_covered(muster, copy / "study.yaml", muster.folder / "fixed/lab.py")


@pytest.mark.unsanitized
def test_what_a_copy_lacks_is_not_made_up_for_by_the_original(muster):
    modules = ["first/helper.py", "first/kit/__init__.py", "beside/far.py"]
    write_files(muster, {f"old/{name}": "" for name in [*modules, "first/studies/notes"]})
    head = "import os, sys\nsys.path.append(os.path.abspath('../beside'))\nimport helper, kit, far"
    write_agent(muster, REPORT.format(1), "old/first/agent.py", head)
    study = write_own_study(muster, folder="old/first", scenario="../scenario.yaml")
    study.rename(muster.folder / "old/first/studies/study.yaml")
    muster("study", "old/first/studies/study.yaml", "--out", "out")
    copy = shutil.copytree(muster.folder / "old", muster.folder / "new")
    words = "study", copy / "first/studies/study.yaml", "--out", "out"
    for name, gone in zip(modules, ["first/helper.py", "first/kit", "beside/far.py"], strict=True):
        (copy / gone).rename(copy / "aside")
        assert f"new/{name} has gone" in muster(*words, status=2).stderr
        (copy / "aside").rename(copy / gone)
    assert muster.json(*words)["resumed"] == 2


@pytest.mark.parametrize("sign", ["pyvenv.cfg", "conda-meta/history"])
@pytest.mark.unsanitized
def test_an_environment_in_an_agent_s_folder_leaves_its_code_covered(muster, sign):
    installed = ["code/bin/activate", "code/lib/python3/site-packages/theirs.py"]
    write_files(muster, dict.fromkeys([*installed, f"code/{sign}", "code/library/own.py"], ""))
    head = "import sys\nsys.path.append('code/lib/python3/site-packages')\nimport theirs, library.own"
    write_agent(muster, REPORT.format(1), "code/agent.py", head)
    study = write_own_study(muster, ["sh", "-c", f". code/bin/activate; exec {sys.executable} code/agent.py"])
    muster("study", study, "--out", "out")
    write_files(muster, dict.fromkeys(installed, "# upgraded"))
    for name in "agent.py", "library/own.py":
        check_is_covered(muster, study, muster.folder / "code" / name)


def test_a_module_that_appears_where_an_import_looked_is_a_change(muster):
    write_files(muster, {"first/helper.py": "", "first/kit/__init__.py": "", "first/later/far.py": ""})
    head = """import colorsys, contextlib, importlib, sys, helper
sys.path.append("later")
import far
for name in "local_settings", "kit.extra", "bare.module":
    with contextlib.suppress(ImportError):
        importlib.import_module(name)"""
    write_agent(muster, REPORT.format(1), "first/agent.py", head)
    write_own_study(muster, folder="first")
    muster("study", "first/study.yaml", "--out", "out")
    copy = shutil.copytree(muster.folder / "first", muster.folder / "copy")
    words = "study", copy / "study.yaml", "--out", "out"
    for name in "local_settings.py", "kit/extra.py", "colorsys.py", "far.py", "helper/__init__.py":
        write_files(muster, {f"copy/{name}": ""})
        assert f"copy/{name} has appeared" in muster(*words, status=2).stderr
        (copy / name).unlink()
    write_files(muster, dict.fromkeys(["copy/later/helper.py", "copy/kit.py", "copy/colorsys/notes"], ""))
    assert muster.json(*words)["resumed"] == 2
    write_files(muster, {"copy/bare/module.py": ""})
    assert "copy/bare/. has appeared" in muster(*words, status=2).stderr


@pytest.mark.unsanitized
def test_a_module_that_appears_during_the_first_run_has_it_done_again(muster):
    head = "try:\n    from made import K\nexcept ImportError:\n    K = 1\n    open('made.py', 'w').write('K = 10')"
    write_agent(muster, REPORT.format("K"), head=head)
    muster("study", write_own_study(muster), "--out", "out", "--jobs", 1)
    assert reported(muster.folder / "out") == [10, 20]


@pytest.mark.unsanitized
def test_a_search_path_that_leads_to_another_version_is_a_change(muster):
    write_files(muster, {"v1/tuning.py": "FACTOR = 10", "v2/tuning.py": "FACTOR = 30"})
    write_agent(muster, REPORT.format("tuning.FACTOR"), head="import tuning")
    words = "study", write_own_study(muster), "--out", "out"
    muster(*words, env={**muster.env, "PYTHONPATH": str(muster.folder / "v1")})
    done = muster(*words, env={**muster.env, "PYTHONPATH": str(muster.folder / "v2")}, status=2)
    assert "v2/tuning.py has changed" in done.stderr


def test_a_wrapped_c_agent_and_its_libraries_are_covered(muster):
    runner = BUILD / "libexec/muster/testbed/runner"
    files = {
        "linked.c": "int linked(void) { return 0; }",
        "opened.c": "int opened;",
        "static.c": "int main(void) { return 0; }",
        "agent.c": "#include <dlfcn.h>\n#include <unistd.h>\nint linked(void);\nint main(int count, char **words) {"
        f'return linked() || !dlopen("./opened.so", RTLD_NOW) || execv("{runner}", words); }}',
    }
    write_files(muster, files)
    builds = "cc -shared -fPIC linked.c -o liblinked.so && cc -shared -fPIC opened.c -o opened.so && "
    builds += "cc -static static.c -o static && "
    subprocess.run(
        builds + "cc agent.c -L. -llinked -ldl '-Wl,-rpath,$ORIGIN' -o agent", shell=True, cwd=muster.folder, check=True
    )
    fixed = {
        "agents.runner.command": ["sh", "-c", "./static && ./agent"],
        "agents.runner.folder": ".",
    }
    study = write_study(muster, set=fixed)
    muster("study", study, "--out", "out")
    for name in "agent", "static", "liblinked.so", "opened.so":
        check_is_covered(muster, study, muster.folder / name)


@pytest.mark.unsanitized
def test_the_shipped_roles_and_the_environment_are_covered(muster):
    home = muster.folder / "muster"
    for part in "bin/muster", *(f"libexec/muster/{name}" for name in ("study", "loaded-audit.so", "environment")):
        (home / part).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(BUILD / part, home / part)
    shutil.copytree(BUILD / "libexec/muster/testbed", home / "libexec/muster/testbed")
    (home / "share").symlink_to(BUILD / "share")
    study = write_study(muster)
    muster("study", study, "--out", "out")
    for name in "environment", "testbed/runner", "testbed/world.so":
        check_is_covered(muster, study, home / "libexec/muster" / name, executable=home / "bin/muster")


def test_an_edit_during_a_study_ends_it_and_stores_nothing_of_it(muster):
    study, out = write_edited_study(muster), muster.folder / "out"
    with gate_shut(muster):
        first = muster.start("study", study, "--out", out, "--jobs", 1)
        await_gate(muster, out)
        muster.write("tuning.py", "FACTOR = 30\n")
    assert "tuning.py has changed" in first.finish(2).stderr
    assert list(stored(out)) == ["1.json"]
    muster.write("tuning.py", "FACTOR = 10\n")
    assert muster.json("study", study, "--out", out)["resumed"] == 1
    assert reported(out) == [10, 20]


@pytest.mark.unsanitized
def test_a_first_run_is_not_taken_for_one_of_an_edit_that_it_never_saw(muster):
    write_edited_study(muster)
    study = write_own_study(muster, factors={"x": {"path": "agents.a.settings.x", "levels": [2, 1]}})
    with gate_shut(muster):
        first = muster.start("study", study, "--out", "out", "--jobs", 1)
        until((muster.folder / "waiting").exists, "a run is at the gate")
        muster.write("tuning.py", "FACTOR = 30\n")
    assert "tuning.py changed while the run was using it" in first.finish().stderr
    assert reported(muster.folder / "out") == [60, 30]


@pytest.mark.unsanitized
def test_code_that_only_failed_runs_have_used_can_be_mended(muster):
    muster.write("second.py", "FACTOR = 1 / 0")
    turn = 'if turn.config.own_settings["x"] == 2:\n    import second\n' + REPORT.format(1)
    write_agent(muster, turn)
    study = write_own_study(muster)
    muster("study", study, "--out", "out", status=1)
    muster.write("second.py", "FACTOR = 1")
    assert muster.json("study", study, "--out", "out")["resumed"] == 1


@pytest.mark.parametrize("exists", [False, True])
def test_a_file_that_a_command_names_and_writes_is_no_edit(muster, exists):
    log = muster.write("log.txt", "") if exists else muster.folder / "log.txt"
    command = wrapped('echo started >> "$1"')["agents.runner.command"]
    study = write_study(muster, set={"agents.runner.command": [*command, str(log), "/dev/stderr"]})
    assert "log.txt is taken for an output" in muster("study", study, "--out", "out").stderr
    log.write_text("")
    assert muster.json("study", study, "--out", "out")["resumed"] == 2


@pytest.mark.unsanitized
def test_a_wrapper_may_write_the_same_code_in_every_run(muster):
    write_agent(muster, REPORT.format(10), "agent.txt")
    study = write_own_study(muster, ["sh", "-c", f"cp agent.txt agent.py; exec {sys.executable} agent.py"])
    muster("study", study, "--out", "out", "--jobs", 1)
    assert reported(muster.folder / "out") == [10, 20]
    check_is_covered(muster, study, muster.folder / "agent.txt")


def test_a_named_file_that_appears_later_and_a_lost_list_are_noticed(muster):
    write_agent(muster, REPORT.format(1))
    words = "study", write_own_study(muster, [sys.executable, "agent.py", "tuning.txt"]), "--out", "out"
    muster(*words)
    tuning = muster.write("tuning.txt", "3")
    assert "tuning.txt has come into use" in muster(*words, status=2).stderr
    tuning.unlink()
    muster(*words)
    (muster.folder / "out/sources.json").unlink()
    assert "has lost its sources.json" in muster(*words, status=2).stderr
