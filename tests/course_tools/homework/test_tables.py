"""The limits on a table, and text that stays text."""

import openpyxl
import pytest

from course_tools.homework import tables
from course_tools.homework.models import HomeworkError


def read_rows(workbook, path):
    workbook.save(path)
    return tables.read_tables(path)[0].rows


def test_only_filled_cells_count_towards_the_limit(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["B3"] = "s1"
    workbook.active["A60000"].number_format = "@"
    assert read_rows(workbook, tmp_path / "a.xlsx") == [["", ""], ["", ""], ["", "s1"]]
    workbook.active["A60000"] = "s2"
    with pytest.raises(HomeworkError, match="more than 50,000 rows"):
        read_rows(workbook, tmp_path / "a.xlsx")


@pytest.mark.parametrize("value", [7, "s1"])
@pytest.mark.parametrize("extra_cell", ["A4", "C1"])
def test_an_oversized_sheet_is_refused_before_it_is_parsed(
    tmp_path, monkeypatch, value, extra_cell
):
    monkeypatch.setattr(tables, "MAX_ROWS", 3)
    monkeypatch.setattr(tables, "MAX_COLUMNS", 2)
    workbook = openpyxl.Workbook()
    for _ in range(3):
        workbook.active.append([value, value])
    assert read_rows(workbook, tmp_path / "a.xlsx") == [[str(value)] * 2] * 3
    workbook.active[extra_cell] = value
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(HomeworkError, match="more than 3 rows or 2 columns"):
        read_rows(workbook, tmp_path / "a.xlsx")


def test_only_text_that_would_run_as_a_formula_is_escaped():
    texts = ["=1+1", " @x", "-x", "-", "-1.5", "a=b"]
    assert list(map(tables.escape_formula, texts)) == ["'=1+1", "' @x", "'-x", "-", "-1.5", "a=b"]
