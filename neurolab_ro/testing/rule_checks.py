"""`check_rule`, which finds networks that suit a rule and tries the rule's laws on them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.losses import binary_cross_entropy, find_loss
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.layers.bspline import BSpline
from neurolab_ro.layers.committees import Vote
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.restricted import Restricted
from neurolab_ro.layers.softmax import Softmax
from neurolab_ro.layers.symmetric import Symmetric
from neurolab_ro.neurons import sigmoid, signum, tanh
from neurolab_ro.testing.counterexamples import CheckFailed, Law, as_list_of_laws, check_laws
from neurolab_ro.testing.loss_checks import outputs_for
from neurolab_ro.testing.rule_laws import Trial, leaves_the_data_alone, repeats, resumes
from neurolab_ro.testing.strategies import Size, arrays, networks
from neurolab_ro.utils.errors import CompileError, PartError

MAX_SAMPLES = 4
"""A trial has at most so many samples, which is few enough to follow by hand."""
MAX_NEURONS = 3
"""For the same reason, a layer has at most so many neurons. The number is odd, so a vote cannot be tied."""
PROTOTYPES = 4
"""A competitive layer that is followed by two classes has so many prototypes."""

Architecture = Sequence[Any]
"""The list of layers that a network is built from."""


def check_rule(
    rule: Rule,
    laws: Iterable[Law[Trial]] = (),
    *,
    layers: Architecture | None = None,
    inputs: Size = (1, 3),
    examples: int = 50,
) -> list[str]:
    """Check that a rule stays finite, leaves the data alone, repeats, resumes, and changes some weight.

    Each of `laws` is a further function of a `Trial`, such as `reduces_error`. The network is made of
    `layers`, which may hold whatever `Network` takes. By default it is the first usual kind of network that
    the rule accepts. `inputs` is its number of inputs, or a pair (minimum, maximum), and `examples` is the
    number of trials. Inputs and weights lie between −1 and 1, and the targets are another network's outputs.

    Return the names of the laws that held, or raise CheckFailed with the smallest case that breaks one.

    >>> from neurolab_ro import rules, testing
    >>> check_rule(rules.Backprop(rate=0.05), [testing.reduces_error])[-2:]
    ['reduces error', 'learns']
    """
    if not isinstance(rule, Rule):
        raise PartError(f"{rule!r} is not a rule with its settings. Call it first, as oja(rate=0.01).")
    architectures = _usual_architectures(rule) if layers is None else [layers]
    changed_a_weight = []

    def stays_finite(trial: Trial) -> None:
        trained = trial.after(2)  # Training raises DivergenceError if a number is no longer finite.
        changed_a_weight.append(not np.array_equal(trained.weights, trial.weights))

    all_laws = [stays_finite, leaves_the_data_alone, repeats, resumes, *as_list_of_laws(laws)]
    law_names = check_laws(rule, all_laws, _trials(rule, architectures, inputs), examples)
    if not any(changed_a_weight):
        raise CheckFailed(
            f'{rule} breaks the law "learns": it changed no weight in {len(changed_a_weight)} cases. '
            + _how_to_change_weights(rule)
        )
    return [*law_names, "learns"]


def _how_to_change_weights(rule: Rule) -> str:
    """Return a reminder of how this kind of rule hands over its change."""
    in_place = "in place: w += change, not w = w + change."
    if isinstance(rule, LocalRule):
        return f"A local rule returns the change. A layer rule makes it {in_place}"
    if isinstance(rule, SampleRule):
        return f"The method update must make the change {in_place}"
    if isinstance(rule, GradientRule):
        written = "The function" if hasattr(rule, "function") else "The method change"
        return f"{written} must return the change of one weight, such as -rate * g."
    return f"The method epochs must change w = task.network.parameters {in_place}"


def _usual_architectures(rule: Rule) -> list[Architecture]:
    """Return the sizes of the first usual kind of network that the rule accepts."""
    if isinstance(rule, SampleRule):
        rule.written_function()  # If `update` is missing or malformed, this says so, whatever the network.
    refusals = {}
    for kind, architectures in _usual_kinds(rule).items():
        # A rule that accepts the first size of a kind is taken to accept them all.
        network = Network(2, architectures[0], random_state=0)
        x = np.eye(2)
        d = network(x) if rule.supervised else None
        try:
            Trial(rule, network, x, d).after(epochs=0)
        except CompileError:
            raise
        except PartError as refusal:
            refusals[kind] = str(refusal)
        else:
            return architectures
    if len(set(refusals.values())) == 1:  # The network makes no difference, so the fault is in the rule.
        raise PartError(refusals["single layer"])
    raise PartError(
        f"{rule} accepts none of the usual networks. Pass one as layers=[...]. "
        f"For a single dense layer it said: {refusals['single layer']}"
    )


def _usual_kinds(rule: Rule) -> dict[str, list[Architecture]]:
    """Return the kinds of network to offer to a rule, in order. Each kind comes in a few sizes."""
    hidden_layers = [Dense(1, tanh), Dense(MAX_NEURONS, tanh)]
    # Under a rule for one weight, each neuron learns on its own, so one neuron shows all there is to see.
    is_per_weight = isinstance(rule, SampleRule) and rule.changes_one_weight()
    single_layer_sizes = [1] if is_per_weight else range(1, MAX_NEURONS + 1)
    bias = _needs_a_bias(rule)
    return {
        "two layers": _two_layers(rule, hidden_layers),
        "single layer": [[Dense(size, bias=bias)] for size in single_layer_sizes],
        "competitive": [[Competitive(2)], [Competitive(MAX_NEURONS)]],
        "classifier": [[hidden, Dense(2), Softmax()] for hidden in hidden_layers],
        "Hopfield network": [[Symmetric()]],
        "restricted Boltzmann machine": [[Restricted(1)], [Restricted(2)]],
        "B-spline network": [[BSpline(1, intervals=2)], [BSpline(2, intervals=2)]],
        "vector quantiser": [[Competitive(PROTOTYPES), Dense(2, bias=False, frozen=True)]],
        "Madaline": [[Dense(MAX_NEURONS, signum), Vote()]],
    }


def _two_layers(rule: Rule, hidden_layers: list[Dense]) -> list[Architecture]:
    """Return networks with one hidden layer, whose outputs suit the rule's loss."""
    last_layers = [Dense(1), Dense(2)]
    if isinstance(rule, GradientRule):
        loss = find_loss(rule.loss)
        sizes = outputs_for(loss, (1, 2))
        if loss == binary_cross_entropy:
            last_layers = [Dense(size, sigmoid) for size in sizes]
        else:
            last_layers = [Dense(size) for size in sizes]
    return [[hidden, last] for hidden in hidden_layers for last in last_layers]


def _needs_a_bias(rule: Rule) -> bool:
    """Tell whether a single layer gets a bias. Without a teacher it has none, unless `update` names one."""
    if rule.supervised:
        return True
    if isinstance(rule, SampleRule) and not isinstance(rule, LocalRule):
        names = argument_names(rule.written_function())
        return "bias" in names or "b" in names
    return False


@st.composite
def _trials(draw: st.DrawFn, rule: Rule, architectures: list[Architecture], inputs: Size) -> Trial:
    """Generate trials. The targets come from a second network of the same shape, so they can be learned."""
    architecture = draw(st.sampled_from(architectures))
    network = draw(networks(architecture, inputs))
    x = draw(arrays((1, MAX_SAMPLES), network.inputs))
    if isinstance(network.layers[0].description, Symmetric | Restricted):  # Their units have only two states.
        x = np.where(x > 0, 1.0, 0.0)
    if not rule.supervised:
        return Trial(rule, network, x, None)
    teacher = draw(networks(architecture, network.inputs))
    return Trial(rule, network, x, teacher(x))
