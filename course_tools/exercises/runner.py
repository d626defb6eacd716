"""Run an attempt at a coding exercise. The site loads this module into Pyodide."""

import io
import json
import linecache
import warnings
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict, replace
from typing import Any

from lectures_lib.homework.exercise import Feedback, describe_error, get_feedback

MAX_OUTPUT_LENGTH = 10_000
_FILE_NAME = "your code"
_MISSING_MODULE_ADVICE = (
    "This page has only NumPy and the parts of lectures_lib that need nothing else. "
    "For SciPy, pandas, plots or a printed fit, use the notebook."
)


class _TruncatedOutput(io.StringIO):
    """Discard text past `MAX_OUTPUT_LENGTH`, so that a printing loop cannot exhaust memory."""

    def write(self, text: str) -> int:
        if (remaining := MAX_OUTPUT_LENGTH - self.tell()) >= 0:
            notice = "\n[further output omitted]" if len(text) > remaining else ""
            super().write(text[:remaining] + notice)
        return len(text)


def run_attempt(source: str, check: dict[str, Any] | None) -> tuple[Feedback | None, str]:
    """Run code in a new namespace, and then check the function that it defines.

    Parameters
    ----------
    source : str
        The student's code.
    check : dict or None
        The exercise's check, or None to run `source` without one.

    Returns
    -------
    feedback : Feedback or None
        None if there was no check and no exception.
    output : str
        What the code printed.
    """
    linecache.cache[_FILE_NAME] = (len(source), None, source.splitlines(True), _FILE_NAME)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    output = _TruncatedOutput()
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
        try:
            exec(compile(source, _FILE_NAME, "exec"), namespace)
            feedback = get_feedback(namespace, check) if check else None
        except BaseException as error:  # such as SystemExit
            feedback = describe_error(error, _FILE_NAME)
    if feedback and feedback.summary.startswith("ModuleNotFoundError"):
        feedback = replace(feedback, summary=f"{feedback.summary}. {_MISSING_MODULE_ADVICE}")
    return feedback, output.getvalue()


def handle_request(request_json: str) -> str:
    """Answer a message from the page.

    Parameters
    ----------
    request_json : str
        A JSON object with ``source`` and ``check``, which is itself JSON text or null.

    Returns
    -------
    str
        A JSON object with ``feedback`` and ``output``.
    """
    request = json.loads(request_json)
    # The check stays text in JavaScript, which would not distinguish 1.0 from 1.
    check = request["check"] and json.loads(request["check"])
    feedback, output = run_attempt(request["source"], check)
    return json.dumps({"feedback": feedback and asdict(feedback), "output": output})
