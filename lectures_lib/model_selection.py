"""Cross-validation and loss functions (lesson 11)."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ._typing import Array, Data, Indices, Seed
from ._validation.alignment import (
    get_last_axis_index,
    is_pandas,
    require_paired,
    require_same_row_labels,
)
from ._validation.arrays import as_vector, is_categorical
from ._validation.labels import encode_labels
from ._validation.scalars import as_count, as_generator
from .errors import add_context, format_items

Model = Callable[[Any, Any], Any]
Loss = Callable[[Any, Any, Any], Array]


def squared_error(fit: Any, X: Data, y: Data) -> Array:
    """Return (y - prediction)² for each observation.

    Parameters
    ----------
    fit : object
        A fit with `predict`. The labels of a two-class classifier count as 0 and 1.
    X : array_like, shape (n, p)
        The points at which to predict.
    y : array_like, shape (n,)
        The response.

    Returns
    -------
    ndarray, shape (n,)
        The losses.

    Raises
    ------
    ValueError
        If the fit has over two classes, or X and y differ in length or row labels.

    Notes
    -----
    See lesson 11.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ols([0, 1, 2], [0, 3, 3])
    >>> print(ll.squared_error(fit, [0, 1], [0, 3]).round(4))
    [0.25 1.  ]
    """
    observed, predicted = _read_numeric_outcomes(fit, X, y)
    return (observed - predicted) ** 2


def misclassified(fit: Any, X: Data, y: Data) -> Array:
    """Return 1 where prediction ≠ y, and otherwise 0.

    Parameters
    ----------
    fit : object
        A classifier with `predict`.
    X : array_like, shape (n, p)
        The points at which to predict.
    y : array_like, shape (n,)
        The class labels: numbers, booleans or text.

    Returns
    -------
    ndarray, shape (n,)
        The losses. Their mean is the error rate.

    Raises
    ------
    ValueError
        If the fit is a regression, or y has a label that is not one of its classes.

    Notes
    -----
    See lesson 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.logistic([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"])
    >>> print(ll.misclassified(fit, [0, 1], ["no", "no"]))
    [0. 1.]
    """
    observed, predicted = _read_class_codes(fit, X, y)
    return (observed != predicted).astype(float)


def log_loss(fit: Any, X: Data, y: Data) -> Array:
    """Return -log p(yᵢ | xᵢ) for each observation.

    Parameters
    ----------
    fit : object
        A two-class fit with `log_odds` and `classes`.
    X : array_like, shape (n, p)
        The points at which to predict.
    y : array_like, shape (n,)
        The class labels: numbers, booleans or text.

    Returns
    -------
    ndarray, shape (n,)
        The losses.

    Raises
    ------
    ValueError
        If the fit has no log-odds, or y has a label that is not one of its classes.

    Notes
    -----
    See lesson 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.logistic([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"])
    >>> print(ll.log_loss(fit, [0, 1], ["no", "no"]).round(4))
    [0.4055 1.0986]
    """
    if not hasattr(fit, "log_odds"):
        raise ValueError(
            f"log_loss needs a classifier with log_odds, not a {type(fit).__name__}. "
            "Use ll.squared_error for a regression."
        )
    z, signs = fit.log_odds(X), 2 * encode_labels(y, "y", fit.classes)[1] - 1
    require_paired(X, y, len(z), len(signs))
    margins = signs * z
    return np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)


def k_folds(n: int, folds: int, *, rng: Seed) -> list[Indices]:
    """Split the row indices 0, ..., n - 1 at random into folds of nearly equal size.

    Parameters
    ----------
    n : int
        The number of rows.
    folds : int
        The number of folds, from 2 to n.
    rng : int or numpy.random.Generator
        A seed or a generator.

    Returns
    -------
    list of ndarray
        The row indices of each fold.

    Raises
    ------
    ValueError
        If `folds` is out of range, or `rng` is None.

    Notes
    -----
    See lesson 11.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> [len(fold) for fold in ll.k_folds(7, folds=3, rng=0)]
    [3, 2, 2]
    """
    n, folds = as_count(n, "n"), as_count(folds, "folds", minimum=2)
    if folds > n:
        raise ValueError(f"{n} rows cannot be split into {folds} folds (lesson 11).")
    return np.array_split(as_generator(rng).permutation(n), folds)


def cross_validate(
    model: Model,
    X: Data,
    y: Data,
    folds: int = 5,
    *,
    rng: Seed,
    loss: Loss | None = None,
) -> Array:
    """Return each observation's loss under the fit that left its fold out.

    Parameters
    ----------
    model : callable
        Takes X and y and returns a fit: `ols`, or ``lambda X, y: ll.ridge(X, y, 2.0)``.
    X : array_like, shape (n,) or (n, p)
        The predictors, with no column of ones: an array, lists, a data frame or a dictionary.
    y : array_like, shape (n,)
        The response or the labels.
    folds : int
        The number of folds. With n of them this is leave-one-out.
    rng : int or numpy.random.Generator
        A seed or a generator. Use one seed for all the models that you compare.
    loss : callable, optional
        Takes a fit, X and y, like `log_loss`. By default it is `squared_error` for a regression and
        `misclassified` for a classifier.

    Returns
    -------
    ndarray, shape (n,)
        The losses. Their mean is the cross-validation error.

    Raises
    ------
    ValueError
        If the model or the loss raises it. The message names the fold, counted from 0, unless the
        whole data are at fault.

    Notes
    -----
    See lesson 11.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.cross_validate(ll.ols, [0, 1, 2], [0, 3, 3], folds=3, rng=0).round(4))
    [9.   2.25 9.  ]
    """
    n, loss = _count_rows(X, y), loss or _compute_default_loss
    losses = np.empty(n)
    for fold, test in enumerate(k_folds(n, folds, rng=rng)):
        train = np.delete(np.arange(n), test)
        with _attribute_errors(fold, model, loss, X, y):
            fit = model(_take_rows(X, train), _take_rows(y, train))
            losses[test] = loss(fit, _take_rows(X, test), _take_rows(y, test))
    return losses


def _get_classes(fit: Any) -> Any:
    """Return the classes of one of our classifiers or of scikit-learn's, otherwise None."""
    return getattr(fit, "classes", getattr(fit, "classes_", None))


def _compute_default_loss(fit: Any, X: Data, y: Data) -> Array:
    return (squared_error if _get_classes(fit) is None else misclassified)(fit, X, y)


def _read_numeric_outcomes(fit: Any, X: Data, y: Data) -> tuple[Any, Any]:
    """Return y and the predictions as numbers. Two classes count as 0 and 1, whatever labels."""
    if (classes := _get_classes(fit)) is None:
        observed, predicted = as_vector(y, "y"), as_vector(fit.predict(X), "The prediction")
        require_paired(X, y, len(predicted), len(observed))
        return observed, predicted
    if len(classes) > 2:
        raise ValueError(
            f"The classes {format_items(classes)} have no distances to square. "
            "Use ll.misclassified."
        )
    observed, predicted = _read_class_codes(fit, X, y)
    return observed.astype(float), predicted


def _read_class_codes(fit: Any, X: Data, y: Data) -> tuple[Any, Any]:
    """Return y and the predictions as indices among the fit's classes."""
    if (classes := _get_classes(fit)) is None:
        if hasattr(fit, "residuals"):
            raise ValueError("misclassified needs a classifier. Use ll.squared_error here.")
        classes = _infer_classes(fit.predict(X), y)
    observed = encode_labels(y, "y", classes)[1]
    predicted = encode_labels(fit.predict(X), "The prediction", classes)[1]
    require_paired(X, y, len(predicted), len(observed))
    return observed, predicted


def _infer_classes(predicted: Data, y: Data) -> list[Any]:
    """Return the classes of a fit that lists none, if its predictions can be labels like y's."""
    labels = [*encode_labels(y, "y")[0], *encode_labels(predicted, "The prediction")[0]]
    if any(isinstance(label, float) and label % 1 for label in labels):
        raise ValueError("misclassified needs class labels, but y or the prediction has fractions.")
    return encode_labels(labels, "y with the prediction")[0]


@contextmanager
def _attribute_errors(fold: int, model: Model, loss: Loss, X: Data, y: Data) -> Iterator[None]:
    """Raise the error of the whole data if they have one, and otherwise name the fold."""
    try:
        yield
    except ValueError as fold_error:
        try:
            loss(model(X, y), X, y)
        except ValueError as data_error:
            raise data_error from None
        add_context(fold_error, f"With fold {fold} left out (all the data together can be fitted)")
        raise


def _count_rows(X: Data, y: Data) -> int:
    tables = {f"X[{key!r}]": X[key] for key in X} if isinstance(X, Mapping) else {"X": X}
    n = len(as_vector(y, "y") if np.asarray(y).dtype.kind == "f" else encode_labels(y, "y")[1])
    for table in tables.values():
        require_paired(table, y, len(table), n)
    require_same_row_labels(**tables)
    get_last_axis_index(X, "X")
    return n


def _take_rows(data: Data, rows: Indices) -> Data:
    if isinstance(data, Mapping):
        return {name: _take_rows(column, rows) for name, column in data.items()}
    if is_pandas(data) or is_categorical(data):
        return data.take(rows)
    return np.asanyarray(data).take(rows, axis=0)
