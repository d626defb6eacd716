"""What the Canvas and Moodle uploads share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.homework import tables
from course_tools.homework.master import Master
from course_tools.homework.models import (
    ClassList,
    GradeRecord,
    HomeworkError,
    Participant,
    Upload,
    format_points,
)


@dataclass
class LmsTable:
    """The part of a gradebook or worksheet that is handed back, with one column to fill in."""

    service: str
    header_rows: list[list[str]]
    rows: list[tuple[Participant, list[str]]]
    grade_index: int
    encoding: str
    separator: str = ","
    # Columns that the service imports as text, and which must therefore not be escaped.
    verbatim_indices: set[int] = field(default_factory=set)

    @property
    def class_list(self) -> ClassList:
        return ClassList(self.service, (participant for participant, _ in self.rows))

    def create_upload(self, records: Sequence[GradeRecord]) -> Upload:
        """Include only the rows with a final total: any other cell could undo a newer grade."""
        totals, omissions = {}, {}
        for record in records:
            if record.total is None:
                continue
            if not record.recipients:
                omissions[record.file_name] = f"no single row in {self.service} has its ID"
            for recipient in record.recipients:
                if recipient.skip_reason:
                    omissions[record.file_name] = recipient.skip_reason
                else:
                    totals[recipient.user_id] = format_points(record.total)
        rows = list(self.header_rows)
        for participant, cells in self.rows:
            if participant.user_id in totals:
                texts = enumerate(cells)
                rows.append(
                    [
                        t if i in self.verbatim_indices else tables.escape_formula(t)
                        for i, t in texts
                    ]
                )
                rows[-1][self.grade_index] = totals[participant.user_id]
        content = tables.format_csv(rows, self.separator).encode(self.encoding)
        return Upload(self.service, content, len(totals), omissions)


def collect_aliases(path: Path, cells: list[str]) -> frozenset[str]:
    """Return the IDs by which a student may be known. An address counts without its domain too."""
    tables.refuse_rounded_ids(path, cells)
    spellings = [spelling for cell in cells for spelling in (cell, cell.partition("@")[0])]
    return frozenset(map(tables.parse_id, spellings)) - {""}


def check_unique(path: Path, user_ids: list[str]) -> None:
    if len(set(user_ids)) < len(user_ids):
        raise HomeworkError(f"{path} lists a student twice. Download it again.")


def check_maximum(path: Path, master: Master, text: str) -> None:
    if tables.parse_number(text) != (maximum := round(master.maximum, 2)):
        raise HomeworkError(
            f"In {path} the assignment is out of {text}, but {master.name} is out of {maximum:g}. "
            "Change it in the LMS and download the file again."
        )


def remove_empty(rows: list[list[str]]) -> list[list[str]]:
    """Return the table without its empty rows and columns."""
    columns = [column for column in zip(*rows, strict=True) if "".join(column).strip()]
    return [list(row) for row in zip(*columns, strict=True) if "".join(row).strip()]
