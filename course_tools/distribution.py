"""The site's wheel: build it, install it from a notebook, and unpack it for `course init`."""

import re
import shutil
import tempfile
from collections.abc import Iterable
from importlib.metadata import distribution, version
from pathlib import Path

from course_tools.files import copy_files

WHEEL_NAME = f"lectures_lib-{version('lectures-lib')}-py3-none-any.whl"
# Relative to the root of the site.
NOTEBOOK_DIRECTORY = "notebooks"
WHEEL_PATH = f"{NOTEBOOK_DIRECTORY}/{WHEEL_NAME}"
_PACKAGE_ROOT = Path(__file__).parents[1]
_INSTALLED_TEMPLATE = Path(str(distribution("lectures-lib").locate_file("course_template")))
# A checkout has the book beside the packages; an installed wheel has it in its own directory.
_TEMPLATE = _INSTALLED_TEMPLATE if (_INSTALLED_TEMPLATE / "book").is_dir() else _PACKAGE_ROOT
_CONFIG_FILES = ("_config.yml", "_toc.yml")
_IF_LIBRARY_MISSING = """\
# Make sure that the course's library is here.
from importlib.util import find_spec

if find_spec("lectures_lib") is None:
    """
_RAISE_LIBRARY_MISSING = f"""raise ModuleNotFoundError(
        "Download the wheel from the front page of the course's site, put it beside this "
        "notebook, and run this in a new cell: %pip install ./{WHEEL_NAME}"
    )"""


def normalise_site_url(url: str | None) -> str:
    """Validate the setting ``html.baseurl``.

    Parameters
    ----------
    url : str or None
        The setting's value.

    Returns
    -------
    str
        `url` with a trailing slash, or an empty string if it is not set.

    Raises
    ------
    ValueError
        If `url` is not an HTTP or HTTPS URL.
    """
    if url and not re.fullmatch(r"https?://[\w./:~%-]+", url):
        raise ValueError(f"html.baseurl must have the form https://HOST/PATH, not {url!r}")
    return url.rstrip("/") + "/" if url else ""


def format_library_check(site_url: str) -> str:
    """Return notebook code that installs a missing `lectures_lib`, or says how to.

    Parameters
    ----------
    site_url : str
        The result of `normalise_site_url`. Without one, the code only gives instructions.

    Returns
    -------
    str
        IPython source.
    """
    install = f"%pip install --quiet {site_url}{WHEEL_PATH}"
    return _IF_LIBRARY_MISSING + (install if site_url else _RAISE_LIBRARY_MISSING)


def get_template_directory() -> Path:
    """Return the directory that contains the installed book's ``_toc.yml`` and ``book``."""
    return _TEMPLATE


def copy_book(destination: Path) -> None:
    """Copy the book's source and configuration, without the homework.

    Parameters
    ----------
    destination : Path
        The directory of the new book, which is created if necessary.

    Raises
    ------
    OSError
        If `destination` is not writable or already contains ``book``.
    """
    ignore = shutil.ignore_patterns("homework")
    shutil.copytree(_TEMPLATE / "book", destination / "book", ignore=ignore)
    copy_files(_CONFIG_FILES, _TEMPLATE, destination)


def build_wheel(
    source_directory: Path,
    published_paths: Iterable[str],
    output_directory: Path,
    replacement_texts: dict[str, str] | None = None,
) -> Path:
    """Build a wheel of both packages and a book's published files.

    Parameters
    ----------
    source_directory : Path
        The directory that contains the book's ``_config.yml`` and ``_toc.yml``.
    published_paths : iterable of str
        The only other files of the book to include, relative to `source_directory`.
    output_directory : Path
        The directory in which to write the wheel.
    replacement_texts : dict of str to str, optional
        The text to publish in place of the file's own, for any of `published_paths`.

    Returns
    -------
    Path
        The wheel, whose file name is `WHEEL_NAME`.
    """
    from hatchling.builders.wheel import WheelBuilder

    with tempfile.TemporaryDirectory() as staging_directory:
        ignore = shutil.ignore_patterns("__pycache__", ".*")
        for name in ("lectures_lib", "course_tools"):
            shutil.copytree(_PACKAGE_ROOT / name, Path(staging_directory, name), ignore=ignore)
        copy_files(["pyproject.toml", "README.md"], _TEMPLATE, Path(staging_directory))
        copy_files([*_CONFIG_FILES, *published_paths], source_directory, Path(staging_directory))
        for name, text in (replacement_texts or {}).items():
            Path(staging_directory, name).write_text(text, encoding="utf-8")
        builder = WheelBuilder(staging_directory)
        (wheel,) = builder.build(directory=str(output_directory), versions=["standard"])
    return Path(wheel)
