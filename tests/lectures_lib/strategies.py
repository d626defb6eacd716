"""Hypothesis settings and strategies that the property tests share."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
penalties = st.integers(-4, 4).map(lambda power: 10.0**power)


@st.composite
def problems(draw):
    """X, a response, and labels that overlap because some rows of X occur with both."""
    p, spare = draw(st.integers(1, 6)), draw(st.integers(3, 60))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    # On a grid, so that adding a power of 2 is exact.
    X = np.round(1024 * rng.standard_t(3, (p + spare, p))) / 1024
    labels = np.r_[X[:, 0] + rng.logistic(size=len(X)) > 0]
    X, labels = np.r_[X, X[: p + 2]], np.r_[labels, ~labels[: p + 2]]
    return X, X.sum(axis=1) + rng.normal(size=len(X)), labels
