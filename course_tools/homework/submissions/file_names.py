"""Parse file names: an LMS's record of the sender, and the words that mark a draft.

These functions only parse. `identity` decides what to believe.
"""

import re
from pathlib import PurePosixPath

from course_tools.homework.models import LmsMetadata

CANVAS, MOODLE = "Canvas", "Moodle"
MOODLE_PATTERN = re.compile(
    r"(?:^|/)(?P<name>[^/]*)_(?P<user_id>\d+)_assignsubmission_[a-z]*[_/]*(?P<original>.*)"
)
CANVAS_ANONYMOUS_PATTERN = re.compile(
    r"(?P<late>LATE_)?(?P<user_id>anon_[A-Za-z0-9]{5})_(?:(?P<file_id>\d{1,20})_|(?=(?:text|link)\.html$))"
    r"(?P<original>.+)"
)
# What follows the sender's name. A text entry or a link has no file ID.
CANVAS_SUFFIX_PATTERN = re.compile(
    r"_(?P<user_id>[1-9]\d*)_(?:(?P<file_id>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<original>.+)"
)
COPY_NUMBER_PATTERN = re.compile(
    r"\((\d{1,3})\)|(?<![a-z])(?:v|version|attempt|copy|try|draft)[ _-]?(\d{1,2})(?!\d)"
)
EARLY_WORD_PATTERN = re.compile(r"old(er)?|first|earl(y|ier)|draft|backup")
LATE_WORD_PATTERN = re.compile(
    r"new(er)?|second|final|late(r|st)?|resubmi\w+|revised|fixed|updated|corrected"
)
NEUTRAL_WORD_PATTERN = re.compile(r"hw|homework|copy|of|submi\w+|ipynb")


def parse_senders(file_name: str) -> list[LmsMetadata]:
    """Return every reading of `file_name` as an LMS download.

    Canvas has several if the sender's name ends in digits or the student's file starts with them.
    """
    if match := MOODLE_PATTERN.search(file_name):
        return [
            LmsMetadata(MOODLE, match["user_id"], match["name"], original_name=match["original"])
        ]
    base_name = PurePosixPath(file_name).name
    if match := CANVAS_ANONYMOUS_PATTERN.fullmatch(base_name):
        return [_create_canvas_metadata(match, "", bool(match["late"]))]
    senders = []
    for underscore in re.finditer("_", base_name[:255]):
        prefix = base_name[: underscore.start()]
        name = re.sub("_(LATE|late)$", "", prefix)
        match = CANVAS_SUFFIX_PATTERN.fullmatch(base_name, underscore.start())
        if match and re.fullmatch("[^A-Z]+", name):
            senders.append(_create_canvas_metadata(match, name, name != prefix))
    return senders


def _create_canvas_metadata(match: re.Match[str], name: str, is_late: bool) -> LmsMetadata:
    file_id, original_name = int(match["file_id"] or 0), match["original"]
    return LmsMetadata(CANVAS, match["user_id"], name, is_late, file_id, original_name, not name)


def find_identifying_words(file_name: str, homework_name: str) -> frozenset[str]:
    """Return the words and numbers in a path that might distinguish two students."""
    words = _split_words(COPY_NUMBER_PATTERN.sub(" ", file_name.casefold()))
    patterns = EARLY_WORD_PATTERN, LATE_WORD_PATTERN, NEUTRAL_WORD_PATTERN
    words = {word for word in words if not any(pattern.fullmatch(word) for pattern in patterns)}
    return frozenset(words - _split_words(homework_name.casefold()))


def remove_digits(words: frozenset[str]) -> frozenset[str]:
    """Remove the one-digit numbers, which may count drafts."""
    return frozenset(word for word in words if not re.fullmatch(r"\d", word))


def rank_draft(file_name: str) -> tuple[int, int]:
    """Return a key that is larger for a name that suggests a later draft."""
    words = _split_words(file_name.casefold())
    is_late = any(map(LATE_WORD_PATTERN.fullmatch, words))
    is_early = any(map(EARLY_WORD_PATTERN.fullmatch, words))
    numbers = [int(a or b) for a, b in COPY_NUMBER_PATTERN.findall(file_name.casefold())]
    return is_late - is_early, max(numbers, default=0)


def remove_student_id(file_name: str, student_id: str) -> str:
    """Return the name in lower case, without any whole occurrence of a normalised ID."""
    pattern = rf"(?<!\d)0*{re.escape(student_id)}(?!\d)"
    return re.sub(pattern, " ", file_name.casefold()) if student_id else file_name.casefold()


def _split_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", text))
