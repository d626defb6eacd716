"""Find the triangular R with RᵀR = ZᵀWZ + αD, by Cholesky's method or by QR (lesson 13)."""

import math
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from .._typing import Array
from ..design import Design
from ..precision import MAX_SQUARE, MIN_SQUARE, column_norms
from .rank import require_full_rank

# Cholesky's method loses a factor of about κ²: 8 digits at the first limit and all at the second.
QR_ABOVE = 1e4
HOUSEHOLDER_ABOVE = 1e8


class Factor(NamedTuple):
    """The inverse of R, and the by-products of the factorisation."""

    R_inverse: Array
    lengths: Array  # of the columns of R, which are those of the columns of Z
    Qty: Array  # Qᵀy, where Z = QR
    condition: float
    method: str

    def solve(self, v: Array) -> Array:
        """Return (ZᵀWZ + αD)⁻¹ v."""
        return self.R_inverse @ (v @ self.R_inverse)


def iter_weighted_blocks(Z: Design, y: Array | None, weights: Array | None) -> Iterator[Array]:
    """Yield the rows of √W [Z, y], a block at a time."""
    for rows, block in Z.iter_blocks(y):
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        yield block


def gram_matrix(Z: Design, y: Array | None, weights: Array | None) -> Array:
    """Return AᵀWA for A = [Z, y], in one pass through X and without a copy of it."""
    if Z.n > Z.block_rows and weights is None and not Z.centre.any():
        return _compute_uncentred_gram(Z, y)
    blocks = iter_weighted_blocks(Z, y, weights)
    return reduce(np.add, (block.T @ block for block in blocks))


def _compute_uncentred_gram(Z: Design, y: Array | None) -> Array:
    """Multiply slices of X itself, since copying them takes as long as the products."""
    gram = np.zeros((Z.p + 2, Z.p + 2))  # of [X, 1, y]
    for rows in Z.iter_row_slices():
        X = Z.X[rows]
        V = np.ones((2, len(X)))
        V[1] = 0 if y is None else y[rows]
        gram[:-2, :-2] += X.T @ X
        gram[-2:] += np.hstack([V @ X, V @ V.T])
    gram[:, -2:] = gram[-2:].T
    order = [*([-2] if Z.intercept else []), *range(Z.p), *([] if y is None else [-1])]
    return gram[np.ix_(order, order)]


def estimate_condition(R_inverse: Array, lengths: Array) -> float:
    """Estimate κ for Z with its columns scaled to length 1. It is right to a factor of √k."""
    scaled = (lengths[:, None] * R_inverse).ravel()
    return math.sqrt(scaled @ scaled)


def invert_triangle(R: Array) -> Array:
    """Invert an upper triangular matrix by halves. NumPy's `inv` would not exploit the zeros."""
    if len(R) <= 32:
        return np.linalg.inv(R)
    m, inverse = len(R) // 2, np.zeros(R.shape)
    inverse[:m, :m], inverse[m:, m:] = invert_triangle(R[:m, :m]), invert_triangle(R[m:, m:])
    inverse[:m, m:] = -inverse[:m, :m] @ R[:m, m:] @ inverse[m:, m:]
    return inverse


def by_cholesky(
    gram: Array,
    penalties: Array,
    limit: float = QR_ABOVE,
) -> Factor | None:
    """Factorise the Gram matrix, or return None if it is too ill conditioned."""
    k = len(penalties)
    G = gram[:k, :k] + np.diag(penalties)
    try:
        R_inverse = invert_triangle(np.linalg.cholesky(G).T)
    except np.linalg.LinAlgError:
        return None
    lengths = np.sqrt(G.diagonal())
    kappa = estimate_condition(R_inverse, lengths)
    Qty = gram[:k, -1] @ R_inverse
    factor = Factor(R_inverse, lengths, Qty, kappa, "Cholesky")
    return factor if kappa < limit else None


def by_cholesky_qr(
    Z: Design, y: Array | None, weights: Array | None, penalties: Array, first: Factor
) -> Factor | None:
    """Correct an inaccurate Cholesky factor, by factorising the nearly orthonormal Q = ZR⁻¹.

    This is as accurate as Householder's QR, and much faster on many rows.
    """
    transform = np.eye(Z.k + (y is not None))
    transform[: Z.k, : Z.k] = first.R_inverse
    gram = (transform[: Z.k].T * penalties) @ transform[: Z.k]
    for block in iter_weighted_blocks(Z, y, weights):
        Qt = transform.T @ block.T
        gram += Qt @ Qt.T
    if not (second := by_cholesky(gram, np.zeros(Z.k), limit=10 * Z.k)):
        return None
    R_inverse = first.R_inverse @ second.R_inverse
    if (kappa := estimate_condition(R_inverse, first.lengths)) > HOUSEHOLDER_ABOVE:
        return None
    require_full_rank(Z, np.linalg.inv(R_inverse))
    return Factor(R_inverse, first.lengths, second.Qty, kappa, "Cholesky QR")


def by_qr(
    Z: Design,
    y: Array | None,
    weights: Array | None,
    penalties: Array,
) -> Factor:
    """Factorise [Z, y] itself, a block at a time. A penalty is p extra rows of data."""
    k = Z.k
    roots = np.sqrt(penalties[:, None]) * np.eye(k, k + (y is not None))
    R: Any = roots[penalties > 0]
    for block in iter_weighted_blocks(Z, y, weights):
        R = np.linalg.qr(np.vstack([R, block]), mode="r")
    R, Qty = R[:k, :k], R[:k, -1]
    require_full_rank(Z, R)
    R_inverse, lengths = np.linalg.inv(R), column_norms(R)
    kappa = estimate_condition(R_inverse, lengths)
    return Factor(R_inverse, lengths, Qty, kappa, "QR")


def factorise(
    Z: Design,
    y: Array | None = None,
    weights: Array | None = None,
    penalty: float = 0.0,
) -> Factor:
    """Use Cholesky's method where it is accurate, and QR where it is not."""
    penalties = Z.penalties(penalty)
    with np.errstate(all="ignore"):
        gram = gram_matrix(Z, y, weights)
        safe = squares_are_safe(Z, gram)
        if safe and (factor := by_cholesky(gram, penalties, HOUSEHOLDER_ABOVE)):
            if factor.condition < QR_ABOVE:
                return factor
            is_long = Z.n > Z.block_rows
            if is_long and (factor := by_cholesky_qr(Z, y, weights, penalties, factor)):
                return factor
    Z.require_finite()
    return by_qr(Z, y, weights, penalties)


def squares_are_safe(Z: Design, gram: Array) -> bool:
    """Return whether all squares are in range, and no column varies only in its last digits."""
    squares = gram.diagonal().tolist()
    if not (min(squares) > MIN_SQUARE and sum(squares) < MAX_SQUARE):
        return False
    columns = zip(squares[Z.intercept :], Z.centre.tolist(), strict=False)
    return all(square >= 1e-20 * squares[0] * c * c for square, c in columns)
