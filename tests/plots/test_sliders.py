"""A slider is a still figure in a script, and a widget in a notebook."""

import base64
from pathlib import Path

import ipywidgets
import matplotlib.pyplot as plt
import pytest

import neurolab_ro as nl
from neurolab_ro.plots import sliders
from neurolab_ro.plots.display import to_png


def draw(rate, size=1):
    print(f"<rate {rate}, size {size}>")
    figure = plt.figure(figsize=(size, 1), facecolor=str(rate / 10))
    if rate == 9:
        raise nl.DivergenceError("The rate is too high.")
    if rate == 8:
        raise KeyError("my own mistake")
    return figure


def image_of(rate, size=1):
    return base64.b64encode(to_png(draw(rate, size))).decode()


class Notebook:
    """Stands in for the kernel's display, and keeps what was displayed and the widgets that were made."""

    def __init__(self):
        self.outputs = []
        self.widgets = []

    def display(self, formats, *, update=False, **options):
        if update:
            self.outputs[-1] = formats
        else:
            self.outputs.append(formats)

    def all(self, kind):
        return [widget for widget in self.widgets if isinstance(widget, kind)]


@pytest.fixture
def notebook(monkeypatch):
    notebook = Notebook()
    monkeypatch.setattr(sliders, "in_notebook", lambda: True)
    monkeypatch.setattr("IPython.display.display", notebook.display)
    monkeypatch.setattr("IPython.core.display_functions.display", notebook.display)
    monkeypatch.setattr(ipywidgets.Widget, "_widget_construction_callback", notebook.widgets.append)
    return notebook


@pytest.mark.parametrize(("options", "rate"), [({}, 1), ({"start": 2}, 2), ({"start": 0}, 0)])
def test_a_script_saves_the_starting_figure(options, rate, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    nl.plots.slider(draw, "mine", rate=[1, 2], **options)
    path = Path("figures", "mine.png")
    assert capsys.readouterr().out == f"<rate {rate}, size 1>\nSaved the figure as {path}\n"
    assert path.read_bytes() == to_png(draw(rate))


def test_a_script_imports_no_widgets(python, tmp_path):
    script = f"""
import os, sys, matplotlib.pyplot as plt, neurolab_ro as nl
os.chdir({str(tmp_path)!r})
plt.switch_backend("agg")
nl.plots.slider(lambda rate: plt.figure(), "mine", rate=[1])
print({{"ipywidgets", "IPython"}} & set(sys.modules))
"""
    assert python(script).splitlines()[-1] == "set()"


def test_a_notebook_keeps_a_still_figure_until_a_slider_moves(notebook):
    nl.plots.slider(draw, "mine", rate=[1, 3], size=range(1, 3), start=(2, 1))
    panel, still = notebook.outputs
    assert "application/vnd.jupyter.widget-view+json" in panel
    assert still["image/png"] == image_of(2)
    assert "&lt;rate 2, size 1&gt;" in still["text/html"]

    rate, size = notebook.all(ipywidgets.SelectionSlider)
    assert [value for _, value in rate.options] == [1, 2, 3]
    assert not rate.continuous_update
    status, result = notebook.all(ipywidgets.HTML)
    said = []
    status.observe(lambda change: said.append(change.new), names="value")
    rate.value = 3
    size.value = 2
    assert said == [sliders.WORKING, ""] * 2
    assert "&lt;rate 3, size 2&gt;" in result.value
    assert image_of(3, 2) in result.value
    assert "<img" not in notebook.outputs[-1]["text/html"]


@pytest.mark.parametrize(("rate", "message"), [(9, "\nThe rate is too high."), (8, "\nKeyError: ")])
def test_an_error_is_a_message_and_the_slider_goes_on(notebook, rate, message):
    open_figures = plt.get_fignums()
    nl.plots.slider(draw, "mine", rate=[1, 2, 8, 9])
    (widget,) = notebook.all(ipywidgets.SelectionSlider)
    _, result = notebook.all(ipywidgets.HTML)
    widget.index = widget.options.index((str(rate), rate))
    assert message in result.value
    assert "<img" not in result.value
    assert plt.get_fignums() == open_figures
    widget.index = 1
    assert image_of(2) in result.value


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (draw, {}, "needs a setting"),
        (draw, {"rate": 0.1}, "needs a list"),
        (draw, {"rate": []}, "is empty"),
        (draw, {"rate": [1], "size": [1], "start": 1}, r"start=\(rate, size\)"),
        (lambda rate: None, {"rate": [1]}, "return figure"),
    ],
)
def test_a_mistake_in_the_call_is_named(function, options, message):
    with pytest.raises(nl.InputError, match=message):
        nl.plots.slider(function, "mine", **options)
