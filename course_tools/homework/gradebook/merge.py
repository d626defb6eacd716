"""Merge the sheets into the store. An untouched cell says nothing; a cleared one withdraws."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from course_tools.homework.gradebook.sheets import MAIN_SHEET, Sheet, SheetRow
from course_tools.homework.gradebook.store import Entry, Export, Store
from course_tools.homework.master import Master
from course_tools.homework.models import format_points
from course_tools.homework.tables import parse_id


def is_same_value(column_name: str, first: str, second: str) -> bool:
    if column_name == "student_id":  # a spreadsheet drops leading zeros
        return parse_id(first) == parse_id(second)
    return first == second


def merge_sheets(store: Store, sheets: list[Sheet], master: Master) -> list[str]:
    """Return notices about empty cells. `sheets` starts with the main sheet."""
    notices = []
    present_sources = {MAIN_SHEET, *(sheet.path.name for sheet in sheets)}
    file_names = {export.file_name for export in store.exports.values()}
    for sheet in sheets:
        for row in _combine_duplicates(sheet.rows):
            export = store.exports[row.token]
            current_name = store.submissions[export.submission_id].file_name
            if row.file_name in file_names and row.file_name not in (
                export.file_name,
                current_name,
            ):
                raise row.create_error(
                    f"its version belongs to {export.file_name}, not {row.file_name}. "
                    "Sort whole rows, not single columns."
                )
            for column_name in row.cells:
                notices += _merge_cell(store, row, export, column_name, master, present_sources)
    return notices


def _combine_duplicates(rows: list[SheetRow]) -> list[SheetRow]:
    combined: dict[str, SheetRow] = {}
    for row in rows:
        first = combined.setdefault(row.token, replace(row, cells=dict(row.cells)))
        for name, text in row.cells.items():
            if text and not is_same_value(name, first.cells.get(name) or text, text):
                raise row.create_error(
                    f"{name} is {text}, but row {first.number} gives it as {first.cells[name]}."
                )
            first.cells[name] = first.cells.get(name) or text
    return list(combined.values())


def _merge_cell(
    store: Store,
    row: SheetRow,
    export: Export,
    column_name: str,
    master: Master,
    present_sources: Collection[str],
) -> list[str]:
    source, value = row.path.name, row.cells[column_name]
    entries = store.get_entries(export.submission_id, column_name)
    own_history = [e for e in entries if e.token == row.token and e.source == source]
    previous = own_history[-1].value if own_history else export.cells.get(column_name, "")
    if is_same_value(column_name, value, previous):
        return []
    cell = f"{column_name} of {export.file_name}"
    if source == MAIN_SHEET and export.is_replaced and not (value or export.cells.get(column_name)):
        # This may be another copy of the sheet, made before the value was entered.
        kept = f"{cell} is empty in an outdated {source}, so it was not withdrawn"
        return [f"{kept}. To withdraw it, reopen the sheet and clear it"]
    if column_name == "student_id" and "?" in value:
        raise row.create_error(f"the ID {value} has lost a character. Save the sheet as UTF-8.")
    basis = _get_basis(row, export, column_name, master)
    entry = Entry(export.submission_id, column_name, value, source, row.token, basis)
    if source == MAIN_SHEET:
        # Clearing a value, or editing a comment, replaces whatever the cell showed.
        replaces_all = not value or (column_name == "comment" and previous)
        replaced = [e for e in entries if replaces_all or e.source == source]
    elif not any(e.is_active for e in own_history) and any(
        (e.source == MAIN_SHEET or e.source not in present_sources)
        and (e.token, e.value) == (row.token, value)
        for e in entries
    ):
        entry.is_active, replaced = False, []  # it came with a copy or a renaming of its sheet
    else:
        replaced = [e for e in entries if e.source == source or e.source not in present_sources]
    for old_entry in replaced:
        if old_entry.is_active:
            old_entry.is_active = False
            store.save_entry(old_entry)
    store.save_entry(entry)
    return [f"{cell} was cleared in {source}"] if entry.is_active and not value else []


def _get_basis(row: SheetRow, export: Export, column_name: str, master: Master) -> list[Any]:
    if column_name not in master.points:
        return export.basis.get(column_name, [])
    current_maximum = master.points[column_name]
    maximum, answer_hash = export.basis.get(column_name, [current_maximum, None])
    mark, denominator = float(row.cells[column_name] or 0), row.denominators.get(column_name)
    # A mark that fits only the master's new maximum was given for that one.
    if mark > maximum or denominator not in (None, maximum):
        maximum = current_maximum
    if mark > maximum or denominator not in (None, maximum):
        typed = row.cells[column_name] + (
            f"/{format_points(denominator)}" if denominator is not None else ""
        )
        raise row.create_error(
            f"{column_name} must be from 0 to {format_points(maximum)}, not {typed}."
        )
    return [maximum, answer_hash]
