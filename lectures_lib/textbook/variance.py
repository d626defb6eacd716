"""Estimators of a variance, and how their divisor trades bias against variance (lesson 3)."""

import numpy as np

from .._typing import Array
from .._validation.decorators import checked
from .._validation.types import (
    Count,
    Positive,
    Variance,
    Vector,
)


@checked
def variance_with_divisor(x: Vector, divisor: Positive) -> float:
    """Return Σ(xᵢ - x̄)² / divisor.

    Parameters
    ----------
    x : array_like, shape (n,)
        The sample.
    divisor : float
        The divisor, above 0.

    Returns
    -------
    float
        The estimate of the variance.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 3.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.variance_with_divisor([1, 2, 3, 6], divisor=5)
    2.8
    """
    return float(np.sum((x - np.mean(x)) ** 2) / divisor)


@checked
def sample_variance(x: Vector) -> float:
    """Return the unbiased estimate of the variance, Σ(xᵢ - x̄)² / (n - 1).

    Parameters
    ----------
    x : array_like, shape (n,)
        The sample.

    Returns
    -------
    float
        The sample variance s².

    Raises
    ------
    ValueError
        If x has fewer than two values. Also if an argument is not finite or is out of range.

    Notes
    -----
    See lesson 3.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.sample_variance([1, 2, 6])
    7.0
    """
    _require_two_observations(x)
    n = len(x)
    return float(np.sum((x - np.mean(x)) ** 2) / (n - 1))


@checked
def divisor_bias(n: Count, divisor: Positive, sigma2: Variance) -> float:
    """Return the bias of `variance_with_divisor`, ((n - 1) / divisor - 1) σ².

    Parameters
    ----------
    n : int
        The sample size.
    divisor : float
        The divisor, above 0.
    sigma2 : float
        The variance σ² of an observation, above 0.

    Returns
    -------
    float
        The bias, for n iid values of any distribution.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 3.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.divisor_bias(n=4, divisor=4, sigma2=1)
    -0.25
    """
    return ((n - 1) / divisor - 1) * sigma2


@checked
def divisor_mse(n: Count, divisor: Positive, sigma2: Variance) -> float:
    """Return the mean squared error of `variance_with_divisor`, bias² + 2(n - 1)σ⁴ / divisor².

    Parameters
    ----------
    n : int
        The sample size.
    divisor : float
        The divisor, above 0.
    sigma2 : float
        The variance σ² of an observation, above 0.

    Returns
    -------
    float
        The mean squared error, for n iid Gaussian values.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 3.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.divisor_mse(n=3, divisor=4, sigma2=1)
    0.5
    """
    variance = 2 * (n - 1) * sigma2**2 / divisor**2
    return divisor_bias(n, divisor, sigma2) ** 2 + variance


def _require_two_observations(x: Array) -> None:
    if len(x) < 2:
        raise ValueError(f"x has {len(x)} value, and this needs at least 2.")
