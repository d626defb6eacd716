"""Time `course grade` beside nbgrader on one class: `python -m benchmarks.grading`.

Both run homework 1 with the same hidden inputs and the same number of workers. nbgrader has no
parallel mode, so each worker gets a course directory and a share of the class.
"""

import argparse
import compileall
import copy
import csv
import os
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from pathlib import Path

import nbformat
import psutil

from course_tools.homework.handout.generate import generate_handout
from course_tools.homework.master import Master

MASTER = Path(__file__).parents[1] / "book" / "homework" / "01-estimation.md"
KEY = "a key for the benchmark"
PROGRAMS = Path(sys.executable).parent
# One student in three makes this mistake.
MISTAKE = ("np.sqrt(estimate / len(x))", "np.sqrt(estimate)")


def create_solution(master, number):
    notebook = generate_handout(master, solved=True)
    for cell in notebook.cells:
        cell.source = cell.source.replace('STUDENT_ID = ""', f'STUDENT_ID = "s{number}"')
        if number % 3 == 2:
            cell.source = cell.source.replace(*MISTAKE)
    return notebook


def convert_for_nbgrader(master, notebook, student_id):
    """The same notebook, with each self-check replaced by nbgrader's cells of hidden tests."""
    answers, cells = master.answers_for(student_id), []
    for cell in copy.deepcopy(notebook.cells):
        if not cell.source.startswith("hw.check"):
            if "BEGIN SOLUTION" in cell.source or cell.source.startswith("STUDENT_ID"):
                cell.metadata.nbgrader = create_tag(cell.id, solution=True)
            cells.append(cell)
            continue
        for name in (line.split('"')[1] for line in cell.source.splitlines()):
            question, cases = answers[name], master.hidden.get(name)
            # nbgrader has one set of tests for the class, so a value's expected answer goes in
            # one of the student's cells. nbgrader does not pay for computing it.
            expected = cases.expected if cases else question.answer
            actual = (
                f"[{', '.join(f'{name}({case})' for case in cases.arguments)}]" if cases else name
            )
            given = nbformat.v4.new_code_cell(f"right = {expected}")
            test = nbformat.v4.new_code_cell(
                f"assert np.allclose({actual}, right, {question.rtol})"
            )
            given.metadata.nbgrader = create_tag(f"right-{name}", solution=True)
            test.metadata.nbgrader = create_tag(
                name, grade=True, locked=True, points=question.points
            )
            cells += [given, test]
    return nbformat.v4.new_notebook(cells=cells, metadata=notebook.metadata)


def create_tag(name, **settings):
    off = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"grade_id": name, "schema_version": 3} | off | settings


def save_notebook(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), "utf-8")


def run_commands(commands):
    """Run (command, directory) pairs at once. Return the seconds, and the peak memory in MB."""
    path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start, peak = time.perf_counter(), 0
    jobs = [
        subprocess.Popen(c, cwd=f, env=os.environ | {"PATH": path}, **quiet) for c, f in commands
    ]
    for job in jobs:
        while True:
            try:
                if job.wait(1):
                    sys.exit(f"This failed: {job.args}")
                break
            except subprocess.TimeoutExpired:
                peak = max(
                    peak, sum(map(measure_memory, psutil.Process().children(recursive=True)))
                )
    return time.perf_counter() - start, peak / 2**20


def measure_memory(process):
    try:
        return process.memory_full_info().pss
    except psutil.Error:
        return 0


def time_course_grade(master, students, workers, root):
    for number in range(students):
        save_notebook(create_solution(master, number), root / "in" / f"{number}.ipynb")
    command = ["course", "grade", MASTER, "in", "--out", "out", "--key", KEY]
    cost = run_commands([([*command, "--workers", str(workers)], root)])
    with (root / "out" / "grades.csv").open() as file:
        rows = csv.DictReader(file)
        return cost, {r["student_id"] for r in rows if float(r["poisson_mle"]) == 3}


def time_nbgrader(master, students, workers, root):
    courses = [root / f"course{worker}" for worker in range(workers)]
    for course in courses:
        save_notebook(
            convert_for_nbgrader(master, create_solution(master, 0), "s0"),
            course / "source" / "hw" / "hw.ipynb",
        )
    run_commands([(["nbgrader", "generate_assignment", "hw"], course) for course in courses])
    for number in range(students):
        path = courses[number % workers] / "submitted" / f"s{number}" / "hw" / "hw.ipynb"
        save_notebook(
            convert_for_nbgrader(master, create_solution(master, number), f"s{number}"), path
        )
    cost = run_commands([(["nbgrader", "autograde", "hw"], course) for course in courses])
    right = set()
    for course in courses:
        with closing(sqlite3.connect(course / "gradebook.db")) as database:
            query = """select student_id from grade
                join base_cell on base_cell.id = cell_id
                join submitted_notebook on submitted_notebook.id = grade.notebook_id
                join submitted_assignment
                    on submitted_assignment.id = submitted_notebook.assignment_id
                where base_cell.name = 'poisson_mle' and auto_score = 3"""
            right |= {student for (student,) in database.execute(query)}
    return cost, right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--alone", action="store_true", help="leave nbgrader out")
    options = parser.parse_args()
    # Without bytecode, each of nbgrader's kernels would compile NumPy and the rest afresh.
    compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2, workers=0)
    master, times = Master(MASTER, KEY), []
    for grader in [time_course_grade] + [time_nbgrader] * (not options.alone):
        with tempfile.TemporaryDirectory() as root:
            (seconds, peak), right = grader(master, options.students, options.workers, Path(root))
        name = grader.__name__.removeprefix("time_")
        assert right == {f"s{n}" for n in range(options.students) if n % 3 != 2}
        print(f"{name}: {options.students} in {seconds:.1f} s, peak {peak:.0f} MB")
        times.append(seconds)
    if not options.alone:
        print(f"ratio: {times[1] / times[0]:.1f}")


if __name__ == "__main__":
    main()
