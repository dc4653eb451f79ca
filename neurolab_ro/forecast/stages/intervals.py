"""The last stage, which learns from the held-out errors how wide the intervals must be."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.evaluation.held_out import HeldOutErrors
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL, IntervalModel
from neurolab_ro.forecast.stages.functions import Function
from neurolab_ro.forecast.stages.stage import Stage
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Intervals(Stage):
    """Sizes the intervals by the held-out errors, and follows any skew or heavy tails that those show."""

    def fit_closed_loop(self, errors: HeldOutErrors, transform: str | Function) -> IntervalModel:
        """Return the distribution of the closed-loop networks' error at each step ahead."""
        return IntervalModel.fit(errors, transform)

    def direct_widening(self, ratios: Array) -> float:
        """Return the factor for the direct networks' widths, from the ratios of held-out errors to those.

        If the widths were right, nine ratios in ten would be smaller than 1. Conformal prediction would widen
        them until that holds. But those networks knew only the training rows, and the closed loop's share of
        the interval is already sized on held-out errors. So only a part of that widening is made.
        """
        if len(ratios) == 0:
            return 1.0
        full_widening = np.quantile(np.abs(ratios), DEFAULT_LEVEL)
        return float(np.clip(full_widening, 1, thresholds.MAX_FULL_WIDENING) ** thresholds.WIDENING_POWER)


@dataclass(frozen=True)
class GaussianIntervals(Intervals):
    """Takes the closed loop's errors to be Gaussian, as most textbooks do, whatever their real shape."""

    def fit_closed_loop(self, errors: HeldOutErrors, transform: str | Function) -> IntervalModel:
        return replace(IntervalModel.fit(errors, transform), innovation_quantiles=())
