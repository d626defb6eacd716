import pytest
from click.testing import CliRunner

from course_tools.cli import main
from course_tools.exams.sources import read_public_entries
from tests.course_tools.exams.samples import write_book
from tests.lessons.pages import ROOT


@pytest.fixture(scope="session")
def sample_entries(tmp_path_factory):
    return read_public_entries(write_book(tmp_path_factory.mktemp("book")))


@pytest.fixture(scope="session")
def bank_entries():
    return read_public_entries(ROOT)


@pytest.fixture
def run_exam(tmp_path, monkeypatch):
    """Run the command in a sample book at tmp_path/course, with --out tmp_path/exam."""
    monkeypatch.chdir(write_book(tmp_path / "course"))
    monkeypatch.setattr("course_tools.cli.get_key_path", lambda: tmp_path / "config/key")
    monkeypatch.delenv("COURSE_KEY", raising=False)

    def run(*arguments, exit_code=0):
        command = ["exam", "--lessons", "1", "--out", tmp_path / "exam", *arguments]
        result = CliRunner().invoke(main, list(map(str, command)), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    return run
