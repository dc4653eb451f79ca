"""Deciding which absent times are a pattern, such as nights, Sundays or winters, and which are gaps.

The choice is made by minimum description length (Rissanen, 1978). Write down a yes or a no for each time, to
say whether it has a row. Describing that sequence takes some bits for every place where it changes. A pattern
takes bits to describe too, but the times that it closes then need no description. The pattern with the fewest
bits in all is chosen. A closure that recurs saves more than it costs; one outage, or gaps at random, do not.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from neurolab_ro.series.time_axis.calendars import Repeating
from neurolab_ro.series.time_axis.units import (
    DAY,
    DAYS_IN_A_LEAP_YEAR,
    DAYS_IN_A_WEEK,
    MONTH_OF_DAY,
    SECOND,
    WEEK,
    day_of_year,
)
from neurolab_ro.utils.types import Flags, Indices

EVIDENCE_BITS = np.log2(150)
"""A pattern must save this many bits beyond its cost. Odds of 150 to 1 are commonly called very strong."""

WEEKEND_BITS = 2.0
"""A week from Monday to Friday costs only this much. It is so common that one weekend shows it."""

MONDAY_TO_FRIDAY = np.array([True, True, False, False, True, True, True])
"""Weeks are counted from the start of 1970, so they begin on a Thursday."""

RARE_SHARE = 0.2
"""A time that occurs less often than this share of the commonest is an exception, as is one open Sunday."""

MAX_EXCEPTION_SHARE = 0.1
"""At most this share of the rows may be such exceptions."""

MAX_CLOSURES = 12
"""With more closures in a year than this, it is more likely that the calendar itself is the wrong one."""

BOTH_NEIGHBOURS = np.ones(3)
"""With this structuring element, a morphological closing opens each closed slot between two open ones."""

MAX_SEASONAL_OPEN_SHARE = 0.6
"""A series counts as seasonal, as a summer resort is, if it is open for at most this share of the year."""

MIN_SEASONAL_PRESENT_SHARE = 0.9
"""A seasonal series must also have a row at more than this share of its open times."""


class Pattern(NamedTuple):
    """Which slots of a cycle are open, and the bits that it takes to say so."""

    is_open: Flags
    bits: float


def learn_week(clock: Indices) -> Repeating | None:
    """Return the calendar of the times of day and weekdays that occur, or None if they show no pattern."""
    step = int(np.gcd.reduce(np.diff(clock)))
    if step < SECOND or DAY % step != 0:
        return None
    ticks = clock // step
    ticks_in_a_week = WEEK // step
    counts = np.bincount(ticks % ticks_in_a_week, minlength=ticks_in_a_week).reshape(DAYS_IN_A_WEEK, -1)

    def total_bits(pattern: Pattern) -> float:
        is_open = pattern.is_open.ravel()
        gap_bits = _presence_bits(ticks, is_open)
        exception_bits = _presence_bits(ticks, ~is_open)
        return pattern.bits + gap_bits + exception_bits

    max_exceptions = MAX_EXCEPTION_SHARE * len(clock)
    candidates = [week for week in _weekly_patterns(counts) if counts[~week.is_open].sum() <= max_exceptions]
    is_open = min(candidates, key=total_bits).is_open
    if is_open.all():
        return None
    all_days_are_alike = (is_open == is_open[0]).all()
    cycle = is_open[0] if all_days_are_alike else is_open.ravel()
    slots = np.flatnonzero(cycle) * step + clock[0] % step
    return Repeating(len(cycle) * step, tuple(slots.tolist()))


def _weekly_patterns(counts: Indices) -> list[Pattern]:
    """Return the patterns worth trying, given a count for each weekday (row) and time of day (column)."""
    from scipy.ndimage import binary_closing  # This import is slow, and most series never need it.

    usual_days = _is_usual(counts.sum(axis=1))
    day_patterns = [
        _pattern(np.ones(DAYS_IN_A_WEEK, dtype=bool)),
        Pattern(MONDAY_TO_FRIDAY, WEEKEND_BITS),
        _pattern(usual_days),
    ]
    usual_hours = _is_usual(counts.sum(axis=0))
    unbroken_hours = usual_hours | binary_closing(usual_hours, BOTH_NEIGHBOURS)
    hour_patterns = [_pattern(np.ones_like(usual_hours)), _pattern(unbroken_hours), _pattern(usual_hours)]

    patterns = []
    for days in day_patterns:
        for hours in hour_patterns:
            patterns.append(Pattern(np.outer(days.is_open, hours.is_open), days.bits + hours.bits))
    patterns.append(_pattern_by_weekday(counts))
    return patterns


def _pattern_by_weekday(counts: Indices) -> Pattern:
    """Return the pattern in which each weekday has its own hours, such as a short Saturday.

    It is described as the same hours on every open day, followed by the departures from those.
    """
    is_open = _is_usual(counts)
    open_days = is_open.sum(axis=1) > 0
    open_hours = is_open.sum(axis=0) > 0
    within_open_hours = is_open[np.outer(open_days, open_hours)]
    day_bits = WEEKEND_BITS if np.array_equal(open_days, MONDAY_TO_FRIDAY) else _pattern(open_days).bits
    return Pattern(is_open, day_bits + _pattern(open_hours).bits + _pattern(within_open_hours).bits)


def _is_usual(counts: Indices) -> Flags:
    return counts >= RARE_SHARE * counts.max()


def learn_closed_days(clock: Indices, has_row: Flags) -> tuple[int, ...]:
    """Return the days of the year on which a series never has a row, if they are a pattern.

    `clock` holds every time of the calendar from the first row to the last, and `has_row` flags the rows.
    """
    days = day_of_year(clock)
    closing_patterns = _yearly_patterns(days, has_row)
    always_open = _pattern(np.ones(DAYS_IN_A_LEAP_YEAR, dtype=bool))

    def total_bits(pattern: Pattern) -> float:
        presence = has_row[pattern.is_open[days]]
        changes = int(np.count_nonzero(np.diff(presence)))
        return pattern.bits + _sequence_bits(len(presence), changes)

    best = min([always_open, *closing_patterns], key=total_bits)
    # One closure cannot pay for its pattern, so a series in its second season is recognised in another way.
    if best is always_open and closing_patterns:
        simplest = closing_patterns[0]
        if _is_in_second_season(simplest.is_open, days, has_row):
            best = simplest
    return tuple(np.flatnonzero(~best.is_open).tolist())


def _yearly_patterns(days: Indices, has_row: Flags) -> list[Pattern]:
    """Return the yearly closures worth trying: whole months, the longest closure, and all the closures."""
    ever_has_row = np.bincount(days[has_row], minlength=DAYS_IN_A_LEAP_YEAR) > 0
    patterns = []

    open_months = np.bincount(MONTH_OF_DAY, weights=ever_has_row) > 0
    in_open_month = open_months[MONTH_OF_DAY]
    if _closure_recurs(~in_open_month, days):
        patterns.append(Pattern(in_open_month, _pattern(open_months).bits))

    closures = [closed for closed in _runs_without_rows(ever_has_row, days) if _closure_recurs(closed, days)]
    if closures:
        longest = max(closures, key=np.sum)
        patterns.append(_pattern(~longest))
    if 1 < len(closures) <= MAX_CLOSURES:
        in_any_closure = np.any(closures, axis=0)
        patterns.append(_pattern(~in_any_closure))
    return patterns


def _runs_without_rows(ever_has_row: Flags, days: Indices) -> list[Flags]:
    """Return each run of days of the year that never has a row, as a flag for every day of the year.

    A run is trimmed to begin and end on days that the calendar holds, since the others show nothing.
    """
    from scipy.ndimage import label  # This import is slow, and most series never need it.

    # The year is rotated to begin on an open day, so that New Year does not cut a run in two.
    first_open_day = int(ever_has_row.argmax())
    run_of_day, run_count = label(np.roll(~ever_has_row, -first_open_day))
    in_calendar = np.bincount(days, minlength=DAYS_IN_A_LEAP_YEAR) > 0
    in_calendar = np.roll(in_calendar, -first_open_day)
    runs = []
    for run in range(1, run_count + 1):
        missed_days = np.flatnonzero((run_of_day == run) & in_calendar)
        if len(missed_days) > 0:
            is_closed = np.zeros(DAYS_IN_A_LEAP_YEAR, dtype=bool)
            is_closed[missed_days[0] : missed_days[-1] + 1] = True
            runs.append(np.roll(is_closed, first_open_day))
    return runs


def _closure_recurs(is_closed: Flags, days: Indices) -> bool:
    """Return whether the series passes these days twice, or once after beginning on the day after them."""
    from scipy.ndimage import label  # This import is slow, and most series never need it.

    _, passes = label(is_closed[days])
    begins_after_closure = bool(is_closed[days[0] - 1])
    return passes >= 2 or (passes == 1 and begins_after_closure)


def _is_in_second_season(is_open: Flags, days: Indices, has_row: Flags) -> bool:
    """Return whether a seasonal series began on the very day on which it later reopened."""
    is_seasonal = is_open.mean() <= MAX_SEASONAL_OPEN_SHARE
    began_on_opening_day = not is_open[days[0] - 1]
    if not (is_seasonal and began_on_opening_day):
        return False
    return bool(has_row[is_open[days]].mean() > MIN_SEASONAL_PRESENT_SHARE)


def _pattern(is_open: Flags) -> Pattern:
    """Return a cycle of open and closed slots with its cost. Being always open costs nothing."""
    if is_open.all():
        return Pattern(is_open, 0)
    changes = int(np.count_nonzero(is_open != np.roll(is_open, 1)))
    return Pattern(is_open, EVIDENCE_BITS + _sequence_bits(len(is_open) + 1, changes))


def _presence_bits(ticks: Indices, is_open: Flags) -> float:
    """Return the bits that say which of the open ticks have a row, from the first row to the last.

    `ticks` are the times of the rows, in steps. The sequence of yes and no may be very long, so it is never
    built. Its changes are counted from the rank of each row among the open ticks.
    """
    cycles, slots = np.divmod(ticks, len(is_open))
    open_so_far = np.cumsum(is_open)
    ranks = cycles * open_so_far[-1] + open_so_far[slots]
    present_ranks = ranks[is_open[slots]]
    if len(present_ranks) == 0:
        return 0
    rank_before_start = ranks[0] - 1 if is_open[slots[0]] else ranks[0]
    follows_absence = np.diff(present_ranks, prepend=rank_before_start, append=ranks[-1] + 1) > 1
    # A run of absent ticks makes two changes, or only one if it lies at an end of the sequence.
    runs_at_ends = np.count_nonzero(follows_absence[[0, -1]])
    changes = 2 * np.count_nonzero(follows_absence) - runs_at_ends
    return _sequence_bits(ranks[-1] - rank_before_start, int(changes))


def _sequence_bits(length: int, changes: int) -> float:
    """Return the bits that say where a sequence of yes and no changes: log₂(length − 1 choose changes)."""
    places = max(length - 1, 0)
    changes = min(changes, places // 2)  # Beyond one half, more changes would seem cheaper again.
    non_changes = places - changes
    log_ways = gammaln(places + 1) - gammaln(changes + 1) - gammaln(non_changes + 1)  # gammaln(n + 1) = ln n!
    return float(log_ways) / np.log(2)
