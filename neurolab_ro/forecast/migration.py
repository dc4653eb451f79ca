"""Completing a forecaster that was saved in format version 1, so that it answers as it did then."""

from typing import TYPE_CHECKING

import numpy as np

from neurolab_ro.forecast.input_range import InputRange
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.screening import Screening
from neurolab_ro.forecast.support import Support

if TYPE_CHECKING:
    from neurolab_ro.forecast.forecaster import Forecaster


def from_version_1(model: "Forecaster") -> None:
    """Such a model bounds no outliers and does not correct its mean. Its dropped values stay dropped."""
    record = model.record_
    last = record.experiments[-1]
    inputs = np.concatenate([each.u for each in record.experiments])
    with np.errstate(all="ignore"):
        model.screening_ = Screening.fitted(last, len(last.y), model.dead_times_, [model.period_])
    model.outlier_flags_ = [each.wrong for each in record.experiments]
    model.hindsight_ = 0
    model.level_has_moved_ = False
    model.added_rows_ = 0
    model.fitted_error_ = model.spread_.next_error()
    model.stray_inputs_ = np.zeros(record.inputs.count, dtype=int)
    model.is_refitted_ = model.refit
    model.support_ = Support.continuous(record.outputs.count)
    model.correction_ = MeanCorrection.none(record.outputs.count)
    model.input_range_ = InputRange.of(record.inputs.labels("u"), inputs)
