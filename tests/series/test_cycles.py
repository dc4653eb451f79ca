import numpy as np
import pytest
from scipy.signal import lfilter

import neurolab_ro as nl
from neurolab_ro.series.cycles import find_cycle


def drifting_cycle(length, rows, seed):
    """Return an AR(2) series whose poles lie at the angle of this length."""
    radius = 1 - 0.3 / length
    poles = [1, -2 * radius * np.cos(2 * np.pi / length), radius**2]
    return lfilter([1], poles, np.random.default_rng(seed).normal(size=rows))


@pytest.mark.parametrize("length", [11, 60])
def test_a_cycle_with_a_drifting_phase_is_found(length):
    for seed in range(5):
        assert find_cycle(drifting_cycle(length, 40 * length, seed)) == pytest.approx(length, rel=0.1)


@pytest.mark.parametrize("persistence", [0, 0.7, 0.95, 1])
def test_noise_seldom_has_a_cycle(persistence):
    noise = lfilter([1], [1, -persistence], np.random.default_rng(0).normal(size=(200, 300)))
    assert np.mean([find_cycle(y) is not None for y in noise]) <= 0.02


def test_the_forecaster_reads_a_long_cycle_and_does_not_subtract_it():
    model = nl.NARX(hidden=0).fit(drifting_cycle(60, 2400, seed=0))
    assert model.cycle_ == pytest.approx(60, rel=0.1)
    assert model.depth_ >= model.cycle_
    assert model.target_transform_.seasons == ()
