"""The third stage, which says which closed-loop networks are tried."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from neurolab_ro import neurons
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.member import Design
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.stability import mean_square_error
from neurolab_ro.forecast.stages.stage import Stage
from neurolab_ro.forecast.time_split import VALIDATION, TimeSplit
from neurolab_ro.forecast.training import FEEDFORWARD_POLICY, OpenLoopTrainer
from neurolab_ro.layers import Dense
from neurolab_ro.layers.hidden import Hidden, HiddenLayer, hidden_layers
from neurolab_ro.utils.validation import check_choice, check_integer

SMALLEST_DESIGN = Design("level", y_lags=(1,), u_lags=())
"""The layers are built once for this design before any work is done, which checks their settings."""


class Candidate(NamedTuple):
    """A network to try. With no hidden layers, it is linear."""

    design: Design
    hidden: list[HiddenLayer]


@dataclass(frozen=True)
class Model(Stage):
    """The given hidden layers, beside a linear part, on the best lags for each trend.

    - `hidden` is a number of neurons, a layer with or without memory, or a list of those. 0 gives none.
    - `neuron` is the neuron of each layer that is given as a number.
    - `bypass` says whether there is a linear part.
    """

    hidden: Hidden | None = 4
    neuron: Neuron = neurons.tanh
    bypass: bool = True

    def __post_init__(self) -> None:
        check_choice("bypass", self.bypass, [True, False])
        Dense(1, self.neuron)  # This checks the neuron.
        self.layers(SMALLEST_DESIGN, outputs=1)

    def layers(self, design: Design, outputs: int) -> list[HiddenLayer]:
        """Return the layers between the design's features and the linear output neurons."""
        if self.hidden is None:
            return [Dense(thresholds.SMALL_SIZE, self.neuron)]
        if isinstance(self.hidden, Integral) and check_integer("hidden", self.hidden, 0) == 0:
            return []
        return hidden_layers(self.hidden, lambda size: Dense(size, self.neuron))

    def deserves_wide_search(self, split: TimeSplit, search: Search, rng: np.random.Generator) -> bool:
        """Return whether more networks, and training in closed loop, are likely to repay their time."""
        return False

    def candidates(self, split: TimeSplit, search: Search, members: int, is_wide: bool) -> list[Candidate]:
        """Return the networks to train for an ensemble of up to `members`. Each gets its own weights."""
        designs = search.best_designs(split)
        starts = math.ceil(members / len(designs))
        return [Candidate(design, self.layers(design, split.y.shape[1])) for design in designs * starts]


@dataclass(frozen=True)
class SearchedModel(Model):
    """Tries small networks first, and larger ones at several orders if the series is clearly not linear.

    If `hidden` is given, only the lags are searched. `linear` says whether linear networks compete too.
    """

    hidden: Hidden | None = None
    linear: bool = True

    def deserves_wide_search(self, split: TimeSplit, search: Search, rng: np.random.Generator) -> bool:
        """Return whether one quick network clearly beats a linear model on the same lags, one step ahead.

        That test would miss a slow plant, whose nonlinearity is lost in the noise of a single step. So a
        plant always passes. A series with a firm season is better served by direct networks, if it has them.
        """
        if search.is_plant:
            return True
        if split.training_size < thresholds.MIN_ROWS_FOR_GRID:
            return False
        if search.has_direct_networks and search.has_firm_season:
            return False
        design = search.make_design(split, "level", thresholds.PROBE_ORDER)
        usable_rows = len(split.example_rows(design.depth))  # Gaps and long lags may leave few.
        if usable_rows < thresholds.MIN_ROWS_FOR_GRID / 2:
            return False
        trainer = OpenLoopTrainer(FEEDFORWARD_POLICY, rule=None, bypass=True, epochs=None, rng=rng)
        linear = trainer.train(split, design, [])
        probe = trainer.train(split, design, [Dense(thresholds.PROBE_SIZE, self.neuron)])
        steps = split.runs_in(VALIDATION, horizon=1, max_runs=thresholds.PROBE_ROWS)
        probe_error = mean_square_error(split, probe, steps)
        linear_error = mean_square_error(split, linear, steps)
        return probe_error < thresholds.MAX_PROBE_ERROR * linear_error

    def candidates(self, split: TimeSplit, search: Search, members: int, is_wide: bool) -> list[Candidate]:
        best_designs = search.best_designs(split)
        tries_linear = self.hidden is None and self.linear and self.bypass
        candidates = [Candidate(design, []) for design in best_designs] if tries_linear else []
        # If the series is nearly linear, hidden neurons add little, and only the best design gets them.
        for design in best_designs[:1] if tries_linear and not is_wide else best_designs:
            candidates.append(Candidate(design, self.layers(design, split.y.shape[1])))
        level_designs = [design for design in best_designs if design.trend == "level"]
        if level_designs and is_wide:
            for candidate in self._grid_candidates(split, search, level_designs[0]):
                if candidate not in candidates:
                    candidates.append(candidate)

        starts = math.ceil(min(members, thresholds.MIN_CANDIDATES) / len(candidates))
        repeated = []
        for candidate in candidates:
            repeats = starts if candidate.hidden else 1  # A linear fit always gives the same weights.
            repeated.extend([candidate] * repeats)
        return repeated

    def _grid_candidates(self, split: TimeSplit, search: Search, best_design: Design) -> list[Candidate]:
        """Return larger networks at several low orders, each with over two targets for every weight."""
        orders = [order for order in search.orders(split) if order in thresholds.GRID_ORDERS]
        designs = []
        for skip in (True, False):  # A dead time is an estimate, so designs with and without it compete.
            for order in orders:
                designs.append(search.make_design(split, "level", order, skip_dead_time=skip))
        designs.append(best_design)

        outputs = split.y.shape[1]
        candidates = []
        for design in designs:
            for hidden in self._grid_layers(design, outputs):
                weights = _count_weights(design, hidden, outputs)
                # An epoch of Levenberg–Marquardt costs the outputs times the weights squared, for each row.
                is_quick = outputs * weights**2 < thresholds.MAX_GRID_WEIGHTS**2
                is_always_tried = design.size == designs[0].size or self.hidden is not None
                if weights < outputs * split.training_size / 2 and (is_quick or is_always_tried):
                    candidates.append(Candidate(design, hidden))
        return candidates

    def _grid_layers(self, design: Design, outputs: int) -> list[list[HiddenLayer]]:
        if self.hidden is None:
            return [[Dense(size, self.neuron)] for size in thresholds.GRID_SIZES]
        layers = self.layers(design, outputs)
        return [layers] if layers else []


def _count_weights(design: Design, hidden: list[HiddenLayer], outputs: int) -> int:
    """Return about how many weights these hidden layers have, with their connections to the outputs."""
    features = design.count_features(outputs)
    if len(hidden) == 1 and type(hidden[0]) is Dense:
        # Each neuron has a bias, and a weight to each output.
        return hidden[0].size * (features + 1 + outputs)
    return len(Network(features, [*hidden, Dense(outputs, bias=False)]).parameters)
