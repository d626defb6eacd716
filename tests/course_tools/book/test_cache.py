"""Which pages a rebuild executes again."""

import inspect
import re
from pathlib import Path

from course_tools.book.directives.source import resolve_definition
from tests.course_tools.book.sample_book import (
    read_page,
    read_run,
    replace_text,
    run_build,
    write_toc,
)
from tests.lessons.pages import ROOT


def test_rebuild_executes_changed_pages_and_preserves_edited_notebooks(book):
    assert "TCP" not in run_build(book)
    first_run, second_run = read_run(book, "01-one"), read_run(book, "02-two")
    assert first_run[1] == "7.0"
    assert not re.search("colab|mybinder|Edit this page", read_page(book, "01-one"))

    replace_text(book / "book/01-one.md", "A lesson", "A better lesson")
    replace_text(book / "_build/html/notebooks/02-two.ipynb", "import uuid", "import uuid  # edit")
    run_build(book)
    assert read_run(book, "01-one") != first_run
    assert read_run(book, "02-two") == second_run
    assert "# edit" in (book / "notebooks/02-two-edited-1.ipynb").read_text(encoding="utf-8")

    module_path = Path(inspect.getfile(resolve_definition("sample_variance"))).relative_to(ROOT)
    with (book / module_path).open("a") as module:
        module.write("\nsample_variance = lambda values: 2.0\n")
    write_toc(book, ["book/02-two"])
    run_build(book)
    assert read_run(book, "02-two")[1] == "2.0"
    assert not list((book / "_build/html").rglob("01-one.*"))
