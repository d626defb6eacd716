"""The files that go back to Canvas and Moodle."""

import zipfile

import pytest

from tests.course_tools.homework.classroom import WRONG_SE, create_notebook

MOODLE_HEADER = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (grade),Feedback comments\r\n"
)


def grade_and_upload(course, service, table, files):
    for name, student_id in files.items():
        course.submit(name, create_notebook(student_id))
    option = f"--{service}", course.write("table.csv", table)
    course.grade(*option)
    course.mark_all(1)
    output = course.grade(*option)
    return (course.out / f"{service}-upload.csv").read_bytes(), output


def format_moodle_row(
    number, name, status="Submitted", group="", grade="", editable="Yes", comment=""
):
    identity = f"Participant {number},{name},s{number}@example.org"
    return f"{identity},{status},{group},{grade},7.00,{editable},-,{comment}\r\n"


def test_canvas_gets_only_this_assignments_final_totals(course):
    gradebook = (
        "Student,ID,SIS User ID,Section,Quiz (7),spread (8),Current Score\r\n"
        ",,,,Manual Posting,,\r\n    Points Possible,,,,5,7.00,(read only)\r\n"
        "A,11,s1,x,4,2,1\r\nB,12,s2,x,,EX,\r\nC,13,s3,x,,N/A,\r\nD,14,s4,x,,3,\r\nE,15,s5,x,,,\r\n"
        "F,16,s6,x,,,\r\nG,17,s7,x,,,\r\n"
    )
    files = {"a_11_901_x.ipynb": "s1", "b_12_902_x.ipynb": "s2", "c_13_903_x.ipynb": "s3"}
    files |= {
        "e_15_905_x.ipynb": "s4",
        "anon_aB3d9_906_x.ipynb": "s6",
        "by hand.ipynb": "s7",
        "x.ipynb": "s9",
    }
    content, output = grade_and_upload(course, "canvas", gradebook, files)
    assert content.decode().splitlines() == [
        "Student,ID,SIS User ID,Section,spread (8)",
        "Points Possible,,,,7.00",
        "A,11,s1,x,6",
        "F,16,s6,x,6",
        "G,17,s7,x,6",
    ]
    for text in ["s4 is another student's ID", "excused", "not assigned", "x.ipynb: no single row"]:
        assert text in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1250"])
@pytest.mark.parametrize("separator", [",", ";"])
def test_canvas_keeps_the_encoding_and_the_byte_order_mark(course, encoding, separator):
    gradebook = "Student,ID,Section,spread (8)\r\nŁukasz Źak,11,x,{}\r\n".replace(",", separator)
    files = {"źakłukasz_11_901_x.ipynb": "s1"}
    content, _ = grade_and_upload(course, "canvas", gradebook.format("").encode(encoding), files)
    assert content == gradebook.format(6).encode(encoding)


@pytest.mark.parametrize(
    "name, student_id, expected",
    [
        ("team_1_11_901_x.ipynb", "s11", ["B,11,s11,x,6"]),
        ("team_1_11_901_x.ipynb", "unlisted", []),
        ("hw_1_2027_x.ipynb", "unlisted", []),
    ],
)
def test_an_ambiguous_name_puts_no_total_on_another_students_row(
    course, name, student_id, expected
):
    gradebook = "Student,ID,SIS User ID,Section,spread (8)\nQ,1,s1,x,\nB,11,s11,x,\n"
    content, _ = grade_and_upload(course, "canvas", gradebook, {name: student_id})
    assert content.decode().splitlines()[1:] == expected


@pytest.mark.parametrize(
    "options, message", [([], "Quiz (7)"), (["--column", "quiz"], "out of 100, but spread")]
)
def test_the_column_is_not_guessed(course, options, message):
    gradebook = course.write(
        "table.csv", "Student,ID,Section,Quiz (7)\nPoints Possible,,,100\nA,1,x,\n"
    )
    assert message in course.grade("--canvas", gradebook, *options, exit_code=1)


def test_moodle_statuses_and_comments(course):
    late, comment = "Submitted for grading - 2 days late", "- well argued "
    rows = [
        format_moodle_row(11, "A B", late, comment=comment),
        format_moodle_row(12, "C D", "Draft (not submitted)"),
        format_moodle_row(13, "E F", editable="No"),
        format_moodle_row(14, "G H", grade=3),
    ]
    files = {
        f"{name}_{n}_assignsubmission_file/x.ipynb": f"s{n}"
        for n, name in [(11, "A B"), (12, "C D"), (13, "E F")]
    }
    content, output = grade_and_upload(course, "moodle", MOODLE_HEADER + "".join(rows), files)
    assert content.decode() == MOODLE_HEADER + format_moodle_row(
        11, "A B", late, grade=6, comment=comment
    )
    assert list(course.read_column("flags").values()) == ["late (2 days late)", "", ""]
    assert all(text in output for text in ["Draft (not submitted)", "locked", "fresh"])
    with zipfile.ZipFile(course.out / "moodle-feedback.zip") as archive:
        assert [name.split("_")[:2] for name in archive.namelist()] == [
            ["A B", "11"],
            ["E F", "13"],
        ]
        assert b"<strong>s11</strong>" in archive.read(archive.namelist()[0])


@pytest.mark.parametrize("group, expected_numbers", [("Team A", [21, 22]), ("", [])])
def test_a_moodle_group_is_matched_by_name_and_never_by_number(course, group, expected_numbers):
    rows = [(12, "B", "Team B"), (21, "C", group), (22, "D", group)]
    worksheet = MOODLE_HEADER + "".join(format_moodle_row(n, name, group=g) for n, name, g in rows)
    files = {"Team A_12_assignsubmission_file/x.ipynb": "unlisted"}
    content, _ = grade_and_upload(course, "moodle", worksheet, files)
    expected = [
        format_moodle_row(n, name, group=g, grade=6) for n, name, g in rows if n in expected_numbers
    ]
    assert content.decode() == MOODLE_HEADER + "".join(expected)


def test_accepting_an_unmatched_group_never_credits_the_participant_with_its_number(course):
    worksheet = MOODLE_HEADER + format_moodle_row(12, "B") + format_moodle_row(21, "C")
    name = "Team A_12_assignsubmission_file/x.ipynb"
    _, output = grade_and_upload(course, "moodle", worksheet, {name: "s21"})
    assert "accept uploads the total for C" in output
    course.enter(name, decision="accept")
    content, _ = grade_and_upload(course, "moodle", worksheet, {})
    assert content.decode() == MOODLE_HEADER + format_moodle_row(21, "C", grade=6)
    assert zipfile.ZipFile(course.out / "moodle-feedback.zip").namelist() == []


def test_a_translated_moodle_worksheet(course):
    header = "ID,Vollständiger Name,E-Mail,Status,Bewertung,Bestwertung,Zuletzt geändert\r\n"
    rows = (
        'Teilnehmer/in11,Ä B,a@example.org,abgegeben,{0},"7,00",-\r\n'
        'Teilnehmer/in12,B,s2@example.org,abgegeben,{0},"7,00",-\r\n'
        'Teilnehmer/in13,C,s3@example.org,Entwurf,{0},"7,00",-\r\n'
    )
    files = {"Ä B_11_assignsubmission_file/x.ipynb": "s1", "b.ipynb": "s2", "c.ipynb": "s3"}
    content, _ = grade_and_upload(course, "moodle", header + rows.format(""), files)
    assert content.decode() == header + rows.format(6)
    assert course.read_column("flags")["c.ipynb"] == "Moodle says: Entwurf"


def test_two_files_for_one_row_need_review(course):
    course.submit("b.ipynb", create_notebook("login", WRONG_SE))
    gradebook = "Student,ID,SIS User ID,SIS Login ID,Section,spread (8)\nA,11,s1,login,x,\n"
    content, _ = grade_and_upload(course, "canvas", gradebook, {"a.ipynb": "s1"})
    assert len(content.splitlines()) == 1 and set(course.read_outcomes().values()) == {
        "needs review"
    }
