"""Each topic is solved again by another method, from the numbers that its question prints."""

import ast
import re

import numpy as np
import pytest
from scipy import linalg, signal, special, stats
from scipy.spatial import distance
from sklearn import metrics, preprocessing
from statsmodels.tsa.stattools import acf

from neurolab_ro import control
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.problems import DEFAULT_TOPICS, TOPICS

SOLVERS = {}


def solver(function):
    SOLVERS[function.__name__.replace("_", "-")] = function
    return function


def read_numbers(question):
    r"""Return each "$name = numbers$" of the question. The name \beta_1 becomes beta1."""
    pairs = [re.fullmatch(r"([^=]+) = ([-\d., ()]+)", formula) for formula in question.split("$")[1::2]]
    return {re.sub(r"[\W_]", "", pair[1]): np.array(ast.literal_eval(pair[2])) for pair in pairs if pair}


def gradient(function, *point):
    """Differentiate by a complex step, which is exact to rounding."""
    return np.array([function(*(point + step)).imag / 1e-20 for step in 1e-20j * np.eye(len(point))])


def descend(loss, eta, *point):
    return point - eta * gradient(loss, *point)


def logistic(v):
    return 1 / (1 + np.exp(-v))


def shares(scores):
    return np.exp(scores) / np.exp(scores).sum()


@solver
def cosine(x, w1, w2):
    return 1 - distance.cdist([x], [w1, w2], "cosine")[0]


@solver
def chain_rule(a, b, c, w):
    def loss(w1, w2):
        return b * (w1 * w2) ** 2 + c * (w1 + a * w2) ** 2

    return loss(*w), *gradient(loss, *w)


@solver
def bayes(p, a, b):
    joint = np.array([p * np.array([a, 1 - a]), (1 - p) * np.array([b, 1 - b])])
    results = joint.sum(axis=0)
    return 100 * results[0], *(joint / results).diagonal()


@solver
def threshold_neuron(w, b, x, d, eta, y):
    v = w @ x + b
    e = d - (v >= 0)
    return v, b + eta * e, v + eta * e * (x @ x + 1)


@solver
def membrane(tau, v, U, theta, h):
    potentials = v + (U - v) * (1 - h / tau) ** np.array([1, 2])
    return *potentials, stats.expon(scale=tau).ppf(theta / v)


@solver
def delta_rule(w, b, x, d, eta):
    new = descend(lambda w1, w2, b: (d - np.tanh(x @ [w1, w2] + b)) ** 2 / 2, eta, *w, b)
    return np.tanh(w @ x + b), *new


@solver
def forward_pass(w1, w2, b, c, c0, x):
    h = special.expit([w1, w2] @ x + b)
    return *h, c @ h + c0


@solver
def momentum(c, m, w, alpha, eta):
    gaps = [w - m, w - m]
    for _ in range(3):
        gaps.append((1 + alpha - eta * c) * gaps[-1] - alpha * gaps[-2])
    return gaps[2:] + m


@solver
def softmax(w, b, x, k, eta):
    new = descend(lambda *w: -np.log(shares(np.array(w) * x + b)[k - 1]), eta, *w)
    return -special.log_softmax(w * x + b)[k - 1], *new


@solver
def backprop_tanh(w, c, x, d, eta):
    return descend(lambda w1, w2, c: (d - c * np.tanh(x @ [w1, w2])) ** 2 / 2, eta, *w, c)


@solver
def adam(w, g, beta1, beta2, eta):
    m = np.average(g, weights=[beta1, 1])
    q = np.average(g**2, weights=[beta2, 1])
    return m, q, w - eta * np.sign(g[0]) - eta * m / np.sqrt(q)


@solver
def levenberg_marquardt(w, b, x, d, mu):
    rows = np.vstack([np.vander(x, 2), np.sqrt(mu) * np.eye(2)])
    return [w, b] + linalg.lstsq(rows, [*(d - w * x - b), 0, 0])[0]


@solver
def bias_variance(F, sigma, y):
    error = np.mean((F - y) ** 2)
    return error - y.var(), y.var(), error + sigma**2


@solver
def confusion_matrix(C1, C2, C3, k):
    true, predicted = np.indices((3, 3)).reshape(2, -1).repeat(np.ravel([C1, C2, C3]), axis=1)
    precision, recall, *_ = metrics.precision_recall_fscore_support(true, predicted)
    return 100 * np.array([metrics.accuracy_score(true, predicted), precision[k - 1], recall[k - 1]])


@solver
def dropout(h, p, w, b, j):
    return (w @ h - w[j - 1] * h[j - 1]) / (1 - p) + b, w @ h + b


@solver
def adjoints(a, b, c):
    def loss(a, b, c):
        return (a * b + c) ** 2 * np.tanh(a)

    return loss(a, b, c), *gradient(loss, a, b, c)


@solver
def swish(w, b, beta, x):
    def output(b, w):
        return (w * x + b) * logistic(beta * (w * x + b))

    return output(b, w), *gradient(output, b, w)


@solver
def normalised_lms(w, x, d, eta):
    e = d - w @ x
    return *(w + eta * linalg.pinv([x]) @ [e]), (1 - eta) * e


@solver
def kohonen(w, x, eta, sigma):
    bell = stats.norm(np.abs(x - w).argmin(), sigma).pdf([0, 1, 2])
    return w + eta * bell / bell.max() * (x - w)


@solver
def hopfield(w12, w13, w23, b, y):
    weights = distance.squareform([w12, w13, w23])
    first = energy = -y @ weights @ y / 2 - b @ y
    for j in range(3):
        v = weights[j] @ y + b[j]
        energy += min(0, 2 * y[j] * v)
        y[j] = np.sign(v)
    return first, v, energy


@solver
def boltzmann(b, w, y, T1, T2):
    v = w @ y + b
    return v, special.softmax([v, -v] / T1)[0], special.softmax([v, -v] / T2)[0]


@solver
def temporal_difference(VA, VB, r, gamma, eta):
    new_a = (1 - eta) * VA + eta * (r[0] + gamma * VB)
    new_b = (1 - eta) * VB + eta * (r[1] + gamma * new_a)
    return (new_a - VA) / eta, (new_b - VB) / eta, new_a, new_b


@solver
def associator(n, x1, d1, x2, d2, x):
    return (np.outer(d1, x1) + np.outer(d2, x2)) / n @ x


@solver
def lvq(w1, w2, eta, x1, x2, k):
    w = np.array([w1, w2], dtype=float)
    for x in x1, x2:
        winner = distance.cdist([x], w).argmin()
        sign = 1 if winner == k - 1 else -1
        w[winner] = x - (1 - sign * eta) * (x - w[winner])
    return w.ravel()


@solver
def radial_basis(sigma, c1, c2, w, b, x):
    phi = metrics.pairwise.rbf_kernel([x], [c1, c2], gamma=float(0.5 / sigma**2))[0]
    return *phi, w @ phi + b


@solver
def mixture(w, u, x, d, eta):
    def output(w1, u1):
        return shares(x * np.array([u1, u[1]])) @ [w1, w[1]] * x

    return output(w[0], u[0]), *descend(lambda *p: (d - output(*p)) ** 2 / 2, eta, w[0], u[0])


@solver
def smoothing(y, eta):
    forecasts = y[0] + signal.lfilter([eta], [1, eta - 1], y - y[0])
    pair = y[1:], forecasts[:-1]
    return forecasts[-1], metrics.mean_absolute_error(*pair), metrics.root_mean_squared_error(*pair)


@solver
def autocorrelation(y):
    return len(y) * y.var(), *acf(y, nlags=2)[1:]


@solver
def autoregression(b, w, y1, y2):
    denominator = [1, *-w]
    return signal.lfilter([1], denominator, [b] * 3, zi=signal.lfiltic([1], denominator, [y2, y1]))[0]


@solver
def narx(k, a, b, c, u, y):
    open_loop = k * np.tanh(a * u + b * y + c)
    return *open_loop, k * np.tanh(a * u[1] + b * open_loop[0] + c)


@solver
def scaling(y, x, z):
    scaler = preprocessing.MinMaxScaler((-1, 1)).fit(y[:, None])
    return scaler.transform([[x]]).item(), scaler.inverse_transform([[z]]).item()


@solver
def combining(m, f):
    return *(stats.hmean(m) / m / 3), np.average(f, weights=1 / m)


@solver
def trading(p, r):
    money = p * (1 + r / 100)
    drifted = 100 * money / money.sum()
    return money.sum() - 100, drifted[0], distance.cityblock(p, drifted)


@solver
def quantile_loss(a, b, y, d):
    tau = float(a / (a + b))
    return tau, metrics.mean_pinball_loss(d, [y] * len(d), alpha=tau)


@solver
def fir(w0, w1, x, d):
    g = gradient(lambda *w: np.sum((d - signal.lfilter(w, 1, x)) ** 2) / 2, w0, w1)
    return signal.lfilter([w0, w1], 1, x)[2], *g


def states(w, u, x, start=0):
    first = np.tanh(w * x[0] + u * start)
    return np.array([first, np.tanh(w * x[1] + u * first)])


@solver
def bptt(W, U, V, x, d):
    return states(W, U, x)[1], *gradient(lambda w, u: np.sum((d - V * states(w, u, x)) ** 2) / 2, W, U)


@solver
def rtrl(w, u, h0, x):
    return states(w, u, x, h0)[1], *gradient(lambda w, u: states(w, u, x, h0)[1], w, u)


@solver
def lstm(c, h, x, W, U):
    v = W * x + U * h
    i, f, _, o = special.expit(v)
    cell = f * c + i * np.tanh(v[2])
    return cell, o * np.tanh(cell)


@solver
def convolution(x0, x1, x2, w0, w1, b):
    return signal.correlate2d([x0, x1, x2], [w0, w1], "valid").ravel() + b


@solver
def filter_gradient(x, w, d):
    def loss(w0, w1, x1):
        return np.sum((d - np.convolve([x[0], x1, *x[2:]], [w1, w0], "valid")) ** 2) / 2

    return gradient(loss, *w, x[1])


@solver
def attention(q, k1, k2, k3, v):
    a = special.softmax([k1, k2, k3] @ q / np.sqrt(2))
    return a[0], a[1], a @ v


@solver
def layer_norm(x, gamma, beta):
    return x.std(), *(gamma * stats.zscore(x) + beta)[[0, -1]]


@solver
def closed_loop(a, b, kp, r, ell):
    y, u = linalg.solve([[1 - a, -b], [kp, 1]], [0, kp * r + ell])
    return gradient(lambda y: a * y + b * (kp * (r - y) + ell), y)[0], y, u


@solver
def pid(a, b, kp, ki, kd, r):
    controller = control.PID(float(kp), float(ki), float(kd), smoothing=0)
    run = control.simulate(control.LinearPlant([float(a)], [float(b)]), controller, [r] * 3)
    return *run.u.ravel()[:2], run.y.ravel()[2]


@solver
def identification(u, y):
    return linalg.lstsq(np.column_stack([y[:-1], u]), y[1:])[0]


@solver
def inverse_control(a, b, w, yt, yast, eta):
    def output(w1, w2):
        return a * yt + b * (w1 * yast + w2 * yt)

    return output(*w), *descend(lambda *w: (yast - output(*w)) ** 2 / 2, eta, *w)


@solver
def feedforward(a, b, yastt, yastt1, yt, kp):
    next_error = (a - b * kp) * (yastt - yt)
    return (yastt1 - a * yastt) / b, (yastt1 - next_error - a * yt) / b, next_error


@solver
def pole_placement(a, b, p1, p2):
    wanted = np.poly([p1, p2])
    return *((wanted - np.poly([a, 1]))[1:] / b), wanted.sum() / b


def best_plan(a, b, yt, ut1, r, rho, move_count):
    """Return the best moves and their cost. The residuals come from simulating the plant."""

    def residuals(moves):
        u = ut1 + np.cumsum([*moves, 0])[:2]
        y = signal.lfilter([b], [1, -a], u, zi=[a * yt])[0]
        return np.concatenate([r - y, np.sqrt(rho) * moves])

    free = residuals(np.zeros(move_count))
    effects = np.column_stack([free - residuals(move) for move in np.eye(move_count)])
    moves = linalg.lstsq(effects, free)[0]
    return moves, np.sum(residuals(moves) ** 2)


@solver
def predictive_move(**numbers):
    moves, cost = best_plan(**numbers, move_count=1)
    return moves[0], cost


@solver
def predictive_plan(**numbers):
    moves, _ = best_plan(**numbers, move_count=2)
    return *moves, numbers["ut1"] + moves[0]


@pytest.mark.parametrize("name", [name for name in TOPICS if name not in DEFAULT_TOPICS])
def test_the_answers_follow_from_the_printed_question(name):
    draw = EasyNumbers(np.random.default_rng(0))
    for _ in range(10):
        problem = TOPICS[name](draw)
        expected = SOLVERS[name](**read_numbers(problem.question))
        assert list(problem.answers.values()) == pytest.approx(list(expected), abs=1e-8), problem.question
