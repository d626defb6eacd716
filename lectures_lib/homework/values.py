"""Convert answers to JSON values, and compare and format them."""

import math
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

MAX_ENTRIES = 100_000
MAX_DEPTH = 8


def to_json_value(value: Any, depth: int = 0) -> Any:
    """Reduce an answer to numbers, text, lists and dictionaries.

    The container does not matter, and nor does an axis of length one.

    >>> to_json_value((np.array([[1.0], [2.0]]), np.array([3])))
    [[1.0, 2.0], 3]
    """
    if depth > MAX_DEPTH:
        raise ValueError(f"the answer is nested more than {MAX_DEPTH} deep")
    if value is None or value is Ellipsis:
        return None
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, Mapping):
        return {str(key): to_json_value(entry, depth + 1) for key, entry in value.items()}
    if isinstance(value, list | tuple | range | Iterator):
        entries = []
        for entry in value:
            entries.append(to_json_value(entry, depth + 1))
            _check_size(len(entries))
        return entries[0] if len(entries) == 1 else entries
    if hasattr(value, "__array__"):
        _check_size(np.size(value))
        return to_json_value(np.asarray(value).tolist(), depth + 1)
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"expected numbers or text, not a {type(value).__name__}")


def _check_size(entry_count: int) -> None:
    if entry_count > MAX_ENTRIES:
        raise ValueError(f"the answer has more than {MAX_ENTRIES:,} entries")


def values_match(actual: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Whether two JSON values have the same shape and, within tolerance, the same entries."""
    match actual, expected:
        case list(), list():
            return len(actual) == len(expected) and all(
                values_match(a, b, rtol, atol) for a, b in zip(actual, expected, strict=True)
            )
        case dict(), dict():
            return actual.keys() == expected.keys() and all(
                values_match(actual[key], expected[key], rtol, atol) for key in expected
            )
        case str(), str():
            return actual.strip().casefold() == expected.strip().casefold()
        case int() | float(), int():
            return math.isclose(actual, expected, abs_tol=atol)  # rtol does not apply to integers
        case int() | float(), float():
            both_nan = math.isnan(actual) and math.isnan(expected)
            return both_nan or math.isclose(actual, expected, rel_tol=rtol, abs_tol=atol)
    return False


def describe_form(value: Any) -> str:
    """Describe the type and length of a JSON value without revealing its content."""
    match value:
        case list():
            return f"{len(value)} entries"
        case dict():
            return f"a dictionary with keys {', '.join(sorted(value))}"
        case str():
            return "text"
    return "a single number"


def format_value(value: Any, digits: int = 8) -> str:
    """Format a JSON value for a message, rounded to `digits` and truncated."""
    if isinstance(value, list):
        rest = f", ... ({len(value)} entries)" if len(value) > 8 else ""
        return f"[{', '.join(format_value(entry, digits) for entry in value[:8])}{rest}]"[:600]
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{k!r}: {format_value(v, digits)}" for k, v in value.items()) + "}"
        )[:600]
    return f"{round(value, 12) + 0.0:.{digits}g}" if isinstance(value, float) else repr(value)[:200]


def to_source(value: Any) -> str:
    """Return Python source that rebuilds an argument exactly.

    >>> to_source((np.array([1.5, np.inf]), 2))
    '(np.array([1.5, np.inf]), 2,)'
    """
    match value:
        case np.ndarray():
            return f"np.array({to_source(value.tolist())})"
        case np.generic():
            return to_source(value.item())
        case list():
            return f"[{', '.join(map(to_source, value))}]"
        case tuple():
            return f"({' '.join(to_source(entry) + ',' for entry in value)})"
        case dict():
            return (
                "{" + ", ".join(f"{to_source(k)}: {to_source(v)}" for k, v in value.items()) + "}"
            )
        case float() if not math.isfinite(value):
            return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
        case None | int() | float() | str():
            return repr(value)
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        return f"pd.DataFrame({to_source(value.to_dict('list'))})"
    raise TypeError(
        f"an argument must be a number, text, array, list or DataFrame, not {type(value).__name__}"
    )


def call_function(function: Any, arguments: str) -> Any:
    """Call `function` on a new copy of `arguments`, the output of `to_source`."""
    modules: dict[str, Any] = {"np": np}
    if "pd." in arguments:
        modules["pd"] = __import__("pandas")
    return to_json_value(function(*eval(f"[{arguments}]", modules)))
