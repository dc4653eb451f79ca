# %% [markdown]
# # 23. Modular networks: MADALINE and mixtures of experts
#
# One linear neuron can draw only a straight border, or fit only a straight line. But a hard problem often
# consists of a few easy ones: a curved border is nearly straight in each small part. Could a few linear
# neurons divide such a problem among themselves, if nobody tells them which part belongs to whom?
#
# **After this lesson you will be able to**
#
# - train a committee of threshold neurons, which has no gradient, by the rule of least disturbance,
# - derive and program a mixture of experts, in which a gate learns whom to trust where,
# - say which shapes a fixed vote cannot make, and read how a gate has divided a problem.
#
# **You need first:** the ADALINE and normalised LMS (lesson 5), the softmax (lesson 35), and backpropagation
# (lesson 10).

# %%
import numpy as np
from sklearn.datasets import load_iris

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.modular_networks import committee, experts_and_gate

nl.course.begin()

# %% [markdown]
# ## The idea: divide and conquer
#
# A *modular network* consists of several small networks, the *modules*, and of a part that combines their
# answers. Each module has a simple job, so we can look inside and understand it. We must settle two
# questions. How are the answers combined? And when the combined answer is wrong, which module should learn?
# The second is the *credit assignment problem*, which we met in lesson 9. We will study two networks that
# answer these questions differently.
#
# ## MADALINE: a committee that votes
#
# The name *MADALINE* stands for "many ADALINEs". Widrow and his students built it in the early 1960s, long
# before backpropagation was in use. Each neuron $j$ forms a net input $v_j = w_j \cdot x + b_j$, and votes
# with its sign: $+1$ if $v_j \ge 0$, and $-1$ otherwise. This is the signum function of lesson 2. A fixed
# output unit counts the votes, and answers $+1$ if at least $m$ of them are positive.
#
# | vote | $m$ | The answer is $+1$ if |
# |---|---|---|
# | OR | 1 | any neuron says $+1$ |
# | majority | just over half of the neurons | most neurons say $+1$ |
# | AND | all the neurons | every neuron says $+1$ |

# %%
plots.show(committee(), "23_committee")

# %% [markdown]
# The left half shows the network. Only the weights into the three neurons can learn. The right half shows
# what it can do with two inputs. Each neuron says $+1$ on one side of a straight line, the side of its small
# arrow. With the vote AND, the answer is $+1$ only in the shaded triangle, where all three agree.
#
# ### The rule of least disturbance
#
# Backpropagation cannot train this network. The slope of the signum is zero everywhere except at its jump, so
# every delta would be zero. We need another way to decide which neurons should learn.
#
# The weights hold what the network has learned from earlier samples, so we should correct a mistake with the
# smallest change that we can find. This is the principle of *least disturbance*, also called *minimal
# disturbance*. As in lesson 5, we treat the bias as a weight whose input is 1, and include both in the
# vectors $w$ and $x$. A change $\Delta w$ then changes the net input by
#
# $$\Delta v = \Delta w \cdot x = \lVert \Delta w \rVert\, \lVert x \rVert \cos\theta,$$
#
# where $\theta$ is the angle between the two vectors (lesson 30). For a given $\Delta v$, the change is
# shortest when the cosine is $\pm 1$, that is, when it lies along $x$. So we try $\Delta w = c\, x$, with a
# number $c$. This gives $\Delta v = c\, \lVert x \rVert^2$. We want the net input to go from $v$ to the
# target $d$, which is $+1$ or $-1$, so $c = (d - v) / \lVert x \rVert^2$. With a learning rate $\eta$,
#
# $$\Delta w = \eta\,(d - v)\,\frac{x}{\lVert x \rVert^2}.$$
#
# This is normalised LMS. It takes the net input the share $\eta$ of the way to the target. Its length is
# proportional to $\lvert d - v \rvert$. If a neuron voted wrongly, its $v$ lies on the other side of zero
# from $d$, so $\lvert d - v \rvert = 1 + \lvert v \rvert$. Among such neurons, the smallest change therefore
# goes to those whose $v$ is nearest to zero. We call them the *least confident*. This gives *Madaline Rule
# I*:
#
# 1. If the committee's answer is right, change nothing.
# 2. Otherwise, count how many votes must turn to make it right.
# 3. Among the neurons that voted wrongly, take that many of the least confident, and give each the step
#    above.
#
# To *turn* a vote means to change its sign. With a small $\eta$, one step may not be enough for that, and the
# neuron then takes another when the sample comes again. A net input near zero means that the neuron's line
# passes near the sample. So the nearest neuron adjusts its line, while the others keep to their own parts of
# the border. That is how the work gets divided.
#
# Rule I must know how the votes are counted. *Madaline Rule II* finds out by trial. It reverses the output of
# the least confident neuron, and runs the rest of the network. If the error falls, that neuron takes the step
# of normalised LMS, with its reversed output as the target $d$. If not, the rule restores the output and
# tries the next neuron, and after the single neurons it tries pairs, and so on. It therefore works with any
# layers after the neurons. Neither rule is sure to find a solution, so it is usual to try several random
# starts, and keep the one with the fewest training mistakes.
#
# ### A worked example
#
# Three neurons vote by majority, so $m = 2$. The sample has the inputs $(2, -1)$ and the target $d = +1$, and
# $\eta = 0.8$. With the bias's input, $x = (2, -1, 1)$, and $\lVert x \rVert^2 = 6$.
#
# | neuron | weights and bias | $v$ | vote |
# |---|---|---|---|
# | first | $(0.3,\ 0.5,\ 0.1)$ | $0.2$ | $+1$ |
# | second | $(-0.8,\ 0.6,\ 0.2)$ | $-2$ | $-1$ |
# | third | $(0.1,\ 0.4, -0.3)$ | $-0.5$ | $-1$ |
#
# The committee says $-1$, and one more positive vote is needed. The first neuron is the least confident of
# all, but it voted correctly. Of the other two, we take the third. Its step is
#
# $$\Delta w = 0.8 \cdot (1 + 0.5) \cdot \frac{(2, -1,\ 1)}{6} = (0.4, -0.2,\ 0.2).$$
#
# Its weights become $(0.5,\ 0.2, -0.1)$, and its net input becomes 0.7. The committee is now right, although
# the second neuron still disagrees.
#
# ### From scratch
#
# `np.flatnonzero` lists the positions at which a condition holds, and `np.argsort` gives the order of an
# array's elements, the smallest first. The argument `needed` is $m$.


# %%
def madaline_step(W, x, d, needed, rate):
    """Return the weights after Rule I has seen one sample. The last element of x is the bias's 1."""
    v = W @ x
    votes = np.where(v >= 0, 1, -1)
    positive = np.sum(votes == 1)
    missing = needed - positive  # The answer +1 needs this many more positive votes.
    surplus = positive - (needed - 1)  # The answer −1 needs this many fewer.
    to_turn = missing if d == 1 else surplus

    new_W = W.copy()
    if to_turn > 0:
        wrong = np.flatnonzero(votes != d)
        least_confident_first = wrong[np.argsort(np.abs(v[wrong]))]
        for j in least_confident_first[:to_turn]:
            new_W[j] += rate * (d - v[j]) * x / (x @ x)
    return new_W


committee_W = np.array([[0.3, 0.5, 0.1], [-0.8, 0.6, 0.2], [0.1, 0.4, -0.3]])
sample = np.array([2.0, -1.0, 1.0])
our_W = madaline_step(committee_W, sample, d=1, needed=2, rate=0.8)
print("The net inputs are now", (our_W @ sample).round(2))

voters = nl.Network(2, [layers.Dense(3, neurons.signum), layers.Vote("majority")])
voters.layers[0].weights = committee_W[:, :2]
voters.layers[0].bias = committee_W[:, 2]
nl.train(voters, rules.MadalineI(rate=0.8), np.array([sample[:2]]), np.array([1.0]), epochs=1)
library_W = np.column_stack([voters.layers[0].weights, voters.layers[0].bias])
madaline_difference = np.abs(library_W - our_W).max()
print(f"Our weights differ from the library's by at most {madaline_difference:.1g}.")

# %% [markdown]
# In the library, `layers.Vote` counts the votes, and `rules.MadalineI` is the rule. The estimator
# `models.Madaline(hidden, vote)` builds such a network with `hidden` neurons. It trains with a falling rate,
# and keeps the best of up to five starts.
#
# ### An experiment, and a failure: the vote sets the shape
#
# Of the three species of iris in lesson 4, *versicolor* has petals of a middle size. So no single line can
# separate it from the other two. We give *versicolor* the answer $+1$, and compare one neuron with two
# committees of two. Every second flower is kept for the test: the slice `[::2]` takes the rows 0, 2, 4 and so
# on, and `[1::2]` takes the others. `plots.decision_boundary` colours each point of the plane by the class
# that a model gives it.

# %%
SEEDS = range(5)
VERSICOLOR = 1

iris = load_iris()
petals = iris.data[:, 2:]  # These are the length and the width of a petal, in centimetres.
species_d = np.where(iris.target == VERSICOLOR, 1, -1)
train_petals = petals[::2]
train_species = species_d[::2]
test_petals = petals[1::2]
test_species = species_d[1::2]

committees = {"one neuron": (1, "and"), "two with AND": (2, "and"), "two with OR": (2, "or")}
iris_accuracy = {}
figure, axes = plots.panels(1, 3, size=(10, 3.3), sharey=True)
for ax, (name, (hidden, vote)) in zip(axes, committees.items(), strict=True):
    accuracies = []
    for seed in SEEDS:
        model = models.Madaline(hidden, vote, random_state=seed).fit(train_petals, train_species)
        accuracies.append(model.score(test_petals, test_species))
    iris_accuracy[name] = np.median(accuracies)
    plots.decision_boundary(model, test_petals, test_species, ax)
    ax.set(title=f"{name}: {iris_accuracy[name]:.0%}", xlabel="petal length (cm)", ylabel="")
axes[0].set_ylabel("petal width (cm)")
plots.show(figure, "23_votes")

# %% [markdown]
# Each panel shows the test flowers and the last of five models, and its title gives their median test
# accuracy. Always answering $-1$ would give 67%, and one neuron does little better. With AND, one neuron has
# taken the border toward the small flowers, and the other the border toward the large ones. Nobody told them
# to divide the work in this way.
#
# With OR, the same two neurons fail, and more training would not help. A region is *convex* if the straight
# path between any two of its points stays inside it. One side of a line is convex, and so is the part that
# several convex regions have in common. With AND, the region of $+1$ is such a common part, so it is convex.
# With OR, the answer is $-1$ only where all the neurons say $-1$, so the region of $-1$ is convex. But that
# region should hold both the small and the large flowers, and *versicolor* lies on the path between them.
#
# So a fixed vote must suit the problem, and we seldom know the shape of a problem beforehand. The cure is to
# let the network learn how to combine its modules.
#
# ## A mixture of experts
#
# In a *mixture of experts*, the modules are called *experts*. Expert $k$ gives an answer $y_k$, which is now
# any number. A further module, the *gate*, looks at the same input, and decides how far to trust each expert
# for this input.

# %%
plots.show(experts_and_gate(), "23_experts_and_gate")

# %% [markdown]
# The input goes to both experts and to the gate. The gate gives each expert a *share* $g_k$, and the output
# is the sum of the answers, each multiplied by its share. (In this lesson, $g$ stands for the gate, and not
# for a gradient.) The shares should be positive and add up to 1, so the gate computes a *score* $s_k$ for
# each expert, and passes the scores through the softmax of lesson 35. Our experts and scores are linear, with
# the weights $w_k$ and $u_k$. The input again ends with a 1 for the biases:
#
# $$\begin{aligned}
# y_k &= w_k \cdot x, & s_k &= u_k \cdot x, \\
# g_k &= \frac{\exp(s_k)}{\sum_j \exp(s_j)}, \qquad & y &= \sum_k g_k\, y_k .
# \end{aligned}$$
#
# Where one score is much higher than the others, its share is nearly 1, and the network is simply that
# expert's straight line. Between such regions, it passes smoothly from one line to the next.
#
# ### The derivation
#
# Everything here is smooth, so we can use gradient descent. The error is $e = d - y$, and the loss is
# $E = \frac12 e^2$, so $\partial E / \partial y = -e$.
#
# **The experts.** The answer $y_k$ enters the output multiplied by $g_k$, so $\partial y / \partial y_k$ is
# $g_k$. The weights enter $y_k$ multiplied by $x$. The chain rule multiplies the three factors, and the step
# against the gradient is
#
# $$\Delta w_k = \eta\, e\, g_k\, x .$$
#
# In words, each expert takes the step of LMS, multiplied by its share. It learns where it is trusted, and is
# left in peace elsewhere.
#
# **The gate.** A score changes all the shares, because they have a common divisor. So we write the output as
# one fraction:
#
# $$y = \frac{N}{S}, \qquad N = \sum_j \exp(s_j)\, y_j, \qquad S = \sum_j \exp(s_j).$$
#
# Only one term of each sum contains $s_k$. The derivative of $N$ is $\exp(s_k)\, y_k$, and that of $S$ is
# $\exp(s_k)$. The quotient rule gives
#
# $$\frac{\partial y}{\partial s_k} = \frac{\exp(s_k)\, y_k}{S} - \frac{N}{S} \cdot \frac{\exp(s_k)}{S}
# = g_k\, y_k - y\, g_k = g_k\,(y_k - y).$$
#
# So a higher score moves the output toward that expert's answer. The other two factors of the chain are $-e$,
# as before, and the input $x$, by which $u_k$ is multiplied in $s_k$. The step against the gradient is
#
# $$\Delta u_k = \eta\, e\, g_k\,(y_k - y)\, x .$$
#
# The product $e\,(y_k - y)$ is positive if the target and the expert's answer lie on the same side of the
# output. In words, the gate gives more trust to the experts that pull the output in the right direction.
#
# The two rules strengthen each other. An expert that happens to be a little better in some region gains trust
# there. It then learns more from that region, and becomes better still. We say that it *specialises*.
#
# ### A worked example
#
# We have one input, whose value is 2, so $x = (2, 1)$. The target is $d = 4$, and $\eta = 0.1$.
#
# | expert | $w_k$ | $u_k$ | $y_k$ | $s_k$ | $\exp(s_k)$ | $g_k$ |
# |---|---|---|---|---|---|---|
# | first | $(1, -1)$ | $(0.4, -0.2)$ | 1 | $0.6$ | 1.822 | 0.731 |
# | second | $(2,\ 1)$ | $(-0.3,\ 0.2)$ | 5 | $-0.4$ | 0.670 | 0.269 |
#
# The output is $y = 0.731 \cdot 1 + 0.269 \cdot 5 = 2.076$, so $e = 1.924$. We keep more decimals than we
# show, so your last digit may differ.
#
# | expert | $e\, g_k$ | $\Delta w_k$ | $e\, g_k\,(y_k - y)$ | $\Delta u_k$ |
# |---|---|---|---|---|
# | first | 1.407 | $(0.281,\ 0.141)$ | $-1.513$ | $(-0.303, -0.151)$ |
# | second | 0.518 | $(0.104,\ 0.052)$ | $1.513$ | $(0.303,\ 0.151)$ |
#
# The first expert has the larger share, so it learns more. But it was the second that pulled the output
# toward the target, so the gate moves trust to the second. Notice that the second expert's answer rises,
# although it is already above the target. The experts learn from the error of the mixture, and not from their
# own errors.
#
# ### From scratch
#
# The matrices `W` and `U` have a row for each expert.


# %%
def mixture_step(U, W, x, d, rate):
    """Return the weights of the gate and of the experts, after they have learned from one sample."""
    # The forward pass
    answers = W @ x
    exponentials = np.exp(U @ x)
    shares = exponentials / exponentials.sum()
    y = shares @ answers

    # The backward pass
    e = d - y
    expert_deltas = e * shares
    gate_deltas = e * shares * (answers - y)

    # The update
    new_U = U + rate * np.outer(gate_deltas, x)
    new_W = W + rate * np.outer(expert_deltas, x)
    return new_U, new_W


U = np.array([[0.4, -0.2], [-0.3, 0.2]])
W = np.array([[1.0, -1.0], [2.0, 1.0]])
x = np.array([2.0, 1.0])
new_U, new_W = mixture_step(U, W, x, d=4, rate=0.1)
print("\nThe gate's weights change by")
print((new_U - U).round(3))
print("and those of the experts by")
print((new_W - W).round(3))

# %% [markdown]
# In the library, one linear `layers.Dense` computes all the scores and then all the answers, and
# `layers.Mixture` combines them. Ordinary backpropagation trains the whole. `np.vstack` puts the rows of `U`
# above those of `W`.

# %%
mixture = nl.Network(2, [layers.Dense(4, bias=False), layers.Mixture(experts=2)])
mixture.layers[0].weights = np.vstack([U, W])
nl.train(mixture, rules.Backprop(rate=0.1), np.array([x]), np.array([4.0]), epochs=1)
mixture_difference = np.abs(mixture.layers[0].weights - np.vstack([new_U, new_W])).max()
print(f"Our weights differ from the library's by at most {mixture_difference:.1g}.")

# %% [markdown]
# ### The mixture as a part of your own
#
# We can also write just the forward pass as a layer, and let automatic differentiation (lesson 38) do our
# derivation for us. In such a layer, you could replace `W @ x` by any experts that you like. `keepdims=True`
# makes the sum an array with one element, since a layer must return an array. The property test compares the
# gradients with finite differences, on random weights and inputs.


# %%
@nl.layer(U=("experts", "inputs"), W=("experts", "inputs"))
def own_mixture(x, U, W):
    """Linear experts, mixed by a softmax gate."""
    exponentials = np.exp(U @ x)
    shares = exponentials / np.sum(exponentials)
    return np.sum(shares * (W @ x), keepdims=True)


print("\nOur layer keeps these laws:", testing.check_layer(own_mixture(experts=3)))

# %% [markdown]
# ## Watching the experts specialise
#
# We first try a problem whose right division we know. We simulate noisy samples of a function that consists
# of three straight pieces. The estimator `models.ExpertsRegressor` scales the data, trains a mixture from
# several random `starts`, and keeps the one with the lowest training error. It uses the gradient that we
# derived, but in the faster method of Levenberg–Marquardt with Bayesian regularisation (lessons 11 and 12).
# Its method `responses` returns the shares, with a column for each expert.

# %%
NOISE = 0.1
SAMPLES = 300


def three_lines(x):
    """Return the value at one number x of a function that is made of three straight pieces."""
    if x < -1:
        return -2 - x
    if x < 1:
        return 2 * x + 1
    return 0.5 * x - 1


rng = np.random.default_rng(0)
lines_x = rng.uniform(-3, 3, size=(SAMPLES, 1))
lines_d = np.array([three_lines(value) for value in lines_x[:, 0]]) + rng.normal(0, NOISE, size=SAMPLES)


def draw_division(experts):
    """Fit so many experts to the three lines, and return a figure of the output and of the shares."""
    model = models.ExpertsRegressor(experts, starts=5).fit(lines_x, lines_d)
    line = np.linspace(-3, 3, 400).reshape(-1, 1)
    figure, (top, bottom) = plots.panels(2, 1, size=(7, 4.6), sharex=True)
    top.plot(lines_x, lines_d, ".", color="silver")
    top.plot(line, model.predict(line), color="black")
    top.set(ylabel="output")
    bottom.plot(line, model.responses(line))
    bottom.set(xlabel="x", ylabel="share of each expert")
    return figure


plots.slider(draw_division, "23_three_lines", experts=range(1, 7), start=3)

# %% [markdown]
# The upper panel shows that the output follows all three pieces, and even the jump at $x = 1$. The lower
# panel, with a colour for each expert, shows why. Each piece has its own expert, whose share is near 1 in the
# middle of that piece. The gate changes over abruptly at the jump, and more gently at the corner at $x = -1$,
# where the two lines give similar answers. We never told it where the pieces meet.
#
# Move the slider to change the number of experts. With two, one of them must serve two pieces, and the jump
# is lost. With more than three, the spare experts get almost no share.
#
# ## An experiment: the pulses of a laser
#
# In real data, we do not know the division. `nl.datasets.laser` holds measurements of the brightness of a
# laser, whose light comes in pulses. We try to predict each value from the two values before it. In the code,
# the slices `[:-2]`, `[1:-1]` and `[2:]` begin one step apart, so the first sample has the first two values
# as its inputs, and the third as its target. The first 1,000 samples are for training, and the 500 after them
# are the test set. We report the root mean squared error (RMSE) of lesson 22, which `nl.series.rmse`
# computes. A mixture with one expert is a plain linear neuron.

# %%
TRAINING_ROWS = 1000
TEST_ROWS = 500
SHOWN_ROWS = 45

brightness = nl.datasets.laser().to_numpy(dtype=float)
earlier_values = np.column_stack([brightness[:-2], brightness[1:-1]])
next_values = brightness[2:]
train_x = earlier_values[:TRAINING_ROWS]
train_d = next_values[:TRAINING_ROWS]
test_x = earlier_values[TRAINING_ROWS : TRAINING_ROWS + TEST_ROWS]
test_d = next_values[TRAINING_ROWS : TRAINING_ROWS + TEST_ROWS]


def laser_error(experts):
    """Return the median test RMSE of mixtures with so many experts."""
    errors = []
    for seed in SEEDS:
        model = models.ExpertsRegressor(experts, random_state=seed).fit(train_x, train_d)
        errors.append(nl.series.rmse(test_d, model.predict(test_x)))
    return np.median(errors)


def draw_pulses(experts):
    """Return a figure of the first test samples, with a mixture's predictions and its shares."""
    model = models.ExpertsRegressor(experts).fit(train_x, train_d)
    shown_x = test_x[:SHOWN_ROWS]
    figure, (top, bottom) = plots.panels(2, 1, size=(7, 4.6), sharex=True)
    top.plot(test_d[:SHOWN_ROWS], "o", color="silver", label="measured")
    top.plot(model.predict(shown_x), color="black", label="predicted")
    top.set(ylabel="brightness")
    top.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    bottom.plot(model.responses(shown_x), ".-")
    bottom.set(xlabel="test sample", ylabel="share of each expert")
    return figure


laser_errors = {}
print(f"\nThe test values have a standard deviation of {test_d.std():.1f}.")
for experts in [1, 2, 3]:
    laser_errors[experts] = laser_error(experts)
    print(f"With {experts} expert(s), the median test RMSE is {laser_errors[experts]:.1f}.")
plots.show(draw_pulses(experts=2), "23_laser")

# %% [markdown]
# A second expert cuts the error to about a quarter, and a third helps a little more. In the upper panel, the
# mixture of two follows the pulses closely, although it falls short of the highest peaks.
#
# But the lower panel holds a surprise. We might expect one expert for the rise of a pulse, and the other for
# its fall. Instead, one expert has nearly all the trust all the time. The other's share grows a little before
# each pulse. Why does so small a share matter? That expert's answers, which the figure does not show, reach
# more than ten times the highest measured brightness. Its share and its answer both change with the input,
# and their product is curved, just as $x \cdot x$ is. The network has used this product to bend its output,
# and has not divided the problem at all. Most of our five runs end like this.
#
# Nothing in our loss forbids this. As the worked example showed, it asks only that the weighted sum be right,
# and not that any expert be right by itself. So a mixture can predict well without its modules having a
# meaning. Look at the shares before you claim that an expert is responsible for some region.
#
# Modules are useful wherever a system behaves differently in different conditions. A controller, for example,
# can have one linear expert for each working region of a machine. The idea also lives on in some large
# language models. Their experts are whole networks, and to save time, only the few with the highest scores
# are run for each input.
#
# ## Summary
#
# - A modular network divides a problem among simple modules, and combines their answers.
# - A MADALINE combines signum neurons by a fixed vote. After a mistake, it chooses just enough of the least
#   confident wrong neurons, and gives each a step of normalised LMS.
# - The vote limits the shapes: AND makes the region of $+1$ convex, and OR that of $-1$.
# - A mixture of experts gives $y = \sum_k g_k y_k$, where the shares $g_k$ are a softmax of the gate's
#   scores.
# - An expert learns in proportion to its share, and the gate shifts trust to the experts that pull the output
#   toward the target. So a division of the problem can be learned together with its solution, although the
#   loss does not demand one.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **23.1**, by hand. Two experts answer 4 and 8, and the gate's scores for them are 0 and $\ln 3$. Give the
#   output of the mixture.
# - **23.2**, in code. `majority(w, x)` should return the majority vote, $+1$ or $-1$, of an odd number of
#   signum neurons without biases. `w` has a row of weights for each neuron. A neuron with $v = 0$ says $+1$.
# - **23.3**, by hand. Five neurons vote by majority. For a sample with the target $-1$, their net inputs are
#   0.6, $-0.1$, 2, 0.2 and 1.4. Give the five net inputs for this sample after one step of Rule I, with
#   $\eta = 0.5$.
# - **23.4**, in code. `train_mixture(U, W, x, d, rate, epochs)` should train the lesson's mixture by *batch*
#   gradient descent, and return the new `U` and `W`. In each epoch, find the changes for all the rows of `x`
#   from the same weights, and then add their mean to the weights. Use the rows as they are, without adding
#   a 1.


# %%
def majority(w, x):
    raise NotImplementedError


def train_mixture(U, W, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("23.1", ...)
nl.course.check("23.2", majority)
nl.course.check("23.3", ...)
nl.course.check("23.4", train_mixture)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **23.5**. `x, labels = nl.datasets.rings(300, noise=0.07)` simulates a small ring of class 1 inside a
#   large ring of class 0. A `models.Madaline` gives its $+1$ to class 1. Predict which of the votes `"and"`
#   and `"or"` can separate the rings with five neurons, and then try both. What happens if you train on
#   `1 - labels`?
# - **23.6**. Take XOR from `x, d = nl.datasets.logic_gate("xor")`, and fit
#   `models.Madaline(2, "and", rule=rules.MadalineII(), starts=1, random_state=seed)` for 20 seeds. How often
#   does Rule II solve it? Print the votes of one solution with `model.responses(x)`, and say what each neuron
#   computes.
# - **23.7**. Run `draw_division(2)`. What happens when there are too few experts? Then fit a
#   `models.ExpertsRegressor(3)` and a `models.MLPRegressor(hidden=10, random_state=0)` to `lines_x` and
#   `lines_d`. Ask both for their answer far outside the samples, by `predict([[10]])`, and compare it with
#   `three_lines(10)`.
#
# ## Sources
#
# - Widrow and Lehr (1990), *30 years of adaptive neural networks: perceptron, Madaline, and
#   backpropagation*.
# - Jacobs, Jordan, Nowlan and Hinton (1991), *Adaptive mixtures of local experts*. They also propose a loss
#   that judges each expert by its own error, so that the experts compete more than ours do.
# - The laser was measured by Hübner and others, and is set A of the Santa Fe time series competition.
