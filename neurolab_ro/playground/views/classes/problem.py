"""The samples of the main view, the input features made from them, and the Python that makes both."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurolab_ro import datasets
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

PLANE_LIMIT = 2.2
"""The plots show both inputs from minus this to plus this."""
SAMPLE_COUNT = 500
MAX_DRAWN_POINTS = 300
"""With more points than these, the address would be too long for some browsers."""
POINT_DECIMALS = 2


class DataSet(NamedTuple):
    """A generator of samples. If there is none, the student draws all the points."""

    generate: Callable[..., tuple[Array, Array]] | None
    has_classes: bool = True


DATA_SETS = {
    "moons": DataSet(datasets.moons),
    "rings": DataSet(datasets.rings),
    "xor": DataSet(datasets.xor_clouds),
    "clouds": DataSet(datasets.clouds),
    "spirals": DataSet(datasets.spirals),
    "your own": DataSet(None),
    "regression: ramp": DataSet(datasets.ramp, has_classes=False),
    "regression: hills": DataSet(datasets.hills, has_classes=False),
}


class Feature(NamedTuple):
    """An input of the network: its label, how it follows from the coordinates, and the same in Python."""

    label: str
    compute: Callable[[Array, Array], Array]
    code: str


FEATURES = {
    "x1": Feature("x₁", lambda x1, x2: x1, "x1"),
    "x2": Feature("x₂", lambda x1, x2: x2, "x2"),
    "x1x1": Feature("x₁²", lambda x1, x2: x1**2, "x1**2"),
    "x2x2": Feature("x₂²", lambda x1, x2: x2**2, "x2**2"),
    "x1x2": Feature("x₁x₂", lambda x1, x2: x1 * x2, "x1 * x2"),
    "sin1": Feature("sin πx₁", lambda x1, x2: np.sin(np.pi * x1), "np.sin(np.pi * x1)"),
    "sin2": Feature("sin πx₂", lambda x1, x2: np.sin(np.pi * x2), "np.sin(np.pi * x2)"),
}


class Point(NamedTuple):
    """A point that the student drew, with its target of −1 or +1."""

    x1: float
    x2: float
    d: int


def parse_features(text: str) -> tuple[str, ...]:
    """Return the names in a text such as "x1,x2", in the order of `FEATURES`."""
    names = set(text.split(","))
    if not text:
        raise InputError("The network needs at least one input. Switch another on first.")
    if not names <= set(FEATURES):
        raise InputError(f"The features can only be {', '.join(FEATURES)}.")
    return tuple(name for name in FEATURES if name in names)


def parse_points(text: str) -> tuple[Point, ...]:
    """Return the points in a text such as "0.5:-1:1,0:0:-1"."""
    entries = text.split(",") if text else []
    if len(entries) > MAX_DRAWN_POINTS:
        raise InputError(f"You can draw {MAX_DRAWN_POINTS} points at most. Clear them to draw others.")
    return tuple(_parse_point(entry) for entry in entries)


def _parse_point(entry: str) -> Point:
    refusal = InputError(f"{entry!r} is not a point. Write two coordinates and ±1, as in 0.5:-1.2:1.")
    try:
        x1, x2, d = (float(number) for number in entry.split(":"))
    except ValueError:
        raise refusal from None
    if not (abs(x1) <= PLANE_LIMIT and abs(x2) <= PLANE_LIMIT and abs(d) == 1):
        raise refusal
    return Point(x1, x2, int(d))


def format_points(points: list[Point]) -> str:
    """Return the text that `parse_points` reads, with the coordinates rounded."""
    entries = [f"{point.x1:.{POINT_DECIMALS}f}:{point.x2:.{POINT_DECIMALS}f}:{point.d}" for point in points]
    return ",".join(entries)


def inputs_at(points: Array, features: tuple[str, ...]) -> Array:
    """Return the network's inputs at these points of the plane, with a column for each feature."""
    x1, x2 = points.T
    return np.column_stack([FEATURES[name].compute(x1, x2) for name in features])


class Samples(NamedTuple):
    """Some points of the plane, the network's inputs there, and the targets."""

    points: Array
    x: Array
    d: Array


@dataclass(frozen=True)
class Problem:
    """The first of the generated samples are the test set. The drawn points come last in the training set."""

    data_set: DataSet
    noise: float
    test_percent: int
    seed: int
    features: tuple[str, ...]
    drawn: tuple[Point, ...]

    @property
    def test_count(self) -> int:
        return SAMPLE_COUNT * self.test_percent // 100 if self.data_set.generate else 0

    @cached_property
    def test(self) -> Samples:
        return Samples(*(array[: self.test_count] for array in self._samples))

    @cached_property
    def training(self) -> Samples:
        return Samples(*(array[self.test_count :] for array in self._samples))

    @cached_property
    def _samples(self) -> Samples:
        drawn = np.array(self.drawn, dtype=float).reshape(-1, len(Point._fields))
        points = drawn[:, :2]
        d = drawn[:, 2]
        if self.data_set.generate:
            generated_points, targets = self.data_set.generate(SAMPLE_COUNT, self.noise, self.seed)
            if self.data_set.has_classes:
                targets = 2 * targets - 1
            points = np.vstack([generated_points, points])
            d = np.append(targets, d)
        return Samples(points, inputs_at(points, self.features), d)

    def code(self) -> list[str]:
        """Return the lines that make the training set `x`, `d` and the test set `x_test`, `d_test`."""
        lines = ["points = np.empty((0, 2))", "targets = np.empty(0)"]
        if self.data_set.generate:
            call = (
                f"{self.data_set.generate.__name__}({SAMPLE_COUNT}, {self.noise}, random_state={self.seed})"
            )
            lines = [f"points, targets = datasets.{call}"]
            if self.data_set.has_classes:
                lines.append("targets = 2 * targets - 1  # The classes 0 and 1 become -1 and +1.")
        if self.drawn:
            lines.append(f"drawn = np.array({[list(point) for point in self.drawn]})")
            lines.append("points = np.vstack([points, drawn[:, :2]])")
            lines.append("targets = np.append(targets, drawn[:, 2])")
        columns = ", ".join(FEATURES[name].code for name in self.features)
        return [
            *lines,
            "x1, x2 = points.T",
            f"inputs = np.column_stack([{columns}])",
            f"x_test, d_test = inputs[:{self.test_count}], targets[:{self.test_count}]",
            f"x, d = inputs[{self.test_count}:], targets[{self.test_count}:]",
        ]
