"""Turning a fitted NARX, which is an ensemble of networks with delay lines, into one function of the past."""

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.limits import Limits
from neurolab_ro.core.branches import Parallel
from neurolab_ro.core.network import Network
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.layers import Select, Sum, simplify
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import InputError, PartError

FEEDBACK_POSITION = 1
"""A member's network is a `DelayLine`, then a `Feedback`, and then its body, which does the computing."""


def check_suits_control(narx: NARX) -> None:
    """Refuse anything but a NARX that describes a plant with one input and one output."""
    if not isinstance(narx, NARX):
        raise InputError(f"A plant model comes from control.identify or a fitted NARX, not {narx!r}.")
    acts_at_once = any(0 in member.u_lags for member in narx.members_)
    transform = narx.target_transform_
    is_untransformed = not transform.seasons and transform.effects is None and transform.kind == "none"
    is_single_loop = narx.record_.outputs.count == 1 and narx.record_.inputs.count == 1
    if np.isinf(transform.inputs.spread).any():
        raise InputError(
            "This NARX's input never moved in its training rows, so it knows nothing of that input's "
            "effect. Fit it to an experiment whose input moves throughout, as control.random_steps does."
        )
    if acts_at_once or not is_untransformed or not is_single_loop:
        raise InputError(
            "For control, a NARX needs one input, one output, no season, no transform, and u_lags from 1 "
            "up, since an input cannot act at once. control.identify makes such a one."
        )
    for member in narx.members_:
        check_has_no_memory(member.network.after(FEEDBACK_POSITION))


def check_has_no_memory(network: Network) -> None:
    """Refuse a network for a plant model if one of its layers remembers anything."""
    for place in network.wiring.places:
        memory = place.layout.memory
        if memory is not None and memory.depth:
            raise PartError(
                f"{place.layer!r} has memory, so it cannot be part of a plant model. A controller restarts "
                "the model at every step from the latest outputs and inputs, and cannot know a layer's own "
                "state. Use layers without memory, and a higher order if the plant needs a longer past."
            )


def ensemble_function(narx: NARX, order: int, reach: int) -> Approximator:
    """Return the ensemble's next output as a function of the last `order` outputs and `reach` inputs.

                 ┌─► Select ─► body of member 1 ─┐
        the past ┼─► Select ─► body of member 2 ─┼─► Sum, with the members' shares
                 └─► …                          ─┘

    Where the members are dense layers, this simplifies to one hidden layer with a bypass, which runs faster.
    That network is fully connected, so a controller that trains it online can also correct its dead time.
    """
    branches = []
    shares = []
    for member in narx.members_:
        body = member.network.after(FEEDBACK_POSITION)
        branches.append([Select(_columns_seen_by(member, order)), body])
        shares.append(member.weight)
    ensemble = Network(order + reach, [Parallel(*branches), Sum(len(branches), shares)])

    y_scaling = narx.target_transform_.outputs
    u_scaling = narx.target_transform_.inputs
    past_scaling = scaling_of_past(y_scaling, order, u_scaling, reach)
    return Approximator(simplify(ensemble, fully_connected=True), past_scaling, y_scaling)


def _columns_seen_by(member: Member, order: int) -> list[int]:
    """Return where a member's arguments lie in [past outputs, past inputs]. It takes the inputs first."""
    input_columns = [order + lag - 1 for lag in member.u_lags]
    output_columns = [lag - 1 for lag in member.y_lags]
    return input_columns + output_columns


def scaling_of_past(y_scaling: Scaling, outputs: int, u_scaling: Scaling, inputs: int) -> Scaling:
    """Return the scaling of a row that holds so many `outputs`, followed by so many `inputs`."""
    counts = [outputs, inputs]
    centre = np.repeat([y_scaling.centre[0], u_scaling.centre[0]], counts)
    spread = np.repeat([y_scaling.spread[0], u_scaling.spread[0]], counts)
    return Scaling(centre, spread)


def recorded_input_range(narx: NARX) -> Limits:
    """Return the lowest and the highest input in the experiments that the NARX learned from."""
    u = np.concatenate([experiment.u for experiment in narx.record_.experiments])
    return float(np.nanmin(u)), float(np.nanmax(u))
