"""A tapped delay line and a neuron that never stops learning."""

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

DEFAULT_RULE = NormalisedLMS()
LARGEST_GAIN = EXPLOSION**0.5
"""An output this many times the largest signal so far has diverged. `train` limits its square likewise."""


class AdaptiveFilter(Online):
    """A filter whose weights follow a stream, sample by sample (Widrow and Stearns, 1985).

        y(t) = w₀·x(t) + w₁·x(t − 1) + …      e(t) = d(t) − y(t)

    x is the input, y is the output, d is the desired signal, and e is the error. The weights start at zero,
    and so does the signal's past. Feeding a stream in pieces gives the same numbers as feeding it whole.

    - `taps=16` means lags 0 to 15, and `delay` moves them all back.
    - `rule` is any local rule. The default, `NormalisedLMS`, is stable whatever the signal's size, and
      through silences. `random_state` seeds the noise of a rule that uses any.
    - `inputs` and `outputs` are the numbers of columns of x and of d.
    - Each output comes from one `neuron`, which has a bias if `bias` is set.

    Weights that were learned while the input was silent are fitted to noise. So with the default rule, they
    start from zero again if the input grows far louder than ever and the filter has cancelled nothing.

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

    onsets: Onsets | None
    structural_settings = ("taps", "delay", "inputs", "outputs", "neuron", "bias", "random_state")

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
        self.taps = taps
        self.rule = rule
        self.delay = delay
        self.inputs = inputs
        self.outputs = outputs
        self.neuron = neuron
        self.bias = bias
        self.random_state = random_state

        first_lag = check_integer("delay", delay, 0)
        lags = range(first_lag, first_lag + check_integer("taps", taps))
        self.line = DelayLine(lags)
        self.past = np.zeros((lags[-1], check_integer("inputs", inputs)))
        """The latest samples of the input, as far back as the delay line reaches."""
        self.network = Network(inputs * taps, [Dense(outputs, neuron, bias=bias, start="zeros")])
        """The neurons behind the delay line."""
        self.rng = check_random_state(random_state)
        self.peak = 1.0
        """The largest size of x or d so far, and at least 1."""
        self.state: dict[str, Any] = {}
        """The rule's running state."""

    @property
    def rule(self) -> Any:
        """The rule in use. Another can be assigned, and None stands for the default."""
        return DEFAULT_RULE if self.rule_setting is None else self.rule_setting

    @rule.setter
    def rule(self, rule: LocalRule | None) -> None:
        if not isinstance(rule, LocalRule | None):
            raise PartError(f"rule must be a local rule with its settings, as rules.LMS(0.01), not {rule!r}.")
        self.rule_setting = rule
        if rule is not None:
            self.onsets = None  # Only the default filter watches for onsets.
        elif getattr(self, "onsets", None) is None:
            self.onsets = Onsets()

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings by name. `rule` is as it was given, so it is None for the default."""
        return super().get_params(deep) | {"rule": self.rule_setting}

    @property
    def weights(self) -> Array:
        """The weights have a row for each output. It holds the lags, nearest first, each with all inputs."""
        return self.network.layers[0].weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self.network.layers[0].weights = values

    def __call__(self, x: ArrayLike) -> Array:
        """Filter a whole signal with the weights as they are, starting from silence. Nothing changes."""
        self._check_parts()
        whole_filter = Network(self.past.shape[1], [self.line, self.network])
        y = whole_filter(check_table("x", x, whole_filter.inputs))
        return _flatten_one_column(y)

    def adapt(self, x: ArrayLike, d: ArrayLike | None = None) -> tuple[Array, Array]:
        """Learn from the next piece of the stream. Return the outputs y and the errors d − y.

        Each output is from before the update that its sample caused. A rule without a teacher needs no `d`,
        and its errors are then −y. If the rule diverges, the filter is left as it was before this piece.
        """
        self._check_parts()
        x, d = self._check_signals(x, d)
        learner = self._cached_loop(self._build_learner, self.rule, self.network, self.rng, id(self.state))
        learned_arrays = [self.network.parameters, *self.state.values()]
        backups = [array.copy() for array in learned_arrays]
        try:
            y = self._learn(learner, x, d)
        except BaseException:
            for array, backup in zip(learned_arrays, backups, strict=True):
                array[...] = backup
            raise
        return _flatten_one_column(y), _flatten_one_column(d - y)

    def _learn(self, learner: SampleLearner, x: Array, d: Array) -> Array:
        """Slide the rule along the piece, in runs that end at each onset, and return the outputs."""
        signal = np.concatenate([self.past, x])
        y = np.empty(d.shape)
        peak = max(self.peak, _largest_size(signal), _largest_size(d))
        taps = len(self.line.lags)
        onsets = self.onsets
        start = 0
        while start < len(x):
            stop = min(start + learner.rows_per_call, len(x))
            if onsets is not None:
                onsets = self._restart_at_onset(onsets, x[start])
                stop = start + onsets.rows_before_next(x[start:stop])
            run = slice(start, stop)
            learner.slide(signal[start : stop + taps - 1], d[run], y[run])
            is_bounded = _largest_size(y[run]) / peak < LARGEST_GAIN
            if not (is_bounded and np.isfinite(self.network.parameters).all()):
                raise self._divergence_error(signal, d, run)
            if onsets is not None:
                onsets = onsets.including(d[run], y[run])
            start = stop
        self.past = signal[len(x) :].copy()
        self.peak = peak
        self.onsets = onsets
        return y

    def _restart_at_onset(self, onsets: Onsets, sample: Array) -> Onsets:
        """If this sample is an onset, drop weights that have been of no use, and begin a new count."""
        if not onsets.is_onset(sample):
            return onsets
        if onsets.has_cancelled_nothing():
            self.weights = 0
        return Onsets(level=_largest_size(sample))

    def _build_learner(self) -> SampleLearner:
        """Bind the rule to the network. It has no rows of its own, since `slide` is given the signal."""
        no_rows = Data.plain(np.empty((0, self.network.inputs)), np.empty((0, self.network.outputs)))
        return SampleLearner(self.rule, Task(self.network, no_rows, rng=self.rng, state=self.state))

    def _check_signals(self, x: ArrayLike, d: ArrayLike | None) -> tuple[Array, Array]:
        """Return x and d as tables of equal length. Without a teacher, d is zero."""
        if d is None and self.rule.supervised:
            raise InputError(f"{type(self.rule).__name__} needs the desired signal. Pass d after x.")
        x = check_table("x", x, self.past.shape[1])
        if d is None:
            return x, np.zeros((len(x), self.network.outputs))
        d = check_table("d", d, self.network.outputs)
        if len(x) != len(d):
            raise InputError(f"x has {len(x)} samples, but d has {len(d)}. Give one of d for each of x.")
        return x, d

    def _check_parts(self) -> None:
        """Refuse parts whose sizes do not fit together, since the compiled loop trusts them."""
        lags = self.line.lags
        has_consecutive_lags = 0 < len(lags) == lags[-1] - lags[0] + 1
        has_one_layer = len(self.network.wiring.places) == 1
        parts_fit = (
            has_consecutive_lags
            and has_one_layer
            and np.ndim(self.past) == 2
            and len(self.past) == lags[-1]
            and self.network.inputs == len(lags) * np.shape(self.past)[1]
        )
        if not parts_fit:
            raise PartError("The filter's line, past and network no longer fit together. Make a new filter.")
        check_weights(self.network)

    def _divergence_error(self, signal: Array, d: Array, run: slice) -> DivergenceError:
        """Return the error for a run that diverged, with the rule's advice for the inputs of that run."""
        depth = len(self.past)
        x = self.line.taps(signal[run.start : run.stop + depth])[depth:]
        advice = self.rule.advice(Task(self.network, Data.plain(x, d[run])))
        return DivergenceError(f"{type(self.rule).__name__} diverged within {run.stop} samples: {advice}")

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the filter. One whose file has no `onsets` watches for none."""
        fields = saved.get("onsets")  # A file keeps them as a plain tuple.
        saved = saved | {"onsets": None if fields is None else Onsets(*fields)}
        if "taps" not in saved:
            saved = _with_settings_from_parts(saved)
        return super().from_saved(saved)


def _with_settings_from_parts(saved: dict[str, Any]) -> dict[str, Any]:
    """Complete the contents of a file that holds a filter's parts, but not its settings."""
    parts = dict(saved)
    rule = parts.pop("rule")
    is_default = rule == DEFAULT_RULE and parts["onsets"] is not None
    lags = parts["line"].lags
    layer = parts["network"].layers[0]
    return parts | {
        "taps": len(lags),
        "rule_setting": None if is_default else rule,
        "delay": lags[0],
        "inputs": parts["past"].shape[1],
        "outputs": parts["network"].outputs,
        "neuron": layer.neuron,
        "bias": len(layer.bias) > 0,
    }


def _largest_size(signal: Array) -> float:
    return float(np.abs(signal).max(initial=0))


def _flatten_one_column(signal: Array) -> Array:
    return signal[:, 0] if signal.shape[1] == 1 else signal
