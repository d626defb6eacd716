"""Each public function beside its counterpart in scikit-learn, statsmodels or pandas."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from statsmodels.api import OLS, WLS, Logit, add_constant
from statsmodels.stats.outliers_influence import variance_inflation_factor

import lectures_lib as ll
from benchmarks.fit_cases import get_coefficients, make_data
from lectures_lib import textbook


class Inputs:
    """One seeded data set, as arrays or as pandas objects. Fits are made outside the timing."""

    def __init__(self, n: int, p: int, use_pandas: bool = False) -> None:
        X, y, labels = make_data(n, p)
        rng = np.random.default_rng(1)
        as_table: Any = (lambda a: pd.DataFrame(a).add_prefix("x")) if use_pandas else np.asarray
        as_column: Any = pd.Series if use_pandas else np.asarray
        self.X, self.A = as_table(X + 3), as_table(ll.design_matrix(X))
        self.blobs = as_table(X + 3 * rng.standard_normal((5, p))[np.arange(n) % 5])
        self.x, self.column = as_column(X[:, 0].copy()), as_table(X[:, :1].copy())
        self.y, self.labels, self.w = map(as_column, (y, labels, rng.uniform(1, 2, n)))
        self.words = as_column(np.where(labels, "yes", "no"))
        self.groups = as_column(np.array([f"group {j:03}" for j in range(p)])[np.arange(n) % p])
        self.n, self.p, self.b = n, p, rng.standard_normal(p + 1) / p
        self.folds = [(np.delete(np.arange(n), test), test) for test in ll.k_folds(n, 5, rng=0)]

    @cached_property
    def linear(self) -> tuple[Any, Any]:
        return ll.ols(self.X, self.y), LinearRegression().fit(self.X, self.y)

    @cached_property
    def logistic(self) -> tuple[Any, Any]:
        return ll.logistic(self.X, self.labels), fit_logistic(self.X, self.labels, 1e-10)


class Pair(NamedTuple):
    """Our call and the peer's, as functions of the inputs."""

    call: Callable[[Inputs], Any]
    peer: str
    peer_call: Callable[[Inputs], Any]
    has_columns: bool = True


def fit_logistic(X: Any, y: Any, tol: float = 1e-8) -> Any:
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=tol).fit(X, y)


def fit_ols(d: Inputs) -> Any:
    return OLS(d.y, d.A).fit()


def compute_vifs(d: Inputs) -> list[float]:
    A = np.asarray(d.A)
    return [variance_inflation_factor(A, j) for j in range(1, d.p + 1)]


SKLEARN, STATSMODELS, PANDAS = "scikit-learn", "statsmodels", "pandas"

FUNCTION_CASES = {
    "`ols`": Pair(
        lambda d: ll.ols(d.X, d.y).coef,
        SKLEARN,
        lambda d: get_coefficients(LinearRegression().fit(d.X, d.y)),
    ),
    "`ols`, `se`": Pair(
        lambda d: ll.ols(d.X, d.y).se[1:], STATSMODELS, lambda d: np.asarray(fit_ols(d).bse)[1:]
    ),
    "`ols`, `leverage`": Pair(
        lambda d: ll.ols(d.X, d.y).leverage,
        STATSMODELS,
        lambda d: fit_ols(d).get_influence().hat_matrix_diag,
    ),
    "`ols`, `prediction_interval`": Pair(
        lambda d: ll.ols(d.X, d.y).prediction_interval(d.X),
        STATSMODELS,
        lambda d: fit_ols(d).get_prediction(d.A).conf_int(obs=True),
    ),
    "`predict`": Pair(
        lambda d: d.linear[0].predict(d.X), SKLEARN, lambda d: d.linear[1].predict(d.X)
    ),
    "`ridge`": Pair(
        lambda d: ll.ridge(d.X, d.y, 1).coef,
        SKLEARN,
        lambda d: get_coefficients(Ridge(1).fit(d.X, d.y)),
    ),
    "`logistic`, text labels": Pair(
        lambda d: ll.logistic(d.X, d.words).coef,
        SKLEARN,
        lambda d: get_coefficients(fit_logistic(d.X, d.words)),
    ),
    "`logistic`, `se`": Pair(
        lambda d: ll.logistic(d.X, d.labels).se[1:],
        STATSMODELS,
        lambda d: np.asarray(Logit(d.labels, d.A).fit(disp=False, tol=1e-4).bse)[1:],
    ),
    "`predict_proba`": Pair(
        lambda d: d.logistic[0].predict_proba(d.X),
        SKLEARN,
        lambda d: d.logistic[1].predict_proba(d.X)[:, 1],
    ),
    "`vif`": Pair(lambda d: ll.vif(d.X), STATSMODELS, compute_vifs),
    "`naive_bayes`": Pair(
        lambda d: ll.naive_bayes(d.X, d.labels, False).posterior(d.X),
        SKLEARN,
        lambda d: GaussianNB(var_smoothing=0).fit(d.X, d.labels).predict_proba(d.X),
    ),
    "`class_gaussians`": Pair(
        lambda d: ll.class_gaussians(d.X, d.labels).posterior(d.X),
        SKLEARN,
        lambda d: QuadraticDiscriminantAnalysis().fit(d.X, d.labels).predict_proba(d.X),
    ),
    "`k_means`": Pair(
        lambda d: ll.k_means(d.blobs, 5, rng=0).within,
        SKLEARN,
        lambda d: KMeans(5, n_init=10, random_state=0).fit(d.blobs).inertia_,
    ),
    "`design_matrix`": Pair(
        lambda d: ll.design_matrix(d.X), STATSMODELS, lambda d: add_constant(d.X)
    ),
    "`polynomial`": Pair(
        lambda d: ll.polynomial(d.x, d.p),
        SKLEARN,
        lambda d: PolynomialFeatures(d.p, include_bias=False, order="F").fit_transform(d.column),
    ),
    "`indicators`": Pair(
        lambda d: ll.indicators(d.groups),
        PANDAS,
        lambda d: pd.get_dummies(d.groups, drop_first=True, dtype=float),
    ),
    "`interaction`": Pair(
        lambda d: ll.interaction(d.x, d.X),
        PANDAS,
        lambda d: pd.DataFrame(d.X, copy=False).mul(d.x, axis=0),
    ),
    "`standardise`": Pair(
        lambda d: ll.standardise(d.X), SKLEARN, lambda d: StandardScaler().fit_transform(d.X)
    ),
    "`cross_validate`": Pair(
        lambda d: ll.cross_validate(ll.ols, d.X, d.y, rng=0),
        SKLEARN,
        lambda d: (d.y - cross_val_predict(LinearRegression(), d.X, d.y, cv=d.folds)) ** 2,
    ),
    "`k_folds`": Pair(
        lambda d: [len(test) for test in ll.k_folds(d.n, 5, rng=0)],
        SKLEARN,
        lambda d: [len(test) for _, test in KFold(5, shuffle=True).split(d.y)],
        has_columns=False,
    ),
    "`squared_error`": Pair(
        lambda d: ll.squared_error(d.linear[0], d.X, d.y).mean(),
        SKLEARN,
        lambda d: metrics.mean_squared_error(d.y, d.linear[1].predict(d.X)),
    ),
    "`misclassified`": Pair(
        lambda d: ll.misclassified(d.logistic[0], d.X, d.labels).mean(),
        SKLEARN,
        lambda d: metrics.zero_one_loss(d.labels, d.logistic[1].predict(d.X)),
    ),
    "`log_loss`": Pair(
        lambda d: ll.log_loss(d.logistic[0], d.X, d.labels).mean(),
        SKLEARN,
        lambda d: metrics.log_loss(d.labels, d.logistic[1].predict_proba(d.X)),
    ),
    "`bernoulli_mle`": Pair(
        lambda d: ll.bernoulli_mle(d.labels),
        PANDAS,
        lambda d: pd.Series(d.labels, copy=False).mean(),
        has_columns=False,
    ),
    "`multinomial_mle`": Pair(
        lambda d: ll.multinomial_mle(labels=d.groups),
        PANDAS,
        lambda d: pd.Series(d.groups).value_counts(normalize=True).sort_index(),
    ),
    "`gaussian_mle`": Pair(
        lambda d: ll.gaussian_mle(d.y),
        PANDAS,
        lambda d: ((y := pd.Series(d.y, copy=False)).mean(), y.var(ddof=0)),
        has_columns=False,
    ),
    "`sample_variance`": Pair(
        lambda d: ll.sample_variance(d.y),
        PANDAS,
        lambda d: pd.Series(d.y, copy=False).var(),
        has_columns=False,
    ),
    "`variance_with_divisor`": Pair(
        lambda d: ll.variance_with_divisor(d.y, d.n + 1),
        PANDAS,
        lambda d: pd.Series(d.y, copy=False).var(ddof=-1),
        has_columns=False,
    ),
    "`slope_through_origin`": Pair(
        lambda d: ll.slope_through_origin(d.x, d.y),
        STATSMODELS,
        lambda d: OLS(d.y, d.x).fit().params,
        has_columns=False,
    ),
    "`line_with_intercept`": Pair(
        lambda d: ll.line_with_intercept(d.x, d.y),
        SKLEARN,
        lambda d: get_coefficients(LinearRegression().fit(d.column, d.y)),
        has_columns=False,
    ),
    "`logistic_newton`": Pair(
        lambda d: ll.logistic_newton(d.A, d.labels).coef,
        STATSMODELS,
        lambda d: Logit(d.labels, d.A).fit(disp=False).params,
    ),
    "`normal_equations`": Pair(
        lambda d: textbook.normal_equations(d.A, d.y), STATSMODELS, lambda d: fit_ols(d).params
    ),
    "`qr_solution`": Pair(
        lambda d: textbook.qr_solution(d.A, d.y),
        STATSMODELS,
        lambda d: OLS(d.y, d.A).fit(method="qr").params,
    ),
    "`weighted_least_squares`": Pair(
        lambda d: textbook.weighted_least_squares(d.A, d.y, d.w),
        STATSMODELS,
        lambda d: WLS(d.y, d.A, d.w).fit().params,
    ),
    "`leverage`": Pair(
        lambda d: textbook.leverage(d.A),
        STATSMODELS,
        lambda d: fit_ols(d).get_influence().hat_matrix_diag,
    ),
    "`r_squared`": Pair(
        lambda d: textbook.r_squared(d.y, d.x),
        SKLEARN,
        lambda d: metrics.r2_score(d.y, d.x),
        has_columns=False,
    ),
    "`condition_number`": Pair(
        lambda d: textbook.condition_number(d.A), STATSMODELS, lambda d: fit_ols(d).condition_number
    ),
    "`variance_inflation`": Pair(
        lambda d: textbook.variance_inflation(d.A, 1),
        STATSMODELS,
        lambda d: variance_inflation_factor(d.A, 1),
    ),
    "`regression_loglik`": Pair(
        lambda d: textbook.regression_loglik(d.A, d.y, d.b, 2),
        STATSMODELS,
        lambda d: OLS(d.y, d.A).loglike(d.b, scale=2),
    ),
    "`noise_variance_unbiased`": Pair(
        lambda d: textbook.noise_variance_unbiased(d.A, d.y),
        STATSMODELS,
        lambda d: fit_ols(d).scale,
    ),
    "`ols_covariance`": Pair(
        lambda d: textbook.ols_covariance(d.A, 2),
        STATSMODELS,
        lambda d: fit_ols(d).cov_params(scale=2),
    ),
    "`coefficient_intervals`": Pair(
        lambda d: textbook.coefficient_intervals(d.A, d.y),
        STATSMODELS,
        lambda d: fit_ols(d).conf_int(),
    ),
    "`mean_interval`": Pair(
        lambda d: textbook.mean_interval(d.A, d.y, d.A),
        STATSMODELS,
        lambda d: fit_ols(d).get_prediction(d.A).conf_int(),
    ),
    "`prediction_interval`": Pair(
        lambda d: textbook.prediction_interval(d.A, d.y, d.A),
        STATSMODELS,
        lambda d: fit_ols(d).get_prediction(d.A).conf_int(obs=True),
    ),
    "`loo_residuals`": Pair(
        lambda d: textbook.loo_residuals(d.A, d.y),
        STATSMODELS,
        lambda d: fit_ols(d).get_influence().resid_press,
    ),
    "`ridge_solution`": Pair(
        lambda d: textbook.ridge_solution(d.A, d.y, 1)[1:],
        SKLEARN,
        lambda d: Ridge(1).fit(d.X, d.y).coef_,
    ),
    "`ridge_by_svd`": Pair(
        lambda d: textbook.ridge_by_svd(d.A, d.y, 1)[1:],
        SKLEARN,
        lambda d: Ridge(1, solver="svd").fit(d.X, d.y).coef_,
    ),
    "`logistic_loglik`": Pair(
        lambda d: textbook.logistic_loglik(d.A, d.labels, d.b),
        STATSMODELS,
        lambda d: Logit(d.labels, d.A).loglike(d.b),
    ),
    "`logistic_gradient`": Pair(
        lambda d: textbook.logistic_gradient(d.A, d.labels, d.b),
        STATSMODELS,
        lambda d: Logit(d.labels, d.A).score(d.b),
    ),
    "`logistic_hessian`": Pair(
        lambda d: textbook.logistic_hessian(d.A, d.b),
        STATSMODELS,
        lambda d: Logit(d.labels, d.A).hessian(d.b),
    ),
    "`logistic_covariance`": Pair(
        lambda d: textbook.logistic_covariance(d.A, d.b),
        STATSMODELS,
        lambda d: np.linalg.inv(-Logit(d.labels, d.A).hessian(d.b)),
    ),
}
