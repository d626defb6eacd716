"""Decide whether lost points are final. They are only if the student could have seen the failure.

The evidence is what the student's own kernel saved in the notebook. Where it saved nothing, a
failure is final unless its type suggests a difference between their computer and the sandbox.
"""

import re
import sys
from collections.abc import Sequence
from typing import Any

from course_tools.homework.autograde.program import Line
from course_tools.homework.models import ReviewReason
from course_tools.homework.sandbox.protocol import STOPPED, TIMEOUT, Failure
from course_tools.homework.submissions.notebook import SubmittedNotebook
from lectures_lib.homework.solutions import Question
from lectures_lib.homework.values import format_value, values_match

MISSING_RESOURCE_TYPES = {"ImportError", "FileNotFoundError", "URLError", "gaierror"}
# Failures that wrong code has on any computer, unless the message matches the pattern below.
PORTABLE_TYPES = {"NameError", "LookupError", "ArithmeticError", "ValueError", "TypeError"}
PORTABLE_TYPES |= {"AttributeError", "AssertionError", "SyntaxError", "RecursionError", TIMEOUT}
PORTABLE_TYPES |= {"NotImplementedError"}
# How a function, argument or syntax of another version of Python, NumPy or pandas fails.
VERSION_DEPENDENT_PATTERN = re.compile(
    r"^AttributeError: (?!'(NoneType|ellipsis|int|float|str|list|tuple|dict|function)' object)"
    r"|keyword|0-dimensional|no longer|removed|deprecated|not supported for|f-string|read-only"
    r"|Invalid (value|frequency)|avoid copy|out of bounds for u?int|array element with a sequence"
    r"|^KeyError: -?\d"
)
NUMBER_PATTERN = re.compile(r"-?(?:\d+\.?\d*(?:e[+-]?\d+)?|inf|nan)")


def review_statements(
    failures: Sequence[tuple[Line, Failure]], notebook: SubmittedNotebook
) -> ReviewReason | None:
    """`failures` are those of the statements on which a question with lost points may depend."""
    explained_cells = set()
    for line, failure in failures:
        cell, is_local = line.cell, _may_be_local(failure, notebook) or line.statement.is_opaque
        if _is_missing_resource(failure):
            problem = "it needs a module or file that is not here"
        elif (
            cell
            and cell.error_type
            and _is_saved_error(failure, cell.error_type, cell.error_message, is_local)
        ):
            explained_cells.add(id(cell))
            continue
        elif cell and cell.was_run and id(cell) not in explained_cells:
            problem = "a statement fails here, but did not in the saved notebook"
        elif is_local:
            problem = "a statement fails here, and may not on the student's computer"
        else:
            continue
        return _create_reason(problem, line.statement.first_line, failure)
    return None


def review_calls(
    name: str,
    failures: Sequence[Failure],
    passes_examples: bool,
    raises_on_examples: bool,
    notebook: SubmittedNotebook,
) -> ReviewReason | None:
    """`failures` are those of the calls to the function `name`, on visible and hidden inputs."""
    verdict = notebook.verdicts.get(name, [""])[-1]
    for failure in failures:
        was_seen = f" raised {failure.type_names[0]}:" in verdict
        if _is_missing_resource(failure):
            return _create_reason("it needs a module or file that is not here", name, failure)
        if verdict and not was_seen and (raises_on_examples or STOPPED in failure.type_names):
            return _create_reason(
                "a call fails here, but did not in the saved self-check", name, failure
            )
        if not was_seen and _may_be_local(failure, notebook):
            problem = "a call fails here, and may not on the student's computer"
            return _create_reason(problem, name, failure)
    if verdict.startswith("✓") and not passes_examples:
        message = f"{name} passed its self-check in the saved notebook, but does not here"
        return ReviewReason(f"self-check:{name}", message)
    return None


def review_value(
    question: Question, points: float, notebook: SubmittedNotebook
) -> ReviewReason | None:
    """Flag a value that was worth more than `points` when the student's self-check printed it."""
    verdict = notebook.verdicts.get(question.name, [""])[-1]
    saved, separator, _ = verdict.partition(" has the right form")
    better = [question.answer, *(m.answer for m in question.mistakes if m.earns > points)]
    if separator and any(_matches_printed(saved, answer, question) for answer in better):
        message = f"{question.name} was {saved[:100]} in the saved notebook, but is not here"
        return ReviewReason(f"self-check:{question.name}", message)
    return None


def is_question_changed(saved_check: Any, current_check: dict[str, Any]) -> bool:
    """Whether the handout's self-check contradicts the master's, and so misled the student."""
    match saved_check, current_check:
        case {"examples": list(examples), "expected": list(expected)}, {"examples": _}:
            saved = dict(zip(map(str, examples), expected, strict=False))
            current = dict(zip(current_check["examples"], current_check["expected"], strict=True))
            shared = saved.keys() & current.keys()
            tolerance = current_check["rtol"], current_check["atol"]
            try:
                return not (
                    shared and all(values_match(saved[k], current[k], *tolerance) for k in shared)
                )
            except OverflowError:
                return True
        case {"form": saved_form}, {"form": current_form}:
            return saved_form != current_form
    return saved_check not in (None, current_check)


def _is_missing_resource(failure: Failure) -> bool:
    # NumPy reports a missing file as a plain OSError in some functions.
    is_not_found = "OSError" in failure.type_names and "not found" in failure.message
    return is_not_found or not MISSING_RESOURCE_TYPES.isdisjoint(failure.type_names)


def _may_be_local(failure: Failure, notebook: SubmittedNotebook) -> bool:
    """Whether the failure may be particular to this computer."""
    if "SyntaxError" in failure.type_names:
        version = tuple(map(int, re.findall(r"\d{1,3}", notebook.python_version)[:2]))
        if version > sys.version_info[:2]:
            return True
    is_portable = not PORTABLE_TYPES.isdisjoint(failure.type_names)
    return not is_portable or bool(VERSION_DEPENDENT_PATTERN.search(str(failure)))


def _is_saved_error(failure: Failure, error_type: str, message: str, is_local: bool) -> bool:
    if TIMEOUT in failure.type_names:
        return error_type == "KeyboardInterrupt"
    return error_type == failure.type_names[0] and (
        not is_local or message.startswith(failure.message)
    )


def _matches_printed(printed: str, value: Any, question: Question) -> bool:
    texts = printed.casefold(), format_value(value).casefold()
    actual, expected = ([float(number) for number in NUMBER_PATTERN.findall(t)] for t in texts)
    has_same_form = len({NUMBER_PATTERN.sub("", text) for text in texts}) == 1
    return has_same_form and values_match(actual, expected, question.rtol, question.atol)


def _create_reason(problem: str, code: str, failure: Failure) -> ReviewReason:
    key = f"failure:{code}:{failure.type_names[0]}"
    return ReviewReason(key, f"{problem}: `{code}` gives {failure}")
