"""The values of a rule's settings over time, for those that are schedules and those that are not."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurolab_ro.core.rule import Rule, Schedule, Task
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import is_all_finite


class Scheduler:
    """Counts the samples presented, and gives the named settings for the next ones as a table of numbers."""

    def __init__(self, task: Task, rule: Rule, names: Iterable[str], dtype: DTypeLike = float) -> None:
        self.dtype = dtype
        self.t = task.keep("t", 0)
        self.rule = rule
        self.settings = {name: getattr(rule, name) for name in names}
        self.constant_table = None
        if not any(map(callable, self.settings.values())):
            self.constant_table = np.array([list(self.settings.values())], dtype=dtype)

    def take(self, samples: int, offsets: ArrayLike | None = None) -> Array:
        """Let so many samples pass, and return a row of settings for each, or for those at the `offsets`.

        If no setting is a schedule, the table has just one row, which holds for all.
        """
        start = int(self.t)
        self.t[...] = start + samples
        if self.constant_table is not None:
            return self.constant_table
        t = start + (np.arange(max(samples, 1.0)) if offsets is None else np.array(offsets, dtype=float))
        table = np.empty((len(t), len(self.settings)))
        for column, (name, setting) in zip(table.T, self.settings.items(), strict=True):
            if callable(setting):
                column[:] = _evaluate(setting, t)
                self._check(name, column, t)
            else:
                column[:] = setting
        return table.astype(self.dtype, copy=False)

    def _check(self, name: str, values: Array, t: Array) -> None:
        """Refuse a schedule that leaves the range which the rule allows for this setting."""
        if not is_all_finite(values):
            first_time = t[~np.isfinite(values)][0]
            raise InputError(f"The schedule for {name} is not finite at t = {first_time:g}. t starts at 0.")
        for extreme in (values.min(), values.max()):
            try:
                replace(self.rule, **{name: float(extreme)})  # A rule checks its settings when it is made.
            except InputError as error:
                raise InputError(f"A schedule went too far: {error}") from None


def _evaluate(schedule: Schedule, t: Array) -> ArrayLike:
    try:
        return schedule(t)
    except (TypeError, ValueError):  # The schedule was written with `if` or `math`, for one t at a time.
        return np.vectorize(schedule, otypes=[float])(t)
