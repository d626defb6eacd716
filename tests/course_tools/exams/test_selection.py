"""Which questions an exam has, and how its versions differ."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_tools.exams.models import Exposure
from course_tools.exams.options import ExamError, ExamOptions, parse_lessons
from course_tools.exams.pipeline import create_exam
from course_tools.exams.selection import select_entries
from course_tools.exams.versions import draw_versions
from course_tools.questions.bank import Kind
from course_tools.questions.variants import PAGE_SEEDS, draw_variant

seeded = settings(derandomize=True, max_examples=30, deadline=None)
lesson_sets = st.sets(st.integers(1, 24), min_size=3, max_size=8).map(lambda s: tuple(sorted(s)))


@pytest.mark.parametrize("text", ["1-3,5", "5,3,2,1,1", " 05, 1 – 3, ", "1 2 3 5"])
def test_spellings_of_lessons_are_equal(text):
    assert parse_lessons(text) == (1, 2, 3, 5)


@pytest.mark.parametrize("text", ["", "3-1", "two", "1-", "1.5", "1-99999999999"])
def test_invalid_lessons_are_refused(text):
    with pytest.raises(ExamError, match="--lessons"):
        parse_lessons(text)


@seeded
@given(lessons=lesson_sets, seed=st.text())
def test_exam_fills_the_time_with_a_balanced_mix(bank_entries, lessons, seed):
    selected = select_entries(bank_entries, ExamOptions(lessons), seed)
    lesson_points, kind_points = Counter(), Counter()
    for entry in selected:
        lesson_points[entry.lesson] += entry.points
        kind_points[entry.question.kind] += entry.points
    assert kind_points.total() == 25
    assert kind_points[Kind.CHOICE] >= 3
    assert kind_points[Kind.NUMERICAL] >= 8
    assert set(lesson_points) == set(lessons)
    longest = max(entry.points for entry in selected)
    assert max(lesson_points.values()) - min(lesson_points.values()) <= longest


@seeded
@given(lessons=lesson_sets, seed=st.text(), index=st.integers(0, 7))
def test_excluding_a_question_keeps_the_others(bank_entries, lessons, seed, index):
    before = select_entries(bank_entries, ExamOptions(lessons), seed)
    excluded_name = before[index].name
    options = ExamOptions(lessons, excluded_names=frozenset([excluded_name]))
    after = select_entries(bank_entries, options, seed)
    assert excluded_name not in {entry.name for entry in after}
    assert all(entry == after[i] for i, entry in enumerate(before) if i != index)
    assert sum(entry.points for entry in after) == 25


@seeded
@given(seed=st.text())
def test_less_exposed_questions_come_first(sample_entries, seed):
    choice = sample_entries[0]
    entries = [
        replace(choice, question=replace(choice.question, name=exposure.name), exposure=exposure)
        for exposure in reversed(Exposure)
    ]
    options = ExamOptions((1,), minutes=4)
    assert [e.name for e in select_entries(entries, options, seed)] == ["PRIVATE", "SOURCE"]
    options = replace(options, included_names=frozenset(["PAGE"]))
    assert [e.name for e in select_entries(entries, options, seed)] == ["PAGE", "PRIVATE"]


@settings(seeded, max_examples=10)
@given(seed=st.text())
def test_versions_have_different_answers(sample_entries, seed):
    choices, quotients, differences, _ = (draw_versions(e, seed, 5) for e in sample_entries)
    assert {variant.correct_index for variant in choices[:4]} == {0, 1, 2, 3}
    assert choices[4].correct_index != choices[3].correct_index
    assert {variant.answer for variant in differences} == {-2, -1, 0, 1, 2}
    page_prompts = {draw_variant(sample_entries[1].question, s).prompt for s in PAGE_SEEDS}
    assert not page_prompts & {variant.prompt for variant in quotients}
    assert draw_versions(sample_entries[1], seed, 2) == quotients[:2]


def test_key_and_title_each_change_the_exam(sample_entries):
    resit = ExamOptions((1,), title="Resit")
    cases = [(ExamOptions((1,)), "a"), (ExamOptions((1,)), "b"), (resit, "a")]
    exams = [create_exam(sample_entries, options, key) for options, key in cases]
    assert len({repr([v.prompt for i in exam.items for v in i.variants]) for exam in exams}) == 3
