"""Read tables as people save them, and write CSV in which text stays text."""

import csv
import fnmatch
import io
import itertools
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import openpyxl
from bs4.dammit import UnicodeDammit

from course_tools.homework.models import HomeworkError
from lectures_lib.homework.student import normalise_id

MAX_MB, MAX_ROWS, MAX_COLUMNS = 50, 50_000, 1000
# In a worksheet's XML, the end of a cell that has a value.
FILLED_CELL_PATTERN = re.compile(rb"</(?:v|t></is)></c>(?<!></v></c>)")
SEPARATORS = ",;\t|"
# Latin-1 decodes any bytes, so a file in any one-byte encoding can be written back unchanged.
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
# The text of a formula cell that no spreadsheet has calculated since the file was last written.
UNCALCULATED = "a formula with no stored value (open the file in a spreadsheet and save it)"


@dataclass(frozen=True)
class Table:
    """A worksheet, named by its title, or a text file as split by the separator `name`."""

    name: str
    raw_rows: list[list[str]]
    encoding: str = "utf-8"

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.strip() for cell in row] for row in self.raw_rows]


def read_content(path: Path) -> bytes:
    if path.stat().st_size > MAX_MB * 2**20:
        raise HomeworkError(f"{path} is larger than {MAX_MB} MB.")
    return path.read_bytes()


def read_tables(path: Path, content: bytes | None = None) -> list[Table]:
    """Return every reading of the file. The caller selects the one with the expected columns."""
    content = read_content(path) if content is None else content
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            return _parse_workbook(content)
        decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
        text, encoding = decoded.unicode_markup, decoded.original_encoding or "utf-8"
        if text is None or "\0" in text:
            raise ValueError("it is not text")
        if decoded.detector.sniffed_encoding:  # a byte-order mark
            encoding = "utf-8-sig" if encoding == "utf-8" else "utf-8"
        return [Table(sep, _pad_rows(_split_text(text, sep)), encoding) for sep in SEPARATORS]
    except Exception as error:  # openpyxl raises many types
        raise HomeworkError(f"Cannot read {path} as .xlsx or .csv: {error}") from error


def _split_text(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _parse_workbook(content: bytes) -> list[Table]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > 4 * MAX_MB * 2**20:
            raise ValueError(f"it unpacks to more than {4 * MAX_MB} MB")
        # openpyxl would take many seconds to reach a limit.
        for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
            rows = archive.read(name).split(b"</row>")
            widths = (len(FILLED_CELL_PATTERN.findall(row)) for row in rows)
            for row_count, width in enumerate(filter(None, widths), 1):
                _check_size(row_count, width)
    # Streamed, so that a sheet over the limits is refused before it fills the memory.
    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
        for data_only in (True, False)
    )
    return [
        Table(sheet.title, _pad_rows(_iter_rows(sheet, formulas[sheet.title])))
        for sheet in values.worksheets
    ]


def _iter_rows(values: Any, formulas: Any) -> Iterator[list[Any]]:
    """Stop at the last filled cell: formatting a column can make a sheet a million rows long."""
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs state them wrongly
    blank_count = 0
    for value_row, formula_row in zip(values.rows, formulas.rows, strict=True):
        filled = {
            index: _get_value(cell)
            for index, (cell, source) in enumerate(zip(value_row, formula_row, strict=True))
            if cell.value is not None or (source.data_type == "f" and cell.data_type == "n")
        }
        if filled:
            yield from itertools.repeat([], blank_count)
            yield [filled.get(index, "") for index in range(max(filled) + 1)]
        blank_count = 0 if filled else blank_count + 1


def _get_value(cell: Any) -> Any:
    if isinstance(cell.value, int | float) and cell.has_style and cell.number_format.endswith("%"):
        return f"{100 * cell.value:g}%"  # as typed: 50% is not half a point
    return UNCALCULATED if cell.value is None else cell.value


def _pad_rows(rows: Iterable[list[Any]]) -> list[list[str]]:
    texts: list[list[str]] = []
    for row in rows:
        _check_size(len(texts) + 1, len(row))
        texts.append([f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row])
    width = max(map(len, texts), default=0)
    return [row + [""] * (width - len(row)) for row in texts]


def _check_size(row_count: int, column_count: int) -> None:
    if row_count > MAX_ROWS or column_count > MAX_COLUMNS:
        raise ValueError(f"it has more than {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns")


def normalise_heading(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", normalize("NFKC", text).strip().casefold())


def parse_number(text: str) -> float | None:
    """Parse a non-negative number with a decimal point or a decimal comma."""
    text = normalize("NFKC", text).strip().removeprefix("'").replace(",", ".")
    return float(text) if re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([Ee][+-]\d+)?", text) else None


def clean_id(text: str) -> str:
    """Remove the quoting, thousands separators and decimals that a spreadsheet adds to an ID."""
    text = re.sub(r'^\'|^="(.*)"$', r"\1", text.strip())
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.0+)?|\d+\.0+", text):
        return text.partition(".")[0].replace(",", "")
    return text


def parse_id(text: str) -> str:
    return normalise_id(clean_id(text))


def refuse_rounded_ids(path: Path, cells: Iterable[str]) -> None:
    for cell in cells:
        if re.fullmatch(r"\d[.,]\d+[Ee]\+\d+", cell.strip()):
            raise HomeworkError(
                f"{path}: a spreadsheet has rounded an ID to {cell}. Save the IDs as text."
            )


def escape_formula(text: str) -> str:
    """Prefix an apostrophe to text that a spreadsheet would run as a formula."""
    return re.sub(r"^(?=\s*[=+@-].)(?!-[\d.,]+$)", "'", text, flags=re.DOTALL)


def format_csv(rows: Iterable[Iterable[str]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()
