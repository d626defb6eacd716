"""Solve many small least-squares problems at once, for simulations (lessons 9 to 12)."""

import numpy as np
from numpy.typing import NDArray

from .._typing import Array
from ..design import Design, read_design
from ..errors import add_context
from ..precision import MIN_SQUARE
from .factorisation import factorise
from .least_squares import REFINE_ABOVE, solve_in_range


def solve_shared_design(Z: Design, Y: Array, penalty: float) -> Array:
    """Return the coefficients for each row of Y, all with the design Z."""
    factorise(Z, penalty=penalty)  # raises for missing values and dependent columns
    Q, R = np.linalg.qr(np.vstack([Z.rows(Z.X), np.diag(np.sqrt(Z.penalties(penalty)))]))
    levels = Y[:, :1] * Z.intercept
    coef = Z.uncentre(np.linalg.inv(R) @ (Q[: Z.n].T @ (Y - levels).T)).T
    coef[:, :1] += levels
    return coef


def solve_separate_designs(X: Array, Y: Array, penalty: float, intercept: bool) -> Array:
    """Return the coefficients for each row of Y, with the predictors X[i] for Y[i]."""
    read_design(X[0], intercept)  # raises for an invalid shape or intercept
    with np.errstate(all="ignore"):
        coef, is_accurate = _solve_by_elimination(X, Y, penalty, intercept)
    for repeat in np.flatnonzero(~is_accurate):
        try:
            Z = read_design(X[repeat], intercept)
            coef[repeat] = solve_in_range(Z, Y[repeat], penalty).coef
        except ValueError as error:
            add_context(error, f"In repeat {repeat}")
            raise
    return coef


def _solve_by_elimination(
    X: Array, Y: Array, penalty: float, intercept: bool
) -> tuple[Array, NDArray[np.bool_]]:
    """Solve all the normal equations together, and flag those that are well conditioned."""
    repeats, n, p = X.shape
    A = np.empty((p + 1, n, repeats))
    A[:p], A[p] = X.T, Y.T
    means = A.mean(axis=1) * intercept
    A -= means[:, None]
    G = np.empty((p, p + 1, repeats))
    for j in range(p):
        G[j, j:] = np.einsum("nr,knr->kr", A[j], A[j:])
        G[j:, j] = G[j, j:p]
        G[j, j] += penalty
    squares = np.einsum("jjr->jr", G[:, :p]).copy()
    # Gauss-Jordan elimination in place leaves the inverse, and the slopes in the last column.
    for j in range(p):
        pivot, column = G[j, j].copy(), G[:, j].copy()
        G[:, j], G[j, j], column[j] = 0, 1, 0
        G[j] /= pivot
        G -= column[:, None] * G[j]
    inflation = np.abs(squares * np.einsum("jjr->jr", G[:, :p])).sum(axis=0)
    varies = (squares > MIN_SQUARE + 1e-12 * n * means[:p] ** 2).all(axis=0)
    slopes = G[:, p]
    intercepts = means[p] - np.sum(means[:p] * slopes, axis=0)
    coef = (np.vstack([intercepts, slopes]) if intercept else slopes).T
    return coef, varies & (inflation < 10 * REFINE_ABOVE**2) & np.isfinite(coef).all(axis=1)
