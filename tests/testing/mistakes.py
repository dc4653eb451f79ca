"""The mistakes that students make, one for each law. `test_checks.py` runs this without the compiler."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import losses, neurons, testing
from neurolab_ro.engine.equations.symbol import without_gradient
from tests.student import Leaky

ticks = count()


@nl.local_rule
def hebb(x, y, rate=0.5):
    return rate * y * x


@nl.local_rule
def uphill(x, e, rate=0.01):
    return -rate * e * x


@nl.local_rule
def divides(x, y):
    return y / x


@nl.local_rule
def ignores_the_output(x, d):
    return 0.1 * d * x


@nl.local_rule
def unseeded(x):
    return x * next(ticks)


@nl.layer_rule
def rebinds(w, x):
    w = w + x


@nl.layer_rule
def spoils(w, x):
    x -= w[0]
    w += 0.1 * x


@nl.layer_rule
def overruns(w, x):
    w[0, 0] += x[1]


class Forgetful(nl.Rule):
    def epochs(self, task):
        for epoch in count(1):
            yield {"loss": 1.0}
            task.network.parameters += 1 / epoch


def never_grows(trial):
    return np.abs(trial.after().weights).max() <= np.abs(trial.weights).max()


@pytest.mark.parametrize(
    ("rule", "laws", "message"),
    [
        (divides(), [], '(?s)"stays finite".*diverged'),
        (overruns(), [], "IndexError"),
        (spoils(), [], "Training changed x"),
        (unseeded(), [], '"repeats"'),
        (Forgetful(), [], '"resumes"'),
        (rebinds(), [], "changed no weight"),
        (uphill(), [testing.reduces_error], '"reduces error"'),
        (hebb(), [partial(testing.keeps_weights_bounded, samples=100)], '"keeps weights bounded"'),
        (ignores_the_output(), [testing.rests_when_right], '"rests when right"'),
        (hebb(), [never_grows], r'(?s)"never grows".*parameters \[0.1\], and sees x = \[\[0.1\]\]'),
    ],
)
def test_a_wrong_rule_fails(rule, laws, message):
    with pytest.raises(testing.CheckFailed, match=message):
        testing.check_rule(rule, laws)


@pytest.mark.parametrize(
    ("function", "derivative", "message"),
    [
        (
            lambda v: np.tanh(v),
            lambda v, y: 1 - y,
            r"v = 0.1.\nThe derivative gives 0.900332, but .* 0.990066",
        ),
        (lambda v: max(v, 0.0), lambda v, y: 1.0, "v = -0.1"),
        (lambda v: np.log(1 + np.exp(v)), None, "v = 709.8.\nThe output is inf"),
        (lambda v: abs(v), lambda v, y: v / y, "v = 0.\nThe derivative is nan"),
        (lambda v: np.sin(v), None, '"never decreases"'),
    ],
)
def test_a_wrong_neuron_fails(function, derivative, message):
    with pytest.raises(testing.CheckFailed, match=message):
        testing.check_neuron(nl.neuron(derivative=derivative)(function), [testing.never_decreases])


@dataclass(frozen=True)
class Gain(nl.Layer):
    """y = gain·x, with one mistake or none."""

    mistake: str = ""

    def layout(self, inputs):
        return nl.Layout(inputs, {"gain": (inputs,)})

    @staticmethod
    def forward(mistake, gain, x, y):
        y[:] = gain * x + (y if mistake == "accumulates" else 0)
        x *= 2 if mistake == "spoils" else 1

    @staticmethod
    def backward(mistake, gain, x, d_y, d_gain, d_x, needs_d_x):
        if mistake == "sets":
            d_gain[:] = 0
        if needs_d_x or mistake != "skips":
            d_gain += d_y * (gain if mistake == "gain" else x)
        d_x += d_y * (1 if mistake == "input" else gain)

    def forward_block(self, gain, x, y):
        y[:] = gain[:, None] * (x[:, :1] if self.mistake == "first column" else x)

    def backward_block(self, gain, x, d_y, d_gain, d_x):
        summed = (np.mean if self.mistake == "mean" else np.sum)(d_y * x, axis=1)
        each = summed[:, None] if self.mistake == "no samples" else d_y * x
        d_gain[...] = summed if d_gain.ndim == 1 else each
        d_x[...] = d_y * gain[:, None] + (0 if self.mistake == "block sets" else d_x)


class Amnesic(Leaky):
    @staticmethod
    def backward(weights, keep, state, x, y, d_y, d_weights, d_keep, d_state, d_x):
        Leaky.backward(weights, keep, state, x, y, d_y, d_weights, d_keep, d_state.copy(), d_x)


def test_right_layers_pass_every_law_even_on_corners():
    assert len(testing.check_layer(Gain())) == 6
    assert len(testing.check_layer(Leaky(2))) == 4
    assert len(testing.check_layer(nl.layers.Dense(2, neurons.relu, mask=[[1, 0], [1, 1]]))) == 9


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (Gain("accumulates"), '"fills its output"'),
        (Gain("spoils"), r"forward changes x\[0\] to 0.2, from 0.1"),
        (Gain("gain"), r"backward gives d_gain\[0\]"),
        (Gain("input"), r"backward gives d_x\[0\] = 1, but finite differences give 0"),
        (Gain("sets"), r"Write \+="),
        (Gain("skips"), "When needs_d_x is false"),
        (Gain("first column"), '"batches forward"'),
        (Gain("mean"), "Set it to the sum"),
        (Gain("no samples"), "sample by sample"),
        (Gain("block sets"), "Add to d_x"),
        (Amnesic(1), r"backward gives d_state\[0, 0\] = 0,"),
    ],
    ids=repr,
)
def test_a_wrong_layer_fails(layer, message):
    with pytest.raises(testing.CheckFailed, match=message):
        testing.check_layer(layer)


@dataclass(frozen=True)
class GainWithEquations(Gain):
    """The equations are those of `Gain`, with one mistake or none."""

    slip: str = ""
    forward = staticmethod(Gain.forward)  # Equations that are newer than these two would replace them.
    backward = staticmethod(Gain.backward)

    def equations(self, x, gain):
        if self.slip == "sorts":
            return gain * np.sort(x)
        if self.slip == "detaches":
            return gain * without_gradient(x)
        return gain * x + (self.slip == "shifts")


@nl.layer
def asks_for_the_type(x):
    return x if isinstance(x, np.ndarray) else 2 * x


@nl.layer(W=(30, "inputs"))
def detaches_one_weight(x, W):
    return W @ x + without_gradient(W[17, 0])


class OneRowShort(nl.layers.Embedding):
    def shapes(self, input_shape):
        return {"weights": (self.vocabulary - 1, self.size)}


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (GainWithEquations(slip="shifts"), r"forward gives y = \[0\], but the equations give \[1\]"),
        (GainWithEquations(slip="detaches"), r"backward gives d_x\[0\] = .*, but the equations give 0"),
        (asks_for_the_type(), '"computes what numpy does"'),
        (detaches_one_weight(), r"d_W\[17, 0\]"),
        (nl.layer(lambda x: np.log(x))(), "not finite"),
        (OneRowShort(5, 1), r"x = \[4\]"),
    ],
    ids=repr,
)
def test_wrong_equations_fail(layer, message):
    with pytest.raises(testing.CheckFailed, match=message):
        testing.check_layer(layer)


def test_right_equations_pass_in_any_shape():
    assert "equations match backward" in testing.check_layer(GainWithEquations(), examples=5)
    assert len(testing.check_layer(nl.layer(lambda x: x.max(axis=1))(), (2, 60), examples=3)) == 3
    assert len(testing.check_layer(nl.layers.TokenDense(1, neurons.step), examples=3)) == 2


@pytest.mark.parametrize("layer", [GainWithEquations(slip="sorts"), nl.layer(lambda x: np.sort(x))()])
def test_equations_that_cannot_be_read_are_reported_as_such(layer):
    with pytest.raises(nl.NeurolabError, match=r"^The equations of .* np\.sort"):
        testing.check_layer(layer)


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (nl.loss(lambda y, d: -d * np.log(y)), "The loss is nan"),
        (nl.loss(lambda y, d: np.abs(y - d) ** 0.3), "The gradient is .*nan"),
        (nl.loss(lambda y, d: (y - d) * without_gradient(y - d)), "The equations give d_y"),
        (replace(losses.squared, derivative=lambda y, d: d - y), "The derivative gives d_y"),
        (nl.loss(lambda y, d: (y + d) ** 2), '"is smallest at the target"'),
        (nl.loss(lambda y, d: (y - d) ** 2 - 1), '"is never negative"'),
    ],
)
def test_a_wrong_loss_fails(loss, message):
    with pytest.raises(testing.CheckFailed, match=message):
        testing.check_loss(loss, [testing.is_smallest_at_the_target, testing.is_never_negative])


def test_a_loss_of_probabilities_is_given_some():
    mine = nl.loss(lambda y, d: -d * np.log(y))
    testing.check_loss(mine, [testing.is_never_negative], kind="probabilities", examples=10)
    testing.check_loss(mine, kind="classes", outputs=4, examples=10)


@nl.gradient_rule(state=["previous"])
def heavy_ball(g, previous, rate=0.01):
    change = 0.5 * previous - rate * g
    return change, change


def test_a_decorated_gradient_rule_is_checked_with_any_loss():
    log_cosh = nl.loss(lambda y, d: np.log(np.cosh(y - d)))
    testing.check_rule(heavy_ball(loss=log_cosh), [testing.reduces_error], examples=3)
    with pytest.raises(testing.CheckFailed, match='"reduces error"'):
        testing.check_rule(nl.gradient_rule(lambda g: 0.001 * g)(), [testing.reduces_error], examples=10)
    with pytest.raises(testing.CheckFailed, match="must return the change"):
        testing.check_rule(nl.gradient_rule(lambda g: 0 * g)(), examples=3)
