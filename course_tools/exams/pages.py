"""Render the printable papers and the answer key as self-contained HTML."""

import base64
import hashlib
import re
from functools import cache
from typing import Any

from course_tools.exams.markup import Markup
from course_tools.exams.models import Exam, format_content
from course_tools.exams.options import VERSION_LETTERS, format_lessons
from course_tools.exams.tolerances import format_accepted_range, format_rounded
from course_tools.templating import create_template_environment
from course_tools.typesetting import FONT_DIRECTORY

_TEMPLATES = create_template_environment("course_tools.exams")
_TEMPLATES.filters |= {
    "accepted_range": format_accepted_range,
    "css_string": lambda text: "".join(f"\\{ord(character):06x}" for character in text),
    "lessons": format_lessons,
    "option_letter": lambda index: VERSION_LETTERS[index].lower(),
    "points": lambda points: f"{points} point{'s' * (points != 1)}",
    "rounded": format_rounded,
}
_RULE_PATTERN = re.compile(r"[^{}]*\{[^{}]*\}")
_GLYPH_RULE_PATTERN = re.compile(r"\s*mjx-c\.([\w.-]+)::before")
# Stretched delimiters use S1, S4 and A without naming them in a class.
_OPTIONAL_FONT_PATTERN = re.compile(r"@font-face[^}]*MJX(TEX-(?!S1;|S4;|A;)\w+);")


@cache
def _encode_font(name: str) -> str:
    content = base64.b64encode((FONT_DIRECTORY / name).read_bytes()).decode()
    return f'url("data:font/woff;base64,{content}")'


def _prune_stylesheet(stylesheet: str, body: str) -> str:
    """Remove unused fonts and glyphs. In a paper, the latter would reveal the key's digits."""
    classes = set(re.findall(r'<mjx-c class="([^"]*)"', body))
    fonts = set(re.findall(r"\bTEX-\w+", body))

    def filter_rule(rule: re.Match[str]) -> str:
        if glyph := _GLYPH_RULE_PATTERN.match(rule[0]):
            return rule[0] if glyph[1].replace(".", " ") in classes else ""
        font = _OPTIONAL_FONT_PATTERN.search(rule[0])
        return "" if font and font[1] not in fonts else rule[0]

    return _RULE_PATTERN.sub(filter_rule, stylesheet)


def _render_page(template: str, heading: str, exam: Exam, markup: Markup, **values: Any) -> bytes:
    body = _TEMPLATES.get_template(template).render(exam=exam, html=markup.typeset, **values)
    stylesheet = _prune_stylesheet(markup.stylesheet, body)
    stylesheet += _TEMPLATES.get_template("print.css").render(exam=exam, heading=heading)
    stylesheet = re.sub(r'url\("fonts/([^"]+)"\)', lambda url: _encode_font(url[1]), stylesheet)
    page = _TEMPLATES.get_template("page.html")
    return page.render(exam=exam, heading=heading, stylesheet=stylesheet, body=body).encode()


def _compute_paper_codes(exam: Exam) -> dict[str, str]:
    """Hash what each version's paper shows, so that a printed paper can be matched to its key."""
    codes = {}
    for index, letter in enumerate(VERSION_LETTERS[: exam.options.version_count]):
        content = repr([format_content(item.variants[index]) for item in exam.items])
        codes[letter] = hashlib.sha256(content.encode()).hexdigest()[:6]
    return codes


def render_papers(exam: Exam, markup: Markup) -> dict[str, bytes]:
    """Return each version's paper under its letter."""
    return {
        letter: _render_page(
            "paper.html", f"Version {letter} ({code})", exam, markup, letter=letter, index=index
        )
        for index, (letter, code) in enumerate(_compute_paper_codes(exam).items())
    }


def render_answer_key(exam: Exam, markup: Markup, is_for_papers: bool) -> bytes:
    """Return the key. Only printed papers have a marking grid and letters for the options."""
    codes = _compute_paper_codes(exam) if is_for_papers else {}
    return _render_page("key.html", "ANSWER KEY: not for students", exam, markup, codes=codes)
