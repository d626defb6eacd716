"""What a mark, comment or decision in a sheet applies to, and which sheet wins."""

import csv

import openpyxl
import pytest

from tests.course_tools.homework.classroom import (
    ANSWER,
    SE,
    WRONG_SE,
    create_notebook,
    write_master,
)

AWAITING, REVIEW, SUPERSEDED = "awaiting marks", "needs review", "superseded"
ASSISTANT = "marks-a.xlsx"
NEEDS_MODULE = (SE, "import helpers")


@pytest.fixture
def course(course):
    course.submit("a.ipynb", create_notebook("s1"))
    course.grade()
    return course


def regrade(course, *options):
    course.grade(*options)
    return course.read_outcomes()["a.ipynb"]


def read_feedback(course, name="a.ipynb"):
    return (course.out / course.read_column("feedback")[name]).read_text("utf-8")


def test_marks_overrides_and_comments_reach_the_total_and_the_feedback(course):
    course.enter("a.ipynb", more_data="1,5", se="0/2", comment="See me")
    assert "New final totals:\n  s1: 4.5" in course.grade()
    assert "See me" in read_feedback(course) and "Rubric" not in read_feedback(course)
    assert "final totals" not in course.grade()
    course.enter("a.ipynb", more_data=2)
    assert "Changed final totals:\n  s1: 4.5 → 5" in course.grade()


@pytest.mark.parametrize(
    "value, message",
    [
        (3, "from 0 to 2"),
        (-1, "from 0 to 2"),
        ("1/5", "not 1/5"),
        ("good", "not good"),
        ("=1+1", "no stored value"),
    ],
)
def test_an_invalid_mark_stops_the_run_and_changes_nothing(course, value, message):
    course.enter("a.ipynb", more_data=value)
    before = [(course.out / name).read_bytes() for name in ("grades.csv", "marks.xlsx")]
    output = course.grade(exit_code=1)
    assert message in output and "marks.xlsx, row 2" in output
    assert [(course.out / name).read_bytes() for name in ("grades.csv", "marks.xlsx")] == before


def test_a_later_file_replaces_an_accepted_one(course):
    course.submit("a.ipynb", create_notebook("s1", NEEDS_MODULE))
    assert regrade(course) == REVIEW
    course.enter("a.ipynb", decision="Accept", more_data=2)
    assert regrade(course) == "5"
    course.submit("a (1).ipynb", create_notebook("s1", (SE, f"{SE}  # corrected")))
    course.grade()
    assert course.read_outcomes() == {"a.ipynb": SUPERSEDED, "a (1).ipynb": "7"}


def test_a_decision_covers_only_the_reason_that_it_was_given_for(course):
    roster = "--roster", course.write("roster.csv", "s2\n")
    assert regrade(course, *roster) == REVIEW
    course.enter("a.ipynb", decision="accept", more_data=2)
    assert regrade(course, *roster) == "7"
    course.master = write_master(course.root, ('"se", se', '"sem", se'))
    assert regrade(course, *roster) == regrade(course, *roster) == REVIEW
    assert "roster" not in course.read_column("reason")["a.ipynb"]
    assert course.read_sheet()["a.ipynb"]["decision"] is None
    course.enter("a.ipynb", decision="accept")
    assert regrade(course, *roster) == "7"


@pytest.mark.parametrize("is_merged_first", [True, False])
@pytest.mark.parametrize(
    "name, old, total", [("more_data", '"points": 2', "7"), ("se", "points=2", "7")]
)
def test_a_mark_expires_when_its_maximum_changes(course, name, old, total, is_merged_first):
    course.enter("a.ipynb", **{"more_data": 2, name: 2})
    if is_merged_first:
        course.grade()
    course.master = write_master(course.root, (old, old.replace("2", "10")))
    assert f"{name} was marked 2/2 before its maximum changed" in course.grade()
    assert regrade(course) == AWAITING
    course.enter("a.ipynb", **{name: 2})
    assert regrade(course) == total


@pytest.mark.parametrize("runs_before_copy", [0, 1])
@pytest.mark.parametrize("runs_after_copy", [0, 1])
def test_clearing_a_cell_withdraws_it_despite_an_untouched_copy(
    course, runs_before_copy, runs_after_copy
):
    course.enter("a.ipynb", more_data=2, se=0, comment="See me")
    for _ in range(runs_before_copy):
        course.grade()
    content = (course.out / "marks.xlsx").read_bytes()
    (course.out / ASSISTANT).write_bytes(content)
    for _ in range(runs_after_copy or not runs_before_copy):
        assert regrade(course) == "5"
    course.enter("a.ipynb", se=None, comment=None)
    assert regrade(course) == regrade(course) == "7"
    assert "See me" not in read_feedback(course)


def test_the_main_sheet_shows_an_assistants_mark_and_can_overrule_or_clear_it(course):
    course.copy_sheet(ASSISTANT)
    course.enter("a.ipynb", ASSISTANT, more_data=1)
    assert regrade(course) == "6" and course.read_sheet()["a.ipynb"]["more_data"] == 1
    course.enter("a.ipynb", more_data=2)
    report = f"more_data of a.ipynb is 2 in marks.xlsx and 1 in {ASSISTANT}"
    assert report in course.grade() and regrade(course) == "7"
    assert report in (course.out / "summary.html").read_text("utf-8")
    course.enter("a.ipynb", more_data=None)
    assert regrade(course) == regrade(course) == AWAITING
    course.enter("a.ipynb", ASSISTANT, more_data=0)
    assert regrade(course) == "5"


def test_assistants_must_agree_unless_one_sheet_replaces_the_other(course):
    for sheet, mark in [(ASSISTANT, 1), ("marks-b.xlsx", 2)]:
        course.copy_sheet(sheet)
        course.enter("a.ipynb", sheet, more_data=mark, comment=sheet)
    assert f"1 in {ASSISTANT} and 2 in marks-b.xlsx" in course.grade(exit_code=1)
    course.enter("a.ipynb", "marks-b.xlsx", more_data=None)
    assert regrade(course) == "6" and f"{ASSISTANT}\nmarks-b.xlsx" in read_feedback(course)
    (course.out / ASSISTANT).rename(course.out / "marks-final.xlsx")
    course.enter("a.ipynb", "marks-final.xlsx", more_data=0)
    assert regrade(course) == "5"


def test_an_assistant_may_return_a_csv_file(course):
    course.rename("a.ipynb", "\u00e9.ipynb")
    course.grade()
    header, row = openpyxl.load_workbook(course.out / "marks.xlsx").active.values
    row = ["e\u0301.ipynb", "S1", "0,5", *row[3:]]
    with (course.out / "marks-a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows([["Week 1"], [], header, row])
    course.grade()
    assert course.read_outcomes() == {"\u00e9.ipynb": "5.5"}


def test_marks_survive_the_deletion_of_every_sheet(course):
    course.copy_sheet(ASSISTANT)
    course.enter("a.ipynb", ASSISTANT, more_data=1)
    course.enter("a.ipynb", se=1)
    course.grade()
    for path in course.out.glob("marks*"):
        path.unlink()
    assert regrade(course) == "5" and course.read_sheet()["a.ipynb"]["se"] == 1


def test_marks_survive_the_deletion_of_the_store(course):
    course.enter("a.ipynb", more_data=1)
    course.grade()
    (course.out / "gradebook.sqlite").write_text("not a database, but long enough to be read")
    assert "move it away" in course.grade(exit_code=1)
    (course.out / "gradebook.sqlite").unlink()
    assert regrade(course) == "6"


def test_saving_a_sheet_that_was_open_during_a_run_withdraws_nothing(course):
    open_sheet = (course.out / "marks.xlsx").read_bytes()
    course.copy_sheet(ASSISTANT)
    course.enter("a.ipynb", ASSISTANT, more_data=1)
    course.grade()
    (course.out / "marks.xlsx").write_bytes(open_sheet)
    course.enter("a.ipynb", se=1)
    assert regrade(course) == "5"


def test_an_older_copy_saved_over_the_main_sheet_withdraws_nothing(course):
    course.copy_sheet("copy.xlsx")
    course.enter("a.ipynb", se=1)
    course.grade()
    course.enter("a.ipynb", "copy.xlsx", more_data=2)
    (course.out / "copy.xlsx").replace(course.out / "marks.xlsx")
    assert "se of a.ipynb is empty in an outdated marks.xlsx" in course.grade()
    assert regrade(course) == "6"
    course.enter("a.ipynb", se=None)
    assert "se of a.ipynb was cleared in marks.xlsx" in course.grade()
    assert regrade(course) == "7"


def test_renaming_an_assistants_sheet_does_not_revive_a_withdrawn_mark(course):
    course.copy_sheet(ASSISTANT)
    course.enter("a.ipynb", ASSISTANT, more_data=2, se=1)
    course.grade()
    course.enter("a.ipynb", se=None)
    course.grade()
    (course.out / ASSISTANT).rename(course.out / "marks-week-1.xlsx")
    assert regrade(course) == "7"


def test_the_main_sheet_overrules_with_a_mark_that_carried_over(course):
    course.enter("a.ipynb", more_data=2)
    course.submit("a.ipynb", create_notebook("s1", WRONG_SE))
    course.grade()
    course.copy_sheet(ASSISTANT)
    course.enter("a.ipynb", ASSISTANT, more_data=0)
    assert "overrules" in course.grade() and regrade(course) == "5"


def test_a_percentage_is_refused_and_other_files_are_not_sheets(course):
    (course.out / "marks.pdf").write_text("%PDF")
    workbook = openpyxl.load_workbook(course.out / "marks.xlsx")
    workbook.active["C2"].value, workbook.active["C2"].number_format = 0.5, "0%"
    workbook.save(course.out / "marks.xlsx")
    assert "not 50%" in course.grade(exit_code=1)


def test_a_written_mark_follows_its_text_and_an_override_its_code(course):
    course.enter("a.ipynb", more_data=1, se=1)
    course.submit("a.ipynb", create_notebook("s1", ("You get", "I get")))
    assert regrade(course) == "5"
    course.submit("a.ipynb", create_notebook("s1", WRONG_SE))
    assert "se was marked 1/2 before the answer changed" in course.grade()
    course.enter("a.ipynb", se=0)
    assert regrade(course) == "4"
    course.submit("a.ipynb", create_notebook("s1", (SE, f"{SE}  # corrected")))
    assert regrade(course) == "6"
    assert "mark for se was for other code" in course.read_column("flags")["a.ipynb"]
    course.submit("a.ipynb", create_notebook("s1", (ANSWER, "Yes.")))
    course.submit("b.ipynb", create_notebook("s2"))
    assert "Marks kept but not used" in course.grade()
    assert course.read_outcomes() == {"a.ipynb": AWAITING, "b.ipynb": AWAITING}


@pytest.mark.parametrize(
    "added_cell, expected",
    [("print(se)  # check", "6"), ("# I forgot to mention the bias.", AWAITING)],
)
def test_a_code_cell_after_an_answer_changes_it_only_if_it_holds_text(course, added_cell, expected):
    course.enter("a.ipynb", more_data=1)
    course.submit("a.ipynb", create_notebook("s1", add=[added_cell]))
    assert regrade(course) == expected


@pytest.mark.parametrize("typed_id", ["s1", ""])
def test_everything_follows_a_renamed_file(course, typed_id):
    course.submit("a.ipynb", create_notebook(typed_id))
    course.grade()
    course.enter("a.ipynb", more_data=1, comment="See me", student_id="s9")
    course.rename("a.ipynb", "b.ipynb")
    course.grade()
    assert course.read_outcomes() == {"b.ipynb": "6"} and list(course.read_sheet())[-1] == "b.ipynb"
    assert "s9" in read_feedback(course, "b.ipynb") and "See me" in read_feedback(course, "b.ipynb")


def test_an_unreadable_file_can_be_marked_by_hand_or_ignored(course):
    course.submit("b.pdf", "%PDF")
    course.submit("c.pdf", "%PDF")
    course.grade()
    course.enter("b.pdf", student_id="s2", decision="accept", variance=3, se=1, more_data=2)
    course.enter("c.pdf", decision="ignore")
    course.grade()
    assert course.read_outcomes() == {"a.ipynb": AWAITING, "b.pdf": "6", "c.pdf": SUPERSEDED}


def test_an_id_is_not_corrected_by_a_spreadsheets_encoding_or_number_format(course):
    course.submit("a.ipynb", create_notebook("1,234"))
    course.grade()
    course.grade()
    assert course.read_column("student_id") == {"a.ipynb": "1,234"}
    course.enter("a.ipynb", student_id="?ukasz")
    assert "has lost a character" in course.grade(exit_code=1)


def test_a_column_sorted_on_its_own_is_refused(course):
    course.submit("b.ipynb", create_notebook("s2"))
    course.grade()
    course.enter("b.ipynb", file="a.ipynb")
    assert "belongs to b.ipynb" in course.grade(exit_code=1)
