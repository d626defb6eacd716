"""Logistic regression (lessons 14 to 16). Here y holds zeros and ones."""

import numpy as np

from .._sigmoid import sigmoid
from .._typing import Array
from .._validation.decorators import checked
from .._validation.types import (
    Binary,
    Coefficients,
    Matrix,
    Penalty,
    Point,
    Probabilities,
    Probability,
    Scales,
)
from ._rank import full_rank
from .least_squares import weighted_least_squares
from .shrinkage import penalty_matrix


@checked
def logit(p: Probabilities) -> Array:
    """Return log(p / (1 - p)), the inverse of `sigmoid`.

    Parameters
    ----------
    p : float or array_like
        Probabilities.

    Returns
    -------
    float or ndarray
        The log-odds, in the shape of p.

    Raises
    ------
    NonFiniteError
        If a probability is 0 or 1.
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 14.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.textbook.logit([0.5, 0.75]).round(4))
    [0.     1.0986]
    """
    return np.log(p / (1 - p))


@checked
def logistic_loglik(X: Matrix, y: Binary, b: Coefficients) -> float:
    """Return ℓ(b) = Σ yᵢzᵢ - log(1 + exp(zᵢ)), where z = Xb.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The outcomes, each 0 or 1.
    b : array_like, shape (k,)
        Candidate coefficients.

    Returns
    -------
    float
        The log-likelihood.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 14.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3]), [0, 1, 0, 1]
    >>> round(ll.textbook.logistic_loglik(X, y, b=[0, 0]), 4)
    -2.7726
    """
    z = X @ b
    return float(np.sum(y * z - np.logaddexp(0, z)))


@checked
def logistic_gradient(X: Matrix, y: Binary, b: Coefficients) -> Array:
    """Return Xᵀ(y - π), where π = sigmoid(Xb).

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The outcomes, each 0 or 1.
    b : array_like, shape (k,)
        Candidate coefficients.

    Returns
    -------
    ndarray, shape (k,)
        The gradient of the log-likelihood. It points uphill.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 14.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3]), [0, 1, 0, 1]
    >>> print(ll.textbook.logistic_gradient(X, y, b=[0, 0]).round(4))
    [0. 1.]
    """
    pi = sigmoid(X @ b)
    return X.T @ (y - pi)


@checked
def logistic_hessian(X: Matrix, b: Coefficients) -> Array:
    """Return -XᵀWX, where W holds π(1 - π).

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    b : array_like, shape (k,)
        Candidate coefficients.

    Returns
    -------
    ndarray, shape (k, k)
        The Hessian of the log-likelihood.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 14.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2, 3])
    >>> print(ll.textbook.logistic_hessian(X, b=[0, 0]).round(4))
    [[-1.  -1.5]
     [-1.5 -3.5]]
    """
    pi = sigmoid(X @ b)
    w = pi * (1 - pi)
    return -(X.T * w) @ X


@checked
@full_rank
def newton_step(X: Matrix, y: Binary, b: Coefficients) -> Array:
    """Return b - (∇²ℓ)⁻¹∇ℓ, one step of Newton's method.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The outcomes, each 0 or 1.
    b : array_like, shape (k,)
        The current iterate.

    Returns
    -------
    ndarray, shape (k,)
        The next iterate.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3]), [0, 1, 0, 1]
    >>> print(ll.textbook.newton_step(X, y, b=[0, 0]).round(4))
    [-1.2  0.8]
    """
    gradient, hessian = logistic_gradient(X, y, b), logistic_hessian(X, b)
    return b - np.linalg.solve(hessian, gradient)


@checked
def irls_step(X: Matrix, y: Binary, b: Coefficients) -> Array:
    """Return Newton's next iterate, as the weighted fit to z = Xb + (y - π)/w, with w = π(1 - π).

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The outcomes, each 0 or 1.
    b : array_like, shape (k,)
        The current iterate.

    Returns
    -------
    ndarray, shape (k,)
        The next iterate.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    NonFiniteError
        If a weight underflows to 0.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3]), [0, 1, 0, 1]
    >>> print(ll.textbook.irls_step(X, y, b=[0, 0]).round(4))
    [-1.2  0.8]
    """
    pi = sigmoid(X @ b)
    w = pi * (1 - pi)
    z = X @ b + (y - pi) / w
    return weighted_least_squares(X, z, w)


@checked
@full_rank
def penalised_newton_step(
    X: Matrix,
    y: Binary,
    b: Coefficients,
    penalty: Penalty,
) -> Array:
    """Return b - (∇²ℓ - αD)⁻¹(∇ℓ - αDb), Newton's step for ℓ(b) - α/2 · ‖slopes‖².

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    y : array_like, shape (n,)
        The outcomes, each 0 or 1.
    b : array_like, shape (k,)
        The current iterate.
    penalty : float
        The penalty α, zero or more.

    Returns
    -------
    ndarray, shape (k,)
        The next iterate.

    Raises
    ------
    RankDeficientError
        If the penalty is 0 and the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X, y = ll.design_matrix([0, 1, 2, 3]), [0, 1, 0, 1]
    >>> print(ll.textbook.penalised_newton_step(X, y, b=[0, 0], penalty=0.75).round(4))
    [-0.75  0.5 ]
    """
    D = penalty_matrix(X)
    gradient = logistic_gradient(X, y, b) - penalty * D @ b
    hessian = logistic_hessian(X, b) - penalty * D
    return b - np.linalg.solve(hessian, gradient)


@checked
@full_rank
def logistic_covariance(X: Matrix, b: Coefficients) -> Array:
    """Return the inverse information, (XᵀWX)⁻¹.

    Parameters
    ----------
    X : array_like, shape (n, k)
        The design matrix, with its column of ones.
    b : array_like, shape (k,)
        Candidate coefficients.

    Returns
    -------
    ndarray, shape (k, k)
        The large-sample covariance matrix of the MLE, if b is the MLE.

    Raises
    ------
    RankDeficientError
        If the columns of X are linearly dependent.
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 15.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> X = ll.design_matrix([0, 1, 2, 3])
    >>> print(ll.textbook.logistic_covariance(X, b=[0, 0]).round(4))
    [[ 2.8 -1.2]
     [-1.2  0.8]]
    """
    information = -logistic_hessian(X, b)
    return np.linalg.inv(information)


@checked
def naive_bayes_weights(
    mean0: Point,
    mean1: Point,
    variances: Scales,
    prior1: Probability,
) -> Array:
    """Return the logistic coefficients that Gaussian naive Bayes implies.

    The slopes are (μ₁ - μ₀) / σ², and the intercept is logit(prior1) - slopesᵀ(μ₀ + μ₁)/2.

    Parameters
    ----------
    mean0 : array_like, shape (p,)
        The means μ₀ in class 0.
    mean1 : array_like, shape (p,)
        The means μ₁ in class 1.
    variances : array_like, shape (p,)
        The variances σ², which the classes share.
    prior1 : float
        P(y = 1), between 0 and 1.

    Returns
    -------
    ndarray, shape (p + 1,)
        The coefficients of the log-odds, intercept first.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range, or shapes or labels do not match.

    Notes
    -----
    See lesson 16.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.textbook.naive_bayes_weights([0], [2], variances=[1], prior1=0.5).round(4))
    [-2.  2.]
    """
    slopes = (mean1 - mean0) / variances
    intercept = logit(prior1) - slopes @ (mean0 + mean1) / 2
    return np.append(intercept, slopes)
