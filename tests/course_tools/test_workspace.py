import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook

from course_tools.workspace import clear_export, export_data, record_digest, update_workspace
from tests.course_tools.book.sample_book import write_files


def export_notebook(directory, code):
    directory.mkdir(exist_ok=True)
    notebook = record_digest(new_notebook(cells=[new_code_cell(code)]))
    nbformat.write(notebook, directory / "lesson.ipynb")


@pytest.fixture
def outdated_copy(tmp_path):
    """A student's copy of a notebook of which a newer version has since been exported."""
    export_notebook(tmp_path / "export", "old")
    update_workspace(tmp_path / "workspace", tmp_path / "export")
    export_notebook(tmp_path / "export", "new")
    return tmp_path / "workspace/lesson.ipynb"


def test_executed_but_unedited_notebook_is_updated(outdated_copy, tmp_path):
    notebook = nbformat.read(outdated_copy, 4)
    notebook.cells[0].execution_count = 7
    nbformat.write(notebook, outdated_copy)
    assert update_workspace(outdated_copy.parent, tmp_path / "export") == []
    assert nbformat.read(outdated_copy, 4).cells[0].source == "new"


@pytest.mark.parametrize(
    "modify", [lambda text: text.replace('"old"', '"edit"'), lambda text: text[:50], lambda _: "[]"]
)
def test_edited_or_corrupt_notebook_is_preserved(outdated_copy, tmp_path, modify):
    outdated_copy.write_text(expected := modify(outdated_copy.read_text()))
    assert update_workspace(outdated_copy.parent, tmp_path / "export") == [outdated_copy]
    assert outdated_copy.read_text() == expected


def export_data_file(root, text):
    """Rebuild as the extension does, and return the paths of the files that were moved."""
    (root / "source.csv").write_text(text)
    moved_paths = clear_export(root / "export", root / "workspace")
    export_data({"data/x.csv": root / "source.csv"}, root / "export")
    return moved_paths


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["export", "update", "edit", "delete"]), max_size=12))
def test_data_file_is_updated_unless_it_was_edited(tmp_path_factory, actions):
    root = tmp_path_factory.mktemp("workspace")
    copy = root / "workspace/data/x.csv"
    copy.parent.mkdir(parents=True)
    exported_text = edited_text = None
    for index, action in enumerate(["export", *actions, "update"]):
        if action == "export":
            assert export_data_file(root, exported_text := f"version {index}") == []
        elif action == "edit":
            copy.write_text(edited_text := f"edit {index}")
        elif action == "delete":
            copy.unlink(missing_ok=True)
            edited_text = None
        else:
            edited_paths = update_workspace(root / "workspace", root / "export")
            assert edited_paths == ([copy] if edited_text else [])
            assert copy.read_text() == (edited_text or exported_text)


def test_data_file_edited_in_the_export_directory_is_moved(tmp_path):
    for text in ("first edit", "second edit"):
        export_data_file(tmp_path, "original")
        (tmp_path / "export/data/x.csv").write_text(text)
    assert export_data_file(tmp_path, "original") == [tmp_path / "workspace/x-edited-2.csv"]
    assert (tmp_path / "workspace/x-edited-1.csv").read_text() == "first edit"
    assert (tmp_path / "workspace/x-edited-2.csv").read_text() == "second edit"


@pytest.mark.parametrize("manifest", ["", "{", "7", "[1]"])
def test_corrupt_manifest_preserves_the_data_file(tmp_path, manifest):
    export_data_file(tmp_path, "new")
    write_files(tmp_path / "workspace", {"data/x.csv": "edit", ".data-files.json": manifest})
    update_workspace(tmp_path / "workspace", tmp_path / "export")
    assert (tmp_path / "workspace/data/x.csv").read_text() == "edit"
