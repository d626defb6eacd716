"""The ``eval`` role, extended so that a slide can quote its value."""

from docutils import nodes
from myst_nb.ext.eval import EvalRoleAny
from sphinx.application import Sphinx

from course_tools.slides.excerpts import get_value_class


class EvalRole(EvalRoleAny):
    """Mark the value with a class that is derived from its expression."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        values, messages = super().run()
        for value in values:
            value["classes"].append(get_value_class(self.text))
        return values, messages


def register(app: Sphinx) -> None:
    """Replace MyST-NB's role."""
    app.add_role("eval", EvalRole(), override=True)
