import json
import os
import subprocess
import sys
import zipfile

import pytest

from course_tools.homework.lms import gradescope
from course_tools.homework.models import HomeworkError
from tests.course_tools.homework.classroom import (
    KEY,
    WRONG_SE,
    create_notebook,
    load_master,
    run_command,
    write_master,
)

USER = {"name": "A", "email": "a@example.org"}


@pytest.mark.parametrize(
    "user, notebook, expected",
    [
        (USER, create_notebook("s1"), "Received"),
        (USER | {"sid": "S1"}, create_notebook("s1"), "Received"),
        (USER | {"sid": "s2"}, create_notebook("s1"), "NEEDS REVIEW"),
        (USER, create_notebook(""), "NOT MARKED"),
        (USER, [], "NOT MARKED"),
    ],
)
def test_the_visible_message(autograder, tmp_path, user, notebook, expected):
    (tmp_path / "any name.ipynb").write_text(json.dumps(notebook))
    results, _ = gradescope.grade_submission(autograder, tmp_path, [user])
    assert results["output"].startswith(expected)


@pytest.mark.usefixtures("server")
def test_the_zip_is_private_and_grades_on_its_own(tmp_path):
    (tmp_path / "n.txt").write_text("12")
    master_path = write_master(tmp_path, ("[:12]", "[: int(np.loadtxt('n.txt'))]"))
    run_command("assign", master_path, "--out", tmp_path / "handouts", "--gradescope", "--key", KEY)
    assert {path.name for path in (tmp_path / "handouts").iterdir()} == {"spread.ipynb", "n.txt"}
    zip_path, root = (
        tmp_path / "handouts-private" / "spread-autograder.zip",
        tmp_path / "autograder",
    )
    assert zip_path.stat().st_mode & 0o777 == 0o600
    with zipfile.ZipFile(zip_path) as archive:
        assert not any(KEY.encode() in archive.read(name) for name in archive.namelist())
        assert all(
            archive.getinfo(n).external_attr >> 16 & 0o100 for n in ("setup.sh", "run_autograder")
        )
        assert b"\nnumpy==" in archive.read("requirements.txt")
        archive.extractall(root / "source")

    for name in ("submission", "results"):
        (root / name).mkdir()
    notebook = create_notebook("s1", WRONG_SE, master=load_master(master_path))
    (root / "submission" / "a.ipynb").write_text(json.dumps(notebook))
    (root / "submission_metadata.json").write_text(json.dumps({"users": [USER]}))
    # With -S the checkout is not importable, so all of our code must come from the zip.
    packages = [
        str(root / "source" / "packages"),
        *(p for p in sys.path if p.endswith("-packages")),
    ]
    script = (
        "from dataclasses import replace\nfrom course_tools.homework.lms.gradescope import *\n"
        "run_autograder(Path.cwd(), replace(POLICY, isolation='none'))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(packages)}
    output = subprocess.check_output(
        [sys.executable, "-SP", "-c", script], cwd=root, env=environment
    )
    results = json.loads((root / "results" / "results.json").read_text())
    assert results["score"] == 3 and b"Submitted by A (a@example.org)" in output
    assert [test["visibility"] for test in results["tests"]] == ["after_published"] * 2
    assert root.stat().st_mode & 0o777 == 0o700


def test_it_refuses_to_start_without_root(tmp_path, monkeypatch):
    monkeypatch.setattr("os.getuid", lambda: 1000)
    with pytest.raises(HomeworkError, match="must start as root"):
        gradescope.run_autograder(tmp_path)
