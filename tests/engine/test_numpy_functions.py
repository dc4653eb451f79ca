"""Whatever equations are allowed to do gives NumPy's result."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose
from scipy import special

import neurolab_ro as nl
from neurolab_ro.engine.equations.numpy_functions import FUNCTIONS
from neurolab_ro.engine.tape.runner import TapeRunner
from neurolab_ro.utils.data import Data

ORDINARY = [-7.0, -2.5, -1.0, -0.3, 0.0, 0.25, 0.5, 1.0, 2.0, 3.7]
EXTREME = [np.nan, np.inf, -np.inf, -1000.0, 1000.0, -50.0, 1e-20, -1e-20]
TABLE = np.sin(np.arange(12.0) ** 2).reshape(3, 4)


def on_the_tape(function, rows, dtype="float64"):
    """Return the function of each row. The runner is called directly, since a network refuses NaN."""
    network = nl.Network(rows.shape[1:], [nl.layer(lambda x: function(x))()], dtype=dtype)
    data = Data.plain(rows.reshape(len(rows), -1), np.empty((len(rows), 0)))
    outputs = TapeRunner(network.wiring, network.parameters, data).outputs()
    return outputs.reshape(len(rows), *network.output_shape)


def assert_is_numpys(function, rows):
    with np.errstate(all="ignore"):
        expected = np.array([np.atleast_1d(function(row.copy())) for row in rows], dtype=float)
    found = on_the_tape(function, rows)
    assert found.shape == expected.shape
    assert_allclose(found, expected, rtol=1e-13, atol=1e-300 if rows.ndim == 2 else 1e-14)


def ufunc(name):
    function = getattr(np, name, None) or getattr(special, name, None)
    return function if isinstance(function, np.ufunc) and function.signature is None else None


UFUNCS = [name for name in FUNCTIONS if ufunc(name)]


@pytest.mark.parametrize("name", UFUNCS)
def test_a_function_of_single_numbers(name):
    function = ufunc(name)
    numbers = ORDINARY + EXTREME
    if name in ("floor_divide", "remainder"):  # These differ from NumPy's within rounding of a jump.
        numbers = [-7.0, -2.5, -1.0, 0.0, 0.25, 2.0, 3.0, np.nan, np.inf, -np.inf]
    if "power" in name:  # NumPy itself has two answers for the square root of minus infinity.
        numbers.remove(-np.inf)
    rows = np.stack(np.meshgrid(*[numbers] * function.nin), axis=-1).reshape(-1, function.nin)
    if name.startswith(("bitwise", "invert")):
        assert_is_numpys(lambda x: function(*(x > 0)), rows)
        return
    assert_is_numpys(lambda x: function(*x), rows)
    if function.nin == 2:
        for number in (0, 1, 2, 3, 0.5, -1):
            assert_is_numpys(lambda x, number=number: function(x[0], number), rows)
            assert_is_numpys(lambda x, number=number: function(number, x[0]), rows)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("function", [np.exp, np.tanh, special.expit])
def test_the_exponentials_are_exact_to_a_few_ulp(function, dtype):
    limit = np.log(np.finfo(dtype).max) - 2
    small = np.geomspace(1e-12, 1, 2000)
    x = np.concatenate([np.linspace(-limit, limit, 4000), np.linspace(-5, 5, 4000), small, -small]).astype(
        dtype
    )
    expected = function(x.astype(float))
    errors = on_the_tape(function, x.reshape(-1, 100), dtype).ravel() - expected
    assert np.abs(errors / np.spacing(expected.astype(dtype))).max() <= 6


def another_name_sees_the_change(x):
    a = 2 * x
    b = a
    a += 1
    a @= np.eye(4)[::-1]
    return b


def copies_do_not_see_the_change(x):
    kept = [x.copy(), x * 1, +x, x**1, x.flatten().reshape(3, 4), x.astype(float), np.clip(x, None, np.inf)]
    number = x[0, 0]
    total = number
    total += 1
    x *= 3
    return sum(kept) + x + number + total


CALLS = """
np.reshape(x, (2, -1)); x.reshape(4, 3, order="F"); x.reshape((6, 2)); np.ravel(x.T); x.ravel("F")
x.flatten(); np.transpose(x[None], (2, 0, 1)); np.matrix_transpose(x); x.mT; np.swapaxes(x, 0, 1)
np.moveaxis(x[None], 0, -1); np.squeeze(x[:1]); np.expand_dims(x, (0, 2)); np.atleast_1d(x[0, 0])
np.atleast_2d(x[0]); np.broadcast_to(x, (2, 3, 4)); np.flip(x); np.fliplr(x); np.flipud(x); np.roll(x, 5)
np.tile(x, (2, 1)); np.repeat(x, [1, 0, 2], axis=0); np.split(x, 2, axis=1)[1]; np.array_split(x, 2)[1]
np.hsplit(x, [1])[1]; np.vsplit(x, 3)[2]; np.diagonal(x, 1); np.take(x, [5, -1, 20], mode="clip")
sliding_window_view(x, (2, 2)); x[[2, 0], [1, 1]]; x[TABLE > 0]; x[::-2, None, 3:0:-1]; np.sum(x); x.sum(1)
np.max(x, axis=(0, 1), keepdims=True); np.amax(x, 0); np.min(x, -1); np.amin(x); np.mean(x, 0)
np.var(x, 1, ddof=1); np.std(x, axis=0, keepdims=True); np.any(x > 0.9, 0); np.all(x, 1); (x > -0.9).all(0)
x.sum(()); np.linalg.norm(x); np.linalg.norm(x, 1, axis=0); np.linalg.norm(x[0], 2); np.cumsum(x)
x.cumsum(-1); np.trace(x); np.diff(x); np.diff(x, 2, 0); np.clip(x, -0.5, 0.5); x.clip(max=0.2)
np.clip(0.3, x, 1); np.where(x, 1, x[0]); np.einsum("ij,kj", x, x); np.einsum("ii->i", x[:, :3])
np.einsum("...j,j,...->...", x, x[1], [1, 2, 3]); np.einsum("ba", x); np.matmul(x[:, None], x.T); x[0] @ x[1]
np.dot(x[None], x.T[None]); np.dot(2, x); np.tensordot(x, x, (0, 0)); np.tensordot(x, x); np.inner(x, x)
np.inner(x, 2); np.vecdot(x, x[0]); np.outer(x, [1, 2]); np.concatenate([x, TABLE], axis=None)
np.append(x, 1); np.stack([x, TABLE], -1); np.hstack([x[0], 1]); np.vstack([x, x[0]])
np.pad(x, 1, constant_values=2); np.pad(x, ((1, 0), (0, 2))); np.pad(x, (1, 2), "symmetric"); np.diag(x)
np.diag(x[0]); np.tril(x, 1); np.triu(x, -1); np.tril(x[0], 1); np.triu(x[0]); np.copy(x); np.zeros_like(x)
np.ones_like(x); np.full_like(x, 2.5); np.shape(x)[0] * x; np.ndim(x) * x; np.size(x) * x
x[..., None] ** np.arange(3); (x > 0) + (x > 0.5); (x > 0) * (x < 0.5) + True; (x > 0).sum(0)
(x > 0).mean(); (x > 0).max(0) + (x > 0).min(0); (x > 0) @ (x > 0).T; np.einsum("ij->i", x > 0)
np.diff(x > 0); np.cumsum(x > 0); np.trace(x > 0); ~np.tril(x > 0)
np.concatenate([x > 0, x > 0]) + np.vstack([x > 0.5, x > 0.5]); abs(x > 0) + (x > 0)
np.square(x > 0) + (x > 0); np.full_like(x > 0, 2.5) * x; np.pad(x > 0, 1, constant_values=3)
np.ones_like(x > 0) + (x > 0); x.astype(bool) + (x > 0); (3 * x).astype(int); (3 * x).astype(int) / 2
(3 * x).astype(int) // 2; np.full_like(x.astype(int), 2.5) * x; np.reciprocal((3 * x * x).astype(int) + 1)
np.pad(x.astype(int), 1, constant_values=1.5); np.where(x > 0, 1, 0); x[(x[0] > 0).astype(int) + 1]
x[np.where(x > 0, -1, 0)]; (x > 0)[(x[0] > 0).sum() % 3] + (x[0] > 0); another_name_sees_the_change(x)
copies_do_not_see_the_change(x)
"""
CALL_LIST = [call for line in CALLS.strip().splitlines() for call in line.split("; ")]


@pytest.mark.parametrize("call", CALL_LIST)
def test_a_function_of_arrays(call):
    scope = globals() | {"sliding_window_view": sliding_window_view}
    function = eval(f"lambda x: {call}", scope)
    rows = np.random.default_rng(0).uniform(-1, 1, (9, 3, 4))
    if "int" not in call:
        rows[0, 1, 2] = np.nan
        rows[1, 2, 0] = np.inf
        rows[2, 0, 3] = -np.inf
    assert_is_numpys(function, rows)


def test_every_function_is_compared_with_numpy():
    assert [name for name in FUNCTIONS if name not in UFUNCS and f"{name}(" not in CALLS] == []


@pytest.mark.parametrize(
    ("equations", "slope"),
    [
        (lambda x, w: np.logaddexp(0, w), 0.5),
        (lambda x, w: np.sum(w ** np.arange(4)), 1),
        (lambda x, w: np.linalg.norm(w), 0),
        (lambda x, w: np.hypot(w, w), 0),
        (lambda x, w: np.where(w > 0, np.log(w), w), 1),
        (lambda x, w: np.sign(w) + np.heaviside(w, 0.5), 0),
        (lambda x, w: (w - 1000) / (1 + np.exp(1000 - w)), 0),
    ],
)
def test_the_slope_at_zero_is_finite(equations, slope):
    network = nl.Network(1, [nl.layer(w=1, start={"w": 0})(equations)()])
    assert_allclose(network.gradient([[1]], network([[1]]) - 1), slope, atol=1e-15)
