"""The pipelined recurrent network as a predictor of a signal that keeps changing, such as speech."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from neurolab_ro.core.loops.gradient_epochs import WeightUpdater
from neurolab_ro.core.loops.rtrl import RealTimeDescent
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.layers.pipelined import Pipelined
from neurolab_ro.models.adaptive_filter import AdaptiveFilter
from neurolab_ro.models.checks import check_weights
from neurolab_ro.models.online import Online
from neurolab_ro.rules.adaline import NormalisedLMS
from neurolab_ro.rules.temporal import RTRL
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import DivergenceError, PartError
from neurolab_ro.utils.model import also_called
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_array, check_integer, check_number, check_table

AVERAGING_RATE = 0.01
"""The signal's level and its loudness are moving averages over about a hundred samples."""
HEADROOM = 4.0
"""The signal is divided by this many times its loudness. With less, more samples would be clipped at ±1."""
SAMPLES_PER_PIECE = 8192
"""A long signal is learned in pieces of this length, which bounds the memory that its windows take."""
GRADIENT_CLIP = 0.3
"""RTRL shortens a longer gradient to this, so that no single sample can move the weights far."""
WEIGHT_DECAY = 1e-4
"""This pulls the modules' weights gently toward zero. More would also pull them away from a good fit."""
FILTER_EPSILON = 0.01
"""The filter adds this to the input power by which it divides, and so limits its step on a quiet input."""


@also_called(size="hidden", order="y_lags")
class PipelinedPredictor(Online):
    """A predictor that foretells each sample from those before it, and then learns it (Haykin and Li, 1995).

    It has two stages:

    1. `layers.Pipelined` is a chain of `modules`, each with `hidden` neurons that see `y_lags` past samples.
       It learns by RTRL at `rate`. Each module's error counts `forgetting` times as much as the one before.
       `random_state` seeds the first weights.
    2. An adaptive filter with `taps` predicts the sample from the first module's latest outputs. It learns by
       normalised LMS at `filter_rate`.

    The network sees the signal less its recent level and divided by its recent loudness, so any offset and
    scale will do. Feeding a signal to `adapt` in pieces is the same as feeding it whole.

    >>> wave = np.sin(np.arange(3000) / 3)
    >>> bool(np.abs(PipelinedPredictor().adapt(wave) - wave)[-100:].max() < 0.1)
    True
    """

    structural_settings = ("modules", "hidden", "y_lags", "taps", "forgetting", "random_state")

    def __init__(
        self,
        modules: int = 5,
        hidden: int = 2,
        y_lags: int = 4,
        taps: int = 12,
        *,
        forgetting: float = 0.9,
        rate: float = 0.1,
        filter_rate: float = 0.1,
        random_state: Seed = 0,
    ) -> None:
        self.modules = modules
        self.hidden = hidden
        self.y_lags = y_lags
        self.taps = taps
        self.forgetting = forgetting
        self.random_state = random_state

        # Each module looks one sample further into the past than the one before it.
        inputs = check_integer("y_lags", y_lags) + check_integer("modules", modules) - 1
        layer = Pipelined(modules, check_integer("hidden", hidden), forgetting)
        self.network = Network(inputs, [layer], random_state=random_state)
        self.rule = RTRL(rate, clip=GRADIENT_CLIP, weight_decay=WEIGHT_DECAY)
        self.filter = AdaptiveFilter(taps, NormalisedLMS(filter_rate, epsilon=FILTER_EPSILON))
        self.past = np.zeros(inputs)
        """The latest samples, less their level."""
        self.state = np.zeros(self.network.state_size)
        """The modules' latest outputs."""
        self.running: dict[str, Any] = {}
        """The rule's running state, which includes RTRL's sensitivities."""
        self.centres = True
        """Whether the signal's level is subtracted."""
        self.level: float | None = None
        self.loudness = np.zeros(1)

    @property
    def rate(self) -> Any:
        """The rate of the modules' rule."""
        return self.rule.rate

    @rate.setter
    def rate(self, rate: float) -> None:
        self.rule = self.rule.with_settings(rate=rate)

    @property
    def filter_rate(self) -> Any:
        """The rate of the filter's rule."""
        return self.filter.rule.rate

    @filter_rate.setter
    def filter_rate(self, rate: float) -> None:
        self.filter.rule = self.filter.rule.with_settings(rate=rate)

    def adapt(self, signal: Any) -> Array:
        """Learn from the next piece of the signal. Return each sample as it was predicted beforehand."""
        self._check_parts()
        samples = check_table("signal", signal, 1)[:, 0]
        predictions = np.empty(len(samples))
        pieces = split_rows(len(samples), SAMPLES_PER_PIECE)
        for k in self._range_with_progress(len(pieces), "piece"):
            rows = pieces[k]
            levels = self._levels(samples[rows])
            levels_before = levels[:-1]
            predictions[rows] = levels_before + self._adapt_to_centred(samples[rows] - levels_before)
            if self.centres and self.level is None:
                predictions[0] = 0.0  # The first level is the first sample, which was not known beforehand.
            self.level = float(levels[-1])
        return predictions

    def predict(self, signal: Any) -> Array:
        """Return what `adapt` would return, but let a copy do the learning. This model stays as it is."""
        return deepcopy(self).adapt(signal)

    def _levels(self, samples: Array) -> Array:
        """Return the signal's recent mean before each sample, and after the last."""
        if not self.centres:
            return np.zeros(len(samples) + 1)
        if self.level is None:
            return _moving_average(samples, samples[0])
        return _moving_average(samples, check_number("level", self.level))

    def _adapt_to_centred(self, samples: Array) -> Array:
        """Run both stages on samples from which the level has been subtracted, and return the predictions."""
        signal = np.concatenate([self.past, samples])
        loudness = _moving_average(np.abs(samples), self.loudness[0])

        # Each row of the windows holds one sample and then those before it, nearest first.
        windows = sliding_window_view(signal, len(self.past) + 1)[:, ::-1]

        # A row's scale depends only on the past. After total silence it is 0, and the scaled row is 0 too.
        largest_past_sample = np.abs(windows[:, 1:]).max(axis=1)
        scale = np.maximum(HEADROOM * loudness[:-1], largest_past_sample)
        divisor = np.where(scale > 0, scale, np.inf)
        scaled_windows = (windows / divisor[:, None]).clip(-1, 1)

        module_outputs = self._train_modules(scaled_windows)
        self.past = signal[-len(self.past) :]
        self.loudness = loudness[-1:]
        scaled_predictions, _ = self.filter.adapt(module_outputs[:, 0], scaled_windows[:, 0])
        return scaled_predictions * scale

    def _train_modules(self, windows: Array) -> Array:
        """Run RTRL over the windows, and return the modules' outputs from before each update."""
        layer = self.network.layers[0]
        x = np.ascontiguousarray(windows[:, 1:])
        # Module m predicts the sample of m steps ago. Its output is weighted, so its target must be too.
        d = np.ascontiguousarray(windows[:, : layer.modules] * layer.emphasis)
        one_sequence = Data(x, d, np.array([len(x)]), self.state[None])
        task = Task(self.network, one_sequence, state=self.running)
        learner = RealTimeDescent(WeightUpdater(task, self.rule))
        y = learner.resume(self.state, task.keep("sensitivities", learner.recent))
        if not np.isfinite(y).all():
            raise DivergenceError("The modules' weights grew without bound. Start anew with a lower rate.")
        return y

    def _check_parts(self) -> None:
        """Refuse parts whose sizes do not fit together, since the compiled loop trusts them."""
        network = self.network
        if [type(place.layer) for place in network.wiring.places] != [Pipelined]:
            raise PartError("network must stay one layers.Pipelined. Make a new predictor.")
        sizes = {"past": network.inputs, "state": network.state_size, "loudness": 1}
        for name, size in sizes.items():
            values = check_array(name, getattr(self, name))
            if values.shape != (size,):
                raise PartError(f"{name} has shape {values.shape}, not ({size},). Make a new predictor.")
            setattr(self, name, values)
        if network.inputs < network.outputs:
            raise PartError("network has fewer inputs than modules. Make a new predictor.")
        check_weights(network)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the predictor. A file without `centres` holds one that takes the level to be zero."""
        defaults: dict[str, Any] = {"centres": False, "level": None}
        if "modules" not in saved:  # The file holds only the parts, from which the settings follow.
            layer = saved["network"].layers[0]
            defaults["modules"] = layer.modules
            defaults["hidden"] = layer.size
            defaults["y_lags"] = layer.inputs - layer.modules + 1
            defaults["taps"] = saved["filter"].taps
            defaults["forgetting"] = layer.forgetting
        return super().from_saved(defaults | saved)


def _moving_average(values: Array, start: float) -> Array:
    """Return `start`, followed by the exponential moving average m after each of the values v.

    m ← (1 − a)·m + a·v, where a is `AVERAGING_RATE`.
    """
    retention = 1 - AVERAGING_RATE
    averages, _ = lfilter([AVERAGING_RATE], [1, -retention], values, zi=[retention * start])
    return np.concatenate([[start], averages])
