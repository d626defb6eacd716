"""Patches to other extensions, where they have no setting for what the book needs."""

import os
import secrets
import sys
import tempfile
from pathlib import Path
from typing import Any

from docutils import nodes
from jupyter_client.manager import AsyncKernelManager
from myst_nb.core import execute
from myst_nb.core.execute.inline import ModifiedNotebookClient, NotebookClientInline
from myst_nb.core.render import NbElementRenderer, strip_ansi
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.parallel import ParallelTasks

from course_tools.data_files import DATA_FILE_RULE, copy_data_files

# macOS allows 103 bytes, and Jupyter appends two.
_MAX_SOCKET_PATH_LENGTH = 101
_ORIGINAL_RENDER_STDERR = NbElementRenderer.render_stderr
_ORIGINAL_TERMINATE = ParallelTasks.terminate


def create_transport_settings() -> dict[str, str]:
    """Create the settings that give a kernel its own Unix sockets.

    Jupyter picks free TCP ports well before a kernel binds them, so concurrent kernels can collide.

    Returns
    -------
    dict of str to str
        Keyword arguments for a ``KernelManager``. Empty where Unix sockets are unavailable.
    """
    path = str(Path(tempfile.gettempdir(), secrets.token_hex(6)))
    is_supported = os.name == "posix" and len(os.fsencode(path)) <= _MAX_SOCKET_PATH_LENGTH
    return {"transport": "ipc", "ip": path} if is_supported else {}


class _SocketKernelManager(AsyncKernelManager):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, **create_transport_settings())


def _format_cell_error(error: Exception) -> str:
    if not isinstance(error, CellExecutionError):
        return f"{type(error).__name__}: {error}"
    hint = f"\n{DATA_FILE_RULE}" if error.ename == "FileNotFoundError" else ""
    return f"{error.ename}: {error.evalue}\n\n{strip_ansi(error.traceback)}{hint}"


class _LessonClient(NotebookClientInline):
    """Execute a page with copies of its data files, and report a cell's error when it occurs.

    MyST-NB reports it at the end of the page, after every ``eval`` role that fails as a result.
    """

    _cell_error: Exception | None

    def start_client(self) -> None:
        super().start_client()
        # MyST-NB's own merge breaks a line at each flush, and leaves duplicates in the notebook.
        self._client.coalesce_streams = True
        if self._tmp_path and self.path:
            copy_data_files(self.path, Path(self._tmp_path))

    def code_cell_outputs(self, cell_index: int) -> tuple[int | None, list[NotebookNode]]:
        if self._cell_error:
            return None, []
        try:
            result = super().code_cell_outputs(cell_index)
        except DeadKernelError as error:
            self._cell_error = error
        if not self._cell_error:
            return result
        self._exc_string = None  # or MyST-NB writes it to a file that is published with the site
        line = self.cell_line(self._last_cell_executed)
        self.logger.warning(_format_cell_error(self._cell_error), line=line, subtype="exec")
        return None, []

    def eval_variable(self, name: str) -> list[NotebookNode]:
        # After a timeout the kernel is still busy, so each evaluation would time out too.
        return [] if self._cell_error else super().eval_variable(name)


def _render_stderr(
    self: NbElementRenderer, output: NotebookNode, metadata: dict, cell_index: int, line: int
) -> list[nodes.Element]:
    """Quote the text, such as a warning from pandas: MyST-NB says only that there was some."""
    action = self.renderer.get_cell_level_config("output_stderr", metadata, line=line)
    if action == "error" and "remove-stderr" not in metadata.get("tags", []):
        self.logger.error(f"The cell wrote to stderr: {output.text}", line=line, subtype="stderr")
    return _ORIGINAL_RENDER_STDERR(self, output, metadata, cell_index, line)


def _terminate_and_reraise(self: ParallelTasks) -> None:
    """Sphinx discards a worker's error if it arrives as a task is added, and omits those pages."""
    _ORIGINAL_TERMINATE(self)
    if error := sys.exception():
        raise error


def _allow_parallel_reading(app: Sphinx) -> None:
    """Two extensions have no state to merge between workers, but do not declare it."""
    app.env.get_domain("prf").merge_domaindata = lambda *_: None  # type: ignore[method-assign]
    if extension := app.extensions.get("sphinx_multitoc_numbering"):
        extension.parallel_read_safe = True


def register(app: Sphinx) -> None:
    """Apply the patches."""
    ModifiedNotebookClient.kernel_manager_class = _SocketKernelManager
    execute.NotebookClientInline = _LessonClient
    NbElementRenderer.render_stderr = _render_stderr
    ParallelTasks.terminate = _terminate_and_reraise  # type: ignore[method-assign]
    app.connect("builder-inited", _allow_parallel_reading)
