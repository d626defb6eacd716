"""Find the parts of a lesson's built page that an outline's marks name."""

import copy
import re
import textwrap
import zlib

from bs4 import BeautifulSoup, Tag

from course_tools.slides.outline import SlideError, SlideSource

# What each kind of mark can name.
SELECTORS = {
    "figure": "img",
    "predict": ".predict",
    "theorem": ".proof.admonition",
    "step": ".proof-step",
    "formula": "div.math",
    "derivation": "div.math",
    "code": ".library-source pre, .cell_input pre",
    "output": ".cell_output pre",
    "text": "p",
    "list": "ul, ol",
    "table": "table",
}
_OMITTED_SELECTOR = ".headerlink, .cell summary, .concept-question > *"
_DEFAULT_SLIDE_SELECTOR = ":is(img, .proof.admonition[id], .concept-question):not(details *)"
# An id is a label, with a prefix for an equation or for a label that is also a section's anchor.
_ID_PREFIX_PATTERN = re.compile(r"^(equation|theorem|lemma|definition)-")
_SPAN_PATTERN = re.compile(r"</?span[^>]*>")
_STEP_PATTERN = re.compile(r"Step \d")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_RANGE_SEPARATOR = " ... "


def get_value_class(expression: str) -> str:
    """Return the CSS class that identifies the value of an ``eval`` role on a page."""
    return f"value-{zlib.crc32(' '.join(expression.split()).encode()):08x}"


def _normalise_text(text: str) -> str:
    """Make the page's text comparable with the same text as it is typed in the source."""
    return " ".join(re.sub(r"\\[][()]|[$`*]", "", text).translate(_STRAIGHT_QUOTES).split())


def get_searchable_text(element: Tag) -> str:
    """Return the text that a mark may quote.

    It omits computed values, numbering and links, which change with the data and `_toc.yml`.
    """
    if element.name == "img":
        return _normalise_text(str(element.get("alt", "")))
    variable_strings = {
        id(string) for part in element.select("a, span.output, .eqno") for string in part.strings
    }
    return _normalise_text("".join(s for s in element.strings if id(s) not in variable_strings))


class LessonPage:
    """A lesson's article without its exercises, before its TeX is typeset."""

    def __init__(self, html: str) -> None:
        html = html[html.index("<article") :].partition('<section id="exercises">')[0]
        # Syntax highlighting is most of the page's elements, and would triple the parsing time.
        html = re.sub(r"(?s)<pre>.*?</pre>", lambda code: _SPAN_PATTERN.sub("", code[0]), html)
        self.article = BeautifulSoup(html, "html.parser")("article")[0]
        self._candidates: dict[str, list[tuple[str, Tag]]] = {}
        for element in self.article.select(_OMITTED_SELECTOR):
            element.decompose()
        for title in self.article("strong"):
            if _STEP_PATTERN.match(title.get_text()) and title.parent:
                self._wrap_step(title.parent)
        self._value_spans = self.article("span", class_="output")
        self.title = self.article("h1")[0]

    @staticmethod
    def _wrap_step(first_paragraph: Tag) -> None:
        siblings = first_paragraph.find_next_siblings()
        step = first_paragraph.wrap(Tag(name="div", attrs={"class": "proof-step"}))
        for sibling in siblings:
            is_text = sibling.css.match("p, ul, ol, div.math")
            if not is_text or _STEP_PATTERN.match(sibling.get_text()):
                break
            step.append(sibling)

    def find_element(self, kind: str, phrase: str) -> Tag:
        """Return the element of a kind in `SELECTORS` that has the label or text `phrase`."""
        if kind not in self._candidates:
            elements = self.article.select(SELECTORS[kind])
            self._candidates[kind] = [(get_searchable_text(e), e) for e in elements]
        for _, element in self._candidates[kind]:
            element_id = str(element.get("id", ""))
            if phrase in (element_id, _ID_PREFIX_PATTERN.sub("", element_id)):
                return element
        expected = _normalise_text(phrase)
        matches = {text: element for text, element in self._candidates[kind] if expected in text}
        if expected in matches:
            return matches[expected]
        if len(matches) == 1:
            return next(iter(matches.values()))
        if matches:
            starts = "; ".join(repr(text[:50]) for text in matches)
            raise SlideError(f"{{{kind}}}`{phrase}` matches {len(matches)} elements: {starts}")
        raise SlideError(f"no {kind} before the lesson's exercises contains {phrase!r}")

    def find_lines(self, kind: str, phrase: str) -> str:
        """Return a block of code or output, or the lines that ``first ... last`` spans."""
        first, is_range, last = phrase.partition(_RANGE_SEPARATOR)
        lines = self.find_element(kind, first).get_text().rstrip().splitlines()

        def find_index(text: str, start: int) -> int:
            for index in range(start, len(lines)):
                if _normalise_text(text) in _normalise_text(lines[index]):
                    return index
            raise SlideError(f"{{{kind}}}`{phrase}`: no line of the block contains {text!r}")

        if is_range:
            start = find_index(first, 0)
            lines = lines[start : find_index(last, start) + 1]
        return textwrap.dedent("\n".join(lines))

    def find_value(self, expression: str) -> str:
        """Return what the lesson's ``eval`` role with the same expression shows."""
        class_name = get_value_class(expression)
        values = {span.get_text() for span in self._value_spans if class_name in span["class"]}
        if len(values) != 1:
            raise SlideError(
                f"the lesson has {len(values)} values for {{eval}}`{expression}`, and needs 1"
            )
        return values.pop()

    def list_default_slides(self) -> list[SlideSource]:
        """Outline a lesson that has no outline: one slide for each figure, theorem and question."""
        slides = []
        for index, element in enumerate(self.article.select(_DEFAULT_SLIDE_SELECTOR)):
            label = str(element.attrs.setdefault("id", f"figure-{index}"))
            if element.name == "img":
                mark = f"{{figure}}`{label}`"
            elif "concept-question" in element["class"]:
                mark = f"{{question}}`{label.removeprefix('question-')}`"
            else:
                mark = f"{{theorem}}`{label}`"
            heading = element.find_previous(["h1", "h2", "h3"]) or self.title
            slides.append(SlideSource(re.sub(r"\\[()]", "$", heading.get_text()), mark))
        return slides


def copy_excerpt(element: Tag) -> Tag:
    """Copy part of the page, without the links and ids that only work there."""
    excerpt = copy.copy(element)
    for link in excerpt("a"):
        link.unwrap()
    for part in [excerpt, *excerpt.select("[id], [for]")]:
        part.attrs.pop("id", None)
        part.attrs.pop("for", None)
    for section in excerpt("section"):  # reveal.js would take it for a slide
        section.name = "div"
    return excerpt
