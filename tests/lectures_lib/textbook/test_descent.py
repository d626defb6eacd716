"""An iteration reports convergence only at the optimum."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib import textbook
from tests.lectures_lib.strategies import seeded


def run_least_squares(X, y, step, **options):
    return ll.least_squares_descent(X, y, step, **options)


def run_generic(X, y, step, **options):
    return ll.gradient_descent(lambda b: X.T @ (X @ b - y), np.zeros(X.shape[1]), step, **options)


every_descent = pytest.mark.parametrize("descend", [run_least_squares, run_generic])


@every_descent
@pytest.mark.parametrize("centre", [0, 0.01])
def test_a_large_intercept_does_not_hide_a_flat_direction(descend, centre):
    x = centre + np.linspace(-0.01, 0.01, 21)
    X = ll.design_matrix(x)
    assert descend(X, 1e6 + 30 * x, textbook.step_limit(X) / 2).status == "not converged"


@every_descent
def test_descent_continues_past_a_small_gradient_to_the_optimum(descend):
    x = np.linspace(-0.3, 0.3, 21)
    X = ll.design_matrix(x)
    assert_allclose(descend(X, 1e9 + 30 * x, textbook.step_limit(X) / 2).coef, [1e9, 30], 2e-4)


@every_descent
@settings(seeded, max_examples=25)
@given(st.integers(0, 9), st.integers(-30, 30), st.integers(-3, 0), st.sampled_from([0, 1]))
def test_shifting_or_scaling_y_never_gives_a_wrong_optimum(descend, shift, scale, width, centre):
    x = 10.0**width * (centre + np.linspace(-1, 1, 21))
    X, coef = ll.design_matrix(x), 10.0**scale * np.array([10.0**shift, 30])
    run = descend(X, X @ coef, textbook.step_limit(X) / 2, max_steps=2000)
    assert run.converged or width < 0
    if run.converged:
        assert_allclose(run.coef, coef, rtol=1e-3)


@every_descent
@pytest.mark.parametrize("coef", [[0, 2], [2, 0], [0, 0]])
@pytest.mark.parametrize("centre", [0, 1])
def test_a_coefficient_of_zero_converges(descend, coef, centre):
    X = ll.design_matrix(centre + np.linspace(-1, 1, 21))
    assert_allclose(descend(X, X @ coef, textbook.best_step(X)).coef, coef, atol=1e-6)


@every_descent
def test_dependent_columns_converge_to_one_of_the_optima(descend):
    x = np.linspace(0, 1, 9)
    X = ll.design_matrix(x, 2 * x)
    assert_allclose(descend(X, 1 + 5 * x, textbook.step_limit(X) / 2).coef, [1, 1, 2], rtol=1e-5)


def test_logistic_descent_reports_overflow_as_divergence():
    X = ll.design_matrix([-1e100, 1e100, -2e100, 3e100, 4e100])
    assert ll.logistic_descent(X, [0, 1, 1, 0, 1], step=1e150).status == "diverged"


def test_a_loose_tolerance_does_not_hide_separation():
    X, y = ll.design_matrix([0, 0, 1, 1]), [0, 1, 1, 1]
    assert ll.logistic_newton(X, y, tol=5).status == "separated"
    assert ll.logistic_descent(X, y, step=0.5, tol=0.5).status == "separated"
