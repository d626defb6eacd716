"""Time `course exam` beside text2qti's own command on the same quiz: `python -m benchmarks.exams`.

text2qti is given the variants already drawn, in its own syntax. It does not verify the answers,
check the TeX or write a key, so "conversion" leaves out the drawing, the key and the imports.
Times are CPU seconds: the minimum of alternating runs.
"""

import os
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from course_tools.exams.canvas import render_canvas_zip
from course_tools.exams.markup import render_markup
from course_tools.exams.models import Exam
from course_tools.exams.options import FORMATS, ExamOptions, parse_lessons
from course_tools.exams.pipeline import create_exam
from course_tools.exams.sources import read_public_entries
from course_tools.questions.variants import ChoiceVariant, NumericalVariant, Variant

ROOT = Path(__file__).parents[1]
PROGRAMS = Path(sys.executable).parent
KEY = "a key for the benchmark"
JOBS = [("2,3,5", 50), ("1-24", 500)]
ROUND_COUNT = 3


def iter_fields(variant: Variant) -> Iterator[tuple[str, str]]:
    """Yield the marker and the Markdown of each field of a text2qti question."""
    yield "1.", variant.prompt
    if isinstance(variant, ChoiceVariant):
        for option in variant.options:
            yield "*a)" if option.is_correct else "a)", option.text
            yield "...", option.explanation
    elif isinstance(variant, NumericalVariant):
        yield "...", variant.worked_answer
        yield "-", "\n\n".join(f"{value:g}: {text}" for text, value in variant.mistakes.items())
        yield "=", "1"  # text2qti refuses some of the real intervals
    else:
        yield "...", "\n\n".join([variant.worked_answer, *(line.text for line in variant.rubric)])
        yield "____", ""


def format_text2qti_source(exam: Exam) -> str:
    """Write the exam's distinct variants in text2qti's syntax."""
    lines = []
    for item in exam.items:
        lines.append("GROUP")
        for letter, variant in item.get_distinct_variants().items():
            for marker, text in iter_fields(variant):
                suffix = f" ({item.number}{letter})" * (marker == "1.")  # it refuses equal prompts
                lines.append(marker + textwrap.indent(text + suffix, " " * 4)[len(marker) :])
        lines.append("END_GROUP")
    return "\n".join(lines) + "\n"


def measure_cpu_seconds(call: Callable[[], object]) -> float:
    """Return the CPU time of a call, with that of the processes that it runs."""

    def read_clock() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = read_clock()
    call()
    return read_clock() - start


def run_program(directory: Path, name: str, *arguments: str) -> None:
    """Run a program with a temporary home directory, where text2qti writes its configuration."""
    environment = os.environ | {"HOME": str(directory)}
    command = [PROGRAMS / name, *arguments]
    subprocess.run(command, cwd=directory, env=environment, check=True, stdout=subprocess.DEVNULL)


def measure_job(lessons: str, minutes: int, directory: Path) -> None:
    """Print the times for one exam."""
    options = ExamOptions(parse_lessons(lessons), minutes=minutes)
    exam = create_exam(read_public_entries(ROOT), options, KEY)
    source = format_text2qti_source(exam)
    (directory / "quiz.txt").write_text(source, encoding="utf-8")
    variants = [(item.entry, item.variants) for item in exam.items]
    arguments = ["exam", "--lessons", lessons, "--minutes", str(minutes), "--key", KEY]
    run_exam = partial(run_program, directory, "course", *arguments, "--out", "exam", "--format")
    calls: dict[str, Callable[[], object]] = {
        **{f"course exam, {name}": partial(run_exam, name) for name in FORMATS},
        "text2qti": partial(run_program, directory, "text2qti", "quiz.txt"),
        "conversion, ours with the TeX check": lambda: render_canvas_zip(
            exam, render_markup(variants)
        ),
        "conversion, text2qti": lambda: QTI(Quiz(source, config=Config())).zip_bytes(),
    }
    rounds = [[measure_cpu_seconds(call) for call in calls.values()] for _ in range(ROUND_COUNT)]
    print(f"Lessons {lessons}, {minutes} minutes, {len(exam.items)} questions, 4 versions")
    for name, times in zip(calls, zip(*rounds, strict=True), strict=True):
        print(f"  {name:38}{min(times):6.2f} s", flush=True)


def main() -> None:
    """Measure a small exam and one that is ten times as long."""
    for lessons, minutes in JOBS:
        with tempfile.TemporaryDirectory() as directory:
            measure_job(lessons, minutes, Path(directory))


if __name__ == "__main__":
    main()
