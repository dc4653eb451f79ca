"""Small problems in the plane, on which one can see what a network has learned.

Each returns the inputs `x`, a row a sample, and the classes `d`, which are 0 or 1.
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


def logic_gate(name: str, bipolar: bool = False) -> tuple[Array, Array]:
    """The truth table of "and", "or", "nand", "nor", "xor" or "xnor". With `bipolar`, −1 stands for 0.

    >>> x, d = logic_gate("xor")
    >>> x.tolist(), d.tolist()
    ([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [0.0, 1.0, 1.0, 0.0])
    """
    name = str(name).lower()
    check_choice("name", name, GATES)
    x, d = np.array(list(np.ndindex(2, 2)), dtype=float), np.array(GATES[name], dtype=float)
    return (2 * x - 1, 2 * d - 1) if bipolar else (x, d)


def clouds(samples: int = 100, noise: float = 0.4, random_state: Seed = 0) -> tuple[Array, Array]:
    """Two Gaussian clouds, around (−1, −1) and (1, 1), with the standard deviation `noise`."""
    d, rng = _classes(samples, random_state)
    return _blurred(2 * d - 1, 2 * d - 1, noise, rng), d


def moons(samples: int = 100, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Array]:
    """Two half circles of radius 1, each reaching into the other, so that no line separates them."""
    d, rng = _classes(samples, random_state)
    angle, side = rng.uniform(0, np.pi, len(d)), 1 - 2 * d
    return _blurred(side * (np.cos(angle) - 0.5), side * (np.sin(angle) - 0.25), noise, rng), d


def rings(samples: int = 100, noise: float = 0.08, random_state: Seed = 0) -> tuple[Array, Array]:
    """Class 1 on a circle of radius 0.4, inside class 0 on a circle of radius 1."""
    d, rng = _classes(samples, random_state)
    angle, radius = rng.uniform(0, 2 * np.pi, len(d)), 1 - 0.6 * d
    return _blurred(radius * np.cos(angle), radius * np.sin(angle), noise, rng), d


def _classes(samples: int, random_state: Seed) -> tuple[Array, np.random.Generator]:
    """The two classes in equal shares and random order."""
    rng = check_random_state(random_state)
    return rng.permutation(np.arange(check_integer("samples", samples, 2)) % 2.0), rng


def _blurred(across: Array, up: Array, noise: float, rng: np.random.Generator) -> Array:
    return rng.normal(np.column_stack([across, up]), check_number("noise", noise, "[0, inf)"))
