"""The message for a sandbox that cannot start names the cause and its remedy."""

import pytest

from course_tools.homework.sandbox import bubblewrap
from tests.course_tools.homework.classroom import Course, create_notebook


@pytest.mark.parametrize(
    "version, has_apparmor, expected",
    [
        (None, False, ["apt install bubblewrap", "--no-sandbox"]),
        ("0.4.1", False, ["bubblewrap 0.4.1", "0.5 or later"]),
        ("0.11.0", False, ["Permission denied", "sandbox.md"]),
        (
            "0.11.0",
            True,
            ["Permission denied", "apparmor_parser --remove", "sysctl -w kernel.setting=0"],
        ),
    ],
)
def test_grading_is_refused(tmp_path, monkeypatch, version, has_apparmor, expected):
    course = Course(tmp_path)
    course.submit("a.ipynb", create_notebook("s1"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(bubblewrap, "APPARMOR_PROFILE", tmp_path / "profile")
    monkeypatch.setattr(bubblewrap, "APPARMOR_SETTING", tmp_path / "setting")
    if version:
        script = f"#!/bin/sh\necho bubblewrap {version}\necho Permission denied >&2\n"
        course.write("bwrap", script).chmod(0o755)
    if has_apparmor:
        course.write("profile", "")
        course.write("setting", "1\n")
    output = course.grade(exit_code=1)
    assert [text for text in expected if text not in output] == []
    assert ("--no-sandbox" in output) == (version is None)
    assert not (course.out / "grades.csv").exists()
