"""A tapped delay line and a neuron that never stops learning."""

import operator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.loops.sample_by_sample import SampleLearner
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Task
from neurolab_ro.core.stopping import EXPLOSION
from neurolab_ro.layers.delays import DelayLine
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.checks import check_weights
from neurolab_ro.models.online import Online
from neurolab_ro.models.onsets import Onsets
from neurolab_ro.neurons import linear
from neurolab_ro.rules.adaline import NormalisedLMS
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state, check_table


class AdaptiveFilter(Online):
    """A filter whose weights follow a stream, sample by sample (Widrow and Stearns, 1985).

        y(t) = w₀·x(t) + w₁·x(t − 1) + …      e(t) = d(t) − y(t)

    `taps=16` means lags 0 to 15, and `delay` moves them all back. `rule` is any local rule; the default,
    `NormalisedLMS`, is stable whatever the signal's size, and through silences. The weights start at zero,
    and so does the signal's past. Feeding a stream in pieces gives the same numbers as feeding it whole.

    Weights that were learned before the input ever spoke are fitted to noise. So with the default rule, when
    the input grows far louder than ever and the filter has cancelled nothing, they start from zero again.

    The LMS rules need an input that varies about zero. Of 1000 ± 1 they learn only the level, so subtract the
    levels from x and d, and pass `bias=True`.

    >>> from neurolab_ro import rules
    >>> echo = AdaptiveFilter(2, rules.LMS(rate=0.5))
    >>> echo.adapt([1, 0], [2, 4])
    (array([0., 0.]), array([2., 4.]))
    >>> echo.adapt([1, 0], [2, 4])
    (array([1., 2.]), array([1., 2.]))
    >>> echo.weights
    array([[1.5, 3. ]])
    """

    def __init__(
        self,
        taps: int = 16,
        rule: LocalRule | None = None,
        *,
        delay: int = 0,
        inputs: int = 1,
        outputs: int = 1,
        neuron: Neuron = linear,
        bias: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.rule = NormalisedLMS() if rule is None else rule
        if not isinstance(self.rule, LocalRule):
            raise PartError(f"rule must be a local rule with its settings, as rules.LMS(0.01), not {rule!r}.")
        self.line = DelayLine(range(check_integer("delay", delay, 0), delay + check_integer("taps", taps)))
        self.past = np.zeros((self.line.lags[-1], check_integer("inputs", inputs)))
        layer = Dense(outputs, neuron, bias=bias, start="zeros")
        self.network = Network(inputs * len(self.line.lags), [layer])
        """The neurons behind the delay line."""
        self.rng = check_random_state(random_state)
        self.peak = 1.0
        self.onsets = Onsets() if rule is None else None
        self.state: dict[str, Any] = {}

    @property
    def weights(self) -> Array:
        """A row for each output; along it the lags, nearest first, each with all the inputs."""
        return self.network.layers[0].weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self.network.layers[0].weights = values

    def __call__(self, x: ArrayLike) -> Array:
        """Filter a whole signal with the weights as they are, from silence. Nothing changes."""
        self._check_parts()
        whole_filter = Network(self.past.shape[1], [self.line, self.network.layers[0].description])
        whole_filter.parameters = self.network.parameters
        return _shaped(whole_filter(check_table("x", x, whole_filter.inputs)))

    def adapt(self, x: ArrayLike, d: ArrayLike | None = None) -> tuple[Array, Array]:
        """Take the next piece of the stream. Returns the outputs y and errors d − y, from before each update.

        A rule without a teacher needs no `d`, and its errors are then −y. If the rule diverges, the filter is
        left as it was before this piece.
        """
        self._check_parts()
        if d is None and self.rule.supervised:
            raise InputError(f"{type(self.rule).__name__} needs the desired signal. Pass d after x.")
        x, outputs = check_table("x", x, self.past.shape[1]), self.network.outputs
        d = np.zeros((len(x), outputs)) if d is None else check_table("d", d, outputs)
        if len(x) != len(d):
            raise InputError(f"x has {len(x)} samples, but d has {len(d)}. Give one of d for each of x.")
        signal, y, learner = np.concatenate([self.past, x]), np.empty(d.shape), self._learner()
        peak = max(self.peak, _largest(signal), _largest(d))
        changing = [self.network.parameters, *self.state.values()]
        before = [array.copy() for array in changing]
        onsets = self.onsets
        try:
            done = 0
            while done < len(x):
                run = slice(done, min(done + learner.rows_per_call, len(x)))
                if onsets is not None:
                    onsets = self._at_onset(onsets, x[done])
                    run = slice(done, done + onsets.rows_before_next(x[run]))
                learner.slide(signal[run.start : run.stop + len(self.line.lags) - 1], d[run], y[run])
                if not (_largest(y[run]) / peak < EXPLOSION**0.5 and np.isfinite(changing[0]).all()):
                    raise self._diverged(signal, d, run)
                if onsets is not None:
                    onsets = onsets.including(d[run], y[run])
                done = run.stop
        except BaseException:
            for array, values in zip(changing, before, strict=True):
                array[...] = values
            raise
        self.past = signal[len(x) :].copy()
        self.peak = peak
        self.onsets = onsets
        return _shaped(y), _shaped(d - y)

    def _at_onset(self, onsets: Onsets, sample: Array) -> Onsets:
        """If this sample is an onset, drop weights that have been of no use, and begin a new count."""
        if not onsets.is_onset(sample):
            return onsets
        if onsets.has_cancelled_nothing():
            self.weights = 0
        return Onsets(level=_largest(sample))

    def _check_parts(self) -> None:
        """The compiled loop trusts these sizes, and a user or a file may have changed any of the parts."""
        lags = self.line.lags
        fits = (
            len(self.network.wiring.places) == 1
            and np.ndim(self.past) == 2
            and 0 < len(lags) == lags[-1] - lags[0] + 1
            and len(self.past) == lags[-1]
            and self.network.inputs == len(lags) * np.shape(self.past)[1]
        )
        if not fits:
            raise PartError("The filter's line, past and network no longer fit together. Make a new filter.")
        check_weights(self.network)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file keeps `onsets` as a plain tuple. A filter whose file has none watches for none."""
        fields = saved.get("onsets")
        return super().from_saved(saved | {"onsets": None if fields is None else Onsets(*fields)})

    def _learner(self) -> SampleLearner:
        """The compiled loop, which is kept between pieces while the filter's parts stay the same."""
        parts = (self.rule, self.network, self.rng, self.state)
        if not hasattr(self, "_parts") or not all(map(operator.is_, parts, self._parts)):
            data = Data.plain(np.empty((0, self.network.inputs)), np.empty((0, self.network.outputs)))
            self._bound = SampleLearner(self.rule, Task(self.network, data, rng=self.rng, state=self.state))
            self._parts: tuple[Any, ...] = parts
        return self._bound

    def _diverged(self, signal: Array, d: Array, run: slice) -> DivergenceError:
        depth = len(self.past)
        x = self.line.taps(signal[run.start : run.stop + depth])[depth:]
        advice = self.rule.advice(Task(self.network, Data.plain(x, d[run])))
        return DivergenceError(f"{type(self.rule).__name__} diverged within {run.stop} samples: {advice}")


def _largest(signal: Array) -> float:
    return float(np.abs(signal).max(initial=0))


def _shaped(signal: Array) -> Array:
    return signal[:, 0] if signal.shape[1] == 1 else signal
