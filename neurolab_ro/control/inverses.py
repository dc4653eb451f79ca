"""Networks that answer the opposite question to a plant model's: which input brings this output?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.limits import Limits
from neurolab_ro.control.model import PlantModel
from neurolab_ro.models.mlp import MLPRegressor
from neurolab_ro.rules import LevenbergMarquardt
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_table

LINEAR = MLPRegressor((), rule=LevenbergMarquardt(), random_state=0)


@dataclass(eq=False, repr=False)
class Inverse(Saveable):
    """u(t) = g(r(t + delay), y(t), …, y(t − order + 1), u(t − 1), u(t − 2), …), for a wanted output r.

    `model` is the plant model that it inverts, if it came from one. `penalty` is the price of the input in
    specialised training, and None for an inverse that was learned from examples.
    """

    function: Approximator
    order: int
    delay: int
    limits: Limits
    model: PlantModel | None = None
    penalty: float | None = None

    def __post_init__(self) -> None:
        check_integer("delay", self.delay)
        check_integer("order", self.order, most=self.function.network.inputs - 1)

    @property
    def past_inputs(self) -> int:
        return self.function.network.inputs - 1 - self.order


def examples(
    wanted: Array, y: Array, u: Array, order: int, inputs: int, delay: int, held: int = 1
) -> tuple[Array, Array]:
    """The arguments of an `Inverse` at each step that has no gap, and the input that was applied then.

    Only the steps count from which that input stayed the same for `held` rows.
    """
    rows = np.arange(max(order, inputs), len(y) - delay)[:, None]
    x = np.hstack([wanted[rows + delay], y[rows - np.arange(order)], u[rows - 1 - np.arange(inputs)]])
    whole_rows = np.isfinite(y[rows + np.arange(-max(order, inputs), delay + 1)]).all(axis=1)
    whole_rows &= (u[rows + np.arange(held)] == u[rows]).all(axis=1)
    if np.count_nonzero(whole_rows) < 20:
        raise InputError(
            f"The experiment is too short. Give some dozens of rows, in steps of at least {held} rows each."
        )
    return x[whole_rows], u[rows[whole_rows, 0]]


def backward_examples(model: PlantModel) -> tuple[Array, Array]:
    """`examples` from an experiment on the model. The wanted output is the one that the held input brings."""
    u, y = model.experiment()
    x, applied = examples(y, y, u, model.order, model.reach - 1, model.delay)
    if model.lookahead > model.delay:
        for row, held in zip(x, applied, strict=True):
            ys, us = np.split(row[1:], [model.order])
            row[0] = model.predict(ys.tolist(), us.tolist(), np.full(model.lookahead, held))[0][-1]
    return x, applied


def _signals(**given: Any) -> list[Array]:
    signals = [check_table(name, values, 1)[:, 0] for name, values in given.items()]
    if len({len(signal) for signal in signals}) > 1:
        raise InputError(f"{', '.join(given)} must have the same rows.")
    return signals


def _fitted(regressor: Any, x: Array, d: Array, straight: bool = False) -> Approximator:
    usual = LINEAR if straight else MLPRegressor(8, random_state=0)
    return Approximator.fitted(usual if regressor is None else regressor, x, d)


def generalised_inverse(model: PlantModel, regressor: Any = None, *, u: Any = None, y: Any = None) -> Inverse:
    """Learn an experiment backward: from each output that came, the input that brought it.

    The experiment is `u` and `y`, or else one on the model, which has no noise. `regressor` is by default a
    small MLP, and may be a CMAC, a B-spline network or a mixture of experts.
    """
    model.check_invertible()
    if u is None and y is None:
        x, d = backward_examples(model)
    else:
        u, y = _signals(u=u, y=y)
        held = model.lookahead - model.delay + 1
        x, d = examples(y, y, u, model.order, model.reach - 1, model.lookahead, held)
    function = _fitted(regressor, x, d, model.is_linear)
    return Inverse(function, model.order, model.lookahead, model.limits, model)


def feedforward_inverse(model: PlantModel, regressor: Any = None) -> Inverse:
    """An inverse that sees only a window of wanted outputs, and none of its own past, so it cannot ring."""
    u, y = model.experiment()
    order = model.order + model.delay + 1
    x, d = examples(y, np.r_[y[model.delay :], np.full(model.delay, np.nan)], u, order, 0, model.delay + 1)
    return Inverse(_fitted(regressor, x, d, model.is_linear), order, model.delay + 1, model.limits)


def imitate(*, reference: Any, y: Any, u: Any, order: int = 2, regressor: Any = None) -> Inverse:
    """Learn what an operator did, from what they saw. Their random slips average out."""
    reference, y, u = _signals(reference=reference, y=y, u=u)
    x, d = examples(reference, y, u, check_integer("order", order), order, 1)
    return Inverse(_fitted(regressor, x, d), order, 1, (float(u.min()), float(u.max())))
