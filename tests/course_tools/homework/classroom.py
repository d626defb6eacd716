"""Generated notebooks, and helpers that run the commands as an instructor does."""

import csv
import functools
import json
import os
from pathlib import Path

import openpyxl
from click.testing import CliRunner

from course_tools.cli import main
from course_tools.homework.handout.generate import generate_handout
from course_tools.homework.master import Master
from course_tools.homework.submissions.notebook import SubmittedNotebook

FORMAT_1 = Path(__file__).parent / "format-1"
SPREAD = FORMAT_1 / "spread.md"
KEY = "a key for tests"
# The solutions in SPREAD, and common changes to them as (old, new).
VARIANCE = "return np.sum((x - x.mean()) ** 2) / (len(x) - 1)"
SE = "se = np.sqrt(variance(density) / len(density))"
ANSWER = "Not necessarily."
DIVISOR_N = (VARIANCE, VARIANCE.replace("(len(x) - 1)", "len(x)"))
INDEPENDENT_SE = (SE, "se = np.sqrt(((density - density.mean()) ** 2).sum() / 11 / 12)")
WRONG_SE = (SE, "se = 1.0")


@functools.cache
def load_master(path=SPREAD, key=KEY):
    return Master(path, key)


@functools.cache
def _generate_json(master, solved):
    return json.dumps(generate_handout(master, solved=solved))


def create_notebook(student_id, *changes, add=(), master=None, solved=True):
    """Return the handout with each (old, new) of `changes` made and the `add` cells appended."""
    notebook = json.loads(_generate_json(master or load_master(), solved))
    for old, new in [('STUDENT_ID = ""', f"STUDENT_ID = {student_id!r}"), *changes]:
        cell = find_cell(notebook, old)
        cell["source"] = cell["source"].replace(old, new)
    notebook["cells"] += map(create_code_cell, add)
    return notebook


def create_code_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def find_cell(notebook, text):
    return next(cell for cell in notebook["cells"] if text in cell["source"])


def mark_as_run(notebook):
    """Number the code cells, as a kernel does when they run without error."""
    code_cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    for count, cell in enumerate(code_cells, 1):
        cell["execution_count"] = count
    return notebook


def parse(notebook):
    return SubmittedNotebook(json.dumps(notebook).encode())


def write_master(directory, *changes):
    """Write SPREAD with each (old, new) of `changes` made, and return its path."""
    text = SPREAD.read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    directory.mkdir(exist_ok=True)
    (directory / "spread.md").write_text(text, "utf-8")
    return directory / "spread.md"


def run_command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


class Course:
    """A directory of submissions and an output directory."""

    def __init__(self, root):
        self.root, self.master = root, SPREAD
        self.submissions, self.out = root / "submissions", root / "marks"
        self.submissions.mkdir(exist_ok=True)
        self.clock = 1e9

    def submit(self, name, notebook):
        """Save a file a minute later than the last one."""
        path = self.submissions / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(notebook if isinstance(notebook, str) else json.dumps(notebook))
        self.touch(name)

    def touch(self, name):
        self.clock += 60
        os.utime(self.submissions / name, (0, self.clock))

    def rename(self, old_name, new_name):
        (self.submissions / old_name).rename(self.submissions / new_name)

    def write(self, name, content):
        path = self.root / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def grade(self, *options, exit_code=0):
        """Run `course grade` and return what it printed."""
        arguments = [self.master, self.submissions, "--out", self.out, "--key", KEY]
        result = run_command("grade", *arguments, "--workers", 2, *options)
        assert result.exit_code == exit_code, result.output
        return result.output

    def read_grades(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["file"]: row for row in csv.DictReader(file)}

    def read_column(self, column):
        return {name: row[column] for name, row in self.read_grades().items()}

    def read_outcomes(self):
        """Return each file's total if it has one, and otherwise its status."""
        return {name: row["total"] or row["status"] for name, row in self.read_grades().items()}

    def read_sheet(self, sheet="marks.xlsx"):
        """Return the last row that a sheet has for each file."""
        header, *rows = openpyxl.load_workbook(self.out / sheet).active.values
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    def enter(self, file_name, sheet="marks.xlsx", **values):
        """Type values into the file's row, which is not one of those struck out."""
        workbook = openpyxl.load_workbook(self.out / sheet)
        header, *rows = workbook.active.rows
        columns = [cell.value for cell in header]
        row = [row for row in rows if row[0].value == file_name and not row[0].font.strike][-1]
        for column, value in values.items():
            row[columns.index(column)].value = value
        workbook.save(self.out / sheet)

    def mark_all(self, points=2):
        for file_name in self.read_grades():
            self.enter(file_name, more_data=points)

    def copy_sheet(self, name):
        (self.out / name).write_bytes((self.out / "marks.xlsx").read_bytes())
