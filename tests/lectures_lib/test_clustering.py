"""`k_means` finds well separated groups by default."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lectures_lib as ll

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("seed", range(10))
def test_ten_separated_groups_are_found_for_every_seed(seed, offset):
    spread = np.linspace(-1, 1, 20)
    clusters = ll.k_means(offset + np.add.outer(100 * np.arange(10), spread).ravel(), 10, rng=seed)
    assert_allclose(clusters.within, 10 * spread @ spread, rtol=1e-6)
    assert_array_equal(clusters.labels, np.repeat(np.arange(10), 20))


def test_the_result_is_a_fixed_point_and_repeats():
    X = np.random.default_rng(0).normal(size=(2000, 2))
    centres, labels, within = ll.k_means(X, 6, rng=1)
    distances = np.sum((X[:, None] - centres) ** 2, axis=2)
    assert_array_equal(labels, distances.argmin(axis=1))
    assert_allclose(centres, [X[labels == label].mean(axis=0) for label in range(6)])
    assert within == ll.k_means(X, 6, rng=1).within


def test_there_must_be_k_different_rows():
    x = [0] * 20 + [1, 2]
    assert ll.k_means(x, 3, rng=0).within == 0
    with pytest.raises(ValueError, match="3 different rows"):
        ll.k_means(x, 4, rng=0)
