"""Find the book's pages, and read the code that each one runs."""

import re
from pathlib import Path

import jupytext
from nbformat.v4 import new_code_cell

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "book"
LESSONS = sorted(
    (path for path in BOOK.glob("*/[0-9]*.md") if path.parent.name != "homework"),
    key=lambda path: path.name,
)
EVAL = re.compile(r"\{eval\}`([^`]+)`")
CODE_EXERCISE = re.compile(r"^```\{code-exercise\}\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def has_code(page):
    return bool(re.search(r"^```\{code-cell\}", page.read_text(encoding="utf-8"), re.MULTILINE))


def list_source_names(text):
    """Return the library definitions that the text's `source` directives display."""
    return " ".join(re.findall(r"```\{source\}(.*)", text)).split()


def cells_of(page):
    """The page's code cells in order, with each `{eval}` in the prose as a cell of its own."""
    cells = []
    for cell in jupytext.read(page, fmt="md:myst").cells:
        if cell.cell_type == "code":
            cells.append(cell)
        else:
            cells += [new_code_cell(f"print({code})") for code in EVAL.findall(cell.source)]
    return cells


def read_code_exercises(lesson):
    """Return the text of each of a lesson's coding exercises, by label."""
    pattern = r"^````\{exercise\}[^\n]*\n:label: (\S+)\n(.*?)^````$"
    blocks = re.findall(pattern, lesson.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return {label: text for label, text in blocks if CODE_EXERCISE.search(text)}
