import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro.utils.errors import InputError
from tests.playground.opening import open_view


def run(view, steps):
    for _ in range(steps):
        view.step()
    return view


def is_twisted(view):
    """In an ordered sheet, the corners of almost every cell go round in the same direction."""
    grid = view.prototypes.reshape(10, 10, 2)
    across = np.diff(grid, axis=1)[:-1]
    up = np.diff(grid, axis=0)[:, :-1]
    directions = np.sign(across[..., 0] * up[..., 1] - across[..., 1] * up[..., 0])
    return abs(directions.mean()) < 0.9


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_radius_orders_the_map_and_a_narrow_one_leaves_it_twisted(seed):
    assert not is_twisted(run(open_view("map", seed=seed), 200))
    assert is_twisted(run(open_view("map", seed=seed, radius=0.5), 200))


@pytest.mark.parametrize("data", ["square", "rings", "moons"])
def test_the_error_is_the_distance_to_the_nearest_prototype(data):
    view = run(open_view("map", data=data), 300)
    distances = [np.linalg.norm(view.prototypes - x, axis=1).min() for x in view.x[:300]]
    assert view.errors[-1] == pytest.approx(np.mean(distances))
    assert view.errors[-1] < 0.1


def test_the_mesh_of_a_line_joins_each_prototype_to_the_next():
    view = open_view("map", map="line", side=3)
    mesh = view.frame()[view.mesh]["data"]
    np.testing.assert_allclose(np.column_stack([mesh["x0"], mesh["y0"]]), view.prototypes[:-1], rtol=1e-6)
    np.testing.assert_allclose(np.column_stack([mesh["x1"], mesh["y1"]]), view.prototypes[1:], rtol=1e-6)


def test_a_students_rule_gets_the_rate_and_may_diverge():
    @nl.local_rule
    def grow(w, rate):
        return rate * w

    view = open_view("map", grow, rate=0.01)
    before = view.prototypes
    view.step()
    np.testing.assert_allclose(view.prototypes, before * 1.01**30)
    assert view.unused_settings() == {"radius"}

    with pytest.raises(InputError, match="diverged"):
        run(view, 100)
    assert np.abs(view.network.parameters).max() <= 1000
