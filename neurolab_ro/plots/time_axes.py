"""Put the index of a series on the horizontal axis of a plot."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from neurolab_ro.plots.figures import escape_label


def set_time_axis(ax: Axes, index: pd.Index) -> pd.Index:
    """Give the horizontal axis a label and ticks that suit the index, and return the positions to plot at."""
    default_label = "row" if index.dtype.kind == "i" else "time"
    ax.set_xlabel(escape_label(index.name or default_label))
    positions = time_positions(index)
    if isinstance(positions, pd.DatetimeIndex):
        _use_date_ticks(ax)
    return positions


def time_positions(index: pd.Index) -> pd.Index:
    """Return the times as plain dates or numbers, which an axis can show.

    Periods become their first moments, zoned times become local clock times, and durations become seconds.
    """
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        return index.tz_localize(None)
    if isinstance(index, pd.TimedeltaIndex):
        return index.total_seconds()
    return index


def _use_date_ticks(ax: Axes) -> None:
    locator = AutoDateLocator()
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
