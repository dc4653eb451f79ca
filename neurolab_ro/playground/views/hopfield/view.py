"""The view "hopfield": its settings and buttons, and what a step, a click and a stroke do."""

from collections.abc import Callable

import numpy as np
from bokeh.models import LayoutDOM, UIElement

from neurolab_ro import rules
from neurolab_ro.models.hopfield import Hopfield
from neurolab_ro.playground.drawing import box, side_by_side
from neurolab_ro.playground.parts import OwnParts, Part
from neurolab_ro.playground.settings import RATES, Setting, menu, slider
from neurolab_ro.playground.view import Action, Frame, View
from neurolab_ro.playground.views.curves import Curves
from neurolab_ro.playground.views.hopfield import patterns
from neurolab_ro.playground.views.hopfield.patterns import BOARD_ASPECT, LETTERS, SHELF_ASPECT, UNITS
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

STORAGE_RULES = {
    "Hebbian": Part(rules.HebbianStorage, "rules.HebbianStorage"),
    "pseudo-inverse": Part(rules.PseudoInverseStorage, "rules.PseudoInverseStorage"),
}
NOISE_LEVELS = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
"""Noise is the chance that a pixel is flipped."""

UNIT_STRIDE = 11
"""Successive turns are this many units apart. 11 and 35 share no factor, so every unit gets its turn."""
ENERGY_ASPECT = 1.3
LARGEST_WEIGHT = 1e30
"""A rule that gives a larger weight has diverged, and the energy might overflow."""


def energy_limits(memory: Hopfield) -> tuple[float, float]:
    """Return two energies between which that of every state lies, with a little room to spare.

    A state s of n units has sᵀ·s = n, so sᵀ·W·s lies between n times the least and the greatest eigenvalue.
    """
    eigenvalues = np.linalg.eigvalsh(memory.weights)
    margin = np.abs(memory.bias).sum() + 1
    return float(-UNITS * eigenvalues[-1] / 2 - margin), float(-UNITS * eigenvalues[0] / 2 + margin)


def _check_weights(memory: Hopfield) -> None:
    """Refuse weights that a student's rule has left with no energy to show."""
    if np.abs(memory.network_.parameters).max() > LARGEST_WEIGHT:
        raise InputError("The weights have diverged. Lower the rate, or check the rule.")
    if not np.allclose(memory.weights, memory.weights.T):
        raise InputError(
            "This rule gives weights that are not symmetric, so the memory has no energy. Choose another "
            "storage rule, or write yours as a subclass of rules.StorageRule."
        )


class HopfieldView(View):
    """Shows the state of a Hopfield memory, the patterns that it stores, and its energy."""

    help_text = (
        "Click a stored pattern to get a noisy copy as the cue, or draw one: a stroke that begins on white "
        "paints black, and one that begins on black erases. In each step, one unit takes the sign of its net "
        "input, so the energy never rises. Run goes on until no unit would change, and Reset goes back to "
        "the cue. With six letters or more, Hebbian storage fails on many cues. Try the pseudo-inverse then."
    )
    supervised = False

    def __init__(self, own_parts: OwnParts, perform: Callable[[Action], None]) -> None:
        super().__init__(own_parts, perform)
        self.rng = np.random.default_rng(0)
        self.chosen_pattern = patterns.letters(1)[0]
        self.cue = self.chosen_pattern
        self.noise_of_cue = 0.0
        """The cue outlasts a change of the memory, so that two memories can be compared on it."""
        self.ink = 1.0
        self.pen = (0.0, 0.0)
        """A stroke paints this value, and has reached this point."""

    def settings(self) -> list[Setting]:
        return [
            menu("rule", "Storage rule", self.own_parts.rules(supervised=False) | STORAGE_RULES),
            slider("rate", "Rate", RATES, 0.1),
            slider("letters", "Letters stored", range(1, len(LETTERS) + 1), 3),
            slider("noise", "Noise", NOISE_LEVELS, 0.2),
            Setting("drawings", "", patterns.parse_drawings),
        ]

    def unused_settings(self) -> set[str]:
        return set() if self.values["rule"].has_setting("rate") else {"rate"}

    def buttons(self) -> list[LayoutDOM]:
        return [
            self.button("Clear", self.clear),
            self.button("Store drawing", self.store_drawing),
            self.button("Forget drawings", self.forget_drawings),
        ]

    def build(self) -> UIElement:
        self.board = patterns.Board()
        self.on_drag(self.board.plot, self.begin_stroke, self.continue_stroke)
        self.shelf = patterns.Shelf()
        self.on_click(self.shelf.plot, self.choose_pattern)
        labels = {"x_axis_label": "step", "y_axis_label": "energy"}
        self.curve = Curves("The energy of the state", ENERGY_ASPECT, 2 * UNITS, **labels)
        return side_by_side(
            box(self.shelf.plot, share=SHELF_ASPECT),
            box(self.board.plot, share=BOARD_ASPECT),
            box(self.curve.plot, share=ENERGY_ASPECT),
        )

    def reset(self) -> None:
        """Store the patterns, and go back to the cue. A new level of noise makes a new cue."""
        self.stored = np.vstack([patterns.letters(self.values["letters"]), self.values["drawings"]])
        rule = self.values["rule"].with_settings(rate=self.values["rate"])
        self.memory = Hopfield(rule.value).store(self.stored)
        _check_weights(self.memory)
        self.limits = energy_limits(self.memory)
        is_same_noise = self.noise_of_cue == self.values["noise"]
        self._begin_recall(self.cue if is_same_noise else self._noisy_copy())

    def _noisy_copy(self) -> Array:
        self.noise_of_cue = self.values["noise"]
        is_flipped = self.rng.random(UNITS) < self.noise_of_cue
        return np.where(is_flipped, -self.chosen_pattern, self.chosen_pattern)

    def _begin_recall(self, cue: Array) -> None:
        self.running = False
        self.cue = cue
        self.state = cue
        self.last_unit: int | None = None
        self.energies = [float(self.memory.energy(cue))]

    def choose_pattern(self, x: float, y: float) -> None:
        """Make a noisy copy of the stored pattern that was clicked the cue."""
        slot = patterns.slot_at(x, y)
        if slot < len(self.stored):
            self.chosen_pattern = self.stored[slot]
            self._begin_recall(self._noisy_copy())

    def begin_stroke(self, x: float, y: float) -> None:
        """Flip the pixel under the mouse. The rest of the stroke paints the same colour."""
        self.ink = -self.state[patterns.unit_at(x, y)]
        self.pen = (x, y)
        self.continue_stroke(x, y)

    def continue_stroke(self, x: float, y: float) -> None:
        """Paint the pixels from where the mouse was to where it is."""
        cue = self.state.copy()
        cue[patterns.units_between(self.pen, (x, y))] = self.ink
        self.pen = (x, y)
        self._begin_recall(cue)

    def clear(self) -> None:
        """Make the whole board white."""
        self._begin_recall(np.full(UNITS, -1.0))

    def store_drawing(self) -> None:
        """Add what the board shows to the stored patterns."""
        if self._is_stored(self.state):
            raise InputError("This pattern is stored already. Draw another on the board first.")
        self.assign("drawings", patterns.format_drawings(np.vstack([self.values["drawings"], self.state])))
        self.cue = self.state
        self.chosen_pattern = self.state
        self.restart()

    def forget_drawings(self) -> None:
        """Store the letters alone."""
        self.assign("drawings", "")
        self.restart()

    def _is_stored(self, pattern: Array) -> bool:
        return bool((self.stored == pattern).all(axis=1).any())

    def step(self) -> None:
        """Give one unit its turn, by a recall in which all the others are clamped. A run ends at rest."""
        unit = UNIT_STRIDE * (len(self.energies) - 1) % UNITS
        self.state = self.memory.recall(self.state, known=np.arange(UNITS) != unit)
        self.last_unit = unit
        self.energies.append(float(self.memory.energy(self.state)))
        if self.memory.is_stable(self.state):
            self.running = False

    def frame(self) -> Frame:
        frame = self.board.frame(self.state, self.last_unit) | self.shelf.frame(self.stored)
        return frame | self.curve.frame([self.energies], self.limits)

    def status(self) -> str:
        words = [f"step {len(self.energies) - 1}", f"energy {self.energies[-1]:.2f}"]
        if self.memory.is_stable(self.state):
            words.append(f"at rest in {self._kind_of_state()}")
        return " · ".join(words)

    def _kind_of_state(self) -> str:
        if self._is_stored(self.state):
            return "a stored pattern"
        if self._is_stored(-self.state):
            return "the negative of a stored pattern"
        return "a spurious state, which was never stored"
