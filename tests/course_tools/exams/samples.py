"""A small book, and private questions whose answers a test can compute from their prompts."""

import re

from course_tools.exams.markup import render_markup
from course_tools.exams.options import ExamOptions
from course_tools.exams.pipeline import create_exam, render_files

QUESTIONS = r"""
## hint-even

Which is even? Text such as <b>&</b>, ]]>, 5% and \$3 stays text.
GROUP
% 1. = 2

- [x] 2
  > SECRET: it is $1 + 1$.
- [ ] 3
  > SECRET: three is odd.
- [ ] 5
  > SECRET: five is odd.
- [ ] 7
  > SECRET: seven is odd.

## hint-quotient

```python
a, b = rng.randint(-99, 100), rng.choice([7, 8, 50])
answer, decimals = a / b, 2
mistakes = {"SECRET: that is the product.": a * b}
recompute = lambda: a * (1 / b)
```

Divide <<a>> by <<b>>. Note that $x < 5\% \& y$.

> SECRET: it is $<<answer:.2f>>$.

## hint-difference

```python
a, b = rng.randint(1, 4, size=2)
answer, decimals = a - b, 0
```

Subtract <<b>> from <<a>>.

> SECRET: it is <<answer>>.

## hint-square

Show that $$(a + b)^2 = a^2 + 2ab + b^2.$$

> SECRET: expand the product.

- [2] SECRET: multiplies out.
- [1] SECRET: collects the terms.
"""


def write_book(directory, text=QUESTIONS):
    (directory / "book/questions").mkdir(parents=True)
    (directory / "_toc.yml").touch()
    (directory / "book/questions/lesson-01.md").write_text(text, encoding="utf-8")
    (directory / "book/01-first.md").write_text("```{question} hint-quotient\n```\n")
    return directory


def render_exam(entries, key, format_name, **options):
    """Return the exam, and its files by base name."""
    exam = create_exam(entries, ExamOptions(**{"lessons": (1,)} | options), key)
    markup = render_markup((item.entry, item.variants) for item in exam.items)
    files = render_files(exam, markup, format_name)
    return exam, {name.split("/")[1]: content for name, content in files.items()}


def solve_prompt(text):
    """Return the exact answer and the decimals of a numerical question of `QUESTIONS`."""
    if match := re.search(r"Divide (-?\d+) by (\d+)", text):
        return int(match[1]) / int(match[2]), 2
    subtrahend, minuend = re.search(r"Subtract (\d) from (\d)", text).groups()
    return int(minuend) - int(subtrahend), 0
