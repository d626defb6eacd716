"""Export each lesson and reference page as a notebook, with its data files beside it."""

import posixpath
import re
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import nbformat
from nbformat import NotebookNode, v4
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from course_tools import workspace
from course_tools.book.data import collect_exported_data, get_data_files
from course_tools.book.outputs.cells import COLLAPSED_KEY, create_cells, create_hidden_cell
from course_tools.book.targets import Target, connect_on_success
from course_tools.book.urls import get_notebook_path, get_site_url
from course_tools.distribution import NOTEBOOK_DIRECTORY, format_library_check

_KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
_DOWNLOAD_DATA_TEMPLATE = """

# Download any data file that is missing, as on Colab.
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

for data_path in map(Path, {paths!r}):
    if not data_path.exists():
        data_path.parent.mkdir(parents=True, exist_ok=True)
        with urlopen({url!r} + quote(data_path.as_posix())) as response:
            data_path.write_bytes(response.read())"""
_RUN_INSTRUCTION = (
    "**Choose Run → Run All Cells before you read.** Until then the sliders are still figures, "
    "and the exercises cannot use the lesson's variables."
)
_ANCHOR_PATTERN = re.compile(r'<a id="([^"]+)"></a>')
_NOTEBOOK_LINK_PATTERN = re.compile(r"\]\(([^\s():]+\.ipynb)#([^\s)]+)\)")
_MAX_CELL_ID_LENGTH = 64


def _resolve_link(site_url: str, docname: str, href: str) -> str | None:
    """Point a link at the published site if there is one, and otherwise at a sibling notebook."""
    url = urlsplit(href)
    if url.scheme or not url.path:
        return href
    if site_url:
        return urljoin(site_url + docname, href)
    linked_notebook = get_notebook_path(urljoin(docname, url.path).removesuffix(".html"))
    if linked_notebook is None:
        return None
    path = posixpath.relpath(linked_notebook, posixpath.dirname(get_notebook_path(docname) or ""))
    return f"{path}#{url.fragment}" if url.fragment else path


def _create_setup_cell(site_url: str, docname: str, data_paths: list[str]) -> NotebookNode:
    """The cell fetches the library and the data from the site, if they are missing."""
    source = format_library_check(site_url)
    if site_url and data_paths:
        directory_url = urljoin(f"{site_url}{get_notebook_path(docname)}", ".")
        source += _DOWNLOAD_DATA_TEMPLATE.format(paths=data_paths, url=directory_url)
    return create_hidden_cell(source)


def _index_anchors(cells: list[NotebookNode]) -> dict[str, int]:
    """Return the index of the cell at which a link to each anchor should open."""
    indices = {}
    heading_index = None  # of a heading that no text has followed yet
    collapsed_index, collapsed_level = None, 0
    for index, cell in enumerate(cells):
        if cell.cell_type != "markdown":
            continue
        level = len(cell.source) - len(cell.source.lstrip("#"))
        if level and (collapsed_index is None or level <= collapsed_level):
            collapsed_index = index if COLLAPSED_KEY in cell.metadata else None
            collapsed_level = level
        for match in _ANCHOR_PATTERN.finditer(cell.source):
            # A section's anchors lead the first text after its heading.
            is_leading = not _ANCHOR_PATTERN.sub("", cell.source[: match.start()]).strip()
            target_index = heading_index if is_leading and heading_index is not None else index
            # JupyterLab cannot scroll to a cell below a collapsed heading.
            indices[match[1]] = target_index if collapsed_index is None else collapsed_index
        heading_index = index if level else None
    return indices


def _assign_cell_ids(cells: list[NotebookNode]) -> None:
    """Name a cell after an anchor, so that links still find it in a student's older copy."""
    anchors = {index: anchor for anchor, index in reversed(_index_anchors(cells).items())}
    used_ids = set()
    for index, cell in enumerate(cells):
        cell_id = re.sub(r"[^\w-]", "-", anchors.get(index, ""), flags=re.ASCII)
        cell_id = cell_id[:_MAX_CELL_ID_LENGTH]
        if not cell_id or cell_id in used_ids:
            cell_id = f"cell-{index}"
        used_ids.add(cell_id)
        cell.id = cell.metadata["id"] = cell_id  # Colab reads the id from the metadata


def _create_notebook(app: Sphinx, docname: str, html: str) -> NotebookNode:
    site_url = get_site_url(app.config)
    executed_cells = []
    if 'class="cell ' in html:
        path = Path(app.env.mystnb_config.output_folder, f"{docname}.ipynb")  # type: ignore[attr-defined]
        executed_cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    cells = create_cells(html, executed_cells, partial(_resolve_link, site_url, docname))
    if code_indices := [index for index, cell in enumerate(cells) if cell.cell_type == "code"]:
        data_paths = list(get_data_files(app.env, docname))
        cells.insert(code_indices[0], _create_setup_cell(site_url, docname, data_paths))
        cells.insert(1, v4.new_markdown_cell(_RUN_INSTRUCTION))
    _assign_cell_ids(cells)
    collapsed_ids = [cell.id for cell in cells if COLLAPSED_KEY in cell.metadata]
    metadata = {"kernelspec": _KERNELSPEC, "colab": {"collapsed_sections": collapsed_ids}}
    return workspace.record_digest(v4.new_notebook(cells=cells, metadata=metadata))


def _export_notebook(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    if doctree is not None and (path := get_notebook_path(docname)):
        destination = Path(app.outdir, path)
        destination.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(_create_notebook(app, docname, context["body"]), destination)


def _link_to_cells(app: Sphinx) -> None:
    """Replace anchors by cell IDs in links between notebooks, once every target is written.

    When JupyterLab opens a notebook it scrolls to a cell ID, but not to an anchor.
    """
    paths = [path for path in map(get_notebook_path, app.env.found_docs) if path]
    notebooks = {path: nbformat.read(Path(app.outdir, path), 4) for path in paths}
    fragments = {
        (path, anchor): f"cell-id={notebook.cells[index].id}"
        for path, notebook in notebooks.items()
        for anchor, index in _index_anchors(notebook.cells).items()
    }

    def replace_fragment(path: str, link: re.Match[str]) -> str:
        target = urljoin(path, link[1]), unquote(link[2])
        return f"]({link[1]}#{fragments.get(target, link[2])})"

    for path, notebook in notebooks.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = _NOTEBOOK_LINK_PATTERN.sub(
                    partial(replace_fragment, path), cell.source
                )
        nbformat.write(workspace.record_digest(notebook), Path(app.outdir, path))


def _export_data(app: Sphinx) -> None:
    workspace.export_data(collect_exported_data(app.env), Path(app.outdir, NOTEBOOK_DIRECTORY))


def _clear_previous_export(app: Sphinx) -> None:
    export_directory = Path(app.outdir, NOTEBOOK_DIRECTORY)
    for path in workspace.clear_export(export_directory, Path(app.srcdir, workspace.DIRECTORY)):
        getLogger(__name__).info("Moved an edited file from the build directory to %s", path)


def register(app: Sphinx) -> None:
    """Connect the export of the notebooks and their data to an HTML build."""
    # Edited notebooks must be moved before a build without solutions clears the directory.
    app.connect("builder-inited", _clear_previous_export, priority=100)
    app.connect("html-page-context", _export_notebook)
    for handler in (_link_to_cells, _export_data):
        connect_on_success(app, Target.HTML, handler)
