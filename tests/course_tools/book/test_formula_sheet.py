from tests.course_tools.book.sample_book import get_build_error, write_files, write_toc


def test_unknown_equation_label_fails_the_build(book):
    write_files(book, {"book/page.md": "# Page\n\n```{formula-sheet}\nmisspelt: Title\n```\n"})
    write_toc(book, ["book/page"])
    assert "misspelt" in get_build_error(book)
