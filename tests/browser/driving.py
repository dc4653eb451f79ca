"""Drive a view of the playground in a browser as a student does, and read what the page shows."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

COMPILE_MILLISECONDS = 120_000
"""A step may have to wait for the compiler, on a machine that is busy with other tests."""
LAPTOP = {"width": 1366, "height": 660}

FIND_VIEW = """
    const views = [...Bokeh.index.all_views()].filter(view => view.model.name === name);
    const view = views.findLast(view => view.el?.isConnected);
"""


def launch_chromium(playwright):
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    return playwright.chromium.launch(executable_path=path) if path else None


@contextmanager
def serve_playground(folder, *options, python=sys.executable):
    """Run the command in this folder, and yield the address at which it serves."""
    command = [python, "-m", "neurolab_ro", "playground", "--no-browser", "--port", "0", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://[^?]+", process.stdout.readline())[0]
        finally:
            process.terminate()


class Screen:
    """One view in a tab or in a notebook's cell. Plots, controls and texts are found by their names."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(COMPILE_MILLISECONDS)

    def evaluate(self, name, expression):
        """Return the value of JavaScript in which `view` is Bokeh's view of the model of this name."""
        return self.page.evaluate(f"name => {{ {FIND_VIEW} return {expression} }}", name)

    def wait_until(self, name, condition):
        code = (
            f"name => {{ if (!window.Bokeh?.index) return false; {FIND_VIEW} return view && ({condition}) }}"
        )
        return self.page.wait_for_function(code, arg=name, polling=20)

    def element(self, name):
        return self.wait_until(name, "view.el").as_element()

    def wait_until_ready(self):
        self.wait_until("notice", "view.model.text === ''")
        return self

    def text(self, name):
        return self.evaluate(name, "view.model.text")

    def wait_for_text(self, name, pattern):
        """Wait until the text matches this regular expression, and return the text."""
        self.wait_until(name, f"new RegExp({pattern!r}).test(view.model.text)")
        return self.text(name)

    def number(self, label):
        """Return the number that follows these words in the status line."""
        return float(re.search(rf"{label} (-?[\d.]+)", self.text("status").replace("−", "-"))[1])

    def press(self, label):
        self.element("page").query_selector(f"button:text-is('{label}')").click()

    def choose(self, name, option):
        self.element(name).query_selector("select").select_option(option)

    def slide(self, name, steps):
        """Move a slider so many stops to the right, or to the left, with the arrow keys."""
        handle = self.element(name).query_selector(".noUi-handle")
        for _ in range(abs(steps)):
            handle.press("ArrowRight" if steps > 0 else "ArrowLeft")

    def position(self, plot, x, y):
        """Return the pixel of the window at which a plot shows the point (x, y)."""
        self.element(plot).scroll_into_view_if_needed()
        corner = self.element(plot).bounding_box()
        across = self.evaluate(plot, f"view.frame.x_scale.compute({x})")
        down = self.evaluate(plot, f"view.frame.y_scale.compute({y})")
        return corner["x"] + across, corner["y"] + down

    def click(self, plot, x, y):
        self.page.mouse.click(*self.position(plot, x, y))

    def drag(self, plot, points, steps=6):
        pixels = [self.position(plot, *point) for point in points]
        self.page.mouse.move(*pixels[0])
        self.page.mouse.down()
        for pixel in pixels[1:]:
            self.page.mouse.move(*pixel, steps=steps)
        self.page.mouse.up()

    def upload(self, path):
        self.element("upload").query_selector("input").set_input_files(path)

    def download(self, label):
        with self.page.expect_download() as arrival:
            self.press(label)
        return arrival.value.path().read_bytes()
