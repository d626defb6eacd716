"""Select the modules that the fork server imports once for all students."""

import re

IMPORT_PATTERN = re.compile(
    r"^ *(?:import +([\w.]+)|from +([\w.]+) +import +([\w, ]*))", re.MULTILINE
)
# Students' code influences the selection, so it is limited to public modules of these packages.
PACKAGES = {"lectures_lib", "matplotlib", "numpy", "pandas", "scipy", "sklearn", "statsmodels"}
PACKAGES |= {"seaborn", "sympy"}


def find_preloadable_modules(code: str) -> frozenset[str]:
    """Return the imported names that may be modules. `from a import b` gives a and a.b."""
    names = set()
    for module, package, members in IMPORT_PATTERN.findall(code)[:100]:
        names.add(module or package)
        names |= {f"{package}.{name}" for name in re.findall(r"(?:^|,) *(\w+)", members)[:20]}
    return frozenset(
        name
        for name in names
        if name.partition(".")[0] in PACKAGES and "._" not in name and "test" not in name
    )
