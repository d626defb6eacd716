from tests.course_tools.book.sample_book import run_build, write_files
from tests.course_tools.test_question_bank import TEXT


def test_exercise_reference_contains_its_number(book):
    (book / "book/01-one.md").write_text("# One\n\nSee {ref}`ex-sum`.\n")
    (book / "book/02-two.md").write_text("# Two\n\n```{exercise}\n:label: ex-sum\nAdd.\n```\n")
    run_build(book, "--builder", "latex")
    assert "Exercise 2.1" in (book / "_build/latex/book.tex").read_text("utf-8").split("Two")[0]


def test_question_is_printed_once_without_the_sites_feedback(book):
    pages = {"book/01-one.md": "# One\n\n```{question} mean\n```\n", "book/02-two.md": "# Two\n"}
    write_files(book, pages | {"book/questions/lesson-01.md": TEXT})
    run_build(book, "--builder", "latex")
    latex = (book / "_build/latex/book.tex").read_text("utf-8")
    assert [latex.count(text) for text in ("Find", "It is", "That is")] == [1, 1, 0]
