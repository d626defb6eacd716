"""Score one notebook: run it in the sandbox, and compare its results outside."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from course_tools.homework.autograde import review
from course_tools.homework.autograde.comparison import score_results
from course_tools.homework.autograde.program import Line, Plan, Template, plan_steps
from course_tools.homework.master import Master
from course_tools.homework.models import HomeworkError, NotebookScore, QuestionScore, ReviewReason
from course_tools.homework.sandbox.client import UnfinishedError
from course_tools.homework.sandbox.protocol import Failure, Step, StepResult
from course_tools.homework.submissions.notebook import Cell, SubmittedNotebook
from lectures_lib.homework import analysis
from lectures_lib.homework.solutions import Question
from lectures_lib.homework.values import format_value

MAX_STATEMENTS = 2000


class StepRunner(Protocol):
    def run_steps(
        self, student_id: str, seed: str, steps: Sequence[Step], started_at: float | None = None
    ) -> list[StepResult]: ...


@dataclass(frozen=True)
class Run:
    """One execution of a program."""

    program: list[Line]
    plan: Plan
    results: list[StepResult]

    def get_results(self, name: str, *, marked: bool) -> list[list[StepResult]]:
        """Return a question's results at each checkpoint, on the marked or the visible inputs."""
        ranges = [c.marked if marked else c.visible for c in self.plan.checkpoints[name]]
        return [self.results[indices.start : indices.stop] for indices in ranges if indices]

    def get_failures(self, line_indices: Sequence[int]) -> list[tuple[Line, Failure]]:
        steps = self.plan.step_by_line
        failures = [(i, self.results[steps[i]].failure) for i in line_indices if i in steps]
        return [(self.program[index], failure) for index, failure in failures if failure]


class Autograder:
    def __init__(
        self, master: Master, runner: StepRunner, template: Template | None = None
    ) -> None:
        self.master, self.runner = master, runner
        self.template = template or Template(master)

    def score_notebook(self, notebook: SubmittedNotebook, student_id: str) -> NotebookScore:
        try:
            return Attempt(self, notebook, student_id).compute_score()
        except (UnfinishedError, HomeworkError) as error:
            return NotebookScore(review_reasons=[ReviewReason("unfinished", str(error))])


class Attempt:
    """The scoring of one notebook. Creating it runs the notebook once."""

    def __init__(
        self, autograder: Autograder, notebook: SubmittedNotebook, student_id: str
    ) -> None:
        self.master, self.template = autograder.master, autograder.template
        self.runner, self.notebook, self.student_id = autograder.runner, notebook, student_id
        self.seed = notebook.manifest.seed if notebook.manifest else self.master.seed
        self.questions = self.master.answers_for(student_id, self.seed)
        self.started_at = time.monotonic()
        self.run = self._run_cells(notebook.code_cells)
        self.statements = [line.statement for line in self.run.program]

    def compute_score(self) -> NotebookScore:
        results = {name: self.run.get_results(name, marked=True) for name in self.questions}
        scores = {name: self._score_best(name, results[name]) for name in results}
        lost = self._list_lost(scores)
        if early_functions := [name for name in lost if self._may_differ_at_self_check(name)]:
            steps = self.run.plan.step_by_line
            stopped = {line for line, step in steps.items() if self.run.results[step].was_stopped}
            early_run = self._run_cells(self.notebook.code_cells, early_functions, stopped)
            for name in early_functions:
                results[name][:0] = early_run.get_results(name, marked=True)
                scores[name] = self._score_best(name, results[name])
            lost = self._list_lost(scores)

        score = NotebookScore(scores)
        for name, question in self.questions.items():
            score.flags += self._list_flags(question, results[name])
            if not question.hidden:
                score.expected_values[name] = format_value(question.answer, 4)
        stops = {
            result.failure.message
            for result in self.run.results
            if result.failure and result.was_stopped
        }
        score.flags += [f"Stopped because {message}" for message in sorted(stops)]
        for name in lost:
            self._explain_loss(name, score.scores[name], lost)
        answered = {name: score.scores[name] for name in lost if not self._is_blank(name)}
        reasons = [self._review_loss(name, answered[name], results[name]) for name in answered]
        if answered and not any(reasons):
            reasons = [self._review_cell_order(answered)]
        score.review_reasons = list(dict.fromkeys(filter(None, reasons)))
        return score

    def _run_cells(
        self,
        cells: Sequence[Cell],
        early_functions: Collection[str] = (),
        skipped_lines: Collection[int] = (),
    ) -> Run:
        program = self.template.build_program(cells)
        if len(program) > MAX_STATEMENTS:
            raise UnfinishedError(f"it has more than {MAX_STATEMENTS:,} top-level statements")
        plan = plan_steps(program, self.master, early_functions, skipped_lines)
        results = self.runner.run_steps(self.student_id, self.seed, plan.steps, self.started_at)
        return Run(program, plan, results)

    def _score_best(self, name: str, checkpoints: list[list[StepResult]]) -> QuestionScore:
        """On a tie, prefer results with a value, then the later checkpoint."""
        question, cases = self.questions[name], self.master.hidden.get(name)
        ordered = sorted(checkpoints, key=lambda results: results[0].value is not None)[::-1]
        return max((score_results(question, cases, r) for r in ordered), key=lambda s: s.points)

    def _list_lost(self, scores: dict[str, QuestionScore]) -> list[str]:
        return [name for name, score in scores.items() if score.points < self.master.points[name]]

    def _may_differ_at_self_check(self, name: str) -> bool:
        *self_checks, _ = self.run.plan.checkpoints[name]
        if name not in self.master.hidden or not self_checks:
            return False
        *at_self_checks, at_end = self.run.get_results(name, marked=False)
        dependencies = analysis.find_possible_dependencies(name, self.statements)
        is_changed_later = any(index >= self_checks[0].line_index for index in dependencies)
        # Compared as text, because NaN does not equal itself.
        return is_changed_later or any(str(results) != str(at_end) for results in at_self_checks)

    def _list_flags(self, question: Question, checkpoints: list[list[StepResult]]) -> list[str]:
        flags = []
        if question.banned:
            banned_names = analysis.find_banned_names(
                question.name, self.statements, self.template.given, question.banned
            )
            flags += [f"{question.name} uses {name}" for name in banned_names]
        # Each checkpoint is another guess, which matters for a choice or a count.
        if isinstance(question.answer, str | int):
            values = [results[0].value for results in checkpoints]
            if len({value for value in values if type(value) is type(question.answer)}) > 1:
                flags.append(f"{question.name} changes after its self-check")
        return flags

    def _explain_loss(self, name: str, score: QuestionScore, lost: list[str]) -> None:
        dependencies = analysis.find_dependencies(name, self.statements)
        read_names = {read for index in dependencies for read in self.statements[index].reads}
        score.failed_dependencies = [
            other for other in lost if other != name and other in read_names
        ]
        for line, failure in self.run.get_failures(dependencies)[:1]:
            score.cause = f"{line.statement.first_line}\n{failure}"

    def _is_blank(self, name: str) -> bool:
        """Whether nothing but the handout's stub could have defined `name`."""
        verdict = self.notebook.verdicts.get(name, ["not answered"])[-1]
        checks = [line.self_check for line in self.run.program if line.self_check]
        is_aliased = any(check[0] == name != check[1] for check in checks)
        own = [statement for statement in self.statements if statement not in self.template.stubs]
        may_be_bound = any(name in s.binds or s.is_opaque for s in own)
        return verdict.startswith("not answered") and not (may_be_bound or is_aliased)

    def _review_loss(
        self, name: str, score: QuestionScore, checkpoints: list[list[StepResult]]
    ) -> ReviewReason | None:
        question, notebook = self.questions[name], self.notebook
        dependencies = analysis.find_possible_dependencies(name, self.statements)
        if reason := review.review_statements(self.run.get_failures(dependencies), notebook):
            return reason
        if examples := self.master.visible.get(name):
            visible = self.run.get_results(name, marked=False)
            failures = [
                r.failure for results in visible + checkpoints for r in results if r.failure
            ]
            passes = any(
                score_results(question, examples, r).points == question.points for r in visible
            )
            raises = all(any(result.failure for result in results) for results in visible)
            reason = review.review_calls(name, failures, passes, raises, notebook)
        else:
            reason = review.review_value(question, score.points, notebook) or self._review_data(
                name
            )
        manifest = notebook.manifest
        if manifest and review.is_question_changed(
            manifest.checks.get(name), self.template.checks[name]
        ):
            return ReviewReason(f"changed:{name}", f"the master's {name} is not the one handed out")
        return reason

    def _review_data(self, name: str) -> ReviewReason | None:
        """Flag a value whose given data differ between the notebook and the master."""
        manifest = self.notebook.manifest
        for file_name, current in self.template.data_hashes.items():
            if manifest and manifest.data_hashes.get(file_name, current) != current:
                message = f"{file_name} has changed since it was handed out"
                return ReviewReason(f"data-file:{file_name}:{current}", message)
        program = self.run.program
        used = {self.statements[i] for i in analysis.find_dependencies(name, self.statements)}
        used |= self.template.solution_dependencies[name]
        restored = [line.statement for line in program if line.cell is None]
        restored_names = {n for s in restored if s in used and not s.is_import for n in s.binds}
        own_names = {n for line in program if line.cell for n in line.statement.binds}
        if changed := restored_names & own_names:
            message = f"{name} depends on {min(changed)}, which is not set as in the master"
            return ReviewReason(f"given:{min(changed)}", message)
        return None

    def _review_cell_order(self, lost: dict[str, QuestionScore]) -> ReviewReason | None:
        """Flag a notebook that earns more in the order in which the student ran its cells."""
        cells = [cell for cell in self.notebook.code_cells if cell.text.strip()]
        numbered = [cell for cell in cells if cell.execution_count]
        ordered = sorted(numbered, key=lambda cell: cell.execution_count or 0)
        if not ordered or ordered == cells:
            return None
        run = self._run_cells(ordered)
        for name, score in lost.items():
            if self._score_best(name, run.get_results(name, marked=True)).points > score.points:
                message = f"{name} earns more if the cells run in the order of their saved numbers"
                return ReviewReason(f"cell-order:{name}", message)
        return None
