"""Parsing a coding exercise, and the feedback on an attempt."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_tools.exercises.runner import MAX_OUTPUT_LENGTH, handle_request, run_attempt
from course_tools.exercises.source import parse_exercise

TEXT = """\
def compute_mean(x):
    ### BEGIN SOLUTION
    return x.sum() / len(x)
    ### END SOLUTION
### CHECK
examples = [(np.array([1.0, 3.0]),), (np.array([2.0, 2.0, 5.0]),), (np.array([0.0, 1.0]),)]
mistakes = [Mistake("this is the sum.", lambda x: compute_mean(x) * len(x))]
"""
EXERCISE = parse_exercise(TEXT)


def get_feedback(source):
    return run_attempt(source, EXERCISE.check)[0]


def test_starter_has_no_solution():
    assert EXERCISE.starter == "def compute_mean(x):\n    ...  # your code here"
    assert EXERCISE.solution == "def compute_mean(x):\n    return x.sum() / len(x)"


def test_failure_gives_input_values_and_mistake():
    feedback = get_feedback("compute_mean = sum")
    assert feedback.summary == "Not yet. Likely mistake: this is the sum."
    assert feedback.details == "Input:\n  x = np.array([1.0, 3.0])\nExpected: 2\nActual:   4"


@pytest.mark.parametrize(
    ("source", "summary", "details"),
    [
        ("def compute_mean(x)\n  pass", "SyntaxError: expected ':'", "Line 1: def compute_mean(x)"),
        ("def compute_mean(x):\n  return x.reshape(7)", "ValueError", "Line 2: return x.reshape"),
        ("def compute_mean(x):\n  raise SystemExit", "SystemExit", "Line 2: raise SystemExit"),
        ("def compute_mean(x):\n  raise KeyboardInterrupt", "KeyboardInterrupt", "Line 2"),
        ("def compute_mean(): pass", "TypeError", "Input:"),
        ("def compute_mean(x): print(x.mean())", "compute_mean returns nothing yet", ""),
        ("def mean(x): pass", "There is no function named compute_mean", ""),
    ],
)
def test_error_names_its_cause_and_line(source, summary, details):
    feedback = get_feedback(source)
    assert not feedback.passed
    assert feedback.summary.startswith(summary)
    assert feedback.details.startswith(details)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.floats(-0.01, 0.01).filter(lambda error: not 5e-7 < abs(error) < 2e-6))
def test_only_a_result_within_tolerance_passes(error):
    source = f"compute_mean = lambda x: x.mean() * {1 + error}"
    response = handle_request(json.dumps({"source": source, "check": json.dumps(EXERCISE.check)}))
    assert json.loads(response)["feedback"]["passed"] == (abs(error) < 1e-6)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 6000), st.integers(0, 5))
def test_output_is_truncated_with_one_notice(length, count):
    _, output = run_attempt(f"for _ in range({count}): print('x' * {length})", None)
    text = ("x" * length + "\n") * count
    notice = "\n[further output omitted]" * (len(text) > MAX_OUTPUT_LENGTH)
    assert output == text[:MAX_OUTPUT_LENGTH] + notice


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("### CHECK", "", "### CHECK"),
        ("    ### END SOLUTION\n", "", "END SOLUTION"),
        (
            "### CHECK",
            "compute_mean(__import__('numpy').ones(2)) + 1\n### CHECK",
            "starter code raises",
        ),
        ("* len(x))", "* 1)", "no input exposes"),
        ("compute_mean(x) * len(x)", "x.reshape(3).sum()", "must name the mistake"),
        ("mistakes = [", "mistakes = [Mistake('twin', sum), ", "and no other"),
        ("mistakes =", "errors =", "`mistakes`"),
    ],
)
def test_faulty_exercise_is_refused(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        parse_exercise(TEXT.replace(old, new))
