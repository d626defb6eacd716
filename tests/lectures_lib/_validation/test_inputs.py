"""Whatever is passed, the answer is right or the error names the cause."""

import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import lectures_lib as ll
from lectures_lib import textbook

pytestmark = pytest.mark.filterwarnings("error")

k = np.arange(6)
e = np.array([1, -2, 1, 1, -2, 1])
line = 1 + 2 * k + e
groups = [0, 0, 0, 0, 1, 1, 1, 1]
outcomes = np.array([0, 0, 0, 1, 0, 1, 1, 1])
LOG_ODDS = [-np.log(3), 2 * np.log(3)]
frame = pd.DataFrame({"a": k, "b": [2, 5, 3, 1, 6, 4]})
plane = 1 + 2 * frame.a + 10 * frame.b

FITS = {
    "ols": ll.ols,
    "ridge": lambda X, y: ll.ridge(X, y, 1),
    "logistic": ll.logistic,
    "penalised logistic": lambda X, y: ll.logistic(X, y, 1),
    "naive Bayes": ll.naive_bayes,
}
every_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


def test_large_offset():
    fit = ll.ols(1.7e9 + 60 * k, 20 + 3 * k + e / 4)
    assert_allclose(fit.coef, [-84999980, 0.05], rtol=1e-14)
    assert_allclose(fit.residuals, e / 4, rtol=1e-13)
    assert_allclose(fit.predict(1.7e9), [20], rtol=1e-14)


def test_mixed_scales():
    a, b = 1e6 * (k + 1), frame.b.to_numpy() / 100
    assert_allclose(ll.ols(np.c_[a, b], 1 + 2e-6 * a + 100 * b).coef, [1, 2e-6, 100], rtol=1e-13)


@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1e200, 1), (1e-200, 1), (1, 1e200), (1, 1e-200), (1e-160, 1e-160)]
)
def test_units_whose_squares_overflow_or_underflow(x_unit, y_unit):
    reference, fit = ll.ols(k, line), ll.ols(k * x_unit, line * y_unit)
    units = np.array([y_unit, y_unit / x_unit])
    assert_allclose(fit.coef, reference.coef * units, rtol=1e-13)
    assert_allclose(fit.se, reference.se * units, rtol=1e-13)
    assert fit.r2 == pytest.approx(reference.r2)
    assert "4.83" in repr(fit)
    logistic = ll.logistic(np.multiply(groups, x_unit), outcomes)
    assert_allclose(logistic.coef * [1, x_unit], LOG_ODDS)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-200, 1e200), (1e200, 1e-200), (3.5e307, 1)])
def test_coefficients_that_no_double_can_hold(x_unit, y_unit):
    with pytest.raises(ValueError, match="units"):
        ll.ols(k * x_unit, line * y_unit)


@pytest.mark.parametrize("unit", [1e-160, 1e160])
def test_formulas_refuse_squares_out_of_range(unit):
    for formula in ll.slope_through_origin, textbook.normal_equations, ll.naive_bayes:
        with pytest.raises(ValueError, match="units"):
            formula(k * unit, k % 2)
    with pytest.raises(ValueError, match="units"):
        ll.k_means(k * unit, 2, rng=0)


def test_integer_powers_do_not_wrap_round():
    x = np.arange(10_000, 90_000, 10_000, dtype=np.int64)
    fit = ll.ols(ll.polynomial(x, 4), 1 + (x / 1e4) ** 4)
    assert_allclose(fit.coef * 1e4 ** np.arange(5), [1, 0, 0, 0, 1], atol=1e-12)
    assert ll.interaction(np.int8([100]), np.int8([100])) == 10_000


def test_column_shaped_y():
    fit = ll.ols(k, line[:, None])
    assert_allclose([*fit.coef, fit.rss], [1, 2, 12])
    assert fit.residuals.shape == (6,)
    assert textbook.rss(ll.design_matrix(k), line[:, None], [[1], [2]]) == 12


def test_low_precision():
    t = np.float32(2000 + k)
    assert_allclose(ll.ols(np.c_[t, t**2], np.float32(k**2)).coef, [4e6, -4000, 1], rtol=1e-13)


def test_no_intercept():
    fit = ll.ols([1, 2, 3, 4], [11, 9, 11, 9], intercept=False)
    assert_allclose(fit.coef, [49 / 15])
    assert "uncentred R² = 0.7924" in repr(fit)


def test_vif_far_from_zero():
    assert_allclose(ll.vif([(99, 49), (99, 51), (101, 49), (101, 51)]), 1)


CONTAINERS = {
    "list": list,
    "tuple": lambda v: tuple(v.tolist()),
    "uint8": np.uint8,
    "float16": np.float16,
    "longdouble": np.longdouble,
    "big-endian": lambda v: v.astype(">f8"),
    "objects": lambda v: v.astype(object),
    "fractions": lambda v: [Fraction(int(value)) for value in v],
    "decimals": lambda v: [Decimal(int(value)) for value in v],
    "strided": lambda v: np.repeat(v * 1.0, 2)[::2],
    "masked": np.ma.masked_array,
    "series": pd.Series,
    "nullable": lambda v: pd.Series(v, dtype="Int64"),
    "frame": pd.DataFrame,
}


@pytest.mark.parametrize("wrap", CONTAINERS.values(), ids=CONTAINERS)
def test_containers_and_dtypes(wrap):
    assert_allclose(ll.ols(wrap(k), wrap(line)).coef, [1, 2])
    assert_allclose(ll.line_with_intercept(wrap(k), wrap(line)), [1, 2])
    assert_allclose(ll.logistic(wrap(np.array(groups)), wrap(outcomes)).coef, LOG_ODDS)


@every_fit
@pytest.mark.parametrize(("bad", "word"), [(np.nan, "missing"), (np.inf, "infinite")])
@pytest.mark.parametrize(("copies", "row"), [(1, 2), (1, 3), (4000, 20_001)])
def test_missing_or_infinite(fit, bad, word, copies, row):
    X, y = pd.concat([frame * 1.0] * copies, ignore_index=True), np.tile(k % 2 * 1.0, copies)
    invalid_X, invalid_y = X.copy(), y.copy()
    invalid_X.loc[row, "b"] = invalid_y[row] = bad
    with pytest.raises(ValueError, match=f"X has an? {word}.* row {row}, column 'b'"):
        fit(invalid_X, y)
    with pytest.raises(ValueError, match=f"y has an? {word}.* row {row}"):
        fit(X, invalid_y)


@every_fit
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([0, 1, None, 3, 4, 5], "missing.* row 2"),
        (pd.Series([0, 1, pd.NA, 3, 4, 5], dtype="Int64"), "missing.* row 2"),
        (np.ma.masked_equal(k, 2), "missing.* row 2"),
        ([0, 1, 10**400, 3, 4, 5], "infinite.* row 2"),
        (list("012345"), "real numbers"),
        (k + 1j, "real numbers"),
        (set(range(6)), "real numbers"),
        (frame.assign(b=list("xyzxyz")), r"X\['b'\].*indicators"),
        (pd.Series(k, dtype="category"), "categories"),
        (k.astype("datetime64[D]"), "dates"),
        ([[np.timedelta64(day, "D"), 0.5] for day in k], "durations"),
        ([[np.timedelta64(day, "ns"), 0.5] for day in k], "durations"),
        ([[np.timedelta64(day, "ns"), 1] for day in k], "durations"),
        ([[pd.Timedelta(days=day), 0.5] for day in k], "durations"),
        (frame.assign(b=pd.to_timedelta(k, "D")), r"X\['b'\].*durations"),
        ([frame.iloc[0], frame.iloc[1, ::-1]] * 3, "different entry labels"),
        (1_700_000_000_000_000_001 + k, "rounds their differences"),
        (scipy.sparse.eye(6), "toarray"),
        ([[1], [1, 2]], "same length"),
        ([], "shape"),
        ({}, "empty"),
        (3.0, "shape"),
        (np.ones((6, 2, 2)), "shape"),
        (frame.to_numpy().T, "2 rows but y has 6"),
        (frame[::-1], "row labels"),
        ({"a": frame.a[::-1]}, "row labels"),
        (frame.set_axis(["a", "a"], axis=1), "more than one column named 'a'"),
        (np.broadcast_to(1.0, (6, 10**6)), "limit is 5,000 columns"),
    ],
)
def test_predictors_that_cannot_be_read(fit, X, message):
    with pytest.raises(ValueError, match=message):
        fit(X, pd.Series(k % 2))


@pytest.mark.parametrize("penalty", [-1, np.nan, np.inf, [1, 2], "1", None, True])
def test_bad_penalty(penalty):
    for fit in ll.ridge, ll.logistic:
        with pytest.raises(ValueError, match="penalty"):
            fit(groups, outcomes, penalty)


@pytest.mark.parametrize("copies", [1, 5000])
@pytest.mark.parametrize("fit", [ll.ols, ll.logistic, lambda X, y: ll.vif(X)])
@pytest.mark.parametrize(
    ("X", "named"),
    [
        (ll.indicators(list("uvwuvw"), drop_first=False), "'intercept', 'u', 'v', 'w' are"),
        (frame.assign(c=frame.a), "columns 'a', 'c' are"),
        (frame.assign(c=0.1 * frame.a - 0.7 * frame.b), "columns 'a', 'b', 'c' are"),
        (frame.assign(c=frame.a / 10 + 273.15), "'intercept', 'a', 'c' are"),
        (frame.assign(c=1), "'intercept', 'c' are"),
        (frame.assign(c=[0.3, 0.1 + 0.2, 0.3, 0.3, 0.1 + 0.2, 0.3]), "'intercept', 'c' are"),
        (frame.assign(c=0), "'c' is all zeros"),
    ],
)
def test_dependent_columns_are_named(fit, X, named, copies):
    X = pd.DataFrame(np.tile(X, (copies, 1)), columns=X.columns)
    with pytest.raises(ll.RankDeficientError, match=named):
        fit(X, np.tile(k % 2, copies))


def test_dependent_columns_are_found_however_many_rows_there_are():
    group = np.random.default_rng(0).integers(0, 3, 1_000_000)
    with pytest.raises(ll.RankDeficientError, match="linearly dependent"):
        ll.ols(np.eye(3)[group], group)


def test_too_few_rows():
    with pytest.raises(ll.RankDeficientError, match="3 coefficients to find but only 2 rows"):
        ll.ols(frame[:2], [1, 2])
    fit = ll.ols([0, 1], [1, 3])
    assert_allclose(fit.coef, [1, 2])
    assert "exact" in repr(fit)
    for name in "se", "sigma2", "cov", "t", "p_values":
        with pytest.raises(ValueError, match="no residual is left"):
            getattr(fit, name)
    with pytest.raises(ValueError, match="leverage 1"):
        _ = fit.loo_residuals


def test_constant_response():
    fit = ll.ols(k, [0.1] * 6)
    assert_array_equal(fit.coef, [0.1, 0])
    with pytest.raises(ValueError, match="does not vary"):
        _ = fit.r2
    with pytest.raises(ValueError, match="no noise"):
        _ = fit.p_values


@pytest.mark.parametrize(
    ("labels", "modelled"),
    [
        (outcomes == 1, "True"),
        (2 * outcomes - 1, "1"),
        (outcomes + 1.0, "2"),
        (np.where(outcomes, "yes", "no"), "'yes'"),
        (pd.Series(np.where(outcomes, "yes", "no"), dtype="category"), "'yes'"),
        (pd.Series(outcomes, dtype="boolean"), "True"),
    ],
)
def test_labels(labels, modelled):
    fit = ll.logistic(groups, labels)
    assert_allclose(fit.coef, LOG_ODDS, rtol=1e-12)
    assert f"P(y = {modelled})" in repr(fit)
    assert fit.predict([0, 1]).tolist() == [labels[0], labels[7]]
    assert_allclose(ll.logistic(groups, labels, classes=fit.classes[::-1]).coef, -fit.coef)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1, 2, 0, 1, 2], "has 3"),
        ([0.2, 0.8, 0.2, 0.8, 0.8, 0.2], "fractions"),
        (["no", "yes", "Yes", "no", "yes", "no"], "'Yes' and 'yes'"),
        (["no", "yes", np.nan, "no", "yes", "no"], "missing label in row 2"),
        (["no", "yes", " ", "no", "yes", "no"], "missing label in row 2"),
        (np.ma.masked_array(k % 2, k == 2), "missing label in row 2"),
        ([0, "yes", 0, "yes", 0, 0], "mixes"),
        (np.eye(6, 2), "one column"),
        ([1] * 6, "Every value of y is 1"),
        (["no"] * 6, "Every value of y is 'no'"),
    ],
)
def test_labels_that_are_not_two_classes(labels, message):
    with pytest.raises(ValueError, match=message):
        ll.logistic(k, labels, penalty=1)


def test_one_class_has_a_maximum_without_an_intercept():
    fit = ll.logistic([1, 1, 1, -1], [1, 1, 1, 1], intercept=False)
    assert_allclose(fit.coef, [np.log(3)])


@pytest.mark.parametrize("outlier", [-1e3, -1e12, -1e100])
def test_extreme_linear_predictor(outlier):
    fit = ll.logistic([*groups, outlier], [*outcomes, 0])
    assert_allclose(fit.coef, LOG_ODDS, rtol=1e-10)
    assert fit.loglik == pytest.approx(-4.498681)
    assert_allclose(fit.se, ll.logistic(groups, outcomes).se)
    assert fit.predict_proba([-1e6, 1e6]).tolist() == [0, 1]


@pytest.mark.parametrize(
    "new",
    [
        pd.DataFrame({"b": [1], "a": [5]}),
        pd.DataFrame({"b": [1], "note": ["unused"], "a": [5]}),
        pd.Series({"b": 1, "a": 5}),
        {"b": 1, "a": 5},
        [5, 1],
        [[5, 1]],
    ],
)
def test_prediction_matches_columns_by_name(new):
    assert_allclose(ll.ols(frame, plane).predict(new), [21])


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ({"a": 5, "c": 1}, "named each of 'b'"),
        (frame.a[:2], "named each of 'a', 'b'"),
        ([1, 5, 1], "2 predictor"),
        ([[5, np.nan]], "row 0, column 'b'"),
    ],
)
def test_points_that_do_not_suit_the_model(new, message):
    with pytest.raises(ValueError, match=message):
        ll.ols(frame, plane).predict(new)


def test_a_prediction_that_overflows_is_an_error():
    for predict in ll.ols(k, 1e10 * line).predict, ll.logistic(k / 1e10, k % 2).predict_proba:
        with pytest.raises(ll.NonFiniteError, match="row 1"):
            predict([0, 1e305])


def test_no_new_rows_give_no_predictions():
    assert ll.ols(k, line).mean_interval([]).shape == (0, 2)


@every_fit
@pytest.mark.parametrize("n", [50, 30_000])
def test_the_callers_arrays_are_only_read(fit, n):
    rng = np.random.default_rng(0)
    X, y = rng.normal(5, size=(n, 2)), rng.integers(0, 2, n) * 1.0
    X.flags.writeable = y.flags.writeable = False
    result = fit(X, y)
    assert f"{n:,} observations" in repr(result)
    assert_array_equal(pickle.loads(pickle.dumps(result)).predict(X), result.predict(X))


@pytest.mark.parametrize(("fit", "lazy_attribute"), [(ll.ols, "leverage"), (ll.logistic, "se")])
def test_changing_the_data_after_a_fit_cannot_change_its_results(fit, lazy_attribute):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30_000, 2)), rng.integers(0, 2, 30_000) * 1.0
    expected = getattr(fit(X[:50], y[:50]), lazy_attribute)
    small, large = fit(X[:50], y[:50]), fit(X, y)
    X[7], y[7] = 100, 1 - y[7]
    assert_array_equal(getattr(small, lazy_attribute), expected)
    with pytest.raises(ValueError, match="X has been changed"):
        getattr(large, lazy_attribute)


@pytest.mark.parametrize("penalised", [ll.ridge, ll.logistic])
def test_a_penalised_fit_offers_no_tests(penalised):
    fit = penalised(groups, outcomes, 1)
    assert "p-value" not in repr(fit)
    for name in "se", "p_values", "conf_int":
        with pytest.raises(AttributeError, match="posterior_sd"):
            getattr(fit, name)


def test_names_stay_text_in_html():
    html = ll.logistic({"<b>x": groups}, np.where(outcomes, "<i>y", "<a>"))._repr_html_()
    assert "&lt;b&gt;x" in html and "&lt;i&gt;y" in html
    assert "<b>" not in html and "<i>" not in html


def test_import_and_a_first_fit_load_only_numpy():
    code = (
        "import sys, lectures_lib as ll; ll.ols([0, 1, 2], [0, 3, 3]).se;"
        "ll.logistic([0, 1, 2, 3], [0, 1, 0, 1]).se; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"scipy", "pandas", "matplotlib", "ipywidgets", "sympy"} & set(loaded)
