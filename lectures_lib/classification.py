"""Logistic regression, for real work (lessons 14 and 15)."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._results.fits import Fit, Penalised
from ._results.tables import Table, format_decimals, format_significant
from ._sigmoid import sigmoid
from ._typing import Array, Data
from ._validation.alignment import require_paired
from ._validation.labels import create_one_class_error, encode_two_classes
from ._validation.scalars import as_fraction, as_non_negative
from .design import Design, read_design
from .solver import Factor
from .solver.newton import factorise_information, log_likelihood, maximise_likelihood


class LogOddsFit(Fit):
    """What logistic regression offers with a penalty or without."""

    def __init__(
        self, Z: Design, classes: list[Any], signs: Array, b: Array, penalty: float
    ) -> None:
        self._margins = signs * Z.matvec(b)
        super().__init__(Z, Z.uncentre(b), b, penalty)
        self.classes, self._signs = classes, signs

    @property
    def loglik(self) -> float:
        """The log-likelihood of the fitted coefficients, without any penalty."""
        return log_likelihood(self._margins)

    @property
    def fitted(self) -> Array:
        """The fitted probability of the second class for each observation, shape (n,)."""
        return sigmoid(self._signs * self._margins)

    def log_odds(self, X: Data) -> Array:
        """Return b₀ + xᵀb at each row x of X.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m,)
            The log-odds of the second class.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 14.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.logistic([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"])
        >>> print(fit.log_odds([0, 1]).round(4))
        [-0.6931  0.6931]
        """
        return self._evaluate_linear(self._read_new_design(X))

    def predict_proba(self, X: Data) -> Array:
        """Return sigmoid(b₀ + xᵀb) at each row x of X.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m,)
            The probability of the second class.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 14.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.logistic([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"])
        >>> print(fit.predict_proba([0, 1]).round(4))
        [0.3333 0.6667]
        """
        return sigmoid(self.log_odds(X))

    def predict(self, X: Data, threshold: float = 0.5) -> NDArray[Any]:
        """Return the second class where its probability exceeds `threshold`, else the first.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.
        threshold : float
            A probability between 0 and 1.

        Returns
        -------
        ndarray, shape (m,)
            The predicted labels.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 14.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.logistic([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"])
        >>> print(fit.predict([0, 1]))
        ['no' 'yes']
        """
        is_second = self.predict_proba(X) > as_fraction(threshold, "threshold")
        return np.array(self.classes)[is_second.astype(int)]

    @cached_property
    def _factor(self) -> Factor:  # type: ignore[override]
        self._require_unchanged(self._signs * self._Z.matvec(self._b), self._margins)
        return factorise_information(self._Z, self._margins, self.penalty)

    def _build_table_with(self, columns: dict[str, Array]) -> Table:
        title = f"Logistic regression for P(y = {self.classes[1]!r}), {self.n:,} observations"
        title += f", penalty {format_significant(self.penalty)}" if self.penalty else ""
        columns = {"coef": self._zero_negligible_coef(1e3 * math.sqrt(self.n)), **columns}
        return Table(
            title, self.names, columns, f"log-likelihood = {format_decimals(self.loglik, 3)}"
        )


class LogisticFit(LogOddsFit):
    """The result of `logistic` with no penalty. Its inferences hold for large samples.

    Attributes
    ----------
    coef : ndarray, shape (k,)
        The coefficients of the log-odds, intercept first.
    classes : list
        The two labels. The model gives the probability of the second.
    """

    @property
    def cov(self) -> Array:
        """The inverse of the information, (XᵀWX)⁻¹, shape (k, k) (lesson 15)."""
        return self._root @ self._root.T

    @property
    def se(self) -> Array:
        """The standard error of each coefficient, shape (k,)."""
        return self._unit_se

    @property
    def z(self) -> Array:
        """Each coefficient divided by its standard error, shape (k,)."""
        return self.coef / self.se

    @property
    def p_values(self) -> Array:
        """The two-sided p-value of each z statistic, shape (k,) (lesson 15)."""
        return np.array([math.erfc(abs(z) / math.sqrt(2)) for z in self.z])

    def conf_int(self, level: float = 0.95) -> Array:
        """Return the Wald interval coef ± z · se for each coefficient.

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
            If `level` is not between 0 and 1.

        Notes
        -----
        See lesson 15.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> fit = ll.logistic([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"])
        >>> print(fit.conf_int().round(3))
        [[-3.094  1.707]
         [-2.008  4.781]]
        """
        from scipy.special import ndtri

        margin = ndtri((1 + as_fraction(level, "level")) / 2) * self.se
        return np.column_stack([self.coef - margin, self.coef + margin])

    def _build_table(self) -> Table:
        return self._build_table_with({"se": self.se, "z": self.z, "p-value": self.p_values})


class PenalisedLogisticFit(LogOddsFit, Penalised):
    """The result of `logistic` with a penalty: the posterior mode if τ² = 1 / penalty.

    Attributes
    ----------
    coef : ndarray, shape (k,)
        The coefficients of the log-odds, intercept first.
    classes : list
        The two labels. The model gives the probability of the second.
    """

    @property
    def posterior_cov(self) -> Array:
        """The covariance of the Gaussian that matches the posterior at its mode, shape (k, k)."""
        return self._root @ self._root.T

    @property
    def posterior_sd(self) -> Array:
        """Each coefficient's posterior standard deviation, in that approximation, shape (k,)."""
        return self._unit_se

    def _build_table(self) -> Table:
        return self._build_table_with({"posterior sd": self.posterior_sd})


def logistic(
    X: Data, y: Data, penalty: float = 0.0, intercept: bool = True, *, classes: Data = None
) -> LogisticFit | PenalisedLogisticFit:
    """Fit P(y = 1) = sigmoid(b₀ + xᵀb), by maximising ℓ(b) - α/2 · ‖slopes‖².

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The predictors, with no column of ones: an array, lists, a data frame or a dictionary.
    y : array_like, shape (n,)
        Two kinds of label: 0 and 1, -1 and 1, booleans or text.
    penalty : float
        The penalty α. Zero gives the maximum likelihood estimate.
    intercept : bool
        Whether to fit an intercept. It is the first coefficient, and is never penalised.
    classes : sequence, optional
        The two labels, with the one to be modelled second. By default they are in a Categorical's
        declared order, or else sorted.

    Returns
    -------
    LogisticFit or PenalisedLogisticFit
        The fit. Its `coef` has shape (p + 1,), or (p,) without an intercept.

    Raises
    ------
    SeparationError
        If the likelihood has no maximum: the classes are separated, or only one occurs.
    RankDeficientError
        If the penalty is 0 and the columns of X are linearly dependent.
    ConvergenceError
        If Newton's method does not converge.
    ValueError
        If a value is missing, y has over two classes, or X and y differ in length or row labels.

    Notes
    -----
    See lessons 14 and 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> y = ["no", "no", "no", "yes", "no", "yes", "yes", "yes"]
    >>> ll.logistic([0, 0, 0, 0, 1, 1, 1, 1], y)
    Logistic regression for P(y = 'yes'), 8 observations
                 coef     se      z  p-value
    intercept  -1.099  1.155  -0.95    0.341
    x           2.197  1.633   1.35    0.178
    log-likelihood = -4.499
    """
    Z, penalty = read_design(X, intercept), as_non_negative(penalty, "penalty")
    classes, is_second = encode_two_classes(y, "y", classes)
    require_paired(X, y, Z.n, len(is_second))
    if Z.intercept and np.count_nonzero(is_second) in (0, Z.n):
        raise create_one_class_error("y", classes[int(is_second[0])])
    signs = 2.0 * is_second - 1
    with np.errstate(all="ignore"):
        b = maximise_likelihood(Z, signs, penalty)
    fit_class = PenalisedLogisticFit if penalty else LogisticFit
    return fit_class(Z, classes, signs, b, penalty)
