"""Make every build strict and parallel, whichever command started it."""

import gc
import os

from sphinx.application import Sphinx

from course_tools.book.targets import FIGURE_FORMATS, exit_on_warning, get_target
from lectures_lib.plotting import BOOK_FORMAT_VARIABLE

# Each worker holds a kernel and a copy of Sphinx, so further workers cost more than they save.
_MAX_WORKERS = 4


def _configure_build(app: Sphinx) -> None:
    app.warningiserror = True
    # Sphinx counts its main process too, although that is mostly idle.
    app.parallel = min(os.cpu_count() or 1, _MAX_WORKERS) + 1
    # A doctree has tens of thousands of live objects, which makes garbage collection slow.
    gc.set_threshold(200_000)
    # The lessons' kernels inherit these. Their matrices are too small to benefit from threads.
    os.environ[BOOK_FORMAT_VARIABLE] = FIGURE_FORMATS[get_target(app)]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def register(app: Sphinx) -> None:
    """Connect the handlers that configure the build and report its failure."""
    app.connect("builder-inited", _configure_build)
    app.connect("build-finished", exit_on_warning, priority=900)
