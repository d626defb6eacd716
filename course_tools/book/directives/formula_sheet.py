"""The ``formula-sheet`` directive."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from course_tools.book.doctree import create_jump_links, create_reference, find_admonitions
from course_tools.book.lessons import get_lesson_number, list_lessons
from course_tools.typesetting import strip_final_punctuation

_LINE_PATTERN = re.compile(r"(?P<label>[\w-]+)(?P<last_row> \(last row\))?: (?P<title>.+)")


class FormulaSheetDirective(SphinxDirective):
    """List, by lesson, the displayed formulas of the theorems and definitions.

    Each line of the content, ``label: Title``, adds a lesson's labelled equation.
    ``label (last row): Title`` adds only the result of an ``aligned`` derivation.
    """

    has_content = True

    def run(self) -> list[nodes.Node]:
        sheet = nodes.container(classes=["formula-sheet"])
        for line in filter(None, self.content):
            if not (match := _LINE_PATTERN.fullmatch(line)):
                raise self.error(f"Expected 'label: Title', but got {line!r}")
            title, _ = self.state.inline_text(match["title"], self.lineno)
            attributes = {"label": match["label"], "is_last_row": bool(match["last_row"])}
            sheet += nodes.inline("", "", *title, **attributes)
        return [sheet]


def _create_entry(heading: list[nodes.Node], formulas: list[str]) -> nodes.container:
    blocks = [
        nodes.math_block("", strip_final_punctuation(tex), nowrap=False, number=None)
        for tex in formulas
    ]
    return nodes.container("", nodes.paragraph("", "", *heading), *blocks, classes=["formula"])


class _FormulaSheetTransform(SphinxPostTransform):
    default_priority = 2  # before references are resolved

    def run(self, **kwargs: Any) -> None:
        for container in list(self.document.findall(nodes.container)):
            if "formula-sheet" in container["classes"]:
                self._fill_sheet(container)

    def _fill_sheet(self, sheet: nodes.container) -> None:
        titles = {title["label"]: title for title in sheet if isinstance(title, nodes.inline)}
        sections = {}
        for lesson in list_lessons(self.env):
            if entries := list(self._iter_entries(self.env.get_doctree(lesson), titles)):
                number = str(get_lesson_number(lesson))
                heading = self.env.titles[lesson].deepcopy()
                sections[number] = nodes.section("", heading, *entries, ids=[f"lesson-{number}"])
        links = create_jump_links(sections)
        links.insert(0, nodes.Text("Lessons: "))
        # These references are never shown. Each fails the build, unless its lesson is omitted.
        unmatched = [create_reference("math:eq", label, self.env.docname) for label in titles]
        sheet[:] = [links, nodes.comment("", "", *unmatched), *sections.values()]

    def _iter_entries(
        self, doctree: nodes.document, titles: dict[str, nodes.inline]
    ) -> Iterator[nodes.container]:
        """Yield a lesson's entries in document order, and remove their labels from `titles`."""
        statements = set(find_admonitions(doctree, "theorem", "definition"))
        for node in doctree.findall(nodes.Element):
            if node in statements:
                if formulas := [formula.astext() for formula in node.findall(nodes.math_block)]:
                    reference = create_reference("prf:ref", node["ids"][0], self.env.docname)
                    yield _create_entry([reference, *node[0].deepcopy().children], formulas)
            elif isinstance(node, nodes.math_block) and node.get("label") in titles:
                title, tex = titles.pop(node["label"]), node.astext()
                if title["is_last_row"]:
                    tex = re.sub(r"&|\\end\{aligned\}", "", tex.rpartition(r"\\")[2]).strip()
                reference = create_reference("math:eq", node["label"], self.env.docname)
                yield _create_entry([reference, nodes.Text(" "), title], [tex])


def register(app: Sphinx) -> None:
    """Add the directive, and the transform that fills it once every lesson has been read."""
    app.add_directive("formula-sheet", FormulaSheetDirective)
    app.add_post_transform(_FormulaSheetTransform)
