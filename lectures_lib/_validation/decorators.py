"""Check a formula's arguments by their declared types, so that its body is the equation alone."""

import functools
import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar, get_args

import numpy as np

from .._typing import Array, Data
from ..errors import NonFiniteError, RankDeficientError
from .alignment import (
    get_column_names,
    get_last_axis_index,
    get_row_index,
    is_pandas,
    require_same_index,
    require_same_length,
)
from .coding import get_codings
from .predictors import Predictors, require_consistent_codings
from .types import COLUMN, ENTRY, ROW, ColumnIndex, Converter, LogLik, LogLiks, Matrix, NewRows

Result = TypeVar("Result")


class CheckedMatrix(NamedTuple):
    """The matrix of the running formula, and the penalties at which its rank has been checked."""

    X: Any
    full_rank_penalties: set[float]


# Formulas pass X on to each other, and checking it again would cost as much as the mathematics.
checked_matrix: ContextVar[CheckedMatrix | None] = ContextVar("checked_matrix", default=None)


def checked(formula: Callable[..., Result]) -> Callable[..., Result]:
    """Convert and check the arguments of `formula`, and reject a result that is not finite.

    Every parameter must have one of the types in `types`. The result is inspected explicitly,
    because WebAssembly has no floating-point traps.
    """
    signature = inspect.signature(formula)
    parameters = signature.parameters
    converters = {name: _get_converter(formula, parameters[name]) for name in parameters}
    allows_minus_infinity = signature.return_annotation in (LogLik, LogLiks)
    matrix, new_rows, index = (find_parameter(formula, t) for t in (Matrix, NewRows, ColumnIndex))

    @functools.wraps(formula)
    def checked_formula(*args: Any, **kwargs: Any) -> Result:
        given = {
            name: value
            for name, value in signature.bind(*args, **kwargs).arguments.items()
            if value is not None or parameters[name].default is not None
        }
        outer = checked_matrix.get()
        known = matrix if outer and outer.X is not None and given.get(matrix) is outer.X else None
        converted = {
            name: value if name == known else converters[name].convert(value, name)
            for name, value in given.items()
        }
        _require_matching_axes(given, converted, converters)
        if index and converted[index] >= (column_count := converted[matrix].shape[1]):
            raise ValueError(
                f"{matrix} has no column {converted[index]}: it has {column_count}, counted from 0."
            )
        if new_rows:
            _require_same_codings(*((given[name], converted[name]) for name in (matrix, new_rows)))
        token = checked_matrix.set(outer if known else CheckedMatrix(converted.get(matrix), set()))
        try:
            return _evaluate(formula, converted, allows_minus_infinity)
        finally:
            checked_matrix.reset(token)

    return checked_formula


def find_parameter(formula: Callable[..., Any], declared_type: Any) -> str:
    """Return the name of the first parameter with this declared type, or "" if there is none."""
    parameters = inspect.signature(formula).parameters.values()
    return next((item.name for item in parameters if item.annotation == declared_type), "")


def _get_converter(formula: Callable[..., Any], parameter: inspect.Parameter) -> Converter:
    declared = parameter.annotation
    if parameter.default is None and type(None) in get_args(declared):
        declared = get_args(declared)[0]
    for metadata in getattr(declared, "__metadata__", ()):
        if isinstance(metadata, Converter):
            return metadata
    raise TypeError(
        f"Parameter {parameter.name} of {formula.__name__} needs a type from _validation.types."
    )


def _require_same_codings(training: tuple[Data, Array], new: tuple[Data, Array]) -> None:
    """Compare X and X_new, each as given and as converted, if both are labelled."""
    if (columns := get_column_names(training[0])) and not isinstance(new[0], np.ndarray | list):
        require_consistent_codings(
            *(Predictors(table, columns, get_codings(given)) for given, table in (training, new))
        )


def _evaluate(
    formula: Callable[..., Result], arguments: dict[str, Any], allows_minus_infinity: bool
) -> Result:
    try:
        with np.errstate(all="ignore"):
            result = formula(**arguments)
        if _is_valid_result(result, allows_minus_infinity):
            return result
    except np.linalg.LinAlgError:
        raise RankDeficientError(
            f"{formula.__name__} met a matrix that is singular, at least after rounding "
            "(lesson 13). ll.ols, ll.ridge and ll.logistic can solve it or say why not."
        ) from None
    except (ZeroDivisionError, OverflowError):
        pass  # Python's own floats raise these where NumPy's return inf
    raise NonFiniteError(
        f"{formula.__name__} has no finite value for these arguments. Look for a constant column, "
        "a probability of 0 or 1, or values that need other units (lesson 13)."
    )


def _is_valid_result(result: Any, allows_minus_infinity: bool) -> bool:
    if isinstance(result, tuple):
        return all(_is_valid_result(part, allows_minus_infinity) for part in result)
    if not isinstance(result, float | np.ndarray):
        return True  # a record, such as a Descent, which reports its own status
    return bool(np.all(result < math.inf if allows_minus_infinity else np.isfinite(result)))


def _require_matching_axes(
    given: dict[str, Data], converted: dict[str, Any], converters: dict[str, Converter]
) -> None:
    lengths: dict[str | None, dict[str, int]] = defaultdict(dict)
    indexes: dict[str | None, dict[str, Any]] = defaultdict(dict)
    for name, value in converted.items():
        if (axes := converters[name].axes) and value.ndim:
            for axis, length in zip(axes, value.shape[-len(axes) :], strict=True):
                lengths[axis][name] = length
            if type(given[name]) is not np.ndarray:
                for axis, index in zip(axes, _get_indexes(given[name], name, axes), strict=True):
                    indexes[axis][name] = index
    if len(lengths[ROW]) > 1:
        require_same_length(**lengths[ROW])
    if len(set(lengths[COLUMN].values())) > 1:
        actual = ", ".join(f"{name} has {length}" for name, length in lengths[COLUMN].items())
        raise ValueError(
            f"Each of these needs one entry for each coefficient, but {actual}. "
            "ll.design_matrix adds the column of ones for the intercept (lesson 6)."
        )
    if len(lengths[ENTRY]) > 1:
        _require_no_outer_product({name: converted[name].shape for name in lengths[ENTRY]})
    require_same_index(indexes[ROW], ROW)
    require_same_index(indexes[ENTRY], ENTRY)
    require_same_index(_drop_default_indexes(indexes[COLUMN]), COLUMN)


def _get_indexes(values: Data, name: str, axes: tuple[str | None, ...]) -> list[Any]:
    """Return the labels of an argument along each of its declared axes, or None for no labels."""
    if len(axes) == 1:
        return [get_last_axis_index(values, name) if axes[0] == ENTRY else get_row_index(values)]
    if isinstance(values, Mapping):
        import pandas as pd

        return [get_row_index(values), pd.Index(list(values))]
    if is_pandas(values) and values.ndim == 1:
        import pandas as pd

        column_index = None if values.name is None else pd.Index([values.name])
        is_row = axes[0] is None and (len(values) > 1 or isinstance(values.index[0], str))
        return [None, values.index] if is_row else [values.index, column_index]
    return [get_row_index(values), get_last_axis_index(values, name)]


def _drop_default_indexes(indexes: dict[str, Any]) -> dict[str, Any]:
    """Beside column names, the index 0, 1, 2, ... that pandas gives by default is no label."""
    labelled = {name: index for name, index in indexes.items() if index is not None}
    if all(index.dtype.kind == "i" for index in labelled.values()):
        return labelled
    return {name: index for name, index in labelled.items() if list(index) != [*range(len(index))]}


def _require_no_outer_product(shapes: dict[str, tuple[int, ...]]) -> None:
    if np.broadcast_shapes(*shapes.values()) not in shapes.values():
        actual = " and ".join(f"{name} has shape {shape}" for name, shape in shapes.items())
        raise ValueError(f"These must pair up entry by entry, but {actual}.")
