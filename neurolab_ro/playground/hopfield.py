"""The view "hopfield": a Hopfield memory recalls a letter, one unit at a time."""

from typing import Any

import numpy as np

from neurolab_ro import datasets, models, rules
from neurolab_ro.playground.rates import with_rate
from neurolab_ro.playground.view import NO_TICKS, Box, Click, View, tile_images
from neurolab_ro.plots.style import Style
from neurolab_ro.utils.types import Array

LETTERS = "TXLOHZCV"
ROWS = 7
COLUMNS = 5
UNITS = ROWS * COLUMNS
"""The memory stores the first few of these letters, and has a unit for each pixel of a letter."""

STORAGE_RULES = {"Hebbian": rules.HebbianStorage, "pseudo-inverse": rules.PseudoInverseStorage}
NOISE_LEVELS = [0, 0.1, 0.2, 0.3, 0.4, 0.5]
INITIAL_LETTERS = 3
INITIAL_NOISE = 0.2
"""These are what the controls offer, and where they start. Noise is the chance that a pixel is flipped."""

OWN_RULE_RATE = 0.1
"""This view has no slider for the rate, so a student's rule stores the letters at this one."""

UNIT_STRIDE = 11
"""Successive updates are this many units apart. 11 and 35 share no factor, so every unit gets its turn."""

STATE_BOX = Box(left=0.27, bottom=0.12, width=0.33, height=0.76)
STORED_BOX = Box(left=0.65, bottom=0.25, width=0.32, height=0.5)
IMAGE_STYLE: Style = {"cmap": "Greys", "vmin": -1, "vmax": 1}


class HopfieldView(View):
    """Shows the state of a Hopfield memory beside the letters that it stores. A unit is +1, black, or −1."""

    help_text = "Draw with the left button and erase with the right. Each step gives one unit its turn."
    supervised = False

    def build(self) -> None:
        """Add the controls, and the images of the state and of the stored letters."""
        self.storage_choice = self.panel.add_choice("storage", list(STORAGE_RULES), self.reset)
        letter_counts = range(1, len(LETTERS) + 1)
        self.letter_count = self.panel.add_slider("letters", letter_counts, INITIAL_LETTERS, self.reset)
        self.noise = self.panel.add_slider("noise", NOISE_LEVELS, INITIAL_NOISE, self.reset)

        self.board = self.add_axes(STATE_BOX, "the state", **NO_TICKS)
        self.state_image = self.animated(self.board.imshow(np.zeros((ROWS, COLUMNS)), **IMAGE_STYLE))
        stored_ax = self.add_axes(STORED_BOX, "the stored patterns", frame_on=False, **NO_TICKS)
        no_letters = _picture_of(np.empty((0, UNITS)))
        self.stored_image = self.animated(stored_ax.imshow(no_letters, **IMAGE_STYLE))

    def _storage_rule(self) -> Any:
        if self.rule:
            return with_rate(self.rule, OWN_RULE_RATE)
        rule_class = STORAGE_RULES[self.storage_choice.value_selected]
        return rule_class()

    def reset(self) -> None:
        """Store the letters, and start from a noisy copy of one of them."""
        pixels, _ = datasets.characters(LETTERS[: self.letter_count.value], copies=1)
        self.stored = 2 * pixels - 1  # The pixels 0 and 1 become −1 and +1.
        self.memory = models.Hopfield(self._storage_rule()).store(self.stored)
        self.update_count = 0
        letter = self.rng.choice(self.stored)
        is_flipped = self.rng.random(UNITS) < self.noise.value
        self.state = np.where(is_flipped, -letter, letter)

    def on_click(self, click: Click) -> None:
        """Turn the unit under the mouse on with the left button, and off with any other."""
        if click.ax is self.board:
            column = np.clip(round(click.x), 0, COLUMNS - 1)
            row = np.clip(round(click.y), 0, ROWS - 1)
            self.state[COLUMNS * row + column] = 1 if click.is_left_button else -1

    def step(self) -> None:
        """Update one unit, by a recall in which all the others are clamped."""
        unit = (UNIT_STRIDE * self.update_count) % UNITS
        self.update_count += 1
        is_clamped = np.arange(UNITS) != unit
        self.state = self.memory.recall(self.state, known=is_clamped)

    def update_plots(self) -> str:
        """Update both images, and report the energy and whether the state is stable."""
        self.stored_image.set_data(_picture_of(self.stored))
        self.state_image.set_data(self.state.reshape(ROWS, COLUMNS))
        status = f"energy {self.memory.energy(self.state):.2f}"
        if self.memory.is_stable(self.state):
            status += "   at rest"
        return status


def _picture_of(letters: Array) -> Array:
    """Return one image that shows the flat letters in two rows."""
    images = letters.reshape(-1, ROWS, COLUMNS)
    return np.vstack(tile_images(images, slots=len(LETTERS), border=1))
