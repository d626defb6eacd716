"""What the fits of `ols`, `ridge` and `logistic` have in common."""

from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from .._typing import Array, Data
from .._validation.arrays import is_finite
from .._validation.predictors import read_new_rows
from ..design import Design
from ..errors import NonFiniteError
from ..precision import column_norms
from ..solver import Factor
from .tables import Tabulated


class Fit(Tabulated):
    """A model that depends on the predictors through one linear function of them."""

    _factor: Factor

    def __init__(self, Z: Design, coef: Array, b: Array, penalty: float) -> None:
        self.coef, self.n, self.penalty = coef, Z.n, penalty
        self._Z, self._b = Z, b

    @property
    def names(self) -> list[str]:
        """The name of each coefficient."""
        return self._Z.names

    @cached_property
    def _root(self) -> Array:
        """A matrix whose product with its own transpose is (XᵀWX + αD)⁻¹."""
        return self._Z.uncentre(self._factor.R_inverse)

    @property
    def _unit_se(self) -> Array:
        """The square roots of the diagonal of (XᵀWX + αD)⁻¹."""
        return column_norms(self._root.T)

    def _read_new_design(self, X: Data) -> Design:
        return self._Z.replace_rows(read_new_rows(X, self._Z.predictors))

    def _evaluate_linear(self, Z: Design, level: float = 0.0) -> Array:
        """Return level + Z @ b for new rows, unless it overflows."""
        with np.errstate(all="ignore"):
            values = level + Z.matvec(self._b)
        if not is_finite(values):
            raise NonFiniteError(
                f"The prediction for row {np.isfinite(values).argmin()} of X is too large for "
                "double precision. Check its units."
            )
        return values

    def _require_unchanged(self, actual: Array, expected: Array) -> None:
        """A fit keeps no copy of a large X, so a lazy result must check that X is the same."""
        if not np.abs(actual - expected).max() <= 1e-9 * np.abs(expected).max():
            raise ValueError("X has been changed since the model was fitted. Fit it again.")

    def _zero_negligible_coef(self, scale: float) -> Array:
        """Return `coef`, with 0 where a term is only rounding error beside `scale`."""
        effect = np.abs(self.coef) * column_norms(np.linalg.inv(self._factor.R_inverse))
        return np.where(effect < 1e-13 * scale, 0, self.coef)


class Penalised:
    """Explains why a penalised fit has none of the usual tests."""

    def _raise_missing_attribute(self, name: str) -> NoReturn:
        if name in ("se", "cov", "t", "z", "p_values", "conf_int"):
            raise AttributeError(
                f"A penalised fit has no {name}: the penalty biases the coefficients, so the "
                "usual tests and intervals do not hold. See posterior_sd (lesson 12)."
            )
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    if not TYPE_CHECKING:
        __getattr__ = _raise_missing_attribute
