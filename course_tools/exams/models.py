"""The records of an exam. Nothing here reads or writes a file."""

from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path

from course_tools.exams.options import VERSION_LETTERS, ExamOptions
from course_tools.questions.bank import Kind, Question
from course_tools.questions.variants import ChoiceVariant, Variant

_FIXED_POINTS = {Kind.CHOICE: 1, Kind.NUMERICAL: 2}


class Exposure(IntEnum):
    """How easily students can see a question. An exam prefers a lower value."""

    PRIVATE = 0
    SOURCE = 1
    PAGE = 2

    @property
    def description(self) -> str:
        return ("private", "on no page", "on the site")[self]


@dataclass(frozen=True)
class BankEntry:
    """A question, and where it comes from. The course's tests verify it if `is_tested`."""

    question: Question
    lesson: int
    path: Path
    exposure: Exposure
    is_tested: bool = False

    @property
    def name(self) -> str:
        return self.question.name

    @property
    def location(self) -> str:
        """The prefix of an error message."""
        return f"{self.path}: {self.name}"

    @property
    def points(self) -> int:
        rubric_points = sum(criterion.points for criterion in self.question.rubric)
        return _FIXED_POINTS.get(self.question.kind, rubric_points)


@dataclass(frozen=True)
class Item:
    """A numbered question of an exam, with one variant for each version."""

    number: int
    entry: BankEntry
    variants: tuple[Variant, ...]

    def group_versions(self) -> list[dict[str, Variant]]:
        """Group the variants, by version letter, that differ at most in the order of options."""
        groups: dict[str, dict[str, Variant]] = {}
        for letter, variant in zip(VERSION_LETTERS, self.variants, strict=False):
            unordered = variant
            if isinstance(variant, ChoiceVariant):
                unordered = replace(variant, options=tuple(sorted(variant.options, key=repr)))
            groups.setdefault(format_content(unordered), {})[letter] = variant
        return list(groups.values())

    def get_distinct_variants(self) -> dict[str, Variant]:
        """Return the first variant of each group. An LMS shuffles the options itself."""
        return dict(next(iter(group.items())) for group in self.group_versions())


@dataclass(frozen=True)
class Exam:
    """The same questions in every version."""

    options: ExamOptions
    items: tuple[Item, ...]

    @property
    def points(self) -> int:
        return sum(item.entry.points for item in self.items)


def format_content(variant: Variant) -> str:
    """Return what a student reads of a variant, as Markdown."""
    options = variant.options if isinstance(variant, ChoiceVariant) else ()
    return "\n".join([variant.prompt, *(option.text for option in options)])
