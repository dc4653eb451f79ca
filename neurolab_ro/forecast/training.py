"""Training the members of an ensemble in open loop, which means one step ahead from measured lags.

The linear part is fitted first. A network called the learner is then trained to predict the linear part's
errors from the features. Last, the two are joined into one closed loop.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.history import History
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.losses import find_loss, quantile
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Task, check_supervised_rule, check_takes_noise
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.composition import can_fold, hidden_layers_of, linear_network, member_network
from neurolab_ro.forecast.examples import independent_examples, sequence_examples
from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.member import Design, Member
from neurolab_ro.forecast.stability import accept_refit, has_stable_linear_part
from neurolab_ro.forecast.time_budget import TimeBudget
from neurolab_ro.forecast.time_split import TRAINING, VALIDATION, TimeSplit
from neurolab_ro.layers import Dense
from neurolab_ro.layers.hidden import HiddenLayer
from neurolab_ro.rules import Adam, BayesianRegularisation
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

FIRST_ORDER_RULE = Adam(rate=0.01, weight_decay=1e-4)
"""This stands in for the default rule in a network with dropout. It stops on validation."""
FIRST_ORDER_PATIENCE = 50
"""Its steps are short and noisy, so it waits this many epochs for a new best validation loss."""
DEFAULT_MIN_GRAD = 1e-7
"""Training stops when the gradient is shorter than this, as it does in `nl.train`."""
MIN_TARGET_SCALE = 1e-12
"""The targets are never divided by less than this, since the linear part may leave no error at all."""
MEDIAN = 0.5


@dataclass(frozen=True, kw_only=True)
class TrainingPolicy:
    """The choices in which one kind of forecaster trains differently from another."""

    default_rule: Rule
    """This rule is used if the user gives none. It runs until its loss settles."""
    user_rule_epochs: int
    """A rule that the user gives runs for at most this many epochs, unless `epochs` is given too."""
    patience: int
    """Such a rule stops early when this many epochs have brought no new best validation loss."""
    stops_bayesian_rule_early: bool
    """This says whether that also holds for Bayesian regularisation, which can do without validation."""
    refit_epoch_divisor: int
    """A refit starts from trained weights, so it gets only the epochs of the first fit divided by this."""
    shuffle: bool
    latest_rows: int | None
    """If this is set, the learner sees only so many of the latest rows. Otherwise the split chooses them."""
    always_scales_targets: bool
    """The errors of a fitted linear part are scaled to unit size. This says whether any other targets are."""
    corrects_linear_part: bool
    """This says whether the default rule may also train direct connections, which add to the linear part."""


FEEDFORWARD_POLICY = TrainingPolicy(
    default_rule=BayesianRegularisation(per_layer=True, warm_up=3),
    user_rule_epochs=1000,
    patience=6,
    stops_bayesian_rule_early=False,
    refit_epoch_divisor=3,
    shuffle=True,
    latest_rows=None,
    always_scales_targets=False,
    corrects_linear_part=True,
)
"""The epochs and the patience for a user's rule are those of MATLAB's trainlm."""
MEMORY_POLICY = TrainingPolicy(
    default_rule=BayesianRegularisation(weight_decay=1e-4, per_layer=True, warm_up=12),
    user_rule_epochs=500,
    patience=50,
    stops_bayesian_rule_early=True,
    refit_epoch_divisor=2,
    shuffle=False,
    latest_rows=5000,
    always_scales_targets=True,
    corrects_linear_part=False,
)
"""Layers with a memory cannot correct the linear part, so they start slowly, and must not be pruned early."""


class _TrainedLearner(NamedTuple):
    """The learner that a member was made from, and the number of epochs that it took to do its best."""

    network: Network
    epochs_needed: int


@dataclass(frozen=True)
class OpenLoopTrainer:
    """Trains members in open loop. `rule`, `bypass`, `epochs` and `min_grad` are the user's settings."""

    policy: TrainingPolicy
    rule: Rule | None
    bypass: bool
    epochs: int | None
    rng: np.random.Generator
    min_grad: float = DEFAULT_MIN_GRAD
    budget: TimeBudget = field(default_factory=TimeBudget)
    settled_change: float | None = None
    """The default rule stops when its loss changes by less than this share. None means the usual share."""
    learners: dict[Network, _TrainedLearner] = field(default_factory=dict)
    """This maps each member's network to its learner, from which a refit continues."""

    def train(self, split: TimeSplit, design: Design, hidden: Sequence[HiddenLayer]) -> Member:
        """Return a new member with these hidden layers, or a linear one if there are none, and its error."""
        if hidden:
            features = Features(split, design, fit_linear_part=self.bypass)
            is_large = design.has_large_linear_part(features.outputs)
            direct = self._has_direct_connections(hidden) and not is_large
            learner = self._new_learner(features, hidden, direct)
            member = self._train_stable_member(features, learner, self._first_epochs(learner))
        else:
            member = Member(linear_network(Features(split, design)), design, hidden=0)
        member.error = split.score(member.network)
        return member

    def retrain(self, split: TimeSplit, member: Member) -> Member:
        """Return the member trained further on this split, or as it is if that makes it unstable."""
        if member.hidden:
            features = Features(split, member.design, fit_linear_part=self.bypass)
            learner, epochs_needed = self.learners[member.network]
            epochs = epochs_needed // self.policy.refit_epoch_divisor + 1
            network = self._train_stable_member(features, learner, epochs).network
        else:
            network = linear_network(Features(split, member.design))
        return accept_refit(split, member, replace(member, network=network))

    def _has_direct_connections(self, hidden: Sequence[HiddenLayer]) -> bool:
        """Return whether a learner with these hidden layers gets a bypass of its own.

        Such a bypass must be folded into the linear part, or that part's stability check would miss it.
        """
        return self.policy.corrects_linear_part and self.bypass and self.rule is None and can_fold(hidden)

    def _new_learner(self, features: Features, hidden: Sequence[HiddenLayer], direct: bool) -> Network:
        inputs = features.design.count_features(features.outputs)
        return Network(inputs, [*hidden, Dense(features.outputs)], bypass=direct, random_state=self.rng)

    def _first_epochs(self, learner: Network) -> int:
        """Return the number of epochs for a learner that starts from random weights."""
        if self.epochs is not None:
            return self.epochs
        return (
            thresholds.DEFAULT_RULE_EPOCHS
            if self._validated_rule(learner) is None
            else self.policy.user_rule_epochs
        )

    def _validated_rule(self, learner: Network) -> Rule | None:
        """Return the rule that is stopped on validation, or None if the policy's default rule is to run."""
        if self.rule is None and learner.wiring.noisy_layers:
            return FIRST_ORDER_RULE
        return self.rule

    def _train_stable_member(self, features: Features, learner: Network, epochs: int) -> Member:
        """Train a member. If direct connections make its linear part unstable, start again without them."""
        member = self._train_member(features, learner, epochs)
        if learner.wiring.bypass and not has_stable_linear_part(member):
            learner = self._new_learner(features, hidden_layers_of(learner), direct=False)
            member = self._train_member(features, learner, self._first_epochs(learner))
        return member

    def _train_member(self, features: Features, learner: Network, epochs: int) -> Member:
        """Train the learner in place, and return the member that it makes together with the linear part."""
        target_scale = self._target_scale(features)
        history = self._train_learner(features, learner, target_scale, epochs)
        network = member_network(features, learner, target_scale)
        epochs_needed = history.best_epoch if history.best_epoch else history.epochs
        self.learners[network] = _TrainedLearner(learner, epochs_needed)
        return Member(network, features.design, _first_hidden_size(learner), history=history)

    def _target_scale(self, features: Features) -> Array:
        """Return the number by which each output's targets are divided: their RMS value, or else 1."""
        if not self.bypass and not self.policy.always_scales_targets:
            return np.ones(features.outputs)
        targets = features.linear_errors(features.rows)
        return np.sqrt(np.mean(targets**2, axis=0)).clip(MIN_TARGET_SCALE)

    def _train_learner(
        self, features: Features, learner: Network, target_scale: Array, epochs: int
    ) -> History:
        """Run the rule. The default one stops when its loss settles, and a user's stops on validation."""
        policy = self.policy
        training_data = self._examples(features, learner, target_scale, TRAINING)
        assert training_data is not None  # The search offers only designs that have training rows.
        # A sample rule needs targets for the layer that it trains, and only the output layer has them.
        layer = len(learner.layers) - 1 if isinstance(self.rule, SampleRule) else None
        rule_state = learner.learning.get("state", {})
        task = Task(learner, training_data, layer, policy.shuffle, self.rng, rule_state)

        rule = self._validated_rule(learner)
        if rule is None:
            return train_task(
                task,
                policy.default_rule,
                epochs=epochs,
                min_grad=self.min_grad,
                time_limit=self.budget.seconds_left(),
                callbacks=[partial(has_settled, settled_change=self.settled_change)],
                progress=False,
            )
        check_takes_noise(rule, learner)
        validation = None
        if policy.stops_bayesian_rule_early or not isinstance(rule, BayesianRegularisation):
            validation = self._examples(features, learner, target_scale, VALIDATION)
        return train_task(
            task,
            rule,
            epochs=epochs,
            min_grad=self.min_grad,
            time_limit=self.budget.seconds_left(),
            validation=validation,
            patience=FIRST_ORDER_PATIENCE if self.rule is None else policy.patience,
        )

    def _examples(self, features: Features, learner: Network, target_scale: Array, part: int) -> Data | None:
        """Return the learner's examples from one part of the split, or None if that part has none."""
        split = features.split
        is_ordered = self.policy.latest_rows is not None or learner.state_size > 0
        if part == TRAINING and not is_ordered:
            return independent_examples(features, features.rows, target_scale)

        rows = split.scaled.example_rows(split.parts == part, features.design.depth)
        if len(rows) == 0:
            return None
        if not is_ordered:
            return independent_examples(features, rows, target_scale)
        max_rows = split.max_training_rows if self.policy.latest_rows is None else self.policy.latest_rows
        # A sample rule learns at every row that it sees, so it cannot be shown a row without a target.
        only_target_rows = isinstance(self.rule, SampleRule) or learner.state_size == 0
        return sequence_examples(features, rows, target_scale, learner.state_size, max_rows, only_target_rows)


def check_forecasting_rule(rule: Any) -> None:
    """Check a forecaster's setting `rule`. Its loss must aim at the centre of the next value.

    Each prediction is fed back as the next input, and the mean of the errors is then corrected. A network
    that was trained for some quantile would therefore not forecast that quantile.
    """
    check_supervised_rule(rule)
    if not isinstance(rule, GradientRule):
        return
    loss = find_loss(rule.loss)
    if loss.right_answers is not None:
        raise InputError(f"{loss} is a loss for classes. Use another, or forecast.ClassForecaster.")
    if loss.function is quantile.function and np.any(np.ravel(loss.settings["level"]) != MEDIAN):
        raise InputError(
            f"A forecaster feeds its outputs back, so {loss} would not give that quantile. Leave the loss "
            "out, and ask the forecast for it, as in model.forecast(12).quantile(0.9)."
        )


def _first_hidden_size(learner: Network) -> int:
    """Return the `size` of the first hidden layer with weights. Without a `size`, its outputs count."""
    hidden_places = learner.wiring.places[:-1]
    places_with_weights = [place for place in hidden_places if place.parameters]
    first = places_with_weights[0] if places_with_weights else hidden_places[0]
    size = getattr(first.layer, "size", None)
    return size if isinstance(size, int) and size > 0 else first.layout.outputs


def has_settled(network: Network, history: History, settled_change: float | None = None) -> bool:
    """Return whether the loss has almost stopped changing. As a callback, this ends the training then."""
    if settled_change is None:
        settled_change = thresholds.SETTLED_CHANGE
    losses = history.records["loss"]
    if len(losses) < thresholds.MIN_EPOCHS_TO_SETTLE:
        return False
    change = abs(losses[-1 - thresholds.SETTLING_EPOCHS] - losses[-1])
    return change < settled_change * losses[-1]
