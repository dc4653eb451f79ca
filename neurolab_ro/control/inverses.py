"""Networks that answer the opposite question to a plant model's: which input brings this output?"""

from dataclasses import dataclass
from typing import Any, NamedTuple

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
"""This regressor has no hidden layer. The inverse of a linear model needs no more."""

HIDDEN_NEURONS = 8
"""Any other inverse has this many hidden neurons by default. More fit sharper bends, and train longer."""

MIN_EXAMPLES = 20
"""An experiment that gives fewer examples than this is refused as too short to learn from."""


@dataclass(eq=False, repr=False)
class Inverse(Saveable):
    """An inverse model of a plant, which gives the input that brings a wanted output r.

        u(t) = g(r(t + delay), y(t), …, y(t − order + 1), u(t − 1), u(t − 2), …)

    - `function` is g. It sees `order` outputs, and aims `delay` steps ahead.
    - `limits` is the range of inputs that it knows.
    - `model` is the plant model that it inverts, if it came from one.
    - `penalty` is the weight of u² in specialised training. It is None for an inverse learned from examples.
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
        """This is the number of earlier inputs that g sees."""
        return self.function.network.inputs - 1 - self.order


class Examples(NamedTuple):
    """Training examples for an inverse. Each row of `x` holds its arguments, and `u` the input to give."""

    x: Array
    u: Array


def inverse_examples(
    r: Array, y: Array, u: Array, *, order: int, past_inputs: int, delay: int, held_rows: int = 1
) -> Examples:
    """Return the arguments of an `Inverse` at each step of an experiment, and the input applied then.

    A step is left out if y has a gap near it, or if its input did not stay the same for `held_rows` rows.
    """
    past_rows = max(order, past_inputs)
    # t is a column, so subtracting a row of lags from it gives a table with a row for each step.
    t = np.arange(past_rows, len(y) - delay)[:, None]
    wanted_output = r[t + delay]
    latest_outputs = y[t - np.arange(order)]
    earlier_inputs = u[t - 1 - np.arange(past_inputs)]
    x = np.hstack([wanted_output, latest_outputs, earlier_inputs])

    has_no_gap = np.isfinite(y[t + np.arange(-past_rows, delay + 1)]).all(axis=1)
    is_held = (u[t + np.arange(held_rows)] == u[t]).all(axis=1)
    is_usable = has_no_gap & is_held
    if np.count_nonzero(is_usable) < MIN_EXAMPLES:
        raise InputError(
            "The experiment is too short. "
            f"Give some dozens of rows, in steps of at least {held_rows} rows each."
        )
    return Examples(x[is_usable], u[t[is_usable, 0]])


def backward_examples(model: PlantModel) -> Examples:
    """Return examples from an experiment on the model, with the output that came as the one that was wanted.

    If an inverse aims beyond the delay, the wanted output is the one that would come with the input held.
    """
    u, y = model.experiment()
    examples = inverse_examples(y, y, u, order=model.order, past_inputs=model.reach - 1, delay=model.delay)
    if model.lookahead > model.delay:
        for arguments, held_input in zip(examples.x, examples.u, strict=True):
            ys = arguments[1 : 1 + model.order]
            us = arguments[1 + model.order :]
            arguments[0] = model.rollout(ys.tolist(), us.tolist(), model.lookahead).run(held_input)
    return examples


def generalised_inverse(model: PlantModel, regressor: Any = None, *, u: Any = None, y: Any = None) -> Inverse:
    """Learn an experiment backward: for each output that came, learn the input that brought it.

    The experiment is `u` and `y`, or else one on the `model`, which has no noise. `regressor` is by default a
    small MLP, and may be a CMAC, a B-spline network or a mixture of experts.
    """
    model.check_invertible()
    if u is None and y is None:
        examples = backward_examples(model)
    else:
        u, y = _check_signals(u=u, y=y)
        held_rows = model.lookahead - model.delay + 1
        examples = inverse_examples(
            y,
            y,
            u,
            order=model.order,
            past_inputs=model.reach - 1,
            delay=model.lookahead,
            held_rows=held_rows,
        )
    function = _fit(regressor, examples, model.is_linear)
    return Inverse(function, model.order, model.lookahead, model.limits, model)


def feedforward_inverse(model: PlantModel, regressor: Any = None) -> Inverse:
    """Learn an inverse that sees only a window of wanted outputs. It sees none of its past, so cannot ring.

    The examples come from an experiment on the `model`. `regressor` is as in `generalised_inverse`.
    """
    u, y = model.experiment()
    order = model.order + model.delay + 1
    delay = model.delay + 1
    # The window begins at y(t + delay). It goes on with y(t + delay − 1), y(t + delay − 2) and so on, which
    # are the "latest outputs" of a copy of y that is moved forward in time.
    advanced_y = np.concatenate([y[model.delay :], np.full(model.delay, np.nan)])
    examples = inverse_examples(y, advanced_y, u, order=order, past_inputs=0, delay=delay)
    return Inverse(_fit(regressor, examples, model.is_linear), order, delay, model.limits)


def imitate(*, reference: Any, y: Any, u: Any, order: int = 2, regressor: Any = None) -> Inverse:
    """Learn the inputs `u` that an operator gave, from the `reference` and the outputs `y` that they saw.

    The operator's random slips average out. The inverse sees `order` outputs and as many earlier inputs.
    `regressor` is as in `generalised_inverse`.
    """
    reference, y, u = _check_signals(reference=reference, y=y, u=u)
    check_integer("order", order)
    examples = inverse_examples(reference, y, u, order=order, past_inputs=order, delay=1)
    limits = (float(u.min()), float(u.max()))
    return Inverse(_fit(regressor, examples, is_linear=False), order, 1, limits)


def _check_signals(**named_signals: Any) -> list[Array]:
    """Return the signals as flat arrays, provided that they are equally long."""
    signals = [check_table(name, values, 1)[:, 0] for name, values in named_signals.items()]
    lengths = {len(signal) for signal in signals}
    if len(lengths) > 1:
        raise InputError(f"{', '.join(named_signals)} must have the same rows.")
    return signals


def _fit(regressor: Any, examples: Examples, is_linear: bool) -> Approximator:
    """Train the regressor on the examples. If it is None, use the default for a linear or a curved plant."""
    if regressor is None:
        regressor = LINEAR if is_linear else MLPRegressor(HIDDEN_NEURONS, random_state=0)
    return Approximator.fitted(regressor, examples.x, examples.u)
