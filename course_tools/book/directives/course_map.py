"""The ``course-map`` directive."""

from html import escape
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from course_tools.book.doctree import create_raw_html, create_reference, find_admonitions
from course_tools.book.lessons import get_lesson_number, list_lessons

_PROGRESS_PANEL = """\
<div class="progress-panel">
<p><span class="total"></span> Your work is saved in this browser, and is sent nowhere.</p>
<div class="controls"><button name="export" disabled>Export progress</button>
<button name="import" disabled>Import progress</button>
<input type="file" accept=".json,application/json" hidden></div>
<div role="status"></div>
</div>"""


class CourseMapDirective(SphinxDirective):
    """List the lessons, with arcs to their prerequisites, and the reader's progress.

    A lesson's prerequisites are the lessons that its overview admonition links to.
    """

    def run(self) -> list[nodes.Node]:
        return [nodes.container(classes=["course-map"]), create_raw_html(_PROGRESS_PANEL)]


def _find_prerequisites(env: BuildEnvironment, lesson: str, lessons: list[str]) -> list[str]:
    linked_pages = {
        reference["reftarget"]
        for overview in find_admonitions(env.get_doctree(lesson), "overview")
        for reference in overview.findall(addnodes.pending_xref)
    }
    return [docname for docname in lessons if docname in linked_pages]


def _render_arcs(lesson: str, prerequisites: dict[str, list[str]]) -> str:
    """Render an SVG that stretches to the list's height, with one unit for each row."""
    row_count = len(prerequisites)
    row_centres = {docname: index + 0.5 for index, docname in enumerate(prerequisites)}
    paths = []
    for prerequisite in prerequisites[lesson]:
        top, bottom = sorted([row_centres[prerequisite], row_centres[lesson]])
        control_x = f"{1 - 1.3 * ((bottom - top) / row_count) ** 0.75:.2f}"
        paths.append(f'<path d="M1 {top}C{control_x} {top} {control_x} {bottom} 1 {bottom}"/>')
    attributes = f'viewBox="0 0 1 {row_count}" preserveAspectRatio="none" aria-hidden="true"'
    return f"<svg {attributes}>{''.join(paths)}</svg>"


class _CourseMapTransform(SphinxPostTransform):
    default_priority = 2  # before references are resolved

    def run(self, **kwargs: Any) -> None:
        for container in list(self.document.findall(nodes.container)):
            if "course-map" in container["classes"]:
                lessons = list_lessons(self.env)
                prerequisites = {
                    lesson: _find_prerequisites(self.env, lesson, lessons) for lesson in lessons
                }
                rows = [self._create_row(lesson, prerequisites) for lesson in lessons]
                container += nodes.bullet_list("", *rows)

    def _create_row(self, lesson: str, prerequisites: dict[str, list[str]]) -> nodes.list_item:
        row = nodes.paragraph("", "", create_reference("std:doc", f"/{lesson}", self.env.docname))
        row += create_raw_html(_render_arcs(lesson, prerequisites))
        if prerequisites[lesson]:
            numbers = ", ".join(str(get_lesson_number(name)) for name in prerequisites[lesson])
            row += nodes.inline("", f" (after {numbers})", classes=["prerequisites"])
        elements = self.env.get_doctree(lesson).findall(nodes.Element)
        if keys := " ".join(node["progress_key"] for node in elements if "progress_key" in node):
            row += create_raw_html(f'<span class="done-mark" data-keys="{escape(keys)}"></span>')
        return nodes.list_item("", row)


def register(app: Sphinx) -> None:
    """Add the directive, and the transform that fills it once every lesson has been read."""
    app.add_directive("course-map", CourseMapDirective)
    app.add_post_transform(_CourseMapTransform)
