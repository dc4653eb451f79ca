"""The view "digit": a convolutional network learns to read digits, and reads the one that is drawn."""

import numpy as np
from bokeh.models import LayoutDOM, UIElement

from neurolab_ro.playground.drawing import box, side_by_side
from neurolab_ro.playground.settings import Setting, menu, slider
from neurolab_ro.playground.view import Frame, View
from neurolab_ro.playground.views.digit.panels import AccuracyCurve, LayerPictures, Pad, Probabilities, Square
from neurolab_ro.playground.views.digit.reader import CLASSES, EPOCHS, DigitReader
from neurolab_ro.playground.views.digit.sketch import SIDE, Sketch
from neurolab_ro.utils.types import Array

ADAM_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
LESSON_RATE = 0.003
BLANK = np.zeros((SIDE, SIDE))

PAD_SHARE = 1.5
LAYERS_SHARE = 1.8
"""The boxes share the width of the page in these proportions. The one in the middle has the share 1."""
CURVE_ASPECT = 2.1
BARS_ASPECT = 5.2


class DigitView(View):
    """Shows a pad to draw on, and what each layer of the network makes of the drawing."""

    help_text = (
        "This is the convolutional network of lesson 45. It starts from random weights, and learns from "
        "4,000 handwritten digits while you watch. Draw a digit with the mouse, and press Clear before the "
        "next. Example shows one of 1,000 held-out digits, from which the network never learns. Choose “left "
        "as drawn”, and see how a small or shifted digit is misread."
    )

    def settings(self) -> list[Setting]:
        treatments = {"scaled and centred": True, "left as drawn": False}
        return [
            slider("rate", "Rate", ADAM_RATES, LESSON_RATE),
            menu("drawing", "Your drawing is", treatments, restarts=False),
        ]

    def buttons(self) -> list[LayoutDOM]:
        return [self.button("Clear", self.clear), self.button("Example", self.show_example)]

    def build(self) -> UIElement:
        self.examples_shown = 0
        self.clear()
        self.pad = Pad()
        self.on_drag(self.pad.plot, self.begin_stroke, self.extend_stroke)
        self.seen = Square("What the network sees", "seen")
        self.layer_pictures = LayerPictures()
        self.bars = Probabilities(BARS_ASPECT)
        self.accuracy_curve = AccuracyCurve(CURVE_ASPECT)
        return side_by_side(
            box(self.pad.plot, share=PAD_SHARE),
            box(self.seen.plot, self.accuracy_curve.plot),
            box(self.layer_pictures.plot, self.bars.plot, share=LAYERS_SHARE),
        )

    def reset(self) -> None:
        """Start training a new network. The drawing stays."""
        self.progress = "Loading the digits…"
        self.reader = DigitReader(self.values["rate"])
        self.running = True

    def step(self) -> None:
        self.reader.learn()
        if self.reader.epochs >= EPOCHS and self.reader.epochs.is_integer():
            self.running = False  # Run then adds one more epoch.

    def clear(self) -> None:
        """Empty the pad."""
        self.sketch = Sketch()
        self.example: int | None = None

    def show_example(self) -> None:
        """Put the next held-out picture on the pad."""
        self.clear()
        self.example = self.examples_shown % len(self.reader.digits.test_labels)
        self.examples_shown += 1

    def begin_stroke(self, x: float, y: float) -> None:
        """Put the pen down. An example makes way for the drawing."""
        self.example = None
        self.sketch.begin_stroke(x, y)

    def extend_stroke(self, x: float, y: float) -> None:
        """Move the pen."""
        self.example = None
        self.sketch.extend_stroke(x, y)

    def picture(self) -> Array:
        """Return what the network is given."""
        if self.example is not None:
            return self.reader.digits.test_images[self.example, 0]
        return self.sketch.picture(normalise=self.values["drawing"])

    def frame(self) -> Frame:
        picture = self.picture()
        probabilities = self.reader.probabilities(picture) if picture.any() else np.zeros(CLASSES)
        return (
            self.pad.show(BLANK if self.example is None else picture)
            | self.pad.show_strokes(self.sketch)
            | self.seen.show(picture)
            | self.layer_pictures.frame(self.reader, picture)
            | self.bars.frame(probabilities)
            | self.accuracy_curve.frame(self.reader)
        )

    def status(self) -> str:
        words = [f"epoch {self.reader.epochs:.2f}", f"held-out accuracy {self.reader.accuracy:.1%}"]
        picture = self.picture()
        if picture.any():
            probabilities = self.reader.probabilities(picture)
            words.append(
                f"the network reads {probabilities.argmax()}, with probability {probabilities.max():.0%}"
            )
        if self.example is not None:
            words.append(f"the right answer is {self.reader.digits.test_labels[self.example]}")
        return " · ".join(words)
