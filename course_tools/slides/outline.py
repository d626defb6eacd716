"""Read an outline: a Markdown file in which each heading ``## Title`` starts a slide."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from course_tools.files import read_markdown
from course_tools.typesetting import create_markdown_parser

LECTURE_MINUTES = (50, 80)
_DEFAULT_MINUTES = (2.0, 2.0)
_OPTION_PATTERN = re.compile(r"^ *:minutes:(.*)$", re.IGNORECASE | re.MULTILINE)
_MINUTES_PATTERN = re.compile(r"\s*(\d+(?:\.\d+)?)(?:\s*[,;]\s*|\s+)(\d+(?:\.\d+)?)\s*")


class SlideError(ValueError):
    """An outline is malformed, or names something that its lesson does not have."""


@dataclass(frozen=True)
class SlideSource:
    """A slide's Markdown. `minutes` has an entry for each of `LECTURE_MINUTES`, and 0 cuts it."""

    title: str
    body: str
    minutes: tuple[float, ...] = _DEFAULT_MINUTES
    location: str = ""


def get_outline_path(lesson_number: int) -> str:
    """Return the path of a lesson's outline, relative to the book's source directory."""
    return f"book/slides/lesson-{lesson_number:02}.md"


def read_outline(path: Path) -> list[SlideSource]:
    """Read the slides of an outline. Text before its first second-level heading is ignored."""
    try:
        text = read_markdown(path)
    except ValueError as error:
        raise SlideError(str(error)) from None
    lines = text.split("\n")
    headings = [
        (token.map, inline.content)
        for token, inline in pairwise(create_markdown_parser().parse(text))
        if token.markup == "##" and token.nesting == 1 and token.level == 0 and token.map
    ]
    if not headings:
        raise SlideError(f"{path} has no slide. Start each one with a heading '## Title'")
    ends = [start for (start, _), _ in headings[1:]] + [len(lines)]
    return [
        _parse_slide(title, "\n".join(lines[body_start:end]), f"{path}:{start + 1}")
        for ((start, body_start), title), end in zip(headings, ends, strict=True)
    ]


def _parse_slide(title: str, body: str, location: str) -> SlideSource:
    minutes: tuple[float, ...] = _DEFAULT_MINUTES
    if option := _OPTION_PATTERN.search(body):
        if not (match := _MINUTES_PATTERN.fullmatch(option[1])):
            raise SlideError(
                f"{location}: give the minutes in each lecture, as in ':minutes: 2, 3', "
                f"not {option[0]!r}"
            )
        minutes = tuple(map(float, match.groups()))
    return SlideSource(title, _OPTION_PATTERN.sub("", body, count=1), minutes, location)
