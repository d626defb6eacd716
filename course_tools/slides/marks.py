"""Render an outline's Markdown, with each mark replaced by its part of the lesson."""

import copy
from collections.abc import Mapping
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from mdit_py_plugins.myst_role import myst_role_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_tools.questions.bank import Question
from course_tools.questions.variants import (
    PAGE_SEEDS,
    ChoiceVariant,
    NumericalVariant,
    draw_variant,
)
from course_tools.slides.excerpts import SELECTORS, LessonPage, copy_excerpt
from course_tools.slides.outline import SlideError
from course_tools.typesetting import create_markdown_parser, strip_final_punctuation

_KINDS = [*SELECTORS, "question", "eval"]


def parse_html(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


class MarkRenderer:
    """Renders Markdown for one lesson. A mark's speaker notes are in an ``aside``."""

    def __init__(self, page: LessonPage, questions: Mapping[str, Question]) -> None:
        self.page, self.questions = page, questions
        self.parser = create_markdown_parser().use(myst_role_plugin)
        self.parser.renderer.rules["myst_role"] = self._render_role  # type: ignore[attr-defined]

    def _render_role(self, tokens: Any, index: int, *_: Any) -> str:
        kind, phrase = tokens[index].meta["name"].lower(), tokens[index].content
        if kind not in _KINDS:
            raise SlideError(f"{{{kind}}} is not a mark. The marks are {', '.join(_KINDS)}")
        if kind == "eval":
            return escape(self.page.find_value(phrase))
        return f'<mark data-kind="{kind}">{escape(phrase)}</mark>'

    def render_title(self, markdown: str) -> str:
        return self.parser.renderInline(markdown)

    def render_body(self, markdown: str) -> BeautifulSoup:
        body = parse_html(self.parser.render(markdown))
        if body.img:
            raise SlideError("put the image in the lesson, and name its alt text with {figure}")
        if body.select('code[class^="language-{"]'):
            raise SlideError("a slide has no directives: write the mark as {kind}`phrase`")
        for paragraph in body("p", recursive=False):
            marks = paragraph("mark", recursive=False)
            if marks and not "".join(paragraph(string=True, recursive=False)).strip():
                paragraph.unwrap()
        for mark in body("mark"):
            kind, phrase = str(mark["data-kind"]), mark.get_text()
            if mark.parent is not body:
                raise SlideError(f"{{{kind}}}`{phrase}` needs a paragraph of its own")
            mark.replace_with(parse_html(self._render_mark(kind, phrase)))
        return body

    def _render_mark(self, kind: str, phrase: str) -> str:
        if kind == "question":
            return self._render_question(phrase)
        if kind == "code":
            formatter = HtmlFormatter(cssclass="code")
            return highlight(self.page.find_lines(kind, phrase), PythonLexer(), formatter)
        if kind == "output":
            return f'<pre class="output">{escape(self.page.find_lines(kind, phrase))}</pre>'
        element = self.page.find_element(kind, phrase)
        if kind == "figure":
            return _render_figure(element)
        if kind == "predict":
            return _render_prediction(element)
        if kind == "step":
            return _render_step(copy_excerpt(element))
        if kind in ("formula", "derivation"):
            return _render_formula(element, kind)
        return str(copy_excerpt(element))

    def _render_question(self, name: str) -> str:
        """Show the variant that the lesson's page shows first, and note the mistakes to expect."""
        variant = (
            draw_variant(self.questions[name], PAGE_SEEDS[0]) if name in self.questions else None
        )
        render = self.parser.render
        if isinstance(variant, ChoiceVariant):
            options, mistakes = "", []
            for index, option in enumerate(variant.options):
                class_name = "correct" if option.is_correct else "incorrect"
                options += f'<li class="{class_name}">{render(option.text)}</li>'
                explanation = f"**({chr(ord('a') + index)})** {option.explanation}"
                if option.is_correct:
                    answer = explanation
                else:
                    mistakes.append(explanation)
            prompt = f'{render(variant.prompt)}<ol class="options">{options}</ol>'
        elif isinstance(variant, NumericalVariant):
            prompt, answer = render(variant.prompt), variant.worked_answer
            mistakes = [f"**{value:.4g}:** {text}" for text, value in variant.mistakes.items()]
        else:
            raise SlideError(f"the bank has no multiple-choice or numerical question {name!r}")
        answer = f'<div class="answer fragment">{render(answer)}</div>'
        notes = "".join(map(render, ["Wrong answers to expect:", *mistakes])) if mistakes else ""
        return f'<div class="question">{prompt}{answer}</div><aside>{notes}</aside>'


def _render_figure(image: Tag) -> str:
    if plot := image.find_parent(class_="plot"):
        return str(copy_excerpt(plot))
    return f'<div class="plot"><div class="frame">{copy_excerpt(image)}</div></div>'


def _render_prediction(box: Tag) -> str:
    """The answer that follows the box in the lesson goes into the notes."""
    answer = box.find_next_sibling(
        lambda tag: bool(tag.summary and tag.summary.get_text() == "Answer")
    )
    paragraphs = copy_excerpt(answer).find_all(recursive=False)[1:] if answer else []
    return f"{copy_excerpt(box)}<aside>{''.join(map(str, paragraphs))}</aside>"


def _render_formula(formula: Tag, class_name: str) -> str:
    number = formula.find(class_="eqno") or ""
    tex = strip_final_punctuation(formula.get_text().partition(r"\[")[2].rpartition(r"\]")[0])
    return rf'<div class="math {class_name}">{number}\[{escape(tex)}\]</div>'


def _render_step(step: Tag) -> str:
    """Show a step's title and displayed formulas. Its sentences go into the notes."""
    title = copy.copy(step("strong")[0])
    formulas = "".join(_render_formula(formula, "formula") for formula in step.select("div.math"))
    return f'<div class="step"><p>{title}</p>{formulas}</div><aside>{step}</aside>'
