"""Describing a series in one call: its indicators, its outliers, its parts and its correlations."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.series.change_indicators import indicators, mean_indicators, notices
from neurolab_ro.series.cleaning import find_outliers
from neurolab_ro.series.correlation import autocorrelation, partial_autocorrelation
from neurolab_ro.series.decomposition import WINDOW_WITHOUT_SEASON, Decomposition, decompose
from neurolab_ro.series.seasons import find_period
from neurolab_ro.series.time_axis.dates import in_time_order
from neurolab_ro.series.user_series import check_series, insert_gaps, sorted_index, timeline_of
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_VALUES = 3
"""A series needs this many values to be described. Two would have only one change."""

MIN_LAGS = 24
"""The correlations reach at least this lag and past two seasons, but never past half of the series."""

MULTIPLICATIVE_ERROR_RATIO = 0.9
"""A season that multiplies must bring the errors below this share of those of the simpler additive one."""

GAUSSIAN_95_PER_CENT = 1.96
"""95% of the autocorrelations of n values of white noise lie within this number divided by √n."""

# These numbers only set how much is printed.
PRINTED_LAGS = 12
PRINTED_FACTORS = 24
MIN_PRINTED_STEPS = 4
MAX_PRINTED_ROWS = 12
ROWS_OF_SHORTENED_TABLE = 8
LINE_WIDTH = 100


@dataclass(frozen=True, eq=False, repr=False)
class Description:
    """What `describe` found. It prints as a page of text.

    `notices`, `indicators`, `autocorrelation` and `partial_autocorrelation` hold what the functions of those
    names return, and `means` holds the result of `mean_indicators`. `outliers` holds the outlying values
    under their times. `decomposition` is None if the series is too short for one.
    """

    notices: list[str]
    indicators: pd.DataFrame
    means: pd.DataFrame
    outliers: pd.Series
    decomposition: Decomposition | None
    autocorrelation: Array
    partial_autocorrelation: Array

    def plot(self) -> "Figure":
        """Draw the series, its chained changes and its correlations."""
        from neurolab_ro.plots.statistics import overview

        return overview(self)

    def __repr__(self) -> str:
        sections = {}
        if self.notices:
            sections["Notice"] = " ".join(self.notices)
        sections["Indicators, with indices and rates in per cent"] = _format_table(self.indicators)
        sections["Mean indicators"] = _format_table(self.means)
        if len(self.outliers) > 0:
            sections["Aberrant values, which were left in"] = _format_table(self.outliers)
        if self.decomposition is not None:
            sections["Decomposition"] = _format_decomposition(self.decomposition)
        band = GAUSSIAN_95_PER_CENT / np.sqrt(self.indicators["level"].count())
        sections[f"Autocorrelation by lag; chance stays within ±{band:.2f}"] = self._format_correlations()
        return "\n\n".join(f"{title}\n{textwrap.indent(text, '  ')}" for title, text in sections.items())

    def _format_correlations(self) -> str:
        by_lag = pd.DataFrame({"plain": self.autocorrelation, "partial": self.partial_autocorrelation})
        return by_lag[1 : PRINTED_LAGS + 1].T.to_string(float_format="{:.2f}".format)


def describe(
    y: Any,
    period: int | None = None,
    kind: str = "interval",
    model: str | None = None,
    trend: str | None = None,
    parts: int = 1,
) -> Description:
    """Compute the indicators, the decomposition, the outliers and the autocorrelations of a series.

    `period` is the length of the season. By default it is the calendar's, or else one that the values show.
    `model` and `trend` are as in `decompose`. By default the model is "multiplicative" if that leaves clearly
    smaller errors than "additive". The default trend is then "exponential", and otherwise "linear".
    `kind` and `parts` are as in `mean_indicators`.
    """
    y = _as_trimmed_series(y)
    if period is None:
        period = _choose_period(y)
    period = check_integer("period", period)

    means = [mean_indicators(y, kind)]
    if parts != 1:
        means.append(mean_indicators(y, kind, parts))

    decomposition = None
    if y.count() >= max(2 * period, WINDOW_WITHOUT_SEASON):
        if not model:
            model = _choose_model(y, period)
        if not trend:
            trend = "exponential" if model == "multiplicative" else "linear"
        decomposition = decompose(y, period, model, trend)

    wanted_lags = max(2 * period + 1, MIN_LAGS)
    lags = min(wanted_lags, len(y) // 2)
    return Description(
        notices=notices(y, period),
        indicators=indicators(y),
        means=pd.concat(means),
        outliers=y[find_outliers(y, period=period)],
        decomposition=decomposition,
        autocorrelation=autocorrelation(y, lags),
        partial_autocorrelation=partial_autocorrelation(y, lags),
    )


def _as_trimmed_series(y: Any) -> pd.Series:
    """Return a Series in time order, with a row for each gap, from the first measured value to the last."""
    y = insert_gaps(in_time_order(y))
    series = pd.Series(check_series(y, MIN_VALUES), sorted_index(y), name=getattr(y, "name", None))
    measured_rows = np.flatnonzero(series.notna())
    return series.iloc[measured_rows[0] : measured_rows[-1] + 1]


def _choose_period(y: pd.Series) -> int:
    """Return the calendar's shortest season that occurs twice, or else the values' season, or else 1."""
    for period in timeline_of(y).periods():
        if 2 * period <= y.count():
            return round(period)
    period_of_values = find_period(y)
    return 1 if period_of_values is None else period_of_values


def _choose_model(y: pd.Series, period: int) -> str:
    """Return "multiplicative" if a season that grows with the level fits clearly better, or "additive"."""
    if period == 1 or y.min() <= 0:
        return "additive"
    # The mixed model multiplies by its season too, but its residual is in the units of y, and so comparable.
    additive_error = decompose(y, period, "additive").residual.std()
    multiplicative_error = decompose(y, period, "mixed").residual.std()
    if multiplicative_error < MULTIPLICATIVE_ERROR_RATIO * additive_error:
        return "multiplicative"
    return "additive"


def _format_decomposition(decomposition: Decomposition) -> str:
    """Return the model's formula, the seasonal factors and a short forecast, as text."""
    period = len(decomposition.factors)
    steps = min(max(period, MIN_PRINTED_STEPS), MAX_PRINTED_ROWS)
    forecast = pd.Series(decomposition.forecast(steps)).rename_axis(None)
    lines = [
        repr(decomposition),
        _format_season(decomposition.factors),
        "Forecast by recomposition:",
        _format_table(forecast.to_frame("forecast")),
    ]
    return "\n".join(lines)


def _format_season(factors: Array) -> str:
    if len(factors) == 1:
        return "There is no season."
    listed = " ".join(f"{factor:.4g}" for factor in factors[:PRINTED_FACTORS])
    if len(factors) > PRINTED_FACTORS:
        listed += " …"
    return textwrap.fill(f"The season of {len(factors)} rows, from the first row on: {listed}", LINE_WIDTH)


def _format_table(table: pd.DataFrame | pd.Series) -> str:
    return table.to_string(
        float_format="{:.5g}".format, na_rep="–", max_rows=MAX_PRINTED_ROWS, min_rows=ROWS_OF_SHORTENED_TABLE
    )
