"""The output targets, and which of them a build is producing."""

from collections.abc import Callable
from enum import Enum

from sphinx.application import Sphinx
from sphinx.errors import SphinxWarning


class Target(Enum):
    """What a build produces. Each value is the ``format`` of the Sphinx builders that write it."""

    HTML = "html"
    LATEX = "latex"
    OTHER = ""  # such as the link checker, for which the extension writes nothing


FIGURE_FORMATS = {Target.HTML: "svg", Target.LATEX: "pdf", Target.OTHER: "svg"}


def get_target(app: Sphinx) -> Target:
    """Return the target of the current build.

    Parameters
    ----------
    app : Sphinx
        An application whose builder has been created.

    Returns
    -------
    Target
    """
    return next((target for target in Target if target.value == app.builder.format), Target.OTHER)


def exit_on_warning(app: Sphinx, error: Exception | None) -> None:
    """Exit with a page's error, which Jupyter Book would follow with its own traceback.

    Parameters
    ----------
    app : Sphinx
    error : Exception or None
        What stopped the build. Nothing happens unless it is a ``SphinxWarning``.
    """
    if isinstance(error, SphinxWarning):
        raise SystemExit(f"\nThe build stopped here:\n{error}")


def connect_on_success(app: Sphinx, target: Target, handler: Callable[[Sphinx], None]) -> None:
    """Call a handler at the end of each successful build of one target.

    Parameters
    ----------
    app : Sphinx
        The application to connect to.
    target : Target
        The target whose builds call `handler`.
    handler : callable
        Called with `app`.
    """

    def call_handler(app: Sphinx, error: Exception | None) -> None:
        if error is None and get_target(app) is target:
            try:
                handler(app)
            except SphinxWarning as warning:
                exit_on_warning(app, warning)

    app.connect("build-finished", call_handler)
