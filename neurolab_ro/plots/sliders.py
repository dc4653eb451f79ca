"""Show a figure with sliders for its settings in a notebook, and as a still figure everywhere else."""

import base64
import html
import io
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from numbers import Real
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from neurolab_ro.plots.display import show, to_png
from neurolab_ro.utils.errors import InputError, NeurolabError
from neurolab_ro.utils.notebooks import in_notebook

Draw = Callable[..., Figure]
"""This is a function that takes each setting by its name, and returns a figure."""

WORKING = "<em>Working…</em>"

SLIDER_WIDTH = "32em"
LABEL_WIDTH = "8em"
"""The usual slider is shorter, and cuts off a name such as sampling_rate."""

TEXT_STYLE = "margin: 0.5em 0; line-height: 1.3; font-size: 13px; white-space: pre-wrap"
"""With this style, the printed text looks like that of any other cell."""


def slider(draw: Draw, name: str, /, *, start: Any = None, **settings: Iterable[Any]) -> None:
    """Show the figure that `draw` returns, with a slider for each of its settings.

        slider(draw_descent, "descent", rate=[0.01, 0.1, 1], start=0.1)
        slider(draw_valley, "valley", rate=[0.5, 1], momentum=[0, 0.5, 0.9], start=(1, 0.5))

    Each keyword names an argument of `draw`, and lists its values. A slider begins at `start`, which joins
    the values if it is not among them, or else at the first value.

    In a notebook, releasing a slider calls `draw` again, and shows its figure and whatever it prints. An
    error is shown as a message. Where widgets cannot be shown, the starting figure and its text appear alone.
    In a script, this is the same as `show` of the starting figure, under this `name`.
    """
    choices = _list_choices(settings)
    starting_values = _starting_values(choices, start)
    if in_notebook():
        _show_with_sliders(draw, name, choices, starting_values)
    else:
        show(_draw_figure(draw, starting_values), name)


def _list_choices(settings: dict[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """Return the values of each setting as a list, which is not empty."""
    if not settings:
        raise InputError("A slider needs a setting and its values, such as rate=[0.01, 0.1, 1].")
    choices = {}
    for setting, values in settings.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(
                f"{setting} is {values!r}, but its slider needs a list of values to choose from."
            )
        choices[setting] = list(values)
        if not choices[setting]:
            raise InputError(f"The list for {setting} is empty. Give the values that its slider can take.")
    return choices


def _starting_values(choices: dict[str, list[Any]], start: Any) -> dict[str, Any]:
    """Return the value at which each slider begins."""
    if start is None:
        return {setting: values[0] for setting, values in choices.items()}
    if len(choices) == 1:
        return dict.fromkeys(choices, start)
    if not isinstance(start, tuple | list) or len(start) != len(choices):
        names = ", ".join(choices)
        raise InputError(f"start is {start!r}, but each slider needs a value. Give start=({names}).")
    return dict(zip(choices, start, strict=True))


def _draw_figure(draw: Draw, values: dict[str, Any]) -> Figure:
    """Call `draw` with these values of the settings, and return its figure."""
    figure = draw(**values)
    if not isinstance(figure, Figure):
        kind = type(figure).__name__
        raise InputError(f"A slider's function must end with `return figure`, but it returned a {kind}.")
    return figure


def _show_with_sliders(
    draw: Draw, name: str, choices: dict[str, list[Any]], starting_values: dict[str, Any]
) -> None:
    """Display the sliders, and under them the starting figure, which gives way at the first move.

    That figure is an ordinary output, so it is kept in a saved notebook and on the site, as no widget is.
    """
    import ipywidgets
    from IPython.display import DisplayHandle, display

    sliders = {}
    for setting, values in choices.items():
        sliders[setting] = _new_slider(setting, values, starting_values[setting])
    status = ipywidgets.HTML()
    result = ipywidgets.HTML()
    still = DisplayHandle()

    def redraw(_change: object) -> None:
        status.value = WORKING
        try:
            values = {setting: widget.value for setting, widget in sliders.items()}
            result.value = _render(draw, name, values)["text/html"]
            still.update({"text/html": "<span></span>"}, raw=True)
        finally:  # The reader may interrupt the kernel.
            status.value = ""

    for widget in sliders.values():
        widget.observe(redraw, names="index")
    controls = ipywidgets.HBox([ipywidgets.VBox(list(sliders.values())), status])
    panel = ipywidgets.VBox([controls, result])._repr_mimebundle_()
    panel["text/plain"] = f"(A running notebook has a slider here for {' and '.join(sliders)}.)"
    starting_output = _render(draw, name, starting_values)
    display(panel, raw=True)
    still.display(starting_output, raw=True)


def _new_slider(setting: str, values: list[Any], start: Any) -> Any:
    """Return a widget that chooses among the values, and reports a choice only when it is released."""
    import ipywidgets

    if start not in values:
        values = [*values, start]
        if all(isinstance(value, Real) for value in values):
            values.sort()
    return ipywidgets.SelectionSlider(
        options=[(_label(value), value) for value in values],
        index=values.index(start),
        description=setting,
        continuous_update=False,
        layout={"width": SLIDER_WIDTH},
        style={"description_width": LABEL_WIDTH},
    )


def _label(value: Any) -> str:
    """Return a value as it is written beside its slider, without the digits that come from rounding."""
    return f"{value:g}" if isinstance(value, float) else str(value)


def _render(draw: Draw, name: str, values: dict[str, Any]) -> dict[str, str]:
    """Return what `draw` prints and draws, in the formats that a notebook's viewer can choose from."""
    printed = io.StringIO()
    with redirect_stdout(printed):
        image = _image_or_message(draw, values)
    text = printed.getvalue().strip("\n")
    formats = {"text/plain": text, "text/html": ""}
    if text:
        formats["text/html"] += f'<pre style="{TEXT_STYLE}">{html.escape(text)}</pre>'
    if image is not None:
        formats["image/png"] = image
        source = f"data:image/png;base64,{image}"
        formats["text/html"] += f'<img src="{source}" alt="{html.escape(name)}" style="max-width: 100%">'
    return formats


def _image_or_message(draw: Draw, values: dict[str, Any]) -> str | None:
    """Return the figure as a PNG image in base 64. If it cannot be drawn, print why and return None."""
    open_before = set(plt.get_fignums())
    try:
        image = to_png(_draw_figure(draw, values))
        return base64.b64encode(image).decode("ascii")
    except NeurolabError as error:
        print(error)
    except Exception as error:  # A mistake in the reader's own function must not stop the slider either.
        print(f"{type(error).__name__}: {error}")
    finally:
        for number in set(plt.get_fignums()) - open_before:
            plt.close(number)  # An unfinished figure would appear under the next cell that is run.
    return None
