"""Solve one least-squares or ridge problem (lesson 13)."""

from typing import NamedTuple

import numpy as np

from .._typing import Array
from ..design import Design
from ..precision import stable_norm
from .factorisation import Factor, factorise
from .rank import create_range_error
from .refinement import get_y_centre, refine, uncentre_exactly

# At this condition number Cholesky's method loses about 3 digits.
REFINE_ABOVE = 30


class Solution(NamedTuple):
    """A least-squares solution. The fitted values are ``level + Z @ b``."""

    coef: Array
    level: float
    b: Array
    residuals: Array
    factor: Factor
    refined: bool


def solve(Z: Design, y: Array, penalty: float = 0.0) -> Solution:
    """Minimise RSS + penalty · |slopes|²: centre, factorise, and refine if digits are at risk."""
    level = get_y_centre(Z, y)
    centred = y - level
    factor = factorise(Z, centred, penalty=penalty)
    b: Array = factor.R_inverse @ factor.Qty
    if factor.condition <= REFINE_ABOVE:
        e = centred - Z.matvec(b)
        if not is_nearly_exact(e, factor):
            coef = Z.uncentre(b)
            coef[0] += level
            return Solution(coef, level, b, e, factor, refined=False)
    b, rest = refine(Z, y, b, factor, penalty)
    coef, e = uncentre_exactly(Z, level, b, rest), centred - Z.matvec(b)
    return Solution(coef, level, b, e, factor, refined=True)


def is_nearly_exact(residuals: Array, factor: Factor) -> bool:
    """Return whether R² is above about 0.9999, so that even the last digits of b are meaningful."""
    return stable_norm(residuals) <= 0.01 * stable_norm(factor.Qty)


def solve_in_range(Z: Design, y: Array, penalty: float) -> Solution:
    """Return `solve`'s solution, unless its coefficients overflowed or underflowed."""
    with np.errstate(all="ignore"):
        solution = solve(Z, y, penalty)
        if solution.factor.method == "QR":  # the other methods take only data of moderate size
            size = np.abs(solution.factor.Qty).max()
            slopes = size / solution.factor.lengths
            if not np.isfinite(solution.coef).all() or (size > 0 and slopes.min() < 1e-290):
                raise create_range_error()
    return solution
