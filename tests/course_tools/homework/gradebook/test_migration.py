"""The files in format-1 were written by that format's grader. They must always open whole."""

import shutil

import pytest

from course_tools.homework.gradebook.store import Store
from tests.course_tools.homework.classroom import FORMAT_1, Course, create_notebook, write_master


def copy_class(course):
    shutil.copytree(FORMAT_1 / "class", course.root, dirs_exist_ok=True)
    return course


def test_a_marked_class_keeps_every_total_comment_and_decision(sandboxed_course):
    course = copy_class(sandboxed_course)
    expected = course.read_grades()
    expected["c.ipynb"]["student_id"] = "o'brien7"  # format 1 read this as "o"
    assert "o: 6.5 → no total" in course.grade()
    assert "final totals" not in course.grade()
    assert course.read_grades() == expected
    for name, comment in [("a.ipynb", "Show your working."), ("f.ipynb", "Which bias?")]:
        assert comment in (course.out / expected[name]["feedback"]).read_text("utf-8")


@pytest.mark.usefixtures("server")
def test_a_sheet_alone_opens_without_a_sandbox(tmp_path):
    course = Course(tmp_path)
    course.submissions = FORMAT_1 / "submissions"
    course.out.mkdir()
    shutil.copy(FORMAT_1 / "marks.xlsx", course.out)
    course.grade("--no-sandbox")
    row = course.read_grades()["spread.ipynb"]
    assert [row[name] for name in ("student_id", "variance", "se", "total")] == [
        "0042",
        "1",
        "2",
        "4.5",
    ]


def test_migrated_values_can_be_withdrawn_and_cover_nothing_new(course):
    copy_class(course).rename("f.ipynb", "renamed.ipynb")
    course.clock = 4e9
    course.submit("b (2).ipynb", create_notebook("s2", add=["# corrected"]))
    course.grade()
    course.enter("a.ipynb", se=None)
    course.grade("--roster", course.write("roster.csv", "s1\ns2\ns6\n"))
    outcomes = course.read_outcomes()
    assert (outcomes["a.ipynb"], outcomes["renamed.ipynb"]) == ("7", "5.5")
    assert outcomes["e.ipynb"] == "needs review" and outcomes["b.ipynb"] in (
        "superseded",
        "needs review",
    )


def test_migrated_marks_are_tied_to_the_maximum_of_their_last_run(course):
    copy_class(course).master = write_master(course.root, ('"points": 2', '"points": 10'))
    course.grade()
    assert set(course.read_column("total").values()) == {""}


def test_a_store_of_a_later_format_is_refused(course):
    store = Store(copy_class(course).out)
    store._database.execute("pragma user_version = 3")
    store.close()
    assert "has format 3" in course.grade(exit_code=1)
