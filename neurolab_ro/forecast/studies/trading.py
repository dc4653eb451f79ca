"""A study of trading on a network's forecasts, beside simpler ways of choosing shares.

A position is taken at one day's close, knowing that day, and earns the return up to the next close.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from neurolab_ro.models.competitive import SOM
from neurolab_ro.models.mlp import MLPRegressor
from neurolab_ro.series.time_axis.dates import as_times
from neurolab_ro.series.windowing import windows
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state, check_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PRICES = ["open", "high", "low", "close"]
BOOTSTRAP_DAYS, BOOTSTRAP_DRAWS = 20, 200
FEWEST_DAYS = 100


@dataclass(frozen=True, eq=False, repr=False)
class StockStudy:
    """For each trading day: each method's `positions` in the shares, and its `returns` after costs."""

    positions: dict[str, pd.DataFrame]
    returns: pd.DataFrame
    costs: pd.DataFrame
    predicted_highs: pd.DataFrame

    def table(self) -> pd.DataFrame:
        """Each method's daily returns in figures. The total is a plain sum; hits are before costs."""
        r, gross = 100 * self.returns, self.returns + self.costs
        rises, falls = (gross > 0).sum(), (gross < 0).sum()
        figures = {"total %": r.sum(), "deviation %": r.std(), "daily gain %": r.mean()}
        figures |= {"rises": rises, "falls": falls, "hit rate": rises / (rises + falls)}
        return pd.DataFrame(figures | {"kurtosis": r.kurt(), "confidence %": 1.96 * r.sem()})

    def plot(self, **options: Any) -> "Figure":
        """The summed returns of the methods that could be followed."""
        from neurolab_ro.plots.statistics import summed_returns

        return summed_returns(self, **options)

    def __repr__(self) -> str:
        return self.table().to_string(float_format="{:.2f}".format)


def stock_study(
    shares: Mapping[str, pd.DataFrame],
    start: Any,
    end: Any = None,
    *,
    days: int = 5,
    cost: float = 0.002,
    random_state: Seed = 0,
) -> StockStudy:
    """Learn before the date `start`, and trade from it to `end`, paying `cost` times each trade's value.

    Each share is a table of open, high, low and close by date. It has an equal part of the money, which
    these three methods keep in it or in cash:

    - "network": in it, if the next high, predicted from the last `days`, tops the close by more than usual.
    - "average": the same, with the mean of the last `days` highs as the prediction.
    - "bootstrap": in it, if over 60% of resamplings of the last 20 daily returns have a positive mean.

    "Markowitz" keeps the portfolio that had the best ratio of mean to deviation, with no short sales, and
    "market" keeps equal parts. "best" and "worst" hold each day's best and worst share, by hindsight.
    """
    dates, prices = _aligned(shares)
    if end is not None:
        dates = dates[: _days_up_to("end", end, dates, "right")]
        prices = prices[: len(dates)]
    if (prices <= 0).any():
        raise InputError(
            f"A price on {dates[(prices <= 0).any(axis=(1, 2))][0]} is not positive. Drop that day."
        )
    known = _days_up_to("start", start, dates, "left")
    days = check_integer("days", days)
    if known < FEWEST_DAYS + days or known > len(dates) - 2:
        raise InputError(
            f"The shares have {known} days in common before {start} and {len(dates) - known} from then on. "
            f"At least {FEWEST_DAYS + days} and 2 are needed."
        )
    rng, count = check_random_state(random_state), prices.shape[1]
    moves = prices[1:] / prices[:-1, :, 3:] - 1  # row t is day t + 1, against the close of day t
    past, returns, close = moves[: known - 1], moves[known - 1 :, :, 3], prices[known - 1 : -1, :, 3]
    rises = np.column_stack([_predicted_rises(moves[:, k], known - 1, days, rng) for k in range(count)])
    averages = pd.DataFrame(prices[:, :, 1]).rolling(days).mean().to_numpy()[known - 1 : -1] / close - 1
    usual = past[:, :, 1].mean(axis=0)
    weights = {
        "network": (rises > usual) / count,
        "average": (averages > usual) / count,
        "bootstrap": (_chance_of_gain(moves[:, :, 3], known - 1, rng) > 0.6) / count,
        "Markowitz": np.tile(_tangency(past[:, :, 3]), (len(returns), 1)),
        "market": np.full(returns.shape, 1 / count),
        "best": np.eye(count)[returns.argmax(axis=1)],
        "worst": np.eye(count)[returns.argmin(axis=1)],
    }
    cost = check_number("cost", cost, "[0, 1)")
    costs = pd.DataFrame({name: cost * _traded(w, returns) for name, w in weights.items()}, dates[known:])
    earned = pd.DataFrame({name: (w * returns).sum(axis=1) for name, w in weights.items()}, dates[known:])

    def dated(values: Array) -> pd.DataFrame:
        return pd.DataFrame(values, dates[known:], list(shares))

    positions = {name: dated(w) for name, w in weights.items()}
    return StockStudy(positions, earned - costs, costs, dated(close * (1 + rises)))


def _aligned(shares: Mapping[str, pd.DataFrame]) -> tuple[pd.DatetimeIndex, Array]:
    """The days on which all shares were quoted, and the prices as (days, shares, 4).

    Daily prices are matched by their local dates, because exchanges close at different times. The days
    keep the times and the zone of the first share.
    """
    if not isinstance(shares, Mapping) or not shares:
        raise InputError("shares must be a dict with a table of prices for each name.")
    tables = [_dated_prices(name, given) for name, given in shares.items()]
    keys = [each.index.tz_localize(None).normalize() for each in tables]
    if not all(dates.is_unique for dates in keys):  # With several rows a day, the moments themselves match.
        keys = [each.index.tz_convert(None) if each.index.tz else each.index for each in tables]
    keyed = [each.set_axis(key) for each, key in zip(tables, keys, strict=True)]
    joined = pd.concat(keyed, axis=1, join="inner").sort_index()
    dates = tables[0].index[keys[0].get_indexer(joined.index)]
    return dates, check_table("The prices", joined).reshape(len(joined), len(shares), len(PRICES))


def _dated_prices(name: str, given: Any) -> pd.DataFrame:
    """One share's whole rows of prices, on a DatetimeIndex."""
    prices = pd.DataFrame(given).rename(columns=lambda label: str(label).lower())
    if not set(PRICES) <= set(prices):
        raise InputError(f"{name} needs the columns {', '.join(PRICES)}, and one row for each date.")
    index = as_times(prices.index)
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.DatetimeIndex) or index.hasnans or not index.is_unique:
        raise InputError(
            f"{name} needs one row for each date, with the dates as its index. If they are a column, use "
            "table.set_index(pd.to_datetime(column))."
        )
    return prices.set_axis(index)[PRICES].dropna()


def _days_up_to(name: str, when: Any, dates: pd.DatetimeIndex, side: Literal["left", "right"]) -> int:
    """How many dates come before `when`, or on the right side, before its end: "2009" is a whole year.

    A time with no zone is read on the clock of the prices.
    """
    try:
        if isinstance(when, str) and ":" in when:  # A time of day is a moment, and may name its zone.
            when = pd.Timestamp(when)
        if not isinstance(when, datetime):
            when = str(when)
        elif when.tzinfo and dates.tz:
            when = when.astimezone(dates.tz).replace(tzinfo=None)
        else:
            when = when.replace(tzinfo=None)
        return int(dates.tz_localize(None).get_slice_bound(when, side))
    except (TypeError, ValueError, KeyError):
        raise InputError(f"{name} must be a date such as '2009-01-31', not {when!r}.") from None


def _predicted_rises(moves: Array, known: int, days: int, rng: np.random.Generator) -> Array:
    """A Kohonen map codes each day as its winner's place; an MLP turns the last codes into a high."""
    kohonen = SOM((6, 6), random_state=rng).fit(moves[:known])
    x = windows(kohonen.positions_[kohonen.predict(moves[:-1])], days, 0)[0]
    mlp = MLPRegressor(4, random_state=rng).fit(x[: known - days], moves[days:known, 1])
    return mlp.predict(x[known - days :])


def _chance_of_gain(returns: Array, known: int, rng: np.random.Generator) -> Array:
    draws = rng.multinomial(BOOTSTRAP_DAYS, np.full(BOOTSTRAP_DAYS, 1 / BOOTSTRAP_DAYS), BOOTSTRAP_DRAWS)
    return np.array(
        [(draws @ returns[t - BOOTSTRAP_DAYS : t] > 0).mean(axis=0) for t in range(known, len(returns))]
    )


def _tangency(returns: Array) -> Array:
    """Regressing 1 on the returns gives the best ratio (Britten-Jones, 1999). If none gained, it is cash."""
    weights = nnls(returns, np.ones(len(returns)))[0]
    return weights / (weights.sum() or 1)


def _traded(weights: Array, returns: Array) -> Array:
    """The share of the money that is bought or sold for each day, and at the last close."""
    drifted = weights * (1 + returns) / (1 + (weights * returns).sum(axis=1, keepdims=True))
    traded = np.abs(weights - np.vstack([0 * weights[:1], drifted[:-1]])).sum(axis=1)
    traded[-1] += drifted[-1].sum()
    return traded
