"""Give the glossary an anchor for each term, a section for each letter, and links to those."""

import re
from itertools import groupby

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from course_tools.book.doctree import create_jump_links

_GLOSSARY_DOCNAME = "book/reference/glossary"


def _structure_glossary(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname != _GLOSSARY_DOCNAME:
        return
    definitions = doctree.next_node(nodes.definition_list)
    sections = {}
    for letter, items in groupby(definitions.children, lambda item: item.astext()[0].upper()):
        letter_list = nodes.definition_list("", *items, classes=["glossary"])
        for term in letter_list.findall(nodes.term):
            # Only the first name, so that adding a synonym does not change the URL.
            first_name = re.split(r",| \(", term.astext())[0].replace("’", "")
            term["ids"].append(nodes.make_id(f"term-{first_name}"))
        # Sphinx adds a permalink to each term inside a `glossary` node.
        children = nodes.title("", letter), addnodes.glossary("", letter_list)
        sections[letter] = nodes.section("", *children, ids=[f"letter-{letter.lower()}"])
    definitions.replace_self([create_jump_links(sections), *sections.values()])


def register(app: Sphinx) -> None:
    """Connect the transform, and add the stylesheet of the reference pages."""
    # Before Sphinx collects the page's table of contents.
    app.connect("doctree-read", _structure_glossary, priority=400)
    app.add_css_file("reference.css", priority=910)
