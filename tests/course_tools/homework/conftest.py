import shutil
from unittest.mock import MagicMock

import pytest

from course_tools.homework.autograde import pool
from course_tools.homework.autograde.scoring import Autograder
from course_tools.homework.models import NotebookScore, QuestionScore, ReviewReason
from course_tools.homework.sandbox.client import Sandbox
from course_tools.homework.sandbox.policy import Policy
from course_tools.homework.sandbox.server import SandboxUnavailableError, Server
from tests.course_tools.homework.classroom import SE, VARIANCE, Course, load_master


@pytest.fixture(scope="session")
def server():
    """One server for all the tests: starting it costs more than most of them do."""
    with Server(Policy(timeout_seconds=20)) as server:
        try:
            server.wait_until_ready(["pandas", "matplotlib.pyplot", "scipy.stats"], {})
        except SandboxUnavailableError as error:
            if shutil.which("bwrap") and "bwrap:" not in str(error):
                raise  # bubblewrap works, so the fault is ours
            pytest.skip("needs bubblewrap: see book/guides/sandbox.md")
        yield server


@pytest.fixture
def sandbox(server):
    with Sandbox(server) as sandbox:
        yield sandbox


@pytest.fixture
def autograder(sandbox):
    return Autograder(load_master(), sandbox)


@pytest.fixture
def sandboxed_course(server, tmp_path):
    return Course(tmp_path)


@pytest.fixture
def scored_ids(monkeypatch):
    """Replace the sandbox by a text search for the solutions. The list logs whom it scores."""
    scored_ids = []

    def score_notebook(autograder, notebook, student_id):
        scored_ids.append(student_id)
        code = "\n".join(cell.text for cell in notebook.code_cells)
        solutions = zip(autograder.master.questions.values(), (VARIANCE, SE), strict=False)
        scores = {
            q.name: QuestionScore(q.points * (text in code), is_blank="se = ..." in code)
            for q, text in solutions
        }
        reasons = [ReviewReason("module", "it needs helpers")] if "import helpers" in code else []
        return NotebookScore(scores, review_reasons=reasons)

    def run_tasks(grading_pool, tasks):
        grading_pool._template = object()
        for task in tasks:
            grading_pool.score_submission(*task)

    monkeypatch.setattr(Server, "_start_process", lambda *arguments: None)
    monkeypatch.setattr(pool, "Sandbox", MagicMock())
    monkeypatch.setattr(pool.GradingPool, "_run_tasks", run_tasks)
    monkeypatch.setattr(Autograder, "score_notebook", score_notebook)
    return scored_ids


@pytest.fixture
def course(scored_ids, tmp_path):
    """For tests of everything but the running of student code."""
    return Course(tmp_path)
