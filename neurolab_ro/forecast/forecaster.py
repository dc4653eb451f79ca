"""What every forecaster shares: the treatment of the data, time, intervals and the verdict.

A subclass only supplies the networks.
"""

from dataclasses import MISSING, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.forecast.ensemble import paths
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors
from neurolab_ro.forecast.evaluation.verdict import judge
from neurolab_ro.forecast.input_range import InputRange
from neurolab_ro.forecast.intervals import IntervalModel
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.migration import from_version_1
from neurolab_ro.forecast.placing import place, place_start, rows_of, times_of_start
from neurolab_ro.forecast.prediction import finite, forecast_after, recent_past
from neurolab_ro.forecast.preparation import Preparation
from neurolab_ro.forecast.record import Record, paired
from neurolab_ro.forecast.refit import Delivered, Retrain, refit, trends_to_deliver
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.rows import Rows
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.saved_names import with_current_names
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.stepping import Simulator
from neurolab_ro.forecast.studies import backtesting
from neurolab_ro.forecast.summary import Summary, summarise
from neurolab_ro.forecast.support import Support
from neurolab_ro.forecast.time_split import TEST, TimeSplit, counts_before
from neurolab_ro.series.time_axis.dates import in_time_order_together, index_of
from neurolab_ro.utils.data import is_several
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import Model
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_number, check_random_state

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from neurolab_ro.core.history import History

MAX_STEPS = 10_000_000


@dataclass(kw_only=True, eq=False, repr=False)
class Forecaster(Preparation, Model):
    """Fits networks to a series, judges them, and forecasts with them. A setting that is None is chosen.

    - `split`: the shares of the training, validation and test rows, in time order. The test rows give the
      verdict. With `refit`, the chosen networks then train on with all rows.
    - `horizon`: the steps ahead that the choices aim at: a season, or 12; with inputs, the whole run.
    - `period`: the rows in a season, or 1 for none. `season` is "remove", or "lags" to have it learned.
    - `transform`: "none", "sqrt" or "log". `scaling`: "standard", or "range" for [−1, 1].
    - `robust`: whether the networks see each outlier pulled in to the edge of the ordinary values, so that
      its influence is bounded. By default they do, unless believing the outliers is better on validation.
    - `clean`: whether outliers are dropped, and treated as gaps. Either way they are listed in `outliers_`.
    - `nonnegative`: whether results stop at zero. By default they do if the series was never negative.
    """

    refit: bool = True
    nonnegative: bool | None = None
    random_state: Seed = 0

    def _search(self, driven: bool) -> Search:
        """Check the settings, and say which lags and trends they leave open."""
        raise NotImplementedError

    def _networks(
        self, study: TimeSplit, search: Search, rng: np.random.Generator
    ) -> tuple[list[Member], Retrain]:
        """The weighted members, fitted to the training rows, and how to train one on with all rows."""
        raise NotImplementedError

    def fit(self, y: Any, u: Any = None) -> Self:
        """Learn from outputs y and simultaneous inputs u: arrays, pandas objects, or lists of experiments."""
        check_choice("refit", self.refit, [True, False])
        check_choice("nonnegative", self.nonnegative, [True, False, None])
        record = Record.from_data(y, u)
        rng = check_random_state(self.random_state)
        with one_blas_thread(), np.errstate(all="ignore"):
            open_choices = self._search(record.inputs.count > 0)
            record, screening, suspects, study, search = self._prepare(record, open_choices)
            suited = search.suited_to(study, study.parts != TEST)
            members, retrain = self._networks(study, suited, rng)
            floor = self._floor(record)
            errors = HeldOutErrors.of(study, members)
            verdict = judge(study, search, members, errors, floor)
            trends = trends_to_deliver(study, search, errors) if self.refit else suited.trends
            level_has_moved = trends not in (suited.trends, ("level",))
            if level_has_moved:
                members, retrain = self._networks(study, replace(search, trends=trends), rng)
                errors = HeldOutErrors.of(study, members)
            spread = IntervalModel.measured(errors, study.treatment.kind)
            correction = MeanCorrection.measured(study, errors, spread.scale)
            delivered = Delivered(study.treatment, members, is_refitted=False)
            if self.refit:
                delivered = refit(study, members, retrain, errors)

        self.record_ = record
        self.screening_ = screening
        self.outlier_flags_ = suspects
        self.hindsight_ = counts_before(TEST, record.lengths, study.parts)[-1]
        self.target_transform_ = delivered.treatment
        self.members_ = delivered.members
        self.is_refitted_ = delivered.is_refitted
        self.level_has_moved_ = level_has_moved
        self.floor_ = floor
        self.support_ = Support.of(study.given)
        self.correction_ = correction
        self.spread_ = spread
        self.fitted_error_ = spread.next_error()
        self.added_rows_ = 0
        self.stray_inputs_ = np.sum([each.stray_inputs() for each in study.stretches], axis=0)
        self.input_range_ = InputRange.learned(record.inputs.labels("u"), study, delivered)
        self.verdict_ = verdict
        self.rows_ = np.bincount(study.parts)
        self.horizon_ = study.horizon
        self.period_ = search.period
        self.dead_times_ = search.delays
        return self

    def _floor(self, record: Record) -> Array:
        """The lowest value that each output may be given: zero, or minus infinity."""
        if self.nonnegative is not None:
            return np.full(record.outputs.count, 0.0 if self.nonnegative else -np.inf)
        y = np.concatenate([each.trusted()[0] for each in record.experiments])
        return np.where((y < 0).any(axis=0), -np.inf, 0)

    @property
    def depth_(self) -> int:
        """How many rows fill the lags, and so must come before the first prediction."""
        return max(member.design.depth for member in self.members_)

    @property
    def leader_(self) -> Member:
        """The member that pictures show: the best on validation, of those with hidden neurons if any."""
        return min(self.members_, key=lambda member: (not member.hidden, member.error))

    @property
    def history_(self) -> "History | None":
        """How the leading member trained in open loop. It is None for a linear one, which needs no epochs."""
        return self.leader_.history

    @property
    def outliers_(self) -> pd.DataFrame:
        """The values that stand alone, far from the rest. They are dropped only if `clean` is set."""
        names = self.record_.outputs.labels("y")
        found = [
            (k, each.index[row], names[column], each.y[row, column])
            for k, each in enumerate(self.record_.experiments)
            for row, column in np.argwhere(self.outlier_flags_[k])
        ]
        return pd.DataFrame(found, columns=["experiment", "time", "output", "value"])

    def forecast(self, steps: int, u_future: Any = None, level: float = 0.9) -> Forecast:
        """The `steps` values after the end of y, with intervals. `u_future` has those steps' inputs."""
        steps = _steps(steps)
        level = check_number("level", level, "(0, 1)")
        return forecast_after(self, self.record_.future_inputs(u_future, steps), level)

    def one_step(self, y: Any, u: Any = None, *, start: int | None = None) -> Any:
        """Open loop: each row predicted from the measured rows before it; NaN until the lags are filled.

        A seasonal model must know the row of the fitted series at which y begins. It finds that from y's
        index or values, or else from `start`.
        """
        if is_several(y):
            return [self.one_step(*pair, start=start) for pair in paired(y, u)]
        given = self.record_.read_experiment(y, u)
        rows = Rows.of(self.target_transform_, [place(self, given, start)])
        origins = np.flatnonzero(rows.can_start & (rows.age >= self.depth_))
        runs = Runs(origins, np.diff(origins, append=len(given.y)))
        predicted = np.full(given.y.shape, np.nan)
        if len(origins):
            z = paths(self.members_, rows, runs)
            predicted[runs.rows] = self._mean(z, rows.offset[runs.rows], runs.ahead)
        if given.timeline:
            predicted = predicted[rows_of(y.index, given.timeline)]
        return self.record_.outputs.wrap_output(predicted, index_of(y))

    def simulate(self, u: Any, y_start: Any, steps: int | None = None, *, start: int | None = None) -> Any:
        """Closed loop: the outputs for every row of u, beginning with `y_start` and then on their own.

        With no inputs, u is None and `steps` is the number of rows in all. `start` is as in `one_step`.
        """
        record = self.record_
        if u is None and steps is None and not record.inputs.count:
            raise InputError(
                "With no inputs, say how many rows you want: simulate(None, y_start, steps=100)."
            )
        u, y_start = record.aligned_run(u, y_start)
        known = record.outputs.read("y_start", y_start)
        count = np.size(u, 0) if steps is None and np.ndim(u) else steps
        inputs = record.read_inputs("u", u, _steps(count or len(known)), f"steps is {steps}")
        if len(inputs) < len(known):
            raise InputError(
                f"y_start has {len(known)} rows, and the whole run, which includes it, {len(inputs)}."
            )
        self.input_range_.warn(inputs)
        past = place_start(self, known, inputs[: len(known)], times_of_start(y_start, u), start)
        rows = Rows.of(self.target_transform_, [past.continued(inputs[len(known) :])])
        runs = Runs.one(past.measured_rows(), len(inputs))
        y = np.full(rows.z.shape, np.nan)
        if len(runs.rows):
            y[runs.rows] = self._mean(paths(self.members_, rows, runs), rows.offset[runs.rows], runs.ahead)
        y[: len(known)] = np.where(np.isnan(known), y[: len(known)], known)
        return record.outputs.wrap_output(y, record.run_index(index_of(u), index_of(y_start), len(y)))

    def start(self, y_start: Any, u_start: Any = None, *, start: int | None = None) -> Simulator:
        """A closed loop that continues from these rows, whose `step(u)` gives one output at a time."""
        y_start, u_start = in_time_order_together(y_start, u_start)
        known, inputs = self.record_.read(y_start, u_start)
        return Simulator(self, place_start(self, known, inputs, index_of(y_start), start))

    def update(self, y: Any, u: Any = None) -> Self:
        """Add new observations, so that `forecast` continues from their end. The weights stay as they are."""
        y, u = in_time_order_together(y, u)
        *earlier, last = self.record_.experiments
        longer = last.followed_by(*self.record_.read(y, u), index_of(y))
        last_known = max(len(last.y) - 2, 0)  # the last two rows are judged again, now that more are known
        suspects = self.screening_.found(longer, self.hindsight_)
        suspects[:last_known] = self.outlier_flags_[-1][:last_known]
        if self.clean:
            longer = replace(longer, wrong=suspects)
        self.target_transform_.check(longer.trusted()[0])

        self.record_ = replace(self.record_, experiments=[*earlier, longer])
        self.outlier_flags_ = [*self.outlier_flags_[:-1], suspects]
        self.floor_ = np.minimum(self.floor_, self._floor(self.record_))
        self.support_ = Support.of(np.concatenate([each.y for each in self.record_.experiments]))
        self.added_rows_ = self.added_rows_ + len(longer.y) - len(last.y)
        self._follow_the_spread(len(longer.y) - len(last.y))
        return self

    def backtest(self, y: Any, u: Any = None, **options: Any) -> backtesting.Backtest:
        """Fit afresh and forecast at each of several origins. See `neurolab_ro.forecast.backtest`."""
        return backtesting.backtest(self, y, u, **options)

    def summary(self) -> Summary:
        """The model's equation, what each row was used for, its errors beside baselines, and a conclusion."""
        return summarise(self)

    def plot(self, **options: Any) -> "Figure":
        """The one-step response to the fitted series, and its error."""
        from neurolab_ro.plots.forecasts import response

        return response(self, **options)

    def _follow_the_spread(self, new_rows: int) -> None:
        """Let the intervals follow the one-step errors of the last rows."""
        rows = Rows.of(self.target_transform_, [recent_past(self, new_rows)])
        is_new = rows.age >= len(rows.z) - new_rows
        origins = np.flatnonzero(is_new & rows.can_start)
        if len(origins):
            z = paths(self.members_, rows, Runs.single_steps(origins))
            levels = self.target_transform_.inverse_transform(z, rows.offset[origins])
            self.spread_ = self.spread_.updated(rows.z[origins] - z, levels)

    def _mean(self, z: Array, offset: Array, ahead: Indices) -> Array:
        """The mean of the series in the user's units, where the networks predict z so many steps ahead."""
        with np.errstate(all="ignore"):
            return finite(
                self.correction_.apply(self.target_transform_.inverse_transform(z, offset), ahead).clip(
                    self.floor_
                )
            )

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        current_names = {"treatment_": "target_transform_", "suspects_": "outlier_flags_"}
        model = super().from_saved(saved | {"learned": with_current_names(saved["learned"], current_names)})
        if "members_" in vars(model) and "screening_" not in vars(model):
            from_version_1(model)
        return model

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "members_" not in vars(self):
            raise _NotFitted(f"This {type(self).__name__} has not been fitted. Call fit(y) first.")
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.")

    def __repr__(self) -> str:
        changed = [
            f for f in fields(self) if f.default is MISSING or repr(getattr(self, f.name)) != repr(f.default)
        ]
        return f"{type(self).__name__}({', '.join(f'{f.name}={getattr(self, f.name)!r}' for f in changed)})"


class _NotFitted(InputError, AttributeError):
    pass


def _steps(steps: Any) -> int:
    if check_integer("steps", steps) > MAX_STEPS:
        raise InputError(f"{steps:,} steps are more than the limit of {MAX_STEPS:,}.")
    return int(steps)
