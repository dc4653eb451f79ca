"""Forecasting as pattern recognition: any estimator learns what follows a window of the series.

These are the plain methods of the textbooks. Their lags are given and they have no intervals, unlike NARX.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from neurolab_ro.forecast.refitting import PlainForecaster
from neurolab_ro.forecast.studies import backtesting
from neurolab_ro.models.mlp import MLPClassifier, MLPRegressor
from neurolab_ro.rules.levenberg_marquardt import LevenbergMarquardt
from neurolab_ro.series.smoothing import split_periodic
from neurolab_ro.series.user_series import check_series, insert_gaps, with_future_index, with_index_of
from neurolab_ro.series.windowing import windows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_choice, check_integer, check_table

RECENT = 0.25
"""The share of the values, at the end, that is compared with the rest to find a trend."""
TREND_SHIFT = 1.5
"""A trend moves their mean by more than this many deviations of the rest. A straight line moves it by 2.3."""
FEWEST_WINDOWS = 2


class _Plain(PlainForecaster):
    def backtest(self, y: Any, u: Any = None, **options: Any) -> backtesting.Backtest:
        """Fit afresh and forecast at each of several origins. See `neurolab_ro.forecast.backtest`."""
        return backtesting.backtest(self, y, u, **options)

    def _learned(self, name: str) -> Any:
        if name not in vars(self):
            raise InputError(f"This {type(self).__name__} has not been fitted. Call fit(y) first.")
        return vars(self)[name]


@dataclass(eq=False)
class _Windowed(_Plain):
    inputs: int = 4

    @property
    def depth_(self) -> int:
        """How many rows must come before the first prediction."""
        return self.inputs

    def predict(self, x: Any) -> np.ndarray:
        """What follows each row of x, which is a window with its oldest value first."""
        raise NotImplementedError

    def one_step(self, y: Any) -> Any:
        """Each row of y predicted from the measured window before it; NaN where there is none."""
        y = insert_gaps(y)
        values = check_series(y, self.inputs + 1)
        predicted = np.full(len(values), np.nan)
        x = windows(values[:-1], self.inputs, 0)[0]
        if len(x):
            predicted[self._rows_after_windows(values[:-1])] = self.predict(x).reshape(len(x), -1)[:, 0]
        return with_index_of(y, predicted)

    def _rows_after_windows(self, values: Array) -> np.ndarray:
        """The number of each row that comes right after a window with no gap."""
        gaps = np.convolve(np.isnan(values), np.ones(self.inputs), "valid")
        return np.flatnonzero(gaps == 0) + self.inputs

    def _examples(self, values: Array, outputs: int, stride: int = 1) -> tuple[Array, Array]:
        x, d = windows(values, self.inputs, outputs, stride)
        if len(x) < FEWEST_WINDOWS:
            raise InputError(
                f"y gives {len(x)} windows without a gap. Give more rows, or use shorter windows."
            )
        return x, d


@dataclass(eq=False)
class WindowForecaster(_Windowed):
    """A regressor, by default a small MLP, that maps the last `inputs` values to the next `outputs`.

    With `outputs=1` a long forecast is *recursive*: each prediction joins the window for the next. With
    `outputs` as long as the forecast it is *direct*: every step has an output neuron of its own.

    With `trend="level"` the regressor sees the values themselves, and a network then stays near the range
    that it knows. With "change" it sees and predicts departures from the window's mean, and so can follow a
    trend. By default `trend_` is "change" if the last quarter of the series has moved away from the rest.

    >>> fibonacci = [1, 1, 2, 3, 5, 8, 13]
    >>> WindowForecaster.linear(2).fit(fibonacci).forecast(fibonacci, 3).round(3)
    array([21., 34., 55.])
    """

    outputs: int = 1
    stride: int = 1
    regressor: Any = None
    trend: str | None = None

    @classmethod
    def linear(cls, inputs: int, outputs: int = 1) -> Self:
        """A single linear neuron, which is an autoregression: y(t) = b + Σ wₖ·y(t − k)."""
        neuron = MLPRegressor((), rule=LevenbergMarquardt(), random_state=0)
        return cls(inputs, outputs, regressor=neuron, trend="level")

    def fit(self, y: Any) -> Self:
        check_choice("trend", self.trend, ["level", "change", None])
        values = check_series(insert_gaps(y))
        x, d = self._examples(values, check_integer("outputs", self.outputs), self.stride)
        regressor = _fresh("regressor", self.regressor, MLPRegressor(5, random_state=0))
        trend = self.trend or ("change" if _has_trend(values) else "level")
        anchor = _anchor(x, trend)
        targets = d - anchor
        self.estimator_ = regressor.fit(x - anchor, targets if self.outputs > 1 else targets[:, 0])
        self.trend_ = trend
        return self

    def predict(self, x: Any) -> np.ndarray:
        """The `outputs` values after each row of x, which is a window with its oldest value first."""
        estimator = self._learned("estimator_")
        x = check_table("x", x, self.inputs)
        anchor = _anchor(x, self.trend_)
        answers = estimator.predict(x - anchor).reshape(len(x), -1) + anchor
        return answers if self.outputs > 1 else answers[:, 0]

    def forecast(self, y: Any, steps: int) -> Any:
        """The `steps` values after the end of y. A gap in the last window is filled by its prediction."""
        y = insert_gaps(y)
        values = check_series(y, self.inputs).copy()
        starts = self._rows_after_windows(values)
        if not len(starts):
            raise InputError(
                f"y has no {self.inputs} values in a row. Fill its gaps, or use shorter windows."
            )
        for row in range(starts[-1], len(values)):
            if np.isnan(values[row]):
                values[row] = self._paths(values[None, row - self.inputs : row], 1)[0, 0]
        return with_future_index(
            y, self._paths(values[None, -self.inputs :], check_integer("steps", steps))[0]
        )

    def _paths(self, x: Array, steps: int) -> Array:
        """The `steps` values after each window, a row for each."""
        pieces = []
        for _ in range(0, steps, self.outputs):
            pieces.append(self.predict(x).reshape(len(x), -1))
            x = np.hstack([x, pieces[-1]])[:, -self.inputs :]
        return np.hstack(pieces)[:, :steps]

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        if "trend" not in saved["settings"]:  # Such a file is from before there was a choice.
            saved["settings"]["trend"] = "level"
            saved["learned"]["trend_"] = "level"
        return super().from_saved(saved)


def _has_trend(values: Array) -> bool:
    measured = values[~np.isnan(values)]
    earlier, recent = np.split(measured, [int((1 - RECENT) * len(measured))])
    return bool(abs(recent.mean() - earlier.mean()) > TREND_SHIFT * earlier.std())


def _anchor(x: Array, trend: str) -> Array:
    """What the values in each window, and those after it, are measured from."""
    return x.mean(axis=1, keepdims=True) if trend == "change" else np.zeros((len(x), 1))


def _fresh(name: str, estimator: Any, default: Any) -> Any:
    """An unfitted copy of the user's estimator, or else the default."""
    if estimator is None:
        return default
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise PartError(f"{name} must be an estimator such as models.{default!r}, not {estimator!r}.")
    return clone(estimator)


@dataclass(eq=False)
class ClassForecaster(_Windowed):
    """A classifier that tells from the last `inputs` values which range the next one will be in.

    `edges` cut the next "change", or the next "level", into classes 0, 1, …; a value on an edge belongs to
    the class below. By default class 1 is a rise. For changes the classifier sees the window's changes.

    >>> y = [0, 1, 2, 0, 1, 2] * 5
    >>> ClassForecaster(3).fit(y).forecast(y)
    0
    """

    edges: Any = (0.0,)
    of: str = "change"
    classifier: Any = None

    forecasts_classes = True

    def classes(self, y: Any) -> Any:
        """The class of each row of y; NaN where it is unknown."""
        y = insert_gaps(y)
        edges = np.atleast_1d(check_array("edges", self.edges))
        values = np.diff(check_series(y), prepend=np.nan) if self.of == "change" else check_series(y)
        return with_index_of(y, np.where(np.isnan(values), np.nan, np.searchsorted(np.sort(edges), values)))

    def _features(self, x: Array) -> Array:
        return np.diff(x) if self.of == "change" else x

    def fit(self, y: Any) -> Self:
        check_choice("of", self.of, ["change", "level"])
        check_integer("inputs", self.inputs, 2 if self.of == "change" else 1)
        x, d = self._examples(check_series(insert_gaps(y)), 1)
        labels = self.classes(np.c_[x[:, -1:], d].ravel())[1::2].astype(int)
        if np.ptp(labels) == 0:
            raise InputError(
                f"Every {self.of} of y is in class {labels[0]}, so there is nothing to learn. "
                f"Give edges that divide the {self.of}s."
            )
        classifier = _fresh("classifier", self.classifier, MLPClassifier(8, random_state=0))
        self.estimator_ = classifier.fit(self._features(x), labels)
        return self

    def predict(self, x: Any) -> np.ndarray:
        """The class of the value after each row of x, which is a window with its oldest value first."""
        return self._learned("estimator_").predict(self._features(check_table("x", x, self.inputs)))

    def forecast(self, y: Any) -> int:
        """The class of the value that follows y."""
        window = check_series(
            check_series(insert_gaps(y))[-self.inputs :], self.inputs, name="The last window"
        )
        return int(self.predict(window[None])[0])


@dataclass(eq=False)
class SplitForecaster(_Plain):
    """One network for a series' periodic part and one for the changes of the rest. Their forecasts add up.

    The parts are those of `series.split_periodic`. By default the first network is a linear neuron that
    sees a whole season, and the second a small MLP that sees `inputs` changes. A gap is filled by repeating
    the change of a season earlier.
    """

    period: int
    inputs: int = 3
    regressor: Any = None

    @property
    def depth_(self) -> int:
        """How many rows must come before the first prediction. Two seasons of them only start the split."""
        return 2 * self.period + max(self.period, self.inputs + 1)

    def _parts(self, y: Any) -> tuple[Array, Array]:
        period = check_integer("period", self.period, 2)
        values = check_series(y, 3 * period + check_integer("inputs", self.inputs) + 4)
        periodic, rest = split_periodic(_filled_by_season(values, period), period)
        return periodic[2 * period :], rest[2 * period :]

    def fit(self, y: Any) -> Self:
        periodic, rest = self._parts(insert_gaps(y))
        neuron = MLPRegressor((), random_state=0)
        self.periodic_ = WindowForecaster(self.period, regressor=neuron, trend="level").fit(periodic)
        changes = np.diff(rest)
        self.aperiodic_ = WindowForecaster(self.inputs, regressor=self.regressor, trend="level").fit(changes)
        return self

    def one_step(self, y: Any) -> Any:
        """Each row of y predicted from the rows before it; NaN for the first `depth_`."""
        y = insert_gaps(y)
        periodic, rest = self._parts(y)
        changes = self._learned("aperiodic_").one_step(np.diff(rest))
        predicted = np.full(len(y), np.nan)
        predicted[-len(changes) :] = self.periodic_.one_step(periodic)[1:] + rest[:-1] + changes
        return with_index_of(y, predicted)

    def forecast(self, y: Any, steps: int) -> Any:
        """The `steps` values after the end of y."""
        y = insert_gaps(y)
        periodic, rest = self._parts(y)
        changes = self._learned("aperiodic_").forecast(np.diff(rest), steps)
        return with_future_index(y, self.periodic_.forecast(periodic, steps) + rest[-1] + changes.cumsum())


def _filled_by_season(values: Array, period: int) -> Array:
    """A copy with no gaps. In the first season, which has none before it, a gap takes the nearest value."""
    filled = pd.Series(values).ffill().bfill().to_numpy(copy=True)
    for row in np.flatnonzero(np.isnan(values)):
        if row > period:
            filled[row] = filled[row - 1] + filled[row - period] - filled[row - period - 1]
    return filled
