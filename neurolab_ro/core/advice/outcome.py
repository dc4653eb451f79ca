"""Measures the trained network's loss, and reports what the losses and the weights show to be wrong."""

import math
from collections.abc import Callable
from functools import cached_property

from neurolab_ro.core.advice.diagnosis import diagnose
from neurolab_ro.core.advice.evidence import Evidence
from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.history import History, StopReason
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Report, Rule, Task
from neurolab_ro.engine.overriding import is_library_class, overrides

FEW_EPOCHS = 5
"""After fewer epochs than this, one more pass over all the rows would add noticeably to the time."""
MISLEADING_RATIO = 1.5
"""The running loss is misleading if the trained network's loss is at least this many times as large."""
NOTICEABLE_GAP = 0.02
"""The gap between the two must also be this share of the first loss, since tiny losses vary widely."""

CLEAR_RISE = 2
"""A loss that ends at more than this many times its first value has not just wavered."""

LOSS_HAS_RISEN = "The loss has risen, so more epochs will not help. Lower the rate, or scale the data."
CHECK_THE_CHANGE = (
    "Also check that the rule returns the change of the weight, as -rate * g, and not the new weight."
)
NO_WEIGHT_CHANGED = "The rule changed no weight."
NOTHING_TO_IMPROVE = (
    "It finds nothing to improve from these weights. Check its settings, or start from others."
)


class TrueLoss:
    """Measures the loss of the network with the weights that it has at this moment.

    An online rule reports a running loss: each sample's error just before its update. On sorted rows the
    weights follow the latest samples, and that loss can be low while the network is wrong about all others.
    """

    def __init__(self, task: Task, rule: Rule) -> None:
        self.task = task
        self.rule = rule
        task.current_loss = None  # An earlier run may have left its own function here.
        # A user's rule that runs its own epochs may report a loss that the inherited `measure` does not know.
        has_own_measure = type(rule).measure is not Rule.measure
        self.can_measure = has_own_measure or not overrides(rule, "epochs")

    @cached_property
    def _measure(self) -> Callable[[int | None], float]:
        """The function that gives the loss on about so many rows, or on all of them if it is given None."""
        if self.task.current_loss is not None and not overrides(self.rule, "measure"):
            return self.task.current_loss
        measure_all_rows = self.rule.measure(self.task, self.task.data)
        return lambda about_rows: measure_all_rows()

    def after(self, report: Report) -> float:
        """Return the loss after this report's epoch. A batch rule, which reports a gradient, already has."""
        if "gradient" in report or not self.can_measure:
            return report["loss"]
        return self._measure(None)

    def at_the_end(self, report: Report, history: History, as_reported: bool) -> float:
        """Return the loss of the final weights. `as_reported` says that they are those of the last report."""
        rule_has_measured = "gradient" in report or history.stop_reason is StopReason.FINISHED
        if (rule_has_measured and as_reported) or not self.can_measure:
            return _recorded_loss(history)
        if history.epochs < FEW_EPOCHS:
            return self._measure(self.task.initial_loss_rows)
        return self._measure(None)


def _recorded_loss(history: History) -> float:
    """Return the loss that the rule reported for the epoch whose weights were kept."""
    epoch = history.epochs if history.best_epoch is None else history.best_epoch
    if epoch == 0:
        return history.initial_loss
    return history.records["loss"][epoch - 1]


def findings_from_losses(task: Task, rule: Rule, history: History, is_unchanged: bool) -> list[str]:
    """Return sentences on a run that changed nothing, or whose running loss is misleading.

    `is_unchanged` says that the run ended on the weights that it began with.
    """
    final_loss = history.final_loss
    if final_loss is None or final_loss == 0 or history.epochs == 0:
        return []
    if history.stop_reason in (StopReason.GOAL, StopReason.FINISHED):
        return []
    running_loss = _recorded_loss(history)
    # Weights may also come full circle in each epoch, as a perceptron's do on XOR. The losses then differ.
    if is_unchanged and math.isclose(running_loss, final_loss):
        return [NO_WEIGHT_CHANGED, _why_nothing_changed(task, rule)]
    has_risen = min(final_loss, running_loss) > CLEAR_RISE * history.initial_loss > 0
    if has_risen and isinstance(rule, GradientRule):
        return [LOSS_HAS_RISEN] if is_library_class(type(rule)) else [LOSS_HAS_RISEN, CHECK_THE_CHANGE]
    gap = final_loss - running_loss
    if gap < (MISLEADING_RATIO - 1) * abs(running_loss):  # A user's loss may be negative.
        return []
    if gap < NOTICEABLE_GAP * abs(history.initial_loss):
        return []
    return _explain_running_loss(task, running_loss)


def _explain_running_loss(task: Task, running_loss: float) -> list[str]:
    """Return why the running loss was far below the final one, and what to do about it."""
    explanation = (
        f"While it learned, the error before each update averaged only {running_loss:.4g}, because the "
        "weights follow the latest samples and forget the earlier ones."
    )
    is_one_sequence = task.network.state_size > 0 and len(task.data.lengths) == 1  # It cannot be shuffled.
    if task.shuffle or is_one_sequence:
        return [explanation, "Use a lower rate, or a schedule that lowers it."]
    return [explanation, "The rows may be sorted: train with shuffle=True, or with a lower rate."]


def _why_nothing_changed(task: Task, rule: Rule) -> str:
    """Return the most likely reason why a rule changed no weight."""
    rate = getattr(rule, "rate", None)
    if isinstance(rate, int | float) and rate == 0:
        return "Its rate is 0. Raise it."
    if not rule.supervised and _trains_only_zeros(task):
        return (
            "The weights that it trains are all zero, and so is the output that it learns from. Start from "
            "random weights."
        )
    if is_library_class(type(rule)):
        return NOTHING_TO_IMPROVE
    if isinstance(rule, SampleRule) and not rule.changes_one_weight():
        culprit = "A layer rule" if isinstance(rule, LocalRule) else "Its method update"
        return f"{culprit} must change w in place: write w += change, not w = w + change or return change."
    return "Check that it gives a change that is not always 0. nl.trace shows each update."


def _trains_only_zeros(task: Task) -> bool:
    """Tell whether every weight that may learn is zero. The weights of frozen parts do not count."""
    chosen_layers = None if task.layer is None else [task.layer]
    free_weights = task.network.parameters[task.network.wiring.free(chosen_layers)]
    return len(free_weights) > 0 and not free_weights.any()


def findings_with_cause(evidence: Evidence) -> list[str]:
    """Return the run's findings, followed by the cause of its poor fit if the diagnosis finds one."""
    findings = evidence.history.findings
    cause = diagnose(evidence.in_double_precision())
    if cause is None:
        return findings
    if NOTHING_TO_IMPROVE in findings:  # The cause says more than that sentence does, and so replaces it.
        return [NO_WEIGHT_CHANGED, cause]
    return [*findings, cause]
