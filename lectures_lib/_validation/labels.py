"""Read class labels: numbers, booleans or text."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._typing import Data, Indices
from ..errors import SeparationError, format_items
from .alignment import is_pandas
from .arrays import is_categorical, is_missing, require_finite, reshape_to_vector


def encode_labels(
    values: Data, name: str, classes: Data = None, *, keep_unobserved: bool = False
) -> tuple[list[Any], Indices]:
    """Return the classes, and the index of each label among them.

    Without `classes`, they are a Categorical's levels in their declared order, or else the sorted
    labels. A level that does not occur is dropped unless `keep_unobserved` is true.
    """
    values = _squeeze_table(values)
    observed, codes = _factorise_labels(values, name)
    if classes is not None:
        classes = _read_classes(classes, observed, name)
    elif is_categorical(values):
        _require_one_spelling(observed, name)
        levels, occurring = values.dtype.categories.tolist(), set(observed)
        classes = [level for level in levels if keep_unobserved or level in occurring]
    else:
        _require_one_spelling(observed, name)
        classes = _sort_labels(observed, name)
    if classes == observed:
        return classes, codes
    index_by_label = {label: index for index, label in enumerate(classes)}
    return classes, np.array([index_by_label[label] for label in observed])[codes]


def encode_two_classes(
    values: Data, name: str, classes: Data = None
) -> tuple[list[Any], NDArray[np.bool_]]:
    """Return the two classes, and whether each label is the second of them."""
    is_inferred = classes is None
    classes, codes = encode_labels(values, name, classes)
    if is_inferred and not is_categorical(values):
        if fractions := [label for label in classes if isinstance(label, float) and label % 1]:
            raise ValueError(
                f"{name} holds fractions, such as {fractions[0]:g}, but must have two "
                "classes. Give one row and one outcome for each trial (lesson 14)."
            )
        classes = [int(label) if isinstance(label, float) else label for label in classes]
        if classes in ([0], [1]):
            label_type = type(classes[0])
            return [label_type(0), label_type(1)], np.full(len(codes), classes == [1])
    if len(classes) > 2:
        raise ValueError(
            f"{name} must have two classes, but it has {len(classes)}: {format_items(classes, 6)}. "
            f"Give one outcome for each trial, as in `{name} == {classes[-1]!r}` (lesson 14)."
        )
    if len(classes) == 1:
        raise create_one_class_error(name, classes[0])
    return classes, codes == 1


def create_one_class_error(name: str, label: Any) -> SeparationError:
    """Return the error for a sample in which one of the two classes never occurs."""
    return SeparationError(
        f"Every value of {name} is {label!r}. It takes observations from both "
        "classes to estimate the odds of one against the other (lesson 15)."
    )


def _squeeze_table(values: Data) -> Data:
    """Return the only column of a data frame or a dictionary, so that its dtype is kept."""
    if isinstance(values, Mapping) and len(values) == 1:
        return next(iter(values.values()))
    return values.iloc[:, 0] if is_pandas(values) and values.shape[1:] == (1,) else values


def _factorise_labels(values: Data, name: str) -> tuple[list[Any], Indices]:
    """Return the distinct labels in any order, and the index of each label among them."""
    if isinstance(values, np.ndarray) and np.ma.is_masked(values):
        raise _create_missing_error(name, np.ma.getmaskarray(values).argmax())
    dtype = getattr(values, "dtype", None)
    if hasattr(values, "factorize") and not (isinstance(dtype, np.dtype) and dtype.kind in "biuf"):
        codes, distinct = values.factorize(use_na_sentinel=False)
        observed = distinct.tolist()
    elif (array := reshape_to_vector(np.asarray(values), name)).dtype.kind in "biuf":
        if array.dtype.kind == "f":
            require_finite(array, name)
        observed, codes = _factorise_numbers(array)
    elif array.dtype.kind == "U" and dtype is not None:
        observed, codes = _factorise_by_search(array)
    else:
        # Through objects, because NumPy would turn a NaN in a list of words into the word "nan".
        labels = np.asarray(values, dtype=object).ravel().tolist()
        index_by_label = {label: index for index, label in enumerate(dict.fromkeys(labels))}
        observed = list(index_by_label)
        codes = np.fromiter(map(index_by_label.__getitem__, labels), np.intp, len(labels))
    if not observed:
        raise ValueError(f"{name} is empty.")
    for index, label in enumerate(observed):
        if is_missing(label) or (isinstance(label, str) and not label.strip()):
            raise _create_missing_error(name, np.argmax(codes == index))
    return [label.item() if isinstance(label, np.generic) else label for label in observed], codes


def _factorise_numbers(labels: NDArray[Any]) -> tuple[list[Any], Indices]:
    if len(labels):
        # Two values need no sorting, which would take as long as a large fit.
        low, high = labels.min(), labels.max()
        is_high = labels == high
        if np.count_nonzero(is_high) + np.count_nonzero(labels == low) == len(labels):
            return [low.item(), high.item()], is_high.astype(np.intp)
    return _factorise_by_search(labels)


def _factorise_by_search(labels: NDArray[Any]) -> tuple[list[Any], Indices]:
    # The first rows usually hold every class, and finding the distinct values of all is slow.
    distinct = np.unique(labels[:1000])
    codes = np.searchsorted(distinct[:-1], labels)
    if (is_new := distinct[codes] != labels).any():
        distinct = np.union1d(distinct, labels[is_new])
        codes = np.searchsorted(distinct, labels)
    return distinct.tolist(), codes


def _create_missing_error(name: str, row: np.intp) -> ValueError:
    return ValueError(f"{name} has a missing label in row {row}. Drop that row.")


def _sort_labels(labels: list[Any], name: str) -> list[Any]:
    try:
        return sorted(labels)
    except TypeError:
        raise ValueError(f"{name} mixes text and numbers. Use one kind of label.") from None


def _read_classes(classes: Data, observed: list[Any], name: str) -> list[Any]:
    distinct, codes = _factorise_labels(list(classes), "classes")
    classes, known = [distinct[code] for code in codes], set(distinct)
    if len(distinct) < len(classes):
        raise ValueError(f"classes names a class twice: {format_items(classes)}.")
    if unknown := [label for label in observed if label not in known]:
        raise ValueError(
            f"{name} holds {format_items(unknown)}, but the classes are {format_items(classes)}."
        )
    return classes


def _require_one_spelling(observed: list[Any], name: str) -> None:
    spellings: dict[str, str] = {}
    for label in sorted(label for label in observed if isinstance(label, str)):
        if (first := spellings.setdefault(label.strip().casefold(), label)) != label:
            raise ValueError(
                f"{name} holds both {first!r} and {label!r}. Spell each class in one way, or "
                "list both in `classes` if they really differ."
            )
