"""The fourth stage, which trains the closed-loop networks."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from neurolab_ro.core.loops.levenberg_marquardt import suits_levenberg_marquardt
from neurolab_ro.core.rule import Rule
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.closed_loop import train_closed_loop
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.refit import Retrain
from neurolab_ro.forecast.stability import accept_refit
from neurolab_ro.forecast.stages.model import Candidate
from neurolab_ro.forecast.stages.stage import Stage
from neurolab_ro.forecast.time_budget import TimeBudget
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.forecast.training import (
    DEFAULT_MIN_GRAD,
    FEEDFORWARD_POLICY,
    MEMORY_POLICY,
    OpenLoopTrainer,
    TrainingPolicy,
    check_forecasting_rule,
)
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.validation import check_choice, check_integer, check_number


class Trained(NamedTuple):
    """The trained candidates, and a function that trains one of them further on other rows."""

    members: list[Member]
    retrain: Retrain


@dataclass(frozen=True)
class Training(Stage):
    """Trains each network one step ahead, in open loop, and then perhaps on whole runs, in closed loop.

    - `rule` is any supervised rule. The default is Bayesian regularisation, and any other stops early on the
      validation rows. A local rule trains only the output layer. With dropout, the default is Adam.
    - `epochs` limits the open-loop training, which also stops when the gradient is shorter than `min_grad`.
    - `closed_loop` says whether to try Levenberg–Marquardt on whole runs too. The result is kept where it
      does better on validation. By default it is tried on a series that is clearly not linear, unless you
      gave a rule.
    """

    rule: Rule | None = None
    epochs: int | None = None
    min_grad: float = DEFAULT_MIN_GRAD
    closed_loop: bool | None = None

    policy: ClassVar[TrainingPolicy] = FEEDFORWARD_POLICY

    def __post_init__(self) -> None:
        check_choice("closed_loop", self.closed_loop, [True, False, None])
        check_number("min_grad", self.min_grad, "[0, inf)")
        if self.epochs is not None:
            check_integer("epochs", self.epochs)
        check_forecasting_rule(self.rule)

    def train(
        self,
        split: TimeSplit,
        candidates: list[Candidate],
        *,
        bypass: bool,
        is_wide: bool,
        rng: np.random.Generator,
        budget: TimeBudget,
    ) -> Trained:
        """Train the candidates on the training rows. `bypass` and `is_wide` come from the model's stage."""
        trainer = OpenLoopTrainer(self.policy, self.rule, bypass, self.epochs, rng, self.min_grad, budget)
        linear_networks_compete = not all(candidate.hidden for candidate in candidates)
        if linear_networks_compete and not is_wide:
            trainer = replace(trainer, settled_change=thresholds.SETTLED_CHANGE_IF_NEARLY_LINEAR)
        if self.rule is not None:  # A user's rule sees every training row, and not only a sample.
            split = replace(split, max_training_rows=len(split.y))

        members: list[Member] = []
        with Progress("Trying networks", len(candidates), "network") as bar:
            for design, hidden in bar.over(candidates):
                if members and budget.is_spent(thresholds.SEARCH_SHARE_OF_BUDGET):
                    break
                members.append(trainer.train(split, design, hidden))

        tries_closed_loop = self.closed_loop
        if tries_closed_loop is None:
            tries_closed_loop = self.rule is None and is_wide
        if tries_closed_loop and split.horizon > 1:
            members = self._try_closed_loop(split, members, budget)
        return Trained(members, partial(_retrain, trainer))

    def _try_closed_loop(self, split: TimeSplit, members: list[Member], budget: TimeBudget) -> list[Member]:
        """Return the members, each trained in closed loop if that helps on validation.

        All of them get a few epochs, and only the best go on. This is successive halving, in two rounds.
        """
        trained = {member: member for member in members if self._suits_closed_loop(member)}
        contenders = sorted(trained, key=lambda member: member.error)
        finalists = (
            thresholds.MANY_ROWS_FINALISTS
            if split.training_size >= thresholds.MANY_ROWS
            else thresholds.FINALISTS
        )
        for epochs in (thresholds.CLOSED_LOOP_TRIAL_EPOCHS, thresholds.CLOSED_LOOP_EPOCHS):
            with Progress("Training in closed loop", len(contenders), "network") as bar:
                for member in bar.over(contenders):
                    if not budget.is_spent(thresholds.SEARCH_SHARE_OF_BUDGET):
                        seconds = budget.seconds_left(thresholds.SEARCH_SHARE_OF_BUDGET)
                        trained[member] = train_closed_loop(split, trained[member], epochs, seconds)
            contenders = sorted(contenders, key=lambda member: trained[member].error)[:finalists]

        results = []
        for member in members:
            result = trained.get(member, member)
            is_clearly_better = thresholds.MIN_CLOSED_LOOP_GAIN * result.error < member.error
            results.append(result if is_clearly_better else member)
        return results

    def _suits_closed_loop(self, member: Member) -> bool:
        # Closed-loop training is by Levenberg–Marquardt, which would undo the work of dropout.
        is_possible = member.design.trend == "level" and suits_levenberg_marquardt(member.network)
        is_slow = member.design.has_large_linear_part(member.network.outputs)
        return is_possible and (self.closed_loop is True or not is_slow)


@dataclass(frozen=True)
class TrainingWithMemory(Training):
    """The same, with the patience that layers with a memory need. They see the rows in order."""

    policy: ClassVar[TrainingPolicy] = MEMORY_POLICY


def _retrain(trainer: OpenLoopTrainer, split: TimeSplit, member: Member) -> Member:
    """Return the member trained further on this split, in the way in which it was last trained."""
    if member.hidden and trainer.budget.is_spent():
        return member
    if not member.closed_loop:
        return trainer.retrain(split, member)
    epochs = thresholds.CLOSED_LOOP_REFIT_EPOCHS
    if member.error < thresholds.ACCURATE_ERROR and split.training_size < thresholds.MANY_ROWS:
        epochs = thresholds.ACCURATE_REFIT_EPOCHS
    trained = train_closed_loop(split, member, epochs, trainer.budget.seconds_left())
    return accept_refit(split, member, trained)
