"""Detect new data that `indicators` or `standardise` coded differently from a fit's data.

Both functions record their coding in the ``attrs`` of their result. pandas drops ``attrs`` when it
joins tables, so a column without a record is judged by its values.
"""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .._typing import Array, Data
from ..errors import format_items
from .alignment import is_pandas

_ATTRS_KEY = "lectures_lib.coding"
_PLAUSIBLE_SCORE = 5
_STANDARDISE_REMEDY = "Use ll.standardise(new, like=training), with the original training data."


class ColumnCoding(NamedTuple):
    """The classes of an indicator column, and the mean and sd of a standardised one."""

    classes: tuple[Any, ...] = ()
    moments: tuple[float, ...] = ()


def record_codings(table: Any, codings: Mapping[str, ColumnCoding]) -> None:
    """Store each column's coding in a pandas object."""
    # One JSON string, because pandas deep-copies attrs at each operation and saves them as JSON.
    class_lists = {id(coding.classes): coding.classes for coding in codings.values()}
    list_indices = {key: index for index, key in enumerate(class_lists)}
    columns = {name: (list_indices[id(c.classes)], c.moments) for name, c in codings.items()}
    table.attrs[_ATTRS_KEY] = json.dumps([list(class_lists.values()), columns], default=str)


def get_codings(values: Data) -> dict[str, ColumnCoding]:
    """Return the recorded coding of each column that has one, by column name."""
    if isinstance(values, Mapping):
        named = {str(key): column for key, column in values.items() if hasattr(column, "name")}
        found = {key: get_codings(column).get(str(column.name)) for key, column in named.items()}
        return {key: coding for key, coding in found.items() if coding}
    record = values.attrs.get(_ATTRS_KEY) if is_pandas(values) else None
    return _parse_record(record) if record else {}


@lru_cache(maxsize=16)
def _parse_record(record: str) -> dict[str, ColumnCoding]:
    class_lists, columns = json.loads(record)
    classes = [tuple(class_list) for class_list in class_lists]
    return {name: ColumnCoding(classes[i], tuple(pair)) for name, (i, pair) in columns.items()}


def format_indicator_remedy(classes: tuple[Any, ...]) -> str:
    """Return the advice for indicator columns that differ from a fit's."""
    class_list = f"[{format_items(classes)}]" if classes else "training_classes"
    return f"Code new labels with ll.indicators(labels, classes={class_list})."


def require_same_coding(name: str, training: ColumnCoding, new: ColumnCoding) -> None:
    """Raise ValueError if the recorded codings of column `name` disagree."""
    if training.classes and new.classes != training.classes:
        known = {str(label) for label in training.classes}
        if unknown := [label for label in new.classes if str(label) not in known]:
            raise ValueError(
                f"X was coded with the class {format_items(unknown)}, which the training data "
                f"lack. Drop those rows. {format_indicator_remedy(training.classes)}"
            )
    if training.moments and new.moments:
        (mean, sd), (new_mean, new_sd) = training.moments, new.moments
        if max(abs(new_mean - mean), abs(new_sd - sd)) > 1e-9 * sd + 1e-14 * abs(mean):
            raise ValueError(
                f"Column {name!r} was standardised with mean {new_mean:g} and sd {new_sd:g}, but "
                f"in the training data with mean {mean:g} and sd {sd:g}. {_STANDARDISE_REMEDY}"
            )


def require_same_scale(
    name: str,
    training: Array,
    new: Array,
    moments: tuple[float, ...],
    new_moments: tuple[float, ...],
) -> None:
    """Compare a column's values in the training data and the new data, if one lacks a record."""
    if moments and _is_unscaled(new, training, *moments):
        raise ValueError(
            f"Column {name!r} is in its original units, but was standardised in the training "
            f"data. {_STANDARDISE_REMEDY}"
        )
    if new_moments and _is_unscaled(training, new, *new_moments):
        raise ValueError(
            f"Column {name!r} is standardised, but was in its original units in the training data."
        )
    if not (_is_standardised(new) and _is_standardised(training)) or np.all(np.abs(new) == 1):
        return  # -1 and 1 are natural points at which to predict
    # Reordering or repeating the training rows keeps both moments, and the extremes too.
    if not np.allclose([new.min(), new.max()], [training.min(), training.max()], rtol=1e-9):
        raise ValueError(
            f"Column {name!r} was standardised by its own mean and sd, and not by those of the "
            f"training data. {_STANDARDISE_REMEDY}"
        )


def _is_unscaled(values: Array, scores: Array, mean: float, sd: float) -> bool:
    """Return whether most `values` are implausible as z-scores, and plausible once standardised."""
    if abs(mean) < _PLAUSIBLE_SCORE:
        return False  # the two scales overlap, so the values could be an extrapolation
    limit = max(_PLAUSIBLE_SCORE, np.abs(scores).max(initial=0))
    is_raw = (np.abs(values) > limit) & (np.abs(values - mean) < _PLAUSIBLE_SCORE * sd)
    return bool(2 * np.count_nonzero(is_raw) > len(values))


def _is_standardised(column: Array) -> bool:
    n = len(column)
    return abs(np.vdot(column, column) - n) < 1e-11 * n and abs(column.sum()) < 1e-11 * n


def require_no_extra_indicator(columns: Mapping[str, Data], used_names: set[str]) -> None:
    """Raise ValueError if a set of indicators has columns both inside and outside `used_names`."""
    for names in _iter_indicator_sets(columns):
        extra_names = [name for name in names if name not in used_names]
        if 0 < len(extra_names) < len(names):
            raise ValueError(
                f"X has an indicator for {format_items(extra_names)}, which the fit lacks, so "
                f"those rows would be predicted as the baseline. {format_indicator_remedy(())} "
                "If the baseline is meant, drop that column."
            )


def _iter_indicator_sets(columns: Mapping[str, Data]) -> Iterator[list[str]]:
    """Yield each run of adjacent, mutually exclusive 0/1 float columns that has a baseline row."""
    names: list[str] = []
    covered: Any = np.False_
    for name, column in [*columns.items(), ("", ())]:
        is_float = getattr(column, "dtype", None) == np.float64
        is_one = np.asarray(column) == 1 if is_float else np.False_
        is_indicator = is_one.any() and np.count_nonzero(column) == is_one.sum()
        if not is_indicator or is_one.shape != covered.shape or (is_one & covered).any():
            if not covered.all():
                yield names
            names, covered = [], np.zeros_like(is_one)
        if is_indicator:
            names, covered = [*names, name], covered | is_one
