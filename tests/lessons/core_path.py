"""Split a lesson into its core path, optional parts and exercises, and estimate each one's time."""

import re
from dataclasses import dataclass

from course_tools.book.lessons import OPTIONAL_PREFIX

# A fence matches first, so that a comment inside one is not parsed as a heading.
BLOCK = re.compile(r"^(`{3,}).*?^\1$\n?|^[^\n]*\n?", re.MULTILINE | re.DOTALL)
CODE_CELL = re.compile(r"^```\{code-cell\}[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)
QUESTION = re.compile(r"^```\{question\} *(\S+)", re.MULTILINE)
DISPLAYED_FORMULA = re.compile(r"\$\$.*?\$\$", re.DOTALL)

WORDS_PER_MINUTE = 60
MINUTES_PER_FORMULA = 1
MINUTES_PER_CODE_LINE = 0.15
MINUTES_PER_FIGURE = 1
MINUTES_PER_SLIDER = 3


@dataclass
class Parts:
    core: str = ""
    optional: str = ""
    exercises: str = ""


def split_lesson(text):
    parts, optional_level, in_exercises = Parts(), None, False
    for block in (match[0] for match in BLOCK.finditer(text[text.index("\n# ") :])):
        if heading := re.match(r"(#{2,4}) (.*)", block):
            level, title = len(heading[1]), heading[2]
            in_exercises |= title == "Exercises"
            if optional_level is None or level <= optional_level:
                optional_level = level if title.startswith(OPTIONAL_PREFIX) else None
        is_dropdown = ":class: dropdown" in block and not block.startswith("```{admonition} Answer")
        if in_exercises:
            parts.exercises += block
        elif optional_level or is_dropdown:
            parts.optional += block
        else:
            parts.core += block
    return parts


def list_visible_cells(text):
    return [cell for cell in CODE_CELL.findall(text) if "hide-input" not in cell]


def count_words(text):
    """Count the words of prose. An inline formula or an evaluated number is one word."""
    prose = DISPLAYED_FORMULA.sub("", CODE_CELL.sub("", QUESTION.sub("", text)))
    prose = re.sub(r"^```(\{.*?\})?|^:\w+:.*|^\(\S+\)=|\]\(\S+?\)", "", prose, flags=re.MULTILINE)
    prose = re.sub(r"\$.*?\$|(\{[\w:]+\})?`.*?`", "x", prose, flags=re.DOTALL)
    return sum(any(map(str.isalnum, word)) for word in prose.split())


def estimate_minutes(text):
    code_lines = [line for cell in list_visible_cells(text) for line in cell.splitlines() if line]
    return (
        count_words(text) / WORDS_PER_MINUTE
        + len(DISPLAYED_FORMULA.findall(text)) * MINUTES_PER_FORMULA
        + len(code_lines) * MINUTES_PER_CODE_LINE
        + len(re.findall(r"^show\(", text, re.MULTILINE)) * MINUTES_PER_FIGURE
        + len(re.findall(r"^explore\(", text, re.MULTILINE)) * MINUTES_PER_SLIDER
    )
