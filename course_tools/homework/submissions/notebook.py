"""Parse a submitted notebook: its IDs, its code with the saved outputs, and its written answers."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from course_tools.homework.handout import format as handout_format
from course_tools.homework.master import Master
from course_tools.homework.models import compute_hash
from course_tools.homework.submissions.collect import make_printable

MAX_CHARACTERS = 500_000
CELL_OVERHEAD = 100  # what each cell counts towards MAX_CHARACTERS
DATA_URI_PATTERN = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]+")
CODE_FENCE = "````"
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# Markdown, and the pictures that it links to as `attachment:NAME`.
Passage = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Cell:
    text: str
    is_code: bool = True
    is_from_handout: bool = False
    answer_name: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)
    # What the student's own kernel did, as saved in the file.
    was_run: bool = False
    execution_count: int | None = None
    error_type: str = ""
    error_message: str = ""
    printed_text: str = ""
    output_pictures: tuple[str, ...] = ()  # data URIs

    @property
    def short_text(self) -> str:
        """The text without the pictures that Colab embeds in it."""
        return self.text if self.is_code else DATA_URI_PATTERN.sub("(picture)", self.text)

    def list_pictures(self) -> list[str]:
        """Return the data URIs of the pictures in the text, the attachments and the outputs."""
        attached = map(convert_to_data_uri, self.attachments.values())
        return [*DATA_URI_PATTERN.findall(self.text), *attached, *self.output_pictures]


class SubmittedNotebook:
    """Raises ValueError, with the reason, if `content` is not a notebook or is over a limit."""

    def __init__(self, content: bytes) -> None:
        try:
            notebook = json.loads(content, strict=False)
            cells = notebook["cells"][: MAX_CHARACTERS // CELL_OVERHEAD + 1]
            self.cells = [_parse_cell(cell) for cell in cells]
            metadata = dict(notebook.get("metadata") or {})
            if sum(len(cell.short_text) + CELL_OVERHEAD for cell in self.cells) > MAX_CHARACTERS:
                raise OverflowError
            self.code_cells = [cell for cell in self.cells if cell.is_code]
            code = "\n".join(cell.text for cell in self.code_cells)
            prose = "\n".join(cell.short_text for cell in self.cells if not cell.is_code)
            homework = dict(metadata.get("homework") or {})
            self.manifest = handout_format.parse_manifest(homework, code, prose)
            self.python_version = str((metadata.get("language_info") or {}).get("version", ""))
        except OverflowError as error:
            raise ValueError(f"its cells hold more than {MAX_CHARACTERS:,} characters") from error
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise ValueError(f"invalid notebook JSON ({error})") from error
        self.typed_ids = [make_printable(text) for text in handout_format.parse_student_ids(code)]
        self.verdicts = handout_format.parse_verdicts([c.printed_text for c in self.code_cells])
        # Editing a notebook changes this; running or saving it does not.
        self.version = compute_version([[cell.text, cell.attachments] for cell in self.cells])

    def find_answers(self, master: Master) -> dict[str, list[Passage]]:
        """Return each written answer: its own cell, and any cells added after it or its prompt."""
        given_texts = {cell.source.strip() for cell in master.cells}
        prompts = {name: question.prompt.strip() for name, question in master.written.items()}
        answers: dict[str, list[Passage]] = defaultdict(list)
        current = ""
        for cell in self.cells:
            text = cell.text.strip()
            prompted = next((name for name in prompts if text.startswith(prompts[name])), "")
            if heading := handout_format.ANSWER_HEADING_PATTERN.search(text):
                current = heading[1]
            elif prompted:
                current = prompted
            elif cell.answer_name or cell.is_from_handout or text in given_texts:
                current = cell.answer_name
            text = handout_format.ANSWER_HEADING_PATTERN.sub(
                "", text.removeprefix(prompts.get(prompted, ""))
            )
            text = text.replace(handout_format.ANSWER_HELP, "")
            text = text.replace(handout_format.ANSWER_PLACEHOLDER, "").strip()
            if current and text:
                passage = f"{CODE_FENCE}\n{text}\n{CODE_FENCE}" if cell.is_code else text
                answers[current].append((passage, cell.attachments))
                answers[current] += [(f"![]({uri})", {}) for uri in cell.output_pictures]
        return {name: answers[name] for name in master.written}


def compute_version(content: Any) -> str:
    """Identify one version of a file. Stored marks refer to it, so the algorithm is fixed."""
    return f"v1-{compute_hash(content)[:12]}"


def convert_to_data_uri(bundle: Any) -> str:
    """Return the picture in a MIME bundle, or "" if it has none that a page may show."""
    for mime_type in PICTURE_TYPES:
        if isinstance(bundle, dict) and (data := bundle.get(mime_type)):
            text = "".join(map(str, data)) if isinstance(data, list) else str(data)
            return f"data:{mime_type};base64,{''.join(text.split())}"
    return ""


def _join_lines(lines: Any) -> str:
    return "".join(lines or "").encode(errors="replace").decode().replace("\r\n", "\n")


def _parse_cell(cell: dict[str, Any]) -> Cell:
    metadata = cell.get("metadata") or {}
    outputs = [output for output in cell.get("outputs") or [] if isinstance(output, dict)]
    error = next((output for output in outputs if output.get("output_type") == "error"), {})
    count = cell.get("execution_count")
    bundles = [output.get("data") or {} for output in outputs]
    html = "".join(_join_lines(bundle.get("text/html")) for bundle in bundles)
    pictures = list(filter(None, map(convert_to_data_uri, bundles)))
    return Cell(
        text=_join_lines(cell.get("source")),
        is_code=cell["cell_type"] == "code",
        # Colab moves the ID into the metadata.
        is_from_handout=any(
            handout_format.CELL_ID_PATTERN.fullmatch(str(fields.get("id")))
            for fields in (cell, metadata)
        ),
        answer_name=str(metadata.get("answer", "")),
        attachments=dict(cell.get("attachments") or {}),
        # Colab also clears the execution counts of an earlier session.
        was_run=bool(count or outputs or "executionInfo" in metadata),
        execution_count=count if isinstance(count, int) else None,
        error_type=str(error.get("ename", "")),
        error_message=str(error.get("evalue", "")),
        printed_text="".join(_join_lines(output.get("text")) for output in outputs),
        output_pictures=(
            *pictures,
            # `show` sends its figure both as a picture and as HTML.
            *(uri for uri in DATA_URI_PATTERN.findall(html) if uri not in pictures),
        ),
    )
