from course_tools.typesetting import typeset_formulas
from tests.course_tools.book.sample_book import get_build_error, write_files


def test_formula_has_mathml_and_bad_tex_is_an_error():
    valid, invalid = (r"x < \hat\beta", False), [(r"\betta", False), (r"\frac{1}{", True)]
    results, stylesheet = typeset_formulas([valid, *invalid])
    assert "<mo>&lt;</mo>" in results[valid]["html"]
    assert "mjx-c1D6FD" in stylesheet
    assert [list(results[formula]) for formula in invalid] == [["error"], ["error"]]


def test_bad_tex_stops_the_build_and_names_the_page(book):
    write_files(
        book, {"book/01-one.md": "# One\n", "book/02-two.md": "# Two\n\nSo $x + \\betta$.\n"}
    )
    assert r"02-two.md: Undefined control sequence \betta in the TeX x + \betta" in get_build_error(
        book
    )
