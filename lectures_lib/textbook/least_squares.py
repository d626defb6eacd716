"""The normal equations, their geometry, and two ways round them (lessons 6, 7, 10 and 13)."""

import numpy as np

from .._typing import Array
from .._validation.assumptions import (
    require_ones,
    require_variation,
)
from .._validation.decorators import checked
from .._validation.types import (
    Coefficients,
    ColumnIndex,
    Matrix,
    Positive,
    Variance,
    Vector,
    Weights,
)
from ._rank import full_rank, full_rank_without_squaring


@checked
def rss(X: Matrix, y: Vector, b: Coefficients) -> float:
    """Return the residual sum of squares of the candidate b, ‖y - Xb‖².

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.
    b : array_like, shape (k,)
        Candidate coefficients.

    Returns
    -------
    float
        The RSS.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2]), [0, 3, 3]
    >>> round(ll.textbook.rss(X, y, b=[0, 1]), 4)
    5.0
    """
    e = y - X @ b
    return float(e @ e)


@checked
def rss_gradient(X: Matrix, y: Vector, b: Coefficients) -> Array:
    """Return the gradient of the RSS, -2Xᵀ(y - Xb).

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.
    b : array_like, shape (k,)
        Candidate coefficients.

    Returns
    -------
    ndarray, shape (k,)
        The gradient at b. Halve it for RSS/2.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2]), [0, 3, 3]
    >>> print(ll.textbook.rss_gradient(X, y, b=[0, 1]).round(4))
    [-6. -8.]
    """
    return -2 * (X.T @ (y - X @ b))


@checked
def rss_hessian(X: Matrix) -> Array:
    """Return the Hessian of the RSS, 2XᵀX.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.

    Returns
    -------
    ndarray, shape (k, k)
        The Hessian, which is the same at every b.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 7.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2])
    >>> print(ll.textbook.rss_hessian(X).round(4))
    [[ 6.  6.]
     [ 6. 10.]]
    """
    return 2 * (X.T @ X)


@checked
@full_rank
def normal_equations(X: Matrix, y: Vector) -> Array:
    """Return the least-squares coefficients, by solving XᵀX β̂ = Xᵀy.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.

    Returns
    -------
    ndarray, shape (k,)
        The least-squares coefficients.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2]), [0, 3, 3]
    >>> print(ll.textbook.normal_equations(X, y).round(4))
    [0.5 1.5]
    """
    return np.linalg.solve(X.T @ X, X.T @ y)


@checked
@full_rank
def weighted_least_squares(X: Matrix, y: Vector, w: Weights) -> Array:
    """Return the b that minimises Σ wᵢ(yᵢ - xᵢᵀb)², by solving XᵀWX b = XᵀWy.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.
    w : array_like, shape (n,)
        The weights, none negative.

    Returns
    -------
    ndarray, shape (k,)
        The coefficients.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lessons 9 and 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2]), [0, 3, 3]
    >>> print(ll.textbook.weighted_least_squares(X, y, w=[1, 4, 1]).round(4))
    [1.  1.5]
    """
    XtW = X.T * w
    return np.linalg.solve(XtW @ X, XtW @ y)


@checked
@full_rank
def hat_matrix(X: Matrix) -> Array:
    """Return H = X(XᵀX)⁻¹Xᵀ, which projects y on to the columns of X.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.

    Returns
    -------
    ndarray, shape (n, n)
        The hat matrix.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2])
    >>> print(ll.textbook.hat_matrix(X).round(4))
    [[ 0.8333  0.3333 -0.1667]
     [ 0.3333  0.3333  0.3333]
     [-0.1667  0.3333  0.8333]]
    """
    return X @ np.linalg.solve(X.T @ X, X.T)


@checked
@full_rank
def leverage(X: Matrix) -> Array:
    """Return the diagonal of the hat matrix, hᵢ = xᵢᵀ(XᵀX)⁻¹xᵢ.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.

    Returns
    -------
    ndarray, shape (n,)
        The leverage of each row.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lessons 6 and 11.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2])
    >>> print(ll.textbook.leverage(X).round(4))
    [0.8333 0.3333 0.8333]
    """
    return np.sum(X * np.linalg.solve(X.T @ X, X.T).T, axis=1)


@checked
def r_squared(y: Vector, fitted: Vector) -> float:
    """Return R² = 1 - RSS/TSS, for a model with an intercept.

    Parameters
    ----------
    y : array_like, shape (n,)
        The response.
    fitted : array_like, shape (n,)
        The fitted values.

    Returns
    -------
    float
        The share of the variation in y that the fit explains.

    Raises
    ------
    ValueError
        If y is constant. Also if an argument is not finite or is out of range, or shapes or labels
        do not match.

    Notes
    -----
    See lesson 6.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.textbook.r_squared([0, 3, 3], fitted=[0.5, 2, 3.5]), 4)
    0.75
    """
    require_variation(y.min() < y.max())
    rss = np.sum((y - fitted) ** 2)
    tss = np.sum((y - np.mean(y)) ** 2)
    return float(1 - rss / tss)


@checked
def step_limit(X: Matrix) -> float:
    """Return 2 / λ_max, for the eigenvalues λ of XᵀX.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.

    Returns
    -------
    float
        The step below which descent on RSS/2 converges.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 7.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([-1, 0, 1])
    >>> round(ll.textbook.step_limit(X), 4)
    0.6667
    """
    eigenvalues = np.linalg.eigvalsh(X.T @ X)
    return float(2 / eigenvalues.max())


@checked
@full_rank
def best_step(X: Matrix) -> float:
    """Return 2 / (λ_min + λ_max), for the eigenvalues λ of XᵀX.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.

    Returns
    -------
    float
        The step at which descent on RSS/2 is fastest.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 7.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([-1, 0, 1])
    >>> round(ll.textbook.best_step(X), 4)
    0.4
    """
    eigenvalues = np.linalg.eigvalsh(X.T @ X)
    return float(2 / (eigenvalues.min() + eigenvalues.max()))


@checked
def descent_rate(X: Matrix, step: Positive) -> float:
    """Return max abs(1 - ηλⱼ), for the eigenvalues λ of XᵀX.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    step : float
        The step size η, above 0.

    Returns
    -------
    float
        The worst factor by which one step on RSS/2 scales the error.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 7.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([-1, 0, 1])
    >>> round(ll.textbook.descent_rate(X, step=0.4), 4)
    0.2
    """
    eigenvalues = np.linalg.eigvalsh(X.T @ X)
    return float(np.max(np.abs(1 - step * eigenvalues)))


@checked
def condition_number(X: Matrix) -> float:
    """Return κ = d_max / d_min, for the singular values d of a matrix.

    Parameters
    ----------
    X : array_like, shape (n, k)
        Any matrix.

    Returns
    -------
    float
        The condition number.

    Raises
    ------
    NonFiniteError
        If the smallest singular value is 0.
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lessons 7 and 13.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.textbook.condition_number([[10, 0], [0, 2]]), 4)
    5.0
    """
    d = np.linalg.svd(X, compute_uv=False)
    return float(d.max() / d.min())


@checked
def one_at_a_time(X: Matrix, y: Vector) -> Array:
    """Return Xⱼᵀy / XⱼᵀXⱼ for each column.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.

    Returns
    -------
    ndarray, shape (k,)
        The separate slopes, which are least squares if the columns are orthogonal.

    Raises
    ------
    NonFiniteError
        If a column is all zeros.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 10.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([-1, 0, 1]), [1, 3, 5]
    >>> print(ll.textbook.one_at_a_time(X, y).round(4))
    [3. 2.]
    """
    return (X.T @ y) / np.sum(X**2, axis=0)


@checked
@full_rank
def residualise(X: Matrix, j: ColumnIndex) -> Array:
    """Return r = Xⱼ - Zγ̂, the residuals of column j fitted to the other columns Z.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    j : int
        The index of a column of X, counted from 0.

    Returns
    -------
    ndarray, shape (n,)
        The part of column j that the others do not explain.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 10.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2, 3], [0, 0, 1, 1])
    >>> print(ll.textbook.residualise(X, j=1).round(4))
    [-0.5  0.5 -0.5  0.5]
    """
    others = np.delete(X, j, axis=1)
    gamma = np.linalg.solve(others.T @ others, others.T @ X[:, j])
    return X[:, j] - others @ gamma


@checked
def partial_out(X: Matrix, y: Vector, j: ColumnIndex) -> float:
    """Return coefficient j as rᵀy / rᵀr, where r is column j after `residualise`.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.
    j : int
        The index of a column of X, counted from 0.

    Returns
    -------
    float
        The least-squares coefficient of column j.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 10.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3], [0, 0, 1, 1]), [1, 2, 6, 7]
    >>> round(ll.textbook.partial_out(X, y, j=2), 4)
    3.0
    """
    r = residualise(X, j)
    return float((r @ y) / (r @ r))


@checked
def variance_inflation(X: Matrix, j: ColumnIndex) -> float:
    """Return 1 / (1 - Rⱼ²), where Rⱼ² comes from fitting column j to the others.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    j : int
        The index of a predictor's column. Column 0 is the ones, so it is at least 1.

    Returns
    -------
    float
        The variance inflation factor.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If the first column of X is not the ones, or j is 0. Also if an argument is not finite or is
        out of range.

    Notes
    -----
    See lesson 10.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2, 3], [0, 0, 1, 1])
    >>> round(ll.textbook.variance_inflation(X, j=1), 4)
    5.0
    """
    require_ones(X)
    r2 = r_squared(X[:, j], X[:, j] - residualise(X, j))
    return 1 / (1 - r2)


@checked
def coefficient_variance(X: Matrix, j: ColumnIndex, sigma2: Variance) -> float:
    """Return Var(β̂ⱼ) = σ² · VIFⱼ / Σ(xᵢⱼ - x̄ⱼ)².

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    j : int
        The index of a predictor's column. Column 0 is the ones, so it is at least 1.
    sigma2 : float
        The variance σ² of an observation, above 0.

    Returns
    -------
    float
        The variance of coefficient j.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If the first column of X is not the ones, or j is 0. Also if an argument is not finite or is
        out of range.

    Notes
    -----
    See lesson 10.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2, 3], [0, 0, 1, 1])
    >>> round(ll.textbook.coefficient_variance(X, j=1, sigma2=2), 4)
    2.0
    """
    spread = np.sum((X[:, j] - np.mean(X[:, j])) ** 2)
    return float(sigma2 / spread * variance_inflation(X, j))


@checked
@full_rank_without_squaring
def qr_solution(X: Matrix, y: Vector) -> Array:
    """Return the least-squares coefficients, by solving R β̂ = Qᵀy where X = QR.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The response.

    Returns
    -------
    ndarray, shape (k,)
        The least-squares coefficients.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 13.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2]), [0, 3, 3]
    >>> print(ll.textbook.qr_solution(X, y).round(4))
    [0.5 1.5]
    """
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)
