"""The written-out equations give the model's own numbers."""

import io
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import neurolab_ro as nl
from neurolab_ro import neurons
from tests.forecast.signals import plant

Y, U = plant(200)
LATE = 1.0 * (np.arange(200) >= 185)
AWKWARD = 'a"""\nraise SystemExit %$ \\input{x}'
CASES = {
    "season": lambda: (nl.NARX(), nl.datasets.airline().to_numpy(), None),
    "classic": lambda: (nl.NARX.classic(3, neuron=neurons.sigmoid(slope=2)), Y, U),
    "late input": lambda: (nl.NARX(), Y + 5 * LATE, np.c_[U, LATE]),
    "logarithm": lambda: (nl.NARX(transform="log"), np.exp(Y), None),
    "two outputs": lambda: (nl.NARX(2, [0, 1], 2), pd.DataFrame({AWKWARD: Y, "b": Y**2}), np.c_[U, U[::-1]]),
}


def matrix(values):
    """An array as MATLAB source, in which a single series is a row vector."""
    rows = [] if values is None else np.atleast_2d(values).tolist()
    return "[" + "; ".join(", ".join(map(repr, row)) for row in rows) + "]"


@pytest.fixture(scope="module", params=CASES)
def case(request):
    model, y, u = CASES[request.param]()
    start = np.asarray(y)[:50]
    return model.fit(y, u), u, start, model.simulate(u, start, steps=200)


def test_the_numpy_function(case):
    model, u, start, expected = case
    exec(model.to_numpy(), scope := {})
    assert scope["simulate"](u, start, 200) == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.skipif(not shutil.which("octave"), reason="needs GNU Octave")
def test_the_matlab_function(case, tmp_path):
    model, u, start, expected = case
    (tmp_path / "narx_simulate.m").write_text(model.to_matlab())
    np.savetxt(tmp_path / "y.txt", start)
    script = f"printf('%.17g ', narx_simulate({matrix(u)}, load('y.txt'), 200)')"
    printed = subprocess.check_output(["octave", "--quiet", "--eval", script], cwd=tmp_path, text=True)
    assert np.loadtxt(io.StringIO(printed)) == pytest.approx(expected.ravel(), rel=1e-9, abs=1e-9)


def wrong_calls(u, start):
    """The arguments u, y_start and steps, each time with one mistake, and the words that name it."""
    with_gap = start.astype(float)
    with_gap[-1] = np.nan
    calls = [
        (u, np.c_[start, start], 200, "y_start has (shape|size)"),
        (u, np.c_[start, start].T, 200, "y_start has (shape|size)"),
        (u, start[:1], 200, "y_start has 1 rows"),
        (u, np.concatenate([start] * 5), 200, "y_start has 250 rows"),
        (u, with_gap, 200, "y_start has gaps"),
    ]
    if start.ndim == 2:
        calls.append((u, start.T, 200, "y_start has (shape|size)"))
    if u is None:
        return [*calls, (U, start, 200, "no inputs"), (None, start, None, "no inputs")]
    return [
        *calls,
        (np.array([U, U]), start, None, "u has (shape|size) .2,? 200"),
        (np.c_[u, u], start, None, "u has (shape|size)"),
        (None, start, 200, "u has (shape|size)"),
        (u, start, 150, "u has 200 rows, but steps is 150"),
    ]


def test_the_numpy_function_refuses_wrong_shapes(case):
    model, u, start, _ = case
    exec(model.to_numpy(), scope := {})
    for *arguments, words in wrong_calls(u, start):
        with pytest.raises(ValueError, match=words):
            scope["simulate"](*arguments)


@pytest.mark.skipif(not shutil.which("octave"), reason="needs GNU Octave")
def test_the_matlab_function_refuses_wrong_shapes(case, tmp_path):
    model, u, start, _ = case
    (tmp_path / "narx_simulate.m").write_text(model.to_matlab())
    calls = wrong_calls(u, start)
    script = [
        f"try, narx_simulate({', '.join(map(matrix, arguments))}); disp('accepted'); "
        "catch problem, disp(problem.message); end"
        for *arguments, _ in calls
    ]
    (tmp_path / "calls.m").write_text("\n".join(script))
    printed = subprocess.check_output(["octave", "--quiet", "calls.m"], cwd=tmp_path, text=True)
    for (*_, words), message in zip(calls, printed.splitlines(), strict=True):
        assert re.search(words, message)


def test_latex_holds_the_numbers_and_keeps_names_in_comments(case):
    model = case[0]
    lines = [line for line in model.to_latex().splitlines() if not line.startswith("%")]
    assert lines[0] == r"\documentclass{article}" and r"\input" not in "".join(lines)
    assert repr(float(model.target_transform_.outputs.spread[0])) in "".join(lines)
