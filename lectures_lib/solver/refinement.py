"""Iterative refinement of a least-squares solution, with residuals in extra precision."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from .._typing import Array
from ..design import Design, sample_quartiles
from ..precision import column_norms, get_rounding_offset, power_of_two, split, stable_norm, two_sum
from .factorisation import Factor

MAX_ITERATIONS = 10
# If two vectors are rounded to these fractions of their lengths, their inner product is exact.
COLUMN_UNIT, VECTOR_UNIT = 2.0**-34, 2.0**-18


def get_y_centre(Z: Design, y: Array) -> float:
    """Return the sampled median of y, or 0 in a model without an intercept."""
    return float(sample_quartiles(y)[1]) if Z.intercept else 0.0


def iter_split_blocks(
    Z: Design, centre: Array, units: Array
) -> Iterator[tuple[slice, Array, Array]]:
    """Yield blocks of X - centre as high + low exactly, with `high` a multiple of `units`.

    `centre` must be a multiple of `units` too. The buffers are reused.
    """
    # Whole arrays of offsets, because broadcasting along short rows is slow.
    buffers = [np.empty_like(Z.X[next(Z.iter_row_slices())]) for _ in range(4)]
    buffers[0][:], buffers[1][:] = get_rounding_offset(units), get_rounding_offset(units) - centre
    for rows in Z.iter_row_slices():
        block = Z.X[rows]
        offset, shift, high, low = (buffer[: len(block)] for buffer in buffers)
        np.add(block, shift, out=high)
        np.subtract(block, np.subtract(high, shift, out=low), out=low)
        high -= offset
        yield rows, high, low


def split_in_three(v: Array, norm: Callable[[Array], float]) -> Array:
    """Return rows that add up to v exactly: two of 18 bits in this `norm`, and the remainder."""
    first, remainder = split(v, power_of_two(norm(v)) * VECTOR_UNIT)
    return np.array([first, *split(remainder, power_of_two(norm(remainder)) * VECTOR_UNIT)])


def compute_precise_gradient(Z: Design, y: Array, b: Array, scale: Array) -> Array:
    """Return Zᵀ(y - level - Zb) / scale, with about seven more digits than doubles give.

    `scale` holds a power of 2 above the length of each column of Z. Each factor is split into
    high parts, whose products are exact, and a low part, whose rounding errors are negligible.
    """
    level, slopes = get_y_centre(Z, y), b[Z.intercept :]
    bounds = np.maximum(scale[Z.intercept :], (Z.centre != 0) * power_of_two(Z.centre) / 2**16)
    centre, centre_low = split(Z.centre, bounds * COLUMN_UNIT)
    constant, constant_low = two_sum(np.array(level), b[0] * Z.intercept)
    target, target_low = two_sum(y, -constant)
    # Dividing by this keeps the products with the columns in range.
    unit = power_of_two(np.abs(slopes) @ bounds + np.abs(target).max())
    target_low += centre_low @ slopes - constant_low
    target, target_low, slopes = target / unit, target_low / unit, slopes / unit
    slope_parts = split_in_three(slopes * bounds, lambda v: np.abs(v).sum()) / bounds
    sums, products = [], []
    for rows, high, low in iter_split_blocks(Z, centre, bounds * COLUMN_UNIT):
        fitted = slope_parts @ high.T
        e_high, first_error = two_sum(target[rows], -fitted[0])
        e_high, second_error = two_sum(e_high, -fitted[1])
        e_low = first_error + second_error + target_low[rows] - fitted[2] - low @ slopes
        e = e_high + e_low
        e_parts = split_in_three(e, stable_norm)
        e_parts[2] = e_high - e_parts[0] - e_parts[1] + e_low
        sums += e_parts.sum(axis=1).tolist()
        products += [*(e_parts @ high), e @ low]
    total = math.fsum(sums)
    gradient = [math.fsum(terms) for terms in np.transpose(products).tolist()] - total * centre_low
    return (np.append(total, gradient) if Z.intercept else gradient) / scale * unit


def compute_correction(
    Z: Design,
    y: Array,
    b: Array,
    factor: Factor,
    penalty: float,
) -> Array:
    """Return the error in b, (ZᵀZ + αD)⁻¹(Zᵀe - αDb), from residuals e in extra precision."""
    scale = power_of_two(factor.lengths)
    gradient = compute_precise_gradient(Z, y, b, scale)
    gradient -= Z.penalties(penalty) / scale * b
    inverse = scale[:, None] * factor.R_inverse
    return inverse @ (gradient @ inverse) / scale


def is_accurate(b: Array, step: Array, factor: Factor) -> bool:
    """Return whether the error that `step` leaves is below the last digit of each coefficient."""
    if factor.method == "Cholesky QR":  # on long data, a sharper bound saves a slow round
        fit_change = stable_norm(np.linalg.solve(factor.R_inverse, step))
        errors = factor.condition * fit_change * column_norms(factor.R_inverse.T)
        return bool(np.all(errors <= np.abs(b)))
    # The error is at most about κ² · EPSILON of the step.
    size, smallest = np.abs(step * factor.lengths).max(), np.abs(b * factor.lengths).min()
    return size * factor.condition**2 <= smallest


def refine(
    Z: Design,
    y: Array,
    b: Array,
    factor: Factor,
    penalty: float,
) -> tuple[Array, Array]:
    """Correct b by solving for its own error, until the corrections are negligible.

    Returns b, and a last correction that is too small to add to it.
    """
    previous = math.inf
    for _ in range(MAX_ITERATIONS):
        step = compute_correction(Z, y, b, factor, penalty)
        b, rest = two_sum(b, step)
        size = np.abs(step * factor.lengths).max()
        if is_accurate(b, step, factor) or size > previous / 2:
            break
        previous = size
    return b, rest


def uncentre_exactly(Z: Design, level: float, b: Array, rest: Array) -> Array:
    """Find the intercept in exact arithmetic: it is often a small difference of large terms."""
    from fractions import Fraction

    coef = b.copy()
    if Z.intercept and np.isfinite(rest).all():
        exact = [Fraction(high) + Fraction(low) for high, low in zip(b, rest, strict=True)]
        shift = sum(Fraction(c) * slope for c, slope in zip(Z.centre, exact[1:], strict=True))
        coef[0] = Fraction(level) + exact[0] - shift
    return coef
