"""Read a master, and run it to compute the expected answers."""

import ast
import contextlib
import io
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

import jupytext
import matplotlib
from nbformat import NotebookNode

from course_tools.homework.data_files import enter_scratch_directory, find_data_files
from course_tools.homework.key import Seeds, derive_seeds
from course_tools.homework.models import HomeworkError
from lectures_lib.homework import Mistake, Solutions
from lectures_lib.homework.solutions import Question, TestResults, run_cases
from lectures_lib.homework.student import create_random_state

SETUP_PATTERN = re.compile(r"from lectures_lib\.homework import [\w, ]+\s+hw = Solutions\(\)")
CHECK_PATTERN = re.compile(r"\bhw\s*\.\s*(function|value)\b")
# The other columns of grades.csv and of the marks sheet.
RESERVED_NAMES = {"file", "student_id", "status", "auto_total", "total", "reason", "flags", "name"}
RESERVED_NAMES |= {"lms_id", "feedback", "format", "version", "decision", "comment"}
DATA_FILE_HINT = 'Put a data file beside the master and name it in the code, as in "crime.csv".'


@dataclass(frozen=True)
class WrittenQuestion:
    name: str
    points: float
    prompt: str
    solution: str


def get_role(cell: NotebookNode) -> str:
    """Return setup, check, written, private or public."""
    if cell.cell_type == "code" and SETUP_PATTERN.fullmatch(cell.source.strip()):
        return "setup"
    if cell.cell_type == "code" and CHECK_PATTERN.search(cell.source):
        return "check"
    if "written" in cell.metadata:
        return "written"
    return "private" if "private" in cell.metadata.get("tags", []) else "public"


@contextlib.contextmanager
def suppress_output() -> Iterator[None]:
    """Discard printing, warnings and figures."""
    matplotlib.use("agg")
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


class _SkipPlotting(ast.NodeTransformer):
    """Reduce each statement `plt.f(...)` to its arguments. Drawing would dominate `answers_for`."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        match node.value:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="plt")), args=args, keywords=kw):
                node.value = ast.Tuple([*args, *(keyword.value for keyword in kw)], ast.Load())
        return ast.fix_missing_locations(node)


class Master:
    """One homework. `key` is the course key, or the seeds already derived from it."""

    def __init__(self, path: Path, key: str | Seeds) -> None:
        self.path, self.name = path, path.stem
        self.seeds = derive_seeds(key, self.name) if isinstance(key, str) else key
        self.seed = self.seeds.data
        try:
            self.text = path.read_text(encoding="utf-8-sig")
            self.cells: list[NotebookNode] = jupytext.reads(self.text, fmt="md:myst").cells
        except Exception as error:
            raise self.create_error(f"not a MyST notebook ({error})") from error
        self._check_layout()
        heading = re.search(r"^#\s(.+)", self.cells[0].source, re.MULTILINE)
        self.title = heading[1].strip() if heading else self.name
        self._code = {
            index: self._compile_cell(cell)
            for index, cell in enumerate(self.cells)
            if cell.cell_type == "code" and get_role(cell) in ("public", "check")
        }
        # Students get the files that public cells name. Check cells may read others.
        self.data_files = self._read_data_files("public")
        self.all_data_files = self.data_files | self._read_data_files("check")

        self.points: dict[str, float] = {}
        self.written: dict[str, WrittenQuestion] = {}
        self.names_by_check_cell: dict[int, list[str]] = {}
        self.visible: dict[str, TestResults] = {}
        self.hidden: dict[str, TestResults] = {}
        solutions = Solutions(seed=self.seed, quiet=True)
        with suppress_output(), enter_scratch_directory(self.all_data_files):
            for index in self._run_cells(solutions):
                self._collect_questions(index, solutions)
            self.questions = solutions.questions
            self._run_test_cases()
        if not self.points:
            raise self.create_error("there are no questions")
        self.maximum = sum(self.points.values())

    def create_error(self, message: str, cell: NotebookNode | None = None) -> HomeworkError:
        location = f", in the cell that starts {cell.source.strip()[:40]!r}" if cell else ""
        return HomeworkError(f"{self.path.name}{location}: {message}")

    def answers_for(self, student_id: str, seed: str | None = None) -> dict[str, Question]:
        """Return the questions, with the expected values for this student's data."""
        if len(self.hidden) == len(self.questions):
            return self.questions
        solutions = Solutions(student_id, seed or self.seed, quiet=True)
        with suppress_output(), enter_scratch_directory(self.all_data_files):
            for _ in self._run_cells(solutions):
                pass
        return solutions.questions

    def _compile_cell(self, cell: NotebookNode) -> CodeType:
        try:
            return compile(_SkipPlotting().visit(ast.parse(cell.source)), self.path.name, "exec")
        except SyntaxError as error:
            raise self.create_error(f"SyntaxError: {error}", cell) from error

    def _read_data_files(self, role: str) -> dict[str, bytes]:
        cells = [self.cells[index] for index in self._code]
        try:
            names = find_data_files([c.source for c in cells if get_role(c) == role], self.path)
        except ValueError as error:
            raise self.create_error(str(error)) from error
        return {name: (self.path.parent / name).read_bytes() for name in names}

    def _run_cells(self, solutions: Solutions) -> Iterator[int]:
        """Run the cells in order, yielding the index of each after it has run."""
        namespace: dict[str, Any] = {"hw": solutions, "Mistake": Mistake, "display": print}
        for index, cell in enumerate(self.cells):
            try:
                if index in self._code:
                    exec(self._code[index], namespace)
            except Exception as error:
                hint = f". {DATA_FILE_HINT}" if isinstance(error, FileNotFoundError) else ""
                raise self.create_error(f"{type(error).__name__}: {error}{hint}", cell) from error
            yield index

    def _run_test_cases(self) -> None:
        for name, question in self.questions.items():
            if question.hidden:
                rng = create_random_state(self.seeds.hidden, name)
                try:
                    self.visible[name] = run_cases(question, question.examples)
                    self.hidden[name] = run_cases(question, question.hidden(rng))
                except Exception as error:
                    raise self.create_error(f"the check of {name} failed: {error!r}") from error

    def _check_layout(self) -> None:
        roles = [get_role(cell) for cell in self.cells if cell.cell_type == "code"]
        if roles[:1] != ["setup"] or roles.count("setup") > 1:
            raise self.create_error(
                "the first code cell must be `from lectures_lib.homework import Mistake, "
                "Solutions`, then `hw = Solutions()`, and nothing else"
            )
        for cell in self.cells:
            # A misspelt `private` or `written` would publish the cell.
            known = {"written", "points"} if get_role(cell) == "written" else set()
            unknown = set(cell.metadata) - known - {"tags"}
            unknown |= set(cell.metadata.get("tags", [])) - {"private"}
            if unknown:
                raise self.create_error(f"unknown tag or setting {sorted(unknown)}", cell)

    def _collect_questions(self, index: int, solutions: Solutions) -> None:
        cell = self.cells[index]
        if get_role(cell) == "check":
            seen = {name for names in self.names_by_check_cell.values() for name in names}
            names = [name for name in solutions.questions if name not in seen]
            if len(names) < len(CHECK_PATTERN.findall(cell.source)):
                raise self.create_error("two questions have the same name", cell)
            self.names_by_check_cell[index] = names
            for name in names:
                self._add_question(name, solutions.questions[name].points, cell)
        elif get_role(cell) == "written":
            name, points = cell.metadata.written, cell.metadata.get("points")
            self._add_question(name, points, cell)
            prompt = self.cells[index - 1]
            if index == 0 or prompt.cell_type != "markdown" or get_role(prompt) != "public":
                raise self.create_error("a written solution must follow its question", cell)
            if "**Rubric" not in cell.source or re.search(r"^#+ ", cell.source, re.MULTILINE):
                raise self.create_error(
                    "a written solution needs a **Rubric**, and ends at +++", cell
                )
            self.written[name] = WrittenQuestion(name, points, prompt.source, cell.source)

    def _add_question(self, name: Any, points: Any, cell: NotebookNode) -> None:
        taken = RESERVED_NAMES | {other.casefold() for other in self.points}
        if not (isinstance(name, str) and name.isidentifier()) or name.casefold() in taken:
            raise self.create_error(f"the name {name!r} is taken, or is not a Python name", cell)
        if not isinstance(points, int | float) or not points > 0:
            raise self.create_error(f"{name} needs a positive number of points", cell)
        self.points[name] = points
