"""Divide a built page into notebook cells."""

import json
import re
from collections.abc import Callable

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode, v4

from course_tools.book.lessons import OPTIONAL_PREFIX
from course_tools.book.outputs.markdown import convert_element, parse_page
from lectures_lib.plotting import BOOK_MIME_TYPE

COLLAPSED_KEY = "jp-MarkdownHeadingCollapsed"
_CHECK_TEMPLATE = """\
# Run this cell to check your answer.
from lectures_lib.homework.exercise import check_exercise

check_exercise(globals(), {check!r})"""
# A marker ends a Markdown cell. Its digits, if any, are the index of a cell to insert there.
_MARKER_PATTERN = re.compile(r"\0(\d*)\0")
# A fenced block matches first, so that a comment inside one is not parsed as a heading.
_FENCE_OR_HEADING_PATTERN = re.compile(r"^```.*?^```$|^(#{1,4} [^\n]*)", re.MULTILINE | re.DOTALL)
_CODE_TITLE_PATTERN = re.compile(r"·.*\bcode\b")
# Each of these starts a cell, because a link from another notebook can only point at a cell.
_LINK_TARGET_SELECTOR = (
    ":is(section, .section-body) > :is(div[id], p[id], span[id], dl), "
    ":is(section, .section-body) > dl > dt[id]"
)


def create_hidden_cell(source: str) -> NotebookNode:
    """Create a code cell of which JupyterLab shows only the first line.

    Parameters
    ----------
    source : str
        The code.

    Returns
    -------
    NotebookNode
    """
    return v4.new_code_cell(source, metadata={"jupyter": {"source_hidden": True}})


def _copy_code_cell(executed: NotebookNode) -> NotebookNode:
    """Copy a cell with its outputs, so that the notebook is readable before it is run."""
    is_hidden = "hide-input" in executed.metadata.get("tags", [])
    cell = (create_hidden_cell if is_hidden else v4.new_code_cell)(executed.source)
    cell.update(outputs=executed.outputs, execution_count=executed.execution_count)
    for output in cell.outputs:
        output.get("data", {}).pop(BOOK_MIME_TYPE, None)
    return cell


def _split_at_headings(markdown: str) -> list[NotebookNode]:
    """Give each heading a cell of its own, since Jupyter collapses whole cells."""
    delimited = _FENCE_OR_HEADING_PATTERN.sub(
        lambda match: f"\0{match[1]}\0" if match[1] else match[0], markdown
    )
    cells = [v4.new_markdown_cell(text.strip()) for text in delimited.split("\0") if text.strip()]
    for cell in cells:
        if re.match(f"#+ {OPTIONAL_PREFIX}", cell.source):
            cell.metadata[COLLAPSED_KEY] = True
    return cells


class _PageSplitter:
    """Replace elements by markers, so that the rest of the page converts as one text."""

    def __init__(self, page: BeautifulSoup, resolve_link: Callable[[str], str | None]) -> None:
        self.page, self.resolve_link = page, resolve_link
        self.marked_cells: list[NotebookNode] = []

    def create_marker(self, *cells: NotebookNode) -> Tag:
        indices = range(len(self.marked_cells), len(self.marked_cells) + len(cells))
        self.marked_cells += cells
        return self.page.new_tag("p", string="".join(f"\0{i}\0" for i in indices) or "\0\0")

    def replace_code_cells(self, executed_cells: list[NotebookNode]) -> None:
        attachments: dict[str, dict[str, str]] = {}
        for element, cell in zip(self.page.select("div.cell"), executed_cells, strict=True):
            if element.find_parent("details", class_="solution"):
                attachments |= self.inline_code_cell(element, cell)
            else:
                element.replace_with(self.create_marker(_copy_code_cell(cell)))
        # JupyterLab expands a collapsed heading when the cursor enters it, but not <details>.
        for solution in self.page.select("details.solution"):
            names = [str(image["src"]).removeprefix("attachment:") for image in solution("img")]
            marker = self.page.new_tag("div")
            cell = v4.new_markdown_cell(convert_element(solution.wrap(marker), self.resolve_link))
            if used := {name: attachments[name] for name in names if name in attachments}:
                cell.attachments = used
            marker.replace_with(self.create_marker(cell))

    def inline_code_cell(self, element: Tag, cell: NotebookNode) -> dict[str, dict[str, str]]:
        """Fill `element` with the cell's source and outputs, and return its figures by name."""
        attachments = {}
        element.attrs.clear()
        element.append(self.page.new_tag("pre", string=cell.source))
        for index, output in enumerate(cell.outputs):
            data = output.get("data") or {"text/plain": output.get("text", "")}
            if "image/png" in data:
                name = f"figure-{cell.execution_count}-{index}.png"
                attachments[name] = {"image/png": data["image/png"]}
                alt = output.metadata.get("image/png", {}).get("alt", "")
                element.append(self.page.new_tag("img", src=f"attachment:{name}", alt=alt))
            elif text := data.get("text/plain"):
                element.append(self.page.new_tag("pre", string=text, lang="text"))
        return attachments

    def insert_exercise_cells(self) -> None:
        for exercise in self.page.select("div.exercise"):
            scripts = exercise.select('.code-exercise script[type="application/json"]')
            for script in scripts:
                payload = json.loads(script.get_text())
                starter = v4.new_code_cell(payload["starter"])
                check = create_hidden_cell(_CHECK_TEMPLATE.format(check=payload["check"]))
                if container := script.find_parent(class_="code-exercise"):
                    container.replace_with(self.create_marker(starter, check))
            title = exercise.select_one(".admonition-title")
            if not scripts and title and _CODE_TITLE_PATTERN.search(title.get_text()):
                hint = exercise.select_one("details:last-child")
                (hint.insert_before if hint else exercise.append)(
                    self.create_marker(v4.new_code_cell())
                )

    def split_at_link_targets(self) -> None:
        for element in self.page.select(_LINK_TARGET_SELECTOR):
            # A break inside a box or a collapsed proof would separate it from its end.
            if not element.css.closest(":is(.admonition, details:not(.section-body)) *"):
                element.insert_before(self.create_marker())

    def list_cells(self) -> list[NotebookNode]:
        first_text, *parts = _MARKER_PATTERN.split(convert_element(self.page, self.resolve_link))
        cells = _split_at_headings(first_text)
        for index, text in zip(parts[::2], parts[1::2], strict=True):
            cells += [self.marked_cells[int(index)]] if index else []
            cells += _split_at_headings(text)
        return cells


def _merge_anchor_cells(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Join a cell that holds only anchors to the next Markdown text, or it would look empty."""
    merged: list[NotebookNode] = []
    anchors = ""
    for cell in cells:
        if cell.cell_type == "markdown" and not cell.source.startswith("#"):
            cell.source, anchors = f"{anchors}\n\n{cell.source}".strip(), ""
            if re.fullmatch(r'(<a id="[^"]*"></a>\s*)+', cell.source):
                anchors = cell.source
                continue
        merged.append(cell)
    return merged + ([v4.new_markdown_cell(anchors)] if anchors else [])


def create_cells(
    html: str, executed_cells: list[NotebookNode], resolve_link: Callable[[str], str | None]
) -> list[NotebookNode]:
    """Convert the body of a page to cells.

    Parameters
    ----------
    html : str
        The body, as Sphinx rendered it.
    executed_cells : list of NotebookNode
        The page's code cells, with their outputs.
    resolve_link : callable
        Maps an ``href`` to the link's new URL, or to None to keep only its text.

    Returns
    -------
    list of NotebookNode
        The cells. A solution is one Markdown cell, so its code does not run.
    """
    splitter = _PageSplitter(parse_page(html), resolve_link)
    splitter.insert_exercise_cells()
    splitter.replace_code_cells(executed_cells)
    splitter.split_at_link_targets()
    return _merge_anchor_cells(splitter.list_cells())
