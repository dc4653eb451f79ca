"""Everything that is settled before a network is trained: the split, the outliers and the transform.

`preprocess` takes these steps in order:

1. The rows are assigned to the training, validation and test parts.
2. A dead time is proposed for each input, so that a response to an input is not taken for an outlier.
3. The outliers are found, and then dropped or clipped as the settings ask.
4. The inputs that do not help are dropped.
5. The seasons and the transform are chosen, and the dead times are confirmed on the validation rows.
6. If outliers were clipped, the raw data gets its chance too, and the validation rows decide.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.data_settings import DEFAULT_SPLIT, DataSettings, check_data_settings
from neurolab_ro.forecast.dead_times import confirm_dead_times, propose_dead_times
from neurolab_ro.forecast.input_selection import find_useless_inputs
from neurolab_ro.forecast.outlier_screening import OutlierScreening, clip_stray_inputs
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.time_split import (
    PART_NAMES,
    TEST,
    TRAINING,
    VALIDATION,
    TimeSplit,
    assign_parts,
    count_rows_before,
)
from neurolab_ro.forecast.transform_selection import Selection, TransformSelector
from neurolab_ro.series.special_days import SpecialDays
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Flags, Indices

MIN_USABLE_TRAINING_ROWS = 3
"""No design of lags is tried on fewer examples than this. The other two parts need one usable row each."""


class Preprocessed(NamedTuple):
    """The result of preprocessing."""

    record: Record
    """Its outliers are marked as dropped, if the user asked for that."""
    screening: OutlierScreening
    outlier_flags: list[Flags]
    """For each experiment, this marks the values of y that are outliers."""
    split: TimeSplit
    search: Search
    """This is the search for lags, completed with the dead times and the seasons."""
    dropped_inputs: list[int]
    """These are the numbers of the inputs that do not help."""


def preprocess(settings: DataSettings, record: Record, search: Search) -> Preprocessed:
    """Split the rows, handle the outliers, drop the useless inputs, and choose the target transform."""
    check_data_settings(settings, record, search)
    parts = _assign_parts(settings, record)

    raw = TransformSelector.create(settings, record, _make_segments(record, parts), parts)
    plain_split = raw.plain_split()
    _check_usable_rows(plain_split)
    search = replace(search, dead_times=propose_dead_times(plain_split, raw.candidates.shown))

    screening = _fit_screening(record, parts, search.dead_times, raw.candidates.periods)
    outlier_flags = _flag_outliers(screening, record, parts, settings.special_days())
    past_outliers = int(np.concatenate(outlier_flags)[parts != TEST].any(axis=1).sum())
    if settings.clean:
        record = _drop_outliers(record, outlier_flags)
    elif settings.robust is not False:
        expects_more = past_outliers >= thresholds.OUTLIERS_TO_EXPECT_MORE
        screening = replace(screening, clips_outliers=True, clips_newest=expects_more)

    segments = _make_segments(record, parts, screening)
    if settings.robust is not False:
        segments = _clip_stray_inputs(segments, parts, search.dead_times)
    selector = raw.with_segments(segments)
    outliers_were_changed = past_outliers > 0 and (settings.clean or screening.clips_outliers)
    if outliers_were_changed:  # They may have hidden the seasons or the dead times, so both are sought again.
        selector = TransformSelector.create(settings, record, segments, parts)
        dead_times = propose_dead_times(selector.plain_split(), selector.candidates.shown)
        search = replace(search, dead_times=dead_times)

    useless_inputs = _find_useless_inputs(selector, search)
    if useless_inputs:
        segments = [_with_constant_inputs(segment, useless_inputs) for segment in segments]
        selector = TransformSelector.create(settings, record, segments, parts)
    selection = _select(selector, search)

    if outliers_were_changed and screening.clips_outliers and settings.robust is None:
        unscreened = _with_raw_outputs(selection)
        if thresholds.CLIPPING_MARGIN * _absolute_error(unscreened) < _absolute_error(selection):
            screening = replace(screening, clips_outliers=False, clips_newest=False)
            selection = _select(selector.with_segments(unscreened.split.segments), search)
    return Preprocessed(record, screening, outlier_flags, selection.split, selection.search, useless_inputs)


def _select(selector: TransformSelector, search: Search) -> Selection:
    """Choose the target transform, and keep the dead times that earn their place under it."""
    split, search = selector.select(search)
    return Selection(split, confirm_dead_times(split, search))


def _find_useless_inputs(selector: TransformSelector, search: Search) -> list[int]:
    """Return the numbers of the inputs that do not help. One whose lags the user gave is never among them."""
    may_be_dropped = np.array([lags is None and search.y_lags != () for lags in search.u_lags], dtype=bool)
    if not may_be_dropped.any():
        return []
    search = replace(search, periods=selector.candidates.shown)
    return find_useless_inputs(selector.plain_split(), search, may_be_dropped)


def _with_constant_inputs(segment: Segment, inputs: list[int]) -> Segment:
    """Return the segment with these inputs set to zero. No network reads an input that never moves."""
    is_dropped = np.isin(np.arange(segment.u.shape[1]), inputs)
    return replace(
        segment, u=np.where(is_dropped, 0, segment.u), raw_u=np.where(is_dropped, 0, segment.raw_u)
    )


def _with_raw_outputs(selection: Selection) -> Selection:
    """Return the same choices, fitted to the outputs with their outliers left as they are."""
    split = selection.split
    segments = [segment.with_outputs(segment.raw_y) for segment in split.segments]
    raw_split = TimeSplit.create(segments, split.parts, split.horizon, split.recipe)
    return Selection(raw_split, selection.search)


def _assign_parts(settings: DataSettings, record: Record) -> Indices:
    """Return the part of each row. The default split is moved later if it would hide an input."""
    leading_rows = 0
    if tuple(settings.split) == DEFAULT_SPLIT and len(record.experiments) == 1:
        for column in record.experiments[0].u.T:
            has_moved = np.fmax.accumulate(column) > np.fmin.accumulate(column)
            first_move = int(has_moved.argmax())  # This is 0 for an input that never moves.
            is_late = first_move > thresholds.LATE_INPUT_SHARE * len(column)
            leaves_enough_rows = len(column) - first_move >= thresholds.MIN_ROWS_TO_SPLIT
            if is_late and leaves_enough_rows:
                leading_rows = max(leading_rows, first_move)
    return assign_parts(record.lengths, settings.split, leading_rows)


def _check_usable_rows(split: TimeSplit) -> None:
    """Raise an error if a part has too few measured rows that follow a measured row."""
    is_usable = split.scaled.is_measured & split.scaled.can_start
    for part, name in enumerate(PART_NAMES):
        rows_needed = MIN_USABLE_TRAINING_ROWS if part == TRAINING else 1
        if np.count_nonzero(is_usable & (split.parts == part)) < rows_needed:
            raise InputError(
                f"The {name} part of y has too few measured rows that follow one another. "
                "Drop long runs of gaps at either end, or fill some gaps."
            )


def _make_segments(
    record: Record, parts: Indices, screening: OutlierScreening | None = None
) -> list[Segment]:
    """Return a segment for each experiment. Without a screening, it holds the raw values."""
    rows_before_test = count_rows_before(TEST, record.lengths, parts)
    segments = []
    for experiment, hindsight_rows in zip(record.experiments, rows_before_test, strict=True):
        clock = partial(record.season_clock, experiment)
        if screening is None:
            segments.append(Segment.from_raw(experiment.y, experiment.u, clock))
        else:
            segments.append(screening.apply(experiment, clock, hindsight_rows=hindsight_rows))
    return segments


def _clip_stray_inputs(segments: list[Segment], parts: Indices, delays: tuple[int, ...]) -> list[Segment]:
    """Return the segments with their stray input values clipped. `delays` holds the dead times."""
    if not delays:
        return segments
    lengths = [len(segment.y) for segment in segments]
    training_counts = count_rows_before(VALIDATION, lengths, parts)
    clipped_segments = []
    for segment, training_rows in zip(segments, training_counts, strict=True):
        u = clip_stray_inputs(segment.raw_y, segment.raw_u, training_rows, delays)
        clipped_segments.append(replace(segment, u=u))
    return clipped_segments


def _fit_screening(
    record: Record, parts: Indices, delays: tuple[int, ...], periods: list[float]
) -> OutlierScreening:
    """Fit the outlier detectors on the training rows of the experiment that has most of them."""
    training_counts = count_rows_before(VALIDATION, record.lengths, parts)
    longest = int(np.argmax(training_counts))
    return OutlierScreening.fit(record.experiments[longest], training_counts[longest], delays, periods)


def _flag_outliers(
    screening: OutlierScreening, record: Record, parts: Indices, special_days: SpecialDays
) -> list[Flags]:
    """Return the outliers of each experiment. Only the rows before the test are judged in hindsight."""
    rows_before_test = count_rows_before(TEST, record.lengths, parts)
    return [
        screening.flag_outliers(experiment, hindsight_rows, special_days)
        for experiment, hindsight_rows in zip(record.experiments, rows_before_test, strict=True)
    ]


def _drop_outliers(record: Record, outlier_flags: list[Flags]) -> Record:
    """Return the record with the flagged values marked as dropped."""
    experiments = [
        replace(experiment, dropped=flags)
        for experiment, flags in zip(record.experiments, outlier_flags, strict=True)
    ]
    return replace(record, experiments=experiments)


def _absolute_error(selection: Selection) -> float:
    """Return the mean absolute validation error of a quick linear model on this version of the data."""
    return selection.search.trial_error(selection.split, TimeSplit.absolute_error)
