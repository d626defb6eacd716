"""Each check must be able to fail."""

import numpy as np
import pandas as pd
import pytest

from lectures_lib.checks import CheckFailed, check_close, check_simulation, check_that


@pytest.mark.parametrize(
    "check",
    [
        lambda: check_that("claim", np.array([True, False])),
        lambda: check_close("claim", 1.05, 1),
        lambda: check_close("claim", np.nan, 1),
        lambda: check_close("claim", 1, np.inf),
        lambda: check_close("claim", [], []),
        lambda: check_close("claim", pd.Series({"a": 1, "b": 2}), pd.Series({"b": 1, "a": 2})),
        lambda: check_close("claim", np.ones((2, 1)), np.ones(2)),
        lambda: check_simulation("claim", 1.05, 1, standard_error=0.01),
        lambda: check_simulation("claim", 1.05, 1, standard_error=np.inf),
    ],
)
def test_a_check_raises_check_failed(check):
    with pytest.raises(CheckFailed, match="claim"):
        check()


def test_durations_are_not_compared_without_their_units():
    with pytest.raises(ValueError, match="durations"):
        check_close("claim", np.timedelta64(1, "D"), np.timedelta64(1, "s"))
