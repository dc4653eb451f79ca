"""Judging a model on the test rows, which trained nothing and chose nothing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from neurolab_ro.forecast.evaluation import baselines
from neurolab_ro.forecast.evaluation.comparison import NETWORK, Comparison
from neurolab_ro.forecast.evaluation.conclusion import conclusion
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors, RunErrors
from neurolab_ro.forecast.intervals import IntervalModel, in_units
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.support import Support
from neurolab_ro.forecast.time_split import TEST, TimeSplit
from neurolab_ro.series.correlation import autocorrelation, cross_correlation
from neurolab_ro.utils.types import Array

LEVEL = 0.9
LONGEST_CORRELATION = 20


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """How the networks did on the test rows, as they were before they saw those rows.

    `has_skill` says that they beat the best naive forecast by more than luck would, one step ahead or over
    `steps`. Errors are RMS, in the units of each output, and are measured against the values as given.
    """

    has_skill: bool
    conclusion: str
    steps: int
    one_step: dict[str, Array]
    multi_step: dict[str, Array]
    by_horizon: dict[str, Array]
    """For each method, the error 1, 2, … `steps` ahead."""
    coverage: float
    """The share of test values inside 90% intervals that were sized on the validation rows."""
    residuals: int
    autocorrelation: Array
    """Of the one-step errors at lags 0, 1, …, with a column for each output."""
    cross_correlation: Array
    """Of the one-step errors with earlier inputs: (lags, outputs, inputs)."""
    example_row: int
    example: Array
    """One closed-loop run over the last experiment's test rows, from `example_row` on."""
    better_baseline: str | None = None
    """The simple method that did clearly better than the networks over `steps`, if one did."""

    def errors(self, output: int = 0) -> pd.DataFrame:
        """The errors of one output, with a row for each method."""
        columns = {"1 step": self.one_step, f"1 to {self.steps} steps": self.multi_step}
        return pd.DataFrame(
            {name: {k: e[output] for k, e in errors.items()} for name, errors in columns.items()}
        )

    def __repr__(self) -> str:
        return self.conclusion


def judge(
    study: TimeSplit, search: Search, members: list[Member], errors: HeldOutErrors, floor: Array
) -> Verdict:
    """Make the forecasts that a user would have got on the test rows, and compare them with the baselines.

    The correction of the mean and the intervals are sized on the rows before the test rows.
    """
    rows = study.rows
    earlier = errors.before_the_test(study)
    spread = IntervalModel.measured(earlier, study.treatment.kind)
    correction = MeanCorrection.measured(study, earlier, spread.scale)
    single_steps = errors.single_steps.among(study.parts == TEST)
    test_runs = errors.runs[-1]
    near = single_steps.runs
    far = test_runs.runs
    recent_spread = spread.scale.follow(single_steps.errors, single_steps.levels).before_each_row
    spread_at_origins = recent_spread[single_steps.places(far.rows - far.ahead)]
    if study.rows_as_they_came is not rows:
        single_steps = RunErrors.along(near, study, members, study.rows_as_they_came)
        test_runs = RunErrors.along(far, study, members, study.rows_as_they_came)
    covered = _covered(study, test_runs, spread, spread_at_origins, floor)

    forecasts = {}
    for run_errors, linear in zip(
        (single_steps, test_runs), baselines.linear(study, search, near, far), strict=True
    ):
        runs = run_errors.runs
        forecasts[runs] = {
            NETWORK: correction.apply(run_errors.levels, runs.ahead).clip(floor),
            **baselines.naive_forecasts(study.given, runs, search.period),
            "linear ARX" if search.delays else "linear AR": linear.clip(floor),
        }
    steps = int(min(study.horizon, far.lengths.max()))
    one = Comparison(study.given, near, forecasts[near], 1)
    many = Comparison(study.given, far, forecasts[far], steps)

    residuals = single_steps.errors
    lags = min(LONGEST_CORRELATION, len(near.rows) // 3)
    crossed = [[cross_correlation(own, u, lags) for u in rows.u[near.rows].T] for own in residuals.T]
    crossed_shape = (residuals.shape[1], rows.u.shape[1], lags + 1)
    example = _first_run_of_the_last_experiment(study, far)
    shown = np.isin(far.rows - far.ahead, example) & (far.ahead < steps)
    return Verdict(
        has_skill=one.has_skill or many.has_skill,
        conclusion=conclusion(one, many),
        steps=steps,
        one_step=one.rms(),
        multi_step=many.rms(),
        by_horizon=many.by_horizon(),
        coverage=float(np.mean(many.counted(covered))),
        residuals=int(np.count_nonzero(rows.seen[near.rows])),
        autocorrelation=np.column_stack([autocorrelation(own, lags) for own in residuals.T]),
        cross_correlation=np.reshape(crossed, crossed_shape).transpose(2, 0, 1),
        example_row=int(rows.age[example].sum()),
        example=forecasts[far][NETWORK][shown],
        better_baseline=many.better_baseline(),
    )


def _first_run_of_the_last_experiment(study: TimeSplit, runs: Runs) -> np.ndarray:
    """Its origin, in an array that is empty if that experiment has no test run."""
    first_row = len(study.y) - len(study.stretches[-1].y)
    return runs.origins[runs.origins >= first_row][:1]


def _covered(
    study: TimeSplit, test: RunErrors, spread: IntervalModel, at_origins: Array, floor: Array
) -> np.ndarray:
    """Which values along the test runs fell inside their intervals, as those stood at each origin."""
    quantiles = spread.quantiles(test.runs.ahead, test.levels, LEVEL, at_origins)
    support = Support.of(study.given[study.parts != TEST])
    offset = study.rows.offset[test.runs.rows]
    lower, _, upper = in_units(quantiles, test.predicted, study.treatment, offset, floor, support)
    truth = study.given[test.runs.rows]
    rounding = 1e-9 * np.abs(truth)
    return (lower - rounding <= truth) & (truth <= upper + rounding)
