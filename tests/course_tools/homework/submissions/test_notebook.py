"""Reading a notebook: its ID, its written answers and their pictures."""

import json

import pytest
from hypothesis import given, settings, strategies

from course_tools.homework.handout.format import parse_student_ids
from course_tools.homework.submissions.markdown import render_markdown
from course_tools.homework.submissions.notebook import SubmittedNotebook
from tests.course_tools.homework.classroom import (
    ANSWER,
    create_code_cell,
    create_notebook,
    load_master,
    parse,
)

PICTURE = "data:image/png;base64,AAAA"


def render_answer(notebook):
    passages = parse(notebook).find_answers(load_master())["more_data"]
    return "".join(render_markdown(*passage) for passage in passages)


def test_a_notebook_is_not_truncated_at_the_limit():
    cell = {"cell_type": "code"}
    assert len(parse({"cells": [cell] * 5000}).cells) == 5000
    with pytest.raises(ValueError, match="more than 500,000 characters"):
        parse({"cells": [cell] * 6000})


@pytest.mark.parametrize(
    "content", [b"", b"%PDF", b"[]", b'{"cells": [1]}', b"[" * 100_000], ids=len
)
def test_invalid_json_is_refused(content):
    with pytest.raises(ValueError, match="invalid notebook JSON"):
        SubmittedNotebook(content)


@pytest.mark.parametrize(
    "typed, expected",
    [
        *((typed, ["042"]) for typed in ['"042"', "' 042 '  # mine", "042", "“042”", 'str("042")']),
        ('"042"\nSTUDENT_ID=""', ["042"]),
        ('"""042"""', ["042"]),
        ('"o\'brien7"', ["o'brien7"]),
        ("'o\\'brien7'", ["o'brien7"]),
        ('"o’brien7"', ["o’brien7"]),
        ('"a"\nSTUDENT_ID = "b"', ["a", "b"]),
        # Part of an expression is not the ID.
        *((typed, []) for typed in ['"s" + "1"', "12_345", "12ab", "'o'brien7'"]),
    ],
)
def test_ids_as_students_type_them(typed, expected):
    notebook = create_notebook("", ("STUDENT_ID = ''", f"STUDENT_ID = {typed}"))
    assert SubmittedNotebook(json.dumps(notebook).encode("utf-8-sig")).typed_ids == expected


@settings(derandomize=True, database=None, deadline=None)
@given(strategies.text("aZ09'\"\\#;,.-@é ", min_size=1, max_size=12).filter(str.strip))
def test_any_string_literal_is_read_as_python_reads_it(student_id):
    assert parse_student_ids(f"STUDENT_ID = {student_id!r}") == [student_id.strip()]


@pytest.mark.parametrize("keeps_cell", [True, False])
@pytest.mark.parametrize("key", ["Screen Shot 1.png", "Screen%20Shot%201.png"])
def test_a_written_answer_is_found_in_an_added_cell(keeps_cell, key):
    notebook = create_notebook("s1")
    notebook["cells"][-1]["source"] = "First."
    added = {
        "cell_type": "markdown",
        "source": ["![](attachment:Screen%20Shot%201.png)"],
        "attachments": {key: {"image/png": "AAAA"}},
    }
    notebook["cells"][len(notebook["cells"]) - (not keeps_cell) :] = [added]
    page = render_answer(notebook)
    assert ("First." in page) == keeps_cell and PICTURE in page
    assert "Would more" not in page


@pytest.mark.parametrize("template", ["![a.png]({})", '<img src="{}">', "![][1]\n\n[1]: <{}>\n\n"])
def test_a_large_picture_embedded_by_colab_is_shown(template):
    picture = PICTURE + "A" * 640_000
    assert f'src="{picture}"' in render_answer(
        create_notebook("s1", (ANSWER, template.format(picture)))
    )


def test_a_picture_in_a_cells_output_is_shown():
    notebook = create_notebook("s1")
    output = {"output_type": "display_data", "data": {"image/png": ["AA\n", "AA\n"]}}
    notebook["cells"].append(create_code_cell("Image('photo.png')") | {"outputs": [output]})
    assert f'src="{PICTURE}"' in render_answer(notebook)


@pytest.mark.parametrize("prefix", ["", "So\n", "So "])
@pytest.mark.parametrize("name", ["align", "align*", "aligned", "eqnarray", "gather", "cases"])
def test_a_tex_environment_needs_no_dollars_as_in_jupyter(name, prefix):
    page = render_markdown(f"{prefix}\\begin{{{name}}}\na = b \\\\\nc < d\n\\end{{{name}}}")
    assert page.count("<mtr>") == 2 and "<mo>&lt;</mo>" in page


def test_a_resized_picture_is_shown_without_its_other_attributes():
    text = '<img width=300 src="attachment:a.png" onload="x"> <img src="elsewhere.png">'
    page = render_markdown(text, {"a.png": {"image/png": "AAAA"}})
    assert page.count("<img") == 1 and f'src="{PICTURE}">' in page
    assert "onload" not in page and "not in the notebook: elsewhere.png" in page
