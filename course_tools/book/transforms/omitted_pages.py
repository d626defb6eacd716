"""Render a reference to an omitted page or solution as plain text. A broken one still fails."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from course_tools.book.lessons import get_lesson_number

_TITLE_PATTERN = re.compile(r"^# (.+)", re.MULTILINE)
_DIRECTIVE_PATTERN = re.compile(r"\{(?:prf:)?(\w+)(?:-start)?\}.*\n(?::\w+:.*\n)*?:label: *(\S+)")
_EQUATION_PATTERN = re.compile(r"\$\$ *\(([\w-]+)\)")
_SECTION_PATTERN = re.compile(r"^\(([\w-]+)\)=\n+#* *(.*)", re.MULTILINE)


@cache
def _collect_replacements(source_directory: Path, included: frozenset[str]) -> dict[str, str]:
    """Map each omitted docname, and each label in an omitted page, to its replacement text."""
    replacements = {}
    for path in source_directory.glob("book/**/*.md"):
        docname = path.relative_to(source_directory).with_suffix("").as_posix()
        if docname in included or path.parent.name == "homework":
            continue
        text = path.read_text(encoding="utf-8")
        title = match[1] if (match := _TITLE_PATTERN.search(text)) else path.stem
        lesson_number = get_lesson_number(docname)
        page_name = f"“{title}”" if lesson_number is None else f"lesson {lesson_number}"
        replacements[docname] = title
        for directive_name, label in _DIRECTIVE_PATTERN.findall(text):
            replacements[label] = f"{page_name}’s {directive_name}"
        replacements |= dict.fromkeys(_EQUATION_PATTERN.findall(text), f"(see {page_name})")
        replacements |= dict(_SECTION_PATTERN.findall(text))
    return replacements


class _OmittedPageTransform(SphinxPostTransform):
    default_priority = 3  # before any resolver can warn

    def run(self, **kwargs: Any) -> None:
        replacements = _collect_replacements(Path(self.env.srcdir), frozenset(self.env.found_docs))
        replacements = replacements | {
            label: "an unpublished solution"
            for metadata in self.env.metadata.values()
            for label in metadata.get("removed_labels", [])
        }
        for reference in list(self.document.findall(addnodes.pending_xref)):
            label = reference["reftarget"]
            if label in replacements and reference.get("refdomain") != "py":
                explicit_text = reference[0].children if reference.get("refexplicit") else []
                children = explicit_text or [nodes.Text(replacements[label])]
                reference.replace_self(nodes.inline("", "", *children))


def register(app: Sphinx) -> None:
    """Add the transform."""
    app.add_post_transform(_OmittedPageTransform)
