"""Write a Canvas QTI zip with text2qti: a group for each question, which picks one variant.

text2qti parses only an outline, in which a hash stands for each text, so no author's text is read
as its syntax. Its `Config` is never loaded, so it reads and writes no file and runs no code.

In instructure/canvas-lms, ``gems/plugins/qti_exporter/lib/qti/`` imports the groups
(``assessment_test_converter.rb``), the feedback (``assessment_item_converter.rb``) and the margins
(``numeric_interaction.rb``), and ``app/models/quizzes/quiz_question/numerical_question.rb`` marks.
"""

import hashlib
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from html import escape
from urllib.parse import quote

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import GroupStart, Question, Quiz

from course_tools.exams.markup import Markup, format_marking_guide, format_prompt, format_table
from course_tools.exams.models import Exam, Item
from course_tools.exams.options import ExamError
from course_tools.exams.tolerances import format_rounded, get_interval
from course_tools.questions.variants import ChoiceVariant, NumericalVariant, Variant
from course_tools.typesetting import FORMULA_PATTERN, parse_formula

# Canvas's take_quiz.js rounds a response to this many decimals.
_MAX_DECIMALS = 4
_PLACEHOLDER_PATTERN = re.compile(r"&lt;p&gt;(text[0-9a-f]{64})&lt;/p&gt;")
_ZIP_DATE = (1980, 1, 1, 0, 0, 0)


def _render_formula(match: re.Match[str]) -> str:
    """Write an equation as Canvas's editor does, with its TeX percent-encoded twice."""
    tex, is_displayed = parse_formula(match)
    tex = r"\displaystyle " * is_displayed + " ".join(tex.split())
    source = quote(quote(tex, safe=""), safe="")
    image = (
        f'<img class="equation_image" src="/equation_images/{source}?scale=1" '
        f'alt="LaTeX: {escape(tex)}" data-equation-content="{escape(tex)}">'
    )
    equation = f'<div style="text-align: center">{image}</div>' if is_displayed else image
    return equation + match["punctuation"]


def _iter_fields(variant: Variant, html: Mapping[str, str]) -> Iterator[tuple[str, str | None]]:
    """Yield each of text2qti's markers for a question, with the HTML that follows it."""
    yield "1.", format_prompt(variant, html)
    if isinstance(variant, ChoiceVariant):
        for option in variant.options:
            yield "*a)" if option.is_correct else "a)", html[option.text]
            yield "...", html[option.explanation]
    elif isinstance(variant, NumericalVariant):
        yield "...", html[variant.worked_answer]
        if variant.mistakes:
            # Canvas gives full marks to any numerical answer that has feedback of its own.
            rows = ((format_rounded(variant, v), html[t]) for t, v in variant.mistakes.items())
            yield "-", format_table(rows, ("If you answered", "Possible cause"))
        yield "= 1", None
    else:
        yield "...", format_marking_guide(variant, html)
        yield "____", None


def _create_outline(exam: Exam, markup: Markup) -> tuple[str, dict[str, str]]:
    """Return the quiz in text2qti's syntax, and the HTML that each placeholder stands for."""
    # Hidden results keep the worked answers from students who have yet to take the quiz.
    lines = ["Shuffle answers: true", "Show correct answers: false"]
    texts = {}
    for item in exam.items:
        points = item.entry.points
        lines += ["GROUP", "pick: 1", f"points per question: {points}"]
        for letter, variant in item.get_distinct_variants().items():
            lines += [f"Title: Question {item.number}{letter}", f"Points: {points}"]
            for index, (marker, html) in enumerate(_iter_fields(variant, markup.delimited)):
                if html is None:
                    lines.append(marker)
                    continue
                # text2qti derives identifiers from this, and Canvas overwrites an equal identifier.
                identity = (exam.options.title, item.number, letter, index, html)
                placeholder = f"text{hashlib.sha256(repr(identity).encode()).hexdigest()}"
                texts[placeholder] = FORMULA_PATTERN.sub(_render_formula, html)
                lines.append(f"{marker} {placeholder}")
        lines.append("END_GROUP")
    return "\n".join(lines) + "\n", texts


def _set_interval(question: Question, item: Item, variant: NumericalVariant) -> None:
    """Bypass text2qti's parser, which rounds the limits to 4 decimals and refuses 0."""
    if variant.decimals > _MAX_DECIMALS:
        raise ExamError(
            f"{item.entry.location}: decimals={variant.decimals}, but Canvas rounds a response "
            f"to {_MAX_DECIMALS}. Rescale the question, or add it to --exclude."
        )
    centre, margin = get_interval(variant, variant.answer)
    question.numerical_exact_html_xml = f"{centre:f}"
    question.numerical_min_html_xml = f"{centre - margin:f}"
    question.numerical_max_html_xml = f"{centre + margin:f}"


def render_canvas_zip(exam: Exam, markup: Markup) -> bytes:
    """Return the zip to import as a QTI file."""
    outline, texts = _create_outline(exam, markup)
    quiz = Quiz(outline, config=Config())
    quiz.title_xml = escape(exam.options.title)
    quiz.points_possible = exam.points  # text2qti also counts every variant
    groups = (part.group for part in quiz.questions_and_delims if isinstance(part, GroupStart))
    for item, group in zip(exam.items, groups, strict=True):
        group.title_xml = f"Question {item.number}"
        variants = item.get_distinct_variants().values()
        for question, variant in zip(group.questions, variants, strict=True):
            if isinstance(variant, NumericalVariant):
                _set_interval(question, item, variant)
    qti = QTI(quiz)
    qti.assessment = _PLACEHOLDER_PATTERN.sub(
        lambda match: escape(texts[match[1]], quote=False), qti.assessment
    )
    qti.imsmanifest_xml = re.sub(r"(?<=dateTime>)[\d-]+", "1980-01-01", qti.imsmanifest_xml)
    return _remove_timestamps(qti.zip_bytes())


def _remove_timestamps(content: bytes) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(stream, "w") as archive:
        for name in source.namelist():
            member = zipfile.ZipInfo(name, _ZIP_DATE)
            member.create_system = 0  # which otherwise depends on the platform
            # Not compressed, as deflate's output depends on the build of zlib.
            archive.writestr(member, source.read(name))
    return stream.getvalue()
