import re

import nbformat

from tests.course_tools.book.sample_book import read_page, run_build, write_config


def test_configured_urls_enable_links_to_the_exported_notebooks(book):
    write_config(book, "https://github.com/OWNER/NAME.git", "https://example.org/course")
    run_build(book)
    for url in [
        "colab.research.google.com/github/OWNER/NAME/blob/gh-pages/notebooks/01-one.ipynb",
        "mybinder.org/v2/gh/OWNER/NAME/gh-pages?urlpath=lab/tree/notebooks/01-one.ipynb",
        "github.com/OWNER/NAME/edit/main/book/01-one.md",
    ]:
        assert f'"https://{url}"' in read_page(book, "01-one")
    site = book / "_build/html"
    cells = nbformat.read(site / "notebooks/01-one.ipynb", 4).cells
    code = "\n".join(cell.source for cell in cells)
    wheel_path = re.search(r"%pip install .*https://example.org/course/(\S+)", code)[1]
    assert (site / wheel_path).is_file()
    assert (site / "binder/requirements.txt").read_text() == f"./{wheel_path}\n"
