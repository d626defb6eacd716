"""Reordering one labelled input gives the same answer or an error, and never another answer."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib import textbook
from tests.lectures_lib.strategies import seeded

rng = np.random.default_rng(0)
ROWS, COLUMNS = list("abcdefgh"), ["one", "u", "v"]
X = pd.DataFrame(ll.design_matrix(rng.normal(size=(8, 2))), ROWS, COLUMNS)
P, y, w = X[["u", "v"]], pd.Series(rng.normal(size=8), ROWS), pd.Series(range(1, 9), ROWS)
labels, b = pd.Series([0, 1] * 4, ROWS), pd.Series([0.1, 0.2, 0.4], COLUMNS)
C = pd.DataFrame(np.linalg.pinv(X), COLUMNS, ROWS)
Y = pd.DataFrame(rng.normal(size=(3, 8)), columns=ROWS)
regression, classifier = ll.ols(P, y), ll.logistic(P, labels, 1)

# Each call takes one labelled input, and has a partner for it with the labels in order.
CALLS = {
    "multinomial_loglik": (lambda v: ll.multinomial_loglik(v, w / w.sum()), w),
    "grid_posterior": (lambda v: ll.grid_posterior(w, v), y),
    "line_with_intercept": (lambda v: ll.line_with_intercept(X.u, v), y),
    "r_squared": (lambda v: textbook.r_squared(y, v), X.u),
    "weights": (lambda v: textbook.weighted_least_squares(X, y, v), w),
    "dictionary": (lambda v: textbook.normal_equations(dict(X), v), y),
    "coefficients": (lambda v: textbook.rss(X, y, v), b),
    "coefficients of a dictionary": (lambda v: textbook.rss(dict(X), y, v), b),
    "columns": (lambda v: textbook.logistic_loglik(v, labels, b), X),
    "start": (lambda v: ll.least_squares_descent(X, y, 0.01, v, max_steps=2).path, b),
    "new rows": (lambda v: textbook.new_leverage(X, v), X),
    "new row": (lambda v: textbook.mean_interval(X, y, v), b),
    "estimator's columns": (lambda v: textbook.gauss_markov_excess(X, v, 1), C),
    "t_interval": (lambda v: textbook.t_interval(y, v, 5), w),
    "naive_bayes_weights": (lambda v: textbook.naive_bayes_weights(-b, v, b, 0.5), b),
    "ols": (lambda v: ll.ols(P, v).coef, y),
    "ols with a dictionary y": (lambda v: ll.ols(P, {"y": v}).coef, y),
    "logistic": (lambda v: ll.logistic(dict(P), v, 1).coef, labels),
    "naive_bayes": (lambda v: ll.naive_bayes(P, v).means, labels),
    "predict": (regression.predict, P),
    "squared_error": (lambda v: ll.squared_error(regression, P, v), y),
    "misclassified": (lambda v: ll.misclassified(classifier, P, v), labels),
    "log_loss": (lambda v: ll.log_loss(classifier, P, v), labels),
    "cross_validate": (lambda v: ll.cross_validate(ll.ols, P, v, rng=0), y),
    "design_matrix": (lambda v: ll.design_matrix(dict(P), v), y),
    "interaction": (lambda v: ll.interaction(P, v), y),
    "standardise": (lambda v: ll.standardise(v, like=P), P),
    "refit": (lambda v: ll.refit(P, v), Y),
    "refit with lists": (lambda v: ll.refit([P, P], [y, v]), y),
    "truth": (lambda v: ll.SamplingDistribution(X, v).bias, b),
    "estimates": (lambda v: ll.SamplingDistribution([b, v], b.to_numpy()).bias, b),
}


@pytest.mark.parametrize(("call", "labelled"), CALLS.values(), ids=CALLS)
@settings(seeded, max_examples=6)
@given(data=st.data())
def test_reordering_a_labelled_input_never_changes_the_answer(call, labelled, data):
    expected = call(labelled)
    order = data.draw(st.permutations(range(labelled.shape[-1])))
    try:
        actual = call(labelled.take(order, axis=labelled.ndim - 1))
    except ValueError as error:
        assert "labels" in str(error) and order != sorted(order)
    else:
        assert_allclose(actual, expected)


def test_counts_and_probabilities_are_not_paired_by_position():
    counts, theta = pd.Series({"b": 90, "a": 10}), pd.Series({"a": 0.1, "b": 0.9})
    with pytest.raises(ValueError, match="counts and theta have different row labels"):
        ll.multinomial_loglik(counts, theta)
    assert ll.multinomial_loglik(counts.reindex(theta.index), theta) == pytest.approx(-32.508297)


def test_a_default_index_beside_column_names_is_paired_by_position():
    assert textbook.rss(X, y, b.reset_index(drop=True)) == textbook.rss(X, y, b)


def test_a_column_is_not_broadcast_against_a_row():
    with pytest.raises(ValueError, match="entry by entry"):
        textbook.t_interval([[1], [2]], [1, 2], df=5)
