"""Decide whether an iteration has reached the optimum, and record how it ended.

A small gradient can hide a large error in a flat direction, so the tests here use the error.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from .._results.tables import format_significant
from .._typing import Array
from ..design import read_design_matrix
from ..errors import ConvergenceError, NonFiniteError, RankDeficientError
from ..solver.newton import SATURATED_MARGIN
from ..solver.separation import is_separated
from .log_odds import penalised_newton_step

_ADVICE = {
    "diverged": "Take a smaller step, or start nearer the optimum (lesson 7).",
    "not converged": "Allow more steps, change the step, or standardise the columns (lesson 7).",
    "separated": "The likelihood has no maximum to find (lesson 15).",
}
_ROUNDING = 1e-13
# The Hessian takes one gradient for each coefficient, and k² numbers.
_MAX_HESSIAN_SIZE = 2000


@dataclass(frozen=True, repr=False, eq=False)
class Descent:
    """The iterates of an optimiser, and how it ended (lesson 7).

    Attributes
    ----------
    path : ndarray, shape (steps + 1, k)
        Every iterate, from the start onwards.
    status : str
        "converged", "diverged", "not converged" (it ran out of steps), or "separated" (a
        logistic likelihood has no maximum).
    """

    path: Array
    status: str

    @property
    def steps(self) -> int:
        """The number of steps taken."""
        return len(self.path) - 1

    @property
    def converged(self) -> bool:
        """Whether the iteration reached the optimum."""
        return self.status == "converged"

    @property
    def coef(self) -> Array:
        """The optimum, shape (k,). Raises ConvergenceError if it was not reached."""
        if not self.converged:
            raise ConvergenceError(f"{self!r} The last iterate is .path[-1].")
        return self.path[-1]

    def __repr__(self) -> str:
        ending = f"{self.status.capitalize()} after {self.steps:,} steps"
        if self.converged:
            return f"{ending} at [{', '.join(map(format_significant, self.coef))}]."
        return f"{ending}. {_ADVICE[self.status]}"


def create_error_test(
    gradient: Callable[[Array], Array], tol: float
) -> Callable[[list[Array], Array], bool]:
    """Return a test, of a path and its last gradient, that Newton's step from there is small."""
    cache: list[Array] = []

    def has_small_error(path: list[Array], g: Array) -> bool:
        if not g.any() or len(g) > _MAX_HESSIAN_SIZE:
            return True
        if not cache:  # near the optimum the Hessian hardly changes
            peaks = np.abs(path).max(axis=0)
            cache.extend([_estimate_inverse_hessian(gradient, path[-1], g, peaks.max()), peaks])
        inverse_hessian, peaks = cache
        return _is_within_tolerance(inverse_hessian @ g, path[-1], peaks, tol)

    return has_small_error


def _estimate_inverse_hessian(
    gradient: Callable[[Array], Array], b: Array, g: Array, scale: float
) -> Array:
    h = 1e-6 * scale
    hessian = np.array([gradient(b + shift) - g for shift in h * np.eye(len(b))]) / h
    hessian[~np.isfinite(hessian)] = 0  # a probe left the function's domain
    units = _replace_zeros(np.sqrt(np.abs(hessian.diagonal())))
    scales = np.outer(units, units)
    return np.linalg.pinv(hessian / scales, 1e-9) / scales


def _is_within_tolerance(error: Array, b: Array, peaks: Array, tol: float) -> bool:
    """Judge each coefficient by its own size or, if its optimum is 0, by its peak on the path."""
    limits = np.sqrt(tol) * np.abs(b) + tol * peaks + _ROUNDING * peaks.max()
    return bool(np.all(np.abs(error) <= limits))


def confirm_least_squares(run: Descent, X: Array, y: Array, tol: float) -> Descent:
    """Set the status of a least-squares descent from its exact error."""
    if run.status == "diverged":
        return run
    b, units = run.path[-1], _replace_zeros(np.abs(X).max(axis=0))
    error = np.linalg.lstsq(X / units, y - X @ b, rcond=None)[0] / units
    # The descent's own estimate of the error is approximate, so allow it a margin.
    is_close = _is_within_tolerance(error / 2, b, np.abs(run.path).max(axis=0), tol)
    is_exact = np.abs(X @ error).max() <= 1e-15 * len(b) * np.max(np.abs(X) @ np.abs(b) + np.abs(y))
    is_optimal = is_exact or (is_close and run.converged)  # is_exact: it started at the optimum
    return replace(run, status="converged" if is_optimal else "not converged")


def confirm_logistic(run: Descent, X: Array, y: Array, penalty: float, tol: float) -> Descent:
    """Set the status of a logistic iteration from a test of separation and a Newton step."""
    Z, b, change = read_design_matrix(X), run.path[-1], None
    # The step is undefined if there are many optima, or if the weights have underflowed.
    with suppress(NonFiniteError, RankDeficientError):
        if run.converged:
            change = np.abs(X @ (penalised_newton_step(X, y, b, penalty) - b)).max()
    # A Newton step that moves no log-odds by as much as 1 proves that a maximum exists.
    has_maximum = change is not None and change < 0.5 and np.abs(X @ b).max() < SATURATED_MARGIN
    has_one_class = Z.intercept and y.min() == y.max()
    if has_one_class or (penalty == 0 and not has_maximum and is_separated(Z, 2 * y - 1)):
        return replace(run, status="separated")
    is_premature = run.converged and change is not None and change > np.sqrt(tol)
    return replace(run, status="not converged") if is_premature else run


def _replace_zeros(sizes: Array) -> Array:
    return np.where(sizes > 0, sizes, 1)
