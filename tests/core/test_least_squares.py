import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro.engine.gram import NARROW, Gram


def chwirut(b, x):
    return np.exp(-b[0] * x) / (b[1] + b[2] * x)


def gauss(b, x):
    return b[0] * np.exp(-b[1] * x) + sum(b[k] * np.exp(-(((x - b[k + 1]) / b[k + 2]) ** 2)) for k in (2, 5))


NIST = {
    "Chwirut1": chwirut,
    "Chwirut2": chwirut,
    "DanWood": lambda b, x: b[0] * x ** b[1],
    "Gauss1": gauss,
    "Gauss2": gauss,
    "Lanczos3": lambda b, x: sum(b[k] * np.exp(-b[k + 1] * x) for k in (0, 2, 4)),
    "Misra1a": lambda b, x: b[0] * (1 - np.exp(-b[1] * x)),
    "Misra1b": lambda b, x: b[0] * (1 - (1 + b[1] * x / 2) ** -2),
}


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values_to_four_digits(name, start, reference):
    text = (reference / "nist_strd" / f"{name}.dat").read_text()
    values = np.loadtxt(re.findall(r"b\d+ =(.+)", text))
    y, x = np.loadtxt(text.splitlines()[60:]).T

    def jacobian(b):  # the complex step is exact to rounding
        return np.column_stack([NIST[name](b + 1e-30j * unit, x).imag * 1e30 for unit in np.eye(len(b))])

    fit = nl.least_squares(lambda b: NIST[name](b, x), jacobian, y, values[:, start], min_grad=1e-10)
    assert_allclose(fit.w, values[:, 2], rtol=1e-4)


@given(st.integers(1, 1000), st.integers(1, 19) | st.just(NARROW + 1), st.sampled_from("CF"))
def test_the_gram_product_matches_numpy(rows, columns, order):
    a = np.random.default_rng(0).normal(size=(rows, columns)).copy(order)
    gram = Gram(columns)
    gram.add(a)
    gram.add(a[:3])
    assert_allclose(np.tril(gram.products), np.tril(a.T @ a + a[:3].T @ a[:3]), atol=1e-10)


def test_a_model_that_turns_nan_ends_the_search():
    fit = nl.least_squares(lambda w: np.where(w == 1, w, np.nan), lambda w: [[1.0]], [5], [1.0])
    assert fit.w == 1
