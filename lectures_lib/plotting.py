"""The course's one plot style, and `show`, which displays a figure with its alt text."""

import base64
import io
import os
from html import escape
from typing import Any

import matplotlib.pyplot as plt
from cycler import cycler
from IPython.display import display
from matplotlib.figure import Figure

# From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PURPLE, GOLD, SKY = COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)
BLACK, GREY = "#222222", "#8A8A8A"

# The book build sets this variable to "svg" or "pdf", and reads figures under this MIME type.
BOOK_FORMAT_VARIABLE = "LECTURES_BOOK_FORMAT"
BOOK_MIME_TYPE = "application/vnd.lectures.figure+json"

PIXELS_PER_INCH = 110

# A small figure with large type stays legible when a phone shrinks it.
STYLE: dict[Any, Any] = {
    "figure.figsize": (5.6, 3.6),
    "figure.constrained_layout.use": True,
    "figure.facecolor": "white",
    "font.size": 11.5,
    "axes.titlesize": 11.5,
    "axes.titlelocation": "left",
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "xtick.labelsize": 10.5,
    "ytick.labelsize": 10.5,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "legend.frameon": False,
    "legend.fontsize": 10.5,
    "legend.handlelength": 1.5,
    "legend.columnspacing": 1.2,
    "image.cmap": "cividis",
    "svg.hashsalt": "lectures",
    "pdf.fonttype": 42,
}


def use_style() -> None:
    """Draw every later matplotlib figure in the course's style.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from lectures_lib.plotting import use_style
    >>> use_style()
    >>> plt.rcParams["font.size"]
    11.5
    """
    plt.rcParams.update(STYLE)


def show(alt: str) -> None:
    """Display the current figure and close it.

    Parameters
    ----------
    alt : str
        What the figure shows, for a reader who cannot see it.

    Raises
    ------
    ValueError
        If there is no current figure.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from lectures_lib.plotting import show
    >>> lines = plt.plot([0, 1])
    >>> show("A rising line.")  # doctest: +ELLIPSIS
    {'text/plain': '[Figure: A rising line.]', ...}
    """
    figure = take_figure()
    image_format = os.environ.get(BOOK_FORMAT_VARIABLE)
    book = {"frames": [render(figure, image_format)]} if image_format else None
    publish(figure, alt, book=book)


def take_figure() -> Figure:
    """Remove the current figure from pyplot, so that Jupyter does not display it a second time.

    Returns
    -------
    matplotlib.figure.Figure
        The figure.

    Raises
    ------
    ValueError
        If there is no current figure.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from lectures_lib.plotting import take_figure
    >>> lines = plt.plot([0, 1])
    >>> len(take_figure().axes)
    1
    """
    if not plt.get_fignums():
        raise ValueError("There is no figure to show. Draw one first, and leave out plt.show().")
    figure = plt.gcf()
    plt.close(figure)
    return figure


def render(figure: Figure, image_format: str) -> str:
    """Render a figure as text.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure.
    image_format : {"svg", "png", "pdf"}
        The file format.

    Returns
    -------
    str
        SVG source, or a PNG or PDF file in base 64.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lectures_lib.plotting import render
    >>> "<svg" in render(Figure(), "svg")
    True
    """
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(image_format)
    figure.savefig(buffer, format=image_format, dpi=1.5 * PIXELS_PER_INCH, metadata=undated)
    image = buffer.getvalue()
    return (image if image_format == "svg" else base64.b64encode(image)).decode()


def screen_size(figure: Figure) -> tuple[int, int]:
    """Return the size at which a figure is displayed.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure.

    Returns
    -------
    width, height : int
        The size in CSS pixels.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lectures_lib.plotting import screen_size
    >>> screen_size(Figure(figsize=(4, 3)))
    (440, 330)
    """
    width, height = figure.get_size_inches() * PIXELS_PER_INCH
    return round(width), round(height)


def _format_image(png: str, alt: str, size: tuple[int, int]) -> str:
    """Return an ``img`` element, since JupyterLab ignores the alt text of an image output."""
    width, height = size
    return (
        f'<img src="data:image/png;base64,{png}" alt="{escape(alt)}" width="{width}" '
        f'style="max-width: 100%; aspect-ratio: {width} / {height}">'
    )


def publish(
    figure: Figure,
    alt: str,
    *,
    book: dict | None = None,
    live: dict[str, Any] | None = None,
    note: str = "",
) -> str:
    """Send a figure in several forms at once; each front end takes the richest that it knows.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure.
    alt : str
        What the figure shows, for a reader who cannot see it.
    book : dict, optional
        The frames and the slider's settings, for the book build.
    live : dict, optional
        Further MIME entries, such as a widget's.
    note : str, optional
        Plain text to show above the still figure in a notebook.

    Returns
    -------
    str
        The HTML of the still figure.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lectures_lib.plotting import publish
    >>> html = publish(Figure(), "Nothing.")  # doctest: +ELLIPSIS
    {'text/plain': '[Figure: Nothing.]', ...}
    """
    width, height = screen_size(figure)
    png = render(figure, "png")
    html = _format_image(png, alt, (width, height))
    if note:
        html = f"<p><em>{escape(note)}</em></p>{html}"
    bundle: dict[str, Any] = {"text/plain": f"[Figure: {alt}]", "image/png": png, "text/html": html}
    bundle |= live or {}
    if book:
        bundle[BOOK_MIME_TYPE] = {"alt": alt, "width": width, "height": height, **book}
    display(bundle, metadata={"image/png": {"width": width, "alt": alt}}, raw=True)
    return html
