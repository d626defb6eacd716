"""Grade a master's own handout, so that a fault in the master shows before it costs points."""

import json

from course_tools.homework.autograde.scoring import Attempt, Autograder
from course_tools.homework.handout.generate import generate_handout
from course_tools.homework.sandbox.client import UnfinishedError
from course_tools.homework.submissions.notebook import SubmittedNotebook

# Not the student for whom the master first ran, so that a dependence on their data shows.
STUDENT_ID = "verification"


def verify_solution(autograder: Autograder) -> Attempt:
    """Raise HomeworkError unless the solved handout earns full marks."""
    master = autograder.master
    attempt = _run_handout(autograder, solved=True)
    for name, score in attempt.compute_score().scores.items():
        if score.points < master.points[name]:
            raise master.create_error(
                f"the solution to {name} does not earn its marks. {score.verdict} {score.cause}\n"
                "It must not use a private or check cell, the network, or random numbers other "
                "than hw.rng's, and a function must use only its arguments."
            )
    return attempt


def verify_handout(autograder: Autograder) -> None:
    """Also require that every solved statement runs, and that the blank handout earns nothing."""
    master = autograder.master
    blank = _run_handout(autograder, solved=False)
    for name, score in blank.compute_score().scores.items():
        if not any(name in statement.binds for statement in blank.statements):
            raise master.create_error(f"the handout gives students no place to define {name}")
        if score.points == master.points[name]:
            raise master.create_error(f"the answer to {name} is not inside ### BEGIN SOLUTION")
    run = verify_solution(autograder).run
    if failures := run.get_failures(range(len(run.program))):
        line, failure = failures[0]
        raise master.create_error(
            f"in the solved handout, `{line.statement.first_line}` fails with {failure}"
        )


def _run_handout(autograder: Autograder, *, solved: bool) -> Attempt:
    content = json.dumps(generate_handout(autograder.master, solved=solved)).encode()
    try:
        return Attempt(autograder, SubmittedNotebook(content), STUDENT_ID)
    except (UnfinishedError, ValueError) as error:
        raise autograder.master.create_error(f"its handout cannot be graded: {error}") from error
