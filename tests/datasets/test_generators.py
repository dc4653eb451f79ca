import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import neurolab_ro as nl
from neurolab_ro import datasets


@pytest.mark.parametrize("name", ["and", "or", "xor"])
def test_a_gate_and_its_negation_match_numpy(name):
    x, d = datasets.logic_gate(name)
    assert_array_equal(d, getattr(np, f"logical_{name}")(*x.T))
    assert_array_equal(datasets.logic_gate("xnor" if name == "xor" else f"n{name}", True)[1], 1 - 2 * d)


@pytest.mark.parametrize(
    ("make", "centres", "radii"),
    [
        (datasets.clouds, [(-1, -1), (1, 1)], [0, 0]),
        (datasets.moons, [(-0.5, -0.25), (0.5, 0.25)], [1, 1]),
        (datasets.rings, [(0, 0), (0, 0)], [1, 0.4]),
    ],
)
def test_without_noise_each_class_lies_on_its_circle(make, centres, radii):
    x, d = make(40, noise=0, random_state=0)
    k = d.astype(int)
    assert d.sum() == 20
    assert_allclose(np.linalg.norm(x - np.array(centres)[k], axis=1), np.array(radii)[k])
    assert_allclose((make(40, noise=0.5, random_state=0)[0] - x).std(), 0.5, rtol=0.25)
    with pytest.raises(nl.InputError, match="noise"):
        make(noise=-1)


def test_each_spiral_turns_evenly_and_the_two_lie_opposite():
    x, d = datasets.spirals(200, noise=0)
    points = x @ [1, 1j]
    radii = np.abs(points)
    unwound = points / radii * np.exp(-2j * np.pi * 1.75 * radii / 1.7)
    assert unwound == pytest.approx(1 - 2 * d)


def test_the_xor_clouds_have_the_classes_of_the_gate():
    x, d = datasets.xor_clouds(100, noise=0.1)
    assert np.array_equal(d, (x[:, 0] > 0) ^ (x[:, 1] > 0))
    assert len(np.unique(np.sign(x), axis=0)) == 4


def test_the_ramp_is_a_plane_and_the_hills_alternate():
    x, d = datasets.ramp(50, noise=0)
    assert d == pytest.approx(x @ [0.25, 0.25])
    x, d = datasets.hills(4000, noise=0)
    for centre, height in [((0, 0.8), -1), ((1.3, 0.8), 1), ((0, -0.8), 1)]:
        assert d[np.linalg.norm(x - centre, axis=1).argmin()] == pytest.approx(height, abs=0.1)
