"""The strokes that the student draws, and the picture of 28 by 28 pixels that is made of them."""

import math

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

SIDE = 28
"""The drawing pad is as many units wide and high as a picture has pixels. Its y runs upward."""
DIGIT_SIZE = 20
"""Each of MNIST's digits was scaled to fit a square of this many pixels."""
PEN_WIDTH = 2.6
"""The strokes of MNIST's digits are about this many pixels wide."""
POINT_SPACING = 0.25
"""A stroke gets a new point only when the mouse has moved this far. Closer ones would only cost time."""
MAX_POINTS = 600
"""This is several times what a digit needs, and keeps a scribble from slowing the page."""


class Sketch:
    """A drawing, kept as a list of strokes. Each stroke is a list of points (x, y)."""

    def __init__(self) -> None:
        self.strokes: list[list[tuple[float, float]]] = []
        self._pictures: dict[bool, Array] = {}
        """Pictures are kept until the drawing changes, because every frame of the training needs one."""

    def begin_stroke(self, x: float, y: float) -> None:
        """Put the pen down at this place."""
        self._prepare_for_point()
        self.strokes.append([_on_pad(x, y)])

    def extend_stroke(self, x: float, y: float) -> None:
        """Move the pen to this place."""
        if not self.strokes:
            self.begin_stroke(x, y)
        point = _on_pad(x, y)
        if math.dist(point, self.strokes[-1][-1]) >= POINT_SPACING:
            self._prepare_for_point()
            self.strokes[-1].append(point)

    def _prepare_for_point(self) -> None:
        if sum(map(len, self.strokes)) >= MAX_POINTS:
            raise InputError("The pad is full. Press Clear, and draw one digit.")
        self._pictures.clear()

    def picture(self, normalise: bool) -> Array:
        """Return the drawing as pixels from 0 to 1, with the top row first.

        With `normalise`, it is treated as MNIST's digits were: it is scaled to fit a square of 20 pixels, and
        its centre of mass is moved to the middle. The pen keeps its width, however small the drawing was.
        """
        if normalise not in self._pictures:
            self._pictures[normalise] = self._make_picture(normalise)
        return self._pictures[normalise]

    def _make_picture(self, normalise: bool) -> Array:
        if not self.strokes:
            return np.zeros((SIDE, SIDE))
        segments = self._segments()
        if normalise:
            segments = _scaled_to_fit(segments)
            segments += SIDE / 2 - _centre_of_mass(_rasterise(segments))
        return _rasterise(segments)

    def _segments(self) -> Array:
        """Return the two ends of each straight piece, as (column, row). A dot is a piece of no length."""
        pieces = []
        for stroke in self.strokes:
            previous_points = [stroke[0], *stroke[:-1]]
            pieces += list(zip(previous_points, stroke, strict=True))
        segments = np.array(pieces)
        segments[..., 1] = SIDE - segments[..., 1]  # A picture's rows are counted from the top.
        return segments


def _on_pad(x: float, y: float) -> tuple[float, float]:
    """Return the nearest point of the pad. The mouse may leave it in the middle of a stroke."""
    x, y = np.clip(np.nan_to_num([x, y]), 0, SIDE).tolist()
    return x, y


def _scaled_to_fit(segments: Array) -> Array:
    """Return the segments in the middle of the picture, with their longer side as long as a digit's."""
    lowest = segments.min(axis=(0, 1))
    highest = segments.max(axis=(0, 1))
    longer_side = max((highest - lowest).max(), POINT_SPACING)
    scale = (DIGIT_SIZE - PEN_WIDTH) / longer_side
    return scale * (segments - (lowest + highest) / 2) + SIDE / 2


def _centre_of_mass(picture: Array) -> Array:
    """Return the mean column and the mean row of the ink. As in MNIST, a pixel counts at its index."""
    rows, columns = np.indices(picture.shape)
    return np.array([np.average(columns, weights=picture), np.average(rows, weights=picture)])


def _rasterise(segments: Array) -> Array:
    """Return the picture in which a pixel is inked if it lies within half a pen's width of a segment."""
    centres = np.arange(SIDE, dtype=np.float32) + 0.5
    starts, ends = segments.astype(np.float32).transpose(1, 2, 0)
    across, down = ends - starts
    from_start_across = centres[None, :, None] - starts[0]
    from_start_down = centres[:, None, None] - starts[1]

    # The point of a segment that is nearest to a pixel lies at this share of the segment's length.
    squared_lengths = np.maximum(across**2 + down**2, np.finfo(np.float32).eps)
    shares = np.clip((from_start_across * across + from_start_down * down) / squared_lengths, 0, 1)
    squared_distances = (from_start_across - shares * across) ** 2 + (from_start_down - shares * down) ** 2
    distances = np.sqrt(squared_distances.min(axis=-1), dtype=float)
    return np.clip((PEN_WIDTH + 1) / 2 - distances, 0, 1)  # The edge fades over one pixel.
