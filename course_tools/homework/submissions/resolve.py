"""Combine a file's review reasons, decision and marks into its status."""

from collections.abc import Sequence

from course_tools.homework.master import Master
from course_tools.homework.models import GradeRecord, Status
from lectures_lib.homework.student import normalise_id


def exclude_ignored(records: Sequence[GradeRecord]) -> None:
    for record in records:
        if record.manual.decision == "ignore":
            record.supersede("ignored in the marks sheet")
        elif record.submission.is_data_file:
            record.supersede("a copy of the homework's data file")


def resolve_statuses(records: Sequence[GradeRecord], master: Master) -> None:
    for record in records:
        record.flags += _list_flags(record)
        if not record.is_counted:
            continue
        record.review_reasons[:0] = record.submission.review_reasons
        if record.submission.is_attempt or record.manual.decision == "accept":
            record.review_reasons += record.result.score.review_reasons
        record.review_reasons += [p.review_reason for p in record.recipients if p.review_reason]
        if not record.submission.typed_id and _has_lost_value(record, master):
            message = "it has no ID, so its numbers may come from other data"
            record.flag_for_review(f"other-data:{record.data_id}", message)

        if reasons := record.open_reasons:
            record.status = Status.NEEDS_REVIEW
            record.reason = "; ".join(dict.fromkeys(reason.message for reason in reasons))
        elif record.points.keys() == master.points.keys():
            record.status = Status.GRADED
        else:
            record.reason = "; ".join(record.manual.expired_marks.values())


def _list_flags(record: GradeRecord) -> list[str]:
    flags = [*record.result.score.flags, *(["late"] if record.sender.is_late else [])]
    flags += dict.fromkeys(flag for recipient in record.recipients for flag in recipient.flags)
    typed_id = record.submission.typed_id
    if typed_id and normalise_id(typed_id) != normalise_id(record.student_id):
        flags.append(f"worked on the data of {typed_id}")
    return flags


def _has_lost_value(record: GradeRecord, master: Master) -> bool:
    """Whether a value lost points on data generated from the LMS's number for the student."""
    return not record.stored.corrected_id and any(
        score.points < master.points[name] and name not in master.hidden
        for name, score in record.result.score.scores.items()
    )
