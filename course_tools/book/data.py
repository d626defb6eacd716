"""Track each page's data files, and where they are published."""

from pathlib import Path, PurePosixPath

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxWarning

from course_tools.book.urls import get_notebook_path
from course_tools.data_files import find_data_files
from course_tools.distribution import NOTEBOOK_DIRECTORY
from course_tools.files import hash_file


def get_data_files(env: BuildEnvironment, docname: str) -> dict[str, Path]:
    """Return the data files that a page reads.

    Parameters
    ----------
    env : BuildEnvironment
        The environment of the current build.
    docname : str
        The page.

    Returns
    -------
    dict of str to Path
        The source file for each path that the page's code names.
    """
    directory = Path(env.doc2path(docname)).parent
    return {name: directory / name for name in vars(env)["data_files"][docname]}


def collect_exported_data(env: BuildEnvironment) -> dict[str, Path]:
    """Collect the data files that are published beside the notebooks.

    Parameters
    ----------
    env : BuildEnvironment
        The environment of the current build.

    Returns
    -------
    dict of str to Path
        The source file for each path relative to the site's notebook directory.

    Raises
    ------
    SphinxWarning
        If two different files would be published at the same path.
    """
    sources = {}
    first_sources: dict[str, Path] = {}
    for docname in sorted(filter(get_notebook_path, env.found_docs)):
        notebook = PurePosixPath(str(get_notebook_path(docname))).relative_to(NOTEBOOK_DIRECTORY)
        for name, source in get_data_files(env, docname).items():
            path = str(notebook.parent / name)
            sources[path] = source
            # File names are case-insensitive on macOS and Windows.
            first_source = first_sources.setdefault(path.casefold(), source)
            if first_source != source and hash_file(first_source) != hash_file(source):
                raise SphinxWarning(
                    f"The data files {first_source} and {source} differ, but both would be "
                    f"published as {NOTEBOOK_DIRECTORY}/{path}. Rename one of them."
                )
    return sources


def _scan_pages(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> list[str]:
    """Scan unchanged pages too, since a file that one names may have been added or removed."""
    vars(env)["data_files"] = {
        docname: find_data_files(Path(env.doc2path(docname))) for docname in env.found_docs
    }
    collect_exported_data(env)  # to report a conflict before any page is executed
    return []


def register(app: Sphinx) -> None:
    """Connect the scan, to run before the cache is checked."""
    app.connect("env-get-outdated", _scan_pages, priority=400)
