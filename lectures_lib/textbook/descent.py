"""Gradient descent and Newton's method, with the paths that they take (lessons 7, 14 and 15)."""

import inspect

import numpy as np

from .._typing import Array
from .._validation.decorators import checked
from .._validation.types import (
    Binary,
    Coefficients,
    Count,
    Gradient,
    Matrix,
    Penalty,
    Positive,
    Vector,
)
from ..errors import NonFiniteError, RankDeficientError
from ..precision import stable_norm
from ._convergence import Descent, confirm_least_squares, confirm_logistic, create_error_test
from .log_odds import logistic_gradient, penalised_newton_step
from .shrinkage import penalty_matrix

# The arguments are checked once, and not again at each of many thousand steps.
_logistic_gradient = inspect.unwrap(logistic_gradient)


@checked
def gradient_descent(
    gradient: Gradient,
    start: Coefficients,
    step: Positive,
    max_steps: Count = 10_000,
    tol: Positive = 1e-8,
) -> Descent:
    """Minimise a function by repeating b ← b - η · gradient(b).

    It has converged when the gradient is `tol` times as long as at the start, and a Newton step
    would change no coefficient by more than √tol of its size. That step uses finite differences,
    and is left out above 2,000 coefficients. It has diverged when the gradient has grown by a
    factor of 1e12.

    Parameters
    ----------
    gradient : callable
        Takes b, of shape (k,), and returns the gradient there, of shape (k,).
    start : array_like, shape (k,)
        The first iterate.
    step : float
        The step size η, above 0.
    max_steps : int
        The largest number of steps.
    tol : float
        The tolerance of the test for convergence.

    Returns
    -------
    Descent
        The path and the status. Its `coef` raises ConvergenceError unless it converged.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 7.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.gradient_descent(lambda b: b - 3, start=[0], step=0.5)
    Converged after 27 steps at [3].
    >>> ll.gradient_descent(lambda b: b - 3, start=[0], step=3)
    Diverged after 40 steps. Take a smaller step, or start nearer the optimum (lesson 7).
    """
    has_small_error = create_error_test(gradient, tol)
    b, g = start, gradient(start)
    path, initial_norm = [b], stable_norm(g)
    while True:
        norm = stable_norm(g)
        if norm > 1e12 * initial_norm or not np.isfinite(norm):
            return Descent(np.array(path), "diverged")
        if norm <= tol * initial_norm and has_small_error(path, g):
            return Descent(np.array(path), "converged")
        if len(path) > max_steps:
            return Descent(np.array(path), "not converged")
        b = b - step * g
        g = gradient(b)
        path.append(b)


@checked
def least_squares_descent(
    X: Matrix,
    y: Vector,
    step: Positive,
    start: Coefficients | None = None,
    max_steps: Count = 10_000,
    tol: Positive = 1e-8,
) -> Descent:
    """Run gradient descent on RSS/2, by repeating b ← b + η Xᵀ(y - Xb).

    It stops as `gradient_descent` does, and its status is confirmed against the exact solution.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.
    step : float
        The step size η, above 0.
    start : array_like, shape (k,), optional
        The first iterate. By default it is zero.
    max_steps : int
        The largest number of steps.
    tol : float
        The tolerance of the test for convergence.

    Returns
    -------
    Descent
        The path and the status. Its `coef` raises ConvergenceError unless it converged.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 7.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2]), [0, 3, 3]
    >>> print(ll.least_squares_descent(X, y, step=0.2).coef.round(4))
    [0.5 1.5]
    """

    def gradient(b: Array) -> Array:
        return -(X.T @ (y - X @ b))

    run = gradient_descent(gradient, _get_start(start, X), step, max_steps, tol)
    return confirm_least_squares(run, X, y, tol)


@checked
def logistic_descent(
    X: Matrix,
    y: Binary,
    step: Positive,
    start: Coefficients | None = None,
    max_steps: Count = 10_000,
    tol: Positive = 1e-8,
    penalty: Penalty = 0.0,
) -> Descent:
    """Run gradient descent on -ℓ(b) + α/2 · ‖slopes‖², by repeating b ← b + η(Xᵀ(y - π) - αDb).

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The outcomes, each 0 or 1.
    step : float
        The step size η, above 0.
    start : array_like, shape (k,), optional
        The first iterate. By default it is zero.
    max_steps : int
        The largest number of steps.
    tol : float
        The tolerance of the test for convergence.
    penalty : float
        The penalty α, zero or more.

    Returns
    -------
    Descent
        The path and the status. Its `coef` raises ConvergenceError unless it converged.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 14.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3]), [0, 1, 0, 1]
    >>> print(ll.logistic_descent(X, y, step=0.5).coef.round(3))
    [-1.362  0.908]
    """
    D = penalty_matrix(X)

    def gradient(b: Array) -> Array:
        try:
            return -_logistic_gradient(X, y, b) + penalty * D @ b
        except NonFiniteError:  # Xb has overflowed, which the descent reports as divergence
            return np.full_like(b, np.inf)

    run = gradient_descent(gradient, _get_start(start, X), step, max_steps, tol)
    return confirm_logistic(run, X, y, penalty, tol)


@checked
def logistic_newton(
    X: Matrix,
    y: Binary,
    start: Coefficients | None = None,
    max_steps: Count = 25,
    tol: Positive = 1e-8,
    penalty: Penalty = 0.0,
) -> Descent:
    """Take full Newton steps on ℓ(b) - α/2 · ‖slopes‖², until no log-odds moves by more than `tol`.

    There is no line search, so a poor start can diverge.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The outcomes, each 0 or 1.
    start : array_like, shape (k,), optional
        The first iterate. By default it is zero.
    max_steps : int
        The largest number of steps.
    tol : float
        The tolerance of the test for convergence.
    penalty : float
        The penalty α, zero or more.

    Returns
    -------
    Descent
        The path and the status. Its `coef` raises ConvergenceError unless it converged.

    Raises
    ------
    RankDeficientError
        If the penalty is 0 and the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3]), [0, 1, 0, 1]
    >>> print(ll.logistic_newton(X, y).coef.round(3))
    [-1.362  0.908]
    """
    path, status = [_get_start(start, X)], "not converged"
    while len(path) <= max_steps and status == "not converged":
        b = _try_newton_step(X, y, path[-1], penalty)
        if b is None:
            status = "diverged"
            break
        if np.abs(X @ (b - path[-1])).max() <= tol:
            status = "converged"
        path.append(b)
    return confirm_logistic(Descent(np.array(path), status), X, y, penalty, tol)


def _try_newton_step(X: Array, y: Array, b: Array, penalty: float) -> Array | None:
    """Return None once the weights have underflowed or the iterate has overflowed."""
    try:
        return penalised_newton_step(X, y, b, penalty)
    except (NonFiniteError, RankDeficientError):
        penalised_newton_step(X, y, 0 * b, penalty)  # raises if X itself is at fault
        return None


def _get_start(start: Array | None, X: Array) -> Array:
    return np.zeros(X.shape[1]) if start is None else start
