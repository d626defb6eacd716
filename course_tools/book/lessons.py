"""Identify the pages that are lessons, and their optional sections."""

import re
from pathlib import PurePosixPath

from sphinx.environment import BuildEnvironment

# A section whose title starts with this is outside the core path, and is collapsed.
OPTIONAL_PREFIX = "Optional:"


def get_lesson_number(docname: str) -> int | None:
    """Return the number that starts a page's file name.

    Parameters
    ----------
    docname : str
        The page's path from the source directory, without its suffix.

    Returns
    -------
    int or None
        None if the page is not a lesson.

    Examples
    --------
    >>> get_lesson_number("book/estimation/03-bias-variance")
    3
    """
    match = re.match(r"(\d+)-", PurePosixPath(docname).name)
    return int(match[1]) if match else None


def get_progress_key(docname: str, name: str) -> str:
    """Return the key under which a browser stores the reader's work on a question or an exercise.

    Parameters
    ----------
    docname : str
        The lesson.
    name : str
        The question's name or the exercise's label.

    Returns
    -------
    str

    Examples
    --------
    >>> get_progress_key("book/regression/06-normal-equations", "ex-code-r-squared")
    '6/ex-code-r-squared'
    """
    return f"{get_lesson_number(docname) or docname}/{name}"


def list_lessons(env: BuildEnvironment) -> list[str]:
    """List the lessons in the order of the table of contents.

    Parameters
    ----------
    env : BuildEnvironment
        An environment in which every page has been read.

    Returns
    -------
    list of str
        The lessons' docnames.
    """
    return [name for name in env.collect_relations() if get_lesson_number(name) is not None]
