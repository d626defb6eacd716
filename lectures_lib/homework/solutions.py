"""What a master uses to say how each answer is marked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lectures_lib.homework.student import Homework, create_random_state
from lectures_lib.homework.values import (
    call_function,
    format_value,
    to_json_value,
    to_source,
    values_match,
)

Cases = Iterable[tuple[Any, ...]]


@dataclass(frozen=True)
class Mistake:
    """A wrong function or value, what to tell a student who gives it, and the points it keeps."""

    message: str
    answer: Any
    earns: float = 0


@dataclass(frozen=True)
class Question:
    """A function to write if it has `hidden` inputs, and otherwise a value to find."""

    name: str
    answer: Any
    points: float
    mistakes: Sequence[Mistake]
    banned: Sequence[str]
    rtol: float
    atol: float
    examples: Cases = ()
    hidden: Callable[[np.random.RandomState], Cases] | None = None


@dataclass(frozen=True)
class TestResults:
    """The results of the solution (`expected`) and of each mistake (`wrong`) on `arguments`."""

    arguments: list[str]
    expected: list[Any]
    wrong: list[list[Any]]


def run_cases(question: Question, cases: Cases) -> TestResults:
    """Run a function question on some inputs, which must expose every listed mistake."""
    cases = list(cases)
    if not cases or not all(isinstance(case, tuple) for case in cases):
        raise ValueError(f"{question.name}: give each input as a tuple of arguments, such as (x,)")
    arguments = [", ".join(map(to_source, case)) for case in cases]
    expected = [call_function(question.answer, case) for case in arguments]
    if not values_match(expected, expected, 0, 0):
        raise ValueError(f"{question.name}: the solution returns None")
    with np.errstate(all="ignore"):
        wrong = [[_call_mistake(m.answer, case) for case in arguments] for m in question.mistakes]
    for mistake, results in zip(question.mistakes, wrong, strict=True):
        if values_match(results, expected, question.rtol, question.atol):
            raise ValueError(f"{question.name}: no input exposes the mistake {mistake.message!r}")
    return TestResults(arguments, expected, wrong)


def create_check(question: Question, examples: TestResults) -> dict[str, Any]:
    """Return the data with which `find_failure` checks a function on the visible `examples`."""
    # Only what each mistake returns: its code is too close to the solution.
    messages = [mistake.message for mistake in question.mistakes]
    return {
        "examples": examples.arguments,
        "expected": examples.expected,
        "mistakes": dict(zip(messages, examples.wrong, strict=True)),
        "rtol": question.rtol,
        "atol": question.atol,
    }


def _call_mistake(function: Any, arguments: str) -> Any:
    try:
        return call_function(function, arguments)
    except (ArithmeticError, ValueError):  # a wrong formula may well fail on an edge case
        return None


class Solutions(Homework):
    """The `hw` of a master. Run as it stands, it uses an example student and prints each answer."""

    def __init__(self, student_id: str = "example", seed: str = "", *, quiet: bool = False) -> None:
        super().__init__(student_id, name="", seed=seed)
        self.questions: dict[str, Question] = {}
        self._quiet = quiet

    def function(
        self,
        solution: Callable[..., Any],
        *,
        points: float,
        examples: Cases,
        hidden: Callable[[np.random.RandomState], Cases],
        mistakes: Sequence[Mistake] = (),
        banned: Sequence[str] = (),
        rtol: float = 1e-6,
        atol: float = 1e-8,
    ) -> None:
        """Mark a function on the inputs from `hidden`; the self-check tries the `examples`."""
        name = solution.__name__
        question = Question(name, solution, points, mistakes, banned, rtol, atol, examples, hidden)
        self._add_question(question)
        if not self._quiet:
            run_cases(question, hidden(create_random_state(name)))
            print(
                f"{name} on the examples: {format_value(run_cases(question, examples).expected, 4)}"
            )

    def value(
        self,
        name: str,
        answer: Any,
        *,
        points: float,
        mistakes: Sequence[Mistake] = (),
        banned: Sequence[str] = (),
        rtol: float = 1e-3,
        atol: float = 1e-8,
    ) -> None:
        """Mark the variable `name` against `answer`, worked out again on each student's data."""
        answer = to_json_value(answer)
        if answer is None:
            raise ValueError(f"{name}: the solution is None")
        mistakes = [Mistake(m.message, to_json_value(m.answer), m.earns) for m in mistakes]
        self._add_question(Question(name, answer, points, mistakes, banned, rtol, atol))
        if not self._quiet:
            print(f"{name} = {format_value(answer, 4)}")

    def _add_question(self, question: Question) -> None:
        if not all(0 <= mistake.earns < question.points for mistake in question.mistakes):
            raise ValueError(f"{question.name}: a mistake must earn less than the full points")
        if isinstance(question.banned, str):
            raise ValueError(f"{question.name}: give `banned` as a list of names")
        self.questions[question.name] = question
