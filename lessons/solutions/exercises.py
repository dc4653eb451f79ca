"""Solutions to the checked exercises, for lecturers. They are not installed with the package."""

import numpy as np

SOLUTIONS = {}


def fires(w, x, threshold):
    return int(w @ x >= threshold)


SOLUTIONS |= {"01.1": [1, 0, 1], "01.2": fires}


def tanh_slope(v):
    return 1 - np.tanh(v) ** 2


SOLUTIONS |= {"02.1": 0.75, "02.2": tanh_slope}


def forward(x, w, b, c):
    return c @ np.maximum(w @ x + b, 0)


SOLUTIONS |= {"03.1": 26, "03.2": forward}


def perceptron_step(w, b, x, d):
    e = d - (w @ x + b >= 0)
    return w + e * x, b + e


SOLUTIONS |= {"04.1": [2, 1, 1], "04.2": perceptron_step}


def lms_step(w, x, d, rate):
    return w + rate * (d - w @ x) * x


SOLUTIONS |= {"05.1": [0.5, -0.5], "05.2": lms_step}


def oja_step(w, x, rate):
    y = w @ x
    return w + rate * y * (x - y * w)


SOLUTIONS |= {"06.1": [0.2, 1], "06.2": oja_step}


def compete(w, x, rate):
    wins = np.arange(len(w)) == ((x - w) ** 2).sum(axis=1).argmin()
    return w + rate * wins[:, None] * (x - w)


SOLUTIONS |= {"07.1": [2, 9], "07.2": compete}


def hebbian_weights(patterns):
    n = patterns.shape[1]
    return patterns.T @ patterns / n * (1 - np.eye(n))


SOLUTIONS |= {"08.1": -1.5, "08.2": hebbian_weights}


def after_reward(p, action, rate):
    return p + rate * (np.eye(len(p))[action] - p)


SOLUTIONS |= {"09.1": 0.82, "09.2": after_reward}


def hidden_deltas(v, w, e):
    return (1 - np.tanh(v) ** 2) * (e @ w)


SOLUTIONS |= {"10.1": [1.4, 2.2], "10.2": hidden_deltas}


def damped_step(jacobian, e, mu):
    return np.linalg.solve(jacobian.T @ jacobian + mu * np.eye(jacobian.shape[1]), jacobian.T @ e)


SOLUTIONS |= {"11.1": 1, "11.2": damped_step}


def ridge(x, d, decay):
    return np.linalg.solve(x.T @ x / len(x) + decay * np.eye(x.shape[1]), x.T @ d / len(x))


SOLUTIONS |= {"12.1": 1.9, "12.2": ridge}


def chained_rates(y):
    return 100 * np.diff(y) / y[:-1]


SOLUTIONS |= {"13.1": 120, "13.2": chained_rates}


def autocorrelation(y, k):
    z = y - y.mean()
    return z[k:] @ z[:-k] / (z @ z)


SOLUTIONS |= {"14.1": 7.25, "14.2": autocorrelation}


def recursive(window, w, steps):
    path = list(window)
    for _ in range(steps):
        path.insert(0, w @ path[: len(w)])
    return path[:steps][::-1]


SOLUTIONS |= {"15.1": 5, "15.2": recursive}


def closed_loop(a, b, u):
    y = [0.0]
    for earlier in u[:-1]:
        y.append(a * y[-1] + b * earlier)
    return y


SOLUTIONS |= {"16.1": [2, 1, 0.5], "16.2": closed_loop}


def rms_error(actual, forecast):
    return np.sqrt(np.mean((actual - forecast) ** 2))


SOLUTIONS |= {"17.1": 161, "17.2": rms_error}


def weighted(forecasts, weights):
    return weights @ forecasts / weights.sum()


SOLUTIONS |= {"18.1": [0.8, 0.2], "18.2": weighted}


def half_width(gains):
    return 1.96 * gains.std(ddof=1) / np.sqrt(len(gains))


SOLUTIONS |= {"19.1": 0.5, "19.2": half_width}


def agreements(patterns, cue):
    return (patterns @ cue + len(cue)) / 2


SOLUTIONS |= {"20.1": -0.5, "20.2": agreements}


def match(x, w):
    return np.minimum(x, w).sum() / x.sum()


SOLUTIONS |= {"21.1": [0, 12], "21.2": match}


def grnn(x, centres, targets, width):
    bumps = np.exp(-((x - centres) ** 2) / (2 * width**2))
    return bumps @ targets / bumps.sum()


SOLUTIONS |= {"22.1": [1, 2], "22.2": grnn}


def majority(w, x):
    return 1 if np.mean(w @ x >= 0) > 0.5 else -1


SOLUTIONS |= {"23.1": 7, "23.2": majority}


def filtered_deltas(w, above):
    return [sum(w[k] * above[t + k] for k in range(len(w)) if t + k < len(above)) for t in range(len(above))]


SOLUTIONS |= {"24.1": [1, 2, 1, 5], "24.2": filtered_deltas}


def elman(w, u, x):
    h = [0.0]
    for now in x:
        h.append(np.tanh(w * now + u * h[-1]))
    return h[1:]


SOLUTIONS |= {"25.1": [2, 3, 1.5], "25.2": elman}


def loop_sensitivity(w, u, x):
    h, p = 0.0, [0.0]
    for now in x:
        p.append(h + u * p[-1])
        h = w * now + u * h
    return p[1:]


SOLUTIONS |= {"26.1": [2, 1, 1.5], "26.2": loop_sensitivity}


def estimate(u, y):
    return np.linalg.lstsq(np.c_[y, u][:-1], y[1:])[0]


SOLUTIONS |= {"27.1": 0.5, "27.2": estimate}


def inverse_input(r, y, before, a, b):
    return (r - a * y - b[1] * before) / b[0]


SOLUTIONS |= {"28.1": 2.4, "28.2": inverse_input}


def best_move(response, gap, penalty):
    return response @ gap / (response @ response + penalty)


SOLUTIONS |= {"29.1": 2.5, "29.2": best_move}
