"""Start JupyterLab on a free port of this machine, and run cells in it through the browser."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat

from tests.browser.driving import COMPILE_MILLISECONDS

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@contextmanager
def serve_lab(folder, python=sys.executable):
    """Yield the address and the token of a JupyterLab that has no settings but its defaults."""
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(folder / name) for name in folders}
    environment.pop("MPLBACKEND", None)
    quiet = folder / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    quiet.mkdir(parents=True)
    (quiet / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (folder / "lab.log").open("w") as log:
        command = [python, "-m", "jupyterlab", *options]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + COMPILE_MILLISECONDS / 1000
        while "is running at" not in (folder / "lab.log").read_text():
            assert process.poll() is None and time.monotonic() < deadline, (folder / "lab.log").read_text()
            time.sleep(0.1)
        (record,) = (folder / "JUPYTER_RUNTIME_DIR").glob("jpserver-*[0-9].json")
        server = json.loads(record.read_text())
        yield server["url"], server["token"]
    finally:
        process.terminate()
        process.wait()


class Notebook:
    """An open notebook with one cell, whose code is replaced for each test."""

    def __init__(self, page, folder, url, token):
        self.page = page
        self.folder = folder
        page.set_default_timeout(COMPILE_MILLISECONDS)
        cells = [nbformat.v4.new_code_cell()]
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), folder / "try.ipynb"
        )
        page.goto(f"{url}lab/tree/try.ipynb?token={token}")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status === 'idle'")
        page.evaluate("jupyterapp.shell.collapseLeft()")

    def run(self, code):
        """Put the code into the cell, run it, and wait until the kernel has finished it."""
        script = """async code => {
            jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel.setSource(code);
            await jupyterapp.commands.execute("notebook:run-cell");
        }"""
        self.page.evaluate(script, code)
