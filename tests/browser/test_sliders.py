"""A lesson's slider, moved in JupyterLab."""

SLIDER = """
import neurolab_ro as nl

def draw(rate):
    if rate == 1:
        raise nl.DivergenceError("It diverged.")
    print(f"<b>{rate}</b> is the rate.")
    figure, ax = nl.plots.panels(size=(3, 1))
    return figure

nl.plots.slider(draw, "descent", rate=[0.1, 1, 2])
"""


def test_a_move_draws_the_figure_again_and_an_error_does_not_stop_the_slider(notebook, foreign_requests):
    notebook.run(SLIDER)
    output = notebook.page.locator(".jp-OutputArea")
    for words, figure_count in [("<b>0.1</b> is", 1), ("It diverged.", 0), ("<b>2</b> is", 1)]:
        output.get_by_text(words).wait_for()
        notebook.page.wait_for_function(
            f"document.querySelectorAll('.jp-OutputArea img[alt=descent]').length === {figure_count}"
        )
        output.locator(".noUi-handle").press("ArrowRight")
    assert not foreign_requests
