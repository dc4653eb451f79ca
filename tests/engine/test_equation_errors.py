"""Whatever equations cannot do is refused, in words that name the way out and show the student's line."""

import math
import random
from itertools import count

import numpy as np
import pytest
from numpy.random import rand
from scipy import special, stats

import neurolab_ro as nl
from neurolab_ro import layers, rules
from neurolab_ro.utils.errors import EquationError, PartError

rng = np.random.default_rng(0)
ticks = count()
TABLE = np.eye(3)


def assigns(x):
    y = np.tanh(x)
    y[0] = 0
    return y


def fills(x):
    y = np.zeros(3)
    y[0] = x[0]
    return y


def fills_a_slice(x):
    y = np.zeros(3)
    y[:2] = x[:2]
    return y


def accumulates(x):
    y = np.zeros(3)
    y += x
    return y


def changes_a_slice(x):
    first = x[:2]
    first *= 2
    return np.tanh(x)


def returns_a_spoiled_slice(x):
    first = x[:2]
    x *= 2
    return first


def outgrows(x):
    x += np.eye(3)
    return x


def forgets(x):
    np.tanh(x)


def jitter():
    return rng.normal()


def calls_a_helper(x):
    return x + jitter()


MISTAKES = [
    (lambda x: x if x[0] > 0 else -x, "np.where", "if x[0] > 0"),
    (lambda x: max(x[0], 0), "np.maximum", "max(x[0], 0)"),
    (lambda x: (x > 0) and (x < 1), "&", "and"),
    (lambda x: x > 0 & x, "brackets", "0 & x"),
    (lambda x: np.sort(x), "cannot use np.sort", "np.sort(x)"),
    (lambda x: x.argmax(), "cannot use .argmax", "x.argmax()"),
    (lambda x: np.add.reduce(x), "np.add.reduce", "reduce(x)"),
    (lambda x: np.linalg.trace(np.outer(x, x)), "cannot use np.linalg.trace", "outer"),
    (lambda x: np.emath.sqrt(x), "cannot use np.*sqrt", "emath"),
    (lambda x: math.exp(x[0]), "those of math", "math.exp(x[0])"),
    (lambda x: round(x[0]), "np.floor", "round(x[0])"),
    (lambda x: np.array([x[0], x[1]]), "np.stack", "np.array(["),
    (lambda x: special.softmax(x), "NumPy's own", "special.softmax(x)"),
    (lambda x: special.gamma(x), "cannot use .*gamma", "special.gamma(x)"),
    (lambda x: np.eye(2) @ x, r"\(2, 2\) cannot be multiplied by one of shape \(3,\)", "@ x"),
    (lambda x: x + np.ones(2), r"shapes \(3,\) and \(2,\)", "np.ones(2)"),
    (lambda x: x.reshape(2, 2), "cannot reshape", "reshape(2, 2)"),
    (lambda x: x[3], "out of bounds", "x[3]"),
    (lambda x: x[:, 0], "one sample", "x[:, 0]"),
    (lambda x: x[x > 0], "np.where", "x[x > 0]"),
    (lambda x: x[x], r"astype\(int\)", "x[x]"),
    (lambda x: TABLE[x.astype(int)], "one-hot", "TABLE["),
    (lambda x: x[: x[0].astype(int)], "cannot depend on the data", "x[: x[0]"),
    (lambda x: np.take(x, x.astype(int)), "whole rows", "np.take"),
    (lambda x: np.sum(x, where=x > 0), "not with these arguments.*where", "where=x > 0"),
    (lambda x: np.exp(x, dtype=int), "not with these arguments.*dtype", "dtype=int"),
    (lambda x: np.max(x, initial=0), "not with these arguments.*initial", "initial=0"),
    (lambda x: np.where(x > 0), "not with these arguments", "np.where(x > 0)"),
    (lambda x: np.ravel(x, "K"), "order", "np.ravel"),
    (lambda x: x.astype(np.uint8), "Use float, int or bool", "np.uint8"),
    (lambda x: (x > 0) - (x < 0), "boolean subtract", "(x > 0) - (x < 0)"),
    (lambda x: x * 1j, "not a real number", "1j"),
    (lambda x: x + undefined, "NameError", "x + undefined"),  # noqa: F821
    (lambda x: x + np.random.default_rng().normal(), "draws random", "default_rng()"),
    (lambda x: x + rng.normal(), "draws random", "rng.normal()"),
    (lambda x: x + rand(), "draws random", "rand()"),  # noqa: NPY002
    (lambda x: x + random.gauss(0, 1), "draws random", "random.gauss"),
    (lambda x: x + stats.norm.rvs(), "something else each time", "rvs()"),
    (lambda x: x + next(ticks), "something else each time", "next(ticks)"),
    (calls_a_helper, "draws random", "return rng.normal()"),
    (assigns, "np.concatenate", "y[0] = 0"),
    (fills, "np.stack", "y[0] = x[0]"),
    (fills_a_slice, "np.stack", "y[:2] = x[:2]"),
    (accumulates, r"a = a \+ b", "y += x"),
    (changes_a_slice, "changed in place", "return np.tanh(x)"),
    (returns_a_spoiled_slice, "changed in place", "def returns_a_spoiled_slice"),
    (outgrows, "cannot hold", "x += np.eye(3)"),
    (forgets, "returns nothing", "def forgets"),
]


def assert_shows(failure, line):
    [shown] = [text for text in str(failure.value).splitlines() if text.startswith("    ")]
    assert __file__ in str(failure.value)
    assert line in shown


@pytest.mark.parametrize(("equations", "advice", "line"), MISTAKES)
def test_a_mistake_in_a_layer(equations, advice, line):
    with pytest.raises(EquationError, match=advice) as failure:
        nl.Network(3, [nl.layer(equations)()])
    assert_shows(failure, line)


@pytest.mark.parametrize(
    ("equations", "details", "advice"),
    [
        (lambda x, c: x + c, {"state": ["c"]}, "its output, and then the next c, but it returns one array"),
        (lambda x, h: (x + h, x), {}, "returns 2 arrays"),
        (lambda x, c: (x, np.append(c, x)), {"state": ["c"]}, "is given a state c of shape"),
        (lambda x: x[3:], {}, "empty array"),
        (lambda x: [x[0], x[1]], {}, "np.stack"),
        (lambda x: "y", {}, "must return an array of numbers"),
    ],
)
def test_a_wrong_result(equations, details, advice):
    with pytest.raises(EquationError, match=advice) as failure:
        nl.Network(3, [nl.layer(**details)(equations)()])
    assert_shows(failure, "lambda x")


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: nl.layer(lambda inputs: inputs), "must call its input x"),
        (lambda: nl.layer(W=3)(lambda x, w: w * x), "no argument of that name"),
        (lambda: nl.layer(W=3)(lambda x, W, b: W * x + b)(), "is a setting unless"),
        (lambda: nl.layer(lambda x, c: (x, c))(), "lists it in state"),
        (lambda: nl.layer(W=("4*size",))(lambda x, W: x), "For four matrices"),
        (lambda: nl.layer(W=("x",))(lambda x, W: x), "cannot have a setting called 'x'"),
        (lambda: nl.layer(lambda x, layout=1: x), "cannot have a setting"),
        (lambda: nl.layer(y=3)(lambda x, y: x), "two meanings"),
        (lambda: nl.layer(lambda x, *others: x), "plainly"),
        (lambda: nl.layer(np.tanh), "def or lambda"),
        (lambda: nl.layer(start={"b": 0})(lambda x: x), "start names 'b'"),
        (lambda: nl.Network(3, [nl.layer(b=3, start={"b": [1, 2]})(lambda x, b: x)()]), "must have"),
    ],
)
def test_a_wrong_declaration(make, advice):
    with pytest.raises(PartError, match=advice):
        make()


@pytest.mark.parametrize("batch_size", [1, None])
@pytest.mark.parametrize(
    ("function", "advice", "line"),
    [
        (lambda y, d: (y - d) if y[0] > d[0] else d - y, "np.where", "if y[0]"),
        (lambda y, d: np.median(y - d), "np.median", "np.median"),
        (lambda y, d: (y - d) * rng.normal(), "draws random", "rng.normal()"),
        (lambda y, d: None, "returns nothing", "lambda y, d: None"),
    ],
)
def test_a_mistake_in_a_loss(function, advice, line, batch_size):
    rule = rules.Backprop(loss=nl.loss(function), batch_size=batch_size)
    with pytest.raises(EquationError, match=advice) as failure:
        nl.train(nl.Network(3, [layers.Dense(3)]), rule, TABLE, TABLE, epochs=1)
    assert_shows(failure, line)


def loops(v):
    while v > 1:
        v = v / 2
    return v


@pytest.mark.parametrize(
    ("function", "advice", "line"),
    [
        (lambda v: math.lgamma(v), "none could be found", "math.lgamma(v)"),
        (lambda v: np.arcsinh(v), "np.arcsinh", "np.arcsinh(v)"),
        (lambda v: v + random.random(), "draws random", "random.random()"),
        (loops, "more than 8 conditions", "while v > 1"),
    ],
)
def test_a_neuron_whose_derivative_cannot_be_found(function, advice, line):
    with pytest.raises(EquationError, match=advice) as failure:
        nl.neuron(function).derivative(1.0)
    assert "derivative=" in str(failure.value)
    assert_shows(failure, line)
