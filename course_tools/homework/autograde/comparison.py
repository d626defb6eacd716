"""Compare the values that came out of the sandbox with the expected ones."""

from collections.abc import Sequence
from typing import Any

from course_tools.homework.models import QuestionScore
from course_tools.homework.sandbox.protocol import StepResult
from lectures_lib.homework.solutions import Question, TestResults
from lectures_lib.homework.values import format_value, values_match


def score_results(
    question: Question, cases: TestResults | None, results: Sequence[StepResult]
) -> QuestionScore:
    """Score a function's results on `cases` or, with no cases, a value's one result."""
    if cases is None:
        cases = TestResults([""], [question.answer], [[m.answer] for m in question.mistakes])

    def is_match(actual: Any, expected: Any) -> bool:
        return values_match(actual, expected, question.rtol, question.atol)

    actual = [result.value for result in results]
    failed = [i for i, value in enumerate(actual) if not is_match(value, cases.expected[i])]
    if not failed:
        return QuestionScore(question.points)
    undefined = f"NameError: name '{question.name}' is not defined"
    if all(r == StepResult() or str(r.failure).startswith(undefined) for r in results):
        verdict = f"No answer: {question.name} is not defined, or gives nothing."
        return QuestionScore(0, verdict, is_blank=True)

    index = min(failed, key=lambda i: len(cases.arguments[i]))  # the shortest is easiest to follow
    comparison = (
        f"Got {format_value(actual[index])}, expected {format_value(cases.expected[index])}."
    )
    score = QuestionScore(0, str(results[index].failure or comparison))
    if question.hidden:
        score.verdict = f"Wrong on {len(failed)} of {len(actual)} inputs. {score.verdict}"
        score.call = f"{question.name}({cases.arguments[index]})"
    for mistake, wrong in zip(question.mistakes, cases.wrong, strict=True):
        comparable = [(a, b) for a, b in zip(actual, wrong, strict=True) if b is not None]
        if comparable and all(is_match(a, b) for a, b in comparable):
            score.points, score.mistake = mistake.earns, mistake.message
            break
    return score
