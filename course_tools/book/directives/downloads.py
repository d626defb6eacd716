"""The ``downloads`` directive."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from course_tools.book.doctree import create_raw_html
from course_tools.book.urls import ARCHIVE_PATH, SLIDE_DIRECTORY, render_link_row
from course_tools.distribution import WHEEL_PATH


class DownloadsDirective(SphinxDirective):
    """Link to the archives of the notebooks and the slides, and to the library's wheel."""

    def run(self) -> list[nodes.Node]:
        site_root = "../" * self.env.docname.count("/")
        links = {
            "All the notebooks (zip)": site_root + ARCHIVE_PATH,
            "All the slides (zip)": f"{site_root}{SLIDE_DIRECTORY}.zip",
            "The library (wheel)": site_root + WHEEL_PATH,
        }
        return [create_raw_html(render_link_row(links))]


def register(app: Sphinx) -> None:
    """Add the directive."""
    app.add_directive("downloads", DownloadsDirective)
