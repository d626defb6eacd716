"""Read a table of predictors, and match new rows to the table that a model was fitted to."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .._typing import Array, Data
from ..errors import format_items
from .alignment import get_column_names, is_pandas
from .arrays import as_doubles, require_finite, reshape_to_matrix
from .coding import (
    ColumnCoding,
    format_indicator_remedy,
    get_codings,
    require_no_extra_indicator,
    require_same_coding,
    require_same_scale,
)

# A Gram matrix of this many columns takes 200 MB.
MAX_COLUMNS = 5_000


class Predictors(NamedTuple):
    """A table of shape (n, p), with the names and codings of its columns if it had them."""

    values: Array
    columns: list[str] | None
    codings: Mapping[str, ColumnCoding]

    @property
    def names(self) -> list[str]:
        """A name for each column, given or generated."""
        p = self.values.shape[1]
        return self.columns or (["x"] if p == 1 else [f"X[:, {j}]" for j in range(p)])


def read_predictors(X: Data, name: str = "X") -> Predictors:
    """Read a table of predictors. Missing values become NaN, and are left for the caller."""
    if type(X) is np.ndarray:
        return Predictors(reshape_to_matrix(as_doubles(X, name), name), None, {})
    columns = get_column_names(X)
    if columns is None and is_pandas(X) and X.name is not None:
        columns = [str(X.name)]
    if columns and len(set(columns)) < len(columns):
        repeated = [column for column, count in Counter(columns).items() if count > 1]
        raise ValueError(
            f"{name} has more than one column named {format_items(repeated)}. Rename or drop one."
        )
    return Predictors(reshape_to_matrix(as_doubles(X, name), name), columns, get_codings(X))


def require_column_limit(table: Array) -> None:
    """Raise ValueError if `table` has more than MAX_COLUMNS columns."""
    if table.shape[1] > MAX_COLUMNS:
        raise ValueError(
            f"X has {len(table):,} rows and {table.shape[1]:,} columns, and the limit is "
            f"{MAX_COLUMNS:,} columns. Each observation is a row: is X transposed?"
        )


def is_single_row(X: Data, columns: list[str] | None) -> bool:
    """Return whether X is a Series that holds one row of a table with these columns."""
    if not (columns and is_pandas(X) and X.ndim == 1):
        return False
    return len(columns) > 1 or columns[0] in X.index


def read_new_rows(X: Data, training: Predictors) -> Array:
    """Read the points at which to predict, matching columns by name where both sides have names.

    A flat sequence is many points if the model has one predictor, and otherwise one point.
    """
    p, columns = training.values.shape[1], training.columns
    codings = get_codings(X)
    if is_single_row(X, columns):
        X = dict(X.items())
    elif columns and is_pandas(X) and X.ndim == 1 and X.name is not None:
        X = {X.name: X}
    is_named = bool(columns) and get_column_names(X) is not None
    table = as_doubles(_select_columns(X, training, codings) if is_named else X, "X")
    if table.ndim < 2:
        table = table.reshape((-1, 1) if p == 1 else (1, -1))
    if table.ndim > 2 or table.shape[1] != p:
        raise ValueError(
            f"The model was fitted to {p} predictor(s), but X has shape {table.shape}. "
            "Give one row for each point, with the same columns and no column of ones."
        )
    require_finite(table, "X", columns)
    if is_named or codings:
        require_consistent_codings(training, Predictors(table, columns, codings))
    return table


def require_consistent_codings(training: Predictors, new: Predictors) -> None:
    """Raise ValueError if a column of `new` was coded differently from the same in `training`."""
    for j, name in enumerate(training.columns or [str(None)]):  # an unnamed Series has one record
        if name in training.codings and name in new.codings:
            require_same_coding(name, training.codings[name], new.codings[name])
        else:
            moments = (side.codings.get(name, ColumnCoding()).moments for side in (training, new))
            require_same_scale(name, training.values[:, j], new.values[:, j], *moments)


def _select_columns(X: Data, training: Predictors, codings: Mapping[str, ColumnCoding]) -> Data:
    expected, actual = training.names, get_column_names(X) or []
    if actual == expected and is_pandas(X):
        return X
    counts = Counter(actual)
    if missing := [name for name in expected if counts[name] != 1]:
        classes = training.codings.get(missing[0], ColumnCoding()).classes
        is_binary = np.isin(training.values[:, expected.index(missing[0])], (0, 1)).all()
        raise ValueError(
            f"X needs one column named each of {format_items(missing)}, but it has "
            f"{format_items(actual) or 'none'}."
            + (f" {format_indicator_remedy(classes)}" if classes or is_binary else "")
        )
    columns = {str(name): column for name, column in X.items()}
    if len(columns) > len(expected):
        recorded = training.codings.keys() & codings.keys()
        unrecorded = {name: column for name, column in columns.items() if name not in recorded}
        require_no_extra_indicator(unrecorded, set(expected))
    return {name: columns[name] if np.ndim(columns[name]) else [columns[name]] for name in expected}
