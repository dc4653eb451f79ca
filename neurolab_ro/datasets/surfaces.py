"""These are small problems of regression in the plane, on which one can see what a network has learned.

Each function returns the inputs `x`, with one sample a row, and the targets `d`, which lie about −1 to 1.
"""

import numpy as np

from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

LIMIT = 2.0
"""Both inputs are drawn evenly between minus this and plus this."""
HILLS = (
    ((-1.3, 0.8), 1),
    ((0.0, 0.8), -1),
    ((1.3, 0.8), 1),
    ((-1.3, -0.8), -1),
    ((0.0, -0.8), 1),
    ((1.3, -0.8), -1),
)
"""Each hill has a centre and a height. One of negative height is a hollow."""
HILL_WIDTH = 0.45
"""This is the standard deviation of each hill's Gaussian bell."""


def ramp(samples: int = 100, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Array]:
    """Return points on the plane d = (x₁ + x₂) / 4, which one linear neuron can learn.

    There are `samples` points, whose targets have Gaussian noise of the standard deviation `noise`.
    `random_state` seeds them.
    """
    rng = check_random_state(random_state)
    x = _even_points(samples, rng)
    return x, _with_noise(x.mean(axis=1) / LIMIT, noise, rng)


def hills(samples: int = 100, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Array]:
    """Return points on a landscape of three hills and three hollows, which alternate in two rows.

    There are `samples` points, whose targets have Gaussian noise of the standard deviation `noise`.
    `random_state` seeds them.
    """
    rng = check_random_state(random_state)
    x = _even_points(samples, rng)
    heights = np.zeros(len(x))
    for centre, height in HILLS:
        squared_distances = np.sum((x - centre) ** 2, axis=1)
        heights += height * np.exp(-squared_distances / (2 * HILL_WIDTH**2))
    return x, _with_noise(heights, noise, rng)


def _even_points(samples: int, rng: np.random.Generator) -> Array:
    return rng.uniform(-LIMIT, LIMIT, (check_integer("samples", samples), 2))


def _with_noise(targets: Array, noise: float, rng: np.random.Generator) -> Array:
    return rng.normal(targets, check_number("noise", noise, "[0, inf)"))
