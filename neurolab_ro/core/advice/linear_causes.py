"""The causes of a poor fit in a network that has no nonlinear hidden layer.

Such a network can only fit a linear map, or separate classes by planes. The best map and the planes can be
computed directly, which shows whether any weights at all would do better. A *design matrix* here has a row
for each sample and a column for each input, and perhaps a column of ones for the bias.
"""

from itertools import combinations

import numpy as np

from neurolab_ro.core.advice.evidence import CLEAR_IMPROVEMENT, TRIAL_NET_INPUTS, Evidence
from neurolab_ro.core.layer import Identity
from neurolab_ro.engine.overriding import is_library_class
from neurolab_ro.engine.place import Place
from neurolab_ro.utils.types import Array

NO_FIT = 0.4
"""With an error above this share of the targets' variance, a classifier has hardly learned anything."""
LARGE_IMPROVEMENT = 0.5
"""One fit is much better than another if its error is below this share of the other's."""
ROUNDING_ERROR = 1e-12
"""A neuron's output that falls by less than this has only been rounded."""
LINPROG_INFEASIBLE = 2
"""SciPy's `linprog` returns this status when no solution meets the constraints."""


def missing_bias(evidence: Evidence) -> str | None:
    """Give advice if the network has no bias, and the targets need a line or plane that misses the origin."""
    if any(_adds_a_constant(place) for place in evidence.wiring.places):
        return None
    without_bias = _design_without_bias(evidence.data.x)
    with_bias = _design_with_bias(evidence.data.x)
    if _is_linear_network(evidence):
        best_without_bias = _least_squares_error(without_bias, evidence.data.d)
        best_with_bias = _least_squares_error(with_bias, evidence.data.d)
        is_near_its_best = best_without_bias > LARGE_IMPROVEMENT * evidence.mean_squared_error
        is_cause = is_near_its_best and best_with_bias < LARGE_IMPROVEMENT * best_without_bias
    elif _is_stalled_linear_classifier(evidence):
        is_cause = _are_separable(evidence, with_bias) and not _are_separable(evidence, without_bias)
    else:
        is_cause = False
    if not is_cause:
        return None
    return (
        "No layer has a bias, so the network's line or plane must pass through the origin, and these targets "
        "need one that does not. Make the layers with bias=True."
    )


def linear_network(evidence: Evidence) -> str | None:
    """Give advice if the whole network is one linear map, and no such map fits much better."""
    if not _is_linear_network(evidence):
        return None
    best_error = _least_squares_error(_design_with_bias(evidence.data.x), evidence.data.d)
    # While the loss is still falling, even a small gain is a reason to train on.
    worthwhile_share = LARGE_IMPROVEMENT if evidence.has_stalled else CLEAR_IMPROVEMENT
    if best_error < worthwhile_share * evidence.mean_squared_error:
        return None
    return (
        "All the layers are linear, so the network is one linear map however many it has, and no linear map "
        "fits much better. If the relation is curved, use a hidden layer of nonlinear neurons, such as tanh."
    )


def inseparable_classes(evidence: Evidence) -> str | None:
    """Give advice if the network can only separate classes by planes, and no planes separate these."""
    if not _is_stalled_linear_classifier(evidence):
        return None
    if evidence.mean_squared_error < NO_FIT * evidence.target_variance:
        return None
    if _are_separable(evidence, _design_with_bias(evidence.data.x)):
        return None
    return (
        "The classes are not linearly separable, and a network without a nonlinear hidden layer can only cut "
        "them apart by a plane. Use a hidden layer of nonlinear neurons, such as tanh, with a gradient rule."
    )


def _is_linear_network(evidence: Evidence) -> bool:
    return _first_layers_are_linear(evidence, len(evidence.wiring.places))


def _first_layers_are_linear(evidence: Evidence, count: int) -> bool:
    """Tell whether the network has no memory, and its first `count` layers are all linear."""
    has_memory = len(evidence.wiring.sources) > 0
    return not has_memory and all(_is_linear_layer(evidence, position) for position in range(count))


def _is_linear_layer(evidence: Evidence, position: int) -> bool:
    """Tell whether a layer is known to compute y = A·x + c."""
    if position in evidence.neuron_layers:
        neuron = evidence.neuron_layers[position].neuron
        return np.array_equal(neuron(TRIAL_NET_INPUTS), TRIAL_NET_INPUTS)
    layer = evidence.wiring.places[position].layer
    only_connects = isinstance(layer, Identity) or hasattr(layer, "linear_map")  # Select, Scale and Sum do.
    return only_connects and is_library_class(type(layer))


def _adds_a_constant(place: Place) -> bool:
    """Tell whether a layer has a bias, or a fixed offset such as that of `Scale`."""
    if "bias" in place.parameters:
        return place.parameters["bias"].shape != (0,)
    if hasattr(place.layer, "linear_map") and is_library_class(type(place.layer)):
        _, offsets = place.layer.linear_map(place.inputs)
        return bool(offsets.any())
    return False


def _is_stalled_linear_classifier(evidence: Evidence) -> bool:
    """Tell whether the network is a classifier that can only draw planes, and has stopped improving."""
    position = evidence.output_layer
    if position is None:
        return False
    is_softmax = evidence.wiring.places[position].layer.gives_probabilities
    if not (is_softmax or _has_monotonic_neurons(evidence, position)):
        return False
    targets_are_classes = len(np.unique(evidence.data.d)) == 2
    return targets_are_classes and evidence.has_stalled and _first_layers_are_linear(evidence, position)


def _has_monotonic_neurons(evidence: Evidence, position: int) -> bool:
    """Tell whether a layer is a built-in one whose outputs never fall as its weighted sums rise."""
    layer = evidence.neuron_layers.get(position)
    if layer is None or not is_library_class(type(layer.place.layer)):
        return False
    rises = np.diff(layer.neuron(TRIAL_NET_INPUTS))
    return bool((rises >= -ROUNDING_ERROR).all())


def _design_with_bias(x: Array) -> Array:
    """Return the standardised inputs, followed by a column of ones."""
    deviations = x.std(axis=0)
    standardised = (x - x.mean(axis=0)) / np.where(deviations > 0, deviations, 1)
    return np.column_stack([standardised, np.ones(len(x))])


def _design_without_bias(x: Array) -> Array:
    """Return the inputs scaled to at most 1. They are not centred, since that would move the origin."""
    magnitudes = np.abs(x).max(axis=0)
    return x / np.where(magnitudes > 0, magnitudes, 1)


def _least_squares_error(design: Array, d: Array) -> float:
    """Return the mean squared error of the best linear map from the design matrix to the targets."""
    weights = np.linalg.lstsq(design, d)[0]
    residuals = d - design @ weights
    return float(np.mean(residuals**2))


def _are_separable(evidence: Evidence, design: Array) -> bool:
    """Tell whether planes in the columns of `design` can put every row on the side of its class."""
    d = evidence.data.d
    sides_by_output = np.where(d == d.max(), 1.0, -1.0).T
    if evidence.wiring.places[-1].layer.gives_probabilities:
        # A softmax has a plane for each pair of classes. The rows of all other classes get the side 0.
        sides_by_plane = [(first - second) / 2 for first, second in combinations(sides_by_output, 2)]
    else:
        sides_by_plane = list(sides_by_output)
    for sides in sides_by_plane:
        matters = sides != 0
        if matters.any() and not _plane_exists(design[matters], sides[matters]):
            return False
    return True


def _plane_exists(design: Array, sides: Array) -> bool:
    """Tell whether some w gives side·(row·w) ≥ 1 for every row, where each side is +1 or −1.

    This is a linear programme with nothing to minimise. SciPy wants it as −side·(row·w) ≤ −1.
    """
    from scipy.optimize import linprog

    no_cost = np.zeros(design.shape[1])
    left_sides = -sides[:, None] * design
    right_sides = -np.ones(len(sides))
    solution = linprog(no_cost, left_sides, right_sides, bounds=(None, None))
    return solution.status != LINPROG_INFEASIBLE
