"""Bayes estimators (lesson 4). With no data, each posterior is the prior."""

import numpy as np

from .._typing import Array
from .._validation.decorators import checked
from .._validation.types import (
    LogValues,
    Positive,
    PriorVariance,
    Real,
    Sample,
    Trials,
    Variance,
    Weights,
)


@checked
def normal_posterior(
    data: Sample,
    sigma2: Variance,
    mu0: Real,
    tau2: PriorVariance,
) -> tuple[float, float]:
    """Return the posterior of μ, for N(μ, σ²) data and a N(μ₀, τ²) prior.

    The precision is n/σ² + 1/τ², and the mean is (Σxᵢ/σ² + μ₀/τ²) / precision.

    Parameters
    ----------
    data : array_like, shape (n,)
        The observations. It may be empty.
    sigma2 : float
        The variance σ² of an observation, above 0.
    mu0 : float
        The prior mean μ₀.
    tau2 : float
        The prior variance τ², above 0.

    Returns
    -------
    mean, variance : float
        The parameters of the Gaussian posterior. Its mean is also the MAP estimate.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 4.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.normal_posterior([2, 4, 6], sigma2=1, mu0=0, tau2=1)
    (3.0, 0.25)
    """
    n = len(data)
    precision = n / sigma2 + 1 / tau2
    mean = (np.sum(data) / sigma2 + mu0 / tau2) / precision
    return float(mean), 1 / precision


@checked
def normal_predictive(
    data: Sample,
    sigma2: Variance,
    mu0: Real,
    tau2: PriorVariance,
) -> tuple[float, float]:
    """Return the distribution of the next observation, N(posterior mean, posterior variance + σ²).

    Parameters
    ----------
    data : array_like, shape (n,)
        The observations. It may be empty.
    sigma2 : float
        The variance σ² of an observation, above 0.
    mu0 : float
        The prior mean μ₀.
    tau2 : float
        The prior variance τ², above 0.

    Returns
    -------
    mean, variance : float
        The parameters of the predictive Gaussian.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 4.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.normal_predictive([2, 4, 6], sigma2=1, mu0=0, tau2=1)
    (3.0, 1.25)
    """
    mean, variance = normal_posterior(data, sigma2, mu0, tau2)
    return mean, variance + sigma2


@checked
def beta_posterior(data: Trials, a0: Positive, b0: Positive) -> tuple[float, float]:
    """Return the posterior Beta(a₀ + k, b₀ + n - k), for k ones in n trials.

    Parameters
    ----------
    data : array_like, shape (n,)
        The trials, each 0 or 1. It may be empty.
    a0 : float
        The prior's first parameter, above 0.
    b0 : float
        The prior's second parameter, above 0.

    Returns
    -------
    a, b : float
        The parameters of the posterior.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 4.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.beta_posterior([1, 1, 0], a0=1, b0=1)
    (3.0, 2.0)
    """
    n, k = len(data), float(np.sum(data))
    return a0 + k, b0 + n - k


@checked
def beta_posterior_mean(data: Trials, a0: Positive, b0: Positive) -> float:
    """Return the posterior mean of θ, (a₀ + k) / (a₀ + b₀ + n).

    Parameters
    ----------
    data : array_like, shape (n,)
        The trials, each 0 or 1. It may be empty.
    a0 : float
        The prior's first parameter, above 0.
    b0 : float
        The prior's second parameter, above 0.

    Returns
    -------
    float
        The mean, which is also the probability that the next trial is a 1.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 4.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.beta_posterior_mean([1, 1, 0], a0=1, b0=1)
    0.6
    """
    a, b = beta_posterior(data, a0, b0)
    return a / (a + b)


@checked
def beta_map(data: Trials, a0: Positive, b0: Positive) -> float:
    """Return the mode of the posterior Beta(a, b), which is (a - 1) / (a + b - 2) if a, b ≥ 1.

    Parameters
    ----------
    data : array_like, shape (n,)
        The trials, each 0 or 1. It may be empty.
    a0 : float
        The prior's first parameter, above 0.
    b0 : float
        The prior's second parameter, above 0.

    Returns
    -------
    float
        The MAP estimate of θ.

    Raises
    ------
    ValueError
        If the posterior has no single mode. Also if an argument is not finite or is out of range.

    Notes
    -----
    See lesson 4.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.beta_map([1, 1, 1, 0], a0=1, b0=1)
    0.75
    """
    a, b = beta_posterior(data, a0, b0)
    if min(a, b) < 1 or a == b == 1:
        return _get_boundary_mode(a, b)
    return (a - 1) / (a + b - 2)


@checked
def grid_posterior(prior: Weights, loglik: LogValues) -> Array:
    """Return Bayes' rule on a grid: prior × likelihood, scaled to add up to 1.

    Parameters
    ----------
    prior : array_like, shape (m,)
        The prior weight of each grid point. They need not add up to 1.
    loglik : array_like, shape (m,)
        The log-likelihood at each grid point. It may be -inf.

    Returns
    -------
    ndarray, shape (m,)
        The posterior probability of each grid point.

    Raises
    ------
    ValueError
        If prior × likelihood is 0 at every point. Also if an argument is not finite or is out of
        range, or shapes or labels do not match.

    Notes
    -----
    See lesson 4.

    Examples
    --------
    >>> import numpy as np
    >>> import lectures_lib as ll
    >>> print(ll.grid_posterior([0.5, 0.5], np.log([0.1, 0.3])).round(4))
    [0.25 0.75]
    """
    loglik = _restrict_to_support(loglik, prior)
    joint = prior * np.exp(loglik - loglik.max())
    return joint / np.sum(joint)


def _restrict_to_support(loglik: Array, prior: Array) -> Array:
    """Return `loglik`, with -inf where the prior is 0, so that its maximum is a possible value."""
    loglik = np.where(prior > 0, loglik, -np.inf)
    if loglik.max() == -np.inf:
        raise ValueError("The prior or the likelihood is 0 at every point of the grid (lesson 4).")
    return loglik


def _get_boundary_mode(a: float, b: float) -> float:
    if max(a, b) < 1 or a == b:
        raise ValueError(f"The posterior, Beta({a:g}, {b:g}), has no single mode (lesson 4).")
    return float(a > b)
