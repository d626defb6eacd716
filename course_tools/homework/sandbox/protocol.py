"""The messages between the grader and the sandbox.

The grader's messages are trusted and pickled. The sandbox's are untrusted JSON lines.
"""

import json
from dataclasses import dataclass
from typing import Any

from course_tools.homework.sandbox.policy import Policy
from lectures_lib.homework.values import to_json_value

MAX_MESSAGE_LENGTH = 500
# The type of the failure that the grader records for a step that it had to stop.
TIMEOUT, STOPPED = "Timeout", "Stopped"


@dataclass(frozen=True)
class Setup:
    """Sent once, before any student's code: the limits, modules to preload and data files."""

    policy: Policy
    modules: list[str]
    files: dict[str, bytes]


@dataclass(frozen=True)
class Execute:
    code: str
    binds: frozenset[str] = frozenset()
    # Set for a cell's last statement, whose value becomes `_` and `Out[execution_count]`.
    execution_count: int | None = None


@dataclass(frozen=True)
class Probe:
    """Evaluate `expression` and, if there are `arguments`, call the result on them."""

    expression: str
    arguments: str | None = None
    # If one probe is stopped, the others in its group are skipped.
    group: str = ""


Step = Execute | Probe


@dataclass(frozen=True)
class Job:
    student_id: str
    seed: str
    steps: dict[int, Step]


@dataclass(frozen=True)
class Failure:
    # The exception's class, then its base classes.
    type_names: tuple[str, ...]
    message: str

    @classmethod
    def from_exception(cls, error: BaseException) -> "Failure":
        try:
            message = str(error.msg if isinstance(error, SyntaxError) else error)
        except Exception:
            message = ""
        return cls(tuple(base.__name__ for base in type(error).__mro__), message)

    def __str__(self) -> str:
        return f"{self.type_names[0]}: {self.message}".removesuffix(": ")


@dataclass(frozen=True)
class StepResult:
    """A probe can have both a value and a failure, if the student's code caught the exception."""

    value: Any = None
    failure: Failure | None = None

    @property
    def was_stopped(self) -> bool:
        return self.failure is not None and STOPPED in self.failure.type_names


@dataclass(frozen=True)
class Event:
    """The step at `index` is starting, or has ended with `result`. No index ends the job."""

    index: int | None = None
    result: StepResult | None = None

    def encode(self) -> bytes:
        fields: list[Any] = [self.index]
        if self.result:
            fields.append(self.result.value)
            if failure := self.result.failure:
                fields += [failure.type_names, failure.message[:MAX_MESSAGE_LENGTH]]
        return json.dumps(fields).encode() + b"\n"

    @classmethod
    def decode(cls, line: bytes) -> "Event":
        """Raise ValueError unless `line` is a well-formed event."""
        match json.loads(line):
            case [None | int() as index]:
                return cls(index)
            case [int(index), value]:
                return cls(index, StepResult(to_json_value(value)))
            case [int(index), value, [_, *_] as names, str(message)]:
                type_names = tuple(str(name)[:100] for name in names[:20])
                message = message[:MAX_MESSAGE_LENGTH].encode(errors="replace").decode()
                return cls(index, StepResult(to_json_value(value), Failure(type_names, message)))
        raise ValueError("malformed event")
