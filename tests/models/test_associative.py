import itertools
import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard

import neurolab_ro as nl
from neurolab_ro import models, rules
from neurolab_ro.testing import arrays, patterns

eights = patterns((2, 5), 8)
ROWS = hadamard(8)[1:4]


@given(eights)
def test_hamming_returns_the_nearest_exemplar_and_says_when_there_is_a_tie(rows):
    cue, stored = rows[0], rows[1:]
    distances = (stored != cue).sum(axis=1)
    with warnings.catch_warnings(record=True, action="always") as said:
        assert_array_equal(models.Hamming().store(stored).recall(cue), stored[distances.argmin()])
    assert bool(said) == (np.sum(distances == distances.min()) > 1)


@given(patterns(4, 8), patterns(3, 5))
def test_bidirectional_energy_never_rises(keys, values):
    memory = models.BAM().store(keys[1:], values)
    x, y = (path.repeat(2, axis=0) for path in memory.follow(keys[0]))
    assert (np.diff(memory.energy(x[1:], y[:-1])) <= 1e-9).all()
    assert_array_equal(memory.recall(keys[0]), y[-1])


@given(eights)
def test_bsb_stays_in_its_box_and_goes_downhill(rows):
    path, weights = models.BSB().store(rows[1:]).follow(rows[0]), rows[1:].T @ rows[1:]
    assert np.abs(path).max() <= 1
    assert (np.diff(np.vecdot(path, path @ weights)) >= -1e-9).all()


@given(eights)
def test_the_pseudo_inverse_is_exact_for_independent_keys(keys):
    assume(np.linalg.matrix_rank(keys) == len(keys))
    memory = models.LinearAssociator(rules.PseudoInverseStorage()).store(keys, keys[::-1, :3])
    assert_allclose(memory.respond(keys), keys[::-1, :3], atol=1e-9)


@pytest.mark.parametrize("kind", [models.LinearAssociator, models.BAM, models.BSB, models.Hamming])
@pytest.mark.parametrize("coding", [ROWS, (ROWS + 1) // 2], ids=["±1", "0 and 1"])
def test_a_memory_keeps_the_coding_grows_saves_draws_and_refuses(kind, coding, tmp_path):
    memory, sides = kind(), 2 if kind in (models.LinearAssociator, models.BAM) else 1
    with pytest.raises(nl.NotFittedError, match="Call store first"):
        memory.recall(coding)
    memory.store(*[coding[:2]] * sides).save(tmp_path / "memory.npz")
    memory = nl.load(tmp_path / "memory.npz").store(*[coding[2]] * sides)
    assert_array_equal(memory.recall(coding), coding)
    assert memory.plot(coding[0]).axes[1].has_data()
    with pytest.raises(nl.InputError, match="threshold"):
        memory.recall(coding / 2)


def test_running_out_of_sweeps_is_reported():
    with pytest.warns(nl.NotSettledWarning):
        models.BSB(start=0.1, sweeps=2).store(ROWS).recall(ROWS)
    with pytest.warns(nl.NotSettledWarning):
        models.BAM(sweeps=1).store(ROWS[:1], ROWS[:1]).recall(np.r_[-ROWS[0, 0], ROWS[0, 1:]])


@given(arrays(4, 4))
def test_the_energy_is_the_cost_plus_a_constant(cost):
    z = np.array(list(itertools.product([0, 1], repeat=4)))
    assert np.ptp(models.Hopfield.minimising(cost).energy(z) - np.vecdot(z, z @ cost)) < 1e-12
