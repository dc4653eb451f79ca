"""The second stage, which says what the closed-loop networks read."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from neurolab_ro.forecast.columns import Columns
from neurolab_ro.forecast.member import TRENDS
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.stages.stage import Stage
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_choice, check_lags


@dataclass(frozen=True)
class Lags(Stage):
    """The past values of the series and of its inputs. A setting that is None is chosen.

    - `y_lags` are the lags of the series. 3 means 1, 2 and 3, and a list is exact.
    - `u_lags` are the lags of the inputs, and may hold 0. A dict gives lags to the inputs that it names, by
      their names or their numbers from 0.
    - `trend` is "level" to return to the known range, "change" to stay at new heights, or "drift" to carry a
      trend on.
    """

    y_lags: Any = None
    u_lags: Any = None
    trend: str | None = None

    def search(self, inputs: Columns) -> Search:
        """Check the settings, and return the lags and trends that they leave open."""
        check_choice("trend", self.trend, [*TRENDS, None])
        trends = TRENDS if self.trend is None else (self.trend,)
        y_lags = None if self.y_lags is None else check_lags("y_lags", self.y_lags, 1)
        if y_lags == ():
            if inputs.count == 0 or self.trend in ("change", "drift"):
                raise InputError(
                    "With no y_lags the model needs inputs and trend='level'. Give at least one lag."
                )
            trends = ("level",)
        return Search(y_lags, self._lags_of_each_input(inputs), trends)

    def _lags_of_each_input(self, inputs: Columns) -> tuple[tuple[int, ...] | None, ...]:
        if not isinstance(self.u_lags, Mapping):
            return tuple(_check_input_lags("u_lags", self.u_lags) for _ in range(inputs.count))

        groups = inputs.groups()
        names = list(groups)
        lags_by_column: dict[int, tuple[int, ...] | None] = {}
        for key, lags in self.u_lags.items():
            is_number = isinstance(key, Integral) and key in range(len(names))
            name = names[key] if is_number else key
            if name not in groups:
                known = f"The inputs are {', '.join(map(repr, names))}." if names else "Pass the inputs as u."
                raise InputError(f"u_lags names {key!r}, which is not an input. {known}")
            for column in groups[name]:
                lags_by_column[column] = _check_input_lags(f"u_lags[{key!r}]", lags)
        return tuple(lags_by_column.get(column) for column in range(inputs.count))


def _check_input_lags(name: str, lags: Any) -> tuple[int, ...] | None:
    if lags is None:
        return None
    checked = check_lags(name, lags, 0)
    return checked if checked else (0,)  # The setting 0 means the present input alone.
