"""What every view of the playground shares: a window with controls, a timer, and fast redrawing.

Positions and sizes are fractions of the window's width and height, measured from its bottom left corner.
"""

from typing import Any, ClassVar, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseButton
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from neurolab_ro.playground.controls import PANEL_RIGHT, Action, ControlPanel
from neurolab_ro.plots.figures import escape_label
from neurolab_ro.plots.style import Style
from neurolab_ro.utils.errors import NeurolabError
from neurolab_ro.utils.types import Array

WINDOW_TITLE = "neurolab_ro playground"
WINDOW_INCHES = (11, 6.2)

FRAME_MILLISECONDS = 8
"""The timer asks for a frame this often. A view that needs longer runs as fast as it can."""

HELP_POSITION = (0.25, 0.02)
HELP_COLOUR = "0.35"
STATUS_POSITION = (0.25, 0.955)
"""A grey line of help is under the plots, and the status line is over them."""

MAX_STATUS_LENGTH = 125
"""An error's message is cut after this many characters, to keep it within the window."""

NO_TICKS: Style = {"xticks": [], "yticks": []}


class Box(NamedTuple):
    """The place of a plot in the window."""

    left: float
    bottom: float
    width: float
    height: float


FULL_BOX = Box(left=0.28, bottom=0.13, width=0.68, height=0.76)
"""A view with a single plot gives it all the room beside the controls."""


class Click(NamedTuple):
    """A mouse button that is down, at the point (x, y) in the coordinates of the axes `ax`."""

    ax: Axes
    x: float
    y: float
    is_left_button: bool
    is_drag: bool


class View:
    """A window in which something learns. A subclass gives `build`, `reset`, `step` and `update_plots`.

    `rule` is the student's own rule or its class, if there is one.

    Drawing a whole figure is slow. The axes and their labels are therefore drawn once and kept as a picture,
    and each frame draws only the animated artists over that picture. matplotlib calls this blitting.
    """

    help_text: ClassVar[str]
    supervised: ClassVar[bool] = True
    """This says whether the view's rules learn from targets."""

    def __init__(self, rule: Any = None) -> None:
        self.rule = rule
        self.running = False
        self.rng = np.random.default_rng(0)
        self._animated_artists: list[Artist] = []
        self._background: Any = None

        plt.close(WINDOW_TITLE)  # An earlier view's window would still answer to that view's controls.
        self.figure = plt.figure(WINDOW_TITLE, figsize=WINDOW_INCHES)
        self.figure.text(*HELP_POSITION, self.help_text, color=HELP_COLOUR)
        self.status = self.animated(self.figure.text(*STATUS_POSITION, ""))
        self.panel = ControlPanel(self.figure, self.perform)
        self.panel.add_buttons({"step": self.step, "run/stop": self.toggle, "reset": self.reset})
        self.build()

        canvas = self.figure.canvas
        self.timer = canvas.new_timer(FRAME_MILLISECONDS)
        self.timer.add_callback(self.tick)
        canvas.mpl_connect("draw_event", self._save_background)
        canvas.mpl_connect("button_press_event", self._handle_mouse)
        canvas.mpl_connect("motion_notify_event", self._handle_mouse)
        canvas.mpl_connect("close_event", lambda _event: self.timer.stop())
        self.perform(self.reset)

    def build(self) -> None:
        """Add the controls, the axes and the animated artists."""
        raise NotImplementedError

    def reset(self) -> None:
        """Start learning afresh."""
        raise NotImplementedError

    def step(self) -> None:
        """Do the work of one frame, such as a few epochs of training."""
        raise NotImplementedError

    def update_plots(self) -> str:
        """Bring the animated artists up to date, and return the text of the status line."""
        raise NotImplementedError

    def on_click(self, click: Click) -> None:
        """Respond to a mouse button in one of the plots. By default, nothing happens."""

    @property
    def controls(self) -> dict[str, Any]:
        """The buttons, choices and sliders, by name."""
        return self.panel.widgets

    def add_axes(self, box: Box, title: str = "", **options: Any) -> Axes:
        """Add a plot to the window. The options are properties of its axes."""
        ax = self.figure.add_axes(box, **options)
        ax.set_title(title, size="medium")
        return ax

    def animated(self, artist: Any) -> Any:
        """Have the artist, which is a line, an image or a text, drawn anew in every frame. Return it."""
        artist.set_animated(True)
        self._animated_artists.append(artist)
        return artist

    def add_animated_line(self, ax: Axes, line_format: str = "-", **style: Any) -> Line2D:
        """Add an empty line, to which `update_plots` gives its points."""
        (line,) = ax.plot([], [], line_format, **style)
        return self.animated(line)

    def toggle(self) -> None:
        """Start the run, or stop it."""
        self.running = not self.running

    def tick(self) -> None:
        """Take a step if the view is running. The timer calls this."""
        if self.running:
            self.perform(self.step)

    def perform(self, action: Action) -> None:
        """Run the action and redraw. An error, such as divergence, stops the run and becomes the status."""
        try:
            action()
            self.status.set_text(self.update_plots())
        except NeurolabError as error:
            self.running = False
            self.status.set_text(escape_label(error)[:MAX_STATUS_LENGTH])
        if self._background is not None:
            self.figure.canvas.restore_region(self._background)  # type: ignore[attr-defined]
            self._draw_animated_artists()
            self.figure.canvas.blit()

    def _draw_animated_artists(self) -> None:
        for artist in self._animated_artists:
            self.figure.draw_artist(artist)

    def _save_background(self, _event: Any) -> None:
        """Keep a picture of all that stands still, whenever matplotlib has drawn the whole figure."""
        if self.figure.canvas.is_saving():
            return
        # The controls are left out of the picture, because they redraw themselves.
        plot_area = Bbox.from_extents(PANEL_RIGHT, 0, 1, 1)
        pixels = plot_area.transformed(self.figure.transFigure)
        self._background = self.figure.canvas.copy_from_bbox(pixels)  # type: ignore[attr-defined]
        self._draw_animated_artists()

    def _handle_mouse(self, event: Any) -> None:
        """Pass a press or a drag to `on_click`, if it is in one of the plots."""
        if not event.button or event.inaxes is None or self.panel.contains(event.inaxes):
            return
        click = Click(
            ax=event.inaxes,
            x=event.xdata,
            y=event.ydata,
            is_left_button=event.button == MouseButton.LEFT,
            is_drag=event.name == "motion_notify_event",
        )
        self.perform(lambda: self.on_click(click))


def tile_images(images: Array, slots: int, border: int) -> tuple[Array, Array]:
    """Lay images side by side in two rows, and return the first row and the second, each as one image.

    There is room for `slots` images, and each has a border of so many pixels. Borders and unused slots are
    NaN, which matplotlib leaves blank.
    """
    count, height, width = images.shape
    tiles = np.full((slots, height + 2 * border, width + 2 * border), np.nan)
    tiles[:count, border:-border, border:-border] = images
    first_row, second_row = np.split(tiles, 2)
    return np.hstack(list(first_row)), np.hstack(list(second_row))
