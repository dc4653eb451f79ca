"""The neurons, layers and rules that the main view offers, and the list of its settings."""

from typing import NamedTuple

from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.playground.parts import OwnParts, Part, is_a
from neurolab_ro.playground.settings import RATES, Setting, menu, slider
from neurolab_ro.playground.views.classes.problem import DATA_SETS, parse_features, parse_points
from neurolab_ro.utils.errors import InputError

MAX_LAYERS = 6
MAX_NEURONS = 8
"""The diagram has room for this many hidden layers, and for this many neurons in each."""

NOISE_LEVELS = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
TEST_PERCENTS = range(10, 100, 10)
SEEDS = range(20)
BATCH_SIZES = {"1": 1, "2": 2, "5": 5, "10": 10, "20": 20, "30": 30, "50": 50, "all": None}
STRENGTHS = (0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
EPOCHS_PER_STEP = (1, 2, 5, 10, 20)
MOMENTUM = 0.9


def _neuron(name: str) -> Part:
    return Part(getattr(neurons, name), f"neurons.{name}")


NEURONS = {name: _neuron(name) for name in ("tanh", "relu", "sigmoid", "linear")}
SIGNUM = _neuron("signum")
DENSE = Part(layers.Dense, "layers.Dense")


class RuleChoice(NamedTuple):
    """A rule of the menu. Some rules work only with one kind of neuron, and then name it."""

    rule: Part
    output_neuron: Part | None = None
    hidden_neuron: Part | None = None
    settings: tuple[tuple[str, float], ...] = ()

    @property
    def trains_output_only(self) -> bool:
        """Only the output layer has targets, so a rule that does not send errors back can train no other."""
        return is_a(LocalRule, self.rule.value) or is_a(rules.Pocket, self.rule.value)


def _rule(name: str) -> Part:
    return Part(getattr(rules, name), f"rules.{name}")


RULES = {
    "backpropagation": RuleChoice(_rule("Backprop")),
    "momentum": RuleChoice(_rule("Backprop"), settings=(("momentum", MOMENTUM),)),
    "RMSprop": RuleChoice(_rule("RMSprop")),
    "Adam": RuleChoice(_rule("Adam")),
    "AdamW": RuleChoice(_rule("AdamW")),
    "Rprop": RuleChoice(_rule("Rprop")),
    "conjugate gradients": RuleChoice(_rule("ScaledConjugateGradient")),
    "Levenberg-Marquardt": RuleChoice(_rule("LevenbergMarquardt")),
    "Bayesian regularisation": RuleChoice(_rule("BayesianRegularisation")),
    "recursive prediction error": RuleChoice(_rule("RecursivePredictionError")),
    "weight perturbation": RuleChoice(_rule("WeightPerturbation")),
    "Madaline II": RuleChoice(_rule("MadalineII"), SIGNUM, hidden_neuron=SIGNUM),
    "delta, output only": RuleChoice(_rule("Delta")),
    "LMS, output only": RuleChoice(_rule("LMS")),
    "normalised LMS, output only": RuleChoice(_rule("NormalisedLMS")),
    "perceptron, output only": RuleChoice(_rule("Perceptron"), SIGNUM),
    "pocket, output only": RuleChoice(_rule("Pocket"), SIGNUM),
}
"""These are the rules that can train a stack of dense layers from targets."""


def parse_hidden(text: str) -> tuple[int, ...]:
    """Return the sizes of the hidden layers in a text such as "8,6". "none" means that there are none."""
    entries = [] if text == "none" else text.split(",")
    allowed = [str(size) for size in range(1, MAX_NEURONS + 1)]
    if len(entries) > MAX_LAYERS or not set(entries) <= set(allowed):
        raise InputError(f"There is room for {MAX_LAYERS} hidden layers of 1 to {MAX_NEURONS} neurons.")
    return tuple(int(entry) for entry in entries)


def format_hidden(sizes: list[int]) -> str:
    """Return the text that `parse_hidden` reads."""
    return ",".join(map(str, sizes)) or "none"


def all_settings(own_parts: OwnParts) -> list[Setting]:
    """Return the settings of the main view. The student's own parts come first in their menus."""
    own_rules = {name: RuleChoice(rule) for name, rule in own_parts.rules(supervised=True).items()}
    all_rules = own_rules | RULES
    penalties = {"none": None, "L1": "L1", "L2": "L2"}
    clicks = {"orange": 1, "blue": -1}
    colours = {"output": False, "its sign": True}
    return [
        menu("data", "Data", DATA_SETS),
        slider("noise", "Noise", NOISE_LEVELS, 0.05),
        slider("test", "Test set, %", TEST_PERCENTS, 30),
        slider("seed", "Seed", SEEDS, 0),
        menu("neuron", "Activation", own_parts.neurons() | NEURONS),
        menu("penalty", "Regularisation", penalties, restarts=False),
        slider("strength", "Strength", STRENGTHS, 0.001, restarts=False),
        menu("click", "New points", clicks, restarts=False),
        menu("rule", "Rule", all_rules),
        slider("rate", "Rate", RATES, 0.1, restarts=False),
        menu("batch", "Batch size", BATCH_SIZES, "10", restarts=False),
        menu("rival", "Race against", {"nothing": None} | all_rules),
        slider("rival_rate", "Its rate", RATES, 0.01, restarts=False),
        slider("speed", "Epochs a step", EPOCHS_PER_STEP, 5, restarts=False),
        menu("colours", "Colours show", colours, restarts=False),
        menu("dots", "Dots show", {"training": False, "both sets": True}, restarts=False),
        menu("layer", "Layer", own_parts.layers() | {"dense": DENSE}),
        Setting("hidden", "8,6", parse_hidden),
        Setting("features", "x1,x2", parse_features),
        Setting("points", "", parse_points, restarts=False),
    ]
