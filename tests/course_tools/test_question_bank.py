"""Reading a question bank, and drawing variants."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_tools.questions.bank import QuestionError, read_questions
from course_tools.questions.variants import draw_variant

TEXT = """\
# A bank

## mean

```python
## A comment, which is not a heading.
x = rng.randint(1, 9, size=2)
answer, decimals = x.sum() / 16, 2
mistakes = {"That is <<x[0]>>/8.": x[0] / 8}
recompute = lambda: x.mean() / 8
```

Find $\\frac{<<x.sum()>>}{16}$ for <<x>>.

> It is <<answer:.2f>>.

## parity

Which is even?

- [x] 2
  > It is $1 + 1$,
  > a multiple of 2.
- [ ] 3
  > It is odd.
"""


@pytest.fixture(scope="module")
def read_text(tmp_path_factory):
    def write_and_read(text):
        path = tmp_path_factory.mktemp("bank") / "bank.md"
        path.write_bytes(text.encode())
        return read_questions(path)

    return write_and_read


@settings(derandomize=True, max_examples=50, deadline=None)
@given(seed=st.text())
def test_variant_is_repeatable_and_unambiguous(read_text, seed):
    question = read_text(TEXT)["mean"]
    variant = draw_variant(question, seed)
    assert variant == draw_variant(question, seed)
    assert variant.recompute() == variant.answer
    assert abs(*(value - variant.answer for value in variant.mistakes.values())) >= 0.02
    assert variant.prompt.startswith(rf"Find $\frac{{{variant.answer * 16:g}}}{{16}}$ for ")
    # Halves round up, as they do by hand.
    assert variant.worked_answer == f"It is {int(variant.answer * 100 + 0.5) / 100:.2f}."


def test_options_are_shuffled_with_their_explanations(read_text):
    question = read_text(TEXT)["parity"]
    assert question.options[0].explanation == "It is $1 + 1$,\na multiple of 2."
    orders = {draw_variant(question, str(seed)).options for seed in range(20)}
    assert orders == {question.options, question.options[::-1]}


def test_bank_as_another_editor_saves_it_is_the_same(read_text):
    saved = "\ufeff" + TEXT.replace("[x]", "[X]").replace("- [", "*\xa0[").replace("\n", "  \r\n")
    assert read_text(saved.rstrip()) == read_text(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[ ] 3", "[x] 3", "bank.md:17: parity: .* exactly one"),
        ("  > It is odd.\n", "", "explanation"),
        ("## parity", "## mean", "same name"),
        ("## parity", "## Odd or even", "lower-case"),
        ("answer, decimals =", "answer, places =", "must define decimals"),
        ("/ 16, 2", "/ 16, -1", "decimals=-1 is not an integer"),
        ("x.sum() / 16, 2", "12.5, 0", "halfway"),
        ("## mean", "### mean", "bank.md:3: '### mean' is in no question"),
        ("## mean", "# mean", "is in no question"),
        ("## parity", "### parity", "unexpected heading '### parity'"),
        ("## parity", "##parity", "unexpected heading"),
        ("## parity", "# parity", "unexpected heading"),
        ("  > It is odd.", "  > It is odd.\n\n**next**", "follows an explanation"),
        ("[ ] 3", "[] 3", "must start"),
        ("2f>>.", "2f>>.\n\n- [0.5] Divides.", "whole number of points"),
        ("2f>>.", "2f>>.\n\n- [0] Divides.", "1 point or more"),
        ("Which is even?", "", "prompt before the options is empty"),
        pytest.param("# A bank", "#" * 10**6, "larger than 1,000,000 bytes", id="large"),
        ("<<x>>", "<<y>>", "mean: NameError"),
        ("/ 16, 2", "/ 1600, 2", "too few"),
        ("x[0] / 8", "answer", "nearly the same"),
        ("[ ] 3", "[ ] 2", "two options are the same"),
    ],
)
def test_faulty_question_is_refused(read_text, old, new, cause):
    with pytest.raises(QuestionError, match=cause):
        [draw_variant(question, "") for question in read_text(TEXT.replace(old, new)).values()]
