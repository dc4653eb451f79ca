import copy
import pickle
from functools import partial

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import NotSettledWarning, layers, models, rules

BITS = np.array([[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]])
CUE = np.array([1, 1, 1, 1, 0, 0, 0, 1])
KINDS = {
    "hebbian": models.Hopfield,
    "pseudo_inverse": partial(models.Hopfield, rules.PseudoInverseStorage()),
    "exact": partial(models.Boltzmann, 2, epochs=100),
    "sampled": partial(models.Boltzmann, 2, rules.BoltzmannLearning(exact=False, chains=30), epochs=60),
}


@pytest.fixture(params=KINDS)
def make(request):
    return partial(KINDS[request.param], random_state=0)


def test_both_codings_store_alike_and_answers_follow_the_cue(make):
    bits, signs, cue = make().store(BITS), make().store(2 * BITS - 1), CUE.astype(float)
    assert np.array_equal(bits.weights, signs.weights)
    for memory in (bits, signs):
        assert np.array_equal(memory.recall(cue), BITS[0])
        assert np.array_equal(memory.recall(cue > 0), BITS[0])
        assert np.array_equal(memory.recall([2 * cue - 1]), [2 * BITS[0] - 1])
    assert np.array_equal(cue, CUE)
    for memory, coding in [(bits, {0, 1}), (signs, {-1, 1})]:
        assert set(memory.sample(20).flat) == set(memory.anneal(5).flat) == coding
        assert set(memory.recall(np.ones(8))) <= coding  # all ones could be either coding


def test_known_units_are_kept_and_the_rest_filled_in(make):
    memory, known = make().store(BITS), np.arange(8) < 6
    assert np.array_equal(memory.recall(BITS * known, known), BITS)
    assert np.array_equal(memory.recall(CUE, np.ones(8)), CUE)
    assert np.array_equal(memory.follow(CUE, np.ones(8)).patterns[-1], CUE)


def test_a_copy_goes_on_as_the_original_does(make, tmp_path):
    memory = make().store(BITS[0])
    memory.save(tmp_path / "m.npz")
    twins = [nl.load(tmp_path / "m.npz"), pickle.loads(pickle.dumps(memory)), copy.deepcopy(memory)]
    drawn = memory.store(2 * BITS[1] - 1).sample(5)
    for twin in twins:
        assert np.array_equal(twin.store(BITS[1]).sample(5), drawn)
        assert np.array_equal(twin.weights, memory.weights) and np.array_equal(twin.patterns_, BITS)


@pytest.mark.parametrize("kind", [models.Hopfield, models.Boltzmann])
def test_recall_says_when_it_did_not_settle(kind):
    chain = np.diag([1.0, 2, 4, 8], 1)  # the last unit's sign travels down one unit a sweep
    make = partial(kind.from_weights, chain + chain.T, [0, 0, 0, 0, 20], shuffle=False)
    with pytest.warns(NotSettledWarning, match="1 of 2 .* row 1") as caught:
        make(sweeps=4).recall([[1] * 5, [-1] * 5])
    assert caught[0].filename == __file__
    assert not make(sweeps=4).follow([-1] * 5).settled and make(sweeps=5).follow([-1] * 5).settled


def test_only_hidden_units_learn_parity():
    xor = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    plain, deep = (models.Boltzmann(h, random_state=0).store(xor).distribution()[1] for h in (0, 3))
    assert np.allclose(plain, 1 / 8) and deep[[0, 3, 5, 6]].min() > 0.22


def test_enumeration_reaches_its_limit_and_survives_extremes():
    pair = models.Hopfield.from_weights([[0, 1e6], [1e6, 0]])
    assert np.array_equal(pair.distribution(1e-310)[1], [0.5, 0, 0, 0.5])
    assert np.allclose(models.Boltzmann.from_weights(np.zeros((20, 20)), hidden=18).distribution()[1], 0.25)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda m: m.recall(CUE / 2), "holds 0.5"),
        (lambda m: m.store(BITS - np.eye(2, 8, 4)), "both 0 and −1"),
        (lambda m: m.recall(CUE * np.nan), "NaN"),
        (lambda m: m.store([1, 0]), "there are 8 units"),
        (lambda m: m.store([]), "shape"),
        (lambda m: m.store(BITS.reshape(2, 2, 4)), "Flatten"),
        (lambda m: m.recall(CUE, known=[0, 1]), "8 flags"),
        (lambda m: m.follow(BITS), "one cue"),
        (lambda m: m.sample(temperature=0), "temperature"),
        (lambda m: m.anneal(temperatures=[1, -1]), "below 0"),
        (lambda m: m.from_weights(np.ones((2, 2))), "diagonal"),
        (lambda m: m.from_weights([[0, 1], [2, 0]]), "symmetric"),
        (lambda m: m.from_weights(np.zeros((2, 3))), "square"),
        (lambda m: m.from_weights(np.zeros((21, 21))).distribution(), "limited to 20 units"),
        (lambda m: (m.weights.put(1, 5), m.recall(CUE)), r"w\[0, 1\] is 5"),
        (lambda m: (m.bias.put(1, np.nan), m.recall(CUE)), "finite"),
        (lambda m: models.Hopfield().recall(CUE), "Call store first"),
        (lambda m: models.Hopfield("hebb"), "rule must be"),
        (lambda m: models.Boltzmann(30, rules.BoltzmannLearning(exact=True)).store(BITS), "limited to 20"),
        (lambda m: models.Boltzmann(1, rules.HebbianStorage()).store(BITS), "hidden units"),
        (lambda m: nl.train(nl.Network(8, [layers.Dense(8)]), m.rule, BITS), "Symmetric"),
        (lambda m: nl.train(nl.Network(8, [layers.Symmetric(frozen=True)]), m.rule, BITS), "frozen"),
    ],
)
def test_bad_input_is_explained(act, message):
    with pytest.raises(nl.NeurolabError, match=message):
        act(models.Hopfield().store(BITS))


def test_a_failed_store_leaves_the_memory_empty():
    machine = models.Boltzmann(0, rules.BoltzmannLearning(exact=True), epochs=1)
    with pytest.raises(nl.InputError):
        machine.store(np.ones(21))
    assert machine.store(BITS).patterns_.shape == (2, 8)


def test_the_results_are_the_same_without_the_compiler(python):
    code = """
        from neurolab_ro import models, rules
        x = [[1, 1, 0, 0, 1], [0, 1, 1, 0, 0]]
        machine = models.Boltzmann(2, rules.BoltzmannLearning(exact=False, chains=4), 3, random_state=0)
        printed = machine.store(x).sample(4, sweeps=5).tolist(), machine.network_(x).tolist()
        printed += (models.RBM(2, epochs=3, random_state=0).fit_transform(x).round(9).tolist(),)
        print(printed)
    """
    scope = {}
    exec("if True:" + code, scope)
    assert python(code, NUMBA_DISABLE_JIT="1").strip() == str(scope["printed"])
