"""Benchmark cases for the fits, each against every peer that can do the same work.

A peer that needs the column of ones is given it ready made, outside the timing.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.linalg
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB

import lectures_lib as ll
from benchmarks.timing import Call, Case
from lectures_lib._typing import Array

# An iterative peer runs at the loosest of these tolerances that gives a matching answer.
TOLERANCES = [1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10]
PENALTY = 1.0
# On so few rows, a bare LAPACK call with no input checks is not a peer, and glum is far slower.
SMALL_ROW_COUNT = 100


def make_data(n: int, p: int, kappa: float = 1, mean: float = 0) -> tuple[Array, Array, Array]:
    """Return Gaussian columns with condition number `kappa`, a response, and 0/1 labels."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, p))
    signal = 0.5 + X @ rng.standard_normal(p) * 2 / np.sqrt(p)
    labels, y = 1.0 * (rng.random(n) < expit(signal)), signal + rng.standard_normal(n)
    if kappa > 1:
        rotation = np.linalg.qr(rng.standard_normal((p, p)))[0]
        X = X * np.geomspace(1, 1 / kappa, p) @ rotation
    return X + mean, y, labels


def get_coefficients(model: Any) -> Array:
    """Return a scikit-learn model's coefficients, intercept first."""
    return np.append(model.intercept_, model.coef_)


def make_ols_case(X: Array, y: Array, labels: Array) -> Case:
    A = ll.design_matrix(X)
    peers: dict[str, list[Call]] = {
        "scikit-learn": [lambda: get_coefficients(LinearRegression().fit(X, y))],
        "statsmodels": [lambda: sm.OLS(y, A).fit().params],
    }
    if len(X) > SMALL_ROW_COUNT:
        peers["NumPy lstsq"] = [lambda: np.linalg.lstsq(A, y, rcond=None)[0]]
        peers["SciPy lstsq"] = [lambda: scipy.linalg.lstsq(A, y)[0]]
        peers["SciPy gelsy"] = [lambda: scipy.linalg.lstsq(A, y, lapack_driver="gelsy")[0]]
    return Case(lambda: ll.ols(X, y).coef, peers, np.linalg.lstsq(A, y, rcond=None)[0])


def make_ridge_case(X: Array, y: Array, labels: Array) -> Case:
    p = X.shape[1]
    A = np.vstack([ll.design_matrix(X), np.sqrt(PENALTY) * np.eye(p + 1)[1:]])
    padded = np.append(y, np.zeros(p))
    peers: dict[str, list[Call]] = {
        "scikit-learn": [lambda: get_coefficients(Ridge(PENALTY).fit(X, y))],
        "NumPy lstsq": [lambda: np.linalg.lstsq(A, padded, rcond=None)[0]],
    }
    return Case(lambda: ll.ridge(X, y, PENALTY).coef, peers, peers["NumPy lstsq"][0]())


def make_logistic_case(X: Array, y: Array, labels: Array) -> Case:
    A = ll.design_matrix(X)

    def fit_sklearn(solver: str, tol: float) -> Array:
        return get_coefficients(LogisticRegression(C=np.inf, solver=solver, tol=tol).fit(X, labels))

    def fit_glum(tol: float) -> Array:
        model = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=tol)
        return get_coefficients(model.fit(X, labels))

    solvers: dict[str, Callable[[float], Array]] = {
        "scikit-learn lbfgs": partial(fit_sklearn, "lbfgs"),
        "scikit-learn newton-cholesky": partial(fit_sklearn, "newton-cholesky"),
        "statsmodels": lambda tol: sm.Logit(labels, A).fit(disp=False, tol=tol).params,
    }
    if len(X) > SMALL_ROW_COUNT:
        solvers["glum"] = fit_glum
    peers = {name: [partial(fit, tol) for tol in TOLERANCES] for name, fit in solvers.items()}
    return Case(lambda: ll.logistic(X, labels).coef, peers, fit_sklearn("newton-cholesky", 1e-12))


def make_naive_bayes_case(X: Array, y: Array, labels: Array) -> Case:
    peers = {"scikit-learn": [lambda: GaussianNB(var_smoothing=0).fit(X, labels).predict(X)]}
    return Case(lambda: ll.naive_bayes(X, labels, shared_variances=False).predict(X), peers)


def make_refit_case(is_shared: bool) -> Case:
    rng = np.random.default_rng(0)
    X, Y = rng.standard_normal((10_000, 30, 3)), rng.standard_normal((10_000, 30))
    pairs = [(ll.design_matrix(X[0 if is_shared else i]), y) for i, y in enumerate(Y)]
    peers = {"a loop over lstsq": [lambda: [np.linalg.lstsq(*pair, None)[0] for pair in pairs]]}
    return Case(lambda: ll.refit(X[0] if is_shared else X, Y), peers)


def make_startup_case() -> Case:
    def run_python(imports: str, slope: str) -> Call:
        code = f"{imports}; X, y = [[0.0], [1.0], [2.0]], [0.0, 3.0, 3.0]; print({slope})"
        return lambda: float(subprocess.check_output([sys.executable, "-c", code]))

    sklearn = "from sklearn.linear_model import LinearRegression as LR", "LR().fit(X, y).coef_[0]"
    statsmodels = "import statsmodels.api as sm", "sm.OLS(y, sm.add_constant(X)).fit().params[1]"
    peers = {"scikit-learn": [run_python(*sklearn)], "statsmodels": [run_python(*statsmodels)]}
    return Case(run_python("import lectures_lib as ll", "ll.ols(X, y).coef[1]"), peers, 1.5)


def define_row(
    name: str, make_case: Callable[..., Case], n: int, p: int, kappa: float = 1, mean: float = 0
) -> dict[str, Callable[[], Case]]:
    title = f"`{name}`, {n:,} × {p:,}" + (f", κ = 1e{np.log10(kappa):.0f}" if kappa > 1 else "")
    title += f", mean {mean:g}" if mean else ""
    return {title: lambda: make_case(*make_data(n, p, kappa, mean))}


FIT_CASES: dict[str, Callable[[], Case]] = {
    **define_row("ols", make_ols_case, 100, 5),
    **define_row("ols", make_ols_case, 10_000, 20),
    **define_row("ols", make_ols_case, 1_000_000, 20),
    **define_row("ols", make_ols_case, 50_000, 200),
    **define_row("ols", make_ols_case, 200_000, 20, kappa=1e3),
    **define_row("ols", make_ols_case, 200_000, 20, kappa=1e7),
    **define_row("ols", make_ols_case, 200_000, 20, kappa=1e3, mean=3),
    **define_row("ridge", make_ridge_case, 10_000, 20),
    **define_row("ridge", make_ridge_case, 1_000_000, 20),
    **define_row("ridge", make_ridge_case, 50_000, 200),
    **define_row("ridge", make_ridge_case, 50_000, 200, mean=3),
    **define_row("logistic", make_logistic_case, 100, 5),
    **define_row("logistic", make_logistic_case, 10_000, 20),
    **define_row("logistic", make_logistic_case, 1_000_000, 20),
    **define_row("logistic", make_logistic_case, 50_000, 200),
    **define_row("logistic", make_logistic_case, 200_000, 20, kappa=1e3),
    **define_row("naive_bayes", make_naive_bayes_case, 1_000_000, 10),
    **define_row("naive_bayes", make_naive_bayes_case, 1_000, 2_000),
    "`refit`, 10,000 of 30 × 4, one X": partial(make_refit_case, is_shared=True),
    "`refit`, 10,000 of 30 × 4, each its own X": partial(make_refit_case, is_shared=False),
    "Start Python, import and fit": make_startup_case,
}
