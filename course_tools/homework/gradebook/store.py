"""The SQLite store of manual grades.

`entries` is a log: each row is one value entered in, or cleared from, one cell of one sheet.
`exports` records what each version of a sheet's row held when it was written. The row's `version`
cell is the export's token, so that any copy of the sheet can be compared with its starting point.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from course_tools.homework.models import HomeworkError, StoredSubmission

STORE_NAME = "gradebook.sqlite"
STORE_FORMAT = 2
SCHEMA = f"""
begin;
create table settings (name text primary key, value text not null);
create table submissions (
    id integer primary key, file_name text not null, version text not null,
    first_run integer not null, first_modified_at real, typed_id text not null,
    lms_user_id text not null, corrected_id text not null
);
create table exports (
    token text primary key, submission_id integer not null references submissions,
    file_name text not null, cells text not null, basis text not null,
    is_replaced integer not null
);
create table entries (
    id integer primary key, submission_id integer not null references submissions,
    column_name text not null, value text not null, source text not null,
    token text not null references exports, entered_at text not null, basis text not null,
    is_active integer not null
);
pragma user_version = {STORE_FORMAT};
commit;
"""


@dataclass
class Export:
    token: str
    submission_id: int
    file_name: str
    cells: dict[str, str]
    # By column, what a value entered there is given for: for a question its maximum and the
    # answer's hash, and for `decision` the keys of the review reasons.
    basis: dict[str, list[Any]]
    is_replaced: bool = False  # True once the main sheet has a later version of the row


@dataclass
class Entry:
    submission_id: int
    column_name: str
    value: str  # empty if the cell was cleared
    source: str  # the sheet's file name
    token: str
    basis: list[Any]
    is_active: bool = True  # False once replaced or withdrawn
    entered_at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    id: int | None = None


class Store:
    """The store, loaded into memory. No change is durable until `commit`."""

    def __init__(self, output_directory: Path) -> None:
        self.path = output_directory / STORE_NAME
        self._database = sqlite3.connect(self.path)
        self._database.row_factory = sqlite3.Row
        try:
            self._load()
        except sqlite3.DatabaseError as error:
            raise HomeworkError(
                f"Cannot read {self.path}: {error}. Restore it from a backup, or move it away to "
                "rebuild it from the marks sheets."
            ) from error

    def _load(self) -> None:
        (version,) = self._database.execute("pragma user_version").fetchone()
        if version > STORE_FORMAT:
            raise HomeworkError(
                f"{self.path} has format {version}; this grader reads {STORE_FORMAT}."
            )
        if not version:
            self._database.executescript(SCHEMA)
        self.settings = {row["name"]: row["value"] for row in self._select("settings", "value")}
        self.submissions = {
            row["id"]: StoredSubmission(**row) for row in self._select("submissions")
        }
        self.exports = {r["token"]: Export(**r) for r in self._select("exports", "cells", "basis")}
        self._entries: dict[tuple[int, str], list[Entry]] = defaultdict(list)
        for row in self._select("entries", "basis"):
            self._entries[row["submission_id"], row["column_name"]].append(Entry(**row))

    def _select(self, table: str, *json_columns: str) -> Iterable[dict[str, Any]]:
        for row in self._database.execute(f"select * from {table} order by rowid"):
            yield dict(row) | {column: json.loads(row[column]) for column in json_columns}

    def _upsert(self, table: str, fields: dict[str, Any]) -> int:
        values = [json.dumps(v) if isinstance(v, list | dict) else v for v in fields.values()]
        columns, placeholders = ", ".join(fields), ", ".join("?" * len(fields))
        query = f"insert or replace into {table} ({columns}) values ({placeholders})"
        return self._database.execute(query, values).lastrowid or 0

    def set_setting(self, name: str, value: Any) -> None:
        self.settings[name] = value
        self._upsert("settings", {"name": name, "value": json.dumps(value)})

    def create_submission(self, file_name: str, version: str, first_run: int) -> StoredSubmission:
        stored = StoredSubmission(len(self.submissions) + 1, file_name, version, first_run)
        self.save_submission(stored)
        return stored

    def save_submission(self, stored: StoredSubmission) -> None:
        self.submissions[stored.id] = stored
        self._upsert("submissions", asdict(stored))

    def save_export(self, export: Export) -> None:
        self.exports[export.token] = export
        self._upsert("exports", vars(export))

    def save_entry(self, entry: Entry) -> None:
        if entry.id is None:
            self._entries[entry.submission_id, entry.column_name].append(entry)
        entry.id = self._upsert("entries", vars(entry))

    def get_entries(self, submission_id: int, column_name: str) -> list[Entry]:
        """Return a cell's entries from every sheet, oldest first."""
        return self._entries.get((submission_id, column_name), [])

    def commit(self) -> None:
        self._database.commit()

    def close(self) -> None:
        self._database.close()
