"""The view "classes": two classes in the plane, and a network that learns to separate them."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D

from neurolab_ro import datasets, layers, neurons, rules
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.playground.rates import RATES, with_rate
from neurolab_ro.playground.view import NO_TICKS, Box, Click, View, tile_images
from neurolab_ro.plots.geometry import Grid
from neurolab_ro.plots.style import BLUE, NEAR_BLACK, ORANGE, RED, Style
from neurolab_ro.utils.types import Array

GENERATORS = {"moons": datasets.moons, "rings": datasets.rings, "clouds": datasets.clouds}
DATA_CHOICES = [*GENERATORS, "xor", "your own"]
RULE_CHOICES = {
    "backpropagation": rules.Backprop,
    "Adam": rules.Adam,
    "Levenberg–Marquardt": rules.LevenbergMarquardt,
    "delta, output only": rules.Delta,
}
NOISE_LEVELS = [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5]
MAX_HIDDEN = 8
INITIAL_RATE = 0.03
INITIAL_HIDDEN = 4
INITIAL_NOISE = 0.15
"""These are what the controls offer, and where the sliders start."""

SAMPLE_COUNT = 160
TEST_STRIDE = 3
"""Every third sample is in the test set."""

XOR_DISTANCE = 0.8
XOR_MIN_NOISE = 0.1
"""XOR has a cloud this far from both axes in each quadrant. It is a cloud even when the noise is set to 0."""

EPOCHS_PER_STEP = 3
"""More epochs in a frame would make learning look faster, and the frames slower."""

PLANE_BOX = Box(left=0.26, bottom=0.12, width=0.42, height=0.76)
HIDDEN_BOX = Box(left=0.73, bottom=0.6, width=0.25, height=0.28)
LOSS_BOX = Box(left=0.75, bottom=0.12, width=0.23, height=0.38)

PLANE_LIMIT = 2.0
GRID_SIDE = 60
"""Both inputs run from −2 to 2, and in every frame the network is asked at this many values of each."""

OUTPUT_CONTRAST = 0.45
"""The output is multiplied by this before it is drawn, so that it is paler than the samples."""

TILE_BORDER = 3
"""This many blank pixels surround the picture of each hidden neuron."""

MIN_LOSS = 1e-3
MAX_LOSS = 3
MAX_CURVE_POINTS = 300
"""The loss is drawn between these limits. A long run is thinned out, so that its frames stay fast."""

CLASS_COLOURS = {-1: BLUE, 1: ORANGE}
SAMPLE_STYLE: Style = {"markersize": 5, "markeredgewidth": 0.7}
IMAGE_STYLE: Style = {
    "cmap": LinearSegmentedColormap.from_list("classes", [BLUE, "white", ORANGE]),
    "vmin": -1,
    "vmax": 1,
    "origin": "lower",
    "interpolation": "none",
}


class Losses(NamedTuple):
    """The mean squared errors after one step."""

    training: float
    test: float


class ClassificationView(View):
    """Shows a network's output over the plane, the output of each hidden neuron, and the two losses.

    The samples are `x`, and their targets `d` are −1 for blue and +1 for orange.
    """

    help_text = "Left click adds an orange point, and right click a blue one. Hollow points are the test set."

    def build(self) -> None:
        """Add the controls and the three plots, and make the first samples."""
        self._add_controls()
        self._add_plane()
        self._add_hidden_plot()
        self._add_loss_plot()
        self._generate_samples()

    def _add_controls(self) -> None:
        self.rules: dict[str, Any] = RULE_CHOICES
        if self.rule:
            self.rules = {"your rule": self.rule, **RULE_CHOICES}
        self.data_choice = self.panel.add_choice("data", DATA_CHOICES, self._change_data)
        self.rule_choice = self.panel.add_choice("rule", list(self.rules), self.reset)
        self.rate = self.panel.add_slider("rate", RATES, INITIAL_RATE)
        self.hidden = self.panel.add_slider("neurons", range(MAX_HIDDEN + 1), INITIAL_HIDDEN, self.reset)
        self.noise = self.panel.add_slider("noise", NOISE_LEVELS, INITIAL_NOISE, self._change_data)

    def _add_plane(self) -> None:
        """Add the image of the network's output, with solid training samples and hollow test samples."""
        side = np.linspace(-PLANE_LIMIT, PLANE_LIMIT, GRID_SIDE)
        self.grid_points = Grid.from_axes(side, side).points()
        self.plane = self.add_axes(PLANE_BOX, "the network's answer")
        extent = (-PLANE_LIMIT, PLANE_LIMIT, -PLANE_LIMIT, PLANE_LIMIT)
        self.output_image = self.animated(self.plane.imshow([[0]], extent=extent, **IMAGE_STYLE))
        self.plane.autoscale(False)
        self.training_dots: dict[int, Line2D] = {}
        self.test_dots: dict[int, Line2D] = {}
        for target, colour in CLASS_COLOURS.items():
            self.training_dots[target] = self._add_dots(face=colour, edge=NEAR_BLACK)
            self.test_dots[target] = self._add_dots(face="none", edge=colour)

    def _add_dots(self, face: str, edge: str) -> Line2D:
        return self.add_animated_line(
            self.plane, "o", markerfacecolor=face, markeredgecolor=edge, **SAMPLE_STYLE
        )

    def _add_hidden_plot(self) -> None:
        ax = self.add_axes(HIDDEN_BOX, "the hidden neurons", frame_on=False, **NO_TICKS)
        self.hidden_image = self.animated(ax.imshow([[0]], extent=(0, 2, 0, 1), **IMAGE_STYLE))

    def _add_loss_plot(self) -> None:
        """Add the loss curves. The whole run is stretched over the width, so the axes never change."""
        ax = self.add_axes(LOSS_BOX, "loss", xlim=(0, 1), ylim=(MIN_LOSS, MAX_LOSS), yscale="log", xticks=[])
        ax.set_xlabel("the epochs so far")
        self.training_curve = self.add_animated_line(ax, color=NEAR_BLACK, label="training")
        self.test_curve = self.add_animated_line(ax, color=RED, label="test")
        ax.legend(frameon=False, loc="lower left")

    def _generate_samples(self) -> None:
        """Make the samples of the chosen problem, and set some of them aside for the test."""
        problem = self.data_choice.value_selected
        if problem == "xor":
            self.x, self.d = _xor_clouds(self.noise.value, self.rng)
        elif problem == "your own":
            self.x = np.empty((0, 2))
            self.d = np.empty(0)
        else:
            self.x, classes = GENERATORS[problem](SAMPLE_COUNT, self.noise.value, self.rng)
            self.d = 2 * classes - 1  # The classes 0 and 1 become −1 and +1, which tanh can approach.
        self.is_test = np.arange(len(self.x)) % TEST_STRIDE == 0

    def _change_data(self) -> None:
        self._generate_samples()
        self.reset()

    def reset(self) -> None:
        """Make a new network with random weights."""
        stack = [layers.Dense(1, neurons.tanh)]
        if self.hidden.value > 0:
            stack.insert(0, layers.Dense(self.hidden.value, neurons.tanh))
        self.network = Network(2, stack, random_state=self.rng)
        self.losses: list[Losses] = []

    def on_click(self, click: Click) -> None:
        """Add a training sample where the plane was clicked."""
        if click.ax is self.plane and not click.is_drag:
            self.x = np.vstack([self.x, [click.x, click.y]])
            self.d = np.append(self.d, 1 if click.is_left_button else -1)
            self.is_test = np.append(self.is_test, False)

    def step(self) -> None:
        """Train for a few epochs, and record the losses."""
        is_training = ~self.is_test
        if not is_training.any():
            return
        rule = with_rate(self.rules[self.rule_choice.value_selected], self.rate.value)
        train(
            self.network,
            rule,
            self.x[is_training],
            self.d[is_training],
            layer=-1 if isinstance(rule, LocalRule) else None,  # Only the output layer has targets.
            epochs=EPOCHS_PER_STEP,
            shuffle=True,
            random_state=self.rng,
            progress=False,
        )
        y = self.network(self.x)[:, 0]
        squared_errors = (self.d - y) ** 2
        test_loss = squared_errors[self.is_test].mean() if self.is_test.any() else np.nan
        self.losses.append(Losses(training=squared_errors[is_training].mean(), test=test_loss))

    def update_plots(self) -> str:
        """Update the three plots, and report the latest losses."""
        self._update_plane()
        self._update_hidden_plot()
        self._update_loss_plot()
        if not self.losses:
            return "Press run." if len(self.x) else "Click to add some points."
        epoch = EPOCHS_PER_STEP * len(self.losses)
        latest = self.losses[-1]
        return f"epoch {epoch}   training loss {latest.training:.3f}   test loss {latest.test:.3f}"

    def _update_plane(self) -> None:
        outputs = self.network(self.grid_points).reshape(GRID_SIDE, GRID_SIDE)
        self.output_image.set_data(OUTPUT_CONTRAST * outputs)
        for target in CLASS_COLOURS:
            in_class = self.d == target
            self.training_dots[target].set_data(self.x[in_class & ~self.is_test].T)
            self.test_dots[target].set_data(self.x[in_class & self.is_test].T)

    def _update_hidden_plot(self) -> None:
        """Draw each hidden neuron's output over the plane as a small image."""
        images = np.empty((0, GRID_SIDE, GRID_SIDE))
        if len(self.network.layers) > 1:
            hidden_layer = self.network.before(1)
            images = hidden_layer(self.grid_points).T.reshape(-1, GRID_SIDE, GRID_SIDE)
        first_row, second_row = tile_images(images, MAX_HIDDEN, TILE_BORDER)
        self.hidden_image.set_data(np.vstack([second_row, first_row]))  # The image is drawn from the bottom.

    def _update_loss_plot(self) -> None:
        stride = len(self.losses) // MAX_CURVE_POINTS + 1
        shown = self.losses[::stride]
        positions = np.linspace(0, 1, len(shown))
        self.training_curve.set_data(positions, np.maximum([loss.training for loss in shown], MIN_LOSS))
        self.test_curve.set_data(positions, np.maximum([loss.test for loss in shown], MIN_LOSS))


def _xor_clouds(noise: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return samples around the four rows of XOR's truth table, and their targets, in random order."""
    corners, corner_targets = datasets.logic_gate("xor", bipolar=True)
    copies = SAMPLE_COUNT // len(corners)
    centres = XOR_DISTANCE * np.tile(corners, (copies, 1))
    d = np.tile(corner_targets, copies)
    order = rng.permutation(len(centres))
    x = rng.normal(centres, XOR_MIN_NOISE + noise)
    return x[order], d[order]
