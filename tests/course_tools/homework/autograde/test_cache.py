"""A saved result is reused only while everything on which it depends is unchanged."""

import shutil

import pytest

from course_tools.homework.autograde import cache
from course_tools.homework.autograde.scoring import Autograder
from tests.course_tools.homework.classroom import SE, create_notebook, write_master


def test_only_new_files_and_results_that_needed_review_are_run_again(course, scored_ids):
    course.submit("a.ipynb", create_notebook("s1"))
    course.submit("b.ipynb", create_notebook("s2", (SE, "import helpers")))
    course.grade()
    course.submit("c.ipynb", create_notebook("s3"))
    course.grade()
    assert scored_ids == ["s1", "s2", "s2", "s3"]


@pytest.mark.parametrize(
    "changed_path",
    [
        "lectures_lib/homework/values.py",
        "course_tools/homework/sandbox/shell.py",
        "lectures_lib/datasets/cavendish.csv",
    ],
)
def test_changed_source_code_invalidates_results(course, scored_ids, monkeypatch, changed_path):
    copy = course.root / "project" / changed_path
    copy.parent.mkdir(parents=True)
    shutil.copy(cache.PROJECT_ROOT / changed_path, copy)
    monkeypatch.setattr(cache, "PROJECT_ROOT", course.root / "project")
    course.submit("a.ipynb", create_notebook("s1"))
    course.grade()
    copy.write_text("changed")
    course.grade()
    assert scored_ids == ["s1", "s1"]


@pytest.mark.parametrize("anchor", ["density = hw", "hw.function("])
def test_a_changed_data_file_invalidates_results(course, scored_ids, anchor):
    data_path = course.write("n.txt", "1")
    course.master = write_master(course.root, (anchor, f"np.loadtxt('n.txt')\n{anchor}"))
    course.submit("a.ipynb", create_notebook("s1"))
    course.grade()
    data_path.write_text("2")
    course.grade()
    assert scored_ids == ["s1", "s1"]


def test_an_exception_in_the_grader_affects_one_file(course, monkeypatch):
    course.submit("a.ipynb", create_notebook("s1"))
    course.grade()
    course.submit("b.ipynb", create_notebook("s2"))
    monkeypatch.setattr(Autograder, "score_notebook", None)
    course.grade()
    assert "the grader failed on it" in course.read_column("reason")["b.ipynb"]
    assert course.read_column("auto_total")["a.ipynb"] == "5"
