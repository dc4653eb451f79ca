"""The ten digits as a mouse might draw them, in a square from (0, 0) at the lower left to (1, 1)."""

import numpy as np


def arc(x, y, width, height, first_degrees, last_degrees):
    angles = np.radians(np.linspace(first_degrees, last_degrees, 14))
    return list(zip(x + width * np.cos(angles), y + height * np.sin(angles), strict=True))


DIGITS = {
    0: [arc(0.5, 0.5, 0.32, 0.5, 90, 450)],
    1: [[(0.52, 1), (0.48, 0)]],
    2: [[*arc(0.5, 0.73, 0.3, 0.27, 160, -35), (0.15, 0), (0.9, 0)]],
    3: [arc(0.45, 0.76, 0.3, 0.24, 150, -90) + arc(0.45, 0.26, 0.35, 0.26, 90, -150)],
    4: [[(0.25, 1), (0.15, 0.45), (0.85, 0.45)], [(0.7, 1), (0.68, 0)]],
    5: [[(0.85, 1), (0.28, 1), *arc(0.47, 0.32, 0.33, 0.32, 135, -150)]],
    6: [arc(0.7, 0.35, 0.5, 0.65, 90, 180) + arc(0.5, 0.27, 0.3, 0.27, 180, 520)],
    7: [[(0.15, 1), (0.85, 1), (0.4, 0)]],
    8: [arc(0.5, 0.77, 0.25, 0.23, -90, 270), arc(0.5, 0.27, 0.29, 0.27, 90, 450)],
    9: [[*arc(0.48, 0.75, 0.28, 0.25, 0, 360), (0.68, 0)]],
}


def strokes(digit, size=20, corner=(4, 4)):
    """Return a digit's strokes on the pad, in a square of this size with this lower left corner."""
    return [size * np.array(stroke) + corner for stroke in DIGITS[digit]]


def draw(view, strokes):
    view.clear()
    for stroke in strokes:
        view.begin_stroke(*stroke[0])
        for point in stroke[1:]:
            view.extend_stroke(*point)
