"""Keeping a fit within the time that the user allows."""

from time import perf_counter

from neurolab_ro.utils.validation import check_number

SHORTEST_TIME = 1e-6
"""A training is never given less time than this, so it runs for at least one epoch."""


class TimeBudget:
    """A clock that starts when it is made. The work asks it before each step that could be left out."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = None if seconds is None else check_number("time_budget", seconds, "(0, inf)")
        self.start = perf_counter()
        self.has_cut_work = False

    def is_spent(self, share: float = 1) -> bool:
        """Return whether this share of the time has passed. If it has, the caller leaves some work out."""
        is_spent = self.seconds is not None and perf_counter() - self.start > share * self.seconds
        self.has_cut_work |= is_spent
        return is_spent

    def seconds_left(self, share: float = 1) -> float | None:
        """Return the time until this share of the budget has passed, or None if there is no limit."""
        if self.seconds is None:
            return None
        return max(share * self.seconds - (perf_counter() - self.start), SHORTEST_TIME)
