import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

import neurolab_ro as nl
from neurolab_ro import layers, models, rules
from neurolab_ro.engine import rule_binding

X, NOISE = np.random.default_rng(0).standard_normal((2, 5000))
PATH = [0.5, -1.0, 0.25]
D = lfilter(PATH, 1, X)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e9])
def test_by_default_it_identifies_a_filter_at_any_scale(scale):
    model = models.AdaptiveFilter()
    y, e = model.adapt(X * scale, D * scale)
    assert_allclose(model.weights[0], np.pad(PATH, (0, 13)), atol=1e-6)
    assert_allclose((y + e) / scale, D, atol=1e-12)
    assert_allclose(model(NOISE), lfilter(PATH, 1, NOISE), atol=1e-5)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_an_echo_with_a_pause_gives_no_error_above_the_signal(scale):
    path = Path(__file__).parents[1] / "faults" / "echo_quiet.csv"
    x, d = scale * np.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    _, errors = models.AdaptiveFilter(3).adapt(x, d)
    assert np.abs(errors).max() <= 0.49 * scale
    assert np.abs(errors[-50:]).max() <= 0.05 * scale


LOUD = np.ones(2000)
LOUDNESSES = {
    "a long pause": np.r_[LOUD, np.full(100_000, 1e-3), LOUD],
    "a pause of zeros": np.r_[LOUD, 0 * LOUD, LOUD],
    "a slow fade": np.r_[LOUD, np.geomspace(1, 1e-5, 20_000), LOUD],
    "a silent start": np.r_[1e-4 * LOUD, LOUD],
    "a fade in": np.r_[1e-4 * LOUD, np.geomspace(1e-4, 1, 300), LOUD],
    "short bursts": np.tile(np.r_[1e-4 * LOUD, LOUD[:100]], 5),
}


@pytest.mark.parametrize("loudness", LOUDNESSES.values(), ids=list(LOUDNESSES))
@pytest.mark.parametrize(("taps", "gain"), [(3, 1e4), (64, 1e-4)])
def test_silence_never_throws_the_weights(loudness, taps, gain):
    signal, noise = np.random.default_rng(0).standard_normal((2, len(loudness)))
    x = loudness * signal
    d = gain * (lfilter(PATH, 1, x) + 0.05 * noise)
    _, errors = models.AdaptiveFilter(taps).adapt(x, d)
    assert np.abs(errors).max() <= np.abs(d).max()
    in_pieces = models.AdaptiveFilter(taps)
    pieces = [in_pieces.adapt(x[rows], d[rows])[1] for rows in np.array_split(np.arange(len(x)), 37)]
    assert_array_equal(np.concatenate(pieces), errors)


def test_it_still_follows_a_signal_that_has_become_softer_and_one_with_a_glitch():
    model = models.AdaptiveFilter(3)
    model.adapt(X, D)
    model.adapt(1e-4 * X, 1e-4 * D)
    model.adapt(1e-4 * X, -1e-4 * D)
    assert_allclose(model.weights[0], -np.array(PATH), atol=1e-6)
    model = models.AdaptiveFilter(3)
    model.adapt(np.where(np.arange(len(X)) == 50, 1e5, X), D)
    assert_allclose(model.weights[0], PATH, atol=1e-6)


def test_on_a_high_level_it_follows_the_level_and_learns_the_path_once_that_is_subtracted():
    x = 1000 + X
    d = lfilter(PATH, 1, x)
    _, errors = models.AdaptiveFilter(3).adapt(x, d)
    assert errors[-1000:].std() < 1.1 * D.std()
    model = models.AdaptiveFilter(3, bias=True)
    model.adapt(x - x[:100].mean(), d - d[:100].mean())
    assert_allclose(model.weights[0], PATH, atol=1e-6)


def test_it_is_a_delay_line_and_a_layer_under_nl_train(monkeypatch):
    monkeypatch.setattr(rule_binding, "WORK_PER_CALL", 20_000)  # several calls to one piece
    x, d, rule = np.c_[X, NOISE], np.c_[D, X, NOISE**2], rules.LMS(rules.InverseTime(0.05, 100))
    model = models.AdaptiveFilter(3, rule, delay=2, inputs=2, outputs=3, bias=True)
    net = nl.Network(2, [layers.DelayLine([2, 3, 4]), layers.Dense(3, start="zeros")])
    history, (_, e) = nl.train(net, rule, x, d, epochs=1), model.adapt(x, d)
    assert_allclose(model.network.parameters, net.parameters, atol=1e-12)
    assert_allclose(np.mean(e**2), history.loss)


@given(st.integers(1, 40), st.lists(st.integers(0, 60), max_size=6))
def test_pieces_equal_the_whole(taps, cuts):
    whole, cut = (models.AdaptiveFilter(taps, rules.LMS(rules.InverseTime(0.02, 9))) for _ in range(2))
    parts = [cut.adapt(X[rows], D[rows]) for rows in np.split(np.arange(3000), sorted(cuts))]
    assert_array_equal(np.hstack(parts), whole.adapt(X[:3000], D[:3000]))
    assert_array_equal(cut.weights, whole.weights)


def test_a_copy_goes_on_alone(tmp_path):
    model = models.AdaptiveFilter(4, rules.LMS(rules.InverseTime(0.02, 9)))
    model.adapt(X[:9], D[:9])
    model.save(tmp_path / "filter.npz")
    copies = [nl.load(tmp_path / "filter.npz"), copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    expected = model.adapt(X[9:], D[9:])
    for other in copies:
        assert_array_equal(other.adapt(X[9:], D[9:]), expected)
        assert_array_equal(other.weights, model.weights)


def test_a_users_rule_without_a_teacher_can_take_over():
    model = models.AdaptiveFilter(1, rules.LMS(0.1))
    model.adapt(np.sign(X), 3 * np.sign(X))
    model.rule = nl.local_rule(lambda x, y: 0.01 * y * (1 - y * y) * x)()  # constant modulus
    model.adapt(np.sign(X))
    assert_allclose(model.weights, [[1]])


def test_divergence_names_the_limit_and_leaves_the_filter_as_it_was():
    model, twin = (models.AdaptiveFilter(4, rules.LMS(rules.Linear(0.05, 0.04, 99))) for _ in range(2))
    with pytest.raises(nl.DivergenceError, match=r"LMS diverged within 5000 samples: .* below 0\.00"):
        model.adapt(10 * X, D)
    assert_array_equal(model.adapt(X, D), twin.adapt(X, D))


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: models.AdaptiveFilter(0), "taps must be a whole number"),
        (lambda: models.AdaptiveFilter(4, rules.Backprop()), "must be a local rule"),
        (lambda: models.AdaptiveFilter().adapt(X), "needs the desired signal"),
        (lambda: models.AdaptiveFilter().adapt(X, D[1:]), "5000 samples, but d has 4999"),
        (lambda: models.AdaptiveFilter().adapt([1, np.nan], [1, 2]), "NaN in row 1"),
    ],
)
def test_bad_input(use, message):
    with pytest.raises(nl.NeurolabError, match=message):
        use()
