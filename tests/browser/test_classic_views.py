"""Use the error surface, Kohonen's map, Hopfield's memory and NARX with the mouse."""

import pytest


def column(screen, renderer, name):
    return screen.evaluate(renderer, f"Array.from(view.model.data_source.data.{name})")


def test_the_perceptron_descends_from_the_start_that_was_clicked(open_view):
    screen = open_view("surface", rate=1)
    screen.click("surface", -2.4, -1.8)  # These weights point away from the orange class.
    screen.wait_for_text("status", "perceptron 24, ADALINE 24")
    screen.press("Run")
    screen.wait_for_text("status", "perceptron 0,")


def test_the_map_unfolds_over_the_square(open_view):
    screen = open_view("map", side=5, radius=1)
    screen.press("Run")
    screen.wait_for_text("status", "error 0[.]1")
    screen.press("Pause")
    x = column(screen, "prototypes", "x")
    assert len(x) == 25
    assert min(x) < -0.5 and max(x) > 0.5


def test_a_letter_that_was_scribbled_on_is_recalled(open_view):
    screen = open_view("hopfield", noise=0)
    letter_t = column(screen, "board pixels", "ink")
    letter_l = column(screen, "shelf pixels", "ink")[70:]
    assert letter_l != letter_t
    screen.click("shelf", 15, 4)
    screen.wait_until(
        "board pixels", f"view.model.data_source.data.ink.join(', ') === '{str(letter_l)[1:-1]}'"
    )

    screen.drag("board", [(2.5, 2.5), (4.5, 2.5)])
    screen.wait_until("board pixels", "view.model.data_source.data.ink.slice(10, 15).join('') === '10111'")
    screen.press("Run")
    screen.wait_for_text("status", "at rest in a stored pattern")
    screen.wait_until("run", "view.model.label === 'Run'")
    assert column(screen, "board pixels", "ink") == letter_l


def test_the_forecast_begins_at_the_row_that_was_clicked(open_view):
    screen = open_view("narx", neurons=0, horizon=5)
    screen.click("forecast", 250, 0)
    screen.wait_for_text("status", "origin 250")
    assert column(screen, "predictions", "x") == pytest.approx([250, 251, 252, 253, 254])
