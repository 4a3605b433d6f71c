"""The notebooks run, and are committed with their outputs. As a script, this refreshes those outputs."""

import tempfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))


def executed(path, folder):
    notebook = nbformat.read(path, as_version=4)
    return NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": folder}}).execute()


def outputs(notebook):
    return [
        [(out.output_type, out.get("name"), sorted(out.get("data", ()))) for out in cell.get("outputs", ())]
        for cell in notebook.cells
    ]


def exact_texts(notebook):
    return [
        out.data["text/plain"]
        for cell in notebook.cells
        for out in cell.get("outputs", ())
        if "text/latex" in out.get("data", ())
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_what_was_committed(path, tmp_path):
    fresh, committed = executed(path, tmp_path), nbformat.read(path, as_version=4)
    assert exact_texts(fresh) == exact_texts(committed)
    for new, old in zip(outputs(fresh), outputs(committed), strict=True):
        # Messages such as a progress bar depend on the machine.
        assert {str(kind) for kind in new if kind[1] != "stderr"} == set(map(str, old))


if __name__ == "__main__":
    for path in NOTEBOOKS:
        with tempfile.TemporaryDirectory() as folder:
            nbformat.write(executed(path, folder), path)
