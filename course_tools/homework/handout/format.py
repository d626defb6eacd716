"""The parts of a handout that the grader reads back: their one writer and their one parser."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from course_tools.homework.master import Master
from course_tools.homework.models import compute_hash, format_points
from lectures_lib.homework.analysis import Statement
from lectures_lib.homework.solutions import create_check
from lectures_lib.homework.student import HANDOUT_FORMAT, normalise_id
from lectures_lib.homework.values import describe_form

ID_CELL = 'STUDENT_ID = ""'
ANSWER_PLACEHOLDER = "*Replace this line with your answer.*"
# In JupyterLab a double click shows the editor without focusing it, so keys remain shortcuts.
ANSWER_HELP = (
    "*To edit this cell, click it and press Enter. Shift+Enter finishes. Type mathematics "
    "between dollar signs, as in `$x^2$`. To add a photo, paste it while you edit.*"
)
ANSWER_HEADING_PATTERN = re.compile(r"\*\*Your answer\*\* \(`(\w+)`[^)\n]{0,40}\)")
CELL_ID_PATTERN = re.compile(r"cell-\d+")
# These two match a statement after `ast.unparse`.
SETUP_STATEMENT_PATTERN = re.compile(r"hw = Homework\(|STUDENT_ID *(:[^\n=]*)?=[^\n]*$")
SELF_CHECK_PATTERN = re.compile(r"hw\.check\('(\w+)', (.+)\)")
SETUP_CALL_PATTERN = re.compile(
    r"""\bname=(?P<quote>['"])(?P<name>[^\n]{1,200}?)(?P=quote),\s*seed=['"](?P<seed>\w+)['"],"""
    r"""\s*format=(?P<format>\d+)(?:,\s*checks=(?P<checks>(['"]).*\6))?"""
)
ID_PATTERN = re.compile(
    r"""(?:^ *STUDENT_ID *(?:: *\w+ *)?= *\(?|\bHomework\()(?:str\()?"""
    r"""(?:[rf]?(?P<quote>"{3}|'{3}|"|')(?P<quoted>(?:\\.|(?!(?P=quote))[^\\\n]){0,100})(?P=quote)"""
    r"""|["“‘](?P<curly>[^"“”\n]{0,100})["”’]|(?P<number>\d{1,100}))"""
    r"""[ \t)]*(?:[#;,]|$)""",
    re.MULTILINE,
)
VERDICT_PATTERN = re.compile(r"^(\w+): (✓|✗|not answered|.* has the right form)(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Manifest:
    """What a submitted notebook says of the handout that it came from."""

    name: str
    seed: str
    format: str
    question_names: frozenset[str]
    # If False, `question_names` comes from the cells, some of which the student may have deleted.
    lists_all_questions: bool = False
    checks: dict[str, Any] = field(default_factory=dict)
    data_hashes: dict[str, str] = field(default_factory=dict)


def create_metadata(master: Master) -> dict[str, Any]:
    return {
        "name": master.name,
        "seed": master.seed,
        "format": HANDOUT_FORMAT,
        "questions": list(master.points),
        "data": hash_data_files(master),
    }


def hash_data_files(master: Master) -> dict[str, str]:
    return {name: compute_hash(content)[:16] for name, content in master.data_files.items()}


def create_checks(master: Master) -> dict[str, Any]:
    """Return the data of the self-checks."""
    checks: dict[str, Any] = {}
    for name, question in master.questions.items():
        if examples := master.visible.get(name):
            checks[name] = create_check(question, examples)
        else:
            checks[name] = {"form": describe_form(question.answer)}
    return checks


def _create_bans(master: Master, given: Sequence[Statement]) -> dict[str, dict[str, list[str]]]:
    """Return each question's banned names, and the `given` statements that may mention them."""
    bans = {}
    for name, question in master.questions.items():
        if short_names := {banned_name.split(".")[-1] for banned_name in question.banned}:
            exempt = [s.code for s in given if short_names & (s.binds | s.reads | s.library_names)]
            bans[name] = {"banned": list(question.banned), "given": exempt}
    return bans


def format_setup_cell(master: Master, given: Sequence[Statement]) -> str:
    bans = _create_bans(master, given)
    checks = {name: check | bans.get(name, {}) for name, check in create_checks(master).items()}
    return (
        "# Run this cell as it is. It sets up your data and the self-checks.\n"
        "from lectures_lib.homework import Homework\n\n"
        f"hw = Homework(STUDENT_ID, name={master.name!r}, seed={master.seed!r}, "
        f"format={HANDOUT_FORMAT},\n"
        f"              checks={json.dumps(checks)!r})"
    )


def format_self_check(name: str, points: float) -> str:
    return f'hw.check("{name}", {name})  # {_format_point_count(points)}'


def format_answer_heading(name: str, points: float) -> str:
    return f"**Your answer** (`{name}`, {_format_point_count(points)})"


def _format_point_count(points: float) -> str:
    return f"{format_points(points)} point{'' if points == 1 else 's'}"


def parse_manifest(metadata: dict[str, Any], code: str, text: str) -> Manifest | None:
    """Read both sources: some editors drop the metadata, and some students the set-up cell."""
    setup_call = SETUP_CALL_PATTERN.search(code)
    fields = metadata | (setup_call.groupdict() if setup_call else {})
    if not fields:
        return None
    try:
        checks = dict(json.loads(ast.literal_eval(fields["checks"])))
    except (KeyError, ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        checks = {}
    listed_names = metadata.get("questions")
    found_names = [*checks, *ANSWER_HEADING_PATTERN.findall(text)]
    found_names += [] if checks else re.findall(r"""^hw\.check\(["'](\w+)""", code, re.MULTILINE)
    return Manifest(
        name=str(fields.get("name"))[:200],
        seed=str(fields.get("seed"))[:200],
        format=str(fields.get("format"))[:200],
        question_names=frozenset(map(str, listed_names or found_names)),
        lists_all_questions=bool(listed_names),
        checks=checks,
        data_hashes=dict(metadata.get("data") or {}),
    )


def parse_student_ids(code: str) -> list[str]:
    """Return the distinct IDs assigned as literals, in order."""
    typed_ids = [
        re.sub(r"\\(.)", r"\1", match["quoted"] or match["curly"] or match["number"] or "").strip()
        for match in ID_PATTERN.finditer(code)
    ]
    return list({normalise_id(text): text for text in typed_ids if text}.values())


def parse_verdicts(outputs: Sequence[str]) -> dict[str, list[str]]:
    """Return the first line of each self-check's saved output, by question."""
    verdicts: dict[str, list[str]] = {}
    for name, start, rest in VERDICT_PATTERN.findall("\n".join(outputs)):
        verdicts.setdefault(name, []).append(start + rest)
    return verdicts
