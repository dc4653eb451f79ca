"""The view "classes": its plots and buttons, and what each click does."""

import math

import numpy as np
from bokeh.events import ValueSubmit
from bokeh.models import Div, LayoutDOM, TextInput, UIElement

from neurolab_ro.playground.drawing import box, plain_text, side_by_side
from neurolab_ro.playground.page.transfers import Download
from neurolab_ro.playground.settings import Setting
from neurolab_ro.playground.view import Frame, View
from neurolab_ro.playground.views.classes import update_tables
from neurolab_ro.playground.views.classes.choices import all_settings, format_hidden
from neurolab_ro.playground.views.classes.diagram import Diagram, Wires
from neurolab_ro.playground.views.classes.diagram_layout import LayerButton, Tile
from neurolab_ro.playground.views.classes.learner import Learner
from neurolab_ro.playground.views.classes.loss_plot import LEARNER_COLOURS, LossPlot
from neurolab_ro.playground.views.classes.plane import GRID_POINTS, Plane
from neurolab_ro.playground.views.classes.problem import (
    FEATURES,
    PLANE_LIMIT,
    Point,
    format_points,
    inputs_at,
)
from neurolab_ro.playground.views.classes.race import RATE_SETTINGS, Race
from neurolab_ro.playground.views.classes.script import write_script
from neurolab_ro.utils.errors import InputError

NEW_LAYER_SIZE = 4
POINT_SPACING = 0.15
"""Dragging adds a point whenever the mouse is this far from the last one."""

STEPS_PER_CURVE = 4
"""In a run, the losses and the script are drawn only after so many steps, which speeds the other plots up."""

DIAGRAM_SHARE = 2
LOSS_SHARE = 0.85
TRACE_SHARE = 2.5
"""The boxes share the width of the page in these proportions. A plane has the share 1."""


class ClassesView(View):
    """Shows a network's neurons and weights, its output over the plane, and its losses."""

    help_text = (
        "Blue is negative and orange positive. Click an input to use it, + and − to change a layer, a neuron "
        "to see it large, and a line or a small square to change that weight or bias. Click or drag in the "
        "plane to add points. Run and Step train for whole epochs, and One sample shows a single update. "
        "The loss is the mean of (d − y)², where d is a point's target and y the network's output."
    )
    supervised = True

    def settings(self) -> list[Setting]:
        return all_settings(self.own_parts)

    def buttons(self) -> list[LayoutDOM]:
        return [
            self.button("One sample", self.learn_one_sample),
            self.button("Add layer", self.add_layer),
            self.button("Remove layer", self.remove_layer),
            self.button("Clear points", self.clear_points),
        ]

    def build(self) -> UIElement:
        self.diagram = Diagram()
        self.on_click(self.diagram.plot, self.click_diagram)
        self.editor = TextInput(name="weight", title="Type a new value, and press Enter:", visible=False)
        self.editor.on_event(ValueSubmit, lambda event: self.perform(lambda: self.edit_weight(event.value)))

        self.planes = {
            name: Plane(f"{name} plane", LEARNER_COLOURS[k]) for k, name in enumerate(RATE_SETTINGS)
        }
        for plane in self.planes.values():
            self.on_drag(plane.plot, self.add_point, self.drag_points)
        self.loss_plot = LossPlot(aspect=LOSS_SHARE)
        self.trace = Div(name="trace", disable_math=True, stylesheets=[update_tables.STYLESHEET])
        self.script = plain_text("script", font_family="monospace")
        self.download = Download("Save the Python below", "from_the_playground.py")

        self.rival_box = box(self.planes["rival"].plot)
        self.loss_box = box(self.loss_plot.plot, share=LOSS_SHARE)
        self.trace_box = box(self.trace, share=TRACE_SHARE)
        self.rival_box.visible = False
        self.trace_box.visible = False
        diagram_box = box(self.diagram.plot, self.editor, share=DIAGRAM_SHARE)
        return side_by_side(
            diagram_box, box(self.planes["rule"].plot), self.rival_box, self.loss_box, self.trace_box
        )

    def below_help(self) -> list[LayoutDOM]:
        return [self.download.button, self.script]

    def unused_settings(self) -> set[str]:
        rules = {name: self.values[name].rule for name in RATE_SETTINGS if self.values[name]}
        unused = {
            rate
            for name, rate in RATE_SETTINGS.items()
            if name not in rules or not rules[name].has_setting("rate")
        }
        if not any(rule.has_setting("batch_size") for rule in rules.values()):
            unused.add("batch")
        takes_decay = any(rule.has_setting("weight_decay") for rule in rules.values())
        if self.values["penalty"] is None or (self.values["penalty"] == "L2" and not takes_decay):
            unused.add("strength")
        if self.values["rule"].hidden_neuron:
            unused.add("neuron")
        if not self.own_parts.layers():
            unused.add("layer")
        return unused

    def reset(self) -> None:
        self.race = Race(self.values)
        self.wires = Wires(self.race.learners["rule"], self.values["features"])
        self.grid_inputs = inputs_at(GRID_POINTS, self.values["features"])
        self.step_count = 0
        self.chosen_neuron: Tile | None = None
        self.chosen_parameter: int | None = None

    def step(self) -> None:
        self.chosen_parameter = None
        self.step_count += 1
        self.race.train()
        if all(learner.has_finished for learner in self.race.learners.values()):
            self.running = False

    def learn_one_sample(self) -> None:
        """Pause, and make a single update."""
        self.running = False
        self.chosen_parameter = None
        self.race.learn_one_sample()

    def add_layer(self) -> None:
        """Put a new hidden layer before the output neuron."""
        self._restart_with("hidden", format_hidden([*self.values["hidden"], NEW_LAYER_SIZE]))

    def remove_layer(self) -> None:
        """Take the last hidden layer away."""
        self._restart_with("hidden", format_hidden(self.values["hidden"][:-1]))

    def clear_points(self) -> None:
        """Take away all the points that were drawn."""
        self._restart_with("points", "")

    def _restart_with(self, name: str, text: str) -> None:
        self.assign(name, text)
        self.restart()

    def click_diagram(self, x: float, y: float) -> None:
        """Resize a layer, switch a feature, show a neuron in the plane, or offer a weight for editing."""
        target = self.wires.layout.hit(x, y)
        self.chosen_parameter = None
        if isinstance(target, LayerButton):
            sizes = list(self.values["hidden"])
            sizes[target.layer] += target.change
            self._restart_with("hidden", format_hidden([size for size in sizes if size > 0]))
        elif target is None:
            self.chosen_parameter = self.wires.parameter_at(x, y)
            self.running = self.running and self.chosen_parameter is None
        elif target.column == 0:
            features = set(self.values["features"]) ^ {list(FEATURES)[target.row]}
            self._restart_with("features", ",".join(name for name in FEATURES if name in features))
        else:
            is_output = target.column > len(self.values["hidden"])
            self.chosen_neuron = None if is_output or target == self.chosen_neuron else target

    def edit_weight(self, text: str) -> None:
        """Give the chosen weight or bias the value that the student typed."""
        try:
            value = float(text.replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"A weight must be a number, such as -0.5, and not {text!r}.")
        if self.chosen_parameter is not None:
            self.race.edit(self.chosen_parameter, value)
        self.chosen_parameter = None

    def add_point(self, x1: float, x2: float) -> None:
        """Add a point of the chosen colour to the training set."""
        if max(abs(x1), abs(x2)) <= PLANE_LIMIT:
            self.assign(
                "points", format_points([*self.values["points"], Point(x1, x2, self.values["click"])])
            )
            self.race.take_new_points()

    def drag_points(self, x1: float, x2: float) -> None:
        """Add a point, unless the mouse is still close to the last one."""
        points = self.values["points"]
        if not points or math.dist((x1, x2), (points[-1].x1, points[-1].x2)) >= POINT_SPACING:
            self.add_point(x1, x2)

    def frame(self) -> Frame:
        learners = self.race.learners
        frame = self.diagram.frame(learners["rule"], self.wires, self.chosen_neuron)
        for name, learner in learners.items():
            frame |= self._plane_frame(name, learner)

        table = self.race.table
        frame[self.rival_box] = {"visible": "rival" in learners and table is None}
        frame[self.loss_box] = {"visible": table is None}
        frame[self.trace_box] = {"visible": table is not None}
        if table is not None and self.race.last_row is not None:
            rule = self.race.method("rule").rule
            text = update_tables.update_as_html(table, self.race.last_row, self.texts["rule"], rule)
            frame[self.trace] = {"text": text}

        frame[self.editor] = {"visible": self.chosen_parameter is not None}
        if self.chosen_parameter is not None:
            frame[self.editor]["value"] = f"{learners['rule'].network.parameters[self.chosen_parameter]:.3f}"

        script = write_script(self.race.problem, list(learners.values()), self.own_parts)
        if not self.running or self.step_count % STEPS_PER_CURVE == 0:
            frame |= self.loss_plot.frame(list(learners.values()))
            frame[self.script] = {"text": script}
        return frame | self.download.frame(script.encode())

    def _plane_frame(self, name: str, learner: Learner) -> Frame:
        neuron = self.chosen_neuron if name == "rule" else None
        if neuron is None:
            title = self.texts[name]
            outputs = learner.outputs(self.grid_inputs)
        else:
            title = f"neuron {neuron.row} of layer {neuron.column - 1}"
            outputs = learner.block_outputs(self.grid_inputs)[neuron.column - 1][:, neuron.row]
        if self.values["colours"]:
            outputs = np.sign(outputs)
        return self.planes[name].frame(
            title, outputs, self.race.problem, self.values["dots"], self.race.last_row
        )

    def status(self) -> str:
        if not len(self.race.problem.training.x):
            return "Click in the plane to add some points."
        lines = [_describe(learner) for learner in self.race.learners.values()]
        if len(lines) > 1:
            lines = [f"{self.texts[name]}: {line}" for name, line in zip(RATE_SETTINGS, lines, strict=True)]
        return "\n".join(lines)


def _describe(learner: Learner) -> str:
    """Return a learner's line of the status."""
    losses = learner.losses[-1]
    words = [f"epoch {learner.epoch} in {learner.seconds:.2f} s", f"training loss {losses.training:.4f}"]
    if not math.isnan(losses.test):
        words.append(f"test loss {losses.test:.4f}")
    if learner.has_finished:
        words.append("the rule has finished")
    return " · ".join(words)
