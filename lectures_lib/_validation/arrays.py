"""Convert array-like arguments to arrays of doubles."""

import datetime
import math
import numbers
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._typing import Array, Data
from ..errors import NonFiniteError
from .alignment import (
    get_column_names,
    get_last_axis_index,
    is_pandas,
    require_same_length,
    require_same_row_labels,
)

_TIME_TYPES = np.timedelta64, np.datetime64, datetime.timedelta, datetime.date
_MAX_EXACT_INTEGER = 2**53


def as_array(values: Data, name: str) -> Array:
    """Return `values` as finite doubles, of any shape."""
    array = as_doubles(values, name)
    if not is_finite(array):
        require_finite(array, name, get_column_names(values))
    return array


def as_vector(values: Data, name: str, min_length: int = 1) -> Array:
    """Return a sequence, or a single column, as finite doubles of shape (n,)."""
    vector = reshape_to_vector(as_array(values, name), name)
    if len(vector) < min_length:
        raise ValueError(f"{name} has {len(vector)} values, and this needs at least {min_length}.")
    return vector


def as_matrix(values: Data, name: str = "X") -> Array:
    """Return a table, or a single column, as finite doubles of shape (n, p)."""
    return reshape_to_matrix(as_array(values, name), name)


def reshape_to_vector(array: NDArray[Any], name: str) -> NDArray[Any]:
    """Return shape (n,) or (n, 1) as (n,), so that nothing is broadcast by accident."""
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must be one column of values, but it has shape {array.shape}.")
    return array


def reshape_to_matrix(array: Array, name: str) -> Array:
    """Return shape (n,) or (n, p) as (n, p)."""
    if array.ndim not in (1, 2) or len(array) == 0:
        raise ValueError(
            f"{name} must have a row for each observation and a column for each predictor, "
            f"but it has shape {array.shape}."
        )
    return array[:, None] if array.ndim == 1 else array


def sum_squares(array: Array) -> float:
    """Return the sum of the squared entries, in one pass and with no warning of overflow."""
    flat = array.ravel("K")
    return float(np.vdot(flat, flat))


def is_finite(array: Array) -> bool:
    """Return whether every entry is finite."""
    return math.isfinite(sum_squares(array)) or bool(np.isfinite(array).all())


def require_finite(array: Array, name: str, columns: Sequence[str] | None = None) -> None:
    """Raise NonFiniteError that names the first missing or infinite value, if there is one."""
    if is_finite(array):
        return
    position = tuple(np.argwhere(~np.isfinite(array))[0])
    problem = "a missing value (NaN)" if np.isnan(array[position]) else "an infinite value"
    raise NonFiniteError(
        f"{name} has {problem}{_format_position(position, columns)}. Correct it, or drop that "
        "row from all of the data; for a data frame, .dropna() drops the rows with missing values."
    )


def require_squarable(array: Array, name: str) -> Array:
    """Return `array` unless the squares of some column would overflow or underflow."""
    # One entry of moderate size clears a column, and the first rows usually have one.
    maybe_tiny = np.abs(array[:8]).max(axis=0, initial=0) < 1e-150
    sizes = np.abs(array[..., maybe_tiny]).max(axis=0, initial=0) if maybe_tiny.any() else 0
    if sum_squares(array) > 1e300 or np.any((sizes > 0) & (sizes < 1e-150)):
        raise NonFiniteError(
            f"{name} has a column so large or so small that double precision cannot hold its "
            "squares. Change its units (lesson 13)."
        )
    return array


def require_no_times(array: NDArray[Any], name: str) -> None:
    """Raise ValueError for dates or durations, whose unit a conversion to float would drop."""
    kind = array.dtype.kind
    if kind in "mM" or (kind == "O" and any(isinstance(v, _TIME_TYPES) for v in array.flat)):
        raise ValueError(
            f"{name} holds dates or durations. Convert them to numbers in a unit of your choice, "
            "such as days since the first."
        )


def as_doubles(values: Data, name: str) -> Array:
    """Return `values` as doubles, without a copy where possible. Missing values become NaN."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    if isinstance(values, Mapping):
        return _convert_mapping(values, name)
    if is_pandas(values) and values.ndim == 2:
        return _convert_frame(values, name)
    if isinstance(values, np.ndarray) and np.ma.isMaskedArray(values):
        return np.where(np.ma.getmaskarray(values), np.nan, as_doubles(values.data, name))
    if hasattr(type(values), "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Convert it with {name}.toarray().")
    if is_categorical(values):
        raise ValueError(f"{name} holds categories. Code them with ll.indicators (lesson 6).")
    get_last_axis_index(values, name)  # rows given as Series must have the same labels
    try:
        array = np.asarray(values.to_numpy() if is_pandas(values) else values)
    except ValueError:
        raise ValueError(f"The rows of {name} are not all of the same length.") from None
    require_no_times(array, name)
    if array.dtype.kind in "biuf":
        doubles = array.astype(float, copy=False)
    else:
        array = np.asarray(values, dtype=object)
        doubles = _convert_objects(array, name)
    if array.dtype.kind in "iuO" and array.size > 1:
        _require_precision_kept(array, doubles, name)
    return doubles


def is_categorical(values: Data) -> bool:
    """Return whether `values` has the categorical dtype of pandas."""
    return hasattr(getattr(values, "dtype", None), "categories")


def is_missing(value: object) -> bool:
    """Return whether `value` is None, NaN, or one of the missing values of pandas."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _convert_mapping(values: Mapping[Any, Data], name: str) -> Array:
    if not values:
        raise ValueError(f"{name} is empty.")
    columns = {f"{name}[{key!r}]": column for key, column in values.items()}
    vectors = {key: reshape_to_vector(as_doubles(columns[key], key), key) for key in columns}
    require_same_length(**{key: len(vector) for key, vector in vectors.items()})
    require_same_row_labels(**columns)
    return np.array(list(vectors.values())).T


def _convert_frame(frame: Any, name: str) -> Array:
    kinds = {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in set(frame.dtypes)}
    if kinds <= set("biuf"):
        doubles = frame.to_numpy(dtype=float)
        if kinds <= set("bf") or not _exceeds_exact_integers(doubles):
            return doubles
    # One column at a time, so that each is checked by its own dtype and named in an error.
    return np.array([as_doubles(column, f"{name}[{key!r}]") for key, column in frame.items()]).T


def _convert_objects(array: NDArray[Any], name: str) -> Array:
    doubles = np.empty(array.shape)
    for position, value in np.ndenumerate(array):
        if isinstance(value, numbers.Real | Decimal | np.bool_):
            doubles[position] = _convert_number(value)
        elif np.ndim(value) == 0 and is_missing(value):
            doubles[position] = np.nan
        else:
            raise ValueError(
                f"{name} must hold real numbers, but it has {value!r}{_format_position(position)}. "
                "Convert it to numbers, or code categories with ll.indicators (lesson 6)."
            )
    return doubles


def _convert_number(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf


def _exceeds_exact_integers(doubles: Array) -> bool:
    return not max(doubles.max(initial=0), -doubles.min(initial=0)) <= _MAX_EXACT_INTEGER


def _require_precision_kept(exact: NDArray[Any], doubles: Array, name: str) -> None:
    """Reject huge integers, such as times in nanoseconds, whose differences a double rounds."""
    if not _exceeds_exact_integers(doubles) or not is_finite(doubles):
        return
    rounding = np.abs(exact.astype(object) - np.frompyfunc(int, 1, 1)(doubles)).astype(float)
    if np.any((rounding >= 1) & (rounding > 1e-9 * np.ptp(doubles, axis=0))):
        raise ValueError(
            f"{name} holds integers so large that double precision rounds their differences. "
            "Subtract the smallest from them first (lesson 13)."
        )


def _format_position(position: tuple[int, ...], columns: Sequence[str] | None = None) -> str:
    if len(position) == 2:
        row, column = position
        return f" in row {row}, column {repr(columns[column]) if columns else column}"
    if len(position) == 1:
        return f" in row {position[0]}"
    return f" at {tuple(map(int, position))}" if position else ""
