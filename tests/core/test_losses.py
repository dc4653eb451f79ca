"""Each loss has the minimum that theory gives it, by every loop that can train on it."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import huber
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, mean_pinball_loss

import neurolab_ro as nl
from neurolab_ro import layers, losses, neurons, rules

RNG = np.random.default_rng(0)
X = RNG.normal(size=(24, 2))
D = RNG.normal(size=(24, 2))
YES = X @ [1, -1] + RNG.normal(size=24) > 0
CLASSES = RNG.integers(3, size=24)


@nl.loss
def log_cosh(y, d, steepness=1.0):
    return np.sum(np.log(np.cosh(steepness * (y - d))))


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("absolute", lambda y: np.abs(y - D).mean()),
        (losses.huber(delta=0.5), lambda y: huber(0.5, y - D).mean()),
        (losses.quantile(level=0.9), lambda y: mean_pinball_loss(D, y, alpha=0.9)),
        (log_cosh(steepness=2), lambda y: np.log(np.cosh(2 * (y - D))).sum(axis=1).mean()),
    ],
    ids=["absolute", "huber", "quantile", "own"],
)
def test_the_history_reports_the_mean_and_every_loop_follows_the_same_gradient(loss, expected):
    net = nl.Network(2, [layers.Dense(2, neurons.tanh)])
    rule = rules.Backprop(0.1, loss=loss)
    online = nl.trace(net, rule, X, D).network
    real_time = deepcopy(net)
    nl.train(real_time, rules.RTRL(0.1, loss=loss), X, D, epochs=1)
    before = expected(net(X))
    history = nl.train(net, rule, X, D, epochs=1)
    assert_allclose([history.initial_loss, history.final_loss], [before, expected(net(X))])
    assert history.final_loss < before
    assert_allclose(online.parameters, net.parameters)
    assert_allclose(real_time.parameters, net.parameters)


def test_a_constant_that_is_trained_on_the_quantile_loss_finds_the_quantiles():
    d = np.arange(101.0) ** 2 / 1000
    net = nl.Network(1, [layers.Dense(3, start="zeros")])
    rule = rules.Rprop(0.1, loss=losses.quantile(level=[0.1, 0.5, 0.9]))
    nl.train(net, rule, np.zeros(101), np.c_[d, d, d], epochs=60)
    assert_allclose(net.layers[0].bias, np.quantile(d, [0.1, 0.5, 0.9]), atol=1e-3)


@pytest.mark.parametrize("weights", [None, np.arange(24.0)], ids=["alike", "weighted"])
def test_a_sigmoid_neuron_on_the_binary_cross_entropy_is_logistic_regression(weights):
    net = nl.Network(2, [layers.Dense(1, neurons.sigmoid)])
    rule = rules.ScaledConjugateGradient(loss="binary_cross_entropy")
    history = nl.train(net, rule, X, YES, sample_weight=weights)
    peer = LogisticRegression(C=1e12, tol=1e-12).fit(X, YES, weights)
    assert_allclose(net.parameters, [*peer.coef_[0], *peer.intercept_], atol=1e-5)
    assert history.final_loss == pytest.approx(log_loss(YES, peer.predict_proba(X), sample_weight=weights))
    assert history.accuracy[-1] == pytest.approx(peer.score(X, YES, weights))


def test_a_sigmoid_that_is_sure_and_wrong_still_has_the_gradient_y_minus_d():
    net = nl.Network(1, [layers.Dense(1, neurons.sigmoid, bias=False)])
    net.parameters = 900
    history = nl.train(net, rules.Backprop(1, loss="binary_cross_entropy"), [1], [0], epochs=1)
    assert (history.initial_loss, net.parameters[0]) == (900, 899)


def test_the_binary_cross_entropy_of_any_probability_equals_that_of_its_logit():
    nets = [nl.Network(2, [layers.Dense(1, neurons.sigmoid), *after]) for after in ([], [layers.Flatten()])]
    first, second = (
        nl.train(net, rules.Adam(0.1, loss="binary_cross_entropy"), X, YES, epochs=3) for net in nets
    )
    assert_allclose(first.loss, second.loss)
    assert_allclose(first.accuracy, second.accuracy)


@pytest.mark.parametrize("batch_size", [1, 5, None])
@pytest.mark.parametrize("labels", [CLASSES, np.c_[CLASSES], list(CLASSES), np.eye(3)[CLASSES]])
def test_class_numbers_stand_for_one_hot_rows_and_the_accuracy_is_counted(labels, batch_size):
    net = nl.Network(2, [layers.Dense(3), layers.Softmax()])
    rule = rules.Backprop(0, batch_size=batch_size, loss="cross_entropy")
    history = nl.train(net, rule, X, labels, epochs=2, validation=(X[:3], CLASSES[:3]))
    is_right = net(X).argmax(axis=1) == CLASSES
    assert_allclose(history.loss, log_loss(CLASSES, net(X)))
    assert_allclose(history.accuracy, is_right.mean())
    assert_allclose(history.validation_accuracy, is_right[:3].mean())
    assert f"{is_right.mean():.1%}" in repr(history)


def test_each_token_and_each_labelled_sequence_counts_as_one_answer():
    rule = rules.Adam(0, batch_size=4, loss="cross_entropy")
    net = nl.Network((2, 1), [layers.TokenDense(3), layers.Softmax()])
    x, labels = X[:12, :, None], CLASSES.reshape(12, 2)
    history = nl.train(net, rule, x, labels, epochs=1)
    assert history.loss[0] == pytest.approx(log_loss(CLASSES, net(x).reshape(24, 3)))
    assert history.accuracy[0] == pytest.approx(np.mean(net(x).argmax(axis=-1) == labels))

    net = nl.Network(2, [layers.GRU(2), layers.Dense(3), layers.Softmax()])
    x = X.reshape(6, 4, 2)
    for sequences in (x, list(x)):
        history = nl.train(net, rule, sequences, CLASSES[:6], epochs=1)
        assert history.accuracy[0] == pytest.approx(np.mean(net(x)[:, -1].argmax(axis=-1) == CLASSES[:6]))
        assert history.loss[0] == pytest.approx(log_loss(CLASSES[:6], net(x)[:, -1], labels=range(3)))
    history = nl.train(net, rule, list(x), list(CLASSES.reshape(6, 4)), epochs=1)
    assert history.loss[0] == pytest.approx(log_loss(CLASSES, net(x).reshape(24, 3)))


def test_a_loss_of_whole_rows_leaves_out_whole_rows_only():
    net = nl.Network(2, [layers.Recurrent(2)])
    rule = rules.BPTT(loss=log_cosh)
    history = nl.train(net, rule, X, D, where=YES, epochs=0)
    assert history.initial_loss * YES.sum() == pytest.approx(np.log(np.cosh(net(X) - D))[YES].sum())
    with pytest.raises(nl.InputError, match=r"without np\.sum"):
        nl.train(net, rule, X, D, where=D > 0)


def test_a_students_softmax_can_be_trained_on_the_cross_entropy():
    own_softmax = nl.layer(lambda x: np.exp(x) / np.exp(x).sum())
    nets = [nl.Network(2, [layers.Dense(3), last]) for last in (own_softmax(), layers.Softmax())]
    first, second = (
        nl.train(net, rules.Adam(0.1, loss="cross_entropy"), X, CLASSES, epochs=3) for net in nets
    )
    assert_allclose(first.loss, second.loss)


def test_a_loss_is_a_value():
    assert log_cosh([1, 0], [0, 0], steepness=2) == pytest.approx(np.log(np.cosh(2)))
    assert losses.cross_entropy([0.5, 0.5, 0], [1, 0, 0]) == pytest.approx(np.log(2))
    for loss in (log_cosh(steepness=3), losses.huber(delta=2), losses.cross_entropy):
        assert pickle.loads(pickle.dumps(loss)) == loss
    assert repr(losses.huber(delta=2)) == "huber(delta=2.0)"


def binary(stack, d):
    return nl.train(nl.Network(2, stack), rules.Adam(loss="binary_cross_entropy"), X, d)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rules.Adam(loss="hinge"), "huber"),
        (lambda: rules.Adam(loss=lambda y, d: y - d), "Put @nl.loss above"),
        (lambda: losses.quantile(level=90), "level"),
        (lambda: losses.huber(width=1), "no setting 'width'"),
        (lambda: losses.huber(2), "settings by name"),
        (lambda: nl.loss(lambda y: y), "must take y and d"),
        (lambda: nl.loss(lambda d, y: d - y), "y and d, in that order"),
        (
            lambda: nl.train(nl.Network(2, [layers.LayerNorm()]), rules.Adam(loss="cross_entropy"), X, YES),
            "Softmax",
        ),
        (lambda: nl.loss(np.sum), "def or lambda"),
        (lambda: binary([layers.Dense(1)], YES), "neurons.sigmoid"),
        (lambda: binary([layers.Dense(1, neurons.sigmoid)], 2 * YES - 1), "between 0 and 1"),
        (
            lambda: nl.train(
                nl.Network(2, [layers.Dense(2)]), rules.Adam(loss=nl.loss(lambda y, d: np.outer(y, d))), X, D
            ),
            "one number, or one for each output",
        ),
    ],
)
def test_a_wrong_loss_is_explained(call, message):
    with pytest.raises(nl.NeurolabError, match=message):
        call()
