# %% [markdown]
# # 1. From the nerve cell to the learning machine
#
# **Goals.** See which facts about a nerve cell the artificial neuron keeps, compute with McCulloch and
# Pitts's unit, and tell apart learning with a teacher, with a critic and alone. No earlier lesson is needed.
#
# A nerve cell does little more than fire or stay silent. How can anything made of such cells compute, or
# learn?
#
# ## The cell and its model
#
# Signals reach a neuron at *synapses* on its *dendrites*. Some synapses excite the cell and others inhibit
# it, each with its own strength. The cell body adds up their effects. If the sum passes a threshold, a pulse
# runs down the *axon* to other cells, and a stronger stimulus makes that pulse no larger.
#
# | In the cell | In the model |
# |---|---|
# | a signal arriving at a synapse | an input $x_i$ |
# | the synapse's strength | a weight $w_i$, negative if it inhibits |
# | the sum in the cell body | $\sum_i w_i x_i$ |
# | the threshold | $\theta$, or the bias $b = -\theta$ |
# | a pulse, or none | the output $y$, 1 or 0 |
#
# $$v = \sum_i w_i x_i + b \qquad y = \begin{cases} 1 & v \ge 0 \\ 0 & v < 0 \end{cases}$$
#
# The chemistry and the timing of the pulses are left out. What remains is enough for logic.
#
# ## By hand
#
# Take $w = (1, 1)$ and $\theta = 2$. The inputs 00, 01, 10 and 11 give the sums 0, 1, 1 and 2. Only the last
# reaches the threshold, so the unit computes AND. With $\theta = 1$ it computes OR.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules

nl.course.begin()

print("A unit computes logic")
weights = {"and": [1, 1], "or": [1, 1], "nand": [-1, -1]}
thresholds = {"and": 2, "or": 1, "nand": -1}
figure, axes = plots.panels(1, 3)
for ax, gate in zip(axes, weights, strict=True):
    w = weights[gate]
    threshold = thresholds[gate]
    unit = nl.Network(2, [layers.McCullochPitts(w, threshold)])
    x, d = nl.datasets.logic_gate(gate)
    y = unit(x).ravel()  # ravel turns the column of outputs into a flat array
    print(f"  w = {w} and θ = {threshold} give {y}, which is {gate.upper()}.")
    assert (y == d).all()
    plots.decision_boundary(unit, x, d, ax)
    ax.set_title(gate.upper())
plots.show(figure, "01_gates")

# %% [markdown]
# Each unit cuts the plane with a line, and fires on it and on one side. Any logic circuit can be built from
# NAND gates, so it can be built from these units too. But somebody has to choose the weights.
#
# ## A short history
#
# | Year | Who | What | Lesson |
# |---|---|---|---|
# | 1943 | McCulloch and Pitts | networks of threshold units compute logic | 1 |
# | 1949 | Hebb | a synapse grows when both its cells are active | 6 |
# | 1958 | Rosenblatt | the perceptron learns from its mistakes | 4 |
# | 1960 | Widrow and Hoff | ADALINE descends the squared error | 5 |
# | 1969 | Minsky and Papert | proofs of what one layer cannot do; interest fades | 3 |
# | 1982 | Hopfield | memories as the minima of an energy | 8 |
# | 1982 | Kohonen | maps that organise themselves | 7 |
# | 1983 | Barto, Sutton and Anderson | a critic teaches a network to balance a pole | 9 |
# | 1985 | Ackley, Hinton and Sejnowski | the Boltzmann machine | 8 |
# | 1986 | Rumelhart, Hinton and Williams | backpropagation becomes widely known | 10 |
# | 1989 | Cybenko; Hornik, Stinchcombe and White | one hidden layer can approximate | 3 |
#
# From 1949 on, the question is how the weights can choose themselves. The answer depends on what the learner
# is told.
#
# ## With a teacher
#
# A teacher gives the right answer $d$ for every input. The error $e = d - y$ then says which way to move:
# $\Delta w = \eta\, e\, x$, where $\eta$ is the rate.

# %%
x, d = nl.datasets.clouds(100, random_state=0)
untrained = nl.Network(2, [layers.Dense(1, neurons.step)], random_state=0)
untrained.parameters = [1.0, -1.0, 0.0]  # a line through both clouds: no better than a coin


def accuracy(net):
    """Return the share of the samples for which the network gives the right answer."""
    y = net(x).ravel()
    return np.mean(y == d)


print("\nWith a teacher")
trace = nl.trace(untrained, rules.Perceptron(rate=0.1), x, d, epochs=5)
pupil = trace.network  # nl.trace trains a copy, and this is that copy
corrections = np.count_nonzero(trace["e"])
print(f"  {corrections} corrections take the share of right answers", end=" ")
print(f"from {accuracy(untrained):.0%} to {accuracy(pupil):.0%}.")
assert accuracy(pupil) == 1

# %% [markdown]
# ## With a critic
#
# A critic only says how well things went, and never what would have been right. The learner has to explore:
# try a random change, and keep it unless the score falls.

# %%
rng = np.random.default_rng(0)
explorer = nl.Network(2, [layers.Dense(1, neurons.step)])
explorer.parameters = untrained.parameters
score = accuracy(explorer)
tries = 0
while score < 1 and tries < 1000:
    tries += 1
    old_parameters = explorer.parameters.copy()
    explorer.parameters = old_parameters + rng.normal(0, 0.2, size=3)
    new_score = accuracy(explorer)
    if new_score < score:
        explorer.parameters = old_parameters
    else:
        score = new_score
print(f"\nWith a critic\n  {tries} tries, each scored on all the samples, reach {score:.0%}.")
assert score == 1

# %% [markdown]
# ## Alone
#
# With no answers and no score, a neuron can still find structure in its inputs. Oja's form of Hebb's rule
# turns the weights toward the direction in which the inputs vary most. Here that direction runs from one
# cloud to the other. The neuron finds the two groups, though it cannot know which of them we call 1.

# %%
loner = nl.Network(2, [layers.Dense(1, neurons.linear, bias=False)], random_state=0)
nl.train(loner, rules.Oja(rate=0.01), x, epochs=10)
is_positive = loner(x).ravel() > 0
positive_agreement = np.mean(is_positive == d)  # if a positive output stands for the class 1
negative_agreement = 1 - positive_agreement  # if a negative one does
agreement = max(positive_agreement, negative_agreement)
print(f"\nAlone\n  The sign of the output groups {agreement:.0%} as the labels do.")
assert agreement > 0.95


def loner_classes(x):
    """Return the class of each sample, reading the sign of the output in the way that fits the labels."""
    if positive_agreement > negative_agreement:
        return loner(x) > 0
    return loner(x) <= 0


figure, axes = plots.panels(1, 3)
learners = {"teacher": pupil, "critic": explorer, "alone": loner_classes}
for ax, name in zip(axes, learners, strict=True):
    plots.decision_boundary(learners[name], x, d, ax)
    ax.set_title(name)
plots.show(figure, "01_three_ways")

# %% [markdown]
# ## A deliberate failure
#
# XOR is 1 when exactly one input is. Let the teacher try. An *epoch* is one pass through the samples.

# %%
x, d = nl.datasets.logic_gate("xor")
history = nl.train(pupil, rules.Perceptron(rate=0.1), x, d, epochs=1000)
print(f"\nA failure\n  On XOR, none of {history.epochs} epochs is free of mistakes.")
assert history.epochs == 1000 and history.loss.min() > 0

# %% [markdown]
# The teacher is not to blame: no line has 01 and 10 on one side, and 00 and 11 on the other. A rule cannot
# find weights that do not exist. Lesson 3 shows the way out.
#
# ## Summary
#
# - An artificial neuron weighs its inputs, adds them up and compares the sum with a threshold.
# - One unit draws one line. That is enough for AND, OR and NAND, but not for XOR.
# - A teacher gives answers and a critic gives scores. Alone, a learner has only the inputs.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **01.1**, by hand. A McCulloch-Pitts neuron has the weights 1, 1, −1 and fires at $v \ge 1$. Give its
#   outputs for 100, 101 and 111.
# - **01.2**, in code. `fires(w, x, threshold)` should return 1 if such a neuron fires, and otherwise 0.


# %%
def fires(w, x, threshold):
    raise NotImplementedError


nl.course.check("01.1", ...)
nl.course.check("01.2", fires)

# %% [markdown]
# To go further:
#
# 1. By hand: find weights and a threshold for NOT, and for the majority of three inputs.
# 2. By hand: write the four inequalities that XOR asks of $w_1$, $w_2$ and $\theta$. Show that they conflict.
# 3. In code: add 20 inputs of pure noise to the clouds. Which learner suffers most?
#
# ## Sources
#
# - McCulloch and Pitts (1943), A logical calculus of the ideas immanent in nervous activity.
# - Hebb (1949), *The Organization of Behavior*.
# - Rosenblatt (1958), The perceptron.
# - Minsky and Papert (1969), *Perceptrons*.
