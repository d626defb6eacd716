"""Convert scalar arguments, and check their ranges."""

import math
from typing import Any

import numpy as np

from .._typing import Seed
from .arrays import as_doubles


def as_number(value: Any, name: str) -> float:
    """Return one finite number."""
    if not isinstance(value, float):
        array = as_doubles(value, name)
        if array.ndim:
            raise ValueError(f"{name} must be one number, but it has shape {array.shape}.")
        value = array
    if not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value}.")
    return float(value)


def as_positive(value: Any, name: str) -> float:
    """Return one number above zero."""
    if (number := as_number(value, name)) <= 0:
        raise ValueError(f"{name} must be positive, not {number:g}.")
    return number


def as_non_negative(value: Any, name: str) -> float:
    """Return one number that is zero or more."""
    if isinstance(value, bool):
        raise ValueError(f"{name} must be a number, not {value}. Are the arguments in order?")
    if (number := as_number(value, name)) < 0:
        raise ValueError(f"{name} must be zero or positive, not {number:g}.")
    return number


def as_fraction(value: Any, name: str) -> float:
    """Return one number strictly between 0 and 1."""
    if not 0 < (number := as_number(value, name)) < 1:
        raise ValueError(f"{name} must lie between 0 and 1, such as 0.95, not {number:g}.")
    return number


def as_count(value: Any, name: str, minimum: int = 1) -> int:
    """Return one integer that is at least `minimum`."""
    if (number := as_number(value, name)) < minimum or not number.is_integer():
        raise ValueError(f"{name} must be a whole number, at least {minimum}, not {value}.")
    return int(number)


def as_flag(value: Any, name: str) -> bool:
    """Return True or False."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def as_generator(rng: Seed) -> np.random.Generator:
    """Return a random generator that the caller can reproduce."""
    if rng is None:
        raise ValueError("Pass a seed or a Generator as rng, so that the result can be repeated.")
    return np.random.default_rng(rng)
