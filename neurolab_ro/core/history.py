"""The record of a training run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class StopReason(StrEnum):
    """Why a training run ended."""

    EPOCHS = "epochs"
    GOAL = "goal"
    TIME_LIMIT = "time_limit"
    MIN_GRAD = "min_grad"
    VALIDATION = "validation"
    MU_MAX = "mu_max"
    FINISHED = "finished"
    CALLBACK = "callback"
    INTERRUPTED = "interrupted"
    DIVERGED = "diverged"


_EXPLANATIONS = {
    StopReason.EPOCHS: "it used all its epochs",
    StopReason.GOAL: "the loss reached the goal",
    StopReason.TIME_LIMIT: "it reached the time limit",
    StopReason.MIN_GRAD: "the gradient fell below min_grad, so this is a minimum or a plateau",
    StopReason.VALIDATION: "the validation loss stopped falling",
    StopReason.MU_MAX: "no step, however short, lowered the error, so this is a minimum to within rounding",
    StopReason.FINISHED: "the rule had nothing more to change",
    StopReason.CALLBACK: "a callback asked it to",
    StopReason.INTERRUPTED: "it was interrupted",
    StopReason.DIVERGED: "it diverged. The last finite weights were restored",
}
_HOW_TO_CONTINUE = {
    StopReason.EPOCHS: "If the loss was still falling, train again to continue.",
    StopReason.TIME_LIMIT: "Train again to continue.",
    StopReason.INTERRUPTED: "The weights are usable. Train again to continue.",
}


@dataclass(repr=False, eq=False)
class History(Saveable):
    """One value an epoch of the loss and of whatever else the rule reports.

    The loss is the mean squared error, without penalties: after the step for a batch rule, and before each
    update for an online one. Without a teacher it is the error of rebuilding the input as Wᵀy.
    `final_loss` is that of the trained network, which for an online rule can be far from `loss[-1]`.
    A record is also an attribute, as in `history.mu` or `history.effective_parameters`.
    """

    initial_loss: float = np.inf
    initial_validation_loss: float | None = None
    records: dict[str, list[float]] = field(default_factory=lambda: {"loss": []})
    stop_reason: StopReason | None = None
    best_epoch: int | None = None
    """With validation, the epoch whose weights were kept; 0 is the start."""
    seconds: float = 0.0
    final_loss: float | None = None
    """The loss on the training rows with the weights that were kept. It is None until the run has ended.

    An estimator that runs fewer than five epochs of a local rule takes it from evenly spaced rows, for speed.
    """
    findings: list[str] = field(default_factory=list)
    """What stands in the way of learning, in sentences. Read it through `advice`."""

    def __post_init__(self) -> None:
        self.stop_reason = StopReason(self.stop_reason) if self.stop_reason else None
        self._diagnose: Callable[[], list[str]] | None = None

    def diagnose_later(self, diagnose: Callable[[], list[str]]) -> None:
        """Leave the findings to a function, which costs no time unless they are read."""
        self._diagnose = diagnose

    def _settle(self) -> None:
        if self._diagnose is not None:
            self.findings = self._diagnose()
            self._diagnose = None

    def __getstate__(self) -> dict[str, Any]:
        self._settle()
        return vars(self)

    def to_saved(self) -> dict[str, Any]:
        self._settle()
        return super().to_saved()

    @property
    def advice(self) -> str:
        """What to do next: mend what stands in the way of learning or, if nothing does, train on."""
        self._settle()
        if self.findings or self.stop_reason is None:
            return " ".join(self.findings)
        return _HOW_TO_CONTINUE.get(self.stop_reason, "")

    @property
    def epochs(self) -> int:
        return len(self.records["loss"])

    @property
    def loss(self) -> Array:
        return np.array(self.records["loss"])

    @property
    def validation_loss(self) -> Array:
        """Empty without validation."""
        return np.array(self.records.get("validation_loss", []))

    def __getattr__(self, name: str) -> Array:
        records = vars(self).get("records", {})
        if name not in records:
            raise AttributeError(f"This history has no {name!r}. The rule recorded {list(records)}.")
        return np.array(records[name])

    def __repr__(self) -> str:
        last = self.final_loss
        if last is None:
            last = self.records["loss"][-1] if self.epochs else self.initial_loss
        epochs = f"{self.epochs} epoch{'s' * (self.epochs != 1)}"
        text = f"The loss went from {self.initial_loss:.4g} to {last:.4g} in {epochs}."
        if self.stop_reason:
            text += f" Training stopped because {_EXPLANATIONS[self.stop_reason]}."
        if self.best_epoch is not None:
            text += f" The weights of epoch {self.best_epoch}, the best on validation, were kept."
        if counts := self.records.get("effective_parameters"):
            text += f" About {counts[-1]:.1f} parameters are effective."
        return f"{text} {self.advice}".rstrip()

    def plot(self, **options: Any) -> "Figure":
        """The training curves."""
        from neurolab_ro.plots.training import training_curves

        return training_curves(self, **options)
