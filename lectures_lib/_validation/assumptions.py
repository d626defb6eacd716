"""Check the assumptions of a theorem, for both the textbook formulas and the fits."""

from .._typing import Array


def has_ones(X: Array) -> bool:
    """Return whether the first column of X is the column of ones."""
    return bool((X[:, 0] == 1).all())


def require_ones(X: Array) -> None:
    """Raise ValueError for a design matrix that lacks the column of ones."""
    if not has_ones(X):
        raise ValueError(
            "This formula needs the column of ones first in X. ll.design_matrix adds it (lesson 6)."
        )


def require_residual_df(row_count: int, coefficient_count: int) -> None:
    """Raise ValueError if there are no residual degrees of freedom."""
    if row_count <= coefficient_count:
        raise ValueError(
            f"With {row_count} rows and {coefficient_count} coefficients the fit passes through "
            "every point, and no residual is left from which to estimate the noise (lesson 8)."
        )


def require_variation(varies: bool) -> None:
    """Raise ValueError if the total sum of squares is 0."""
    if not varies:
        raise ValueError("y does not vary, so TSS is 0 and R² is not defined (lesson 6).")


def require_leverage_below_one(h: Array, rounding_error: float = 0.0) -> None:
    """Raise ValueError if the coefficients are not determined without some row."""
    if h.max() > 1 - max(1e-10, rounding_error):
        raise ValueError(
            f"Row {h.argmax()} has leverage 1: without it the coefficients are not determined, "
            "so it has no leave-one-out prediction (lesson 11)."
        )
