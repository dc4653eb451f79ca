"""What is settled before any network is trained: the split, the outliers, the season and the transform."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.screening import Screening, without_stray_inputs
from neurolab_ro.forecast.search import Search, dead_times
from neurolab_ro.forecast.stretch import Stretch
from neurolab_ro.forecast.support import Support
from neurolab_ro.forecast.target_transform import SCALINGS, TRANSFORMS
from neurolab_ro.forecast.time_split import (
    PARTS,
    TEST,
    TRAINING,
    VALIDATION,
    TimeSplit,
    counts_before,
    divide,
    rows_before,
)
from neurolab_ro.series.outlier_fitting import SPARSE_SHARE
from neurolab_ro.series.seasons import find_period, season_p_value
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Flags, Indices
from neurolab_ro.utils.validation import check_array, check_choice, check_integer, check_number

SHORTEST = 10
USUAL_SPLIT = (0.6, 0.25, 0.15)
MARGIN = 1.3
"""How many times smaller another treatment's validation error must be, to displace the usual one."""
MARGIN_WITH_INPUTS = 1.1
"""The same, for the transform of a series with inputs. Only the few rows with a promotion tell it apart."""
BOUNDING_MARGIN = 1.02
"""The same, for believing the outliers. Bounding costs little if they are real, and saves much if not."""
EARLIER_SPIKES = 2
"""After this many outliers that passed, a surprising newest row is taken for one more."""
SEASON_SIGNIFICANCE = 0.05
SEASON_SIGNIFICANCE_WITH_INPUTS = 0.001
"""The level is stricter with inputs, since they may explain what looks like a weak season."""
LATE_SHARE = 0.45
"""An input that first moves after this share of the rows would be almost absent from the training rows."""
FEWEST_ROWS_TO_SPLIT = 40
"""The split is moved past a late input's first move only if this many rows remain to be shared out."""


class Prepared(NamedTuple):
    record: Record
    """With the outliers marked as wrong, if the user asked for them to be dropped."""
    screening: Screening
    suspects: list[Flags]
    """The outliers of each experiment."""
    study: TimeSplit
    search: Search


class _Periods(NamedTuple):
    candidates: list[float]
    first_is_expected: bool
    """Whether the first was given by the user, or comes from the calendar and shows in the data."""


@dataclass(kw_only=True, eq=False, repr=False)
class Preparation:
    """The settings that say how a forecaster's data is split and treated. See `Forecaster`."""

    period: float | None = None
    horizon: int | None = None
    transform: str | None = None
    season: str | None = None
    scaling: str = "standard"
    clean: bool = False
    robust: bool | None = None
    split: tuple[float, float, float] = USUAL_SPLIT

    def _prepare(self, record: Record, search: Search) -> Prepared:
        """Find the outliers, choose how to read them, and choose the treatment that suits that reading."""
        self._check(record, search)
        parts = self._divide(record)
        believed = self._stretches(record, parts, search, None)
        periods = self._periods(record, believed, parts)
        plain = self._study(believed, parts, "none", 1, periods)
        _check_parts(plain)
        search = replace(search, delays=dead_times(plain))
        believed = self._stretches(record, parts, search, None)  # the dead times now show any stray inputs

        screening = _screening(record, parts, search.delays, periods.candidates)
        hindsights = counts_before(TEST, record.lengths, parts)
        suspects = [screening.found(*pair) for pair in zip(record.experiments, hindsights, strict=True)]
        earlier_spikes = int(np.concatenate(suspects)[parts != TEST].any(axis=1).sum())
        if self.clean:
            marked = [replace(e, wrong=found) for e, found in zip(record.experiments, suspects, strict=True)]
            record = replace(record, experiments=marked)
        elif self.robust is not False:
            screening = replace(screening, bounds=True, doubts_newest=earlier_spikes >= EARLIER_SPIKES)

        stretches = self._stretches(record, parts, search, screening)
        is_changed = earlier_spikes > 0 and (self.clean or screening.bounds)
        if not is_changed:
            return Prepared(record, screening, suspects, *self._treat(stretches, parts, periods, search))

        # The outliers may have hidden the season or the dead times, so those are sought again.
        new_periods = self._periods(record, stretches, parts)
        new_delays = dead_times(self._study(stretches, parts, "none", 1, new_periods))
        study, new_search = self._treat(stretches, parts, new_periods, replace(search, delays=new_delays))
        if screening.bounds and self.robust is None:
            rival, rival_search = self._treat(believed, parts, periods, search)
            bounded_error = new_search.probe(study, TimeSplit.absolute_error)
            if BOUNDING_MARGIN * rival_search.probe(rival, TimeSplit.absolute_error) < bounded_error:
                believing = replace(screening, bounds=False, doubts_newest=False)
                return Prepared(record, believing, suspects, rival, rival_search)
        return Prepared(record, screening, suspects, study, new_search)

    def _treat(
        self, stretches: list[Stretch], parts: Indices, periods: _Periods, search: Search
    ) -> tuple[TimeSplit, Search]:
        """Choose the season to remove, and then the transform. The search is told of the season."""
        if periods.first_is_expected:
            search = replace(search, period=periods.candidates[0])
            either = [*periods.candidates, 1.0]
        else:
            either = [1.0, *periods.candidates]
        removed = {"remove": periods.candidates, "lags": [1.0], None: either}[self.season] or [1.0]
        usual_transform, *other_transforms = self._transforms(stretches, parts, periods.first_is_expected)
        probe = cache(search.probe)

        def best(usual: TimeSplit, *others: TimeSplit, margin: float = MARGIN) -> TimeSplit:
            challenger = min(others, key=probe, default=None)
            return challenger if challenger and margin * probe(challenger) < probe(usual) else usual

        study = best(*(self._study(stretches, parts, usual_transform, period, periods) for period in removed))
        period = study.treatment.period
        transformed = [self._study(stretches, parts, other, period, periods) for other in other_transforms]
        study = best(study, *transformed, margin=MARGIN_WITH_INPUTS if study.is_driven else MARGIN)
        return study, replace(search, period=period) if period > 1 else search

    def _check(self, record: Record, search: Search) -> None:
        check_choice("transform", self.transform, [*TRANSFORMS, None])
        check_choice("season", self.season, ["remove", "lags", None])
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("clean", self.clean, [True, False])
        check_choice("robust", self.robust, [True, False, None])
        check_integer("horizon", 1 if self.horizon is None else self.horizon)
        if self.period not in (None, 1):
            check_number("period", self.period, "[2, inf)")
        shares = check_array("split", self.split)
        if shares.shape != (3,) or shares.min() <= 0 or abs(shares.sum() - 1) > 1e-6:
            raise InputError(
                "split must be three positive shares that sum to 1: training, validation and test."
            )
        depth = max([1, *(search.y_lags or ()), *(search.u_lags or ())])
        needs = {
            "a forecast": max(SHORTEST, int(1 / shares.min()) + 1),
            f"lags up to {depth}": int((depth + 4) / shares[0]) + 1,
            f"period={self.period}": int(2 * (self.period or 1)) + 1,
        }
        rows, reason = max(len(each.y) for each in record.experiments), max(needs, key=needs.__getitem__)
        if rows < needs[reason]:
            raise InputError(f"y has {rows} rows, and at least {needs[reason]} are needed for {reason}.")

    def _stretches(
        self, record: Record, parts: Indices, search: Search, screening: Screening | None
    ) -> list[Stretch]:
        """Each experiment as the screening reads it, or with no screening as it was given."""
        training_rows = counts_before(VALIDATION, record.lengths, parts)
        hindsights = counts_before(TEST, record.lengths, parts)
        stretches = []
        for each, known, hindsight in zip(record.experiments, training_rows, hindsights, strict=True):
            clock = partial(record.season_clock, each)
            if screening is None:
                stretch = Stretch.as_given(each.y, each.u, clock)
            else:
                stretch = screening.read(each, clock, hindsight=hindsight)
            if search.delays and self.robust is not False:
                stretch = replace(stretch, u=without_stray_inputs(each.y, each.u, known, search.delays))
            stretches.append(stretch)
        return stretches

    def _divide(self, record: Record) -> Indices:
        """The part of each row. The usual split is moved later if it would hide an input from training."""
        lengths = record.lengths
        lead = 0
        if tuple(self.split) == USUAL_SPLIT and len(lengths) == 1:
            for column in record.experiments[0].u.T:
                moves = np.flatnonzero(np.fmax.accumulate(column) > np.fmin.accumulate(column))
                if len(moves) and LATE_SHARE * len(column) < moves[0] <= len(column) - FEWEST_ROWS_TO_SPLIT:
                    lead = max(lead, int(moves[0]))
        return divide(lengths, self.split, lead)

    def _periods(self, record: Record, stretches: list[Stretch], parts: Indices) -> _Periods:
        """The seasons worth trying: the user's, or else the calendar's and one that the data suggest."""
        if self.period is not None:
            return _Periods([float(self.period)] if self.period > 1 else [], self.period > 1)
        known = rows_before(TEST, stretches, parts)
        is_driven = _is_driven(stretches, parts)
        timeline = record.experiments[-1].timeline
        calendar = []
        if timeline and (len(stretches) == 1 or record.shares_calendar):
            longest = max(len(stretch.y) for stretch in stretches)
            calendar = [period for period in timeline.periods() if 2 * period < longest]
        found = find_period(known[0].y[:, 0]) if len(known) == 1 and not is_driven else None
        new = [float(found)] if found and all(abs(found - period) >= 1 for period in calendar) else []

        significance = SEASON_SIGNIFICANCE_WITH_INPUTS if is_driven else SEASON_SIGNIFICANCE
        shown = [period for period in calendar if _p_value(known, period) < significance]
        unshown = [period for period in calendar if period not in shown]
        return _Periods(shown + new + unshown, bool(shown) or bool(self.season and calendar + new))

    def _transforms(self, stretches: list[Stretch], parts: Indices, has_a_season: bool) -> list[str]:
        """The usual one first. Without inputs it is the square root, which steadies a growing variance."""
        y = np.concatenate([stretch.y for stretch in stretches])
        lowest = np.nanmin(y) if self.clean else min(np.nanmin(stretch.given) for stretch in stretches)
        if self.transform == "log" and lowest <= 0:
            raise InputError(f"transform='log' needs positive values, and y holds {lowest:g}. Use 'sqrt'.")
        if self.transform:
            return [self.transform]
        # Where zeros are common no transform steadies the variance, and each makes the mean harder to find.
        known = y[parts != TEST]
        is_sparse = np.mean(known == 0, axis=0) >= SPARSE_SHARE
        support = Support.of(known)
        is_coarse = support.is_count & support.is_often_zero
        if lowest < 0 or (is_sparse | is_coarse).any():
            return ["none"]
        if _is_driven(stretches, parts):
            # A plant's inputs add to its output. A promotion, or a season, may multiply a series instead.
            u = np.concatenate([stretch.u for stretch in stretches])[parts != TEST]
            has_a_flag = any(len(np.unique(own[~np.isnan(own)])) == 2 for own in u.T)
            return ["none", "log"] if lowest > 0 and (has_a_flag or has_a_season) else ["none"]
        return ["sqrt", "none", "log"] if lowest > 0 else ["sqrt", "none"]

    def _study(
        self, stretches: list[Stretch], parts: Indices, transform: str, period: float, periods: _Periods
    ) -> TimeSplit:
        if _is_driven(stretches, parts):
            usual_horizon = max(len(stretch.y) for stretch in stretches)
        else:
            usual_horizon = int(np.clip(round(max(periods.candidates, default=1)), 12, 100))
        return TimeSplit.of(stretches, parts, self.horizon or usual_horizon, transform, period, self.scaling)


def _screening(record: Record, parts: Indices, delays: tuple[int, ...], periods: list[float]) -> Screening:
    """Detectors that are fitted on the training rows of the experiment that has most of them."""
    counts = counts_before(VALIDATION, record.lengths, parts)
    longest = int(np.argmax(counts))
    return Screening.fitted(record.experiments[longest], counts[longest], delays, periods)


def _is_driven(stretches: list[Stretch], parts: Indices) -> bool:
    """Whether any input moves in the training rows. If none does, the networks see no inputs."""
    u = np.concatenate([stretch.u for stretch in stretches])[parts == TRAINING]
    return bool((np.fmin.reduce(u) < np.fmax.reduce(u)).any())


def _p_value(stretches: list[Stretch], period: float) -> float:
    """That of the output which shows the season most clearly."""
    clocks = [stretch.times(period) for stretch in stretches]
    outputs = range(stretches[0].y.shape[1])
    return min(season_p_value([each.y[:, k] for each in stretches], clocks, period) for k in outputs)


def _check_parts(study: TimeSplit) -> None:
    for part, name in enumerate(PARTS):
        usable = np.count_nonzero((study.parts == part) & study.rows.seen & study.rows.can_start)
        if usable < (3 if part == TRAINING else 1):
            raise InputError(
                f"The {name} part of y has too few measured rows that follow one another. "
                "Drop long runs of gaps at either end, or fill some gaps."
            )
