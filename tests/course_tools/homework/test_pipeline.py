"""A messy class, from an LMS's zip to its upload, in the real sandbox."""

import csv
import json
import zipfile

import pytest

from tests.course_tools.homework.classroom import (
    ANSWER,
    DIVISOR_N,
    SE,
    VARIANCE,
    WRONG_SE,
    create_notebook,
    mark_as_run,
)

# By LMS number: what the student sent, and the total after 2 marks for the written answer.
CLASS = {
    11: (create_notebook("s11"), "7"),
    12: (create_notebook("S12 ", DIVISOR_N), "3"),
    13: (create_notebook("s13", solved=False), "2"),
    14: (create_notebook("s14", add=["variance = variance(density)", "%reset -f"]), "7"),
    15: (create_notebook("s15", (SE, f"%pip install seaborn\n%time {SE}")) | {"metadata": {}}, "7"),
    16: (create_notebook("", (ANSWER, "![](data:image/png;base64," + "A" * 600_000 + ")")), "7"),
    17: (create_notebook("s17", (VARIANCE, "return x[99]")), "2"),
    18: (mark_as_run(create_notebook("s18", (SE, "from helpers import *"))), None),
    19: (create_notebook("s22", WRONG_SE), None),  # the ID of a student who sent nothing
    20: (create_notebook("s20", ("name='spread'", "name='another'")), None),
    21: (json.dumps(create_notebook("s21"))[:900], None),
}
SERVICES = {
    "canvas": (
        "name{0}_{0}_9{0}_hw.ipynb",
        "Student,ID,SIS User ID,Section,Quiz (7),spread (8)\nPoints Possible,,,,5,7\n",
        "Name{0},{0},s{0},A,4,\n",
        ("ID", "spread (8)"),
    ),
    "moodle": (
        "Name{0}_{0}_assignsubmission_file/hw.ipynb",
        "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (grade)\n",
        "Participant {0},Name{0},s{0},Submitted for grading,,7.00,-\n",
        ("Identifier", "Grade"),
    ),
}


@pytest.mark.parametrize("service", SERVICES)
def test_the_upload_has_every_certain_total_and_no_other(sandboxed_course, service):
    course, (name_template, header, row_template, columns) = sandboxed_course, SERVICES[service]
    course.submissions = course.root / "download.zip"
    with zipfile.ZipFile(course.submissions, "w") as archive:
        for number, (notebook, _) in CLASS.items():
            content = notebook if isinstance(notebook, str) else json.dumps(notebook)
            archive.writestr(name_template.format(number), content)
        archive.writestr(
            name_template.format(11).replace("hw.ipynb", "notes.pdf").replace("911", "999"), "%PDF"
        )
        archive.writestr("../escaped.ipynb", "{}")
    table = course.write("table.csv", header + "".join(map(row_template.format, range(11, 23))))

    def grade_and_read_upload():
        course.grade(f"--{service}", table)
        with (course.out / f"{service}-upload.csv").open() as file:
            rows = [[row[column] for column in columns] for row in csv.DictReader(file)]
        return {int(number[-2:]): total for number, total in rows if number}

    assert grade_and_read_upload() == {}
    course.mark_all()
    expected = {number: total for number, (_, total) in CLASS.items() if total}
    assert grade_and_read_upload() == expected
    assert not list(course.root.parent.rglob("escaped.ipynb"))

    course.enter(name_template.format(18), decision="accept", se=2)
    course.enter(name_template.format(19), student_id="s19")
    assert grade_and_read_upload() == expected | {18: "7", 19: "5"}
