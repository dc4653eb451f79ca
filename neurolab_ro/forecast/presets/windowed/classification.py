"""Forecasts of the range in which the next value will lie, such as whether the series will rise."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.forecast.presets.windowed.base import PointForecast
from neurolab_ro.forecast.presets.windowed.window_estimator import WindowEstimator, clone_or_default
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.models import MLPClassifier
from neurolab_ro.series.user_series import check_series, insert_gaps, with_index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import also_called
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_array, check_choice, check_integer, check_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HIDDEN_NEURONS = 8
"""The default classifier has this many hidden neurons. More would need a longer series to learn from."""


class ClassForecast(PointForecast):
    """The forecast of a class. Its `mean` holds the predicted class, and its `past` the earlier classes."""

    def __repr__(self) -> str:
        return f"Forecast of a class\n{self.to_frame()[['forecast']]}"


@also_called(inputs="y_lags")
@dataclass(eq=False)
class ClassForecaster(WindowEstimator):
    """A classifier that tells from the last `y_lags` values which range the next one will be in.

    - `y_lags`, also called `inputs`, is the length of the window.
    - `of` says whether the classes divide the next "change" or the next "level". For changes, the classifier
      sees the changes within the window.
    - `edges` are the boundaries between the classes 0, 1, …. A value on an edge belongs to the class below.
      By default class 1 is a rise, and class 0 is anything else.
    - `classifier` is any scikit-learn classifier. By default it is a small MLP, which `random_state` seeds.

    A class cannot join the window as a value can, so this model forecasts only one step ahead.

    >>> y = [0, 1, 2, 0, 1, 2] * 5
    >>> model = ClassForecaster(3).fit(y)
    >>> model.forecast(1).mean, model.forecast_after(y[:-1])
    (array([0]), 1)
    """

    edges: Any = (0.0,)
    of: str = "change"
    classifier: Any = None

    forecasts_classes = True
    backtest_steps = 1

    def classes(self, y: Any) -> Any:
        """Return the true class of each row of y, or NaN where it is unknown."""
        y = insert_gaps(y)
        values = check_series(y)
        if self.of == "change":
            values = np.diff(values, prepend=np.nan)
        classes = np.where(np.isnan(values), np.nan, self._classify(values))
        return with_index_of(y, classes)

    def _classify(self, changes_or_levels: Array) -> Indices:
        """Return the class of each number, which is the count of the edges below it."""
        edges = np.atleast_1d(check_array("edges", self.edges))
        return np.searchsorted(np.sort(edges), changes_or_levels)

    def _features(self, x: Array) -> Array:
        """Return what the classifier sees of each window."""
        return np.diff(x) if self.of == "change" else x

    def _fit_values(self, values: Array) -> None:
        """Fit the classifier to the windows and to the class of the value after each."""
        check_choice("of", self.of, ["change", "level"])
        min_lags = 2 if self.of == "change" else 1  # It takes two values to show a change.
        check_integer("y_lags", self.y_lags, min_lags)
        x, d = self._training_examples(values, horizon=1)
        next_values = d[:, 0]
        next_changes = next_values - x[:, -1]
        labels = self._classify(next_changes if self.of == "change" else next_values)
        if labels.min() == labels.max():
            raise InputError(
                f"Every {self.of} of y is in class {labels[0]}, so there is nothing to learn. "
                f"Give edges that divide the {self.of}s."
            )
        default = MLPClassifier(HIDDEN_NEURONS, random_state=self.random_state)
        classifier = clone_or_default("classifier", self.classifier, default)
        self.estimator_ = classifier.fit(self._features(x), labels)

    def predict(self, x: Any) -> np.ndarray:
        """Return the class of the value after each row of x, a window with its oldest value first."""
        estimator = self.estimator_
        x = check_table("x", x, self.y_lags)
        return estimator.predict(self._features(x))

    def _forecast_values(self, values: Array, steps: int) -> Array:
        """Return the next class, in an array of one element."""
        if steps > 1:
            raise InputError(
                f"A ClassForecaster cannot look {steps} steps ahead, because a class cannot join the window "
                "as a value can. Ask for 1 step, or use one_step(y) for the class of every row."
            )
        window = check_series(values[-self.y_lags :], self.y_lags, name="The last window")
        return self.predict(window.reshape(1, -1))

    def forecast_after(self, y: Any, steps: int = 1) -> int:
        """Return the class of the value that follows any series y."""
        predicted = super().forecast_after(y, steps)
        return int(np.asarray(predicted)[0])

    def _make_forecast(self, **fields: Any) -> Forecast:
        """Return a forecast whose past is made of classes too, so that a plot can show both."""
        fields["past"] = fields["past"].apply(lambda column: self.classes(column.to_numpy()))
        return ClassForecast(**fields)

    def plot(self, **options: Any) -> "Figure":
        """Refuse, because that figure subtracts the predictions from the values."""
        self._check_fitted()
        raise InputError(
            "A class cannot be drawn on the scale of the series. Use forecast(1).plot(), or compare "
            "one_step(y) with classes(y)."
        )
