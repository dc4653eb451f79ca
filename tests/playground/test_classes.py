"""The main view, with no browser: what it trains, what it draws, and the script that it writes."""

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro.playground.parts_file import PartsFile
from neurolab_ro.playground.views.classes.choices import RULES
from neurolab_ro.playground.views.classes.diagram_layout import TILE, Tile
from neurolab_ro.playground.views.classes.problem import DATA_SETS, FEATURES, PLANE_LIMIT
from tests.playground import opening


def open_view(source=None, **settings):
    view = opening.open_view("classes", source=source)
    for name, text in settings.items():
        view.assign(name, str(text))
    view.restart()
    return view


def network_of(view, name="rule"):
    return view.race.learners[name].network


def run_script(view):
    variables = {}
    exec(view.frame()[view.script]["text"], variables)
    return variables


def click_tile(view, column, row):
    view.click_diagram(view.wires.layout.x(column), view.wires.layout.y(row))


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_learns_and_its_script_gives_the_very_same_weights(rule):
    view = open_view(rule=rule, rate=0.01)
    for _ in range(3):
        view.step()
    losses = view.race.learners["rule"].losses
    assert losses[-1].training < losses[0].training
    assert np.array_equal(run_script(view)["network"].parameters, network_of(view).parameters)


def test_the_script_repeats_all_that_was_done_on_the_way(capsys):
    view = open_view(rule="momentum", rival="conjugate gradients", features=",".join(FEATURES), seed=3)
    view.step()
    view.assign("rate", "0.03")
    view.assign("penalty", "L1")
    view.step()
    view.step()
    view.add_point(0.5, -1.25)
    view.learn_one_sample()
    view.learn_one_sample()
    view.race.edit(4, -2.5)
    view.assign("penalty", "L2")
    view.step()

    variables = run_script(view)
    assert np.array_equal(variables["network"].parameters, network_of(view).parameters)
    assert np.array_equal(variables["rival"].parameters, network_of(view, "rival").parameters)
    assert f"network: test loss {view.race.learners['rule'].losses[-1].test}" in capsys.readouterr().out


@pytest.mark.parametrize("data", DATA_SETS)
def test_the_script_makes_the_samples_that_are_on_screen(data):
    view = open_view(data=data, test=40, noise=0.2, points="0.1:0.2:1,-1:1:-1")
    variables = run_script(view)
    problem = view.race.problem
    assert np.array_equal(variables["x"], problem.training.x)
    assert np.array_equal(variables["d_test"], problem.test.d)
    assert problem.training.points[-2:].tolist() == [[0.1, 0.2], [-1, 1]]
    assert len(problem.test.d) == (0 if data == "your own" else 200)


def test_the_first_settings_learn_the_spirals_for_most_seeds():
    accuracies = []
    for seed in range(10, 15):
        view = open_view(data="spirals", seed=seed)
        for _ in range(100):  # That is five seconds at 20 frames a second.
            view.step()
        test = view.race.problem.test
        accuracies.append(np.mean(np.sign(network_of(view)(test.x)[:, 0]) == test.d))
    assert np.median(accuracies) > 0.95


def test_a_race_starts_from_one_set_of_weights_even_with_other_neurons():
    view = open_view(rival="perceptron, output only")
    assert np.array_equal(network_of(view).parameters, network_of(view, "rival").parameters)
    view.step()
    assert np.array_equal(run_script(view)["rival"].parameters, network_of(view, "rival").parameters)


def test_one_sample_changes_the_output_bias_by_the_textbooks_step():
    view = open_view()
    x, d = view.race.problem.training.x[:1], view.race.problem.training.d[0]
    y = network_of(view)(x)[0, 0]
    bias = network_of(view).layers[-1].bias[0]
    view.learn_one_sample()
    assert network_of(view).layers[-1].bias[0] - bias == pytest.approx(0.1 * (d - y) * (1 - y**2))
    assert "Δw" in view.frame()[view.trace]["text"]


def test_each_line_and_picture_shows_its_own_weight_and_neuron():
    view = open_view(hidden="3,2", features="x2,x1x1")
    frame = view.frame()
    layer = network_of(view).layers[0]
    lines = frame[view.diagram.lines]["data"]
    layout = view.wires.layout
    is_wanted = (lines["y0"] == layout.y(2)) & (lines["y1"] == layout.y(1)) & (lines["x1"] < layout.x(1))
    assert lines["value"][is_wanted].tolist() == [layer.weights[1, 1]]  # From x₁², to neuron 1.

    top_right = frame[view.diagram.pictures]["data"]["image"][1][-1, -1]
    corner = PLANE_LIMIT * (1 - 1 / TILE)
    y = np.tanh(layer.weights[0] @ [corner, corner**2] + layer.bias[0])
    assert top_right == pytest.approx(128 + 127 * y, abs=0.51)


def test_clicks_switch_features_choose_neurons_and_edit_weights():
    view = open_view(hidden="2")
    click_tile(view, 0, 4)
    assert view.texts["features"] == "x1,x2,x1x2"
    click_tile(view, 1, 1)
    assert view.frame()[view.planes["rule"].title]["text"] == "neuron 1 of layer 0"

    x0, y0, x1, y1 = view.wires.layout.line(Tile(1, 1), Tile(2, 0))
    view.click_diagram((x0 + x1) / 2, (y0 + y1) / 2)
    with pytest.raises(nl.InputError, match="must be a number"):
        view.edit_weight("nan")
    view.edit_weight("−1.5")
    assert network_of(view).layers[1].weights[0, 1] == -1.5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hidden", "9"),
        ("hidden", "1,1,1,1,1,1,1"),
        ("features", ""),
        ("features", "__import__('os')"),
        ("points", "nan:0:1"),
        ("points", "0:0"),
        ("points", ",".join(["0:0:1"] * 301)),
        ("rate", "1e9"),
    ],
    ids=lambda text: text[:16],
)
def test_a_text_that_is_no_option_is_refused_and_changes_nothing(name, text):
    view = open_view()
    before = dict(view.texts)
    with pytest.raises(nl.InputError):
        view.assign(name, text)
    assert view.texts == before


def test_after_divergence_the_weights_are_those_of_the_last_frame():
    view = open_view(data="regression: ramp", neuron="linear", rate=3)
    before = network_of(view).parameters.copy()
    with pytest.raises(nl.DivergenceError):
        view.step()
    assert np.array_equal(network_of(view).parameters, before)
    view.assign("rate", "0.01")
    view.step()
    assert np.array_equal(run_script(view)["network"].parameters, network_of(view).parameters)


def test_a_long_run_keeps_a_short_curve():
    view = open_view(hidden="1", speed=1, data="your own", points="0:0:1,0:0:-1", rule="delta, output only")
    for _ in range(1500):
        view.step()
    epochs = [losses.epoch for losses in view.race.learners["rule"].losses]
    assert epochs[:3] == [0, 1, 2]
    assert epochs[-1] == 1500
    assert len(epochs) < 400


OWN_LAYERS = """
import numpy as np
import neurolab_ro as nl

@nl.layer(W=("size", "inputs"), b=("size",))
def wave(x, W, b):
    return np.sin(W @ x + b)

@nl.layer(a=("inputs",))
def gain(x, a):
    return (1 + a) * x

@nl.layer(W=("size", "inputs"), U=("size", "size"))
def elman(x, h, W, U):
    return np.tanh(W @ x + U @ h)

quick = nl.rules.Adam(beta1=0.5)
"""


@pytest.mark.parametrize(("layer", "layer_count"), [("your wave", 3), ("your gain", 5)])
def test_a_students_layer_is_trained_drawn_and_scripted(tmp_path, layer, layer_count):
    path = tmp_path / "it's mine.py"
    path.write_text(OWN_LAYERS)
    view = open_view(PartsFile(path), layer=layer, rate=0.01)
    view.step()
    assert len(network_of(view).layers) == layer_count
    assert view.frame()[view.diagram.lines]["data"]["value"][0] == network_of(view).parameters[0]
    variables = run_script(view)
    assert variables["rule"] == nl.rules.Adam(rate=0.01, beta1=0.5, batch_size=10)
    assert np.array_equal(variables["network"].parameters, network_of(view).parameters)
    with pytest.raises(nl.PartError, match="has memory"):
        open_view(PartsFile(path), layer="your elman")
