"""A fitted forecaster, described in words and numbers."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from neurolab_ro.forecast.prediction import forecast_after
from neurolab_ro.forecast.time_split import PARTS
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from neurolab_ro.forecast.forecaster import Forecaster

MOST_OUTLIERS = 30
MOST_STEPS = 1000


class Summary(str):
    """Text that shows as itself at a prompt. `sections` holds each heading's sentences and tables."""

    sections: dict[str, list[str | pd.DataFrame]]

    def __repr__(self) -> str:
        return str(self)


def summarise(model: "Forecaster") -> Summary:
    verdict, names = model.verdict_, model.record_.outputs.labels("y")
    errors = [verdict.errors(k).rename_axis(columns=name) for k, name in enumerate(names)]
    sections: dict[str, list[str | pd.DataFrame]] = {
        "Conclusion": [*conclusion(model), *_forecast_notes(model)],
        "Outliers": outliers(model) or ["No value stands alone, far from the rest."],
        "Model": [equation(model), *_treatment(model), _members(model)],
        "Rows": _rows(model),
        "RMS error on the test rows": [*errors, _coverage(model)],
        "What is left in the one-step errors": _correlations(model),
    }
    blocks = [
        "\n".join([title, *(textwrap.indent(as_text(part), "  ") for part in parts)])
        for title, parts in sections.items()
    ]
    text = Summary("\n\n".join(blocks))
    text.sections = sections
    return text


def as_text(part: str | pd.DataFrame) -> str:
    """A paragraph or a table, laid out for a terminal."""
    return textwrap.fill(part, 98) if isinstance(part, str) else part.to_string(float_format="{:.4g}".format)


def spans(lags: list[int] | tuple[int, ...]) -> list[tuple[int, int]]:
    """Rising lags as the first and last of each unbroken run."""
    breaks = [k for k in range(1, len(lags)) if lags[k] > lags[k - 1] + 1]
    return [(lags[a], lags[b - 1]) for a, b in zip([0, *breaks], [*breaks, len(lags)], strict=True) if lags]


def format_lags(lags: list[int] | tuple[int, ...]) -> str:
    """
    >>> format_lags([1, 2, 3, 12])
    '1–3, 12'
    """
    return ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in spans(lags)) or "none"


def equation(model: "Forecaster") -> str:
    """What the outputs depend on, over all members."""

    def terms(name: str, lags: set[int]) -> list[str]:
        def at(lag: int) -> str:
            return f"{name}(t−{lag})" if lag else f"{name}(t)"

        return [
            at(a) if a == b else f"{at(a)}{', ' if b == a + 1 else ' … '}{at(b)}"
            for a, b in spans(sorted(lags))
        ]

    outputs, inputs, members = (
        model.record_.outputs.labels("y"),
        model.record_.inputs.labels("u"),
        model.members_,
    )
    own = {lag for member in members for lag in (member.y_lags if member.design.y_lags else ())}
    arguments = [term for name in outputs for term in terms(name, own)]
    for k, name in enumerate(inputs):
        if np.isfinite(model.target_transform_.inputs.spread[k]):
            arguments += terms(name, {lag for member in members for lag in member.design.u_lags[k]})
        elif model.target_transform_.effects is not None and model.target_transform_.effects[k].any():
            arguments += terms(name, {0})
    return f"{', '.join(f'{name}(t)' for name in outputs)} = f({', '.join(arguments)})"


def _treatment(model: "Forecaster") -> list[str]:
    treatment, steps = model.target_transform_, []
    if treatment.kind != "none":
        steps.append(f"the {'square root' if treatment.kind == 'sqrt' else 'logarithm'} is taken")
    if treatment.season.any():
        steps.append(f"a season of {treatment.period:.4g} rows is removed")
    steps.append("the values are " + ("standardised" if model.scaling == "standard" else "mapped to [−1, 1]"))
    sentences = [f"First {', then '.join(steps)}."]
    if model.period_ > 1 and treatment.period == 1:
        sentences.append(f"The season of {model.period_:.4g} rows is left to the lags.")
    if np.isfinite(model.floor_).any():
        reason = "as nonnegative=True asks" if model.nonnegative else "since the series never went below it"
        sentences.append(f"Results stop at zero, {reason}.")
    if len(model.members_) > 1:
        sentences.append("The forecast is the weighted mean of these networks, each fed its own outputs.")
    if not all(member.hidden for member in model.members_):
        sentences.append("A network with 0 hidden neurons is a single linear neuron.")
    return [" ".join(sentences)]


def _members(model: "Forecaster") -> pd.DataFrame:
    rows = [
        {
            "weight": round(member.weight, 2),
            "trend": member.design.trend,
            "y lags": format_lags(member.design.y_lags),
            "u lags": "; ".join(map(format_lags, member.design.u_lags)),
            "hidden": member.hidden,
            "trained on": f"{member.closed_loop}-step runs" if member.closed_loop else "single steps",
        }
        for member in model.members_
    ]
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1))
    return table if model.record_.inputs.count else table.drop(columns="u lags")


def conclusion(model: "Forecaster") -> list[str]:
    """The verdict, and what it does not cover."""
    sentences = [model.verdict_.conclusion]
    if model.level_has_moved_:
        sentences.append(
            "The level of the series moved in the test rows. The forecast therefore comes from networks that "
            "can follow such a move, and the verdict is on those that were chosen before it."
        )
    return sentences + _late_inputs(model)


def outliers(model: "Forecaster") -> list[str | pd.DataFrame]:
    """The outliers and what was done about them, or nothing if there are none."""
    found = model.outliers_
    strays: list[str | pd.DataFrame] = [
        f"The input {name} has stray values, far outside its range and with no effect on the series: "
        f"{count}. The networks learned from them as if they lay at the edge of that range."
        for name, count in zip(model.record_.inputs.labels("u"), model.stray_inputs_, strict=True)
        if count
    ]
    if found.empty:
        return strays
    if model.clean:
        fate = "They were dropped, as asked, and treated as gaps."
    else:
        fate = "All were kept. "
        if model.screening_.bounds:
            fate += (
                "The networks see them pulled in toward the ordinary values, which bounds their influence. "
            )
        fate += "If you know that they are wrong, drop them with clean=True, or --clean."
    parts: list[str | pd.DataFrame] = [f"Outliers, which stand alone far from the rest: {len(found)}. {fate}"]
    same_throughout = [name for name in ("experiment", "output") if _is_single(model, name)]
    parts.append(found.drop(columns=same_throughout).head(MOST_OUTLIERS).set_index("time"))
    if len(found) > MOST_OUTLIERS:
        parts.append(f"There are {len(found) - MOST_OUTLIERS} more. All are listed in outliers_.")
    return parts + strays


def _is_single(model: "Forecaster", what: str) -> bool:
    record = model.record_
    return (len(record.experiments) if what == "experiment" else record.outputs.count) == 1


def _forecast_notes(model: "Forecaster") -> tuple[str, ...]:
    """The notes on a forecast over the horizon. With inputs they depend on the future, and so are unknown."""
    if model.record_.inputs.count:
        return ()
    return forecast_after(model, np.empty((min(model.horizon_, MOST_STEPS), 0)), 0.9).notes


def _late_inputs(model: "Forecaster") -> list[str]:
    """A sentence for each input that never moved in the training rows."""
    treatment = model.target_transform_
    names = model.record_.inputs.labels("u")
    sentences = []
    for k in np.flatnonzero(np.isinf(treatment.inputs.spread)):
        if treatment.effects is not None and treatment.effects[k].any():
            effect = ", ".join(f"{value:+.4g}" for value in _effect_in_units(model, treatment.effects[k]))
            use = f"The last rows show that one unit of it adds about {effect}, and the forecast uses that."
        else:
            use = "The forecast ignores it, and its interval is wide wherever the input moves."
        sentences.append(f"{names[k]} never moves in the training rows, so the verdict leaves it out. {use}")
    return sentences


def _effect_in_units(model: "Forecaster", effect: Array) -> Array:
    """What an effect on the transformed outputs comes to, at the usual level of the training rows."""
    usual = np.zeros(len(effect))
    return model.target_transform_.inverse_transform(
        usual, effect
    ) - model.target_transform_.inverse_transform(usual, 0.0)


def _rows(model: "Forecaster") -> list[str | pd.DataFrame]:
    experiments = model.record_.experiments
    counts = model.rows_
    uses = ["fitting the weights and the scaling", "choosing and stopping", "the verdict"]
    table = pd.DataFrame({"rows": counts, "used for": uses}, PARTS)
    sentences = []
    if len(experiments) == 1:
        times = experiments[0].index
        ends = counts.cumsum()
        table["from"] = times[ends - counts].astype(str)
        table["to"] = times[ends - 1].astype(str)
        if counts[0] > model.split[0] * counts.sum() + 1:
            sentences.append(
                "The training part is longer than usual, so as to hold an input that begins late."
            )
    else:
        sentences.append(f"Each of the {len(experiments)} experiments is split alike.")
    if model.is_refitted_:
        sentences.append("After the verdict, the networks trained on with all rows.")
    elif model.refit:
        sentences.append(
            "Training on with all rows made the networks worse, so they stay as they were judged."
        )
    gaps = sum(np.isnan(each.y).sum() + np.isnan(each.u).sum() for each in experiments)
    sentences.append(f"Missing values: {gaps}.")
    return [table, " ".join(sentences)]


def _coverage(model: "Forecaster") -> str:
    return (
        f"90% intervals that were sized on the validation rows held {model.verdict_.coverage:.0%} of the "
        "test values. A forecast's intervals are sized on both parts."
    )


def _correlations(model: "Forecaster") -> list[str | pd.DataFrame]:
    verdict, record = model.verdict_, model.record_
    if len(verdict.autocorrelation) < 2:
        return ["There are too few test rows to tell."]
    bar, sentences = 3 / np.sqrt(verdict.residuals), []
    for k, output in enumerate(record.outputs.labels("y")):
        pairs = [(f"Autocorrelation of the errors of {output}", verdict.autocorrelation[1:, k], 1)]
        for j, name in enumerate(record.inputs.labels("u")):
            pairs.append((f"Their cross-correlation with {name}", verdict.cross_correlation[:, k, j], 0))
        for title, values, first in pairs:
            lag = int(np.abs(values).argmax())
            meaning = (
                "more than chance, so something is left to learn"
                if abs(values[lag]) > bar
                else "within chance"
            )
            sentences.append(f"{title}: at most {values[lag]:+.2f}, at lag {lag + first}; {meaning}.")
    return [*sentences]
