"""A NARX model's exact equations, written out for use without this library."""

import json
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.forecast.member import Member
from neurolab_ro.utils.errors import PartError

if TYPE_CHECKING:
    from neurolab_ro.forecast.presets.narx import NARX

NEURONS = {  # in NumPy, MATLAB and LaTeX
    neurons.linear.function: ("v", "v", "v"),
    neurons.tanh.function: ("np.tanh(v)", "tanh(v)", r"\tanh v"),
    neurons.sigmoid.function: (
        "1 / (1 + np.exp(-{0} * v))",
        "1 ./ (1 + exp(-{0} * v))",
        r"1 / (1 + \exp(-{0} v))",
    ),
    neurons.relu.function: ("np.maximum(v, 0)", "max(v, 0)", r"\max(v, 0)"),
    neurons.step.function: ("1.0 * (v >= {0})", "double(v >= {0})", r"[v \ge {0}]"),
    neurons.signum.function: ("2.0 * (v >= 0) - 1", "2 * (v >= 0) - 1", r"2 [v \ge 0] - 1"),
    neurons.saturating_linear.function: ("np.clip(v, 0, 1)", "min(max(v, 0), 1)", r"\min(\max(v, 0), 1)"),
    neurons.symmetric_saturating_linear.function: (
        "np.clip(v, -1, 1)",
        "min(max(v, -1), 1)",
        r"\min(\max(v, -1), 1)",
    ),
}
TRANSFORMS = {  # each with its inverse
    "none": (("y", "w"), ("y", "w"), ("y", "w")),
    "sqrt": (
        ("np.sign(y) * np.sqrt(np.abs(y))", "w * np.abs(w)"),
        ("sign(y) .* sqrt(abs(y))", "w .* abs(w)"),
        (r"\operatorname{sign}(y) \sqrt{|y|}", "w |w|"),
    ),
    "log": (("np.log(y)", "np.exp(w)"), ("log(y)", "exp(w)"), (r"\ln y", r"\exp w")),
}
TEMPLATES = ("simulate.py", "simulate.m", "equations.tex")


def written(model: "NARX", template: str) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    language, record = TEMPLATES.index(template), model.record_
    environment = Environment(
        loader=PackageLoader("neurolab_ro.forecast"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        variable_start_string="<<",
        variable_end_string=">>",
    )
    environment.filters |= {"numbers": (_python, _matlab, _latex)[language], "comment": json.dumps}
    effects = model.target_transform_.effects
    return environment.get_template(f"{template}.jinja").render(
        model=model,
        treatment=model.target_transform_,
        effects=np.zeros((record.inputs.count, record.outputs.count)) if effects is None else effects,
        members=[_weights(member) for member in model.members_],
        neuron=_formula(model.neuron, language),
        transform=TRANSFORMS[model.target_transform_.kind][language],
        outputs=record.outputs.labels("y"),
        inputs=record.inputs.labels("u"),
    )


def _formula(neuron: Neuron, language: int) -> str:
    if neuron.function not in NEURONS:
        raise PartError(f"Only built-in neurons can be written out, and {neuron.name} is your own. Use save.")
    return NEURONS[neuron.function][language].format(*(f"({value!r})" for value in neuron.values))


def _weights(member: Member) -> dict[str, Any]:
    """z = A·r + C·f(W·r + b) + c, with zeros or no rows for the parts that a member lacks."""
    first, last = member.network.layers[2], member.network.layers[-1]
    hidden, size = member.hidden, first.inputs
    linear = last.weights[:, hidden:] if last.inputs > hidden else np.zeros((len(last.weights), size))
    arrays = {
        "A": linear,
        "W": first.weights[:hidden],
        "b": first.bias[:hidden],
        "C": last.weights[:, :hidden],
    }
    lags = {"u_lags": list(member.u_lags), "y_lags": list(member.y_lags)}
    return {"weight": member.weight, "hidden": hidden, **lags, "arrays": arrays | {"c": last.bias}}


def _python(values: Any) -> str:
    array = np.asarray(values, dtype=float)
    return (
        f"np.array({array.tolist()})".replace("inf", "np.inf") if array.size else f"np.zeros({array.shape})"
    )


def _rows(values: Any) -> list[list[float]]:
    array = np.asarray(values, dtype=float)
    return (array if array.ndim == 2 else array[:, None]).tolist()


def _matlab(values: Any) -> str:
    if not np.size(values):
        return f"zeros{(*np.shape(values), 1)[:2]}"
    return f"[{'; '.join(', '.join(map(repr, row)) for row in _rows(values))}]"


def _latex(values: Any) -> str:
    """Row by row, with commas at which a line may break."""

    def number(value: float) -> str:
        digits, _, power = repr(value).replace("inf", r"\infty").partition("e")
        return rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits

    rows = np.atleast_2d(values).tolist()
    return r";\allowbreak ".join("(" + r",\allowbreak ".join(map(number, row)) + ")" for row in rows)
