"""The loop over mini-batches, held to one in Python; sample weights; float32; and rules from a function."""

import pickle
import sys
from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.core import training
from neurolab_ro.engine.tape import runner
from neurolab_ro.utils.progress import Progress

RNG = np.random.default_rng(0)
X = RNG.normal(size=(23, 2))
D = RNG.normal(size=(23, 1))
ENDS = [4, 9, 11, 16, 20]
MLP = [layers.Dense(3, neurons.tanh), layers.Dense(1)]


class HandWritten(layers.Recurrent):
    """This has no equations, so its batches go through time by the layers' own functions."""

    forward = staticmethod(layers.Recurrent.forward)
    backward = staticmethod(layers.Recurrent.backward)


def trained(stack, rule, x=X, d=D, dtype="float64", epochs=2, **options):
    net = nl.Network(2, stack, dtype=dtype)
    nl.train(net, rule, x, d, epochs=epochs, **options)
    return net


def test_batches_of_rows_are_steps_on_the_mean_gradient():
    stack = [layers.Dense(3), layers.LayerNorm(), layers.Dense(1)]
    twin = nl.Network(2, stack)
    for rows in np.split(np.random.default_rng(0).permutation(23), [10, 20]):
        twin.parameters -= 0.1 * twin.gradient(X[rows], D[rows]) / len(rows)
    net = trained(stack, rules.Backprop(0.1, batch_size=10), epochs=1, shuffle=True)
    assert_allclose(net.parameters, twin.parameters)


@pytest.mark.parametrize("layer", [layers.LSTM(2), HandWritten(2)], ids=repr)
@pytest.mark.parametrize("shuffle", [False, True])
def test_batches_of_sequences_go_back_to_the_start_of_each(layer, shuffle):
    x, d = np.split(X, ENDS), np.split(D, ENDS)
    twin = nl.Network(2, [layer, layers.Dense(1)])
    for batch in np.split(np.random.default_rng(0).permutation(6) if shuffle else np.arange(6), [4]):
        gradient = sum(twin.gradient(x[k], d[k]) for k in batch)
        twin.parameters -= 0.1 * gradient / sum(len(x[k]) for k in batch)
    rule = rules.Backprop(0.1, batch_size=rules.Sequences(4))
    net = trained([layer, layers.Dense(1)], rule, x, d, epochs=1, shuffle=shuffle)
    assert_allclose(net.parameters, twin.parameters)


@pytest.mark.parametrize("batch_size", [3, 17])
def test_the_tape_truncates_just_as_the_hand_written_loop_does(batch_size):
    rule = rules.BPTT(0.1, 0.5, batch_size=batch_size)
    x, d = np.split(X, ENDS), np.split(D, ENDS)
    first, second = (
        trained([kind(2), layers.Dense(1)], rule, x, d) for kind in (layers.Recurrent, HandWritten)
    )
    assert_allclose(first.parameters, second.parameters)


@pytest.mark.parametrize(
    ("batch_size", "rows_per_target"), [(rules.Sequences(3), 4), (None, 4), (8, 4), (1, 1)]
)
def test_one_row_of_targets_for_each_sequence_counts_as_one_sample(batch_size, rows_per_target):
    stack, x = [layers.GRU(2), layers.Dense(1)], X[:16].reshape(4, 4, 2)
    rule = rules.Backprop(0.1, batch_size=batch_size)
    twin_rule = rule.with_settings(rate=0.1 * rows_per_target)
    twin = trained(
        stack, twin_rule, x, np.repeat(D[:4, None], 4, axis=1), where=np.tile([0, 0, 0, 1], (4, 1))
    )
    assert_allclose(trained(stack, rule, x, D[:4]).parameters, twin.parameters)


def test_a_rule_that_returns_the_new_weight_is_told_that_the_loss_has_risen():
    mistaken = nl.gradient_rule(lambda w, g, rate=0.1: w - rate * g)
    history = nl.train(nl.Network(2, MLP), mistaken(), X, D, epochs=8)
    assert "has risen" in history.advice
    assert "not the new weight" in history.advice


def test_a_long_epoch_shows_its_progress_and_ctrl_c_does_not_wait_for_another_pass(monkeypatch):
    shares = []

    def show_share(self, share):
        shares.append(share)
        if len(shares) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "show_share", show_share)
    monkeypatch.setattr(training, "SLOW_MEASURE_SECONDS", 0)
    monkeypatch.setattr(runner, "MOST_ROWS_PER_CALL", 1)
    history = nl.train(nl.Network(2, MLP), rules.Adam(batch_size=10), X, D)
    assert shares == [10 / 23, 20 / 23]
    assert (history.stop_reason, history.final_loss) == ("interrupted", None)


@pytest.mark.compiled
@pytest.mark.parametrize("layer", [layers.Dense(500), layers.GRU(2), HandWritten(2)], ids=repr)
def test_no_python_runs_between_batches(layer):
    def python_calls(rows):
        calls = []
        net, x, d = nl.Network(2, [layer, layers.Dense(1)]), np.ones((rows, 2)), np.ones(rows)
        sys.setprofile(lambda frame, event, argument: calls.append(event))
        nl.train(net, rules.Adam(batch_size=8), x, d, epochs=1, progress=False)
        sys.setprofile(None)
        return len(calls)

    python_calls(800), python_calls(1600)
    assert python_calls(1600) < python_calls(800) + 100


WEIGHTED_RULES = [rules.Rprop(), rules.ScaledConjugateGradient(), rules.LevenbergMarquardt(mu=1e-9)]


@pytest.mark.parametrize("rule", WEIGHTED_RULES, ids=lambda rule: type(rule).__name__)
def test_weights_give_weighted_least_squares(rule):
    weights = np.arange(23.0) % 4
    root = np.sqrt(weights)[:, None]
    expected = np.linalg.lstsq(root * np.c_[X, np.ones(23)], root * D)[0].ravel()
    net = nl.Network(2, [layers.Dense(1)])
    history = nl.train(net, rule, X, D, sample_weight=1e300 * weights, epochs=100)
    assert_allclose(net.parameters, expected, atol=1e-6)
    assert history.final_loss == pytest.approx(np.average((net(X) - D)[:, 0] ** 2, weights=weights))


@pytest.mark.parametrize(
    "rule",
    [rules.Backprop(0.1), rules.RTRL(0.1), rules.TemporalBackprop(0.1), rules.Backprop(0.1, batch_size=5)],
    ids=repr,
)
def test_a_row_of_weight_zero_teaches_nothing(rule):
    stack, weights = [layers.FIR(2, 2, neurons.tanh), layers.Dense(1)], np.arange(23) % 2
    first = trained(stack, rule, sample_weight=weights)
    second = trained(stack, rule, d=np.where(weights[:, None], D, 99), sample_weight=weights)
    assert_array_equal(first.parameters, second.parameters)
    assert not np.allclose(first.parameters, trained(stack, rule).parameters)


def test_a_sequence_of_weight_two_counts_as_two_sequences():
    stack, rule = [layers.Recurrent(1)], rules.LevenbergMarquardt(mu=32)
    # The weights are scaled to a mean of 1, so 23 rows stand for 32, and the damping must shrink alike.
    weighted = trained(stack, rule.with_settings(mu=23), [X[:9], X[9:]], [D[:9], D[9:]], sample_weight=[2, 1])
    repeated = trained(stack, rule, [X[:9], X[:9], X[9:]], [D[:9], D[:9], D[9:]])
    assert_allclose(weighted.parameters, repeated.parameters)


@pytest.mark.parametrize(
    "rule",
    [
        rules.Adam(0.01, batch_size=5),
        rules.AdamW(rules.Linear(0.01, 0, 50), batch_size=1),
        rules.RMSprop(batch_size=None),
        rules.Rprop(),
        rules.RTRL(),
        rules.TemporalBackprop(),
        rules.LevenbergMarquardt(),
        rules.ScaledConjugateGradient(),
        rules.LMS(),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_float32_trains_as_float64_does_and_stays_float32(rule):
    options = {"layer": 1} if isinstance(rule, rules.LMS) else {}
    single, double = (trained(MLP, rule, dtype=dtype, **options) for dtype in ("float32", "float64"))
    assert_allclose(single.parameters, double.parameters, atol=2e-3)
    assert single.parameters.dtype == single(X).dtype == single.run(X)[0].dtype == np.float32
    assert deepcopy(single).dtype == single.frozen().dtype == single.before(1).dtype == np.float32


def test_training_in_float32_leaves_tiny_numbers_alone_afterwards():
    trained(MLP, rules.Adam(batch_size=5), dtype="float32")
    assert np.float32(1e-30) * np.float32(1e-10) > 0


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_second_run_continues_the_first_with_dropout_too(dtype):
    stack, rule = [MLP[0], layers.Dropout(0.3), MLP[1]], rules.Adam(0.01, batch_size=5)
    net = trained(stack, rule, dtype=dtype, shuffle=True)
    nl.train(net, rule, X, D, epochs=2, shuffle=True)
    assert_array_equal(net.parameters, trained(stack, rule, dtype=dtype, epochs=4, shuffle=True).parameters)


@nl.gradient_rule(state=["s"])
def rmsprop(g, s, rate=0.001, decay=0.9):
    s = decay * s + (1 - decay) * g * g
    return -rate * g / (np.sqrt(s) + 1e-8), s


@nl.gradient_rule(state=["m", "s"])
def adamw(w, g, m, s, n, rate, weight_decay=0.01, batch_size=5):
    m = 0.9 * m + 0.1 * g
    s = 0.999 * s + 0.001 * g**2
    return -rate * (m / (1 - 0.9**n) / (np.sqrt(s / (1 - 0.999**n)) + 1e-8) + weight_decay * w), m, s


@nl.gradient_rule
def descent(g, rate=0.1):
    return -rate * g


FALLING = rules.Linear(0.1, 0, 50)


@pytest.mark.parametrize(
    ("rule", "twin"),
    [
        (rmsprop(rate=0.01, batch_size=None), rules.RMSprop(0.01, batch_size=None)),
        (rmsprop(loss="huber", weight_decay=0.1), rules.RMSprop(loss="huber", weight_decay=0.1)),
        (adamw(0.01, weight_decay=0.3), rules.AdamW(0.01, batch_size=5, weight_decay=0.3)),
        (descent(FALLING, batch_size=1), rules.Backprop(FALLING)),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_a_rule_from_a_function_equals_its_built_in_twin(rule, twin):
    assert_allclose(trained(MLP, pickle.loads(pickle.dumps(rule))).parameters, trained(MLP, twin).parameters)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nl.gradient_rule(state=["s"])(lambda g, s: -g), "and then the new s, but it returns 1"),
        (lambda: nl.gradient_rule(lambda g, s: (-g, s)), r"state=\["),
        (lambda: nl.gradient_rule(state="s")(lambda g: -g), "no argument of that name"),
        (lambda: nl.gradient_rule(lambda gradient: -gradient), "gradient g"),
        (lambda: nl.gradient_rule(np.sign), "def or lambda"),
        (lambda: descent(rate=-1), "rate"),
        (lambda: trained(MLP, rules.Adam(batch_size=rules.Sequences(2))), "needs a network with memory"),
        (lambda: trained(MLP, rules.LMS(), layer=1, sample_weight=np.ones(23)), "cannot weight"),
        (lambda: trained(MLP, rules.Adam(), sample_weight=np.ones(5)), "has 5 numbers, but x has 23"),
        (lambda: trained(MLP, rules.Adam(), sample_weight=np.zeros(23)), "zero for every"),
        (lambda: trained(MLP, rules.Adam(), dtype="float16"), "float32"),
        (lambda: trained(MLP, rules.Adam(), x=1e200 * X, dtype="float32"), "too large for float32"),
        (
            lambda: trained([HandWritten(1), layers.Dropout()], rules.Adam()),
            "beside a layer that has no equations",
        ),
    ],
)
def test_what_cannot_work_is_explained(call, message):
    with pytest.raises(nl.NeurolabError, match=message):
        call()


@pytest.mark.parametrize("batch_size", [1, 10])
def test_a_neuron_may_be_written_with_where_and_clip(batch_size):
    def train_with(neuron):
        return trained(
            [layers.Dense(3, neuron), MLP[1]], rules.Backprop(0.1, batch_size=batch_size)
        ).parameters

    with_where = nl.neuron(lambda v: np.where(v > 0, v, 0))
    with_floor = nl.neuron(lambda v: np.clip(v, 0, None), derivative=lambda v, y: np.where(v > 0, 1, 0))
    with_clip = nl.neuron(lambda v: np.clip(3 * v, -1, 1))
    with_if = nl.neuron(lambda v: neurons.symmetric_saturating_linear(3 * v))
    assert_allclose(train_with(with_where), train_with(neurons.relu))
    assert_allclose(train_with(with_floor), train_with(neurons.relu))
    assert_allclose(train_with(with_clip), train_with(with_if))
    assert_allclose(with_clip([-1, 0.25]), [-1, 0.75])
