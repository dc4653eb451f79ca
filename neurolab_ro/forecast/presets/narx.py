"""The NARX predictor, which is a nonlinear autoregressive network with exogenous inputs."""

import math
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.loops.levenberg_marquardt import suits_levenberg_marquardt
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule
from neurolab_ro.forecast.closed_loop import train_closed_loop
from neurolab_ro.forecast.ensemble import choose_ensemble
from neurolab_ro.forecast.export import write_equations
from neurolab_ro.forecast.forecaster import Forecaster
from neurolab_ro.forecast.member import Design, Member
from neurolab_ro.forecast.refit import Retrain
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.stability import accept_refit
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.forecast.training import (
    DEFAULT_MIN_GRAD,
    OpenLoopTrainer,
    TrainingPolicy,
    check_forecasting_rule,
)
from neurolab_ro.layers import Dense
from neurolab_ro.layers.hidden import Hidden, HiddenLayer, hidden_layers
from neurolab_ro.rules import BayesianRegularisation, LevenbergMarquardt
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.validation import check_choice, check_integer, check_number

POLICY = TrainingPolicy(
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

SMALL_SIZE = 2
"""Each trend's best design is tried with this many hidden neurons, which even a short series can train."""
GRID_SIZES = (3, 8)
GRID_ORDERS = (2, 3, 4, 6, 9)
"""On a longer series, or on one with inputs, each of these sizes is also tried at each of these orders."""
FEW_ROWS = 120
"""With fewer training rows and no inputs, only the smallest networks are tried, and only in open loop."""
MIN_CANDIDATES = 4
"""If there are fewer networks to try than this, each is tried from several sets of first weights."""
CLOSED_LOOP_EPOCHS = 60
CLOSED_LOOP_REFIT_EPOCHS = 20
"""These limit the closed-loop training of a candidate, and its further training on all rows."""
MIN_CLOSED_LOOP_GAIN = 1.05
"""Closed-loop training is kept if it divides the validation error by more than this. Less may be chance."""
CLASSIC_SPLIT = (0.7, 0.15, 0.15)
"""These are MATLAB's shares of the training, validation and test rows."""
CLASSIC_MIN_GRAD = 1e-10
"""This is the thesis's limit on the gradient."""


class _Candidate(NamedTuple):
    """A network to try. With no hidden layers, it is linear."""

    design: Design
    hidden: list[HiddenLayer]


@dataclass(eq=False, repr=False)
class NARX(Forecaster):
    """Predicts a series from its own past and from inputs.

        y(t) = f(y(t − 1), y(t − 2), …, u(t), u(t − 1), …)

    f is a hidden layer beside a linear part. It learns in open loop, on measured lags, and forecasts in
    closed loop, on its own outputs. A setting that is None is chosen by the multi-step error on the
    validation rows.

    - `y_lags` and `u_lags` are the past values that f reads. 3 means 1, 2 and 3, and a list is exact.
      `u_lags` may hold 0.
    - `hidden` is the number of hidden neurons, where 0 leaves a single linear neuron. It may also be a layer,
      with or without memory, or a list of numbers and layers.
    - `neuron` is the neuron of each hidden layer that is given as a number.
    - `rule` is any supervised rule. The default is Bayesian regularisation, and any other stops early on the
      validation rows. A local rule trains only the output layer. With dropout, the default is Adam.
    - `trend` is "level" to return to the known range, "change" to stay at new heights, or "drift" to carry a
      trend on.
    - `bypass` says whether there is a linear part.
    - `closed_loop` says whether to try Levenberg–Marquardt on whole runs too. The result is kept where it
      does better on validation. By default it is tried unless you gave a rule.
    - `members` limits the number of networks whose weighted mean is the forecast.
    - `epochs` limits the open-loop training, which also stops when the gradient is shorter than `min_grad`.

    `Forecaster` explains the other settings.

    >>> NARX().fit(np.arange(1, 31)).forecast(3).mean.round(3)
    array([31., 32., 33.])
    """

    y_lags: Any = None
    u_lags: Any = None
    hidden: Hidden | None = None
    neuron: Neuron = neurons.tanh
    rule: Rule | None = None
    trend: str | None = None
    bypass: bool = True
    closed_loop: bool | None = None
    members: int = 10
    epochs: int | None = None
    min_grad: float = DEFAULT_MIN_GRAD

    @classmethod
    def classic(cls, hidden: Hidden = 10, **settings: Any) -> Self:
        """Return MATLAB's narxnet and trainlm, with the thesis's min_grad and the rows split in time order.

        This is one tanh network on lags 1 and 2, with values mapped to [−1, 1]. It is trained in open loop on
        the first 70% of the rows, and stopped on the next 15%. Nothing is chosen, bounded or transformed.
        Any `settings` replace those of this recipe.
        """
        recipe: dict[str, Any] = {
            # The network
            "y_lags": 2,
            "u_lags": 2,
            "hidden": hidden,
            "trend": "level",
            "bypass": False,
            "members": 1,
            # The training
            "rule": LevenbergMarquardt(),
            "min_grad": CLASSIC_MIN_GRAD,
            "split": CLASSIC_SPLIT,
            "refit": False,
            # The data
            "period": 1,
            "transform": "none",
            "scaling": "range",
            "robust": False,
        }
        return cls(**(recipe | settings))

    def to_latex(self) -> str:
        """Return the exact equations and their numbers, as a LaTeX document."""
        return write_equations(self, self.neuron, "latex")

    def to_numpy(self) -> str:
        """Return the source of a function `simulate` that needs only NumPy, and answers as the model does."""
        return write_equations(self, self.neuron, "numpy")

    def to_matlab(self) -> str:
        """Return the same function for MATLAB or Octave. Save it as narx_simulate.m."""
        return write_equations(self, self.neuron, "matlab")

    # The settings

    def _make_search(self, has_inputs: bool) -> Search:
        """Check the settings, and return the lags and trends that they leave open."""
        check_choice("bypass", self.bypass, [True, False])
        check_choice("closed_loop", self.closed_loop, [True, False, None])
        check_number("min_grad", self.min_grad, "[0, inf)")
        check_integer("members", self.members)
        if self.epochs is not None:
            check_integer("epochs", self.epochs)
        Dense(1, self.neuron)  # This checks the neuron.
        check_forecasting_rule(self.rule)
        if self._given_layers() == [] and self.rule is not None:
            raise InputError(
                "With hidden=0 the weights have a closed form, and the rule would be unused. Drop one."
            )
        return Search.from_settings(self.y_lags, self.u_lags, self.trend, has_inputs)

    def _given_layers(self) -> list[HiddenLayer] | None:
        """Return the hidden layers that the user asked for, or None if they are to be chosen."""
        if self.hidden is None:
            return None
        if isinstance(self.hidden, Integral) and check_integer("hidden", self.hidden, 0) == 0:
            return []
        return hidden_layers(self.hidden, lambda size: Dense(size, self.neuron))

    # The training

    def _train_ensemble(
        self, split: TimeSplit, search: Search, rng: np.random.Generator
    ) -> tuple[list[Member], Retrain]:
        """Train each candidate in open loop, and then perhaps in closed loop. Return the best of them."""
        trainer = OpenLoopTrainer(POLICY, self.rule, self.bypass, self.epochs, rng, self.min_grad)
        if self.rule is not None:  # A user's rule sees every training row, and not only a sample.
            split = replace(split, max_training_rows=len(split.y))
        tries_closed_loop = self.closed_loop
        if tries_closed_loop is None:
            tries_closed_loop = self.rule is None and _deserves_wide_search(split, search)

        candidates = self._candidates(split, search)
        trained = []
        with Progress("Trying networks", len(candidates), "network") as bar:
            for design, hidden in bar.over(candidates):
                member = trainer.train(split, design, hidden)
                # Closed-loop training is by Levenberg–Marquardt, which would undo the work of dropout.
                can_close = tries_closed_loop and suits_levenberg_marquardt(member.network)
                if can_close and design.trend == "level" and split.horizon > 1:
                    member = _try_closed_loop(split, member)
                trained.append(member)
        return choose_ensemble(split, trained, self.members), partial(_retrain, trainer)

    def _candidates(self, split: TimeSplit, search: Search) -> list[_Candidate]:
        """Return the networks to train. One that is listed again starts from other weights."""
        best_designs = search.best_designs(split)
        candidates = self._small_candidates(best_designs)
        if "level" in search.trends and _deserves_wide_search(split, search):
            for candidate in self._grid_candidates(split, search, best_designs[0]):
                if candidate not in candidates:
                    candidates.append(candidate)

        starts = math.ceil(min(self.members, MIN_CANDIDATES) / len(candidates))
        repeated = []
        for candidate in candidates:
            repeats = starts if candidate.hidden else 1  # A linear fit always gives the same weights.
            repeated.extend([candidate] * repeats)
        return repeated

    def _small_candidates(self, designs: list[Design]) -> list[_Candidate]:
        """Return the networks to try on each trend's best design."""
        given_layers = self._given_layers()
        if given_layers is not None:
            return [_Candidate(design, given_layers) for design in designs]
        # A linear member would ignore a user's rule or neuron, so it competes only under the defaults.
        tries_linear = self.rule is None and self.neuron == neurons.tanh and self.bypass
        candidates = []
        for design in designs:
            if tries_linear:
                candidates.append(_Candidate(design, []))
            candidates.append(_Candidate(design, [Dense(SMALL_SIZE, self.neuron)]))
        return candidates

    def _grid_candidates(self, split: TimeSplit, search: Search, best_design: Design) -> list[_Candidate]:
        """Return larger networks at several low orders, as long as each has over two rows for each weight."""
        given_layers = self._given_layers()
        if given_layers == []:
            return []
        stacks: list[list[HiddenLayer]] = [[Dense(size, self.neuron)] for size in GRID_SIZES]
        if given_layers is not None:
            stacks = [given_layers]

        orders = [order for order in search.orders(split) if order in GRID_ORDERS]
        designs = []
        for skip in (True, False):  # A dead time is an estimate, so designs with and without it compete.
            for order in orders:
                designs.append(search.make_design(split, "level", order, skip_dead_time=skip))
        designs.append(best_design)

        candidates = []
        for design in designs:
            for hidden in stacks:
                if _count_weights(design, hidden, split.y.shape[1]) < split.training_size / 2:
                    candidates.append(_Candidate(design, hidden))
        return candidates


def _deserves_wide_search(split: TimeSplit, search: Search) -> bool:
    """Return whether the series is long enough for larger networks, or has inputs that may call for them."""
    return split.training_size >= FEW_ROWS or search.has_inputs


def _count_weights(design: Design, hidden: list[HiddenLayer], outputs: int) -> int:
    """Return about how many weights these hidden layers have, with their connections to one output."""
    if len(hidden) == 1 and type(hidden[0]) is Dense:
        return hidden[0].size * (design.size + 2)  # Each neuron also has a bias and an outgoing weight.
    network = Network(design.count_features(outputs), [*hidden, Dense(1, bias=False)])
    return len(network.parameters)


def _try_closed_loop(split: TimeSplit, member: Member) -> Member:
    """Return the member trained in closed loop if that clearly helps on validation, or else as it is."""
    trained = train_closed_loop(split, member, CLOSED_LOOP_EPOCHS)
    return trained if trained.error < member.error / MIN_CLOSED_LOOP_GAIN else member


def _retrain(trainer: OpenLoopTrainer, split: TimeSplit, member: Member) -> Member:
    """Return the member trained further on this split, in the way in which it was last trained."""
    if not member.closed_loop:
        return trainer.retrain(split, member)
    trained = train_closed_loop(split, member, CLOSED_LOOP_REFIT_EPOCHS)
    return accept_refit(split, member, trained)
