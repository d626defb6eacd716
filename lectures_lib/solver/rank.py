"""Detect linearly dependent columns from the triangular factor, and name them (lesson 6)."""

import math

import numpy as np

from .._typing import Array
from ..design import Design
from ..errors import NonFiniteError, RankDeficientError, format_items
from ..precision import EPSILON, column_norms


def require_full_rank(Z: Design, R: Array) -> None:
    """Raise RankDeficientError if a combination of columns is zero, to within their rounding."""
    if len(R) < Z.k:
        raise RankDeficientError(
            f"There are {Z.k} coefficients to find but only {Z.n} rows, so many fits are equally "
            "good (lesson 6). Use fewer columns, or a penalty (lesson 12)."
        )
    # On columns with repeated values the rounding in QR itself grows to about 3√n · EPSILON.
    qr_error = EPSILON * (50 * math.sqrt(Z.k) + 20 * math.sqrt(Z.n))
    rounding = EPSILON * np.abs(Z.get_offsets() * R[0, 0]) + qr_error * column_norms(R)
    if not np.isfinite(rounding).all():
        raise create_range_error()
    rounding[rounding == 0] = 1
    _, d, Vt = np.linalg.svd(R / rounding)
    if d[-1] < 1:
        message = _describe_dependence(Z, Vt[d < 1], rounding)
        if any(coding.classes for coding in Z.predictors.codings.values()):
            message += (
                " Every class must occur: for a Categorical, call .cat.remove_unused_categories() "
                "before ll.indicators."
            )
        raise RankDeficientError(message)


def create_range_error() -> NonFiniteError:
    """Return the error for a problem whose solution is outside the range of doubles."""
    return NonFiniteError(
        "The data, or the coefficients that fit them, are too large or too small for double "
        "precision. Change the units of X or y (lesson 13)."
    )


def _describe_dependence(Z: Design, null_space: Array, rounding: Array) -> str:
    involved = column_norms(null_space) > 1e-6
    if Z.intercept:
        # Centring hid the part that the column of ones plays, so undo it.
        combinations = (null_space * involved / rounding).T
        sizes = np.abs(combinations[0]) + np.abs(Z.centre) @ np.abs(combinations[1:])
        involved[0] = (np.abs(Z.uncentre(combinations)[0]) > 1e-6 * sizes).any()
    names = [name for name, used in zip(Z.names, involved, strict=True) if used]
    if len(names) == 1:
        return f"The column {names[0]!r} is all zeros, so it has no slope (lesson 6). Drop it."
    advice = "Drop one of them, or use a penalty (lesson 12)."
    if Z.intercept and involved[0]:
        advice = (
            "The intercept is added for you, so leave out any constant column, and one "
            "indicator from each full set."
        )
    return (
        f"The columns {format_items(names)} are linearly dependent, so their coefficients are not "
        f"determined (lesson 6). {advice}"
    )
