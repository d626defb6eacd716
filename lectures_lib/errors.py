"""The library's exceptions, and helpers for their messages."""

from collections.abc import Iterable


class RankDeficientError(ValueError):
    """The columns are linearly dependent, so the coefficients are not determined (lesson 6)."""


class SeparationError(ValueError):
    """A hyperplane separates the classes, so the likelihood has no maximum (lesson 15)."""


class ConvergenceError(ValueError):
    """An iteration stopped before it reached the optimum (lessons 7 and 15)."""


class NonFiniteError(ValueError):
    """An input or a result is missing, infinite or outside the range of doubles (lesson 13)."""


class AccuracyWarning(UserWarning):
    """A textbook formula may have lost most of its digits to rounding (lesson 13)."""


def format_items(items: Iterable[object], max_count: int = 12) -> str:
    """Return the first `max_count` items, quoted and separated by commas."""
    quoted = [repr(item) for item in items]
    return ", ".join(quoted[:max_count]) + (", ..." if len(quoted) > max_count else "")


def add_context(error: ValueError, context: str) -> None:
    """Prefix the message of `error` with the subset of the data that caused it."""
    error.args = (f"{context}: {error}",)
