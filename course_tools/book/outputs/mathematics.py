"""Typeset the site's formulas during the build, so that a page needs no script to show them."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxWarning
from sphinx.ext.mathjax import html_visit_displaymath, html_visit_math

from course_tools.book.targets import Target, connect_on_success
from course_tools.typesetting import FONT_DIRECTORY, TexError, typeset_documents

_STYLESHEET_PATH = "mathjax/formulas.css"


def typeset_files(paths: Mapping[str, Path], stylesheet_path: Path) -> None:
    """Typeset HTML files in place. V8 has threads, so call this after Sphinx's last fork.

    Parameters
    ----------
    paths : mapping of str to Path
        Each file, under the name of its source.
    stylesheet_path : Path
        The stylesheet that the files link to. It is written, with its fonts.

    Raises
    ------
    SphinxWarning
        If a formula is invalid.
    """
    try:
        pages, stylesheet = typeset_documents({n: p.read_text("utf-8") for n, p in paths.items()})
    except TexError as error:
        raise SphinxWarning(str(error)) from error
    shutil.copytree(FONT_DIRECTORY, stylesheet_path.with_name("fonts"), dirs_exist_ok=True)
    stylesheet_path.write_text(stylesheet, encoding="utf-8")
    # The stylesheet has only the characters in use, so a cached one may lack some.
    version = hashlib.sha256(stylesheet.encode()).hexdigest()[:8]
    for name, html in pages.items():
        html = html.replace(f'/{stylesheet_path.name}"', f'/{stylesheet_path.name}?v={version}"', 1)
        paths[name].write_text(html, encoding="utf-8")


def _typeset_pages(app: Sphinx) -> None:
    builder: Any = app.builder
    paths = {
        str(app.env.doc2path(docname)): path
        for docname in app.env.found_docs
        if (path := Path(builder.get_outfilename(docname))).exists()
    }
    typeset_files(paths, Path(app.outdir, "_static", _STYLESHEET_PATH))


def _select_renderer(app: Sphinx, config: Config) -> None:
    config.html_math_renderer = "deferred"


def _add_stylesheet(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    if doctree is not None:
        url = context["pathto"](f"_static/{_STYLESHEET_PATH}", 1)
        context["metatags"] += f'\n<link rel="stylesheet" href="{url}">'


def register(app: Sphinx) -> None:
    """Have Sphinx write each formula's TeX with no script, and typeset it after the build."""
    app.add_html_math_renderer("deferred", (html_visit_math, None), (html_visit_displaymath, None))
    app.connect("config-inited", _select_renderer)
    app.connect("html-page-context", _add_stylesheet)
    connect_on_success(app, Target.HTML, _typeset_pages)
