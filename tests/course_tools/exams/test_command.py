"""`course exam` as an instructor runs it: reruns, private questions and errors."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from course_tools.cli import main
from course_tools.distribution import build_wheel
from course_tools.exams.options import FORMATS
from tests.lessons.pages import BOOK, ROOT

PRIVATE = """\
## private-half

```python
n = rng.randint(10, 99)
answer, decimals = n / 2, 1
```

Halve <<n>> zebras.

> It is $<<answer>>$.
"""


def read_tree(directory):
    return {p.relative_to(directory): p.read_bytes() for p in directory.rglob("*") if p.is_file()}


def write_private(directory, text=PRIVATE, name="lesson-01.md"):
    directory.mkdir(parents=True, exist_ok=True)
    (directory / name).write_text(text, encoding="utf-8")
    return directory


@pytest.mark.parametrize("format_name", FORMATS)
def test_another_process_writes_identical_files(run_exam, tmp_path, format_name):
    private = write_private(tmp_path / "private", name="lesson-02.md")
    arguments = ["--format", format_name, "--questions", private]
    assert "Made a course key" in run_exam("--lessons", "1-2", *arguments)
    key = (tmp_path / "config/key").read_text().strip()
    home = tmp_path / "home"
    home.mkdir()
    # The time zone changes the date and time that a zip would record.
    variables = {"TZ": "UTC-23", "HOME": str(home), "COURSE_KEY": key, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", "from course_tools.cli import main; main()", "exam"]
    command += ["--lessons", "2,01", "--out", tmp_path / "second", *arguments]
    subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
    files = read_tree(tmp_path / "exam")
    assert files == read_tree(tmp_path / "second")
    assert not any(key.encode() in content for content in files.values())
    assert not list(home.iterdir())


def test_rerun_keeps_the_earlier_exam_and_other_files(run_exam, tmp_path):
    papers, answers = tmp_path / "exam/for-students", tmp_path / "exam/instructor-only"
    run_exam()
    original_key = (answers / "answer-key.html").read_bytes()
    (papers / "paper-A.pdf").write_text("printed")
    assert "different exam" not in run_exam() + run_exam("--format", "moodle")
    output = run_exam("--versions", "2")
    assert "replaced-1" in output
    assert "paper-A.pdf was left" in output
    names = sorted(path.name for path in papers.glob("paper*"))
    assert names == ["paper-A.html", "paper-A.pdf", "paper-B.html"]
    assert "replaced-2" in run_exam("--title", "Resit")
    assert (answers / "replaced-1/answer-key.html").read_bytes() == original_key
    assert (answers / "replaced-1/paper-D.html").exists()
    assert (answers / "moodle.xml").exists()


def test_installed_book_is_used_outside_a_book(run_exam, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "(lesson 6, choice" in run_exam("--lessons", "6", "--minutes", "2")


def test_answer_in_an_edited_book_is_verified(run_exam, tmp_path):
    path = tmp_path / "course/book/questions/lesson-01.md"
    path.write_text(path.read_text().replace("a * (1 / b)", "a + 0.5"))
    assert "but recompute() returns" in run_exam(exit_code=1)


def test_question_on_a_slide_is_on_the_site(run_exam, tmp_path):
    write_private(tmp_path / "course/book/slides", "{question}`hint-even`")
    assert re.findall(r"(\S+) \(.*; on the site", run_exam()) == ["hint-even", "hint-quotient"]


def test_shortfalls_are_reported(run_exam):
    output = run_exam("--versions", "6")
    assert "fill only 16 of the 50 minutes" in output
    assert "hint-difference has the same answer in some versions (distinct answers: 5)" in output
    assert "The site shows 1 of the 4" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--lessons", "1,30"], "no questions for 30"),
        (["--exclude", "hint-evn"], "Did you mean hint-even"),
        (["--include", "hint-even", "--exclude", "hint-even"], "in both"),
        (["--include", "hint-square", "--minutes", "4"], "need --minutes 6"),
        (["--exclude", "hint-even", "--minutes", "2"], "No question fits"),
        (["--title", " "], "--title must"),
        (["--key", " "], "key is empty"),
        (["--out", "book/exam"], "copies into the wheel"),
    ],
)
def test_invalid_option_is_explained(run_exam, tmp_path, arguments, cause):
    assert cause in run_exam(*arguments, exit_code=1)
    assert not (tmp_path / "exam").exists()


def test_versions_are_limited(run_exam):
    assert "1<=x<=26" in run_exam("--versions", "27", exit_code=2)


def test_missing_extra_is_explained(run_exam, monkeypatch):
    for name in ("exams.pipeline", "exams.markup", "typesetting"):
        monkeypatch.delitem(sys.modules, f"course_tools.{name}")
    monkeypatch.setitem(sys.modules, "py_mini_racer", None)
    assert 'with "[book]" after the path' in run_exam(exit_code=1)


def test_help_imports_no_numerical_library():
    code = "import sys, course_tools.cli; sys.exit(bool({'numpy', 'jinja2'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_private_files_are_read_or_reported(run_exam, tmp_path):
    names = ["Lesson-1.MD", "lesson 01.txt", "lesson-07.md", "midterm.md", "old/lesson-01.md"]
    (tmp_path / "private/old").mkdir(parents=True)
    for index, name in enumerate(names):
        write_private(tmp_path / "private", PRIVATE.replace("half", str(index)), name)
    output = run_exam("--questions", tmp_path / "private")
    assert sorted(re.findall(r"private-(\d) \(lesson 1, numerical; private", output)) == ["0", "1"]
    assert "could add: private-2 (lesson 7)" in output
    assert "midterm.md was not read" in output
    assert "old was not read" in output


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("$<<answer>>$", r"$\fract{1}{2}$", "Undefined control sequence"),
        ("n / 2", "n / / 2", "SyntaxError"),
        ("n / 2, 1", "n / 2, 1\nrecompute = lambda: n / 3", "but recompute() returns"),
        ("n / 2, 1", "n / 2, 1\nrecompute = lambda: np.nan", "but recompute() returns nan"),
        ("n / 2, 1", "n / 2, 1\nrecompute = lambda: m", "recompute(): NameError"),
        ("rng.randint(10, 99)", "np.random.uniform(10, 99)", "Draw numbers from `rng`"),
        ("n / 2, 1", "n / 2, 5", "Canvas rounds a response to 4"),
        ("n / 2, 1", 'n / 2, 1\nmistakes = {"$\\beta$": 0}', "control character"),
        ("zebras", "![plot](plot.png)", "an image"),
        ("zebras", "<img src='plot.png'>", "an image"),
        ("zebras", "<!-- easy -->", "HTML comment"),
        ("zebras", "at $5 and $6", "For money"),
        ("zebras", "$5% + x$", "hides the rest"),
        ("zebras", r"\(x\)", "between dollar signs"),
        ("zebras", r"$\beta", "not between a pair"),
    ],
)
def test_faulty_private_question_is_named(run_exam, tmp_path, old, new, cause):
    private = write_private(tmp_path / "private", PRIVATE.replace(old, new))
    output = run_exam("--questions", private, "--format", "canvas", exit_code=1)
    assert f"{private / 'lesson-01.md'}: private-half: " in output
    assert cause in output
    assert not (tmp_path / "exam").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PRIVATE.replace("private-half", "hint-even"), "has the same name"),
        (PRIVATE.replace("n / 2", "m / 2"), "NameError"),
        ("Only prose.", "starts a question"),
    ],
)
def test_private_file_of_another_lesson_is_checked(run_exam, tmp_path, text, cause):
    private = write_private(tmp_path / "private", text, "lesson-09.md")
    assert cause in run_exam("--questions", private, exit_code=1)


@pytest.mark.parametrize("name", ["book/mine", "_static", "_build/html", "course_tools/mine"])
def test_published_location_is_refused(run_exam, tmp_path, monkeypatch, name):
    private = write_private(tmp_path / "course" / name)
    (tmp_path / "link").symlink_to(private)
    monkeypatch.chdir(tmp_path)
    for path in (private, "link"):
        assert "Choose a directory outside" in run_exam("--questions", path, exit_code=1)


@pytest.mark.parametrize("target", ["private", "private/lesson-01.md"])
def test_link_from_the_book_is_refused(run_exam, tmp_path, target):
    private = write_private(tmp_path / "private")
    (tmp_path / "course/book/link").symlink_to(tmp_path / target)
    assert "Remove the link" in run_exam("--questions", private, exit_code=1)


@pytest.mark.slow
def test_accepted_location_reaches_no_wheel_or_copy(run_exam, tmp_path, monkeypatch):
    from hatchling.builders.wheel import WheelBuilder

    checkout = tmp_path / "course"
    for name in ("pyproject.toml", "README.md", "_config.yml"):
        shutil.copy(ROOT / name, checkout)
    private = write_private(checkout / "private")
    assert "Never commit it" in run_exam("--questions", private, "--out", checkout / "midterm")
    assert b"zebras" in (checkout / "midterm/for-students/paper-A.html").read_bytes()
    (pip_wheel,) = WheelBuilder(str(checkout)).build(directory=str(tmp_path), versions=["standard"])
    site_wheel = build_wheel(checkout, ["book/questions/lesson-01.md"], tmp_path / "site")
    for index, wheel in enumerate([pip_wheel, site_wheel]):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(tmp_path / f"copy-{index}")
    monkeypatch.setattr("course_tools.distribution._TEMPLATE", checkout)
    assert CliRunner().invoke(main, ["init", str(tmp_path / "copy-2")]).exit_code == 0
    for index in range(3):
        content = b"".join(read_tree(tmp_path / f"copy-{index}").values())
        assert b"hint-quotient" in content
        assert b"zebras" not in content
    assert (tmp_path / "copy-1/course_tools/exams/templates/print.css").exists()


def test_private_example_in_the_guide_is_valid(run_exam, tmp_path):
    guide = (BOOK / "guides/exams.md").read_text(encoding="utf-8")
    text = re.search(r"^````md\n(.*?)^````$", guide, re.MULTILINE | re.DOTALL)[1]
    output = run_exam("--questions", write_private(tmp_path / "private", text))
    assert re.findall(r"(\w+); private", output) == ["choice", "numerical", "derivation"]
