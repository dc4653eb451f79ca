"""A student's neuron, layer or rule in a plant model, and the loops that any plant network is put in."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import control, layers, neurons, rules
from neurolab_ro.control.controller_loop import Penalties, closed_loop, controller_function, steady_state
from neurolab_ro.series.scaling import Scaling
from tests.student import Leaky, sine


@dataclass(frozen=True)
class Softsign(nl.Layer):
    """y = v / (1 + |v|), where v = W·x."""

    size: int

    def layout(self, inputs):
        return nl.Layout(self.size, {"weights": (self.size, inputs)}, work={"v": self.size})

    @staticmethod
    def forward(weights, x, v, y):
        for j in range(len(y)):
            v[j] = 0.0
            for i in range(len(x)):
                v[j] += weights[j, i] * x[i]
            y[j] = v[j] / (1 + abs(v[j]))

    @staticmethod
    def backward(weights, x, v, d_y, d_weights, d_x):
        for j in range(len(v)):
            delta = d_y[j] / (1 + abs(v[j])) ** 2
            for i in range(len(x)):
                d_weights[j, i] += delta * x[i]
                d_x[i] += delta * weights[j, i]


@nl.local_rule
def delta(x, e, rate):
    return rate * e * x


def plant():
    return control.Plant(lambda state, u: [0.7 * state[0] + 0.3 * np.tanh(1.5 * u)], [0.0], limits=(-1, 1))


U = control.random_steps(500, (-1, 1), (1, 10))
Y = plant().respond(U)
OWN_PARTS = {
    "neuron": {"neuron": sine},
    "layer": {"hidden": Softsign(3)},
    "rule": {"rule": delta(rate=0.02)},
    "list": {"hidden": [3, layers.Dense(2, neurons.tanh)]},
}


@cache
def identified(part):
    return control.identify(u=U, y=Y, order=1, delay=1, **OWN_PARTS[part])


def final_error(controller):
    run = control.simulate(plant(), controller, np.repeat([-0.3, 0.5], 60))
    return np.abs(run.y[-10:] - 0.5).max()


def test_the_model_holds_the_part_that_was_given():
    assert identified("neuron").function.network.layers[0].neuron == sine
    assert Softsign(3) in [layer.description for layer in identified("layer").function.network.layers]
    assert identified("rule").narx.rule == delta(rate=0.02)


@pytest.mark.parametrize("part", OWN_PARTS)
def test_the_model_predicts_what_its_narx_does(part):
    model = identified(part)
    assert not model.is_linear
    assert_allclose(Y[1:] - model.one_step_errors(U, Y), model.narx.one_step(Y, U)[1:], atol=1e-9)


@pytest.mark.parametrize("part", OWN_PARTS)
def test_a_controller_on_the_model_tracks_and_is_saved(part, tmp_path):
    controller = control.Predictive(identified(part))
    assert final_error(controller) < 0.01
    controller.save(tmp_path / "controller.npz")
    loaded = nl.load(tmp_path / "controller.npz", parts=[sine, Softsign, delta])
    assert loaded.step(0.2, 0.5) == controller.step(0.2, 0.5)


@pytest.mark.parametrize(
    "make",
    [
        lambda model: control.DirectInverse(control.specialised_inverse(model, epochs=10)),
        lambda model: control.DirectInverse(control.generalised_inverse(model)),
        control.AdaptiveInverse,
        control.InternalModel,
        control.Feedforward,
        control.Hierarchical,
        control.FeedbackLinearisation,
        control.PolePlacement,
        control.MinimumVariance,
    ],
)
def test_every_controller_takes_a_model_that_stays_composed(make):
    assert final_error(make(identified("layer"))) < 0.02


@pytest.mark.parametrize("hidden", [Leaky(2), [3, layers.Recurrent(2)]], ids=repr)
def test_a_layer_with_memory_is_refused_with_the_reason(hidden):
    with pytest.raises(nl.PartError, match=r"has memory.*cannot know a layer's own state"):
        control.identify(u=U, y=Y, delay=1, hidden=hidden)


def test_a_rule_and_the_recursive_method_exclude_each_other():
    with pytest.raises(nl.InputError, match="Drop one"):
        control.identify(u=U, y=Y, method="recursive", rule=rules.Adam())


def model_of(entries):
    """A model of order 2 that sees 3 inputs, with other units for every signal."""
    network = nl.Network(5, entries, random_state=1)
    inputs = Scaling(np.array([1.0, 1.2, -0.5, -0.3, 0.1]), np.array([2.0, 3.0, 0.5, 0.7, 1.5]))
    function = control.Approximator(network, inputs, Scaling(np.array([0.4]), np.array([1.7])))
    return control.PlantModel(function, order=2, delay=1, limits=(-2.0, 4.0))


def composed_model():
    curved = [layers.Select([0, 2, 4]), layers.Dense(3, neurons.tanh), layers.Dense(2, neurons.sigmoid)]
    return model_of([nl.Parallel(curved, layers.Identity()), layers.Dense(1)])


def test_linearity_depends_on_the_neurons_and_not_on_the_number_of_layers():
    assert model_of([nl.Parallel(layers.Dense(1), layers.Dense(1)), layers.Sum(2)]).is_linear
    assert not model_of([layers.Dense(1, neurons.tanh)]).is_linear
    assert not composed_model().is_linear


def stepped(model, ys, us, plan, offset):
    outputs = []
    for u in plan:
        us = [u, *us[:2]]
        ys = [model(ys, us) + offset, ys[0]]
        outputs.append(ys[0])
    return np.array(outputs)


@pytest.mark.parametrize("moves", [0, 1, 3, 9])
def test_predictions_and_slopes_are_those_of_the_model_stepped_by_hand(moves):
    model, ys, us, plan = composed_model(), [0.5, -1.0], [0.3, 2.0], np.sin(np.arange(7))
    for _ in range(2):
        outputs, slopes = model.predict(ys, us, plan, 0.1, moves)
        assert_allclose(outputs, stepped(model, ys, us, plan, 0.1))
        assert slopes.shape == (7, moves)
        for move in range(moves):
            nudge = 1e-6 * (np.minimum(np.arange(7), moves - 1) == move)
            difference = stepped(model, ys, us, plan + nudge, 0.1) - stepped(model, ys, us, plan - nudge, 0.1)
            assert_allclose(slopes[:, move], difference / 2e-6, atol=1e-8)
        model.function.adapt(1.0, 0.5)  # The second round must see the new weights.


def test_the_training_loop_is_the_controller_and_the_model_stepped_by_hand():
    model = composed_model()
    controller = controller_function(model, nl.Network(5, [layers.Dense(1, neurons.tanh)], random_state=2))
    loop = closed_loop(model, controller, Penalties(input=4.0, move=9.0))
    x = np.random.default_rng(0).normal(size=(6, 3))
    outputs, _ = loop.run(x, steady_state(model, 0.0, 0.0))

    ys, us = [1.0, 1.0], [0.1, 0.1]
    for (r, *noise), row in zip(x, outputs, strict=True):
        controller.x[:] = [1 + 2 * r, *(ys + 2 * np.array(noise)), *us]
        u = controller.value()
        y = model(ys, [u, *us])
        assert_allclose(row, [(y - 1) / 2, (u - 0.1) / 1.5, 2 * (u - 0.1) / 1.5, 3 * (u - us[0]) / 1.5])
        ys, us = [y, ys[0]], [u, us[0]]
    assert_array_equal(loop.parameters[loop.wiring.free()], controller.network.parameters)
