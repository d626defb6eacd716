"""Run a page through nbval, and compare what it prints with a snapshot in plain text.

nbval alone would compare nothing here, because a MyST file stores no outputs.
"""

import difflib
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest
from jupyter_client.manager import KernelManager
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel
from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError, find_metadata_tags

from course_tools.book.patches import create_transport_settings
from course_tools.data_files import copy_data_files
from tests.lessons.pages import cells_of

SNAPSHOTS = Path(__file__).parent / "snapshots"


def get_snapshot_path(page):
    return SNAPSHOTS / f"{page.parent.name}-{page.stem}.txt"


def get_output_text(output):
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}"
    return output.text if output.output_type == "stream" else output.data["text/plain"]


class Page(IPyNbFile):
    def collect(self):
        yield Transcript.from_parent(self, name="snapshot")

    def setup(self):
        self.directory = tempfile.TemporaryDirectory()
        copy_data_files(self.path, Path(self.directory.name))
        with patch(
            "nbval.kernel.KernelManager", partial(KernelManager, **create_transport_settings())
        ):
            self.kernel = RunningKernel(CURRENT_ENV_KERNEL_NAME, cwd=self.directory.name)

    def teardown(self):
        super().teardown()
        self.directory.cleanup()


class Transcript(pytest.Item):
    def runtest(self):
        cells = cells_of(self.path)
        transcript = "".join(self.run_cell(number, cell) for number, cell in enumerate(cells))
        snapshot = get_snapshot_path(self.path)
        if self.config.option.refresh_snapshots:
            snapshot.write_text(transcript, encoding="utf-8")
        stored = snapshot.read_text(encoding="utf-8") if snapshot.exists() else ""
        if transcript != stored:
            lines = stored.splitlines(True), transcript.splitlines(True)
            changes = "".join(difflib.unified_diff(*lines, snapshot.name, "this run", n=2))
            pytest.fail(f"{changes}\nIf these are right, run `make snapshots`.", pytrace=False)

    def run_cell(self, number, cell):
        options = defaultdict(bool, find_metadata_tags(cell.metadata))
        item = IPyNbCell.from_parent(
            self.parent, name=f"cell {number}", cell_num=number, cell=cell, options=options
        )
        try:
            item.runtest()
        except NbCellError as error:
            report = f"{error}\n\n{cell.source}\n{error.inner_traceback}"
            raise pytest.fail.Exception(report, pytrace=False) from None
        printed = [
            line for output in item.test_outputs for line in get_output_text(output).splitlines()
        ]
        heading = cell.source.partition("\n")[0]
        return "\n".join([f">>> {heading}", *map(str.rstrip, printed), "\n"]) if printed else ""

    def reportinfo(self):
        return self.path, None, self.path.name
