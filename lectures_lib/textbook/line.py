"""Fitting a straight line to one predictor (lesson 5)."""

import numpy as np

from .._typing import Array
from .._validation.decorators import checked
from .._validation.types import (
    Vector,
)
from ..errors import RankDeficientError


@checked
def slope_through_origin(x: Vector, y: Vector) -> float:
    """Return the least-squares slope of a line through the origin, Σxᵢyᵢ / Σxᵢ².

    Parameters
    ----------
    x : array_like, shape (n,)
        The predictor.
    y : array_like, shape (n,)
        The response.

    Returns
    -------
    float
        The slope.

    Raises
    ------
    NonFiniteError
        If every x is 0.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 5.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.slope_through_origin([1, 2], [3, 1])
    1.0
    """
    return float(np.sum(x * y) / np.sum(x**2))


@checked
def line_with_intercept(x: Vector, y: Vector) -> tuple[float, float]:
    """Return the least-squares line, with slope Σ(xᵢ - x̄)(yᵢ - ȳ) / Σ(xᵢ - x̄)² through (x̄, ȳ).

    Parameters
    ----------
    x : array_like, shape (n,)
        The predictor.
    y : array_like, shape (n,)
        The response.

    Returns
    -------
    intercept, slope : float
        The coefficients of the line.

    Raises
    ------
    RankDeficientError
        If all the values of x are equal.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 5.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.line_with_intercept([0, 1, 2], [0, 3, 3])
    (0.5, 1.5)
    """
    _require_two_values(x)
    x_bar, y_bar = np.mean(x), np.mean(y)
    slope = np.sum((x - x_bar) * (y - y_bar)) / np.sum((x - x_bar) ** 2)
    intercept = y_bar - slope * x_bar
    return float(intercept), float(slope)


def _require_two_values(x: Array) -> None:
    if np.ptp(x) <= 2 * np.spacing(np.abs(x).max()):
        raise RankDeficientError(
            "All the values of x are equal, so every slope fits equally well (lesson 5)."
        )
