"""Whose each file is, and which file counts."""

import json
import os

import pytest

from tests.course_tools.homework.classroom import (
    ANSWER,
    FORMAT_1,
    SE,
    WRONG_SE,
    create_notebook,
    load_master,
    write_master,
)

AWAITING, REVIEW, SUPERSEDED = "awaiting marks", "needs review", "superseded"
MOODLE_DIRECTORY = "A B_11_assignsubmission_file"


@pytest.mark.parametrize(
    "name, lms_id, flags",
    [
        ("name_12_345_hw_1_2_final.ipynb", "12", ""),
        ("download/name_LATE_12_345_hw-1.ipynb", "12", "late"),
        ("team_1_11_901_x.ipynb", "11", ""),
        ("team_1_LATE_11_901_x.ipynb", "11", "late"),
        ("name_11_901_1_x.ipynb", "11", ""),
        ("LATE_anon_aB3d9_901_x.ipynb", "anon_aB3d9", "late"),
        ("name_12_text.html", "12", ""),
        ("name_LATE_12_link.html", "12", "late"),
        ("Full Name_12_assignsubmission_file/hw_1_2_x.ipynb", "12", ""),
        ("Full Name_12_assignsubmission_file_/hw.ipynb", "12", ""),
        ("Full Name_12_assignsubmission_file_hw.ipynb", "12", ""),
        ("hw_2027_01_name.ipynb", "", ""),
        ("hw_1_5555_name.ipynb", "", ""),
    ],
)
def test_the_lms_names_the_sender(course, name, lms_id, flags):
    course.submit(name, create_notebook("5555"))
    course.grade()
    row = course.read_grades()[name]
    assert (row["lms_id"], row["flags"]) == (lms_id, flags)


def test_names_that_only_resemble_canvas_do_not_affect_real_ones(course):
    names = [
        "hw_1_2027_a.ipynb",
        "hw_1_2027_b.ipynb",
        "lee_11_901_hw.ipynb",
        "lee_LATE_11_901_hw.ipynb",
    ]
    for name, student_id in zip(names, ["s1", "s2", "s3", "s3"], strict=True):
        course.submit(name, create_notebook(student_id))
    course.grade()
    assert list(course.read_column("lms_id").values()) == ["", "", "11", "11"]
    assert list(course.read_outcomes().values()) == [AWAITING, AWAITING, SUPERSEDED, AWAITING]


@pytest.mark.parametrize(
    "earlier, later, later_counts",
    [
        ("1001_old.ipynb", "spread v2 FINAL.ipynb", True),
        ("hw.ipynb", "hw (1).ipynb", True),
        ("lee hw1.ipynb", "lee hw1-Copy1.ipynb", True),
        ("lee.ipynb", "lee 2.ipynb", True),
        ("1001_1.ipynb", "1001_2.ipynb", True),
        ("lee_11_901_hw.ipynb", "lee_11_902_homework-1.ipynb", True),
        ("1/lee_11_901_hw.ipynb", "2/lee_11_902_mine.ipynb", True),
        ("lee_11_901_hw.ipynb", "lee_11_902_scratch.ipynb", False),
        (f"1/{MOODLE_DIRECTORY}_hw.ipynb", f"2/{MOODLE_DIRECTORY}_hw.ipynb", True),
        ("1001.ipynb", "1002.ipynb", False),
        ("hw_1001.ipynb", "hw1002.ipynb", False),
        ("student_1.ipynb", "student_2.ipynb", False),
        ("a/hw.ipynb", "b/hw.ipynb", False),
        ("hw final.ipynb", "hw draft.ipynb", False),
        ("hw (2).ipynb", "hw (1).ipynb", False),
        ("hw (3).ipynb", "hw (17).ipynb", False),
        ("lee_11_901_hw.ipynb", "kim_12_902_hw.ipynb", False),
        ("lee_11_901_final.ipynb", "lee_11_902_old.ipynb", False),
        ("lee_11_901_hw.ipynb", "by hand.ipynb", False),
        (f"{MOODLE_DIRECTORY}/hw.ipynb", f"{MOODLE_DIRECTORY}/hw (1).ipynb", False),
    ],
)
def test_the_later_of_two_files_counts_only_if_it_is_certain(course, earlier, later, later_counts):
    course.submit(earlier, create_notebook("1001", WRONG_SE))
    course.submit(later, create_notebook("1001"))
    course.grade()
    expected = [SUPERSEDED, AWAITING] if later_counts else [REVIEW, REVIEW]
    assert course.read_outcomes() == dict(zip([earlier, later], expected, strict=True))


def test_files_with_different_ids_never_replace_each_other(course):
    names = {"stat_101_1_a.ipynb": "s1", "stat_101_2_b.ipynb": "s2"}
    for name, student_id in names.items():
        course.submit(name, create_notebook(student_id))
    course.grade()
    assert set(course.read_outcomes().values()) == {REVIEW}
    course.enter("stat_101_1_a.ipynb", decision="accept", more_data=2)
    course.enter("stat_101_2_b.ipynb", decision="accept")
    course.grade()
    assert list(course.read_outcomes().values()) == ["7", AWAITING]


def test_a_name_that_several_students_use_does_not_identify_drafts(course):
    for number, student_id in [(1, "s1"), (3, "s2"), (17, "s2")]:
        course.submit(f"spread ({number}).ipynb", create_notebook(student_id, add=[f"{number}"]))
    course.grade()
    assert list(course.read_outcomes().values()) == [AWAITING, REVIEW, REVIEW]


def test_a_blank_copy_does_not_replace_a_solved_one(course):
    course.submit("s1.ipynb", create_notebook("s1"))
    course.submit("s1 copy.ipynb", create_notebook("s1", solved=False))
    course.grade()
    assert set(course.read_outcomes().values()) == {REVIEW}


def test_corrections_that_exchange_two_ids_need_review(course):
    course.submit("a.ipynb", create_notebook("s1"))
    course.submit("b.ipynb", create_notebook("s2"))
    course.grade()
    course.enter("a.ipynb", student_id="s2")
    course.enter("b.ipynb", student_id="s1")
    course.grade()
    assert set(course.read_outcomes().values()) == {REVIEW}


def test_files_saved_at_the_same_time_need_review_until_one_is_accepted(course):
    course.submit("hw.ipynb", create_notebook("s1", WRONG_SE))
    course.clock -= 59
    course.submit("hw (1).ipynb", create_notebook("s1"))
    course.grade()
    assert set(course.read_outcomes().values()) == {REVIEW}
    course.enter("hw.ipynb", decision="accept", more_data=1)
    course.grade()
    assert course.read_outcomes() == {"hw.ipynb": "4", "hw (1).ipynb": SUPERSEDED}
    course.enter("hw (1).ipynb", decision="accept")
    course.grade()
    assert all("accept only one" in reason for reason in course.read_column("reason").values())
    course.enter("hw (1).ipynb", decision="accept")
    course.grade()
    assert course.read_outcomes() == {"hw.ipynb": SUPERSEDED, "hw (1).ipynb": "6"}


def test_touching_an_older_draft_does_not_change_the_total_silently(course):
    course.submit("s1 hw.ipynb", create_notebook("s1", WRONG_SE))
    course.submit("s1.ipynb", create_notebook("s1"))
    course.grade()
    course.mark_all()
    for path in course.submissions.iterdir():
        os.utime(path, (0, 2e9))
    course.grade()
    assert course.read_outcomes() == {"s1 hw.ipynb": SUPERSEDED, "s1.ipynb": "7"}
    os.utime(course.submissions / "s1 hw.ipynb", (0, 3e9 - 1e8))
    assert "s1: 7 → no total" in course.grade()
    assert set(course.read_outcomes().values()) == {REVIEW}


def test_a_truncated_resubmission_puts_the_earlier_file_in_review(course):
    course.submit("hw.ipynb", create_notebook("s1"))
    course.submit("hw (1).ipynb", json.dumps(create_notebook("s1"))[:1200])
    course.grade()
    assert set(course.read_outcomes().values()) == {REVIEW}


@pytest.mark.parametrize(
    "old, new", [("lee_11_901_hw.ipynb", "kim_12_902_hw.ipynb"), ("1001.ipynb", "1002.ipynb")]
)
def test_identical_content_from_another_sender_inherits_nothing(course, old, new):
    course.submit(old, create_notebook("1001", add=["import helpers"]))
    course.grade()
    course.enter(old, more_data=2, decision="accept")
    course.grade()
    course.rename(old, new)
    course.grade()
    assert course.read_outcomes() == {new: REVIEW}
    assert course.read_column("reason")[new].count(";") == 1  # the module, and the sender
    assert course.read_sheet()[new]["more_data"] is None


def test_a_corrected_id_is_not_lost_in_a_resubmission(course):
    course.submit("lee.ipynb", create_notebook("typo"))
    course.grade()
    course.enter("lee.ipynb", student_id="s1", more_data=2)
    course.grade()
    assert course.read_column("flags") == {"lee.ipynb": "worked on the data of typo"}
    course.submit("lee.ipynb", create_notebook("typo", WRONG_SE))
    assert "you corrected its ID to s1" in course.grade()
    course.enter("lee.ipynb", student_id="s1")
    course.grade()
    assert course.read_outcomes() == {"lee.ipynb": "5"}


@pytest.mark.parametrize(
    "notebook, reason",
    [
        (create_notebook(""), "it has no ID"),
        (create_notebook("s1", add=['STUDENT_ID = "s2"']), "more than one ID: s1, s2"),
        (create_notebook("s1", ("name='spread'", "name='another'")), "wrong homework"),
        (create_notebook("s1", ("format=1", "format=9")), "format 9"),
        (create_notebook("s1", master=load_master(key="another key")), "another course key"),
        ({"cells": []}, "it is not spread"),
        ("{", "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_one_students_handout_needs_review(course, notebook, reason):
    course.submit("a.ipynb", notebook)
    course.grade()
    assert course.read_outcomes() == {"a.ipynb": REVIEW}
    assert reason in course.read_column("reason")["a.ipynb"]


ADDED_VALUE = ('hw.value("se"', 'hw.value("density", density, points=1)\nhw.value("se"')
ADDED_WRITTEN = (
    "Would more",
    'Why?\n\n+++ {"written": "why", "points": 1}\n\n**Rubric.**\n\n+++\n\nWould more',
)


@pytest.mark.parametrize(
    "change", [('"se", se', '"sem", se'), ('"more_data"', '"why"'), ADDED_VALUE, ADDED_WRITTEN]
)
def test_a_master_whose_questions_differ_from_the_handouts_needs_review(course, change):
    course.submit("new.ipynb", create_notebook("s1"))
    course.submit("no-metadata.ipynb", create_notebook("s2") | {"metadata": {}})
    course.submit("format-1.ipynb", (FORMAT_1 / "submissions" / "spread.ipynb").read_text("utf-8"))
    course.master = write_master(course.root, change)
    course.grade()
    assert set(course.read_outcomes().values()) == {REVIEW}
    assert all("questions differ" in reason for reason in course.read_column("reason").values())


@pytest.mark.parametrize("deleted_text", [ANSWER, "hw = Homework", "hw.check", SE])
@pytest.mark.parametrize("has_metadata", [True, False])
def test_a_deleted_cell_is_not_a_mismatch(course, deleted_text, has_metadata):
    notebook = create_notebook("s1") | ({} if has_metadata else {"metadata": {}})
    notebook["cells"] = [cell for cell in notebook["cells"] if deleted_text not in cell["source"]]
    course.submit("a.ipynb", notebook)
    course.grade()
    assert course.read_outcomes() == {"a.ipynb": AWAITING}


def test_the_lms_number_is_not_reported_as_a_typed_id(course):
    course.submit("a_11_901_spread.ipynb", create_notebook(""))
    assert "it has no ID" in course.grade("--roster", course.write("roster.csv", "s2\n"))
