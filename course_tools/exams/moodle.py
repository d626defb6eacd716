r"""Write Moodle XML: a category for each question, which holds its variants.

The elements follow ``question/format/xml/format.php`` in moodle/moodle, the category paths
``question/format.php``, and the tolerances ``question/type/numerical/question.php``. The filter in
``filter/mathjaxloader`` typesets ``\( \)`` and ``\[ \]``.
"""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from course_tools.exams.markup import Markup, format_marking_guide, format_prompt
from course_tools.exams.models import Exam, Item
from course_tools.exams.tolerances import get_interval
from course_tools.questions.bank import Kind
from course_tools.questions.variants import ChoiceVariant, NumericalVariant, Variant

_QUESTION_TYPES = {
    Kind.CHOICE: "multichoice",
    Kind.NUMERICAL: "numerical",
    Kind.DERIVATION: "essay",
}


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _add_values(parent: Element, **values: object) -> None:
    for tag, value in values.items():
        SubElement(parent, tag).text = str(value)


def _format_category(title: str, item: Item) -> str:
    # Moodle splits the path at a single slash, and strips what looks like a tag from each name.
    name = title.replace("/", "//").replace("<", "‹").replace(">", "›")
    # It trims each name, and the spaces keep a slash at either end apart from the separator.
    return f"top/ {name} /{item.number:02} {item.entry.name}"


def _create_question(item: Item, letter: str, variant: Variant, html: Mapping[str, str]) -> Element:
    question = Element("question", type=_QUESTION_TYPES[item.entry.question.kind])
    _add_text(question, "name", f"{item.number:02} {item.entry.name} ({letter})")
    _add_text(question, "questiontext", format_prompt(variant, html), format="html")
    _add_values(question, defaultgrade=item.entry.points)
    if isinstance(variant, ChoiceVariant):
        _add_values(question, single="true", shuffleanswers="true", answernumbering="abc")
        for option in variant.options:
            fraction = "100" if option.is_correct else "0"
            answer = _add_text(
                question, "answer", html[option.text], fraction=fraction, format="html"
            )
            _add_text(answer, "feedback", html[option.explanation], format="html")
        return question
    _add_text(question, "generalfeedback", html[variant.worked_answer], format="html")
    if isinstance(variant, NumericalVariant):
        # Moodle uses the first answer that matches.
        answers = [("100", variant.answer, "")]
        answers += [("0", value, html[text]) for text, value in variant.mistakes.items()]
        for fraction, value, feedback in answers:
            centre, margin = get_interval(variant, value)
            answer = _add_text(question, "answer", f"{centre:f}", fraction=fraction)
            _add_values(answer, tolerance=f"{margin:f}")
            _add_text(answer, "feedback", feedback, format="html")
    else:
        # A student may type the derivation, or attach a photograph of it.
        _add_values(question, responseformat="editor", responserequired=0, attachments=1)
        _add_text(question, "graderinfo", format_marking_guide(variant, html), format="html")
    return question


def render_moodle_xml(exam: Exam, markup: Markup) -> bytes:
    """Return the file to import into a question bank."""
    quiz = Element("quiz")
    for item in exam.items:
        category = SubElement(quiz, "question", type="category")
        _add_text(category, "category", _format_category(exam.options.title, item))
        for letter, variant in item.get_distinct_variants().items():
            quiz.append(_create_question(item, letter, variant, markup.delimited))
    indent(quiz)
    return tostring(quiz, encoding="UTF-8", xml_declaration=True) + b"\n"
