import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

import neurolab_ro as nl
from neurolab_ro import layers, models, plots

IRIS, SPECIES = load_iris(return_X_y=True)


@pytest.mark.parametrize(("shape", "topology"), [(6, "line"), ((3, 4), "grid"), ((3, 4), "hexagonal")])
def test_a_map_is_drawn_in_the_units_of_its_data_and_its_cells_tile(shape, topology):
    som = models.SOM(shape, topology=topology, epochs=2, random_state=0).fit(IRIS[:, :2])
    edges = plots.som_grid(som).axes[0].collections[1].get_segments()
    assert_allclose(edges, som.cluster_centers_[som.network_.layers[0].neighbours])
    cells = plots.u_matrix(som, IRIS[:, :2], SPECIES).axes[0].collections[0]
    assert_allclose(cells.get_array(), som.u_matrix_.ravel())
    first, second = (path.vertices[:-1] for path in cells.get_paths()[:2])
    assert np.isclose(first[:, None], second).all(axis=2).sum() == 2


@pytest.mark.parametrize("inputs", [1, 2, 4])
def test_a_dead_prototype_is_marked(inputs):
    net = nl.Network(inputs, [layers.Competitive(3)])
    net.layers[0].weights = IRIS[[0, 100, 100], :inputs] * [[1], [1], [9]]
    drawn = plots.prototypes(net, IRIS[:, :inputs]).axes[0].collections
    assert [len(points.get_offsets()) for points in drawn] == [150, 2, 1]


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(nl.InputError, match="no prototypes"):
        plots.som_grid(nl.Network(2, [layers.Dense(1)]))
    with pytest.raises(nl.InputError, match="one a row"):
        plots.u_matrix(nl.Network(4, [layers.Competitive(3)]), IRIS, SPECIES[:5])
