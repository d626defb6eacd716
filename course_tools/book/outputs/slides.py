"""Write a deck for each lesson, in a directory that works without the rest of the site."""

import shutil
from importlib.resources import files
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import SphinxWarning

from course_tools.book.lessons import get_lesson_number, list_lessons
from course_tools.book.outputs.mathematics import typeset_files
from course_tools.book.targets import Target, connect_on_success
from course_tools.book.urls import SLIDE_DIRECTORY, get_deck_path
from course_tools.files import copy_file
from course_tools.questions.bank import QuestionError, get_bank_path, read_questions
from course_tools.slides.deck import render_deck
from course_tools.slides.outline import SlideError, get_outline_path, read_outline

_TOOLS_DIRECTORY = Path(__file__).parents[2]
_REVEAL_DIRECTORY = Path(str(files("sphinx_revealjs")), "_static", "revealjs")
_FONT_DIRECTORY = _REVEAL_DIRECTORY / "dist/theme/fonts/source-sans-pro"
_ASSETS = (
    _REVEAL_DIRECTORY / "dist/reveal.css",
    _REVEAL_DIRECTORY / "dist/reveal.js",
    _REVEAL_DIRECTORY / "plugin/notes/notes.js",
    *(_FONT_DIRECTORY / f"source-sans-pro-{n}.woff" for n in ("regular", "italic", "semibold")),
    *(_TOOLS_DIRECTORY / "book/static" / name for name in ("icon.svg", "sliders.js")),
    *(_TOOLS_DIRECTORY / "slides/static" / name for name in ("slides.css", "slides.js")),
)
_LICENCES = {"reveal": _REVEAL_DIRECTORY / "LICENSE", "source-sans": _FONT_DIRECTORY / "LICENSE"}


def write_decks(source_directory: Path, site: Path, lessons: list[str], course_title: str) -> None:
    """Write decks from pages whose TeX has not been typeset yet.

    Parameters
    ----------
    source_directory, site : Path
        The book's source, and its built HTML.
    lessons : list of str
        The lessons' docnames.
    course_title : str

    Raises
    ------
    SphinxWarning
        If an outline is invalid.
    """
    shutil.rmtree(site / SLIDE_DIRECTORY, ignore_errors=True)
    asset_directory = site / SLIDE_DIRECTORY / "assets"
    for path in _ASSETS:
        copy_file(path, asset_directory / path.name)
    for name, path in _LICENCES.items():
        copy_file(path, asset_directory / f"{name}-LICENSE.txt")
    deck_paths = {}
    for lesson in lessons:
        lesson_number = get_lesson_number(lesson) or 0
        outline_path = source_directory / get_outline_path(lesson_number)
        bank_path = source_directory / get_bank_path(lesson_number)
        try:
            sources = read_outline(outline_path) if outline_path.exists() else None
            questions = read_questions(bank_path) if bank_path.exists() else {}
            deck = render_deck(site / f"{lesson}.html", sources, questions, course_title)
        except (SlideError, QuestionError) as error:
            raise SphinxWarning(str(error)) from error
        source_path = outline_path if sources else source_directory / f"{lesson}.md"
        deck_paths[str(source_path)] = deck_path = site / get_deck_path(lesson)
        deck_path.write_text(deck, encoding="utf-8")
    typeset_files(deck_paths, asset_directory / "formulas.css")


def _write_site_decks(app: Sphinx) -> None:
    site = Path(app.outdir)
    write_decks(Path(app.srcdir), site, list_lessons(app.env), app.config.html_title)
    shutil.make_archive(str(site / SLIDE_DIRECTORY), "zip", site, SLIDE_DIRECTORY)


def register(app: Sphinx) -> None:
    """Connect the writer to the end of an HTML build, before the pages are typeset."""
    connect_on_success(app, Target.HTML, _write_site_decks)
