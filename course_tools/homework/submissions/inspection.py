"""Summarise a file without running it, and check that it is a handout of this master."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from course_tools.homework.handout.format import parse_student_ids
from course_tools.homework.master import Master
from course_tools.homework.models import (
    QUESTIONS_KEY,
    ReviewReason,
    Submission,
    SubmittedFile,
    compute_hash,
)
from course_tools.homework.sandbox.preload import find_preloadable_modules
from course_tools.homework.submissions.collect import make_printable, read_file
from course_tools.homework.submissions.notebook import (
    CODE_FENCE,
    SubmittedNotebook,
    compute_version,
)
from lectures_lib.homework.student import HANDOUT_FORMAT

WRONG_HOMEWORK_KEY = "wrong-homework"
LONG_TEXT_PATTERN = re.compile(r"""[#"'].{20}|"{3}|'{3}""")


def inspect_file(file: SubmittedFile, master: Master) -> Submission:
    content = b""
    try:
        content = read_file(file)
        notebook = SubmittedNotebook(content)
    except Exception as error:  # zipfile alone raises six types
        return _describe_unreadable(file, content, master, error)
    reasons = list(_find_mismatches(notebook, master))
    if len(notebook.typed_ids) > 1:
        typed_ids = ", ".join(notebook.typed_ids[:5])
        reasons.append(ReviewReason("several-ids", f"it gives more than one ID: {typed_ids}"))
    code = [cell.text for cell in notebook.code_cells]
    # An answer that was not found may be anywhere in the text.
    prose = [[cell.text, cell.attachments] for cell in notebook.cells if not cell.is_code]
    answers = {
        name: [passage for passage in passages if not _is_scratch_code(passage[0])]
        or passages
        or prose
        for name, passages in notebook.find_answers(master).items()
    }
    answer_hashes = dict.fromkeys(master.questions, compute_hash(code)[:16])
    answer_hashes |= {name: compute_hash(answer)[:16] for name, answer in answers.items()}
    return Submission(
        file,
        notebook.version,
        tuple(notebook.typed_ids),
        tuple(reasons),
        is_attempt=all(reason.key != WRONG_HOMEWORK_KEY for reason in reasons),
        answer_hashes=answer_hashes,
        content_hash=compute_hash(content),
        imported_modules=find_preloadable_modules("\n".join(code)),
    )


def _is_scratch_code(text: str) -> bool:
    """Whether a passage is a code cell with no comment or string long enough to be an answer."""
    return text.startswith(CODE_FENCE) and not LONG_TEXT_PATTERN.search(text)


def _describe_unreadable(
    file: SubmittedFile, content: bytes, master: Master, error: Exception
) -> Submission:
    # A truncated notebook usually still has its ID, which ties it to the student's other files.
    opening = content[:100_000].decode(errors="replace").replace('\\"', '"').replace("\\n", "\n")
    lines = re.findall(r"""STUDENT_ID *= *(?:"[^"\n]*"|'[^'\n]*')""", opening)
    version = compute_version(str(file.size).encode())
    is_notebook = PurePath(file.name).suffix.lower() == ".ipynb"
    problem = error if is_notebook else "it is not a notebook"
    return Submission(
        file,
        version,
        tuple(map(make_printable, parse_student_ids("\n".join(lines))[:1])),
        (ReviewReason("unreadable", f"the file cannot be read: {problem}"),),
        is_readable=False,
        is_attempt=is_notebook,
        is_data_file=content in master.data_files.values(),
        answer_hashes=dict.fromkeys(master.points, compute_hash(content)[:16]),
    )


def _find_mismatches(notebook: SubmittedNotebook, master: Master) -> Iterator[ReviewReason]:
    manifest = notebook.manifest
    text = "\n".join(cell.short_text for cell in notebook.cells)
    unmentioned = {name for name in master.points if not re.search(rf"\b{name}\b", text)}
    if manifest is None:
        if 2 * len(unmentioned) >= len(master.points):
            yield ReviewReason(WRONG_HOMEWORK_KEY, f"it is not {master.name}")
        elif missing := sorted(unmentioned & master.questions.keys()):
            yield _describe_question_mismatch(missing, [])
        return
    if manifest.name != master.name:
        message = f"it is the wrong homework: {make_printable(manifest.name)}, not {master.name}"
        yield ReviewReason(WRONG_HOMEWORK_KEY, message)
        return
    if manifest.format != str(HANDOUT_FORMAT):
        message = f"its handout has format {make_printable(manifest.format)}"
        yield ReviewReason("format", f"{message}; this grader reads {HANDOUT_FORMAT}")
    if manifest.seed != master.seed:
        yield ReviewReason("course-key", "its handout was made with another course key")
    absent = master.points.keys() - manifest.question_names
    if not manifest.lists_all_questions:
        # A cell that the student deleted is no mismatch, if something else shows the question.
        absent -= {n for n, question in master.written.items() if question.prompt.strip() in text}
        absent -= set() if manifest.checks else master.questions.keys() - unmentioned
    unknown = manifest.question_names - master.points.keys()
    if absent or unknown:
        yield _describe_question_mismatch(sorted(absent), sorted(unknown))


def _describe_question_mismatch(absent: list[str], unknown: list[str]) -> ReviewReason:
    sides = {"its handout lacks": absent, "the master lacks": unknown}
    details = " and ".join(
        f"{side} {', '.join(names[:5])}" for side, names in sides.items() if names
    )
    key = QUESTIONS_KEY + compute_hash([absent, unknown])[:16]
    return ReviewReason(
        key, f"its questions differ from the master's: {make_printable(details)[:300]}"
    )
