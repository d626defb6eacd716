"""Render the questions' Markdown as HTML, and reject what an exam cannot show."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from markdown_it.token import Token

from course_tools.exams.models import BankEntry
from course_tools.exams.options import ExamError
from course_tools.questions.variants import (
    ChoiceVariant,
    DerivationVariant,
    NumericalVariant,
    Variant,
)
from course_tools.typesetting import TexError, create_markdown_parser, typeset_documents

_PARSER = create_markdown_parser()
_SEPARATOR = "\0"
# Each pattern is searched in the named part of the text.
_ERROR_PATTERNS = [
    (
        "source",
        r"[\x00-\x08\x0b-\x1f\ufffe\uffff]",
        r"a control character. In Python, write TeX as r'\beta'",
    ),
    ("source", r"(?<!\\)\\[(\[]", r"the delimiter \( or \[. Put TeX between dollar signs"),
    ("text", r"\\[a-zA-Z]{2}", "TeX that is not between a pair of dollar signs"),
    ("text", r"<img\b|!\[", "an image, which a question cannot have"),
    ("text", r"<!--", "an HTML comment, which would be printed"),
    ("image", r"", "an image, which a question cannot have"),
    ("math", r"(?<!\\)%", r"a % in TeX, which hides the rest of the line. Write \%"),
    ("math", r"\A\d[^\n]* \Z", r"a dollar sign that starts TeX. For money, write \$"),
]
_ERROR_RULES = [(part, re.compile(pattern), cause) for part, pattern, cause in _ERROR_PATTERNS]


@dataclass(frozen=True)
class Markup:
    """The HTML of each Markdown text: `delimited` has TeX, and `typeset` needs `stylesheet`."""

    delimited: Mapping[str, str]
    typeset: Mapping[str, str]
    stylesheet: str


def _list_texts(variant: Variant) -> list[str]:
    if isinstance(variant, ChoiceVariant):
        pairs = ((option.text, option.explanation) for option in variant.options)
        return [variant.prompt, *(text for pair in pairs for text in pair)]
    if isinstance(variant, NumericalVariant):
        return [variant.prompt, variant.worked_answer, *variant.mistakes]
    return [variant.prompt, variant.worked_answer, *(line.text for line in variant.rubric)]


def _iter_parts(tokens: Iterable[Token]) -> Iterator[tuple[str, str]]:
    for token in tokens:
        yield token.type.partition("_")[0], token.content
        yield from _iter_parts(token.children or ())


def _render_text(entry: BankEntry, markdown: str) -> str:
    tokens = _PARSER.parse(markdown)
    # Code is shown verbatim, so it may contain any delimiter.
    source = re.sub(r"(?s)(`+).+?\1", "", markdown)
    for part, content in [("source", source), *_iter_parts(tokens)]:
        for rule_part, pattern, cause in _ERROR_RULES:
            if part == rule_part and pattern.search(content):
                raise ExamError(f"{entry.location}: {content[:80]!r} has {cause}.")
    return _PARSER.renderer.render(tokens, _PARSER.options, {})


def render_markup(variants: Iterable[tuple[BankEntry, Iterable[Variant]]]) -> Markup:
    """Render every text of the variants. MathJax also checks the TeX that an LMS will typeset."""
    delimited: dict[str, str] = {}
    texts_by_location: dict[str, list[str]] = {}
    for entry, entry_variants in variants:
        for text in (text for variant in entry_variants for text in _list_texts(variant)):
            if text not in delimited:
                delimited[text] = _render_text(entry, text)
                texts_by_location.setdefault(entry.location, []).append(text)
    # One document for each question, so that an error names the question.
    documents = {
        location: _SEPARATOR.join(delimited[text] for text in texts)
        for location, texts in texts_by_location.items()
    }
    try:
        documents, stylesheet = typeset_documents(documents)
    except TexError as error:
        raise ExamError(str(error)) from error
    typeset = {
        text: html
        for location, texts in texts_by_location.items()
        for text, html in zip(texts, documents[location].split(_SEPARATOR), strict=True)
    }
    return Markup(delimited, typeset, stylesheet)


def format_prompt(variant: Variant, html: Mapping[str, str]) -> str:
    """Return the HTML that an LMS shows above the response field."""
    if isinstance(variant, NumericalVariant):
        return f"{html[variant.prompt]}<p>Give your answer {variant.precision}.</p>"
    return html[variant.prompt]


def format_table(rows: Iterable[tuple[str, str]], headings: tuple[str, str]) -> str:
    """Return a two-column table of HTML cells, for an LMS's feedback."""
    body = "".join(f"<tr><td>{first}</td><td>{second}</td></tr>" for first, second in rows)
    return f"<table><tr><th>{headings[0]}</th><th>{headings[1]}</th></tr>{body}</table>"


def format_marking_guide(variant: DerivationVariant, html: Mapping[str, str]) -> str:
    """Return a derivation's worked answer and rubric, for an LMS."""
    rows = ((str(criterion.points), html[criterion.text]) for criterion in variant.rubric)
    return html[variant.worked_answer] + format_table(rows, ("Points", "Criterion"))
