"""A figure with a slider: live in Jupyter, drawn ahead for the website and for print."""

import copy
import math
import os
from collections.abc import Callable, Iterable
from functools import cache
from numbers import Real
from types import FunctionType
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from .plotting import BOOK_FORMAT_VARIABLE, _format_image, publish, render, screen_size, take_figure

Draw = Callable[[Any], object]

# Given a saved widget and a new kernel, JupyterLab prints an error and ignores the output's other
# MIME types. So a second output holds a hidden still figure, which replaces a first output that
# has no image. Other front ends match no selector, and keep it hidden.
_FALLBACK_TEMPLATE = """\
<style>
.jp-OutputArea-child:not(:has(img)):has(+ * .lectures-still),
.jp-OutputArea-child:has(img) + .jp-OutputArea-child:has(.lectures-still) {{ display: none }}
.jp-OutputArea-child .lectures-still {{ display: block !important }}
</style>
<div class="lectures-still" style="display: none">{html}</div>"""


def explore(
    draw: Draw, values: Iterable[Any], *, label: str, alt: str, start: Any = None, fmt: str = "{:g}"
) -> None:
    """Show the figure that ``draw(value)`` makes, with a slider that runs over ``values``.

    Parameters
    ----------
    draw : callable
        Draws one matplotlib figure for one value, and does not show it.
    values : iterable of numbers or strings
        The slider's positions.
    label : str
        The name beside the slider, as plain text.
    alt : str
        What the figure shows and how it changes, for a reader who cannot see it.
    start : number or str, optional
        The value shown first. By default it is the first of ``values``.
    fmt : str
        The format of a number beside the slider.

    Raises
    ------
    ValueError
        If there are not two distinct captions, `start` is not a value, or `draw` draws nothing.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from lectures_lib.explore import explore
    >>> draw = lambda k: plt.plot([0, k])
    >>> explore(draw, [1, 2], label="Slope", alt="A line.")  # doctest: +ELLIPSIS
    {'text/plain': '[Figure: A line.]', ...}
    """
    positions = list(values)
    captions = [value if isinstance(value, str) else fmt.format(value) for value in positions]
    if len(captions) < 2 or len(set(captions)) < len(captions):
        raise ValueError(f"A slider needs two or more values that read differently, not {captions}")
    start_index = 0 if start is None else _find_index(start, positions)

    draw = _freeze_globals(draw)
    draw(positions[start_index])
    initial_figure = take_figure()
    initial_figure.draw_without_rendering()
    initial_figure.set_layout_engine("none")

    def render_frame(index: int, image_format: str) -> str:
        draw(positions[index])
        return render(_copy_layout(initial_figure, take_figure()), image_format)

    def render_html(index: int) -> str:
        frame_alt = f"{alt} {label}: {captions[index]}."
        return _format_image(render_frame(index, "png"), frame_alt, screen_size(initial_figure))

    note = f"{label}: {captions[start_index]}. For the slider, choose Run → Run All Cells."
    image_format = os.environ.get(BOOK_FORMAT_VARIABLE)
    if not image_format:
        width, _ = screen_size(initial_figure)
        live = _create_widget(cache(render_html), captions, start_index, label, width)
        html = publish(initial_figure, alt, live=live, note=note)
        display({"text/plain": "", "text/html": _FALLBACK_TEMPLATE.format(html=html)}, raw=True)
        return
    shown = list(range(len(positions)))
    if image_format == "pdf":
        shown = _select_print_frames(len(positions), start_index)
    book = {
        "frames": [render_frame(index, image_format) for index in shown],
        "captions": [captions[index] for index in shown],
        "label": label,
        "start": shown.index(start_index),
    }
    publish(initial_figure, alt, book=book, note=note)


def _select_print_frames(count: int, start_index: int) -> list[int]:
    """Return four indices: both ends, the initial one, and those furthest from them."""
    chosen = {0, start_index, count - 1}
    while len(chosen) < min(4, count):
        chosen.add(max(range(count), key=lambda index: min(abs(index - k) for k in chosen)))
    return sorted(chosen)


def _find_index(start: Any, positions: list[Any]) -> int:
    for index, value in enumerate(positions):
        numeric = isinstance(value, Real) and isinstance(start, Real)
        if math.isclose(value, start, abs_tol=1e-15) if numeric else value == start:
            return index
    raise ValueError(f"start={start!r} is not one of the slider's values")


def _freeze_globals(draw: Draw) -> Draw:
    """Return a copy of ``draw`` that keeps seeing the notebook's variables as they are now.

    A live slider outlasts its cell. Without this, a later cell that reuses a name such as ``x``
    would change the picture, and moving the slider would change later random numbers.
    """
    if not isinstance(draw, FunctionType):
        return draw
    notebook, snapshot = draw.__globals__, dict(draw.__globals__)

    def freeze(value: Any) -> Any:
        if isinstance(value, np.random.Generator):
            return copy.deepcopy(value)
        if isinstance(value, FunctionType) and value.__globals__ is notebook:
            clone = FunctionType(
                value.__code__, snapshot, None, value.__defaults__, value.__closure__
            )
            clone.__kwdefaults__ = value.__kwdefaults__
            return clone
        return value

    snapshot.update({name: freeze(value) for name, value in snapshot.items()})
    return freeze(draw)


def _copy_layout(model: Figure, figure: Figure) -> Figure:
    """Reuse the model's layout: the axes hold still as the slider moves, and drawing is quicker."""
    if len(figure.axes) == len(model.axes):
        figure.set_layout_engine("none")
        for axes, model_axes in zip(figure.axes, model.axes, strict=True):
            axes.set_position(model_axes.get_position(original=True))
    return figure


def _create_widget(
    render_html: Callable[[int], str],
    captions: list[str],
    start_index: int,
    label: str,
    width: int,
) -> dict[str, Any]:
    """Make the live slider, and return the MIME entry that displays it."""
    import ipywidgets  # slow to import, and the book build does without it

    slider = ipywidgets.SelectionSlider(
        options=captions,
        index=start_index,
        description=label,
        style={"description_width": "initial"},
        layout={"width": f"{width}px", "max_width": "98%"},
    )
    image = ipywidgets.HTML(render_html(start_index))  # the Image widget has no alt text
    slider.observe(lambda change: setattr(image, "value", render_html(change.new)), names="index")
    view = {"model_id": ipywidgets.VBox([slider, image]).model_id}
    return {
        "application/vnd.jupyter.widget-view+json": view | {"version_major": 2, "version_minor": 0}
    }
