"""These are small problems in the plane, on which one can see what a network has learned.

Each function returns the inputs `x`, with one sample a row, and the classes `d`, which are 0 or 1.
"""

import numpy as np

from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_number, check_random_state

GATES = {
    "and": (0, 0, 0, 1),
    "or": (0, 1, 1, 1),
    "nand": (1, 1, 1, 0),
    "nor": (1, 0, 0, 0),
    "xor": (0, 1, 1, 0),
    "xnor": (1, 0, 0, 1),
}


GATE_INPUTS = ((0, 0), (0, 1), (1, 0), (1, 1))
"""Each gate's outputs are listed for these inputs, in this order."""
MOON_CENTRE_ACROSS = -0.5
MOON_CENTRE_UP = -0.25
"""The upper moon's circle has its centre here. The lower one lies opposite, so that the two interlock."""
INNER_RADIUS = 0.4
"""This is the radius of the inner ring. A larger one would bring the two classes closer together."""
SPIRAL_TURNS = 1.75
SPIRAL_RADIUS = 1.7
"""Each spiral turns this many times, and ends at this distance from the origin."""
SPIRAL_START = 0.08
"""This share of each spiral is left out at the origin, where the two would touch."""


def logic_gate(name: str, bipolar: bool = False) -> tuple[Array, Array]:
    """Return the truth table of the gate with this `name`: "and", "or", "nand", "nor", "xor" or "xnor".

    With `bipolar`, −1 stands for 0 in both the inputs and the outputs.

    >>> x, d = logic_gate("xor")
    >>> x.tolist(), d.tolist()
    ([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [0.0, 1.0, 1.0, 0.0])
    """
    name = str(name).lower()
    check_choice("name", name, GATES)
    x = np.array(GATE_INPUTS, dtype=float)
    d = np.array(GATES[name], dtype=float)
    if bipolar:
        return 2 * x - 1, 2 * d - 1
    return x, d


def clouds(samples: int = 100, noise: float = 0.4, random_state: Seed = 0) -> tuple[Array, Array]:
    """Return two Gaussian clouds: class 0 around (−1, −1), and class 1 around (1, 1).

    There are `samples` points in all, with the standard deviation `noise`. `random_state` seeds them.
    """
    rng = check_random_state(random_state)
    d = _shuffled_classes(samples, rng)
    centres = np.where(d == 1, 1.0, -1.0)
    return _noisy_points(centres, centres, noise, rng), d


def moons(samples: int = 100, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Array]:
    """Return two half circles of radius 1, each reaching into the other, so that no line separates them.

    There are `samples` points, with Gaussian noise of the standard deviation `noise`. `random_state` seeds
    them.
    """
    rng = check_random_state(random_state)
    d = _shuffled_classes(samples, rng)
    angles = rng.uniform(0, np.pi, len(d))
    signs = np.where(d == 0, 1.0, -1.0)  # The moon of class 1 is that of class 0, turned about the origin.
    across = signs * (MOON_CENTRE_ACROSS + np.cos(angles))
    up = signs * (MOON_CENTRE_UP + np.sin(angles))
    return _noisy_points(across, up, noise, rng), d


def rings(samples: int = 100, noise: float = 0.08, random_state: Seed = 0) -> tuple[Array, Array]:
    """Return class 1 on a circle of radius 0.4, inside class 0 on a circle of radius 1.

    There are `samples` points, with Gaussian noise of the standard deviation `noise`. `random_state` seeds
    them.
    """
    rng = check_random_state(random_state)
    d = _shuffled_classes(samples, rng)
    angles = rng.uniform(0, 2 * np.pi, len(d))
    radii = np.where(d == 1, INNER_RADIUS, 1.0)
    return _noisy_points(radii * np.cos(angles), radii * np.sin(angles), noise, rng), d


def spirals(samples: int = 100, noise: float = 0.03, random_state: Seed = 0) -> tuple[Array, Array]:
    """Return two spirals that wind about each other, one for each class. Small networks find them hard.

    There are `samples` points, with Gaussian noise of the standard deviation `noise`. `random_state` seeds
    them.
    """
    rng = check_random_state(random_state)
    d = _shuffled_classes(samples, rng)
    share_of_length = rng.uniform(SPIRAL_START, 1, len(d))
    radii = SPIRAL_RADIUS * share_of_length
    angles = 2 * np.pi * SPIRAL_TURNS * share_of_length + np.pi * d  # Class 1 is half a turn ahead.
    return _noisy_points(radii * np.cos(angles), radii * np.sin(angles), noise, rng), d


def xor_clouds(samples: int = 100, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Array]:
    """Return a cloud around each row of XOR's bipolar truth table, with that row's output as its class.

    There are `samples` points, with Gaussian noise of the standard deviation `noise`. `random_state` seeds
    them.
    """
    rng = check_random_state(random_state)
    d = _shuffled_classes(samples, rng)
    across = rng.choice([-1.0, 1.0], len(d))
    up = np.where(d == 1, -across, across)
    return _noisy_points(across, up, noise, rng), d


def _shuffled_classes(samples: int, rng: np.random.Generator) -> Array:
    """Return the classes 0 and 1 in equal shares and in random order."""
    samples = check_integer("samples", samples, 2)
    alternating = np.arange(samples, dtype=float) % 2
    return rng.permutation(alternating)


def _noisy_points(across: Array, up: Array, noise: float, rng: np.random.Generator) -> Array:
    """Return the points with these two coordinates, one a row, with Gaussian noise added."""
    noise = check_number("noise", noise, "[0, inf)")
    points = np.column_stack([across, up])
    return rng.normal(points, noise)
