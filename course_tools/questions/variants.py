"""Draw a variant of a question: its parameters, its answer and the order of its options."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from types import CodeType
from typing import Any

import numpy as np

from course_tools.questions.bank import Criterion, Option, Question, QuestionError
from lectures_lib.homework.student import create_random_state

_PLACEHOLDER_PATTERN = re.compile(r"<<(.+?)(?::([,+]*(?:\.\d+)?[dfg]?))?>>")
_MAX_DRAW_COUNT = 1000
_MAX_DECIMALS = 8
# A page has no Python, so it holds the variants of these seeds.
PAGE_SEEDS = tuple(map(str, range(8)))
# A wider tolerance, relative to the answer, would accept a guess.
_MAX_RELATIVE_TOLERANCE = 0.05


@dataclass(frozen=True)
class ChoiceVariant:
    """A multiple-choice question with its options shuffled."""

    prompt: str
    options: tuple[Option, ...]

    @property
    def correct_index(self) -> int:
        return [option.is_correct for option in self.options].index(True)


@dataclass(frozen=True)
class NumericalVariant:
    """A numerical question. A response is right if it is less than `tolerance` from `answer`.

    `mistakes` maps an explanation to the value that the mistake gives, and `recompute`, if the
    question defines it, finds `answer` by a second route.
    """

    prompt: str
    precision: str
    answer: float
    decimals: int
    tolerance: float
    worked_answer: str
    mistakes: dict[str, float]
    recompute: Callable[[], float] | None = field(compare=False)


@dataclass(frozen=True)
class DerivationVariant:
    """A short derivation, which a person marks against `rubric`."""

    prompt: str
    worked_answer: str
    rubric: tuple[Criterion, ...]


Variant = ChoiceVariant | NumericalVariant | DerivationVariant


class _RejectedDrawError(Exception):
    pass


def _require_condition(condition: Any, reason: str = "require(...) is false") -> None:
    if not condition:
        raise _RejectedDrawError(reason)


@lru_cache(maxsize=1024)
def _compile_source(source: str, mode: str) -> CodeType:
    return compile(source, "Python block" if mode == "exec" else f"<<{source}>>", mode)


def draw_variant(question: Question, seed: str) -> Variant:
    """Draw parameters until they give an unambiguous variant.

    Parameters
    ----------
    question : Question
    seed : str
        With the question's name, it determines the variant on any machine.

    Returns
    -------
    ChoiceVariant, NumericalVariant or DerivationVariant

    Raises
    ------
    QuestionError
        If the question's code raises, or every draw is rejected.
    """
    rng = create_random_state(question.name, seed)
    for _ in range(_MAX_DRAW_COUNT):
        namespace = {"np": np, "rng": rng, "require": _require_condition}
        try:
            exec(_compile_source(question.code, "exec"), namespace)
            if question.options:
                return _create_choice_variant(question, namespace, rng)
            if question.rubric:
                return _create_derivation_variant(question, namespace)
            return _create_numerical_variant(question, namespace)
        except _RejectedDrawError as rejection:
            reason = str(rejection)
        except Exception as error:
            raise QuestionError(f"{question.name}: {type(error).__name__}: {error}") from error
    raise QuestionError(f"{question.name}: all {_MAX_DRAW_COUNT} draws were rejected: {reason}")


def format_value(value: Any, format_spec: str) -> str:
    """Format a value or a sequence of values as a placeholder does, rounding halves up."""
    if isinstance(value, np.ndarray | list | tuple):
        return ", ".join(format_value(entry, format_spec) for entry in value)
    if isinstance(value, float):
        # Without the factor, 0.125 would round to 0.12, and not to 0.13 as a student expects.
        return format(round(value, 12) * (1 + 1e-13) + 0.0, format_spec or ".10g")
    return format(value, format_spec)


def _substitute_values(template: str, namespace: dict[str, Any]) -> str:
    def evaluate_placeholder(match: re.Match[str]) -> str:
        value = eval(_compile_source(match[1].strip(), "eval"), namespace)
        return format_value(value, match[2] or "")

    return _PLACEHOLDER_PATTERN.sub(evaluate_placeholder, template)


def _create_choice_variant(
    question: Question, namespace: dict[str, Any], rng: np.random.RandomState
) -> ChoiceVariant:
    options = tuple(
        Option(
            _substitute_values(option.text, namespace),
            _substitute_values(option.explanation, namespace),
            option.is_correct,
        )
        for option in (question.options[index] for index in rng.permutation(len(question.options)))
    )
    _require_condition(
        len({option.text for option in options}) == len(options), "two options are the same"
    )
    return ChoiceVariant(_substitute_values(question.prompt, namespace), options)


def _create_derivation_variant(question: Question, namespace: dict[str, Any]) -> DerivationVariant:
    return DerivationVariant(
        _substitute_values(question.prompt, namespace),
        _substitute_values(question.worked_answer, namespace),
        tuple(Criterion(c.points, _substitute_values(c.text, namespace)) for c in question.rubric),
    )


def _create_numerical_variant(question: Question, namespace: dict[str, Any]) -> NumericalVariant:
    if missing := [name for name in ("answer", "decimals") if name not in namespace]:
        raise NameError(f"the Python block must define {' and '.join(missing)}")
    answer, decimals = float(namespace["answer"]), namespace["decimals"]
    if decimals not in range(_MAX_DECIMALS + 1):
        raise ValueError(f"decimals={decimals!r} is not an integer from 0 to {_MAX_DECIMALS}")
    decimals = int(decimals)
    # One unit in the last place allows for rounding on the way. A count must be exact.
    tolerance = 10.0**-decimals if decimals else 0.5
    mistakes = {
        _substitute_values(explanation, namespace): float(value)
        for explanation, value in namespace.get("mistakes", {}).items()
    }
    values = [answer, *mistakes.values()]
    _require_condition(all(map(math.isfinite, values)), "a value is not finite")
    _require_condition(
        not decimals or tolerance <= _MAX_RELATIVE_TOLERANCE * abs(answer),
        f"decimals={decimals} is too few for the size of the answer",
    )
    _require_condition(
        all(abs(first - second) >= 2 * tolerance for first, second in combinations(values, 2)),
        "a mistake gives nearly the same value as the answer or as another mistake",
    )
    _require_condition(
        decimals or abs(answer - round(answer)) < 0.499,
        "decimals=0, and the answer is halfway between two whole numbers",
    )
    precision = f"to {decimals} decimal place{'s' * (decimals > 1)}"
    return NumericalVariant(
        prompt=_substitute_values(question.prompt, namespace),
        precision=precision if decimals else "as a whole number",
        answer=answer,
        decimals=decimals,
        tolerance=tolerance,
        worked_answer=_substitute_values(question.worked_answer, namespace),
        mistakes=mistakes,
        recompute=namespace.get("recompute"),
    )
