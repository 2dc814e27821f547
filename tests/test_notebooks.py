import sys

import nbformat
import pytest
from conftest import ROOT
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient
from traitlets.config import Config

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
EDIT = 'waiting.edit({"path": "list.txt", "content": "oat milk"})'


def has_outputs(notebook):
    return [bool(cell.get("outputs")) for cell in notebook.cells]


@pytest.mark.service
@pytest.mark.filterwarnings("ignore:Proactor event loop")  # on Windows, pyzmq tells of a thread that it adds
def test_notebook_runs_in_a_kernel():
    path = NOTEBOOKS[0]
    ran = NotebookClient(nbformat.read(path, as_version=4), resources={"metadata": {"path": path.parent}}).execute()
    assert ran.cells[2].outputs[0].text.startswith("Using the scripted model")
    assert has_outputs(ran) == has_outputs(nbformat.read(path, as_version=4))


@pytest.fixture
def run_cell(monkeypatch, tmp_path):
    """The value of a cell, in this process: a kernel for each notebook would double the suite's time."""
    monkeypatch.chdir(ROOT / "notebooks")
    monkeypatch.syspath_prepend(ROOT / "notebooks")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))

    def run(source):
        outcome = shell.run_cell(source)
        outcome.raise_error()
        return outcome.result

    return run


def code_of(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_cell_can_be_run_again_and_is_committed_with_its_output(path, run_cell):
    for cell in code_of(path):
        first, second = run_cell(cell.source), run_cell(cell.source)
        assert (type(first), getattr(first, "answer", None)) == (type(second), getattr(second, "answer", None))
        assert "only a script" not in repr(second)
        assert cell.outputs or second is None


@pytest.mark.parametrize(
    ("choice", "answer", "files"),
    [
        (EDIT, "I saved the file.", {"list.txt": "oat milk"}),
        ("waiting.approve()", "I saved the file.", {"list.txt": "milk"}),
        ('waiting.reject("no")', "I left it unwritten.", {}),
    ],
)
def test_each_choice_that_the_text_invites_gets_an_answer_that_fits(choice, answer, files, run_cell):
    sources = [cell.source for cell in code_of(ROOT / "notebooks/4-approve.ipynb")]
    at = next(at for at, source in enumerate(sources) if EDIT in source)
    values = [run_cell(source.replace(EDIT, choice)) for source in sources]
    assert (values[at].answer, values[at].notes, values[at + 1], values[at + 2]) == (answer, [], files, {})
