"""Splitting the rows in time order, and scoring closed-loop runs on those held out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.forecast.rows import Rows
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stretch import Stretch
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.utils.types import Array, Flags, Indices

TRAINING, VALIDATION, TEST = range(3)
PARTS = ("training", "validation", "test")

SEARCH_ROWS, FINAL_ROWS = 10_000, 70_000


def divide(lengths: list[int], split: tuple[float, ...], lead: int = 0) -> Indices:
    """The part that each row belongs to. Every experiment is cut in the same shares, in time order.

    The first `lead` rows are all for training, and the shares then apply to the rows after them.
    """
    shares = np.cumsum(split)[:2]
    parts = []
    for length in lengths:
        cuts = lead + np.round((length - lead) * shares)
        parts.append(np.searchsorted(cuts, np.arange(length), "right"))
    return np.concatenate(parts)


def counts_before(part: int, lengths: list[int], parts: Indices) -> list[int]:
    """For experiments of these lengths, how many rows of each come before this part of it."""
    ends = np.cumsum(lengths)
    return [int(np.count_nonzero(own < part)) for own in np.split(parts, ends[:-1])]


def rows_before(part: int, stretches: list[Stretch], parts: Indices) -> list[Stretch]:
    """Each stretch, up to the row at which this part of it begins."""
    counts = counts_before(part, [len(stretch.y) for stretch in stretches], parts)
    return [stretch.cut(0, count) for stretch, count in zip(stretches, counts, strict=True)]


def _has_one_reading(stretch: Stretch) -> bool:
    pairs = (stretch.y, stretch.newest), (stretch.y, stretch.second_newest), (stretch.u, stretch.given_u)
    return all(np.array_equal(*pair, equal_nan=True) for pair in pairs)


@dataclass(frozen=True, eq=False)
class TimeSplit:
    """Stretches of outputs and inputs under one treatment, with the part that each row belongs to."""

    stretches: list[Stretch]
    parts: Indices
    horizon: int
    treatment: TargetTransform
    budget: int = SEARCH_ROWS
    """The most rows that one network is trained on. Beyond that, they are taken evenly from all."""

    @classmethod
    def of(
        cls,
        stretches: list[Stretch],
        parts: Indices,
        horizon: int,
        transform: str,
        period: float,
        scaling: str,
    ) -> Self:
        """The treatment is fitted on the training rows alone."""
        treatment = TargetTransform.fitted(
            rows_before(VALIDATION, stretches, parts), transform, period, scaling
        )
        return cls(stretches, parts, horizon, treatment)

    def whole(self) -> Self:
        """The same study with every row for training, for the last fit."""
        return replace(
            self,
            parts=np.full_like(self.parts, TRAINING),
            treatment=self.treatment.with_season_of(self.stretches),
            budget=max(self.budget, FINAL_ROWS),
        )

    @cached_property
    def rows(self) -> Rows:
        """The rows on which networks are trained and chosen. Each outlier is known for what it is."""
        settled = [stretch.reading(stretch.y) for stretch in self.stretches]
        return Rows.of(self.treatment, settled, rounded=True)

    @cached_property
    def rows_as_they_came(self) -> Rows:
        """The rows for the verdict. A run that starts right after an outlier cannot yet know it for one."""
        if all(_has_one_reading(stretch) for stretch in self.stretches):
            return self.rows
        return Rows.of(
            self.treatment, [replace(each, u=each.given_u) for each in self.stretches], rounded=True
        )

    @cached_property
    def y(self) -> Array:
        """The outputs that the networks learn from, in the user's units."""
        return np.concatenate([stretch.y for stretch in self.stretches])

    @cached_property
    def given(self) -> Array:
        """The outputs as the user gave them, with every outlier."""
        return np.concatenate([stretch.given for stretch in self.stretches])

    @cached_property
    def training(self) -> Flags:
        return self.parts == TRAINING

    @property
    def is_driven(self) -> bool:
        """Whether the networks see any input."""
        return bool(np.isfinite(self.treatment.inputs.spread).any())

    @cached_property
    def size(self) -> int:
        """How many measured rows there are to train on."""
        return int(np.count_nonzero(self.training & self.rows.seen))

    def examples(self, depth: int) -> Indices:
        """The training rows that a network with lags up to `depth` learns one step ahead."""
        if depth not in self._examples:
            rows = self.rows.examples(self.training, depth)
            if len(rows) > self.budget:  # at random, since a fixed stride could fall in step with a season
                rows = np.sort(np.random.default_rng(0).choice(rows, self.budget, replace=False))
            self._examples[depth] = rows
        return self._examples[depth]

    @cached_property
    def _examples(self) -> dict[int, Indices]:
        return {}

    def remaining(self, among: Flags) -> Indices:
        """For each row, how many rows from it on are among the chosen and in the same experiment."""
        stops = np.flatnonzero(np.r_[~among | (self.rows.age == 0), True])
        rows = np.arange(len(among))
        return (stops[np.searchsorted(stops, rows, "right")] - rows) * among

    def runs(self, part: int, horizon: int, most: int, latest: int | None = None) -> Runs:
        """At most `most` runs, spread evenly over the part or over its `latest` rows. None leaves it."""
        remaining = self.remaining(self.parts == part)
        origins = np.flatnonzero((remaining > 0) & self.rows.can_start)
        if latest:
            origins = origins[-latest:]
        origins = origins[:: -(-len(origins) // most) or 1]
        return Runs(origins, remaining[origins].clip(max=horizon))

    def segments(self, length: int, depth: int) -> Runs:
        """The training rows, cut into consecutive runs of about `length`, after the first `depth`."""
        remaining = self.remaining(self.training)
        origins = np.flatnonzero(self.training & self.rows.can_start & (self.rows.age >= depth))
        blocks = (origins - self.rows.age[origins]) + (self.rows.age[origins] - depth) // length
        origins = origins[np.r_[True, np.diff(blocks) > 0]]
        lengths = np.minimum(remaining[origins], np.diff(origins, append=len(remaining))).clip(
            max=self.budget
        )
        stride = -(-lengths.sum() // self.budget)
        return Runs(origins[::stride], lengths[::stride])

    @cached_property
    def validation(self) -> Runs:
        """Enough runs to predict each validation row several times, unless the rows are very many."""
        rows = max(int(np.count_nonzero(self.parts == VALIDATION)), 1)
        length = min(self.horizon, rows, SEARCH_ROWS // 2)
        most = 2 * len(self.stretches) if length == rows > 50 else min(12 * rows, 2 * SEARCH_ROWS) // length
        return self.runs(VALIDATION, length, most)

    @cached_property
    def _truth(self) -> tuple[Array, Array]:
        """The validation values, and the weight of each one's squared error."""
        truth, y = self.y[self.validation.rows], self.y[self.training]
        spread = np.fmax.reduce(y) - np.fmin.reduce(y)
        seen = ~np.isnan(truth)
        return np.nan_to_num(truth), seen / np.where(spread > 0, spread, 1) / np.sqrt(max(seen.sum(), 1))

    def error(self, z: Array) -> float:
        """The RMS error of the validation runs `z`, in the user's units as a share of each output's range."""
        truth, weights = self._truth
        errors = ((self.in_units(z, self.validation) - truth) * weights).ravel()
        error = float(np.sqrt(errors @ errors))
        return max(error, 1e-7) if error < np.inf else np.inf

    def absolute_error(self, z: Array) -> float:
        """The mean absolute error of the validation runs `z`, on the values as given.

        This compares two readings of the outliers fairly. An outlier adds about the same to both errors, and
        it does not swamp their difference as it would in a sum of squares.
        """
        errors = self.in_units(z, self.validation) - self.given[self.validation.rows]
        known = self.given[self.training]
        unit = np.nanmean(np.abs(known - np.nanmedian(known, axis=0)), axis=0)
        return float(np.nanmean(np.abs(errors) / np.where(unit > 0, unit, 1)))

    def in_units(self, z: Array, runs: Runs) -> Array:
        """Predictions along these runs, turned back into the user's units."""
        return self.treatment.inverse_transform(z, self.rows.offset[runs.rows])

    def score(self, network: Network) -> float:
        return self.error(self.rows.run(network, self.validation))
