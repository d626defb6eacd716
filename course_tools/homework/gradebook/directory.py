"""One run's use of an output directory's store and sheets."""

from collections.abc import Sequence
from dataclasses import replace

from course_tools.homework.files import STATE_DIRECTORY
from course_tools.homework.gradebook import migration, sheets, view
from course_tools.homework.gradebook.manual import ManualGrades
from course_tools.homework.gradebook.merge import merge_sheets
from course_tools.homework.gradebook.store import Store
from course_tools.homework.master import Master
from course_tools.homework.models import (
    GradeRecord,
    LmsMetadata,
    Submission,
    TotalChange,
    format_points,
)
from course_tools.homework.submissions.identity import match_stored
from lectures_lib.homework.student import normalise_id


class Gradebook:
    def __init__(self, store: Store, master: Master) -> None:
        self.store, self.master = store, master
        self.directory = store.path.parent
        self.state_directory = self.directory / STATE_DIRECTORY / master.name
        self.sheets: list[sheets.Sheet] = []
        self.empty_cell_notices: list[str] = []
        migration.prepare_store(store, master)
        store.set_setting("run", store.settings.get("run", 0) + 1)

    def load_records(
        self, submissions: Sequence[Submission], senders: Sequence[LmsMetadata]
    ) -> list[GradeRecord]:
        """Match the files to their stored submissions, and merge the sheets' edits."""
        store, contents = self.store, sheets.read_contents(self.directory)
        self.sheets = [sheets.parse_sheet(*item, self.master) for item in contents.items()]
        rows = [row for sheet in self.sheets for row in sheet.rows]
        imported = migration.register_submissions(store, rows)

        records = []
        matches = match_stored(submissions, senders, list(store.submissions.values()))
        for submission, sender, match in zip(submissions, senders, matches, strict=True):
            file = submission.file
            stored = match or store.create_submission(
                file.name, submission.version, store.settings["run"]
            )
            stored.file_name, stored.typed_id = file.name, submission.typed_id
            stored.lms_user_id = sender.user_id or stored.lms_user_id
            if stored.first_modified_at is None:
                stored.first_modified_at = file.modified_at
            store.save_submission(stored)
            records.append(GradeRecord(submission, sender, stored))

        present = {record.stored.id: record.submission for record in records}
        for row in rows:
            if row.token not in store.exports:
                stored = imported[row.token]
                export = migration.create_export(
                    store, row, stored, present.get(stored.id), self.master
                )
                store.save_export(export)
        self.empty_cell_notices += merge_sheets(store, self.sheets, self.master)
        return records

    def update_main_sheet(self, manual: ManualGrades, records: Sequence[GradeRecord]) -> bool:
        """Commit the store and refresh its view. Return False if a sheet was saved meanwhile."""
        path = self.directory / sheets.MAIN_SHEET
        main_sheet = next((sheet for sheet in self.sheets if sheet.path == path), None)
        update = view.render_sheet(manual, main_sheet, records)
        self.store.set_setting("homework", self.master.name)
        # First, so that a sheet never holds a token that the store lacks.
        self.store.commit()
        if sheets.read_contents(self.directory) != {s.path: s.content for s in self.sheets}:
            return False
        if update is None:
            return True
        content, replaced_rows = update
        old_content = main_sheet.content if main_sheet else None
        if not view.replace_sheet(path, old_content, content, self.state_directory):
            return False
        for row in replaced_rows:
            self.store.save_export(replace(self.store.exports[row.token], is_replaced=True))
        return True

    def compare_totals(self, records: Sequence[GradeRecord]) -> list[TotalChange]:
        """Return the final totals that differ from those of the last complete run."""
        previous, current = (
            {normalise_id(student_id): (student_id, total) for student_id, total in totals.items()}
            for totals in (self.store.settings["totals"], _get_totals(records))
        )
        missing = ("", None)
        changes = [
            TotalChange(student_id, previous.get(key, missing)[1], current.get(key, missing)[1])
            for key, (student_id, _) in sorted((previous | current).items())
        ]
        return [change for change in changes if change.previous != change.current]

    def save_totals(self, records: Sequence[GradeRecord]) -> None:
        self.store.set_setting("totals", _get_totals(records))
        self.store.commit()


def _get_totals(records: Sequence[GradeRecord]) -> dict[str, float]:
    return {r.student_id: float(format_points(r.total)) for r in records if r.total is not None}
