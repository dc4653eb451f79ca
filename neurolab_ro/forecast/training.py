"""Training one member of a NARX ensemble: in open loop, and then on its own free runs."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast.linear import growth
from neurolab_ro.forecast.member import Design, Features, Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.time_split import VALIDATION, TimeSplit
from neurolab_ro.layers import Dense
from neurolab_ro.rules import BayesianRegularisation, LevenbergMarquardt
from neurolab_ro.utils.data import Data

DEFAULT_RULE = BayesianRegularisation(per_layer=True, warm_up=3)
OPEN_EPOCHS, CLOSED_EPOCHS, FINAL_EPOCHS, PATIENCE = 40, 60, 20, 20
LONGEST_RUN = 400
CALM, STEEP = 2.0, 20.0
REFIT_TOLERANCE = 1.2
"""A refitted member's mean square error may be this many times the old one's, since each is an estimate."""
ROUNDING = 1e-12
CHECKED_ROWS = 5000
MANY_ROWS = 5000
"""With so many rows there is little to overfit, and closed-loop training goes on four times as long."""


def is_stable(member: Member) -> bool:
    """Whether the linear part, if there is one, keeps every free run from exploding."""
    linear = not member.hidden or member.network.wiring.bypass
    return not linear or growth(member.feedback(), member.y_lags) == 1


def excursion(split: TimeSplit, member: Member) -> float:
    """How far a long run goes on inputs that it has never seen, as a multiple of the data or a linear model.

    The inputs are the recorded ones amplified, reversed, negated and shuffled.
    """
    if not member.hidden:
        return 1.0
    runs, peaks = split.training_runs(2000, member.design.depth), [np.nanmax(np.abs(split.scaled.z))]
    for network in Features(split, member.design).closed().network, member.network:
        data = split.scaled.run_data(network, runs)
        u = data.x[:2000]
        u = np.vstack([1.5 * u, 1.5 * u[::-1], -u, 1.5 * np.random.default_rng(0).permutation(u)])
        strange = Data(u, np.empty((len(u), 0)), np.array([len(u)]), data.states[:1])
        peaks.append(np.abs(network.respond(strange)).max())
    return float(np.nan_to_num(peaks[2] / (max(peaks[:2]) or 1), nan=np.inf))


def drop_unstable(split: TimeSplit, pool: list[Member]) -> list[Member]:
    """The members that do not run wild. A steep plant may really go far, so a clear winner has more room."""
    reach = [excursion(split, member) for member in pool]
    modest = min(
        (member.error for member, far in zip(pool, reach, strict=True) if far <= CALM), default=np.inf
    )
    room = [STEEP if member.error < modest / 2 else CALM for member in pool]
    return [member for member, far, most in zip(pool, reach, room, strict=True) if far <= most] or pool


def accept_refit(split: TimeSplit, member: Member, new: Member) -> Member:
    """The refitted member, unless it is clearly worse than the old one on the training rows, or wilder.

    Single steps are compared as well as whole runs. Over a long run a member whose hidden neurons have
    collapsed can look as good as any other, since all of them end up predicting the mean.
    """
    if not member.hidden:  # its weights have a closed form and are kept stable, so more rows only help
        return new
    depth = member.design.depth
    for runs in (
        Runs.single_steps(split.example_rows(depth)[-CHECKED_ROWS:]),
        split.training_runs(split.horizon, depth),
    ):
        truth = split.scaled.z[runs.rows]
        before = np.nanmean((split.scaled.run(member.network, runs) - truth) ** 2)
        after = np.nanmean((split.scaled.run(new.network, runs) - truth) ** 2)
        if not after <= REFIT_TOLERANCE * before + ROUNDING:
            return member
    is_wild = excursion(split, new) > max(CALM, 1.5 * excursion(split, member))
    return member if is_wild else new


def closed_loop(split: TimeSplit, member: Member, epochs: int = CLOSED_EPOCHS) -> Member:
    """A copy trained on the error of whole runs, as it was at its best stable epoch; or the member itself.

    The best is judged on validation, if the split has any. The weight decay is a prior of about unit size.
    """
    length, epochs = min(split.horizon, LONGEST_RUN), epochs * (4 if split.training_size >= MANY_ROWS else 1)
    trial = replace(member, network=deepcopy(member.network), closed_loop=length)
    data = split.scaled.run_data(trial.network, split.training_runs(length, member.design.depth))
    task, judged = Task(trial.network, data), (split.parts == VALIDATION).any()
    best, weights, best_epoch = member, member.network.parameters, 0

    def keep_the_best(network: Network, history: History) -> bool:
        nonlocal best, weights, best_epoch
        error = split.score(network) if judged else member.error
        if error <= best.error and is_stable(trial):
            best, weights, best_epoch = replace(trial, error=error), network.parameters.copy(), history.epochs
        return history.epochs - best_epoch >= PATIENCE or has_settled(network, history)

    loss = LevenbergMarquardt().measure(task, data)() if data.count() else 0
    if 1e-14 < loss < 100:
        rows = len(data.x)
        rule = LevenbergMarquardt(0.1 * loss * rows, 0.3, 4, weight_decay=3 * loss / rows)
        train_task(task, rule, epochs=epochs, min_grad=0, callbacks=[keep_the_best], progress=False)
        trial.network.parameters, trial.network.learning = weights, {}
    return best


@dataclass(frozen=True)
class OpenLoopTrainer:
    """Trains members in open loop. With no `rule`, by Bayesian regularisation until the loss settles."""

    neuron: Neuron
    rule: Rule | None
    bypass: bool
    epochs: int | None
    min_grad: float
    rng: np.random.Generator
    learners: dict[Network, tuple[Network, int]] = field(default_factory=dict)
    """For each closed network, the open one that it was folded from, and the epochs that one needed."""

    def open_loop(self, split: TimeSplit, design: Design, hidden: int, like: Member | None = None) -> Member:
        """A member trained one step ahead on measured lags; from the weights of `like`, if given."""
        features = Features(split, design, linear=self.bypass or not hidden)
        if not hidden:
            return features.closed()
        member = self._with_hidden(features, hidden, self.bypass and self.rule is None, like)
        return member if is_stable(member) else self._with_hidden(features, hidden, False, None)

    def again(self, split: TimeSplit, member: Member) -> Member:
        """The member trained on, with all rows."""
        if member.closed_loop:
            new = closed_loop(split, member, FINAL_EPOCHS)
        else:
            new = replace(member, network=self.open_loop(split, member.design, member.hidden, member).network)
        return accept_refit(split, member, new)

    def _with_hidden(self, features: Features, hidden: int, direct: bool, like: Member | None) -> Member:
        """Hidden neurons learn what the linear part leaves. With `direct` they may correct that part too."""
        split, rule = features.split, self.rule or DEFAULT_RULE
        x, d = features.examples(features.rows)
        gain = np.sqrt(np.mean(d**2, axis=0)).clip(1e-12) if self.bypass else 1.0
        if like:
            learner, needed = self.learners[like.network]
            epochs = needed // 3 + 1
        else:
            stack = [Dense(hidden, self.neuron), Dense(d.shape[1])]
            learner = Network(x.shape[1], stack, bypass=direct, random_state=self.rng)
            epochs = self.epochs or (1000 if self.rule else OPEN_EPOCHS)
        options: dict[str, Any] = {"epochs": epochs, "min_grad": self.min_grad}
        if self.rule is None:
            options |= {"callbacks": [has_settled], "progress": False}
        elif not isinstance(rule, BayesianRegularisation):
            held_x, held_d = features.examples(
                split.scaled.example_rows(split.parts == VALIDATION, features.design.depth)
            )
            options["validation"] = Data.plain(held_x, held_d / gain) if len(held_x) else None
        layer = 1 if isinstance(rule, LocalRule) else None  # only the output layer has targets
        task = Task(
            learner, Data.plain(x, d / gain), layer, True, self.rng, learner.learning.get("state", {})
        )
        history = train_task(task, rule, **options)
        member = replace(features.closed(learner, gain), history=history)
        self.learners[member.network] = learner, history.best_epoch or history.epochs
        return member


def has_settled(network: Network, history: History) -> bool:
    losses = history.records["loss"]
    return len(losses) > 6 and abs(losses[-4] - losses[-1]) < 1e-3 * losses[-1]
