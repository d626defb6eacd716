"""Finding groups without labels (lesson 1)."""

import warnings
from typing import NamedTuple

import numpy as np

from ._typing import Array, Data, Indices, Seed
from ._validation.arrays import as_matrix, require_squarable
from ._validation.scalars import as_count, as_generator
from .errors import ConvergenceError

_MAX_ITERATIONS = 10_000


class Clusters(NamedTuple):
    """The centres, each row's cluster, and the sum of squared distances to the centres."""

    centres: Array
    labels: Indices
    within: float


def k_means(X: Data, k: int, *, rng: Seed, restarts: int = 10) -> Clusters:
    """Find k centres that make Σ ‖xᵢ - nearest centre‖² small.

    scikit-learn makes several runs from k-means++ starts, and Lloyd's algorithm takes the best of
    them to a fixed point.

    Parameters
    ----------
    X : array_like, shape (n,) or (n, p)
        The points. Distances depend on units, so `standardise` the columns first.
    k : int
        The number of clusters.
    rng : int or numpy.random.Generator
        A seed or a generator.
    restarts : int
        The number of runs.

    Returns
    -------
    centres : ndarray, shape (k, p)
        The centres, in the order of their first coordinate.
    labels : ndarray, shape (n,)
        The index of each row's centre.
    within : float
        The sum of squared distances. The three form a named tuple.

    Raises
    ------
    ValueError
        If X has a missing value, or fewer than k different rows.

    Notes
    -----
    See lesson 1.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.k_means([0, 2, 10, 12], k=2, rng=0).labels.tolist()
    [0, 0, 1, 1]
    """
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    X, k = require_squarable(as_matrix(X), "X"), as_count(k, "k")
    restarts, seed = as_count(restarts, "restarts"), as_generator(rng).integers(2**32)
    # The first rows usually suffice, and sorting all of them takes as long as the clustering.
    if len(np.unique(X[: 2 * k], axis=0)) < k and (count := len(np.unique(X, axis=0))) < k:
        raise ValueError(f"X has {count} different rows, too few for {k} clusters.")
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        centres = KMeans(k, n_init=restarts, random_state=seed).fit(X).cluster_centers_
    centres, labels, within = lloyd(X, centres)
    order = np.lexsort(centres.T[::-1])
    return Clusters(centres[order], np.argsort(order)[labels], within)


def lloyd(X: Array, centres: Array) -> Clusters:
    """Assign each row to its nearest centre, move each centre to its rows' mean, and repeat."""
    from scipy.spatial.distance import cdist

    for _ in range(_MAX_ITERATIONS):
        distances = cdist(X, centres, "sqeuclidean")
        labels = distances.argmin(axis=1)
        moved = np.array(centres, dtype=float)
        for label in np.unique(labels):
            moved[label] = np.mean(X[labels == label], axis=0)
        if np.array_equal(moved, centres):
            return Clusters(moved, labels, float(distances.min(axis=1).sum()))
        centres = moved
    raise ConvergenceError(f"k-means did not converge in {_MAX_ITERATIONS:,} iterations.")
