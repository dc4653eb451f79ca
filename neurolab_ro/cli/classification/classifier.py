"""Build and train the network of the command `classify`."""

from typing import NamedTuple

from neurolab_ro import History, Network, layers, neurons, rules, train
from neurolab_ro.models.base import default_epochs
from neurolab_ro.models.default_rules import TOTAL_WEIGHT_DECAY
from neurolab_ro.utils.types import Array

FIRST_RATE = 0.005
LAST_RATE = 0.00025
"""Adam's rate falls from the first to the last. On MNIST's pixels, a start of 0.02 costs seven points."""
PATIENCE = 50
"""Training stops after so many epochs with no new best validation loss. A few rows make that loss noisy."""


class Examples(NamedTuple):
    """The encoded inputs x of some rows, and their one-hot targets d."""

    x: Array
    d: Array


def build_network(training: Examples, hidden: int, seed: int) -> Network:
    """Return an untrained network. Without hidden neurons, it is multinomial logistic regression."""
    hidden_layers = [layers.Dense(hidden, neurons.relu)] if hidden > 0 else []
    output_layers = [layers.Dense(training.d.shape[1]), layers.Softmax()]
    return Network(training.x.shape[1], [*hidden_layers, *output_layers], random_state=seed)


def train_network(network: Network, training: Examples, validation: Examples, seed: int) -> History:
    """Minimise the cross-entropy by Adam, and end on the weights that were best on validation."""
    rows = len(training.x)
    epochs = default_epochs(rows)
    rate = rules.Linear(FIRST_RATE, LAST_RATE, samples=rows * epochs)
    rule = rules.Adam(rate, weight_decay=TOTAL_WEIGHT_DECAY / rows, loss="cross_entropy")
    return train(
        network,
        rule,
        training.x,
        training.d,
        epochs=epochs,
        validation=(validation.x, validation.d),
        patience=PATIENCE,
        shuffle=True,
        random_state=seed,
    )
