"""Sums, products and norms that keep the digits that plain arithmetic would lose (lesson 13)."""

import math

import numpy as np

from ._typing import Array

EPSILON = 2.0**-52
# A sum of squares in this range has neither overflowed nor lost digits to underflow.
MIN_SQUARE, MAX_SQUARE = 1e-200, 1e200


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """Return a + b as it is rounded, and the exact rounding error (Knuth's method)."""
    total = a + b
    b_kept = total - a
    return total, (a - (total - b_kept)) + (b - b_kept)


def power_of_two(size: Array | float) -> Array:
    """Return the first power of 2 above `size`. Dividing by it involves no rounding."""
    return np.ldexp(1.0, np.frexp(size)[1])


def get_rounding_offset(unit: Array | float) -> Array | float:
    """Return the number c for which (a + c) - c rounds a to a multiple of `unit`, a power of 2.

    This holds for any a up to 2⁵¹ units, and the subtraction is exact.
    """
    return 1.5 * 2.0**52 * unit


def split(a: Array, unit: Array | float) -> tuple[Array, Array]:
    """Return a = high + low exactly, where `high` is a multiple of `unit`, a power of 2.

    >>> split(np.array([0.8125, 0.3125]), unit=0.25)
    (array([0.75, 0.25]), array([0.0625, 0.0625]))
    """
    offset = get_rounding_offset(unit)
    high = (a + offset) - offset
    return high, a - high


def stable_norm(v: Array) -> float:
    """Return the Euclidean length of a vector, even where its squares overflow or underflow."""
    square = float(np.vdot(v, v))
    return math.sqrt(square) if MIN_SQUARE < square < MAX_SQUARE else float(column_norms(v))


def column_norms(A: Array) -> Array:
    """Return the Euclidean length of each column, even where its squares overflow or underflow."""
    if A.size > 1000:  # hypot takes many times as long for each entry
        squares = np.einsum("i...,i...->...", A, A)
        if squares.min() > MIN_SQUARE and squares.max() < MAX_SQUARE:
            return np.sqrt(squares)
    return np.hypot.reduce(A, axis=0, initial=0.0)
