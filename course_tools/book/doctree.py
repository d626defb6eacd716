"""Find and create doctree nodes."""

from docutils import nodes
from sphinx.addnodes import pending_xref


def find_admonitions(root: nodes.Node, *class_names: str) -> list[nodes.Element]:
    """Find the admonitions, such as theorems and exercises, that have any of the given classes.

    Parameters
    ----------
    root : Node
        The tree to search.
    *class_names : str
        The classes to match.

    Returns
    -------
    list of Element
        The matches in document order.
    """
    return [
        node
        for node in root.findall(nodes.Element)
        if isinstance(node, nodes.Admonition) and set(class_names) & set(node["classes"])
    ]


def create_raw_html(html: str) -> nodes.raw:
    """Create a node that the site shows as it is, and that other targets omit.

    Parameters
    ----------
    html : str

    Returns
    -------
    raw
    """
    return nodes.raw("", html, format="html")


def create_reference(role: str, label: str, docname: str) -> pending_xref:
    """Create a cross-reference whose text Sphinx resolves to a number or a title.

    Parameters
    ----------
    role : str
        The role with its domain, such as ``"prf:ref"``.
    label : str
        The label or docname to refer to.
    docname : str
        The page that contains the reference.

    Returns
    -------
    pending_xref
    """
    domain, role_name = role.split(":")
    attributes = {"refdomain": domain, "reftype": role_name, "reftarget": label, "refdoc": docname}
    return pending_xref("", nodes.inline("", label), refexplicit=False, refwarn=True, **attributes)


def create_jump_links(sections: dict[str, nodes.section]) -> nodes.paragraph:
    """Create a row of links to sections of the same page.

    Parameters
    ----------
    sections : dict of str to section
        The text of each link, and its target.

    Returns
    -------
    paragraph
    """
    paragraph = nodes.paragraph(classes=["jump-links"])
    for text, section in sections.items():
        paragraph += [nodes.reference("", text, refid=section["ids"][0]), nodes.Text(" ")]
    return paragraph
