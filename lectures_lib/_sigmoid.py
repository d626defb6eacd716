"""The sigmoid. `textbook` exports it, and it is defined here because the solver needs it too."""

import numpy as np

from ._typing import Array
from ._validation.decorators import checked
from ._validation.types import Values


@checked
def sigmoid(z: Values) -> Array:
    """Return 1 / (1 + exp(-z)).

    Parameters
    ----------
    z : float or array_like
        The log-odds.

    Returns
    -------
    float or ndarray
        The probabilities, in the shape of z. Overflow gives 0, with no warning.

    Raises
    ------
    ValueError
        If an argument is not finite or is out of range.

    Notes
    -----
    See lesson 14.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> print(ll.textbook.sigmoid([-1000, 0, 1000]).round(4))
    [0.  0.5 1. ]
    """
    return 1 / (1 + np.exp(-z))
