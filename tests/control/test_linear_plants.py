"""On a linear plant each design gives its classical answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import lsq_linear
from scipy.signal import lfilter

import neurolab_ro as nl
from neurolab_ro import control, layers, rules
from neurolab_ro.control import LinearPlant, PlantModel
from neurolab_ro.control.controllers.predictive import bounded_least_squares

A, B = (1.5, -0.7), (0.15, 0.05)
R = control.random_steps(60, hold=15)
R -= R[0]
poles = st.tuples(st.floats(0, 0.8), st.floats(0, 0.4)).map(lambda p: (complex(*p), complex(*p).conjugate()))


@given(poles, st.integers(1, 3), st.sampled_from([B, (0.1, 0.2)]), st.sampled_from([0, 0.4]))
def test_the_poles_are_where_they_were_placed(poles, delay, b, observer):
    controller = control.PolePlacement(PlantModel.linear(A, b, delay), poles, observer)
    run, wanted = control.simulate(LinearPlant(A, b, delay), controller, R), np.poly(poles)
    assert_allclose(run.y, lfilter(np.divide(b, sum(b)) * wanted.sum(), wanted, R), atol=1e-8)


@settings(max_examples=3)
@given(poles, st.integers(1, 2))
def test_feedback_linearisation_leaves_only_its_poles(poles, delay):
    controller, wanted = control.FeedbackLinearisation(PlantModel.linear(A, B, delay), poles), np.poly(poles)
    run = control.simulate(LinearPlant(A, B, delay), controller, R / 10)
    assert_allclose(run.y, lfilter([wanted.sum()], wanted, R / 10), atol=2e-3)


@pytest.mark.parametrize(("delay", "variance"), [(1, 1), (2, 1 + 1.5**2)])
def test_minimum_variance_leaves_only_the_noise_since_the_delay(delay, variance):
    plant = LinearPlant(A, B, delay, process_noise=1)
    run = control.simulate(plant, control.MinimumVariance(PlantModel.linear(A, B, delay)), np.zeros(20_000))
    assert run.y.var() == pytest.approx(variance, rel=0.04)


@given(
    st.integers(1, 3),
    st.integers(4, 10),
    st.integers(1, 4),
    st.floats(0.01, 3),
    st.sampled_from([np.inf, 0.4]),
)
def test_predictive_control_equals_the_closed_form_or_the_constrained_optimum(n1, n2, nu, penalty, limit):
    controller = control.Predictive(PlantModel.linear(A, B), n1, n2, nu, penalty, limits=(-limit, limit))
    run = control.simulate(LinearPlant(A, B, process_noise=0.01), controller, R)
    integrated = np.convolve([1, *np.negative(A)], [1, -1])
    step = lfilter(B, integrated, np.eye(n2)[0])
    g = np.array([[step[j - k] if j >= k else 0 for k in range(nu)] for j in range(n2)])
    moves = np.eye(nu) - np.eye(nu, k=-1)
    for t in range(5, 45, 4):
        y, du = list(run.y[: t + 1]), [*np.diff(run.u[:t], prepend=0), *np.zeros(n2)]
        for k in range(t, t + n2):
            y.append(-integrated[1:] @ y[:-4:-1] + B[0] * du[k] + B[1] * du[k - 1])
        gap = np.r_[(R[t + 1 : t + 1 + n2] - y[t + 1 :])[n1 - 1 :], np.zeros(nu)]
        system, bounds = (
            np.vstack([g[n1 - 1 :], penalty**0.5 * np.eye(nu)]) @ moves,
            np.array([-limit, limit]),
        )
        best = lsq_linear(system, gap, bounds - run.u[t - 1], method="bvls").x
        assert run.u[t] - run.u[t - 1] == pytest.approx(best[0], abs=1e-4)


@pytest.mark.parametrize("delay", [1, 2])
def test_inverses_make_the_plant_follow_the_reference_model(delay):
    model, wanted = PlantModel.linear(A, B, delay), lfilter([0.3], [1, -0.7], R / 5)
    specialised = control.specialised_inverse(model, move_penalty=0)
    for controller in (
        control.DirectInverse(control.generalised_inverse(model)),
        control.DirectInverse(specialised),
        control.InternalModel(model),
    ):
        assert_allclose(control.simulate(LinearPlant(A, B, delay), controller, R / 5).y, wanted, atol=3e-3)


def test_optimal_control_of_a_static_plant_has_the_closed_form():
    inverse = control.specialised_inverse(PlantModel.linear([0], [2]), penalty=1, move_penalty=0)
    run = control.simulate(LinearPlant([0], [2]), control.DirectInverse(inverse), np.ones(40))
    assert run.u[-1] == pytest.approx(2 / (2**2 + 1), abs=0.01)


def test_the_recursive_method_on_a_linear_neuron_is_ridge_regression():
    x, d = np.hsplit(np.random.default_rng(0).normal(size=(30, 5)), [3])
    net = nl.Network(3, [layers.Dense(2, bias=False, start="zeros")])
    nl.train(net, rules.RecursivePredictionError(1, uncertainty=2), x, d, epochs=1)
    assert_allclose(net.layers[0].weights.T, np.linalg.solve(x.T @ x + np.eye(3) / 2, x.T @ d))


@pytest.mark.parametrize("method", ["lm", "recursive"])
def test_identification_finds_the_order_the_delay_and_white_errors(method):
    plant, u = LinearPlant(A, B, 3, process_noise=0.01), control.random_steps(2000, hold=(1, 5))
    y = plant.respond(u)
    model = control.identify(u=u[:1500], y=y[:1500], method=method)
    assert (model.order, model.delay) == (2, 3)
    assert_allclose(model.linearise(0, 0).a, A, atol=0.06)
    assert control.validate(model, u=u[1500:], y=y[1500:]).one_step_error < 0.012
    right, wrong = (control.validate(PlantModel.linear(A, b, 3), u=u, y=y) for b in (B, (0.15, 0.04)))
    assert right.is_white and right.has_learned_the_input and not wrong.has_learned_the_input


def test_a_transfer_function_gives_the_plants_answer():
    numerator, denominator, _ = PlantModel.linear(A, B, 3).linearise(0, 0).transfer_function()
    padded = np.pad(numerator, (len(denominator) - len(numerator), 0))
    assert_allclose(lfilter(padded, denominator, R), LinearPlant(A, B, 3).respond(R), atol=1e-12)


@pytest.mark.parametrize(
    "make",
    [
        control.generalised_inverse,
        control.InternalModel,
        control.MinimumVariance,
        control.FeedbackLinearisation,
    ],
)
def test_a_model_with_no_stable_inverse_is_refused_for_a_controller_that_works(make):
    a, b = [1.2], (-1, 1.1)
    with pytest.raises(nl.InputError, match=r"unstable.*PolePlacement"):
        make(PlantModel.linear(a, b))
    run = control.simulate(LinearPlant(a, b), control.PolePlacement(PlantModel.linear(a, b)), np.ones(100))
    assert run.y[-1] == pytest.approx(1)


@given(st.floats(0.01, 3))
def test_the_observer_is_the_kalman_filter(drift):
    model = PlantModel.linear(A, B)
    observer = control.Observer.at_rest(model, 0, 0, drift)
    transition = np.array([[*A, 1], [1, 0, 0], [0, 0, 1]])
    state = np.zeros(3)
    covariance = np.zeros((3, 3))
    for y, u, before in np.random.default_rng(0).normal(size=(20, 3)):
        observer.update(model, [u, before], y)
        state = transition @ state + [B[0] * u + B[1] * before, 0, 0]
        covariance = transition @ (covariance + np.diag([0, 0, drift**2])) @ transition.T
        gain = covariance[0] / (covariance[0, 0] + 1)
        state = state + gain * (y - state[0])
        covariance = covariance - np.outer(gain, covariance[0])
    assert_allclose(observer.state, state, atol=1e-9)


def test_a_vanishing_gain_and_a_diverging_loop_say_when():
    with pytest.raises(nl.DivergenceError, match=r"step 0.*near zero"):
        control.simulate(LinearPlant(), control.MinimumVariance(PlantModel.linear(A, [1e-9])), R)
    with pytest.raises(nl.DivergenceError, match=r"step \d+"):
        control.simulate(LinearPlant(), control.PID(100), np.ones(500))


def test_the_integral_does_not_wind_up():
    pid = control.PID(1, 0.5, limits=(-1, 1))
    assert {pid.step(10, 0) for _ in range(100)} == {1}
    assert pid.step(-0.5, 0) < 0


def test_the_measures_of_a_known_response():
    y = np.r_[0, 0.5, 1.2, 0.9, np.ones(6)]
    run = control.Run(np.ones(10), y, y, np.arange(10.0) % 2, dt=0.5)
    assert_allclose(run.measures(), [0.9, 20, 2, 9])


@pytest.mark.parametrize(("y_unit", "u_unit"), [(1e-7, 1), (1e7, 1), (1, 1e-7), (1, 1e7)])
def test_the_constrained_plan_does_not_depend_on_the_units(y_unit, u_unit):
    a = np.random.default_rng(0).normal(size=(12, 6)).cumsum(axis=1)
    b = np.random.default_rng(1).normal(size=12)
    high = np.full(6, 0.1)
    best = lsq_linear(a, b, (-high, high), tol=1e-14).x
    found = bounded_least_squares(a * y_unit / u_unit, b * y_unit, -high * u_unit, high * u_unit)
    assert np.abs(best).max() == pytest.approx(0.1)
    assert_allclose(found / u_unit, best, atol=1e-7)
