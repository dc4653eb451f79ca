"""One Chromium, one playground and one JupyterLab, which all the tests in this folder share.

To try an installed wheel, set NEUROLAB_RO_PYTHON to the Python of an environment that has it and JupyterLab.
"""

import os
import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import LAPTOP, Screen, launch_chromium, serve_playground
from tests.browser.jupyter_lab import Notebook, serve_lab

PYTHON = os.environ.get("NEUROLAB_RO_PYTHON", sys.executable)


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        if browser is None:
            pytest.skip("These tests need Chromium or Chrome on the PATH.")
        yield browser


@pytest.fixture(scope="package")
def foreign_requests():
    """The addresses on other machines that any page has asked for. They are refused."""
    return []


@pytest.fixture(scope="package")
def context(chromium, foreign_requests):
    def refuse(route):
        foreign_requests.append(route.request.url)
        route.abort()

    context = chromium.new_context(viewport=LAPTOP)
    context.route(lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1:"), refuse)
    return context


@pytest.fixture(scope="package")
def address(tmp_path_factory):
    with serve_playground(tmp_path_factory.mktemp("served"), python=PYTHON) as address:
        yield address


@pytest.fixture(scope="package")
def notebook(context, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serve_lab(folder, PYTHON) as (url, token):
        yield Notebook(context.new_page(), folder, url, token)


@pytest.fixture
def open_tab(context, foreign_requests):
    """Opens an address in a new tab. Afterwards, no tab may have met an error or asked another machine."""
    pages = []
    errors = []

    def open_address(url):
        page = context.new_page()
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return Screen(page).wait_until_ready()

    yield open_address
    for page in pages:
        page.close()
    assert not errors
    assert not foreign_requests


@pytest.fixture
def open_served(open_tab, address):
    """Opens a view in a tab, with settings as in its address."""
    return lambda view, **settings: open_tab(f"{address}?{urlencode({'view': view, **settings})}")


@pytest.fixture
def open_in_notebook(notebook, foreign_requests):
    """Opens a view in a cell of JupyterLab."""

    def open_view(view, **settings):
        notebook.run(f"import neurolab_ro as nl\nnl.plots.playground({view!r}, settings={settings!r})")
        return Screen(notebook.page).wait_until_ready()

    yield open_view
    notebook.run("")
    assert not foreign_requests


@pytest.fixture(params=["served", "in_notebook"])
def open_view(request):
    """Opens a view in each of the two ways, so a test that uses this runs twice."""
    return request.getfixturevalue(f"open_{request.param}")
