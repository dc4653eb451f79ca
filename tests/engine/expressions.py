"""Random layers, made of all that equations may use, and a plain loop that runs them with NumPy alone."""

import math
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import erf, expit

import neurolab_ro as nl
from neurolab_ro import neurons

LENGTHS = (1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65)
"""These lie below, at and above the side of a transposed square, and the widths of the vectors."""
MAX_SIZE = 1200
THRESHOLD = 0.137
"""No exact value, such as a padded zero, lies on a jump at this number."""


@nl.neuron
def bent(v, leak=0.2):
    return v / (1 + math.exp(-v)) if v > THRESHOLD else leak * v


FUNCTIONS_OF_ONE = [
    *(np.tanh, np.sin, np.cos, np.arctan, np.abs, np.negative, np.copy, erf, expit),
    *(neurons.tanh, neurons.sigmoid, neurons.linear, bent),
    lambda a: np.exp(-a * a),
    lambda a: np.log1p(a**2),
    lambda a: np.sqrt(1 + a * a),
    lambda a: (1 + a * a) ** -1.5,
    lambda a: np.expm1(np.tanh(a)),
    lambda a: np.maximum(a, THRESHOLD),
    lambda a: np.clip(a, -THRESHOLD, 0.9),
    lambda a: np.where(a > THRESHOLD, np.log(1 + np.abs(a)), 0),
    lambda a: a * (a < THRESHOLD),
    lambda a: a + a,
    lambda a: 1 - a / 2,
]
FUNCTIONS_OF_TWO = [
    *(np.add, np.add, np.add, np.subtract, np.logaddexp),
    lambda a, b: b + a,
    lambda a, b: a * np.tanh(b),
    lambda a, b: np.sin(a) * b,
    lambda a, b: a / (1 + b * b),
    lambda a, b: (1.5 + np.sin(a)) ** np.tanh(b),
    lambda a, b: np.maximum(a, b + THRESHOLD),
    lambda a, b: np.minimum(b + THRESHOLD, a),
    lambda a, b: np.where(b > THRESHOLD, a, b),
    lambda a, b: np.where((a > THRESHOLD) | (b < -THRESHOLD), 0, a),
    lambda a, b: np.where(b > THRESHOLD, 0.5, a),
]


def choose(rng, options):
    return options[rng.integers(len(options))]


def random_shape(rng, max_size=130):
    while True:
        shape = tuple(choose(rng, LENGTHS) for _ in range(rng.integers(1, 4)))
        if math.prod(shape) <= max_size:
            return shape


def fitted(a, shape):
    """Return an array of this shape, made of the first numbers of `a`, repeated if they are too few."""
    size = math.prod(shape)
    if np.size(a) == size:
        return np.reshape(a, shape)
    flat = np.ravel(a) if np.size(a) > size else np.tile(np.ravel(a), math.ceil(size / np.size(a)))
    return flat[:size].reshape(shape)


# Each of the next functions is given the shape of a first operand, which has at least one axis. It returns an
# operation, followed by the shape of its second operand if it has one.


def elementwise(rng, shape):
    return (choose(rng, FUNCTIONS_OF_ONE),)


def pairwise(rng, shape):
    return choose(rng, FUNCTIONS_OF_TWO), shape


def addition(rng, shape):
    return np.add, shape


def broadcast(rng, shape):
    other = [choose(rng, (1, length)) if length > 1 else choose(rng, LENGTHS) for length in shape]
    other = [choose(rng, LENGTHS), *other][rng.integers(len(shape) + 2) :]
    return choose(rng, FUNCTIONS_OF_TWO), tuple(other)


def product(rng, shape):
    other = choose(rng, [(), (choose(rng, LENGTHS),)])
    if rng.random() < 0.5:
        return lambda a, b: a @ b / math.sqrt(shape[-1]), (shape[-1], *other)
    return lambda a, b: b @ a, (*other, shape[max(len(shape) - 2, 0)])


def einsum(rng, shape):
    left = "abcdefgh"[: len(shape)]
    lengths = dict(zip(left, shape, strict=True)) | {"y": choose(rng, LENGTHS), "z": choose(rng, (1, 2, 8))}
    right = "".join(rng.permutation(list(lengths))[: rng.integers(4)])
    letters = sorted(set(left + right))
    result = "".join(rng.permutation(letters)[: rng.integers(len(letters) + 1)])
    terms = math.prod(lengths[letter] for letter in letters if letter not in result)
    other = tuple(lengths[letter] for letter in right)
    return lambda a, b: np.einsum(f"{left},{right}->{result}", a, b) / math.sqrt(terms), other


def reduction(rng, shape):
    function = choose(rng, (np.sum, np.mean, np.max, np.max, np.min, np.var))
    axes = tuple(rng.permutation(len(shape))[: rng.integers(1, len(shape) + 1)].tolist())
    keepdims = bool(rng.integers(2))
    return (lambda a: function(a, axis=axes, keepdims=keepdims),)


def slices(rng, shape):
    index = []
    for length in shape:
        start = int(rng.integers(length))
        step = choose(rng, (1, 1, 2, 3, -1, -2))
        index.append(
            choose(rng, [start, slice(start, None, step), slice(None, None, step), slice(start + 1)])
        )
    index.insert(rng.integers(len(index) + 1), choose(rng, (None, Ellipsis)))
    return (lambda a: a[tuple(index)],)


def fancy_index(rng, shape):
    axis = rng.integers(len(shape))
    index = rng.integers(-shape[axis], shape[axis], choose(rng, LENGTHS))
    return (lambda a: np.take(a, index, axis),)


def lookup(rng, shape):
    def look_up(table, b):
        return table[np.floor(0.999 * len(table) * np.sin(3 * b + THRESHOLD)).astype(int)]

    return look_up, choose(rng, [(), (3,), (2, 2), (9,)])


def rearrangement(rng, shape):
    order = rng.permutation(len(shape)).tolist()
    axis = order[0]
    options = [
        lambda a: a.transpose(order),
        lambda a: a.T,
        lambda a: a.reshape(shape[::-1]),
        lambda a: a.reshape(shape[axis], -1),
        lambda a: a.T.ravel(),
        lambda a: np.roll(a, 1, axis),
        lambda a: np.repeat(a, 2, axis),
        lambda a: np.broadcast_to(a, (3, *shape)),
        lambda a: np.diagonal(np.atleast_2d(a)),
        lambda a: np.cumsum(a, axis),
    ]
    return (choose(rng, options),)


def concatenation(rng, shape):
    axis = rng.integers(len(shape))
    other = (*shape[:axis], choose(rng, LENGTHS), *shape[axis + 1 :])
    options = [lambda a, b: np.concatenate([a, b], axis), lambda a, b: np.concatenate([b, a, b], axis)]
    return choose(rng, options), other


def padding(rng, shape):
    widths = rng.integers(3, size=(len(shape), 2))
    mode = choose(rng, ("constant", "constant", "edge", "reflect", "wrap"))
    return (lambda a: np.pad(a, widths, mode),)


def windows(rng, shape):
    axis = int(rng.integers(len(shape)))
    size = min(rng.integers(1, 4), shape[axis])
    stride = rng.integers(1, 3)
    return (lambda a: sliding_window_view(a, size, axis)[::stride],)


OPERATIONS = [
    *(elementwise, addition, pairwise, broadcast, product, einsum, reduction, slices),
    *(fancy_index, lookup, rearrangement, concatenation, padding, windows),
]


class Step(NamedTuple):
    name: str
    function: object
    operands: list
    """The name of each operand, and the shape to which it is fitted."""


class Expression:
    """Equations that are made of a list of (operation, seed). The seeds decide all the details."""

    def __init__(self, recipe, seed, states):
        self.arguments = (recipe, seed, states)
        rng = np.random.default_rng(seed)
        self.input_shape = random_shape(rng)
        self.states = {name: random_shape(rng, 70) for name in states}
        self.parameters = {"W0": random_shape(rng)}
        self.shapes = {"x": self.input_shape} | self.states | self.parameters
        self.steps = []
        for operation, step_seed in recipe:
            self._add(operation, np.random.default_rng(step_seed))
        self.output = [self._pick(rng)]
        if rng.random() < 0.7:  # Otherwise much would often be computed for nothing.
            used = {name for step in self.steps for name, _ in step.operands}
            self.output += [step.name for step in self.steps if step.name not in used]
        self.is_constant = rng.random() < 0.02
        self.next_states = {name: self._pick(rng) for name in states if name != "h"}
        self.squash = choose(rng, (np.tanh, neurons.tanh, np.copy))

    def __repr__(self):
        recipe, seed, states = self.arguments
        steps = ", ".join(f"({operation.__name__}, {step_seed})" for operation, step_seed in recipe)
        return f"Expression([{steps}], {seed}, {states})"

    def _pick(self, rng):
        """Choose among the arrays so far, and prefer the latest."""
        names = list(self.shapes)
        return names[-1] if self.steps and rng.random() < 0.4 else choose(rng, names)

    def _add(self, operation, rng):
        first = self._pick(rng)
        shape = self.shapes[first] or (1,)
        function, *other_shapes = operation(rng, shape)
        if any(math.prod(other) > MAX_SIZE for other in other_shapes):
            return
        result = function(np.zeros(shape), *map(np.zeros, other_shapes))
        if np.size(result) > MAX_SIZE or np.ndim(result) > 5:
            return
        operands = [(first, shape)]
        for other in other_shapes:
            name = self._pick(rng)
            if rng.random() < 0.4:
                name = f"W{len(self.parameters)}"
                self.parameters[name] = other or (1,)
                self.shapes[name] = other or (1,)
            operands.append((name, other))
        self.steps.append(Step(f"a{len(self.steps)}", function, operands))
        self.shapes[self.steps[-1].name] = np.shape(result)

    def __call__(self, values):
        """Return the output, and the next value of each state but h."""
        for name, function, operands in self.steps:
            values[name] = function(*(fitted(values[operand], shape) for operand, shape in operands))
        parts = [values[name] for name in self.output]
        y = parts[0] if len(parts) == 1 else np.concatenate([np.ravel(part) for part in parts])
        if self.is_constant:
            y = np.arange(3.0)
        if "h" in self.states:
            y = self.squash(fitted(y, self.states["h"]))
        states = [fitted(values[source], self.states[name]) for name, source in self.next_states.items()]
        return y, *map(self.squash, states)

    def network(self, dtype="float64"):
        """Return the layer behind a gain, whose gradient shows that of the layer's input."""
        names = ", ".join(["x", *self.states, *self.parameters])
        equations = eval(f"lambda {names}: expression(dict(locals()))", {"expression": self, "__name__": "a"})
        gain = nl.layer(gain=self.input_shape)(lambda x, gain: gain * x)
        layer = nl.layer(state=self.states, **self.parameters)(equations)
        network = nl.Network(self.input_shape, [gain(), layer()], dtype=dtype)
        network.parameters = np.random.default_rng(0).uniform(-1, 1, len(network.parameters))
        return network

    def run(self, w, x, lengths, held=None):
        """Return the outputs, and the states before each row. `held` gives the states at some rows."""
        shapes = {"gain": self.input_shape} | self.parameters
        pieces = np.split(w, np.cumsum([math.prod(shape) for shape in shapes.values()]))
        weights = {name: pieces[k].reshape(shape) for k, (name, shape) in enumerate(shapes.items())}
        starts = set(np.cumsum([0, *lengths]))
        outputs = []
        states = []
        for row in range(len(x)):
            if row in starts:
                state = {name: np.zeros(shape) for name, shape in self.states.items()}
            state = (held or {}).get(row, state)
            states.append(state)
            y, *others = self(weights | state | {"x": weights["gain"] * x[row].reshape(self.input_shape)})
            state = dict(zip(self.next_states, others, strict=True)) | {"h": y}
            outputs.append(np.ravel(y))
        return np.array(outputs), states


def expressions(states=((),)):
    seeds = st.integers(0, 10**6)
    recipes = st.lists(st.tuples(st.sampled_from(OPERATIONS), seeds), max_size=12)
    longer_recipes = st.builds(list.__add__, recipes, recipes)
    return st.builds(Expression, longer_recipes, seeds, st.sampled_from(states))
