import code
import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.core import training
from neurolab_ro.engine import rule_binding


@nl.local_rule(limits={"decay": "[0, 1)"})
def everything(slope, e, d, y, v, x, w, rate, decay=0.01):
    return rate * (e * slope * x + 0.1 * d * y - 0.2 * v) - decay * w


@nl.layer_rule(state={"seen": lambda w, start: np.full(len(w), start)})
def tally(w, b, x, noise, seen, start=0.0, step: int = 1, mode="up"):
    for j in range(len(w)):
        seen[j] += step if mode == "up" else -step
        w[j, 0], b[j] = seen[j], b[j] + noise[j] * x[0]


def by_hand(w, b, x, d, rates, mask):
    """`everything` on tanh neurons, in NumPy. Returns the mean squared error before the updates."""
    errors = []
    for row, target, rate in zip(x, d, rates, strict=True):
        v = w @ row + b
        y = np.tanh(v)
        errors.append(e := target - y)
        local_gradient, rest = e * (1 - y**2), 0.1 * target * y - 0.2 * v
        w += (rate * (np.outer(local_gradient, row) + rest[:, None]) - 0.01 * w) * mask
        if np.ndim(b):
            b += rate * (local_gradient + rest) - 0.01 * b
    return np.mean(np.square(errors))


@given(st.integers(1, 20), st.integers(1, 4), st.booleans(), st.booleans(), st.booleans())
def test_a_rule_gets_every_signal_from_before_the_update(inputs, outputs, bias, masked, scheduled):
    rng = np.random.default_rng(inputs)
    x, d = rng.uniform(-1, 1, (9, inputs)), rng.uniform(-1, 1, (9, outputs))
    mask = rng.random((outputs, inputs)) < (0.6 if masked else 1)
    net = nl.Network(inputs, [layers.Dense(outputs, neurons.tanh, bias=bias, mask=mask)], random_state=0)
    w, b = net.layers[0].weights.copy(), net.layers[0].bias.copy() if bias else 0.0
    rate = rules.InverseTime(0.2, 3) if scheduled else 0.2
    rates = 0.2 / (1 + scheduled * np.arange(18) / 3)
    untrained = np.mean((d - net(x)) ** 2)
    first, second = (nl.train(net, everything(rate), x, d, epochs=1) for _ in range(2))
    losses = [by_hand(w, b, x, d, part, mask) for part in (rates[:9], rates[9:])]
    assert_allclose([first.initial_loss, *first.loss, *second.loss], [untrained, *losses])
    assert_allclose(net.parameters, np.append(w, b if bias else []), atol=1e-12)


def test_cutting_an_epoch_into_calls_changes_nothing(monkeypatch):
    x, d = np.random.default_rng(0).uniform(-1, 1, (2, 11, 2))

    def trained():
        net = nl.Network(2, [layers.Dense(2, neurons.tanh)], random_state=0)
        rule = everything(lambda t: 0.1 if t < 15 else 0.05)  # written for one t at a time
        history = nl.train(net, rule, x, d, epochs=2, shuffle=True, random_state=0)
        return np.r_[net.parameters, history.initial_loss, history.loss]

    whole = trained()
    monkeypatch.setattr(rule_binding, "WORK_PER_CALL", 50)
    monkeypatch.setattr(rule_binding, "FEWEST_ROWS_PER_CALL", 1)
    assert_allclose(trained(), whole)


def test_layer_chooses_what_learns_and_it_learns_from_the_layer_below():
    x, d = np.random.default_rng(0).uniform(-1, 1, (2, 8, 2))
    net = nl.Network(2, [layers.Dense(3, neurons.tanh), layers.Dense(2)], random_state=0)
    top = nl.Network(3, [layers.Dense(2)])
    top.parameters, below = net.parameters[9:], net.parameters[:9].copy()
    with pytest.raises(nl.PartError, match="Choose with layer="):
        nl.train(net, rules.LMS(), x, d)
    with pytest.raises(nl.PartError, match="only the last layer"):
        nl.train(net, rules.LMS(), x, d, layer=0)
    nl.train(net, rules.LMS(), x, d, layer=-1, epochs=2)
    nl.train(top, rules.LMS(), net.before(1)(x), d, epochs=2)
    assert_allclose(net.parameters, np.r_[below, top.parameters])


def test_state_lasts_until_the_weights_are_changed_and_noise_follows_the_seed():
    net = nl.Network(1, [layers.Dense(2, start="zeros")])
    rule = tally(start=10.0, step=2, mode="down")
    nl.train(net, rule, [1, 1, 1], epochs=1, random_state=5)
    assert_allclose(net.layers[0].bias, np.random.default_rng(5).random((3, 2)).sum(axis=0))
    nl.train(net := pickle.loads(pickle.dumps(net)), rule, [1, 1, 1], epochs=1)
    assert_array_equal(net.layers[0].weights, [[-2], [-2]])
    net.parameters = 0
    history = nl.train(net, rule, [1], epochs=1)
    assert_array_equal(net.layers[0].weights, [[8], [8]])
    assert history.initial_loss == 1  # without a teacher, |x − Wᵀy|²


def test_an_observer_sees_each_update():
    net, rule, seen = nl.Network(1, [layers.Dense(1, start="zeros")]), rules.LMS(0.25), []
    task = training.prepare_task(net, rule, [1, 2], [4, 5])
    task.observer = lambda signals: seen.append([signals[name].item() for name in ("rows", *"xvyewb")])
    training.train_task(task, rule, epochs=1)
    assert seen == [[0, 1, 0, 0, 4, 1, 1], [1, 2, 3, 3, 2, 2, 1.5]]


@pytest.mark.parametrize(
    ("define", "message"),
    [
        (lambda: nl.local_rule(print), "def or lambda"),
        (lambda: nl.local_rule(lambda *signals: 0), "plainly"),
        (lambda: nl.local_rule(lambda x, epochs: 0), "setting called 'epochs'"),
        (lambda: nl.local_rule(limits={"rat": "[0, 1]"})(lambda x, rate: 0), "limits for 'rat'"),
        (lambda: nl.layer_rule(state={"m": lambda: 0})(lambda w: 0), "no argument of that name"),
        (lambda: nl.layer_rule(state={"m": 0.0})(lambda w, m: 0), "needs a function"),
        (lambda: nl.layer_rule(state={"m": lambda size: 0})(lambda w, m: 0), "may name w, layer"),
        (lambda: nl.layer_rule(state={"y": lambda: 0})(lambda w, y: 0), "is a signal"),
        (lambda: everything(rate=-1), r"rate must be a number in \[0, inf\)"),
        (lambda: everything(rate=1, decay=1), r"decay must be a number in \[0, 1\)"),
    ],
)
def test_a_bad_definition_or_setting_is_refused_at_once(define, message):
    with pytest.raises(nl.NeurolabError, match=message):
        define()


@dataclass(frozen=True)
class SharedBias(nl.Layer):
    def layout(self, inputs):
        return nl.Layout(3, {"weights": (3, inputs), "bias": (1,)})


@pytest.mark.parametrize(
    ("layer", "rule", "message"),
    [
        (SharedBias(), rules.LMS(), "one bias and one v for each neuron"),
        (layers.Dense(3, neurons.step), rules.Delta(), "no derivative"),
        (layers.Dense(3, frozen=True), rules.LMS(), "Nothing here can learn"),
        (layers.Dense(3), rules.LMS(lambda t: t * np.nan), "not finite at t = 0"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(layer, rule, message):
    with pytest.raises(nl.NeurolabError, match=message):
        nl.train(nl.Network(1, [layer]), rule, [1], [[1, 1, 1]])


def test_a_rule_can_be_typed_and_retyped_at_the_prompt():
    net = nl.Network(1, [layers.Dense(1, start="zeros")])
    console = code.InteractiveConsole({"nl": nl, "__name__": "__console__"})
    for body, expected in (("rate * e * x", [4, 2]), ("-w / 2", [2, 1])):
        for line in ("@nl.local_rule", "def mine(w, x, e, rate):", f"    return {body}", ""):
            console.push(line)
        nl.train(net, console.locals["mine"](rate=1), [2], [2], epochs=1)
        assert_array_equal(net.parameters, expected)


def test_without_the_compiler_the_results_are_the_same(python, capsys):
    script = """if True:
        import numpy as np
        import neurolab_ro as nl
        from neurolab_ro import layers, neurons, rules

        x, d = np.random.default_rng(0).uniform(-1, 1, (2, 20, 2))
        for rule in rules.LMS(rules.InverseTime(0.1, 5)), rules.NormalisedLMS():
            net = nl.Network(2, [layers.Dense(2)], random_state=0)
            print(*nl.train(net, rule, x, d, epochs=2).loss, *net.parameters)
    """
    exec(script, {})
    compiled, interpreted = capsys.readouterr().out, python(script, NUMBA_DISABLE_JIT="1")
    assert_allclose(*(np.array(text.split(), dtype=float) for text in (compiled, interpreted)))
