"""Files that go from the browser to a view, and back."""

import base64
import binascii
import json
from collections.abc import Callable
from functools import partial
from pathlib import PureWindowsPath

from bokeh.core.properties import String
from bokeh.events import ButtonClick
from bokeh.model import DataModel
from bokeh.models import Button, CustomJS, FileInput, LayoutDOM

from neurolab_ro.playground.changes import on_new_value
from neurolab_ro.playground.view import Frame, View
from neurolab_ro.utils.errors import InputError

MAX_UPLOAD_MEGABYTES = 5
MAX_UPLOAD_BYTES = MAX_UPLOAD_MEGABYTES * 1_000_000
"""A larger file would not fit into one of Jupyter's messages."""

SEND_FILE = """
    // A message that is too large would cut the connection, so of such a file only the name is sent.
    const size = (chooser.value.length * 3) / 4;
    const content = size <= limit + 2 ? chooser.value : null;
    parcel.file = JSON.stringify([String(chooser.filename), content]);
    // A browser would ignore a file that is chosen again, even after it has been mended.
    cb_context.index.get_one(chooser).input_el.value = "";
"""
ONLY_THE_BUTTON = """
    input.bk-input { width: 8.5em; color: transparent; border: none; }
"""
"""The control is emptied after each file, so the words beside its button would always be wrong."""
SAVE_FILE = """
    const [name, content] = JSON.parse(parcel.file);
    const link = document.createElement("a");
    link.href = `data:application/octet-stream;base64,${content}`;
    link.download = name;
    link.click();
"""


class Parcel(DataModel):
    """Holds a file on its way, as a JSON list of its name and its content in Base64."""

    file = String("")


def upload_control(view: View, receive: Callable[[str, bytes], None]) -> LayoutDOM:
    """Return a control for choosing a file. The view's thread calls `receive` with its name and its bytes."""
    chooser = FileInput(name="upload", syncable=False, stylesheets=[ONLY_THE_BUTTON])
    parcel = Parcel()
    send = CustomJS(args={"chooser": chooser, "parcel": parcel, "limit": MAX_UPLOAD_BYTES}, code=SEND_FILE)
    chooser.js_on_change("value", send)
    chooser.js_on_change("filename", send)  # Two files may differ in nothing but their names.
    on_new_value(parcel, "file", lambda file: view.perform(partial(_unpack, file, receive)))
    return chooser


def _unpack(parcel: str, receive: Callable[[str, bytes], None]) -> None:
    """Check what the browser has sent, and pass it on. The name loses any folders that it claims."""
    path, encoded = json.loads(parcel)
    name = PureWindowsPath(path).name  # On Windows, both kinds of slash separate folders.
    try:
        content = None if encoded is None else base64.b64decode(encoded, validate=True)
    except binascii.Error:
        raise InputError(f"{name} did not arrive whole. Choose it again.") from None
    if content is None or len(content) > MAX_UPLOAD_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_UPLOAD_MEGABYTES} MB. Save a part of it as a file of its own, or "
            "use the command neurolab-ro forecast, which has no such limit."
        )
    receive(name, content)


class Download:
    """A button that saves a file under this name. It is greyed out while there is nothing to save."""

    def __init__(self, label: str, file_name: str) -> None:
        self.file_name = file_name
        self._parcel = Parcel(syncable=False)
        self.button = Button(label=label, disabled=True)
        self.button.js_on_event(ButtonClick, CustomJS(args={"parcel": self._parcel}, code=SAVE_FILE))

    def frame(self, content: bytes | None) -> Frame:
        """Return the part of a frame that offers this content."""
        encoded = base64.b64encode(content or b"").decode()
        file = json.dumps([self.file_name, encoded])
        return {self._parcel: {"file": file}, self.button: {"disabled": content is None}}
