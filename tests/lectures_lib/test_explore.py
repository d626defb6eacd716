"""The slider as it behaves in Jupyter."""

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest

from lectures_lib.explore import explore

plt.switch_backend("agg")


@pytest.fixture
def widgets(monkeypatch):
    made, box = [], ipywidgets.VBox
    monkeypatch.setattr(ipywidgets, "VBox", lambda parts: made.extend(parts) or box(parts))
    return made


def test_slider_redraws_with_the_variables_that_its_cell_saw(widgets):
    seen = []
    notebook = {"plt": plt, "seen": seen, "x": 1, "rng": np.random.default_rng(0)}
    exec("def draw(k): seen.append(k * x); rng.random(); plt.plot([0, k * x])", notebook)
    explore(notebook["draw"], [1, 2, 3], label="k", alt="A line.", start=2)
    slider, image = widgets
    before, notebook["x"] = image.value, 100

    slider.index = 2
    assert (seen[0], seen[-1]) == (2, 3)
    assert image.value != before
    assert 'alt="A line. k: 3."' in image.value
    assert notebook["rng"].random() == np.random.default_rng(0).random()
    assert plt.get_fignums() == []


@pytest.mark.parametrize(
    ("draw", "values", "start", "cause"),
    [
        (plt.plot, [1], None, "two or more"),
        (plt.plot, [1, 2], 3, "not one of"),
        (abs, [1, 2], None, "no figure"),
    ],
)
def test_a_mistake_is_named(draw, values, start, cause):
    with pytest.raises(ValueError, match=cause):
        explore(draw, values, label="k", alt="A line.", start=start)
