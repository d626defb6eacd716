"""Open an output directory of format 1, which had no store, and sheet rows that the store lacks."""

import re
from pathlib import Path

from course_tools.homework import tables
from course_tools.homework.files import STATE_DIRECTORY
from course_tools.homework.gradebook.sheets import SheetRow
from course_tools.homework.gradebook.store import Export, Store
from course_tools.homework.master import Master
from course_tools.homework.models import UNRECORDED_KEY, HomeworkError, StoredSubmission, Submission

# A row of the table of questions in the summary of format 1. The last cell is the maximum.
SUMMARY_ROW_PATTERN = re.compile(r'<tr><td>(\w+)</td>(?:<td class="number">([^<]*)</td>){3}</tr>')


def prepare_store(store: Store, master: Master) -> None:
    """Refuse another homework's directory, and read what a directory of format 1 recorded."""
    directory = store.path.parent
    caches = [path for path in directory.glob(f"{STATE_DIRECTORY}/*/") if any(path.iterdir())]
    names = {store.settings.get("homework", master.name), *(path.name for path in caches)}
    if others := names - {master.name}:
        raise HomeworkError(
            f"{directory} holds the marks for {min(others)}. Choose another directory."
        )
    if "totals" not in store.settings:
        store.set_setting("totals", _read_totals(directory / "grades.csv"))
        summary = directory / "summary.html"
        rows = SUMMARY_ROW_PATTERN.findall(summary.read_text("utf-8")) if summary.exists() else []
        store.set_setting("imported_maxima", {name: float(maximum) for name, maximum in rows})


def _read_totals(path: Path) -> dict[str, float]:
    for table in tables.read_tables(path) if path.exists() else []:
        header, *rows = table.rows or [[]]
        if {"student_id", "total"} <= set(header):
            pairs = [(row[header.index("student_id")], row[header.index("total")]) for row in rows]
            totals = {tables.clean_id(id_): tables.parse_number(total) for id_, total in pairs}
            return {student_id: total for student_id, total in totals.items() if total is not None}
    return {}


def register_submissions(store: Store, rows: list[SheetRow]) -> dict[str, StoredSubmission]:
    """Return, by token, the submission of each row that this store did not export."""
    known = {(stored.file_name, stored.version): stored for stored in store.submissions.values()}
    registered = {}
    for row in rows:
        if row.token not in store.exports:
            key = row.file_name, row.version
            known[key] = known.get(key) or store.create_submission(*key, first_run=0)
            registered[row.token] = known[key]
    return registered


def create_export(
    store: Store,
    row: SheetRow,
    stored: StoredSubmission,
    submission: Submission | None,
    master: Master,
) -> Export:
    """Reconstruct a row's export. Format 1 exported only the ID, so all else counts as entered."""
    maxima = master.points | store.settings["imported_maxima"]
    hashes = submission.answer_hashes if submission else {}
    basis: dict[str, list] = {name: [maxima[name], hashes.get(name)] for name in maxima}
    basis["decision"] = [UNRECORDED_KEY] if row.is_format_1 else []
    student_id = stored.typed_id or stored.lms_user_id
    # Format 1 cut an ID short at an apostrophe.
    if row.cells.get("student_id") == student_id.partition("'")[0]:
        student_id = row.cells["student_id"]
    return Export(row.token, stored.id, row.file_name, {"student_id": student_id}, basis)
