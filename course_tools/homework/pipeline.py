"""The work of `course grade`, from the submitted files to the reports."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from course_tools.files import write_atomic
from course_tools.homework.autograde.pool import GradingPool, ProgressTracker
from course_tools.homework.files import lock_directory
from course_tools.homework.gradebook.directory import Gradebook
from course_tools.homework.gradebook.manual import ManualGrades
from course_tools.homework.gradebook.roster import Roster
from course_tools.homework.gradebook.store import Store
from course_tools.homework.lms.moodle import FEEDBACK_ZIP_NAME, write_feedback_zip
from course_tools.homework.lms.upload import LmsTable
from course_tools.homework.master import Master
from course_tools.homework.models import ClassList, HomeworkError, RunReport
from course_tools.homework.reports.grades import format_grades
from course_tools.homework.reports.pages import write_pages
from course_tools.homework.sandbox.server import Server
from course_tools.homework.submissions import identity, resolve
from course_tools.homework.submissions.collect import collect_files
from course_tools.homework.submissions.file_names import MOODLE
from course_tools.homework.submissions.inspection import inspect_file
from lectures_lib.homework.student import normalise_id

MAX_MERGE_ATTEMPTS = 5
UPLOAD_NAMES = ("canvas-upload.csv", "moodle-upload.csv", FEEDBACK_ZIP_NAME)


@dataclass(frozen=True)
class GradingOptions:
    source: Path
    output_directory: Path
    roster: Roster | None = None
    lms_table: LmsTable | None = None
    worker_count: int = 1
    track_progress: ProgressTracker = lambda items, count: items


def grade_class(master: Master, server: Server, options: GradingOptions) -> RunReport:
    directory, lms_table = options.output_directory, options.lms_table
    if directory.resolve() == options.source.resolve():
        raise HomeworkError("--out must not be the directory of submissions.")
    files = collect_files(options.source, directory.resolve())
    class_list = lms_table.class_list if lms_table else ClassList()
    with lock_directory(directory), contextlib.closing(Store(directory)) as store:
        gradebook = Gradebook(store, master)
        # Removed first and written last, so that an upload exists only after a complete run.
        for name in UPLOAD_NAMES:
            (directory / name).unlink(missing_ok=True)
        submissions = [inspect_file(file, master) for file in files]
        senders = identity.identify_senders(submissions, class_list)
        pool = GradingPool(
            master, server, gradebook.state_directory, options.worker_count, options.track_progress
        )

        # If a sheet is saved during the run, merge it again. The scores are cached by then.
        for _ in range(MAX_MERGE_ATTEMPTS):
            records = gradebook.load_records(submissions, senders)
            manual = ManualGrades(store, master)
            manual.apply_ids()
            manual.apply_decisions(records)
            student_ids = {normalise_id(record.student_id) for record in records} - {""}
            roster = options.roster.select_ids(student_ids) if options.roster else None
            resolve.exclude_ignored(records)
            pool.score_records(records)
            identity.assign_owners(
                records, list(store.submissions.values()), class_list, roster, master.name
            )
            manual.apply_marks(records)
            resolve.resolve_statuses(records, master)
            manual.narrow_decisions(records)
            if gradebook.update_main_sheet(manual, records):
                break
        else:
            raise HomeworkError(
                f"A marks sheet in {directory} keeps changing. Close it and run this again."
            )

        report = RunReport(
            records,
            absent_ids=[text for key, text in (roster or {}).items() if key not in student_ids],
            total_changes=gradebook.compare_totals(records),
            overrulings=list(dict.fromkeys(manual.overrulings)),
            empty_cell_notices=list(dict.fromkeys(gradebook.empty_cell_notices)),
            files_with_unused_marks=manual.list_unused(records),
            unknown_columns=sorted({name for s in gradebook.sheets for name in s.unknown_columns}),
            upload=lms_table.create_upload(records) if lms_table else None,
        )
        _write_outputs(report, master, directory)
        pool.cache.prune(record.result.details_path for record in records)
        gradebook.save_totals(records)
    return report


def _write_outputs(report: RunReport, master: Master, directory: Path) -> None:
    write_atomic(directory / "grades.csv", format_grades(report.records, master))
    write_pages(report, master, directory)
    if report.upload and report.upload.service == MOODLE:
        write_feedback_zip(report.records, directory)
    if report.upload:
        write_atomic(directory / report.upload.file_name, report.upload.content)
