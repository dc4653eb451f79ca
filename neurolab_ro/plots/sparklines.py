"""Turn a forecast into the coordinates of a tiny picture, of which a web page can hold thousands.

A figure from matplotlib takes a tenth of a second and tens of kilobytes. These take under one kilobyte.
"""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecast

WIDTH = 180
HEIGHT = 40
"""A picture has this many pixels. Its coordinates are whole pixels, which keeps their text short."""
PAST_ROWS_PER_STEP = 3
MIN_PAST_ROWS = 36
"""The past is three times as long as the forecast, and shows at least three years of monthly values."""
MAX_POINTS = 90
"""A longer curve is thinned to this many points, which is one for every other pixel."""


class Sparkline(NamedTuple):
    """The SVG paths of the recent past, of the forecast, and of the outline of its interval."""

    past: str
    forecast: str
    interval: str


def sparkline(forecast: "Forecast") -> Sparkline:
    """Return the paths that draw a forecast's first output, scaled to fill the picture."""
    steps = len(forecast)
    past = forecast.past.to_numpy()[-max(PAST_ROWS_PER_STEP * steps, MIN_PAST_ROWS) :, 0]

    # The forecast's curves begin at the last measured value, so that even one step has a length.
    def from_last_measurement(values: Any) -> Array:
        return np.append(past[-1], np.asarray(values, dtype=float).reshape(steps, -1)[:, 0])

    mean = from_last_measurement(forecast.mean)
    lower = from_last_measurement(forecast.lower)
    upper = from_last_measurement(forecast.upper)
    everything = np.concatenate([past, mean, lower, upper])
    finite = everything[np.isfinite(everything)]

    def heights(values: Array) -> Array:
        """Return the distances from the top of the picture. A constant series runs along its middle."""
        if finite.min() == finite.max():
            return np.where(np.isnan(values), np.nan, HEIGHT / 2)
        return np.interp(values, [finite.min(), finite.max()], [HEIGHT - 1, 1])

    x = np.linspace(0, WIDTH, len(past) + steps)
    future_x = x[len(past) - 1 :]
    outline_x = np.concatenate([future_x, future_x[::-1]])
    outline = np.concatenate([upper, lower[::-1]])
    return Sparkline(
        past=_path(x[: len(past)], heights(past)),
        forecast=_path(future_x, heights(mean)),
        interval=_path(outline_x, heights(outline)),
    )


def _path(x: Array, y: Array) -> str:
    """Return the SVG path through these points. The pen is lifted at each gap."""
    kept = np.linspace(0, len(x) - 1, min(len(x), MAX_POINTS)).round().astype(int)
    pieces = []
    is_pen_down = False
    for across, down in zip(x[kept].tolist(), y[kept].tolist(), strict=True):
        is_gap = math.isnan(down)
        if not is_gap:
            pieces.append(f"{' ' if is_pen_down else 'M'}{across:.0f},{down:.0f}")
        is_pen_down = not is_gap
    return "".join(pieces)
