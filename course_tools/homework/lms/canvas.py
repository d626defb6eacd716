"""Read a Canvas gradebook. The rules follow `lib/gradebook_importer.rb` in Canvas."""

import re
from pathlib import Path

from course_tools.homework import tables
from course_tools.homework.lms import upload
from course_tools.homework.master import Master
from course_tools.homework.models import HomeworkError, Participant
from course_tools.homework.submissions.file_names import CANVAS

NAME_HEADINGS = ("student", "lastname", "firstname")
ALIAS_HEADINGS = ("sis_user_id", "sis_login_id")
IDENTITY_HEADINGS = (
    *NAME_HEADINGS,
    *ALIAS_HEADINGS,
    "id",
    "integration_id",
    "root_account",
    "section",
)
SKIP_REASONS = {"EX": "excused in Canvas", "N/A": "not assigned to this student in Canvas"}


def read_gradebook(path: Path, master: Master, column_name: str | None) -> upload.LmsTable:
    for table in tables.read_tables(path):
        for index, row in enumerate(table.rows):
            if {"id", "section"} <= {*map(tables.normalise_heading, row)}:
                return _parse_table(path, table, index, master, column_name)
    raise HomeworkError(f"{path} is not a Canvas gradebook: it lacks the ID and Section columns.")


def _parse_table(
    path: Path, table: tables.Table, header_index: int, master: Master, column_name: str | None
) -> upload.LmsTable:
    header, *rows = table.raw_rows[header_index:]
    headings = [tables.normalise_heading(cell) for cell in header]
    grade_index = _find_assignment(path, header, master, column_name)
    # Canvas posts every cell that differs from its own, so other assignments must be left out.
    indices = [i for i, heading in enumerate(headings) if heading in IDENTITY_HEADINGS] + [
        grade_index
    ]
    header_rows, participants = [[header[index].strip() for index in indices]], []
    for row in rows:
        cells, kept_cells = dict(zip(headings, row, strict=True)), [row[index] for index in indices]
        if (user_id := tables.parse_id(cells["id"])).isdigit():
            aliases = [cells[heading] for heading in ALIAS_HEADINGS if heading in cells] or [
                user_id
            ]
            participant = Participant(
                user_id,
                " ".join(cells.get(heading, "") for heading in NAME_HEADINGS).strip(),
                upload.collect_aliases(path, aliases),
                skip_reason=SKIP_REASONS.get(row[grade_index].strip().upper(), ""),
            )
            participants.append((participant, kept_cells))
        elif "points_possible" in map(tables.normalise_heading, row) and row[grade_index].strip():
            upload.check_maximum(path, master, row[grade_index])
            header_rows.append(kept_cells)
    upload.check_unique(path, [participant.user_id for participant, _ in participants])
    separator = ";" if table.name == ";" else ","
    return upload.LmsTable(
        CANVAS, header_rows, participants, len(indices) - 1, table.encoding, separator
    )


def _find_assignment(path: Path, header: list[str], master: Master, column_name: str | None) -> int:
    names = (
        [column_name]
        if column_name
        else [master.name, master.title, master.title.partition(":")[0]]
    )
    expected = set(map(tables.normalise_heading, names))
    headings = [tables.normalise_heading(cell) for cell in header]
    # A heading is the assignment's title followed by its number in brackets.
    indices = [i for i, h in enumerate(headings) if {h, re.sub(r"_?\(\d+\)$", "", h)} & expected]
    if len(indices) != 1:
        choices = [cell for cell in header if re.search(r"\(\d+\)$", cell)] or header
        raise HomeworkError(
            f"Say with --column which column of {path} to fill: {'; '.join(choices)}"
        )
    return indices[0]
