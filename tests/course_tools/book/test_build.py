"""How a build reports an error in a lesson."""

import pytest

from tests.course_tools.book.sample_book import (
    LESSON,
    get_build_error,
    read_page,
    run_build,
    write_toc,
)


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("{prf:ref}`no-such-theorem`", "no-such-theorem"),
        ("[gone](03-gone.md)", "03-gone"),
        ("```{source} no_such_function\n```", "no_such_function"),
        ("```{code-cell}\n1 / 0\n```", "ZeroDivisionError"),
        ("```{code-cell}\nimport warnings; warnings.warn('careful')\n```", "careful"),
        ("{eval}`no_such_name`", "no_such_name"),
    ],
)
def test_error_fails_the_build_and_names_the_lesson(book, source, expected_message):
    (book / "book/02-two.md").write_text(f"{LESSON}\n{source}\n")
    write_toc(book, ["book/02-two"])
    error = get_build_error(book)
    assert "02-two" in error.partition("\n")[0]
    assert expected_message in error
    assert "jupyter_book" not in error


@pytest.mark.parametrize(
    ("code", "expected_error"),
    [
        ("value = open('missing.csv')", "FileNotFoundError"),
        ("import os; os._exit(1)", "DeadKernelError"),
        ("import time; time.sleep(60)", "CellTimeoutError"),
    ],
)
def test_failed_build_reports_the_first_error_and_its_line(book, code, expected_error):
    lesson = LESSON.replace("kernelspec:", "mystnb: {execution_timeout: 10}\nkernelspec:")
    consequences = "{eval}`value`\n\n```{code-cell}\nvalue\n```\n"
    (book / "book/02-two.md").write_text(f"{lesson}\n```{{code-cell}}\n{code}\n```\n{consequences}")
    write_toc(book, ["book/02-two"])
    error = get_build_error(book)
    assert f"02-two.md:{len(lesson.splitlines()) + 3}:{expected_error}" in error.partition("\n")[0]
    assert "NameError" not in error
    assert "\x1b" not in error


def test_tagged_cells_may_raise_or_write_to_stderr(book):
    cells = [
        "```{code-cell}\n:tags: [raises-exception]\n1 / 0\n```",
        "```{code-cell}\n:tags: [remove-stderr]\nimport warnings; warnings.warn('ignored')\n```",
    ]
    (book / "book/02-two.md").write_text("\n\n".join([LESSON, *cells]))
    write_toc(book, ["book/02-two"])
    run_build(book)
    assert "ZeroDivisionError" in read_page(book, "02-two")
