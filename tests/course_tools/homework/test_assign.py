"""`course assign`: the key, data files, the handout's self-checks, and faulty masters."""

import subprocess
import sys

import nbformat
import pytest

from course_tools import cli
from course_tools.homework import data_files
from course_tools.homework.autograde.scoring import Autograder
from course_tools.homework.autograde.verify import verify_handout
from course_tools.homework.master import Master
from course_tools.homework.models import HomeworkError
from lectures_lib.homework import Homework
from tests.course_tools.homework.classroom import (
    FORMAT_1,
    KEY,
    SE,
    SPREAD,
    VARIANCE,
    create_notebook,
    run_command,
    write_master,
)


def read_code(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


@pytest.fixture
def key_path(tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "get_key_path", lambda: tmp_path / "settings" / "key")
    monkeypatch.delenv("COURSE_KEY", raising=False)
    return tmp_path / "settings" / "key"


@pytest.fixture
def skip_verification(scored_ids, monkeypatch):
    monkeypatch.setattr("course_tools.homework.assign.verify_master", lambda *arguments: None)


@pytest.mark.parametrize(
    "body, verdict",
    [
        ("...", "not answered yet"),
        (VARIANCE, "✓ passes"),
        ("return np.var(x)", "Likely mistake: this is the variance with divisor n."),
        ("return x[9]", "raised IndexError"),
    ],
)
def test_the_self_check_in_a_handout_of_format_1(body, verdict, capsys):
    code = "\n".join(read_code(FORMAT_1 / "spread.ipynb"))
    exec(code.replace('ID = ""', 'ID = "s1"').replace("...  # your code here", body), {})
    assert verdict in capsys.readouterr().out.partition("\nse:")[0]


def test_data_depend_on_the_id_and_the_key_but_not_on_spelling():
    def draw(student_id, seed="a"):
        return Homework(student_id, name="", seed=seed).rng("x").rand()

    assert draw("S1 ") == draw("s1") != draw("s2") != draw("s2", "b")
    with pytest.raises(ValueError, match="Type your ID"):
        draw(" ")
    with pytest.raises(ValueError, match="format 2"):
        Homework("s1", name="", seed="", format=2)


def test_a_missing_id_gets_one_line_and_no_traceback():
    setup = "\n".join(read_code(FORMAT_1 / "spread.ipynb")[:2])
    script = (
        "import sys, IPython; shell = IPython.InteractiveShell.instance(); "
        "shell._showtraceback = lambda kind, error, lines: print(*lines); "
        "shell.run_cell(sys.argv[1])"
    )
    output = subprocess.check_output([sys.executable, "-c", script, setup], text=True)
    assert output.startswith("Type your ID") and output.count("\n") == 1


@pytest.mark.usefixtures("skip_verification")
def test_the_key_is_created_once_with_mode_600_and_is_not_in_the_handout(tmp_path, key_path):
    assert "Made a course key" in run_command("assign", SPREAD, "--out", tmp_path / "a").output
    run_command("assign", SPREAD, "--out", tmp_path / "b")
    first, second = ((tmp_path / name / "spread.ipynb").read_bytes() for name in "ab")
    assert first == second and key_path.read_bytes().strip() not in first
    assert key_path.stat().st_mode & 0o777 == 0o600


@pytest.mark.usefixtures("skip_verification")
@pytest.mark.parametrize("options", [[], ["--key", " "]])
@pytest.mark.parametrize(
    "command", [["assign", SPREAD], ["grade", SPREAD, FORMAT_1 / "submissions"]]
)
def test_an_empty_key_is_refused(tmp_path, key_path, command, options):
    key_path.parent.mkdir()
    key_path.touch()
    result = run_command(*command, "--out", tmp_path / "out", *options)
    assert result.exit_code == 1 and "is empty" in result.output


@pytest.mark.usefixtures("skip_verification")
@pytest.mark.parametrize(
    "url, expected",
    [("", "Download the wheel"), ("https://example.org/a", "https://example.org/a/notebooks/lec")],
)
def test_a_handout_installs_a_missing_library_or_says_how(tmp_path, url, expected):
    (tmp_path / "_toc.yml").touch()
    (tmp_path / "_config.yml").write_text(f"html:\n  baseurl: '{url}'\n")
    run_command("assign", write_master(tmp_path / "homework"), "--out", tmp_path, "--key", KEY)
    script = (
        "import sys, IPython; shell = IPython.InteractiveShell.instance(); "
        "shell.register_magic_function(print, magic_name='pip'); "
        "sys.modules['lectures_lib'] = None; shell.run_cell(sys.argv[1])"
    )
    setup = read_code(tmp_path / "spread.ipynb")[1]
    output = subprocess.check_output([sys.executable, "-c", script, setup], text=True)
    assert expected in output.splitlines()[0 if url else -1]


def test_data_files_reach_the_student_and_the_sandbox(sandboxed_course):
    course = sandboxed_course
    (course.root / "data").mkdir()
    course.write("data/n.txt", "12")
    course.write("secret.txt", "3")
    course.master = write_master(
        course.root,
        ("[:12]", "[: int(np.loadtxt(__import__('pathlib').Path('data') / 'n.txt'))]"),
        ("points=3", "points=int(np.loadtxt('secret.txt'))"),
    )
    handouts = course.root / "handouts"
    assert (
        "data/n.txt" in run_command("assign", course.master, "--out", handouts, "--key", KEY).output
    )
    assert {path.name for path in handouts.rglob("*.*")} == {"spread.ipynb", "n.txt"}
    master = Master(course.master, KEY)
    course.submit("a.ipynb", create_notebook("s1", master=master))
    typed_value = SE, f"se = {master.answers_for('s2')['se'].answer}"
    course.submit("b.ipynb", create_notebook("s2", typed_value, master=master))
    course.submit("n.txt", "12")
    course.grade()
    assert course.read_column("auto_total") == {"a.ipynb": "5", "b.ipynb": "5", "n.txt": ""}
    assert course.read_column("status")["n.txt"] == "superseded"
    course.write("data/n.txt", "11")
    assert "b.ipynb: data/n.txt has changed since it was handed out" in course.grade()
    assert course.read_column("auto_total")["a.ipynb"] == "5"


@pytest.mark.usefixtures("skip_verification")
def test_another_handouts_data_file_is_not_overwritten(tmp_path):
    master_path = write_master(tmp_path, ("[:12]", "[: int(np.loadtxt('n.txt'))]"))
    (tmp_path / "n.txt").write_text("12")
    run_command("assign", master_path, "--out", tmp_path / "out", "--key", KEY)
    (tmp_path / "n.txt").write_text("11")
    other_path = master_path.rename(tmp_path / "other.md")
    result = run_command("assign", other_path, "--out", tmp_path / "out", "--key", KEY)
    assert "uses a different n.txt" in result.output
    assert (tmp_path / "out" / "n.txt").read_text() == "12"


@pytest.mark.parametrize(
    "path, message",
    [
        ("'../n.txt'", "relative path"),
        ("'{root}/n.txt'", "relative path"),
        ("'n' + '.txt'", "beside the master"),
        ("'big.txt'", "larger than 0 MB"),
    ],
)
def test_a_data_file_that_would_not_ship_is_refused(tmp_path, monkeypatch, path, message):
    monkeypatch.setattr(data_files, "MAX_DATA_MB", 0)
    code = f"np.loadtxt({path.format(root=tmp_path)})"
    master_path = write_master(tmp_path / "masters", (SE, f"{code}\n{SE}"))
    for name in ("n.txt", "masters/n.txt", "masters/big.txt"):
        (tmp_path / name).write_text("12")
    with pytest.raises(HomeworkError, match=message):
        Master(master_path, KEY)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("    ### END SOLUTION\n", "", "would reach the students"),
        ("### BEGIN SOLUTION\nse", "### begin solution\nse", "would reach the students"),
        ("SOLUTION", "", "not inside"),
        ('"written"', '"writen"', "unknown tag"),
        ('+++ {"written": "more_data", "points": 2}', "", "would reach the students"),
        ('"more_data"', '"total"', "is taken"),
        ("(len(x) - 1)", "density.sum()", "only its arguments"),
        ("np.var, earns", "variance, earns", "no input exposes"),
        ("You get", "{ref}`x` You get", "plain Markdown"),
        (
            "[:12]",
            "[:12]\nimport matplotlib.pyplot as plt\nplt.plot([1], [2, 3])",
            "same first dimension",
        ),
        ("[:12]", "[:12]\nimport tests", "No module named 'tests'"),
        ("[:12]", "[:12]" + "\n0" * 2000, "2,000 top-level statements"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_master_is_refused(sandbox, tmp_path, old, new, message):
    with pytest.raises(HomeworkError, match=message):
        verify_handout(Autograder(Master(write_master(tmp_path, (old, new)), KEY), sandbox))


@pytest.mark.usefixtures("server")
@pytest.mark.parametrize("has_bubblewrap", [True, False])
def test_a_solution_over_the_time_limit_is_refused(tmp_path, monkeypatch, has_bubblewrap):
    if not has_bubblewrap:
        monkeypatch.setenv("PATH", "")
        assert (
            run_command("assign", SPREAD, "--out", tmp_path / "valid", "--key", KEY).exit_code == 0
        )
    master_path = write_master(tmp_path, (SE, f"{SE} + (__import__('time').sleep(2) or 0)"))
    result = run_command(
        "assign", master_path, "--out", tmp_path / "out", "--key", KEY, "--time-limit", 1
    )
    assert "more than 1 s" in result.output and not (tmp_path / "out").exists()


def test_help_needs_no_extra_and_a_command_names_the_one_it_lacks(tmp_path):
    code = "import sys; sys.modules.update(nbformat=None, psutil=None)\n"
    code += "from course_tools.cli import main; main()"

    def run_without_extra(*arguments):
        return subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True
        )

    assert "SUBMISSIONS" in run_without_extra("grade", "--help").stdout
    assert "`grading` extra" in run_without_extra("assign", SPREAD, "--out", tmp_path).stderr
