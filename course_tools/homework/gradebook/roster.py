"""Read the students' IDs from a roster."""

import itertools
import re
from pathlib import Path

from course_tools.homework import tables
from course_tools.homework.models import HomeworkError

ID_HEADING_PATTERN = re.compile(
    r"(^|_)((student|user|net|login|sis|uni|campus|person)?ids?|number|no|login|username|e_?mail"
    r"|students?)(\W|_|$)"
)


class Roster:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._columns = [
            c for table in tables.read_tables(path) for c in zip(*table.rows, strict=True)
        ]
        if not any(map(any, self._columns)):
            raise HomeworkError(f"The roster {path} is empty.")

    def select_ids(self, typed_ids: set[str]) -> dict[str, str]:
        """Map normalised IDs to their spellings, in the column that has most of `typed_ids`."""
        column = max(self._columns, key=lambda c: len(typed_ids & {*map(tables.parse_id, set(c))}))
        matched = [cell for cell in column if tables.parse_id(cell) in typed_ids]
        tables.refuse_rounded_ids(self.path, column if matched else itertools.chain(*self._columns))
        if not matched:
            return {}
        # Titles and notes have spaces, or lack the digits that all the other IDs have.
        has_digits = all(re.search(r"\d", cell) for cell in matched)
        id_pattern = re.compile(r"\S*\d\S*" if has_digits else r"\S+")
        above = column[: column.index(matched[0])]
        headings = {c for c in above if ID_HEADING_PATTERN.search(tables.normalise_heading(c))}
        others = [cell for cell in column if id_pattern.fullmatch(cell) and cell not in headings]
        return {tables.parse_id(cell): cell for cell in others + matched}
