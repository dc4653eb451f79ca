"""The convolutional network of lesson 45, trained a few mini-batches at a time."""

from functools import cache

import numpy as np

from neurolab_ro import datasets, layers, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.datasets.handwriting import LabelledImages
from neurolab_ro.playground.views.digit.sketch import SIDE
from neurolab_ro.utils.types import Array

CLASSES = 10
FIRST_FILTERS = 8
SECOND_FILTERS = 16
FILTER_SIZE = 5
BATCH_SIZE = 32
EPOCHS = 8
"""These are the lesson's settings."""

PICTURES_PER_STEP = 4 * BATCH_SIZE
"""Learning from so many pictures takes about 6 ms, which leaves time for the rest of a frame."""
STEPS_PER_TEST = 8
"""Reading the held-out pictures takes as long as two steps, so it is done only about four times an epoch."""


@cache
def load_digits() -> LabelledImages:
    """Return the bundled sample of MNIST. All tabs share it, and none changes it."""
    digits = datasets.mnist()
    return digits._replace(
        train_images=digits.train_images.astype(np.float32), test_images=digits.test_images.astype(np.float32)
    )


class DigitReader:
    """A network, and how far its training has come. `accuracies` gives the test accuracy by the epoch."""

    def __init__(self, rate: float) -> None:
        stack = [
            layers.Conv2D(FIRST_FILTERS, FILTER_SIZE, neurons.relu),
            layers.MaxPool2D(2),
            layers.Conv2D(SECOND_FILTERS, FILTER_SIZE, neurons.relu),
            layers.MaxPool2D(2),
            layers.Dense(CLASSES),
            layers.Softmax(),
        ]
        self.network = Network((1, SIDE, SIDE), stack, dtype="float32", random_state=0)
        self.rule = rules.Adam(rate, batch_size=BATCH_SIZE, loss="cross_entropy")
        self.digits = load_digits()
        self.pictures_seen = 0
        self.accuracies: dict[float, float] = {}
        self._rng = np.random.default_rng(0)
        self._coming_steps: list[np.ndarray] = []
        self._test()

    @property
    def epochs(self) -> float:
        """This is the number of passes over the training pictures so far."""
        return self.pictures_seen / len(self.digits.train_labels)

    @property
    def accuracy(self) -> float:
        """This is the share of the held-out pictures that were read correctly at the latest test."""
        return self.accuracies[max(self.accuracies)]

    def learn(self) -> None:
        """Learn from the next few mini-batches. Each epoch takes the pictures in a new order."""
        if not self._coming_steps:
            order = self._rng.permutation(len(self.digits.train_labels))
            self._coming_steps = np.split(order, range(PICTURES_PER_STEP, len(order), PICTURES_PER_STEP))
        rows = self._coming_steps.pop(0)
        images = self.digits.train_images[rows]
        train(self.network, self.rule, images, self.digits.train_labels[rows], epochs=1, progress=False)
        self.pictures_seen += len(rows)
        if len(self._coming_steps) % STEPS_PER_TEST == 0:
            self._test()

    def _test(self) -> None:
        answers = self.network(self.digits.test_images).argmax(axis=1)
        self.accuracies[self.epochs] = float(np.mean(answers == self.digits.test_labels))

    def probabilities(self, picture: Array) -> Array:
        """Return the probability of each digit for one picture."""
        return self.network(picture[None, None])[0]

    def filters(self) -> Array:
        """Return the square of weights of each filter in the first layer."""
        return self.network.layers[0].weights[:, 0]

    def feature_maps(self, picture: Array, layer: int) -> Array:
        """Return the output of each filter in the layer at this position, for one picture."""
        return self.network.signal(picture[None, None], layer, "y")[0]
