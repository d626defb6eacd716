"""Type aliases that every layer of the library shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.intp]
# An array, a list, a pandas object or a dictionary of columns.
Data: TypeAlias = Any
Seed: TypeAlias = int | np.random.Generator
