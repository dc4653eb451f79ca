"""One self-contained page about a fitted forecaster and its forecast."""

import base64
import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from neurolab_ro import __version__
from neurolab_ro.forecast import summary
from neurolab_ro.plots import forecasts
from neurolab_ro.plots.display import panels
from neurolab_ro.plots.narx_diagram import architecture
from neurolab_ro.plots.training import training_curves

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast, Forecaster

MOST_ROWS = 100


def report(model: "Forecaster", forecast: "Forecast", source: str = "") -> str:
    """The HTML of a page with the forecast, the summary and every figure. `source` says where y came from."""
    from jinja2 import Environment

    verdict, names = model.verdict_, model.record_.outputs.labels("y")

    def figures(k: int) -> dict[str, str]:
        errors = pd.DataFrame(
            {name: e[:, k] for name, e in verdict.by_horizon.items()}, range(1, verdict.steps + 1)
        )
        return {
            "forecast": _embedded(forecasts.forecast_fan(forecast, output=k)),
            "run": _embedded(forecasts.held_out_run(model, k)),
            "growth": _embedded(forecasts.error_growth(errors)),
            "response": _embedded(forecasts.response(model, k)),
            "correlations": _embedded(forecasts.residual_correlations(model, k)),
        }

    diagram, (above, below) = panels(2, size=(7, 4.8))
    architecture(model, ax=above)
    architecture(model, closed=True, ax=below)
    history = model.leader_.history
    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True)
        .from_string(template)
        .render(
            names=names,
            source=source,
            verdict=verdict,
            cautions=[*summary.conclusion(model)[1:], *forecast.notes],
            outliers=summary.outliers(model),
            level=forecast.level,
            steps=len(forecast),
            table=forecast.to_frame().head(MOST_ROWS),
            sections=model.summary().sections,
            outputs=[figures(k) for k in range(len(names))],
            diagram=_embedded(diagram),
            history=history,
            curves=history and _embedded(training_curves(history)),
            model=repr(model),
            version=__version__,
        )
    )


def _embedded(figure: Figure) -> str:
    """A figure as the address of an SVG image. Its text stays text, which the browser's fonts draw."""
    text = io.BytesIO()
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(text, format="svg", metadata={"Date": None})
    plt.close(figure)
    return "data:image/svg+xml;base64," + base64.b64encode(text.getvalue()).decode()
