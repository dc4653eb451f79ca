"""Choosing the examples on which a member's hidden layers learn, one step ahead from measured lags.

Layers without memory can take any rows, in any order. Layers with memory need consecutive rows, so they get
one sequence for each experiment.
"""

from dataclasses import replace

import numpy as np

from neurolab_ro.forecast.features import Features
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array, Indices

MIN_SEQUENCE_ROWS = 200
"""However many experiments share the rows, no sequence is cut shorter than this, so a memory can fill."""


def independent_examples(features: Features, rows: Indices, target_scale: Array) -> Data:
    """Return an example for each of the rows, with its target divided by `target_scale`."""
    examples = features.examples(rows)
    return replace(examples, d=examples.d / target_scale)


def sequence_examples(
    features: Features,
    target_rows: Indices,
    target_scale: Array,
    state_size: int,
    max_rows: int,
    only_target_rows: bool,
) -> Data:
    """Return the latest rows of each experiment that lead up to its last target row, `max_rows` in all.

    The rows that are not among `target_rows` only fill the memory. Their targets are NaN, which leaves them
    out of the error. With `only_target_rows`, they are dropped instead. Every sequence starts from a state of
    `state_size` zeros.
    """
    row_in_experiment = features.split.scaled.row_in_experiment
    has_target = np.zeros(len(row_in_experiment), dtype=bool)
    has_target[target_rows] = True

    experiment_starts = np.flatnonzero(row_in_experiment == 0)
    sequences = []
    for rows in np.split(np.arange(len(has_target)), experiment_starts[1:]):
        target_positions = np.flatnonzero(has_target[rows])
        if len(target_positions) > 0:
            sequences.append(rows[: target_positions[-1] + 1])

    max_length = max(max_rows // len(sequences), MIN_SEQUENCE_ROWS)
    sequences = [rows[-max_length:] for rows in sequences]
    if only_target_rows:
        sequences = [rows[has_target[rows]] for rows in sequences]

    all_rows = np.concatenate(sequences)
    examples = independent_examples(features, all_rows, target_scale)
    targets = np.where(has_target[all_rows, None], examples.d, np.nan)
    lengths = np.array([len(rows) for rows in sequences])
    return Data(examples.x, targets, lengths, states=np.zeros((len(sequences), state_size)))
