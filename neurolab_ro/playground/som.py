"""The view "map": a self-organising map unfolds over samples in the plane."""

import numpy as np
from matplotlib.collections import LineCollection

from neurolab_ro import datasets, layers, rules
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.playground.rates import RATES, with_rate
from neurolab_ro.playground.view import FULL_BOX, View
from neurolab_ro.plots.style import BLUE, GREY, Style

MAP_RATES = [rate for rate in RATES if rate <= 1]
"""A rate above 1 would move a prototype past the sample."""

RADII = [0.5, 1, 2, 3, 5, 8]
SIDES = range(3, 16)
INITIAL_RATE = 0.1
INITIAL_RADIUS = 5
INITIAL_SIDE = 10
"""These are what the sliders offer, and where they start."""

SAMPLE_COUNT = 1000
SAMPLES_PER_STEP = 30
"""In each frame, the map learns from a few samples that are drawn from the whole set."""

FINAL_RADIUS = 0.5
RADIUS_TIME_CONSTANT = 2000
"""The radius decays toward its final value. The gap shrinks by a factor of e in this many samples."""

PLANE: Style = {"xlim": (-1.8, 1.8), "ylim": (-1.3, 1.3), "aspect": "equal"}


class SOMView(View):
    """Shows the prototypes of a Kohonen map among the samples, with a line between neighbours."""

    help_text = "The radius shrinks as the map learns. Start with too small a one, and the map stays twisted."
    supervised = False

    def build(self) -> None:
        """Add the controls, the dots of the samples and the mesh of the map."""
        self.data_choice = self.panel.add_choice("data", ["square", "rings", "moons"], self.reset)
        self.shape_choice = self.panel.add_choice("map", ["sheet", "line"], self.reset)
        self.rate = self.panel.add_slider("rate", MAP_RATES, INITIAL_RATE)
        self.radius = self.panel.add_slider("radius", RADII, INITIAL_RADIUS)
        self.side = self.panel.add_slider("side", SIDES, INITIAL_SIDE, self.reset)
        plane = self.add_axes(FULL_BOX, **PLANE)
        self.sample_dots = self.add_animated_line(plane, ".", color=GREY, markersize=2)
        self.mesh = self.animated(LineCollection([], colors=BLUE))
        plane.add_collection(self.mesh)

    def reset(self) -> None:
        """Make the samples, and a new map with random prototypes."""
        rings, _ = datasets.rings(SAMPLE_COUNT)
        moons, _ = datasets.moons(SAMPLE_COUNT)
        square = self.rng.uniform(-1, 1, (SAMPLE_COUNT, 2))
        samples = {"square": square, "rings": rings, "moons": moons}
        self.x = samples[self.data_choice.value_selected]

        # A line has as many neurons as the sheet would have.
        side = self.side.value
        shape = (side, side) if self.shape_choice.value_selected == "sheet" else side * side
        layer = layers.Competitive(shape)
        self.neighbour_pairs = layer.neighbours
        self.network = Network(2, [layer], random_state=self.rng)
        self.samples_seen = 0

    def step(self) -> None:
        """Train on a few random samples, with the radius that the map has reached by this time."""
        decay = np.exp(-self.samples_seen / RADIUS_TIME_CONSTANT)
        radius = FINAL_RADIUS + (self.radius.value - FINAL_RADIUS) * decay
        rule = self.rule or rules.Kohonen(radius=radius)
        samples = self.rng.choice(self.x, SAMPLES_PER_STEP)
        train(self.network, with_rate(rule, self.rate.value), samples, epochs=1)
        self.samples_seen += SAMPLES_PER_STEP

    def update_plots(self) -> str:
        """Move the mesh to the prototypes, and report how many samples the map has seen."""
        self.sample_dots.set_data(self.x[:, 0], self.x[:, 1])
        prototypes = self.network.layers[0].weights
        self.mesh.set_segments(prototypes[self.neighbour_pairs])
        return f"{self.samples_seen:,} samples"
