"""The rules of the learning automata, which are told an action that was taken and the reward that it earned.

The target d is the action, and the reward is the setting `reinforcement`. The automata in `models` set it
at every step. In `nl.train` it is a setting like any other, and its default rewards every action.
"""

from neurolab_ro.core.loops.local_rules import layer_rule
from neurolab_ro.rules.reinforcement import reinforce
from neurolab_ro.utils.types import Array


@layer_rule(limits={"rate": "[0, 1]", "penalty": "[0, 1]", "reinforcement": "[0, 1]"})
def LinearRewardPenalty(
    w: Array,
    x: Array,
    y: Array,
    d: Array,
    rate: float = 0.02,
    penalty: float = 0.0,
    reinforcement: float = 1.0,
) -> None:
    """A reward moves probability toward the action that was taken, and a penalty moves it to the others.

        Δp = α·r·(d − p) + β·(1 − r)·((1 − d)/(n − 1) − p)      Δw = Δp·x

    There is a linear neuron for each of the n actions, and its output p is the probability of that action.
    d is 1 for the action taken and 0 for the others. The reward r is the `reinforcement`, from 0 to 1, α is
    the `rate`, and β is the `penalty` (Narendra and Thathachar, 1989). In `models.LearningAutomaton` the only
    input is x = 1, so that the weights are the probabilities themselves. A bias does not learn.

    >>> from neurolab_ro import Network, layers, train
    >>> automaton = Network(1, [layers.Dense(2, bias=False)])
    >>> automaton.parameters = [0.5, 0.5]
    >>> _ = train(automaton, LinearRewardPenalty(rate=0.2), [[1]], [[1, 0]], epochs=1)
    >>> automaton.parameters
    array([0.6, 0.4])
    """
    other_actions = max(len(y) - 1, 1)
    for j in range(len(y)):
        change_if_rewarded = rate * (d[j] - y[j])
        change_if_penalised = penalty * ((1 - d[j]) / other_actions - y[j])
        change = reinforcement * change_if_rewarded + (1 - reinforcement) * change_if_penalised
        for i in range(len(x)):
            w[j, i] += change * x[i]


@layer_rule(limits={"penalty": "[0, 1]", "reinforcement": "[0, 1]"})
def RewardPenalty(
    w: Array,
    b: Array,
    x: Array,
    y: Array,
    d: Array,
    rate: float = 0.5,
    penalty: float = 0.05,
    reinforcement: float = 1.0,
) -> None:
    """This is the update of `AssociativeRewardPenalty`, for actions and a reward that come from outside.

        Δw = η·[r·(a − y) + λ·(1 − r)·(1 − a − y)]·x

    Each sigmoid neuron's output y is the probability that its action is 1. The target d is the action a that
    it took. The reward r is the `reinforcement`, from 0 to 1, η is the `rate`, and λ is the `penalty` (Barto
    and Anandan, 1985). `models.AssociativeAutomaton` learns by this rule.

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> unit = Network(1, [layers.Dense(1, neurons.sigmoid, start="zeros")])
    >>> _ = train(unit, RewardPenalty(rate=0.5), [2], [1], epochs=1)
    >>> unit.parameters
    array([0.5 , 0.25])
    """
    reinforce(w, b, x, y, d, reinforcement, rate, penalty)
