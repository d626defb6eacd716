"""Compare a function with its visible examples: the checker of homework and of exercises."""

from dataclasses import dataclass
from typing import Any

from lectures_lib.homework.values import call_function, values_match


@dataclass(frozen=True)
class Failure:
    """The first example that a function fails, and the listed mistakes that its results match."""

    arguments: str
    expected: Any
    actual: Any = None
    mistakes: tuple[str, ...] = ()
    error: Exception | None = None
    is_blank: bool = False


def find_failure(function: Any, check: dict[str, Any]) -> Failure | None:
    """Call `function` on each example of `check`, and return None if every result matches."""
    tolerance = check["rtol"], check["atol"]
    cases = list(zip(check["examples"], check["expected"], strict=True))
    results = []
    for arguments, expected in cases:
        try:
            results.append(call_function(function, arguments))
        except Exception as error:
            return Failure(arguments, expected, error=error)
    for (arguments, expected), actual in zip(cases, results, strict=True):
        if not values_match(actual, expected, *tolerance):
            mistakes = tuple(
                message
                for message, wrong in check["mistakes"].items()
                if values_match(results, wrong, *tolerance)
            )
            is_blank = all(result is None for result in results)
            return Failure(arguments, expected, actual, mistakes, is_blank=is_blank)
    return None
