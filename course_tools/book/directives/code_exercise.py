"""The ``code-exercise`` directive."""

import json
import traceback

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import SphinxWarning
from sphinx.util.docutils import SphinxDirective

from course_tools.book.doctree import create_raw_html, find_admonitions
from course_tools.book.lessons import get_progress_key
from course_tools.exercises.source import parse_exercise


class CodeExerciseDirective(SphinxDirective):
    """Show starter code inside an ``exercise``, with the data of its check."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        try:
            exercise = parse_exercise("\n".join(self.content))
        except Exception as error:  # the author's code may raise anything
            raise self.error("".join(traceback.format_exception_only(error))) from error
        container = nodes.container(classes=["code-exercise"], exercise=exercise)
        container += nodes.literal_block(exercise.starter, exercise.starter, language="python")
        return [container]


def _complete_exercises(app: Sphinx, doctree: nodes.document) -> None:
    """Add the page's data, which needs the enclosing label, and put the code in the solution."""
    solutions = {node["target_label"]: node for node in find_admonitions(doctree, "solution")}
    for container in doctree.findall(nodes.container):
        if "code-exercise" not in container["classes"]:
            continue
        parent = container.parent
        while parent is not None and "exercise" not in parent["classes"]:
            parent = parent.parent
        exercise = container.attributes.pop("exercise")
        if parent is None or (exercise.solution and parent["label"] not in solutions):
            raise SphinxWarning(
                f"{app.env.docname}: a code-exercise must be inside an exercise with a solution"
            )
        container["progress_key"] = key = get_progress_key(app.env.docname, parent["label"])
        fields = {"key": key, "starter": exercise.starter, "check": json.dumps(exercise.check)}
        payload = json.dumps(fields).replace("<", r"\u003c")
        container += create_raw_html(f'<script type="application/json">{payload}</script>')
        if exercise.solution:
            code = nodes.literal_block(exercise.solution, exercise.solution, language="python")
            solutions[parent["label"]].insert(1, code)


def register(app: Sphinx) -> None:
    """Add the directive, and the handler that completes its solution."""
    app.add_directive("code-exercise", CodeExerciseDirective)
    app.connect("doctree-read", _complete_exercises)
