# %% [markdown]
# # 4. The perceptron
#
# **Goals.** Work the perceptron rule by hand; know when it must stop, and how soon; see it fail, and rescue
# it with a pocket. This builds on lessons 1 to 3.
#
# So far we have set the weights ourselves. Can a neuron find them, from nothing but its own mistakes?
#
# ## The rule
#
# A step neuron answers $y = 1$ if $v = w \cdot x + b \ge 0$, and otherwise 0. A teacher gives the target
# $d$, so the error $e = d - y$ is $+1$, $0$ or $-1$. After each sample,
#
# $$\Delta w = \eta\,e\,x \qquad \Delta b = \eta\,e$$
#
# A right answer changes nothing. A wrong one moves that sample's $v$ by $\eta\,e\,(|x|^2 + 1)$, which is
# always toward the right side.
#
# ## AND by hand
#
# Start from zero, with $\eta = 1$. The first epoch goes like this:
#
# | $x$ | $v$ | $y$ | $d$ | $e$ | new $w$ | new $b$ |
# |---|---|---|---|---|---|---|
# | 0 0 | 0 | 1 | 0 | −1 | 0 0 | −1 |
# | 0 1 | −1 | 0 | 0 | 0 | 0 0 | −1 |
# | 1 0 | −1 | 0 | 0 | 0 | 0 0 | −1 |
# | 1 1 | −1 | 0 | 1 | 1 | 1 1 | 0 |
#
# `nl.trace` fills in the same table, and `nl.train` goes on until an epoch has no mistake.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules

nl.course.begin()


def new_perceptron():
    """Return a step neuron with two inputs, whose weights and bias are zero."""
    return nl.Network(2, [layers.Dense(1, neurons.step, start="zeros")])


x, d = nl.datasets.logic_gate("and")
print("The first epoch of AND")
print(nl.trace(new_perceptron(), rules.Perceptron(), x, d))

gate = new_perceptron()
nl.train(gate, rules.Perceptron(), x, d, epochs=1)
assert gate.parameters.tolist() == [1, 1, 0]
history = nl.train(gate, rules.Perceptron(), x, d)
print(f"  {history.epochs} epochs later there is no mistake, and (w₁, w₂, b) = {gate.parameters}.")
assert np.array_equal(gate(x).ravel(), np.ravel(d))

# %% [markdown]
# ## Why it must stop
#
# Count the bias as a weight whose input is 1. Suppose that no input is longer than $R$, and that some unit
# vector $u$ separates the classes with every sample at least $\gamma$ from its plane. Start from $w = 0$,
# with $\eta = 1$. Each mistake adds at least $\gamma$ to $w \cdot u$, and at most $R^2$ to $|w|^2$. After $k$
# mistakes,
#
# $$k\gamma \le w \cdot u \le |w| \le \sqrt{k}\,R \qquad\text{so}\qquad k \le (R/\gamma)^2$$
#
# This is Novikoff's bound. The number of samples is not in it: only the gap between the classes matters.

# %%
rng = np.random.default_rng(0)
cloud = rng.uniform(-1, 1, size=(300, 2))
u = np.array([2, -2, 1]) / 3  # two weights and a bias, which together have the length 1
signed_distance = cloud @ u[:2] + u[2]

print("\nNovikoff's bound")
figure, axes = plots.panels(1, 3)
mistake_counts = []
for ax, margin in zip(axes, (0.3, 0.1, 0.01), strict=True):
    outside_margin = abs(signed_distance) > margin
    x = cloud[outside_margin]
    d = signed_distance[outside_margin] > 0
    net = new_perceptron()
    history = nl.train(net, rules.Perceptron(), x, d, epochs=30_000)
    mistakes = round(history.loss.sum() * len(x))  # an epoch's loss is its share of mistakes
    mistake_counts.append(mistakes)
    squared_lengths = np.sum(x**2, axis=1) + 1  # the 1 is the input of the bias
    bound = squared_lengths.max() / margin**2
    print(f"  With a margin of {margin} it made {mistakes} mistakes; the bound is {bound:.0f}.")
    assert history.loss[-1] == 0 and mistakes <= bound
    plots.decision_boundary(net, x, d.astype(int), ax)
    ax.set_title(f"γ = {margin}: {mistakes} mistakes")
assert mistake_counts[0] < mistake_counts[-1]
plots.show(figure, "04_margins")

# %% [markdown]
# The rule stops at the first line that works, which need not run down the middle of the gap.
#
# ## When no line will do
#
# Now add noise to the labels, so that the classes overlap. Some sample is always wrong, so the weights never
# rest, and the last ones may be much worse than earlier ones. Gallant's remedy is to keep the best weights so
# far "in your pocket", and to answer with those.

# %%
x = cloud
noise = 0.25 * rng.standard_normal(len(cloud))
d = signed_distance + noise > 0
epochs = 60


def mistakes_by_epoch(rule):
    """Train a new perceptron, and return how many samples it has wrong after each epoch."""
    counts = []

    def count_mistakes(net, history):
        """Note how many samples are wrong. nl.train calls this after every epoch."""
        y = net(x).ravel()
        counts.append(np.count_nonzero(y != d))

    net = new_perceptron()
    nl.train(net, rule, x, d, epochs=epochs, shuffle=True, random_state=0, callbacks=[count_mistakes])
    return np.array(counts)


plain = mistakes_by_epoch(rules.Perceptron())
pocket = mistakes_by_epoch(rules.Pocket())
plain_late = plain[-30:]
print(f"\nOverlapping classes\n  In its last 30 epochs the perceptron has {plain_late.min()} to", end=" ")
print(f"{plain_late.max()} of {len(x)} samples wrong. The pocket ends with {pocket[-1]}.")
assert (np.diff(pocket) <= 0).all() and pocket[-1] <= plain.min() and plain_late.max() > 1.5 * pocket[-1]

figure, ax = plots.panels()
epoch_numbers = range(1, epochs + 1)
ax.plot(epoch_numbers, plain, label="perceptron")
ax.plot(epoch_numbers, pocket, label="pocket")
ax.set(xlabel="epoch", ylabel="samples wrong", ylim=0)
ax.legend()
plots.show(figure, "04_pocket")

# %% [markdown]
# The pocket cannot bend the line. On XOR it gets the three samples right that a line can, and no more. Here
# it is as an estimator, which builds the network, scales the inputs and takes any labels.

# %%
x, d = nl.datasets.logic_gate("xor")
model = models.Perceptron()
model.fit(x, d)
score = model.score(x, d)
print(f"\nXOR\n  Even with a pocket, only {score:.0%} of the answers are right.")
assert score == 0.75

# %% [markdown]
# ## Summary
#
# - The perceptron learns only from mistakes: $\Delta w = \eta\,e\,x$.
# - If a line separates the classes, it finds one within $(R/\gamma)^2$ mistakes, from zero weights.
# - If none does, it never settles. A pocket keeps its best weights.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **04.1**, by hand. A perceptron has $w = (1, -1)$, $b = 0$ and $\eta = 1$. It sees $x = (1, 2)$ with
#   $d = 1$. Give the new $w_1$, $w_2$ and $b$.
# - **04.2**, in code. `perceptron_step(w, b, x, d)` should return the new `w` and `b` after one sample, with
#   $\eta = 1$, and leave the old `w` as it was.


# %%
def perceptron_step(w, b, x, d):
    raise NotImplementedError


nl.course.check("04.1", ...)
nl.course.check("04.2", perceptron_step)

# %% [markdown]
# To go further:
#
# 1. By hand, work the second epoch of AND. Check it with `nl.trace(..., epochs=2)`.
# 2. Show that from zero weights, $\eta$ changes the length of $w$ but none of the answers.
# 3. With `@nl.local_rule`, write a rule of `x`, `v` and `d` that also learns from right answers with
#    $|v| < 1$. Where does its line run when the margin is 0.3?
# 4. Give XOR the third input $x_1 x_2$. How many epochs does the perceptron need now?
#
# ## Sources
#
# - F. Rosenblatt (1958), The perceptron, *Psychological Review* 65.
# - A. Novikoff (1962), On convergence proofs on perceptrons, *Symposium on the Mathematical Theory of
#   Automata* 12.
# - S. Gallant (1990), Perceptron-based learning algorithms, *IEEE Transactions on Neural Networks* 1.
