"""Seeded random problems, solved here and by statsmodels, SciPy or scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from statsmodels.stats.outliers_influence import variance_inflation_factor

import lectures_lib as ll

# One block of rows, several blocks, and enough for `logistic` to start from a sample.
SHAPES = [(30, 1), (200, 6), (8_000, 12), (3_000, 70), (40_000, 3)]


def make_problem(n, p):
    rng = np.random.default_rng([n, p])
    X = rng.normal(size=(n, p)) @ (np.eye(p) + 0.3) * rng.uniform(0.5, 3, p) + rng.normal(size=p)
    signal = ll.standardise(X @ rng.normal(size=p))
    return X, 2 + signal + rng.normal(size=n), 1 * (signal + rng.logistic(size=n) > 0.5)


def design(X, intercept):
    return ll.design_matrix(X) if intercept else X


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
def test_ols(shape, intercept):
    X, y, _ = make_problem(*shape)
    fit, peer = ll.ols(X, y, intercept), sm.OLS(y, design(X, intercept)).fit()
    new, influence = peer.get_prediction(design(X[:3] + 1, intercept)), peer.get_influence()
    for actual, expected in [
        (fit.coef, peer.params),
        (fit.se, peer.bse),
        (fit.cov, peer.cov_params()),
        (fit.t, peer.tvalues),
        (fit.p_values, peer.pvalues),
        (fit.conf_int(0.9), peer.conf_int(0.1)),
        (
            [fit.rss, fit.sigma2, fit.r2, fit.loglik],
            [peer.ssr, peer.scale, peer.rsquared, peer.llf],
        ),
        (fit.residuals, peer.resid),
        (fit.fitted, peer.fittedvalues),
        (fit.leverage, influence.hat_matrix_diag),
        (fit.loo_residuals, influence.resid_press),
        (fit.mean_interval(X[:3] + 1), new.conf_int()),
        (fit.prediction_interval(X[:3] + 1), new.conf_int(obs=True)),
    ]:
        assert_allclose(actual, expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
def test_logistic(shape, intercept):
    X, _, y = make_problem(*shape)
    fit = ll.logistic(X, y, intercept=intercept)
    peer = sm.Logit(y, design(X, intercept)).fit(disp=False, tol=1e-12)
    for actual, expected in [
        (fit.coef, peer.params),
        (fit.se, peer.bse),
        (fit.cov, peer.cov_params()),
        (fit.p_values, peer.pvalues),
        (fit.conf_int(0.9), peer.conf_int(0.1)),
        (fit.loglik, peer.llf),
        (fit.fitted, peer.predict()),
        (fit.predict_proba(X), peer.predict()),
    ]:
        assert_allclose(actual, expected, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("penalty", [0.1, 1e4])
@pytest.mark.parametrize("shape", [*SHAPES, (20, 50)])
def test_penalised_fits(shape, penalty):
    X, y, labels = make_problem(*shape)
    peer = Ridge(penalty, solver="svd").fit(X, y)
    assert_allclose(ll.ridge(X, y, penalty).coef, [peer.intercept_, *peer.coef_], rtol=1e-8)
    peer = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12).fit(X, labels)
    expected = np.append(peer.intercept_, peer.coef_)
    assert_allclose(ll.logistic(X, labels, penalty).coef, expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("variant", ["far from zero", "wild row", "rare events", "sorted"])
def test_long_data_whose_sample_misleads(variant):
    X, _, y = make_problem(40_000, 3)
    if variant == "wild row":
        X[1] = 1e4 * X[y == 0].mean(axis=0) - 1e4 * X[y == 1].mean(axis=0)
        y[1] = 1
    elif variant == "rare events":
        y[np.flatnonzero(y)[25:]] = 0
    elif variant == "sorted":
        X, y = X[y.argsort()], np.sort(y)
    fit = ll.logistic(X + 1e6 * (variant == "far from zero"), y)
    assert_allclose(ll.design_matrix(X).T @ (y - fit.fitted), 0, atol=1e-4)


def test_vif():
    X = make_problem(200, 6)[0]
    expected = [variance_inflation_factor(ll.design_matrix(X), j) for j in range(1, 7)]
    assert_allclose(ll.vif(X), expected)


def test_likelihoods():
    _, x, ones = make_problem(30, 1)
    mean, variance = ll.gaussian_mle(x)
    assert_allclose([mean, np.sqrt(variance)], stats.norm.fit(x))
    assert_allclose(ll.gaussian_loglik(x, 1, 4), stats.norm.logpdf(x, 1, 2).sum())
    assert_allclose(ll.bernoulli_loglik(ones, 0.3), stats.bernoulli.logpmf(ones, 0.3).sum())
    assert_allclose(ll.multinomial_mle(labels=ones)[1], ll.bernoulli_mle(ones))
    assert_allclose(ll.sample_variance(x), stats.tvar(x))


def test_gaussian_classifiers():
    X, _, y = make_problem(200, 3)
    peer = GaussianNB(var_smoothing=0).fit(X, y)
    assert_allclose(
        ll.naive_bayes(X, y, shared_variances=False).posterior(X), peer.predict_proba(X)
    )
    joint = [
        np.mean(y == c) * stats.multivariate_normal.pdf(X, rows.mean(0), np.cov(rows.T, ddof=0))
        for c, rows in enumerate([X[y == 0], X[y == 1]])
    ]
    model = ll.class_gaussians(X, y)
    assert_allclose(model.density(X), joint[0] + joint[1])
    assert_allclose(model.predict_proba(X), joint[1] / (joint[0] + joint[1]))
    again = ll.class_gaussians(*model.sample(100_000, rng=0))
    assert_allclose(again.priors, model.priors, atol=0.01)
    assert_allclose(again.covariances, model.covariances, rtol=0.1)


def test_k_means():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(90, 2)) + np.repeat([[0, 0], [4, 1], [2, 5]], 30, axis=0)
    peer = KMeans(3, n_init=10, random_state=0).fit(X)
    clusters = ll.k_means(X, 3, rng=0)
    assert_allclose(clusters.within, peer.inertia_)
    assert_allclose(clusters.centres, sorted(peer.cluster_centers_.tolist()))
