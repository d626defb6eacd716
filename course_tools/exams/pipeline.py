"""The work of `course exam`: read, select, draw, render and write."""

import hmac
from dataclasses import dataclass
from pathlib import Path

from course_tools.exams import locations, sources
from course_tools.exams.markup import Markup, render_markup
from course_tools.exams.models import BankEntry, Exam, Exposure, Item
from course_tools.exams.moodle import render_moodle_xml
from course_tools.exams.options import (
    MINUTES_PER_POINT,
    VERSION_LETTERS,
    ExamError,
    ExamOptions,
    format_lessons,
)
from course_tools.exams.output import INSTRUCTOR_DIRECTORY, STUDENT_DIRECTORY, write_files
from course_tools.exams.pages import render_answer_key, render_papers
from course_tools.exams.selection import select_entries
from course_tools.exams.versions import count_distinct_answers, draw_versions
from course_tools.questions.bank import Kind

_PAPER_NAMES = {letter: f"{STUDENT_DIRECTORY}/paper-{letter}.html" for letter in VERSION_LETTERS}
# A shorter exam than this fraction of the time allowed gets a notice.
_MIN_TIME_FRACTION = 0.9


@dataclass(frozen=True)
class ExportReport:
    """What `export_exam` wrote, and what the instructor should know about it."""

    exam: Exam
    book_directory: Path
    student_paths: list[Path]
    instructor_paths: list[Path]
    notices: list[str]


def _derive_seed(key: str, options: ExamOptions) -> str:
    if not key.strip():
        raise ExamError("The course key is empty.")
    # A homework's seeds have other prefixes, so neither reveals the other.
    message = f"exam:{options.lessons}:{options.title}"
    return hmac.new(key.encode(), message.encode(), "sha256").hexdigest()


def create_exam(entries: list[BankEntry], options: ExamOptions, key: str) -> Exam:
    """Select questions from `entries`, and draw their versions."""
    sources.check_lessons(options.lessons, entries)
    seed = _derive_seed(key, options)
    items = (
        Item(number, entry, draw_versions(entry, seed, options.version_count))
        for number, entry in enumerate(select_entries(entries, options, seed), start=1)
    )
    return Exam(options, tuple(items))


def render_files(exam: Exam, markup: Markup, format_name: str) -> dict[str, bytes]:
    """Return the content of each file, under its path from the output directory."""
    answer_key = render_answer_key(exam, markup, is_for_papers=format_name == "html")
    if format_name == "html":
        papers = {
            _PAPER_NAMES[letter]: page for letter, page in render_papers(exam, markup).items()
        }
        # The key is written first, so that no paper exists without it.
        return {f"{INSTRUCTOR_DIRECTORY}/answer-key.html": answer_key, **papers}
    if format_name == "moodle":
        name, quiz = "moodle.xml", render_moodle_xml(exam, markup)
    else:
        from course_tools.exams.canvas import render_canvas_zip  # text2qti is slow to import

        name, quiz = "canvas.zip", render_canvas_zip(exam, markup)
    return {
        f"{INSTRUCTOR_DIRECTORY}/{format_name}-answer-key.html": answer_key,
        f"{INSTRUCTOR_DIRECTORY}/{name}": quiz,
    }


def export_exam(
    options: ExamOptions, key: str, format_name: str, output_directory: Path
) -> ExportReport:
    """Write an exam. If a question or an option is invalid, raise `ExamError` and write nothing."""
    book_directory = locations.find_book_directory()
    locations.check_unpublished("--out", output_directory, book_directory)
    public = sources.read_public_entries(book_directory)
    private: list[BankEntry] = []
    notices: list[str] = []
    if directory := options.private_directory:
        locations.check_unpublished("--questions", directory, book_directory)
        private, notices = sources.read_private_entries(directory)
        sources.check_private_names(public, private)
        if locations.is_in_book(directory):
            notices.append(
                f"{directory} is inside the book. Never commit it to a public repository."
            )

    exam = create_exam(public + private, options, key)
    variants = {item.entry: item.variants for item in exam.items}
    unused = [e for e in private if e not in variants and e.name not in options.excluded_names]
    # These are checked too, so that an error does not wait for the exam that selects them.
    variants |= {entry: draw_versions(entry, "", 1) for entry in unused}
    files = render_files(exam, render_markup(variants.items()), format_name)

    if unused:
        names = ", ".join(f"{entry.name} (lesson {entry.lesson})" for entry in unused)
        notices.append(f"Private questions that --include could add: {names}.")
    notices += _list_shortfalls(exam)
    reserved_names = {*files, *(_PAPER_NAMES.values() if format_name == "html" else ())}
    notices += write_files(output_directory, files, sorted(reserved_names))
    return ExportReport(
        exam,
        book_directory,
        [output_directory / name for name in files if name.startswith(STUDENT_DIRECTORY)],
        [output_directory / name for name in files if name.startswith(INSTRUCTOR_DIRECTORY)],
        notices,
    )


def _list_shortfalls(exam: Exam) -> list[str]:
    notices = []
    options, minutes = exam.options, exam.points * MINUTES_PER_POINT
    if minutes + MINUTES_PER_POINT <= _MIN_TIME_FRACTION * options.minutes:
        notices.append(
            f"The available questions fill only {minutes} of the {options.minutes} minutes."
        )
    if omitted := sorted(set(options.lessons) - {item.entry.lesson for item in exam.items}):
        notices.append(f"These lessons have no question in the exam: {format_lessons(omitted)}.")
    if page_count := sum(item.entry.exposure is Exposure.PAGE for item in exam.items):
        notices.append(
            f"The site shows {page_count} of the {len(exam.items)} questions with their answers. "
            "Add your own with --questions."
        )
    for item in exam.items:
        count = count_distinct_answers(item.variants)
        if item.entry.question.kind is Kind.NUMERICAL and count < options.version_count:
            notices.append(
                f"{item.entry.name} has the same answer in some versions "
                f"(distinct answers: {count})."
            )
    return notices
