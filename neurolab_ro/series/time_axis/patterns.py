"""Which absent times are a pattern, such as nights, Sundays or winters, and which are gaps.

The choice is made by minimum description length (Rissanen, 1978). Saying which times are present takes
bits for every place where presence changes. A pattern takes bits of its own, and is believed only if it
saves more than that. A closure that recurs does; one outage, or gaps at random, do not.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_closing, label
from scipy.special import gammaln

from neurolab_ro.series.time_axis.calendars import Repeating
from neurolab_ro.series.time_axis.months import months_of
from neurolab_ro.series.time_axis.zones import DAY, SECOND, WEEK
from neurolab_ro.utils.types import Flags, Indices

EVIDENCE = np.log2(150)
"""The bits that a pattern must save beyond its cost. Odds of 150 to 1 are commonly called very strong."""

WEEKEND_BITS = 2.0
"""A week from Monday to Friday is so common that one weekend is enough to show it."""

MONDAY_TO_FRIDAY = np.array([True, True, False, False, True, True, True])  # 1970 began on a Thursday.
RARE = 0.2
"""A time that occurs less often than this share of the commonest is an exception, as is one open Sunday."""

MOST_EXCEPTIONS = 0.1
"""The share of the rows that may be such exceptions."""

MOST_CLOSURES = 12
"""With more closures in a year than this, the calendar itself is more likely the wrong one."""

DAYS_IN_A_YEAR = 366
MONTH_STARTS = np.cumsum([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30])
MONTH_OF_DAY = np.searchsorted(MONTH_STARTS, np.arange(DAYS_IN_A_YEAR), side="right") - 1


class Pattern(NamedTuple):
    """Which slots of a cycle are open, and the bits that it takes to say so."""

    is_open: Flags
    bits: float


def learn_week(clock: Indices) -> Repeating | None:
    """The times of the day and of the week that occur, if they are a pattern."""
    step = int(np.gcd.reduce(np.diff(clock)))
    if step < SECOND or DAY % step:
        return None
    ticks = clock // step
    counts = np.bincount(ticks % (WEEK // step), minlength=WEEK // step).reshape(7, -1)

    def total_bits(pattern: Pattern) -> float:
        is_open = pattern.is_open.ravel()
        return pattern.bits + _presence_bits(ticks, is_open) + _presence_bits(ticks, ~is_open)

    fitting = [week for week in _weeks(counts) if counts[~week.is_open].sum() <= MOST_EXCEPTIONS * len(clock)]
    week = min(fitting, key=total_bits).is_open
    if week.all():
        return None
    cycle = week[0] if (week == week[0]).all() else week.ravel()
    slots = np.flatnonzero(cycle) * step + clock[0] % step
    return Repeating(len(cycle) * step, tuple(slots.tolist()))


def learn_closed_days(clock: Indices, present: Flags) -> tuple[int, ...]:
    """The days of the year on which a series never has a row, if they are a pattern.

    `clock` has every time of the calendar from the first row to the last, and `present` marks the rows.
    """
    days = day_of_year(clock)
    seen = np.bincount(days[present], minlength=DAYS_IN_A_YEAR) > 0
    years = [Pattern(np.ones(DAYS_IN_A_YEAR, dtype=bool), 0)]

    open_months = np.bincount(MONTH_OF_DAY, seen) > 0
    if _recurs(~open_months[MONTH_OF_DAY], days):
        years.append(Pattern(open_months[MONTH_OF_DAY], _pattern_bits(open_months)))

    closures = [closed for closed in _unseen_stretches(seen, days) if _recurs(closed, days)]
    if closures:
        longest = max(closures, key=np.sum)
        years.append(Pattern(~longest, _pattern_bits(~longest)))
    if 1 < len(closures) <= MOST_CLOSURES:
        closed = np.any(closures, axis=0)
        years.append(Pattern(~closed, _pattern_bits(~closed)))

    def total_bits(pattern: Pattern) -> float:
        rows = present[pattern.is_open[days]]
        return pattern.bits + _bits(len(rows), int(np.diff(rows).sum()))

    best = min(years, key=total_bits)
    if best is years[0] and len(years) > 1 and _is_second_season(years[1].is_open, days, present):
        best = years[1]
    return tuple(np.flatnonzero(~best.is_open).tolist())


def day_of_year(clock: Indices) -> Indices:
    """The day of the year from 0, counted as in a leap year, so that a date always has the same number."""
    months = months_of(clock)
    day_of_month = clock // DAY - months.astype("datetime64[M]").astype("datetime64[D]").astype(np.intp)
    return MONTH_STARTS[months % 12] + day_of_month


def _weeks(counts: Indices) -> list[Pattern]:
    """The patterns worth trying, given how often each time of day (a column) occurs on each weekday."""
    usual_days = _is_usual(counts.sum(axis=1))
    usual_hours = _is_usual(counts.sum(axis=0))
    unbroken_hours = usual_hours | binary_closing(usual_hours, np.ones(3))
    days = [
        Pattern(np.ones(7, dtype=bool), 0),
        Pattern(MONDAY_TO_FRIDAY, WEEKEND_BITS),
        Pattern(usual_days, _pattern_bits(usual_days)),
    ]
    hours = [
        Pattern(is_open, _pattern_bits(is_open))
        for is_open in (np.ones_like(usual_hours), unbroken_hours, usual_hours)
    ]
    weeks = [
        Pattern(np.outer(day.is_open, hour.is_open), day.bits + hour.bits) for day in days for hour in hours
    ]

    # Hours that differ by weekday are described as exceptions from the same hours on every open day.
    usual = _is_usual(counts)
    open_days = usual.sum(axis=1) > 0
    open_hours = usual.sum(axis=0) > 0
    exceptions = usual[np.outer(open_days, open_hours)]
    day_bits = WEEKEND_BITS if (open_days == MONDAY_TO_FRIDAY).all() else _pattern_bits(open_days)
    return [*weeks, Pattern(usual, day_bits + _pattern_bits(open_hours) + _pattern_bits(exceptions))]


def _is_usual(counts: Indices) -> Flags:
    return counts >= RARE * counts.max()


def _unseen_stretches(seen: Flags, days: Indices) -> list[Flags]:
    """Each run of days of the year without a row, from the first to the last that the calendar holds."""
    start = int(seen.argmax())  # The year is turned to begin on an open day, so that no run is cut in two.
    runs, count = label(np.roll(~seen, -start))
    expected = np.roll(np.bincount(days, minlength=DAYS_IN_A_YEAR) > 0, -start)
    stretches = []
    for run in range(1, count + 1):
        missed = np.flatnonzero((runs == run) & expected)
        if len(missed):
            closed = np.zeros(DAYS_IN_A_YEAR, dtype=bool)
            closed[missed[0] : missed[-1] + 1] = True
            stretches.append(np.roll(closed, start))
    return stretches


def _recurs(closed: Flags, days: Indices) -> bool:
    """Whether the series passes these days twice, or passes them once after beginning where they end."""
    _, passes = label(closed[days])
    return passes >= 2 or (passes == 1 and bool(closed[days[0] - 1]))


def _is_second_season(is_open: Flags, days: Indices, present: Flags) -> bool:
    """Whether a series that is closed for most of the year began on the day on which it later reopened."""
    return bool(is_open.mean() <= 0.6 and not is_open[days[0] - 1] and present[is_open[days]].mean() > 0.9)


def _presence_bits(ticks: Indices, is_open: Flags) -> float:
    """The bits that say which of the open ticks have a row, from the first row to the last."""
    cycles, slots = np.divmod(ticks, len(is_open))
    opened = np.cumsum(is_open)
    ranks = cycles * opened[-1] + opened[slots]
    before = ranks[0] - is_open[slots[0]]
    present = ranks[is_open[slots]]
    if not len(present):
        return 0
    absent_runs = np.diff(present, prepend=before, append=ranks[-1] + 1) > 1
    changes = 2 * absent_runs.sum() - absent_runs[0] - absent_runs[-1]
    return _bits(ranks[-1] - before, changes)


def _pattern_bits(is_open: Flags) -> float:
    if is_open.all():
        return 0
    return EVIDENCE + _bits(len(is_open) + 1, int((is_open != np.roll(is_open, 1)).sum()))


def _bits(length: int, changes: int) -> float:
    """The bits that say where a sequence of yes and no changes: log₂ of (length − 1 choose changes)."""
    places = max(length - 1, 0)
    changes = min(changes, places // 2)
    return float(gammaln(places + 1) - gammaln(changes + 1) - gammaln(places - changes + 1)) / np.log(2)
