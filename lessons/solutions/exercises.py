"""Solutions to the checked exercises, for lecturers. They are not installed with the package.

The functions solve the exercises in code. `SOLUTIONS`, at the end, holds every answer by its exercise's name.
"""

import numpy as np

NORMAL_QUANTILE = 1.96
"""A normal variable lies within this many standard deviations of its mean 95% of the time."""


def fires(w, x, threshold):
    """Return 1 if the weighted sum reaches the threshold, and 0 if not."""
    return 1 if w @ x >= threshold else 0


def tanh_slope(v):
    """Return the derivative of tanh, which is 1 − y²."""
    y = np.tanh(v)
    return 1 - y**2


def forward(x, w, b, c):
    """Return the output of a layer of relu neurons that feeds one linear neuron."""
    v = w @ x + b
    hidden_outputs = np.maximum(v, 0)
    return c @ hidden_outputs


def perceptron_step(w, b, x, d):
    """Return the weights and the bias after one step of the perceptron rule."""
    y = 1 if w @ x + b >= 0 else 0
    e = d - y
    return w + e * x, b + e


def lms_step(w, x, d, rate):
    """Return the weights after one step of LMS."""
    e = d - w @ x
    return w + rate * e * x


def oja_step(w, x, rate):
    """Return the weights after one step of Oja's rule."""
    y = w @ x
    return w + rate * y * (x - y * w)


def compete(w, x, rate):
    """Return the prototypes after the one nearest to x has moved toward it."""
    squared_distances = np.sum((x - w) ** 2, axis=1)
    winner = squared_distances.argmin()
    prototypes = w.copy()
    prototypes[winner] += rate * (x - w[winner])
    return prototypes


def hebbian_weights(patterns):
    """Return the Hopfield weights that store the patterns in the rows."""
    unit_count = patterns.shape[1]
    weights = patterns.T @ patterns / unit_count
    np.fill_diagonal(weights, 0)
    return weights


def after_reward(p, action, rate):
    """Return the probabilities after they have moved toward certainty of the rewarded action."""
    certainty = np.zeros(len(p))
    certainty[action] = 1
    return p + rate * (certainty - p)


def hidden_deltas(v, w, e):
    """Return the δ of tanh neurons: each one's slope times the errors that come back through its weights."""
    return tanh_slope(v) * (e @ w)


def damped_step(jacobian, e, mu):
    """Return the Δw that solves (JᵀJ + μI)·Δw = Jᵀe."""
    identity = np.eye(jacobian.shape[1])
    return np.linalg.solve(jacobian.T @ jacobian + mu * identity, jacobian.T @ e)


def ridge(x, d, decay):
    """Return the w that solves (XᵀX/N + λI)·w = Xᵀd/N, for N rows and the decay λ."""
    row_count, input_count = x.shape
    input_correlation = x.T @ x / row_count
    cross_correlation = x.T @ d / row_count
    return np.linalg.solve(input_correlation + decay * np.eye(input_count), cross_correlation)


def chained_rates(y):
    """Return each change in per cent of the level before it."""
    return 100 * np.diff(y) / y[:-1]


def autocorrelation(y, k):
    """Return the autocorrelation of y at the lag k."""
    deviations = y - y.mean()
    return (deviations[k:] @ deviations[:-k]) / (deviations @ deviations)


def recursive(window, w, steps):
    """Return the forecasts of a linear neuron. Each becomes the first, and newest, value of the window."""
    forecasts = []
    for _ in range(steps):
        forecast = w @ window
        forecasts.append(forecast)
        window = np.concatenate([[forecast], window[:-1]])
    return forecasts


def closed_loop(a, b, u):
    """Return y(t) = a·y(t − 1) + b·u(t − 1) for each row of u, beginning with 0."""
    y = np.zeros(len(u))
    for t in range(1, len(u)):
        y[t] = a * y[t - 1] + b * u[t - 1]
    return y


def rms_error(actual, forecast):
    """Return the root of the mean squared error."""
    errors = actual - forecast
    return np.sqrt(np.mean(errors**2))


def weighted(forecasts, weights):
    """Return the weighted mean of the forecasts in the rows."""
    return weights @ forecasts / weights.sum()


def half_width(gains):
    """Return half the width of the 95% interval for the mean gain."""
    standard_error = gains.std(ddof=1) / np.sqrt(len(gains))
    return NORMAL_QUANTILE * standard_error


def agreements(patterns, cue):
    """Return each pattern's agreements A with the cue. With D disagreements, A − D is the dot product."""
    return (patterns @ cue + len(cue)) / 2


def match(x, w):
    """Return the share of the input x that the template w covers."""
    overlap = np.minimum(x, w)
    return overlap.sum() / x.sum()


def grnn(x, centres, targets, width):
    """Return the mean of the targets, each weighted by a Gaussian bump around its centre."""
    distances = x - centres
    bumps = np.exp(-(distances**2) / (2 * width**2))
    return bumps @ targets / bumps.sum()


def majority(w, x):
    """Return the ±1 that most of the signum neurons vote for."""
    votes = np.where(w @ x >= 0, 1, -1)
    return 1 if votes.sum() > 0 else -1


def filtered_deltas(w, above):
    """Return Σₖ wₖ·δ(t + k) for each step t. The deltas after the last step count as zero."""
    deltas = np.zeros(len(above))
    for t in range(len(above)):
        for k in range(len(w)):
            if t + k < len(above):
                deltas[t] += w[k] * above[t + k]
    return deltas


def elman(w, u, x):
    """Return h(t) = tanh(w·x(t) + u·h(t − 1)) for each input, starting from h = 0."""
    h = 0.0
    outputs = []
    for t in range(len(x)):
        h = np.tanh(w * x[t] + u * h)
        outputs.append(h)
    return outputs


def loop_sensitivity(w, u, x):
    """Return p(t) = ∂h(t)/∂u for each input. It follows p(t) = h(t − 1) + u·p(t − 1)."""
    h = 0.0
    p = 0.0
    sensitivities = []
    for t in range(len(x)):
        p = h + u * p  # h still holds h(t − 1) here.
        h = w * x[t] + u * h
        sensitivities.append(p)
    return sensitivities


def estimate(u, y):
    """Return the a and b of y(t + 1) = a·y(t) + b·u(t), by least squares."""
    regressors = np.column_stack([y[:-1], u[:-1]])
    coefficients, *_ = np.linalg.lstsq(regressors, y[1:])
    return coefficients


def inverse_input(r, y, before, a, b):
    """Return the u(t) for which a·y(t) + b₀·u(t) + b₁·u(t − 1) equals r."""
    free_response = a * y + b[1] * before
    return (r - free_response) / b[0]


def best_move(response, gap, penalty):
    """Return the Δu at which the derivative of Σ(gap − response·Δu)² + penalty·Δu² is zero."""
    return (response @ gap) / (response @ response + penalty)


SOLUTIONS = {
    "01.1": [1, 0, 1],
    "01.2": fires,
    "02.1": 0.75,
    "02.2": tanh_slope,
    "03.1": 26,
    "03.2": forward,
    "04.1": [2, 1, 1],
    "04.2": perceptron_step,
    "05.1": [0.5, -0.5],
    "05.2": lms_step,
    "06.1": [0.2, 1],
    "06.2": oja_step,
    "07.1": [2, 9],
    "07.2": compete,
    "08.1": -1.5,
    "08.2": hebbian_weights,
    "09.1": 0.82,
    "09.2": after_reward,
    "10.1": [1.4, 2.2],
    "10.2": hidden_deltas,
    "11.1": 1,
    "11.2": damped_step,
    "12.1": 1.9,
    "12.2": ridge,
    "13.1": 120,
    "13.2": chained_rates,
    "14.1": 7.25,
    "14.2": autocorrelation,
    "15.1": 5,
    "15.2": recursive,
    "16.1": [2, 1, 0.5],
    "16.2": closed_loop,
    "17.1": 161,
    "17.2": rms_error,
    "18.1": [0.8, 0.2],
    "18.2": weighted,
    "19.1": 0.5,
    "19.2": half_width,
    "20.1": -0.5,
    "20.2": agreements,
    "21.1": [0, 12],
    "21.2": match,
    "22.1": [1, 2],
    "22.2": grnn,
    "23.1": 7,
    "23.2": majority,
    "24.1": [1, 2, 1, 5],
    "24.2": filtered_deltas,
    "25.1": [2, 3, 1.5],
    "25.2": elman,
    "26.1": [2, 1, 1.5],
    "26.2": loop_sensitivity,
    "27.1": 0.5,
    "27.2": estimate,
    "28.1": 2.4,
    "28.2": inverse_input,
    "29.1": 2.5,
    "29.2": best_move,
}
