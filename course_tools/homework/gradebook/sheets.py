"""Read the marks sheets: marks.xlsx, and the assistants' copies beside it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from course_tools.homework import tables
from course_tools.homework.master import Master
from course_tools.homework.models import HomeworkError, format_points

MAIN_SHEET = "marks.xlsx"
# Formats that we cannot read are included, so that marks in one are refused and not ignored.
TABLE_SUFFIXES = (".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".xls", ".ods", ".numbers")
DECISIONS = ("accept", "ignore")
# The file's version, then the suffix that identifies the export. Format 1 has no suffix.
TOKEN_PATTERN = re.compile(r"(v1-[0-9a-f]{12})(-[0-9a-f]{8})?")


@dataclass
class SheetRow:
    path: Path
    worksheet: str
    number: int
    file_name: str
    version_cell: str
    # The normalised text of each editable column that the sheet has, empty cells included.
    cells: dict[str, str]
    # By question, the maximum in a mark typed as "1/2".
    denominators: dict[str, float] = field(default_factory=dict)

    @property
    def version(self) -> str:
        return "-".join(self.version_cell.split("-")[:2])

    @property
    def is_format_1(self) -> bool:
        return self.version_cell == self.version

    @property
    def token(self) -> str:
        return f"{self.version} {self.file_name}" if self.is_format_1 else self.version_cell

    def create_error(self, message: str) -> HomeworkError:
        return HomeworkError(f"{self.path}, row {self.number}: {message}")


@dataclass(frozen=True)
class Layout:
    """Where the marks are in one worksheet."""

    worksheet: str
    header_number: int
    headings: list[str]
    row_count: int


@dataclass
class Sheet:
    path: Path
    content: bytes
    layouts: list[Layout] = field(default_factory=list)
    rows: list[SheetRow] = field(default_factory=list)
    unknown_columns: set[str] = field(default_factory=set)


def list_editable_columns(master: Master) -> list[str]:
    return ["student_id", *master.written, "comment", "decision", *master.questions]


def list_columns(master: Master) -> list[str]:
    return ["file", *list_editable_columns(master), "version"]


def read_contents(output_directory: Path) -> dict[Path, bytes]:
    """Return the bytes of each sheet, with the main one first."""
    paths = sorted(output_directory.glob("[Mm]arks*.*"), key=lambda p: (p.name != MAIN_SHEET, p))
    return {
        path: tables.read_content(path) for path in paths if path.suffix.lower() in TABLE_SUFFIXES
    }


def parse_sheet(path: Path, content: bytes, master: Master) -> Sheet:
    sheet = Sheet(path, content)
    names = {tables.normalise_heading(name): name for name in list_columns(master)}
    for table in tables.read_tables(path, content):
        rows = table.rows
        headers = ([*map(tables.normalise_heading, row)] for row in rows)
        found = (
            (n, header) for n, header in enumerate(headers, 1) if {"file", "version"} <= {*header}
        )
        header_number, headings = next(found, (0, []))
        if not header_number:
            continue
        if repeated := [name for name in names if headings.count(name) > 1]:
            raise HomeworkError(f"{path} has two columns called {repeated[0]}.")
        sheet.layouts.append(Layout(table.name, header_number, headings, len(rows)))
        for number, texts in enumerate(rows[header_number:], header_number + 1):
            by_heading = dict(zip(headings, texts, strict=True))
            cells = {names[key]: text for key, text in by_heading.items() if key in names}
            file_name, version = normalize("NFC", cells.pop("file")), cells.pop("version").lower()
            # Skip a repeated header, an empty row, a note or a row of totals.
            if version != "version" and (version or (file_name and cells.get("student_id"))):
                sheet.unknown_columns |= {
                    k for k, text in by_heading.items() if text
                } - names.keys()
                sheet.rows.append(SheetRow(path, table.name, number, file_name, version, cells))
                _normalise_row(sheet.rows[-1], master)
    if not sheet.layouts:
        raise HomeworkError(
            f"{path} is named like a marks sheet, but lacks the file and version columns."
        )
    return sheet


def _normalise_row(row: SheetRow, master: Master) -> None:
    if not TOKEN_PATTERN.fullmatch(row.version_cell):
        raise row.create_error(f"{row.version_cell!r} is not a version that this grader wrote.")
    if not row.file_name:
        raise row.create_error("the file's name is missing.")
    for name, text in row.cells.items():
        if text == tables.UNCALCULATED:
            raise row.create_error(f"{name} is {tables.UNCALCULATED}.")
        text = ILLEGAL_CHARACTERS_RE.sub(" ", text.replace("_x000D_", "").replace("\r\n", "\n"))
        if name == "student_id":
            tables.refuse_rounded_ids(row.path, [text])
            text = tables.clean_id(text)
        elif name == "decision" and (text := text.lower()) and text not in DECISIONS:
            raise row.create_error(f"the decision must be accept or ignore, not {text!r}.")
        elif name in master.points and text:
            numerator, slash, denominator = text.partition("/")
            mark, maximum = tables.parse_number(numerator), tables.parse_number(denominator)
            if mark is None or (slash and maximum is None):
                limit = format_points(master.points[name])
                raise row.create_error(f"{name} must be from 0 to {limit}, not {text}.")
            if maximum is not None:
                row.denominators[name] = maximum
            text = format_points(mark)
        row.cells[name] = text
