"""Complete the site's pages: static files, links under the title, and collapsible parts."""

from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

from course_tools.book.data import get_data_files
from course_tools.book.doctree import create_raw_html, find_admonitions
from course_tools.book.lessons import OPTIONAL_PREFIX, get_lesson_number
from course_tools.book.targets import Target, connect_on_success
from course_tools.book.urls import (
    get_deck_path,
    get_lesson_archive_path,
    get_notebook_path,
    get_repository_links,
    render_link_row,
)

_STATIC_DIRECTORY = Path(__file__).parents[1] / "static"
# It runs before the first paint, and the theme's script only after it. A reload is laid out in
# full, because its scroll position depends on the true heights.
_HEAD_SCRIPT = """{
  const { classList, dataset } = document.documentElement;
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  if (dataset.mode === "auto") dataset.theme = isDark ? "dark" : "light";
  const [navigation] = performance.getEntriesByType("navigation");
  classList.toggle("lazy-layout", navigation?.type === "navigate");
}"""


def _wrap_in_details(body: list[nodes.Node], summary: str, class_name: str) -> list[nodes.Node]:
    start_tag = f'<details class="disclosure {class_name}"><summary>{escape(summary)}</summary>'
    start, end = (create_raw_html(tag) for tag in (start_tag, "</details>"))
    return [start, *body, end]


class _DisclosureTransform(SphinxPostTransform):
    """Wrap solutions, dropdowns and optional sections in ``<details>``, which needs no script."""

    default_priority = 200  # after sphinx-exercise has titled the solutions
    formats = (Target.HTML.value,)

    def run(self, **kwargs: Any) -> None:
        for admonition in find_admonitions(self.document, "solution", "dropdown"):
            title, *body = admonition.children
            class_name = "solution" if "solution" in admonition["classes"] else "dropdown-body"
            details = _wrap_in_details(body, title.astext(), class_name)
            admonition.parent.replace(admonition, details)
        for section in list(self.document.findall(nodes.section)):
            title = section.next_node()
            if isinstance(title, nodes.title) and title.astext().startswith(OPTIONAL_PREFIX):
                section["classes"].append("optional")
                section[1:] = _wrap_in_details(section[1:], "Show this section", "section-body")


def _add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(_STATIC_DIRECTORY))
    config.html_favicon = config.html_favicon or str(_STATIC_DIRECTORY / "icon.svg")
    for name in ("course.css", "practice.css"):
        app.add_css_file(name, priority=900)
    app.add_js_file(None, body=_HEAD_SCRIPT, priority=100)
    for name in ("sliders.js", "course.js", "progress.js", "questions.js"):
        app.add_js_file(name, priority=550, loading_method="defer")


def _add_page_links(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    if doctree is None:
        return
    links = {}
    if get_lesson_number(docname) is not None:
        text, path = "Download the notebook", get_notebook_path(docname)
        if get_data_files(app.env, docname):
            text, path = f"{text} and its data (zip)", get_lesson_archive_path(docname)
        links[text] = context["pathto"](path, 1)
        links["Slides"] = context["pathto"](get_deck_path(docname), 1)
    links |= get_repository_links(app.config, docname)
    if links:
        context["body"] = context["body"].replace("</h1>", f"</h1>{render_link_row(links)}", 1)


def _truncate_icon_script(app: Sphinx) -> None:
    """The theme ships its icons twice: as a font, and as a script that is half a page's bytes."""
    Path(app.outdir, "_static/scripts/fontawesome.js").write_text("")


def _remove_stale_pages(app: Sphinx) -> None:
    """Sphinx leaves a page's HTML in place after it is removed from the table of contents."""
    for path in Path(app.outdir).glob("book/**/*.html"):
        if path.relative_to(app.outdir).with_suffix("").as_posix() not in app.env.all_docs:
            path.unlink()


def register(app: Sphinx) -> None:
    """Connect the transform and the handlers of the HTML target."""
    app.add_post_transform(_DisclosureTransform)
    app.connect("config-inited", _add_static_files)
    app.connect("html-page-context", _add_page_links, priority=600)  # after the notebook's export
    for handler in (_truncate_icon_script, _remove_stale_pages):
        connect_on_success(app, Target.HTML, handler)
