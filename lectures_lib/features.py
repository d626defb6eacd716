"""Columns for a design matrix (lesson 6)."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._typing import Array, Data
from ._validation.alignment import (
    get_column_names,
    get_row_index,
    is_pandas,
    require_same_length,
    require_same_row_labels,
)
from ._validation.arrays import (
    as_array,
    as_doubles,
    as_vector,
    is_finite,
    require_finite,
    reshape_to_matrix,
)
from ._validation.coding import ColumnCoding, get_codings, record_codings
from ._validation.labels import encode_labels
from ._validation.predictors import (
    MAX_COLUMNS,
    Predictors,
    is_single_row,
    read_new_rows,
    read_predictors,
)
from ._validation.scalars import as_count
from .errors import NonFiniteError, format_items
from .precision import column_norms


def design_matrix(*columns: Data) -> Array:
    """Return X = [1, x₁, ..., xₚ], a column of ones followed by the given columns.

    Parameters
    ----------
    *columns : array_like, shape (n,) or (n, m)
        Columns, or tables of columns.

    Returns
    -------
    ndarray, shape (n, p + 1)
        The matrix that the `textbook` formulas take. `ols`, `ridge` and `logistic` add the ones
        themselves.

    Raises
    ------
    ValueError
        If a value is missing, or the arguments differ in length or row labels.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.design_matrix([2, 3], [5, 7])
    array([[1., 2., 5.],
           [1., 3., 7.]])
    """
    tables = _read_tables(columns)
    ones = np.ones(len(tables[0]))
    return np.column_stack([ones, *tables])


def polynomial(x: Data, degree: int) -> Array:
    """Return the columns x, x², ..., x^degree.

    Parameters
    ----------
    x : array_like, shape (n,)
        The predictor.
    degree : int
        The highest power. Degree 0 gives no columns.

    Returns
    -------
    ndarray, shape (n, degree)
        The powers.

    Raises
    ------
    ValueError
        If x has a missing value, or a power is outside the range of doubles.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.polynomial([2, 3], degree=3)
    array([[ 2.,  4.,  8.],
           [ 3.,  9., 27.]])
    """
    x, degree = as_vector(x, "x"), as_count(degree, "degree", minimum=0)
    if degree > MAX_COLUMNS:
        raise ValueError(f"degree can be at most {MAX_COLUMNS:,}, not {degree:,}.")
    powers = np.empty((degree, len(x)))
    with np.errstate(over="ignore"):
        for j in range(degree):
            np.multiply(powers[j - 1] if j else 1, x, out=powers[j])
    if degree and x.any() and not 1e-300 < max(powers[-1].max(), -powers[-1].min()) < np.inf:
        raise _create_range_error(f"x to the power {degree}")
    return powers.T


def indicators(
    labels: Data,
    classes: Data = None,
    drop_first: bool = True,
) -> Any:
    """Return a column for each class c, which is 1 where the label is c and otherwise 0.

    Parameters
    ----------
    labels : array_like, shape (n,)
        The class labels: numbers, booleans or text.
    classes : sequence, optional
        All K classes, in order. By default, a Categorical's levels or else the sorted labels. Give
        the training data's classes when coding new data.
    drop_first : bool
        Whether to leave out the first class, which the intercept then stands for.

    Returns
    -------
    pandas.DataFrame, shape (n, K - 1) or (n, K)
        Columns named after the classes. The frame records all K, so that a fit can reject new data
        with other classes.

    Raises
    ------
    ValueError
        If a label is missing or is not in `classes`, or there are over 5,000 classes.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.indicators(["b", "a", "c"])
         b    c
    0  1.0  0.0
    1  0.0  0.0
    2  0.0  1.0
    >>> ll.indicators(["c"], classes=["a", "b", "c"])
         b    c
    0  0.0  1.0
    """
    import pandas as pd

    classes, codes = encode_labels(labels, "labels", classes, keep_unobserved=True)
    if len(classes) > MAX_COLUMNS:
        raise ValueError(
            f"labels has {len(classes):,} classes, and the limit is {MAX_COLUMNS:,}. "
            "Is it a measurement or an identifier, rather than a category?"
        )
    one_hot = np.zeros((len(codes), len(classes)))
    one_hot[np.arange(len(codes)), codes] = 1
    first = 1 if drop_first else 0
    table = pd.DataFrame(one_hot[:, first:], get_row_index(labels), classes[first:], copy=False)
    record_codings(table, dict.fromkeys(map(str, table.columns), ColumnCoding(tuple(classes))))
    return table


def interaction(first: Data, second: Data) -> Array:
    """Return the product of every column of `first` with every column of `second`.

    Parameters
    ----------
    first : array_like, shape (n,) or (n, p)
        The first factors.
    second : array_like, shape (n,) or (n, q)
        The second factors.

    Returns
    -------
    ndarray, shape (n, p · q)
        The products, with the columns of `second` varying fastest.

    Raises
    ------
    ValueError
        If a value is missing, or the arguments differ in length or row labels.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.interaction([2, 3], [[1, 0], [0, 1]])
    array([[2., 0.],
           [0., 3.]])
    """
    A, B = _read_tables((first, second), as_doubles)
    with np.errstate(all="ignore"):
        products = (A[:, :, None] * B[:, None, :]).reshape(len(A), -1)
    if not is_finite(products):
        _read_tables((first, second))  # names a missing value, if that is the cause
        raise _create_range_error("A product of first and second")
    return products


def standardise(X: Data, like: Data = None) -> Any:
    """Return (x - mean) / sd for each column, where sd has the divisor n.

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The columns.
    like : array_like, shape (m,) or (m, p), optional
        The table whose means and sds to use. For test data, give the training data.

    Returns
    -------
    ndarray, pandas object or dict
        The type and shape of X. A pandas object keeps its labels and records the means and sds, so
        that a fit can reject new data that were scaled differently.

    Raises
    ------
    ValueError
        If a value is missing, a column is constant, or the columns of X and `like` differ.

    Notes
    -----
    See lessons 7 and 12.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.standardise([10, 30])
    array([-1.,  1.])
    >>> ll.standardise([40], like=[10, 30])
    array([2.])
    """
    name = "X" if like is None else "like"
    reference = read_predictors(X if like is None else like, name)
    require_finite(reference.values, name, reference.columns)
    with np.errstate(all="ignore"):
        mean = np.mean(reference.values, axis=0)
        centred = reference.values - mean
        sd = column_norms(centred) / np.sqrt(len(centred))
        _require_varying(reference, mean, sd)
        scores = centred if like is None else read_new_rows(X, reference) - mean
        scores /= sd
    if not is_finite(sd) or (like is not None and not is_finite(scores)):
        raise _create_range_error("A standardised value")
    result = _restore_container(scores, X, like, reference.columns)
    if is_pandas(result):
        names = reference.columns or get_column_names(X) or [str(X.name)]
        previous, unrecorded = get_codings(X), ColumnCoding()
        codings = {
            name: previous.get(name, unrecorded)._replace(moments=tuple(moments))
            for name, *moments in zip(names, mean.tolist(), sd.tolist(), strict=False)
        }
        record_codings(result, codings)
    return result


def _require_varying(reference: Predictors, mean: Array, sd: Array) -> None:
    # Rounding in the mean gives a constant column a small sd, so look at the values of those.
    suspects = np.flatnonzero(sd <= 1e-6 * np.abs(mean))
    values = reference.values[:, suspects]
    constant = suspects[np.ptp(values, axis=0) <= 2 * np.spacing(np.abs(values).max(axis=0))]
    if len(constant):
        names = [reference.columns[j] if reference.columns else int(j) for j in constant]
        raise ValueError(
            f"Column {format_items(names)} is constant, so it cannot be standardised. Leave it "
            "out; a column of ones is added afterwards, by ll.design_matrix (lesson 7)."
        )


def _restore_container(table: Array, X: Data, like: Data, columns: list[str] | None) -> Any:
    """Give `table` the type and labels of X. Its columns are in the order of `columns`."""
    if not (isinstance(X, Mapping) or is_pandas(X)):
        return table.reshape(np.shape(X))
    is_row = like is not None and is_single_row(X, columns)
    if is_pandas(X) and X.ndim == 1 and not is_row:
        return type(X)(table.ravel(), X.index, name=X.name, copy=False)
    labels_by_name = {str(label): label for label in X.keys()}  # noqa: SIM118 (a Series iterates values)
    labels = [labels_by_name[name] for name in columns or labels_by_name]
    if isinstance(X, Mapping):
        return dict(zip(labels, table.T, strict=True))
    if is_row:
        return type(X)(table.ravel(), labels, name=X.name)
    return type(X)(table, X.index, X.columns if like is None else labels, copy=False)


def _read_tables(
    columns: tuple[Data, ...], convert: Callable[[Data, str], Array] = as_array
) -> list[Array]:
    if not columns:
        raise ValueError("Give at least one column.")
    given = {f"argument {number}": column for number, column in enumerate(columns, 1)}
    tables = {name: reshape_to_matrix(convert(given[name], name), name) for name in given}
    require_same_length(**{name: len(table) for name, table in tables.items()})
    require_same_row_labels(**given)
    return list(tables.values())


def _create_range_error(subject: str) -> NonFiniteError:
    return NonFiniteError(
        f"{subject} is too large or too small for double precision. Change the units (lesson 13)."
    )
