"""Run a job's steps in IPython. This code runs beside the student's and has no expected answer."""

import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_tools.homework.sandbox.protocol import Event, Execute, Failure, Job, Probe, StepResult
from lectures_lib.homework import Homework
from lectures_lib.homework.values import call_function, to_json_value


class GradingShell(InteractiveShell):
    """A shell with no front end. It records exceptions instead of formatting them."""

    errors: list[BaseException]

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        # IPython also calls this for an exception that a magic catches, as `%%capture` does.
        if error := sys.exception():
            self.errors.append(error)

    showsyntaxerror = showindentationerror = showtraceback

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def system(self, command: str) -> None:
        self.user_ns["_exit_code"] = subprocess.call(self.var_expand(command, depth=1), shell=True)

    def find_spec(self, name: str, *arguments: Any) -> None:
        """As the last import finder, record a missing module even if the student catches that."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if frame.f_globals is self.user_global_ns:
            self.errors.append(ModuleNotFoundError(f"No module named {name!r}"))


def create_shell() -> GradingShell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = GradingShell.instance(config=config)
    shell.errors = []
    shell.display_formatter.active_types = ["text/plain"]  # type: ignore[union-attr]
    return shell


def run_job(shell: GradingShell, job: Job, report: Callable[[Event], None]) -> None:
    homework = Homework(job.student_id, name="", seed=job.seed)
    vars(homework)["check"] = lambda *arguments, **options: None
    shell.user_ns.update(hw=homework, STUDENT_ID=job.student_id)
    sys.meta_path.append(shell)
    np.random.seed(0)

    def run_step(index: int) -> str | None:
        """Run and report a step. Return the name that a statement failed to find, if any."""
        report(Event(index))
        step = job.steps[index]
        shell.errors.clear()
        value = None
        if isinstance(step, Execute):
            _execute(shell, step)
        else:
            value = _probe(shell, step)
        error = shell.errors[-1] if shell.errors else None
        report(Event(index, StepResult(value, Failure.from_exception(error) if error else None)))
        return error.name if isinstance(error, NameError) and isinstance(step, Execute) else None

    # Cells may be out of order. A statement that lacks a name is retried once the name is bound,
    # unless a later statement has bound the same variable.
    binds = {i: step.binds for i, step in job.steps.items() if isinstance(step, Execute)}
    deferred: dict[int, str] = {}
    for index in job.steps:
        if missing_name := run_step(index):
            deferred[index] = missing_name
            continue
        bound = binds.get(index, frozenset())
        deferred = {i: name for i, name in deferred.items() if bound.isdisjoint(binds[i])}
        while ready := sorted(i for i, name in deferred.items() if name in shell.user_ns):
            del deferred[ready[0]]
            missing_name = run_step(ready[0])
            if missing_name and missing_name not in shell.user_ns:
                deferred[ready[0]] = missing_name
    report(Event())


def _execute(shell: GradingShell, step: Execute) -> None:
    is_last = step.execution_count is not None
    shell.execution_count = step.execution_count or shell.execution_count
    outcome = shell.run_cell(step.code, store_history=is_last, silent=not is_last)
    if error := outcome.error_before_exec or outcome.error_in_exec:
        shell.errors.append(error)


def _probe(shell: GradingShell, step: Probe) -> Any:
    try:
        answer = shell.ev(step.expression)
        if step.arguments is None or answer is Ellipsis:
            return to_json_value(answer)
        return call_function(answer, step.arguments)
    except BaseException as error:
        shell.errors.append(error)
        return None
