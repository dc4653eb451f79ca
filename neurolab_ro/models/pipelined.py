"""The pipelined recurrent network as a predictor of a signal that keeps changing, such as speech."""

from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from neurolab_ro.core.loops.gradient_descent import WeightUpdater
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
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_array, check_integer, check_number, check_table

RECENT_RATE = 0.01
"""The level and the loudness are means over about a hundred samples."""
HEADROOM = 4.0
PIECE = 8192


def _recent_means(values: Array, start: float) -> Array:
    """An exponential moving average: `start`, and then its value after each of the values."""
    kept = 1 - RECENT_RATE
    return np.r_[start, lfilter([RECENT_RATE], [1, -kept], values, zi=[kept * start])[0]]


class PipelinedPredictor(Online):
    """Predicts each sample before it sees it, and never stops learning (Haykin and Li, 1995).

    `layers.Pipelined`, whose modules each see `order` samples, learns by RTRL at `rate`. An LMS filter with
    `taps` then predicts the sample from the first module's latest outputs. The network sees the signal
    less its recent level and divided by its recent loudness, so any offset and scale will do. Feeding a
    signal in pieces is the same as feeding it whole.

    >>> wave = np.sin(np.arange(3000) / 3)
    >>> bool(np.abs(PipelinedPredictor().predict(wave) - wave)[-100:].max() < 0.1)
    True
    """

    def __init__(
        self,
        modules: int = 5,
        size: int = 2,
        order: int = 4,
        taps: int = 12,
        *,
        forgetting: float = 0.9,
        rate: float = 0.1,
        filter_rate: float = 0.1,
        random_state: Seed = 0,
    ) -> None:
        layer = Pipelined(modules, size, forgetting)
        self.network = Network(
            check_integer("order", order) + check_integer("modules", modules) - 1,
            [layer],
            random_state=random_state,
        )
        self.rule, self.filter = (
            RTRL(rate, clip=0.3, weight_decay=1e-4),
            AdaptiveFilter(taps, NormalisedLMS(filter_rate, epsilon=0.01)),
        )
        self.past, self.loudness = np.zeros(self.network.inputs), np.zeros(1)
        self.state = np.zeros(len(self.network.wiring.sources))
        self.running: dict[str, Any] = {}
        self.centres = True
        self.level: float | None = None

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file without `centres` holds a predictor that takes the signal's level to be zero."""
        return super().from_saved({"centres": False, "level": None} | saved)

    def predict(self, signal: Any) -> Array:
        """For each sample, what was expected from those before it."""
        self._check_parts()
        samples = check_table("signal", signal, 1)[:, 0]
        expected, runs = np.empty(len(samples)), split_rows(len(samples), PIECE)
        for k in self._counted(len(runs), "piece"):
            piece = samples[runs[k]]
            levels = self._levels(piece)
            expected[runs[k]] = levels[:-1] + self._piece(piece - levels[:-1])
            if self.centres and self.level is None:
                expected[0] = 0.0  # the first level is the first sample itself, which was not known before
            self.level = float(levels[-1])
        return expected

    def _levels(self, samples: Array) -> Array:
        """The signal's recent mean before each sample, and after the last."""
        if not self.centres:
            return np.zeros(len(samples) + 1)
        return _recent_means(samples, samples[0] if self.level is None else check_number("level", self.level))

    def _check_parts(self) -> None:
        """The compiled loop trusts these sizes, and a user or a file may have changed any of the parts."""
        wiring = self.network.wiring
        if [type(place.layer) for place in wiring.places] != [Pipelined]:
            raise PartError("network must stay one layers.Pipelined. Make a new predictor.")
        for name, size in ("past", wiring.inputs), ("state", len(wiring.sources)), ("loudness", 1):
            values = check_array(name, getattr(self, name))
            if values.shape != (size,):
                raise PartError(f"{name} has shape {values.shape}, not ({size},). Make a new predictor.")
            setattr(self, name, values)
        if wiring.inputs < wiring.outputs:
            raise PartError("network has fewer inputs than modules. Make a new predictor.")
        check_weights(self.network)

    def _piece(self, samples: Array) -> Array:
        known, layer = np.r_[self.past, samples], self.network.layers[0]
        loudness = _recent_means(np.abs(samples), self.loudness[0])
        windows = sliding_window_view(known, len(self.past) + 1)[:, ::-1]
        unit = np.maximum(HEADROOM * loudness[:-1], np.abs(windows[:, 1:]).max(axis=1))
        scaled = (windows / np.where(unit > 0, unit, np.inf)[:, None]).clip(-1, 1)
        x, d = (
            np.ascontiguousarray(scaled[:, 1:]),
            np.ascontiguousarray(scaled[:, : layer.modules] * layer.emphasis),
        )
        task = Task(self.network, Data(x, d, np.array([len(x)]), self.state[None]), state=self.running)
        learner = RealTimeDescent(WeightUpdater(task, self.rule))
        y = learner.resume(self.state, task.keep("sensitivities", learner.recent))
        if not np.isfinite(y).all():
            raise DivergenceError("The modules' weights grew without bound. Start anew with a lower rate.")
        self.past, self.loudness = known[-len(self.past) :], loudness[-1:]
        return self.filter.adapt(y[:, 0], scaled[:, 0])[0] * unit
