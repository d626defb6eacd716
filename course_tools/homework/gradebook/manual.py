"""Derive each file's manual grade from the store's entries."""

from collections.abc import Iterable, Sequence

from course_tools.homework.gradebook.merge import is_same_value
from course_tools.homework.gradebook.sheets import MAIN_SHEET, list_editable_columns
from course_tools.homework.gradebook.store import Entry, Export, Store
from course_tools.homework.master import Master
from course_tools.homework.models import (
    UNRECORDED_KEY,
    GradeRecord,
    HomeworkError,
    StoredSubmission,
    format_points,
)
from course_tools.homework.submissions.identity import group_by, is_same_student
from lectures_lib.homework.student import normalise_id


class ManualGrades:
    def __init__(self, store: Store, master: Master) -> None:
        self.store, self.master = store, master
        # Where the main sheet overrules an assistant's.
        self.overrulings: list[str] = []
        self._used_entries: set[int | None] = set()

    def apply_ids(self) -> None:
        for stored in self.store.submissions.values():
            entry = self._select_entry(stored, self._list_active(stored, "student_id"))
            corrected_id = entry.value if entry else ""
            if stored.corrected_id != corrected_id:
                stored.corrected_id = corrected_id
                self.store.save_submission(stored)

    def apply_decisions(self, records: Sequence[GradeRecord]) -> None:
        for record in records:
            entries = self._list_active(record.stored, "decision")
            if entry := self._select_entry(record.stored, entries):
                record.manual.decision = entry.value
                keys = (key for e in entries if e.value == "accept" for key in e.basis)
                record.manual.accepted_keys = frozenset(keys)

    def apply_marks(self, records: Sequence[GradeRecord]) -> None:
        """This needs the scores and the identity checks: a doubtful file inherits nothing."""
        by_student = group_by(self.store.submissions.values(), lambda s: normalise_id(s.student_id))
        for record in records:
            related = (
                [] if record.open_reasons else by_student.get(normalise_id(record.student_id), [])
            )
            others = [s for s in related if s is not record.stored and is_same_student(record, s)]
            for name in self.master.points:
                self._apply_mark(record, name, others)
            same_content = [stored for stored in others if stored.version == record.stored.version]
            for stored in [record.stored, *same_content]:
                if entries := self._list_active(stored, "comment"):
                    record.manual.comment = _join_comments(entry.value for entry in entries)
                    break

    def narrow_decisions(self, records: Sequence[GradeRecord]) -> None:
        """Remove from each stored `accept` the keys that it must not cover in later runs."""
        for record in records:
            # Two files accepted over each other both need a new decision.
            void_keys = {reason.key for reason in record.review_reasons if not reason.can_accept}
            for entry in self._list_active(record.stored, "decision"):
                keys = entry.basis
                if UNRECORDED_KEY in keys:
                    keys = list(filter(record.manual.accepts, record.review_keys))
                if (keys := [key for key in keys if key not in void_keys]) != entry.basis:
                    entry.basis = keys
                    self.store.save_entry(entry)

    def get_entered_cells(self, export: Export) -> dict[str, str]:
        """Return the current cells of a row whose file is no longer submitted."""
        stored, cells = self.store.submissions[export.submission_id], dict(export.cells)
        for name in list_editable_columns(self.master):
            entries = self._list_active(stored, name)
            if name in self.master.points:
                entries = [entry for entry in entries if entry.basis == export.basis.get(name)]
            if entries:
                selected = self._select_entry(stored, entries)
                cells[name] = selected.value if selected else ""
        return {name: cells.get(name, "") for name in list_editable_columns(self.master)}

    def list_unused(self, records: Sequence[GradeRecord]) -> list[str]:
        """Return the files that are no longer submitted and whose marks did not carry over."""
        present_ids = {record.stored.id for record in records}
        return [
            stored.file_name
            for stored in self.store.submissions.values()
            if stored.id not in present_ids
            and any(
                entry.value and entry.id not in self._used_entries
                for name in self.master.points
                for entry in self._list_active(stored, name)
            )
        ]

    def _apply_mark(self, record: GradeRecord, name: str, others: list[StoredSubmission]) -> None:
        maximum, answer_hash = self.master.points[name], record.submission.answer_hashes[name]
        own = self._list_active(record.stored, name)
        earlier = [entry for stored in others for entry in self._list_active(stored, name)]
        entries = own + _select_inherited(own, [e for e in earlier if e.basis[1] == answer_hash])
        valid = [e for e in entries if e.basis in ([maximum, answer_hash], [maximum, None])]
        if entry := self._select_entry(record.stored, valid):
            record.manual.marks[name] = float(entry.value)
            self._used_entries |= {entry.id for entry in valid}
        elif expired := [entry for entry in entries if entry.value and entry not in valid]:
            self._expire_mark(record, expired[-1])
        elif name in record.result.score.scores and not entries:
            # An override of other code does not apply, but must not lapse to the student's cost.
            latest = max(earlier, key=lambda entry: entry.id or 0, default=None)
            if (
                latest
                and latest.value
                and float(latest.value) > record.result.score.scores[name].points
            ):
                self._expire_mark(record, latest)
            elif latest and latest.value:
                record.flags.append(f"your mark for {name} was for other code, and does not apply")

    def _expire_mark(self, record: GradeRecord, entry: Entry) -> None:
        name, old_maximum = entry.column_name, entry.basis[0]
        change = "the answer" if old_maximum == self.master.points[name] else "its maximum"
        mark = f"{entry.value}/{format_points(old_maximum)}"
        record.manual.expired_marks[name] = f"{name} was marked {mark} before {change} changed"

    def _list_active(self, stored: StoredSubmission, column_name: str) -> list[Entry]:
        return [
            entry for entry in self.store.get_entries(stored.id, column_name) if entry.is_active
        ]

    def _select_entry(self, stored: StoredSubmission, entries: list[Entry]) -> Entry | None:
        """Return the entry that counts. The main sheet overrules; assistants must agree."""
        entries = sorted((e for e in entries if e.value), key=lambda e: e.source != MAIN_SHEET)
        if not entries:
            return None
        selected = entries[0]
        for other in entries[1:]:
            if not is_same_value(selected.column_name, selected.value, other.value):
                conflict = (
                    f"{selected.column_name} of {stored.file_name} is {selected.value} in "
                    f"{selected.source} and {other.value} in {other.source}"
                )
                if selected.source != MAIN_SHEET:
                    raise HomeworkError(f"{conflict}. Correct one of them.")
                self.overrulings.append(conflict)
        return selected


def _select_inherited(own: list[Entry], matching: list[Entry]) -> list[Entry]:
    """Return the entries of the last-marked earlier file that the file's `own` do not replace."""
    if not matching or any(entry.source == MAIN_SHEET for entry in own):
        return []
    latest_id = max(matching, key=lambda entry: entry.id or 0).submission_id
    inherited = [entry for entry in matching if entry.submission_id == latest_id]
    return [entry for entry in inherited if entry.source == MAIN_SHEET or not own]


def _join_comments(comments: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, comments)))
    return "\n".join(a for a in distinct if not any(a in b and a != b for b in distinct))
