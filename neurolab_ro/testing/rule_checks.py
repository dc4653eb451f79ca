"""The laws of a learning rule: those that every rule keeps, and those that one may claim for it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import prepare_task, train
from neurolab_ro.layers.bspline import BSpline
from neurolab_ro.layers.committees import Vote
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.restricted import Restricted
from neurolab_ro.layers.softmax import Softmax
from neurolab_ro.layers.symmetric import Symmetric
from neurolab_ro.neurons import signum, tanh
from neurolab_ro.testing.search import CheckFailed, Law, listed, require, uphold, words
from neurolab_ro.testing.strategies import Size, arrays, networks
from neurolab_ro.utils.errors import CompileError, PartError
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Trial:
    """What a law is given: a rule, a network, and a few samples. `d` is None without a teacher."""

    rule: Rule
    network: Network
    x: Array
    d: Array | None

    def after(self, epochs: int = 1, random_state: int | np.random.Generator = 0) -> "Trial":
        """The same trial with a copy of the network, trained."""
        net = deepcopy(self.network)
        train(net, self.rule, self.x, self.d, epochs=epochs, random_state=random_state, progress=False)
        return replace(self, network=net)

    def rows(self, rows: Sequence[int] | np.ndarray) -> "Trial":
        """The same trial with only these samples."""
        return replace(self, x=self.x[rows], d=None if self.d is None else self.d[rows])

    @property
    def weights(self) -> Array:
        """All the weights and biases."""
        return self.network.parameters

    @property
    def error(self) -> float:
        """The loss that the rule reports. Without a teacher it is the error of rebuilding x as Wᵀy."""
        task = prepare_task(self.network, self.rule, self.x, self.d, random_state=0)
        return self.rule.measure(task, task.data)()

    def __str__(self) -> str:
        targets = "" if self.d is None else f" with the targets d = {words(self.d)}"
        return (
            f"{self.network} has the parameters {words(self.weights)}, and sees x = {words(self.x)}{targets}"
        )


def check_rule(
    rule: Rule,
    laws: Iterable[Law[Trial]] = (),
    *,
    layers: Sequence[Layer] | None = None,
    inputs: Size = (1, 3),
    examples: int = 50,
) -> list[str]:
    """Check that a rule stays finite, leaves the data alone, repeats, resumes, and changes some weight.

    Each of `laws` is a further function of a `Trial`, such as `reduces_error`. Inputs and weights lie
    between −1 and 1, and the targets are another network's outputs. The network is made of `layers`, or else
    of the first usual stack that the rule accepts. Returns the names of the laws that held, or raises
    CheckFailed with the smallest case that breaks one.

    >>> from neurolab_ro import rules
    >>> check_rule(rules.Backprop(rate=0.05), [reduces_error])[-2:]
    ['reduces error', 'learns']
    """
    if not isinstance(rule, Rule):
        raise PartError(f"{rule!r} is not a rule with its settings. Call it first, as oja(rate=0.01).")
    stacks = _usual_stacks(rule) if layers is None else st.just(layers)
    learned = []

    def stays_finite(trial: Trial) -> None:
        learned.append(not np.array_equal(trial.after(2).weights, trial.weights))

    chosen = [stays_finite, leaves_the_data_alone, repeats, resumes, *listed(laws)]
    held = uphold(rule, chosen, _trials(rule, stacks, inputs), examples)
    if not any(learned):
        raise CheckFailed(
            f'{rule} breaks the law "learns": it changed no weight in {len(learned)} cases. A local rule '
            "returns the change. A layer rule makes it in place: w += change, not w = w + change."
        )
    return [*held, "learns"]


def _usual_stacks(rule: Rule) -> st.SearchStrategy[Sequence[Layer]]:
    """The first kind of network that the rule accepts, in a few sizes."""
    alone = isinstance(rule, LocalRule) and not rule.sees_layer  # each neuron learns on its own
    hidden = Dense(1, tanh), Dense(3, tanh)
    kinds: list[list[Sequence[Layer]]] = [
        [[first, Dense(size)] for first in hidden for size in (1, 2)],
        [[Dense(size, bias=rule.supervised)] for size in ((1,) if alone else (1, 2, 3))],
        [[Competitive(size)] for size in (2, 3)],
        [[first, Dense(2), Softmax()] for first in hidden],
        [[Symmetric()]],
        [[Restricted(size)] for size in (1, 2)],
        [[BSpline(size, intervals=2)] for size in (1, 2)],
        [[Competitive(4), Dense(2, bias=False, frozen=True)]],
        [[Dense(3, signum), Vote()]],
    ]
    refusals = []
    for stacks in kinds:
        net, x = Network(2, stacks[0], random_state=0), np.eye(2)
        try:
            Trial(rule, net, x, net(x) if rule.supervised else None).after(0)
            return st.sampled_from(stacks)
        except CompileError:
            raise
        except PartError as refusal:
            refusals.append(refusal)
    raise PartError(
        f"{rule} accepts none of the usual networks. Pass one as layers=[...]. It said: {refusals[1]}"
    )


@st.composite
def _trials(draw: st.DrawFn, rule: Rule, stacks: st.SearchStrategy[Sequence[Layer]], inputs: Size) -> Trial:
    stack = draw(stacks)
    network = draw(networks(stack, inputs))
    x = draw(arrays((1, 4), network.inputs))
    if isinstance(stack[0], Symmetric | Restricted):  # their units have two states
        x = np.heaviside(x, 0)
    return Trial(rule, network, x, draw(networks(stack, network.inputs))(x) if rule.supervised else None)


def leaves_the_data_alone(trial: Trial) -> None:
    before = deepcopy(trial)
    trial.after()
    for name, old, new in (("x", before.x, trial.x), ("d", before.d, trial.d)):
        if old is not None and new is not None:
            require(np.array_equal(old, new), f"Training changed {name} to {words(new)}. Work on a copy.")


def repeats(trial: Trial) -> None:
    first, second = trial.after().weights, trial.after().weights
    require(
        np.array_equal(first, second),
        f"One run ends at {words(first)} and another, with the same random_state, at {words(second)}. "
        "Take random numbers from the argument `noise`, or from task.rng.",
    )


def resumes(trial: Trial) -> None:
    rng = np.random.default_rng(0)
    whole, halves = trial.after(2).weights, trial.after(1, rng).after(1, rng).weights
    require(
        np.allclose(whole, halves, rtol=1e-6, atol=1e-9),
        f"Two epochs end at {words(whole)}, but one and then another at {words(halves)}. "
        "Keep what the rule remembers in its `state`, or with task.keep.",
    )


def reduces_error(trial: Trial, epochs: int = 50) -> None:
    """Practice on one sample lowers its error, if there is an error and a signal to learn from."""
    one = trial.rows([0])
    signal = one.network(one.x) - (0 if one.d is None else one.d)
    if (before := one.error) > 1e-3 and one.x.any() and np.abs(signal).max() > 1e-3:
        after = one.after(epochs).error
        complaint = (
            f"{epochs} epochs on the first sample take its error from {words(before)} to {words(after)}."
        )
        require(after < before, complaint)


def keeps_weights_bounded(trial: Trial, limit: float = 100.0, samples: int = 20_000) -> None:
    """No weight is beyond ±`limit` after `samples` presentations, in 100 epochs."""
    weights = trial.rows(np.arange(max(samples // 100, len(trial.x))) % len(trial.x)).after(100).weights
    require(np.abs(weights).max() <= limit, f"After {samples:,} samples the parameters are {words(weights)}.")


def rests_when_right(trial: Trial) -> None:
    """When every output already equals its target, no weight changes."""
    weights = replace(trial, d=trial.network(trial.x)).after().weights
    complaint = f"With its own outputs as the targets, the parameters still change to {words(weights)}."
    require(np.allclose(weights, trial.weights, rtol=0, atol=1e-9), complaint)
