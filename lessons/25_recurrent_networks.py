# %% [markdown]
# # 25. Jordan, Elman and backpropagation through time
#
# **Goals.** Give a network a state; unfold it to find the gradient; classify and clean sequences; watch a
# gradient vanish. This builds on lessons 10 and 24.
#
# A delay line forgets everything beyond its last tap. Can a network keep something for as long as it likes?
#
# ## A state
#
# *Jordan's* network keeps a fading trace of its own outputs. *Elman's* feeds its hidden layer back:
#
# $$h(t) = f\big(W x(t) + U h(t-1) + b\big)$$
#
# With linear neurons this is a state-space model. To train it, unfold it into one layer for each step, all
# with the same weights, and backpropagate. An error $k$ steps later reaches $h(t)$ through $k$ factors of
# $U^T$ and $f'$.
#
# ## By hand
#
# Let $h(t) = w\,x(t) + u\,h(t-1)$, with $w = 1$ and $u = 0.5$. For $x = (1, 0, 0)$, $h = (1, 0.5, 0.25)$. The
# last value is $w u^2$, so its derivatives are $u^2 = 0.25$ for $w$, and $2wu = 1$ for $u$.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules

nl.course.begin()

net = nl.Network(1, [layers.Recurrent(1, neurons.linear)])
net.parameters = [1, 0.5, 0]  # w, u and the bias
jacobian = net.jacobian([1, 0, 0])  # its axes are the step, the output and the parameter
derivatives = jacobian[-1, 0, :2]  # at the last step, for w and u
print("The last output's derivatives are", derivatives)
assert derivatives.tolist() == [0.25, 1]

# %% [markdown]
# ## Two jobs
#
# Mapping one series to another: a noisy square wave to the clean one. A state can average over a level, and
# still jump at an edge.

# %%
rng = np.random.default_rng(0)
levels = rng.choice([-1.0, 1.0], size=60)
clean = levels.repeat(25)  # each level is held for 25 rows
noisy = clean + rng.normal(0, 0.6, size=len(clean))
training_rows = 1000
shown = np.arange(training_rows, training_rows + 250)

figure, ax = plots.panels()
ax.plot(shown, noisy[shown], ".", color="grey", markersize=3, label="noisy")
print("\nThe noise is 0.60. On new rows")
for kind in ("statespace", "jordan", "elman"):
    model = models.SequenceMapper(kind, hidden=3)
    model.fit(noisy[:training_rows], clean[:training_rows])
    cleaned = model.predict(noisy)
    error = nl.series.rmse(clean[training_rows:], cleaned[training_rows:])
    ax.plot(shown, cleaned[shown], linewidth=1, label=kind)
    print(f"  {kind} leaves {error:.2f}")
    assert error < 0.5
ax.set(xlabel="t", ylabel="y")
ax.legend(ncols=4, loc="lower left", bbox_to_anchor=(0, 1))
plots.show(figure, "25_denoising")

# %% [markdown]
# And classifying whole sequences, of any length: does the pitch rise or fall?

# %%
labels = np.tile(["rises", "falls"], 80)
lengths = [rng.integers(20, 40) for _ in labels]
tones = []
for label, length in zip(labels, lengths, strict=True):
    pitch = np.linspace(0.3, 1.2, length)  # in radians a step
    if label == "falls":
        pitch = np.flip(pitch)
    first_phase = rng.uniform(0, 7)
    phase = first_phase + pitch.cumsum()
    tones.append(np.sin(phase))

training_tones = 100
classifier = models.SequenceClassifier("elman")
classifier.fit(tones[:training_tones], labels[:training_tones])
score = classifier.score(tones[training_tones:], labels[training_tones:])
print(f"\nOf new tones, {score:.0%} are classed rightly.")
assert score > 0.9

# %% [markdown]
# ## The vanishing gradient
#
# Those factors of $U^T$ and $f'$ multiply. Below 1 the gradient vanishes, and above 1 it explodes. The task
# here is only to repeat, at the last step, the sign that came at the first. Noise comes in between.


# %%
def sensitivity(net, sequence):
    """Return how strongly the last output answers to a small change of the first input."""
    nudge = 1e-3
    nudged = sequence.copy()
    nudged[0] += nudge
    change = net(nudged) - net(sequence)
    return abs(change[-1, 0]) / nudge


def train_to_remember(gap, seed):
    """Train a network to repeat a sign after `gap` steps. Return its first sensitivity and its last loss."""
    length = gap + 1
    signs = np.tile([-1, 1], 20)
    sequences = []
    for sign in signs:
        noise = rng.normal(0, 0.3, size=gap)
        sequences.append(np.concatenate([[sign], noise]))
    # The targets have a row for each step of each sequence, but only the last steps count.
    d = signs.repeat(length)
    is_last_step = np.arange(length) == gap
    has_target = np.tile(is_last_step, len(signs))

    net = nl.Network(1, [layers.Recurrent(4), layers.Dense(1)], random_state=seed)
    first_sensitivity = sensitivity(net, sequences[0])
    rule = rules.BPTT(rate=0.05 * length)
    history = nl.train(net, rule, sequences, d, where=has_target, epochs=200)
    return first_sensitivity, history.loss[-1]


gaps = [2, 5, 10, 20, 40]
sensitivities = []
losses = []
for gap in gaps:
    results = [train_to_remember(gap, seed) for seed in range(3)]
    median_sensitivity, median_loss = np.median(results, axis=0)
    sensitivities.append(median_sensitivity)
    losses.append(median_loss)

figure, (left, right) = plots.panels(1, 2)
left.semilogy(gaps, sensitivities, "o-")
left.set(xlabel="steps between", ylabel="∂(last output) / ∂(first input)")
right.plot(gaps, losses, "o-")
right.set(xlabel="steps between", ylabel="loss after 200 epochs")
plots.show(figure, "25_vanishing")
assert sensitivities[-1] < 1e-3 * sensitivities[0] and losses[0] < 0.1 and losses[-1] > 0.5

# %% [markdown]
# One neuron with a strong loop could hold the sign for ever. But over 40 steps the gradient that would lead
# there has all but gone, and the network does little better than guess.
#
# ## Summary
#
# - A state can remember without limit, in principle.
# - Backpropagation through time is backpropagation on the unfolded network.
# - Its gradient changes exponentially with the distance, so long dependencies are hard to learn.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **25.1**, by hand. For $h(t) = 2x(t) + 0.5\,h(t-1)$, give $h$ for the inputs 1, 1, 0.
# - **25.2**, in code. `elman(w, u, x)` should return $h(t) = \tanh(w\,x(t) + u\,h(t-1))$ for each of the
#   inputs.


# %%
def elman(w, u, x):
    raise NotImplementedError


nl.course.check("25.1", ...)
nl.course.check("25.2", elman)

# %% [markdown]
# To go further:
#
# 1. Train the last task with `rules.Adam(batch_size=None)`, which rescales small gradients. How far does it
#    reach?
# 2. Truncate with `BPTT(batch_size=5)`. Which gaps can no longer be learned at all?
#
# ## Sources
#
# - J. Elman (1990), Finding structure in time, *Cognitive Science* 14.
# - Y. Bengio, P. Simard and P. Frasconi (1994), Learning long-term dependencies with gradient descent is
#   difficult, *IEEE Transactions on Neural Networks* 5.
