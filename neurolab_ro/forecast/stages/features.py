"""The features that tell a direct network about the past of the series and about its inputs.

Values of the series are given as distances from the baseline or from a recent level. A network that has
learned from those can go on working when the series reaches heights that it has never seen.
"""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.forecast.direct.averages import delayed, fading_mean, trailing_mean
from neurolab_ro.forecast.direct.history import Examples, History
from neurolab_ro.utils.types import Array

LATEST_CYCLES = 3
"""The values of this many last cycles are features of their own."""
QUICK_MEMORY = 3
SLOW_MEMORY = 7
"""The latest departures are averaged over so many rows, and the second is at least the shortest season."""
FADING_STEPS = (2, 8)
"""A departure matters less the further ahead one looks, so it is also offered faded over so many steps."""
VOLATILITY_ROWS = 20
"""The size of the latest departures is averaged over two seasons, and over at least this many rows."""
MIN_VOLATILITY = 0.1
"""This is added to that size, so that a quiet spell has a finite logarithm."""
LEVEL_CYCLES = (4, 1, 2, 13, 52)
"""The level is averaged over so many of the longest seasons. The first is the one to compare with."""
LEVEL_ROWS = (2, 4, 8, 13, 26, 52)
"""With no season, the level is averaged over so many rows."""
BLOCKS_PER_CYCLE = 8
"""A cycle is described by the means of this many blocks of rows."""
INPUT_MEMORIES = (4, 20)
"""An input is also offered averaged over so many rows, as a building follows the weather only slowly."""


@dataclass(frozen=True)
class Feature:
    """Something that a direct network is told. A subclass gives `columns`."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        """Return some arrays of about unit size, each with a value or a row of values for each example.

        Of `history.z`, only the rows before each example's origin may be read.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method columns(history, examples).")


@dataclass(frozen=True)
class SameSlot(Feature):
    """The values at the same point of the last few cycles of each season, such as on the last Mondays."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        baseline = examples.baseline[:, None]
        columns = []
        for period in history.layout.periods:
            values = history.z[history.chains[period].recent_rows]
            table = [values[:, :LATEST_CYCLES], values.mean(axis=1)]
            if period < history.layout.periods[-1]:
                table += [history.slot_medians(period), values.max(axis=1), values.min(axis=1)]
                columns.append(history.departures()[examples.latest_in_slot(period)])
            columns.append(np.column_stack(table)[examples.latest_in_slot(period)] - baseline)
        return columns


@dataclass(frozen=True)
class LatestDepartures(Feature):
    """How far the last known values lay from their own baselines, and how much they varied."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        layout = history.layout
        departures = history.departures()
        passing = [departures, fading_mean(departures, QUICK_MEMORY)]
        lasting = [
            delayed(departures, 1),
            fading_mean(departures, max(layout.shortest_cycle, SLOW_MEMORY)),
            trailing_mean(departures, max(layout.longest_cycle, QUICK_MEMORY + 1)),
        ]
        if len(layout.periods) > 1:
            shortest = layout.periods[0]
            in_shortest = history.departures(shortest)
            passing += [in_shortest, history.z - history.z[history.chains[shortest].previous]]
            lasting += [
                fading_mean(in_shortest, QUICK_MEMORY),
                trailing_mean(in_shortest, layout.shortest_cycle),
            ]
        volatility = fading_mean(np.abs(departures), max(2 * layout.longest_cycle, VOLATILITY_ROWS))
        lasting.append(np.log(volatility + MIN_VOLATILITY))

        latest = np.column_stack(passing)[examples.last_known]
        faded = [latest * np.exp(-examples.ahead / steps)[:, None] for steps in FADING_STEPS]
        return [latest, *faded, np.column_stack(lasting)[examples.last_known]]


@dataclass(frozen=True)
class Levels(Feature):
    """The mean of the series over short and long stretches, which shows its trend and what it returns to."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        layout = history.layout
        if not layout.periods:
            levels = np.column_stack([trailing_mean(history.z, rows) for rows in LEVEL_ROWS])
            return [(levels - history.z[:, None])[examples.last_known]]

        windows = [cycles * layout.longest_cycle for cycles in LEVEL_CYCLES]
        if len(layout.periods) > 1:
            windows[-1] = layout.shortest_cycle
        levels = np.column_stack([trailing_mean(history.z, rows) for rows in windows])[examples.last_known]
        reference = levels[:, :1]
        return [levels[:, 1:] - reference, (examples.baseline[:, None] - reference) / history.spread]


@dataclass(frozen=True)
class Cycle(Feature):
    """The course of the last cycle, in a series whose cycles vary in length, as those of the sunspots do."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        cycle = history.layout.cycle
        if cycle is None:
            return []
        block = max(round(cycle / BLOCKS_PER_CYCLE), 1)
        long_mean = trailing_mean(history.z, LEVEL_CYCLES[0] * cycle)
        swing = (trailing_mean(history.z, block) - long_mean) / history.spread
        course = np.column_stack([delayed(swing, k * block) for k in range(BLOCKS_PER_CYCLE + 2)])
        angle = 2 * np.pi * (examples.ahead + 1) / cycle
        # A steady wave goes on as x(t + h) = x(t)·cos(angle) − x(t − a quarter of the cycle)·sin(angle).
        latest = course[examples.last_known]
        wave = [latest[:, 0] * np.cos(angle), latest[:, BLOCKS_PER_CYCLE // 4] * np.sin(angle)]
        return [latest, *wave, np.cos(angle), np.sin(angle)]


@dataclass(frozen=True)
class StepsAhead(Feature):
    """How far ahead the network is asked to look."""

    def columns(self, history: History, examples: Examples) -> list[Array]:
        share_of_reach = examples.ahead / history.layout.reach
        return [2 * share_of_reach - 1, np.exp(-examples.ahead / QUICK_MEMORY)]


@dataclass(frozen=True)
class Inputs(Feature):
    """The inputs at the predicted row, and in the rows that the baseline and the level come from.

    An input whose lags the user gave is read at just those lags.
    """

    def columns(self, history: History, examples: Examples) -> list[Array]:
        layout = history.layout
        columns = []
        for k, u in enumerate(history.u.T):
            lags = layout.u_lags[k]
            if lags is None:
                causes = [delayed(u, lag) for lag in sorted({0, 1, layout.dead_times[k]})]
                causes += [fading_mean(u, memory) for memory in INPUT_MEMORIES]
            else:
                causes = [delayed(u, lag) for lag in lags]
            columns.append(np.column_stack(causes)[examples.rows])
            columns += columns_for_known_rows(causes[0], history, examples)
        return columns


def columns_for_known_rows(cause: Array, history: History, examples: Examples) -> list[Array]:
    """Return what a cause was in the rows that the other features read, so that the network can allow for it.

    If last Monday was a holiday, for example, then its low sales say little about next Monday.
    """
    layout = history.layout
    lately = fading_mean(cause, max(layout.shortest_cycle, SLOW_MEMORY))
    columns = [cause[examples.last_known], lately[examples.last_known]]
    for period in layout.periods:
        columns.append(cause[examples.latest_in_slot(period)])
    if layout.periods:
        in_baseline = cause[history.chains[layout.periods[-1]].recent_rows].mean(axis=1)
        columns.append(in_baseline[examples.latest_in_slot()])
    return columns
