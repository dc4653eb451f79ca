"""The classic estimators: scikit-learn's checks, and each one's defining law."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate
from scipy.special import softmax
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KernelDensity
from sklearn.utils.estimator_checks import parametrize_with_checks

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, rules, testing
from neurolab_ro.models.regression import orthogonal_least_squares

SMALL = [
    *(models.RBFRegressor(), models.RBFClassifier(), models.PNN(), models.GRNN(), models.LVQ()),
    *(models.CMAC(memory=4096), models.BSpline(), models.ART1(), models.FuzzyART()),
    *(models.Madaline(epochs=10, starts=1), models.SOMClassifier((3, 3), 8, epochs=10)),
    *(models.ExpertsRegressor(2, epochs=10, starts=1), models.ExpertsClassifier(2, epochs=10, starts=1)),
]
rngs = st.integers(0, 1000).map(np.random.default_rng)


@parametrize_with_checks(SMALL)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", [models.PNN(), models.RBFClassifier(), models.LVQ()], ids=repr)
@pytest.mark.parametrize("load", [load_iris, load_wine, load_digits])
def test_defaults_work_on_unscaled_data(model, load):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    assert cross_val_score(model, *load(return_X_y=True), cv=folds).mean() >= 0.93


@pytest.mark.parametrize("model", SMALL, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize("inputs", [1, 4])
def test_each_is_drawn(model, inputs):
    x, y = load_iris(return_X_y=True)
    figure = clone(model).fit(x[:, :inputs], y).plot(x[:, :inputs], y)
    assert all(ax.has_data() for ax in figure.axes[:2])


@given(rngs, st.integers(1, 40), st.integers(1, 4))
def test_an_exact_rbf_network_interpolates(rng, rows, inputs):
    x, d = rng.normal(size=(rows, inputs)), rng.normal(size=rows)
    assert_allclose(models.RBFRegressor(centres="exact").fit(x, d).predict(x), d, atol=1e-5)


@given(rngs)
def test_growth_takes_the_column_that_lowers_the_error_most(rng):
    columns, d = rng.normal(size=(30, 8)), rng.normal(size=(30, 2))
    chosen = []
    for found in orthogonal_least_squares(columns, d, 4, goal=0):

        def error(j):
            design = np.c_[np.ones(30), columns[:, [*chosen, j]]]
            return np.sum((design @ np.linalg.lstsq(design, d)[0] - d) ** 2)

        assert found == min(range(8), key=error)
        chosen.append(found)


@given(rngs, st.floats(0.3, 3))
def test_pnn_is_the_parzen_bayes_classifier_and_grnn_the_weighted_mean(rng, width):
    x, y, new = rng.normal(size=(30, 2)), np.arange(30) % 5 // 2, rng.normal(size=(7, 2))
    joint = [
        KernelDensity(bandwidth=width).fit(x[y == k]).score_samples(new) + np.log(np.mean(y == k))
        for k in range(3)
    ]
    posterior = softmax(joint, axis=0).T
    assert_allclose(models.PNN(width, scale=False).fit(x, y).predict_proba(new), posterior, atol=1e-9)
    assert_allclose(models.GRNN(width, scale=False).fit(x, y).predict(new), posterior @ [0, 1, 2], atol=1e-9)


def test_prediction_memory_does_not_grow_with_rows_times_prototypes():
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    model = models.PNN(0.1).fit(x[:3000], x[:3000, 0] > 0)
    model.predict(x[:9])
    tracemalloc.start()
    model.predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 20_000 * 8 / 15


@given(rngs, st.integers(1, 5), st.integers(0, 4), st.integers(1, 3))
def test_b_splines_sum_to_one_and_match_scipy(rng, intervals, degree, inputs):
    net = nl.Network(inputs, [layers.BSpline(1, intervals, degree)])
    net.parameters, x = rng.normal(size=net.parameters.shape), rng.uniform(-1, 1, (9, inputs))
    knots = np.arange(-degree, intervals + degree + 1) * 2 / intervals - 1
    theirs = interpolate.NdBSpline(
        (knots,) * inputs, net.parameters.reshape([intervals + degree] * inputs), degree
    )
    assert_allclose(net(x)[:, 0], theirs(x), atol=1e-12)
    assert_allclose(net.signal(x, 0, "shares").sum(axis=1), 1)


@given(rngs, st.integers(1, 3), st.integers(2, 9))
def test_a_cmac_update_changes_only_nearby_outputs(rng, inputs, resolution):
    net, at = nl.Network(inputs, [layers.CMAC(1, resolution, 8)]), rng.uniform(-1, 1, (1, inputs))
    nl.train(net, rules.CellDelta(rate=1), at, [5], epochs=1)
    x = rng.uniform(-1, 1, (300, inputs))
    assert net(at) == pytest.approx(5) and np.count_nonzero(net.parameters) == 8
    assert not net(x)[np.abs(x - at).max(axis=1) >= 2 / resolution].any()


def test_tables_stay_bounded_or_are_refused():
    assert len(nl.Network(100, [layers.CMAC()]).parameters) == 65_536
    with pytest.raises(nl.InputError, match="additive=True"):
        nl.Network(100, [layers.BSpline()])


@pytest.mark.parametrize("layer", [layers.Radial(3, True), layers.BSpline(2, 3, 3, True), layers.Mixture(2)])
def test_the_other_forms_of_the_layers_keep_the_contract(layer):
    testing.check_layer(layer, inputs=6, examples=8)


@given(rngs, st.floats(0, 1), st.sampled_from([models.ART1, models.FuzzyART]))
def test_art_categories_meet_the_vigilance_and_stabilise(rng, vigilance, kind):
    x = rng.random((40, 5))
    model = kind(vigilance).fit(x)
    seen, templates = model._network_inputs(x), model.templates_
    assert model.stable_ and model.labels_.min() == 0
    assert (
        np.minimum(seen, templates[model.labels_]).sum(axis=1) >= vigilance * seen.sum(axis=1) - 1e-9
    ).all()
    assert_array_equal(model.partial_fit(x).templates_, templates)


def test_the_trace_shows_the_search_and_the_reset():
    model = models.ART1(0.7, choice=0.01).fit([[1, 0, 0, 0, 0], [0, 1, 1, 1, 1]])
    table = model.trace([[1, 0, 0, 0, 1]])
    assert_allclose(table["v"], [[1 / 1.01, 1 / 4.01, 2 / 5.01]])  # the uncommitted node comes second
    assert table["reset"].tolist() == [[1, 0, 0]] and table["match"].tolist() == [[0.5, 0.5, 1]]
    assert model.predict([[1, 0, 0, 0, 1]]) == -1


def test_an_uncommitted_node_wins_over_a_category_that_would_pass_the_vigilance():
    patterns = [[1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 1]]  # the category scores 1/5, and a free node 3/7
    model = models.ART1(0.3).fit(patterns)
    assert model.labels_.tolist() == [0, 1]
    assert model.templates_.tolist() == patterns


def searched_templates(rows, vigilance, choice):
    """Carpenter and Grossberg's search, with a node of all ones behind the committed ones."""
    nodes = [np.ones(rows.shape[1])]
    for x in rows:
        scores = [np.minimum(x, w).sum() / (choice + w.sum()) for w in nodes]
        for j in np.argsort(-np.round(scores, 12), kind="stable"):
            if np.minimum(x, nodes[j]).sum() >= vigilance * x.sum() - 1e-9:
                nodes[j] = np.minimum(x, nodes[j])
                if j == len(nodes) - 1:
                    nodes.append(np.ones(rows.shape[1]))
                break
    return nodes[:-1]


@given(rngs, st.floats(0.01, 1), st.sampled_from([0.01, 1, 3]))
def test_art_against_a_naive_twin(rng, vigilance, choice):
    x = rng.random((30, 7))
    bits = 1.0 * ((x > 0.6) | (x == x.max(axis=1, keepdims=True)))
    binary = models.ART1(vigilance, choice=choice).partial_fit(bits)
    assert_allclose(binary.templates_, searched_templates(bits, vigilance, choice))
    fuzzy = models.FuzzyART(vigilance, choice=choice, scale=False).partial_fit(x)
    assert_allclose(fuzzy.templates_, searched_templates(np.c_[x, 1 - x], vigilance, choice))


def test_fuzzy_art_keeps_its_boxes_as_the_range_grows_and_knows_no_far_row():
    model = models.FuzzyART(0.7).fit([[0], [1], [9], [10]])
    assert model.predict([[-0.1], [10.1], [1000]]).tolist() == [0, 1, -1]
    model.partial_fit([[100], [101]])
    assert_allclose(model.boxes_[:, :, 0], [[0, 1], [9, 10], [100, 101]], atol=1e-9)


@given(rngs, st.sampled_from([rules.LVQ1(0.1), rules.LVQ21(0.1), rules.LVQ3(0.1)]))
def test_lvq_moves_the_prototypes_as_kohonen_says(rng, rule):
    net = nl.Network(2, [layers.Competitive(4), layers.Dense(2, bias=False, frozen=True)])
    w, x, owners = rng.normal(size=(4, 2)), rng.normal(size=2), np.array([0, 0, 1, 1])
    net.layers[0].weights, net.layers[1].weights = w, np.eye(2)[owners].T
    distances, pull = np.linalg.norm(x - w, axis=1), np.zeros(4)
    two, signs = distances.argsort()[:2], np.where(owners == 0, 1, -1)
    if isinstance(rule, rules.LVQ1):
        pull[two[0]] = signs[two[0]]
    elif signs[two].sum() == 0 and distances[two[0]] / distances[two[1]] > 0.7 / 1.3:
        pull[two] = signs[two]
    elif signs[two].sum() == 2 and isinstance(rule, rules.LVQ3):
        pull[two] = 0.2
    nl.train(net, rule, [x], [[1, 0]], epochs=1)
    assert_allclose(net.layers[0].weights, w + 0.1 * pull[:, None] * (x - w))


@pytest.mark.parametrize("vote", ["majority", "and", "or"])
@pytest.mark.parametrize("units", [1, 4, 7])
def test_madaline_predicts_the_only_class_whose_committee_says_yes(units, vote):
    x = np.random.default_rng(0).normal(size=(300, 3))
    model = models.Madaline(units, vote, epochs=2, starts=1, scale=False).fit(x, x.argmax(axis=1))
    ayes = model.network_(x) > 0
    clear = ayes.sum(axis=1) == 1
    assert clear.sum() > 100 and np.array_equal(model.predict(x[clear]), ayes[clear].argmax(axis=1))


@given(rngs, st.sampled_from(["majority", "and", "or"]), st.sampled_from([rules.MadalineI, rules.MadalineII]))
def test_madaline_turns_the_vote_with_the_least_disturbance(rng, vote, rule):
    net = nl.Network(3, [layers.Dense(5, neurons.signum), layers.Vote(vote)], random_state=rng)
    x = rng.normal(size=(1, 3))
    v, wanted = net.signal(x, 0, "v")[0], -net(x)
    nl.train(net, rule(rate=1), x, wanted, epochs=1)
    changed = ~np.isclose(net.signal(x, 0, "v")[0], v)
    needed = {"majority": 3, "and": 5, "or": 1}[vote]
    assert net(x) == wanted and np.sum(net.signal(x, 0, "y") > 0) == needed - (wanted < 0)
    assert np.abs(v[changed]).max() <= np.abs(v[~changed & (v * wanted[0] < 0)]).min(initial=np.inf)


def test_experts_share_out_a_line_with_a_jump():
    x = np.linspace(-1, 1, 100)[:, None]
    model = models.ExpertsRegressor(2).fit(x, np.where(x < 0, x, 2 - 3 * x)[:, 0])
    assert_allclose(model.predict([[-0.5], [0.5]]), [-0.5, 0.5], atol=0.02)
    assert_allclose(np.abs(np.diff(model.responses([[-0.5], [0.5]]), axis=0)), 1, atol=0.01)


def test_a_resonant_layer_of_format_version_1_still_tries_its_uncommitted_node_last():
    network = nl.load(Path(__file__).parents[1] / "saved" / "Resonant.npz")  # it holds 111100, and has room
    assert network([[0, 0, 0, 1, 1, 1]]).tolist() == [[1, 0]]
