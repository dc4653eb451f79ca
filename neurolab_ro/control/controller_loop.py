"""The closed loop of a controller and a plant model, as one network whose controller can be trained.

                    ┌───────────────────────────┬── past y, past u ── Feedback ◄──┐
                    ▼                           ▼                                 │
    r, noise ─► controller ──► u(t) ──┬──► frozen model ──► y(t + 1) ─────────────┤
                                      ├───────────────────► u(t) ─────────────────┘
                                      ├──► Scale ─────────► √penalty·u(t)
                                      └──► Sum ───────────► √move_penalty·(u(t) − u(t − 1))

The loop has the four outputs on the right. The last two are cost terms with the target zero, so that training
for the least squared error also keeps the input and its moves small. An arrow that picks some of the signals
is a `Select`, and each fork is a `Parallel`.

The loop's inputs are r and the noise on each past y that the controller sees. All its signals are in standard
units, which are those of the model's own scaling.
"""

import math
from typing import NamedTuple

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.from_narx import scaling_of_past
from neurolab_ro.control.model import PlantModel
from neurolab_ro.core.branches import Parallel
from neurolab_ro.core.network import Network
from neurolab_ro.layers import Feedback, Scale, Select, Sum
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array

Y_COLUMN = 0
U_COLUMN = 1
LOOP_OUTPUTS = 4
"""The loop's outputs are y, u and the two cost terms, in that order."""


class Penalties(NamedTuple):
    """The weights of u² and of Δu² in the cost."""

    input: float
    move: float


class Units(NamedTuple):
    """The scalings that bring the plant's output and its input to standard units."""

    y: Scaling
    u: Scaling


def standard_units(model: PlantModel) -> Units:
    """Return the units in which the model's network sees the newest output and the oldest input."""
    scaling = model.function.inputs
    y_scaling = Scaling(scaling.centre[:1], scaling.spread[:1])
    u_scaling = Scaling(scaling.centre[-1:], scaling.spread[-1:])
    return Units(y_scaling, u_scaling)


def controller_function(model: PlantModel, network: Network) -> Approximator:
    """Return a controller's network between its scalings.

    It sees the reference, the latest outputs and the earlier inputs, all in standard units. Its output is −1
    at the model's lower limit and 1 at the upper, so that a saturating neuron keeps it within them.
    """
    units = standard_units(model)
    input_scaling = scaling_of_past(units.y, 1 + model.order, units.u, model.reach - 1)
    limits = model.limits if np.isfinite(model.limits).all() else (-1.0, 1.0)
    output_scaling = Scaling.min_max(np.array(limits)[:, None])
    return Approximator(network, input_scaling, output_scaling)


def closed_loop(model: PlantModel, controller: Approximator, penalties: Penalties) -> Network:
    """Return the loop in this module's diagram. Its `parts` are the controller's network and the model's."""
    inputs = 1 + model.order
    depth = _feedback_depth(model)
    # `Feedback` gives the loop's inputs, then its outputs of one step ago, then those of two steps ago, …
    first_columns = inputs + LOOP_OUTPUTS * np.arange(depth)
    past_y = (first_columns + Y_COLUMN)[: model.order].tolist()
    past_u = (first_columns + U_COLUMN).tolist()

    control_law = _control_law(model, controller, past_y, past_u[: model.reach - 1])
    # This stage gives y(t), y(t − 1), … and then u(t), u(t − 1), …, which is the order that the model takes.
    apply_controller = Parallel(Select(past_y), control_law, Select(past_u))

    present_u = model.order
    previous_u = model.order + 1
    input_weight = math.sqrt(penalties.input)
    move_weight = math.sqrt(penalties.move)
    give_outputs = Parallel(
        _frozen_plant(model),
        Select([present_u]),
        [Select([present_u]), Scale(input_weight)],
        [Select([present_u, previous_u]), Sum(2, shares=[move_weight, -move_weight])],
    )
    return Network(inputs, [Feedback(depth, outputs=LOOP_OUTPUTS), apply_controller, give_outputs])


def steady_state(model: PlantModel, y: float, u: float) -> Array:
    """Return the loop's state after it has stayed at this output and this input, both in standard units."""
    outputs = np.zeros(LOOP_OUTPUTS)
    outputs[Y_COLUMN] = y
    outputs[U_COLUMN] = u
    return np.tile(outputs, _feedback_depth(model))


def _feedback_depth(model: PlantModel) -> int:
    return max(model.order, model.reach)


def _control_law(model: PlantModel, controller: Approximator, past_y: list[int], past_u: list[int]) -> list:
    """Return the layers that compute u(t), given the columns of the past values that the controller sees."""
    reference = [0]
    noise = list(range(1, 1 + model.order))
    measured_y = [Select(past_y + noise), Sum(2)]
    arguments = [Select(reference), measured_y]
    if past_u:
        arguments.append(Select(past_u))
    to_standard_units = _change_of_units(controller.output, standard_units(model).u)
    return [Parallel(*arguments), controller.network, to_standard_units]


def _frozen_plant(model: PlantModel) -> list:
    """Return the layers that compute y(t + 1). The error passes back through them, but they do not learn."""
    plant = model.function
    units = standard_units(model)
    standard_past = scaling_of_past(units.y, model.order, units.u, model.reach)
    return [
        Select(range(model.order + model.reach)),
        _change_of_units(standard_past, plant.inputs),
        plant.network.frozen(),
        _change_of_units(plant.output, units.y),
    ]


def _change_of_units(source: Scaling, target: Scaling) -> Scale:
    """Return the layer that undoes the scaling `source` and then applies `target`."""
    return Scale(source.spread / target.spread, offset=target.apply(source.centre))
