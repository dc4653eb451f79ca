"""Describing a fitted forecaster in words and tables."""

import textwrap
from typing import TypeAlias

import numpy as np
import pandas as pd

from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.model_description import describe_inputs, describe_model
from neurolab_ro.forecast.prediction import make_forecast
from neurolab_ro.forecast.time_split import PART_NAMES, TRAINING
from neurolab_ro.utils.types import Array

Block: TypeAlias = str | pd.DataFrame
"""A section of the summary is a list of blocks, each of which is a paragraph or a table."""

MAX_LISTED_OUTLIERS = 30
"""The summary lists at most this many outliers, and says where the others are."""
MAX_STEPS_FOR_NOTES = 1000
"""The forecast whose notes the summary repeats has at most this many steps, so that it is quick."""
TEXT_WIDTH = 98
"""Paragraphs are wrapped at this many characters, which makes 100 with their indent."""
CHANCE_STANDARD_ERRORS = 3
"""A correlation is more than chance if it lies this many standard errors from zero.

The usual limit is 2, but here the largest of many correlations is tested.
"""


class Summary(str):
    """Text that shows as itself at a prompt. `sections` holds each heading's paragraphs and tables."""

    sections: dict[str, list[Block]]

    def __repr__(self) -> str:
        return str(self)


def summarise(model: LearnedState) -> Summary:
    """Return the whole summary of a fitted forecaster."""
    outlier_blocks = outliers(model)
    if not outlier_blocks:
        outlier_blocks = ["No value stands alone, far from the rest."]
    sections: dict[str, list[Block]] = {
        "Conclusion": [*conclusion(model), *_forecast_notes(model)],
        "Outliers": outlier_blocks,
        "Model": describe_model(model),
        "Inputs and special days": describe_inputs(model),
        "Rows": [_parts_table(model), _describe_rows(model)],
        "RMS error on the test rows": [*_error_tables(model), _describe_coverage(model)],
        "One-step errors on each part": _measures_by_part(model),
        "What is left in the one-step errors": _describe_correlations(model),
    }
    sections = {title: blocks for title, blocks in sections.items() if blocks}
    texts = []
    for title, blocks in sections.items():
        indented_blocks = [textwrap.indent(as_text(block), "  ") for block in blocks]
        texts.append("\n".join([title, *indented_blocks]))
    summary = Summary("\n\n".join(texts))
    summary.sections = sections
    return summary


def as_text(block: Block) -> str:
    """Lay out a paragraph or a table for a terminal."""
    if isinstance(block, str):
        return textwrap.fill(block, TEXT_WIDTH)
    return block.to_string(float_format="{:.4g}".format)


# The conclusion


def conclusion(model: LearnedState) -> list[str]:
    """Return the verdict, and a paragraph on each thing that it does not cover."""
    paragraphs = [model.verdict_.conclusion]
    if model.level_has_moved_:
        paragraphs.append(
            "The level of the series moved in the test rows. The forecast therefore comes from networks that "
            "can follow such a move, and the verdict is on those that were chosen before it."
        )
    if model.was_cut_short_:
        paragraphs.append("Some networks were left untried or less trained, to keep within the time budget.")
    return paragraphs + _describe_late_inputs(model)


def _describe_late_inputs(model: LearnedState) -> list[str]:
    """Return a paragraph for each input that never moved in the training rows."""
    target_transform = model.target_transform_
    names = model.record_.inputs.labels("u")
    paragraphs = []
    for k in np.setdiff1d(np.flatnonzero(target_transform.is_constant_input), model.dropped_inputs_):
        if target_transform.effects is not None and target_transform.has_effect[k]:
            effects = _effect_in_user_units(model, target_transform.effects[k])
            amounts = ", ".join(f"{effect:+.4g}" for effect in effects)
            use = f"The last rows show that one unit of it adds about {amounts}, and the forecast uses that."
        else:
            use = "The forecast ignores it, and its interval is wide wherever the input moves."
        paragraphs.append(f"{names[k]} never moves in the training rows, so the verdict leaves it out. {use}")
    return paragraphs


def _effect_in_user_units(model: LearnedState, effect: Array) -> Array:
    """Return what an effect on the transformed outputs comes to, at the usual level of the training rows."""
    usual_z = np.zeros(len(effect))
    with_effect = model.target_transform_.inverse_transform(usual_z, offset=effect)
    without_effect = model.target_transform_.inverse_transform(usual_z, offset=0.0)
    return with_effect - without_effect


def _forecast_notes(model: LearnedState) -> tuple[str, ...]:
    """Return the notes on a forecast over the horizon. With inputs there are none, as they need a future."""
    if model.record_.inputs.count > 0:
        return ()
    steps = min(model.horizon_, MAX_STEPS_FOR_NOTES)
    no_inputs = np.empty((steps, 0))
    return make_forecast(model, no_inputs, (DEFAULT_LEVEL,)).notes


# The outliers


def outliers(model: LearnedState) -> list[Block]:
    """Return the outliers and what was done about them, or an empty list if there are none."""
    table = model.outliers_
    count = len(table)
    blocks: list[Block] = []
    if count > 0:
        if len(model.record_.experiments) == 1:
            table = table.drop(columns="experiment")
        if model.record_.outputs.count == 1:
            table = table.drop(columns="output")
        blocks.append(f"Outliers, which stand alone far from the rest: {count}. {_describe_handling(model)}")
        blocks.append(table.head(MAX_LISTED_OUTLIERS).set_index("time"))
    if count > MAX_LISTED_OUTLIERS:
        blocks.append(f"There are {count - MAX_LISTED_OUTLIERS} more. All are listed in outliers_.")

    for name, stray_count in zip(model.record_.inputs.labels("u"), model.stray_inputs_, strict=True):
        if stray_count > 0:
            blocks.append(
                f"The input {name} has stray values, far outside its range and with no effect on the series: "
                f"{stray_count}. The networks learned from them as if they lay at the edge of that range."
            )
    return blocks


def _describe_handling(model: LearnedState) -> str:
    """Say whether the outliers were dropped, clipped or left as they are."""
    if model.stages().transforms.clean:
        return "They were dropped, as asked, and treated as gaps."
    sentences = ["All were kept."]
    if model.screening_.clips_outliers:
        sentences.append(
            "The networks see them pulled in toward the ordinary values, which bounds their influence."
        )
    sentences.append("If you know that they are wrong, drop them with clean=True, or --clean.")
    return " ".join(sentences)


# The rows


def _parts_table(model: LearnedState) -> pd.DataFrame:
    """Return the size and the use of each part. With one experiment, its first and last times are added."""
    counts = model.rows_
    uses = ["fitting the weights and the scaling", "choosing and stopping", "the verdict"]
    table = pd.DataFrame({"rows": counts, "used for": uses}, PART_NAMES)
    if len(model.record_.experiments) == 1:
        times = model.record_.experiments[0].index
        ends = counts.cumsum()
        table["from"] = times[ends - counts].astype(str)
        table["to"] = times[ends - 1].astype(str)
    return table


def _describe_rows(model: LearnedState) -> str:
    """Return a paragraph on the split, the refit and the missing values."""
    experiments = model.record_.experiments
    sentences = []
    usual_training_rows = model.split[TRAINING] * model.rows_.sum()
    if len(experiments) > 1:
        sentences.append(f"Each of the {len(experiments)} experiments is split alike.")
    elif model.rows_[TRAINING] > usual_training_rows + 1:
        sentences.append("The training part is longer than usual, so as to hold an input that begins late.")

    if model.is_refitted_:
        sentences.append("After the verdict, the networks trained on with all rows.")
    elif model.refit:
        sentences.append(
            "Training on with all rows made the networks worse, so they stay as they were judged."
        )

    gaps = 0
    for experiment in experiments:
        gaps += np.isnan(experiment.y).sum() + np.isnan(experiment.u).sum()
    sentences.append(f"Missing values: {gaps}.")
    return " ".join(sentences)


# The errors


def _error_tables(model: LearnedState) -> list[pd.DataFrame]:
    """Return the table of test errors for each output, headed by its name."""
    names = model.record_.outputs.labels("y")
    return [model.verdict_.errors(output).rename_axis(columns=name) for output, name in enumerate(names)]


def _measures_by_part(model: LearnedState) -> list[Block]:
    """Return the table of measures for each output, the reason for any that is undefined, and a key."""
    predictions = model.verdict_.predictions
    if predictions is None:
        return ["This model was saved without its predictions on each part. Fit it again to measure them."]
    blocks: list[Block] = []
    for output, name in enumerate(model.record_.outputs.labels("y")):
        measures = predictions.measures(output)
        blocks.append(measures.table.rename_axis(columns=name))
        blocks.extend(measures.notes)
    period = predictions.naive_period
    naive_forecast = "the last value" if period == 1 else f"the value from {period} rows before"
    networks = "networks" if model.direct_ is None else "closed-loop networks"
    blocks.append(
        f"These are the errors of the {networks} as they were judged, with weights from the training rows "
        f"alone. MAPE is in per cent. MASE is the MAE divided by that of repeating {naive_forecast} on the "
        "training rows."
    )
    return blocks


def _describe_coverage(model: LearnedState) -> str:
    scope = ""
    if model.direct_ is not None:
        scope = "The single step is the closed loop's, and the other column is the whole forecast's. "
    return (
        f"{scope}{DEFAULT_LEVEL:.0%} intervals that were sized on the validation rows held "
        f"{model.verdict_.coverage:.0%} of the test values. A forecast's intervals are sized on both parts."
    )


def _describe_correlations(model: LearnedState) -> list[Block]:
    """Return a sentence on each correlation of the one-step errors, with their past or with an input."""
    verdict = model.verdict_
    if len(verdict.autocorrelation) < 2:
        return ["There are too few test rows to tell."]
    chance_limit = CHANCE_STANDARD_ERRORS / np.sqrt(verdict.residuals)
    sentences: list[Block] = []
    for k, output_name in enumerate(model.record_.outputs.labels("y")):
        finding = _describe_largest(verdict.autocorrelation[1:, k], chance_limit, first_lag=1)
        sentences.append(f"Autocorrelation of the errors of {output_name}: {finding}.")
        for j, input_name in enumerate(model.record_.inputs.labels("u")):
            finding = _describe_largest(verdict.cross_correlation[:, k, j], chance_limit, first_lag=0)
            sentences.append(f"Their cross-correlation with {input_name}: {finding}.")
    return sentences


def _describe_largest(correlations: Array, chance_limit: float, first_lag: int) -> str:
    """Say which of the correlations at consecutive lags is the largest, and whether chance explains it."""
    position = int(np.abs(correlations).argmax())
    largest = correlations[position]
    is_significant = abs(largest) > chance_limit
    meaning = "more than chance, so something is left to learn" if is_significant else "within chance"
    return f"at most {largest:+.2f}, at lag {first_lag + position}; {meaning}"
