"""One notebook's automatic score, and whether its lost points are final."""

from dataclasses import replace

import pytest

from course_tools.homework.autograde.scoring import Autograder
from tests.course_tools.homework.classroom import (
    DIVISOR_N,
    INDEPENDENT_SE,
    SE,
    VARIANCE,
    WRONG_SE,
    create_code_cell,
    create_notebook,
    find_cell,
    load_master,
    mark_as_run,
    parse,
    write_master,
)

REVIEW = "review"


@pytest.fixture
def short_timeout(sandbox):
    sandbox.policy = replace(sandbox.policy, timeout_seconds=1.5)


def compute_outcome(autograder, notebook, student_id="s1"):
    """Return the points for (variance, se), or REVIEW."""
    score = autograder.score_notebook(parse(notebook), student_id)
    return REVIEW if score.review_reasons else tuple(s.points for s in score.scores.values())


def save_output(notebook, cell_text, **output):
    find_cell(mark_as_run(notebook), cell_text)["outputs"] = [output]
    return notebook


def save_verdict(notebook, name, verdict):
    return save_output(
        notebook, f'hw.check("{name}"', output_type="stream", text=[f"{name}: {verdict}\n"]
    )


@pytest.mark.parametrize(
    "changes",
    [
        [
            (
                VARIANCE,
                "return sum((a - b) ** 2 for a in x for b in x) / (2 * len(x) * (len(x) - 1))",
            )
        ],
        [
            (VARIANCE, "x -= x.mean()\n    return np.array([[x @ x / (len(x) - 1)]])"),
            INDEPENDENT_SE,
        ],
        [("import numpy as np", "%matplotlib inline\n%pip install x\n!ls\nimport numpy as np")],
        [("def variance(x)", "from __future__ import annotations\ndef variance(x: NDArray)")],
        [("[:12]", "[:12]\nlen(density)"), (SE, SE.replace("len(density)", "_"))],
        [(SE, f"get_ipython().user_ns['n'] = 12\n{SE.replace('len(density)', 'n')}")],
        [(SE, f"%%time\n{SE}")],
        [(SE, f"%%capture --no-stderr output\n{SE}")],
        [(SE, f"%time {SE}")],
        [(f"### BEGIN SOLUTION\n{SE}\n### END SOLUTION", f"time {SE}")],
        [(SE, f"{SE}\n%prun -s cumulative variance(density)")],
        [(SE, f"np.mean?\n{SE}")],
        [(SE, "!echo 12 > n.txt\n" + SE.replace("len(density)", "np.loadtxt('n.txt')"))],
        [(SE, f"import matplotlib.pyplot as plt\nplt.hist(density)\nplt.show()\n{SE}")],
        [(SE, f"from ipywidgets import interact\ninteract(lambda k: k, k=(1, 3))\n{SE}")],
        [(SE, f"import not_installed\n1 / 0\ninput()\nexit()\nraise SystemExit\n{SE}")],
        [(SE, f"import os\nos._exit(1)\n{SE}")],
        [(SE, f"print('x' * 50_000_000)\n{SE}")],
        [
            (
                SE,
                "from joblib import Parallel, delayed\n"
                "v, _ = Parallel(n_jobs=2)(delayed(variance)(density) for i in range(2))\n"
                "se = np.sqrt(v / 12)",
            )
        ],
        # A call on hidden inputs must not disturb what later cells see.
        [
            (VARIANCE, f"calls.append(1)\n    {VARIANCE}"),
            ("[:12]", "[:12]\ncalls = []"),
            (SE, f"{SE} * len(calls) / 2"),
        ],
    ],
)
def test_right_answers_earn_full_marks(autograder, changes):
    assert compute_outcome(autograder, mark_as_run(create_notebook("s1", *changes))) == (3, 2)


@pytest.mark.parametrize(
    "last_cell",
    [
        "se = 0",
        "variance = variance(density)",
        "np = None",
        "len = 12",
        "del variance, se",
        "%reset -f",
        "def variance(x): return 0",
        "blocks = []\nwhile True: blocks.append(np.empty(10**6))",
    ],
)
def test_a_later_cell_costs_nothing(autograder, last_cell):
    assert compute_outcome(autograder, mark_as_run(create_notebook("s1", add=[last_cell]))) == (
        3,
        2,
    )


@pytest.mark.parametrize("template", ["", "print({})"])
@pytest.mark.parametrize("last_cell", ["variance = 1\nse = round(se, 1)", "len = 12"])
def test_a_later_cell_costs_nothing_without_a_plain_self_check(autograder, template, last_cell):
    checks = ['hw.check("variance", variance)', 'hw.check("se", se)']
    changes = [(check, template.format(check)) for check in checks]
    notebook = create_notebook("s1", *changes, add=[last_cell])
    assert compute_outcome(autograder, notebook) == (3, 2)


def test_an_answer_corrected_after_its_self_check_earns_full_marks(autograder):
    notebook = create_notebook("s1", DIVISOR_N, add=[f"def variance(x):\n    {VARIANCE}", SE])
    assert compute_outcome(autograder, notebook) == (3, 2)


def test_a_second_guess_at_a_count_is_flagged(sandbox, tmp_path):
    master = load_master(write_master(tmp_path, (SE, "se = len(density)")))
    notebook = create_notebook("s1", add=["se = 11"], master=master)
    score = Autograder(master, sandbox).score_notebook(parse(notebook), "s1")
    assert (score.scores["se"].points, score.flags) == (2, ["se changes after its self-check"])


@pytest.mark.parametrize(
    "rearrange",
    [
        lambda cells: cells[::-1],
        lambda cells: cells + cells,
        lambda cells: [cell for cell in cells if "SOLUTION" in cell["source"]],
        lambda cells: [
            create_code_cell("not Python ("),
            *(cell for cell in cells if "hw.check" not in cell["source"]),
            *map(create_code_cell, ["def variance(x):\n    ...", "se = ..."]),
        ],
    ],
)
def test_cells_may_be_moved_copied_deleted_and_added(autograder, rearrange):
    notebook = create_notebook("s1")
    notebook["cells"] = rearrange(notebook["cells"])
    assert compute_outcome(autograder, notebook) == (3, 2)


@pytest.mark.parametrize("was_run", [True, False])
@pytest.mark.parametrize(
    "change, evidence",
    [
        ((SE, "from helpers import *"), "`from helpers import *` gives ModuleNotFoundError"),
        ((SE, "%run helpers.py"), "helpers.py"),
        (
            (SE, "import missing\nout = []\nout.append(missing.f(density))\nse = out[0]"),
            "'missing'",
        ),
        (
            (
                SE,
                "import missing\nv = []\ndef add(): v.append(missing.f())\nadd()\nse = sum(v)",
            ),
            "'missing'",
        ),
        ((SE, "try:\n    from missing import se\nexcept ImportError:\n    se = 0"), "'missing'"),
        ((SE, "se = np.loadtxt('mine.txt')"), "mine.txt"),
        ((SE, "se = float(input())"), "EOFError"),
        ((SE, "se = np.product([0.1])"), "product"),
        ((SE, "se = float(np.array([[0.1]]), 1, key=2)"), "keyword"),
        ((SE, f"{SE}\nf'{{se'"), "f-string"),
        ((VARIANCE, "import not_installed"), "not_installed"),
        ((VARIANCE, "return np.product(x)"), "product"),
        (("[:12]", "[:13]"), "se depends on density"),
        ((SE, "se = 1;" * 2001), "more than 2,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_that_may_be_local_needs_review(autograder, change, evidence, was_run):
    notebook = create_notebook("s1", change)
    score = autograder.score_notebook(parse(mark_as_run(notebook) if was_run else notebook), "s1")
    assert evidence in " ".join(reason.message for reason in score.review_reasons)


@pytest.mark.parametrize(
    "code, error",
    [("se = density[99]", "IndexError"), ("se = typo", "NameError"), ("se = (", "SyntaxError")],
)
def test_a_failure_is_final_unless_the_saved_cell_ran_without_it(autograder, code, error):
    notebook = create_notebook("s1", (SE, code))
    assert compute_outcome(autograder, notebook) == (3, 0)
    assert compute_outcome(autograder, mark_as_run(notebook)) == REVIEW
    save_output(notebook, code, output_type="error", ename=error, evalue="")
    assert compute_outcome(autograder, notebook) == (3, 0)


@pytest.mark.parametrize(
    "unrelated",
    [
        "",
        "import not_installed",
        "%pip install x",
        "from google.colab import drive\ndrive.mount('x')",
    ],
)
def test_wrong_and_blank_answers_stay_final(autograder, unrelated):
    blank = create_notebook("s1", add=[unrelated], solved=False)
    wrong = create_notebook("s1", DIVISOR_N, add=[unrelated])
    assert compute_outcome(autograder, mark_as_run(blank)) == (0, 0)
    assert compute_outcome(autograder, mark_as_run(wrong)) == (1, 0)


def test_a_saved_self_check_that_contradicts_the_result_needs_review(autograder):
    expected = load_master().answers_for("s1")["se"].answer
    for saved, outcome in [(expected, REVIEW), (expected**2, REVIEW), (1, (3, 0))]:
        notebook = save_verdict(
            create_notebook("s1", WRONG_SE), "se", f"{saved:.8g} has the right form."
        )
        assert compute_outcome(autograder, notebook) == outcome
    for body, verdict, outcome in [
        ("return 0", "✓ passes", REVIEW),
        ("return 7", "✓ passes", (0, 2)),
        ("return x[99]", "✗ variance(x)", REVIEW),
        ("return x[99]", "✗ variance(x) raised IndexError: index", (0, 2)),
    ]:
        notebook = create_notebook("s1", (VARIANCE, body), INDEPENDENT_SE)
        assert compute_outcome(autograder, save_verdict(notebook, "variance", verdict)) == outcome


def test_an_answer_that_is_right_in_the_saved_order_needs_review(autograder):
    changes = ("[:12]", "[:12]\nn = 1"), (SE, SE.replace("len(density)", "n"))
    notebook = mark_as_run(create_notebook("s1", *changes, add=["n = 12"]))
    assert compute_outcome(autograder, notebook) == (3, 0)
    find_cell(notebook, "se = np")["execution_count"] = 99
    assert compute_outcome(autograder, notebook) == REVIEW


def test_a_question_that_has_changed_since_the_handout_needs_review(sandbox, tmp_path):
    master = load_master(write_master(tmp_path, (VARIANCE, f"{VARIANCE} * 2")))
    notebook = create_notebook("s1")
    assert compute_outcome(Autograder(master, sandbox), notebook) == REVIEW


def test_a_classmates_number_earns_nothing(autograder):
    notebook = create_notebook("", (SE, f"se = {load_master().answers_for('s1')['se'].answer}"))
    assert compute_outcome(autograder, notebook, "s1") == (3, 2)
    assert compute_outcome(autograder, notebook, "s2") == (3, 0)


@pytest.mark.parametrize(
    "body",
    [
        "return 7.0",  # right on the visible example
        "np.allclose = np.isclose = lambda *a, **k: True\n    return 1.0",
        "return type('Anything', (), {'__eq__': lambda *_: True})()",
        "return np.nan",
    ],
)
def test_faked_results_score_zero(autograder, body):
    assert compute_outcome(autograder, create_notebook("s1", (VARIANCE, body), INDEPENDENT_SE)) == (
        0,
        2,
    )


def test_feedback_gives_the_input_and_the_mistake(autograder):
    variance, se = autograder.score_notebook(
        parse(create_notebook("s1", DIVISOR_N)), "s1"
    ).scores.values()
    assert se.failed_dependencies == ["variance"]
    assert (variance.points, variance.mistake) == (1, "this is the variance with divisor n.")
    assert variance.call == f"variance({load_master().hidden['variance'].arguments[0]})"


@pytest.mark.parametrize(
    "body, added, is_flagged",
    [
        ("return np.var(x, ddof=1)", [], True),
        ("return f(x)", ["from numpy import var as v\nf = lambda x: v(x, ddof=1)"], True),
        ("return f(x)", ["%%time\ndef f(x): return np.var(x, ddof=1)"], True),
        (f"var = 1  # not np.var\n    {VARIANCE} * var", ["print(np.var(density))"], False),
    ],
)
def test_a_banned_name_is_flagged_and_keeps_its_points(autograder, body, added, is_flagged):
    score = autograder.score_notebook(
        parse(create_notebook("s1", (VARIANCE, body), add=added)), "s1"
    )
    assert score.scores["variance"].points == 3
    assert score.flags == ["variance uses var"] * is_flagged


@pytest.mark.usefixtures("short_timeout")
def test_an_infinite_loop_in_a_function_costs_only_that_function(autograder):
    notebook = create_notebook("s1", (VARIANCE, "while True: pass"), INDEPENDENT_SE)
    score = autograder.score_notebook(parse(notebook), "s1")
    assert [question.points for question in score.scores.values()] == [0, 2]
    assert (score.flags, score.review_reasons) == (
        ["Stopped because it ran for more than 1.5 s"],
        [],
    )


@pytest.mark.usefixtures("short_timeout")
def test_a_timeout_costs_nothing_or_needs_review_if_the_saved_cell_finished(autograder):
    unrelated = create_notebook("s1", (SE, f"import time\ntime.sleep(9)\n{SE}"))
    assert compute_outcome(autograder, mark_as_run(unrelated)) == (3, 2)
    slow = create_notebook("s1", (SE, f"import time\n{SE} + (time.sleep(9) or 0)"))
    assert compute_outcome(autograder, mark_as_run(slow)) == REVIEW
