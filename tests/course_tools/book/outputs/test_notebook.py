import re

import nbformat

from tests.course_tools.book.sample_book import LESSON, read_page, run_build, write_toc


def test_output_flushed_in_chunks_is_exported_once(book):
    code = "print(1, end='', flush=True)\nprint(2, flush=True)\nprint(3)"
    (book / "book/01-one.md").write_text(f"{LESSON}\n```{{code-cell}}\n{code}\n```\n")
    write_toc(book, ["book/01-one"])
    run_build(book)
    cell = nbformat.read(book / "_build/html/notebooks/01-one.ipynb", 4).cells[-1]
    assert "".join(output.text for output in cell.outputs) == "12\n3\n"
    assert "12\n3\n" in read_page(book, "01-one")


def test_links_between_notebooks_point_at_visible_cells(book):
    targets = "(shown)=\n## Shown\n\nText.\n\n$$x$$ (formula)\n\n## Optional: more\n\nText.\n\n"
    targets += "(nested)=\n### Nested\n\nText.\n\n(last)=\n## Last\n\nText.\n"
    links = "[a](#shown) {eq}`formula` [b](#nested) [c](#last)"
    (book / "book/01-one.md").write_text(f"# One\n\n{links}\n")
    (book / "book/02-two.md").write_text(f"# Two\n\n{targets}")
    run_build(book)
    one, two = (
        nbformat.read(path, 4) for path in sorted(book.glob("_build/html/notebooks/*.ipynb"))
    )
    sources = {cell.id: cell.source for cell in two.cells}
    cell_ids = re.findall(r"02-two.ipynb#cell-id=([\w-]+)", one.cells[-1].source)
    assert [sources[cell_id].splitlines()[0] for cell_id in cell_ids] == [
        "## Shown",
        '<a id="equation-formula"></a>',
        "## Optional: more",
        "## Last",
    ]
