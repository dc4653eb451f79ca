"""The hidden layers of the named networks with memory, which forecasters and sequence models share.

Each function returns the layers that come before the output neurons. Its argument `hidden` is a number of
neurons, a layer, or a list of numbers and layers. A number stands for the network's usual layer, made of
`neuron`, and a layer is used as it is.

>>> from neurolab_ro import Network, neurons
>>> Network(1, [*jordan(3, neurons.tanh), Dense(1)])
Network(1, [Context(decay=0.5, units=None), Dense(3, tanh), Dense(1, linear)])
"""

from collections.abc import Callable

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.layers.delays import DelayLine
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.gated import GRU, LSTM
from neurolab_ro.layers.hidden import Hidden, HiddenLayer, hidden_layers
from neurolab_ro.layers.pipelined import Pipelined
from neurolab_ro.layers.recurrent import FIR, Context, Recurrent
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer


def time_delay(hidden: Hidden, neuron: Neuron, taps: int | None) -> list[HiddenLayer]:
    """Return the layers of a time-delay network, which is a perceptron that sees its last `taps` inputs.

    If `taps` is None, the inputs are already lagged values, and nothing delays them again.
    """
    layers = _layers(hidden, lambda size: Dense(size, neuron))
    if taps is None:
        return layers
    # A dense layer behind a delay line is one FIR layer. A layer of any other kind needs the line itself.
    first = _layers(hidden, lambda size: FIR(size, taps, neuron))[0]
    if isinstance(first, FIR):
        return [first, *layers[1:]]
    return [tapped_delay_line(taps), *layers]


def fir(hidden: Hidden, neuron: Neuron, taps: int, inputs_are_lags: bool = False) -> list[HiddenLayer]:
    """Return the layers of a network whose every synapse is a filter of `taps` weights (Wan, 1990).

    With `inputs_are_lags`, the first layer's plain weights on those lags are already its filters.
    """
    layers = _layers(hidden, lambda size: FIR(size, taps, neuron))
    if inputs_are_lags:
        layers[0] = _layers(hidden, lambda size: Dense(size, neuron, start="small_random"))[0]
    return layers


def jordan(
    hidden: Hidden,
    neuron: Neuron,
    context_units: int | None = None,
    decay: float = 0.5,
    start: str | None = None,
) -> list[HiddenLayer]:
    """Return the layers of Jordan's (1986) network, which sees a fading trace of its own outputs.

    The caller feeds those outputs back, as the last `context_units` inputs. Their trace fades by `decay` at
    each step. `start` chooses the first weights, as it does in `Dense`.
    """
    layers = _layers(hidden, lambda size: Dense(size, neuron, start=start))
    return [Context(decay, context_units), *layers]


def elman(hidden: Hidden, neuron: Neuron) -> list[HiddenLayer]:
    """Return the layers of Elman's (1990) network, in which each hidden layer sees its own last outputs."""
    return _layers(hidden, lambda size: Recurrent(size, neuron))


def lstm(hidden: Hidden) -> list[HiddenLayer]:
    """Return layers of long short-term memory. A number stands for a layer of so many cells."""
    return _layers(hidden, LSTM)


def gru(hidden: Hidden) -> list[HiddenLayer]:
    """Return layers of gated recurrent units. A number stands for a layer of so many units."""
    return _layers(hidden, GRU)


def pipelined(hidden: Hidden, neuron: Neuron, modules: int) -> list[HiddenLayer]:
    """Return the layers of Haykin and Li's (1995) network, which is one chain of `modules` equal modules."""
    layers = _layers(hidden, lambda size: Pipelined(modules, size, forgetting=1.0, neuron=neuron))
    chains = [layer for layer in layers if isinstance(layer, Pipelined)]
    if len(chains) > 1:
        raise InputError("A pipelined network has one layer of modules. Give only one number in hidden.")
    return layers


def tapped_delay_line(taps: int) -> DelayLine:
    """Return a delay line of the last `taps` values. A dense layer behind it has a filter in each synapse."""
    return DelayLine(range(check_integer("taps", taps)))


def _layers(hidden: Hidden, make_layer: Callable[[int], Layer]) -> list[HiddenLayer]:
    """Return the layers that `hidden` describes, of which there must be at least one."""
    layers = hidden_layers(hidden, make_layer)
    if not layers:
        raise InputError("hidden is empty. Give at least one layer, or its size.")
    return layers
