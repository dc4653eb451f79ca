"""The stage that trains the direct networks.

Each network has three outputs, and learns by the quantile loss to put them at a low quantile, at the median
and at a high quantile of the value. So it also learns when the series is hard to predict.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.losses import quantile
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.direct.error_shape import ErrorShape, error_ratios
from neurolab_ro.forecast.direct.history import Examples, History
from neurolab_ro.forecast.stages.calendar_features import Calendar, EarlierYears, Holidays
from neurolab_ro.forecast.stages.features import (
    Cycle,
    Feature,
    Inputs,
    LatestDepartures,
    Levels,
    SameSlot,
    StepsAhead,
)
from neurolab_ro.forecast.stages.stage import Stage
from neurolab_ro.forecast.time_budget import TimeBudget
from neurolab_ro.layers import Dense
from neurolab_ro.layers.hidden import Hidden, HiddenLayer, hidden_layers
from neurolab_ro.rules import Adam, Linear
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Indices
from neurolab_ro.utils.validation import check_integer

QUANTILE_LEVELS = (0.05, 0.5, 0.95)
DEFAULT_FEATURES = (
    SameSlot(),
    LatestDepartures(),
    Levels(),
    Cycle(),
    StepsAhead(),
    Calendar(),
    EarlierYears(),
    Holidays(),
    Inputs(),
)
FEATURE_LIMIT = 8
"""Features are clipped to this size, so that one wild value has a bounded influence."""
DIRECT_HIDDEN_SIZE = 32
DIRECT_NEURONS = (neurons.relu, neurons.tanh, neurons.relu)
"""By default, the networks take these neurons in turn. Networks that differ make a better average."""
RECENCY_POWERS = (1, 2, 2, 1)
"""An example's age is a uniform number to this power, in turn. So some networks favour the recent rows."""
DIRECT_RATE = 0.01
FINAL_RATE_SHARE = 0.02
"""Adam's rate falls along a straight line to this share of the first, so that the weights settle."""
DIRECT_BATCH_SIZE = 64
SHAPE_EXAMPLES = 4000
"""The shape of the errors is read from about this many of the examples."""


class TrainedDirectNetworks(NamedTuple):
    """The direct networks of one output, and the shape of their errors on the training examples."""

    networks: list[Network]
    shape: ErrorShape


@dataclass(frozen=True)
class DirectNetworks(Stage):
    """Networks that predict each step ahead directly, and that share the forecast with the closed-loop ones.

    - `features` lists what they are told. You may add a `Feature` of your own.
    - `hidden` is a number of neurons, a layer without memory, or a list of those. 0 gives linear networks.
    - `rule` is a gradient rule, whose loss is replaced by the quantile loss. The default is Adam.
    - `members` networks are averaged, and each is trained for `epochs`.
    - `always` says whether they are trained even on a short series or on that of a plant.
    """

    features: Sequence[Feature] = DEFAULT_FEATURES
    hidden: Hidden | None = None
    rule: GradientRule | None = None
    members: int = 3
    epochs: int = 5
    always: bool = True

    def __post_init__(self) -> None:
        check_integer("members", self.members)
        check_integer("epochs", self.epochs)
        self._hidden_layers(0)
        if not np.iterable(self.features) or not all(isinstance(entry, Feature) for entry in self.features):
            raise PartError(
                f"features must list features, such as stages.Calendar(), and not {self.features!r}."
            )
        if self.rule is not None and not isinstance(self.rule, GradientRule):
            raise PartError(
                f"Direct networks need a gradient rule, such as rules.Adam(), and not {self.rule!r}."
            )

    def feature_matrix(self, examples: Examples) -> Array:
        """Return all the features side by side, with a row for each example."""
        count = len(examples.rows)
        blocks = []
        for feature in self.features:
            for column in feature.columns(examples.history, examples):
                holds_numbers = np.asarray(column).dtype.kind in "biuf"
                if not holds_numbers or np.shape(column)[:1] != (count,) or np.isnan(column).any():
                    raise PartError(
                        f"{feature!r} must return a list of arrays of numbers without NaN, each with a row "
                        f"for each of the {count} examples."
                    )
                blocks.append(np.reshape(column, (count, -1)))
        if not blocks:
            raise InputError(
                "None of the direct networks' features applies to this series. Add stages.Levels()."
            )
        x: np.ndarray = np.concatenate(blocks, axis=1, dtype=np.float32)
        return x.clip(-FEATURE_LIMIT, FEATURE_LIMIT, out=x)

    def train(
        self, history: History, is_measured: Flags, members: int, rng: np.random.Generator, budget: TimeBudget
    ) -> TrainedDirectNetworks:
        """Return up to `members` networks, trained on the measured ones among the history's fitted rows."""
        samples = [_draw_examples(history, is_measured, number, rng) for number in range(members)]
        # The features of all the networks are made at once, since much of that work is shared.
        origins = np.concatenate([sample.origins for sample in samples])
        examples = Examples(history, origins, np.concatenate([sample.rows for sample in samples]))
        x = self.feature_matrix(examples)
        self._check_features_read_only_the_past(history)
        d: np.ndarray = (history.raw_z[examples.rows] - examples.baseline).astype(np.float32)

        networks: list[Network] = []
        for number, (own_x, own_d) in enumerate(zip(np.split(x, members), np.split(d, members), strict=True)):
            if networks and budget.is_spent():
                break
            network = self._new_network(x.shape[1], number, rng)
            targets = np.repeat(own_d[:, None], len(QUANTILE_LEVELS), axis=1)
            rule = self._rule(len(own_x), history.fitted_rows)
            train(
                network,
                rule,
                own_x,
                targets,
                epochs=self.epochs,
                shuffle=True,
                random_state=rng,
                progress=False,
            )
            network.learning = {}  # The rule's state is not needed again, and would fill the saved file.
            networks.append(network)

        stride = len(x) // SHAPE_EXAMPLES + 1
        ratios = error_ratios(_mean_output(networks, x[::stride]), d[::stride])
        return TrainedDirectNetworks(networks, ErrorShape.fit(ratios, history.fitted_rows))

    def predict(self, networks: list[Network], examples: Examples) -> Array:
        """Return the low quantile, the median and the high quantile of z, with a row for each example."""
        return examples.baseline[:, None] + _mean_output(networks, self.feature_matrix(examples))

    def _check_features_read_only_the_past(self, history: History) -> None:
        """Raise an error if one of the user's features changes when only the values to be predicted do."""
        origin = max(history.fitted_rows - history.layout.reach, history.fitted_rows // 2)
        rows = np.arange(origin, history.fitted_rows)
        origins = np.full(len(rows), origin)
        for feature in self.features:
            if feature in DEFAULT_FEATURES:
                continue
            other_history = history.with_other_future(origin)
            columns = feature.columns(history, Examples(history, origins, rows))
            other_columns = feature.columns(other_history, Examples(other_history, origins, rows))
            if not all(map(np.allclose, columns, other_columns)):
                raise PartError(
                    f"{feature!r} reads values that are not known when the forecast is made. Read history.z "
                    "only before examples.origins, as in history.z[examples.last_known]."
                )

    def _hidden_layers(self, number: int) -> list[HiddenLayer]:
        if isinstance(self.hidden, int) and self.hidden == 0:
            return []
        neuron = DIRECT_NEURONS[number % len(DIRECT_NEURONS)]
        hidden = DIRECT_HIDDEN_SIZE if self.hidden is None else self.hidden
        return hidden_layers(hidden, lambda size: Dense(size, neuron))

    def _new_network(self, inputs: int, number: int, rng: np.random.Generator) -> Network:
        """Return a network with a bypass. Its output layer starts at zero, so it starts as the baseline."""
        hidden = self._hidden_layers(number)
        output_layer = Dense(len(QUANTILE_LEVELS), start="zeros")
        network = Network(
            inputs, [*hidden, output_layer], bypass=bool(hidden), dtype="float32", random_state=rng
        )
        if network.state_size > 0:
            raise PartError("A direct network's examples come in no order, so its layers can have no memory.")
        return network

    def _rule(self, example_count: int, rows: int) -> GradientRule:
        loss = quantile(level=QUANTILE_LEVELS)
        if self.rule is not None:
            return self.rule.with_settings(loss=loss)
        rate = Linear(DIRECT_RATE, FINAL_RATE_SHARE * DIRECT_RATE, samples=self.epochs * example_count)
        return Adam(
            rate=rate,
            batch_size=DIRECT_BATCH_SIZE,
            weight_decay=thresholds.DECAY_TIMES_ROWS / rows,
            loss=loss,
        )


def _mean_output(networks: list[Network], x: Array) -> Array:
    return np.mean([network(x) for network in networks], axis=0, dtype=float)


def _draw_examples(history: History, is_measured: Flags, number: int, rng: np.random.Generator) -> Examples:
    """Return random examples for the network of this number. None has a gap as its row or its last known."""
    layout = history.layout
    fitted_rows = history.fitted_rows
    count = int(
        np.clip(
            thresholds.EXAMPLES_PER_ROW * fitted_rows,
            thresholds.MIN_EXAMPLES_PER_NETWORK,
            thresholds.MAX_EXAMPLES_PER_NETWORK,
        )
    )
    measured_rows = np.flatnonzero(is_measured[:fitted_rows])
    # The first rows only fill the features. They are two seasons, unless that is much of the series.
    first_known = np.searchsorted(measured_rows, layout.warm_up_rows(fitted_rows) - 1)
    measured_rows = measured_rows[min(first_known, len(measured_rows) - 2) :]

    ages = rng.random(count) ** RECENCY_POWERS[number % len(RECENCY_POWERS)]
    rows = measured_rows[-1 - (ages * (len(measured_rows) - 1)).astype(int)]
    special_rows = _draw_special_rows(history, measured_rows[1:], count, rng)
    rows[: len(special_rows)] = special_rows
    wanted_origins = rows - rng.integers(layout.reach, size=count)
    last_known = measured_rows[(np.searchsorted(measured_rows, wanted_origins) - 1).clip(0)]
    return Examples(history, last_known + 1, rows)


def _draw_special_rows(
    history: History, usable_rows: Indices, examples: int, rng: np.random.Generator
) -> Indices:
    """Return the rows of a share of the examples, among which each kind of special day is equally common.

    A day that comes once a year would otherwise be so rare that the weight decay took half of its effect.
    """
    kinds = history.special_days.shape[1] // len(history.layout.special_day_shifts)
    is_special = history.special_days[usable_rows, :kinds] > 0
    if not is_special.any():
        return np.empty(0, dtype=int)
    chances = (is_special / is_special.sum(axis=0).clip(1)).sum(axis=1)
    count = int(thresholds.SPECIAL_DAY_SHARE * examples)
    return rng.choice(usable_rows, count, p=chances / chances.sum())
