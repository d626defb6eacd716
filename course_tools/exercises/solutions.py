"""Remove the solutions from a page's MyST source, for both the build and the wheel."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

from course_tools.exercises.source import format_without_solution, parse_exercise

_BLOCK_PARSER = MarkdownIt().use(colon_fence_plugin).disable("inline")
_DIRECTIVE_PATTERN = re.compile(r"\s*\{([\w:-]+)\}")
# The content of these is not MyST, so a solution inside one is only an example.
_LITERAL_DIRECTIVES = {"code", "code-block", "code-cell", "code-exercise", "sourcecode"}
# A directive's option, an equation's label, or a target.
_LABEL_PATTERN = re.compile(r"^[ >]*:(?:label|name): *(\S+)|\$\$ *\((\S+)\)|^[ >]*\((\S+)\)=", re.M)
# A MyST comment, so that a book built from the wheel can resolve links to the labels too.
_LABEL_COMMENT = "% Labels of a removed solution: "


@dataclass(frozen=True)
class _Directive:
    """A fenced directive, which occupies ``lines[start:stop]`` of its page."""

    name: str
    fence: str
    content: str
    start: int
    stop: int


def _iter_directives(text: str, line_offset: int = 0) -> Iterator[_Directive]:
    for token in _BLOCK_PARSER.parse(text):
        if token.map and (match := _DIRECTIVE_PATTERN.match(token.info)):
            name = match[1].lower()
            start, stop = (line_offset + index for index in token.map)
            yield _Directive(name, token.markup, token.content, start, stop)
            if name not in _LITERAL_DIRECTIVES:
                yield from _iter_directives(token.content, start + 1)


def _create_replacement(directive: _Directive, original: str) -> list[str]:
    if directive.name == "code-exercise":
        try:
            body = format_without_solution(parse_exercise(directive.content))
        except Exception as error:  # the author's code may raise anything
            raise ValueError(f"line {directive.start + 1}: {error!r}") from error
        return [f"{directive.fence}{{code-exercise}}", *body.split("\n"), directive.fence]
    labels = ["".join(groups) for groups in _LABEL_PATTERN.findall(original)]
    return [_LABEL_COMMENT + " ".join(labels) if labels else ""]


def remove_solutions(text: str, keep_line_numbers: bool = False) -> str:
    """Remove each solution, and reduce each ``code-exercise`` to its starter and check data.

    Parameters
    ----------
    text : str
        A page's source, which may already have had its solutions removed.
    keep_line_numbers : bool
        Whether to pad with blank lines, so that a build error cites the line of the original.

    Returns
    -------
    str

    Raises
    ------
    ValueError
        If a ``code-exercise`` is invalid, or a ``solution-start`` has no ``solution-end``.
    """
    lines = text.split("\n")
    output: list[str] = []
    next_index = 0
    directives = _iter_directives(text)
    for directive in directives:
        start, stop = directive.start, directive.stop
        if directive.name == "solution-start":
            end = next((later for later in directives if later.name == "solution-end"), None)
            if end is None:
                raise ValueError(f"line {start + 1}: solution-start has no solution-end")
            stop = end.stop
        elif directive.name not in ("solution", "code-exercise") or start < next_index:
            continue
        replacement = _create_replacement(directive, "\n".join(lines[start:stop]))
        if keep_line_numbers:
            replacement += [""] * (stop - start - len(replacement))
        # Inside a list or a quotation, the replacement needs the same indentation.
        prefix = lines[start].partition(directive.fence)[0]
        indentation = re.sub(r"[^>\s]", " ", prefix)
        output += [*lines[next_index:start], prefix + replacement[0]]
        output += [indentation + line for line in replacement[1:]]
        next_index = stop
    return "\n".join(output + lines[next_index:])


def find_removed_labels(text: str) -> list[str]:
    """Find the labels that the removed solutions defined.

    Parameters
    ----------
    text : str
        A result of `remove_solutions`.

    Returns
    -------
    list of str
    """
    return " ".join(re.findall(f"{_LABEL_COMMENT}(.*)", text)).split()
