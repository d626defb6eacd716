"""Invalidate Sphinx's cached pages, so that no stale number or link survives a rebuild."""

from pathlib import Path

from docutils import nodes
from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.environment import BuildEnvironment

import lectures_lib
from course_tools.book.data import get_data_files
from course_tools.book.targets import FIGURE_FORMATS, get_target
from course_tools.files import hash_file

_LIBRARY_DIRECTORY = Path(lectures_lib.__file__).parent


def _add_library_dependencies(app: Sphinx, doctree: nodes.document) -> None:
    """Re-execute a page when the library or its data sets change."""
    if "kernelspec" in app.env.metadata[app.env.docname]:
        for path in [*_LIBRARY_DIRECTORY.rglob("*.py"), *_LIBRARY_DIRECTORY.rglob("*.csv")]:
            app.env.dependencies[app.env.docname].add(str(path))


def _find_pages_with_changed_inputs(
    app: Sphinx, env: BuildEnvironment, *changes: set[str]
) -> list[str]:
    """Compare each page's figure format and data with the previous build's.

    Data is compared by hash, since a file that is moved into place keeps its old timestamp.
    """
    previous_inputs = vars(env).get("page_inputs", {})
    vars(env)["page_inputs"] = inputs = {
        docname: (
            FIGURE_FORMATS[get_target(app)],
            {name: hash_file(path) for name, path in get_data_files(env, docname).items()},
        )
        for docname in env.found_docs
    }
    return [docname for docname in inputs if inputs[docname] != previous_inputs.get(docname)]


def _find_pages_from_failed_build(
    app: Sphinx, env: BuildEnvironment, *changes: set[str]
) -> list[str]:
    """A build that fails while reading overwrites doctrees, but does not save the environment."""

    def get_mtime(name: str) -> int:
        path = Path(app.doctreedir, name)
        return path.stat().st_mtime_ns if path.exists() else 0

    save_time = get_mtime(ENV_PICKLE_FILENAME)
    return [docname for docname in env.found_docs if get_mtime(f"{docname}.doctree") > save_time]


def _get_pages_to_rewrite(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Return every page: an edit to one can break or renumber a link on any other."""
    return env.found_docs


def register(app: Sphinx) -> None:
    """Connect the handlers that invalidate the cache."""
    app.connect("doctree-read", _add_library_dependencies)
    app.connect("env-get-outdated", _find_pages_with_changed_inputs)
    app.connect("env-get-outdated", _find_pages_from_failed_build)
    app.connect("env-get-updated", _get_pages_to_rewrite)
