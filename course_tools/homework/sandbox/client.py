"""Run a student's steps in a session of the fork server, and enforce the limits."""

import contextlib
import pickle
import socket
import struct
import sys
import time
from collections.abc import Generator, Sequence
from typing import Protocol, Self

import psutil

from course_tools.homework.sandbox.policy import MAX_PROCESSES, MB, Policy
from course_tools.homework.sandbox.protocol import (
    STOPPED,
    TIMEOUT,
    Event,
    Failure,
    Job,
    Probe,
    Step,
    StepResult,
)

MAX_OUTPUT_BYTES = 16 * MB
MAX_RESTARTS = 12
POLL_SECONDS = 0.2
BUSY_STATUSES = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class UnfinishedError(Exception):
    """The notebook could not be run to its end, so it has no score."""


class _StepStopped(Exception):
    """The current step exceeded a limit or crashed its process."""

    def __init__(self, message: str, kind: str = STOPPED) -> None:
        self.failure = Failure((kind, STOPPED), message)


class SessionFactory(Protocol):
    policy: Policy

    def open_session(self, remote_end: socket.socket) -> None: ...


class Sandbox:
    """One session, which runs one job at a time."""

    def __init__(self, server: SessionFactory) -> None:
        self.policy = server.policy
        self._session, remote_end = socket.socketpair()
        if sys.platform == "linux":
            self._session.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with remote_end:
            server.open_session(remote_end)
        message, ancillary, _, _ = self._session.recvmsg(32, socket.CMSG_SPACE(12))
        if not message:
            self.close()
            raise UnfinishedError("the sandbox did not start")
        # The kernel translates the credentials' PID out of the sandbox's namespace.
        self._pid = struct.unpack("3i", ancillary[0][2])[0] if ancillary else int(message)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    def run_steps(
        self, student_id: str, seed: str, steps: Sequence[Step], started_at: float | None = None
    ) -> list[StepResult]:
        """Return each step's result. If a step has to be stopped, restart without it.

        The notebook's time limit counts from `started_at`, a value of `time.monotonic`.
        """
        deadline = (started_at or time.monotonic()) + self.policy.notebook_timeout_seconds
        stopped: dict[int, StepResult] = {}
        for _ in range(MAX_RESTARTS):
            pending = {index: step for index, step in enumerate(steps) if index not in stopped}
            results: dict[int, StepResult] = {}
            current = None
            events = self._iter_events(Job(student_id, seed, pending), deadline)
            try:
                with contextlib.closing(events):
                    for event in events:
                        if event.index is None and results.keys() == pending.keys():
                            return [(results | stopped)[index] for index in range(len(steps))]
                        if event.index not in pending or (event.result and event.index != current):
                            raise _StepStopped("it interfered with the grader")
                        current = event.index
                        if event.result:
                            results[current] = event.result
                            failure = event.result.failure
                            # What it allocated may still be referenced, and fail later steps.
                            if failure and "MemoryError" in failure.type_names:
                                raise self._create_memory_error()
            except _StepStopped as stop:
                if current is None:
                    raise UnfinishedError(f"the notebook did not start: {stop.failure}") from stop
                group = _get_group(pending[current])
                for index, step in pending.items():
                    if index == current or (group and _get_group(step) == group):
                        stopped[index] = StepResult(failure=stop.failure)
        raise UnfinishedError(f"the notebook had to be stopped {MAX_RESTARTS} times")

    def _iter_events(self, job: Job, deadline: float) -> Generator[Event, None, None]:
        channel, remote_end = socket.socketpair()
        with remote_end:
            socket.send_fds(self._session, [b"."], [remote_end.fileno()])
        try:
            channel.sendall(pickle.dumps(job))
            channel.settimeout(POLL_SECONDS / 4)
            polled_at = time.monotonic()
            byte_count, buffer = 0, b""
            step_seconds, cpu_times = 0.0, dict[int, float]()
            while True:
                with contextlib.suppress(TimeoutError):
                    if not (chunk := channel.recv(MB // 16)):
                        raise _StepStopped("it crashed Python")
                    if (byte_count := byte_count + len(chunk)) > MAX_OUTPUT_BYTES:
                        raise _StepStopped(f"the answers exceed {MAX_OUTPUT_BYTES // MB} MB")
                    buffer += chunk
                    if b"\n" in chunk:
                        *lines, buffer = buffer.split(b"\n")
                        yield from map(_decode_event, lines)
                        step_seconds = 0
                now = time.monotonic()
                if step_seconds > (limit := self.policy.timeout_seconds):
                    raise _StepStopped(f"it ran for more than {limit:g} s", TIMEOUT)
                if now > deadline:
                    limit = self.policy.notebook_timeout_seconds
                    raise UnfinishedError(f"the notebook was still running after {limit:g} s")
                if now - polled_at > POLL_SECONDS:
                    step_seconds += self._poll_processes(cpu_times, now - polled_at)
                    polled_at = now
        finally:
            self._session.sendall(b".")  # the session kills the job before it starts the next
            channel.close()

    def _poll_processes(self, cpu_times: dict[int, float], elapsed_seconds: float) -> float:
        """Enforce the process and memory limits, and return the seconds to charge the step.

        CPU time and sleep are charged. Waiting for a busy processor is not.
        """
        with contextlib.suppress(psutil.Error):
            session = psutil.Process(self._pid)
            processes = session.children(recursive=True)
            if len(processes) > MAX_PROCESSES + 2:  # the supervisor and the notebook itself
                raise _StepStopped(f"it started more than {MAX_PROCESSES} processes")
            shared_bytes = session.memory_info().rss  # each fork counts the libraries again
            sizes = [max(process.memory_info().rss - shared_bytes, 0) for process in processes]
            if sum(sizes) > self.policy.memory_mb * MB:
                raise self._create_memory_error()
            previous = dict(cpu_times)
            cpu_times.update({process.pid: sum(process.cpu_times()[:2]) for process in processes})
            if any(process.status() in BUSY_STATUSES for process in processes):
                return sum(now - previous.get(pid, now) for pid, now in cpu_times.items())
        return elapsed_seconds

    def _create_memory_error(self) -> _StepStopped:
        return _StepStopped(f"it needed more than {self.policy.memory_mb} MB", "MemoryError")


def _get_group(step: Step) -> str:
    return step.group if isinstance(step, Probe) else ""


def _decode_event(line: bytes) -> Event:
    try:
        return Event.decode(line)
    except (ValueError, OverflowError, RecursionError) as error:
        raise _StepStopped(f"it interfered with the grader ({error})") from error
