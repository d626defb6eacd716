"""Parse the options of `course exam`. Only the standard library is imported, for a quick --help."""

import re
import string
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

FORMATS = ("html", "moodle", "canvas")
VERSION_LETTERS = string.ascii_uppercase
MINUTES_PER_POINT = 2
MAX_MINUTES = 1440
MAX_TITLE_LENGTH = 100


class ExamError(Exception):
    """An error that the instructor can correct. The CLI prints it without a traceback."""


@dataclass(frozen=True)
class ExamOptions:
    """With the course key and the questions, these determine an exam."""

    lessons: tuple[int, ...]
    title: str = "Exam"
    minutes: int = 50
    version_count: int = 4
    included_names: frozenset[str] = frozenset()
    excluded_names: frozenset[str] = frozenset()
    private_directory: Path | None = None


def parse_lessons(text: str) -> tuple[int, ...]:
    """Return the sorted, distinct numbers in a list such as ``5, 1-3``."""
    lessons: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text).strip(",; ")):
        match = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        numbers = range(int(match[1]), int(match[2] or match[1]) + 1) if match else ()
        if not numbers:
            raise ExamError(f"--lessons: {part!r} is not a number or a rising range, as in 1-4,17.")
        lessons.update(numbers)
    return tuple(sorted(lessons))


def parse_title(text: str) -> str:
    """Normalise whitespace and accents, so that titles that look equal give the same exam."""
    title = " ".join(unicodedata.normalize("NFC", text).split())
    if not (0 < len(title) <= MAX_TITLE_LENGTH and title.isprintable()):
        raise ExamError(f"--title must have 1 to {MAX_TITLE_LENGTH} printable characters.")
    return title


def parse_names(lists: Iterable[str]) -> frozenset[str]:
    """Return the question names in any number of comma-separated lists."""
    return frozenset(" ".join(lists).replace(",", " ").lower().split())


def format_lessons(lessons: Iterable[int]) -> str:
    """Format sorted lesson numbers, with three or more consecutive ones as a range."""
    runs: list[list[int]] = []
    for lesson in lessons:
        if runs and runs[-1][-1] == lesson - 1:
            runs[-1].append(lesson)
        else:
            runs.append([lesson])
    return ", ".join(
        f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs
    )
