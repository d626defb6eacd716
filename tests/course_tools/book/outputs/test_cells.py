import json

import pytest
from nbformat import v4

from course_tools.book.outputs.cells import create_cells

MATH = r'<span class="math">\(i\)</span>'
HINT = "<details><summary>Hint</summary><p>Add.</p></details>"


def convert_to_sources(html):
    return [cell.source for cell in create_cells(html, [], str)]


def format_exercise(kind, body):
    title = f'<p class="admonition-title">Exercise 1 (Some code · {kind}, easy)</p>'
    return f'<div class="exercise admonition">{title}<section><p>Task.</p>{body}</section></div>'


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"the {MATH}th row", "the $i$&NoBreak;th row"),
        (f"2{MATH}", "2&NoBreak;$i$"),
        (f"row {MATH}, or ({MATH})", "row $i$, or ($i$)"),
    ],
)
def test_inline_math_never_touches_a_letter_or_digit(html, expected):
    assert convert_to_sources(f"<p>{html}</p>") == [expected]


def test_code_exercise_becomes_starter_check_and_hint(capsys):
    check = {"name": "f", "examples": ["'\\n'"], "expected": [1], "rtol": 0, "atol": 0}
    payload = json.dumps({"starter": "def f(x): return len(x)", "check": json.dumps(check)})
    body = f'<div class="code-exercise"><script type="application/json">{payload}</script>'
    body += f"<button>Run</button></div>{HINT}"
    _, task, starter, check_source, hint = convert_to_sources(format_exercise("code", body))
    assert task == "Task." and hint.startswith("<details><summary>Hint")
    exec(f"{starter}\n{check_source}", {})
    assert capsys.readouterr().out.startswith("✓ Correct")


@pytest.mark.parametrize(("kind", "has_cell"), [("derive and code", True), ("derive", False)])
def test_exercise_without_a_check_gets_an_empty_cell_before_its_hint(kind, has_cell):
    sources = convert_to_sources(format_exercise(kind, HINT))
    assert (sources[-2] == "") == has_cell


def test_solution_is_one_markdown_cell_with_its_outputs():
    figure = v4.new_output("display_data", {"image/png": "AAAA"})
    figure.metadata = {"image/png": {"alt": "A line on [0, 1]."}}
    outputs = [v4.new_output("stream", text="  1\n"), figure]
    executed = v4.new_code_cell("# Draw.\n\n\nf()", outputs=outputs, execution_count=3)
    html = '<details class="solution"><summary>Solution</summary><div class="cell"></div></details>'
    [cell] = create_cells(html, [executed], str)
    assert cell.source == (
        "<details><summary>Solution</summary>\n\n```python\n# Draw.\n\n\nf()\n```\n\n"
        "```text\n  1\n```\n\n![A line on \\[0, 1\\].](attachment:figure-3-1.png)\n\n</details>"
    )
    assert cell.attachments == {"figure-3-1.png": {"image/png": "AAAA"}}


def test_question_omits_what_only_works_on_the_site():
    [source] = convert_to_sources(
        '<div class="concept-question admonition"><p>Title</p><form><p>Prompt.</p>'
        '<label>Your answer<input></label><div class="controls"><button>Check</button></div>'
        '<div class="site-only">Mistake.</div></form><script>Variant.</script></div>'
    )
    assert source.replace(">", "").split() == ["**Title**", "Prompt.", "Your", "answer"]
