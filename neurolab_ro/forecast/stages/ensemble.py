"""The fifth stage, which decides how much say each network has in the forecast."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.stability import drop_unstable
from neurolab_ro.forecast.stages.stage import Stage
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.errors import DivergenceError, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

SHARES_TO_TRY = np.linspace(0, 1, 21)


def direct_is_far_worse(closed_loop_errors: Array, direct_errors: Array) -> bool:
    """Return whether the direct networks' mean absolute error is far above the closed loop's."""
    return bool(np.abs(direct_errors).sum() > thresholds.FAR_WORSE_DIRECT * np.abs(closed_loop_errors).sum())


@dataclass(frozen=True)
class Ensemble(Stage):
    """Averages up to `members` closed-loop networks, and gives one with a larger error a smaller weight."""

    members: int = 10

    def __post_init__(self) -> None:
        check_integer("members", self.members)

    def choose(self, split: TimeSplit, candidates: list[Member]) -> list[Member]:
        """Return the best of the stable candidates, with weights that sum to 1."""
        finite = [member for member in drop_unstable(split, candidates) if member.error < np.inf]
        if not finite:
            raise DivergenceError(
                "Every network ran away on the validation rows. Use a bounded neuron, such as tanh."
            )
        ranked = sorted(finite, key=lambda member: member.error)[: self.members]
        weights = np.asarray(self.weights(ranked, split), dtype=float)
        if weights.shape != (len(ranked),) or not (weights >= 0).all() or not 0 < weights.sum() < np.inf:
            raise PartError(
                f"{type(self).__name__}.weights returned {weights}. It must return a number from 0 up for "
                f"each of the {len(ranked)} members, and not only zeros."
            )
        shares = weights / weights.sum()
        return [
            replace(member, weight=float(share))
            for member, share in zip(ranked, shares, strict=True)
            if share > 0
        ]

    def weights(self, members: list[Member], split: TimeSplit) -> Array:
        """Return a weight for each member, of which the best comes first. They need not sum to 1.

            merit = (the lowest validation error / this member's)ᵖ

        Few validation rows are weak evidence, so the exponent p is then small and the weights are more even.
        The members of one trend share the merit of the best of them, so that their mere number gains nothing.
        """
        errors = np.array([member.error for member in members])
        validation_rows = len(np.unique(split.validation_runs.rows))
        exponent = np.clip(
            validation_rows / thresholds.ROWS_PER_MERIT_EXPONENT,
            thresholds.MIN_MERIT_EXPONENT,
            thresholds.MAX_MERIT_EXPONENT,
        )
        if members[0].closed_loop and split.training_size >= thresholds.MANY_ROWS:
            exponent = thresholds.MANY_ROWS_MERIT_EXPONENT
        merits = (errors[0] / errors) ** exponent

        trends = np.array([member.design.trend for member in members])
        weights = np.zeros(len(members))
        for trend in set(trends[merits >= thresholds.MIN_MERIT]):
            has_trend = (trends == trend) & (merits >= thresholds.MIN_MERIT)
            trend_merits = merits[has_trend]
            weights[has_trend] = trend_merits * trend_merits.max() / trend_merits.sum()
        return weights

    def direct_share(self, closed_loop_errors: Array, direct_errors: Array, are_favoured: bool) -> float:
        """Return the direct networks' share of the forecast, from the held-out errors of both kinds.

        Many shares are tried. The best of them would follow chance too closely, so the result is their
        average, in which a share with a lower error counts for more. The direct networks `are_favoured` if
        they have a season, a calendar or an input to read. That counts for nothing if they did far worse.
        """
        shares = SHARES_TO_TRY
        mixed_errors = closed_loop_errors + shares[:, None] * (direct_errors - closed_loop_errors)
        losses = np.abs(mixed_errors).sum(axis=1)
        if not losses.min() > 0:
            return float(shares[np.nan_to_num(losses, nan=np.inf).argmin()])
        has_prior = are_favoured and not direct_is_far_worse(closed_loop_errors, direct_errors)
        prior = (shares + shares[1]) ** thresholds.SHARE_PRIOR_POWER if has_prior else 1
        return float(np.average(shares, weights=prior * (losses.min() / losses) ** thresholds.SHARE_EXPONENT))


@dataclass(frozen=True)
class EqualWeights(Ensemble):
    """Gives the best `members` closed-loop networks the same weight, and any direct networks a half."""

    def weights(self, members: list[Member], split: TimeSplit) -> Array:
        return np.ones(len(members))

    def direct_share(self, closed_loop_errors: Array, direct_errors: Array, are_favoured: bool) -> float:
        return 0.5
