"""Read the book's questions and an instructor's private ones."""

import filecmp
import re
from collections.abc import Iterable
from pathlib import Path

from course_tools.distribution import get_template_directory
from course_tools.exams.models import BankEntry, Exposure
from course_tools.exams.options import ExamError, format_lessons
from course_tools.questions.bank import Question, QuestionError, get_bank_path, read_questions
from course_tools.slides.outline import get_outline_path

# Notepad appends ".txt" to a file name.
_FILE_NAME_PATTERN = re.compile(r"lesson[-_ ]?(\d+)\.(?:md|markdown|txt|md\.txt)", re.IGNORECASE)
# A page's directive, or a slide's mark.
_DIRECTIVE_PATTERN = re.compile(r"\{question\}[ `]*([a-z0-9-]+)", re.IGNORECASE)


def _read_file(path: Path) -> Iterable[Question]:
    try:
        return read_questions(path).values()
    except QuestionError as error:
        raise ExamError(str(error)) from error


def read_public_entries(book_directory: Path) -> list[BankEntry]:
    """Read the bank of every lesson, and find which questions its page or slides show."""
    entries = []
    for path in sorted((book_directory / get_bank_path(0)).parent.glob("lesson-[0-9][0-9].md")):
        lesson = int(path.stem[-2:])
        pages = [
            *book_directory.glob(f"book/**/{lesson:02}-*.md"),
            *book_directory.glob(get_outline_path(lesson)),
        ]
        page_names = {
            name
            for page in pages
            for name in _DIRECTIVE_PATTERN.findall(page.read_text("utf-8", "replace"))
        }
        original = get_template_directory() / get_bank_path(lesson)
        is_tested = original.is_file() and filecmp.cmp(path, original, shallow=False)
        for question in _read_file(path):
            exposure = Exposure.PAGE if question.name in page_names else Exposure.SOURCE
            entries.append(BankEntry(question, lesson, path, exposure, is_tested))
    return entries


def read_private_entries(directory: Path) -> tuple[list[BankEntry], list[str]]:
    """Return the questions in `directory`, and a notice for each visible path that is not read."""
    entries, notices = [], []
    for path in sorted(directory.iterdir()):
        if (match := _FILE_NAME_PATTERN.fullmatch(path.name)) and path.is_file():
            if not (questions := _read_file(path)):
                raise ExamError(f"{path}: no line of the form '## name' starts a question.")
            entries += [BankEntry(q, int(match[1]), path, Exposure.PRIVATE) for q in questions]
        elif not path.name.startswith("."):
            notices.append(f"{path} was not read: it is not a file with a name like lesson-06.md.")
    if not entries:
        raise ExamError("\n".join([f"--questions: {directory} has no questions.", *notices]))
    return entries, notices


def check_private_names(public: list[BankEntry], private: list[BankEntry]) -> None:
    """Raise `ExamError` unless each private question's name is unique."""
    paths = {entry.name: entry.path for entry in public}
    for entry in private:
        if entry.name in paths:
            raise ExamError(f"{entry.location}: {paths[entry.name]} has the same name. Rename it.")
        paths[entry.name] = entry.path


def check_lessons(lessons: Iterable[int], entries: list[BankEntry]) -> None:
    """Raise `ExamError` if one of `lessons` has no questions."""
    available = {entry.lesson for entry in entries}
    if missing := sorted(set(lessons) - available):
        raise ExamError(
            f"--lessons: there are no questions for {format_lessons(missing)}. "
            f"Choose from {format_lessons(sorted(available))}."
        )
