"""The view "map": a self-organising map unfolds over samples in the plane."""

import numpy as np
from bokeh.models import UIElement
from scipy.spatial.distance import cdist

from neurolab_ro import datasets, layers, rules
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.playground.drawing import (
    add_pictures,
    box,
    empty_source,
    new_plot,
    one_picture,
    side_by_side,
    to_picture,
)
from neurolab_ro.playground.parts import Part
from neurolab_ro.playground.settings import RATES, Setting, menu, slider
from neurolab_ro.playground.view import Frame, View
from neurolab_ro.playground.views.curves import Curves
from neurolab_ro.plots.style import BLUE, GREY
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

KOHONEN = Part(rules.Kohonen, "rules.Kohonen")
MAP_RATES = [rate for rate in RATES if rate <= 1]
"""A rate above 1 would move a prototype past the sample."""
RADII = (0.5, 1, 2, 3, 5, 8)
SIDES = range(3, 16)
SEEDS = range(20)

SAMPLE_COUNT = 1000
SAMPLES_PER_STEP = 30
MEASURED_SAMPLES = 300
"""In each step the map learns from a few random samples, and its error is measured on the first 300."""

FINAL_RADIUS = 0.5
RADIUS_TIME_CONSTANT = 2000
"""The radius decays toward its final value. The gap shrinks by a factor of e in this many samples."""
LARGEST_WEIGHT = 1000
"""The samples lie within 2 of the origin, so a rule that takes a prototype beyond this has diverged."""

HALF_WIDTH = 1.95
HALF_HEIGHT = 1.3
PLANE_ASPECT = 1.45
"""With the title and the axes, this shape gives both inputs the same scale."""
PICTURE_SHAPE = (140, 210)
"""The picture of the samples has so many rows and columns, so a sample is about 3 pixels wide."""
FIRST_SAMPLES = 6000
LARGEST_ERROR = 0.8
"""The curves have room for so many samples at first, and for the error of a map that is a single point."""


def _square(rng: np.random.Generator) -> Array:
    return rng.uniform(-1, 1, (SAMPLE_COUNT, 2))


def _rings(rng: np.random.Generator) -> Array:
    return datasets.rings(SAMPLE_COUNT, random_state=rng)[0]


def _moons(rng: np.random.Generator) -> Array:
    return datasets.moons(SAMPLE_COUNT, random_state=rng)[0]


def _picture_of(samples: Array) -> np.ndarray:
    """Return the samples as the pixels of one picture, which a browser draws faster than so many dots."""
    limits = [(-HALF_HEIGHT, HALF_HEIGHT), (-HALF_WIDTH, HALF_WIDTH)]
    counts, _, _ = np.histogram2d(samples[:, 1], samples[:, 0], PICTURE_SHAPE, limits)
    return to_picture(counts, 0, 1)


class MapView(View):
    """Shows the prototypes of a Kohonen map among the samples, with a line between neighbours."""

    help_text = (
        "Each blue dot is a neuron's prototype, which is its two weights, and lines join the neurons that "
        "are neighbours on the map. Press Run: each sample pulls the nearest prototype toward it, and also "
        "those of the neighbours within about the radius. The radius shrinks as the map learns. Start with "
        "too small a one, and the map stays twisted."
    )
    supervised = False

    def settings(self) -> list[Setting]:
        return [
            menu("data", "Data", {"square": _square, "rings": _rings, "moons": _moons}),
            menu("map", "Map", {"sheet": True, "line": False}),
            slider("side", "Neurons a side", SIDES, 10),
            menu("rule", "Rule", self.own_parts.rules(supervised=False) | {"Kohonen": KOHONEN}),
            slider("rate", "Rate", MAP_RATES, 0.1, restarts=False),
            slider("radius", "First radius", RADII, 5, restarts=False),
            slider("seed", "Seed", SEEDS, 0),
        ]

    def unused_settings(self) -> set[str]:
        return {name for name in ("rate", "radius") if not self.values["rule"].has_setting(name)}

    def build(self) -> UIElement:
        plane = new_plot(
            "The samples in grey, and the map in blue",
            PLANE_ASPECT,
            name="plane",
            x_range=(-HALF_WIDTH, HALF_WIDTH),
            y_range=(-HALF_HEIGHT, HALF_HEIGHT),
            x_axis_label="input x₁",
            y_axis_label="input x₂",
        )
        self.background = add_pictures(plane, ("#FFFFFF", GREY))
        self.mesh = empty_source("x0", "y0", "x1", "y1")
        plane.segment("x0", "y0", "x1", "y1", source=self.mesh, color=BLUE, line_width=1.5)
        self.prototype_dots = empty_source("x", "y")
        plane.scatter(
            "x", "y", source=self.prototype_dots, name="prototypes", size=7, color=BLUE, line_color=None
        )

        aspect = 2 * PLANE_ASPECT
        across = "samples seen"
        self.radius_curve = Curves("The radius, in neurons", aspect, FIRST_SAMPLES, x_axis_label=across)
        error_title = "The error: mean distance from a sample to the nearest prototype"
        self.error_curve = Curves(error_title, aspect, FIRST_SAMPLES, x_axis_label=across)
        return side_by_side(box(plane), box(self.radius_curve.plot, self.error_curve.plot))

    def reset(self) -> None:
        """Make the samples, and a map with random prototypes. A line has as many neurons as a sheet."""
        self.rng = np.random.default_rng(self.values["seed"])
        self.x = self.values["data"](self.rng)
        self.picture = _picture_of(self.x)
        side = self.values["side"]
        layer = layers.Competitive((side, side) if self.values["map"] else side * side)
        self.neighbours = layer.neighbours
        self.network = Network(2, [layer], random_state=self.rng)
        self.samples_seen = 0
        self.radii: list[float] = []
        self.errors: list[float] = []
        self._measure()

    def radius(self) -> float:
        """Return the radius that the map has reached by this time. A rule that has none has 0."""
        if not self.values["rule"].has_setting("radius"):
            return 0
        decay = np.exp(-self.samples_seen / RADIUS_TIME_CONSTANT)
        return float(FINAL_RADIUS + (self.values["radius"] - FINAL_RADIUS) * decay)

    def step(self) -> None:
        """Train on a few random samples. If the rule diverges, the map stays as it was last drawn."""
        rule = self.values["rule"].with_settings(rate=self.values["rate"], radius=self.radius())
        samples = self.rng.choice(self.x, SAMPLES_PER_STEP)
        train(self.network, rule.value, samples, epochs=1, progress=False)
        if np.abs(self.network.parameters).max() > LARGEST_WEIGHT:
            self.network.layers[0].weights = self.prototypes
            raise InputError(
                "The prototypes have diverged. Lower the rate, or check the rule. Then press Reset."
            )
        self.samples_seen += SAMPLES_PER_STEP
        self._measure()

    def _measure(self) -> None:
        self.prototypes = self.network.layers[0].weights.copy()
        distances = cdist(self.x[:MEASURED_SAMPLES], self.prototypes)
        self.errors.append(float(distances.min(axis=1).mean()))
        self.radii.append(self.radius())

    def frame(self) -> Frame:
        prototypes = self.prototypes.astype(np.float32)
        x0, y0, x1, y1 = prototypes[self.neighbours].reshape(-1, 4).T.copy()
        frame: Frame = {
            self.background: one_picture(
                self.picture, -HALF_WIDTH, -HALF_HEIGHT, 2 * HALF_WIDTH, 2 * HALF_HEIGHT
            ),
            self.mesh: {"data": {"x0": x0, "y0": y0, "x1": x1, "y1": y1}},
            self.prototype_dots: {"data": {"x": prototypes[:, 0], "y": prototypes[:, 1]}},
        }
        frame |= self.radius_curve.frame([self.radii], (0, max(RADII) + 1), spacing=SAMPLES_PER_STEP)
        return frame | self.error_curve.frame([self.errors], (0, LARGEST_ERROR), spacing=SAMPLES_PER_STEP)

    def status(self) -> str:
        return f"samples {self.samples_seen} · radius {self.radius():.2f} · error {self.errors[-1]:.3f}"
