"""`logistic` refuses exactly those data for which no maximum exists."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import lectures_lib as ll
from lectures_lib import textbook
from lectures_lib.datasets import breast_cancer

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

COMPLETE = np.arange(6), [0, 0, 0, 1, 1, 1]
QUASI_COMPLETE = np.repeat([0, 1], 4), [0, 1, 0, 1, 1, 1, 1, 1]


def classes_overlap(X, y):
    """Stiemke's alternative: they overlap if positive weights balance the signed rows."""
    signed = ll.design_matrix(X).T * (2 * y - 1)
    signed /= np.abs(signed).max(axis=0)
    zeros = np.zeros(len(signed))
    return linprog(np.zeros(len(y)), A_eq=signed, b_eq=zeros, bounds=(1, None)).success


@pytest.mark.parametrize(("x", "y"), [COMPLETE, QUASI_COMPLETE])
@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1.7e9, 60), (0, 1e-9), (0.1, -0.7)])
def test_separation_in_any_units(x, y, shift, unit):
    with pytest.raises(ll.SeparationError, match="penalty"):
        ll.logistic(shift + unit * x, y)


@pytest.mark.parametrize(("x", "y"), [COMPLETE, QUASI_COMPLETE])
@pytest.mark.parametrize("penalty", [1e-8, 1, 1e8])
def test_a_penalty_cures_it(x, y, penalty):
    b = ll.logistic(x, y, penalty).coef
    gradient = textbook.logistic_gradient(ll.design_matrix(x), y, b)
    assert_allclose(gradient, [0, penalty * b[1]], rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("overlap", [1e-3, 1e-6, 1e-9])
def test_the_slightest_overlap_is_fitted(overlap):
    x, y = np.array([-2, -1, overlap, -overlap, 1, 2]), COMPLETE[1]
    # By symmetry the intercept is 0, and the slope's equation is sigmoid(-slope) = overlap / 2.
    assert_allclose(ll.logistic(x, y).coef, [0, np.log(2 / overlap)], rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("kind", ["gaussian", "ties", "rare", "heavy tails"])
def test_agrees_with_the_dual_linear_programme(kind):
    outcomes = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        shape = rng.integers(8, 40), rng.integers(1, 4)
        X = {
            "gaussian": rng.normal(size=shape),
            "ties": rng.integers(0, 3, shape),
            "rare": rng.random(shape) < 0.2,
            "heavy tails": rng.standard_cauchy(shape) ** 3,
        }[kind]
        y = 1 * (2 * X @ rng.normal(size=shape[1]) + rng.logistic(size=shape[0]) > 0)
        if np.linalg.matrix_rank(ll.design_matrix(X)) <= shape[1]:
            continue
        try:
            fitted = np.isfinite(ll.logistic(X, y).coef).all()
        except ll.SeparationError:
            fitted = False
        assert fitted == classes_overlap(X, y), seed
        outcomes.append(fitted)
    assert any(outcomes) and not all(outcomes)


def test_three_rows_in_many_thousands_decide_it():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=40_000), np.zeros(40_000)]
    y = X[:, 0] + rng.logistic(size=40_000) > 0
    X[1:4, 1], y[1:4] = 1, True
    with pytest.raises(ll.SeparationError):
        ll.logistic(X, y)
    y[3] = False
    gradient = textbook.logistic_gradient(ll.design_matrix(X), y, ll.logistic(X, y).coef)
    assert_allclose(gradient, 0, atol=1e-5)


def test_breast_cancer_with_all_thirty_features():
    data = breast_cancer()
    X, y = data.drop(columns="malignant"), data.malignant
    with pytest.raises(ll.SeparationError):
        ll.logistic(X, y)
    assert classes_overlap(X.iloc[:, :10], y.to_numpy())
    assert np.isfinite(ll.logistic(X.iloc[:, :10], y).se).all()
