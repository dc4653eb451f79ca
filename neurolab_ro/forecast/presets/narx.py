"""The NARX predictor: a nonlinear autoregressive network with exogenous inputs."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, check_supervised_rule
from neurolab_ro.forecast import export
from neurolab_ro.forecast.ensemble import weighed
from neurolab_ro.forecast.forecaster import Forecaster
from neurolab_ro.forecast.member import Design, Member
from neurolab_ro.forecast.refit import Retrain
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.forecast.training import OpenLoopTrainer, closed_loop, drop_unstable
from neurolab_ro.layers import Dense
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.validation import check_choice, check_integer, check_number

SIZES = (3, 8)
ORDERS = (2, 3, 4, 6, 9)
FEW_ROWS = 120
"""With fewer training rows and no inputs, only the smallest networks are tried, and only in open loop."""


@dataclass(eq=False, repr=False)
class NARX(Forecaster):
    """Predicts a series from its own past and from inputs.

        y(t) = f(y(t − 1), y(t − 2), …, u(t), u(t − 1), …)

    f is a hidden layer beside a linear `bypass`. It learns in open loop, on measured lags, and forecasts in
    closed loop, on its own outputs. A setting that is None is chosen on held-out multi-step error, and the
    forecast is the weighted mean of up to `members` of the best networks.

    - `y_lags`, `u_lags`: 3 means 1, 2 and 3, and a list is exact. `u_lags` may hold 0.
    - `hidden`: the number of hidden neurons; 0 is a single linear neuron.
    - `neuron`, `rule`: any neuron and any supervised rule. The default rule is Bayesian regularisation;
      another stops early on validation, within `epochs`. A local rule trains the output layer.
    - `trend`: "level" returns to the known range, "change" stays at new heights, "drift" carries a trend on.
    - `closed_loop`: whether to try Levenberg–Marquardt on whole runs too, kept where validation gains.
      By default it is tried unless you gave a rule.

    `Forecaster` explains the other settings.

    >>> NARX().fit(np.arange(1, 31)).forecast(3).mean.round(3)
    array([31., 32., 33.])
    """

    y_lags: Any = None
    u_lags: Any = None
    hidden: int | None = None
    neuron: Neuron = neurons.tanh
    rule: Rule | None = None
    trend: str | None = None
    bypass: bool = True
    closed_loop: bool | None = None
    members: int = 10
    epochs: int | None = None
    min_grad: float = 1e-7

    @classmethod
    def classic(cls, hidden: int = 10, **settings: Any) -> Self:
        """MATLAB's narxnet and trainlm, with the thesis's min_grad and the rows split in time order.

        One tanh network on lags 1 and 2, with values mapped to [−1, 1], trained in open loop on the first
        70% of the rows and stopped on the next 15%. Nothing is chosen, bounded or transformed.
        """
        network = {
            "y_lags": 2,
            "u_lags": 2,
            "hidden": hidden,
            "trend": "level",
            "bypass": False,
            "members": 1,
        }
        training = {
            "rule": LevenbergMarquardt(),
            "min_grad": 1e-10,
            "split": (0.7, 0.15, 0.15),
            "refit": False,
        }
        data = {"period": 1, "transform": "none", "scaling": "range", "robust": False}
        return cls(**network | training | data | settings)  # type: ignore[arg-type]

    def to_latex(self) -> str:
        """The exact equations and their numbers, as a LaTeX document."""
        return export.written(self, "equations.tex")

    def to_numpy(self) -> str:
        """The source of a function `simulate` that needs only NumPy and gives what this model's does."""
        return export.written(self, "simulate.py")

    def to_matlab(self) -> str:
        """The same function for MATLAB or Octave, to save as narx_simulate.m."""
        return export.written(self, "simulate.m")

    def _make_search(self, has_inputs: bool) -> Search:
        check_choice("bypass", self.bypass, [True, False])
        check_choice("closed_loop", self.closed_loop, [True, False, None])
        check_number("min_grad", self.min_grad, "[0, inf)")
        check_integer("members", self.members)
        check_integer("hidden", 0 if self.hidden is None else self.hidden, 0)
        check_integer("epochs", 1 if self.epochs is None else self.epochs)
        Dense(1, self.neuron)
        check_supervised_rule(self.rule)
        if self.hidden == 0 and self.rule is not None:
            raise InputError(
                "With hidden=0 the weights have a closed form, and the rule would be unused. Drop one."
            )
        return Search.of(self.y_lags, self.u_lags, self.trend, has_inputs)

    def _train_ensemble(
        self, split: TimeSplit, search: Search, rng: np.random.Generator
    ) -> tuple[list[Member], Retrain]:
        teacher = OpenLoopTrainer(self.neuron, self.rule, self.bypass, self.epochs, self.min_grad, rng)
        split = replace(split, max_training_rows=len(split.y)) if self.rule else split
        plans, pool = self._plans(split, search), []
        usual = self.rule is None and (split.training_size >= FEW_ROWS or bool(search.delays))
        closing = usual if self.closed_loop is None else self.closed_loop
        with Progress("Trying networks", len(plans), "network") as bar:
            for design, hidden in bar.over(plans):
                member = teacher.open_loop(split, design, hidden)
                member.error = split.score(member.network)
                if closing and design.trend == "level" and split.horizon > 1:
                    tuned = closed_loop(split, member)
                    member = tuned if tuned.error < member.error / 1.05 else member
                pool.append(member)
        return weighed(
            drop_unstable(split, pool), len(np.unique(split.validation_runs.rows)), self.members
        ), teacher.again

    def _plans(self, split: TimeSplit, search: Search) -> list[tuple[Design, int]]:
        """The designs and hidden sizes to train: each trend's best lags, and small orders for the level."""
        best = search.best(split)
        own_parts = self.rule is not None or self.neuron != neurons.tanh or not self.bypass
        sizes = (2,) if own_parts else (0, 2)
        plans = [
            (design, size) for design in best for size in (sizes if self.hidden is None else [self.hidden])
        ]
        if (
            self.hidden != 0
            and "level" in search.trends
            and (split.training_size >= FEW_ROWS or search.delays)
        ):
            orders = [order for order in search.orders(split) if order in ORDERS]
            # A dead time is an estimate, so networks with it and without it compete on the validation rows.
            designs = [
                search.design(split, "level", order, early=early)
                for early in (False, True)
                for order in orders
            ]
            designs += best[:1]
            grid = [
                (design, size) for design in designs for size in ([self.hidden] if self.hidden else SIZES)
            ]
            plans += [
                (design, size) for design, size in grid if size * (design.size + 2) < split.training_size / 2
            ]
        plans = list(dict.fromkeys(plans))
        starts = -(-min(self.members, 4) // len(plans))  # with little else to vary, vary the first weights
        return [(design, size) for design, size in plans for _ in range(starts if size else 1)]
