"""Read a file of questions.

A heading ``## name`` starts each question. It is followed by an optional Python block that draws
the parameters, the prompt, and then either a task list of options or a quoted worked answer. A
derivation's worked answer is followed by its rubric.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from course_tools.files import read_markdown

_SECTION_PATTERN = re.compile(
    r"^## +(?P<name>[^\n]*?) *\n\s*"
    r"(?:``` *(?i:py(?:thon3?)?)\n(?P<code>.*?)^```\n)?"
    r"(?P<body>.*?)(?=^## |\Z)",
    re.MULTILINE | re.DOTALL,
)
_OPTION_PATTERN = re.compile(r"^[-*+] \[([ xX])\] ", re.MULTILINE)
_CRITERION_PATTERN = re.compile(r"^[-*+] \[(\d+)\] ", re.MULTILINE)
_QUOTE_PATTERN = re.compile(r"^> ?", re.MULTILINE)
_NAME_PATTERN = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_FENCE_PATTERN = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
_HEADING_PATTERN = re.compile(r"^ {0,3}(?:#+ |##+)\S.*", re.MULTILINE)
_MARKER_PATTERN = re.compile(
    r"^ *(?:[-*+]|\d+[.)]) *\[ *(?:[xX*✓]|[\d.]+ ?\w*)? *\].*", re.MULTILINE
)
# Before the first heading, these lines belong to a question whose own heading is malformed.
_QUESTION_LINE_PATTERN = re.compile(r"^ *(?:##|>|```|[-*+] \[.\]).*", re.MULTILINE)
_UNQUOTED_PARAGRAPH_PATTERN = re.compile(r"\n\n *([^>\s].*)")
_HEADING_ADVICE = "start each question with a line of the form '## name'"
MAX_OPTION_COUNT = 26


class QuestionError(ValueError):
    """A question is malformed, or no valid variant of it can be drawn."""


@dataclass(frozen=True)
class Option:
    """One option of a multiple-choice question, with the reason that it is right or wrong."""

    text: str
    explanation: str
    is_correct: bool


@dataclass(frozen=True)
class Criterion:
    """One line of a derivation's rubric."""

    points: int
    text: str


class Kind(StrEnum):
    """How a question is answered."""

    CHOICE = "choice"
    NUMERICAL = "numerical"
    DERIVATION = "derivation"


@dataclass(frozen=True)
class Question:
    """A multiple-choice question has `options`, a derivation a `rubric`, a numerical one neither.

    Its text is Markdown, in which ``<<expression>>`` stands for a value from `code`.
    """

    name: str
    code: str
    prompt: str
    options: tuple[Option, ...] = ()
    worked_answer: str = ""
    rubric: tuple[Criterion, ...] = ()

    @property
    def kind(self) -> Kind:
        return Kind.CHOICE if self.options else Kind.DERIVATION if self.rubric else Kind.NUMERICAL


def get_bank_path(lesson_number: int) -> str:
    """Return the path of a lesson's questions, relative to the book's source directory.

    Parameters
    ----------
    lesson_number : int

    Returns
    -------
    str

    Examples
    --------
    >>> get_bank_path(6)
    'book/questions/lesson-06.md'
    """
    return f"book/questions/lesson-{lesson_number:02}.md"


def read_questions(path: Path) -> dict[str, Question]:
    """Read the questions in a Markdown file.

    Parameters
    ----------
    path : Path
        The file. Prose before its first question is ignored.

    Returns
    -------
    dict of str to Question
        The questions by name, in the file's order.

    Raises
    ------
    QuestionError
        If a question is malformed. The message names the file and the line.
    """
    try:
        text = read_markdown(path)
    except ValueError as error:
        raise QuestionError(str(error)) from None
    preamble = re.split(r"(?m)^## ", text, maxsplit=1)[0]
    if line := _QUESTION_LINE_PATTERN.search(preamble):
        line_number = text.count("\n", 0, line.start()) + 1
        raise QuestionError(
            f"{path}:{line_number}: {line[0]!r} is in no question: {_HEADING_ADVICE}"
        )
    questions: dict[str, Question] = {}
    for section in _SECTION_PATTERN.finditer(text):
        try:
            if section["name"] in questions:
                raise QuestionError("an earlier question has the same name")
            questions[section["name"]] = _parse_question(**section.groupdict(""))
        except QuestionError as error:
            line_number = text.count("\n", 0, section.start()) + 1
            raise QuestionError(f"{path}:{line_number}: {section['name']}: {error}") from None
    return questions


def _check_structure(body: str) -> None:
    """Reject a malformed heading or marker, which would otherwise become part of the text."""
    prose = _FENCE_PATTERN.sub("", body)
    if heading := _HEADING_PATTERN.search(prose):
        raise QuestionError(f"unexpected heading {heading[0]!r}: {_HEADING_ADVICE}")
    for line in _MARKER_PATTERN.findall(prose):
        if not (_OPTION_PATTERN.match(line) or _CRITERION_PATTERN.match(line)):
            raise QuestionError(
                f"{line[:50]!r} must start, without indentation, with '- [ ] ', '- [x] ' "
                "or a whole number of points such as '- [2] '"
            )


def _parse_question(name: str, code: str, body: str) -> Question:
    if not _NAME_PATTERN.fullmatch(name):
        raise QuestionError("a name consists of lower-case letters, digits and hyphens")
    _check_structure(body)
    prompt, *parts = _OPTION_PATTERN.split(body)
    if not parts:
        body, *parts = _CRITERION_PATTERN.split(body)
        rubric = tuple(
            Criterion(int(points), _dedent_item(text).strip())
            for points, text in zip(parts[::2], parts[1::2], strict=True)
        )
        if not (code or rubric):
            raise QuestionError(
                "give options as '- [ ] text', a rubric as '- [2] text', "
                "or a Python block with `answer`"
            )
        if not all(criterion.points for criterion in rubric):
            raise QuestionError("each line of a rubric must have 1 point or more")
        prompt, worked_answer = _split_explanation(body)
        return Question(name, code, prompt, worked_answer=worked_answer, rubric=rubric)
    options = tuple(
        Option(*_split_explanation(_dedent_item(item)), is_correct=mark != " ")
        for mark, item in zip(parts[::2], parts[1::2], strict=True)
    )
    if len(options) < 2 or sum(option.is_correct for option in options) != 1:
        raise QuestionError("give two or more options, and mark exactly one with '- [x]'")
    if len(options) > MAX_OPTION_COUNT:
        raise QuestionError(f"give at most {MAX_OPTION_COUNT} options")
    if not prompt.strip():
        raise QuestionError("the prompt before the options is empty")
    return Question(name, code, prompt.strip(), options)


def _dedent_item(item: str) -> str:
    return re.sub(r"(?m)^(?:[ \t]+(?=>)| {1,2})", "", item)


def _split_explanation(markdown: str) -> tuple[str, str]:
    """Split text from the block quote that ends it."""
    quote = _QUOTE_PATTERN.search(markdown)
    if not quote or not markdown[: quote.start()].strip():
        raise QuestionError(f"{markdown.strip()[:50]!r} needs text and then a '> ' explanation")
    text, explanation = markdown[: quote.start()], markdown[quote.start() :]
    if paragraph := _UNQUOTED_PARAGRAPH_PATTERN.search(explanation):
        raise QuestionError(
            f"{paragraph[1][:50]!r} follows an explanation: quote it with '> ', "
            f"or {_HEADING_ADVICE}"
        )
    return text.strip(), _QUOTE_PATTERN.sub("", explanation).strip()
