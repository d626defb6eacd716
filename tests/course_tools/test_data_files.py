import pytest

from course_tools.data_files import find_data_files
from tests.course_tools.book.sample_book import write_files


@pytest.fixture
def directory(tmp_path):
    # An ancestor of the book may have any name.
    directory = tmp_path / "homework/.books/book"
    names = ["a.csv", "data/b.csv", "größe #1.csv", "it's.csv", ".env", "02-two.md", "notes.ipynb"]
    write_files(directory, dict.fromkeys([*names, "homework/key.csv", "../outside.csv"], "1"))
    (directory / "key_link.csv").symlink_to("homework/key.csv")
    (directory / "outside_link.csv").symlink_to("../outside.csv")
    (directory / "linked").symlink_to("homework")
    return directory


def find_in_cell(directory, code):
    write_files(directory, {"01-one.md": f"# One\n\n```{{code-cell}} ipython3\n{code}\n```\n"})
    return find_data_files(directory / "01-one.md")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('read("a.csv")', ["a.csv"]),
        ("read(r'./a.csv'), read('a.csv')", ["a.csv"]),
        ('for name in ["data/b.csv", "a.csv"]: read(name)', ["a.csv", "data/b.csv"]),
        ('%%time\nread("a.csv")  # and not "data/b.csv"', ["a.csv"]),
        ('plot(color="#000", label="\\"", data=read("größe #1.csv"))', ["größe #1.csv"]),
        ('read("it\'s.csv")', ["it's.csv"]),
        ("print(f\"{len(read('a.csv'))} rows\")", ["a.csv"]),
        ('"""It\'s a docstring."""\nread("a.csv")', ["a.csv"]),
        (f'print("", ".", "data", "missing.csv", "{"x" * 5000}")', []),
    ],
)
def test_named_files_are_found(directory, code, expected):
    assert find_in_cell(directory, code) == expected


@pytest.mark.parametrize(
    "path",
    [
        "homework/key.csv",
        "data/../homework/key.csv",
        "key_link.csv",
        "linked/key.csv",
        "../outside.csv",
        "outside_link.csv",
        "{directory}/a.csv",
        ".env",
        "02-two.md",
        "notes.ipynb",
    ],
)
def test_private_files_are_excluded(directory, path):
    path = path.format(directory=directory)
    assert (directory / path).is_file()
    assert find_in_cell(directory, f'read("{path}")') == []


def test_homework_has_no_data_files(directory):
    assert find_in_cell(directory / "homework", 'read("key.csv")') == []


def test_file_named_outside_a_code_cell_is_excluded(directory):
    example = '````md\n```{code-cell}\nread("a.csv")\n```\n````'
    write_files(directory, {"01-one.md": f'"a.csv"\n\n```python\n"a.csv"\n```\n\n{example}\n'})
    assert find_data_files(directory / "01-one.md") == []
