"""New data that were coded differently from the training data never get a prediction."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lectures_lib as ll
from tests.lectures_lib.strategies import seeded

MEANS = {"clay": 1, "loam": 5, "sand": 9}
soil = pd.Series(list(MEANS) * 8)
dose = pd.Series(np.random.default_rng(0).normal(10, 3, 24), name="dose")
y, outcomes = soil.map(MEANS), np.arange(24) % 2

PREDICTORS = {
    "ols": lambda X: ll.ols(X, y).predict,
    "interval": lambda X: ll.ols(X, y + outcomes).prediction_interval,
    "ridge": lambda X: ll.ridge(X, y, 1).predict,
    "logistic": lambda X: ll.logistic(X, outcomes).predict_proba,
    "naive Bayes": lambda X: ll.naive_bayes(X, outcomes).posterior,
    "pickled": lambda X: pickle.loads(pickle.dumps(ll.ols(X, y))).predict,
}
every_predictor = pytest.mark.parametrize("make_predict", PREDICTORS.values(), ids=PREDICTORS)
# Ways to combine coded columns with another. pandas keeps attrs through some, and not others.
COMBINERS = {
    "alone": lambda coded: coded,
    "assign": lambda coded: coded.assign(other=np.arange(len(coded)) ** 2),
    "dict": lambda coded: {"other": np.arange(len(coded)) ** 2, **coded},
    "concat": lambda coded: pd.concat([pd.Series(coded.index**2, name="other"), coded], axis=1),
}
every_combiner = pytest.mark.parametrize("combine", COMBINERS.values(), ids=COMBINERS)


@every_predictor
@every_combiner
def test_an_unknown_class_is_named(make_predict, combine):
    predict = make_predict(combine(ll.indicators(soil)))
    with pytest.raises(ValueError, match=r"'peat'.*classes="):
        predict(combine(ll.indicators(["clay", "loam", "peat", "sand"])))
    with pytest.raises(ValueError, match="classes="):
        predict(combine(ll.indicators(["loam", "sand"])))


@seeded
@given(st.lists(st.sampled_from([*MEANS, "chalk", "peat"]), min_size=1, max_size=8), st.booleans())
def test_any_new_labels_get_their_own_means_or_an_error(labels, gives_classes):
    fit = ll.ols(ll.indicators(soil), y)
    is_known = set(labels) <= set(MEANS)
    try:
        predicted = fit.predict(ll.indicators(labels, list(MEANS) if gives_classes else None))
    except ValueError as error:
        assert not (is_known and gives_classes)
        assert "classes" in str(error)
    else:
        assert is_known
        assert_allclose(predicted, [MEANS[label] for label in labels])


def test_a_fit_to_some_indicators_accepts_the_full_set():
    for coded in ll.indicators(soil), ll.indicators(soil, drop_first=False):
        assert_allclose(ll.ols(coded[["sand"]], y).predict(coded)[:3], [3, 3, 9])


@every_predictor
@every_combiner
def test_standardising_new_data_by_their_own_moments_is_an_error(make_predict, combine):
    training, new = dose.to_frame(), pd.DataFrame({"dose": [8.0, 9, 13]})
    predict = make_predict(combine(ll.standardise(training)))
    with pytest.raises(ValueError, match=r"'dose'.*like="):
        predict(combine(ll.standardise(new)))
    by_hand = (new - dose.mean()) / dose.std(ddof=0)
    assert_allclose(predict(combine(ll.standardise(new, like=training))), predict(combine(by_hand)))


@every_predictor
def test_original_units_are_not_mixed_with_standardised_ones(make_predict):
    training = dose.to_frame()
    with pytest.raises(ValueError, match="'dose' is in its original units"):
        make_predict(ll.standardise(training))(training[:4])
    with pytest.raises(ValueError, match="'dose' is standardised"):
        make_predict(training)(ll.standardise(training[:4], like=training))


def test_scores_given_by_hand_are_accepted():
    fit = ll.ols(ll.standardise(dose.to_frame()), y)
    for scores in [-1, 1], [0], [-3, 0, 3, 6], [100]:
        assert_allclose(fit.predict({"dose": scores}), fit.coef[0] + fit.coef[1] * np.array(scores))


def test_an_unused_level_is_an_error_that_gives_the_remedy():
    kept = soil.astype("category")[soil != "clay"]
    with pytest.raises(ll.RankDeficientError, match="remove_unused_categories"):
        ll.ols(ll.indicators(kept), y[kept.index])


@pytest.mark.parametrize("name", ["dose", None])
def test_a_standardised_series_carries_its_coding(name):
    training = dose.rename(name)
    fit = ll.ols(ll.standardise(training), y)
    with pytest.raises(ValueError, match="like="):
        fit.predict(ll.standardise(training[:2]))
    assert_allclose(fit.predict(ll.standardise(training[:2], like=training)), fit.fitted[:2])


@every_combiner
def test_the_training_rows_in_any_order_are_accepted(combine):
    X = pd.DataFrame(combine(ll.standardise(dose.to_frame())))
    fit = ll.ols(X, y)
    assert_allclose(fit.predict(X[::-1]), fit.fitted[::-1])
    assert_allclose(fit.predict(X.iloc[3]), fit.fitted[3])


def test_standardised_indicators_keep_their_classes():
    training = ll.indicators(soil)
    with pytest.raises(ValueError, match="'chalk'"):
        ll.standardise(ll.indicators(["chalk", "loam", "sand"]), like=training)
    with pytest.raises(ValueError, match="'chalk'"):
        ll.ols(ll.standardise(training), y).predict(ll.indicators(["chalk", "loam", "sand"]))


def test_textbook_formulas_compare_the_codings_of_old_and_new_rows():
    X, new = (ll.standardise(rows.to_frame()).assign(one=1.0) for rows in (dose, dose[:5]))
    with pytest.raises(ValueError, match="like="):
        ll.textbook.new_leverage(X, new)


@every_predictor
def test_a_series_with_another_name_is_an_error(make_predict):
    predict = make_predict(dose)
    with pytest.raises(ValueError, match="named each of 'dose', but it has 'age'"):
        predict(dose.rename("age"))
    assert_allclose(predict(dose.rename(None)), predict(dose.to_numpy()))


def test_standardise_rejects_a_series_with_another_name():
    with pytest.raises(ValueError, match="'dose', but it has 'age'"):
        ll.standardise(dose.rename("age"), like=dose)
