"""The base class of the forecasters. It handles the data, the time index, the intervals and the verdict.

A subclass only supplies the networks. `Forecaster.fit` goes through these stages, each in its own module:

1. `record` checks the data, and lays it out in time.
2. `preprocessing` splits the rows, screens the outliers and chooses the target transform.
3. The subclass trains an ensemble of networks on the training rows, and chooses on the validation rows.
4. `evaluation` judges the ensemble on the test rows.
5. `intervals` and `mean_correction` learn from the ensemble's errors.
6. `refit` trains the ensemble further on all rows.
"""

from dataclasses import MISSING, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors
from neurolab_ro.forecast.evaluation.verdict import judge
from neurolab_ro.forecast.input_range import InputRange
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL, IntervalModel
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.migration import complete_version_1
from neurolab_ro.forecast.prediction import make_forecast, recent_past
from neurolab_ro.forecast.preprocessing import Preprocessed, preprocess
from neurolab_ro.forecast.record import Record, pair_experiments
from neurolab_ro.forecast.refit import FinalEnsemble, Retrain, final_trends, refit
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.simulation import predict_closed_loop, predict_open_loop
from neurolab_ro.forecast.simulation_times import drop_earlier_inputs, simulation_index, starting_index
from neurolab_ro.forecast.stepping import Simulator
from neurolab_ro.forecast.studies import backtesting
from neurolab_ro.forecast.summary import Summary, summarise
from neurolab_ro.forecast.time_alignment import align_experiment, align_starting_rows, rows_on_timeline
from neurolab_ro.forecast.time_split import TEST, TimeSplit, count_rows_before
from neurolab_ro.forecast.value_types import ValueTypes
from neurolab_ro.series.time_axis.dates import in_time_order, in_time_order_together, index_of
from neurolab_ro.utils.data import is_several
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import Model, raise_not_fitted
from neurolab_ro.utils.saving import with_current_names
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_number, check_random_state

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_STEPS = 10_000_000
"""More steps than this are refused, so that a mistyped number does not fill the memory."""
UNCONFIRMED_ROWS = 2
"""An outlier may span two rows, so this many last rows are screened again when later ones arrive."""
RENAMED_ATTRIBUTES = {
    "treatment_": "target_transform_",
    "suspects_": "outlier_flags_",
    "spread_": "interval_model_",
    "support_": "value_types_",
}
"""This maps the names of learned attributes in the files of earlier releases to their names in the code."""


@dataclass(kw_only=True, eq=False, repr=False)
class Forecaster(LearnedState, Model):
    """Fits networks to a series, judges them, and forecasts with them. A setting that is None is chosen.

    - `split` gives the shares of the training, validation and test rows, in time order. The verdict is taken
      on the test rows.
    - `refit` says whether the chosen networks are then trained further on all rows.
    - `horizon` is the number of steps ahead that the choices aim at. By default it is a season, and at least
      12. With inputs it is the whole run.
    - `period` is the number of rows in a season, or 1 for none.
    - `season` is "remove" to have the season subtracted, or "lags" to have the networks learn it.
    - `transform` is the function that is applied to y first: "none", "sqrt" or "log".
    - `scaling` is "standard" for a mean of 0 and a variance of 1, or "range" for values in [−1, 1].
    - `robust` says whether the networks see each outlier clipped to the edge of the ordinary values, so that
      its influence is bounded. By default they do, unless the raw values are better on validation.
    - `clean` says whether outliers are dropped and treated as gaps. Either way, `outliers_` lists them.
    - `nonnegative` says whether results stop at zero. By default they do if the series was never negative.
    - `random_state` seeds the networks' first weights.
    """

    refit: bool = True
    nonnegative: bool | None = None
    random_state: Seed = 0

    def _make_search(self, has_inputs: bool) -> Search:
        """Check the subclass's settings, and return the lags and trends that they leave open."""
        raise NotImplementedError

    def _train_ensemble(
        self, split: TimeSplit, search: Search, rng: np.random.Generator
    ) -> tuple[list[Member], Retrain]:
        """Return the weighted members, fitted to the training rows, and a function that retrains one."""
        raise NotImplementedError

    def fit(self, y: Any, u: Any = None) -> Self:
        """Learn from outputs y and simultaneous inputs u: arrays, pandas objects, or lists of experiments."""
        check_choice("refit", self.refit, [True, False])
        check_choice("nonnegative", self.nonnegative, [True, False, None])
        record = Record.from_data(y, u)
        rng = check_random_state(self.random_state)
        with one_blas_thread(), np.errstate(all="ignore"):
            data = preprocess(self, record, self._make_search(record.inputs.count > 0))
            split = data.split
            floor = self._find_floor(data.record)

            search = data.search.suited_to(split, split.parts != TEST)
            members, retrain = self._train_ensemble(split, search, rng)
            errors = HeldOutErrors.measure(split, members)
            verdict = judge(split, data.search, members, errors, floor)

            # The test rows may show that the level has moved. Networks that can follow it are then chosen.
            trends = final_trends(split, data.search, errors) if self.refit else search.trends
            level_has_moved = trends != search.trends and trends != ("level",)
            if level_has_moved:
                members, retrain = self._train_ensemble(split, replace(data.search, trends=trends), rng)
                errors = HeldOutErrors.measure(split, members)

            interval_model = IntervalModel.fit(errors, split.target_transform.kind)
            correction = MeanCorrection.fit(split, errors, interval_model.scale)
            if self.refit:
                ensemble = refit(split, members, retrain, errors)
            else:
                ensemble = FinalEnsemble(split.target_transform, members, is_refitted=False)

        # Nothing is stored until every stage has passed, so that a fit which fails leaves the model whole.
        self._store_data_and_ensemble(data, ensemble)
        self.floor_ = floor
        self.verdict_ = verdict
        self.level_has_moved_ = level_has_moved
        self.interval_model_ = interval_model
        self.fitted_error_ = interval_model.next_error()
        self.correction_ = correction
        return self

    def forecast(self, steps: int, u_future: Any = None, level: float = DEFAULT_LEVEL) -> Forecast:
        """Forecast the `steps` values after the end of y. `u_future` holds the inputs of those steps.

        The intervals are meant to hold the share `level` of the values that come.
        """
        steps = _check_steps(steps)
        level = check_number("level", level, "(0, 1)")
        future_inputs = self.record_.read_future_inputs(u_future, steps)
        return make_forecast(self, future_inputs, level)

    def one_step(self, y: Any, u: Any = None, *, start: int | None = None) -> Any:
        """Predict each row of y from the measured rows before it, which is called open loop.

        The result is aligned with y, and is NaN until the lags are filled. A seasonal model must know the row
        of the fitted series at which y begins. It finds that from y's index or values, or else from `start`.
        """
        if is_several(y):
            return [self.one_step(pair.y, pair.u, start=start) for pair in pair_experiments(y, u)]
        experiment = self.record_.read_experiment(y, u)
        predicted = predict_open_loop(self, align_experiment(self, experiment, start))
        if experiment.timeline is not None:
            predicted = predicted[rows_on_timeline(y.index, experiment.timeline)]
        return self.record_.outputs.wrap_output(predicted, index_of(y))

    def simulate(self, u: Any, y_start: Any, steps: int | None = None, *, start: int | None = None) -> Any:
        """Return an output for every row of u, with the model fed its own outputs. This is closed loop.

        The result begins with `y_start`. With no inputs, u is None and `steps` is the number of rows in all.
        `start` is as in `one_step`.
        """
        record = self.record_
        if u is None and steps is None and record.inputs.count == 0:
            raise InputError(
                "With no inputs, say how many rows you want: simulate(None, y_start, steps=100)."
            )
        u = in_time_order(u)
        y_start = in_time_order(y_start)
        u = drop_earlier_inputs(u, y_start, record.timeline)
        known_y = record.outputs.read("y_start", y_start)
        known_rows = len(known_y)
        inputs = record.read_inputs("u", u, _simulation_length(u, steps, known_rows), f"steps is {steps}")
        if len(inputs) < known_rows:
            raise InputError(
                f"y_start has {known_rows} rows, and the whole run, which includes it, {len(inputs)}."
            )
        self.input_range_.warn(inputs)

        past = align_starting_rows(self, known_y, inputs[:known_rows], starting_index(u, y_start), start)
        y = predict_closed_loop(self, past, inputs[known_rows:])
        y[:known_rows] = np.where(np.isnan(known_y), y[:known_rows], known_y)
        return record.outputs.wrap_output(y, simulation_index(u, y_start, len(y), record.timeline))

    def start(self, y_start: Any, u_start: Any = None, *, start: int | None = None) -> Simulator:
        """Return a closed loop that continues from these rows. Its `step(u)` gives one output at a time."""
        y_start, u_start = in_time_order_together(y_start, u_start)
        tables = self.record_.read(y_start, u_start)
        return Simulator(self, align_starting_rows(self, tables.y, tables.u, index_of(y_start), start))

    def update(self, y: Any, u: Any = None) -> Self:
        """Add new observations, so that `forecast` continues from their end. The weights stay as they are."""
        y, u = in_time_order_together(y, u)
        tables = self.record_.read(y, u)
        previous = self.record_.experiments[-1]
        extended = previous.with_new_rows(tables.y, tables.u, index_of(y))
        new_rows = len(extended.y) - len(previous.y)

        outlier_flags = self.screening_.flag_outliers(extended, self.hindsight_)
        confirmed_rows = max(len(previous.y) - UNCONFIRMED_ROWS, 0)
        outlier_flags[:confirmed_rows] = self.outlier_flags_[-1][:confirmed_rows]
        if self.clean:
            extended = replace(extended, dropped=outlier_flags)
        self.target_transform_.check(extended.cleaned_y())

        experiments = [*self.record_.experiments[:-1], extended]
        self.record_ = replace(self.record_, experiments=experiments)
        self.outlier_flags_ = [*self.outlier_flags_[:-1], outlier_flags]
        self.floor_ = np.minimum(self.floor_, self._find_floor(self.record_))
        all_y = np.concatenate([experiment.y for experiment in experiments])
        self.value_types_ = ValueTypes.from_outputs(all_y)
        self.added_rows_ += new_rows
        self._update_intervals(new_rows)
        return self

    def backtest(self, y: Any, u: Any = None, **options: Any) -> backtesting.Backtest:
        """Fit afresh and forecast at each of several origins. See `neurolab_ro.forecast.backtest`."""
        return backtesting.backtest(self, y, u, **options)

    def summary(self) -> Summary:
        """Describe the model's equation, the use of each row, its errors beside baselines and the verdict."""
        return summarise(self)

    def plot(self, **options: Any) -> "Figure":
        """Draw the one-step response to the fitted series, and its error."""
        from neurolab_ro.plots.responses import response

        return response(self, **options)

    def _store_data_and_ensemble(self, data: Preprocessed, ensemble: FinalEnsemble) -> None:
        """Set the learned attributes that describe the data and the networks. See `LearnedState`."""
        split = data.split
        self.record_ = data.record
        self.rows_ = np.bincount(split.parts)
        self.added_rows_ = 0
        self.value_types_ = ValueTypes.from_outputs(split.raw_y)
        self.input_range_ = InputRange.from_training_rows(data.record.inputs.labels("u"), split, ensemble)

        self.screening_ = data.screening
        self.outlier_flags_ = data.outlier_flags
        self.hindsight_ = count_rows_before(TEST, data.record.lengths, split.parts)[-1]
        self.stray_inputs_ = np.sum([segment.count_clipped_inputs() for segment in split.segments], axis=0)

        self.target_transform_ = ensemble.target_transform
        self.members_ = ensemble.members
        self.is_refitted_ = ensemble.is_refitted
        self.horizon_ = split.horizon
        self.period_ = data.search.period
        self.dead_times_ = data.search.dead_times

    def _find_floor(self, record: Record) -> Array:
        """Return the lowest value that each output may be given: zero, or minus infinity."""
        if self.nonnegative is not None:
            return np.full(record.outputs.count, 0.0 if self.nonnegative else -np.inf)
        y = np.concatenate([experiment.cleaned_y() for experiment in record.experiments])
        was_ever_negative = (y < 0).any(axis=0)
        return np.where(was_ever_negative, -np.inf, 0)

    def _update_intervals(self, new_rows: int) -> None:
        """Let the width of the intervals follow the one-step errors of this many last rows."""
        scaled = ScaledSeries.from_segments(self.target_transform_, [recent_past(self, new_rows)])
        is_new = scaled.row_in_experiment >= len(scaled.z) - new_rows
        rows = np.flatnonzero(is_new & scaled.can_start)
        if len(rows) > 0:
            z = predict_ensemble(self.members_, scaled, Runs.single_steps(rows))
            levels = self.target_transform_.inverse_transform(z, scaled.offset[rows])
            self.interval_model_ = self.interval_model_.updated(scaled.z[rows] - z, levels)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild a forecaster from a file of this release or of an earlier one."""
        learned = with_current_names(saved["learned"], RENAMED_ATTRIBUTES)
        model = super().from_saved(saved | {"learned": learned})
        is_version_1 = "members_" in learned and "screening_" not in learned
        if is_version_1:
            complete_version_1(model)
        return model

    def __getattr__(self, name: str) -> Any:
        """Explain a missing attribute. Python calls this only after it has failed to find the name."""
        is_learned = name.endswith("_") and not name.startswith("_")
        if is_learned and "members_" not in vars(self):
            raise_not_fitted(self, "fit(y)")
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.")

    def __repr__(self) -> str:
        """Show the settings that differ from their defaults."""
        arguments = []
        for field in fields(self):
            value = repr(getattr(self, field.name))
            if field.default is MISSING or value != repr(field.default):
                arguments.append(f"{field.name}={value}")
        return f"{type(self).__name__}({', '.join(arguments)})"


def _simulation_length(u: Any, steps: int | None, known_rows: int) -> int:
    """Return the number of rows to simulate: `steps`, or else the length of u, or else that of y_start."""
    if steps is None and np.ndim(u) > 0:
        steps = np.size(u, 0)
    if not steps:
        steps = known_rows
    return _check_steps(steps)


def _check_steps(steps: Any) -> int:
    """Return the number of steps as an int, or raise an error if it is invalid or too large."""
    if check_integer("steps", steps) > MAX_STEPS:
        raise InputError(f"{steps:,} steps are more than the limit of {MAX_STEPS:,}.")
    return int(steps)
