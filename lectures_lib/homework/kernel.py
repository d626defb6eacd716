"""The student's running kernel: the code that it has run, and the front end that shows it."""

import functools
import linecache
import sys
from typing import Any

from lectures_lib.homework.analysis import Statement, split_cell

# The delay lets Run All finish its own scroll to the last cell.
_SCROLL_SCRIPT = """\
if (typeof element != "undefined")
  setTimeout(() => element.scrollIntoView?.({block: "center"}), 500);"""


def get_shell() -> Any:
    """Return the running IPython shell, or None outside IPython."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def scroll_to_output() -> None:
    """Ask a notebook's front end to scroll to the output of the running cell."""
    if hasattr(shell := get_shell(), "kernel"):
        shell.display_pub.publish({"application/javascript": _SCROLL_SCRIPT, "text/plain": ""})


def count_stripped_lines(file_name: str) -> int:
    """Count the blank lines that IPython removed from the top of the cell named `file_name`."""
    history = getattr(get_shell(), "history_manager", None)
    compiled_source = "".join(linecache.getlines(file_name)).strip()
    for source in reversed(history.input_hist_raw if history else []):
        if source.strip() == compiled_source:
            return source.removesuffix(source.lstrip()).count("\n")
    return 0


class CellHistory:
    """The latest version of each cell that has run. IPython's own history keeps every version."""

    def __init__(self) -> None:
        self._cells: dict[str, list[Statement]] = {}

    def record_cell(self, source: str, cell_id: str | None) -> None:
        """Store a cell. Without a `cell_id`, it replaces the statements whose names it rebinds."""
        statements = list(split_cell(source))
        if cell_id:
            self._cells[cell_id] = statements
            return
        rebound = {n for s in statements for n in s.binds if s.is_definition or n not in s.reads}
        retained = [s for s in self._cells.get("", []) if not s.binds <= rebound]
        self._cells[""] = retained + statements

    def remove_cells(self, cell_ids: list[str]) -> None:
        """Forget the cells that the student has deleted."""
        for cell_id in cell_ids:
            self._cells.pop(cell_id, None)

    def list_statements(self) -> list[Statement]:
        """Return the statements of all the stored cells."""
        return [statement for statements in self._cells.values() for statement in statements]


@functools.cache  # the history must outlast a second run of the set-up cell
def track_cells(shell: Any) -> CellHistory:
    """Return the history of the cells that `shell` runs after the first call."""
    history = CellHistory()

    def update_history(info: Any) -> None:
        request = getattr(shell, "parent_header", None) or {}
        history.remove_cells(request.get("metadata", {}).get("deletedCells", []))
        if info.store_history:  # False for the nested run of a magic such as %%capture
            history.record_cell(info.raw_cell, getattr(info, "cell_id", None))

    if shell:
        shell.events.register("pre_run_cell", update_history)
    return history
