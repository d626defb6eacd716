import openpyxl
import pytest

from course_tools.homework.gradebook.roster import Roster
from course_tools.homework.models import HomeworkError
from tests.course_tools.homework.classroom import create_notebook


@pytest.mark.parametrize(
    "content",
    [
        b"0042\ns2\ns3\n",
        b'\xef\xbb\xbfName,Student ID\r\n"B, A",42\r\n\r\nC, S2\r\nD,s3\r\n',
        "Class list 2027\n\nsep=;\nNom;Numéro\nÉ, A;42.0\nC;s2\nD;s3\n".encode("cp1252"),
        'No\tID\n1\t="0042"\n2\ts2\n3\ts3\n'.encode("utf-16"),
    ],
)
def test_a_roster_as_people_save_it(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(content)
    assert Roster(tmp_path / "roster.csv").select_ids({"42", "s2"}).keys() == {"42", "s2", "s3"}


def test_a_roster_on_a_second_sheet_with_numeric_ids(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    worksheet = workbook.create_sheet()
    for cells in (["Autumn"], [], ["ID"], [42], [123456789012.0]):
        worksheet.append(cells)
    workbook.save(tmp_path / "roster.xlsx")
    assert Roster(tmp_path / "roster.xlsx").select_ids({"42"}).keys() == {"42", "123456789012"}


def test_ids_that_a_spreadsheet_has_rounded_are_refused(tmp_path):
    (tmp_path / "roster.csv").write_text("ID\n1.23457E+11\n")
    with pytest.raises(HomeworkError, match="rounded an ID"):
        Roster(tmp_path / "roster.csv").select_ids({"123456789012"})


@pytest.mark.parametrize("heading", ["", "NetID\n", "student_id\n", "Username\n"])
def test_ids_that_resemble_headings_are_listed_as_absent(course, heading):
    course.submit("a.ipynb", create_notebook("ana"))
    course.grade("--roster", course.write("roster.csv", f"{heading}david\nana\nkhalid\nno\n"))
    assert "<p>david, khalid, no</p>" in (course.out / "summary.html").read_text("utf-8")


def test_an_unreadable_roster_is_refused_before_any_grading(course):
    course.submit("a.ipynb", create_notebook("s1"))
    output = course.grade("--roster", course.write("roster.csv", "s1\n" * 50_001), exit_code=1)
    assert "50,000 rows" in output and not course.out.exists()
