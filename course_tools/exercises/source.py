"""Parse the body of a ``code-exercise`` directive, and verify it against its own check."""

import ast
import inspect
import json
import re
from dataclasses import dataclass
from typing import Any

from course_tools.exercises.runner import run_attempt
from lectures_lib.homework import Mistake
from lectures_lib.homework.solutions import Question, create_check, run_cases

_CHECK_MARKER = "\n### CHECK\n"
_CHECK_DATA_MARKER = "\n### CHECK DATA\n"
_SOLUTION_PATTERN = re.compile(
    r"^( +)### BEGIN SOLUTION\n(.*?)^ +### END SOLUTION$\n?", re.MULTILINE | re.DOTALL
)
_MIN_EXAMPLE_COUNT = 3


@dataclass(frozen=True)
class CodeExercise:
    """A function to write.

    Attributes
    ----------
    starter, solution : str
        The code that the student starts from, and the same code completed. The latter is
        empty if the source is a result of `format_without_solution`.
    check : dict
        The examples and their results, for `lectures_lib.homework.exercise`.
    wrong_solutions : dict of str to str
        Code that makes each listed mistake, by the mistake's message.
    """

    starter: str
    solution: str
    check: dict[str, Any]
    wrong_solutions: dict[str, str]


def parse_exercise(text: str) -> CodeExercise:
    """Parse and verify an exercise.

    Parameters
    ----------
    text : str
        Code with a solution block in one function, then ``### CHECK``, and then code that
        defines ``examples``, ``mistakes`` and optionally ``rtol`` and ``atol``.
        Alternatively, a result of `format_without_solution`.

    Returns
    -------
    CodeExercise

    Raises
    ------
    ValueError
        If a part is missing, the starter raises or passes, or the check does not identify a
        listed mistake.
    """
    starter, marker, check_json = text.partition(_CHECK_DATA_MARKER)
    if marker:
        return CodeExercise(starter, "", json.loads(check_json), {})
    code, marker, check_code = text.partition(_CHECK_MARKER)
    blocks = list(_SOLUTION_PATTERN.finditer(code))
    if not marker or not blocks:
        raise ValueError(
            "An exercise needs an indented block from ### BEGIN SOLUTION to ### END SOLUTION, "
            "and then a line ### CHECK"
        )
    block_line = code.count("\n", 0, blocks[0].start())
    functions = [node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    name = [node.name for node in functions if node.lineno <= block_line][-1]
    starter = _SOLUTION_PATTERN.sub(r"\1...  # your code here\n", code).strip()
    solution = _SOLUTION_PATTERN.sub(r"\2", code).strip()

    reference = f"{solution}\nimport numpy as np\nfrom {Mistake.__module__} import Mistake\n"
    reference += check_code
    check = _create_check(name, reference)
    # A mistake may call the solution by name, so it keeps a namespace of its own.
    wrong_solutions = {
        message: f"reference = {{'print': lambda *_: None}}\nexec({reference!r}, reference)\n"
        f"{name} = reference['mistakes'][{index}].answer"
        for index, message in enumerate(check["mistakes"])
    }
    exercise = CodeExercise(starter, solution, check, wrong_solutions)
    _verify_exercise(exercise)
    return exercise


def format_without_solution(exercise: CodeExercise) -> str:
    """Format an exercise as its starter and its check's data.

    The check's code is omitted too, since each mistake is nearly the solution.

    Parameters
    ----------
    exercise : CodeExercise

    Returns
    -------
    str
        A body for a ``code-exercise`` directive.
    """
    return exercise.starter + _CHECK_DATA_MARKER + json.dumps(exercise.check)


def _create_check(name: str, reference: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"print": lambda *args, **kwargs: None}
    exec(reference, namespace)
    examples, mistakes = namespace.get("examples", []), namespace.get("mistakes", [])
    if len(examples) < _MIN_EXAMPLE_COUNT or not mistakes:
        raise ValueError(f"{name}: give {_MIN_EXAMPLE_COUNT} or more `examples`, and `mistakes`")
    tolerances = namespace.get("rtol", 1e-6), namespace.get("atol", 1e-8)
    question = Question(name, namespace[name], 1, mistakes, (), *tolerances)
    parameters = list(inspect.signature(question.answer).parameters)
    check = create_check(question, run_cases(question, examples))
    return check | {"name": name, "parameters": parameters}


def _verify_exercise(exercise: CodeExercise) -> None:
    name = exercise.check["name"]
    if error := run_attempt(exercise.starter, None)[0]:
        raise ValueError(f"{name}: the starter code raises {error.summary}")
    for role, source, should_pass in [
        ("starter", exercise.starter, False),
        ("solution", exercise.solution, True),
    ]:
        feedback, _ = run_attempt(source, exercise.check)
        if feedback and feedback.passed != should_pass:
            raise ValueError(f"{name}: the check of the {role} gives {feedback.summary!r}")
    for message, source in exercise.wrong_solutions.items():
        feedback, _ = run_attempt(source, exercise.check)
        if feedback and feedback.summary != f"Not yet. Likely mistake: {message}":
            raise ValueError(
                f"{name}: the check must name the mistake {message!r} and no other, "
                f"but gives {feedback.summary!r}"
            )
