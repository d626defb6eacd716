"""`checked` goes by declared types, and needs no floating-point traps."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib import textbook
from lectures_lib._validation.decorators import checked
from lectures_lib._validation.types import Binary, Positive, Vector
from tests.lectures_lib.strategies import seeded

X, y = ll.design_matrix([0, 1, 2, 4]), np.array([0.0, 3, 3, 5])


def test_the_declared_type_decides_and_the_name_does_not():
    @checked
    def formula(X: Binary, sigma2: Vector, y: Positive) -> float:
        return float(X @ sigma2 * y)

    assert formula([0, 1], [5, -2], 3) == -6
    for arguments, message in [
        (([0, 2], [5, -2], 3), "X must hold only 0 and 1"),
        (([0, 1], [5, -2], 0), "y must be positive"),
        (([0, 1], [5], 3), "X has 2 rows but sigma2 has 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            formula(*arguments)


def test_a_parameter_without_a_checked_type_fails_at_definition():
    def formula(x: float) -> float:
        return x

    with pytest.raises(TypeError, match="Parameter x of formula"):
        checked(formula)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "call",
    [
        lambda: textbook.logit(1),
        lambda: ll.bernoulli_information(5, [0.5, 0]),
        lambda: ll.slope_through_origin([0, 0], [1, 2]),
        lambda: ll.gaussian_loglik([1e100], 0, 1e-300),
        lambda: ll.normal_posterior([1], 1e-320, 0, 1),
        lambda: ll.divisor_mse(5, 4, 1e200),
        lambda: textbook.condition_number([[1, 0], [0, 0]]),
        lambda: textbook.shrinkage_factors([0, 1], 0),
        lambda: textbook.irls_step(X, [0, 1, 0, 1], [0, 1000]),
        lambda: textbook.posterior(1e100 * X, y, 1e-200, 1),
        lambda: textbook.weighted_least_squares(1e100 * X, y, [1e200] * 4),
        lambda: ll.naive_bayes([0, 2, 4, 6], [0, 0, 1, 1]).posterior([1e200]),
    ],
)
def test_a_non_finite_result_is_an_error_without_traps(call, monkeypatch):
    monkeypatch.setattr(np, "errstate", lambda **settings: contextlib.nullcontext())
    with pytest.raises(ll.NonFiniteError):
        call()


def test_a_log_likelihood_may_be_minus_infinity():
    assert ll.bernoulli_loglik([0, 1], 1) == ll.multinomial_loglik([1, 1], [0, 1]) == -np.inf


def test_a_matrix_changed_between_calls_is_checked_again():
    matrix = X.copy()
    textbook.loo_error(matrix, y)
    matrix[:, 1] = 2
    with pytest.raises(ll.RankDeficientError):
        textbook.loo_error(matrix, y)


def test_a_negligible_penalty_still_warns_of_ill_conditioning():
    with pytest.warns(ll.AccuracyWarning):
        textbook.ridge_solution(ll.design_matrix(1e8 + X[:, 1]), y, 1e-3)


@seeded
@given(st.integers(-1070, 1020))
def test_scaling_y_scales_a_formula_or_raises(power):
    unit = 2.0**power
    for formula, degree in [
        (lambda y: textbook.normal_equations(X, y), 1),
        (lambda y: textbook.coefficient_intervals(X, y), 1),
        (lambda y: textbook.r_squared(y, y[::-1]), 0),
        (lambda y: np.sqrt(textbook.loo_error(X, y)), 1),
        (lambda y: np.sqrt(ll.sample_variance(y)), 1),
        (lambda y: ll.line_with_intercept(X[:, 1], y), 1),
    ]:
        try:
            actual = formula(y * unit)
        except ll.NonFiniteError:
            assert abs(power) > 480
        else:
            assert_allclose(np.divide(actual, unit**degree), formula(y))
