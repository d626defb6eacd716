from click.testing import CliRunner

from course_tools.cli import main


def test_init_copies_the_book_without_the_homework(tmp_path):
    assert CliRunner().invoke(main, ["init", str(tmp_path)]).exit_code == 0
    assert (tmp_path / "book/index.md").is_file()
    assert not (tmp_path / "book/homework").exists()


def test_init_rejects_a_non_empty_directory(tmp_path):
    (tmp_path / "_toc.yml").write_text("existing")
    result = CliRunner().invoke(main, ["init", str(tmp_path)])
    assert "not empty" in result.output
    assert (tmp_path / "_toc.yml").read_text() == "existing"
