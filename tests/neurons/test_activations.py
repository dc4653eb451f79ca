import pickle
from copy import deepcopy

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_array_max_ulp
from scipy.special import expit

import neurolab_ro as nl
from neurolab_ro import neurons
from tests.student import sine

V = np.linspace(-4, 4, 161) + 0.013
TWINS = {
    neurons.linear: lambda v: v,
    neurons.step: lambda v: np.heaviside(v, 1),
    neurons.step(threshold=1): lambda v: np.heaviside(v - 1, 1),
    neurons.signum: lambda v: 2 * np.heaviside(v, 1) - 1,
    neurons.sigmoid: expit,
    neurons.sigmoid(slope=3): lambda v: expit(3 * v),
    neurons.tanh: np.tanh,
    neurons.saturating_linear: lambda v: v.clip(0, 1),
    neurons.symmetric_saturating_linear: lambda v: v.clip(-1, 1),
    neurons.relu: lambda v: v.clip(0),
    sine(gain=2): lambda v: np.sin(2 * v),
}


@pytest.mark.parametrize(("neuron", "twin"), TWINS.items(), ids=list(map(repr, TWINS)))
def test_values_and_derivatives_match_a_twin(neuron, twin):
    v = np.r_[V, -1, 0, 1]
    assert_allclose(neuron(v), twin(v), rtol=1e-14)
    if neuron.slope:
        assert_allclose(neuron.derivative(V), (twin(V + 1e-6) - twin(V - 1e-6)) / 2e-6, atol=1e-8)
    assert pickle.loads(pickle.dumps(neuron)) == neuron


@pytest.mark.compiled
def test_tanh_is_within_a_few_ulp_of_numpys():
    v = np.r_[np.geomspace(1e-300, 1e300, 20_001), np.linspace(0, 25, 200_001)]
    assert_array_max_ulp(neurons.tanh(v), np.tanh(v), 5)
    assert_array_equal(neurons.tanh(-v), -neurons.tanh(v))


def test_the_sigmoid_keeps_its_relative_accuracy_in_the_tail():
    v = np.linspace(-700, 700, 20_001)
    assert_allclose(neurons.sigmoid(v), expit(v), rtol=2e-13)


def test_a_malformed_neuron_is_named():
    with pytest.raises(nl.PartError, match=r"must take \(v, y\)"):
        nl.neuron(derivative=lambda v: 1)(lambda v: v)
    with pytest.raises(nl.InputError, match="no setting 'gain'"):
        neurons.sigmoid(gain=2)


def test_a_copy_of_a_neuron_can_be_pickled_and_hashed():
    steep = neurons.sigmoid(slope=2)
    assert pickle.loads(pickle.dumps(steep)) == steep
    assert joblib.hash(deepcopy(steep)) == joblib.hash(steep) != joblib.hash(neurons.sigmoid)
