"""A differential test: our marks equal those of a real kernel's values, or the row needs review."""

import ast
import random

import nbformat
import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient

from course_tools.homework.autograde.comparison import score_results
from course_tools.homework.sandbox.protocol import StepResult
from tests.course_tools.homework.classroom import (
    SE,
    VARIANCE,
    create_code_cell,
    create_notebook,
    find_cell,
    load_master,
    parse,
)

# Habits that contain this word rely on something that only the student's computer has.
LOCAL = "local"
STUDENT_COMPUTER = f"""\
import os, sys, numpy
os.chdir({{directory!r}})
sys.path.insert(0, os.getcwd())
open("local_helpers.py", "w").write('''
import numpy as np
def sample_variance(x): {VARIANCE}
''')
open("local_n.txt", "w").write("12")
numpy.local_total = numpy.sum
os.environ["local_n"] = "12"
get_ipython().compile.reset_compiler_flags()
%reset -f
"""
# Records the values at each self-check, and at the end, outside the student's namespace.
RECORDER = """\
def _install(shell, original_check, cases):
    from lectures_lib.homework.values import call_function, to_json_value
    shell.recorded = {{"variance": [], "se": []}}
    def record(name):
        try:
            answer = shell.user_ns[name]
            if name == "variance":
                shell.recorded[name].append([call_function(answer, case) for case in cases])
            else:
                shell.recorded[name].append([to_json_value(answer)])
        except Exception:
            pass
    shell.record = record
    return lambda name, answer: (original_check(name, answer), record(name))[0]
hw.check = _install(get_ipython(), hw.check, {cases!r})
"""
VARIANCE_HABITS = [
    f"def variance(x):\n    {VARIANCE}",
    f"from __future__ import annotations\ndef variance(x: Array) -> Real:\n    {VARIANCE}",
    f"%%time\ndef variance(x):\n    {VARIANCE}",
    "def variance(x):\n    return sum((x - x.mean()) ** 2) / (len(x) - 1)",
    "variance = lambda x: np.cov(x)",
    "def variance(x):\n    return np.var(x)",
    "def variance(x):\n    return x[99]",
    "def variance(x):\n    ...",
    "def variance(x):\n    return np.local_total((x - x.mean()) ** 2) / (len(x) - 1)",
    "from local_helpers import *\nvariance = sample_variance",
    "%run local_helpers.py\nvariance = sample_variance",
    "def variance(x):\n    try: return np.local_total(np.cov(x))\n    except Exception: return 0",
]
SE_HABITS = [
    [SE],
    [f"%time {SE}"],
    [f"%%capture\n{SE}"],
    [f"{SE}\n%prun -q -s cumulative len(density)"],
    ["density.std(ddof=1)", "se = _ / np.sqrt(12)"],
    ["out = []\nout.append(density.std(ddof=1))", "se = out[0] / np.sqrt(12)"],
    ["se = density.std(ddof=1)", "se /= 12**0.5"],
    ["se = density.var(ddof=1) / 12"],
    ["se = densty.std()"],
    ["se = ..."],
    ["se = density.std(ddof=1) / np.sqrt(np.loadtxt('local_n.txt'))"],
    ["import os\nse = density.std(ddof=1) / np.sqrt(int(os.environ.get('local_n', 1)))"],
    [
        "import local_helpers\nout = [0]",
        "out.append(local_helpers.sample_variance(density))",
        "se = np.sqrt(out[-1] / 12)",
    ],
]
EXTRA_HABITS = [
    "variance = 1.5",
    "se = None",
    "sum = density.sum()",
    "density = density[:3]",
    "1 / 0",
]
EXTRA_HABITS += [
    "!ls",
    "%matplotlib inline",
    "np.mean?",
    "pwd",
    "def broken(:",
    "import local_helpers",
]


@pytest.fixture(scope="module")
def run_cell(server, tmp_path_factory):
    """Run a cell in a real kernel, saving its outputs in the cell as Jupyter does."""
    socket_path = tmp_path_factory.mktemp("kernel") / "socket"
    client = NotebookClient(nbformat.v4.new_notebook(), allow_errors=True, timeout=120)
    client.km = KernelManager(
        transport="ipc", ip=str(socket_path), client_class="jupyter_client.AsyncKernelClient"
    )

    def run_cell(cell):
        node = nbformat.v4.new_code_cell(cell["source"])
        client.nb.cells = [node]
        client.execute_cell(node, 0)
        cell.update(outputs=node.outputs, execution_count=node.execution_count)
        return cell

    with client.setup_kernel(cleanup_kc=True):
        yield run_cell


def generate_notebook(rng):
    notebook = create_notebook("s1", solved=False)
    cells = notebook["cells"]
    find_cell(notebook, "def variance")["source"] = rng.choice(VARIANCE_HABITS)
    index = cells.index(find_cell(notebook, "se = ..."))
    cells[index : index + 1] = map(create_code_cell, rng.choice(SE_HABITS))
    cells += map(create_code_cell, rng.sample(EXTRA_HABITS, rng.randint(0, 3)))
    return notebook


def compute_kernel_points(notebook, run_cell, directory):
    master = load_master()
    run_cell(create_code_cell(STUDENT_COMPUTER.format(directory=str(directory))))
    for cell in [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]:
        run_cell(cell)
        if "hw = Homework(" in cell["source"]:
            run_cell(create_code_cell(RECORDER.format(cases=master.hidden["variance"].arguments)))
    final = (
        "shell = get_ipython(); shell.record('variance'); shell.record('se'); print(shell.recorded)"
    )
    recorded = ast.literal_eval(run_cell(create_code_cell(final))["outputs"][0]["text"])
    points = {}
    for name, question in master.answers_for("s1").items():
        results = ([StepResult(value) for value in values] for values in recorded[name])
        scores = (score_results(question, master.hidden.get(name), r) for r in results)
        points[name] = max((score.points for score in scores), default=0)
    return points


@pytest.mark.parametrize("seed", range(60))
def test_marks_equal_a_real_kernels_or_need_review(autograder, run_cell, tmp_path, seed):
    notebook = generate_notebook(random.Random(seed))
    expected = compute_kernel_points(notebook, run_cell, tmp_path)
    score = autograder.score_notebook(parse(notebook), "s1")
    sources = [cell["source"] for cell in notebook["cells"][5:] if cell["cell_type"] == "code"]
    if score.review_reasons:
        assert any(LOCAL in source for source in sources), (score.review_reasons, sources)
    else:
        assert {name: question.points for name, question in score.scores.items()} == expected, (
            sources
        )
