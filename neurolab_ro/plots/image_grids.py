"""Draw a grid of images with their labels, to show examples or a classifier's mistakes."""

from typing import Any

from matplotlib.figure import Figure

from neurolab_ro.plots.class_labels import check_labels, check_same_kind, class_name
from neurolab_ro.plots.memories import patterns
from neurolab_ro.plots.style import RED
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_integer

LONGEST_TITLE = 11
"""A name of this many letters fits over an image in a line of ten."""
TITLE_LINE_HEIGHT = 0.2
"""Each line of a title needs so many inches above its image."""
IMAGE_AXES = 3
"""A stack of grey images has three axes: the samples, the height and the width."""


def images(
    images: Any, labels: Any = None, predicted: Any = None, *, columns: int = 10, limit: int = 40
) -> Figure:
    """Draw the first `limit` grey images, `columns` in a line, each under its label.

    `images` has the shape (samples, 1, height, width) or (samples, height, width), or holds a square image in
    each row. Where `predicted` differs from the label, the title is red and reads "7, not 2" for a 7 that was
    taken for a 2. To see only the mistakes, pass the rows where the two differ.
    """
    pixels = _check_images(images)
    count = min(len(pixels), check_integer("limit", limit))
    names, mistakes = _titles(labels, predicted, len(pixels), count)
    shape = (pixels.shape[1], pixels.shape[2]) if pixels.ndim == IMAGE_AXES else None
    figure = patterns(pixels[:count].reshape(count, -1), shape, columns=columns)

    for position, name in enumerate(names):
        if position in mistakes:
            figure.axes[position].set_title(f"{name},\nnot {mistakes[position]}", size="small", color=RED)
        else:
            figure.axes[position].set_title(name, size="small")
    title_lines = bool(names) + bool(mistakes)
    grid_lines = len(range(0, count, columns))
    figure.set_figheight(figure.get_figheight() + TITLE_LINE_HEIGHT * title_lines * grid_lines)
    if count < len(pixels):
        figure.supxlabel(f"the first {count} of {len(pixels):,}", size="medium")
    return figure


def _check_images(images: Any) -> Array:
    """Return the images without their axis of channels."""
    pixels = check_array("images", images)
    if pixels.size == 0:
        raise InputError("There are no images to draw. If these are the mistakes, there were none.")
    if pixels.ndim == IMAGE_AXES + 1 and pixels.shape[1] == 1:
        return pixels[:, 0]
    if pixels.ndim not in (2, IMAGE_AXES):
        raise InputError(
            f"images has shape {pixels.shape}. Give (samples, height, width), with one channel of each image."
        )
    return pixels


def _titles(labels: Any, predicted: Any, total: int, count: int) -> tuple[list[str], dict[int, str]]:
    """Return the names of the first `count` labels, and the name of each wrong answer by its position."""
    if labels is None and predicted is not None:
        raise InputError("predicted needs the true labels beside it. To show it alone, pass it as labels.")
    if labels is None:
        return [], {}
    true = check_labels("labels", labels, total)
    answers = true if predicted is None else check_labels("predicted", predicted, total)
    check_same_kind(true, answers)
    names = [class_name(label, LONGEST_TITLE) for label in true[:count]]
    mistakes = {k: class_name(answers[k], LONGEST_TITLE) for k in range(count) if answers[k] != true[k]}
    return names, mistakes
