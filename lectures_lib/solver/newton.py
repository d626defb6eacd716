"""Newton's method for logistic regression, with a line search and separation checks (lesson 15).

The classes are coded as signs sᵢ = ±1. An observation's margin is sᵢzᵢᵀb, the probability that the
model gives to what was observed is sigmoid(margin), and |y - π| is sigmoid(-margin).

On small data undamped steps are tried first. On large data a Hessian costs as much as many
gradients, so an old one is reused with quasi-Newton updates, and a very long X is first fitted on
a sample of its rows. Callers ignore floating-point overflow.
"""

import inspect
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .. import _sigmoid
from .._typing import Array
from ..design import Design
from ..errors import ConvergenceError, NonFiniteError, RankDeficientError, SeparationError
from .factorisation import QR_ABOVE, Factor, factorise
from .separation import require_overlap

# The fit ends one step after the first that moves no log-odds by more than this.
TOLERANCE = 1e-7
MAX_HESSIANS = 200
# A Hessian takes about nk² operations. Below this many, it costs less than Python's own overhead.
MAX_UNDAMPED_COST = 100_000
MAX_UNDAMPED_STEPS = 12
# A row with a margin above this has a weight below 2e-9.
SATURATED_MARGIN = 20
# The stride of the warm start's sample. A prime is unlikely to match a period in the rows.
SAMPLE_STRIDE = 17
MIN_ROWS_PER_COEFFICIENT_TO_SAMPLE = 5000
# While no log-odds has moved further than this, no weight has shrunk by more than e⁻¹³ = 2e-6,
# so an old Hessian cannot make a step that matters look shorter than TOLERANCE.
MAX_DRIFT = 13

sigmoid = inspect.unwrap(_sigmoid.sigmoid)


class Iterate(NamedTuple):
    """Coefficients of Z, and the results of one pass through the data at them."""

    b: Array
    margins: Array
    gradient: Array
    total_weight: float


class Hessian(NamedTuple):
    """Minus the Hessian at some iterate, factorised, and the sum of the weights there."""

    factor: Factor
    total_weight: float


def log_likelihood(margins: Array) -> float:
    """Return Σ log sigmoid(margin), without overflow."""
    return float(np.sum(np.minimum(margins, 0) - np.log1p(np.exp(-np.abs(margins)))))


def factorise_information(Z: Design, margins: Array, penalty: float) -> Factor:
    """Factorise minus the Hessian, ZᵀWZ + αD, where W holds π(1 - π)."""
    odds = np.exp(-np.abs(margins))
    return factorise(Z, weights=odds / (1 + odds) ** 2, penalty=penalty)


def iterate_undamped(Z: Design, signs: Array, penalty: float) -> Array | None:
    """Take full Newton steps from zero. Return None unless they converge with no row saturated.

    The steps are for c = Rb. Its design matrix Q has no row longer than 1, so a short step in c
    moves no log-odds far.
    """
    factor = factorise(Z, penalty=4 * penalty)
    if factor.condition > QR_ABOVE:
        return None
    R_inverse = factor.R_inverse
    Q = signs[:, None] * (Z.rows(Z.X) @ R_inverse)
    D = (R_inverse.T * Z.penalties(penalty)) @ R_inverse
    c = 2 * Q.sum(axis=0)  # the first step, for which the Hessian is I / 4
    with suppress(np.linalg.LinAlgError):
        for _ in range(MAX_UNDAMPED_STEPS):
            e = sigmoid(Q @ -c)
            step = np.linalg.solve((Q.T * (e - e * e)) @ Q + D, e @ Q - D @ c)
            c += step
            if step @ step < TOLERANCE**2:
                return R_inverse @ c if np.abs(Q @ c).max() < SATURATED_MARGIN else None
    return None


def evaluate_iterate(Z: Design, signs: Array, b: Array, D: Array) -> Iterate:
    """Compute the margins and the gradient Zᵀ(y - π) - Db, reading X only once."""
    margins, gradient = np.empty(Z.n), -D * b
    total_weight = 1e-300  # not 0, because `compute_search_direction` divides by it
    for rows in Z.iter_row_slices():
        margins[rows] = signs[rows] * Z.matvec(b, rows)
        e = sigmoid(-margins[rows])
        gradient += Z.rmatvec(signs[rows] * e, rows)
        total_weight += float(e @ (1 - e))
    return Iterate(b, margins, gradient, total_weight)


def compute_search_direction(hessian: Hessian, history: list[Iterate]) -> Array:
    """Return Newton's step from the last iterate, if the Hessian was computed there.

    An older Hessian is scaled to the present weights and corrected by how the gradient has changed
    over `history` (the two loops of limited-memory BFGS).
    """
    pairs = [(new.b - old.b, old.gradient - new.gradient) for old, new in pairwise(history)]
    v, corrections = history[-1].gradient, []
    for b_change, gradient_change in reversed(pairs):
        if (curvature := b_change @ gradient_change) > 0:
            alpha = b_change @ v / curvature
            v = v - alpha * gradient_change
            corrections.append((b_change, gradient_change / curvature, alpha))
    step = hessian.factor.solve(v) * (hessian.total_weight / history[-1].total_weight)
    for b_change, scaled_change, alpha in reversed(corrections):
        step += (alpha - scaled_change @ step) * b_change
    return step


def line_search(
    Z: Design, signs: Array, start: Iterate, step: Array, D: Array
) -> tuple[Iterate, float]:
    """Take a step, halving a long one until it no longer passes the maximum on its line.

    Also returns the largest change in a margin that the full step would have made.
    """
    end = evaluate_iterate(Z, signs, start.b + step, D)
    change = full_change = get_max_change(start.margins, end.margins)
    while change > 1 and end.gradient @ step < 0:
        step = step / 2
        end = evaluate_iterate(Z, signs, start.b + step, D)
        change = get_max_change(start.margins, end.margins)
    return end, full_change


def get_max_change(before: Array, after: Array) -> float:
    """Return the largest change in a margin. Beyond 700 a double cannot tell π from 1."""
    changes = after - before
    np.abs(changes, out=changes)
    if after[changes.argmax()] > 700:
        changes = np.abs(np.minimum(after, 700) - np.minimum(before, 700))
    return float(changes[changes.argmax()])


def compute_hessian(Z: Design, point: Iterate, penalty: float) -> Hessian:
    """Compute and factorise the Hessian at `point`."""
    return Hessian(factorise_information(Z, point.margins, penalty), point.total_weight)


def warm_start(Z: Design, signs: Array, penalty: float) -> tuple[Iterate, Hessian] | None:
    """Start from the fit to a sample of the rows, or return None if that is no good start."""
    sample, sample_signs = Z.subsample_rows(SAMPLE_STRIDE), signs[::SAMPLE_STRIDE]
    sample_penalty = penalty / SAMPLE_STRIDE
    try:
        b = maximise_likelihood(sample, sample_signs, sample_penalty)
        optimum = evaluate_iterate(sample, sample_signs, b, Z.penalties(sample_penalty))
        hessian = compute_hessian(sample, optimum, sample_penalty)
    except (ConvergenceError, NonFiniteError, RankDeficientError, SeparationError):
        return None  # the fit to all the rows either succeeds, or describes them in its own error
    point = evaluate_iterate(Z, signs, b, Z.penalties(penalty))
    # An outlier or a missing value outside the sample makes this a bad start.
    is_usable = np.isfinite(point.gradient).all() and point.margins.min() > -SATURATED_MARGIN
    return (point, hessian) if is_usable else None


def initialise(Z: Design, signs: Array, penalty: float) -> tuple[Iterate, Hessian]:
    """Return the first iterate and Hessian: a warm start for a long X, and otherwise zero."""
    is_long = Z.n > MIN_ROWS_PER_COEFFICIENT_TO_SAMPLE * Z.k
    if is_long and np.ptp(signs[::SAMPLE_STRIDE]) and (start := warm_start(Z, signs, penalty)):
        return start
    # At zero every weight is 1/4, and multiplying through by 4 saves applying them.
    hessian = Hessian(factorise(Z, penalty=4 * penalty), Z.n)
    return evaluate_iterate(Z, signs, np.zeros(Z.k), Z.penalties(penalty)), hessian


def iterate_quasi_newton(
    Z: Design, signs: Array, point: Iterate, hessian: Hessian, D: Array
) -> tuple[Iterate, bool]:
    """Take steps with one Hessian while they shrink fast. Also returns whether they converged."""
    start, history = point.margins, [point]
    changes: list[float] = []
    while len(changes) < 5 or changes[-1] < changes[-3] / 10:
        point, change = line_search(Z, signs, point, compute_search_direction(hessian, history), D)
        history, changes = [*history[-2:], point], [*changes, change]
        if sum(changes) > MAX_DRIFT and get_max_change(start, point.margins) > MAX_DRIFT:
            break
        if change <= max(TOLERANCE, 1e-14 * hessian.factor.condition):
            return point._replace(b=point.b + compute_search_direction(hessian, history)), True
    return point, False


def maximise_likelihood(Z: Design, signs: Array, penalty: float) -> Array:
    """Return the coefficients of Z that maximise the penalised likelihood."""
    if Z.n * Z.k**2 < MAX_UNDAMPED_COST and (b := iterate_undamped(Z, signs, penalty)) is not None:
        return b
    D, may_be_separated = Z.penalties(penalty), penalty == 0
    point, hessian = initialise(Z, signs, penalty)
    for _ in range(MAX_HESSIANS):
        point, converged = iterate_quasi_newton(Z, signs, point, hessian, D)
        if may_be_separated and suggests_separation(Z, point.margins):
            require_overlap(Z, signs, point.margins)
            may_be_separated = False
        if converged:
            return point.b
        try:
            hessian = compute_hessian(Z, point, penalty)
        except RankDeficientError:
            break
    if may_be_separated:
        require_overlap(Z, signs, point.margins)
    raise ConvergenceError(
        f"Newton's method did not converge (penalty={penalty:g}): the classes are nearly "
        "separated, or the columns nearly dependent (lesson 15). Pass a larger penalty."
    )


def suggests_separation(Z: Design, margins: Array) -> bool:
    """Return whether every margin is positive, or only saturated rows determine some direction.

    Under separation the gradient can vanish only because such rows no longer contribute to it.
    """
    if margins.max() < SATURATED_MARGIN:
        return False
    try:
        unsaturated = 1.0 * (margins < SATURATED_MARGIN)
        return margins.min() > 0 or factorise(Z, weights=unsaturated).condition > QR_ABOVE
    except RankDeficientError:
        return True
