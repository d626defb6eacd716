"""The handout's help and warnings, and the grading of handouts that predate them."""

import json
import re

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_tools.homework.autograde.scoring import Autograder
from course_tools.homework.master import Master
from lectures_lib.homework import student
from tests.course_tools.homework.classroom import (
    FORMAT_1,
    KEY,
    SE,
    VARIANCE,
    create_notebook,
    find_cell,
    load_master,
    parse,
    write_master,
)
from tests.lessons.pages import BOOK

WARNING = "Your answer uses"
BAN_IN_VALUE = ('hw.value("se", se, ', 'hw.value("se", se, banned=["std"], ')
GIVEN_HELPER = ("[:12]\n", "[:12]\n\ndef get_spread(x):\n    return np.std(x, ddof=1)\n")


@pytest.fixture
def shell(monkeypatch):
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    monkeypatch.setattr(student, "get_shell", lambda: shell)
    return shell


@pytest.fixture
def master(tmp_path):
    return Master(write_master(tmp_path, BAN_IN_VALUE, GIVEN_HELPER), KEY)


def run_notebook(shell, notebook, has_cell_ids=True):
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell_id = cell["id"] if has_cell_ids else None
            shell.run_cell(cell["source"], store_history=True, cell_id=cell_id).raise_error()


@pytest.mark.parametrize(
    ("change", "expected_names"),
    [
        ((VARIANCE, "return np.var(x, ddof=1)"), ["var"]),
        ((VARIANCE, "return f(x)\nfrom numpy import var as v\nf = lambda x: v(x)"), ["var"]),
        ((VARIANCE, f"var = 1\n    {VARIANCE} * var\nprint(np.var(density))"), []),
        ((VARIANCE, "return get_spread(x) ** 2"), []),
        ((SE, "%time se = density.std(ddof=1) / 12**0.5"), ["std"]),
    ],
)
def test_self_check_warns_of_the_names_that_the_grader_flags(
    shell, master, sandbox, capsys, change, expected_names
):
    notebook = create_notebook("s1", change, master=master)
    run_notebook(shell, notebook)
    assert re.findall(rf"{WARNING} (\w+)", capsys.readouterr().out) == expected_names
    flags = Autograder(master, sandbox).score_notebook(parse(notebook), "s1").flags
    assert [flag.split()[-1] for flag in flags] == expected_names


@pytest.mark.parametrize("has_cell_ids", [True, False])
def test_warning_ends_when_the_cell_is_corrected(shell, capsys, has_cell_ids):
    notebook = create_notebook("s1", (VARIANCE, "return np.var(x, ddof=1)"))
    run_notebook(shell, notebook, has_cell_ids)
    output = capsys.readouterr().out
    assert WARNING in output
    find_cell(notebook, "hw.check")["outputs"] = [{"text": output}]
    assert parse(notebook).verdicts["variance"] == [output.splitlines()[0].partition(": ")[2]]
    run_notebook(shell, create_notebook("s1"), has_cell_ids)
    assert WARNING not in capsys.readouterr().out


def test_warning_ends_when_the_cell_is_deleted(shell, capsys):
    run_notebook(shell, create_notebook("s1"))
    shell.run_cell("variance = np.var", store_history=True, cell_id="scratch")
    shell.parent_header = {"metadata": {"deletedCells": ["scratch"]}}
    run_notebook(shell, create_notebook("s1"))
    assert WARNING not in capsys.readouterr().out


@pytest.mark.parametrize("se_source", [SE, "se = 1.0"])
def test_handout_without_banned_names_or_help_grades_the_same(sandbox, tmp_path, se_source):
    master = Master(write_master(tmp_path, BAN_IN_VALUE), KEY)
    old = json.loads((FORMAT_1 / "spread.ipynb").read_bytes())
    for cell in old["cells"]:
        cell["source"] = "".join(cell["source"]).replace('ID = ""', 'ID = "s1"')
    new = create_notebook("s1", master=master, solved=False)
    scores = []
    for notebook in (old, new):
        find_cell(notebook, "def variance")["source"] = "def variance(x): return np.cov(x) / 2"
        find_cell(notebook, "se = ...")["source"] = se_source.replace("variance", "np.cov")
        assert parse(notebook).find_answers(master) == {"more_data": []}
        scores.append(Autograder(master, sandbox).score_notebook(parse(notebook), "s1"))
    assert scores[0] == scores[1]
    assert scores[0].flags == scores[0].review_reasons == []
    assert scores[0].scores["se"].points == 2 * (se_source == SE)


def test_figure_sent_as_png_and_html_is_one_picture():
    notebook = create_notebook("s1", add=["show('A line.')"])
    data = {"image/png": "AAAA", "text/html": '<img src="data:image/png;base64,AAAA">'}
    notebook["cells"][-1]["outputs"] = [{"data": data}]
    passages = parse(notebook).find_answers(load_master())["more_data"]
    assert sum("AAAA" in text for text, _ in passages) == 1


@pytest.mark.parametrize("path", sorted(BOOK.glob("homework/*.md")), ids=lambda path: path.stem)
def test_inline_math_never_touches_a_letter_or_digit(path):
    """VS Code does not typeset $i$th. Write $i$-th."""
    prose = re.sub(r"(?ms)^```.*?^```|\$\$.*?\$\$|`[^`]*`|\\\$", " ", path.read_text("utf-8"))
    assert not re.findall(r".{0,30}(?:\w\0|\0\w)", re.sub(r"\$[^$]+\$", "\0", prose))
