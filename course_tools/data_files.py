"""Find the data files that a page reads.

Only a file that the page's code names is published, so an unrelated file beside it stays private.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from course_tools.files import copy_files

DATA_FILE_RULE = (
    "A lesson can read a file in or below its own directory if a code cell contains the whole "
    'relative path as one string, such as "heights.csv" or "data/heights.csv". Hidden files, '
    "pages, notebooks and anything in a directory named homework are excluded."
)
_BLOCK_PARSER = MarkdownIt().disable("inline")
# Not the ast module, which rejects IPython's magics. A comment matches so that it is skipped.
_COMMENT_OR_STRING_PATTERN = re.compile(r"""#.*|(["'])((?:\\.|[^\\\n])*?)\1""")


def _read_code(page: Path) -> str:
    tokens = _BLOCK_PARSER.parse(page.read_text(encoding="utf-8-sig", errors="replace"))
    return "\n".join(
        token.content
        for token in tokens
        if token.level == 0 and token.info.strip().startswith("{code-cell}")
    )


def _iter_string_literals(code: str) -> Iterator[str]:
    for _, literal in _COMMENT_OR_STRING_PATTERN.findall(code):
        yield literal
        for replacement_field in re.findall(r"\{(.*?)\}", literal):  # of an f-string
            yield from _iter_string_literals(replacement_field)


def _is_publishable(path: Path, directory: Path) -> bool:
    if not path.is_relative_to(directory) or path.suffix.lower() in (".md", ".ipynb"):
        return False
    parts = path.relative_to(directory).parts
    is_hidden = any(part.startswith(".") for part in parts)  # which includes ".."
    return not is_hidden and "homework" not in map(str.lower, [directory.name, *parts])


def find_data_files(page: Path) -> list[str]:
    """Find the files in or below a page's directory that its code cells name.

    Parameters
    ----------
    page : Path
        The page's MyST source.

    Returns
    -------
    list of str
        The files that `DATA_FILE_RULE` admits, as sorted POSIX paths from the page's directory.
    """
    directory = page.parent.resolve()
    literals = _iter_string_literals(_read_code(page))
    paths = {directory / literal for literal in literals if not Path(literal).anchor}
    return sorted(
        path.relative_to(directory).as_posix()
        for path in paths
        # Path.is_file raises on a string that is too long for a file name.
        if os.path.isfile(path)  # noqa: PTH113
        and _is_publishable(path, directory)
        and _is_publishable(path.resolve(), directory)  # the target of a symbolic link
    )


def copy_data_files(page: Path, working_directory: Path) -> None:
    """Copy a page's data files to the directory in which its code will run.

    Parameters
    ----------
    page : Path
        The page's MyST source.
    working_directory : Path
        The destination.
    """
    copy_files(find_data_files(page), page.parent, working_directory)
