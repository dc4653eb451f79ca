"""Carries frames from Python to the browser, one message for each.

The browser asks, and Python answers with what has changed and says when to ask again. Frames therefore never
pile up before a slow browser, a closed tab costs nothing, and a notebook works just as a served page does.
"""

import json
import threading
from collections.abc import Callable
from pathlib import Path

from bokeh.core.json_encoder import serialize_json
from bokeh.core.properties import Int, String
from bokeh.core.serialization import Serializer
from bokeh.model import DataModel
from bokeh.models import CustomJS, LayoutDOM

from neurolab_ro.playground.changes import on_new_value
from neurolab_ro.playground.view import Frame

RECEIVER = (Path(__file__).parent / "receiver.js").read_text(encoding="utf-8")


class Requests(DataModel):
    """The browser asks for a reply by counting up."""

    count = Int(0)


class Mailbox(DataModel):
    """Python writes its `reply` here. `address` is the page's query."""

    reply = String("")
    address = String("")


class Channel:
    """Keeps the latest value of every property, and sends those that the browser has not seen."""

    def __init__(self, page: LayoutDOM, on_request: Callable[[], None]) -> None:
        self.requests = Requests()
        on_new_value(self.requests, "count", lambda _count: on_request())
        self.mailbox = Mailbox(name="mailbox", syncable=False)
        receiver = CustomJS(args={"page": page, "requests": self.requests}, code=RECEIVER)
        self.mailbox.js_on_change("reply", receiver)
        page.tags = [self.mailbox]  # A model reaches the browser only if the page refers to it.
        self._changes: dict[tuple[str, str], str] = {}
        self._sent: dict[tuple[str, str], str] = {}
        self._reply_count = 0
        self._lock = threading.Lock()

    def post(self, frame: Frame) -> None:
        """Put a frame's values into the next reply, as events of Bokeh's. Any thread may call this."""
        changes = {}
        for model, properties in frame.items():
            for name, value in properties.items():
                encoded = Serializer(deferred=False).encode(value)
                event = {"kind": "ModelChanged", "model": model.ref, "attr": name, "new": encoded}
                changes[model.id, name] = serialize_json(event)
        with self._lock:
            self._changes |= changes

    def reply(self, milliseconds: int | None) -> None:
        """Send what has changed. The browser asks again this long after its last request, or not at all."""
        with self._lock:
            unseen = {key: event for key, event in self._changes.items() if self._sent.get(key) != event}
        self._sent |= unseen
        self._reply_count += 1  # Bokeh would not send a reply that equals the last one.
        reply = {"number": self._reply_count, "answers": self.requests.count, "wait": milliseconds}
        self.mailbox.reply = json.dumps(reply | {"events": list(unseen.values())})

    def forget_what_was_sent(self) -> None:
        """Make the next reply a whole frame, for a page that has just been drawn."""
        self._sent = {}
