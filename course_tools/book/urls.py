"""The paths of the site's downloads, and the links to them and to external services."""

import re
from html import escape
from pathlib import PurePosixPath

from sphinx.config import Config
from sphinx.errors import ConfigError

from course_tools.book.lessons import get_lesson_number
from course_tools.distribution import NOTEBOOK_DIRECTORY, normalise_site_url

ARCHIVE_PATH = "notebooks.zip"
LESSON_ARCHIVE_DIRECTORY = "archives"
SLIDE_DIRECTORY = "slides"
# Colab and Binder read from a branch, so the publishing workflow pushes the built site to one.
_SITE_BRANCH = "gh-pages"
_PAGE_URL_PATTERN = re.compile(r"://|\.html$")
_GITHUB_URL_PATTERN = re.compile(
    r"https://(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", re.IGNORECASE
)


def get_notebook_path(docname: str) -> str | None:
    """Return the path of a page's notebook, relative to the site's root.

    Parameters
    ----------
    docname : str
        The page.

    Returns
    -------
    str or None
        None unless the page is a lesson or a reference page.

    Examples
    --------
    >>> get_notebook_path("book/regression/12-ridge")
    'notebooks/12-ridge.ipynb'
    """
    page = PurePosixPath(docname)
    if get_lesson_number(docname) is not None:
        return f"{NOTEBOOK_DIRECTORY}/{page.name}.ipynb"
    if page.parent.name == "reference":
        return f"{NOTEBOOK_DIRECTORY}/reference/{page.name}.ipynb"
    return None


def get_lesson_archive_path(docname: str) -> str:
    """Return the path of the zip of a lesson's notebook and data, relative to the site's root.

    Parameters
    ----------
    docname : str
        A lesson that reads data files.

    Returns
    -------
    str
    """
    return f"{LESSON_ARCHIVE_DIRECTORY}/{PurePosixPath(docname).name}.zip"


def get_deck_path(docname: str) -> str:
    """Return the path of a lesson's slides, relative to the site's root.

    Parameters
    ----------
    docname : str

    Returns
    -------
    str
    """
    return f"{SLIDE_DIRECTORY}/{PurePosixPath(docname).name}.html"


def get_site_url(config: Config) -> str:
    """Return the URL of the published site.

    Parameters
    ----------
    config : Config
        The book's configuration.

    Returns
    -------
    str
        ``html.baseurl`` with a trailing slash, or an empty string if it is not set.

    Raises
    ------
    ConfigError
        If ``html.baseurl`` is not an HTTP or HTTPS URL.
    """
    try:
        return normalise_site_url(config.html_baseurl)
    except ValueError as error:
        raise ConfigError(str(error)) from error


def _get_repository(config: Config) -> str:
    """Return the repository as OWNER/NAME, or an empty string if it is not set."""
    url = config.html_theme_options.get("repository_url")
    if not url:
        return ""
    if match := _GITHUB_URL_PATTERN.fullmatch(url):
        return match[1]
    raise ConfigError(
        f"repository.url must have the form https://github.com/OWNER/NAME, not {url!r}"
    )


def get_repository_links(config: Config, docname: str) -> dict[str, str]:
    """Return a page's links to Colab, Binder and the GitHub editor.

    Parameters
    ----------
    config : Config
        The book's configuration.
    docname : str
        The page. Only a lesson has Colab and Binder links.

    Returns
    -------
    dict of str to str
        The URL for each link text. Empty if ``repository.url`` is not set.

    Raises
    ------
    ConfigError
        If ``repository.url`` or ``html.baseurl`` is malformed.
    """
    if not (repository := _get_repository(config)):
        return {}
    links = {}
    if get_lesson_number(docname) is not None:
        path = get_notebook_path(docname)
        if get_site_url(config):  # Colab installs the library from the site
            links["Open in Colab"] = (
                f"https://colab.research.google.com/github/{repository}/blob/{_SITE_BRANCH}/{path}"
            )
        links["Open in Binder"] = (
            f"https://mybinder.org/v2/gh/{repository}/{_SITE_BRANCH}?urlpath=lab/tree/{path}"
        )
    if not config.show_solutions:
        return links  # the editor would show the page's source, with its solutions
    branch = config.html_theme_options.get("repository_branch")
    return links | {"Edit this page": f"https://github.com/{repository}/edit/{branch}/{docname}.md"}


def render_link_row(links: dict[str, str]) -> str:
    """Render links as a row of buttons.

    Parameters
    ----------
    links : dict of str to str
        The URL for each link text. A relative URL becomes a download, unless it is a page.

    Returns
    -------
    str
        An HTML paragraph.
    """
    anchors = (
        f'<a href="{escape(url)}"{"" if _PAGE_URL_PATTERN.search(url) else " download"}>{text}</a>'
        for text, url in links.items()
    )
    return f'<p class="downloads">{"".join(anchors)}</p>'
