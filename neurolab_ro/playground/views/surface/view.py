"""The view "surface": its settings, and what a step and a click do."""

import numpy as np
from bokeh.models import UIElement

from neurolab_ro.core.rule import Rule
from neurolab_ro.playground.drawing import box, side_by_side
from neurolab_ro.playground.settings import RATES, Setting, menu, slider
from neurolab_ro.playground.view import Frame, View
from neurolab_ro.playground.views.curves import Curves
from neurolab_ro.playground.views.surface.path import Path
from neurolab_ro.playground.views.surface.plots import (
    RULE_COLOURS,
    WEIGHT_LIMIT,
    SamplesPlot,
    SurfacePlot,
    surface_picture,
)
from neurolab_ro.playground.views.surface.problems import GAPS, PROBLEMS, TanhCurve
from neurolab_ro.utils.errors import InputError

MOMENTA = (0, 0.5, 0.8, 0.9, 0.95)
FIRST_STEPS = 100
"""The plot of the errors has room for so many steps at first."""


def parse_start(text: str) -> tuple[float, float]:
    """Return the two weights in a text such as "-2,2.5"."""
    advice = f"The start must be two weights from −{WEIGHT_LIMIT} to {WEIGHT_LIMIT}, as -2,2.5, not {text!r}."
    try:
        first, second = map(float, text.split(","))
    except ValueError:
        raise InputError(advice) from None
    if not (abs(first) <= WEIGHT_LIMIT and abs(second) <= WEIGHT_LIMIT):
        raise InputError(advice)
    return first, second


class SurfaceView(View):
    """Shows the samples, the whole error surface with each rule's path, and each rule's error so far."""

    help_text = (
        "Each point of the grey surface is a pair of weights. Click there to choose the start, and press "
        "Step or Run. The perceptron and ADALINE learn from one sample a step, which gets a ring, and the "
        "stroke on a line points to the side that it calls orange. The perceptron moves only after a "
        "mistake, so see what it does when the classes overlap. The tanh neuron learns from all its samples "
        "in each step."
    )
    supervised = True

    def settings(self) -> list[Setting]:
        return [
            menu("neuron", "Error surface of", PROBLEMS),
            menu("classes", "Classes", GAPS),
            slider("rate", "Rate", RATES, 0.1, restarts=False),
            slider("momentum", "Momentum", MOMENTA, 0.8, restarts=False),
            menu("rule", "Your rule", self.own_parts.rules(supervised=True) | {"none": None}),
            Setting("start", "-2,1", parse_start),
        ]

    def unused_settings(self) -> set[str]:
        unused = {"classes"} if self.values["neuron"] is TanhCurve else {"momentum"}
        if not self.own_parts.rules(supervised=True):
            unused.add("rule")
        return unused

    def build(self) -> UIElement:
        self.samples_plot = SamplesPlot()
        self.surface_plot = SurfacePlot()
        self.on_click(self.surface_plot.plot, self.choose_start)
        self.curves = Curves("Each rule's error on all the samples", 1, FIRST_STEPS, x_axis_label="step")
        return side_by_side(box(self.samples_plot.plot), box(self.surface_plot.plot), box(self.curves.plot))

    def reset(self) -> None:
        self.problem = self.values["neuron"](self.values["classes"])
        self.picture = surface_picture(self.problem)
        self._begin_paths()

    def choose_start(self, first: float, second: float) -> None:
        """Start all the rules again from the weights that were clicked."""
        first, second = np.clip([first, second], -WEIGHT_LIMIT, WEIGHT_LIMIT)
        self.assign("start", f"{first:.2f},{second:.2f}")
        self._begin_paths()

    def _begin_paths(self) -> None:
        start = self.values["start"]
        self.paths = {name: Path(self.problem, rule, start) for name, rule in self._rules().items()}
        self.step_count = 0
        self.last_rows = slice(0)

    def _rules(self) -> dict[str, Rule]:
        """Return the rules that compete, by name, with the sliders' present settings."""
        rules = self.problem.rules(self.values["rate"], self.values["momentum"])
        if self.values["rule"]:
            rules[self.texts["rule"]] = self.values["rule"].with_settings(rate=self.values["rate"]).value
        return rules

    def step(self) -> None:
        """Let each rule that has not diverged make one step."""
        rules = {name: rule for name, rule in self._rules().items() if not self.paths[name].has_diverged}
        self.last_rows = self.problem.rows(self.step_count)
        self.step_count += 1
        for name, rule in rules.items():
            self.paths[name].extend(rule, self.last_rows)
        diverged = [name for name in rules if self.paths[name].has_diverged]
        if diverged or not rules:
            raise InputError(
                f"The weights have diverged: {', '.join(diverged or self.paths)}. "
                "Lower the rate and press Reset, or press Run to go on with any other rules."
            )

    def frame(self) -> Frame:
        paths = list(self.paths.values())
        highest_error = self.problem.highest_error(paths[0].errors[0])
        errors = [path.errors for path in paths]
        frame = self.curves.frame(errors, (0, highest_error), RULE_COLOURS[: len(paths)])
        frame[self.curves.plot.left[0]] = {"axis_label": self.problem.error_name}
        frame |= self.samples_plot.frame(self.problem, paths, self.last_rows)
        return frame | self.surface_plot.frame(self.problem, self.picture, self.paths)

    def status(self) -> str:
        errors = []
        for name, path in self.paths.items():
            errors.append(f"{name} has diverged" if path.has_diverged else f"{name} {path.errors[-1]:.3g}")
        return f"step {self.step_count} · {self.problem.error_name}: {', '.join(errors)}"
