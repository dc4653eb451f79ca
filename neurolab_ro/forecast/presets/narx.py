"""The NARX predictor, which is a nonlinear autoregressive network with exogenous inputs."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from neurolab_ro import neurons
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule
from neurolab_ro.forecast.export import write_equations
from neurolab_ro.forecast.forecaster import Forecaster
from neurolab_ro.forecast.stages import Ensemble, Lags, SearchedModel, Stages, Training
from neurolab_ro.forecast.training import DEFAULT_MIN_GRAD
from neurolab_ro.layers.hidden import Hidden
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.utils.errors import InputError

CLASSIC_SPLIT = (0.7, 0.15, 0.15)
"""These are MATLAB's shares of the training, validation and test rows."""
CLASSIC_MIN_GRAD = 1e-10
"""This is the thesis's limit on the gradient."""


@dataclass(eq=False, repr=False)
class NARX(Forecaster):
    """Predicts a series from its own past and from inputs.

        y(t) = f(y(t − 1), y(t − 2), …, u(t), u(t − 1), …)

    f is a hidden layer beside a linear part. It learns in open loop, on measured lags, and forecasts in
    closed loop, on its own outputs. A setting that is None is chosen by the multi-step error on the
    validation rows.

    - `y_lags` and `u_lags` are the past values that f reads. 3 means 1, 2 and 3, and a list is exact.
      `u_lags` may hold 0, and may name each input, as in {"rain": [1, 2], "promo": [0]}.
    - `hidden` is the number of hidden neurons, where 0 leaves a single linear neuron. It may also be a layer,
      with or without memory, or a list of numbers and layers.
    - `neuron` is the neuron of each hidden layer that is given as a number.
    - `rule` is any supervised rule. The default is Bayesian regularisation, and any other stops early on the
      validation rows. A local rule trains only the output layer. With dropout, the default is Adam.
    - `trend` is "level" to return to the known range, "change" to stay at new heights, or "drift" to carry a
      trend on.
    - `bypass` says whether there is a linear part.
    - `closed_loop` says whether to try Levenberg–Marquardt on whole runs too. The result is kept where it
      does better on validation. By default it is tried on a series that is clearly not linear, unless
      you gave a rule.
    - `members` limits the number of closed-loop networks that are averaged.
    - `epochs` limits the open-loop training, which also stops when the gradient is shorter than `min_grad`.

    `Forecaster` explains the other settings.

    >>> import numpy as np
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

    def preset_stages(self) -> Stages:
        """Return the stages that these settings stand for."""
        is_linear = isinstance(self.hidden, Integral | list | tuple) and not self.hidden
        if is_linear and self.rule is not None:
            raise InputError(
                "With hidden=0 the weights have a closed form, and the rule would be unused. Drop one."
            )
        # A linear network would ignore a user's rule or neuron, so it competes only under the defaults.
        tries_linear = self.rule is None and self.neuron == neurons.tanh
        return Stages(
            transforms=super().preset_stages().transforms,
            features=Lags(self.y_lags, self.u_lags, self.trend),
            model=SearchedModel(self.hidden, self.neuron, self.bypass, linear=tries_linear),
            training=Training(self.rule, self.epochs, self.min_grad, self.closed_loop),
            ensemble=Ensemble(self.members),
        )
