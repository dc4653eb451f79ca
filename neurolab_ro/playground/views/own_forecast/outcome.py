"""Fit a model and forecast with it, as the command `neurolab-ro forecast` does."""

import re

import pandas as pd

from neurolab_ro.forecast import NARX, summary
from neurolab_ro.forecast.studies.future_inputs import split_at_last_value
from neurolab_ro.forecast.studies.jobs import default_steps
from neurolab_ro.io.plain_csv import forecast_csv
from neurolab_ro.playground.views.own_forecast.menus import reword
from neurolab_ro.utils.errors import InputError


class Outcome:
    """The forecast of the one series in a table. `report` is None until it has been drawn."""

    def __init__(self, table: pd.DataFrame, source_name: str, steps: int | None) -> None:
        self.title = f"{table.columns[0]} from {source_name}"
        self.description = table.attrs["description"]
        try:
            self.model = NARX(horizon=steps).fit(split_at_last_value(table, steps).y)
            self.forecast = self.model.forecast(steps or default_steps(self.model))
        except InputError as error:
            cause = re.sub(r"^y\b", "it", reword(str(error)))  # In Python, the series is the argument y.
            raise InputError(f"{self.title} cannot be forecast: {cause}") from None
        self.csv = forecast_csv(self.forecast.to_frame())
        self.report: bytes | None = None

    def draw_report(self) -> None:
        """Make the content of report.html, unless that has been done."""
        from neurolab_ro.plots.html_report import report

        if self.report is None:
            self.report = report(self.model, self.forecast, self.description).encode()

    def verdict(self) -> str:
        """Return the verdict and any cautions, in paragraphs."""
        outliers = [block for block in summary.outliers(self.model) if isinstance(block, str)]
        return reword("\n\n".join([*summary.conclusion(self.model), *self.forecast.notes, *outliers]))
