"""Judging a model on the test rows, which were used neither to train it nor to choose it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.forecast.direct.trial import DirectTrial
from neurolab_ro.forecast.distribution import mix, mix_intervals
from neurolab_ro.forecast.evaluation.baselines import LinearBaseline, naive_forecasts
from neurolab_ro.forecast.evaluation.comparison import NETWORK, Comparison
from neurolab_ro.forecast.evaluation.conclusion import write_conclusion
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, RunErrors
from neurolab_ro.forecast.evaluation.part_predictions import PartPredictions
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL, IntervalModel, value_quantiles
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.stages.intervals import Intervals
from neurolab_ro.forecast.time_split import TEST, TimeSplit
from neurolab_ro.forecast.value_types import Quantiles, ValueTypes
from neurolab_ro.series.correlation import autocorrelation, cross_correlation
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags

MAX_CORRELATION_LAG = 20
"""The residuals are checked for correlation up to this lag. More lags would show more chance correlations."""
ROWS_PER_CORRELATION_LAG = 3
"""A short test part gets one lag for this many rows, so that each correlation rests on most of the rows."""
BOUND_TOLERANCE = 1e-9
"""A value that misses its interval by this share of its own size is inside it, apart from rounding."""


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """How the networks did on the test rows, before they were trained on those rows.

    All errors are RMS errors in the units of each output, measured against the values as they were given.
    """

    has_skill: bool
    """This says whether the networks beat the best naive forecast by more than luck would.

    It is enough that they do so one step ahead, or over `steps` steps.
    """
    conclusion: str
    """This is the verdict in a few sentences."""
    steps: int
    """This is the number of steps ahead over which the multi-step errors were measured."""
    one_step: dict[str, Array]
    """For each method, this is the error of each output one step ahead."""
    multi_step: dict[str, Array]
    """For each method, this is the error of each output over all steps from 1 to `steps`."""
    by_horizon: dict[str, Array]
    """For each method, this has a row for the errors 1, 2, …, `steps` steps ahead."""
    coverage: float
    """This is the share of the test values inside 90% intervals that were sized on the validation rows."""
    residuals: int
    """This is the number of one-step errors from which the correlations were worked out."""
    autocorrelation: Array
    """This is the autocorrelation of the one-step errors at lags 0, 1, …, with a column for each output."""
    cross_correlation: Array
    """This correlates the one-step errors with earlier inputs. Its shape is (lags, outputs, inputs)."""
    example_row: int
    """This is the row of the last experiment at which `example` begins."""
    example: Array
    """This is one closed-loop run over the test rows of the last experiment."""
    better_baseline: str | None = None
    """This names the simple method that did clearly better than the networks over `steps`, if one did."""
    predictions: PartPredictions | None = None
    """These are the one-step predictions on all three parts. A model from an older file has none."""

    def errors(self, output: int = 0) -> pd.DataFrame:
        """Return the one-step and multi-step errors of one output, with a row for each method."""
        one_step = {method: errors[output] for method, errors in self.one_step.items()}
        multi_step = {method: errors[output] for method, errors in self.multi_step.items()}
        return pd.DataFrame({"1 step": one_step, f"1 to {self.steps} steps": multi_step})

    def measures(self, output: int = 0) -> pd.DataFrame:
        """Return the RMSE, MAE, MAPE, MASE and R² of one output one step ahead, with a row for each part.

        A measure that is undefined, as MAPE is where a value is zero, is NaN, and a warning says why.
        """
        return self.kept_predictions().measures(output).table_with_warnings()

    def kept_predictions(self) -> PartPredictions:
        """Return `predictions`, or raise an error that says why there are none."""
        if self.predictions is None:
            raise InputError("This model was saved without its predictions on each part. Fit it again.")
        return self.predictions

    def __repr__(self) -> str:
        return self.conclusion


class _Correlations(NamedTuple):
    """The correlations of the one-step errors with their own past and with the past of the inputs."""

    auto: Array
    cross: Array


class _Example(NamedTuple):
    """One closed-loop run, and the row of its experiment at which it begins."""

    first_row: int
    predictions: Array


def judge(
    split: TimeSplit,
    given_inputs: Array,
    search: Search,
    members: list[Member],
    errors: HeldOutErrors,
    floor: Array,
    intervals: Intervals,
    trial: DirectTrial | None,
) -> Verdict:
    """Make the forecasts that a user would have got on the test rows, and compare them with the baselines.

    The intervals, the correction of the mean and the share of any direct networks are estimated from the rows
    before the test rows. `floor` is the lowest value that each output may be given. `given_inputs` are all
    the user's inputs, with those that were dropped.
    """
    earlier_errors = errors.without_test_rows(split)
    interval_model = intervals.fit_closed_loop(earlier_errors, split.target_transform.kind)
    correction = MeanCorrection.fit(split, earlier_errors, interval_model.scale)
    linear_baseline = LinearBaseline.fit(split, search)

    def network_forecasts(run_errors: RunErrors) -> Array:
        return correction.apply(run_errors.levels, run_errors.runs.ahead).clip(floor)

    def forecasts_of_every_method(run_errors: RunErrors) -> dict[str, Array]:
        runs = run_errors.runs
        forecasts = {NETWORK: network_forecasts(run_errors)}
        forecasts.update(naive_forecasts(split.raw_y, runs, search.season_period))
        forecasts[linear_baseline.name] = linear_baseline.predict(runs).clip(floor)
        return forecasts

    single_steps_in_hindsight = errors.single_steps.select_rows(split.parts == TEST)
    all_steps = _without_hindsight(errors.single_steps, split, members)
    single_steps = all_steps.select_rows(split.parts == TEST)
    long_runs = _without_hindsight(errors.multi_step[-1], split, members)
    long_forecasts = forecasts_of_every_method(long_runs)
    value_types = ValueTypes.from_outputs(split.raw_y[split.parts != TEST])
    interval = _closed_loop_interval(
        split, long_runs, single_steps_in_hindsight, interval_model, floor, value_types
    )
    direct = None if trial is None else trial.calibrated(earlier_errors)
    if trial is not None and direct is not None:
        prediction = replace(trial.predictions[-1], shapes=[entry.shape for entry in direct.outputs])
        is_direct = long_runs.runs.ahead < direct.layout.reach
        test_runs = trial.runs[-1]
        shares = direct.shares_by_row(test_runs.ahead, trial.series.is_special[test_runs.rows])
        long_forecasts[NETWORK][is_direct] = mix(
            long_forecasts[NETWORK][is_direct], prediction.mean(), shares
        )
        closed_loop = Quantiles(*(values[is_direct] for values in interval))
        mixed = mix_intervals(closed_loop, prediction.interval(DEFAULT_LEVEL), shares, value_types)
        for values, mixed_values in zip(interval, mixed, strict=True):
            values[is_direct] = mixed_values

    steps = int(min(split.horizon, long_runs.runs.lengths.max()))
    one_step = Comparison(split.raw_y, single_steps.runs, forecasts_of_every_method(single_steps), steps=1)
    multi_step = Comparison(split.raw_y, long_runs.runs, long_forecasts, steps)

    is_covered = _is_inside(split.raw_y[long_runs.runs.rows], interval)
    correlations = _residual_correlations(split, given_inputs, single_steps)
    example = _example_run(split, long_runs.runs, long_forecasts[NETWORK], steps)
    return Verdict(
        has_skill=one_step.has_skill or multi_step.has_skill,
        conclusion=write_conclusion(one_step, multi_step, has_direct_networks=direct is not None),
        steps=steps,
        one_step=one_step.rms_errors(),
        multi_step=multi_step.rms_errors(),
        by_horizon=multi_step.rms_errors_by_horizon(),
        coverage=float(np.mean(is_covered[multi_step.is_scored])),
        residuals=int(np.count_nonzero(split.scaled.is_measured[single_steps.runs.rows])),
        autocorrelation=correlations.auto,
        cross_correlation=correlations.cross,
        example_row=example.first_row,
        example=example.predictions,
        better_baseline=multi_step.better_baseline(),
        predictions=PartPredictions.from_split(
            split, all_steps.runs.rows, network_forecasts(all_steps), search.season_period
        ),
    )


def _without_hindsight(run_errors: RunErrors, split: TimeSplit, members: list[Member]) -> RunErrors:
    """Return the errors of the same runs, when each knows only what was known at its origin."""
    if split.scaled_without_hindsight is split.scaled:
        return run_errors
    return RunErrors.measure(run_errors.runs, split, members, split.scaled_without_hindsight)


def _closed_loop_interval(
    split: TimeSplit,
    long_runs: RunErrors,
    single_steps: RunErrors,
    model: IntervalModel,
    floor: Array,
    value_types: ValueTypes,
) -> Quantiles:
    """Return the closed-loop networks' intervals along the long runs, as those stood at each origin.

    The scale of the intervals follows the errors of the single steps up to that origin.
    """
    runs = long_runs.runs
    tracked = model.scale.track(single_steps.errors, single_steps.levels)
    size_at_origin = tracked.size_before_each_row[single_steps.positions_of(runs.origin_rows)]
    errors = model.error_quantiles(runs.ahead, long_runs.levels, DEFAULT_LEVEL, size_at_origin)
    offset = split.scaled.offset[runs.rows]
    return value_quantiles(errors, long_runs.predicted, split.target_transform, offset, floor, value_types)


def _is_inside(truth: Array, interval: Quantiles) -> Flags:
    tolerance = BOUND_TOLERANCE * np.abs(truth)
    return (interval.lower - tolerance <= truth) & (truth <= interval.upper + tolerance)


def _residual_correlations(split: TimeSplit, given_inputs: Array, single_steps: RunErrors) -> _Correlations:
    """Correlate the one-step errors with their past and the inputs. A pattern is something left to learn."""
    residuals = single_steps.errors
    # The split holds zeros for an input that no network reads, but the errors may still depend on that one.
    all_u = np.where(split.target_transform.is_constant_input, given_inputs, split.scaled.u)
    u = all_u[single_steps.runs.rows]
    max_lag = min(MAX_CORRELATION_LAG, len(residuals) // ROWS_PER_CORRELATION_LAG)

    auto = np.column_stack([autocorrelation(column, max_lag) for column in residuals.T])
    cross = np.empty((max_lag + 1, residuals.shape[1], u.shape[1]))
    for k, residual_column in enumerate(residuals.T):
        for j, input_column in enumerate(u.T):
            cross[:, k, j] = cross_correlation(residual_column, input_column, max_lag)
    return _Correlations(auto, cross)


def _example_run(split: TimeSplit, runs: Runs, predictions: Array, steps: int) -> _Example:
    """Return up to `steps` predictions of the last experiment's first run, or none if it has no run."""
    experiment_start = len(split.y) - len(split.segments[-1].y)
    origins = runs.origins[runs.origins >= experiment_start]
    if len(origins) == 0:
        return _Example(first_row=0, predictions=predictions[:0])
    is_shown = (runs.origin_rows == origins[0]) & (runs.ahead < steps)
    return _Example(int(origins[0] - experiment_start), predictions[is_shown])
