"""Columns keep their labels, and a Categorical keeps its declared levels."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll

LEVELS = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)


@pytest.mark.parametrize("wrap", [pd.Categorical, pd.Series, pd.DataFrame])
def test_indicators_follow_the_declared_levels(wrap):
    coded = ll.indicators(wrap(pd.Categorical(["high", "low", "mid"], dtype=LEVELS)))
    assert coded.to_dict("list") == {"mid": [0, 0, 1], "high": [1, 0, 0]}
    assert list(coded) == ["mid", "high"]
    single_row = ll.indicators(wrap(pd.Categorical(["high"], dtype=LEVELS)))
    assert single_row.to_dict("list") == {"mid": [0], "high": [1]}


def test_every_classifier_follows_the_declared_levels():
    x = [0, 0, 0, 0, 1, 1, 1, 1]
    y = pd.Series(["low"] * 3 + ["high", "low"] + ["high"] * 3, dtype=LEVELS)
    assert_allclose(ll.logistic(x, y).coef, [-np.log(3), 2 * np.log(3)])
    for fit in ll.logistic, ll.naive_bayes, ll.class_gaussians:
        assert fit(x, y).classes == fit(x, y.to_frame()).classes == ["low", "high"]
    assert ll.multinomial_mle(labels=y[:4]).tolist() == [0.75, 0, 0.25]


@pytest.mark.parametrize("convert", [np.array, list, pd.Series])
@pytest.mark.parametrize("names", [["b", "c", "a", "d"], [2, 3, 1, 4]])
def test_a_class_that_first_occurs_late_is_found(convert, names):
    labels = convert([names[0], names[1]] * 1000 + names[2:])
    assert ll.indicators(labels, drop_first=False).sum().tolist() == [1, 1000, 1000, 1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: ll.polynomial([1e200, 1], 2),
        lambda: ll.polynomial([1e-200, 2e-200], 2),
        lambda: ll.interaction([1e200], [1e200]),
        lambda: ll.standardise([1e308, 1.5e308, -1e308]),
        lambda: ll.standardise([1e300], like=[0, 1e-100]),
    ],
)
def test_a_column_outside_the_range_of_doubles_is_an_error(call):
    with pytest.raises(ll.NonFiniteError, match="units"):
        call()


def test_interaction_names_a_missing_value():
    with pytest.raises(ValueError, match=r"argument 2 has a missing value .* row 1"):
        ll.interaction([0, 0], [1, np.nan])


def test_a_long_constant_column_cannot_be_standardised():
    with pytest.raises(ValueError, match="Column 1 is constant"):
        ll.standardise(np.c_[np.arange(100_000), np.full(100_000, 0.1)])


def test_features_keep_their_labels():
    train = pd.DataFrame({"a": [0, 2], "b": [10, 30]}, index=[7, 8])
    assert ll.standardise(train).loc[8].tolist() == [1, 1]
    test = pd.DataFrame({"b": [0], "a": [3]})
    assert ll.standardise(test, like=train).loc[0].to_dict() == {"a": 2, "b": -2}
    assert ll.standardise(test.loc[0], like=train).to_dict() == {"a": 2, "b": -2}
    coded = ll.indicators(pd.Series(["c", "a"], index=[7, 8]), classes=["a", "b", "c"])
    assert coded.to_dict() == {"b": {7: 0, 8: 0}, "c": {7: 1, 8: 0}}
