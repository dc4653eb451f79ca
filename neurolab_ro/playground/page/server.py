"""Serve the playground to browsers on this machine, and to nobody else."""

import asyncio
import logging
import threading
import time
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from bokeh.core.templates import get_env
from bokeh.document import Document
from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from bokeh.util.token import generate_secret_key
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from tornado.web import ErrorHandler

from neurolab_ro.playground.page.session import Session
from neurolab_ro.playground.page.transfers import MAX_UPLOAD_BYTES
from neurolab_ro.playground.parts_file import PartsSource
from neurolab_ro.playground.views import VIEWS
from neurolab_ro.utils.errors import InputError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642
"""With the same port every time, an address that a lecturer hands out works on every student's machine."""
ANY_FREE_PORT = 0
MAX_MESSAGE_BYTES = 2 * MAX_UPLOAD_BYTES
"""No message from the browser may be larger. A file grows by a third on its way."""
SECONDS_WITHOUT_TABS = 10
"""The last tab counts as closed after this long. Moving to another view leaves a shorter gap."""
SECONDS_BETWEEN_LOOKS = 0.2
FORBIDDEN = 403

TEMPLATE = get_env().from_string((Path(__file__).parent / "page.html.jinja").read_text(encoding="utf-8"))


class OwnOriginOnly(BokehTornado):
    """A Bokeh application that refuses every request which another site makes the browser send."""

    def find_handler(self, request: HTTPServerRequest, **options: Any) -> Any:
        if self._is_welcome(request):
            return super().find_handler(request, **options)
        return self.get_handler_delegate(request, ErrorHandler, {"status_code": FORBIDDEN})

    def new_connection(self, protocol: Any, socket: Any, *others: Any, **options: Any) -> Any:
        socket.set_nodelay(True)  # Otherwise TCP holds each small message back for 40 ms, to fill a packet.
        return super().new_connection(protocol, socket, *others, **options)

    def _is_welcome(self, request: HTTPServerRequest) -> bool:
        """A link on another site may lead here. That site may not embed the page, or send it anything."""
        own_origin = f"http://{request.host}"
        has_own_host = request.host in self.websocket_origins
        has_own_origin = request.headers.get("Origin", own_origin) == own_origin
        is_from_this_page = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        is_a_visit = request.headers.get("Sec-Fetch-Dest") == "document"
        return has_own_host and has_own_origin and (is_from_this_page or is_a_visit)


class Server:
    """Serves all the views from a thread of its own, until `stop` is called. `url` is its address."""

    def __init__(self, source: PartsSource, port: int | None = None) -> None:
        self._source = source
        self._sockets = _listen(port)
        self.port = self._sockets[0].getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self.port}/"
        started: Future[BaseServer] = Future()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(started)], daemon=True)
        self._thread.start()
        self._server = started.result()

    def __repr__(self) -> str:
        return f"<The playground at {self.url}>"

    async def _serve(self, started: Future[BaseServer]) -> None:
        self._stopped = asyncio.Event()
        try:
            server = self._start()
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(server)
        await self._stopped.wait()
        server.stop()

    def _start(self) -> BaseServer:
        # Bokeh would print a warning whenever a tab is closed in the middle of a run.
        logging.getLogger("bokeh.server.views.ws").setLevel(logging.ERROR)
        application = OwnOriginOnly(
            self._fill_document,
            extra_websocket_origins=[f"{LOOPBACK}:{self.port}", f"localhost:{self.port}"],
            websocket_max_message_size_bytes=MAX_MESSAGE_BYTES,
            sign_sessions=True,
            secret_key=generate_secret_key().encode(),
            include_cookies=[],
            include_headers=[],
            ico_path="none",
        )
        http_server = HTTPServer(application, max_body_size=MAX_MESSAGE_BYTES)
        http_server.add_sockets(self._sockets)
        server = BaseServer(IOLoop.current(), application, http_server)
        server.start()
        return server

    def _fill_document(self, document: Document) -> None:
        """Give a new tab a view of its own, with the settings in its address."""
        arguments = document.session_context.request.arguments
        texts = {name: values[-1].decode(errors="replace") for name, values in arguments.items()}
        name = texts.pop("view", "")
        if name not in VIEWS:
            name = "classes"
        document.title = f"{VIEWS[name].title} · neurolab_ro playground"
        document.template = TEMPLATE
        document.template_variables.update(views=VIEWS, current_view=name)
        Session(document, name, self._source, texts, keeps_address=True)

    def wait(self, until_closed: bool = False) -> None:
        """Wait for Ctrl+C, or with `until_closed` for the last tab to be closed. Then stop serving."""
        last_seen = None
        try:
            while self._thread.is_alive():
                self._thread.join(SECONDS_BETWEEN_LOOKS)
                if any(session.connection_count for session in self._server.get_sessions()):
                    last_seen = time.monotonic()
                if until_closed and last_seen and time.monotonic() - last_seen > SECONDS_WITHOUT_TABS:
                    break
        finally:
            self.stop()

    def stop(self) -> None:
        """Stop serving, and give the port back."""
        if self._thread.is_alive():
            self._server.io_loop.add_callback(self._stopped.set)
            self._thread.join()


def _listen(port: int | None) -> list[Any]:
    """Open this port. With no port given, take the usual one, or else any that is free."""
    try:
        return bind_sockets(USUAL_PORT if port is None else port, LOOPBACK)
    except OSError as error:
        if port is None:
            return bind_sockets(ANY_FREE_PORT, LOOPBACK)
        raise InputError(f"Port {port} cannot be used: {error.strerror}. Choose another.") from None
