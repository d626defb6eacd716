"""Keep a student's copy of the notebooks and their data up to date without overwriting an edit.

A notebook stores its own digest. A data file's digest is in the manifest of its directory tree.
"""

import hashlib
import json
import shutil
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_tools.files import copy_file, hash_file

DIRECTORY = "notebooks"
_MANIFEST_NAME = ".data-files.json"


def _read_manifest(directory: Path) -> dict[str, str]:
    """Return the digest that each data file had when it was copied into the directory."""
    try:
        return dict(json.loads((directory / _MANIFEST_NAME).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # every existing data file then counts as edited


def _write_manifest(directory: Path, digests: dict[str, str]) -> None:
    if digests:
        (directory / _MANIFEST_NAME).write_text(json.dumps(digests, indent=1), encoding="utf-8")


def export_data(sources: dict[str, Path], export_directory: Path) -> None:
    """Copy data files beside the exported notebooks, and record their digests.

    Parameters
    ----------
    sources : dict of str to Path
        The source file for each POSIX path relative to `export_directory`.
    export_directory : Path
        The directory of the built site's notebooks.
    """
    for name, source in sources.items():
        copy_file(source, export_directory / name)
    digests = {name: hash_file(export_directory / name) for name in sources}
    _write_manifest(export_directory, digests)


def find_exported_files(export_directory: Path) -> list[Path]:
    """Find the notebooks, excluding Jupyter's checkpoints, and the data files.

    Parameters
    ----------
    export_directory : Path
        The directory of the built site's notebooks, which need not exist.

    Returns
    -------
    list of Path
        The files in sorted order.
    """
    checkpoints = set(export_directory.rglob(".ipynb_checkpoints/*"))
    notebooks = set(export_directory.rglob("*.ipynb")) - checkpoints
    data_files = {export_directory / name for name in _read_manifest(export_directory)}
    return sorted(filter(Path.is_file, notebooks | data_files))


def _hash_cell_sources(notebook: NotebookNode) -> str:
    sources = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


def record_digest(notebook: NotebookNode) -> NotebookNode:
    """Store a hash of the cell sources, which distinguishes an edit from an older version.

    Parameters
    ----------
    notebook : NotebookNode
        The notebook, whose metadata is modified in place.

    Returns
    -------
    NotebookNode
        The same notebook.
    """
    notebook.metadata["lectures"] = {"digest": _hash_cell_sources(notebook)}
    return notebook


def _is_edited(path: Path, data_digests: list[str | None]) -> bool:
    """Return whether a data file matches none of `data_digests`, or a notebook's source changed.

    Running a notebook does not edit it.
    """
    if path.suffix != ".ipynb":
        return not path.is_file() or hash_file(path) not in data_digests
    try:
        notebook = nbformat.read(path, 4)
        return notebook.metadata["lectures"]["digest"] != _hash_cell_sources(notebook)
    except (ValueError, KeyError, AttributeError, nbformat.ValidationError):
        return True  # corrupt, or not exported by the build: unsafe to overwrite


def update_workspace(workspace: Path, export_directory: Path) -> list[Path]:
    """Copy the exported notebooks and data files into a workspace, except over an edited copy.

    Parameters
    ----------
    workspace : Path
        The student's directory, which is created if necessary.
    export_directory : Path
        The directory of the built site's notebooks.

    Returns
    -------
    list of Path
        The edited copies, which were left unchanged.
    """
    exported_digests, copied_digests = _read_manifest(export_directory), _read_manifest(workspace)
    edited_paths = []
    for path in find_exported_files(export_directory):
        name = path.relative_to(export_directory).as_posix()
        destination = workspace / name
        known_digests = [copied_digests.get(name), exported_digests.get(name)]
        if destination.exists() and _is_edited(destination, known_digests):
            edited_paths.append(destination)
        else:
            copy_file(path, destination)
            if name in exported_digests:
                # A file edited in the export directory then counts as edited here too.
                copied_digests[name] = exported_digests[name]
    _write_manifest(workspace, copied_digests)
    return edited_paths


def clear_export(export_directory: Path, workspace: Path) -> list[Path]:
    """Delete the exported files, but move any that was edited in place to the workspace.

    Parameters
    ----------
    export_directory : Path
        The directory of the built site's notebooks.
    workspace : Path
        The student's directory, in which no file is overwritten.

    Returns
    -------
    list of Path
        The new paths of the edited files.
    """
    moved_paths = []
    digests = _read_manifest(export_directory)
    for path in find_exported_files(export_directory):
        if _is_edited(path, [digests.get(path.relative_to(export_directory).as_posix())]):
            candidates = (workspace / f"{path.stem}-edited-{n}{path.suffix}" for n in count(1))
            destination = next(candidate for candidate in candidates if not candidate.exists())
            workspace.mkdir(exist_ok=True)
            moved_paths.append(Path(shutil.move(path, destination)))
        else:
            path.unlink()
    (export_directory / _MANIFEST_NAME).unlink(missing_ok=True)
    return moved_paths
