"""The server answers this machine's own pages alone, and the calls that start it refuse what is wrong."""

import asyncio
import http.client
import socket
import threading

import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

import neurolab_ro as nl
from neurolab_ro.cli.playground import VIEWS as COMMANDS_VIEWS
from neurolab_ro.playground import VIEWS
from neurolab_ro.playground.page import server as server_module


@pytest.fixture(scope="module")
def server():
    server = nl.plots.playground(block=False, browser=False, port=0)
    yield server
    server.stop()


def status_of(server, path, headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example"}, 403),
    ],
)
def test_a_link_may_lead_to_the_page_but_no_other_site_may_use_it(server, headers, status):
    assert status_of(server, "/", headers) == status


def test_a_websocket_from_another_port_is_refused(server):
    async def connect():
        headers = {"Origin": f"http://127.0.0.1:{server.port + 1}"}
        await websocket_connect(HTTPRequest(f"ws://127.0.0.1:{server.port}/ws", headers=headers))

    with pytest.raises(HTTPClientError, match="403"):
        asyncio.run(connect())


def test_it_listens_on_the_loopback_address_alone_and_gives_its_port_back():
    server = nl.plots.playground(block=False, browser=False, port=0)
    assert [listener.getsockname()[0] for listener in server._sockets] == ["127.0.0.1"]
    with pytest.raises(nl.InputError, match="Choose another"):
        nl.plots.playground(block=False, browser=False, port=server.port)
    server.stop()
    with socket.create_server(("127.0.0.1", server.port)):
        pass


def test_a_second_playground_finds_a_port_of_its_own_and_opens_its_settings(server, monkeypatch):
    opened = []
    is_open = threading.Event()
    monkeypatch.setattr(server_module, "USUAL_PORT", server.port)
    monkeypatch.setattr("webbrowser.open", lambda address: (opened.append(address), is_open.set()))
    second = nl.plots.playground(block=False, settings={"rate": 1.0, "data": "your own"})
    assert is_open.wait(60)
    second.stop()
    assert second.port != server.port
    assert opened == [f"{second.url}?view=classes&rate=1&data=your+own"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"view": "clases"}, "classes"),
        ({"rule": print}, "not a rule"),
        ({"rule": nl.rules.Oja}, "suits the view map"),
        ({"view": "map", "rule": nl.rules.LMS(0.1)}, "suits the view classes"),
        ({"parts": "no such file.py"}, "no file"),
        ({"settings": {"rat": 1}}, "rate"),
        ({"settings": {"rate": 7}}, "Choose from 0.001"),
        ({"port": 70000}, "port"),
    ],
)
def test_wrong_arguments_are_refused_before_anything_opens(arguments, words):
    with pytest.raises(nl.NeurolabError, match=words):
        nl.plots.playground(block=False, browser=False, **arguments)


def test_the_command_knows_all_the_views():
    assert list(VIEWS) == COMMANDS_VIEWS


def test_the_program_lets_a_view_finish_its_work_before_it_ends(python):
    code = """
        import time
        from neurolab_ro.playground.page.worker import Worker

        Worker(finish=lambda: print("finished")).submit(lambda: time.sleep(0.5))
    """
    assert python(code).strip() == "finished"
