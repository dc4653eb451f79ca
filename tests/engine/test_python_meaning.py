"""A user's function computes what Python would, or is refused."""

import math
import random

import numpy as np
import pytest
from numpy.random import normal
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro import layers, rules
from neurolab_ro.engine.distances import squared_distances

RNG = np.random.default_rng(0)


def unit():
    return nl.Network(1, [layers.Dense(1, bias=False, start="zeros")])


def test_a_whole_number_to_a_negative_power_is_a_fraction():
    @nl.local_rule
    def halved(rate):
        n = 2
        return rate * n**-1

    net = unit()
    nl.train(net, halved(rate=0.3), [1.0], epochs=1)
    assert net.parameters[0] == 0.5 * 0.3


def test_so_is_a_whole_setting_to_a_negative_power():
    @nl.local_rule
    def damped(base: int = 2, power: int = -3):
        return base**power

    net = unit()
    nl.train(net, damped(), [1.0], epochs=1)
    assert net.parameters[0] == 0.125


def with_settings(x, mode=True, n=3, gain=0.5):
    total = (1.0, 2.0, 4.0, 8.0)[n] + 7 // n + 7 % n
    for power in range(n):
        total += gain * x**power
    return total if mode is True else -total


SETTINGS = [{}, {"mode": False, "n": np.int64(2)}, {"gain": 2}]


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_neurons_bools_and_whole_numbers_keep_their_type_also_in_a_file(settings, tmp_path):
    neuron = nl.neuron(with_settings)
    net = nl.Network(1, [layers.Dense(1, neuron(**settings), bias=False)])
    net.parameters = [1]
    net.save(tmp_path / "net.npz")
    loaded = nl.load(tmp_path / "net.npz", parts=[neuron])
    expected = with_settings(2.0, **settings)
    assert neuron(2.0, **settings) == net([[2.0]]).item() == loaded([[2.0]]).item() == expected


@pytest.mark.parametrize("settings", SETTINGS)
def test_so_do_a_rules(settings):
    net = unit()
    nl.train(net, nl.local_rule(with_settings)(**settings), [2.0], epochs=1)
    assert net.parameters[0] == with_settings(2.0, **settings)


def test_a_setting_with_a_whole_default_may_still_be_a_fraction_or_a_schedule():
    @nl.local_rule
    def constant(rate=1):
        return rate

    for rate, total in (1, 2), (0.25, 0.5), (lambda t: t + 0.5, 2):
        net = unit()
        nl.train(net, constant(rate), [1.0, 1.0], epochs=1)
        assert net.parameters[0] == total


def powers(v):
    k = int(v)
    total = pow(k, -2) + 10**-k + (-1) ** k
    k **= -1
    return total + k


def power_as_a_count(v):
    total = 0.0
    for i in range(2 ** int(v)):
        total += i
    return total


def conditions_as_numbers(v):
    return (v > 0) + (v > 1) - (v > 9) * 2 + (v > 0) / 4


def set_on_the_branch_that_runs(v):
    for i in range(3):
        if i < v:
            last = i
    return last


def no_fused_rounding(v):
    third = v / 9
    other = 1 / v
    return 1e20 * (third * third - other * other)


def rounded_by_numpy(v):
    return np.round(v - 0.325, 2) + round(v - 0.5)


def tanh(v):
    """Its name is also an attribute that it uses, which is not recursion."""
    return np.tanh(v)


@pytest.mark.parametrize(
    "function",
    [
        powers,
        power_as_a_count,
        conditions_as_numbers,
        set_on_the_branch_that_runs,
        no_fused_rounding,
        rounded_by_numpy,
        tanh,
    ],
)
def test_the_compiled_function_gives_what_python_gives(function):
    assert_allclose(nl.neuron(function)(3.0), function(3.0), rtol=1e-14)


def overflows(v):
    n = 1
    for _ in range(30):
        n *= 10
    return v / n


def unset(v):
    if v < 0:
        y = 1.0
    return y


def falls_off_the_end(v):  # noqa: RET503
    if v < 0:
        return 1.0


def jitter(v):
    return v + np.random.default_rng(0).random()


def factorial(n):
    return 1 if n == 0 else n * factorial(n - 1)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (overflows, "too large.*in overflows"),
        (lambda v: 10 ** int(7 * v), "too large"),
        (lambda v: v * 10**20, "Write it as a float"),
        (lambda v: v * 2**70, "float"),
        (lambda v: 1 << int(30 * v), "shifted"),
        (lambda v: math.floor(1e30 * v), "turned into a whole number"),
        (lambda v: 7 // (int(v) - 3), "divided by zero"),
        (lambda v: np.sum(2 ** -np.arange(int(v))), "negative power"),
        (lambda v: ~(v > 0), "Write `not`"),
        (lambda v: round(v, 2), "Write np.round"),
        (lambda v: round(v, ndigits=2), "Give them in order"),
        (lambda v, mode=1.0: v if mode is True else -v, "Write =="),
        (lambda v, n=True: v if isinstance(n, int) else -v, "Test its value"),
        (lambda v: v + np.random.rand(), "No seed.*`noise`"),  # noqa: NPY002
        (lambda v: v + normal(), "No seed.*`noise`"),  # noqa: NPY002
        (lambda v: v + random.random(), "No seed.*`noise`"),
        (lambda v: v + RNG.normal(), "No seed.*`noise`"),
        (lambda v: sum([jitter(v) for _ in range(2)]), "(?s)jitter.*No seed"),
        (unset, "read before it was set.*in unset"),
        (falls_off_the_end, "Give every branch a return.*in falls_off_the_end"),
        (lambda v: v * factorial(3), "factorial.*calls itself"),
        (lambda v: v * is_even(4), "is_even.*calls itself"),
    ],
)
def test_what_would_differ_from_python_is_refused(function, message):
    with pytest.raises(nl.PartError, match=message):
        nl.neuron(function)(3.0)


def test_a_recursive_helper_in_a_rule_is_named():
    @nl.local_rule
    def series(x):
        return x / factorial(3)

    with pytest.raises(nl.CompileError, match=r"factorial.*Write it with a loop"):
        nl.train(unit(), series(), [1.0])


def test_a_division_by_zero_is_named_as_a_cause_of_divergence():
    @nl.local_rule
    def relative(x, e, rate=0.1):
        return rate * e / x

    with pytest.raises(nl.DivergenceError, match="divides by zero"):
        nl.train(unit(), relative(), [0.0], [1.0])


def test_a_library_helper_is_checked_when_a_users_function_calls_it():
    @nl.layer_rule(state={"distances": lambda: np.zeros(9)})
    def too_many(w, x, distances):
        squared_distances(w, x, distances)

    with pytest.raises(nl.PartError, match=r"out of bounds.*too_many"):
        nl.train(unit(), too_many(), [1.0])


def test_a_variable_that_changes_during_training_is_seen():
    step = 1.0
    boost = np.zeros(1)

    @nl.local_rule
    def constant():
        return step + boost[0]

    def change(network, history):
        nonlocal step
        if history.epochs == 1:
            step = 10.0
        else:
            boost[0] = 100.0

    net = unit()
    nl.train(net, constant(), [1.0], epochs=3, callbacks=[change])
    assert net.parameters[0] == 1 + 10 + 110


def test_two_parts_from_one_factory_keep_their_own_arrays():
    def amplifier(gain):
        return nl.neuron(lambda v: gain[0] * v)

    gains = [np.ones(1), np.ones(1)]
    first, second = map(amplifier, gains)
    assert first(2.0) == second(2.0) == 2
    gains[0][0] = 5
    assert (first(2.0), second(2.0)) == (10, 2)


def test_a_gradient_rule_is_held_to_python_too():
    class Halving(rules.Backprop):
        @staticmethod
        def change(g, n):
            return -g * 2 ** -int(n)

    net = unit()
    nl.train(net, Halving(), [1.0], [8.0], epochs=2)
    assert net.parameters[0] == 8 / 2 + 4 / 4
