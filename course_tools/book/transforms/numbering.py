"""Number theorems, equations and exercises by the lesson's file name: 3.1, 3.2, ... in `03-*.md`.

A lesson keeps its number when others are removed or reordered, because homework and the library's
error messages cite it.
"""

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from course_tools.book.lessons import get_lesson_number


def _number_by_lesson(app: Sphinx, env: BuildEnvironment) -> list[str]:
    for docname, labels_by_type in env.toc_fignumbers.items():
        lesson_number = get_lesson_number(docname)
        prefix = () if lesson_number is None else (lesson_number,)
        for node_type, labels in labels_by_type.items():
            labels_by_type[node_type] = {
                label: (*prefix, number) for number, label in enumerate(labels, 1)
            }
    return []


def register(app: Sphinx) -> None:
    """Connect the numbering, to run after Sphinx's own."""
    app.connect("env-get-updated", _number_by_lesson, priority=600)
