"""Learning from a critic, who says how good an answer was, and never what it should have been."""

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule
from neurolab_ro.rules.updates import add_input
from neurolab_ro.utils.types import Array


@layer_rule(state={"action": lambda w: np.zeros(len(w)), "reward": lambda: 0.0}, limits={"penalty": "[0, 1]"})
def AssociativeRewardPenalty(
    w: Array,
    b: Array,
    x: Array,
    y: Array,
    d: Array,
    noise: Array,
    action: Array,
    reward: Array,
    rate: float = 0.5,
    penalty: float = 0.05,
) -> None:
    """Sigmoid neurons fire at random, and hear only whether all of them were right.

        Δw = η·[r·(a − y) + λ·(1 − r)·(1 − a − y)]·x

    A neuron's `action` a is 1 with probability y, which is its output, and otherwise 0. Only the critic sees
    the targets d, which are 0 or 1. It gives the `reward` r = 1 if all actions match them, and otherwise 0.

    η is the `rate`. λ is the `penalty`, which says how much a failure counts beside a success (Barto and
    Anandan, 1985). For a critic of your own, see `models.AssociativeAutomaton`.

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> gate = Network(2, [layers.Dense(1, neurons.sigmoid, start="zeros")])
    >>> x = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> _ = train(gate, AssociativeRewardPenalty(), x, [0, 1, 1, 1], random_state=0)
    >>> gate(x).round().ravel()
    array([0., 1., 1., 1.])
    """
    reward[0] = 1.0
    for j in range(len(y)):
        fires = noise[j] < y[j]  # The noise is uniform between 0 and 1.
        should_fire = d[j] > 0.5
        action[j] = 1.0 if fires else 0.0
        if fires != should_fire:
            reward[0] = 0.0
    reinforce(w, b, x, y, action, reward[0], rate, penalty)


def reinforce(
    w: Array, b: Array, x: Array, y: Array, action: Array, reward: float, rate: float, penalty: float
) -> None:
    """Move each probability y toward its action after a reward, and toward the other after a penalty."""
    for j in range(len(y)):
        toward_action = action[j] - y[j]
        toward_other_action = 1 - action[j] - y[j]
        step = rate * (reward * toward_action + penalty * (1 - reward) * toward_other_action)
        add_input(w, b, j, x, step)
