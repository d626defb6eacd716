"""Test whether a hyperplane separates two classes (lesson 15)."""

import numpy as np

from .._typing import Array
from ..design import Design
from ..errors import SeparationError

_BATCH_SIZE = 500


def require_overlap(Z: Design, signs: Array, margins: Array) -> None:
    """Raise SeparationError if the current margins, or those of any other fit, separate."""
    if margins.min() > 1e-6 or is_separated(Z, signs):
        raise SeparationError(
            "The classes are separated: some linear function of the predictors never points to "
            "the wrong class. The likelihood keeps rising as the coefficients grow, so there is "
            "no maximum likelihood estimate (lesson 15). Pass a penalty, such as penalty=1.0."
        )


def is_separated(Z: Design, signs: Array) -> bool:
    """Look for a direction d with every margin sᵢzᵢᵀd at least 0, and some margin above 0.

    This is a linear programme. Few of its constraints matter, so it starts with some of the rows
    and adds those that its solution violates.
    """
    from scipy.optimize import linprog

    A = _equilibrate(Z.rows(Z.X)) * signs[:, None]
    total = A.sum(axis=0)
    used = np.zeros(Z.n, dtype=bool)
    used[:: 1 + Z.n // _BATCH_SIZE] = True
    while True:
        # The factor makes the programme's own tolerance as fine as the one used below.
        solution = linprog(-total, A_ub=-1e4 * A[used], b_ub=np.zeros(used.sum()), bounds=(-1, 1))
        if solution.x is None:
            return False
        margins = A @ solution.x
        violated = np.flatnonzero((margins < -1e-12) & ~used)
        if len(violated) == 0:
            return bool(margins.min() >= -1e-12 and margins.max() > 1e-7)
        used[violated[np.argsort(margins[violated])[:_BATCH_SIZE]]] = True


def _equilibrate(A: Array) -> Array:
    """Scale columns and rows to one size. That changes no margin's sign."""
    for column in A.T:
        if column.any():
            column /= np.median(np.abs(column[column != 0]))
    sizes = np.abs(A).max(axis=1, keepdims=True)
    return A / np.where(sizes > 0, sizes, 1)
