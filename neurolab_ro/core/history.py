"""What `train` returns: the losses of a run, why it ended, and advice on what to do next."""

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


_STOP_EXPLANATIONS = {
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
"""Each of these completes the sentence "Training stopped because ..."."""
_HOW_TO_CONTINUE = {
    StopReason.EPOCHS: "If the loss was still falling, train again to continue.",
    StopReason.TIME_LIMIT: "Train again to continue.",
    StopReason.INTERRUPTED: "The weights are usable. Train again to continue.",
}


@dataclass(repr=False, eq=False)
class History(Saveable):
    """The record of a training run. It holds the loss of every epoch, and whatever else the rule reported.

    The loss is the mean squared error, without penalties. A batch rule measures it after its step, and an
    online rule before each update. Without a teacher it is the error of rebuilding the input as Wᵀy.
    `final_loss` is that of the trained network, which for an online rule can be far from `loss[-1]`.

    Each of the `records` is also an attribute, as in `history.mu` or `history.effective_parameters`. With a
    cross-entropy, `history.accuracy` is the share of right answers in each epoch, measured as the loss is,
    and `history.validation_accuracy` is that on the validation set.
    """

    initial_loss: float = np.inf
    """The loss before any weight was changed."""
    initial_validation_loss: float | None = None
    records: dict[str, list[float]] = field(default_factory=lambda: {"loss": []})
    """For each name that the rule reported, a list with one value for each epoch."""
    stop_reason: StopReason | None = None
    best_epoch: int | None = None
    """With validation, this is the epoch whose weights were kept. Epoch 0 is the start."""
    seconds: float = 0.0
    """The time that the epochs took."""
    final_loss: float | None = None
    """The loss on the training rows with the weights that were kept. It is None until the run has ended,
    and after Ctrl-C if measuring it would take long.

    An estimator that runs fewer than five epochs of a local rule takes it from evenly spaced rows, for speed.
    """
    findings: list[str] = field(default_factory=list)
    """Sentences that say what stands in the way of learning. Read them through `advice`."""

    def __post_init__(self) -> None:
        if self.stop_reason is not None:
            self.stop_reason = StopReason(self.stop_reason)  # A saved file holds it as plain text.
        self._diagnose: Callable[[], list[str]] | None = None

    def diagnose_later(self, diagnose: Callable[[], list[str]]) -> None:
        """Let this function give the findings when they are first read, so that unread ones cost no time."""
        self._diagnose = diagnose

    def _run_pending_diagnosis(self) -> None:
        """Fill in the findings, if a diagnosis is still waiting to be run."""
        if self._diagnose is not None:
            self.findings = self._diagnose()
            self._diagnose = None

    def __getstate__(self) -> dict[str, Any]:
        """Return what to pickle or copy, with the findings in place of the function that gives them."""
        self._run_pending_diagnosis()
        return vars(self)

    def to_saved(self) -> dict[str, Any]:
        """Return what to save, with the findings filled in."""
        self._run_pending_diagnosis()
        return super().to_saved()

    @property
    def advice(self) -> str:
        """What to do next. It names what stands in the way of learning, or else says whether to train on."""
        self._run_pending_diagnosis()
        if self.findings or self.stop_reason is None:
            return " ".join(self.findings)
        return _HOW_TO_CONTINUE.get(self.stop_reason, "")

    @property
    def epochs(self) -> int:
        """The number of epochs that were completed."""
        return len(self.records["loss"])

    @property
    def loss(self) -> Array:
        """The training loss of each epoch."""
        return np.array(self.records["loss"])

    @property
    def validation_loss(self) -> Array:
        """The validation loss after each epoch. It is empty if there was no validation set."""
        return np.array(self.records.get("validation_loss", []))

    def __getattr__(self, name: str) -> Array:
        """Return the record of this name. Python calls this only for a name that is not an attribute."""
        records = vars(self).get("records", {})  # A history that is still being unpickled has none.
        if name not in records:
            raise AttributeError(f"This history has no {name!r}. The rule recorded {list(records)}.")
        return np.array(records[name])

    def __repr__(self) -> str:
        """Return a summary of the run in a few sentences, which ends with the advice."""
        if self.stop_reason is StopReason.INTERRUPTED and self.initial_loss == np.inf:
            return "Training was interrupted before any weight had changed."
        epochs = "1 epoch" if self.epochs == 1 else f"{self.epochs} epochs"
        sentences = [f"The loss went from {self.initial_loss:.4g} to {self._latest_loss():.4g} in {epochs}."]
        if self.stop_reason is not None:
            sentences.append(f"Training stopped because {_STOP_EXPLANATIONS[self.stop_reason]}.")
        if self.best_epoch is not None:
            sentences.append(f"The weights of epoch {self.best_epoch}, the best on validation, were kept.")
        if self.records.get("accuracy"):
            sentences.append(f"The accuracy in the last epoch was {self.records['accuracy'][-1]:.1%}.")
        effective_counts = self.records.get("effective_parameters")
        if effective_counts:
            sentences.append(f"About {effective_counts[-1]:.1f} parameters are effective.")
        if self.advice:
            sentences.append(self.advice)
        return " ".join(sentences)

    def _latest_loss(self) -> float:
        """Return the final loss or, if that was never measured, the last one that was recorded."""
        if self.final_loss is not None:
            return self.final_loss
        if self.epochs > 0:
            return self.records["loss"][-1]
        return self.initial_loss

    def plot(self, **options: Any) -> "Figure":
        """Draw the training curves. The options are those of `plots.training_curves`."""
        from neurolab_ro.plots.training import training_curves

        return training_curves(self, **options)
