"""Splitting a forecast into a trend, its seasons, the special days and the inputs, which add up to it.

The networks are no sum of such parts, so the parts are found by asking them. The effect of an input is how
far the forecast moves when that input goes from its usual value to the given one. The usual value is the
median, or the commonest category. What is left with every input at its usual value, and with no special days,
is split into a trend and seasons by moving averages.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from neurolab_ro.forecast.evaluation.contributions import SPECIAL_DAYS
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.prediction import predict_future
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.seasons import centred_average
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TREND = "trend"


@dataclass(frozen=True, eq=False, repr=False)
class Components:
    """The parts of a forecast of the series `name`. Each is a column of `table`, and they sum to the mean."""

    table: pd.DataFrame
    name: str

    def plot(self) -> "Figure":
        """Draw the forecast, and below it each of its components."""
        from neurolab_ro.plots.forecast_components import forecast_components

        return forecast_components(self)

    def __repr__(self) -> str:
        return str(self.table)


def split_forecast(model: LearnedState, future_inputs: Array, output: int) -> Components:
    """Return the components of one output's mean forecast, in the user's units."""
    steps = len(future_inputs)
    experiment = model.record_.experiments[-1]
    usual_values = np.nanmedian(experiment.u, axis=0) if experiment.u.size else np.empty(0)

    def mean(inputs: Array, special_days: bool) -> Array:
        return predict_future(model, inputs, special_days).mean[:, output]

    # A moving average needs half a season beyond the last step, so the plain forecast goes on that far.
    further_steps = sum(int(period / 2) + 1 for period in model.periods_)
    inputs = np.tile(usual_values, (steps + further_steps, 1))
    plain = mean(inputs, special_days=False)
    plain_past = _past_with_usual_inputs(model, usual_values)[:, output]
    components = _trend_and_seasons(interpolate_gaps(plain_past), plain, model.periods_, steps)

    inputs = inputs[:steps]
    so_far = plain[:steps]
    if model.direct_ is not None and model.direct_.layout.special_days:
        with_special_days = mean(inputs, special_days=True)
        components[SPECIAL_DAYS] = with_special_days - so_far
        so_far = with_special_days
    for name, columns in model.record_.inputs.groups().items():
        if not set(columns) <= set(model.dropped_inputs_):
            inputs[:, columns] = future_inputs[:, columns]
            with_input = mean(inputs, special_days=True)
            components[f"input {name}"] = with_input - so_far
            so_far = with_input
    table = pd.DataFrame(components, experiment.future_index(steps))
    return Components(table, model.record_.outputs.labels("y")[output])


def _past_with_usual_inputs(model: LearnedState, usual_values: Array) -> Array:
    """Return the fitted series without its inputs' immediate effects, which would else pass for a trend."""
    experiment = model.record_.experiments[-1]
    transform = model.target_transform_
    effects = transform.effect_of_inputs(experiment.u) - transform.effect_of_inputs(usual_values[None, :])
    return transform.function.inverse(transform.function.forward(experiment.cleaned_y()) - effects)


def _trend_and_seasons(
    past: Array, future: Array, periods: tuple[float, ...], steps: int
) -> dict[str, Array]:
    """Return the trend and each season over the first `steps` rows of the future.

    A moving average over one season takes that season out, so the season is what the average leaves.
    """
    smooth = np.concatenate([past, future])
    shown = slice(len(past), len(past) + steps)
    seasons = {}
    for period in periods:
        smoother = interpolate_gaps(centred_average(smooth, period))
        seasons[f"season of {period:.4g}"] = (smooth - smoother)[shown]
        smooth = smoother
    return {TREND: smooth[shown], **seasons}
