"""The result of a forecast: its values, its interval and its times."""

import html
import textwrap
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast.distribution import Distribution
from neurolab_ro.forecast.value_types import Quantiles
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NOTE_WIDTH = 100
"""A printed note is wrapped at this many characters."""
DEFAULT_PATHS = 500
PATHS_FOR_TOTAL = 4000
"""The interval of a total is read from this many paths, which gives its bounds to about 2% of its width."""
MAX_PATH_VALUES = 100_000_000
"""More values than this are refused, so that a mistyped number does not fill the memory."""


class Interval(NamedTuple):
    """The two bounds of an interval at each step, in the form that y had."""

    lower: Any
    upper: Any


def check_levels(level: Any) -> tuple[float, ...]:
    """Return the level of an interval, or a list of levels, as a tuple without repeats."""
    entries = list(level) if np.iterable(level) and not isinstance(level, str) else [level]
    if not entries:
        raise InputError("level is an empty list. Give at least one level, such as 0.9.")
    return tuple(dict.fromkeys(check_number("level", entry, "(0, 1)") for entry in entries))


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
    further_levels: tuple[float, ...] = ()
    distribution: Distribution | None = None
    """Every quantile follows from this. A method that gives no quantiles has None here."""
    inputs: Array | None = None
    """These are the future inputs that the forecast rests on, as a table of numbers."""

    def __post_init__(self) -> None:
        if self.median is None:  # The method knows of no skew, so its median is its mean.
            object.__setattr__(self, "median", self.mean)  # A frozen dataclass refuses a plain assignment.

    @classmethod
    def from_distribution(
        cls,
        mean: Any,
        distribution: Distribution,
        levels: tuple[float, ...],
        time: pd.Index,
        past: pd.DataFrame,
        notes: tuple[str, ...],
        inputs: Array,
    ) -> Self:
        """Return the forecast with this mean, which already has the form that y had."""
        forecast = cls(mean, None, None, levels[0], time, past, None, notes, levels[1:], distribution, inputs)
        interval = forecast._interval_holding_mean(levels[0])
        lower, median, upper = (forecast._in_form_of_mean(values) for values in interval)
        return replace(forecast, lower=lower, median=median, upper=upper)

    def quantile(self, probability: float) -> Any:
        """Return the value at each step that the series stays below with this probability."""
        probability = check_number("probability", probability, "(0, 1)")
        return self._in_form_of_mean(self._known_distribution().quantile(probability))

    def interval(self, level: float) -> Interval:
        """Return the bounds between which the share `level` of the values should fall."""
        if check_number("level", level, "(0, 1)") == self.level:
            return Interval(self.lower, self.upper)
        interval = self._interval_holding_mean(level)
        return Interval(self._in_form_of_mean(interval.lower), self._in_form_of_mean(interval.upper))

    def paths(self, count: int = DEFAULT_PATHS, random_state: Seed = 0) -> Array:
        """Return futures that could happen, one in each row. Several outputs add a last axis.

        At each step they follow the forecast's quantiles, and their errors hang together from step to step as
        the held-out errors did. So any function of the whole future, such as a total or a peak, gets an
        interval.
        """
        count = check_integer("count", count)
        if count * np.size(self.mean) > MAX_PATH_VALUES:
            raise InputError(
                f"{count:,} paths would hold more than {MAX_PATH_VALUES:,} values. Ask for fewer."
            )
        paths = self._known_distribution().paths(count, check_random_state(random_state))
        return paths.reshape(count, *np.shape(self.mean))

    def total(self, level: float | None = None, random_state: Seed = 0) -> pd.DataFrame:
        """Return the sum over all steps and its interval, with a row for each output.

        Adding up the bounds of the steps would give too wide an interval, so it is taken from sample paths.
        """
        level = self.level if level is None else check_number("level", level, "(0, 1)")
        count = min(PATHS_FOR_TOTAL, MAX_PATH_VALUES // np.size(self.mean))
        totals = self.paths(count, random_state).sum(axis=1).reshape(count, -1)
        lower, upper = np.quantile(totals, [(1 - level) / 2, (1 + level) / 2], axis=0)
        mean = self._as_table(self.mean).sum(axis=0)
        columns = {"forecast": mean, "lower": np.minimum(lower, mean), "upper": np.maximum(upper, mean)}
        return pd.DataFrame(columns, self.past.columns)

    @property
    def levels(self) -> tuple[float, ...]:
        """Return all the levels that were asked for. `level`, `lower` and `upper` belong to the first."""
        return (self.level, *self.further_levels)

    def to_frame(self) -> pd.DataFrame:
        """Return the columns forecast, lower and upper. Several outputs each get them under their name.

        With several levels, the bounds are named after those, as in lower_80 and upper_95.
        """
        tables = {"forecast": self._as_table(self.mean)}
        for level in self.levels:
            suffix = f"_{100 * level:g}" if self.further_levels else ""
            interval = self.interval(level)
            tables[f"lower{suffix}"] = self._as_table(interval.lower)
            tables[f"upper{suffix}"] = self._as_table(interval.upper)
        frames = []
        for output in range(self.past.shape[1]):
            frames.append(pd.DataFrame({name: table[:, output] for name, table in tables.items()}, self.time))
        if len(frames) == 1:
            return frames[0]
        return pd.concat(frames, axis=1, keys=self.past.columns)

    def plot(self, truth: Any = None, **options: Any) -> "Figure":
        """Draw the recent past, the forecast and its interval. `truth` adds the values that really came.

        Of several outputs, the first is drawn. `output=1` draws the second.
        """
        from neurolab_ro.plots.forecasts import forecast_fan

        return forecast_fan(self, truth, **options)

    def _known_distribution(self) -> Distribution:
        if self.distribution is None:
            raise InputError(
                "This forecast holds no distribution, so it has no other quantiles and no paths. "
                "Take those from a forecast by nl.NARX or a temporal forecaster."
            )
        return self.distribution

    def _interval_holding_mean(self, level: float) -> Quantiles:
        """Return the interval of this level, widened where that is needed for it to hold the mean."""
        lower, median, upper = self._known_distribution().interval(level)
        mean = self._as_table(self.mean)
        return Quantiles(np.minimum(lower, mean), median, np.maximum(upper, mean))

    def _in_form_of_mean(self, table: Array) -> Any:
        if isinstance(self.mean, pd.Series):
            return pd.Series(table[:, 0], self.mean.index, name=self.mean.name)
        if isinstance(self.mean, pd.DataFrame):
            return pd.DataFrame(table, self.mean.index, self.mean.columns)
        return table.reshape(np.shape(self.mean))

    def _as_table(self, values: Any) -> np.ndarray:
        """Return the values as an array with a row for each step and a column for each output."""
        return np.asarray(values).reshape(len(self.time), -1)

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        percentages = " and ".join(f"{100 * level:g}%" for level in self.levels)
        title = f"Forecast with {percentages} intervals"
        notes = [textwrap.fill(note, NOTE_WIDTH) for note in self.notes]
        return "\n".join([title, str(self.to_frame()), *notes])

    def _repr_html_(self) -> str:
        notes = [f"<p>{html.escape(note)}</p>" for note in self.notes]
        return self.to_frame()._repr_html_() + "".join(notes)
