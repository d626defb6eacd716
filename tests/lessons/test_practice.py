"""Every lesson has sound concept questions and coding exercises."""

import ast
import re

import pytest

from course_tools.exercises.source import parse_exercise
from course_tools.questions.bank import Kind, get_bank_path, read_questions
from course_tools.questions.variants import draw_variant
from lectures_lib.homework.analysis import find_bound_names
from tests.lessons.core_path import QUESTION, split_lesson
from tests.lessons.pages import CODE_EXERCISE, LESSONS, ROOT, cells_of, read_code_exercises

SEED_COUNT = 100
MAX_EDITOR_LINE_LENGTH = 72


@pytest.fixture(params=LESSONS, ids=lambda lesson: lesson.stem)
def lesson(request):
    return request.param


def read_bank(lesson):
    return read_questions(ROOT / get_bank_path(int(lesson.name[:2])))


def test_core_path_asks_four_questions_of_both_kinds(lesson):
    names = QUESTION.findall(split_lesson(lesson.read_text(encoding="utf-8")).core)
    bank = read_bank(lesson)
    assert len(set(names)) == len(names) >= 4
    assert {bool(bank[name].options) for name in names} == {True, False}


def test_bank_keeps_a_question_of_each_kind_for_exams(lesson):
    on_page = QUESTION.findall(lesson.read_text(encoding="utf-8"))
    assert {q.kind for name, q in read_bank(lesson).items() if name not in on_page} == set(Kind)


def test_numerical_answers_agree_with_a_second_route(lesson):
    for question in read_bank(lesson).values():
        if question.kind is Kind.NUMERICAL:
            variants = [draw_variant(question, str(seed)) for seed in range(SEED_COUNT)]
            for variant in variants:
                error = abs(variant.recompute() - variant.answer)
                assert error < variant.tolerance / 10, (question.name, variant.prompt)
            assert len({variant.answer for variant in variants}) >= 5, question.name
            assert variants[0].mistakes, question.name


def test_every_variant_has_well_formed_text(lesson):
    for question in read_bank(lesson).values():
        for seed in range(SEED_COUNT if question.code else 1):
            text = repr(draw_variant(question, str(seed)))
            assert not re.search(r"<<|(?<!\\)\bnan\b|\binf\b|[-+] -\d|\d\.\d{9}\d*\$", text), text


def test_option_length_does_not_reveal_the_answer(lesson):
    choices = [question for question in read_bank(lesson).values() if question.options]
    longest = [max(question.options, key=lambda option: len(option.text)) for question in choices]
    assert sum(option.is_correct for option in longest) <= len(choices) / 2


def test_coding_exercises_are_complete(lesson):
    exercises = read_code_exercises(lesson)
    assert len(exercises) == lesson.read_text(encoding="utf-8").count("{code-exercise}") > 0
    lesson_names = set().union(*(find_bound_names(ast.parse(c.source)) for c in cells_of(lesson)))
    for label, text in exercises.items():
        exercise = parse_exercise(CODE_EXERCISE.search(text)[1])
        assert "{admonition} Hint" in text, label
        assert len(exercise.wrong_solutions) >= 2, label
        assert max(map(len, exercise.solution.splitlines())) <= MAX_EDITOR_LINE_LENGTH, label
        assert not re.search(r"scipy|pandas|sklearn|statsmodels|matplotlib", exercise.solution)
        # In a notebook, the exercise's cell must not overwrite a variable of the lesson.
        names = find_bound_names(ast.parse(exercise.solution)) - {"np", "ll", "textbook", "math"}
        assert not names & lesson_names, label


def test_examples_in_the_guide_are_valid(tmp_path):
    guide = (ROOT / "book/guides/writing-practice.md").read_text(encoding="utf-8")
    assert parse_exercise(CODE_EXERCISE.search(guide)[1]).check["name"] == "compute_mean"
    blocks = re.findall(r"^(`+)md\n(## .*?)^\1$", guide, re.MULTILINE | re.DOTALL)
    (tmp_path / "bank.md").write_text("".join(text for _, text in blocks), encoding="utf-8")
    questions = read_questions(tmp_path / "bank.md").values()
    choice, numerical, derivation = (draw_variant(question, "") for question in questions)
    assert [criterion.points for criterion in derivation.rubric] == [2, 1]
    assert len(choice.options) == 2
    assert numerical.recompute() == pytest.approx(numerical.answer)
