"""Check that inputs which are paired by position have the same lengths and labels."""

from collections.abc import Mapping
from typing import Any

from .._typing import Data
from ..errors import format_items


def is_pandas(values: Data) -> bool:
    """Return whether `values` is a Series or a DataFrame, without importing pandas."""
    return hasattr(values, "iloc")


def get_column_names(values: Data) -> list[str] | None:
    """Return the column names of a data frame or a dictionary, otherwise None."""
    columns = values if isinstance(values, Mapping) else getattr(values, "columns", None)
    return None if columns is None else [str(column) for column in columns]


def get_row_index(values: Data) -> Any:
    """Return the index of a pandas object, or of the first one in a dictionary, otherwise None."""
    columns = values.values() if isinstance(values, Mapping) else [values]
    return next((column.index for column in columns if is_pandas(column)), None)


def require_same_length(**lengths: int) -> None:
    """Raise ValueError unless the named inputs have equal row counts."""
    (first_name, first_length), *others = lengths.items()
    for name, length in others:
        if length != first_length:
            raise ValueError(
                f"{first_name} has {first_length} rows but {name} has {length}. "
                "Each needs one row for each observation."
            )


def require_same_index(indexes: Mapping[str, Any], axis_name: str = "row") -> None:
    """Raise ValueError if two pandas indexes differ. None stands for an unlabelled input."""
    labelled = [(name, index) for name, index in indexes.items() if index is not None]
    for name, index in labelled[1:]:
        first_name, first_index = labelled[0]
        if not index.equals(first_index):
            raise ValueError(
                f"{first_name} and {name} have different {axis_name} labels "
                f"({format_items(first_index[:5], 4)} against {format_items(index[:5], 4)}). "
                "Put them in the same order with .reindex(), or call .to_numpy() on one to pair "
                "them by position."
            )


def require_same_row_labels(**data: Data) -> None:
    """Raise ValueError if the named inputs would pair up differently by label and by position."""
    require_same_index({name: get_row_index(values) for name, values in data.items()})


def require_paired(X: Data, y: Data, X_row_count: int, y_row_count: int) -> None:
    """Raise ValueError unless X and y have the same row count and row labels."""
    if X_row_count != y_row_count:
        require_same_length(X=X_row_count, y=y_row_count)
    if get_row_index(y) is not None:
        require_same_row_labels(X=X, y=y)


def get_last_axis_index(values: Data, name: str) -> Any:
    """Return the labels along the last axis of a pandas object or a list of Series, or None."""
    if is_pandas(values):
        return values.axes[-1]
    if not (isinstance(values, list | tuple) and values and is_pandas(values[0])):
        return None
    indexes = {f"{name}[{i}]": row.axes[-1] for i, row in enumerate(values) if is_pandas(row)}
    require_same_index(indexes, "entry")
    return values[0].axes[-1]
