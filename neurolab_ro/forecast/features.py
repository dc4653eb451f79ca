"""The features that a member learns from, and the linear part that is fitted to them.

The features suit the series' trend. They are the lagged inputs, and the lagged outputs less a smoothed level.
With the trend "level", nothing is subtracted. Both the level and the features are linear in the regressors r:

    level = L·r        features = (B·r − centre) / spread

So any weights on the features can also be written as weights on r, which is what a delay line gives.
"""

import numpy as np

from neurolab_ro.forecast.linear import ridge_regression, stabilise
from neurolab_ro.forecast.member import Design, Lags
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array, Flags, Indices

SMOOTHING_RATES = np.array([0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0])
"""These rates of exponential smoothing are tried. At the rate 1, the level is simply the last value."""
SMOOTHING_ROWS = 2000
"""The rate is chosen on at most this many of the latest training rows, which keeps the choice quick."""
MIN_SMOOTHING_WEIGHT = 0.01
"""A lag whose weight is below this share of the newest one's is left out, which shortens the feedback."""
MIN_SPREAD = 1e-7
"""A feature that varies by less than this is taken for a constant, and is set to zero."""


class Features:
    """A design's features on the training rows of a split, and the linear part z = A·r + b that they give.

    Without `fit_linear_part`, the linear part only passes on the smoothed level, and the features are not
    standardised. Without `make_stable`, the fit is quicker, which suits a trial of the lags.
    """

    def __init__(
        self, split: TimeSplit, design: Design, fit_linear_part: bool = True, make_stable: bool = True
    ) -> None:
        self.split = split
        self.design = design
        self.inputs = split.scaled.u.shape[1]
        self.outputs = split.y.shape[1]
        self.rows = split.example_rows(design.depth)

        level_weights = _level_weights(split, design)
        y_lags = sorted({*design.y_lags, *level_weights})
        self.y_lags = tuple(y_lags) if y_lags else (1,)  # A Feedback layer needs a lag, even an unused one.
        self.first_y_column = len(design.all_u_lags) * self.inputs
        """The regressors hold the lagged inputs first, and the lagged outputs from this column on."""

        level_matrix, self.feature_matrix = self._make_matrices(level_weights)
        self.centre = np.zeros(len(self.feature_matrix))
        self.spread = np.ones(len(self.feature_matrix))
        self.linear_weights = level_matrix
        self.linear_bias = np.zeros(self.outputs)
        if fit_linear_part:
            self._fit_linear_part(level_matrix, make_stable)

    def regressors(self, rows: Indices) -> Array:
        """Return r(t) for each row t, in the order in which a member's delay layers give it."""
        series = self.split.scaled
        lagged_z = series.lag_matrix(series.interpolated_z, self.y_lags, rows)
        if self.inputs == 0:
            return lagged_z
        lagged_u = series.lag_matrix(series.u, self.design.all_u_lags, rows)
        return np.hstack([lagged_u, lagged_z])

    def examples(self, rows: Indices) -> Data:
        """Return the features of these rows as inputs x, and the errors of the linear part as targets d."""
        features = (self.regressors(rows) @ self.feature_matrix.T - self.centre) / self.spread
        return Data.plain(features, self.linear_errors(rows))

    def linear_errors(self, rows: Indices) -> Array:
        """Return the linear part's errors one step ahead, in these rows."""
        return self.split.scaled.z[rows] - self.regressors(rows) @ self.linear_weights.T - self.linear_bias

    def run_linear_part(self, runs: Runs) -> Array:
        """Return the linear part's closed-loop predictions. This is quicker than building its network."""
        return self.split.scaled.run_linear(
            self.linear_weights, self.linear_bias, self.design.all_u_lags, self.y_lags, runs
        )

    def used_regressors(self) -> Flags:
        """Flag the regressors that are read. One delay line serves all the inputs, so it may give more."""
        readers = np.vstack([self.feature_matrix, self.linear_weights])
        return np.count_nonzero(readers, axis=0) > 0

    def _make_matrices(self, level_weights: dict[int, float]) -> tuple[Array, Array]:
        """Return the matrices L and B, which turn the regressors into the level and into the features."""
        design = self.design
        width = self.first_y_column + len(self.y_lags) * self.outputs
        # Row i of the identity matrix picks out regressor i, so y_pickers[j] picks all outputs at lag j.
        pickers = np.eye(width)
        y_pickers = pickers[self.first_y_column :].reshape(len(self.y_lags), self.outputs, width)
        weight_of_each_lag = [level_weights.get(lag, 0.0) for lag in self.y_lags]
        level_matrix = np.einsum("j,jor->or", weight_of_each_lag, y_pickers)

        u_columns = []
        for k, lags in enumerate(design.u_lags):
            for lag in lags:
                u_columns.append(design.all_u_lags.index(lag) * self.inputs + k)
        y_positions = [self.y_lags.index(lag) for lag in design.y_lags]
        departures_from_level = y_pickers[y_positions] - level_matrix
        feature_matrix = np.vstack([pickers[u_columns], departures_from_level.reshape(-1, width)])
        return level_matrix, feature_matrix

    def _fit_linear_part(self, level_matrix: Array, make_stable: bool) -> None:
        """Standardise the features, and regress the next value's departure from the level on them."""
        has_bias = self.design.trend != "change"  # A bias would make the level drift.
        regressors = self.regressors(self.rows)
        z = self.split.scaled.z[self.rows]
        mean_regressors = np.zeros(regressors.shape[1])
        mean_z = np.zeros(self.outputs)
        if has_bias:
            equal_shares = np.full(len(z), 1 / len(z))  # A product with these is a quick mean of each column.
            mean_regressors = equal_shares @ regressors
            mean_z = equal_shares @ z
            regressors -= mean_regressors
        self.centre = self.feature_matrix @ mean_regressors
        features = regressors @ self.feature_matrix.T
        departures = z - mean_z - regressors @ level_matrix.T
        self.spread = np.sqrt(np.einsum("tf,tf->f", features, features) / len(z))
        self.spread[self.spread < MIN_SPREAD] = np.inf
        features /= self.spread

        feature_weights = ridge_regression(features, departures)
        weights = level_matrix + (feature_weights / self.spread) @ self.feature_matrix
        if make_stable:
            feedback = weights[:, self.first_y_column :]
            feedback[...] = stabilise(feedback, self.y_lags, keep_level=self.design.trend != "level")
        self.linear_weights = weights
        self.linear_bias = mean_z - weights @ mean_regressors


def _level_weights(split: TimeSplit, design: Design) -> dict[int, float]:
    """Return the weight of each lag in the smoothed level. It is the same for all the designs of a trend."""
    if design.trend == "level":
        return {}
    key = (design.trend, design.level_lags)
    if key not in split.level_weights:
        split.level_weights[key] = _choose_level_weights(split, design.trend, design.level_lags)
    return split.level_weights[key]


def _choose_level_weights(split: TimeSplit, trend: str, lags: Lags) -> dict[int, float]:
    """Return the weights of exponential smoothing, at the rate whose level best predicts the next value.

    At the rate α, each lag weighs 1 − α times as much as the one before it.
    """
    weights_by_rate = (1 - SMOOTHING_RATES[:, None]) ** np.arange(len(lags))
    weights_by_rate[weights_by_rate < MIN_SMOOTHING_WEIGHT] = 0
    weights_by_rate /= weights_by_rate.sum(axis=1, keepdims=True)

    series = split.scaled
    rows = split.example_rows(1)[-SMOOTHING_ROWS:]
    lagged_z = series.lag_matrix(series.interpolated_z, lags, rows)
    levels = weights_by_rate @ lagged_z.reshape(len(rows), len(lags), -1)
    errors = series.z[rows, None] - levels  # The axes are the row t, the rate r and the output o.
    if trend == "drift":
        errors -= errors.mean(axis=0)
    squared_error_by_rate = np.einsum("tro,tro->r", errors, errors)

    best_weights = weights_by_rate[squared_error_by_rate.argmin()]
    return {lag: weight for lag, weight in zip(lags, best_weights, strict=True) if weight > 0}
