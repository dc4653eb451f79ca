"""The result of a backtest, which holds every forecast beside the truth and computes the scores."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.evaluation.measure_table import Scored, check_output, tabulate_measures
from neurolab_ro.forecast.studies.jobs import DEFAULT_LEVEL
from neurolab_ro.utils.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHODS = ("forecast", "persistence", "mean", "seasonal naive", "most frequent")
"""These columns of the table hold predictions. The first is the model's, and the others are baselines."""


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    """The forecasts that a model made from several origins, beside the truth and simple baselines.

    Every method is scored on the same rows, against the values as the user gave them. A gap in the truth is
    not scored.
    """

    table: pd.DataFrame
    """A row for each origin, step and output holds the truth, the forecast, its bounds and the baselines."""
    seconds: float
    """One fit and its forecast took this long on average."""
    level: float = DEFAULT_LEVEL
    """The intervals should hold this share of the true values."""
    naive_errors: tuple[float, ...] = ()
    """MASE divides by these: each output's mean absolute change over a season, before the first origin."""

    score_name = "RMSE"

    @property
    def rmse(self) -> float:
        """Return the model's root-mean-square error over all origins, steps and outputs."""
        return float(self.errors()["forecast"])

    @property
    def coverage(self) -> float:
        """Return the share of true values inside their intervals, or NaN if the model gives no intervals."""
        scored = self.table.dropna(subset=["truth", "lower", "upper"])
        is_inside = scored["truth"].between(scored["lower"], scored["upper"])
        return float(is_inside.mean())

    def errors(self) -> pd.Series:
        """Return the error of the model and of each baseline, over all origins, steps and outputs."""
        return self._score(self._losses())

    def by_horizon(self) -> pd.DataFrame:
        """Return the same errors with a row for each step ahead."""
        return self._score(self._losses().groupby(self.table["step"]))

    def by_output(self) -> pd.DataFrame:
        """Return the same errors with a row for each output, in that output's own units."""
        return self._score(self._losses().groupby(self.table["output"], sort=False))

    def measures(self, output: int = 0) -> pd.DataFrame:
        """Return the RMSE, MAE, MAPE, MASE and R² of one output, with a row for the model and each baseline.

        They cover all origins and steps. A measure that is undefined is NaN, and a warning says why.
        """
        output_count = len(self.naive_errors)
        output = check_output(output, output_count)
        rows = self.table.iloc[output % output_count :: output_count]  # The outputs take turns in the table.
        truth = rows["truth"].to_numpy()
        scored = {
            str(name): Scored(truth, column.to_numpy()) for name, column in rows.filter(METHODS).items()
        }
        return tabulate_measures(scored, self.naive_errors[output]).table_with_warnings()

    def plot(self, **options: Any) -> "Figure":
        """Draw each method's error against the number of steps ahead."""
        from neurolab_ro.plots.forecasts import error_growth

        return error_growth(self.by_horizon(), **options)

    def _losses(self) -> pd.DataFrame:
        """Return the squared error of each method in each row of the table."""
        predictions = self.table.filter(METHODS)
        return predictions.sub(self.table["truth"], axis=0) ** 2

    def _score(self, losses: Any) -> Any:
        """Return the root of the mean of the losses, or of each group of them."""
        return np.sqrt(losses.mean())

    def __repr__(self) -> str:
        origin_count = self.table.dropna(subset="truth")["origin"].nunique()
        errors_by_output = self.by_output()
        sentences = []
        for output, errors in errors_by_output.iterrows():
            subject = f"{self.score_name} of {output}" if len(errors_by_output) > 1 else self.score_name
            figures = ", ".join(f"{method} {error:.4g}" for method, error in errors.items())
            sentences.append(f"{subject} over {origin_count} origins: {figures}.")

        if np.isnan(self.coverage):
            sentences.append("This model gives no intervals.")
        else:
            sentences.append(f"The {100 * self.level:g}% intervals held {self.coverage:.0%} of the values.")

        gap_count = self.table["truth"].isna().sum()
        if gap_count:
            sentences.append(f"Gaps left {gap_count} of the {len(self.table)} forecasts unscored.")
        return " ".join(sentences)


class ClassBacktest(Backtest):
    """The backtest of a model that predicts classes. Every error is the share of wrong classes.

    The baselines predict the last class again ("persistence") and the commonest one ("most frequent").
    """

    score_name = "Error rate"

    @property
    def error_rate(self) -> float:
        """Return the share of the origins at which the model predicted the wrong class."""
        return float(self.errors()["forecast"])

    @property
    def rmse(self) -> float:
        """Refuse, because the distance between two class numbers is not an error in the series' units."""
        raise InputError("Classes are right or wrong, so they have no RMSE. Use error_rate or errors().")

    def measures(self, output: int = 0) -> pd.DataFrame:
        """Refuse, for the same reason."""
        raise InputError("Classes are right or wrong, so they have no MAE or R². Use error_rate or errors().")

    def plot(self, **options: Any) -> "Figure":
        """Refuse, because there is only one step to draw."""
        raise InputError(
            "Classes are forecast only one step ahead, so there is no growth of the error to draw. "
            "Use errors()."
        )

    def _losses(self) -> pd.DataFrame:
        """Return 1 for a wrong class, 0 for a right one, and NaN where the truth is a gap."""
        return np.sign(super()._losses())

    def _score(self, losses: Any) -> Any:
        return losses.mean()
