"""Fitting a forecaster, which is running its stages in order.

1. `transforms` splits the rows, handles the outliers, drops useless inputs and chooses the target transform.
2. `features` and `model` say which closed-loop networks to try, and `training` trains them on the training
   rows.
3. `ensemble` chooses among them on the validation rows.
4. `direct` trains the direct networks on the training rows, and `ensemble` gives them their share.
5. The whole is judged on the test rows.
6. `intervals` learns from the errors on the validation and test rows.
7. The networks are trained on all rows.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.direct.layout import Layout
from neurolab_ro.forecast.direct.trial import DirectTrial
from neurolab_ro.forecast.error_dependence import ErrorDependence
from neurolab_ro.forecast.evaluation.contributions import measure_contributions
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors
from neurolab_ro.forecast.evaluation.verdict import judge
from neurolab_ro.forecast.input_range import InputRange
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.preprocessing import Preprocessed
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.refit import FinalEnsemble, final_trends, refit
from neurolab_ro.forecast.search import Search, is_noise_around_a_level
from neurolab_ro.forecast.stages.sequence import Stages
from neurolab_ro.forecast.stages.training import Trained
from neurolab_ro.forecast.time_budget import TimeBudget
from neurolab_ro.forecast.time_split import TEST, TimeSplit, count_rows_before
from neurolab_ro.forecast.value_types import ValueTypes
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.special_days import SpecialDays
from neurolab_ro.series.time_axis.dates import is_dated
from neurolab_ro.utils.errors import InputError


def run_stages(
    model: LearnedState, stages: Stages, record: Record, rng: np.random.Generator
) -> dict[str, Any]:
    """Fit the stages to the record, and return the learned attributes by name. The model does not change."""
    budget = TimeBudget(model.time_budget)
    special_days = model.special_days()
    _check_direct_networks_are_possible(stages, record, special_days)

    data = stages.transforms.prepare(model, record, stages.features.search(record.inputs))
    split = data.split
    floor = model.find_floor(data.record)
    open_search = replace(data.search, has_direct_networks=_wants_direct_networks(stages, data))

    search = open_search.suited_to(split, split.parts != TEST)
    members, retrain = _train_closed_loop_networks(stages, split, search, rng, budget)
    errors = HeldOutErrors.measure(split, members)

    trial = None
    if search.has_direct_networks and _has_time_for_direct_networks(stages, budget):
        layout = Layout.create(data.record, search, split.horizon, special_days)
        trial = DirectTrial.run(stages, layout, data.record, split, errors, floor, rng, budget)
    given_inputs = np.concatenate([interpolate_gaps(experiment.u) for experiment in record.experiments])
    verdict = judge(split, given_inputs, data.search, members, errors, floor, stages.intervals, trial)

    # The test rows may show that the level has moved. Networks that can follow it are then chosen.
    trends = final_trends(split, data.search, errors) if model.refit else search.trends
    level_has_moved = trends != search.trends and trends != ("level",)
    if level_has_moved:
        members, retrain = _train_closed_loop_networks(
            stages, split, replace(open_search, trends=trends), rng, budget
        )
        errors = HeldOutErrors.measure(split, members)

    direct = None if trial is None else trial.calibrated(errors)
    contributions = measure_contributions(
        record.inputs.groups(), split, members, errors, trial, direct, floor
    )
    interval_model = stages.intervals.fit_closed_loop(errors, split.target_transform.kind)
    correction = MeanCorrection.fit(split, errors, interval_model.scale)

    ensemble = FinalEnsemble(split.target_transform, members, is_refitted=False)
    if model.refit:
        ensemble = refit(split, members, retrain, errors)
        if trial is not None and direct is not None:
            direct = trial.refitted(direct, ensemble.target_transform, rng, budget)

    return _describe_data(data, ensemble) | {
        "floor_": floor,
        "target_transform_": ensemble.target_transform,
        "members_": ensemble.members,
        "is_refitted_": ensemble.is_refitted,
        "direct_": direct,
        "level_has_moved_": level_has_moved,
        "was_cut_short_": budget.has_cut_work,
        "verdict_": verdict,
        "contributions_": contributions,
        "interval_model_": interval_model,
        "dependence_": ErrorDependence.fit(errors.single_steps, errors.multi_step),
        "fitted_error_": interval_model.next_error(),
        "correction_": correction,
    }


def _train_closed_loop_networks(
    stages: Stages, split: TimeSplit, search: Search, rng: np.random.Generator, budget: TimeBudget
) -> Trained:
    """Return the weighted members, fitted to the training rows, and a function that retrains one."""
    is_wide = stages.model.deserves_wide_search(split, search, rng)
    if search.has_direct_networks and not is_wide and split.training_size > thresholds.ROWS_BESIDE_DIRECT:
        split = replace(split, max_training_rows=thresholds.ROWS_BESIDE_DIRECT)
    candidates = stages.model.candidates(split, search, stages.ensemble.members, is_wide)
    trained = stages.training.train(
        split, candidates, bypass=stages.model.bypass, is_wide=is_wide, rng=rng, budget=budget
    )
    return Trained(stages.ensemble.choose(split, trained.members), trained.retrain)


def _check_direct_networks_are_possible(stages: Stages, record: Record, special_days: SpecialDays) -> None:
    """Raise an error if the user has asked for direct networks or special days, and the data allow none."""
    if special_days:
        if stages.direct is None:
            raise InputError("Only the direct networks read holidays and dates. Leave direct=False out.")
        if record.timeline is None or not is_dated(record.timeline.index):
            raise InputError(
                "holidays and dates need a series with dates. Give y as a pandas Series with those."
            )
    if stages.direct is None or not stages.direct.always:
        return
    if len(record.experiments) > 1:
        raise InputError("Direct networks, holidays and dates need a single series. Pass one experiment.")
    if record.lengths[0] < thresholds.MIN_ROWS_FOR_ANY_DIRECT:
        raise InputError(
            f"y has {record.lengths[0]} rows, and at least {thresholds.MIN_ROWS_FOR_ANY_DIRECT} are needed "
            "for direct networks, holidays and dates. Leave those settings out."
        )


def _wants_direct_networks(stages: Stages, data: Preprocessed) -> bool:
    """Return whether direct networks are asked for, or are allowed and suit the series."""
    if stages.direct is None:
        return False
    is_long = np.count_nonzero(data.split.scaled.is_measured) >= thresholds.MIN_DIRECT_ROWS
    suits_series = is_long and len(data.record.experiments) == 1 and not data.search.is_plant
    if stages.direct.always or not suits_series:
        return stages.direct.always
    has_causes = bool(data.search.periods) or data.split.has_inputs
    return has_causes or not is_noise_around_a_level(data.split.scaled.z[data.split.parts != TEST])


def _has_time_for_direct_networks(stages: Stages, budget: TimeBudget) -> bool:
    """Return whether there is time left for them. Those that the user asked for are trained regardless."""
    is_asked_for = stages.direct is not None and stages.direct.always
    return is_asked_for or not budget.is_spent(2 * thresholds.SEARCH_SHARE_OF_BUDGET)


def _describe_data(data: Preprocessed, ensemble: FinalEnsemble) -> dict[str, Any]:
    """Return the learned attributes that describe the data. `LearnedState` explains each of them."""
    split = data.split
    record = data.record
    input_range = InputRange.from_training_rows(record.inputs.labels("u"), split, ensemble)
    return {
        "record_": record,
        "rows_": np.bincount(split.parts),
        "added_rows_": 0,
        "value_types_": ValueTypes.from_outputs(split.raw_y),
        "input_range_": input_range.without_limits_on(data.dropped_inputs),
        "dropped_inputs_": data.dropped_inputs,
        "screening_": data.screening,
        "outlier_flags_": data.outlier_flags,
        "hindsight_": count_rows_before(TEST, record.lengths, split.parts)[-1],
        "stray_inputs_": np.sum([segment.count_clipped_inputs() for segment in split.segments], axis=0),
        "horizon_": split.horizon,
        "period_": data.search.season_period,
        "periods_": data.search.periods,
        "cycle_": data.search.cycle,
        "dead_times_": data.search.dead_times,
    }
