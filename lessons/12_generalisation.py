# %% [markdown]
# # 12. Generalisation
#
# **Goals.** Choose a network's size from data that it has not seen, hold back a network that is too large,
# and find out where its knowledge is kept. This builds on lessons 10 and 11.
#
# A table could store the training samples with no error at all. What does a network offer that a table
# does not?

# %%
from copy import deepcopy
from string import ascii_uppercase

import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules

nl.course.begin()

rng = np.random.default_rng(0)

# %% [markdown]
# ## The idea
#
# It answers for inputs that it has never met: it *generalises*. Targets are a function plus noise,
# $d = f(x) + \varepsilon$. Over many training sets, the squared error on a new sample averages
#
# $$\underbrace{(\bar y - f)^2}_{\text{too stiff}} + \underbrace{\operatorname{var} y}_{\text{too pliant}} +
# \underbrace{\operatorname{var} \varepsilon}_{\text{noise}}.$$
#
# Here $\bar y$ is the mean answer over those sets. Too few weights cannot follow $f$. Too many follow
# $\varepsilon$, which is different every time. That is *overfitting*.
#
# ## By hand
#
# Let $f = 0$, and let the noise give the samples $(-1, 1)$, $(0, -1)$ and $(1, 1)$. The best constant is
# $1/3$, with a training error of $8/9$. The parabola $2x^2 - 1$ has no training error. Yet at $x = 2$, where
# the truth is 0, the constant says $1/3$ and the parabola says 7.

# %%
x = [-1, 0, 1]
d = [1, -1, 1]
constant = np.polyfit(x, d, deg=0)
parabola = np.polyfit(x, d, deg=2)
answers = [np.polyval(constant, 2), np.polyval(parabola, 2)]
assert np.allclose(answers, [1 / 3, 7])

# %% [markdown]
# ## Error against size
#
# We draw 30 noisy samples of a curve, train on them, and test on 1000 others. One draw can mislead, so we
# take the median of nine.


# %%
def draw_samples(count):
    """Return random inputs x, and targets d that are a sine of x plus noise."""
    x = rng.uniform(-1, 1, size=(count, 1))
    noise = rng.normal(0, 0.2, size=x.shape)
    d = np.sin(5 * x) + noise
    return x, d


def train_network(hidden, rule, x, d, validation=None):
    """Return a network with this many hidden neurons, trained by the rule for at most 100 epochs."""
    net = nl.Network(1, [layers.Dense(hidden, neurons.tanh), layers.Dense(1)], random_state=0)
    nl.train(net, rule, x, d, epochs=100, validation=validation)
    return net


def mean_squared_error(net, x, d):
    """Return the mean of e² over these samples."""
    e = d - net(x)
    return np.mean(e**2)


training_sets = [draw_samples(30) for _ in range(9)]
test_x, test_d = draw_samples(1000)


# %%
def median_errors(hidden):
    """Return the training error and the test error of one size, as medians over the training sets."""
    in_training = []
    in_test = []
    for x, d in training_sets:
        net = train_network(hidden, rules.LevenbergMarquardt(), x, d)
        in_training.append(mean_squared_error(net, x, d))
        in_test.append(mean_squared_error(net, test_x, test_d))
    return np.median(in_training), np.median(in_test)


noise_variance = 0.04  # the square of the noise's standard deviation, 0.2
print(f"Error against size (the noise alone gives {noise_variance})")
sizes = [1, 2, 3, 4, 6, 10, 20]
training_errors = []
test_errors = []
for size in sizes:
    training_error, test_error = median_errors(size)
    training_errors.append(training_error)
    test_errors.append(test_error)
    print(f"{size:3} hidden: {training_error:.3f} in training, {test_error:.3f} in the test")
assert training_errors[-1] < training_errors[0] / 10
assert test_errors[0] > 2 * min(test_errors) < test_errors[-1]

figure, ax = plots.panels()
ax.loglog(sizes, training_errors, "o-", label="training")
ax.loglog(sizes, test_errors, "o-", label="test")
ax.axhline(noise_variance, color="grey", linestyle=":", label="the noise")
ax.set(xlabel="hidden neurons", ylabel="mean squared error")
ax.set_xticks(sizes, labels=sizes)
ax.legend(frameon=False)
plots.show(figure, "12_size")

# %% [markdown]
# The largest network is the failure of this lesson: the best in training, and useless in the test. Choose the
# size at which the error on held-out samples turns upward. Those samples have then helped to design the
# network, so report its error on a third set.
#
# ## Holding back a large network
#
# There are other ways than removing neurons. *Early stopping* sets some samples aside, and keeps the weights
# that did best on them. *Weight decay* adds $\lambda \sum w^2$ to the mean of $e^2$, since sharp bends
# need large weights. Halved, as in lesson 10, that makes each step $\Delta w = \eta\,(\delta x - \lambda w)$.
# *Bayesian regularisation* estimates $\lambda$ from the training samples themselves.

# %%
largest = sizes[-1]


def early_stopping(x, d):
    """Return a large network that learns from 22 samples, and is stopped by its error on the others."""
    train_x, validation_x = np.split(x, [22])
    train_d, validation_d = np.split(d, [22])
    rule = rules.LevenbergMarquardt(mu=10)  # short first steps, so that there is time to stop
    return train_network(largest, rule, train_x, train_d, validation=(validation_x, validation_d))


def weight_decay(x, d):
    """Return a large network that is trained with a fixed penalty on its weights."""
    return train_network(largest, rules.LevenbergMarquardt(weight_decay=1e-3), x, d)


def bayesian_regularisation(x, d):
    """Return a large network that is trained with a penalty which the rule estimates."""
    return train_network(largest, rules.BayesianRegularisation(), x, d)


remedies = {
    "early stopping": early_stopping,
    "weight decay": weight_decay,
    "Bayesian regularisation": bayesian_regularisation,
}
print(f"\nThe test error of {largest} hidden neurons")
print(f"{'no remedy':>24}: {test_errors[-1]:.3f}")
for name, remedy in remedies.items():
    errors = []
    for x, d in training_sets:
        net = remedy(x, d)
        errors.append(mean_squared_error(net, test_x, test_d))
    error = np.median(errors)
    print(f"{name:>24}: {error:.3f}")
    assert error < test_errors[-1] / 2

# %% [markdown]
# ## Noise and damage
#
# Back to the letter reader of lesson 10. We spoil its inputs by flipping pixels, and spoil the network
# itself by cutting connections at random.

# %%
PIXELS = 35
HIDDEN = 60
LETTERS = 26

x, labels = nl.datasets.characters(copies=40, flip=0.1, random_state=0)
d = np.eye(LETTERS)[labels]  # each row has 1 for the right letter and 0 for the others
stack = [layers.Dense(HIDDEN, neurons.tanh), layers.Dense(LETTERS), layers.Softmax()]
reader = nl.Network(PIXELS, stack, random_state=0)
rule = rules.Adam(rate=0.01, loss="cross_entropy", weight_decay=1e-3)
nl.train(reader, rule, x, d, epochs=20)


def accuracy(net, flip=0.0):
    """Return the share of letters that the network reads correctly, with this share of pixels flipped."""
    copies = 20 if flip > 0 else 1  # without noise, all copies of a letter would be the same
    x, labels = nl.datasets.characters(copies=copies, flip=flip, random_state=1)
    predicted = net(x).argmax(axis=1)
    return np.mean(predicted == labels)


def damaged_reader(share):
    """Return a copy of the reader in which about this share of the weights and biases is zero."""
    net = deepcopy(reader)
    is_cut = rng.random(len(net.parameters)) < share
    net.parameters[is_cut] = 0
    return net


# %%
print("\nNoise and damage")
flipped_shares = [0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5]
with_noise = {}
for share in flipped_shares:
    with_noise[share] = accuracy(reader, flip=share)

cut_shares = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]
with_damage = {}
for share in cut_shares:
    scores = [accuracy(damaged_reader(share)) for _ in range(10)]
    with_damage[share] = np.mean(scores)

print(f"With 10% of the pixels flipped it reads {with_noise[0.1]:.0%},", end=" ")
print(f"and with 20% it reads {with_noise[0.2]:.0%}.")
print(f"With 10% of the weights cut it reads {with_damage[0.1]:.0%},", end=" ")
print(f"and with half of them cut, {with_damage[0.5]:.0%}.")
assert with_noise[0.1] > 0.8 and with_noise[0.2] > 0.5 and with_damage[0.1] > 0.95 and with_damage[0.5] > 0.4

figure, (left, right) = plots.panels(1, 2, sharey=True)
left.plot(flipped_shares, list(with_noise.values()), "o-")
left.set(xlabel="share of pixels flipped", ylabel="share read correctly")
right.plot(cut_shares, list(with_damage.values()), "o-")
right.set(xlabel="share of weights cut")
plots.show(figure, "12_damage")

# %% [markdown]
# ## Where is the letter A kept?
#
# The reader fades gradually, where a program with a tenth of its lines cut would not run. If one hidden
# neuron stood for A, silencing it would lose that letter. Let us try each in turn.

# %%
print("\nWhere the knowledge is")
scores = []
for j in range(HIDDEN):
    net = deepcopy(reader)
    net.layers[1].weights[:, j] = 0  # no output hears the hidden neuron j
    scores.append(accuracy(net))
print(f"Whichever hidden neuron is silenced, the network still reads {min(scores):.0%} of the font.")
assert min(scores) == 1

figure, ax = plots.panels(size=(9, 4.4))
plots.hinton(reader.layers[1].weights, ax=ax)
ax.set(xlabel="hidden neuron", ylabel="letter")
ax.set_yticks(range(LETTERS), labels=list(ascii_uppercase), fontsize=8)
plots.show(figure, "12_weights")

# %% [markdown]
# Each letter draws on many neurons, and each neuron serves many letters. The knowledge is in the weights,
# and it is *distributed*. That makes the network hard to break, and also hard to explain.
#
# ## Summary
#
# - Judge a network on samples that played no part in training it.
# - With size, the test error falls and then rises. Early stopping and weight decay rescue a large network.
# - Knowledge is spread over the weights, so noise and damage wear it down by degrees.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **12.1**, by hand. A linear neuron with $w = 2$ and no bias already fits its one sample. Give $w$ after
#   one step with $\eta = 0.1$ and a weight decay of 0.5.
# - **12.2**, in code. `ridge(x, d, decay)` should return the weights that minimise the *mean* of $e^2$ plus
#   `decay` times $\sum w^2$.


# %%
def ridge(x, d, decay):
    raise NotImplementedError


nl.course.check("12.1", ...)
nl.course.check("12.2", ridge)

# %% [markdown]
# To go further:
#
# 1. By hand: a network with one input, $H$ hidden neurons and one output has how many weights and biases?
#    From which $H$ on do they outnumber our 30 samples?
# 2. By hand: for $y = wx$, show that $\sum e^2 + \lambda w^2$ is least at
#    $w = \sum xd / (\sum x^2 + \lambda)$.
# 3. Repeat the study of size with 300 samples. What becomes of the largest network?
# 4. Cut the smallest weights first, and then the largest first. How do the curves differ from ours?
#
# ## Sources
#
# - Geman, Bienenstock and Doursat (1992), Neural networks and the bias/variance dilemma.
# - MacKay (1992), A practical Bayesian framework for backpropagation networks.
# - Hinton, McClelland and Rumelhart (1986), Distributed representations.
