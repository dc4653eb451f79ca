"""The errors that the networks make before they have seen the held-out rows.

The verdict, the intervals and the correction of the mean are all worked out from these.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast.ensemble import paths
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.rows import Rows
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.time_split import TEST, TRAINING, VALIDATION, TimeSplit
from neurolab_ro.utils.types import Array, Flags, Indices

MOST_ROWS = 20_000
"""Errors are measured on at most this many of the latest rows of each part."""
SHORTEST_RUN = 24
"""Runs are at least this long where the rows allow it, since a user may ask for more than the horizon."""
LONGEST_RUN = 500


@dataclass(frozen=True, eq=False)
class RunErrors:
    """The ensemble's predictions along some runs. All but `levels` is in the networks' units."""

    runs: Runs
    predicted: Array
    levels: Array
    """The predictions in the user's units."""
    errors: Array
    """Against the values that the networks learn from, in which outliers may be bounded or dropped."""
    errors_as_given: Array

    @classmethod
    def along(cls, runs: Runs, study: TimeSplit, members: list[Member], rows: Rows | None = None) -> Self:
        """The predictions that start from `rows`, which are by default the study's usual ones."""
        rows = rows or study.rows
        predicted = paths(members, rows, runs)
        given = study.given[runs.rows]
        if study.treatment.kind == "log":  # a dropped outlier need not be positive
            given = np.maximum(given, np.nanmin(study.y, axis=0) / 1000)
        errors = rows.z[runs.rows] - predicted
        is_changed = study.given[runs.rows] != study.y[runs.rows]
        as_given = np.where(
            is_changed, study.treatment.transform(given, rows.offset[runs.rows]) - predicted, errors
        )
        return cls(runs, predicted, study.in_units(predicted, runs), errors, as_given)

    def among(self, rows: Flags) -> Self:
        """Of runs that are single steps, those at the flagged rows."""
        kept = rows[self.runs.rows]
        runs = Runs.single_steps(self.runs.rows[kept])
        tables = (self.predicted, self.levels, self.errors, self.errors_as_given)
        return type(self)(runs, *(values[kept] for values in tables))

    def places(self, rows: Indices) -> Indices:
        """Of runs that are single steps, the place of the step at each of these rows, or else the next."""
        return np.searchsorted(self.runs.rows, rows).clip(max=len(self.runs.rows) - 1)


@dataclass(frozen=True, eq=False)
class HeldOutErrors:
    """Single steps on every part, in time order, and closed-loop runs on the held-out parts."""

    single_steps: RunErrors
    runs: tuple[RunErrors, ...]
    """Those on the validation rows, and then those on the test rows."""
    held_out: Flags
    """The rows that were not trained on."""
    known: Flags
    """The rows that these errors cover."""
    wandering_share: float
    """The share of the ensemble that has no level to return to."""

    @classmethod
    def of(cls, study: TimeSplit, members: list[Member]) -> Self:
        rows = study.rows
        depth = max(member.design.depth for member in members)
        can_be_predicted = rows.can_start & ((rows.age >= depth) | (study.parts != TRAINING))
        origins = [
            np.flatnonzero(can_be_predicted & (study.parts == part))[-MOST_ROWS:]
            for part in (TRAINING, VALIDATION, TEST)
        ]
        single_steps = Runs.single_steps(np.sort(np.concatenate(origins)))
        length = int(np.clip(study.horizon, SHORTEST_RUN, LONGEST_RUN))
        runs = [study.runs(part, length, MOST_ROWS // length, MOST_ROWS) for part in (VALIDATION, TEST)]
        return cls(
            single_steps=RunErrors.along(single_steps, study, members),
            runs=tuple(RunErrors.along(each, study, members) for each in runs),
            held_out=study.parts != TRAINING,
            known=np.ones(len(study.parts), dtype=bool),
            wandering_share=sum(member.weight for member in members if member.design.trend != "level"),
        )

    def before_the_test(self, study: TimeSplit) -> Self:
        """The same without the test rows."""
        known = study.parts != TEST
        return replace(self, single_steps=self.single_steps.among(known), runs=self.runs[:1], known=known)


def variance_growth(single_steps: RunErrors, first: Array, runs: list[Runs], later: list[Array]) -> Array:
    """How much the variance of the error has grown beyond its first step, with a row for each step ahead.

    `first` holds the errors of the single steps, and `later` those along each set of runs. Each later error
    is compared with the one-step error at the same row, so that a hard row does not pass for growth.
    """
    rows = np.concatenate([each.rows for each in runs])
    ahead = np.concatenate([each.ahead for each in runs])
    places = single_steps.places(rows)
    growth = np.concatenate(later) ** 2 - first[places] ** 2
    paired = (single_steps.runs.rows[places] == rows) & ~np.isnan(growth).any(axis=1)
    if not paired.any():
        return np.zeros((1, first.shape[1]))
    growth = growth[paired]
    ahead = ahead[paired]

    # Distant steps have few runs. They are pooled in widening bands, and the last are left out.
    counts = np.bincount(ahead)
    steps = np.arange(np.count_nonzero(counts >= counts.max() / 2))
    band = np.searchsorted(np.unique(np.ceil(1.25 ** np.arange(70))), ahead + 1, "right")
    band = np.unique(band, return_inverse=True)[1]
    sizes = np.bincount(band)
    middles = np.bincount(band, ahead) / sizes
    table = np.column_stack([np.interp(steps, middles, np.bincount(band, own) / sizes) for own in growth.T])
    table[0] = 0
    return np.maximum.accumulate(table)
