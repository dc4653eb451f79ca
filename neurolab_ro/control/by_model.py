"""Controllers that are designed afresh at every step, from the forward model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.controller import Aiming, Observing, Reference
from neurolab_ro.control.inverses import LINEAR, backward_examples
from neurolab_ro.control.model import PlantModel
from neurolab_ro.control.pole_placement import polynomial
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.core.training import train_task
from neurolab_ro.forecast.training import has_settled
from neurolab_ro.layers import Affine, Dense
from neurolab_ro.neurons import tanh
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer, check_number

MOST_MISFIT = 0.15
SLOW_DRIFT = 0.025
"""An offset that takes up this share of each error adds about half that share to the output's variance."""


def affine_model(model: PlantModel, hidden: int = 4) -> Approximator:
    """Two separate networks for the coming y = f(past) + g(past)·u(t). u(t) is the first input."""
    x, applied = backward_examples(model)
    x, d = np.c_[applied, x[:, 1:]], x[:, :1]
    if model.is_linear:
        return Approximator.fitted(LINEAR, x, d[:, 0])
    inputs, output, past = Scaling.standard(x), Scaling.standard(d), np.arange(x.shape[1]) > 0
    own = np.eye(3, 2).repeat(check_integer("hidden", hidden), axis=1)
    stack = [Dense(2 * hidden, tanh, mask=np.tile(past, (2 * hidden, 1)), start="small_random")]
    stack += [Dense(3, mask=np.c_[own, [past, 0 * past, ~past]])]
    network = Network(x.shape[1], [*stack, Affine()], bypass=True, random_state=0)
    network.layers[1].weights[2, 2 * hidden] = 1
    task = Task(network, Data.plain(inputs.apply(x), output.apply(d)))
    train_task(task, LevenbergMarquardt(weight_decay=1e-8), epochs=100, callbacks=[has_settled])
    answers, at_centre = (network(task.data.x * kept) for kept in (1, past))
    if (misfit := np.std(answers - task.data.d) / np.std(answers - at_centre)) > MOST_MISFIT:
        raise InputError(
            f"This plant's output is not f + g·u: that form misses {misfit:.0%} of the input's effect. "
            "Use InternalModel or Predictive, which need no such form."
        )
    return Approximator(network, inputs, output)


@dataclass(eq=False)
class FeedbackLinearisation(Observing, Aiming):
    """Cancels the plant's nonlinearity, and puts linear dynamics with these `poles` in its place.

        u = (w − f − d) / g

    w is the output that those dynamics would have at the `horizon`. `affine` holds f and g, and is by default
    `affine_model(model)`. The disturbance d is what f + g·u lacks of the output that the model and its
    observer expect, so no offset stays.
    """

    poles: Sequence[complex] = (0.6, 0.6)
    affine: Approximator = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        self.dynamics_ = polynomial(self.poles)
        super().__post_init__()
        self._choose_drift(self.model, self.horizon)
        if self.affine is None:
            if self.horizon != self.model.lookahead:
                raise InputError(
                    f"affine_model looks {self.model.lookahead} steps ahead. For another horizon, give your "
                    "own affine, or use MinimumVariance."
                )
            self.affine = affine_model(self.model)

    def _depth(self) -> int:
        return max(super()._depth(), len(self.poles))

    def _decide(self, r: Reference, y: float) -> float:
        model = self.model
        u = self.us_[0]
        ys, offset = self._observe(model, y)
        coming = model.predict(ys, self.us_, np.full(self.horizon, u), offset)[0]
        before_horizon = np.concatenate([coming[:-1][::-1], ys])[: len(self.poles)]
        w = self.dynamics_.sum() * r[-1] - self.dynamics_[1:] @ before_horizon
        self.affine.x[:] = [u, *ys[: model.order], *self.us_[: model.reach - 1]]
        value, slopes = self.affine.linearised()
        g = self._usable(float(slopes[0]))
        f = value - g * u
        disturbance = coming[-1] - value if self.drift else 0.0
        return float(w - f - disturbance) / g


@dataclass(eq=False)
class MinimumVariance(Observing, Aiming):
    """The input for which the model expects the reference at the `horizon`, as soon as that is safe.

    What is left is the noise that came since: at unit delay, just one step's. The observer takes a lasting
    error of the model for a disturbance, so no offset stays. A `penalty` on Δu², as a share of the squared
    gain, calms the input.
    """

    penalty: float = 0.0

    def __post_init__(self) -> None:
        check_number("penalty", self.penalty, "[0, inf)")
        super().__post_init__()
        if self.drift is None and self._believes():
            self.drift = SLOW_DRIFT
        self._choose_drift(self.model, self.horizon)

    def _believes(self) -> bool:
        """White errors come from noise inside the plant, which must be answered and not filtered."""
        return self.model.has_white_errors

    def _default_horizon(self) -> int:
        """With a penalty the law is no inverse, so it may serve a model that has none."""
        return self.model.lookahead if self.penalty else super()._default_horizon()

    def _decide(self, r: Reference, y: float) -> float:
        ys, offset = self._observe(self.model, y)
        u = self.us_[0]
        return u + (self._solved(r[-1], ys, u, offset) - u) / (1 + self.penalty)
