"""Classifiers that model each class as a Gaussian (lessons 1 and 16)."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._results.tables import Table, Tabulated
from ._sigmoid import sigmoid
from ._typing import Array, Data, Seed
from ._validation.alignment import require_paired
from ._validation.arrays import require_finite, require_squarable
from ._validation.labels import encode_labels
from ._validation.predictors import (
    Predictors,
    read_new_rows,
    read_predictors,
    require_column_limit,
)
from ._validation.scalars import as_count, as_generator
from .errors import NonFiniteError, RankDeficientError, format_items

_MAX_CLASSES = 1000
_MAX_COVARIANCE_ENTRIES = 10**8
# Beyond this, rounding in the squared distances swamps their differences between classes.
_MAX_SQUARED_DISTANCE = 1e24


class GaussianClasses(Tabulated):
    """A model of p(x, y): a probability for each class, and a Gaussian for x within it (lesson 16).

    Attributes
    ----------
    classes : list
        The K labels.
    priors : ndarray, shape (K,)
        Each class's probability.
    means : ndarray, shape (K, p)
        Each predictor's mean within each class.
    """

    def __init__(
        self,
        classes: list[Any],
        priors: Array,
        means: Array,
        dispersions: Array,
        predictors: Predictors,
    ) -> None:
        self.classes, self.priors, self.means = classes, priors, means
        # Covariance matrices, or only their diagonals for naive Bayes.
        self._dispersions, self._is_diagonal = dispersions, dispersions.ndim == 2
        self._predictors = predictors

    @property
    def variances(self) -> Array:
        """Each predictor's variance within each class, shape (K, p)."""
        return self._dispersions if self._is_diagonal else self._dispersions.diagonal(0, 1, 2)

    @property
    def covariances(self) -> Array:
        """Each class's covariance matrix, shape (K, p, p). For naive Bayes they are diagonal."""
        if self._is_diagonal:
            return np.array([np.diag(variances) for variances in self.variances])
        return self._dispersions

    def log_joint(self, X: Data) -> Array:
        """Return log p(x, y) = log p(y) + log p(x | y), for each row and class.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m, K)
            The log of the joint density.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 16.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> model = ll.naive_bayes([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> print(model.log_joint([1]).round(4))
        [[-1.6121 -9.6121]]
        """
        distances = self._compute_squared_distances(read_new_rows(X, self._predictors))
        roots = self._roots if self._is_diagonal else self._roots.diagonal(0, 1, 2)
        log_constants = np.sum(np.log(np.sqrt(2 * np.pi) * roots), axis=1)
        return np.log(self.priors) - log_constants - distances / 2

    def density(self, X: Data) -> Array:
        """Return p(x), the sum of p(x, y) over the classes.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m,)
            The density at each row.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 1.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> model = ll.naive_bayes([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> print(model.density([1, 3]).round(4))
        [0.1995 0.054 ]
        """
        return np.exp(self.log_joint(X)).sum(axis=1)

    def posterior(self, X: Data) -> Array:
        """Return p(y | x) = p(x, y) / p(x).

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m, K)
            The probability of each class at each row.

        Raises
        ------
        ValueError
            If X has a missing value, or its columns or their coding differ from the fit's.

        Notes
        -----
        See lesson 16.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> model = ll.naive_bayes([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> print(model.posterior([2]).round(4))
        [[0.982 0.018]]
        """
        log_joint = self.log_joint(X)
        joint = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)

    def log_odds(self, X: Data) -> Array:
        """Return log p(x, second class) - log p(x, first class).

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m,)
            The log-odds of the second of two classes.

        Raises
        ------
        ValueError
            If the model has over two classes, or X does not match the training data.

        Notes
        -----
        See lesson 16.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> model = ll.naive_bayes([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> print(model.log_odds([2, 4]).round(4))
        [-4.  4.]
        """
        if len(self.classes) != 2:
            raise ValueError(
                f"This needs two classes, not {format_items(self.classes)}. Use .posterior."
            )
        return self.log_joint(X) @ [-1, 1]

    def predict_proba(self, X: Data) -> Array:
        """Return sigmoid(log-odds), as a `logistic` fit does.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

        Returns
        -------
        ndarray, shape (m,)
            The probability of the second of two classes.

        Raises
        ------
        ValueError
            If the model has over two classes, or X does not match the training data.

        Notes
        -----
        See lesson 16.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> model = ll.naive_bayes([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> print(model.predict_proba([3]).round(4))
        [0.5]
        """
        return sigmoid(self.log_odds(X))

    def predict(self, X: Data) -> NDArray[Any]:
        """Return the class y that maximises p(x, y) at each row.

        Parameters
        ----------
        X : array_like, shape (m, p)
            The new points. Named columns are matched by name.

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
        See lesson 16.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> model = ll.naive_bayes([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> print(model.predict([2, 4]))
        ['a' 'b']
        """
        return np.array(self.classes)[self.log_joint(X).argmax(axis=1)]

    def sample(self, n: int, *, rng: Seed) -> tuple[Array, NDArray[Any]]:
        """Draw new observations: a class from p(y), and then a point from p(x | y).

        Parameters
        ----------
        n : int
            The sample size.
        rng : int or numpy.random.Generator
            A seed or a generator.

        Returns
        -------
        X : ndarray, shape (n, p)
            The points.
        y : ndarray, shape (n,)
            Their labels.

        Raises
        ------
        ValueError
            If n is not a positive integer, or `rng` is None.

        Notes
        -----
        See lesson 1.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> model = ll.naive_bayes([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> X, y = model.sample(5, rng=0)
        >>> X.shape, y.shape
        ((5, 1), (5,))
        """
        n, rng = as_count(n, "n"), as_generator(rng)
        codes = rng.choice(len(self.classes), size=n, p=self.priors)
        X = rng.standard_normal((n, self.means.shape[1]))
        for code, root in enumerate(self._roots):
            z = X[codes == code]
            X[codes == code] = self.means[code] + (z * root if self._is_diagonal else z @ root.T)
        return X, np.array(self.classes)[codes]

    @cached_property
    def _roots(self) -> Array:
        """The standard deviations, or the Cholesky factors of the covariance matrices."""
        return (
            np.sqrt(self.variances) if self._is_diagonal else np.linalg.cholesky(self.covariances)
        )

    def _compute_squared_distances(self, X: Array) -> Array:
        """Return the squared Mahalanobis distance of each row from each mean, shape (n, K)."""
        inverses = 1 / self._roots[:, :, None] if self._is_diagonal else np.linalg.inv(self._roots)
        distances, size = np.empty((len(self.classes), len(X))), max(128, 2**15 // X.shape[1])
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(X), size):  # in blocks that stay in the cache
                block = np.ascontiguousarray(X[start : start + size].T)
                for code, inverse in enumerate(inverses):
                    z = block - self.means[code, :, None]
                    z = z * inverse if self._is_diagonal else inverse @ z
                    distances[code, start : start + size] = np.einsum("ij,ij->j", z, z)
        if not np.all(is_in_range := distances.min(axis=0) < _MAX_SQUARED_DISTANCE):
            raise NonFiniteError(
                f"Row {is_in_range.argmin()} of X is over 1e12 standard deviations from every "
                "class, too far to compare their densities. Check its units."
            )
        return distances.T

    def _build_table(self) -> Table:
        columns = {"prior": self.priors}
        for j, name in enumerate(self._predictors.names):
            columns[f"mean {name}"] = self.means[:, j]
            columns[f"sd {name}"] = np.sqrt(self.variances[:, j])
        names, n = [str(label) for label in self.classes], len(self._predictors.values)
        return Table("A Gaussian for each class", names, columns, f"{n:,} observations")


def class_gaussians(
    X: Data,
    y: Data,
    *,
    classes: Data = None,
) -> GaussianClasses:
    """Fit x | y ~ N(μ_y, Σ_y) by maximum likelihood, with a covariance matrix for each class.

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The predictors, with no column of ones: an array, lists, a data frame or a dictionary.
    y : array_like, shape (n,)
        The class labels: numbers, booleans or text.
    classes : sequence, optional
        The classes, in order. By default, a Categorical's levels or else the sorted labels.

    Returns
    -------
    GaussianClasses
        The fitted model.

    Raises
    ------
    RankDeficientError
        If the columns are constant or linearly dependent within a class.
    ValueError
        If a value is missing or not a number, or X and y differ in length or row labels.

    Notes
    -----
    See lesson 1.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.class_gaussians([0, 2, 10, 12], ["a", "a", "b", "b"]).predict([3, 9]))
    ['a' 'b']
    """
    predictors, classes, groups = _read_groups(X, y, classes)
    n, p = predictors.values.shape
    if len(classes) * p**2 > _MAX_COVARIANCE_ENTRIES:
        raise ValueError(f"{len(classes):,} classes of {p:,} columns are too many. Is y a label?")
    priors = np.array([len(group) / n for group in groups])
    means = np.array([np.mean(group, axis=0) for group in groups])
    centred = (group - mean for group, mean in zip(groups, means, strict=True))
    covariances = np.array([C.T @ C / len(C) for C in centred])
    return _require_nonsingular(GaussianClasses(classes, priors, means, covariances, predictors))


def naive_bayes(
    X: Data, y: Data, shared_variances: bool = True, *, classes: Data = None
) -> GaussianClasses:
    """Fit p(x | y) = Π N(xⱼ; μⱼ, σⱼ²) to each class, by maximum likelihood.

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The predictors, with no column of ones: an array, lists, a data frame or a dictionary.
    y : array_like, shape (n,)
        The class labels: numbers, booleans or text.
    shared_variances : bool
        Whether a predictor has one variance in all classes, which makes the log-odds linear.
    classes : sequence, optional
        The classes, in order. By default, a Categorical's levels or else the sorted labels.

    Returns
    -------
    GaussianClasses
        The fitted model.

    Raises
    ------
    RankDeficientError
        If a variance is 0.
    ValueError
        If a value is missing or not a number, or X and y differ in length or row labels.

    Notes
    -----
    See lesson 16.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.naive_bayes([0, 2, 10, 12], [0, 0, 1, 1]).predict_proba([6]).round(4))
    [0.5]
    """
    predictors, classes, groups = _read_groups(X, y, classes)
    n = len(predictors.values)
    priors = np.array([len(group) / n for group in groups])
    means = np.array([np.mean(group, axis=0) for group in groups])
    variances = np.array([np.var(group, axis=0) for group in groups])
    if shared_variances:
        variances[:] = priors @ variances
    model = GaussianClasses(classes, priors, means, variances, predictors)
    return _require_nonsingular(model)


def _read_groups(X: Data, y: Data, classes: Data) -> tuple[Predictors, list[Any], list[Array]]:
    """Return the predictors, the classes, and the rows of each class."""
    predictors = read_predictors(X)
    table = predictors.values
    require_column_limit(table)
    if table.shape[1] == 0:
        raise ValueError("X has no columns, so there is nothing to fit.")
    require_finite(table, "X", predictors.columns)
    require_squarable(table, "X")
    classes, codes = encode_labels(y, "y", classes)
    require_paired(X, y, len(table), len(codes))
    if len(classes) > _MAX_CLASSES:
        raise ValueError(f"{len(classes):,} classes are too many. Is y a label?")
    groups = [_take_rows(table, np.flatnonzero(codes == code)) for code in range(len(classes))]
    if empty := [label for label, group in zip(classes, groups, strict=True) if not len(group)]:
        raise ValueError(
            f"y has no observation of {format_items(empty)}, so it cannot be modelled."
        )
    return predictors, classes, groups


def _take_rows(table: Array, rows: NDArray[np.intp]) -> Array:
    """Return table[rows] in the table's own memory order, which is several times as fast."""
    return table.T.take(rows, axis=1).T if table.flags.f_contiguous else table.take(rows, axis=0)


def _require_nonsingular(model: GaussianClasses) -> GaussianClasses:
    for code, label in enumerate(model.classes):
        sd = np.sqrt(model.variances[code])
        if (is_constant := sd <= 1e-13 * np.abs(model.means[code])).any():
            name = model._predictors.names[is_constant.argmax()]
            raise RankDeficientError(
                f"The column {name!r} does not vary within class {label!r}, so no Gaussian fits "
                "it (lesson 2). Drop it, or use more rows."
            )
        if model._is_diagonal:
            continue
        if not np.linalg.eigvalsh(model.covariances[code] / np.outer(sd, sd))[0] > 1e-12:
            raise RankDeficientError(
                f"The columns are linearly dependent within class {label!r}, so no Gaussian "
                "fits them (lesson 6). Use fewer columns, more rows, or ll.naive_bayes."
            )
    return model
