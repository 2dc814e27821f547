import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def kinds_of_output(notebook):
    return [[sorted(output.get("data", ["text"])) for output in cell.get("outputs", [])] for cell in notebook.cells]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_runs_on_the_scripted_model_and_is_committed_with_its_outputs(path):
    committed = nbformat.read(path, as_version=4)
    ran = NotebookClient(nbformat.read(path, as_version=4), resources={"metadata": {"path": path.parent}}).execute()
    assert ran.cells[2].outputs[0].text.startswith("Using the scripted model")
    assert [bool(outputs) for outputs in kinds_of_output(ran)] == [
        bool(outputs) for outputs in kinds_of_output(committed)
    ]
