"""Moodle's grading worksheet and feedback zip, as `mod/assign/feedback` in Moodle reads them.

A worksheet's headings may be translated, so this falls back on the order of the columns:
identifier, name, the site's choice of IDs, status, group, grade, maximum grade, whether the grade
can be changed, dates, and the feedback comment.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from course_tools.files import open_atomic
from course_tools.homework import tables
from course_tools.homework.lms import upload
from course_tools.homework.master import Master
from course_tools.homework.models import (
    SENDER_NAME_KEY,
    GradeRecord,
    HomeworkError,
    Participant,
    ReviewReason,
)
from course_tools.homework.reports.grades import get_feedback_path
from course_tools.homework.submissions.file_names import MOODLE

IDENTIFIER_PATTERN = re.compile(r"\s*[^\W\d]\D*(\d+)\s*")
FEEDBACK_ZIP_NAME = "moodle-feedback.zip"
LOCKED_REASON = "its grade is locked in Moodle"


def read_worksheet(path: Path, master: Master, column_name: str | None) -> upload.LmsTable:
    for table in tables.read_tables(path):
        wide_rows = [r for r in upload.remove_empty(table.raw_rows) if sum(map(bool, r)) >= 4]
        header, *rows = wide_rows or [[]]
        headings = [tables.normalise_heading(cell) for cell in header]
        id_index = _find_column(headings, "identifier", 0)
        matches = [(IDENTIFIER_PATTERN.fullmatch(row[id_index]), row) for row in rows]
        students = [(match[1], row) for match, row in matches if match]
        if students and headings[id_index] != "full_name":
            break
    else:
        raise HomeworkError(
            f"{path} is not a Moodle grading worksheet: it identifies no participants."
        )
    upload.check_unique(path, [user_id for user_id, _ in students])
    rows = [row for _, row in students]
    grade_index = _find_grade_column(path, headings, rows, master, column_name)
    # Anonymous marking omits the name, and its downloads are named after the identifier.
    default_name_index = id_index if "identifier" in headings or grade_index < 3 else id_index + 1
    name_index = _find_column(headings, "full_name", default_name_index)
    status_index = _find_column(headings, "status", grade_index - 1)
    label_indices = [
        index
        for index, heading in enumerate(headings)
        if (index < grade_index or heading in ("email_address", "id_number", "username", "group"))
        and index not in (id_index, name_index)
        and heading != "maximum_grade"
    ]
    status_counts = Counter(row[status_index] for row in rows)

    participants = []
    for user_id, row in students:
        cells, status = dict(zip(headings, row, strict=True)), row[status_index].strip()
        labels = [row[index] for index in label_indices]
        if "identifier" in cells:
            flags = [
                f"late ({part})"
                for part in re.split(r"\s+-\s+", status)
                if part.lower().endswith(" late")
            ]
        else:  # a translated status cannot be interpreted, so show those that are unusual
            is_usual = status_counts[row[status_index]] == max(status_counts.values())
            flags = [] if is_usual else [f"Moodle says: {status}"]
        is_draft = status.lower().startswith("draft")
        participant = Participant(
            user_id,
            row[name_index].strip(),
            upload.collect_aliases(path, labels),
            frozenset(labels),
            LOCKED_REASON if cells.get("grade_can_be_changed", "").strip().lower() == "no" else "",
            tuple(flags),
            ReviewReason("moodle-draft", f"Moodle says: {status}") if is_draft else None,
        )
        participants.append((participant, row))
    comment_index = _find_column(headings, "feedback_comments", len(header) - 1)
    header = [cell.strip() for cell in header]
    return upload.LmsTable(
        MOODLE, [header], participants, grade_index, table.encoding, ",", {comment_index}
    )


def write_feedback_zip(records: Sequence[GradeRecord], output_directory: Path) -> None:
    """Zip the final feedback. Moodle reads the recipient from the name that its download gave."""
    with (
        open_atomic(output_directory / FEEDBACK_ZIP_NAME) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for record in records:
            sender = record.sender
            # After an accepted mismatch, the number in the name is not the recipient's.
            has_mismatch = any(r.key.startswith(SENDER_NAME_KEY) for r in record.review_reasons)
            if record.total is not None and sender.service == MOODLE and not has_mismatch:
                name = f"{sender.name}_{sender.user_id}_assignsubmission_file_/feedback.html"
                archive.write(output_directory / get_feedback_path(record), name)


def _find_grade_column(
    path: Path, headings: list[str], rows: list[list[str]], master: Master, column_name: str | None
) -> int:
    numbers = [set(map(tables.parse_number, column)) for column in zip(*rows, strict=True)]
    constant_indices = [i for i, values in enumerate(numbers) if len(values) == 1 and all(values)]
    if not constant_indices:
        raise HomeworkError(f"{path} does not give everybody the same maximum grade, in points.")
    maximum_index = _find_column(headings, "maximum_grade", constant_indices[-1])
    upload.check_maximum(path, master, rows[0][maximum_index])
    heading = tables.normalise_heading(column_name or "grade")
    if column_name and heading not in headings:
        raise HomeworkError(f"{path} has no column called {column_name}.")
    return _find_column(headings, heading, maximum_index - 1)


def _find_column(headings: list[str], english_heading: str, default_index: int) -> int:
    return headings.index(english_heading) if english_heading in headings else default_index
