"""The part of a summary that says what the forecast is made of, and what each input contributes."""

import numpy as np
import pandas as pd

from neurolab_ro.forecast.direct.part import DirectPart
from neurolab_ro.forecast.lag_notation import format_lagged_terms, format_lags
from neurolab_ro.forecast.learned_state import LearnedState

FUNCTION_STEPS = {"sqrt": "the square root is taken", "log": "the logarithm is taken"}


def describe_model(model: LearnedState) -> list[str | pd.DataFrame]:
    """Return the paragraphs and tables that describe the networks and their shares."""
    blocks: list[str | pd.DataFrame] = [equation(model), _describe_closed_loop(model), _members_table(model)]
    if model.direct_ is not None:
        blocks.append(_describe_direct_networks(model, model.direct_))
    return [*blocks, _describe_linear_share(model)]


def equation(model: LearnedState) -> str:
    """Return an equation that shows which lags of which signals any of the closed-loop networks reads."""
    output_names = model.record_.outputs.labels("y")
    y_lags: set[int] = set()
    for member in model.members_:
        if member.design.y_lags:
            y_lags.update(member.y_lags)

    arguments = []
    for name in output_names:
        arguments += format_lagged_terms(name, y_lags)
    for k, name in enumerate(model.record_.inputs.labels("u")):
        arguments += format_lagged_terms(name, _lags_of_input(model, k))
    left_side = ", ".join(f"{name}(t)" for name in output_names)
    return f"{left_side} = f({', '.join(arguments)})"


def _lags_of_input(model: LearnedState, k: int) -> set[int]:
    """Return the lags at which input k acts on the closed loop."""
    lags = {0} if model.target_transform_.has_effect[k] else set()
    if not model.target_transform_.is_constant_input[k]:
        for member in model.members_:
            lags.update(member.design.u_lags[k])
    return lags


def _describe_closed_loop(model: LearnedState) -> str:
    """Return a paragraph on the target transform, the floor and the closed-loop networks."""
    sentences = [_describe_target_transform(model)]
    if model.cycle_ is not None:
        sentences.append(
            f"The series has a cycle of about {model.cycle_} rows. Its phase drifts, so lags read it."
        )
    elif model.period_ > 1 and not model.target_transform_.seasons:
        sentences.append(f"The season of {model.period_:.4g} rows is left to the lags.")
    if np.isfinite(model.floor_).any():
        reason = "as nonnegative=True asks" if model.nonnegative else "since the series never went below it"
        sentences.append(f"Results stop at zero, {reason}.")
    if model.direct_ is not None:
        sentences.append(
            "These closed-loop networks, each fed its own outputs, have these shares of the forecast."
        )
    elif len(model.members_) > 1:
        sentences.append("The forecast is the weighted mean of these networks, each fed its own outputs.")
    if not all(member.hidden for member in model.members_):
        sentences.append("A network with 0 hidden neurons is a single linear neuron.")
    return " ".join(sentences + _describe_lags(model) + _describe_hidden_layers(model))


def _describe_lags(model: LearnedState) -> list[str]:
    """Return the sentences that are needed to read the lags in the table of members."""
    sentences = []
    if any(member.design.y_lags and member.y_lags != member.design.y_lags for member in model.members_):
        sentences.append(
            "A network whose trend is not 'level' also smooths the level over the equation's further lags."
        )
    input_names = model.record_.inputs.labels("u")
    if len(input_names) > 1:
        sentences.append(f"The u lags are in this order: {'; '.join(input_names)}.")
    return sentences


def _describe_hidden_layers(model: LearnedState) -> list[str]:
    """Return sentences on what the equation and the table of members do not show of the hidden layers."""
    leader = model.leader_
    sentences = []
    if leader.is_composed:
        layers = ", then ".join(leader.describe_hidden_layers())
        sentences.append(f"The features of the lags pass through {layers}.")
    elif leader.hidden:
        names = [layer.neuron.name for layer in leader.hidden_layers if hasattr(layer, "neuron")]
        sentences.extend(f"The hidden neurons are {name}." for name in names[:1])
    if leader.has_memory:
        sentences.append("The hidden part has a memory, so f also depends on rows before those lags.")
    rule = model.stages().training.rule
    if rule is not None:
        sentences.append(f"They learned by {rule!r}.")
    return sentences


def _describe_target_transform(model: LearnedState) -> str:
    """Return a sentence that lists the steps from the user's units to those of the networks."""
    target_transform = model.target_transform_
    steps = []
    if not isinstance(target_transform.kind, str):
        steps.append(f"{target_transform.kind} is applied")
    elif target_transform.kind in FUNCTION_STEPS:
        steps.append(FUNCTION_STEPS[target_transform.kind])
    if (target_transform.has_effect & ~target_transform.is_constant_input).any():
        steps.append("the immediate effects of the inputs are removed")
    for season in target_transform.seasons:
        if season.shape.any():
            steps.append(f"a season of {season.period:.4g} rows is removed")
    if model.stages().transforms.scaling == "standard":
        steps.append("the values are standardised")
    else:
        steps.append("the values are mapped to [−1, 1]")
    return f"First {', then '.join(steps)}."


def _members_table(model: LearnedState) -> pd.DataFrame:
    """Return a table of the closed-loop networks. The weight of each is its share of the whole forecast."""
    rows = []
    for member in model.members_:
        row = {
            "weight": round(member.weight * (1 - _direct_share(model)), 2),
            "trend": member.design.trend,
            "y lags": format_lags(member.design.y_lags),
            "u lags": "; ".join(format_lags(lags) for lags in member.design.u_lags),
            "hidden": member.hidden,
            "trained on": f"{member.closed_loop}-step runs" if member.closed_loop else "single steps",
        }
        rows.append(row)
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1))
    if not any(any(member.design.u_lags) for member in model.members_):
        return table.drop(columns="u lags")
    return table


def _direct_share(model: LearnedState) -> float:
    """Return the direct networks' share of the forecast, as a mean over the steps and the outputs."""
    return 0.0 if model.direct_ is None else float(model.direct_.shares.mean())


def _describe_direct_networks(model: LearnedState, direct: DirectPart) -> str:
    """Return a paragraph on the direct networks: their share, their size and what they read."""
    networks = direct.outputs[0].networks
    subject = "A direct network makes" if len(networks) == 1 else f"{len(networks)} direct networks make"
    on_average = ", on average over the outputs" if len(direct.outputs) > 1 else ""
    on_special_days = ", and all of it on special days" if direct.layout.special_days else ""
    share = _direct_share(model)
    sentences = [f"{subject} the other {share:.0%} of the forecast{on_average}{on_special_days}."]
    if (direct.shares[0] < direct.shares[-1]).any():
        sentences.append(
            f"That share rises from {direct.shares[0].mean():.0%} at the first step "
            f"to {direct.shares[-1].mean():.0%} at the last."
        )
    sentences.append(
        f"Such a network predicts each of {direct.layout.reach} steps directly from {networks[0].inputs} "
        f"features, with {len(networks[0].parameters):,} weights."
    )
    if direct.layout.periods:
        seasons = " and ".join(f"{period:.4g}" for period in direct.layout.periods)
        sentences.append(f"It reads the last cycles of {seasons} rows.")
    sentences.append("one_step, simulate, step and the exported equations use only the closed-loop networks.")
    return " ".join(sentences)


def _describe_linear_share(model: LearnedState) -> str:
    """Return a sentence that says how much of the forecast comes from networks without hidden neurons."""
    direct_share = _direct_share(model)
    linear_share = (1 - direct_share) * sum(member.weight for member in model.members_ if not member.hidden)
    if model.direct_ is not None and len(model.direct_.outputs[0].networks[0].layers) == 1:
        linear_share += direct_share
    sentence = f"Linear models, with no hidden neurons, make {linear_share:.0%} of the forecast."
    has_hidden_neurons = any(member.hidden for member in model.members_)
    if has_hidden_neurons and model.stages().model.bypass:
        sentence += " In each of the other networks, the hidden neurons only correct a linear part."
    return sentence


def describe_inputs(model: LearnedState) -> list[str | pd.DataFrame]:
    """Return what each input and the special days contribute, and which inputs were dropped."""
    blocks: list[str | pd.DataFrame] = []
    if model.contributions_:
        for output, name in enumerate(model.record_.outputs.labels("y")):
            blocks.append(_contributions_table(model, output).rename_axis(columns=name))
        blocks.append(
            "The held-out rows were forecast with each of these as it was, and then held at its usual value. "
            "The table shows how far that moves a forecast on average, and the mean absolute error in "
            "both cases."
        )
    for k, name in enumerate(model.record_.inputs.labels("u")):
        if k in model.dropped_inputs_:
            blocks.append(
                f"{name} was dropped, since it did not help the predictions. To keep it, give its u_lags."
            )
        elif (
            model.dead_times_[k] > 0
            and min(_lags_of_input(model, k) - {0}, default=0) >= model.dead_times_[k]
        ):
            blocks.append(
                f"The series responds to {name} after a dead time of {model.dead_times_[k]} row(s)."
            )
    return blocks


def _contributions_table(model: LearnedState, output: int) -> pd.DataFrame:
    rows = {}
    for name, contribution in model.contributions_.items():
        rows[name] = {
            "moves the forecast by": contribution.size[output],
            "error with it": contribution.error_with[output],
            "error without it": contribution.error_without[output],
        }
    return pd.DataFrame.from_dict(rows, orient="index")
