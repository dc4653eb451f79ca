"""How a training run came out: the trained network's loss, and what the run itself shows to be wrong."""

import math
from collections.abc import Callable
from functools import cached_property

from neurolab_ro.core.advice.diagnosis import Evidence, diagnose
from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.rule import Report, Rule, Task
from neurolab_ro.engine.overriding import is_library_class, overrides

FEW_EPOCHS = 5
"""After fewer epochs than this, one more pass over all the rows would add noticeably to the time."""
DISAGREEMENT = 1.5
"""The trained network's loss is worth a remark when it is this many times the running loss."""
NOTICEABLE = 0.02
"""The gap between the two must also be this share of the first loss, since tiny losses vary widely."""

UNCHANGED = "The rule changed no weight."
NOTHING_TO_IMPROVE = (
    "It finds nothing to improve from these weights. Check its settings, or start from others."
)


class TrueLoss:
    """The loss of the network as it is.

    An online rule reports a running loss: each sample's error just before its update. On sorted rows the
    weights follow the latest samples, and that loss can be low while the network is wrong about all others.
    """

    def __init__(self, task: Task, rule: Rule) -> None:
        self.task = task
        self.rule = rule
        task.current_loss = None  # it may be an earlier run's
        # A user's rule that runs its own epochs may report a loss that the inherited `measure` does not know.
        self.can_measure = type(rule).measure is not Rule.measure or not overrides(rule, "epochs")

    @cached_property
    def _measure(self) -> Callable[[int | None], float]:
        if self.task.current_loss is not None and not overrides(self.rule, "measure"):
            return self.task.current_loss
        measure = self.rule.measure(self.task, self.task.data)
        return lambda most: measure()

    def after(self, report: Report) -> float:
        """The loss after this report's epoch. A batch rule, which reports a gradient, has measured it."""
        if "gradient" in report or not self.can_measure:
            return report["loss"]
        return self._measure(None)

    def at_the_end(self, report: Report, history: History, as_reported: bool) -> float:
        """The loss with the weights that are kept. `as_reported` says that they are the last report's."""
        has_measured = "gradient" in report or history.stop_reason is StopReason.FINISHED
        if (has_measured and as_reported) or not self.can_measure:
            return _recorded_loss(history)
        return self._measure(self.task.initial_loss_rows if history.epochs < FEW_EPOCHS else None)


def _recorded_loss(history: History) -> float:
    """What the rule reported for the epoch whose weights were kept."""
    epoch = history.epochs if history.best_epoch is None else history.best_epoch
    return history.records["loss"][epoch - 1] if epoch else history.initial_loss


def observe(task: Task, rule: Rule, history: History, unchanged: bool) -> list[str]:
    """What the losses and the weights say about the run. `unchanged` means that it ended where it began."""
    final = history.final_loss
    if not final or not history.epochs or history.stop_reason in (StopReason.GOAL, StopReason.FINISHED):
        return []
    running = _recorded_loss(history)
    # Weights that only come full circle in each epoch, as a perceptron's on XOR, give another running loss.
    if unchanged and math.isclose(running, final):
        return [UNCHANGED, _why_unchanged(task, rule)]
    if final < DISAGREEMENT * running or final - running < NOTICEABLE * history.initial_loss:
        return []
    gap = (
        f"While it learned, the error before each update averaged only {running:.4g}, because the weights "
        "follow the latest samples and forget the earlier ones."
    )
    if task.shuffle or (len(task.network.wiring.sources) and len(task.data.lengths) == 1):
        return [gap, "Use a lower rate, or a schedule that lowers it."]
    return [gap, "The rows may be sorted: train with shuffle=True, or with a lower rate."]


def _why_unchanged(task: Task, rule: Rule) -> str:
    rate = getattr(rule, "rate", None)
    if isinstance(rate, int | float) and rate == 0:
        return "Its rate is 0. Raise it."
    if not rule.supervised and not task.network.parameters.any():
        return (
            "The weights are all zero, and so is the output that it learns from. Start from random weights."
        )
    if is_library_class(type(rule)):
        return NOTHING_TO_IMPROVE
    if isinstance(rule, LocalRule) and rule.sees_layer:
        return "A layer rule must change w in place: write w += change, not w = w + change or return change."
    return "Check that it gives a change that is not always 0. nl.trace shows each update."


def explain(evidence: Evidence) -> list[str]:
    """The run's findings, with the cause that a look into the network shows, if it shows one."""
    findings = evidence.history.findings
    cause = diagnose(evidence)
    if cause is None:
        return findings
    if NOTHING_TO_IMPROVE in findings:
        return [UNCHANGED, cause]
    return [*findings, cause]
