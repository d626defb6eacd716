"""The ``question`` directive."""

from pathlib import Path

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_tools.book.doctree import create_raw_html
from course_tools.book.lessons import get_lesson_number, get_progress_key
from course_tools.questions.bank import Kind, QuestionError, get_bank_path, read_questions
from course_tools.questions.variants import (
    PAGE_SEEDS,
    ChoiceVariant,
    NumericalVariant,
    draw_variant,
)

_CHECK_BUTTON = '<button class="primary" disabled>Check</button>'
_STATUS = '<div role="status"></div>'
_NUMBER_INPUT = """\
<label class="number">Your answer, {precision}
<input name="response" autocomplete="off" spellcheck="false" size="10" maxlength="40"
 data-answer="{answer!r}" data-tolerance="{tolerance!r}"></label>
<div class="controls">{check_button}
<button type="button" name="next" disabled>New numbers</button></div>"""


class QuestionDirective(SphinxDirective):
    """Show the question of the lesson's bank that the argument names.

    The feedback is the text of the collapsed answer, which ``questions.js`` copies. Containers of
    class ``site-only`` hold what the PDF and the notebooks omit.
    """

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        path = Path(self.env.srcdir, get_bank_path(get_lesson_number(self.env.docname) or 0))
        self.env.note_dependency(str(path))
        try:
            questions = read_questions(path)
            if name not in questions:
                raise QuestionError(f"{path} has no question named {name!r}")
            if questions[name].kind is Kind.DERIVATION:
                raise QuestionError(f"{name!r} is a derivation, which a page cannot check")
            variants = [draw_variant(questions[name], seed) for seed in PAGE_SEEDS]
        except (QuestionError, OSError) as error:
            raise self.error(str(error)) from error

        box = nodes.admonition(classes=["concept-question"], ids=[f"question-{name}"])
        box["progress_key"] = self.progress_key = get_progress_key(self.env.docname, name)
        box += nodes.title("", "Check your understanding")
        if isinstance(variants[0], ChoiceVariant):
            box += self._render_choice(variants[0])
            return [box]
        first, *others = {v.prompt: v for v in variants if isinstance(v, NumericalVariant)}.values()
        box += self._render_numerical(first)
        reserve = nodes.container(classes=["site-only"])
        box += reserve
        for variant in others:
            # A script's text is not parsed until it is needed, unlike a template's.
            reserve += create_raw_html('<script type="text/html">')
            reserve += [*self._render_numerical(variant), create_raw_html("</script>")]
        return [box]

    def _parse_markdown(self, markdown: str, *class_names: str) -> nodes.container:
        container = nodes.container(classes=list(class_names))
        self.state.nested_parse(StringList(markdown.splitlines()), self.content_offset, container)
        return container

    def _render_choice(self, variant: ChoiceVariant) -> list[nodes.Node]:
        options: list[nodes.Node] = []
        explanations: list[nodes.Node] = []
        for index, option in enumerate(variant.options):
            letter = f"({chr(ord('a') + index)})"
            paragraph = self._parse_markdown(f"{letter} {option.text}").next_node(nodes.paragraph)
            radio = f'<label><input type="radio" name="response" value="{index}"><span>'
            paragraph.insert(0, create_raw_html(radio))
            paragraph += create_raw_html("</span></label>")
            paragraph["classes"].append("option")
            options.append(paragraph)
            verdict = "correct" if option.is_correct else "incorrect"
            text = f"**{letter} is {verdict}.** {option.explanation}"
            explanations.append(self._parse_markdown(text, "explanation", verdict))
        inputs = [
            create_raw_html('<div role="radiogroup" aria-label="Options">'),
            *options,
            create_raw_html(f'</div><div class="controls">{_CHECK_BUTTON}</div>'),
        ]
        return self._render_form(variant.prompt, inputs, explanations)

    def _render_numerical(self, variant: NumericalVariant) -> list[nodes.Node]:
        mistakes = nodes.container(classes=["site-only"])
        for explanation, value in variant.mistakes.items():
            mistakes += create_raw_html(f'<div hidden data-mistake="{value!r}">')
            mistakes += [*self._parse_markdown(explanation).children, create_raw_html("</div>")]
        field = create_raw_html(_NUMBER_INPUT.format(check_button=_CHECK_BUTTON, **vars(variant)))
        answer = self._parse_markdown(variant.worked_answer, "explanation", "correct")
        return self._render_form(variant.prompt, [field, mistakes], [answer])

    def _render_form(
        self, prompt: str, inputs: list[nodes.Node], explanations: list[nodes.Node]
    ) -> list[nodes.Node]:
        return [
            create_raw_html(f'<form data-key="{self.progress_key}">'),
            *self._parse_markdown(prompt).children,
            *inputs,
            create_raw_html(_STATUS),
            nodes.admonition("", nodes.title("", "Answer"), *explanations, classes=["dropdown"]),
            create_raw_html("</form>"),
        ]


def register(app: Sphinx) -> None:
    """Add the directive."""
    app.add_directive("question", QuestionDirective)
