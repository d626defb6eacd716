"""Keep the calculated values of a workbook's formulas, which openpyxl discards when it saves."""

import functools
import io
import re
import zipfile
from datetime import date, time, timedelta
from typing import Any
from xml.sax.saxutils import escape

import openpyxl
from openpyxl.utils.datetime import to_excel

# A formula cell as openpyxl writes it: its coordinate, other attributes, formula and empty value.
FORMULA_CELL_PATTERN = re.compile(
    r'<c r="(\w+)"([^>]*)>(<f[^>]*?/>|<f[^>]*>[^<]*</f>)<v(?: ?/>|></v>)'
)


def copy_formula_values(original: bytes, saved: bytes) -> bytes:
    """Return `saved`, in which no cell has moved, with the formula values of `original`."""
    with zipfile.ZipFile(io.BytesIO(saved)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if not any(b"</f>" in content for content in members.values()):
        return saved
    worksheets = openpyxl.load_workbook(io.BytesIO(original), data_only=True).worksheets
    for number, worksheet in enumerate(worksheets, 1):
        name = f"xl/worksheets/sheet{number}.xml"
        insert_value = functools.partial(_insert_value, worksheet)
        members[name] = FORMULA_CELL_PATTERN.sub(insert_value, members[name].decode()).encode()
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def _insert_value(worksheet: Any, match: re.Match[str]) -> str:
    coordinate, attributes, formula = match.groups()
    cell = worksheet[coordinate]
    value, value_type = cell.value, {"s": "str", "d": "n"}.get(cell.data_type, cell.data_type)
    if value is None and value_type == "n":
        return match[0]
    if isinstance(value, date | time | timedelta):
        value = to_excel(value, worksheet.parent.epoch)
    text = "" if value is None else escape(str(int(value) if isinstance(value, bool) else value))
    attributes = re.sub(r' t="\w+"', "", attributes)
    return f'<c r="{coordinate}"{attributes} t="{value_type}">{formula}<v>{text}</v>'
