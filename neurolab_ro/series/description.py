"""A series described in one call: its indicators, its parts and its correlations."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.series.change_indicators import indicators, mean_indicators, notices
from neurolab_ro.series.cleaning import find_outliers
from neurolab_ro.series.correlation import autocorrelation, partial_autocorrelation
from neurolab_ro.series.decomposition import PLAIN_WINDOW, Decomposition, decompose
from neurolab_ro.series.seasons import find_period
from neurolab_ro.series.time_axis.dates import in_time_order
from neurolab_ro.series.user_series import check_series, insert_gaps, sorted_index, timeline_of
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Description:
    """What `describe` found. It prints as a page of text."""

    notices: list[str]
    indicators: pd.DataFrame
    means: pd.DataFrame
    outliers: pd.Series
    decomposition: Decomposition | None
    autocorrelation: Array
    partial_autocorrelation: Array

    def plot(self) -> "Figure":
        """The series, its chained changes and its correlations."""
        from neurolab_ro.plots.statistics import overview

        return overview(self)

    def __repr__(self) -> str:
        correlations = {"plain": self.autocorrelation, "partial": self.partial_autocorrelation}
        band = 1.96 / np.sqrt(self.indicators["level"].count())
        sections = {
            "Notice": " ".join(self.notices),
            "Indicators, with indices and rates in per cent": _shown(self.indicators),
            "Mean indicators": _shown(self.means),
            "Aberrant values, which were left in": _shown(self.outliers) if len(self.outliers) else "",
            "Decomposition": self._parts(self.decomposition) if self.decomposition else "",
            f"Autocorrelation by lag; chance stays within ±{band:.2f}": (
                pd.DataFrame(correlations)[1:13].T.to_string(float_format="{:.2f}".format)
            ),
        }
        return "\n\n".join(
            f"{title}\n{textwrap.indent(text, '  ')}" for title, text in sections.items() if text
        )

    @staticmethod
    def _parts(parts: Decomposition) -> str:
        factors = " ".join(f"{factor:.4g}" for factor in parts.factors[:24]) + " …" * (
            len(parts.factors) > 24
        )
        season = f"The season of {len(parts.factors)} rows, from the first row on: {factors}"
        ahead = pd.Series(parts.forecast(min(max(len(parts.factors), 4), 12)))
        lines = [repr(parts), textwrap.fill(season, 100) if len(parts.factors) > 1 else "There is no season."]
        return "\n".join(
            [*lines, "Forecast by recomposition:", _shown(ahead.rename_axis(None).to_frame("forecast"))]
        )


def _shown(table: pd.DataFrame | pd.Series) -> str:
    return table.to_string(float_format="{:.5g}".format, na_rep="–", max_rows=12, min_rows=8)


def describe(
    y: Any,
    period: int | None = None,
    kind: str = "interval",
    model: str | None = None,
    trend: str | None = None,
    parts: int = 1,
) -> Description:
    """The indicators, decomposition, aberrant values and autocorrelations of a series.

    `period` is by default the calendar's, or one that the values show. `model` is "multiplicative" if that
    leaves smaller errors than "additive", and its `trend` is then exponential unless given. `kind` and
    `parts` are as in `mean_indicators`.
    """
    y = insert_gaps(in_time_order(y))
    y = pd.Series(check_series(y, 3), sorted_index(y), name=getattr(y, "name", None))
    y = y.iloc[y.notna().argmax() : len(y) - y.notna().to_numpy()[::-1].argmax()]
    calendar = [round(m) for m in timeline_of(y).periods() if 2 * m <= y.count()]
    period = check_integer(
        "period", (calendar[0] if calendar else find_period(y) or 1) if period is None else period
    )
    means = [mean_indicators(y, kind, count) for count in dict.fromkeys([1, parts])]
    split = None
    if y.count() >= max(2 * period, PLAIN_WINDOW):
        model = model or _better_model(y, period)
        split = decompose(
            y, period, model, trend or ("exponential" if model == "multiplicative" else "linear")
        )
    lags = min(max(2 * period + 1, 24), len(y) // 2)
    return Description(
        notices(y, period),
        indicators(y),
        pd.concat(means),
        y[find_outliers(y, period=period if period > 1 else None)],
        split,
        autocorrelation(y, lags),
        partial_autocorrelation(y, lags),
    )


def _better_model(y: pd.Series, period: int) -> str:
    if period == 1 or y.min() <= 0:
        return "additive"
    added, multiplied = (decompose(y, period, model).residual.std() for model in ("additive", "mixed"))
    return "multiplicative" if multiplied < 0.9 * added else "additive"
