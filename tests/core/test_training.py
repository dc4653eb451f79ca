import signal
import sys
import threading
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.utils import progress

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (60, 2))
D = np.sin(3 * X[:, 0]) + 0.3 * RNG.normal(size=60)
LM = rules.LevenbergMarquardt()
RULES = [LM, rules.BayesianRegularisation(), *(rules.Backprop(0.05, 0.5, size) for size in (1, 7, 25, None))]


def mlp(hidden=8, **options):
    return nl.Network(2, [layers.Dense(hidden, neurons.tanh, **options), layers.Dense(1)], random_state=0)


def error(net, x=X, d=D):
    return np.mean((net(x).ravel() - d) ** 2)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"epochs": 3}, "epochs"),
        ({"goal": 0.1}, "goal"),
        ({"min_grad": 0.05}, "min_grad"),
        ({"time_limit": 1e-9}, "time_limit"),
        ({"callbacks": [lambda net, history: history.epochs == 2]}, "callback"),
    ],
)
def test_every_run_says_why_it_stopped(options, reason):
    net = mlp()
    first = error(net)
    history = nl.train(net, LM, X, D, **options)
    assert history.stop_reason == reason
    assert len(history.loss) == history.epochs > 0
    assert_allclose([history.initial_loss, history.loss[-1]], [first, error(net)])


def test_validation_stops_after_its_patience_and_restores_the_best_weights():
    net = mlp(20)
    history = nl.train(net, LM, X[:30], D[:30], validation=(X[30:], D[30:]), patience=4)
    assert history.stop_reason == "validation"
    assert history.epochs == history.best_epoch + 4
    assert_allclose(error(net, X[30:], D[30:]), history.validation_loss.min())


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_a_second_train_continues_the_first(rule):
    once, twice = mlp(), mlp()
    nl.train(once, rule, X, D, epochs=12)
    nl.train(twice, rule, X, D, epochs=7)
    nl.train(twice, rule, X, D, epochs=5)
    assert_allclose(twice.parameters, once.parameters, rtol=1e-9)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_frozen_layers_and_absent_connections_never_change(rule):
    frozen, masked = mlp(frozen=True), mlp(2, mask=np.eye(2))
    before = frozen.parameters.copy()
    for net in frozen, masked:
        nl.train(net, rule, X, D, epochs=3)
    assert_array_equal(frozen.parameters != before, np.arange(33) >= 24)
    assert_array_equal(masked.layers[0].weights != 0, np.eye(2))


def test_divergence_restores_finite_weights_and_carries_the_history():
    net = mlp()
    with pytest.raises(nl.DivergenceError, match=r"Backprop diverged in epoch \d+: the rate") as caught:
        nl.train(net, rules.Backprop(rate=5, batch_size=None), X, D)
    assert_allclose(error(net), caught.value.history.loss[-1])


@pytest.mark.parametrize("rule", [LM, rules.Backprop()], ids=repr)
@pytest.mark.compiled
def test_ctrl_c_leaves_usable_weights(rule, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores the signal
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    x, net = RNG.normal(size=(20_000, 2)), mlp(30)
    d, timer = (
        np.sin(x[:, 0]) + RNG.normal(size=len(x)),
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]),
    )
    callback = lambda net, history: history.epochs == 1 and timer.start()  # noqa: E731
    history = nl.train(net, rule, x, d, epochs=10**6, min_grad=0, time_limit=30, callbacks=[callback])
    assert history.stop_reason == "interrupted"
    assert error(net, x, d) < history.initial_loss


@pytest.mark.parametrize("place", ["terminal", "notebook", "pipe"])
def test_only_a_long_run_that_someone_watches_shows_a_bar(place, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: place == "terminal")
    if place == "notebook":
        shell = SimpleNamespace(kernel=object())
        monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    nl.train(mlp(), LM, X, D, epochs=2)
    assert not capsys.readouterr().err
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    nl.train(mlp(), LM, X, D, epochs=2)
    written = capsys.readouterr().err
    if place == "pipe":
        assert written == ""
    else:
        assert "LevenbergMarquardt" in written


@pytest.mark.compiled
def test_the_jacobian_is_never_held_whole():
    x, net = RNG.normal(size=(100_000, 2)), mlp(20)
    nl.train(net, LM, X, D, epochs=1)
    tracemalloc.start()
    nl.train(net, LM, x, x[:, 0], epochs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(x) * len(net.parameters) * 8 / 10


@pytest.mark.parametrize(
    ("net", "rule", "d", "message"),
    [
        (mlp(), LM, None, "Pass the targets"),
        (mlp(), LM, D[1:], "60 rows, but d has 59"),
        (mlp(), LM, np.where(np.arange(60) == 5, np.nan, D), "NaN in row 5"),
        (mlp(), rules.Backprop, D, r"Call it: Backprop\("),
        (mlp(2000), LM, D, r"at most 4,000 weights.*rules\.Backprop"),
        *(
            (nl.Network(2, [layers.Dense(1, neurons.step)]), rule, D, "step neuron has no derivative")
            for rule in RULES
        ),
    ],
)
def test_what_does_not_fit_together_is_named(net, rule, d, message):
    with pytest.raises(nl.NeurolabError, match=message):
        nl.train(net, rule, X, d)


def test_a_schedule_keeps_to_the_limits_of_its_setting():
    net = nl.Network(1, [layers.Dense(1)])
    with pytest.raises(nl.InputError, match="schedule went too far: rate"):
        nl.train(net, rules.LMS(lambda t: 0.1 - t), [1, 2], [1, 2])


def test_a_second_call_goes_on_with_the_shuffles_of_the_first(tmp_path):
    x = np.random.default_rng(0).normal(size=(30, 2))
    at_once, in_turns = (nl.Network(2, [layers.Dense(1)]) for _ in range(2))
    nl.train(at_once, rules.LMS(rate=0.05), x, x[:, 0] ** 2, epochs=3, shuffle=True)
    for _ in range(3):
        nl.train(in_turns, rules.LMS(rate=0.05), x, x[:, 0] ** 2, epochs=1, shuffle=True)
        in_turns.save(tmp_path / "network.npz")
        in_turns = nl.load(tmp_path / "network.npz")
    assert in_turns.parameters == pytest.approx(at_once.parameters)
