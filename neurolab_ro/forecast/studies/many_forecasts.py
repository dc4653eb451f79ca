"""The forecasts of many series, with a verdict on each and the reasons why any failed."""

import html
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.evaluation.comparison import NAIVE_METHODS, NETWORK
from neurolab_ro.forecast.evaluation.verdict import Verdict
from neurolab_ro.forecast.results import Forecast

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUMMARY_TYPES = {
    "rows": "Int64",
    "has_skill": "boolean",
    "rmse": "float64",
    "naive_rmse": "float64",
    "naive_method": "object",
    "error_ratio": "float64",
    "coverage": "float64",
    "conclusion": "object",
    "notes": "object",
    "failure": "object",
}
"""These are the summary's columns. Each type can hold a gap, since a series that failed has no figures."""
PRINTED_COLUMNS = ["rows", "has_skill", "rmse", "naive_rmse", "error_ratio", "coverage"]
"""The other columns hold sentences, which are too wide to print side by side."""
MAX_PRINTED_ROWS = 20
"""A longer summary is printed with its middle left out, so that it fits on one screen."""


class ManyForecasts(dict[Any, Forecast]):
    """A dict of the Forecast of each series that got one, under the series' name.

    - `verdicts` holds each series' Verdict. A windowed forecaster gives none.
    - `failures` holds the error message of each series that got no forecast.
    - `names` lists all the series in their given order, whether they failed or not.
    """

    def __init__(self, names: Sequence[Any] = (), keys: Sequence[Hashable] = (), model: str = "") -> None:
        """Start with no forecasts. `keys` are the columns that name the series, and `model` describes it."""
        super().__init__()
        self.names = list(names)
        self.key_columns = list(keys) if keys else ["series"]
        self.model = model
        self.verdicts: dict[Any, Verdict] = {}
        self.failures: dict[Any, str] = {}

    def to_frame(self) -> pd.DataFrame:
        """Return a long table, with the series' name, the time, the forecast and its bounds in each row.

        If any series has several outputs, a column `output` names them.
        """
        if not self:
            return pd.DataFrame(columns=[*self.key_columns, "time", "forecast", "lower", "upper"])
        has_several_outputs = any(forecast.past.shape[1] > 1 for forecast in self.values())
        frames = [_long_frame(forecast, has_several_outputs) for forecast in self.values()]
        names = self._index_of(list(self)).repeat([len(frame) for frame in frames])
        table = pd.concat(frames).rename_axis("time").reset_index()
        return table.set_axis(names).reset_index(allow_duplicates=True)

    def summary(self) -> pd.DataFrame:
        """Return a table with a row for each series, those that failed included.

        `rmse` is the model's error on the test rows, over all steps ahead, and `naive_rmse` is that of the
        best naive forecast. An `error_ratio` below 1 thus favours the model. `coverage` is the share of the
        test values inside their 90% intervals. Of several outputs, the errors are those of the first.
        """
        rows = [self._summary_row(name) for name in self.names]
        table = pd.DataFrame(rows, self._index_of(self.names), list(SUMMARY_TYPES))
        return table.astype(SUMMARY_TYPES)

    def conclusion(self) -> str:
        """Return a few sentences on how many series were forecast, and how well."""
        sentences = [f"{len(self):,} of {len(self) + len(self.failures):,} series got a forecast."]
        if self.verdicts:
            skilled_count = sum(verdict.has_skill for verdict in self.verdicts.values())
            sentences.append(f"The model has skill on {skilled_count:,} of them.")
            summary = self.summary()
            ratios = summary["error_ratio"].dropna()
            if len(ratios) > 0:
                sentences.append(
                    f"On the test rows of the median series, its error is {ratios.median():.2f} "
                    "times that of the best naive forecast. On average, the 90% intervals held "
                    f"{summary['coverage'].mean():.0%} of the test values."
                )
        return " ".join(sentences)

    def plot(self, names: Sequence[Any] | None = None) -> "Figure":
        """Draw the forecasts of the named series, or of the first twelve, each in its own panel."""
        from neurolab_ro.plots.many_series import forecast_grid

        return forecast_grid(self, names)

    def report(self, source: str = "") -> str:
        """Return the HTML of one self-contained page on all the series. `source` says where they are from."""
        from neurolab_ro.plots.many_series import many_report

        return many_report(self, source)

    def label(self, name: Any) -> str:
        """Return a series' name as text. The parts of a name from several columns are joined."""
        return " / ".join(map(str, name)) if len(self.key_columns) > 1 else str(name)

    def _index_of(self, names: list[Any]) -> pd.Index:
        """Return an index of these names, with a level for each key column."""
        if len(self.key_columns) > 1:
            return pd.MultiIndex.from_tuples(names, names=self.key_columns)
        return pd.Index(names, name=self.key_columns[0], tupleize_cols=False)

    def _summary_row(self, name: Any) -> dict[str, Any]:
        """Return what is known of one series, by the names of the summary's columns."""
        row: dict[str, Any] = {"conclusion": "", "notes": "", "failure": self.failures.get(name, "")}
        if name in self:
            row["rows"] = len(self[name].past)
            row["notes"] = " ".join(self[name].notes)
        if name in self.verdicts:
            row.update(_verdict_figures(self.verdicts[name]))
        return row

    def __repr__(self) -> str:
        table = self.summary()[PRINTED_COLUMNS]
        text = table.to_string(max_rows=MAX_PRINTED_ROWS, float_format="{:.4g}".format)
        return f"{self.conclusion()}\n{text}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.conclusion())}</p>{self.summary().to_html(max_rows=MAX_PRINTED_ROWS)}"


def _long_frame(forecast: Forecast, names_outputs: bool) -> pd.DataFrame:
    """Return a forecast's table. With `names_outputs`, its outputs follow one another, each with its name."""
    frame = forecast.to_frame()
    if not names_outputs:
        return frame
    outputs = forecast.past.columns
    parts = [frame[output] for output in outputs] if len(outputs) > 1 else [frame]
    return pd.concat(parts, keys=outputs, names=["output"]).reset_index("output")


def _verdict_figures(verdict: Verdict) -> dict[str, Any]:
    """Return the summary's entries that come from a verdict."""
    figures = {"has_skill": verdict.has_skill, "coverage": verdict.coverage, "conclusion": verdict.conclusion}
    errors = {method: float(by_output[0]) for method, by_output in verdict.multi_step.items()}
    naive_methods = [method for method in NAIVE_METHODS if method in errors]
    if naive_methods:
        best_naive = min(naive_methods, key=lambda method: errors[method])
        figures["rmse"] = errors[NETWORK]
        figures["naive_rmse"] = errors[best_naive]
        figures["naive_method"] = best_naive
        figures["error_ratio"] = errors[NETWORK] / errors[best_naive] if errors[best_naive] > 0 else np.nan
    return figures
