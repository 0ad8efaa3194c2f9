"""The notebook runs from top to bottom in a real kernel."""

import json
import statistics
import sys
from pathlib import Path

import pytest
from harness import PATIENCE_S, PYTHON_PATH

pytestmark = [pytest.mark.notebook, pytest.mark.unsanitized]

NOTEBOOK = Path(__file__).parents[1] / "epidemic.ipynb"
MODEL_CELLS = 3

REPORT = """
import json
print(json.dumps({"digest": sim.digest, "rows": rows, "peaks": sick.max().to_dict(), "theory": list(theory.items())}))
"""

LONG_RUN = """
import os, signal, muster.progress
muster.progress.QUIET_SECONDS = 0
show = muster.progress.Progress.show
def show_and_interrupt(self, tick):
    show(self, tick)
    os.kill(os.getpid(), signal.SIGINT)
muster.progress.Progress.show = show_and_interrupt
sim = muster.Simulation(Town, changes={"settings.sick_days": 10**9})
sim.run()
"""


def code_of(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]


@pytest.fixture
def sources():
    return code_of(json.loads(NOTEBOOK.read_text()))


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Runs cells, and returns the outputs of each."""
    import nbclient
    import nbformat
    from traitlets.config import Config

    monkeypatch.setenv("PYTHONPATH", str(PYTHON_PATH))
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "MPLCONFIGDIR"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.chdir(tmp_path)

    def run(sources, **options):
        book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
        config = Config({"KernelManager": {"transport": "ipc", "ip": "kernel"}})
        patience = {"timeout": PATIENCE_S, "startup_timeout": PATIENCE_S}
        nbclient.NotebookClient(book, kernel_name="python3", config=config, **patience, **options).execute()
        return [cell.outputs for cell in book.cells]

    return run


def test_the_notebook_agrees_with_theory_and_with_the_command(muster, sources, execute):
    assert not any(cell.get("outputs") for cell in json.loads(NOTEBOOK.read_text())["cells"])
    *outputs, (report,) = execute([*sources, REPORT])
    shown = [output for cell in outputs for output in cell]
    assert [output for output in shown if output.output_type == "stream"] == []
    kinds = [kind for output in shown for kind in output.data]
    assert [kinds.count(kind) for kind in ("image/svg+xml", "text/html", "image/png")] == [1, 3, 2]
    (picture,) = (output.data["image/svg+xml"] for output in shown if "image/svg+xml" in output.data)
    assert ">sick<" in picture and ">well<" in picture

    found = json.loads(report.text)
    assert found["peaks"]["isolation from day 4"] < found["peaks"]["no isolation"] / 2
    # The roots of z = 1 - 0.98 exp(-3 (1 - isolation) z), by Lambert's W. Near the threshold, runs scatter widely.
    for isolation, root, tolerance in [(0, 0.942, 0.03), (0.2, 0.882, 0.04), (0.4, 0.742, 0.08), (0.8, 0.048, 0.03)]:
        mean = statistics.mean(row["infected"] for row in found["rows"] if row["isolation"] == isolation)
        assert mean == pytest.approx(root, abs=tolerance)
        assert dict(found["theory"])[isolation] == pytest.approx(root, abs=0.001)

    muster.env["MUSTER_PYTHON"] = sys.executable
    model = muster.write("epidemic.py", "\n".join(sources[:MODEL_CELLS]))
    assert muster.json("run", model, "--fast", "--seed", 1)["digest"] == found["digest"]


def test_a_kernel_shows_progress_takes_an_interrupt_and_names_the_cell_at_fault(sources, execute):
    model = sources[:MODEL_CELLS]
    misspelt = model[-1].replace("settings.contagion", "settings.contagon")
    line = next(number for number, text in enumerate(misspelt.split("\n"), 1) if "contagon" in text)
    *_, long_run, goes_on, _, (refusal,) = execute(
        [*model, LONG_RUN, "tick = sim.tick; sim.step(); sim.tick - tick", misspelt, "muster.Simulation(Town)"],
        allow_errors=True,
    )
    assert [output.get("ename", output.output_type) for output in long_run] == ["display_data", "KeyboardInterrupt"]
    assert goes_on[-1].data["text/plain"] == "1"
    assert refusal.evalue == f'Cell In[6]:{line}: there is no setting "contagon" (did you mean "contagion"?)'
