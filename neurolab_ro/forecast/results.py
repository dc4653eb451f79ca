"""The result of a forecast: its values, its interval and its times."""

import html
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NOTE_WIDTH = 100
"""A printed note is wrapped at this many characters."""


@dataclass(frozen=True, repr=False, eq=False)
class Forecast:
    """The expected values, and the bounds between which a share `level` of the real ones should fall.

    `mean` is the value to add up: the total of several steps is the sum of their means. `median` is as likely
    to be exceeded as not, and lies below the mean if the series is skewed. These two, and the bounds `lower`
    and `upper`, have the form that y had. `time` continues the index of y, or its row numbers.
    """

    mean: Any
    lower: Any
    upper: Any
    level: float
    time: pd.Index
    past: pd.DataFrame
    """This is the series up to the forecast, with a named column for each output."""
    median: Any = None
    notes: tuple[str, ...] = ()
    """These say what a user should know before relying on this forecast."""

    def __post_init__(self) -> None:
        if self.median is None:  # The method knows of no skew, so its median is its mean.
            object.__setattr__(self, "median", self.mean)  # A frozen dataclass refuses a plain assignment.

    def to_frame(self) -> pd.DataFrame:
        """Return the columns forecast, lower and upper. Several outputs each get them under their name."""
        mean = self._as_table(self.mean)
        lower = self._as_table(self.lower)
        upper = self._as_table(self.upper)
        frames = []
        for output in range(self.past.shape[1]):
            columns = {"forecast": mean[:, output], "lower": lower[:, output], "upper": upper[:, output]}
            frames.append(pd.DataFrame(columns, self.time))
        if len(frames) == 1:
            return frames[0]
        return pd.concat(frames, axis=1, keys=self.past.columns)

    def plot(self, truth: Any = None, **options: Any) -> "Figure":
        """Draw the recent past, the forecast and its interval. `truth` adds the values that really came."""
        from neurolab_ro.plots.forecasts import forecast_fan

        return forecast_fan(self, truth, **options)

    def _as_table(self, values: Any) -> np.ndarray:
        """Return the values as an array with a row for each step and a column for each output."""
        return np.asarray(values).reshape(len(self.time), -1)

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        title = f"Forecast with {100 * self.level:g}% intervals"
        notes = [textwrap.fill(note, NOTE_WIDTH) for note in self.notes]
        return "\n".join([title, str(self.to_frame()), *notes])

    def _repr_html_(self) -> str:
        notes = [f"<p>{html.escape(note)}</p>" for note in self.notes]
        return self.to_frame()._repr_html_() + "".join(notes)
