"""Locking, atomic writes and stale output."""

import io
import zipfile

import openpyxl
import pytest

from course_tools.files import open_atomic
from course_tools.homework.autograde.pool import GradingPool
from course_tools.homework.files import lock_directory
from tests.course_tools.homework.classroom import ANSWER, SPREAD, create_notebook


@pytest.fixture
def course(course):
    course.submit("a.ipynb", create_notebook("s1"))
    course.grade()
    course.submit("late.ipynb", create_notebook("s2"))
    return course


def test_a_second_concurrent_run_is_refused(course):
    with lock_directory(course.out):
        assert "Another `course grade`" in course.grade(exit_code=1)
    course.grade()


def test_another_homeworks_directory_is_refused(course):
    course.master = course.write("other.md", SPREAD.read_bytes())
    assert "holds the marks for spread" in course.grade(exit_code=1)


def test_a_sheet_saved_during_the_run_is_merged(course, monkeypatch):
    score_records = GradingPool.score_records

    def save_sheet_and_score(pool, records):
        monkeypatch.setattr(GradingPool, "score_records", score_records)
        course.enter("a.ipynb", more_data=1)
        score_records(pool, records)

    monkeypatch.setattr(GradingPool, "score_records", save_sheet_and_score)
    course.grade()
    assert course.read_outcomes() == {"a.ipynb": "6", "late.ipynb": "awaiting marks"}
    assert [row["more_data"] for row in course.read_sheet().values()] == [1, None]


def test_the_sheet_is_backed_up_before_it_changes_and_is_otherwise_untouched(course):
    course.enter("a.ipynb", more_data=1)
    before = (course.out / "marks.xlsx").read_bytes()
    course.grade()
    assert [path.read_bytes() for path in course.out.glob(".saved/spread/*.xlsx")] == [before]
    before = (course.out / "marks.xlsx").read_bytes()
    course.grade()
    assert (course.out / "marks.xlsx").read_bytes() == before


@pytest.mark.parametrize("create_link", ["symlink_to", "hardlink_to"])
def test_the_sheet_keeps_its_link_and_its_mode(course, create_link):
    link = course.out / "marks.xlsx"
    target = link.rename(course.root / "shared.xlsx")
    target.chmod(0o600)
    getattr(link, create_link)(target)
    course.grade()
    assert link.samefile(target) and target.stat().st_mode & 0o777 == 0o600
    assert "late.ipynb" in course.read_sheet()


def test_formulas_keep_their_values_when_rows_are_added(course):
    path = course.out / "marks.xlsx"
    course.enter("a.ipynb", more_data="=3/2", comment='="a<"&"b"')
    # Store the values as a spreadsheet would.
    values = {
        "><f>3/2</f>": "><f>3/2</f><v>1.5</v>",
        '><f>"a&lt;"&amp;"b"</f>': ' t="str"><f>"a&lt;"&amp;"b"</f><v>a&lt;b</v>',
    }
    with (
        zipfile.ZipFile(io.BytesIO(path.read_bytes())) as source,
        zipfile.ZipFile(path, "w") as target,
    ):
        for name in source.namelist():
            text = (
                source.read(name)
                .decode()
                .replace("<v></v>", "")
                .replace("<v />", "")
                .replace("<v/>", "")
            )
            for old, new in values.items():
                text = text.replace(old, new)
            target.writestr(name, text)
    course.grade()
    course.grade()
    assert course.read_outcomes()["a.ipynb"] == "6.5"
    assert course.read_sheet()["a.ipynb"]["more_data"] == "=3/2"
    assert openpyxl.load_workbook(path, data_only=True).active["D2"].value == "a<b"


def test_no_stale_feedback_or_upload_remains(course):
    course.grade("--canvas", course.write("canvas.csv", "Student,ID,Section,spread (1)\n"))
    assert (course.out / "canvas-upload.csv").exists()
    (course.out / "feedback" / "notes.html").write_text("the instructor's own file")
    course.rename("a.ipynb", "b.ipynb")
    course.grade()
    actual = {f"feedback/{path.name}" for path in (course.out / "feedback").iterdir()}
    assert actual == {*course.read_column("feedback").values(), "feedback/notes.html"}
    assert not (course.out / "canvas-upload.csv").exists()


def test_a_failed_run_leaves_no_upload(course):
    option = "--canvas", course.write("canvas.csv", "Student,ID,Section,spread (1)\n")
    course.grade(*option)
    course.enter("a.ipynb", more_data="good")
    course.grade(*option, exit_code=1)
    assert not (course.out / "canvas-upload.csv").exists()


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_atomic(tmp_path / "file") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_students_text_stays_text(course):
    markup = r"<script>x</script> $\text{<b>} \href{y}{z}$"
    course.submit("=1+1.ipynb", create_notebook("=2+2", (ANSWER, markup)))
    course.grade()
    assert course.read_column("student_id")["'=1+1.ipynb"] == "'=2+2"
    worksheet = openpyxl.load_workbook(course.out / "marks.xlsx").active
    assert {cell.data_type for cell in [*worksheet["A"], *worksheet["B"]]} == {"s"}
    pages = "".join(path.read_text("utf-8") for path in course.out.rglob("*.html"))
    assert "&lt;script&gt;" in (course.out / "answers.html").read_text("utf-8")
    assert not any(text in pages for text in ("<script", "<b>", 'href="y"'))
