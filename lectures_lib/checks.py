"""Checks that a lesson runs on its own results. Each prints a tick or raises."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._typing import Data
from ._validation.alignment import is_pandas
from ._validation.arrays import require_no_times

# A correct simulation deviates by more than this about once in 16,000 runs.
STANDARD_ERRORS = 4


class CheckFailed(AssertionError):
    """A result disagrees with the independent route that was meant to confirm it."""


def check_that(claim: str, holds: ArrayLike) -> None:
    """Confirm that a condition is true, or that every entry of an array of them is.

    Parameters
    ----------
    claim : str
        What is being checked, in words.
    holds : bool or array_like of bool
        The condition.

    Raises
    ------
    CheckFailed
        If any entry is false.
    TypeError
        If `holds` is empty or not boolean.

    Examples
    --------
    >>> from lectures_lib.checks import check_that
    >>> check_that("squares are never negative", [k**2 >= 0 for k in range(-2, 3)])
    ✓ squares are never negative
    """
    conditions = np.asarray(holds)
    if conditions.dtype != bool or conditions.size == 0:
        raise TypeError(f"{claim}: expected True or False, or an array of them, not {holds!r}")
    _report_result(claim, conditions.all(), "this is not so")


def check_close(
    claim: str, value: ArrayLike, reference: ArrayLike, *, rtol: float = 1e-8, atol: float = 0.0
) -> None:
    """Confirm that ``|value - reference| <= atol + rtol * |reference|`` in every entry.

    Parameters
    ----------
    claim : str
        What is being checked, in words.
    value : float or array_like
        The result.
    reference : float or array_like
        The same by another route: one number, or the shape of `value`.
    rtol : float
        The relative tolerance.
    atol : float
        The absolute tolerance. Give it where the reference is, or contains, zero.

    Raises
    ------
    CheckFailed
        If they differ in value, shape or labels, or the reference is not finite.

    Examples
    --------
    >>> from lectures_lib.checks import check_close
    >>> check_close("the root of 2, squared, is 2", (2**0.5) ** 2, 2)
    ✓ the root of 2, squared, is 2
    """
    actual, expected = _read_comparable(claim, value, reference)
    is_close = np.abs(actual - expected) <= atol + rtol * np.abs(expected)
    _report_result(claim, is_close.all(), f"actual {actual}, expected {expected}")


def check_simulation(
    claim: str, simulated: ArrayLike, formula: ArrayLike, standard_error: ArrayLike
) -> None:
    """Confirm that ``|simulated - formula| <= 4 * standard_error`` in every entry.

    Parameters
    ----------
    claim : str
        What is being checked, in words.
    simulated : float or array_like
        The Monte Carlo estimate.
    formula : float or array_like
        The exact value: one number, or the shape of `simulated`.
    standard_error : float or array_like
        The Monte Carlo standard error.

    Raises
    ------
    CheckFailed
        If they differ by more, or the formula or the standard error is not finite.

    Examples
    --------
    >>> from lectures_lib.checks import check_simulation
    >>> check_simulation("the coin is fair", 0.503, 0.5, standard_error=0.005)
    ✓ the coin is fair
      simulated 0.503, formula 0.5, standard error 0.005
    """
    actual, expected = _read_comparable(claim, simulated, formula)
    error = _read_comparable(claim, simulated, standard_error)[1]
    _report_result(
        claim,
        (np.abs(actual - expected) <= STANDARD_ERRORS * error).all(),
        f"simulated {actual}, formula {expected}, standard error {error}",
    )
    if actual.ndim == 0:
        print(f"  simulated {actual:.4g}, formula {expected:.4g}, standard error {error:.2g}")


def _read_comparable(claim: str, value: Data, reference: Data) -> tuple[NDArray, NDArray]:
    """Return both as float arrays, unless a comparison of them could pass vacuously."""
    for operand in value, reference:
        require_no_times(np.asarray(operand), f"{claim}: an operand")
    axes = [operand.axes for operand in (value, reference) if is_pandas(operand)]
    if len(axes) == 2 and not all(a.equals(b) for a, b in zip(*axes, strict=False)):
        raise CheckFailed(f"{claim}: cannot compare pandas objects with different labels")
    actual, expected = np.asarray(value, dtype=float), np.asarray(reference, dtype=float)
    if actual.size == 0 or (expected.ndim and actual.shape != expected.shape):
        raise CheckFailed(
            f"{claim}: cannot compare shape {actual.shape} with shape {expected.shape}"
        )
    if not np.isfinite(expected).all():
        raise CheckFailed(f"{claim}: cannot compare with {expected}, which is not finite")
    return actual, expected


def _report_result(claim: str, passed: bool | np.bool_, evidence: str) -> None:
    if not passed:
        raise CheckFailed(f"{claim}: {evidence}")
    print(f"✓ {claim}")
