"""Prepare the book for LaTeX, with the same numbers, admonitions and links as on the site."""

from pathlib import Path
from typing import Any, cast

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

from course_tools.book.lessons import get_lesson_number
from course_tools.book.targets import Target

_PREAMBLE_PATH = Path(__file__).parent / "preamble.tex"
_RULE_COLOURS = {"proof": "accent"} | dict.fromkeys(
    ["exercise", "predict", "concept-question"], "question"
)


def _create_raw_latex(code: str) -> nodes.raw:
    return nodes.raw("", code, format="latex")


def _is_titled_admonition(node: Any) -> bool:
    return isinstance(node, nodes.Admonition) and isinstance(cast(Any, node)[0], nodes.title)


def _configure_latex(app: Sphinx, config: Config) -> None:
    config.latex_use_xindy = False
    config.latex_domain_indices = False
    config.latex_documents = [(config.root_doc, "book.tex", config.project, "", "manual")]
    config.latex_elements |= {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "oneside,openany",
        "fncychap": "",
        "tableofcontents": r"\renewcommand{\contentsname}{Contents}\sphinxtableofcontents",
        "printindex": "",
        "preamble": _PREAMBLE_PATH.read_text(encoding="utf-8"),
    }


class _LatexTransform(SphinxPostTransform):
    default_priority = 300  # after admonitions are titled and references are resolved
    formats = (Target.LATEX.value,)

    def run(self, **kwargs: Any) -> None:
        for container in list(self.document.findall(nodes.container)):
            if container.get("hide_mode") == "input":
                container.pop(0)  # a PDF cannot collapse plotting code, so omit it
            elif "site-only" in container["classes"]:
                container.parent.remove(container)
        # LaTeX has no counters for our admonitions, so a reference must contain its number.
        for link in list(self.document.findall(addnodes.number_reference)):
            link.replace_self(nodes.reference("", "", *link.children, **link.attributes))
        pages = list(self.document.findall(addnodes.start_of_file))
        for page in pages:
            if lesson_number := get_lesson_number(page["docname"]):
                page.insert(0, _create_raw_latex(rf"\lesson{{{lesson_number}}}"))
            # Innermost first, since replacing an admonition moves its descendants.
            for node in reversed(list(page.findall(_is_titled_admonition))):
                node.parent.replace(node, self._render_admonition(node, page["docname"]))
        # Sphinx uses the root page's title as the book's, and would make its sections chapters.
        root_section = self.document.next_node(nodes.section)
        for page in pages:
            page.parent.remove(page)
        preface = nodes.section("", nodes.title("", "About this book"), *root_section.children[1:])
        root_section[1:] = [preface, *pages]

    def _render_admonition(self, node: Any, docname: str) -> list[nodes.Node]:
        """The extensions' own LaTeX often loses an admonition's number and the links to it."""
        title, *body = node.children
        heading, classes = list(title.children), node["classes"]
        if "proof" in classes:
            numbers = self.env.toc_fignumbers[docname][node["countertype"]][node["label"]]
            number = ".".join(map(str, numbers))
            heading.insert(0, nodes.Text(f"{node['realtype'].title()} {number}"))
        colour = next(filter(None, map(_RULE_COLOURS.get, classes)), "lightgray")
        labels = "".join(
            rf"\phantomsection\label{{{prefix}:{label}}}"
            for label in node["ids"]
            for prefix in (docname, "exercise")
        )
        anchors = _create_raw_latex(labels + r"\nopagebreak")
        qed_symbol = r"\hfill$\blacksquare$" if "proof-body" in classes else ""
        return [
            _create_raw_latex(rf"\begin{{ruled}}{{{colour}}}"),
            nodes.paragraph("", "", nodes.strong("", "", *heading), anchors),
            *(child for item in body for child in (item if item.tagname == "section" else [item])),
            _create_raw_latex(qed_symbol + r"\end{ruled}"),
        ]


def register(app: Sphinx) -> None:
    """Connect the configuration and the transform of the LaTeX target."""
    app.connect("config-inited", _configure_latex, priority=900)
    app.add_post_transform(_LatexTransform)
