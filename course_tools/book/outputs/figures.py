"""Render the figures of ``show`` and ``explore`` for each output target."""

import base64
import hashlib
import json
import re
from html import escape
from typing import Any

from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer

from course_tools.book.doctree import create_raw_html
from course_tools.book.targets import FIGURE_FORMATS, get_target
from lectures_lib.plotting import BOOK_MIME_TYPE

# It reserves the longest caption's width, or the slider would resize during a drag.
_SLIDER_TEMPLATE = """\
<div class="slider" style="--value-width: {caption_length}ch">
<label for="{id}">{label}</label>
<input id="{id}" type="range" min="0" max="{last}" value="{start}" autocomplete="off" disabled>
<output for="{id}" aria-hidden="true">{caption}</output>
<script type="application/json">{payload}</script>
</div>
"""
# The stylesheet reserves the image's area from its size, which prevents layout shift.
_FRAME_TEMPLATE = '<div class="frame" style="--width: {width}; --height: {height}">'
_COORDINATES_PATTERN = re.compile(r' (?:d|x|y|width|height)="[^"]*"|translate\([^)]*\)')


def _minify_svg(svg: str) -> str:
    """Remove matplotlib's header, comments and group ids, and round coordinates to one decimal."""

    def round_numbers(attribute: re.Match) -> str:
        return re.sub(r"-?\d+\.\d{2,}", lambda number: f"{float(number[0]):.1f}", attribute[0])

    svg = re.sub(r"<metadata>.*?</metadata>|<!--.*?-->", "", svg[svg.index("<svg") :], flags=re.S)
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)
    return re.sub(r"\s+", " ", _COORDINATES_PATTERN.sub(round_numbers, svg)).replace("> <", "><")


def _deduplicate_tags(frames: list[str]) -> dict[str, list]:
    """Store each tag once, and each frame as a list of tag indices: frames differ in few tags."""
    tag_indices: dict[str, int] = {}
    encoded_frames = [
        [tag_indices.setdefault(tag, len(tag_indices)) for tag in re.split(r"(?=<[^/])", frame)]
        for frame in frames
    ]
    return {"tags": list(tag_indices), "frames": encoded_frames}


def _write_image(renderer: NbElementRenderer, image: bytes, suffix: str) -> str:
    """Write an image under its content hash, and return its URI."""
    file_name = hashlib.sha256(image).hexdigest()[:16] + suffix
    return renderer.write_file([file_name], image, exists_ok=True)


def _render_svg_figure(renderer: NbElementRenderer, figure: dict[str, Any]) -> nodes.Element:
    """Render the initial frame as an image, under a slider if the figure has one."""
    frames = [_minify_svg(frame) for frame in figure["frames"]]
    start_index = figure.get("start", 0)
    container = nodes.container(classes=["plot"])
    if "label" in figure:
        payload = json.dumps(
            _deduplicate_tags(frames) | {"captions": figure["captions"]}, separators=(",", ":")
        )
        slider = _SLIDER_TEMPLATE.format(
            id=f"slider-{renderer.renderer.sphinx_env.new_serialno('slider')}",
            label=escape(figure["label"]),
            last=len(frames) - 1,
            caption_length=max(map(len, figure["captions"])),
            start=start_index,
            caption=escape(figure["captions"][start_index]),
            payload=payload.replace("<", r"\u003c"),
        )
        container += create_raw_html(slider)
    uri = _write_image(renderer, frames[start_index].encode(), ".svg")
    container += create_raw_html(_FRAME_TEMPLATE.format(**figure))
    container += nodes.image(uri=uri, alt=figure["alt"])
    container += create_raw_html("</div>")
    return container


def _render_pdf_figure(renderer: NbElementRenderer, figure: dict[str, Any]) -> nodes.Element:
    """Render a static figure centred, or a slider's frames two to a row with their captions."""
    uris = [_write_image(renderer, base64.b64decode(frame), ".pdf") for frame in figure["frames"]]
    if "label" not in figure:
        return nodes.container("", nodes.image(uri=uris[0], width="66%", align="center"))
    row = nodes.paragraph()
    for uri, caption in zip(uris, figure["captions"], strict=True):
        row += nodes.raw("", r"\begin{sliderframe}", format="latex")
        row += nodes.Text(f"{figure['label']}: {caption}")
        row += nodes.raw("", r"\par", format="latex")
        row += nodes.image(uri=uri, width="100%")
        row += nodes.raw("", r"\end{sliderframe}", format="latex")
    return row


_RENDER_FUNCTIONS = {"svg": _render_svg_figure, "pdf": _render_pdf_figure}


class FigureRenderer:
    """The MyST-NB plugin for the library's figures, loaded through its entry point."""

    mime_priority_overrides = (("*", BOOK_MIME_TYPE, 1),)

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        """Render one cell output in the figure format of the build's target.

        Parameters
        ----------
        renderer : NbElementRenderer
            The renderer of the current page.
        data : MimeData
            The output.
        inline : bool
            Unused: a figure is always a block.

        Returns
        -------
        list of Element or None
            None if the output is not one of the library's figures.
        """
        if data.mime_type != BOOK_MIME_TYPE:
            return None
        figure: Any = data.content
        figure_format = FIGURE_FORMATS[get_target(renderer.renderer.sphinx_env.app)]
        return [_RENDER_FUNCTIONS[figure_format](renderer, figure)]
