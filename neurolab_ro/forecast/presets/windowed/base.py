"""What the windowed forecasters share, which is the calls that every other forecaster answers."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.studies import backtesting
from neurolab_ro.forecast.studies.jobs import check_forecaster
from neurolab_ro.series.user_series import check_series, insert_gaps, with_future_index, with_index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import Model, raise_not_fitted
from neurolab_ro.utils.types import Array, Flags, Seed
from neurolab_ro.utils.validation import check_integer, check_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class PointForecast(Forecast):
    """The forecast of a model that gives no intervals. Its `lower` and `upper` are NaN."""

    def __repr__(self) -> str:
        return f"Forecast without intervals\n{self.to_frame()[['forecast']]}"


def _also_takes_a_series(forecast: Callable[..., Forecast]) -> Callable[..., Any]:
    """Let `model.forecast(y, ...)`, with a series in first place, mean `model.forecast_after(y, ...)`."""

    @functools.wraps(forecast)
    def call(model: "PointForecaster", /, *arguments: Any, **keywords: Any) -> Any:
        starts_with_series = len(arguments) > 0 and np.iterable(arguments[0])
        if starts_with_series or "y" in keywords:
            return model.forecast_after(*arguments, **keywords)
        return forecast(model, *arguments, **keywords)

    return call


@dataclass(kw_only=True, eq=False)
class PointForecaster(Model):
    """A forecaster of one series, with no inputs and no intervals.

    This class checks the user's data and gives the results their times. A subclass supplies `_fit_values`,
    `_one_step_values` and `_forecast_values`, which see only flat arrays in time order, with NaN at gaps.
    """

    random_state: Seed = 0

    takes_inputs: ClassVar[bool] = False
    forecasts_classes: ClassVar[bool] = False
    backtest_steps: ClassVar[int] = backtesting.DEFAULT_STEPS

    def _fit_values(self, values: Array) -> None:
        """Learn from the series, and keep what was learned under names that end in an underscore."""
        raise NotImplementedError

    def _one_step_values(self, values: Array) -> Array:
        """Return each row's prediction from the rows before it, or NaN where there is none."""
        raise NotImplementedError

    def _forecast_values(self, values: Array, steps: int) -> Array:
        """Return the predictions of the `steps` rows after the series."""
        raise NotImplementedError

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings. What was learned does not suit the new ones, so it is forgotten."""
        super().set_params(**changes)
        if changes:
            for name in [name for name in vars(self) if name.endswith("_")]:
                delattr(self, name)
        return self

    def fit(self, y: Any, u: Any = None) -> Self:
        """Learn from one series y, which is an array or a pandas object. There can be no inputs u."""
        self._refuse_inputs(u)
        record = Record.from_data(y, None)
        if len(record.experiments) > 1 or record.outputs.count > 1:
            raise InputError(
                f"A {type(self).__name__} learns one series, and y holds several. Give one column of one "
                "experiment, or use forecast.forecast_many or nl.NARX()."
            )
        self._fit_values(record.experiments[0].y[:, 0])
        self.record_ = record
        return self

    @_also_takes_a_series
    def forecast(self, steps: int, u_future: Any = None, level: float = DEFAULT_LEVEL) -> Forecast:
        """Return the `steps` values after the end of the fitted series, as a Forecast whose bounds are NaN.

        `u_future` and `level` are there so that the call is the same as for NARX. There can be no inputs, and
        the level changes nothing. `forecast(y, steps)` is another way to call `forecast_after`.
        """
        self._check_fitted()
        self._refuse_inputs(u_future)
        steps = check_integer("steps", steps)
        level = check_number("level", level, "(0, 1)")
        series = self.record_.experiments[0]
        outputs = self.record_.outputs

        predicted = self._forecast_values(series.y[:, 0], steps).reshape(steps, 1)
        no_bounds = np.full((steps, 1), np.nan)
        times = series.future_index(steps)
        index = times if series.timeline else None
        return self._make_forecast(
            mean=outputs.wrap_output(predicted, index),
            lower=outputs.wrap_output(no_bounds, index),
            upper=outputs.wrap_output(no_bounds, index),
            level=level,
            time=times,
            past=pd.DataFrame(series.y, series.index, outputs.labels("y"), copy=True),
        )

    def forecast_after(self, y: Any, steps: int) -> Any:
        """Return the `steps` values after the end of any series y, as an array or a pandas Series."""
        self._check_fitted()
        y = insert_gaps(y)
        predicted = self._forecast_values(check_series(y), check_integer("steps", steps))
        return with_future_index(y, predicted)

    def one_step(self, y: Any, u: Any = None, *, start: int | None = None) -> Any:
        """Predict each row of y from the measured rows before it, or give NaN where those are too few.

        `u` and `start` are there so that the call is the same as for NARX. There can be no inputs, and the
        result does not depend on the row at which y starts.
        """
        self._check_fitted()
        self._refuse_inputs(u)
        y = insert_gaps(y)
        return with_index_of(y, self._one_step_values(check_series(y)))

    def backtest(self, y: Any, u: Any = None, **options: Any) -> backtesting.Backtest:
        """Fit afresh and forecast at each of several origins. See `neurolab_ro.forecast.backtest`."""
        return backtesting.backtest(self, y, u, **options)

    def plot(self, **options: Any) -> "Figure":
        """Draw the fitted series with its predictions one step ahead, and their errors."""
        from neurolab_ro.plots.responses import response

        model: Any = self  # This is not a Forecaster, but it has all that the figure reads from one.
        return response(model, **options)

    @property
    def period_(self) -> int:
        """Return the number of rows in the season that the model uses, which is 1 if it uses none."""
        return 1

    @property
    def outlier_flags_(self) -> list[Flags]:
        """Return a flag for each fitted value. None is set, because these models seek no outliers."""
        return [np.zeros(self.record_.experiments[0].y.shape, dtype=bool)]

    def _make_forecast(self, **fields: Any) -> Forecast:
        return PointForecast(**fields)

    def _refuse_inputs(self, u: Any) -> None:
        has_inputs = u is not None and np.size(u) > 0
        if has_inputs:
            check_forecaster(self, has_inputs)

    def _check_fitted(self) -> None:
        if not any(name.endswith("_") for name in vars(self)):
            raise_not_fitted(self, "fit(y)")

    def __getattr__(self, name: str) -> Any:
        """Explain why an attribute is missing. Python calls this only if it has not found the attribute."""
        kind = type(self).__name__
        if name in ("verdict_", "history_"):
            raise _UnavailableError(
                f"A {kind} keeps no verdict and no training history, so it has no report. Judge it with "
                "backtest(y), or use nl.NARX()."
            )
        if name.endswith("_") and not name.startswith("_"):
            self._check_fitted()
        if name == "leader_":
            raise _UnavailableError(f"A {kind} has no ensemble of networks to draw. That needs nl.NARX().")
        if name in ("record_", "outlier_flags_"):
            raise _UnavailableError(
                f"This {kind} was saved without its series. Call forecast_after(y, steps), or fit it again."
            )
        raise AttributeError(f"{kind} has no attribute {name!r}.")


class _UnavailableError(InputError, AttributeError):
    """A model lacks something that other forecasters have. `hasattr` answers False for it."""
