"""What must be true of every fit, on problems that Hypothesis chooses."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lectures_lib as ll
from tests.lectures_lib.strategies import penalties, problems, seeded


@seeded
@given(problems(), st.integers(0, 40), st.integers(-100, 100))
def test_origin_and_units_change_nothing_but_the_coefficients(problem, shift, power):
    X, y, labels = problem
    units = 2.0 ** (power * (-1) ** np.arange(X.shape[1]))
    moved = (X + 2.0**shift) * units
    for fit, response in (ll.ols, y), (ll.logistic, labels):
        before, after = fit(X, response), fit(moved, response)
        assert_allclose(after.coef[1:] * units, before.coef[1:], rtol=1e-7, atol=1e-9)
        assert_allclose(after.se[1:] * units, before.se[1:], rtol=1e-7)
        assert_allclose(after.fitted, before.fitted, atol=1e-8)
    assert_allclose(ll.vif(moved), ll.vif(X))


@seeded
@given(problems(), penalties)
def test_order_of_rows_and_columns_does_not_matter(problem, penalty):
    X, y, labels = problem
    rows = np.argsort(y)
    for fit, response in (ll.ridge, y), (ll.logistic, labels):
        before, after = fit(X, response, penalty), fit(X[rows, ::-1], response[rows], penalty)
        assert_allclose([after.coef[0], *after.coef[:0:-1]], before.coef, atol=1e-8)


@seeded
@given(problems())
def test_residuals_are_orthogonal_and_leverages_count_the_coefficients(problem):
    X, y, _ = problem
    fit = ll.ols(X, y)
    assert_allclose(ll.design_matrix(X).T @ fit.residuals, 0, atol=1e-9)
    assert_allclose(fit.leverage.sum(), X.shape[1] + 1)
    assert_allclose(fit.r2, np.corrcoef(y, fit.predict(X))[0, 1] ** 2)


@seeded
@given(problems(), st.just(0.0) | penalties)
def test_the_gradient_is_zero(problem, penalty):
    X, y, labels = problem
    for fit, response in (ll.ridge, y), (ll.logistic, labels):
        result = fit(X, response, penalty)
        gradient = ll.design_matrix(X).T @ (response - result.fitted)
        assert_allclose(gradient, [0, *penalty * result.coef[1:]], atol=1e-7)


@seeded
@given(problems(), penalties)
def test_more_penalty_means_shorter_slopes(problem, penalty):
    X, y, _ = problem
    less, more = ll.ridge(X, y, penalty), ll.ridge(X, y, 2 * penalty)
    assert np.linalg.norm(more.coef[1:]) < np.linalg.norm(less.coef[1:])
    assert 1 < more.effective_df < less.effective_df
    assert_allclose(less.effective_df, less.leverage.sum())


@settings(seeded, max_examples=15)
@given(problems(), penalties)
def test_leave_one_out_is_n_refits(problem, penalty):
    X, y, _ = problem
    losses = ll.cross_validate(lambda X, y: ll.ridge(X, y, penalty), X, y, len(y), rng=0)
    assert_allclose(losses, ll.ridge(X, y, penalty).loo_residuals ** 2, rtol=1e-6)


@seeded
@given(problems(), st.just(0.0) | penalties, st.booleans())
def test_batched_refits_are_single_fits(problem, penalty, intercept):
    X, y, labels = problem
    Y = np.array([y, labels, y + 1e6])
    nearly_dependent = X[:, :1] + 1e-5 * X
    for tables in X, np.array([X, X + 100, nearly_dependent]):
        pairs = zip(np.broadcast_to(tables, (3, *X.shape)), Y, strict=True)
        expected = [ll.ridge(*pair, penalty, intercept).coef for pair in pairs]
        assert_allclose(ll.refit(tables, Y, penalty, intercept), expected, rtol=1e-7, atol=1e-8)


@seeded
@given(problems(), st.integers(0, 30), st.integers(-300, 300))
def test_shifting_and_scaling_y_only_shift_and_scale_the_fit(problem, shift, power):
    X, y, _ = problem
    y, offset, unit = np.round(1024 * y) / 1024, 2.0**shift, 2.0**power
    for fit in ll.ols, lambda X, y: ll.ridge(X, y, 1):
        before, after = fit(X, y), fit(X, (y + offset) * unit)
        assert_allclose(after.coef[1:] / unit, before.coef[1:], rtol=1e-9, atol=1e-10)
        assert_allclose(after.coef[0] / unit, before.coef[0] + offset, rtol=1e-9, atol=1e-10)
        assert_allclose(after.residuals / unit, before.residuals, atol=1e-9)
        assert_allclose(after.r2, before.r2, atol=1e-9)


@seeded
@given(problems(), st.permutations([-1, 1, 2, 7]), st.sampled_from([int, float, "c{}".format]))
def test_relabelling_the_classes_changes_no_probability_or_loss(problem, names, convert):
    X, _, labels = problem
    first, second = map(convert, names[:2])
    declared = pd.Categorical(np.where(labels, second, first), categories=[first, second])
    for fit in ll.logistic, ll.naive_bayes:
        expected = fit(X, labels)
        for y in np.asarray(declared), list(declared), declared, pd.Series(declared):
            actual = fit(X, y)
            probability = actual.predict_proba(X)
            if actual.classes != [first, second]:
                assert actual.classes == [second, first] and not hasattr(y, "factorize")
                probability = 1 - probability
            assert_allclose(probability, expected.predict_proba(X), atol=1e-8)
            assert_allclose(ll.log_loss(actual, X, y), ll.log_loss(expected, X, labels), atol=1e-7)
            is_decided = np.abs(probability - 0.5) > 1e-6
            for loss in ll.misclassified, ll.squared_error:
                assert np.all((loss(actual, X, y) == loss(expected, X, labels))[is_decided])


@settings(seeded, max_examples=10)
@given(problems(), st.sampled_from([0.0, 0.2, 5.0]), st.sampled_from("CF"), st.booleans())
def test_repeating_the_rows_changes_no_coefficient(problem, mean, order, intercept):
    X, y, labels = problem
    X = X - np.median(X, axis=0) + mean
    copies = 1 + 40_000 // len(X)
    long_X = np.asarray(np.tile(X, (copies, 1)), order=order)
    for fit, response in (ll.ridge, y), (ll.logistic, labels):
        long_fit = fit(long_X, np.tile(response, copies), copies, intercept)
        assert_allclose(long_fit.coef, fit(X, response, 1, intercept).coef, atol=1e-8)
        assert_allclose(long_fit.fitted[: len(X)], fit(X, response, 1, intercept).fitted, atol=1e-8)
