"""Collect the book's pages as tests, and let nothing be skipped in CI."""

import os

import pytest

from tests.lessons.pages import BOOK, has_code
from tests.lessons.snapshots import Page

# The tests run side by side on small matrices, where threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
SLOW_PATHS = ["book", "tests/lessons", "tests/site", "tests/course_tools/book"]
SLOW_PATHS += ["tests/course_tools/homework/test_masters.py"]


def pytest_addoption(parser):
    parser.addoption(
        "--refresh-snapshots", action="store_true", help="Rewrite each page's snapshot."
    )


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".md" and BOOK in file_path.parents and has_code(file_path):
        return Page.from_parent(parent, path=file_path)


def pytest_collection_modifyitems(items):
    """Mark the tests that `make test-fast` leaves out: those that build, browse or sandbox."""
    for item in items:
        is_slow = any(item.path.is_relative_to(BOOK.parent / path) for path in SLOW_PATHS)
        if is_slow or "server" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


def refuse_skip(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return refuse_skip((yield))
