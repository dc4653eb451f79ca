"""The part of the page that all views share: the controls, the buttons, and the lines of text."""

from collections.abc import Callable
from typing import TypeAlias

from bokeh.models import CategoricalSlider, Column, LayoutDOM, Pane, Select

from neurolab_ro.playground.changes import on_new_value
from neurolab_ro.playground.drawing import plain_text, side_by_side
from neurolab_ro.playground.settings import Setting
from neurolab_ro.playground.view import View
from neurolab_ro.plots.style import DARK_RED

Control: TypeAlias = Select | CategoricalSlider

CONTROL_STYLES = {
    "flex": "1 1 calc(12% - 20px)",
    "min-width": "8em",
    "max-width": "15em",
    "margin": "2px 10px",
}
"""At most eight controls stand in a row."""
GREYED_OUT = ".bk-input-group:has([disabled]) { opacity: 0.4; }"
NOTICE_STYLES = {"position": "absolute", "z_index": "1", "padding": "0.4em 1em", "background": "#FFF3B0"}
"""The notice lies over the plots, so that they do not jump when it comes and goes."""
SCALED_TEXT = ":host, .bk-input, .bk-btn { font-size: clamp(13px, 0.9vw, 20px); }"
"""The text grows with the window, so that it can be read from the back of a lecture hall."""
MESSAGE_STYLES = {"position": "sticky", "bottom": "0", "padding": "0.4em 1em", "background": "#FDECEC"}
"""A message stands under the plots for the same reason, and stays in sight if they fill the window."""
HELP_COLOUR = "#555555"


def make_control(setting: Setting, text: str, on_change: Callable[[str, str], None]) -> Control:
    """Return the menu or the slider of a setting. It calls `on_change` with the setting's name and text."""
    control: Control
    if setting.control == "menu":
        control = Select(options=setting.options, value=text)
    else:
        control = CategoricalSlider(categories=setting.options, value=text)
    control.update(name=setting.name, title=setting.label, styles=CONTROL_STYLES, sizing_mode="stretch_width")
    control.stylesheets = [SCALED_TEXT, GREYED_OUT]
    on_new_value(control, "value", lambda value: on_change(setting.name, str(value)))
    return control


class Surroundings:
    """Lays out the controls above a view's plots, and the help below them. `page` is the whole."""

    def __init__(self, view: View, controls: list[Control], buttons: list[LayoutDOM]) -> None:
        self.status = plain_text("status", flex="1 1 22em")
        self.notice = plain_text("notice", "Starting…", font_weight="bold", **NOTICE_STYLES)
        self.message = plain_text(
            "message", color=DARK_RED, max_height="14em", overflow="auto", **MESSAGE_STYLES
        )
        self.message.visible = False
        help_text = plain_text("help", view.help_text, color=HELP_COLOUR)
        plots = view.build()
        foot = view.below_help()
        for button in [*buttons, *foot]:
            button.stylesheets = [SCALED_TEXT, *button.stylesheets]

        rows = [
            side_by_side(*controls),
            side_by_side(*buttons, self.status),
            self.notice,
            plots,
            self.message,
        ]
        whole = Pane(
            elements=[*rows, help_text, *foot],
            styles={"width": "100%", "position": "relative", "font-size": "inherit"},
        )
        self.page = Column(
            children=[whole], name="page", sizing_mode="stretch_width", stylesheets=[SCALED_TEXT]
        )
