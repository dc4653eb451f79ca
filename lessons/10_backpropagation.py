# %% [markdown]
# # 10. Backpropagation
#
# **Goals.** Work out the error signal of a hidden neuron, train a network to read noisy letters, and see
# why a classifier descends the cross-entropy. This builds on lessons 03 (hidden layers) and 05 (the delta
# rule).
#
# The delta rule needs each neuron's error, $e = d - y$. Nobody gives a hidden neuron a target.
# How can it learn?

# %%
from string import ascii_uppercase

import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules

nl.course.begin()

# %% [markdown]
# ## The idea
#
# A hidden neuron is to blame for the errors of the neurons that it feeds, in proportion to its weights to
# them. Let $E = \frac12 \sum e^2$, and call $\delta = -\partial E / \partial v$ a neuron's error signal.
# The chain rule gives
#
# $$\delta_k = e_k f'(v_k) \text{ at an output}, \qquad
# \delta_j = f'(v_j) \sum_k w_{kj} \delta_k \text{ in a hidden layer}.$$
#
# So signals go forward, the $\delta$s come back through the same weights, and every weight then follows the
# delta rule, $\Delta w = \eta \, \delta \, x$, where $x$ is its own input.
#
# ## One step by hand
#
# Take one tanh neuron with $w = 0.5$ and $b = -1$, then a linear one with $w = 2$ and $b = 0$.
# Let $x = 2$, $d = 1$ and $\eta = 0.1$.
#
# | neuron | its input | $v$ | $y$ | $\delta$ | $\Delta w$ | $\Delta b$ |
# |---|---|---|---|---|---|---|
# | hidden | 2 | 0 | 0 | $(1 - 0^2) \cdot 2 \cdot 1 = 2$ | 0.4 | 0.2 |
# | output | 0 | 0 | 0 | $1 - 0 = 1$ | 0 | 0.1 |

# %%
print("One step of backpropagation")
tiny = nl.Network(1, [layers.Dense(1, neurons.tanh), layers.Dense(1)])
tiny.parameters = [0.5, -1, 2, 0]  # w and b of the hidden neuron, and then of the output
x = [2]
d = [1]
rule = rules.Backprop(rate=0.1)
print(nl.trace(tiny, rule, x, d))

nl.train(tiny, rule, x, d, epochs=1)
assert np.allclose(tiny.parameters, [0.9, -0.8, 2, 0.1])

# %% [markdown]
# ## Reading letters
#
# A letter is 35 pixels. The network has an output for each of the 26 letters, and a softmax layer turns
# their net inputs into probabilities, $y_k = e^{v_k} / \sum_j e^{v_j}$. The target is 1 for the right letter
# and 0 for the others. The loss is the cross-entropy, $-\sum_k d_k \ln y_k$, for which
# $\delta_k = d_k - y_k$.
#
# One reader sees only the clean font. The other sees copies with a tenth of the pixels flipped.


# %%
PIXELS = 35
LETTERS = 26


def new_reader():
    """Return an untrained network that turns the pixels into a probability for each letter."""
    stack = [layers.Dense(30, neurons.tanh), layers.Dense(LETTERS), layers.Softmax()]
    return nl.Network(PIXELS, stack, random_state=0)


def one_hot(labels):
    """Return a row of targets for each label, with 1 for the right letter and 0 for the others."""
    identity = np.eye(LETTERS)
    return identity[labels]


def train_reader(flip):
    """Return a reader that was trained on letters with this share of their pixels flipped."""
    x, labels = nl.datasets.characters(copies=100, flip=flip, random_state=0)
    reader = new_reader()
    rule = rules.Backprop(rate=0.1, momentum=0.9, batch_size=26, loss="cross_entropy")
    nl.train(reader, rule, x, one_hot(labels), epochs=10)
    return reader


clean_reader = train_reader(flip=0.0)
noisy_reader = train_reader(flip=0.1)


# %%
def accuracy(reader, x, labels):
    """Return the share of the pictures for which the right letter gets the highest probability."""
    predicted = reader(x).argmax(axis=1)
    return np.mean(predicted == labels)


print("\nReading new letters, with some pixels flipped")
flips = [0.0, 0.05, 0.1, 0.15, 0.2, 0.3]
clean_scores = {}
noisy_scores = {}
for flip in flips:
    x, labels = nl.datasets.characters(copies=100, flip=flip, random_state=1)
    clean_scores[flip] = accuracy(clean_reader, x, labels)
    noisy_scores[flip] = accuracy(noisy_reader, x, labels)

figure, ax = plots.panels()
curves = {"trained on clean letters": clean_scores, "trained on noisy letters": noisy_scores}
for name, scores in curves.items():
    ax.plot(flips, list(scores.values()), "o-", label=name)
    print(f"The reader {name} gets {scores[0.0]:.0%} with none, and {scores[0.2]:.0%} with a fifth.")
ax.set(xlabel="share of pixels flipped", ylabel="share read correctly")
ax.legend(frameon=False)
plots.show(figure, "10_noise")

assert clean_scores[0.0] == noisy_scores[0.0] == 1
assert noisy_scores[0.2] > clean_scores[0.2] + 0.02

# %% [markdown]
# Both know the font. The one that has met noise does a little better on heavy noise.
# Here it reads a word.

# %%
word, _ = nl.datasets.characters("GRADIENT", flip=0.1, random_state=2)
probabilities = noisy_reader(word)
figure, axes = plots.panels(1, len(word), size=(8, 1.8))
for ax, pixels, y in zip(axes, word, probabilities, strict=True):
    picture = pixels.reshape(7, 5)
    ax.imshow(np.pad(picture, 1), cmap="gray_r")  # pad adds a blank border
    letter = ascii_uppercase[y.argmax()]
    ax.set_title(f"{letter}  {y.max():.0%}")
    ax.axis("off")
plots.show(figure, "10_word")

# %% [markdown]
# ## Better steps from the same gradient
#
# Backpropagation supplies the gradient; how far to step is a separate question. Momentum keeps a share of the
# last step. Rprop and Adam give each weight a step size of its own. The scaled conjugate gradient measures
# the curvature along its direction. Here each has 40 updates on all the rows, from the same start.

# %%
print("\nThe cross-entropy after at most 40 updates")
x, labels = nl.datasets.characters(copies=10, flip=0.1, random_state=0)
d = one_hot(labels)
contestants = {
    "plain": rules.Backprop(rate=1.0, batch_size=None, loss="cross_entropy"),
    "momentum": rules.Backprop(rate=1.0, momentum=0.9, batch_size=None, loss="cross_entropy"),
    "Adam": rules.Adam(rate=0.03, batch_size=None, loss="cross_entropy"),
    "Rprop": rules.Rprop(loss="cross_entropy"),
    "conjugate gradient": rules.ScaledConjugateGradient(loss="cross_entropy"),
}
histories = {}
for name, rule in contestants.items():
    histories[name] = nl.train(new_reader(), rule, x, d, epochs=40)
    print(f"{name:>20}: {histories[name].loss[-1]:.2g}")
plots.show(plots.training_curves(histories), "10_rules")

other_losses = [history.loss[-1] for name, history in histories.items() if name != "plain"]
assert histories["plain"].loss[-1] > 10 * max(other_losses)

# %% [markdown]
# ## A failure: sure and wrong
#
# Give the letter Z a huge bias, so that the network answers Z to everything. The softmax is flat out there.
# The gradient of the squared error is multiplied by that slope, and all but vanishes just when the error is
# greatest. The logarithm in the cross-entropy cancels the slope.

# %%
print("\nA network that starts sure and wrong")
scores = {}
for loss in ("squared", "cross_entropy"):
    reader = new_reader()
    reader.layers[1].bias[-1] = 30  # the last output is Z
    rule = rules.Backprop(rate=0.1, batch_size=26, loss=loss)
    nl.train(reader, rule, x, d, epochs=200)
    scores[loss] = accuracy(reader, x, labels)
    print(f"With loss={loss!r} it learns {scores[loss]:.0%} of its training letters.")
assert scores["squared"] < 0.05 and scores["cross_entropy"] > 0.95

# %% [markdown]
# ## Summary
#
# - Backpropagation is the chain rule, arranged so that one backward pass gives the gradient of every weight.
# - Training on noisy copies makes a network somewhat more tolerant of noise.
# - Momentum and adaptive steps get much further than plain descent in the same number of updates.
# - For classes, use a softmax and the cross-entropy: it keeps learning when the network is sure and wrong.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **10.1**, by hand. Two linear neurons in a chain, with no biases, have the weights 1 and then 2. Give both
#   after backpropagation on $x = 1$, $d = 4$, with $\eta = 0.1$.
# - **10.2**, in code. `hidden_deltas(v, w, e)` should return the $\delta$ of tanh neurons with the net inputs
#   `v`. They feed linear outputs with the weights `w`, a row each, and the errors `e`.


# %%
def hidden_deltas(v, w, e):
    raise NotImplementedError


nl.course.check("10.1", ...)
nl.course.check("10.2", hidden_deltas)

# %% [markdown]
# To go further:
#
# 1. By hand: make a second step in the small network, and check it with `nl.trace(..., epochs=2)`.
# 2. By hand: show that the softmax and the cross-entropy together give $\delta_k = d_k - y_k$.
# 3. Start both layers with `start="zeros"`. Which parameters ever change, and why?
# 4. Count which pairs of letters the noisy reader confuses most. By how many pixels do they differ?
#
# ## Sources
#
# - Rumelhart, Hinton and Williams (1986), Learning representations by back-propagating errors.
# - Riedmiller and Braun (1993) for Rprop; Møller (1993) for the scaled conjugate gradient; Kingma and Ba
#   (2015) for Adam.
