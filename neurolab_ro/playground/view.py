"""What every view of the playground is made of.

A view builds its plots once, empty. From then on it never touches them: `frame` says what they should
show, and the page sends that to the browser. All methods but `settings` and `build` run in a thread of the
view's own, one at a time, so they may take long, and they may raise an error, which the page shows.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from bokeh.events import ButtonClick
from bokeh.model import Model
from bokeh.models import Button, LayoutDOM, Plot, UIElement

from neurolab_ro.playground.mouse import Respond, listen_for_clicks, listen_for_drags
from neurolab_ro.playground.parts import OwnParts
from neurolab_ro.playground.settings import Setting

Action = Callable[[], None]
Frame = dict[Model, dict[str, Any]]
"""A frame gives new values for the properties of Bokeh's models, as in {source: {"data": columns}}."""


class View:
    """A page on which something learns. A subclass gives `settings`, `build`, `reset`, `step` and `frame`."""

    help_text: ClassVar[str]
    """These sentences stand under the plots, and say what to try."""
    supervised: ClassVar[bool | None] = None
    """This says whether the view takes a student's rule with a teacher, one without, or none at all."""
    can_run: ClassVar[bool] = True
    """A view that has nothing to do step by step sets this to False, and gets no Run, Step or Reset."""

    def __init__(self, own_parts: OwnParts, perform: Callable[[Action], None]) -> None:
        self.own_parts = own_parts
        self.perform = perform
        """This hands an action to the view's thread. A new frame follows it."""
        self.running = False
        """While this is set, the page calls `step` for every frame. A view may clear it when it is done."""
        self.is_ready = False
        """This says whether the last `reset` worked. Until one does, there is nothing to show."""
        self.progress = ""
        """The page shows this text while a long action is under way."""
        self.texts: dict[str, str] = {}
        self.values: dict[str, Any] = {}
        """Each setting is kept both as its text and as the value that the text stands for."""
        self.declared: dict[str, Setting] = {}
        self.adopt(own_parts)

    def settings(self) -> list[Setting]:
        """Return the settings, in the order of their controls. Their options may include `own_parts`."""
        raise NotImplementedError

    def build(self) -> UIElement:
        """Return the plots, with no data in them yet. This must be quick."""
        raise NotImplementedError

    def buttons(self) -> list[LayoutDOM]:
        """Return the view's own buttons, which stand beside Run, Step and Reset."""
        return []

    def below_help(self) -> list[LayoutDOM]:
        """Return what stands at the foot of the page. This is called after `build`."""
        return []

    def reset(self) -> None:
        """Start afresh from the present settings."""
        raise NotImplementedError

    def step(self) -> None:
        """Do the work of one frame, such as a few epochs of training."""
        raise NotImplementedError

    def frame(self) -> Frame:
        """Return all that the plots should show now. Only what has changed is sent to the browser."""
        raise NotImplementedError

    def status(self) -> str:
        """Return the line of plain text that stands beside the buttons."""
        raise NotImplementedError

    def unused_settings(self) -> set[str]:
        """Return the names of the settings that have no effect at present.

        Their controls are greyed out, or hidden if they offer no choice anyway.
        """
        return set()

    def restart(self) -> None:
        """Call `reset`, and note whether it worked."""
        self.is_ready = False
        self.reset()
        self.is_ready = True

    def adopt(self, own_parts: OwnParts) -> None:
        """Offer the student's parts. A setting keeps its text if that was chosen, and is still on offer."""
        self.own_parts = own_parts
        earlier = self.declared
        self.declared = {setting.name: setting for setting in self.settings()}
        for name, setting in self.declared.items():
            is_chosen = name in earlier and self.texts[name] != earlier[name].default
            is_still_offered = is_chosen and (not setting.options or self.texts[name] in setting.options)
            self.assign(name, self.texts[name] if is_still_offered else setting.default)

    def assign(self, name: str, text: str) -> None:
        """Give a setting a new text. If the text is refused, the setting stays as it was."""
        self.values[name] = self.declared[name].parse(text)
        self.texts[name] = text

    def button(self, label: str, action: Action) -> Button:
        """Return a button that performs the action."""
        button = Button(label=label)
        button.on_event(ButtonClick, lambda: self.perform(action))
        return button

    def on_click(self, plot: Plot, respond: Respond) -> None:
        """Call `respond(x, y)`, in the plot's own coordinates, whenever the plot is clicked."""
        listen_for_clicks(plot, self._performed(respond))

    def on_drag(self, plot: Plot, begin: Respond, move: Respond) -> None:
        """Call `begin(x, y)` where the mouse is pressed or clicked, and `move(x, y)` as it is dragged."""
        listen_for_drags(plot, self._performed(begin), self._performed(move))

    def _performed(self, respond: Respond) -> Respond:
        return lambda x, y: self.perform(partial(respond, x, y))
