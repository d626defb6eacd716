"""The records that pass between the grader's stages. This module does no I/O."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

# Prefixes of review keys that modules other than their producer must recognise.
COMPETING_FILE_KEY = "competing-file:"
QUESTIONS_KEY = "questions:"
SENDER_NAME_KEY = "another-name:"
# The accepted key of a decision from format 1, which recorded no reason.
UNRECORDED_KEY = "*"


class HomeworkError(Exception):
    """An error that the instructor can correct. The CLI prints it without a traceback."""


class Status(StrEnum):
    GRADED = "graded"
    AWAITING_MARKS = "awaiting marks"
    NEEDS_REVIEW = "needs review"
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class ReviewReason:
    """Why a total is not final. `key` identifies the reason across runs."""

    key: str
    message: str
    can_accept: bool = True


@dataclass(frozen=True)
class SubmittedFile:
    name: str
    modified_at: float
    size: int
    path: Path
    member_index: int | None = None  # set if `path` is a zip


@dataclass(frozen=True)
class Submission:
    """What is known of a file without running it. It is small, so a whole class fits in memory."""

    file: SubmittedFile
    version: str
    typed_ids: tuple[str, ...] = ()
    review_reasons: tuple[ReviewReason, ...] = ()
    is_readable: bool = True
    # False for another homework's notebook, and for a file that is not a notebook at all.
    is_attempt: bool = True
    is_data_file: bool = False
    # By question, a hash of what a manual mark for it is based on.
    answer_hashes: dict[str, str] = field(default_factory=dict)
    content_hash: str = ""
    imported_modules: frozenset[str] = frozenset()

    @property
    def typed_id(self) -> str:
        return self.typed_ids[-1] if self.typed_ids else ""


@dataclass(frozen=True)
class LmsMetadata:
    """What the name of a downloaded file says of its sender."""

    service: str = ""
    user_id: str = ""
    name: str = ""
    is_late: bool = False
    # Canvas numbers files in order of upload.
    file_id: int = 0
    # The part of the path that the student chose.
    original_name: str = ""
    is_anonymous: bool = False
    # The possible senders, if the name is ambiguous and `user_id` is therefore empty.
    candidate_user_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Participant:
    """A student's row in a Canvas gradebook or a Moodle worksheet."""

    user_id: str
    name: str
    aliases: frozenset[str] = frozenset()  # normalised IDs that the student may type
    # The other cells of the row, in any of which a translated worksheet may name the group.
    labels: frozenset[str] = frozenset()
    skip_reason: str = ""  # why the upload must omit this row
    flags: tuple[str, ...] = ()
    review_reason: ReviewReason | None = None


class ClassList:
    """The participants of a gradebook or worksheet, indexed by user ID, alias and label."""

    def __init__(self, service: str = "", participants: Iterable[Participant] = ()) -> None:
        self.service = service
        self.by_user_id = {participant.user_id: participant for participant in participants}
        self._by_alias: dict[str, list[Participant]] = {}
        self._by_label: dict[str, list[Participant]] = {}
        for participant in self.by_user_id.values():
            for alias in participant.aliases:
                self._by_alias.setdefault(alias, []).append(participant)
            for label in set(map(_normalise_label, participant.labels)) - {""}:
                self._by_label.setdefault(label, []).append(participant)

    def get_participant(self, sender: LmsMetadata) -> Participant | None:
        return self.by_user_id.get(sender.user_id) if sender.service == self.service else None

    def get_owners(self, normalised_id: str) -> list[Participant]:
        return self._by_alias.get(normalised_id, [])

    def get_group(self, name: str) -> list[Participant]:
        return self._by_label.get(_normalise_label(name), [])


def _normalise_label(text: str) -> str:
    """Moodle removes punctuation from a group's name when it names a directory."""
    return "".join(filter(str.isalnum, text.casefold()))


@dataclass
class QuestionScore:
    points: float
    verdict: str = "Correct."
    call: str = ""
    mistake: str = ""
    cause: str = ""
    is_blank: bool = False
    # Questions that this one depends on and that also lost points.
    failed_dependencies: list[str] = field(default_factory=list)


@dataclass
class NotebookScore:
    scores: dict[str, QuestionScore] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    # The expected values for this student's data, formatted for the marker.
    expected_values: dict[str, str] = field(default_factory=dict)
    review_reasons: list[ReviewReason] = field(default_factory=list)


@dataclass(frozen=True)
class GradingResult:
    """A notebook's score. Its text and pictures stay on disk, at `details_path`."""

    score: NotebookScore = field(default_factory=NotebookScore)
    details_path: Path | None = None


@dataclass
class StoredSubmission:
    """A version of a file that some run has seen. Manual grades refer to its `id`."""

    id: int
    file_name: str
    version: str
    first_run: int = 0
    first_modified_at: float | None = None
    typed_id: str = ""
    lms_user_id: str = ""
    corrected_id: str = ""

    @property
    def student_id(self) -> str:
        return self.corrected_id or self.typed_id or self.lms_user_id


@dataclass
class ManualGrade:
    """The instructor's marks, comment and decision for one file."""

    marks: dict[str, float] = field(default_factory=dict)
    comment: str = ""
    decision: str = ""
    accepted_keys: frozenset[str] = frozenset()
    # By question, why an entered mark no longer applies. The question needs a new mark.
    expired_marks: dict[str, str] = field(default_factory=dict)

    def accepts(self, key: str) -> bool:
        if self.decision != "accept":
            return False
        is_new_kind = key.startswith((COMPETING_FILE_KEY, QUESTIONS_KEY))
        return key in self.accepted_keys or (
            UNRECORDED_KEY in self.accepted_keys and not is_new_kind
        )


@dataclass
class GradeRecord:
    """One row of grades.csv."""

    submission: Submission
    sender: LmsMetadata
    stored: StoredSubmission
    manual: ManualGrade = field(default_factory=ManualGrade)
    result: GradingResult = field(default_factory=GradingResult)
    recipients: list[Participant] = field(default_factory=list)
    review_reasons: list[ReviewReason] = field(default_factory=list)
    # Keys of the same student's other files. Accepting this file selects it over them.
    competing_keys: set[str] = field(default_factory=set)
    flags: list[str] = field(default_factory=list)
    status: Status = Status.AWAITING_MARKS
    reason: str = ""

    @property
    def file_name(self) -> str:
        return self.submission.file.name

    @property
    def student_id(self) -> str:
        lms_user_id = "" if self.sender.is_anonymous else self.sender.user_id
        return self.stored.corrected_id or self.submission.typed_id or lms_user_id

    @property
    def data_id(self) -> str:
        """The ID that generates this notebook's data."""
        return self.submission.typed_id or self.student_id

    @property
    def open_reasons(self) -> list[ReviewReason]:
        accepts = self.manual.accepts
        return [r for r in self.review_reasons if not (r.can_accept and accepts(r.key))]

    @property
    def review_keys(self) -> list[str]:
        """The keys that an `accept` entered after this run covers."""
        return sorted(self.competing_keys | {reason.key for reason in self.review_reasons})

    @property
    def is_counted(self) -> bool:
        return self.status in (Status.GRADED, Status.AWAITING_MARKS)

    @property
    def points(self) -> dict[str, float]:
        if not self.is_counted:
            return {}
        scores, expired = self.result.score.scores, self.manual.expired_marks
        automatic = {name: score.points for name, score in scores.items() if name not in expired}
        return automatic | self.manual.marks

    @property
    def total(self) -> float | None:
        return sum(self.points.values()) if self.status == Status.GRADED else None

    def flag_for_review(self, key: str, message: str, *, can_accept: bool = True) -> None:
        self.review_reasons.append(ReviewReason(key, message, can_accept))

    def supersede(self, reason: str) -> None:
        self.status, self.reason = Status.SUPERSEDED, reason


@dataclass(frozen=True)
class TotalChange:
    student_id: str
    previous: float | None
    current: float | None

    def __str__(self) -> str:
        previous, current = (format_points(t) or "no total" for t in (self.previous, self.current))
        return f"{self.student_id}: {'' if self.previous is None else previous + ' → '}{current}"


@dataclass
class Upload:
    service: str
    content: bytes
    total_count: int
    # By file name, why a final total is not in the upload.
    omissions: dict[str, str]

    @property
    def file_name(self) -> str:
        return f"{self.service.lower()}-upload.csv"


@dataclass
class RunReport:
    """What one `course grade` found and changed."""

    records: list[GradeRecord]
    absent_ids: list[str]
    total_changes: list[TotalChange]
    overrulings: list[str]
    # Values that were withdrawn, or kept although an outdated sheet lacks them.
    empty_cell_notices: list[str]
    files_with_unused_marks: list[str]
    unknown_columns: list[str]
    upload: Upload | None

    @property
    def status_counts(self) -> dict[Status, int]:
        return dict(sorted(Counter(record.status for record in self.records).items()))


def compute_hash(value: Any) -> str:
    """Return the SHA-256 of bytes, or of any other value's JSON."""
    content = value if isinstance(value, bytes) else json.dumps(value).encode()
    return hashlib.sha256(content).hexdigest()


def format_points(points: float | None) -> str:
    return "" if points is None else f"{points:g}"
