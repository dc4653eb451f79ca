"""Running a rule whose `epochs` a user has written, and explaining it if that breaks the contract."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

import numpy as np

from neurolab_ro.core.history import StopReason
from neurolab_ro.core.rule import Epochs, Rule, Task
from neurolab_ro.engine.overriding import overrides
from neurolab_ro.utils.errors import PartError


def epochs_of(rule: Rule, task: Task) -> Epochs:
    """Return `rule.epochs(task)`. If a user wrote that method, each of its epochs is checked."""
    reports: Any = rule.epochs(task)
    if not overrides(rule, "epochs"):
        return reports
    name = f"{type(rule).__name__}.epochs"
    if not isinstance(reports, Generator):
        raise PartError(f'{name} must be a generator. Write `yield {{"loss": ...}}` in a loop, not `return`.')
    return _checked(name, reports, task)


def _checked(name: str, reports: Epochs, task: Task) -> Epochs:
    """Pass the reports on, provided that they have a loss and that no frozen weight has changed."""
    wiring = task.network.wiring
    weights = task.network.parameters
    is_frozen = wiring.exists & ~wiring.free(None if task.layer is None else [task.layer])
    with closing(reports):
        while True:
            frozen_weights = weights[is_frozen]
            try:
                report = next(reports)
            except StopIteration as stop:
                return _check_reason(name, stop.value)
            if not np.array_equal(weights[is_frozen], frozen_weights):
                weights[is_frozen] = frozen_weights
                raise PartError(
                    f"{name} changed weights that are frozen, or that are not in the chosen layer. Change "
                    "only those that task.free() flags, as in parameters[free] += change[free]."
                )
            if not isinstance(report, dict) or "loss" not in report:
                raise PartError(f'{name} must yield a dictionary such as {{"loss": 0.5}}, not {report!r}.')
            yield report


def _check_reason(name: str, reason: Any) -> StopReason:
    if reason is None:
        return StopReason.FINISHED
    if reason not in list(StopReason):
        raise PartError(f"{name} must return nothing or a member of nl.StopReason, not {reason!r}.")
    return StopReason(reason)
