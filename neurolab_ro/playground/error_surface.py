"""The view "surface": learning rules race down the error surface of one neuron."""

from typing import Any

import numpy as np

from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.playground.rates import RATES, with_rate
from neurolab_ro.playground.view import FULL_BOX, Click, View
from neurolab_ro.plots.geometry import Grid
from neurolab_ro.plots.style import BLUE, GREEN, RED, Style

TRUE_WEIGHT = 1.5
TRUE_BIAS = -1
INPUTS = np.linspace(-1, 3, 25)
TARGETS = np.tanh(TRUE_WEIGHT * INPUTS + TRUE_BIAS)
"""The targets come from a tanh neuron, so the error is zero at that neuron's weight and bias."""

MOMENTA = [0, 0.5, 0.8, 0.9, 0.95]
INITIAL_RATE = 0.3
INITIAL_START = (-2.0, 2.5)
"""These are what the sliders offer, and the weight and bias from which the rules start until a click."""

PLANE_LIMIT = 4
GRID_SIDE = 100
"""The error is computed for this many weights and as many biases, from −4 to 4."""

CONTOURS: Style = {"levels": 18, "cmap": "Greys", "alpha": 0.6}

DETAILED_EPOCHS = 500
MAX_LATER_POINTS = 100
"""A path shows each of its first epochs and only some of the later ones, so that the frames stay fast."""


class ErrorSurfaceView(View):
    """Shows the whole error surface of a tanh neuron with one weight and a bias, and each rule's path."""

    help_text = "Click to choose where all the rules start."

    def build(self) -> None:
        """Add the sliders, the surface, and a line for each rule's path."""
        self.rate = self.panel.add_slider("rate", RATES, INITIAL_RATE)
        self.momentum = self.panel.add_slider("momentum", MOMENTA, 0)
        self.start = INITIAL_START
        title = "the mean squared error of one tanh neuron"
        self.plane = self.add_axes(FULL_BOX, title, xlabel="weight", ylabel="bias")
        self._draw_surface()

        colours = {"gradient descent": BLUE, "Levenberg–Marquardt": RED}
        if self.rule:
            colours["your rule"] = GREEN
        self.path_lines = []
        for name, colour in colours.items():
            self.path_lines.append(self.add_animated_line(self.plane, ".-", color=colour, label=name))
        self.plane.legend(loc="upper right")

    def _draw_surface(self) -> None:
        side = np.linspace(-PLANE_LIMIT, PLANE_LIMIT, GRID_SIDE)
        weights, biases = Grid.from_axes(side, side)
        # The outputs have the shape (biases, weights, samples).
        y = np.tanh(weights[:, :, None] * INPUTS + biases[:, :, None])
        mean_squared_error = np.mean((TARGETS - y) ** 2, axis=-1)
        # The square root puts more of the contours near the minimum.
        self.plane.contourf(weights, biases, np.sqrt(mean_squared_error), **CONTOURS)
        self.plane.autoscale(False)

    def _competing_rules(self) -> list[Any]:
        """Return the rules with the sliders' settings, in the order of `path_lines`."""
        gradient_descent = rules.Backprop(self.rate.value, self.momentum.value, batch_size=None)
        competitors = [gradient_descent, rules.LevenbergMarquardt(mu=1)]
        if self.rule:
            competitors.append(with_rate(self.rule, self.rate.value))
        return competitors

    def reset(self) -> None:
        """Give each rule a neuron of its own, at the starting point."""
        self.networks = []
        self.paths = []
        for _ in self.path_lines:
            network = Network(1, [layers.Dense(1, neurons.tanh)])
            network.parameters = self.start
            self.networks.append(network)
            self.paths.append([network.parameters.copy()])

    def on_click(self, click: Click) -> None:
        """Start all the rules again from the point that was clicked."""
        self.start = (click.x, click.y)
        self.reset()

    def step(self) -> None:
        """Let each rule train its neuron for one epoch."""
        for network, rule, path in zip(self.networks, self._competing_rules(), self.paths, strict=True):
            train(network, rule, INPUTS, TARGETS, epochs=1)
            path.append(network.parameters.copy())

    def update_plots(self) -> str:
        """Extend the paths, and report each rule's mean squared error."""
        for line, path in zip(self.path_lines, self.paths, strict=True):
            stride = len(path) // MAX_LATER_POINTS + 1
            shown_points = path[:DETAILED_EPOCHS] + path[DETAILED_EPOCHS::stride]
            line.set_data(np.transpose(shown_points))
        errors = []
        for network in self.networks:
            y = network(INPUTS)[:, 0]
            errors.append(f"{np.mean((TARGETS - y) ** 2):.2g}")
        epoch = len(self.paths[0]) - 1
        return f"epoch {epoch}   errors {', '.join(errors)}"
