"""The feedback pages, the page of written answers and the class summary."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from course_tools.files import open_atomic
from course_tools.homework.autograde.cache import load_details
from course_tools.homework.master import Master
from course_tools.homework.models import GradeRecord, RunReport, Status, format_points
from course_tools.homework.reports.grades import get_feedback_path
from course_tools.homework.submissions.markdown import render_markdown
from course_tools.templating import create_template_environment

# A feedback page, or the temporary file of one.
FEEDBACK_NAME_PATTERN = re.compile(r"\.?[\w-]*-[0-9a-f]{8}\.html(\.tmp)?")
TEMPLATES = create_template_environment("course_tools.homework.reports")
TEMPLATES.filters |= {
    "points": format_points,
    "feedback_path": get_feedback_path,
    "markdown": render_markdown,
    "details": load_details,
}


def write_pages(report: RunReport, master: Master, output_directory: Path) -> None:
    def write_page(template: str, name: str, **values: Any) -> None:
        with open_atomic(output_directory / name) as stream:
            page = TEMPLATES.get_template(template).stream(master=master, **values)
            page.dump(stream, encoding="utf-8", errors="replace")

    records = report.records
    (output_directory / "feedback").mkdir(exist_ok=True)
    current_paths = {output_directory / get_feedback_path(record) for record in records}
    for path in set((output_directory / "feedback").iterdir()) - current_paths:
        if FEEDBACK_NAME_PATTERN.fullmatch(path.name):
            path.unlink()
    for record in records:
        write_page("feedback.html", get_feedback_path(record), record=record)
    # Attempts that need review are included, so that the instructor can mark in one pass.
    attempts = [
        record
        for record in records
        if record.is_counted
        or (
            record.status == Status.NEEDS_REVIEW
            and record.submission.is_attempt
            and record.submission.is_readable
        )
    ]
    write_page("answers.html", "answers.html", records=attempts)
    write_page(
        "summary.html", "summary.html", report=report, **_compute_statistics(records, master)
    )


def _compute_statistics(records: Sequence[GradeRecord], master: Master) -> dict[str, Any]:
    points = [record.points for record in records]
    totals = [record.total for record in records if record.total is not None]
    mistakes = Counter(
        (name, score.mistake)
        for record in records
        for name, score in record.result.score.scores.items()
        if record.is_counted and score.mistake
    )
    return {
        "quartiles": np.quantile(totals, [0.25, 0.5, 0.75]).tolist() if totals else [],
        "marks": {name: [p[name] for p in points if name in p] for name in master.points},
        "mistakes": mistakes.most_common(10),
    }
