"""The forecaster, which is made of stages. It handles the data, the time index and the results.

`fitting.py` runs the stages, and `prediction.py` forecasts. NARX and the temporal forecasters are presets:
they only turn their own settings into stages.
"""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.forecast.components import Components, split_forecast
from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.evaluation.measure_table import check_output
from neurolab_ro.forecast.fitting import run_stages
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.migration import complete_version_1, complete_without_direct_networks
from neurolab_ro.forecast.prediction import make_forecast, recent_past
from neurolab_ro.forecast.record import Record, pair_experiments
from neurolab_ro.forecast.results import Forecast, check_levels
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.simulation import predict_closed_loop, predict_open_loop
from neurolab_ro.forecast.simulation_times import drop_earlier_inputs, simulation_index, starting_index
from neurolab_ro.forecast.stages import (
    DirectNetworks,
    Ensemble,
    Intervals,
    Lags,
    Stages,
    Training,
    Transforms,
)
from neurolab_ro.forecast.stages.sequence import STAGE_CLASSES
from neurolab_ro.forecast.stepping import Simulator
from neurolab_ro.forecast.studies import backtesting
from neurolab_ro.forecast.summary import Summary, summarise
from neurolab_ro.forecast.time_alignment import align_experiment, align_starting_rows, rows_on_timeline
from neurolab_ro.forecast.value_types import ValueTypes
from neurolab_ro.series.time_axis.dates import in_time_order, in_time_order_together, index_of
from neurolab_ro.utils.data import is_several
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import Model, raise_not_fitted
from neurolab_ro.utils.saving import with_current_names
from neurolab_ro.utils.types import Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_random_state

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

    These settings describe the task:

    - `horizon` is the number of steps ahead that the choices aim at. By default it is a season or three
      cycles, and from 12 to 100. For a plant it is the whole run.
    - `period` is the number of rows in a season, or 1 for none. Longer seasons around it may still be found.
      A list, such as [24, 168], is exact.
    - `holidays` is a country's code, such as "RO", or a region's, such as "ES-MD".
    - `dates` lists further special days. "12-24" comes every year, and "2024-03-08" comes once.
    - `split` gives the shares of the training, validation and test rows, in time order. The verdict is taken
      on the test rows.
    - `refit` says whether the chosen networks are then trained on all rows.
    - `nonnegative` says whether results stop at zero. By default they do if the series was never negative.
    - `time_budget` is a number of seconds. Networks are left untried, so that the fit takes about that long.
    - `random_state` seeds the networks' first weights.

    These each replace a stage by one from `forecast.stages`, or by your own:

    - `transforms`, `features`, `model`, `training`, `ensemble` and `intervals`. `model` may also be just the
      hidden layers.
    - `direct` is True, False or a `DirectNetworks`. By default those are tried on a series of 200 rows or
      more that is not a plant's, unless you have said what the networks are to be.

    `transform`, `season`, `scaling`, `robust` and `clean` are short for the settings of `stages.Transforms`.

    >>> import numpy as np
    >>> from neurolab_ro.forecast import stages
    >>> line = Forecaster(features=stages.Lags(2), model=0, intervals=stages.GaussianIntervals())
    >>> line.fit(np.arange(1, 31) ** 2).forecast(2).mean.round()
    array([ 961., 1024.])
    """

    refit: bool = True
    nonnegative: bool | None = None
    time_budget: float | None = None
    random_state: Seed = 0

    transforms: Transforms | None = None
    features: Lags | None = None
    model: Any = None
    training: Training | None = None
    direct: DirectNetworks | bool | None = None
    ensemble: Ensemble | None = None
    intervals: Intervals | None = None

    def preset_stages(self) -> Stages:
        """Return the stages that the plain settings stand for. A preset overrides this."""
        return Stages(Transforms(self.transform, self.season, self.scaling, self.robust, self.clean))

    def stages(self) -> Stages:
        """Return the forecaster's stages, which are those that it was given, and else its preset's."""
        stages = self.preset_stages()
        if any(getattr(self, name) is not None for name in STAGE_CLASSES):
            stages = stages.with_users_stages(self, untouched=type(self)().preset_stages())
        if isinstance(self.direct, DirectNetworks):
            return replace(stages, direct=self.direct)
        check_choice("direct", self.direct, [True, False, None])
        has_special_days = (
            self.holidays is not None or np.size(self.dates if self.dates is not None else []) > 0
        )
        if self.direct or (self.direct is None and has_special_days):
            return replace(stages, direct=DirectNetworks())
        if self.direct is None and stages.leave_the_networks_open:
            return replace(stages, direct=DirectNetworks(always=False))
        return stages

    def fit(self, y: Any, u: Any = None) -> Self:
        """Learn from outputs y and simultaneous inputs u: arrays, pandas objects, or lists of experiments."""
        check_choice("refit", self.refit, [True, False])
        check_choice("nonnegative", self.nonnegative, [True, False, None])
        record = Record.from_data(y, u)
        rng = check_random_state(self.random_state)
        with one_blas_thread(), np.errstate(all="ignore"):
            learned = run_stages(self, self.stages(), record, rng)
        # Nothing is stored until every stage has passed, so that a fit which fails leaves the model whole.
        vars(self).update(learned)
        return self

    def forecast(
        self, steps: int, u_future: Any = None, level: float | Sequence[float] = DEFAULT_LEVEL
    ) -> Forecast:
        """Forecast the `steps` values after the end of y. `u_future` holds the inputs of those steps.

        The intervals are meant to hold the share `level` of the values that come. A list gives several.
        """
        steps = _check_steps(steps)
        levels = check_levels(level)
        future_inputs = self.record_.read_future_inputs(u_future, steps)
        return make_forecast(self, future_inputs, levels)

    def components(self, steps: int, u_future: Any = None, output: int = 0) -> Components:
        """Split the mean forecast into the sum of a trend, the seasons, the special days and the inputs."""
        future_inputs = self.record_.read_future_inputs(u_future, _check_steps(steps))
        return split_forecast(self, future_inputs, check_output(output, self.record_.outputs.count))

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

        outlier_flags = self.screening_.flag_outliers(extended, self.hindsight_, self.special_days())
        confirmed_rows = max(len(previous.y) - UNCONFIRMED_ROWS, 0)
        outlier_flags[:confirmed_rows] = self.outlier_flags_[-1][:confirmed_rows]
        if self.stages().transforms.clean:
            extended = replace(extended, dropped=outlier_flags)
        self.target_transform_.check(extended.cleaned_y())

        experiments = [*self.record_.experiments[:-1], extended]
        self.record_ = replace(self.record_, experiments=experiments)
        self.outlier_flags_ = [*self.outlier_flags_[:-1], outlier_flags]
        self.floor_ = np.minimum(self.floor_, self.find_floor(self.record_))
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
        if "members_" in learned and "direct_" not in learned:
            complete_without_direct_networks(model)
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
