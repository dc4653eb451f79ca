"""Write one self-contained web page about a fitted forecaster and its forecast."""

from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.figure import Figure

from neurolab_ro.forecast import summary
from neurolab_ro.forecast.components import split_forecast
from neurolab_ro.plots.correlations import residual_correlations
from neurolab_ro.plots.figures import off_screen, panels
from neurolab_ro.plots.forecast_components import forecast_components
from neurolab_ro.plots.forecasts import error_growth, forecast_fan, held_out_run
from neurolab_ro.plots.narx_diagram import architecture
from neurolab_ro.plots.part_errors import error_histogram, regression_by_part
from neurolab_ro.plots.responses import response
from neurolab_ro.plots.training import training_curves
from neurolab_ro.plots.web_pages import render_page, to_data_url

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast, Forecaster

MAX_TABLE_ROWS = 100
"""The page's table lists no more steps of the forecast than this."""

DIAGRAM_SIZE = (7, 4.8)

LAYOUT_PADDING = 0.6
"""The margin around each panel is this many times the size of the font."""


@off_screen()
def report(model: "Forecaster", forecast: "Forecast", source: str = "") -> str:
    """Return the HTML of a page with a model's forecast, its summary and every figure.

    `source` says where the series came from, and is printed under the title.
    """
    output_names = model.record_.outputs.labels("y")
    history = model.history_
    training_image = None if history is None else _to_image(training_curves(history))
    output_images = [_images_of_output(model, forecast, output) for output in range(len(output_names))]
    # The first sentence of the conclusion is the verdict, which has its own place on the page.
    cautions = [*summary.conclusion(model)[1:], *forecast.notes]

    return render_page(
        "report.html.jinja",
        output_names=output_names,
        source=source,
        verdict=model.verdict_,
        cautions=cautions,
        outliers=summary.outliers(model),
        level=forecast.level,
        steps=len(forecast),
        table=forecast.to_frame().head(MAX_TABLE_ROWS),
        sections=model.summary().sections,
        output_images=output_images,
        diagram_image=_to_image(_open_and_closed_loop(model)),
        training_image=training_image,
        model=repr(model),
    )


def _images_of_output(model: "Forecaster", forecast: "Forecast", output: int) -> dict[str, str]:
    """Return the images of one column of y, under the names by which the template asks for them."""
    verdict = model.verdict_
    errors_by_method = {method: errors[:, output] for method, errors in verdict.by_horizon.items()}
    error_table = pd.DataFrame(errors_by_method)
    error_table.index += 1  # The steps count from 1. Gaps in the test rows may leave the last ones unscored.
    images = {
        "forecast": _to_image(forecast_fan(forecast, output=output)),
        "run": _to_image(held_out_run(model, output)),
        "growth": _to_image(error_growth(error_table)),
        "response": _to_image(response(model, output)),
        "correlations": _to_image(residual_correlations(model, output)),
    }
    if forecast.inputs is not None:
        components = split_forecast(model, forecast.inputs, output)
        if components.table.shape[1] > 1:  # A forecast with only a trend has nothing to split.
            images["components"] = _to_image(forecast_components(components))
    if verdict.predictions is not None:
        images["regression"] = _to_image(regression_by_part(model, output))
        images["histogram"] = _to_image(error_histogram(model, output))
    return images


def _to_image(figure: Figure) -> str:
    """Return a figure as an image for the page. It must be a plain grid of panels, with no colour bar."""
    # The tight layout measures the labels once, and the constrained layout twice. Such a grid needs no more.
    figure.set_layout_engine("tight", pad=LAYOUT_PADDING)
    return to_data_url(figure)


def _open_and_closed_loop(model: "Forecaster") -> Figure:
    figure, (open_loop_ax, closed_loop_ax) = panels(2, size=DIAGRAM_SIZE)
    architecture(model, ax=open_loop_ax)
    architecture(model, closed=True, ax=closed_loop_ax)
    return figure
