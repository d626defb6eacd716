"""grades.csv, which has a row for every file."""

import re
from collections.abc import Sequence

from course_tools.homework import tables
from course_tools.homework.master import Master
from course_tools.homework.models import GradeRecord, compute_hash, format_points

COLUMN_FORMAT = 1  # the version of this file's columns


def get_feedback_path(record: GradeRecord) -> str:
    """The name is the file's, with a hash that keeps similar names distinct."""
    stem = re.sub(r"[^\w-]+", "_", record.file_name.removesuffix(".ipynb")).strip("_")[:60]
    return f"feedback/{stem}-{compute_hash(record.file_name.encode())[:8]}.html"


def format_grades(records: Sequence[GradeRecord], master: Master) -> bytes:
    rows = [_create_row(record, master) for record in records]
    text = tables.format_csv([rows[0], *(map(tables.escape_formula, row.values()) for row in rows)])
    # Excel needs the byte-order mark to read accents; other programs may not expect one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _create_row(record: GradeRecord, master: Master) -> dict[str, str]:
    points = record.points
    automatic = [points[name] for name in master.questions if name in points]
    has_auto_total = record.is_counted and len(automatic) == len(master.questions)
    return {
        "file": record.file_name,
        "student_id": record.student_id,
        "status": record.status,
        **{name: format_points(points.get(name)) for name in master.points},
        "auto_total": format_points(sum(automatic) if has_auto_total else None),
        "total": format_points(record.total),
        "reason": record.reason,
        "flags": "; ".join(record.flags),
        "name": record.sender.name,
        "lms_id": record.sender.user_id,
        "feedback": get_feedback_path(record),
        "format": str(COLUMN_FORMAT),
    }
