import numpy as np
import pytest

from neurolab_ro import rules
from neurolab_ro.utils.errors import InputError
from tests.playground.opening import open_view


def run_to_rest(view):
    view.running = True
    for _ in range(20 * 35):
        view.step()
        if not view.running:
            return view
    raise AssertionError("The run did not stop.")


@pytest.mark.parametrize("letters", [1, 3, 8])
def test_the_energy_falls_until_no_unit_opposes_its_net_input(letters):
    view = run_to_rest(open_view("hopfield", letters=letters, noise=0.4))
    weights = view.stored.T @ view.stored / 35
    np.fill_diagonal(weights, 0)
    assert view.energies[0] == pytest.approx(-view.cue @ weights @ view.cue / 2)
    assert view.energies[-1] == pytest.approx(-view.state @ weights @ view.state / 2)
    assert np.diff(view.energies).max() < 1e-9
    assert (view.state * (weights @ view.state)).min() > -1e-9
    assert view.limits[0] < view.energies[-1] < view.energies[0] < view.limits[1]


def test_the_pseudo_inverse_holds_letters_that_hebbian_storage_loses():
    def letters_held(rule):
        view = open_view("hopfield", letters=8, noise=0)
        view.assign("rule", rule)
        view.restart()
        held = 0
        for slot in range(8):
            view.choose_pattern(6 * (slot % 4) + 3, 8 * (slot // 4) + 4)
            assert (view.state == view.stored[slot]).all()
            held += "at rest in a stored pattern" in view.status()
        return held

    assert letters_held("Hebbian") < letters_held("pseudo-inverse") == 8


def test_a_stroke_paints_the_opposite_of_its_first_pixel_with_no_gaps():
    view = open_view("hopfield")
    view.clear()
    view.begin_stroke(0.5, 2.5)
    view.continue_stroke(9, 2.5)
    assert np.flatnonzero(view.state > 0).tolist() == [10, 11, 12, 13, 14]
    view.begin_stroke(1.5, 2.5)
    view.continue_stroke(1.5, -50)
    assert np.flatnonzero(view.state > 0).tolist() == [10, 12, 13, 14]


def test_a_drawing_is_stored_recalled_and_kept_in_the_address():
    view = open_view("hopfield", letters=1)
    view.clear()
    view.begin_stroke(0.5, 0.5)
    view.continue_stroke(0.5, 6.5)
    drawing = view.state.copy()
    view.store_drawing()
    with pytest.raises(InputError, match="stored already"):
        view.store_drawing()
    view.begin_stroke(4.5, 4.5)
    assert (run_to_rest(view).state == drawing).all()
    assert (open_view("hopfield", drawings=view.texts["drawings"]).stored[-1] == drawing).all()
    view.forget_drawings()
    assert len(view.stored) == 1


@pytest.mark.parametrize("text", ["01", "2" * 35, ",".join(5 * ["1" * 35])])
def test_bad_drawings_and_too_many_are_refused(text):
    with pytest.raises(InputError, match="drawing"):
        open_view("hopfield", drawings=text)


def test_the_cue_outlasts_a_change_of_the_memory_but_not_of_the_noise():
    view = run_to_rest(open_view("hopfield"))
    cue = view.cue.copy()
    view.assign("letters", "5")
    view.restart()
    assert (view.state == cue).all()
    view.assign("noise", "0")
    view.restart()
    assert (view.state == view.stored[0]).all()


def test_a_students_rule_stores_the_letters():
    class Signs(rules.StorageRule):
        def weights(self, x):
            return np.sign(x.T @ x)

    view = open_view("hopfield", Signs)
    assert set(view.memory.weights.ravel()) == {-1, 0, 1}


def test_a_rule_that_gives_no_symmetric_weights_is_refused_with_a_way_out():
    with pytest.raises(InputError, match="StorageRule"):
        open_view("hopfield", rules.Oja)
