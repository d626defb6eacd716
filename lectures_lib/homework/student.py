"""What a handout uses: the student's own data, and the self-check."""

import hashlib
import json
import unicodedata
from typing import Any

import numpy as np

from lectures_lib.homework.analysis import find_banned_names, split_cell
from lectures_lib.homework.examples import find_failure
from lectures_lib.homework.kernel import get_shell, scroll_to_output, track_cells
from lectures_lib.homework.values import describe_form, format_value, to_json_value

HANDOUT_FORMAT = 1


def normalise_id(student_id: object) -> str:
    """Normalise an ID's case, spaces and, if it is numeric, leading zeros.

    >>> normalise_id(" S001"), normalise_id("00420"), normalise_id(420)
    ('s001', '420', '420')
    """
    text = "".join(unicodedata.normalize("NFKC", str(student_id)).casefold().split())
    return (text.lstrip("0") or "0") if text.isdigit() else text


def create_random_state(*parts: str) -> np.random.RandomState:
    """Create a generator seeded by `parts` alone.

    NumPy promises that `RandomState`, unlike `Generator`, draws the same numbers in every
    version, so the student's computer and the grader's agree on the data.
    """
    digest = hashlib.sha256(json.dumps(parts).encode()).digest()
    return np.random.RandomState(np.frombuffer(digest, dtype="<u4"))


class SetupError(ValueError):
    """The handout has no student ID or an unsupported format."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook. Its own traceback would bury the message under the set-up cell's data.
        scroll_to_output()
        return [str(self)]


class Homework:
    """One student's copy of a homework. `course assign` writes the line that makes it."""

    def __init__(
        self,
        student_id: object,
        *,
        name: str,
        seed: str,
        format: int = HANDOUT_FORMAT,
        checks: str = "{}",
    ) -> None:
        if format != HANDOUT_FORMAT:
            raise SetupError(
                f"This handout has format {format} and your lectures_lib reads format "
                f"{HANDOUT_FORMAT}. Install the version that your instructor uses."
            )
        self.student_id = normalise_id(student_id)
        if not self.student_id:
            raise SetupError(
                "Type your ID between the quotes in STUDENT_ID, run that cell, then run this one."
            )
        self.name, self.seed, self._checks = name, seed, json.loads(checks)
        if any("banned" in check for check in self._checks.values()):
            track_cells(get_shell())

    def rng(self, label: str) -> np.random.RandomState:
        """Your own random numbers. The same label always starts the same sequence."""
        return create_random_state(self.seed, self.student_id, label)

    def check(self, name: str, answer: Any) -> None:
        """Say whether a function passes the visible examples, or a value has the right form."""
        # The grader parses these messages in submitted notebooks, so their wording is a format.
        check = self._checks[name]
        try:
            verdict = (
                _check_examples(name, answer, check)
                if "examples" in check
                else _check_form(answer, check)
            )
        except Exception as error:
            verdict = f"✗ {type(error).__name__}: {error}"
        print(f"{name}: {verdict}")
        if "banned" in check:
            _warn_of_banned_names(name, check)


def _warn_of_banned_names(name: str, check: dict[str, Any]) -> None:
    program = track_cells(get_shell()).list_statements()
    given = [statement for code in check["given"] for statement in split_cell(code)]
    if banned_names := find_banned_names(name, program, given, check["banned"]):
        # Indented, so that the grader does not parse it as a verdict.
        print(
            f"  ⚠ Your answer uses {', '.join(banned_names)}, which this question does not allow."
            "\n    It will be flagged for your instructor."
        )


def _check_form(answer: Any, check: dict[str, Any]) -> str:
    actual = to_json_value(answer)
    if actual is None:
        return "not answered yet."
    if describe_form(actual) != check["form"]:
        return f"✗ expected {check['form']}, but this is {describe_form(actual)}."
    return f"{format_value(actual)} has the right form. Its value is checked when you hand in."


def _check_examples(name: str, function: Any, check: dict[str, Any]) -> str:
    failure = find_failure(function, check)
    if failure is None:
        return "✓ passes the visible examples. It will be marked on other inputs."
    if failure.is_blank:
        return "not answered yet (the function returns nothing)."
    call = f"✗ {name}({failure.arguments})"
    if failure.error:
        return f"{call} raised {type(failure.error).__name__}: {failure.error}"
    lines = [
        call,
        f"gave {format_value(failure.actual)}, expected {format_value(failure.expected)}.",
        *(f"Likely mistake: {message}" for message in failure.mistakes),
    ]
    return "\n  ".join(lines)
