"""Seeded sequences of edits, resubmissions, renames, interruptions and runs, against a model."""

import contextlib
import random
from pathlib import Path
from unittest.mock import patch

import pytest

from course_tools.homework.gradebook.store import Store
from tests.course_tools.homework.classroom import ANSWER, WRONG_SE, create_notebook

STUDENTS = ["s1", "s2", "s3"]
ASSISTANT = "marks-a.xlsx"


class Term:
    """Acts on a course, and records the mark that each student's answer should have."""

    def __init__(self, course, rng):
        self.course, self.rng = course, rng
        self.files = {student: f"{student}.ipynb" for student in STUDENTS}
        self.answers = dict.fromkeys(STUDENTS, "Yes.")  # the same, so that a mix-up would show
        self.automatic = dict.fromkeys(STUDENTS, 5)
        # By (student, answer): the marks typed in the main sheet and in the assistant's.
        self.main_marks, self.assistant_marks = {}, {}
        self.pending_edits, self.change_count = {}, 0
        for student in STUDENTS:
            self.submit(student)
        self.run()
        self.copy_sheet()

    def submit(self, student):
        self.change_count += 1
        changes = [(ANSWER, self.answers[student]), *[WRONG_SE] * (self.automatic[student] == 3)]
        notebook = create_notebook(student, *changes, ("[:12]", f"[:12]  # {self.change_count}"))
        self.course.submit(self.files[student], notebook)

    def resubmit(self):
        student = self.rng.choice(STUDENTS)
        self.automatic[student] = self.rng.choice([3, 5])
        if self.rng.random() < 0.4:
            self.answers[student] = f"Answer {self.change_count}."
        self.submit(student)
        self.assistant_rows.pop(student, None)

    def rename(self):
        student = self.rng.choice(STUDENTS)
        self.change_count += 1
        name = f"{student} {'x' * self.change_count}.ipynb"
        self.course.rename(self.files[student], name)
        self.files[student] = name

    def edit_main_sheet(self):
        if self.main_rows:
            student = self.rng.choice(STUDENTS)
            file_name, answer = self.main_rows[student]
            mark = self.rng.choice([0, 1, 2, None])
            self.course.enter(file_name, more_data=mark)
            self.pending_edits[student, answer] = mark

    def edit_assistant_sheet(self):
        student = self.rng.choice(STUDENTS)
        key = student, self.answers[student]
        if student in self.assistant_rows and key not in self.main_marks | self.pending_edits:
            self.assistant_marks[key] = self.rng.choice([0.5, 1.5])
            self.course.enter(
                self.assistant_rows[student][0], ASSISTANT, more_data=self.assistant_marks[key]
            )

    def copy_sheet(self):
        self.run()
        self.course.copy_sheet(ASSISTANT)
        sheet = self.course.read_sheet()
        self.assistant_rows = {
            s: row for s, row in self.main_rows.items() if sheet[row[0]]["more_data"] is None
        }

    def interrupt(self):
        """Stop a run at a random commit or file replacement."""
        owner, method = self.rng.choice([(Store, "commit"), (Path, "replace")])
        original, calls = getattr(owner, method), iter(range(self.rng.randrange(6), -1, -1))

        def fail_after_countdown(*arguments):
            if not next(calls, 0):
                raise SystemExit(9)
            return original(*arguments)

        with patch.object(owner, method, fail_after_countdown), contextlib.suppress(AssertionError):
            self.course.grade()
        self.main_rows = {}  # an instructor repeats an interrupted run before marking more

    def run(self):
        for key, mark in self.pending_edits.items():
            if mark != self.displayed[key]:
                self.main_marks[key] = mark
        self.course.grade()
        self.pending_edits, self.displayed = {}, {}
        self.main_rows = {s: (self.files[s], self.answers[s]) for s in STUDENTS}
        outcomes, sheet = self.course.read_outcomes(), self.course.read_sheet()
        for student, (file_name, answer) in self.main_rows.items():
            mark = self.displayed[student, answer] = (self.assistant_marks | self.main_marks).get(
                (student, answer)
            )
            expected = "awaiting marks" if mark is None else f"{self.automatic[student] + mark:g}"
            assert (outcomes[file_name], sheet[file_name]["more_data"]) == (expected, mark)


@pytest.mark.parametrize("seed", range(6))
def test_no_mark_is_lost_or_moves_to_another_student(course, seed):
    rng = random.Random(seed)
    term = Term(course, rng)
    actions = [term.resubmit, term.rename, term.interrupt, term.copy_sheet, term.run, term.run]
    actions += [term.edit_main_sheet, term.edit_assistant_sheet] * 2
    for _ in range(30):
        rng.choice(actions)()
    term.run()
