"""The built files: their links, the notebooks, the downloads, and the absence of private files."""

import json
import os
import re
import sys
import zipfile
from functools import cache
from pathlib import Path
from subprocess import run
from urllib.parse import unquote, urlsplit

import jupytext
import nbformat
import pytest
from bs4 import BeautifulSoup

from course_tools.book.urls import ARCHIVE_PATH, get_notebook_path
from course_tools.distribution import WHEEL_PATH
from tests.lessons.pages import BOOK, ROOT
from tests.site.pages import PAGES, PUBLISHED_LESSONS, SITE
from tests.site.search_index import read_index


@cache
def parse_html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def collect_anchors(path):
    if path.suffix == ".html":
        return {element["id"] for element in parse_html(path).select("[id]")}
    cell_ids = {f"cell-id={cell.id}" for cell in nbformat.read(path, 4).cells}
    return cell_ids | set(re.findall(r'<a id="([^"]+)">', read_markdown(path)))


def read_markdown(notebook):
    cells = nbformat.read(notebook, 4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def find_broken_links(page, hrefs):
    for link in map(urlsplit, hrefs):
        target = (page.parent / unquote(link.path)).resolve() if link.path else page
        if not link.scheme and (
            not target.is_file()
            or (link.fragment and unquote(link.fragment) not in collect_anchors(target))
        ):
            yield link.geturl()


@pytest.mark.parametrize("name", PAGES)
def test_page_has_no_broken_links(name):
    page = SITE / f"{name}.html"
    hrefs = [link["href"] for link in parse_html(page).select("a[href]")]
    assert list(find_broken_links(page, hrefs)) == []


@pytest.mark.parametrize("name", list(filter(get_notebook_path, PAGES)))
def test_notebook_is_plain_markdown_without_broken_links(name):
    path = SITE / get_notebook_path(name)
    nbformat.validate(nbformat.read(path, 4))
    markdown = read_markdown(path)
    assert not re.search(r"```\{|\{(eval|eq|ref|term|prf:\w+)\}|:label:|\0", markdown)
    hrefs = re.findall(r"\]\(([^\s)]*(?:#|\.ipynb)[^\s)]*)\)", markdown)
    assert list(find_broken_links(path, hrefs)) == []
    assert not [href for href in hrefs if re.search(r"\.ipynb#(?!cell-id=)", href)]


@pytest.mark.parametrize("name", PUBLISHED_LESSONS)
def test_notebook_has_the_code_figures_and_collapsed_sections(name):
    source = (ROOT / f"{name}.md").read_text(encoding="utf-8")
    cells = nbformat.read(SITE / get_notebook_path(name), 4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    solutions = [cell for cell in cells if cell.source.startswith("<details><summary>Solution")]
    assert len(solutions) == source.count("```{exercise")
    solution_text = "".join(cell.source for cell in solutions)
    sources = [cell.source for cell in jupytext.reads(source, "md:myst").cells if "outputs" in cell]
    assert [cell.source for cell in code if cell.execution_count] == [
        text for text in sources if f"```python\n{text}\n```" not in solution_text
    ]
    checks = [cell for cell in code if "check_exercise(" in cell.source]
    assert len(checks) == source.count("```{code-exercise}")

    figures = [out for cell in code for out in cell.outputs if "image/png" in out.get("data", {})]
    assert all(re.search(r'<img [^>]*alt="[^"]', figure.data["text/html"]) for figure in figures)
    figures += [figure for cell in solutions for figure in cell.get("attachments", {})]
    assert len(figures) == len(parse_html(SITE / f"{name}.html").select(".plot"))
    collapsed = [cell for cell in cells if cell.metadata.get("jp-MarkdownHeadingCollapsed")]
    assert len(collapsed) == source.count("# Optional:")


def test_archived_notebook_runs_with_the_archived_wheel(tmp_path):
    zipfile.ZipFile(SITE / ARCHIVE_PATH).extractall(tmp_path)
    assert all((tmp_path / get_notebook_path(name)).exists() for name in PUBLISHED_LESSONS)
    zipfile.ZipFile(tmp_path / WHEEL_PATH).extractall(tmp_path / "installed")
    path = tmp_path / get_notebook_path(PUBLISHED_LESSONS[0])
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell("print(ll.__file__)"))
    nbformat.write(notebook, path)

    command = [sys.executable, "-m", "nbconvert", "--execute", "--inplace", path]
    run(command, env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")}, check=True)
    notebook = nbformat.read(path, 4)
    assert notebook.cells[-1].outputs[0].text.startswith(str(tmp_path))
    assert "application/vnd.jupyter.widget-view+json" in json.dumps(notebook.cells)


def test_wheel_has_what_a_copy_of_the_book_needs_for_its_practice_and_slides():
    names = zipfile.ZipFile(SITE / WHEEL_PATH).namelist()
    for directory in ("questions", "slides"):
        file_count = sum(f"course_template/book/{directory}/" in name for name in names)
        assert file_count == len(PUBLISHED_LESSONS)
    assert "course_tools/book/runtime/package-lock.json" in names


def read_members(path):
    if not zipfile.is_zipfile(path):
        return {str(path): path.read_bytes()}
    archive = zipfile.ZipFile(path)
    return {name: archive.read(name) for name in archive.namelist()}


def test_site_and_wheel_contain_no_homework():
    def collect_long_lines(paths):
        lines = (line.strip() for path in paths for line in path.read_bytes().splitlines())
        return {line for line in lines if len(line) > 50}

    sources = [*BOOK.glob("**/*.md"), *ROOT.glob("lectures_lib/**/*.py")]
    masters = [path for path in sources if path.parent == BOOK / "homework"]
    private_lines = collect_long_lines(masters) - collect_long_lines(set(sources) - set(masters))
    assert len(private_lines) > 20 * len(masters) > 0

    for path in filter(Path.is_file, SITE.rglob("*")):
        for name, data in read_members(path).items():
            assert "book/homework" not in Path(name).as_posix()
            assert not private_lines & {line.strip() for line in data.splitlines()}, name
    indexed_pages = {record["filters"]["url"][0].partition(".html")[0] for record in read_index()}
    assert indexed_pages == set(PAGES)
