"""Sampling distributions by simulation (lessons 3 and 9 to 12)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._typing import Array, Data, Seed
from ._validation.alignment import (
    get_last_axis_index,
    get_row_index,
    require_same_index,
    require_same_row_labels,
)
from ._validation.arrays import as_array, as_doubles
from ._validation.scalars import as_count, as_generator, as_non_negative
from .design import read_design
from .errors import add_context
from .solver.batched import solve_separate_designs, solve_shared_design


class SamplingDistribution:
    """Many estimates of a known truth, one from each simulated sample (lesson 3).

    For a vector estimator each summary has one entry for each coordinate, and ``mse.sum()`` is
    the expected squared distance from the truth.

    Parameters
    ----------
    estimates : array_like, shape (repeats,) or (repeats, k)
        One estimate from each sample.
    truth : float or array_like, shape (k,)
        The value being estimated.

    Raises
    ------
    ValueError
        If there are fewer than two estimates, one is not finite, or they differ from `truth` in
        shape or labels.

    Notes
    -----
    See lesson 3.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> result = ll.SamplingDistribution([1, 3], truth=0)
    >>> print(result.bias, result.variance, result.mse)
    2.0 1.0 5.0
    """

    def __init__(self, estimates: Data, truth: Data) -> None:
        self.estimates = as_array(estimates, "estimates").copy()
        self.truth = as_array(truth, "truth").copy()
        if self.estimates.ndim == 0 or len(self.estimates) < 2:
            raise ValueError("A sampling distribution needs at least two estimates.")
        if self.truth.shape != self.estimates.shape[1:]:
            raise ValueError(
                f"Each estimate has shape {self.estimates.shape[1:]}, but truth has shape "
                f"{self.truth.shape}. Give one true value for each number that is estimated."
            )
        if self.truth.ndim:
            labelled = {"estimates": estimates, "truth": truth}
            indexes = {name: get_last_axis_index(data, name) for name, data in labelled.items()}
            require_same_index(indexes, "entry")

    @property
    def bias(self) -> Array:
        """The average estimate minus the truth."""
        return np.mean(self.estimates, axis=0) - self.truth

    @property
    def variance(self) -> Array:
        """The average squared distance of the estimates from their own average."""
        return np.mean((self.estimates - np.mean(self.estimates, axis=0)) ** 2, axis=0)

    @property
    def mse(self) -> Array:
        """The average squared distance of the estimates from the truth."""
        return np.mean((self.estimates - self.truth) ** 2, axis=0)

    @property
    def bias_se(self) -> Array:
        """The Monte Carlo standard error of `bias`."""
        return standard_error_of_mean(self.estimates)

    @property
    def variance_se(self) -> Array:
        """The Monte Carlo standard error of `variance`."""
        return standard_error_of_mean((self.estimates - np.mean(self.estimates, axis=0)) ** 2)

    @property
    def mse_se(self) -> Array:
        """The Monte Carlo standard error of `mse`."""
        return standard_error_of_mean((self.estimates - self.truth) ** 2)

    def __repr__(self) -> str:
        def format_summary(name: str) -> str:
            values = np.asarray(getattr(self, name))
            return np.array2string(values, formatter={"float": "{:.4g}".format})

        lines = [
            f"{name:<9}{format_summary(name)} ± {format_summary(f'{name}_se')}"
            for name in ("bias", "variance", "mse")
        ]
        return "\n".join([f"{len(self.estimates):,} estimates (± one standard error)", *lines])


def sampling_distribution(
    estimator: Callable[[Any], Data],
    sampler: Callable[[np.random.Generator], Any],
    truth: Data,
    repeats: int = 10_000,
    *,
    rng: Seed,
) -> SamplingDistribution:
    """Draw many samples, and apply an estimator to each.

    Parameters
    ----------
    estimator : callable
        Takes one sample and returns a number, or a vector of shape (k,).
    sampler : callable
        Takes a random generator and returns one sample.
    truth : float or array_like, shape (k,)
        The value being estimated.
    repeats : int
        The number of samples, at least 2.
    rng : int or numpy.random.Generator
        A seed or a generator.

    Returns
    -------
    SamplingDistribution
        The estimates, with their bias, variance and mean squared error.

    Raises
    ------
    ValueError
        If the estimator raises it, with the repeat named, or an estimate is not finite or differs
        from `truth` in shape or labels.

    Notes
    -----
    See lesson 3.

    Examples
    --------
    >>> import numpy as np
    >>> import lectures_lib as ll
    >>> result = ll.sampling_distribution(np.mean, lambda rng: rng.normal(size=4), 0, rng=1)
    >>> print(abs(result.variance - 1 / 4) < 4 * result.variance_se)
    True
    """
    rng, repeats = as_generator(rng), as_count(repeats, "repeats", minimum=2)
    estimates = []
    try:
        for _ in range(repeats):
            estimates.append(estimator(sampler(rng)))
    except ValueError as error:
        add_context(error, f"In repeat {len(estimates)}")
        raise
    return SamplingDistribution(estimates, truth)


def refit(X: Data, Y: Data, penalty: float = 0.0, intercept: bool = True) -> Array:
    """Return the coefficients of `ols`, or of `ridge`, for each row of Y.

    Parameters
    ----------
    X : array_like, shape (n,), (n, p) or (repeats, n, p)
        The predictors, shared or one table for each fit, with no column of ones.
    Y : array_like, shape (repeats, n)
        One simulated response in each row.
    penalty : float
        The penalty α, zero or more.
    intercept : bool
        Whether to fit an intercept. It is the first coefficient, and is never penalised.

    Returns
    -------
    ndarray, shape (repeats, p + 1)
        One row for each fit, intercept first. Without an intercept it has p columns.

    Raises
    ------
    RankDeficientError
        If the penalty is 0 and the columns of X are linearly dependent.
    ValueError
        If a value is missing, or X and Y differ in shape or labels.

    Notes
    -----
    See lessons 9 to 12.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.refit([0, 1, 2], [[1, 2, 3], [0, 3, 3]]).round(4))
    [[1.  1. ]
     [0.5 1.5]]
    """
    table, responses = as_doubles(X, "X"), as_array(Y, "Y")
    penalty = as_non_negative(penalty, "penalty")
    expected = table.shape[:2] if table.ndim == 3 else responses.shape[:1] + table.shape[:1]
    if responses.ndim != 2 or responses.shape != expected or responses.size == 0:
        raise ValueError(
            f"X has shape {table.shape} and Y has shape {responses.shape}. Y must be (repeats, n), "
            "and X must be (n, p), or (repeats, n, p) if each repeat has its own predictors."
        )
    if table.ndim == 3:
        for repeat, pair in enumerate(zip(X, Y, strict=True) if isinstance(Y, list) else []):
            require_same_row_labels(**{f"X[{repeat}]": pair[0], f"Y[{repeat}]": pair[1]})
        return solve_separate_designs(table, responses, penalty, intercept)
    require_same_index({"X": get_row_index(X), "Y": get_last_axis_index(Y, "Y")}, "observation")
    return solve_shared_design(read_design(X, intercept), responses, penalty)


def standard_error_of_mean(values: Array) -> Array:
    """Return the standard error of the average of independent rows."""
    return np.std(values, axis=0, ddof=1) / np.sqrt(len(values))
