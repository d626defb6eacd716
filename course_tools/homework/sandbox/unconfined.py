"""Run steps in a plain child process, for `course assign` on a computer with no sandbox."""

import contextlib
import io
import itertools
import multiprocessing
import os
import time
from collections.abc import Sequence

from course_tools.homework.data_files import enter_scratch_directory
from course_tools.homework.sandbox.client import UnfinishedError
from course_tools.homework.sandbox.policy import Policy
from course_tools.homework.sandbox.protocol import Event, Job, Step, StepResult


class UnconfinedRunner:
    """It enforces only the time limits, so it must never run a student's code."""

    def __init__(self, policy: Policy, files: dict[str, bytes]) -> None:
        self.policy, self.files = policy, files

    def run_steps(
        self, student_id: str, seed: str, steps: Sequence[Step], started_at: float | None = None
    ) -> list[StepResult]:
        job = Job(student_id, seed, dict(enumerate(steps)))
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pending = pool.apply_async(_run_in_child, (job, self.files))
            with contextlib.suppress(multiprocessing.TimeoutError):
                results, max_seconds = pending.get(self.policy.notebook_timeout_seconds)
                if max_seconds <= self.policy.timeout_seconds:
                    return results
        raise UnfinishedError(f"a statement ran for more than {self.policy.timeout_seconds:g} s")


def _run_in_child(job: Job, files: dict[str, bytes]) -> tuple[list[StepResult], float]:
    """Return the results, and the duration of the slowest step."""
    from course_tools.homework.sandbox.shell import create_shell, run_job

    os.environ |= {"MPLBACKEND": "agg"}
    events: list[Event] = []
    times: list[float] = []

    def report(event: Event) -> None:
        events.append(event)
        times.append(time.monotonic())

    with (
        enter_scratch_directory(files),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        run_job(create_shell(), job, report)
    results = {event.index: event.result for event in events if event.result}
    durations = [end - start for start, end in itertools.pairwise(times)]
    return [results[index] for index in job.steps], max(durations, default=0)
