# %% [markdown]
# # 3. Architectures, and what they can represent
#
# **Goals.** Tell feedforward, partly connected and recurrent networks apart; see how a hidden layer solves
# XOR; count what one neuron can store; and see why one hidden layer can approximate any continuous function.
# This builds on lessons 1 and 2.
#
# One neuron draws one line. What can many do, and how should they be connected?
#
# ## Three ways to connect
#
# In a *feedforward* network each layer feeds the next, and the layers before the last are *hidden*:
#
# $$h = f(W_1 x + b_1) \qquad y = g(W_2 h + b_2)$$
#
# In a *partly connected* one, a neuron sees only some inputs, its *receptive field*. This saves weights, and
# builds in the belief that neighbouring inputs belong together. A *recurrent* network feeds signals back
# after a delay, so its output depends on the past.

# %%
from itertools import product
from math import comb

import numpy as np
from scipy.optimize import nnls

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules

nl.course.begin()


def new_network(inputs, hidden, mask=None):
    """Return a network with one hidden layer of tanh neurons and one linear output."""
    hidden_layer = layers.Dense(hidden, neurons.tanh, mask=mask)
    output_layer = layers.Dense(1, neurons.linear)
    return nl.Network(inputs, [hidden_layer, output_layer], random_state=0)


# A row is a neuron and a column is an input. Each of the three neurons sees two inputs of its own.
receptive_fields = [
    [1, 1, 0, 0, 0, 0],
    [0, 0, 1, 1, 0, 0],
    [0, 0, 0, 0, 1, 1],
]
fully_connected = new_network(inputs=6, hidden=3)
partly_connected = new_network(inputs=6, hidden=3, mask=receptive_fields)
recurrent = nl.Network(1, [layers.Feedback(1), layers.Dense(1, bias=False)])
recurrent.parameters = [1, 0.5]  # y(t) = x(t) + 0.5·y(t − 1)

full_count = np.count_nonzero(fully_connected.layers[0].weights)
partial_count = np.count_nonzero(partly_connected.layers[0].weights)
pulse_response = recurrent([1, 0, 0, 0]).ravel()
print(f"Connections\n  Receptive fields cut the hidden weights from {full_count} to {partial_count}.")
print(f"  After one pulse, the recurrent unit answers {pulse_response}.")
assert full_count == 18 and partial_count == 6 and np.allclose(pulse_response, [1, 0.5, 0.25, 0.125])

figure, axes = plots.panels(1, 3)
networks = {"feedforward": fully_connected, "receptive fields": partly_connected, "recurrent": recurrent}
for ax, title in zip(axes, networks, strict=True):
    plots.network_diagram(networks[title], ax)
    ax.set_title(title)
plots.show(figure, "03_architectures")

# %% [markdown]
# ## XOR by hand
#
# XOR is "OR, but not AND". Let two hidden step neurons compute $h_1$ = OR and $h_2$ = AND, and let the output
# fire when $h_1 - h_2 \ge \frac12$.
#
# | $x$ | 00 | 01 | 10 | 11 |
# |---|---|---|---|---|
# | $h$ | 00 | 10 | 10 | 11 |
# | $y$ | 0 | 1 | 1 | 0 |
#
# The hidden layer moves the two true cases onto one point. There, a line separates the classes.

# %%
x, d = nl.datasets.logic_gate("xor")
xor = nl.Network(2, [layers.Dense(2, neurons.step), layers.Dense(1, neurons.step)])
xor.layers[0].weights = [[1, 1], [1, 1]]
xor.layers[0].bias = [-0.5, -1.5]  # the first neuron computes OR, and the second AND
xor.layers[1].weights = [1, -1]
xor.layers[1].bias = -0.5
hidden_part = xor.before(1)  # the network without its output layer
h = hidden_part(x)
y = xor(x).ravel()
print(f"\nXOR\n  The hidden layer gives {h.astype(int).tolist()}, and the output {y}.")
assert (y == d).all()


def output_neuron(h):
    """Return the output neuron's answer to each row of hidden outputs."""
    v = h @ [1, -1] - 0.5
    return neurons.step(v)


figure, axes = plots.panels(1, 2)
plots.decision_boundary(xor, x, d, axes[0])
plots.decision_boundary(output_neuron, h, d, axes[1])
axes[0].set(title="two lines among the inputs")
axes[1].set(title="one line in the hidden layer", xlabel="$h_1$", ylabel="$h_2$")
plots.show(figure, "03_xor")

# %% [markdown]
# ## From lines to curves
#
# Smooth hidden neurons blend their lines into curves. Two classes may be separable by one line, by several,
# or only by a closed curve. (Lessons 10 and 11 explain the training.)

# %%
print("\nFrom lines to curves")
figure, axes = plots.panels(1, 3)
problems = {"clouds": nl.datasets.clouds, "moons": nl.datasets.moons, "rings": nl.datasets.rings}
hidden_sizes = {"clouds": 1, "moons": 4, "rings": 6}
for ax, name in zip(axes, problems, strict=True):
    make_samples = problems[name]
    x, d = make_samples(200, random_state=0)
    test_x, test_d = make_samples(500, random_state=1)
    hidden = hidden_sizes[name]
    net = new_network(inputs=2, hidden=hidden)
    nl.train(net, rules.LevenbergMarquardt(weight_decay=1e-4), x, d, epochs=100)
    predicted = net(test_x).ravel() > 0.5
    accuracy = np.mean(predicted == test_d)
    print(f"  {name}, {hidden} hidden: {accuracy:.1%} of new samples are right.")
    assert accuracy > 0.95
    plots.decision_boundary(net, x, d, ax)
    ax.set_title(f"{name}, {hidden} hidden")
plots.show(figure, "03_separability")

# %% [markdown]
# ## Capacity
#
# Give $P$ points random classes. How likely is it that a neuron with $N$ weights, the bias included, can
# separate them? For points in general position, Cover counted the labellings that it can:
#
# $$C(P, N) = 2 \sum_{k=0}^{N-1} \binom{P-1}{k} \quad\text{out of } 2^P$$
#
# For four points in the plane that is $2(1 + 3 + 3) = 14$ of 16; on a square, XOR and its opposite are the
# two that fail. To check the formula we need no training. With $d = \pm 1$, a separating plane exists unless
# some weighted average of the vectors $d\,x$ is zero, and non-negative least squares can look for one.


# %%
def separable(x, d):
    """Tell whether a plane separates the rows of x that have d = 1 from those that have d = −1."""
    ones = np.ones(len(x))
    inputs = np.column_stack([x, ones])  # the bias is a weight whose input is 1
    signed = inputs.T * d  # each column is one vector d·x
    # We look for shares a ≥ 0 of the vectors, such that signed @ a is zero and the shares add up to 1.
    left_side = np.vstack([signed, ones])
    right_side = np.append(np.zeros(len(signed)), 1)
    _, residual = nnls(left_side, right_side)
    return residual > 1e-9  # a residual above rounding error means that there are no such shares


def cover(points, weights):
    """Return the share of all the labellings of P points that a neuron with N weights can separate."""
    labellings = 0
    for k in range(weights):
        labellings += 2 * comb(points - 1, k)
    return labellings / 2**points


square, _ = nl.datasets.logic_gate("xor")
gates = 0
for d in product([-1, 1], repeat=4):  # every way to label the four corners
    if separable(square, d):
        gates += 1
print(f"\nCapacity\n  One neuron can compute {gates} of the 16 gates with two inputs.")
assert gates == 14 == 16 * cover(4, 3)

# %%
rng = np.random.default_rng(0)


def measure_separable(points, weights):
    """Return the share of 200 random problems that a neuron with N weights can separate."""
    outcomes = []
    for _ in range(200):
        x = rng.normal(size=(points, weights - 1))  # one of the weights is the bias
        d = rng.choice([-1, 1], size=points)
        outcomes.append(separable(x, d))
    return np.mean(outcomes)


weights = 10
point_counts = range(5, 41, 5)
measured = {points: measure_separable(points, weights) for points in point_counts}
print(f"  With {weights} weights it separates {measured[10]:.0%} of sets of 10 points,", end=" ")
print(f"{measured[20]:.0%} of 20 and {measured[40]:.0%} of 40.")
measured_shares = list(measured.values())
expected_shares = [cover(points, weights) for points in point_counts]
assert np.allclose(measured_shares, expected_shares, atol=0.12) and cover(20, 10) == 0.5

figure, ax = plots.panels()
for n in (3, 10, 100):
    counts = range(1, 4 * n + 1)
    shares = [cover(points, n) for points in counts]
    ax.plot(np.array(counts) / n, shares, label=f"Cover, N = {n}")
ax.plot(np.array(point_counts) / weights, measured_shares, "ko", label=f"measured, N = {weights}")
ax.set(xlabel="points for each weight, P / N", ylabel="share that is separable")
ax.legend()
plots.show(figure, "03_capacity")

# %% [markdown]
# The chance is one half at $P = 2N$, and the fall sharpens as $N$ grows: a neuron stores about two random
# patterns for each weight.
#
# ## Universal approximation
#
# One hidden layer of sigmoid neurons, if it is large enough, comes as near as we like to any continuous
# function on a closed, bounded region. With one input we can build it by hand, as a staircase: each steep
# neuron adds one step, whose height is the rise of the function there.


# %%
def wave(x):
    """Return the function that we approximate, a sine with the period 1."""
    return np.sin(2 * np.pi * x)


def staircase(steps):
    """Return a network that follows the wave from 0 to 1, with one hidden neuron for each step."""
    edges = np.linspace(0, 1, steps + 1)
    middles = (edges[1:] + edges[:-1]) / 2
    rises = np.diff(wave(edges))
    steepness = 10 * steps  # narrower steps need steeper neurons
    net = new_network(inputs=1, hidden=steps)
    # Each hidden neuron jumps at the middle of its step.
    net.layers[0].weights = steepness
    net.layers[0].bias = -steepness * middles
    # Since tanh runs from −1 to 1, a step needs half of its rise as a weight, and the other half in the bias.
    net.layers[1].weights = rises / 2
    net.layers[1].bias = wave(0) + rises.sum() / 2
    return net


def largest_error(net, x):
    """Return the largest distance between the network and the wave at the inputs x."""
    errors = wave(x) - net(x).ravel()
    return np.abs(errors).max()


print("\nUniversal approximation")
x = np.linspace(0, 1, 1000)
figure, (inside, outside) = plots.panels(1, 2, size=(9, 3.4))
for steps in (5, 20, 80):
    net = staircase(steps)
    error = largest_error(net, x)
    print(f"  With {steps} neurons the largest error is {error:.3f}.")
    assert error < np.pi / steps
    inside.plot(x, net(x), label=f"{steps} neurons")
inside.set(xlabel="x", ylabel="y", title="more neurons, less error")
inside.legend()

# %% [markdown]
# ## A deliberate failure
#
# The theorem says that good weights exist. It does not say that training finds them, and it promises nothing
# outside the region. Train on one period of the wave, and ask for the next.

# %%
net = new_network(inputs=1, hidden=6)
train_x = x[::20]  # every twentieth point
nl.train(net, rules.LevenbergMarquardt(), train_x, wave(train_x), epochs=100)
error_inside = largest_error(net, x)
error_outside = largest_error(net, x + 1)
print("\nA failure")
print(f"  The largest error is {error_inside:.0e} on the first period,", end=" ")
print(f"and {error_outside:.1f} on the second.")
assert error_inside < 0.05 and error_outside > 0.9

two_periods = 2 * x
outside.axvspan(0, 1, color="0.92", label="trained here")
outside.plot(two_periods, wave(two_periods), "k:", label="target")
outside.plot(two_periods, net(two_periods), label="network")
outside.set(xlabel="x", title="no promise outside")
outside.legend()
plots.show(figure, "03_approximation")

# %% [markdown]
# ## Summary
#
# - Receptive fields build in knowledge and save weights. Feedback gives a network memory.
# - A hidden layer recodes the inputs so that a line can separate them.
# - One neuron stores about two random patterns for each weight.
# - One hidden layer can approximate any continuous function, but only within a bounded region.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **03.1**, by hand. How many weights and biases, in all, has a network with 3 inputs, 4 hidden neurons
#   and 2 outputs?
# - **03.2**, in code. `forward(x, w, b, c)` should return the output of relu neurons with the weights `w`, a
#   row each, and the biases `b`, followed by one linear neuron with the weights `c`.


# %%
def forward(x, w, b, c):
    raise NotImplementedError


nl.course.check("03.1", ...)
nl.course.check("03.2", forward)

# %% [markdown]
# To go further:
#
# 1. By hand: design step neurons that fire only inside the triangle (0, 0), (1, 0), (0, 1).
# 2. By hand: solve XOR with one hidden neuron, if the output also sees the inputs (`bypass=True`).
# 3. In code: find the fewest hidden neurons that separate the rings. Why do two not enclose the inner one?
# 4. In code: use `separable` to count the gates with three inputs. Why are there fewer than $C(8, 4)$?
#
# ## Sources
#
# - Cover (1965), Geometrical and statistical properties of systems of linear inequalities.
# - Cybenko (1989), Approximation by superpositions of a sigmoidal function.
# - Hornik, Stinchcombe and White (1989), Multilayer feedforward networks are universal approximators.
