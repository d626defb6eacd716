"""Least squares and ridge regression, for real work (lessons 6 to 13)."""

import math
from functools import cached_property

import numpy as np

from ._results.fits import Fit, Penalised
from ._results.tables import Table, format_decimals, format_significant
from ._typing import Array, Data
from ._validation.alignment import require_paired
from ._validation.arrays import as_vector
from ._validation.assumptions import (
    require_leverage_below_one,
    require_residual_df,
    require_variation,
)
from ._validation.scalars import as_fraction, as_non_negative, as_positive
from .design import Design, read_design
from .precision import EPSILON, column_norms, stable_norm
from .solver import Solution, factorise
from .solver.least_squares import solve_in_range


class LinearFit(Fit):
    """What least squares and ridge regression have in common."""

    def __init__(self, Z: Design, y: Array, solution: Solution, penalty: float) -> None:
        super().__init__(Z, solution.coef, solution.b, penalty)
        self.residuals = solution.residuals
        self._y, self._level, self._factor = y, solution.level, solution.factor
        self._residual_length = stable_norm(solution.residuals)
        self._refined = solution.refined

    @property
    def method(self) -> str:
        """The factorisation that the solver used, and whether it refined (lesson 13)."""
        return self._factor.method + (" with refinement" if self._refined else "")

    @property
    def fitted(self) -> Array:
        """The fitted values, shape (n,)."""
        return self._y - self.residuals

    @property
    def rss(self) -> float:
        """The residual sum of squares."""
        return self._residual_length * self._residual_length

    @property
    def r2(self) -> float:
        """1 - RSS/TSS. Without an intercept TSS is Σy², and R² is called uncentred (lesson 6)."""
        require_variation(self._total_length > 0)
        return 1 - (self._residual_length / self._total_length) ** 2

    @cached_property
    def leverage(self) -> Array:
        """The diagonal of the hat matrix, shape (n,) (lessons 6 and 11)."""
        centred = self._y - self._level
        self._require_unchanged(self._Z.matvec(self._b) + self.residuals, centred)
        return self._compute_leverage_roots(self._Z) ** 2

    @property
    def loo_residuals(self) -> Array:
        """Each observation's error when it is left out of the fit, eᵢ / (1 - hᵢ) (lesson 11)."""
        require_leverage_below_one(self.leverage, 100 * EPSILON * self._factor.condition)
        return self.residuals / (1 - self.leverage)

    def predict(self, X: Data) -> Array:
        """Return b₀ + xᵀb at each row x of X.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m,)
            The fitted means.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 6.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.ols({"dose": [0, 1, 2, 3, 4, 5]}, [2, 1, 6, 8, 7, 12])
        >>> print(fit.predict({"dose": [6, 10]}).round(4))
        [13. 21.]
        """
        return self._evaluate_linear(self._read_new_design(X), self._level)

    def _compute_leverage_roots(self, Z: Design) -> Array:
        """Return the length of R⁻ᵀz for each row z of Z."""
        transform = self._factor.R_inverse.T
        roots = np.empty(Z.n)
        for rows, block in Z.iter_blocks():
            roots[rows] = column_norms(transform @ block.T)
        return roots

    @cached_property
    def _total_length(self) -> float:
        centred = self._y - self._level
        return stable_norm(centred - centred.mean() if self._Z.intercept else centred)

    @property
    def _is_exact(self) -> bool:
        """Whether the residuals are no more than the rounding error in y and in the fit."""
        size = stable_norm(self._y) + np.abs(self._b) @ self._factor.lengths
        return bool(self._residual_length <= 2 * EPSILON * size)

    def _format_r2(self) -> str:
        name = "R²" if self._Z.intercept else "uncentred R²"
        return f"{name} = {format_decimals(self.r2, 4)}" if self._total_length else "y is constant"


class LeastSquaresFit(LinearFit):
    """The result of `ols`. It displays as a table of coefficients.

    Attributes
    ----------
    coef : ndarray, shape (k,)
        The coefficients, intercept first.
    residuals : ndarray, shape (n,)
        The observed values minus the fitted ones.
    """

    @property
    def df(self) -> int:
        """The residual degrees of freedom, n minus the number of coefficients."""
        return self.n - self._Z.k

    @property
    def sigma2(self) -> float:
        """The unbiased estimate of the noise variance, s² = RSS / (n - p - 1) (lesson 8)."""
        return self._s * self._s

    @property
    def loglik(self) -> float:
        """The Gaussian log-likelihood at its maximum, where σ² = RSS / n (lesson 8)."""
        if self._is_exact:
            return math.inf
        log_variance = 2 * math.log(self._residual_length) - math.log(self.n)
        return -self.n / 2 * (math.log(2 * math.pi) + log_variance + 1)

    @property
    def cov(self) -> Array:
        """The covariance matrix of the coefficients, s²(XᵀX)⁻¹, shape (k, k) (lesson 9)."""
        root = self._s * self._root
        return root @ root.T

    @property
    def se(self) -> Array:
        """The standard error of each coefficient, shape (k,) (lesson 9)."""
        return self._s * self._unit_se

    @property
    def t(self) -> Array:
        """Each coefficient divided by its standard error, shape (k,) (lesson 9)."""
        if self.df and self._is_exact:
            raise ValueError("The fit is exact, so there is no noise to test against (lesson 9).")
        return self.coef / self.se

    @property
    def p_values(self) -> Array:
        """The two-sided p-value of each t statistic, shape (k,) (lesson 9)."""
        from scipy.special import stdtr

        return 2 * stdtr(self.df, -np.abs(self.t))

    def conf_int(self, level: float = 0.95) -> Array:
        """Return coef ± t · se for each coefficient.

        Parameters
        ----------
        level : float
            The confidence level, between 0 and 1.

        Returns
        -------
        ndarray, shape (k, 2)
            The lower and upper end of each confidence interval.

        Raises
        ------
        ValueError
            If `level` is out of range, or no residual is left to estimate the noise.

        Notes
        -----
        See lesson 9.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.ols({"dose": [0, 1, 2, 3, 4, 5]}, [2, 1, 6, 8, 7, 12])
        >>> print(fit.conf_int(0.9).round(3))
        [[-1.672  3.672]
         [ 1.117  2.883]]
        """
        return self._compute_interval(self.coef, self.se, level)

    def mean_interval(self, X: Data, level: float = 0.95) -> Array:
        """Return prediction ± t · s √h at each row of X, where h is the row's leverage.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.
        level : float
            The confidence level, between 0 and 1.

        Returns
        -------
        ndarray, shape (m, 2)
            The ends of each confidence interval for the mean of y.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 9.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.ols({"dose": [0, 1, 2, 3, 4, 5]}, [2, 1, 6, 8, 7, 12])
        >>> print(fit.mean_interval({"dose": 10}).round(3))
        [[12.158 29.842]]
        """
        Z = self._read_new_design(X)
        se = self._s * self._compute_leverage_roots(Z)
        return self._compute_interval(self._evaluate_linear(Z, self._level), se, level)

    def prediction_interval(self, X: Data, level: float = 0.95) -> Array:
        """Return prediction ± t · s √(1 + h) at each row of X, where h is the row's leverage.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.
        level : float
            The confidence level, between 0 and 1.

        Returns
        -------
        ndarray, shape (m, 2)
            The ends of each interval for a new observation.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 9.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.ols({"dose": [0, 1, 2, 3, 4, 5]}, [2, 1, 6, 8, 7, 12])
        >>> print(fit.prediction_interval({"dose": 10}).round(3))
        [[10.935 31.065]]
        """
        Z = self._read_new_design(X)
        se = self._s * np.hypot(1, self._compute_leverage_roots(Z))
        return self._compute_interval(self._evaluate_linear(Z, self._level), se, level)

    @property
    def _s(self) -> float:
        require_residual_df(self.n, self._Z.k)
        return self._residual_length / math.sqrt(self.df)

    def _compute_interval(self, estimate: Array, se: Array, level: float) -> Array:
        from scipy.special import stdtrit

        margin = stdtrit(self.df, (1 + as_fraction(level, "level")) / 2) * se
        return np.column_stack([estimate - margin, estimate + margin])

    def _build_table(self) -> Table:
        title = f"Least squares, {self.n:,} observations"
        columns = {"coef": self._zero_negligible_coef(self._total_length)}
        if self.df == 0 or self._is_exact:
            return Table(title, self.names, columns, "The fit is exact: every residual is 0.")
        columns |= {"se": self.se, "t": self.t, "p-value": self.p_values}
        s = format_significant(self._s)
        summary = f"s = {s} on {self.df:,} degrees of freedom, {self._format_r2()}"
        return Table(title, self.names, columns, summary)


class RidgeFit(LinearFit, Penalised):
    """The result of `ridge`. It has no standard errors or p-values, because it is biased.

    Attributes
    ----------
    coef : ndarray, shape (k,)
        The coefficients, intercept first.
    residuals : ndarray, shape (n,)
        The observed values minus the fitted ones.
    """

    @property
    def effective_df(self) -> float:
        """The trace of the hat matrix, or how many coefficients the fit is worth (lesson 12)."""
        shrunk = np.sqrt(self._Z.penalties(self.penalty))[:, None] * self._factor.R_inverse
        return float(self._Z.k - np.sum(shrunk**2))

    def posterior_cov(self, sigma2: float) -> Array:
        """Return σ²(XᵀX + αD)⁻¹.

        Parameters
        ----------
        sigma2 : float
            The variance σ² of an observation, above 0.

        Returns
        -------
        ndarray, shape (k, k)
            The posterior covariance matrix, for the prior variance τ² = σ²/α.

        Raises
        ------
        ValueError
            If `sigma2` is not a positive number.

        Notes
        -----
        See lesson 12.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.ridge([-1, 0, 1], [1, 3, 5], penalty=2)
        >>> print(fit.posterior_cov(sigma2=2).diagonal().round(4))
        [0.6667 0.5   ]
        """
        return as_positive(sigma2, "sigma2") * self._root @ self._root.T

    def posterior_sd(self, sigma2: float) -> Array:
        """Return the square roots of the diagonal of σ²(XᵀX + αD)⁻¹.

        Parameters
        ----------
        sigma2 : float
            The variance σ² of an observation, above 0.

        Returns
        -------
        ndarray, shape (k,)
            Each coefficient's posterior standard deviation.

        Raises
        ------
        ValueError
            If `sigma2` is not a positive number.

        Notes
        -----
        See lesson 12.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.ridge([-1, 0, 1], [1, 3, 5], penalty=2)
        >>> print(fit.posterior_sd(sigma2=2).round(4))
        [0.8165 0.7071]
        """
        return math.sqrt(as_positive(sigma2, "sigma2")) * self._unit_se

    def _build_table(self) -> Table:
        title = (
            f"Ridge regression, {self.n:,} observations, penalty {format_significant(self.penalty)}"
        )
        summary = f"{self.effective_df:.2f} effective coefficients, {self._format_r2()}"
        columns = {"coef": self._zero_negligible_coef(self._total_length)}
        return Table(title, self.names, columns, summary)


def ols(X: Data, y: Data, intercept: bool = True) -> LeastSquaresFit:
    """Fit y to the columns of X by least squares: minimise RSS = ‖y - b₀ - Xb‖².

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The predictors, with no column of ones: an array, lists, a data frame or a dictionary.
    y : array_like, shape (n,)
        The response.
    intercept : bool
        Whether to fit an intercept. It is the first coefficient, and is never penalised.

    Returns
    -------
    LeastSquaresFit
        The fit. Its `coef` has shape (p + 1,), or (p,) without an intercept.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If a value is missing or not a number, or X and y differ in length or row labels.

    Notes
    -----
    See lessons 6, 9 and 13.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ols({"dose": [0, 1, 2, 3, 4, 5]}, [2, 1, 6, 8, 7, 12])
    >>> fit
    Least squares, 6 observations
               coef     se     t  p-value
    intercept     1  1.254  0.80    0.470
    dose          2  0.414  4.83    0.008
    s = 1.732 on 4 degrees of freedom, R² = 0.8537
    >>> print(fit.predict({"dose": 10}).round(4))
    [21.]
    """
    return LeastSquaresFit(*_solve(X, y, 0.0, intercept), penalty=0.0)


def ridge(X: Data, y: Data, penalty: float, intercept: bool = True) -> RidgeFit:
    """Minimise RSS + α · ‖slopes‖².

    The columns are used in the units given, so `standardise` them first if the penalty is to treat
    them alike.

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The predictors, with no column of ones: an array, lists, a data frame or a dictionary.
    y : array_like, shape (n,)
        The response.
    penalty : float
        The penalty α, zero or more.
    intercept : bool
        Whether to fit an intercept. It is the first coefficient, and is never penalised.

    Returns
    -------
    RidgeFit
        The fit. Its `coef` has shape (p + 1,), or (p,) without an intercept.

    Raises
    ------
    RankDeficientError
        If the penalty is 0 and the columns of X are linearly dependent.
    ValueError
        If a value is missing or not a number, or X and y differ in length or row labels.

    Notes
    -----
    See lesson 12.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.ridge([-1, 0, 1], [1, 3, 5], penalty=2).coef.round(4))
    [3. 1.]
    """
    penalty = as_non_negative(penalty, "penalty")
    return RidgeFit(*_solve(X, y, penalty, intercept), penalty)


def vif(X: Data) -> Array:
    """Return 1 / (1 - Rⱼ²), where Rⱼ² comes from fitting column j to the others and an intercept.

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The predictors, with no column of ones: an array, lists, a data frame or a dictionary.

    Returns
    -------
    ndarray, shape (p,)
        Each column's variance inflation factor.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If a value is missing or not a number.

    Notes
    -----
    See lesson 10.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.vif([[99, 49], [99, 51], [101, 49], [101, 51]]).round(4))
    [1. 1.]
    """
    # Without its first row and column, R is the factor of the columns centred at their means.
    R_inverse = factorise(read_design(X, intercept=True)).R_inverse[1:, 1:]
    return (column_norms(np.linalg.inv(R_inverse)) * column_norms(R_inverse.T)) ** 2


def _solve(X: Data, y: Data, penalty: float, intercept: bool) -> tuple[Design, Array, Solution]:
    Z, response = read_design(X, intercept), as_vector(y, "y").copy()
    require_paired(X, y, Z.n, len(response))
    return Z, response, solve_in_range(Z, response, penalty)
