"""The conventions of the memories, the filters and the agents, and the law that answering is not learning."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import models, neurons, rules
from neurolab_ro.models.memory import Memory
from neurolab_ro.models.online import Online
from tests.test_contract import ALL, BITS, SAVED, SERIES, targets, trained

MEMORIES = [name for name in models.__all__ if issubclass(getattr(models, name), Memory)]
ONLINE = [name for name in models.__all__ if issubclass(getattr(models, name), Online)]
ANSWERS = ("predict", "predict_proba", "transform", "score", "recall", "act", "__call__")
CHANGES = {
    "ActorCritic": {
        "actor_rate": 1.0,
        "critic_rate": 0.1,
        "discount": 0.5,
        "actor_trace": 0.1,
        "critic_trace": 0.1,
        "actor_rule": rules.AssociativeSearch(),
        "critic_rule": rules.LMS(),
        "random_state": 5,
    },
    "LearningAutomaton": {"rate": 0.5, "penalty": 0.5, "random_state": 5},
    "AssociativeAutomaton": {"outputs": 2, "rate": 0.1, "penalty": 0.5, "scale": False, "random_state": 5},
    "AdaptiveFilter": {"taps": 3, "rule": rules.LMS(1e-5), "delay": 2, "neuron": neurons.tanh, "bias": True},
    "PipelinedPredictor": {
        "modules": 2,
        "hidden": 3,
        "y_lags": 2,
        "taps": 3,
        "forgetting": 0.5,
        "rate": 0.5,
        "filter_rate": 0.5,
        "random_state": 5,
    },
    "Hopfield": {"rule": rules.PseudoInverseStorage(), "random_state": 5},
    "Boltzmann": {"hidden": 2, "epochs": 3, "random_state": 5},
    "BSB": {"feedback": 0.1, "rule": rules.PseudoInverseStorage()},
    "Hamming": {"sweeps": 3},
    "LinearAssociator": {"rule": rules.PseudoInverseStorage()},
}


def numbers_in(value, with_random_numbers=False):
    """Every number that a model holds, however deep."""
    if isinstance(value, np.random.Generator):
        return [value.bit_generator.state["state"]["state"]] if with_random_numbers else []
    if hasattr(value, "to_saved"):
        value = value.to_saved()
    if isinstance(value, dict):
        value = [item for name, item in value.items() if name != "history_"]
    if isinstance(value, list | tuple):
        return [number for item in value for number in numbers_in(item, with_random_numbers)]
    if isinstance(value, np.ndarray | float | int):
        return [repr(number) for number in np.ravel(value).tolist()]
    return []


def settings_of(model):
    return {name: repr(value) for name, value in model.get_params(deep=False).items()}


@pytest.mark.parametrize("name", [name for name in models.__all__ if name != "LearningAutomaton"])
def test_answering_changes_nothing_that_was_learned(name):
    case = ALL[name]
    model = trained(case, case.x)
    before = numbers_in(model)
    calls = [getattr(model, method) for method in ANSWERS if hasattr(model, method)]
    if name == "AssociativeAutomaton":
        calls = [model.network]
    assert before and calls
    for call in calls:
        x = np.ones(162) if name == "ActorCritic" else case.x
        needs_targets = {"y", "labels"} & set(inspect.signature(call).parameters)
        call(*([x, targets(x)] if needs_targets else [x]))
        assert numbers_in(model) == before, call


@pytest.mark.parametrize("name", MEMORIES + ONLINE)
def test_a_clone_has_the_settings_and_nothing_that_was_learned(name):
    case = ALL[name]
    model = trained(case, case.x)
    twin = clone(model)
    assert settings_of(twin) == settings_of(model)
    assert numbers_in(twin, True) == numbers_in(case.make(), True) != numbers_in(model, True)
    case.learn(twin, case.x)
    assert numbers_in(twin, True) == numbers_in(model, True)


@pytest.mark.parametrize(("name", "setting"), [(name, key) for name in CHANGES for key in CHANGES[name]])
def test_set_params_gives_the_model_that_the_constructor_would(name, setting):
    case, change = ALL[name], {setting: CHANGES[name][setting]}
    changed = case.make().set_params(**change)
    built = type(changed)(**case.make().get_params(deep=False) | change)
    for model in changed, built:
        case.learn(model, case.x)
    assert numbers_in(changed, True) == numbers_in(built, True)


@pytest.mark.parametrize("name", ONLINE)
def test_a_released_file_tells_the_settings(name):
    expected = settings_of(ALL[name].make())
    found = settings_of(clone(nl.load(SAVED / f"{name}.npz")))
    assert {key for key in expected if found[key] != expected[key]} <= {"scale", "rule"}


@pytest.mark.parametrize(
    ("name", "rates", "weights"),
    [
        ("AdaptiveFilter", {"rule__rate": 0}, lambda m: m.weights),
        (
            "PipelinedPredictor",
            {"rate": 0, "filter_rate": 0},
            lambda m: [*m.network.parameters, *m.filter.weights[0]],
        ),
        (
            "ActorCritic",
            {"actor_rate": 0, "critic_rate": 0},
            lambda m: [m.actor.parameters, m.critic.parameters],
        ),
        ("LearningAutomaton", {"rate": 0}, lambda m: m.probabilities),
        ("AssociativeAutomaton", {"rate": 0}, lambda m: m.network.parameters),
    ],
)
def test_a_new_rate_applies_to_what_was_learned_and_a_new_seed_starts_afresh(name, rates, weights):
    case = ALL[name]
    model = trained(case, case.x)
    learned = np.array(weights(model))
    case.learn(model.set_params(**rates, random_state=0), case.x)
    assert_allclose(weights(model), learned)
    assert not np.allclose(weights(model.set_params(random_state=1)), learned)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("AdaptiveFilter", {"delay": 2, "taps": 0}),
        ("PipelinedPredictor", {"filter_rate": 0.5, "hidden": -1}),
        ("ActorCritic", {"discount": 2}),
        ("Boltzmann", {"random_state": 1, "hidden": -1}),
    ],
)
def test_a_refused_setting_changes_nothing(name, changes):
    model = trained(ALL[name], ALL[name].x)
    before = numbers_in(model, True)
    with pytest.raises(nl.InputError):
        model.set_params(**changes)
    assert numbers_in(model, True) == before


def test_a_new_number_of_actions_starts_the_automaton_afresh():
    automaton = trained(ALL["LearningAutomaton"], None).set_params(actions=4)
    assert_array_equal(automaton.probabilities, [0.25] * 4)


def test_a_memory_that_holds_patterns_follows_new_settings():
    machine = models.Boltzmann(epochs=2).store(BITS).set_params(hidden=3).store(BITS[0])
    assert machine.weights.shape == (11, 11)
    memory = models.Hamming().store(BITS).set_params(sweeps=1)
    with pytest.warns(nl.NotSettledWarning):
        memory.recall(BITS)


def test_the_pipelined_predictors_released_names_and_its_predict():
    model = models.PipelinedPredictor(size=3, order=2)
    assert (model.hidden, model.y_lags, model.size, model.order) == (3, 2, 3, 2)
    model.adapt(SERIES)
    assert_array_equal(model.predict(SERIES), model.adapt(SERIES))


def test_an_agent_that_was_seeded_by_a_random_state_object_can_be_saved(tmp_path):
    agent = models.LearningAutomaton(2, random_state=np.random.RandomState(0))
    agent.save(tmp_path / "agent.npz")
    assert_array_equal(nl.load(tmp_path / "agent.npz").learn(float, 9), agent.learn(float, 9))


@pytest.mark.parametrize("name", MEMORIES)
def test_every_use_of_an_empty_memory_raises_the_one_error(name):
    kind = getattr(models, name)
    for method_name, method in inspect.getmembers(kind, inspect.isfunction):
        if not method_name.startswith(("_", "store", "get_params", "set_params", "save", "to_saved")):
            parameters = list(inspect.signature(method).parameters.values())[1:]
            arguments = [BITS[0] for parameter in parameters if parameter.default is parameter.empty]
            with pytest.raises(nl.NotFittedError, match=f"This {name} has not been fitted. Call store"):
                method(kind(), *arguments)
    for attribute in ["network_", "patterns_", *({"weights", "bias"} & set(dir(kind)))]:
        with pytest.raises(nl.NotFittedError):
            getattr(kind(), attribute)
