"""Lay out a lesson's slides as a reveal.js deck."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from bs4 import Tag

from course_tools.questions.bank import Question
from course_tools.slides.excerpts import LessonPage, copy_excerpt
from course_tools.slides.marks import MarkRenderer
from course_tools.slides.outline import LECTURE_MINUTES, SlideError, SlideSource
from course_tools.templating import create_template_environment

_PAUSES = (". . .", "...", "…")
_SIZE_PATTERN = re.compile(r"--width: ([\d.]+); --height: ([\d.]+)")
_TEMPLATES = create_template_environment("course_tools.slides")


@dataclass(frozen=True)
class _Slide:
    """A slide's HTML. Each of `stages` after the first appears on a key press."""

    title: str
    figure: str
    aspect_ratio: float
    stages: list[str]
    notes: str
    minutes: tuple[float, ...]


def _embed_image(image: Tag, page_directory: Path) -> None:
    path = page_directory / unquote(str(image["src"]))
    if "://" not in str(image["src"]):
        data = base64.b64encode(path.read_bytes()).decode()
        image["src"] = f"data:{mimetypes.guess_type(path)[0]};base64,{data}"


def _create_slide(source: SlideSource, renderer: MarkRenderer, page_directory: Path) -> _Slide:
    body = renderer.render_body(source.body)
    for image in body("img"):
        _embed_image(image, page_directory)
    # The author's own notes come before those that the marks take from the lesson.
    note_blocks = [*body("blockquote", recursive=False), *body("aside", recursive=False)]
    notes = "".join(block.extract().decode_contents() for block in note_blocks)
    figures = [str(figure.extract()) for figure in body.select(".plot")]
    if len(figures) > 1:
        raise SlideError(f"a slide can show one figure, and this one has {len(figures)}")
    figure = "".join(figures)
    stages = [""]
    for block in body(recursive=False):
        is_pause = block.get_text() in _PAUSES
        if is_pause or (stages[-1] and "step" in block.get_attribute_list("class")):
            stages.append("")
        stages[-1] += "" if is_pause else str(block)
    size = _SIZE_PATTERN.search(figure)
    aspect_ratio = float(size[1]) / float(size[2]) if size else 1.5
    title = renderer.render_title(source.title)
    return _Slide(title, figure, aspect_ratio, stages, notes, source.minutes)


def render_deck(
    page_path: Path,
    sources: list[SlideSource] | None,
    questions: Mapping[str, Question],
    course_title: str,
) -> str:
    """Render a deck, whose TeX is still to be typeset.

    Parameters
    ----------
    page_path : Path
        The lesson's built page, before its TeX is typeset.
    sources : list of SlideSource or None
        The outline. Without one, the deck has the lesson's figures, theorems and questions.
    questions : mapping of str to Question
        The lesson's bank.
    course_title : str

    Returns
    -------
    str
        An HTML document with its figures embedded.

    Raises
    ------
    SlideError
        If a mark is invalid. The message names the slide's file and line.
    """
    page = LessonPage(page_path.read_text(encoding="utf-8"))
    renderer = MarkRenderer(page, questions)
    slides = []
    for source in sources or page.list_default_slides():
        try:
            slides.append(_create_slide(source, renderer, page_path.parent))
        except SlideError as error:
            raise SlideError(f"{source.location}: {error}") from None
    return _TEMPLATES.get_template("deck.html").render(
        course_title=course_title,
        title=page.title.get_text(),
        title_html=copy_excerpt(page.title).decode_contents(),
        slides=slides,
        lecture_minutes=LECTURE_MINUTES,
    )
