"""The solver against arithmetic that does not round: rationals, and mpmath."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib.design import Design
from lectures_lib.precision import power_of_two, two_sum
from lectures_lib.solver import newton, solve
from lectures_lib.solver.refinement import compute_precise_gradient


def exact_fit(X, y, penalty=0, intercept=True):
    """Coefficients and standard errors from the normal equations, at 120 digits."""
    with mpmath.workdps(120):
        A = mpmath.matrix((ll.design_matrix(X) if intercept else X).tolist())
        y = mpmath.matrix(list(y))
        inverse = (A.T * A + mpmath.diag([0] * intercept + [penalty] * X.shape[1])) ** -1
        coef = inverse * (A.T * y)
        s2 = mpmath.norm(y - A * coef) ** 2 / max(1, A.rows - A.cols)
        se = [mpmath.sqrt(s2 * inverse[j, j]) for j in range(A.cols)]
        return np.array(list(coef), dtype=float), np.array(se, dtype=float)


def with_condition(kappa, n=40, p=5, seed=0):
    rng = np.random.default_rng(seed)
    rotation = np.linalg.qr(rng.normal(size=(p, p)))[0]
    X = rng.normal(size=(n, p)) * np.geomspace(1, 1 / kappa, p) @ rotation + rng.normal(size=p)
    return X, 3 + X @ np.arange(1, p + 1) + rng.normal(size=n)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kappa", [1, 10, 1e2, 1e3, 1e5, 1e7, 1e9])
def test_twelve_digits_at_every_conditioning(kappa, intercept):
    for seed in range(3):
        X, y = with_condition(kappa, seed=seed)
        coef, se = exact_fit(X, y, intercept=intercept)
        fit = ll.ols(X, y, intercept)
        assert_allclose(fit.coef, coef, rtol=1e-12)
        assert_allclose(fit.se, se, rtol=1e-6)


def test_a_nearly_singular_problem_is_solved_not_refused():
    X, y = with_condition(1e12)
    assert_allclose(ll.ols(X, y).coef, exact_fit(X, y)[0], rtol=1e-7)


@pytest.mark.parametrize(
    ("kappa", "method"),
    [
        (1, "Cholesky"),
        (1e3, "Cholesky with refinement"),
        (1e6, "Cholesky QR with refinement"),
        (1e7, "Cholesky QR with refinement"),
        (1e9, "QR with refinement"),
    ],
)
def test_each_route_keeps_its_digits_over_many_blocks(kappa, method):
    X, y = with_condition(kappa)
    fit = ll.ols(np.tile(X, (777, 1)), np.tile(y, 777))
    assert fit.method == method
    assert_allclose(fit.coef, exact_fit(X, y)[0], rtol=1e-12)


@pytest.mark.parametrize("degree", [3, 5, 8])
@pytest.mark.parametrize("noise", [0, 1, 1000])
def test_polynomial_with_known_coefficients(degree, noise):
    x = np.arange(21)
    X = ll.polynomial(x, degree)
    # Differences of order degree + 1 are orthogonal to every polynomial of that degree.
    residuals = noise * np.diff(np.eye(21), degree + 1, axis=0).T @ (x[: 20 - degree] % 5 - 2)
    fit = ll.ols(X, 1 + X.sum(axis=1) + residuals)
    # The cubic is too well conditioned to be refined, so its error is relative to y, not to 1.
    assert_allclose(fit.coef, 1, rtol=1e-10 if degree == 3 else 1e-12)
    assert_allclose(fit.rss, residuals @ residuals, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("offset", [1e3, 1e9, 1e14])
@pytest.mark.parametrize("copies", [1, 2000])
def test_far_from_the_origin(offset, copies):
    rng = np.random.default_rng(1)
    X, y = offset + rng.integers(0, 100, (20, 2)), offset + rng.integers(0, 100, 20)
    coef, se = exact_fit(X, y)
    fit = ll.ols(np.tile(X, (copies, 1)), np.tile(y, copies))
    assert_allclose(fit.coef, coef, rtol=1e-12)
    assert_allclose(fit.se, se * np.sqrt(17 / fit.df), rtol=1e-12)


@pytest.mark.parametrize("penalty", [1e-12, 1e-3, 1e6])
@pytest.mark.parametrize(("n", "kappa"), [(40, 1), (40, 1e8), (3, 1)])
def test_ridge(n, kappa, penalty):
    X, y = with_condition(kappa, n=n)
    assert_allclose(ll.ridge(X, y, penalty).coef, exact_fit(X, y, penalty)[0], rtol=1e-11)


@pytest.mark.parametrize("small", [0, 10**9], ids=["old Hessians", "undamped steps"])
@pytest.mark.parametrize("penalty", [0, 0.5])
@pytest.mark.parametrize(("kappa", "rtol"), [(1, 1e-10), (1e3, 1e-10), (1e7, 1e-7)])
def test_logistic(kappa, rtol, penalty, small, monkeypatch):
    monkeypatch.setattr("lectures_lib.solver.newton.MAX_UNDAMPED_COST", small)
    X = with_condition(kappa, n=60, p=3)[0]
    y = (X[:, 0] - X[:, 0].mean() + np.random.default_rng(2).logistic(size=60) > 0).astype(int)
    fit = ll.logistic(X, y, penalty)
    with mpmath.workdps(60):
        A, b = mpmath.matrix(ll.design_matrix(X).tolist()), mpmath.matrix(fit.coef.tolist())
        D = mpmath.diag([0] + [penalty] * 3)
        for _ in range(3):
            pi = (A * b).apply(mpmath.sigmoid)
            information = A.T * (mpmath.diag([p * (1 - p) for p in pi]) * A) + D
            b += mpmath.lu_solve(information, A.T * (mpmath.matrix(y.tolist()) - pi) - D * b)
        variances = np.array((information**-1).tolist(), dtype=float).diagonal()
    assert_allclose(fit.coef, np.array(list(b), dtype=float), rtol=rtol)
    assert_allclose(fit.posterior_sd if penalty else fit.se, np.sqrt(variances), rtol=1e-6)


def test_two_sum_loses_nothing():
    rng = np.random.default_rng(3)
    a, b = rng.normal(size=(2, 200)) * 10.0 ** rng.integers(-20, 20, (2, 200))
    for x, y, total, lost in zip(a, b, *two_sum(a, b), strict=True):
        assert Fraction(x) + Fraction(y) == Fraction(total) + Fraction(lost)


@pytest.mark.parametrize("offset", [0, 1e3, 1e9])
@pytest.mark.parametrize("order", ["C", "F"])
def test_precise_gradient_has_five_more_digits(offset, order):
    X, y = with_condition(1e3, n=300, p=3)
    Z = Design(np.asarray(X + offset, order=order))
    solution = solve(Z, y)
    scale = power_of_two(solution.factor.lengths)
    actual = compute_precise_gradient(Z, y, solution.b, scale) * scale
    as_fractions = np.frompyfunc(Fraction, 1, 1)
    rows = np.c_[np.ones(300, dtype=int), as_fractions(Z.X) - as_fractions(Z.centre)]
    e = as_fractions(y) - Fraction(solution.level) - rows @ as_fractions(solution.b)
    double_error = 2.0**-52 * solution.factor.lengths * (np.abs(solution.b) @ scale)
    assert np.all(np.abs(actual - (e @ rows).astype(float)) < 1e-5 * double_error)


@pytest.mark.parametrize("penalty", [0, 1e-9])
def test_cholesky_qr_gives_the_covariance_of_householder_qr(penalty):
    X, y = with_condition(1e6)
    short, long = (
        ll.ridge(X, y, penalty),
        ll.ridge(np.tile(X, (400, 1)), np.tile(y, 400), 400 * penalty),
    )
    assert (short.method, long.method) == ("QR with refinement", "Cholesky QR with refinement")
    assert_allclose(long.coef, short.coef, rtol=1e-12)
    assert_allclose(20 * long.posterior_sd(1), short.posterior_sd(1), rtol=1e-8)


@pytest.mark.parametrize("shape", [(16_000, 2), (11_000, 1), (40_000, 3)])
def test_the_warm_start_is_near_the_optimum(shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape)
    is_second = X[:, 0] + rng.logistic(size=len(X)) > 0
    Z = Design(X)
    point, _ = newton.initialise(Z, 2.0 * is_second - 1, 0.0)
    assert_allclose(Z.uncentre(point.b), ll.logistic(X, is_second).coef, atol=0.3)


def test_the_warm_start_does_not_hide_a_foreign_error(monkeypatch):
    maximise = newton.maximise_likelihood
    monkeypatch.setattr(newton, "maximise_likelihood", lambda *args: np.ones(2) @ np.ones(3))
    with pytest.raises(ValueError, match="mismatch"):
        maximise(Design(np.arange(40_000.0)[:, None]), np.tile([1.0, -1.0], 20_000), 0.0)
