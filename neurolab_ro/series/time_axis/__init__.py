"""The time axis: which time each row of a series has, where its gaps are, and which times come next.

Three classes carry the work, and each is built on the one before it.

- A `Calendar` is an endless sequence of times, such as "every weekday at 09:00". Whole numbers, which are
  called positions, number its times.
- A `Grid` is a calendar as one series follows it. It adds the days of the year on which the series is closed,
  and a tolerance for times that are a little early or late.
- A `Timeline` is the time of every row of one series, gaps included, together with its grid.

Begin with `Timeline.of` in timeline.py, which calls most of the rest. The files are listed in reading order.

    timeline.py         Timeline, which the rest of the library uses
    calendars.py        Calendar, and the calendars with even steps or with a daily or weekly pattern
    months.py           calendars that follow the months, such as "the third Friday"
    frequencies.py      the calendar that a pandas index states in its `freq`
    grid.py             Grid, and how a holiday is told from a gap
    grid_inference.py   how a grid is found for an index that has no `freq`
    jitter.py           how the times of a logger that runs early or late are rounded
    patterns.py         how regular closures, such as nights or winters, are told from gaps
    grid_changes.py     how a change of step or of opening hours is noticed
    season_clocks.py    the seasons of a calendar, and the place of a time within one

The other files serve those.

    dates.py            what an index holds, and how a series is sorted by time
    date_parsing.py     how text, date objects and numbers such as 202001 become dates
    matching.py         how the times of two indexes are compared
    zones.py            time zones and the local clock
    units.py            units of time, and arithmetic on months and days
    saved_times.py      how a timeline is written to a model file and read back

Two words recur. An *index* is a pandas index. A *clock* is an array of integers that holds what the local
clock shows, in microseconds from the start of 1970. Only a *season clock* counts rows instead.
"""
