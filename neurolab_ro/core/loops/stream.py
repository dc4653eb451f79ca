"""Learning from a stream, in which a sample exists only once the learner has answered the one before it.

An agent cannot hand a table of samples to `sample_loop`, since what it sees next depends on what it does.
So it has a table of one row. It writes each sample into that row, and runs the same loop over it.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.loops.sample_by_sample import SampleLearner
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Task
from neurolab_ro.engine.responses import LayerSignals
from neurolab_ro.engine.rule_binding import RuleArguments
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Function, Indices


class Sample(NamedTuple):
    """The one sample of a stream. Fill in `x` and `d`, and read the results from `layer`."""

    x: Array
    d: Array
    layer: LayerSignals
    # The other fields are what `sample_loop` takes. `network` holds x, and `targets` holds d.
    rows: Indices
    targets: Array
    network: Any
    arguments: RuleArguments


class SampleFunctions(NamedTuple):
    """Two functions of a `Sample`, which compiled code can call."""

    respond: Function
    """Runs x forward, which fills the layer's y."""
    learn: Function
    """Does the same, and then lets the rule change the weights."""


@cache
def _sample_functions(loop: Function) -> SampleFunctions:
    def respond(sample: Sample) -> None:
        loop(sample.rows, sample.targets, sample.network, sample.layer, sample.arguments, False)

    def learn(sample: Sample) -> None:
        loop(sample.rows, sample.targets, sample.network, sample.layer, sample.arguments, True)

    return SampleFunctions(respond, learn)


class Stream:
    """A local rule that trains a network of one layer, a sample at a time.

    `state` keeps the rule's running state, and `rng` gives its noise.

    >>> from neurolab_ro import layers, rules
    >>> from neurolab_ro.engine.compilation import kernel
    >>> unit = Network(2, [layers.Dense(1, bias=False, start="zeros")])
    >>> stream = Stream(unit, rules.LMS(rate=0.5), np.random.default_rng(0), state={})
    >>> stream.sample.x[:] = [1, 2]
    >>> stream.sample.d[:] = 4
    >>> kernel(stream.functions.learn)(stream.sample)
    >>> unit.parameters
    array([2., 4.])
    """

    def __init__(
        self, network: Network, rule: LocalRule, rng: np.random.Generator, state: dict[str, Any]
    ) -> None:
        if len(network.wiring.places) != 1:
            raise PartError(f"A stream trains a network of one layer, not {network}.")
        data = Data.plain(np.zeros((1, network.inputs)), np.zeros((1, network.outputs)))
        learner = SampleLearner(rule, Task(network, data, rng=rng, state=state))
        self.network = network
        self.rng = rng
        self.state = state
        self.scheduler = learner.scheduler
        self.needs_noise = learner.binding.needs_noise
        self.needs_refresh = self.needs_noise or self.scheduler.constant_table is None
        """Whether `refresh` must be called before each sample is learned."""
        self.functions = _sample_functions(learner.plain_loop)

        settings = np.array(self.scheduler.take(0))  # This reads the settings, and lets no sample pass.
        noise = np.zeros((1, network.outputs))
        self.sample = Sample(
            x=data.x[0],
            d=data.d[0],
            layer=learner.binding.signals,
            rows=data.order(),
            targets=learner.targets,
            network=learner.binding.network,
            arguments=RuleArguments(settings, noise, learner.others),
        )

    def setting(self, name: str) -> Array:
        """Return an array of one number, through which a real setting can be changed for the next sample."""
        column = list(self.scheduler.settings).index(name)
        return self.sample.arguments.table[0, column : column + 1]

    def refresh(self) -> None:
        """Move the rule's schedules on by one sample, and draw its noise afresh."""
        arguments = self.sample.arguments
        arguments.table[:] = self.scheduler.take(1)
        if self.needs_noise:
            self.rng.random(out=arguments.noise)
