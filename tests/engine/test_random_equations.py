"""The tape gives what NumPy gives, and the gradients that finite differences give, for random equations.

For a long search, set NEUROLAB_RO_EXAMPLES to some thousands.
"""

import os
from unittest.mock import patch

import numpy as np
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.losses import squared
from neurolab_ro.engine.tape import plans
from neurolab_ro.engine.tape.runner import TapeRunner
from tests.engine.expressions import expressions

search = settings(
    max_examples=int(os.environ.get("NEUROLAB_RO_EXAMPLES", 30)), suppress_health_check=list(HealthCheck)
)
STEP = 1e-6
TOLERANCES = {"float64": 1e-10, "float32": 1e-3}
STATES = (("h",), ("c",), ("h", "c"), ("c", "s", "r"))

dtypes = st.sampled_from(list(TOLERANCES))
row_counts = st.sampled_from([1, 2, 3, 4, 7, 8, 9, 16, 17, 33, 65, 70])
sequence_lengths = st.one_of(
    st.lists(st.integers(1, 12), min_size=1, max_size=2),
    st.builds(lambda length, count: [length] * count, st.integers(1, 5), st.sampled_from([4, 8, 9, 17, 33])),
    st.lists(st.integers(3, 6), min_size=5, max_size=12),
)


@nl.gradient_rule(state=["total"])
def add_up(g, total):
    """Leave the weights alone, and sum the gradients of the batches."""
    return 0.0, total + g


class Problem:
    """An expression's network on random data, with what NumPy makes of it."""

    def __init__(self, expression, lengths, dtype="float64"):
        rng = np.random.default_rng(1)
        self.expression = expression
        self.lengths = lengths
        self.tolerance = TOLERANCES[dtype]
        self.network = expression.network(dtype)
        self.w = self.network.parameters.astype(float)
        self.x = rng.uniform(-1, 1, (sum(lengths), self.network.inputs)).astype(dtype).astype(float)
        self.d = rng.uniform(-1, 1, (sum(lengths), self.network.outputs))
        self.direction = rng.normal(size=len(self.w))
        self.y, self.states = self.run(0)
        assume(np.abs(self.y).max() < 100)
        self.sequences = [np.split(rows, np.cumsum(lengths)[:-1]) for rows in (self.x, self.d)]

    def run(self, step, held=None):
        with np.errstate(all="ignore"):
            return self.expression.run(self.w + step * self.direction, self.x, self.lengths, held)

    def runner(self, kind):
        return kind(self.network.wiring, self.network.parameters, self.network.data(*self.sequences))

    def slopes(self, batch_size=None):
        """Return dy/dw along the direction. With batches, the state at the start of each is a constant."""
        held = {row: self.states[row] for row in range(0, len(self.x), batch_size or len(self.x))}
        forward = (self.run(STEP, held)[0] - self.y) / STEP
        backward = (self.y - self.run(-STEP, held)[0]) / STEP
        assume(np.abs(forward - backward).max() < 1e-3)  # Otherwise a corner or a jump lies within the step.
        return (forward + backward) / 2

    def check_gradient(self, gradient, terms):
        tolerance = max(self.tolerance / 10, 1e-7) * (1 + np.abs(terms).sum())
        assert_allclose(gradient @ self.direction, terms.sum(), rtol=0, atol=tolerance)

    def check(self, runner):
        terms = (self.y - self.d) * self.slopes()
        assert_allclose(runner.outputs(), self.y, rtol=self.tolerance, atol=self.tolerance)
        for _ in range(2):  # The second pass must not see anything that the first has left behind.
            loss, gradient = runner.gradient(squared)
            assert_allclose(loss, np.sum((self.y - self.d) ** 2), rtol=self.tolerance)
            self.check_gradient(gradient, terms)

    def check_batches(self, batch_size):
        rows = np.arange(len(self.x))
        rows_in_batch = np.bincount(rows // batch_size)[rows // batch_size]
        terms = (self.y - self.d) * self.slopes(batch_size) / rows_in_batch[:, None]
        nl.train(self.network, add_up(batch_size=batch_size), *self.sequences, epochs=1, progress=False)
        self.check_gradient(self.network.learning["state"]["total"], terms)


@search
@given(expressions(), row_counts, dtypes, st.sampled_from([1, 3, plans.MAX_STEPS]))
def test_rows(expression, rows, dtype, max_steps):
    problem = Problem(expression, [rows], dtype)
    with patch.object(plans, "MAX_STEPS", max_steps):
        problem.check(problem.runner(TapeRunner))


@search
@given(expressions(STATES), sequence_lengths, dtypes, st.sampled_from([1, 2, 3, plans.MAX_STEPS]))
def test_sequences_whole_and_in_windows(expression, lengths, dtype, max_steps):
    problem = Problem(expression, lengths, dtype)
    with patch.object(plans, "MAX_STEPS", max_steps):
        problem.check(problem.runner(TapeRunner))


@search
@given(expressions(((), *STATES)), sequence_lengths, dtypes, st.integers(1, 40), st.sampled_from([2, 64]))
def test_batches_that_cut_sequences_and_end_with_a_partial_one(expression, lengths, dtype, size, max_steps):
    with patch.object(plans, "MAX_STEPS", max_steps):
        Problem(expression, lengths, dtype).check_batches(size)


@search
@given(expressions(((), *STATES)), st.lists(st.integers(1, 5), min_size=1, max_size=3))
def test_one_sample_at_a_time(expression, lengths):
    problem = Problem(expression, lengths)
    problem.check(problem.runner(StepwiseRunner))


@search
@given(expressions(), st.sampled_from([1, 9, 73, 250]), dtypes)
def test_the_jacobian_of_each_sample(expression, rows, dtype):
    problem = Problem(expression, [rows], dtype)
    assume(problem.network.outputs <= 200)
    blocks = problem.runner(TapeRunner).jacobian()
    found = np.concatenate([np.c_[block[:, :-1] @ problem.direction, block[:, -1]] for block in blocks])
    slopes = problem.slopes().ravel()
    # The rows may come in any order, provided that each stays beside its error.
    tolerance = max(problem.tolerance, 1e-6)
    assert_allclose(np.sort(found[:, 0]), np.sort(slopes), rtol=tolerance, atol=tolerance)
    terms = slopes * (problem.d - problem.y).ravel()
    assert_allclose(found[:, 0] @ found[:, 1], terms.sum(), atol=tolerance * (1 + np.abs(terms).sum()))


@search
@given(expressions(STATES), st.integers(1, 5))
def test_the_jacobian_through_time(expression, steps):
    problem = Problem(expression, [steps])
    assume(problem.network.outputs <= 200)
    slopes = problem.slopes()
    assert_allclose(problem.network.jacobian(problem.x) @ problem.direction, slopes, rtol=1e-6, atol=1e-6)


def test_a_lane_whose_sequence_has_ended_does_not_overflow():
    multiplying = nl.layer(W=(1, 1), U=(1, 1))(lambda x, h, W, U: x * (U @ h) + W @ x)
    network = nl.Network(1, [multiplying()])
    network.parameters = 1
    x = [np.full((400, 1), 0.1)] * 7 + [np.array([[0.1], [10.0]])]  # 10⁴⁰⁰ is no float.
    arguments = (network.wiring, network.parameters, network.data(x, x))
    _, expected = StepwiseRunner(*arguments).gradient(squared)
    assert_allclose(TapeRunner(*arguments).gradient(squared)[1], expected)
