"""Moving prototypes to the clusters that a stream brings late, which competition alone cannot do."""

import numpy as np

from neurolab_ro.layers.distances import distance_blocks, nearest
from neurolab_ro.utils.types import Array


def relocate(prototypes: Array, counts: Array, x: Array) -> None:
    """Merge two prototypes and put the spare one on the row that is served worst, while that pays.

    Prototype j stands for `counts[j]` earlier rows. Merging i and j adds Ward's cost to their squared error:

        nᵢ·nⱼ / (nᵢ + nⱼ) · |wᵢ − wⱼ|²

    The move pays if the new rows x gain more than that. Both arrays are changed in place.
    """
    for _ in range(len(prototypes) - 1):
        winners, squared_distances = nearest(prototypes, x)
        worst = x[squared_distances.argmax()]
        from_worst = nearest(worst[None], x)[1]
        gain = np.maximum(squared_distances - from_worst, 0).sum()
        staying = winners[squared_distances <= from_worst]
        sizes = counts + np.bincount(staying, minlength=len(prototypes))
        costs = _merging_costs(prototypes, sizes)
        kept, spare = np.unravel_index(costs.argmin(), costs.shape)
        if gain <= costs[kept, spare]:
            return
        if sizes[spare] > 0:
            share = sizes[spare] / (sizes[kept] + sizes[spare])
            prototypes[kept] += share * (prototypes[spare] - prototypes[kept])
        counts[kept] += counts[spare]
        prototypes[spare] = worst
        counts[spare] = 0


def _merging_costs(prototypes: Array, sizes: Array) -> Array:
    """Ward's cost for each pair, and infinity for a prototype with itself."""
    squared_gaps = np.vstack(list(distance_blocks(prototypes, prototypes)))
    costs = squared_gaps * np.outer(sizes, sizes) / np.maximum(np.add.outer(sizes, sizes), 1)
    np.fill_diagonal(costs, np.inf)
    return costs
