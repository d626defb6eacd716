"""Keep the ids of a page unique, since a link to a duplicate id opens its first element."""

import re
from collections import Counter
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.logging import getLogger

from course_tools.book.doctree import find_admonitions

# sphinx-proof and sphinx-exercise give these ids to the body of every admonition.
_SHARED_IDS = {"proof-content", "exercise-content", "solution-content"}
# The first alternative consumes a script, whose text may contain markup.
_ID_PATTERN = re.compile(r'<script\b.*?</script>|<\w[^<>]*?\sid="([^"]+)"', re.DOTALL)


def _rename_colliding_theorems(app: Sphinx, doctree: nodes.document) -> None:
    """Prefix a theorem's id with its type if a heading has that id. The heading keeps its URL."""
    for theorem in find_admonitions(doctree, "proof"):
        label = theorem.get("label")
        if doctree.ids.get(label, theorem) is theorem:
            continue
        new_id = f"{theorem['realtype']}-{label}"
        for node in (theorem, theorem[0]):  # the title of an unnumbered theorem has the id too
            node["ids"] = [new_id if node_id == label else node_id for node_id in node["ids"]]
        theorem["label"] = new_id
        records = vars(app.env)["proof_list"]
        records[new_id] = records[label] = records[label] | {"label": new_id, "ids": [new_id]}


class _UniqueIdTransform(SphinxPostTransform):
    default_priority = 4  # before references are resolved

    def run(self, **kwargs: Any) -> None:
        records = vars(self.env).get("proof_list", {})
        for reference in self.document.findall(addnodes.pending_xref):
            label = reference["reftarget"]
            if reference.get("refdomain") == "prf" and label in records:
                reference["reftarget"] = records[label]["label"]
                if not reference.get("refexplicit"):
                    # sphinx-proof substitutes the number only if the text contains the target.
                    reference[0][:] = [nodes.Text(reference["reftarget"])]
        for section in self.document.findall(nodes.section):
            section["ids"] = [node_id for node_id in section["ids"] if node_id not in _SHARED_IDS]


def _check_ids(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    id_counts = Counter(filter(None, _ID_PATTERN.findall(context.get("body", ""))))
    for element_id, count in id_counts.items():
        if count > 1:
            message = f"{count} elements have the id {element_id!r}: rename a label or a heading"
            getLogger(__name__).warning(message, location=docname)


def register(app: Sphinx) -> None:
    """Connect the renaming, and the check that fails the build on any remaining duplicate."""
    app.connect("doctree-read", _rename_colliding_theorems)
    app.add_post_transform(_UniqueIdTransform)
    app.connect("html-page-context", _check_ids, priority=800)
