"""Training a member in closed loop, on the errors of whole runs in which it is fed its own outputs.

This aims at the multi-step error that a forecast has, and not at the one-step error. The rule is
Levenberg–Marquardt, with a Jacobian that follows each weight's effect through the feedback.
"""

from copy import deepcopy
from dataclasses import replace

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.stability import has_stable_linear_part
from neurolab_ro.forecast.time_split import VALIDATION, TimeSplit
from neurolab_ro.forecast.training import has_settled
from neurolab_ro.rules import LevenbergMarquardt

MIN_INITIAL_LOSS = 1e-14
"""A member whose mean square error is below this is already exact, and is not trained."""
MAX_INITIAL_LOSS = 100
"""The scaled series has about unit size, so a member with a larger error has run away, and is not trained."""
INITIAL_MU_SHARE = 0.1
"""The damping μ starts at this share of the sum of squared errors. A larger μ gives shorter steps."""
MU_DECREASE = 0.5
MU_INCREASE = 2
"""μ is multiplied by these after a good and a bad step. They are gentler than the usual 0.1 and 10."""


def train_closed_loop(split: TimeSplit, member: Member, epochs: int, seconds: float | None = None) -> Member:
    """Return a copy of the member as it was at its best stable epoch, or the member itself if it had none.

    The best epoch is judged on the validation runs. If the split has none, it is the last stable epoch.
    """
    run_length = min(
        split.horizon,
        thresholds.MAX_TRAINING_RUN if split.has_inputs else thresholds.MAX_TRAINING_RUN_WITHOUT_INPUTS,
    )
    network = deepcopy(member.network)
    runs = split.training_runs(run_length, member.design.depth)
    data = split.scaled.run_data(network, runs)
    if data.count() == 0:
        return member
    task = Task(network, data)
    measure_loss = LevenbergMarquardt().measure(task, data)
    loss = measure_loss()
    if not MIN_INITIAL_LOSS < loss < MAX_INITIAL_LOSS:
        return member

    rows = len(data.x)
    rule = LevenbergMarquardt(
        mu=INITIAL_MU_SHARE * loss * rows,
        mu_decrease=MU_DECREASE,
        mu_increase=MU_INCREASE,
        weight_decay=thresholds.PRIOR_PRECISION * loss / rows,
    )
    if split.training_size >= thresholds.MANY_ROWS:
        epochs *= thresholds.MANY_ROWS_EPOCH_FACTOR
    trained = replace(member, network=network, closed_loop=run_length)
    best = _BestStableEpoch(split, trained)
    train_task(task, rule, epochs=epochs, min_grad=0, time_limit=seconds, callbacks=[best], progress=False)

    if best.epoch == 0:
        return member
    network.parameters = best.weights
    network.learning = {}  # The rule's state belongs to the last epoch, and not to the best.
    return replace(trained, error=best.error)


class _BestStableEpoch:
    """A callback that remembers the best stable weights of a member in training, and says when to stop."""

    def __init__(self, split: TimeSplit, member: Member) -> None:
        self.split = split
        self.member = member
        self.has_validation_rows = (split.parts == VALIDATION).any()
        has_many_rows = split.training_size >= thresholds.MANY_ROWS
        self.patience = (
            thresholds.CLOSED_LOOP_PATIENCE * thresholds.MANY_ROWS_EPOCH_FACTOR
            if has_many_rows
            else thresholds.CLOSED_LOOP_PATIENCE
        )
        self.settled_change = (
            thresholds.MANY_ROWS_SETTLED_CHANGE if has_many_rows else thresholds.SETTLED_CHANGE
        )
        self.epoch = 0
        self.error = member.error
        self.weights = member.network.parameters.copy()

    def __call__(self, network: Network, history: History) -> bool:
        error = self.split.score(network) if self.has_validation_rows else self.error
        if error <= self.error and has_stable_linear_part(self.member):
            self.epoch = history.epochs
            self.error = error
            self.weights = network.parameters.copy()
        is_out_of_patience = history.epochs - self.epoch >= self.patience
        return is_out_of_patience or has_settled(network, history, self.settled_change)
