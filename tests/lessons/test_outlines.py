"""Every lesson has the outline of a whole lecture, which cannot drift from the lesson."""

import re

import pytest

from course_tools.questions.bank import get_bank_path
from course_tools.slides.outline import LECTURE_MINUTES, get_outline_path, read_outline
from tests.lessons.core_path import QUESTION, split_lesson
from tests.lessons.pages import LESSONS, ROOT

MARK = re.compile(r"\{(\w+)\}`([^`]+)`")
# A decimal, or an integer of three or more digits.
NUMBER = re.compile(r"\d+\.\d+|\d{1,3}(?:,\d{3})+|\d{3,}")


@pytest.fixture(params=LESSONS, ids=lambda lesson: lesson.stem)
def lesson(request):
    return request.param


@pytest.fixture
def slides(lesson):
    return read_outline(ROOT / get_outline_path(int(lesson.name[:2])))


def list_marks(slides, kind):
    marks = (mark for slide in slides for mark in MARK.findall(slide.body))
    return [phrase for mark_kind, phrase in marks if mark_kind == kind]


def test_lectures_fill_their_time_and_every_slide_has_notes(slides):
    for index, length in enumerate(LECTURE_MINUTES):
        assert 0.9 * length <= sum(slide.minutes[index] for slide in slides) <= length - 2
    assert [slide.title for slide in slides if "\n> " not in slide.body] == []
    assert slides[-1].title == "Summary"


def test_lecture_covers_the_core_path(lesson, slides):
    core = split_lesson(lesson.read_text(encoding="utf-8")).core
    theorems = re.findall(r"\{prf:theorem\}.*\n:label: (\S+)", core)
    assert set(theorems) <= set(list_marks(slides, "theorem"))
    assert len(set(list_marks(slides, "predict"))) >= core.count(":class: predict")
    assert list_marks(slides, "code")
    # The bank's other questions are kept for exams.
    assert set(list_marks(slides, "question")) <= set(QUESTION.findall(core))
    assert list_marks([slide for slide in slides if slide.minutes[0]], "question")


def test_no_computed_number_is_typed(lesson, slides):
    def find_numbers(text):
        return {float(n.replace(",", "")) for n in NUMBER.findall(text.replace("{,}", ","))}

    bank = ROOT / get_bank_path(int(lesson.name[:2]))
    known = find_numbers("".join(path.read_text(encoding="utf-8") for path in (lesson, bank)))
    for slide in slides:
        assert find_numbers(MARK.sub("", f"{slide.title} {slide.body}")) <= known, slide.location
