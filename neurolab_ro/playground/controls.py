"""The panel of buttons, choices and sliders at the left of a view.

Positions and sizes are fractions of the window's width and height, measured from its bottom left corner.
"""

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.widgets import Button, RadioButtons, Slider

from neurolab_ro.plots.style import BLUE

Action = Callable[[], None]

PANEL_LEFT = 0.01
PANEL_RIGHT = 0.215
PANEL_TOP = 0.97
"""The choices and sliders are stacked downward from the top of the panel."""

BUTTON_BOTTOM = 0.02
BUTTON_WIDTH = 0.064
BUTTON_HEIGHT = 0.05
BUTTON_SPACING = 0.068
"""The buttons stand side by side at the foot of the panel."""

CHOICE_WIDTH = 0.2
CHOICE_TITLE_HEIGHT = 0.05
OPTION_HEIGHT = 0.036
"""A choice has a title, and a line for each of its options."""

SLIDER_LEFT = 0.085
SLIDER_WIDTH = 0.09
SLIDER_HEIGHT = 0.03
SLIDER_SPACING = 0.055
"""A slider leaves room for its name on the left and for its value on the right."""


class ValueSlider(Slider):
    """A slider that stops at each value in a list. The stops are evenly spaced, whatever the values are."""

    def __init__(self, ax: Axes, name: str, values: Sequence[float], initial: float) -> None:
        self._values = list(values)
        # matplotlib's own value, `val`, is the position in the list.
        super().__init__(ax, name, 0, len(values) - 1, valinit=self._values.index(initial), valstep=1)
        self._write_value()
        self.on_changed(lambda _position: self._write_value())

    @property
    def value(self) -> Any:
        """The value at which the slider stands."""
        return self._values[int(self.val)]

    def _write_value(self) -> None:
        self.valtext.set_text(f"{self.value:g}")


class ControlPanel:
    """Places a view's controls, and keeps them by name in `widgets`.

    When a control is used, its action is passed to `perform`, which runs it and redraws the view.
    """

    def __init__(self, figure: Figure, perform: Callable[[Action], None]) -> None:
        self.widgets: dict[str, Any] = {}
        self._figure = figure
        self._perform = perform
        self._free_top = PANEL_TOP

    def add_buttons(self, actions: dict[str, Action]) -> None:
        """Add the row of buttons, with one for each named action."""
        for position, (name, action) in enumerate(actions.items()):
            left = PANEL_LEFT + BUTTON_SPACING * position
            ax = self._figure.add_axes((left, BUTTON_BOTTOM, BUTTON_WIDTH, BUTTON_HEIGHT))
            button = Button(ax, name)
            button.on_clicked(self._callback_for(action))
            self.widgets[name] = button

    def add_choice(self, name: str, options: Sequence[str], on_change: Action) -> RadioButtons:
        """Add a radio button for each option. The result's `value_selected` is the option that is chosen."""
        height = OPTION_HEIGHT * len(options)
        self._free_top -= height + CHOICE_TITLE_HEIGHT
        ax = self._figure.add_axes((PANEL_LEFT, self._free_top, CHOICE_WIDTH, height), frame_on=False)
        ax.set_title(name, size="medium")
        choice = RadioButtons(ax, options, activecolor=BLUE)
        choice.on_clicked(self._callback_for(on_change))
        self.widgets[name] = choice
        return choice

    def add_slider(
        self, name: str, values: Sequence[float], initial: float, on_change: Action = lambda: None
    ) -> ValueSlider:
        """Add a slider that stops at each of the values. With no `on_change`, moving it only redraws."""
        self._free_top -= SLIDER_SPACING
        ax = self._figure.add_axes((SLIDER_LEFT, self._free_top, SLIDER_WIDTH, SLIDER_HEIGHT))
        slider = ValueSlider(ax, name, values, initial)
        slider.on_changed(self._callback_for(on_change))
        self.widgets[name] = slider
        return slider

    def contains(self, ax: Axes) -> bool:
        """Return whether the axes belong to one of the controls."""
        return any(widget.ax is ax for widget in self.widgets.values())

    def _callback_for(self, action: Action) -> Callable[[Any], None]:
        """Return a function for matplotlib to call. It ignores the event or value that it is given."""
        return lambda _event: self._perform(action)
