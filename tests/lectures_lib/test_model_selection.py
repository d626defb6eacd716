"""A loss suits its fit, and an error describes the data that caused it."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

import lectures_lib as ll

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 2))
y = X[:, 0] + rng.normal(size=60)
outcomes = 1 * (y > 0)
words = np.where(outcomes, "yes", "no")


def test_rows_are_paired_by_position_in_any_container():
    expected = ll.cross_validate(ll.ols, X, y, rng=1)
    table = pd.DataFrame(X, index=np.arange(60)[::-1], columns=list("ab"))
    for data in table, dict(table):
        assert_allclose(ll.cross_validate(ll.ols, data, pd.Series(y, table.index), rng=1), expected)


@pytest.mark.parametrize("loss", [None, ll.squared_error, ll.misclassified])
@pytest.mark.parametrize("labels", [2 * outcomes - 1, 10 * outcomes, words, pd.Categorical(words)])
def test_a_classifiers_error_does_not_depend_on_its_labels(labels, loss):
    expected = np.empty(60)
    for test in ll.k_folds(60, 5, rng=0):
        fit = ll.logistic(np.delete(X, test, axis=0), np.delete(outcomes, test))
        expected[test] = fit.predict(X[test]) != outcomes[test]
    assert 0 < expected.mean() < 0.5
    assert_array_equal(ll.cross_validate(ll.logistic, X, labels, rng=0, loss=loss), expected)


@pytest.mark.parametrize("loss", [ll.misclassified, ll.log_loss, ll.squared_error])
@pytest.mark.parametrize("model", [ll.logistic, ll.naive_bayes])
def test_a_label_that_the_fit_does_not_know_is_an_error(model, loss):
    with pytest.raises(ValueError, match=r"'Yes'.*the classes are 'no', 'yes'"):
        loss(model(X, words), X, np.where(outcomes, "Yes", "no"))
    with pytest.raises(ValueError, match="the classes are 0, 1"):
        loss(model(X, outcomes), X, 2 * outcomes - 1)


def test_foreign_classifiers_are_checked_too():
    bare = SimpleNamespace(predict=lambda X: words)
    for fit in LogisticRegression().fit(X, words), bare:
        assert_array_equal(ll.misclassified(fit, X, words), fit.predict(X) != words)
        for labels in np.char.capitalize(words), outcomes:
            with pytest.raises(ValueError, match=r"classes are|holds both|mixes"):
                ll.misclassified(fit, X, labels)


@pytest.mark.parametrize("loss", [ll.misclassified, ll.log_loss])
def test_a_classification_loss_rejects_a_regression(loss):
    for fit in ll.ols(X, outcomes), SimpleNamespace(predict=lambda X: y):
        with pytest.raises(ValueError, match=r"classifier|class labels"):
            loss(fit, X, outcomes)


def test_three_classes_are_counted_and_never_squared():
    labels = np.digitize(y, [-0.5, 0.5])
    assert set(ll.cross_validate(ll.naive_bayes, X, labels, rng=0)) == {0, 1}
    with pytest.raises(ValueError, match="misclassified"):
        ll.cross_validate(ll.naive_bayes, X, labels, rng=0, loss=ll.squared_error)


@pytest.mark.parametrize("seed", range(6))
def test_a_missing_value_is_reported_in_its_own_row(seed):
    missing = np.where(np.arange(60) == 10, np.nan, 0)
    for arguments in (X + missing[:, None], y), (X, y + missing):
        with pytest.raises(ValueError, match=r"^[Xy] has a missing value \(NaN\) in row 10\b"):
            ll.cross_validate(ll.ols, *arguments, rng=seed)


def test_an_error_of_one_fold_names_the_fold():
    labels = np.arange(12) == 5
    fold = next(index for index, rows in enumerate(ll.k_folds(12, 5, rng=0)) if 5 in rows)
    with pytest.raises(ll.SeparationError, match=f"^With fold {fold} left out"):
        ll.cross_validate(lambda X, y: ll.logistic(X, y, 1), np.arange(12), labels, rng=0)


def test_an_error_of_one_simulated_sample_names_the_repeat():
    samples = iter([[0, 1], [0, 2], [3, 3]])
    with pytest.raises(ValueError, match=r"^In repeat 2: All the values"):
        ll.sampling_distribution(ll.gaussian_mle, lambda rng: next(samples), [0, 1], rng=0)
