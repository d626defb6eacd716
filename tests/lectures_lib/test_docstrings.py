"""Every public function documents its parameters and its result, with a complete example."""

import doctest
import inspect
import re

import matplotlib.pyplot as plt
import pytest

import lectures_lib as ll
from lectures_lib import checks, classification, datasets, explore, generative, plotting, regression

plt.switch_backend("agg")

FIT_CLASSES = [
    regression.LeastSquaresFit,
    regression.RidgeFit,
    classification.LogisticFit,
    generative.GaussianClasses,
]


def list_functions(namespace, prefix="lectures_lib"):
    members = inspect.getmembers(namespace, inspect.isfunction)
    return {f for name, f in members if name[0] != "_" and f.__module__.startswith(prefix)}


MATHEMATICS = set().union(*map(list_functions, [ll, ll.textbook, *FIT_CLASSES]))
TOOLS = set().union(*(list_functions(m, m.__name__) for m in (checks, datasets, explore, plotting)))


@pytest.mark.parametrize(
    "function",
    sorted(MATHEMATICS | TOOLS, key=lambda f: f.__qualname__),
    ids=lambda f: f.__qualname__,
)
def test_docstring_is_complete(function):
    docstring, signature = inspect.getdoc(function), inspect.signature(function)
    _, *parts = re.split(r"^(\w+)\n-+\n", docstring, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    documented = re.findall(r"^\*?(\w+) : ", sections.get("Parameters", ""), re.MULTILINE)
    assert documented == [name for name in signature.parameters if name != "self"]
    assert ("Returns" in sections) == (signature.return_annotation is not None)
    if function in MATHEMATICS:
        assert "Raises" in sections and "lesson" in sections["Notes"]
    # With no globals, so that the example must import all that it uses.
    example = doctest.DocTestParser().get_doctest(sections["Examples"], {}, "example", None, 0)
    with plt.rc_context():
        failed_count, attempted_count = doctest.DocTestRunner(verbose=False).run(example)
    assert failed_count == 0 < attempted_count
