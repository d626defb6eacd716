"""Bring marks.xlsx up to date with the store, leaving the instructor's own cells as they are."""

import copy
import io
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import openpyxl
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from course_tools.files import write_atomic
from course_tools.homework import tables
from course_tools.homework.gradebook.formulas import copy_formula_values
from course_tools.homework.gradebook.manual import ManualGrades
from course_tools.homework.gradebook.merge import is_same_value
from course_tools.homework.gradebook.sheets import MAIN_SHEET, Layout, Sheet, SheetRow, list_columns
from course_tools.homework.gradebook.store import Export, Store
from course_tools.homework.master import Master
from course_tools.homework.models import GradeRecord, HomeworkError, StoredSubmission, format_points
from course_tools.homework.submissions.identity import group_by

HEADING_NOTES = {
    "student_id": "To correct an ID, type over it.",
    "comment": "The student sees this in their feedback.",
    "decision": "accept: count this file although it needs review. ignore: do not count it.",
    "version": "Ties this row to the work that you marked. Leave it as it is.",
}


def render_sheet(
    manual: ManualGrades, sheet: Sheet | None, records: Sequence[GradeRecord]
) -> tuple[bytes, list[SheetRow]] | None:
    """Export each outdated row again. Return the new workbook and the rows that it replaces."""
    store, master = manual.store, manual.master
    rows = group_by(sheet.rows if sheet else [], lambda r: store.exports[r.token].submission_id)
    exports = [_create_export(record, master) for record in records]
    absent_ids = rows.keys() - {record.stored.id for record in records}
    for submission_id in absent_ids:
        old = store.exports[rows[submission_id][0].token]
        token = _create_token(store.submissions[old.submission_id])
        exports.append(
            replace(old, token=token, cells=manual.get_entered_cells(old), is_replaced=False)
        )
    outdated = [
        export
        for export in exports
        if export.submission_id not in rows
        or not all(_is_current(store, row, export) for row in rows[export.submission_id])
    ]
    if not outdated:
        return None
    if sheet:
        workbook = openpyxl.load_workbook(io.BytesIO(sheet.content), rich_text=True)
        layouts = sheet.layouts
    else:
        workbook = openpyxl.Workbook()
        workbook["Sheet"].freeze_panes = "C2"
        layouts = [Layout("Sheet", 1, [], 1)]
    columns = {
        layout.worksheet: _write_header(workbook[layout.worksheet], layout, master)
        for layout in layouts
    }

    last_number = layouts[0].row_count
    for export in outdated:
        store.save_export(export)
        targets = [(r.worksheet, r.number, r.cells) for r in rows.get(export.submission_id, [])]
        if not targets:
            targets = [(layouts[0].worksheet, last_number := last_number + 1, {})]
        for title, number, displayed in targets:
            texts = export.cells | {"file": export.file_name, "version": export.token}
            for name, text in texts.items():
                if not is_same_value(name, displayed.get(name, ""), text):
                    _write_cell(
                        workbook[title], number, columns[title][name], text, name in master.points
                    )
    for submission_id, sheet_rows in rows.items():
        for row in sheet_rows:
            cell = workbook[row.worksheet].cell(row.number, columns[row.worksheet]["file"])
            font = copy.copy(cell.font)
            font.strike = submission_id in absent_ids
            cell.font = font
    workbook.save(stream := io.BytesIO())
    content = copy_formula_values(sheet.content, stream.getvalue()) if sheet else stream.getvalue()
    return content, [row for export in outdated for row in rows.get(export.submission_id, [])]


def replace_sheet(
    path: Path, old_content: bytes | None, content: bytes, backup_directory: Path
) -> bool:
    """Back up and replace the sheet. Return False, leaving it, if it is no longer `old_content`."""
    if old_content is not None and path.exists():
        backup = backup_directory / f"marks-{datetime.now():%Y%m%d-%H%M%S-%f}.xlsx"
        shutil.copy(path, backup)
    if (path.read_bytes() if path.exists() else None) != old_content:
        return False
    if path.exists() and path.stat().st_nlink > 1:
        path.write_bytes(content)  # a rename would break the hard link
    else:
        try:
            write_atomic(path, content)
        except PermissionError as error:
            raise HomeworkError(f"Cannot update {path}. Close it and run this again.") from error
    return True


def _create_export(record: GradeRecord, master: Master) -> Export:
    manual, hashes = record.manual, record.submission.answer_hashes
    # An `accept` that no longer suffices is removed, so that it can be entered for the new reason.
    is_outdated = manual.decision == "accept" and not record.is_counted
    cells = {name: format_points(manual.marks.get(name)) for name in master.points}
    cells |= {"student_id": record.student_id, "comment": manual.comment}
    cells["decision"] = "" if is_outdated else manual.decision
    basis: dict[str, list] = {name: [master.points[name], hashes[name]] for name in master.points}
    basis["decision"] = record.review_keys
    return Export(_create_token(record.stored), record.stored.id, record.file_name, cells, basis)


def _create_token(stored: StoredSubmission) -> str:
    return f"{stored.version}-{secrets.token_hex(4)}"


def _is_current(store: Store, row: SheetRow, current: Export) -> bool:
    """Whether the row was exported as `current` and has not been edited since."""
    export = store.exports[row.token]
    if (export.file_name, export.basis) != (current.file_name, current.basis):
        return False
    for name, text in current.cells.items():
        entries = store.get_entries(current.submission_id, name)
        is_edited = any(e.token == row.token and e.source == MAIN_SHEET for e in entries)
        values = [row.cells.get(name), export.cells.get(name, "")]
        if is_edited or not all(v is not None and is_same_value(name, v, text) for v in values):
            return False
    return True


def _write_header(worksheet: Worksheet, layout: Layout, master: Master) -> dict[str, int]:
    """Add any missing column, and return each column's number."""
    headings, numbers = list(layout.headings), {}
    for name in list_columns(master):
        is_new = (heading := tables.normalise_heading(name)) not in headings
        headings += [heading] * is_new
        numbers[name] = headings.index(heading) + 1
        cell, note = worksheet.cell(layout.header_number, numbers[name]), HEADING_NOTES.get(name)
        if name in master.points:
            advice = "Your mark" if name in master.written else "Leave empty for the automatic mark"
            note = f"{advice}, out of {format_points(master.points[name])}."
        if note and (is_new or (cell.comment and cell.comment.author == "course")):
            cell.comment = Comment(note, "course")
        if is_new:
            cell.value, cell.font = name, Font(bold=True)
            if name in master.points:
                colour = "FFE699" if name in master.written else "E7E6E6"
                cell.fill = PatternFill("solid", fgColor=colour)
            width = {"file": 40, "comment": 40, "version": 27}.get(name, max(len(name) + 3, 14))
            worksheet.column_dimensions[get_column_letter(numbers[name])].width = width
    return numbers


def _write_cell(worksheet: Worksheet, row: int, column: int, text: str, is_number: bool) -> None:
    cell = worksheet.cell(row, column)
    cell.value = (float(text) if is_number else text) if text else None
    if text and not is_number:
        cell.number_format, cell.data_type, cell.quotePrefix = "@", "s", True
