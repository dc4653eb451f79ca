"""Moves prototypes to the clusters that a stream brings late, which competition alone cannot do."""

import numpy as np

from neurolab_ro.engine.distances import distance_blocks, nearest_prototypes
from neurolab_ro.utils.types import Array


def relocate_prototypes(prototypes: Array, counts: Array, x: Array) -> None:
    """Merge two prototypes and put the spare one on the farthest row of x, for as long as the error falls.

    Prototype j stands for nⱼ = `counts[j]` earlier rows. Merging prototypes i and j adds Ward's cost to the
    squared error of their rows:

        nᵢ·nⱼ / (nᵢ + nⱼ) · |wᵢ − wⱼ|²

    A move is made if it lowers the squared error of the new rows x by more than that. The prototypes and the
    counts are changed in place.
    """
    for _ in range(len(prototypes) - 1):
        # Find what the new rows would gain from a prototype on the one that is farthest from its winner.
        winners, to_winner = nearest_prototypes(prototypes, x)
        farthest_row = x[to_winner.argmax()]
        _, to_farthest_row = nearest_prototypes(farthest_row[None], x)
        gain = np.maximum(to_winner - to_farthest_row, 0).sum()

        # Find the cheapest pair to merge. The new rows that would keep their winner count in its size.
        keeps_winner = to_winner <= to_farthest_row
        sizes = counts + np.bincount(winners[keeps_winner], minlength=len(prototypes))
        costs = _merging_costs(prototypes, sizes)
        merged, spare = np.unravel_index(costs.argmin(), costs.shape)
        if gain <= costs[merged, spare]:
            return

        if sizes[spare] > 0:  # The merged prototype moves to the weighted mean of the two.
            share = sizes[spare] / (sizes[merged] + sizes[spare])
            prototypes[merged] += share * (prototypes[spare] - prototypes[merged])
        counts[merged] += counts[spare]
        prototypes[spare] = farthest_row
        counts[spare] = 0


def _merging_costs(prototypes: Array, sizes: Array) -> Array:
    """Return Ward's cost for each pair of prototypes, and infinity for a prototype with itself."""
    squared_distances = np.vstack(list(distance_blocks(prototypes, prototypes)))
    size_products = np.outer(sizes, sizes)
    size_sums = np.add.outer(sizes, sizes)
    costs = squared_distances * size_products / np.maximum(size_sums, 1)
    np.fill_diagonal(costs, np.inf)
    return costs
