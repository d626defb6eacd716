"""The numerical solvers behind `ols`, `ridge`, `logistic` and `refit` (lessons 13 and 15).

With Z the centred design matrix, W the weights and αD the penalties, everything rests on a
triangular R with RᵀR = ZᵀWZ + αD. Cholesky's method finds it quickly, QR finds it stably, and
iterative refinement recovers the digits that rounding took from the solution.
"""

from .factorisation import QR_ABOVE, Factor, by_cholesky, by_qr, factorise, gram_matrix
from .least_squares import REFINE_ABOVE, Solution, solve

__all__ = [
    "QR_ABOVE",
    "REFINE_ABOVE",
    "Factor",
    "Solution",
    "by_cholesky",
    "by_qr",
    "factorise",
    "gram_matrix",
    "solve",
]
