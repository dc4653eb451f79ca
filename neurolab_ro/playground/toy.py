"""What every view of the playground shares: a panel of controls, a clock, and fast redrawing."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseButton
from matplotlib.transforms import Bbox
from matplotlib.widgets import Button, RadioButtons, Slider

from neurolab_ro.plots.display import BLUE, literal
from neurolab_ro.utils.errors import NeurolabError

FRAME = 8
"""Milliseconds between two frames."""


class Toy:
    """A view. A subclass gives `build`, `reset`, `step` and `show`.

    Axes, labels and controls are drawn once and kept as a picture. A frame draws only the `moving` artists.
    """

    help: ClassVar[str]

    def __init__(self, rule: Any = None) -> None:
        self.rule, self.running, self.rng = rule, False, np.random.default_rng(0)
        self.figure = plt.figure("neurolab_ro playground", figsize=(11, 6.2), clear=True)
        self.controls: dict[str, Any] = {}
        self._moving: list[Artist] = []
        self._background: Any = None
        self._top = 0.97
        self.figure.text(0.25, 0.02, self.help, color="0.35")
        self.status = self.moving(self.figure.text(0.25, 0.955, ""))
        for k, (name, action) in enumerate(
            [("step", self.step), ("run/stop", self.toggle), ("reset", self.reset)]
        ):
            button = self.controls[name] = Button(
                self.figure.add_axes((0.01 + 0.068 * k, 0.02, 0.064, 0.05)), name
            )
            button.on_clicked(lambda _, action=action: self.attempt(action))  # type: ignore[misc]
        self.build()
        canvas = self.figure.canvas
        canvas.mpl_connect("draw_event", self._keep_background)
        canvas.mpl_connect("button_press_event", self._pressed)
        canvas.mpl_connect("motion_notify_event", self._pressed)
        self.timer = canvas.new_timer(FRAME, [(self.tick, (), {})])
        canvas.mpl_connect("close_event", lambda _: self.timer.stop())
        self.attempt(self.reset)

    def build(self) -> None:
        """Add the controls, the axes and the moving artists."""
        raise NotImplementedError

    def reset(self) -> None:
        """Start learning afresh."""
        raise NotImplementedError

    def step(self) -> None:
        raise NotImplementedError

    def show(self) -> str:
        """Bring the moving artists up to date, and return the line of status."""
        raise NotImplementedError

    def touch(self, ax: Axes, point: tuple[float, float], left: bool, dragged: bool) -> None:
        """Answer a mouse button in one of the axes."""

    def moving(self, artist: Any) -> Any:
        artist.set_animated(True)
        self._moving.append(artist)
        return artist

    def axes(self, box: tuple[float, float, float, float], title: str = "", **options: Any) -> Axes:
        ax = self.figure.add_axes(box, **options)
        ax.set_title(title, size="medium")
        return ax

    def choice(self, name: str, options: Sequence[str], changed: Callable[[], None]) -> None:
        height = 0.036 * len(options)
        self._top -= height + 0.05
        ax = self.axes((0.01, self._top, 0.2, height), name, frame_on=False)
        self.controls[name] = RadioButtons(ax, [literal(option) for option in options], activecolor=BLUE)
        self.controls[name].on_clicked(lambda _: self.attempt(changed))

    def slider(
        self, name: str, values: Sequence[float], start: float, changed: Callable[[], None] = lambda: None
    ) -> None:
        """A slider that stops at each of the values, evenly spaced."""
        self._top -= 0.055
        ax, ticks = self.figure.add_axes((0.085, self._top, 0.09, 0.03)), list(values)
        slider = self.controls[name] = Slider(
            ax, name, 0, len(ticks) - 1, valinit=ticks.index(start), valstep=1
        )

        def moved(place: float) -> None:
            slider.valtext.set_text(f"{self[name]:g}")
            self.attempt(changed)

        vars(slider)["ticks"] = ticks
        slider.valtext.set_text(f"{start:g}")
        slider.on_changed(moved)

    def __getitem__(self, name: str) -> Any:
        """A slider's value, or the place of the option chosen."""
        control = self.controls[name]
        return (
            vars(control)["ticks"][int(control.val)]
            if isinstance(control, Slider)
            else control.index_selected
        )

    def toggle(self) -> None:
        self.running = not self.running

    def tick(self) -> None:
        if self.running:
            self.attempt(self.step)

    def attempt(self, action: Callable[[], None]) -> None:
        """Act and redraw. What goes wrong, such as divergence, stops the run and is shown."""
        try:
            action()
            self.status.set_text(self.show())
        except NeurolabError as error:
            self.running = False
            self.status.set_text(literal(error)[:125])
        if self._background is not None:
            self.figure.canvas.restore_region(self._background)  # type: ignore[attr-defined]
            self._draw_moving()
            self.figure.canvas.blit()

    def _draw_moving(self) -> None:
        for artist in self._moving:
            self.figure.draw_artist(artist)

    def _keep_background(self, event: Any) -> None:
        if not self.figure.canvas.is_saving():
            box = Bbox.from_extents(0.215, 0, 1, 1).transformed(self.figure.transFigure)  # not the controls
            self._background = self.figure.canvas.copy_from_bbox(box)  # type: ignore[attr-defined]
            self._draw_moving()

    def _pressed(self, event: Any) -> None:
        if event.button and event.inaxes and all(event.inaxes is not c.ax for c in self.controls.values()):
            point, dragged = (event.xdata, event.ydata), event.name == "motion_notify_event"
            self.attempt(lambda: self.touch(event.inaxes, point, event.button == MouseButton.LEFT, dragged))
