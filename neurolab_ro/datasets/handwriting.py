"""This module loads the bundled sample of handwritten digits."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from neurolab_ro.utils.types import Array, Indices

MNIST_PATH = Path(__file__).with_name("files") / "mnist_5k.npz"
TRAINING_IMAGES = 4000
"""So many of the 5,000 images are for training, and the rest are for testing."""
FULL_INK = 255
"""The file stores each pixel as a whole number from 0, which is paper, up to this value."""


class LabelledImages(NamedTuple):
    """Images of the shape (samples, channels, height, width) and their classes, in two parts."""

    train_images: Array
    train_labels: Indices
    test_images: Array
    test_labels: Indices


def mnist() -> LabelledImages:
    """Return 4,000 handwritten digits for training and 1,000 for testing, with their labels 0 to 9.

    An image has one channel of 28 by 28 pixels, from 0 for paper to 1 for ink. The order is shuffled, and is
    the same in every call. This is a sample of the MNIST database (LeCun, Cortes and Burges, CC BY-SA 3.0).

    >>> train_images, train_labels, test_images, test_labels = mnist()
    >>> train_images.shape, test_labels.shape
    ((4000, 1, 28, 28), (1000,))
    """
    with np.load(MNIST_PATH) as arrays:
        pixels = arrays["images"]
        digits = arrays["labels"]
    order = np.random.default_rng(0).permutation(len(digits))  # The file is sorted by label.
    images = pixels[order] / FULL_INK
    labels = digits[order].astype(np.intp)
    return LabelledImages(
        train_images=images[:TRAINING_IMAGES],
        train_labels=labels[:TRAINING_IMAGES],
        test_images=images[TRAINING_IMAGES:],
        test_labels=labels[TRAINING_IMAGES:],
    )
