"""The main view and the page around it, driven with a real mouse and keyboard."""

import re

from neurolab_ro.playground.views.classes.diagram_layout import (
    BUTTON_HEIGHT,
    DiagramLayout,
    LayerButton,
    Tile,
)
from tests.browser.driving import serve_playground
from tests.playground.test_parts_file import save


def test_a_network_is_built_by_clicking_and_trained_and_its_script_gives_the_same_loss(open_view, capsys):
    screen = open_view("classes", hidden="3")
    layout = DiagramLayout((7, 3, 1))
    screen.click("diagram", layout.buttons()[LayerButton(0, 1)], BUTTON_HEIGHT)
    screen.click("diagram", layout.x(0), layout.y(4))
    screen.press("Add layer")
    screen.choose("data", "xor")
    screen.choose("rival", "Levenberg-Marquardt")
    screen.slide("rate", -1)
    screen.drag("rule plane", [(-0.5, 0), (0.5, 0)])
    screen.press("Run")
    screen.wait_for_text("status", r"backpropagation: epoch \d\d+ .* training loss 0\.0")
    screen.press("One sample")
    screen.wait_for_text("trace", "Δw")
    assert screen.element("trace").is_visible()

    script = screen.download("Save the Python below").decode()
    assert script == screen.text("script")
    variables = {}
    exec(script, variables)
    assert [layer.weights.shape for layer in variables["network"].layers] == [(4, 3), (4, 4), (1, 4)]
    assert len(variables["drawn"]) >= 4
    assert "rate=0.03" in script
    printed_losses = [
        f"{float(loss):.4f}" for loss in re.findall(r"(?:training|test) loss (.*)", capsys.readouterr().out)
    ]
    assert printed_losses == re.findall(r"loss ([\d.]+)", screen.text("status"))


def test_a_weight_is_changed_by_a_click_on_its_line(open_view):
    screen = open_view("classes", hidden="none")
    x0, y0, x1, y1 = DiagramLayout((7, 1)).line(Tile(0, 1), Tile(1, 0))
    screen.click("diagram", (x0 + x1) / 2, (y0 + y1) / 2)
    screen.wait_until("weight", "view.model.visible")
    field = screen.element("weight").query_selector("input")
    field.fill("-2.5")
    field.press("Enter")
    assert "network.parameters[1] = -2.5" in screen.wait_for_text("script", "parameters")


def test_divergence_gives_a_message_and_the_page_goes_on(open_view):
    screen = open_view("classes", data="regression: ramp", neuron="linear", rate="3")
    screen.press("Run")
    screen.wait_for_text("message", "diverged")
    screen.slide("rate", -5)
    screen.press("Step")
    screen.wait_for_text("status", "epoch 5 ")
    assert screen.text("message") == ""


def test_the_address_keeps_the_settings_and_two_tabs_do_not_disturb_each_other(open_served, open_tab):
    first = open_served("classes")
    first.choose("data", "spirals")
    first.press("Remove layer")
    first.click("rule plane", 1, 1)
    first.page.wait_for_url(re.compile("points="))
    second = open_tab(first.page.url)
    assert second.evaluate("data", "view.model.value") == "spirals"
    at_the_start = first.text("status")
    assert second.text("status") == at_the_start
    assert second.text("script") == first.text("script")

    second.choose("data", "rings")
    second.press("Run")
    second.wait_for_text("status", r"epoch \d\d")
    assert first.text("status") == at_the_start
    first.press("Step")
    assert "spirals" in first.wait_for_text("script", "epochs=5,")


def test_no_click_is_lost_however_quick_or_slow_and_a_drag_may_begin_with_a_wait(open_served):
    screen = open_served("classes", data="your own")
    mouse = screen.page.mouse
    mouse.dblclick(*screen.position("rule plane", -1, -1))
    mouse.move(*screen.position("rule plane", 0, 1))
    mouse.down()
    screen.page.wait_for_url(re.compile("points=[^,]+,[^,]+,[^,]+$"))  # Bokeh now takes it for a long press.
    mouse.move(*screen.position("rule plane", 1, 1))
    mouse.up()
    screen.page.wait_for_url(re.compile(r",(0\.9\d|1\.0\d):[^,]+$"))


def test_a_bad_address_is_shown_as_text_and_the_other_settings_hold(open_served):
    markup = "<img src=x onerror=alert(1)>$$x$$"
    screen = open_served("classes", rule=markup, data="rings")
    assert markup in screen.element("message").query_selector("div").inner_text()
    assert not screen.page.query_selector("img")
    assert "datasets.rings" in screen.text("script")


OWN_RULE = """
import neurolab_ro as nl

@nl.gradient_rule
def mine(g, rate):
    return {change}
"""


def test_a_students_file_is_reloaded_when_it_is_saved_and_its_errors_are_shown(open_tab, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(OWN_RULE.format(change="0 * rate * g"))
    with serve_playground(tmp_path, "--rule", "mine.py:mine") as address:
        screen = open_tab(address)
        first_loss = screen.number("training loss")
        screen.press("Step")
        screen.wait_for_text("status", "epoch 5 ")
        assert screen.number("training loss") == first_loss

        save(path, OWN_RULE.format(change="-rate * ("))
        screen.wait_for_text("message", "SyntaxError")
        save(path, OWN_RULE.format(change="-rate * g"))
        screen.wait_for_text("status", "epoch 0 ")
        screen.press("Step")
        screen.wait_for_text("notice", "Compiling")
        screen.wait_for_text("status", "epoch 5 ")
        assert screen.text("message") == ""
        assert screen.number("training loss") < first_loss / 2
