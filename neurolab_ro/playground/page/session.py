"""One open view: it takes the student's clicks to the view's thread, and the frames back to the browser."""

import math
from collections.abc import Mapping
from functools import partial
from time import monotonic
from urllib.parse import urlencode

from bokeh.document import Document
from bokeh.events import ButtonClick, DocumentReady
from bokeh.model import DataModel
from bokeh.models import Button, LayoutDOM

from neurolab_ro.playground.page.channel import Channel
from neurolab_ro.playground.page.controls import Control, Surroundings, make_control
from neurolab_ro.playground.page.worker import COMPILATION, Worker
from neurolab_ro.playground.parts_file import PartsSource, Reading, describe_error
from neurolab_ro.playground.view import Action, Frame
from neurolab_ro.playground.views import view_class
from neurolab_ro.utils.errors import DivergenceError, InputError

FRAME_WAIT = 33
SHORT_WAIT = 10
LONG_WAIT = 50
FILE_WAIT = 400
"""The browser asks again after so many milliseconds: for the next frame of a run, for the result of a quick
action, for that of a slow one, and to learn whether the student's file was saved."""

PATIENCE = 0.1
"""After this many seconds an action counts as slow, and the page says what it is waiting for."""
STATUS_SECONDS = 0.15
"""In a run, the status changes only this often. Nobody could read it faster, and it is slow to draw."""
MAX_MESSAGE_LENGTH = 2000
COMPILING = "Compiling. This happens only the first time."


class Session:
    """Shows the view of this name in a Bokeh document, with the settings whose texts are given.

    Methods whose docstrings begin "In the view's thread" run there. The others answer the browser, and never
    wait for that thread.
    """

    def __init__(
        self,
        document: Document,
        name: str,
        source: PartsSource,
        texts: Mapping[str, str],
        keeps_address: bool = False,
    ) -> None:
        self.name = name
        self.source = source
        self.keeps_address = keeps_address
        self.reading = Reading(source.reading.parts)
        self.worker = Worker(finish=self._post_frame)
        self.view = view_class(name)(self.reading.parts, self.perform)
        self.error = ""
        self._status_time = -math.inf

        self.controls = {}
        for setting in self.view.declared.values():
            if setting.control:
                self.controls[setting.name] = make_control(setting, setting.default, self._on_control)
        self.run_button = Button(label="Run", button_type="primary", name="run", styles={"min-width": "5em"})
        self.surroundings = Surroundings(self.view, list(self.controls.values()), self._buttons())
        self.page = self.surroundings.page
        self.channel = Channel(self.page, self._on_request)

        for model in self.page.references():
            # A notebook would otherwise send every change that a frame makes back to Python.
            if not isinstance(model, Control | DataModel):
                model.syncable = False
        document.add_root(self.page)
        document.on_event(DocumentReady, self._on_drawn)
        self.worker.submit(partial(self._attempt, partial(self._begin, texts)))

    def _buttons(self) -> list[LayoutDOM]:
        if not self.view.can_run:
            return self.view.buttons()
        self.run_button.on_event(ButtonClick, lambda: self.perform(self._toggle))
        step_button = self.view.button("Step", self.view.step)
        reset_button = Button(label="Reset")
        reset_button.on_event(ButtonClick, lambda: self._submit(self.view.restart))
        return [self.run_button, step_button, reset_button, *self.view.buttons()]

    def perform(self, action: Action) -> None:
        """Hand one of the view's own actions to its thread."""
        self._submit(partial(self._when_ready, action))

    def _submit(self, action: Action) -> None:
        self.worker.submit(partial(self._attempt, action))
        self.channel.reply(SHORT_WAIT)

    def _on_control(self, name: str, text: str) -> None:
        is_an_echo = not self.worker.is_busy and text == self.view.texts[name]
        if not is_an_echo:
            self._submit(partial(self._change, name, text))

    def _on_drawn(self, _event: object) -> None:
        self.channel.forget_what_was_sent()
        self._on_request()

    def _on_request(self) -> None:
        """Send the latest frame. In a run, the view's thread begins the next while this one travels."""
        if self.worker.is_busy:
            is_slow = self.worker.seconds_at_work() > PATIENCE
            if is_slow:
                self._post_notice(COMPILING if COMPILATION.depth else self.view.progress or "Working…")
            self.channel.reply(LONG_WAIT if is_slow else SHORT_WAIT)
            return

        self._post_notice("")
        for name, control in self.controls.items():
            control.value = self.view.texts[name]  # The view may have changed it, or refused the change.
        if self.source.has_changed_since(self.reading):
            self._submit(self._reload)
        elif self.view.running:
            self.channel.reply(FRAME_WAIT)
            self.worker.submit(partial(self._attempt, self._step_of_run))
        else:
            self.channel.reply(FILE_WAIT if self.source.path else None)

    def _post_notice(self, text: str) -> None:
        self.channel.post({self.surroundings.notice: {"text": text, "visible": bool(text)}})

    def _attempt(self, action: Action) -> None:
        """In the view's thread, do something. An error stops the run and is shown, and the page goes on."""
        self.error = ""
        self.view.progress = ""
        try:
            action()
        except (Exception, SystemExit) as error:
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        self.view.running = False
        description = describe_error(error, self.source.path)
        if isinstance(error, DivergenceError) and self.view.can_run:
            description += " Then press Reset."
        self.error = self.error or description

    def _begin(self, texts: Mapping[str, str]) -> None:
        """In the view's thread, take the first settings. One that is refused keeps its default."""
        self.reading = self.source.read()
        self.view.adopt(self.reading.parts)
        refusals = []
        for name, text in texts.items():
            try:
                if name in self.view.declared:
                    self.view.assign(name, text)
            except InputError as error:
                refusals.append(str(error))
        self.view.restart()
        if refusals:
            raise InputError("\n".join(refusals))

    def _reload(self) -> None:
        """In the view's thread, start afresh with the parts in the file that was just saved."""
        earlier_parts = self.reading.parts
        self.reading = self.source.read()
        if self.reading.parts is not earlier_parts:
            self.view.adopt(self.reading.parts)
            self.view.restart()

    def _change(self, name: str, text: str) -> None:
        if text == self.view.texts[name]:
            return
        self.view.assign(name, text)
        if self.view.declared[name].restarts or not self.view.is_ready:
            self.view.restart()

    def _when_ready(self, action: Action) -> None:
        if not self.view.is_ready:
            self.view.restart()
        action()

    def _toggle(self) -> None:
        self.view.running = not self.view.running

    def _step_of_run(self) -> None:
        if self.view.running:
            self._when_ready(self.view.step)

    def _post_frame(self) -> None:
        """In the view's thread, prepare all that the page should show now."""
        try:
            if self.view.is_ready:
                self.channel.post(self.view.frame() | self._frame_of_status())
        except (Exception, SystemExit) as error:
            self._fail(error)
        self.channel.post(self._frame_of_surroundings())

    def _frame_of_status(self) -> Frame:
        if self.view.running and monotonic() - self._status_time < STATUS_SECONDS:
            return {}
        self._status_time = monotonic()
        return {self.surroundings.status: {"text": self.view.status()}}

    def _frame_of_surroundings(self) -> Frame:
        message = "\n".join(filter(None, [self.reading.error, self.error]))[:MAX_MESSAGE_LENGTH]
        frame: Frame = {self.surroundings.message: {"text": message, "visible": bool(message)}}
        if self.view.can_run:
            frame[self.run_button] = {"label": "Pause" if self.view.running else "Run"}
        unused = self.view.unused_settings()
        for name, control in self.controls.items():
            setting = self.view.declared[name]
            is_needless = name in unused and len(setting.options) == 1
            frame[control] = {"disabled": name in unused, "visible": not is_needless}
            if setting.control == "menu":
                frame[control]["options"] = setting.options
        if self.keeps_address:
            frame[self.channel.mailbox] = {"address": self._address()}
        return frame

    def _address(self) -> str:
        """Return the query that opens this view again, with the settings that are not at their defaults."""
        query = {"view": self.name}
        for name, setting in self.view.declared.items():
            if setting.in_address and self.view.texts[name] != setting.default:
                query[name] = self.view.texts[name]
        return "?" + urlencode(query, safe=",:")
