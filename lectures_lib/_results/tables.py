"""Show a result as a table, as text and as HTML."""

from html import escape
from typing import NamedTuple

from .._typing import Array


class Table(NamedTuple):
    """A title, a name for each row, columns of numbers under their headings, and a last line."""

    title: str
    names: list[str]
    columns: dict[str, Array]
    summary: str

    def format_cells(self) -> list[list[str]]:
        """Return the headings, and then each row."""
        formats = {"t": format_decimals, "z": format_decimals, "p-value": format_p_value}
        columns = (
            map(formats.get(heading, format_significant), values)
            for heading, values in self.columns.items()
        )
        body = zip(self.names, *columns, strict=True)
        return [["", *self.columns], *map(list, body)]


class Tabulated:
    """A result that displays as the table that its `_build_table` method returns."""

    def _build_table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        table = self._build_table()
        cells = table.format_cells()
        first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
        lines = [
            "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells
        ]
        return "\n".join([table.title, *lines, table.summary])

    def _repr_html_(self) -> str:
        table = self._build_table()
        headings, *body = ([escape(cell) for cell in row] for row in table.format_cells())
        head = "".join(f'<th scope="col">{heading}</th>' for heading in headings[1:])
        rows = "".join(
            f'<tr><th scope="row">{name}</th><td>{"</td><td>".join(values)}</td></tr>'
            for name, *values in body
        )
        # The classes keep MathJax from reading a dollar sign in a column's name as mathematics.
        return (
            f'<div class="fit tex2jax_ignore mathjax_ignore"><p>{escape(table.title)}</p>'
            f'<table class="dataframe"><thead><tr><td></td>{head}</tr></thead>'
            f"<tbody>{rows}</tbody></table><p>{escape(table.summary)}</p></div>"
        )


def format_significant(value: float, digits: int = 4) -> str:
    """Round to a few significant figures, which are the same on every machine."""
    if 10**digits <= abs(rounded := float(f"{value:.{digits}g}")) < 1e9:
        return f"{rounded:.0f}"
    return f"{value + 0.0:.{digits}g}"


def format_decimals(value: float, digits: int = 2) -> str:
    """Round to a few decimal places, with no minus sign on a zero."""
    return f"{value:z.{digits}f}" if abs(value) < 1e6 else format_significant(value)


def format_p_value(value: float) -> str:
    """Round a p-value. Below 0.001 the digits depend on the model's tails, so none are shown."""
    return "<0.001" if value < 0.001 else f"{value:.3f}"
