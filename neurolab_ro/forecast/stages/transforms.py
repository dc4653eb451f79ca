"""The first stage, which brings the data into the form that the networks learn from."""

from dataclasses import dataclass

from neurolab_ro.forecast.data_settings import DataSettings
from neurolab_ro.forecast.preprocessing import Preprocessed, preprocess
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.stages.functions import Function
from neurolab_ro.forecast.stages.stage import Stage


@dataclass(frozen=True)
class Transforms(Stage):
    """Handles the outliers, applies a function, subtracts the seasons and scales. None means to choose.

    - `function` is "none", "sqrt", "log", or a `Function` of your own.
    - `season` is "remove" to have the seasons subtracted, or "lags" to have the networks learn them.
    - `scaling` is "standard" for a mean of 0 and a variance of 1, or "range" for values in [−1, 1].
    - `robust` says whether the networks see each outlier clipped to the edge of the ordinary values.
    - `clean` says whether outliers are dropped and treated as gaps.
    """

    function: str | Function | None = None
    season: str | None = None
    scaling: str = "standard"
    robust: bool | None = None
    clean: bool = False

    def prepare(self, forecaster: DataSettings, record: Record, search: Search) -> Preprocessed:
        """Return the data, split and transformed. The forecaster gives the settings of the task."""
        settings = DataSettings(
            period=forecaster.period,
            horizon=forecaster.horizon,
            holidays=forecaster.holidays,
            dates=forecaster.dates,
            split=forecaster.split,
            transform=self.function,
            season=self.season,
            scaling=self.scaling,
            robust=self.robust,
            clean=self.clean,
        )
        return preprocess(settings, record, search)
