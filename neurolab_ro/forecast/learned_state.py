"""The attributes that a forecaster learns in `fit`, and the properties that follow from them."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from neurolab_ro.forecast.data_settings import DataSettings
from neurolab_ro.forecast.direct.part import DirectPart
from neurolab_ro.forecast.error_dependence import ErrorDependence
from neurolab_ro.forecast.evaluation.contributions import Contribution
from neurolab_ro.forecast.evaluation.verdict import Verdict
from neurolab_ro.forecast.input_range import InputRange
from neurolab_ro.forecast.intervals import IntervalModel
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.outlier_screening import OutlierScreening
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.stages.sequence import Stages
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.forecast.value_types import ValueTypes
from neurolab_ro.utils.types import Array, Flags, Indices

if TYPE_CHECKING:
    from neurolab_ro.core.history import History


class LearnedState(DataSettings):
    """What a fitted forecaster knows, beside its settings. No name that ends in `_` exists before `fit`."""

    refit: bool
    nonnegative: bool | None
    time_budget: float | None

    # The data
    record_: Record
    """These are the experiments that were fitted, with any rows that `update` has added."""
    rows_: Indices
    """These are the numbers of training, validation and test rows."""
    added_rows_: int
    """This is the number of rows that `update` has added since the fit."""
    value_types_: ValueTypes
    floor_: Array
    """This is the lowest value that each output may be given: zero, or minus infinity."""
    input_range_: InputRange
    dropped_inputs_: list[int]
    """These are the numbers of the inputs that did not help, and that no network reads."""

    # The outliers
    screening_: OutlierScreening
    outlier_flags_: list[Flags]
    """For each experiment, this marks the values of y that are outliers."""
    hindsight_: int
    """This many first rows of the last experiment precede its test part, and were screened in hindsight."""
    stray_inputs_: Indices
    """For each input, this is the number of stray values that were clipped for training."""

    # The networks
    target_transform_: TargetTransform
    members_: list[Member]
    """These are the closed-loop networks of the ensemble, each with its weight."""
    direct_: DirectPart | None
    """These are the direct networks and their share of the forecast, or None if there are none."""
    horizon_: int
    """This is the number of steps ahead that the choices aimed at."""
    period_: float
    """This is the number of rows in the main season, or 1 if there is none."""
    periods_: tuple[float, ...]
    """These are all the seasons that were given or found, with the shortest first."""
    cycle_: int | None
    """This is the typical length of a cycle whose phase drifts, or None if the series shows none."""
    dead_times_: tuple[int, ...]
    """For each input, this is the number of rows that pass before the outputs respond to it."""
    is_refitted_: bool
    """This says whether the networks were trained on all rows after the verdict."""
    level_has_moved_: bool
    """This says whether the networks were chosen again, because the level moved in the test rows."""
    was_cut_short_: bool
    """This says whether some work was left out to keep within `time_budget`."""

    # The errors
    verdict_: Verdict
    contributions_: dict[str, Contribution]
    """This says what each input, and the special days, did for the forecasts of the held-out rows."""
    interval_model_: IntervalModel
    dependence_: ErrorDependence
    correction_: MeanCorrection
    fitted_error_: Array
    """This is the standard error of the next row as it stood at the fit, before any `update`."""

    def stages(self) -> Stages:
        """Return the stages that the forecaster is made of."""
        raise NotImplementedError

    def find_floor(self, record: Record) -> Array:
        """Return the lowest value that each output may be given: zero, or minus infinity."""
        if self.nonnegative is not None:
            return np.full(record.outputs.count, 0.0 if self.nonnegative else -np.inf)
        y = np.concatenate([experiment.cleaned_y() for experiment in record.experiments])
        was_ever_negative = (y < 0).any(axis=0)
        return np.where(was_ever_negative, -np.inf, 0)

    @property
    def depth_(self) -> int:
        """Return how many rows fill the lags, and so must come before the first prediction."""
        return max(member.design.depth for member in self.members_)

    @property
    def leader_(self) -> Member:
        """Return the member that pictures show. It is the best on validation, with hidden neurons if any."""
        with_hidden_neurons = [member for member in self.members_ if member.hidden]
        candidates = with_hidden_neurons if with_hidden_neurons else self.members_
        return min(candidates, key=lambda member: member.error)

    @property
    def history_(self) -> "History | None":
        """Return how the leading member trained in open loop, or None if it is linear and had no epochs."""
        return self.leader_.history

    @property
    def outliers_(self) -> pd.DataFrame:
        """Return the values that stand alone, far from the rest. They are dropped only if `clean` is set."""
        names = self.record_.outputs.labels("y")
        table_rows = []
        for number, experiment in enumerate(self.record_.experiments):
            for row, output in np.argwhere(self.outlier_flags_[number]):
                table_rows.append([number, experiment.index[row], names[output], experiment.y[row, output]])
        return pd.DataFrame(table_rows, columns=["experiment", "time", "output", "value"])
