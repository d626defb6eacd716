import pytest

from course_tools.exercises.solutions import remove_solutions
from tests.lessons.pages import BOOK, LESSONS


@pytest.mark.parametrize(
    "source",
    [
        ":::{solution} ex\nSECRET\n:::",
        "~~~ {Solution} ex\nSECRET\n~~~",
        "````{solution} ex\n```{solution} ex\nSECRET\n```\nSECRET\n````",
        "::::{note}\n:::{solution} ex\nSECRET\n:::\n::::",
        "- ```{solution} ex\n  SECRET\n  ```",
        "> ```{solution} ex\n> SECRET\n> ```",
        ":::{solution-start} ex\n:::\nSECRET\n:::{solution-end}\n:::",
    ],
)
def test_solution_is_removed_in_any_syntax(source):
    text = f"before\n\n{source}\n\nafter\n"
    actual = remove_solutions(text, keep_line_numbers=True)
    assert "SECRET" not in actual
    assert actual.startswith("before\n")
    assert actual.splitlines().index("after") == text.splitlines().index("after")


def test_unterminated_solution_is_rejected():
    with pytest.raises(ValueError, match="line 2: solution-start has no solution-end"):
        remove_solutions("\n```{solution-start} ex\n```\nSECRET\n")


def test_example_in_a_code_block_is_unchanged():
    guide = (BOOK / "guides/writing-practice.md").read_text(encoding="utf-8")
    assert remove_solutions(guide) == guide


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_lesson_loses_its_solutions_and_keeps_its_exercises(lesson):
    text = lesson.read_text(encoding="utf-8")
    actual = remove_solutions(text)
    assert "{solution" not in actual and "BEGIN SOLUTION" not in actual
    for directive in ("{exercise}", "{code-exercise}", "{question}", "{admonition} Hint"):
        assert actual.count(directive) == text.count(directive)
    assert remove_solutions(actual) == actual
