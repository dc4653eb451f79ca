"""Writing out a NARX model's exact equations, for use without this library.

The text comes from the files in `templates/`. This module gives them the formulas and the numbers.
"""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.member import Member
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array


class Formula(NamedTuple):
    """One formula in each of the three languages."""

    numpy: str
    matlab: str
    latex: str


NEURONS = {
    neurons.linear.function: Formula("v", "v", "v"),
    neurons.tanh.function: Formula("np.tanh(v)", "tanh(v)", r"\tanh v"),
    neurons.sigmoid.function: Formula(
        "1 / (1 + np.exp(-{0} * v))", "1 ./ (1 + exp(-{0} * v))", r"1 / (1 + \exp(-{0} v))"
    ),
    neurons.relu.function: Formula("np.maximum(v, 0)", "max(v, 0)", r"\max(v, 0)"),
    neurons.step.function: Formula("1.0 * (v >= {0})", "double(v >= {0})", r"[v \ge {0}]"),
    neurons.signum.function: Formula("2.0 * (v >= 0) - 1", "2 * (v >= 0) - 1", r"2 [v \ge 0] - 1"),
    neurons.saturating_linear.function: Formula(
        "np.clip(v, 0, 1)", "min(max(v, 0), 1)", r"\min(\max(v, 0), 1)"
    ),
    neurons.symmetric_saturating_linear.function: Formula(
        "np.clip(v, -1, 1)", "min(max(v, -1), 1)", r"\min(\max(v, -1), 1)"
    ),
}
"""These are the neurons' outputs for the net input v. The place {0} is filled with the neuron's setting."""

TRANSFORMS = {
    "none": Formula("y", "y", "y"),
    "sqrt": Formula(
        "np.sign(y) * np.sqrt(np.abs(y))", "sign(y) .* sqrt(abs(y))", r"\operatorname{sign}(y) \sqrt{|y|}"
    ),
    "log": Formula("np.log(y)", "log(y)", r"\ln y"),
}
INVERSE_TRANSFORMS = {
    "none": Formula("w", "w", "w"),
    "sqrt": Formula("w * np.abs(w)", "w .* abs(w)", "w |w|"),
    "log": Formula("np.exp(w)", "exp(w)", r"\exp w"),
}
"""Each transform turns y into w, and its inverse turns w back into y."""


def write_equations(model: LearnedState, neuron: Neuron, language: str) -> str:
    """Return the model as source text in the language "numpy", "matlab" or "latex"."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("neurolab_ro.forecast"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        variable_start_string="<<",  # The usual double braces would clash with those of LaTeX.
        variable_end_string=">>",
    )
    environment.filters["numbers"] = LANGUAGES[language].format_numbers
    environment.filters["comment"] = json.dumps  # This keeps a name with a line break inside its comment.

    record = model.record_
    target_transform = model.target_transform_
    if not isinstance(target_transform.kind, str):
        raise PartError(
            f"Only the named transforms can be written out, and not {target_transform.kind}. Use save."
        )
    members = [_describe_member(member) for member in model.members_]
    return environment.get_template(LANGUAGES[language].template).render(
        model=model,
        target_transform=target_transform,
        effects=target_transform.effects_or_zeros(),
        members=members,
        neuron=_neuron_formula(_hidden_neuron(model, neuron), language),
        transform=getattr(TRANSFORMS[target_transform.kind], language),
        inverse_transform=getattr(INVERSE_TRANSFORMS[target_transform.kind], language),
        outputs=record.outputs.labels("y"),
        inputs=record.inputs.labels("u"),
    )


def _hidden_neuron(model: LearnedState, default: Neuron) -> Neuron:
    """Return the neuron of the hidden layer, which is the same in every member that has such a layer."""
    leader = model.leader_
    return leader.hidden_layers[0].neuron if leader.hidden else default


def _neuron_formula(neuron: Neuron, language: str) -> str:
    if neuron.function not in NEURONS:
        raise PartError(f"Only built-in neurons can be written out, and {neuron.name} is your own. Use save.")
    formula = getattr(NEURONS[neuron.function], language)
    settings = [f"({value!r})" for value in neuron.values]
    return formula.format(*settings)


def _describe_member(member: Member) -> dict[str, Any]:
    """Return what the templates need to know of a member."""
    return {
        "weight": member.weight,
        "hidden": member.hidden,
        "u_lags": list(member.u_lags),
        "y_lags": list(member.y_lags),
        "arrays": _member_arrays(member),
    }


def _member_arrays(member: Member) -> dict[str, Array]:
    """Return the arrays of z = A·r + C·f(W·r + b) + c. In a linear member, W, b and C are empty."""
    if member.is_composed:
        layers = ", ".join(member.describe_hidden_layers())
        raise PartError(
            "The equations can be written out only for one hidden layer that is a plain Dense, with no mask "
            f"and not frozen, but this model has {layers}. Use save."
        )
    output_layer = member.network.layers[-1]
    hidden_weights = np.empty((0, member.linear_weights.shape[1]))
    hidden_bias = np.empty(0)
    if member.hidden:
        hidden_weights = member.hidden_layers[0].weights
        hidden_bias = member.hidden_layers[0].bias
    return {
        "A": member.linear_weights,
        "W": hidden_weights,
        "b": hidden_bias,
        "C": output_layer.weights[:, : member.hidden],
        "c": output_layer.bias,
    }


def _numpy_array(values: Any) -> str:
    """Return the source of a NumPy array that holds these values."""
    array = np.asarray(values, dtype=float)
    if array.size == 0:
        return f"np.zeros({array.shape})"
    return f"np.array({array.tolist()})".replace("inf", "np.inf")


def _matlab_matrix(values: Any) -> str:
    """Return the source of a MATLAB matrix that holds these values. A vector becomes a column."""
    matrix = np.asarray(values, dtype=float)
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.size == 0:
        return f"zeros{matrix.shape}"
    rows = [", ".join(map(repr, row)) for row in matrix.tolist()]
    return f"[{'; '.join(rows)}]"


def _latex_rows(values: Any) -> str:
    """Return the values row by row, with commas at which LaTeX may break the line."""
    rows = []
    for row in np.atleast_2d(values).tolist():
        numbers = r",\allowbreak ".join(map(_latex_number, row))
        rows.append(f"({numbers})")
    return r";\allowbreak ".join(rows)


def _latex_number(value: float) -> str:
    """Return a number with all its digits, and with any exponent written as a power of ten."""
    text = repr(value).replace("inf", r"\infty")
    digits, _, exponent = text.partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits


class Language(NamedTuple):
    """The template for a language, and the function that writes an array in it."""

    template: str
    format_numbers: Callable[[Any], str]


LANGUAGES = {
    "numpy": Language("simulate.py.jinja", _numpy_array),
    "matlab": Language("simulate.m.jinja", _matlab_matrix),
    "latex": Language("equations.tex.jinja", _latex_rows),
}
