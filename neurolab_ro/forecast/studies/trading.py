"""A study of trading on a network's forecasts, beside simpler ways of choosing shares.

A position is the fraction of the money that is kept in one share. It is taken at one day's close, knowing
that day, and it earns the return up to the next close.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from neurolab_ro.forecast.studies.share_prices import CLOSE, HIGH, count_days, read_quotes
from neurolab_ro.models import SOM, MLPRegressor
from neurolab_ro.series.windowing import windows
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_TRAINING_DAYS = 100
"""A study needs this many days to learn from, besides those that fill the first window."""
MAP_SHAPE = (6, 6)
"""The Kohonen map has this grid. A larger one tells more kinds of day apart, with fewer examples of each."""
HIDDEN_NEURONS = 4
"""The MLP has this many hidden neurons. More would fit more of the noise in the prices."""
BOOTSTRAP_DAYS = 20
"""The bootstrap resamples the returns of this many days, which is about a month of trading."""
BOOTSTRAP_DRAWS = 200
"""The bootstrap makes this many resamples. More would give a steadier estimate of the chance of a gain."""
MIN_CHANCE_OF_GAIN = 0.6
"""The bootstrap method buys a share if its chance of a gain is above this. A higher one buys less often."""
NORMAL_QUANTILE = 1.96
"""A normal variable lies within this many standard deviations of its mean 95% of the time."""
PER_CENT = 100
"""A fraction is multiplied by this to be shown in per cent."""


@dataclass(frozen=True, eq=False, repr=False)
class StockStudy:
    """What each method did and earned. Every table has a row for each trading day."""

    positions: dict[str, pd.DataFrame]
    """For each method, this holds the fraction of the money in each share."""
    returns: pd.DataFrame
    """Each column holds one method's returns after costs, as fractions of the money."""
    costs: pd.DataFrame
    """Each column holds what one method paid for its trades, as fractions of the money."""
    predicted_highs: pd.DataFrame
    """Each column holds the network's predictions of one share's highest price of the day."""

    def table(self) -> pd.DataFrame:
        """Return the statistics of each method's daily returns.

        The total is a plain sum. Rises, falls and the hit rate are counted before costs. The confidence is
        half the width of the 95% interval for the daily gain.
        """
        percentages = PER_CENT * self.returns
        returns_before_costs = self.returns + self.costs
        rises = (returns_before_costs > 0).sum()
        falls = (returns_before_costs < 0).sum()
        statistics = {
            "total %": percentages.sum(),
            "deviation %": percentages.std(),
            "daily gain %": percentages.mean(),
            "rises": rises,
            "falls": falls,
            "hit rate": rises / (rises + falls),
            "kurtosis": percentages.kurt(),
            "confidence %": NORMAL_QUANTILE * percentages.sem(),
        }
        return pd.DataFrame(statistics)

    def plot(self, **options: Any) -> "Figure":
        """Draw the summed returns of the methods that need no hindsight."""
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

    Each of the `shares` is a table of open, high, low and close by date. It has an equal part of the money,
    which three of the methods keep either in that share or in cash:

    - "network" predicts the next high from the last `days`, and buys if it tops the close by more than usual.
    - "average" does the same, with the mean of the last `days` highs as its prediction.
    - "bootstrap" buys if over 60% of the resamples of the last 20 daily returns have a positive mean.

    "Markowitz" keeps the portfolio that had the best ratio of mean to deviation, with no short sales, and
    "market" keeps equal parts. "best" and "worst" hold each day's best and worst share, by hindsight.
    `random_state` fixes the networks' first weights and the resamples.
    """
    dates, prices = read_quotes(shares, end)
    first_trading_day = count_days("start", start, dates, "left")
    trading_dates = dates[first_trading_day:]
    days = check_integer("days", days)
    cost = check_number("cost", cost, "[0, 1)")
    if first_trading_day < MIN_TRAINING_DAYS + days or len(trading_dates) < 2:
        raise InputError(
            f"The shares have {first_trading_day} days in common before {start} and {len(trading_dates)} "
            f"from then on. At least {MIN_TRAINING_DAYS + days} and 2 are needed."
        )
    rng = check_random_state(random_state)

    market = _Market(prices, first_trading_day)
    predicted_rises = market.rises_by_network(days, rng)
    positions = {}
    returns = {}
    costs = {}
    for method, position in _choose_positions(market, predicted_rises, days, rng).items():
        positions[method] = pd.DataFrame(position, trading_dates, list(shares))
        costs[method] = cost * _turnover(position, market.trading_returns)
        returns[method] = (position * market.trading_returns).sum(axis=1) - costs[method]

    predicted_highs = market.previous_closes * (1 + predicted_rises)
    return StockStudy(
        positions=positions,
        returns=pd.DataFrame(returns, trading_dates),
        costs=pd.DataFrame(costs, trading_dates),
        predicted_highs=pd.DataFrame(predicted_highs, trading_dates, list(shares)),
    )


class _Market:
    """The prices, divided into training days and trading days, and the signals that are computed from them.

    A move is a price relative to the close of the day before, so +0.01 is 1% above that close. A return is
    the move of the close, and a rise is the move of the high. Each signal has a row for each trading day and
    a column for each share.
    """

    def __init__(self, prices: Array, first_trading_day: int) -> None:
        closes = prices[:, :, CLOSE]
        self.highs = prices[:, :, HIGH]
        # The first day has no close before it, so row t of the moves belongs to day t + 1.
        self.moves = prices[1:] / closes[:-1, :, np.newaxis] - 1
        self.training_count = first_trading_day - 1
        self.training_moves = self.moves[: self.training_count]
        self.trading_returns = self.moves[self.training_count :, :, CLOSE]
        self.previous_closes = closes[self.training_count : -1]

    def rises_by_network(self, days: int, rng: np.random.Generator) -> Array:
        """Return the rises that a pair of networks for each share predicts from the last `days`.

        A Kohonen map codes each day's four moves as the position of the winning neuron on its grid. An MLP
        then turns the codes of the last days into the next day's rise.
        """
        window_count = self.training_count - days
        predictions = []
        for share in range(self.moves.shape[1]):
            moves = self.moves[:, share]
            som = SOM(MAP_SHAPE, random_state=rng).fit(moves[: self.training_count])
            winners = som.predict(moves[:-1])
            x, _ = windows(som.positions_[winners], days, 0)
            d = moves[days : self.training_count, HIGH]
            mlp = MLPRegressor(HIDDEN_NEURONS, random_state=rng).fit(x[:window_count], d)
            predictions.append(mlp.predict(x[window_count:]))
        return np.column_stack(predictions)

    def rises_by_moving_average(self, days: int) -> Array:
        """Return the rises that would come if each high were the mean of the last `days` highs."""
        mean_highs = pd.DataFrame(self.highs).rolling(days).mean().to_numpy()
        return mean_highs[self.training_count : -1] / self.previous_closes - 1

    def chances_of_gain(self, rng: np.random.Generator) -> Array:
        """Return the fraction of the bootstrap resamples of the latest returns whose sum is positive."""
        returns = self.moves[:, :, CLOSE]
        equal_chances = np.full(BOOTSTRAP_DAYS, 1 / BOOTSTRAP_DAYS)
        # Each row is one resample, and says how many times each of the days was drawn.
        times_drawn = rng.multinomial(BOOTSTRAP_DAYS, equal_chances, BOOTSTRAP_DRAWS)
        chances = []
        for t in range(self.training_count, len(returns)):
            resampled_sums = times_drawn @ returns[t - BOOTSTRAP_DAYS : t]
            chances.append(np.mean(resampled_sums > 0, axis=0))
        return np.array(chances)


def _choose_positions(
    market: _Market, predicted_rises: Array, days: int, rng: np.random.Generator
) -> dict[str, Array]:
    """Return each method's positions, with a row for each trading day and a column for each share."""
    returns = market.trading_returns
    day_count, share_count = returns.shape
    equal_part = 1 / share_count
    usual_rises = market.training_moves[:, :, HIGH].mean(axis=0)
    tangency_portfolio = _tangency_portfolio(market.training_moves[:, :, CLOSE])
    all_in_one_share = np.eye(share_count)
    network_buys = predicted_rises > usual_rises
    average_buys = market.rises_by_moving_average(days) > usual_rises
    bootstrap_buys = market.chances_of_gain(rng) > MIN_CHANCE_OF_GAIN
    return {
        "network": np.where(network_buys, equal_part, 0.0),
        "average": np.where(average_buys, equal_part, 0.0),
        "bootstrap": np.where(bootstrap_buys, equal_part, 0.0),
        "Markowitz": np.tile(tangency_portfolio, (day_count, 1)),
        "market": np.full(returns.shape, equal_part),
        "best": all_in_one_share[returns.argmax(axis=1)],
        "worst": all_in_one_share[returns.argmin(axis=1)],
    }


def _tangency_portfolio(returns: Array) -> Array:
    """Return the positions that had the best ratio of mean return to deviation, with no short sales.

    They are proportional to the coefficients of a regression of the constant 1 on the returns
    (Britten-Jones, 1999). If no share gained, all are zero, and the money stays in cash.
    """
    coefficients, _ = nnls(returns, np.ones(len(returns)))
    if not coefficients.any():
        return coefficients
    return coefficients / coefficients.sum()


def _turnover(positions: Array, returns: Array) -> Array:
    """Return the fraction of the money that is bought or sold for each day.

    During a day the positions drift with the prices, so even keeping them constant takes trades. The study
    begins in cash, and the last day includes selling everything at its close.
    """
    portfolio_returns = (positions * returns).sum(axis=1, keepdims=True)
    positions_at_close = positions * (1 + returns) / (1 + portfolio_returns)
    all_cash = np.zeros(positions.shape[1])
    positions_before_trading = np.vstack([all_cash, positions_at_close[:-1]])
    turnover = np.abs(positions - positions_before_trading).sum(axis=1)
    turnover[-1] += positions_at_close[-1].sum()
    return turnover
