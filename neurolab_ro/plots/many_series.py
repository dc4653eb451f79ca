"""Draw the forecasts of many series, and write one self-contained web page about them all."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from neurolab_ro.plots.figures import escape_label, panels, use_integer_ticks
from neurolab_ro.plots.forecasts import forecast_fan
from neurolab_ro.plots.sparklines import HEIGHT, WIDTH, Sparkline, sparkline
from neurolab_ro.plots.style import BLUE, NEAR_BLACK, RED
from neurolab_ro.plots.web_pages import render_page, to_data_url
from neurolab_ro.utils.errors import InputError

if TYPE_CHECKING:
    from neurolab_ro.forecast import ManyForecasts

DEFAULT_PANELS = 12
MAX_PANELS = 60
GRID_COLUMNS = 3
"""A dozen panels fit on a screen. Five times as many take seconds to draw, and more could not be read."""
MAX_TITLE_LENGTH = 36
"""A longer name would run into the next panel."""

MAX_LISTED_SERIES = 2000
"""The page lists at most this many forecasts and as many failures, which keeps it near two megabytes."""
MIN_SERIES_FOR_HISTOGRAM = 10
"""The errors of fewer series are read more easily from the table."""
MAX_DRAWN_RATIO = 2.0
RATIO_BINS = 20
"""The histogram's bins are a tenth wide, and the last also holds every larger ratio."""
HISTOGRAM_SIZE = (7, 2.6)


class _ListedSeries(NamedTuple):
    """One row of the page's table."""

    label: str
    picture: Sparkline
    figures: dict[str, Any]
    """This is the series' row of the summary, with None at each gap."""


def forecast_grid(many: "ManyForecasts", names: Sequence[Any] | None = None) -> Figure:
    """Draw the forecasts of the named series, or of the first twelve, each in its own panel."""
    names = list(many)[:DEFAULT_PANELS] if names is None else _check_names(many, names)
    if not 1 <= len(names) <= MAX_PANELS:
        raise InputError(f"Name from 1 to {MAX_PANELS} series to draw. The report shows them all.")
    columns = min(len(names), GRID_COLUMNS)
    figure, axes = panels(math.ceil(len(names) / columns), columns, squeeze=False)
    for name, ax in zip(names, axes.flat, strict=False):
        forecast_fan(many[name], ax=ax)
        ax.get_legend().remove()
        ax.set(title=escape_label(_shorten(many.label(name))), xlabel="", ylabel="")
        ax.tick_params(labelsize="small")
    for ax in axes.flat[len(names) :]:
        ax.remove()
    handles, labels = axes[0, 0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper left", ncols=len(labels), frameon=False)
    if len(names) < len(many):
        figure.supxlabel(f"{len(names)} of {len(many):,} series", fontsize="medium")
    return figure


def _check_names(many: "ManyForecasts", names: Any) -> list[Any]:
    """Return the names as a list, even if there is only one. Refuse a name that has no forecast."""
    is_one_name = not pd.api.types.is_list_like(names) or (isinstance(names, tuple) and names in many.names)
    listed = [names] if is_one_name else list(names)
    for name in listed:
        if name not in many:
            reason = many.failures.get(name, "No series has that name.")
            raise InputError(f"There is no forecast of {name!r}. {reason}")
    return listed


def _shorten(text: str) -> str:
    return text if len(text) <= MAX_TITLE_LENGTH else f"{text[: MAX_TITLE_LENGTH - 1]}…"


def many_report(many: "ManyForecasts", source: str = "") -> str:
    """Return the HTML of a page with the failures, and with a small picture and the verdict of each series.

    `source` says where the series came from, and is printed under the title.
    """
    summary = many.summary()
    ratios = summary["error_ratio"].dropna()
    has_histogram = len(ratios) >= MIN_SERIES_FOR_HISTOGRAM
    failures = [(many.label(name), message) for name, message in many.failures.items()]
    histogram = to_data_url(_ratio_histogram(ratios)) if has_histogram else None
    most_have_skill = summary["has_skill"].sum() > len(many) / 2
    return render_page(
        "many_series.html.jinja",
        source=source,
        model=many.model,
        conclusion=many.conclusion(),
        is_good=not many.failures and most_have_skill,
        heading=" / ".join(map(str, many.key_columns)),
        forecast_count=len(many),
        failure_count=len(failures),
        failures=failures[:MAX_LISTED_SERIES],
        histogram=histogram,
        listed=_listed_series(many, summary),
        width=WIDTH,
        height=HEIGHT,
        past_colour=NEAR_BLACK,
        forecast_colour=RED,
    )


def _listed_series(many: "ManyForecasts", summary: pd.DataFrame) -> list[_ListedSeries]:
    """Return the rows of the page's table, for the first series that have a forecast."""
    records = summary.astype(object).where(summary.notna(), None).to_dict("records")
    figures_by_name = dict(zip(many.names, records, strict=True))
    names = [name for name in many.names if name in many][:MAX_LISTED_SERIES]
    return [_ListedSeries(many.label(name), sparkline(many[name]), figures_by_name[name]) for name in names]


def _ratio_histogram(ratios: pd.Series) -> Figure:
    """Draw how many series have each ratio of the model's error to that of the best naive forecast."""
    figure, ax = panels(size=HISTOGRAM_SIZE)
    edges = np.linspace(0, MAX_DRAWN_RATIO, RATIO_BINS + 1)
    ax.hist(ratios.clip(upper=MAX_DRAWN_RATIO), edges, color=BLUE, edgecolor="white")
    ax.axvline(1, color=NEAR_BLACK, linestyle="--", linewidth=1)
    ax.set(xlabel="error as a multiple of the best naive forecast's", ylabel="series")
    use_integer_ticks(ax.yaxis, nbins="auto")
    return figure
