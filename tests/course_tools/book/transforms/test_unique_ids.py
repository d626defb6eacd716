from tests.course_tools.book.sample_book import get_build_error, write_files, write_toc


def test_duplicate_id_fails_the_build(book):
    write_files(book, {"book/page.md": '# Page\n\n## Ridge\n\n<p id="ridge">Text</p>\n'})
    write_toc(book, ["book/page"])
    assert "2 elements have the id 'ridge'" in get_build_error(book)
