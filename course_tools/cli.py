"""The `course` command. A subcommand imports what it needs when it runs, so `--help` is quick."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

import click

from course_tools.exams import options as exam_options
from course_tools.homework.key import create_key, read_key
from course_tools.homework.models import HomeworkError, RunReport, Status
from course_tools.homework.submissions.collect import make_printable
from course_tools.homework.submissions.file_names import MOODLE

SITE_NOTEBOOKS = Path("_build", "html", "notebooks")
MAX_LISTED_FILES = 10
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
DIRECTORY = click.Path(file_okay=False, path_type=Path)
key_option = click.option(
    "--key", envvar="COURSE_KEY", show_envvar=True, help="Course key. [default: the saved one]"
)
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(0.1, 3600),
    default=10,
    show_default=True,
    help="Seconds for one statement or call.",
)


def format_install_advice(extra: str) -> str:
    return f'Install the course again from its wheel or directory, with "[{extra}]" after the path.'


def get_key_path() -> Path:
    return Path(click.get_app_dir("course")) / "key"


def create_key_on_first_use(key: str | None, purpose: str) -> None:
    key_path = get_key_path()
    if key is None and not key_path.exists():
        create_key(key_path)
        click.echo(f"Made a course key in {key_path}. Keep it: you need it to {purpose}.")


@contextlib.contextmanager
def report_errors(extra: str) -> Iterator[None]:
    """Print an error that the instructor can correct without a traceback."""
    # If JupyterLab is installed, jsonschema spends over a second importing this optional IRI
    # checker, which no notebook's schema uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        yield
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"This command needs the `{extra}` extra ({error.name} is missing). "
            + format_install_advice(extra)
        ) from error
    except (HomeworkError, exam_options.ExamError, OSError) as error:
        raise click.ClickException(str(error)) from error


@click.group()
def main() -> None:
    """Set and grade homework, write exams, and work on the book."""


@main.command()
@click.argument("directory", type=DIRECTORY)
def init(directory: Path) -> None:
    """Write an editable copy of the book, without the homework, to DIRECTORY."""
    from course_tools.distribution import copy_book

    if directory.exists() and any(directory.iterdir()):
        raise click.ClickException(f"{directory} is not empty. Choose a new directory.")
    try:
        copy_book(directory)
    except OSError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote the book to {directory}. Build it with: jupyter-book build {directory}")
    if not all(map(find_spec, ["jupyter_book", "sphinx_proof", "markdownify"])):
        click.echo(
            f"That needs the `book` extra, which is missing. {format_install_advice('book')}"
        )


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("jupyter_options", nargs=-1, type=click.UNPROCESSED)
def lab(jupyter_options: tuple[str, ...]) -> None:
    """Open your own copy of the built notebooks in JupyterLab."""
    if not find_spec("jupyterlab"):
        raise click.ClickException(f"This needs the `lab` extra. {format_install_advice('lab')}")
    if not SITE_NOTEBOOKS.is_dir():
        raise click.ClickException("Build the book first, in its directory: jupyter-book build .")
    from course_tools import workspace

    for path in workspace.update_workspace(Path(workspace.DIRECTORY), SITE_NOTEBOOKS):
        click.echo(f"Kept your edits in {path}. Rename it to get a fresh copy.")
    command = [sys.executable, "-m", "jupyterlab", workspace.DIRECTORY, *jupyter_options]
    sys.exit(subprocess.call(command))


@main.command()
@click.argument("master_path", metavar="MASTER", type=FILE)
@click.option("--out", type=DIRECTORY, required=True, help="Directory for the handout.")
@click.option("--gradescope", is_flag=True, help="Also write a Gradescope autograder zip.")
@time_limit_option
@key_option
@report_errors("grading")
def assign(
    master_path: Path, out: Path, gradescope: bool, time_limit: float, key: str | None
) -> None:
    """Write the students' notebook from MASTER."""
    from course_tools.homework.sandbox.policy import Policy
    from course_tools.homework.sandbox.server import Server

    create_key_on_first_use(key, "grade")
    key_path = get_key_path()
    policy = Policy("bubblewrap", (master_path, key_path), time_limit)
    with Server(policy, master_path.read_text("utf-8", "replace")) as server:
        from course_tools.homework import assign as steps
        from course_tools.homework.master import Master

        master = Master(master_path, read_key(key_path) if key is None else key)
        steps.verify_master(master, server)
    notebook_path, *data_paths = steps.write_handout(master, out)
    click.echo(f"Wrote {notebook_path}: {len(master.points)} questions, {master.maximum:g} points.")
    for path in data_paths:
        click.echo(f"Wrote {path}. Students need it beside the notebook.")
    if gradescope:
        path = steps.write_gradescope_zip(master, out)
        click.echo(f"Wrote {path}. It holds the solutions: give it only to Gradescope.")


@main.command()
@click.argument("master_path", metavar="MASTER", type=FILE)
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=DIRECTORY, required=True, help="Directory for the marks and feedback.")
@click.option("--roster", type=FILE, help="A .csv or .xlsx file with a column of students' IDs.")
@click.option("--canvas", type=FILE, help="A Canvas gradebook to fill in.")
@click.option("--moodle", type=FILE, help="A Moodle grading worksheet to fill in.")
@click.option("--column", help="The column to fill in, if it is not named after the homework.")
@time_limit_option
@click.option("--workers", type=click.IntRange(1), help="[default: one for each core]")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with all your permissions.")
@key_option
@report_errors("grading")
def grade(
    master_path: Path,
    submissions: Path,
    out: Path,
    roster: Path | None,
    canvas: Path | None,
    moodle: Path | None,
    column: str | None,
    time_limit: float,
    workers: int | None,
    no_sandbox: bool,
    key: str | None,
) -> None:
    """Mark SUBMISSIONS, a directory or a Canvas or Moodle zip, against MASTER.

    Run it again after you have entered marks, added files or corrected the master.
    """
    if canvas and moodle:
        raise click.UsageError("Give --canvas or --moodle, not both.")
    if os.name != "posix":
        raise HomeworkError("On Windows, grade inside WSL: see book/guides/sandbox.md.")
    from course_tools.homework.sandbox.policy import Policy
    from course_tools.homework.sandbox.server import Server

    key = read_key(get_key_path()) if key is None else key
    private_paths = [master_path, submissions, out, roster, canvas, moodle, get_key_path()]
    policy = Policy(
        "none" if no_sandbox else "bubblewrap", tuple(filter(None, private_paths)), time_limit
    )
    # The server imports its libraries while this process imports the grader.
    with Server(policy, master_path.read_text("utf-8", "replace")) as server:
        from course_tools.homework.gradebook.roster import Roster
        from course_tools.homework.lms.canvas import read_gradebook
        from course_tools.homework.lms.moodle import read_worksheet
        from course_tools.homework.master import Master
        from course_tools.homework.pipeline import GradingOptions, grade_class

        master = Master(master_path, key)
        lms_table = read_gradebook(canvas, master, column) if canvas else None
        options = GradingOptions(
            submissions,
            out,
            Roster(roster) if roster else None,
            read_worksheet(moodle, master, column) if moodle else lms_table,
            workers or count_cores(),
            track_progress,
        )
        print_report(grade_class(master, server, options), out)


@main.command()
@click.option("--lessons", required=True, metavar="LIST", help="Such as 2,3,5 or 1-8,17.")
@click.option(
    "--out", type=DIRECTORY, required=True, help="Directory for the exam and its answers."
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(exam_options.FORMATS, case_sensitive=False),
    default="html",
    show_default=True,
    help="Printable papers, Moodle XML or a Canvas QTI zip.",
)
@click.option(
    "--versions",
    type=click.IntRange(1, len(exam_options.VERSION_LETTERS)),
    default=exam_options.ExamOptions.version_count,
    show_default=True,
    help="Versions of the same questions, with different numbers.",
)
@click.option(
    "--minutes",
    type=click.IntRange(exam_options.MINUTES_PER_POINT, exam_options.MAX_MINUTES),
    default=exam_options.ExamOptions.minutes,
    show_default=True,
    help="Time allowed, which sets the number of questions.",
)
@click.option(
    "--title",
    default=exam_options.ExamOptions.title,
    show_default=True,
    help="Another title gives another exam.",
)
@click.option("--include", multiple=True, metavar="NAMES", help="Questions to require.")
@click.option("--exclude", multiple=True, metavar="NAMES", help="Questions to leave out.")
@click.option(
    "--questions",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Directory of private questions.",
)
@key_option
@report_errors("book")
def exam(
    lessons: str,
    out: Path,
    format_name: str,
    versions: int,
    minutes: int,
    title: str,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    questions: Path | None,
    key: str | None,
) -> None:
    """Write an exam or a quiz, and its answer key, from the question bank.

    The same course key and options give the same files.
    """
    options = exam_options.ExamOptions(
        lessons=exam_options.parse_lessons(lessons),
        title=exam_options.parse_title(title),
        minutes=minutes,
        version_count=versions,
        included_names=exam_options.parse_names(include),
        excluded_names=exam_options.parse_names(exclude),
        private_directory=questions,
    )
    from course_tools.exams.pipeline import export_exam

    create_key_on_first_use(key, "write the same exam again")
    report = export_exam(
        options, read_key(get_key_path()) if key is None else key, format_name, out
    )
    print_list(
        f"{options.title}: {report.exam.points} points, from the book in {report.book_directory}",
        (
            f"{item.number:2}. {item.entry.name} (lesson {item.entry.lesson}, "
            f"{item.entry.question.kind}; {item.entry.exposure.description})"
            for item in report.exam.items
        ),
        limit=None,
    )
    print_list("Wrote, for students", report.student_paths, limit=None)
    print_list("Wrote, with the answers, for you only", report.instructor_paths)
    for notice in report.notices:
        click.echo(f"Note: {make_printable(notice)}")


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def track_progress(items: Iterable[None], count: int) -> Iterable[None]:
    from tqdm import tqdm

    return tqdm(items, "Marking", count, unit="file", disable=None)


def print_list(heading: str, lines: Iterable[object], limit: int | None = MAX_LISTED_FILES) -> None:
    # A line may quote a student's text, which must not reach the terminal as control codes.
    texts = [make_printable(str(line)) for line in lines]
    if limit and len(texts) > limit:
        texts[limit:] = [f"and {len(texts) - limit} more"]
    if texts:
        click.echo("\n  ".join([f"{heading}:", *texts]))


def print_report(report: RunReport, out: Path) -> None:
    counts = ", ".join(f"{count} {status}" for status, count in report.status_counts.items())
    click.echo(f"Wrote {out / 'grades.csv'}: {counts}. See {out / 'summary.html'}.")
    for heading, status in [
        ("Needs review", Status.NEEDS_REVIEW),
        ("To mark again", Status.AWAITING_MARKS),
    ]:
        records = [record for record in report.records if record.status == status and record.reason]
        print_list(heading, (f"{record.file_name}: {record.reason}" for record in records))
    changes = report.total_changes
    print_list("New final totals", (change for change in changes if change.previous is None))
    print_list("Changed final totals", (c for c in changes if c.previous is not None), limit=None)
    print_list("Empty cells", report.empty_cell_notices)
    print_list("marks.xlsx overrules another sheet", report.overrulings)
    print_list(
        "Marks kept but not used, as the file has changed or gone", report.files_with_unused_marks
    )
    print_list("Columns of the marks sheet that count for nothing", report.unknown_columns)
    if Status.AWAITING_MARKS in report.status_counts:
        click.echo(
            f"Read {out / 'answers.html'}, enter marks in {out / 'marks.xlsx'}, and run this again."
        )
    if upload := report.upload:
        click.echo(f"Wrote {out / upload.file_name}. Totals filled in: {upload.total_count}.")
        print_list("Left out of it", map(": ".join, upload.omissions.items()))
        if upload.service == MOODLE:
            click.echo(
                "Moodle skips rows graded since the worksheet was downloaded: use a fresh one."
            )
