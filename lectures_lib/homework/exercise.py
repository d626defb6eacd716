"""The feedback on a lesson's coding exercise, which is the same on the site and in a notebook."""

import ast
import json
import traceback
from dataclasses import dataclass
from typing import Any

from lectures_lib.homework.examples import find_failure
from lectures_lib.homework.kernel import count_stripped_lines
from lectures_lib.homework.values import format_value


@dataclass(frozen=True)
class Feedback:
    """A verdict, the lines that explain it, and the student's line that raised, if any."""

    passed: bool
    summary: str
    details: str = ""
    line_number: int | None = None


def describe_error(error: BaseException, file_name: str, context: str = "") -> Feedback:
    """Describe an exception at the innermost line of `file_name`, followed by `context`."""
    frames = traceback.extract_tb(error.__traceback__)
    locations = [(frame.lineno, frame.line) for frame in frames if frame.filename == file_name]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == file_name:
        locations, message = [(error.lineno, error.text)], error.msg
    summary = f"{type(error).__name__}: {message[:500]}".removesuffix(": ")
    if not locations:
        return Feedback(False, summary, context)
    line_number, line = locations[-1]
    line_number = line_number and line_number + count_stripped_lines(file_name)
    details = f"Line {line_number}: {(line or '').strip()}\n\n{context}".strip()
    return Feedback(False, summary, details, line_number)


def get_feedback(namespace: dict[str, Any], check: dict[str, Any]) -> Feedback:
    """Check the function that `check` names, as it is defined in `namespace`."""
    name = check["name"]
    if not callable(function := namespace.get(name)):
        return Feedback(False, f"There is no function named {name}. Define it, and run that code.")
    failure = find_failure(function, check)
    if failure is None:
        return Feedback(True, f"Correct: {name} passes all {len(check['examples'])} tests.")
    if failure.is_blank:
        return Feedback(False, f"{name} returns nothing yet. It needs a return statement.")

    values = ast.parse(f"[{failure.arguments}]", mode="eval").body.elts  # type: ignore[attr-defined]
    lines = ["Input:"] + [
        f"  {parameter} = {ast.unparse(value)}"
        for parameter, value in zip(check["parameters"], values, strict=False)
    ]
    lines.append(f"Expected: {format_value(failure.expected)}")
    if failure.error:
        file_name = getattr(getattr(function, "__code__", None), "co_filename", "")
        return describe_error(failure.error, file_name, "\n".join(lines))
    lines.append(f"Actual:   {format_value(failure.actual)}")
    likely_mistakes = "".join(f" Likely mistake: {message}" for message in failure.mistakes)
    return Feedback(False, f"Not yet.{likely_mistakes}", "\n".join(lines))


def check_exercise(namespace: dict[str, Any], check_json: str) -> None:
    """Print the feedback in a notebook. The book's build writes the cell that calls this."""
    feedback = get_feedback(namespace, json.loads(check_json))
    print(f"{'✓' if feedback.passed else '✗'} {feedback.summary}\n{feedback.details}".strip())
