"""When training stops: by the user's limits, by early stopping on a validation set, or by divergence."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.rule import Report, Rule, Task
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.validation import check_integer, check_number, is_all_finite

EXPLOSION = 1e12
"""A supervised loss this many times its first value has diverged, though it may still be finite."""


class EarlyStopping:
    """Keeps the weights with the lowest validation loss so far, and counts the epochs since then."""

    def __init__(self, task: Task, rule: Rule, validation: Data, patience: int) -> None:
        self.patience = check_integer("patience", patience)
        self.measure = rule.measure(task, validation)
        self.weights = task.network.parameters
        self.best_weights = self.weights.copy()
        self.best_loss = math.inf

    def validate(self, history: History, epoch: int) -> float:
        """Return the validation loss after this epoch, and keep the weights if it is the lowest yet."""
        loss = self.measure()
        if loss < self.best_loss:
            self.best_loss = loss
            self.best_weights[:] = self.weights
            history.best_epoch = epoch
        return loss

    @property
    def further_figures(self) -> Report:
        """What else the latest validation has measured, such as the accuracy, by its name in the history."""
        report = getattr(self.measure, "report", {})
        return {f"validation_{name}": value for name, value in report.items() if name != "loss"}

    def has_lost_patience(self, history: History) -> bool:
        best_epoch = 0 if history.best_epoch is None else history.best_epoch
        return history.epochs - best_epoch >= self.patience


@dataclass
class Limits:
    """The settings of `train` that end a run."""

    epochs: int
    goal: float | None
    min_grad: float
    time_limit: float | None

    def __post_init__(self) -> None:
        check_integer("epochs", self.epochs, 0)
        check_number("min_grad", self.min_grad, "[0, inf)")
        if self.goal is not None:
            check_number("goal", self.goal, "[0, inf)")
        if self.time_limit is not None:
            check_number("time_limit", self.time_limit, "[0, inf]")

    def reason_to_stop(
        self,
        report: Report,
        history: History,
        true_loss: Callable[[Report], float],
        early_stopping: EarlyStopping | None,
    ) -> StopReason | None:
        """Return why training should stop after the epoch of this report, or None if it should go on."""
        if self.goal is not None and report["loss"] <= self.goal and true_loss(report) <= self.goal:
            return StopReason.GOAL
        if report.get("gradient", math.inf) < self.min_grad:
            return StopReason.MIN_GRAD
        if early_stopping and early_stopping.has_lost_patience(history):
            return StopReason.VALIDATION
        if history.epochs >= self.epochs:
            return StopReason.EPOCHS
        if self.time_limit is not None and history.seconds >= self.time_limit:
            return StopReason.TIME_LIMIT
        return None


def has_diverged(task: Task, rule: Rule, loss: float, history: History) -> bool:
    """Tell whether the loss or a weight is no longer finite, or the loss has grown beyond all reason."""
    if not (math.isfinite(loss) and is_all_finite(task.network.parameters)):
        return True
    if not rule.supervised or loss <= EXPLOSION * history.initial_loss:
        return False
    # The first loss may have been almost zero, so the loss must also be huge beside the targets.
    mean_square_target = float(np.nanmean(task.data.d**2))
    return loss > EXPLOSION * max(1.0, mean_square_target)
