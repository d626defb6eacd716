"""Count the correct digits on NIST's Statistical Reference Datasets, beside two peers.

python -m benchmarks.accuracy DIR

DIR holds the eleven linear regression files, and the univariate ones in DIR/univariate.
"""

import re
import sys
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import lectures_lib as ll

REGRESSIONS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
REGRESSIONS += [f"Wampler{number}" for number in range(1, 6)]
HEADER_LINES = 60
# Repeating the rows leaves the coefficients unchanged, and tests the solver's route for long data.
LONG_ROW_COUNT = 100_000

# Minimum digits in the coefficients, their standard errors, and the coefficients with the rows
# repeated. Rounding Filip's powers to doubles leaves under 8 digits, whatever the solver.
REGRESSION_TARGETS = dict.fromkeys(REGRESSIONS, (12, 9, 12)) | {"Filip": (7, 6, 7)}
# Minimum digits in (the mean, the standard deviation). Reading 10000000.1 as a double already
# changes its distance from the mean in the ninth digit.
UNIVARIATE_TARGETS = {
    "Mavro": (14, 12),
    "Michelso": (14, 12),
    "NumAcc1": (14, 14),
    "NumAcc2": (14, 14),
    "NumAcc3": (14, 9),
    "NumAcc4": (14, 8),
}


def count_correct_digits(value: Any, certified: Any) -> float:
    """NIST's log relative error in the worst entry, from 0 to 15. Absolute where the truth is 0."""
    error = np.max(np.abs(value - certified) / np.where(certified == 0, 1, np.abs(certified)))
    return float(np.clip(-np.log10(max(error, 1e-15)), 0, 15)) + 0.0 if np.isfinite(error) else 0.0


def read_dataset(path: Path) -> tuple[str, np.ndarray]:
    lines = path.read_text(encoding="ascii").splitlines()
    return "\n".join(lines[:HEADER_LINES]), np.loadtxt(lines[HEADER_LINES:])


def measure_regression(path: Path) -> list[float]:
    """Return the digits for each column of the regression table."""
    import statsmodels.api as sm

    header, data = read_dataset(path)
    terms, coef, se = np.array(re.findall(r"^ +B(\d+) +(\S+) +(\S+)", header, re.M), float).T
    intercept = bool(terms[0] == 0)
    y, X = data[:, 0], data[:, 1:]
    if X.shape[1] == 1:
        X = ll.polynomial(X, int(terms[-1]))
    fit = ll.ols(X, y, intercept=intercept)
    design = ll.design_matrix(X) if intercept else X
    with warnings.catch_warnings(action="ignore"):
        peers = np.linalg.lstsq(design, y, rcond=None)[0], sm.OLS(y, design).fit().params
    our_digits = count_correct_digits(fit.coef, coef), count_correct_digits(fit.se, se)
    copies = LONG_ROW_COUNT // len(y)
    long_fit = ll.ols(np.tile(X, (copies, 1)), np.tile(y, copies), intercept=intercept)
    return [
        *our_digits,
        count_correct_digits(long_fit.coef, coef),
        *(count_correct_digits(peer, coef) for peer in peers),
    ]


def measure_univariate(path: Path) -> list[float]:
    header, x = read_dataset(path)
    mean, sd = (np.float64(re.search(rf" {name}: +(\S+)", header)[1]) for name in ("ybar", "s"))
    return [
        count_correct_digits(ll.gaussian_mle(x)[0], mean),
        count_correct_digits(np.sqrt(ll.sample_variance(x)), sd),
    ]


def print_table(
    headings: list[str],
    targets: Mapping[str, tuple[int, ...]],
    measure: Callable[[Path], list[float]],
    directory: Path,
) -> list[str]:
    """Print a Markdown table, and return the names of the sets that miss a target."""
    print(f"| {' | '.join(headings)} |\n|:--|{'--:|' * (len(headings) - 1)}")
    missed = []
    for name, minimums in targets.items():
        digits = measure(directory / f"{name}.dat")
        print(f"| {name} | {' | '.join(f'{count:.1f}' for count in digits)} |")
        if any(count < target for count, target in zip(digits, minimums, strict=False)):
            missed.append(name)
    print()
    return missed


def main(directory: Path) -> None:
    files = [directory / f"{name}.dat" for name in REGRESSIONS]
    files += [directory / "univariate" / f"{name}.dat" for name in UNIVARIATE_TARGETS]
    if missing := [str(file) for file in files if not file.is_file()]:
        sys.exit(f"{len(missing)} of NIST's files are missing, such as {missing[0]}.\n\n{__doc__}")
    headings = [
        "Data set",
        "`ols`",
        "its standard errors",
        "rows repeated",
        "NumPy `lstsq`",
        "statsmodels",
    ]
    missed = print_table(headings, REGRESSION_TARGETS, measure_regression, directory)
    headings = ["Data set", "Mean", "Standard deviation"]
    missed += print_table(
        headings, UNIVARIATE_TARGETS, measure_univariate, directory / "univariate"
    )
    if missed:
        sys.exit(f"Too few correct digits on {', '.join(missed)}.")
    print("Every target is met.")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
