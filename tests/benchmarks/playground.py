"""How soon each view of the playground is usable, how fast it runs, and how soon it answers a control.

python -m tests.benchmarks.playground [VIEW ...]

Each view is opened twice, and the first time only fills the compiler's cache. A frame is a reply from Python
that changes a plot's data. An answer lasts from a click on Step, or a change of a menu, until the browser has
painted the changed data.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import sync_playwright

from neurolab_ro.playground import VIEWS
from tests.browser.driving import LAPTOP, Screen, launch_chromium, serve_playground
from tests.browser.jupyter_lab import Notebook, serve_lab

SECONDS_OF_RUNNING = 3
SPIRAL_SEEDS = range(10, 15)
LEARNED_LOSS = 0.1
"""The spirals count as learned below this training loss. A sample of the wrong sign adds at least 1/350."""

COUNT_FRAMES = """() => {
    window.frames_at = [];
    const mailbox = Bokeh.documents.at(-1).get_model_by_name("mailbox");
    mailbox.properties.reply.change.connect(() => {
        if (JSON.parse(mailbox.reply).events.some(event => event.includes('"attr":"data"'))) {
            requestAnimationFrame(() => setTimeout(() => frames_at.push(performance.now())));
        }
    });
    for (const kind of ["click", "change"]) {
        document.addEventListener(kind, () => { window.acted_at = performance.now(); }, true);
    }
}"""
CHOOSE_NEXT = """select => {
    window.acted_at = performance.now();
    select.selectedIndex = 1 - select.selectedIndex;
    select.dispatchEvent(new Event("change"));
}"""


def milliseconds_to_answer(screen, act):
    screen.page.wait_for_timeout(300)
    screen.page.evaluate("frames_at = []")
    act()
    screen.page.wait_for_function("frames_at.length", polling=50, timeout=20_000)
    return screen.page.evaluate("frames_at[0] - acted_at")


def measure(screen, view):
    """Return the frames a second of a run, and the times of some answers."""
    screen.page.evaluate(COUNT_FRAMES)
    words = []
    page = screen.element("page")
    if page.query_selector("button:text-is('Step')"):
        if page.query_selector("button:text-is('Run')"):
            screen.press("Run")
        screen.page.wait_for_function("frames_at.length > 3", polling=50)
        screen.page.wait_for_timeout(1000 * SECONDS_OF_RUNNING)
        times = screen.page.evaluate("frames_at")[3:]
        words.append(f"{1000 * (len(times) - 1) / (times[-1] - times[0]):.0f} frames a second")
        if page.query_selector("button:text-is('Pause')"):
            screen.press("Pause")
        screen.page.wait_for_timeout(300)
        screen.press("Reset")
        screen.page.wait_for_timeout(500)
        if page.query_selector("button:text-is('Pause')"):
            screen.press("Pause")
        answers = [milliseconds_to_answer(screen, lambda: screen.press("Step")) for _ in range(3)]
        words.append(f"Step {max(answers):.0f} ms")
    if view == "digit":
        screen.drag("pad", [(5, 5), (8, 12)])  # Its menu changes nothing on an empty pad.
    menu = page.query_selector("select:enabled:has(option:nth-child(2))")
    if menu:
        answers = [milliseconds_to_answer(screen, lambda: menu.evaluate(CHOOSE_NEXT)) for _ in range(5)]
        words.append(f"first menu {answers[0]:.0f} ms, later {max(answers[1:]):.0f} ms at most")
    return ", ".join(words)


def seconds_for_spirals(page, address, seed):
    page.goto(f"{address}?data=spirals&seed={seed}")
    screen = Screen(page).wait_until_ready()
    began = perf_counter()
    screen.press("Run")
    screen.wait_until("status", rf"view.model.text.match(/training loss ([\d.]+)/)[1] < {LEARNED_LOSS}")
    return perf_counter() - began


def main(folder, browser, views):
    for view in views:
        for _ in range(2):
            page = browser.new_page(viewport=LAPTOP)
            began = perf_counter()
            with serve_playground(folder, view) as address:
                page.goto(f"{address}?view={view}")
                screen = Screen(page).wait_until_ready()
                result = f"usable after {perf_counter() - began:.1f} s, {measure(screen, view)}"
                page.close()
        print(f"{view}, served: {result}", flush=True)

    page = browser.new_page(viewport=LAPTOP)
    with serve_playground(folder) as address:
        seconds = [seconds_for_spirals(page, address, seed) for seed in SPIRAL_SEEDS]
    print(f"spirals: {median(seconds):.1f} s as the median, {max(seconds):.1f} s at most", flush=True)

    with serve_lab(folder) as (url, token):
        notebook = Notebook(browser.new_page(viewport=LAPTOP), folder, url, token)
        for view in views:
            notebook.run(f"import neurolab_ro as nl\nnl.plots.playground({view!r})")
            print(
                f"{view}, in JupyterLab: {measure(Screen(notebook.page).wait_until_ready(), view)}",
                flush=True,
            )


if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        main(Path(folder), launch_chromium(playwright), sys.argv[1:] or list(VIEWS))
