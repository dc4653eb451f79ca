# %% [markdown]
# # 41. Boltzmann machines
#
# A Hopfield network only moves downhill, so it stops in the first valley that it finds, however shallow. If
# you wanted a ball to find the deepest hollow of a bumpy tray, you would shake the tray. Can we shake a
# network? We can, and the shaking brings a second gain: the network can learn to produce new data that look
# like the data it was shown.
#
# **After this lesson you will be able to**
#
# - find the probability of each state of a noisy network, and search for the lowest state by annealing,
# - derive the Boltzmann learning rule, and say what hidden neurons add to it,
# - train a restricted Boltzmann machine on handwritten digits, by contrastive divergence.
#
# **You need first:** the Hopfield network and its energy (lesson 8), the sigmoid (lesson 2), probability and
# likelihood (lesson 32), and gradient descent with mini-batches (lesson 34).

# %%
import numpy as np
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules
from neurolab_ro.plots.diagrams.boltzmann_machines import noisy_neuron, two_machines

nl.course.begin()

# %% [markdown]
# ## The idea: neurons that toss a coin
#
# We keep the network of lesson 8. Its outputs are $\pm 1$, its weights are symmetric with a zero diagonal,
# and its neurons take turns. The net inputs and the energy of a state $y$ are
#
# $$v_j = \sum_i w_{ji}\, y_i + b_j, \qquad
# E(y) = -\frac12 \sum_j \sum_i w_{ji}\, y_j\, y_i - \sum_j b_j\, y_j .$$
#
# We change only what a neuron does on its turn. It now chooses its output at random:
#
# $$P(y_j = +1) = \sigma(2 v_j / T), \qquad \sigma(z) = \frac{1}{1 + \exp(-z)} .$$
#
# The function $\sigma$ is the sigmoid, and the positive number $T$ is called the *temperature*. A network of
# such neurons is a *Boltzmann machine*.

# %%
plots.show(noisy_neuron(), "41_noisy_neuron")

# %% [markdown]
# The net input sets the probability $p$ with which a coin shows $+1$, and the coin sets the output. When $T$
# is near 0, the sigmoid is almost a step, and we have the Hopfield network again. When $T$ is high, the
# probability is near one half, and the neuron hardly listens to the others. In between, it usually follows
# its net input, but sometimes goes against it. Then the energy rises, and the state may climb out of a
# valley.
#
# ## The Boltzmann distribution
#
# Such a machine never comes to rest. So we ask what share of its time it spends in each state. We will need
# the word *odds*, which means the probability of an event divided by the probability of its opposite.
#
# Take two states that differ only in neuron $j$. Call them $y^+$ and $y^-$, after its output. Lesson 8 showed
# that $E = -y_j v_j + \text{rest}$, so $E(y^-) - E(y^+) = 2 v_j$. On its turn, the neuron chooses between
# these two states. The sigmoid's formula gives $1 - \sigma(z) = \sigma(z) \exp(-z)$, and hence
# $\sigma(z) / (1 - \sigma(z)) = \exp z$. So the neuron chooses with the odds
#
# $$\frac{P(y_j = +1)}{P(y_j = -1)} = \exp(2 v_j / T) = \frac{\exp(-E(y^+) / T)}{\exp(-E(y^-) / T)} .$$
#
# Now imagine many copies of the machine, and suppose that the share of them in each state $y$ is
#
# $$P(y) = \frac{\exp(-E(y) / T)}{Z}, \qquad Z = \sum_{\text{all states } y} \exp(-E(y) / T).$$
#
# The number $Z$, called the *partition function*, makes the shares add up to 1. When neuron $j$ has its turn,
# the copies in $y^+$ and $y^-$ are divided between these two states afresh, with the odds above. But those
# odds equal $P(y^+) / P(y^-)$, since $Z$ cancels, so the copies were already divided in this ratio. So no
# turn changes these shares, and we say that the machine is in *equilibrium*. One can also prove that it
# approaches this equilibrium from any start.
#
# This $P(y)$ is the *Boltzmann distribution*, which physics uses for the states of a warm material. In words,
# the lower the energy of a state, the more probable it is, and cooling makes this preference stronger. It is
# the softmax of lesson 35, applied to $-E/T$. Drawing states from it by giving the neurons turns is called
# *Gibbs sampling*.
#
# ### A worked example
#
# Two neurons have the weight $w_{12} = 0.4$, and the biases $0.2$ and $-0.1$. Their energy is
# $E = -0.4\, y_1 y_2 - 0.2\, y_1 + 0.1\, y_2$.
#
# | state | $E$ | $\exp(-E)$ | $P$ at $T = 1$ | $\exp(-E / 0.25)$ | $P$ at $T = 0.25$ |
# |---|---|---|---|---|---|
# | $(-1, -1)$ | $-0.3$ | $1.350$ | $0.307$ | $3.320$ | $0.290$ |
# | $(-1, +1)$ | $0.7$ | $0.497$ | $0.113$ | $0.061$ | $0.005$ |
# | $(+1, -1)$ | $0.1$ | $0.905$ | $0.206$ | $0.670$ | $0.059$ |
# | $(+1, +1)$ | $-0.5$ | $1.649$ | $0.375$ | $7.389$ | $0.646$ |
# | sum | | $Z = 4.400$ | $1$ | $Z = 11.440$ | $1$ |
#
# Cooling raises the share of the lowest state from $0.375$ to $0.646$. In the state $(-1, -1)$, the first
# neuron has $v_1 = -0.4 + 0.2 = -0.2$, so a Hopfield network would keep it at $-1$. At $T = 0.25$ it escapes
# with the probability $\sigma(-1.6) = 0.17$ on each turn.
#
# ### From scratch
#
# `rng.random()` draws a number evenly between 0 and 1, so it falls below $p$ with the probability $p$. That
# is our coin. We run the example for many sweeps, in each of which every neuron has one turn, and count the
# states. The library's `models.Boltzmann.from_weights` builds the same machine, and its method `distribution`
# lists all the states with their exact probabilities.


# %%
def sigmoid(z):
    """Return the sigmoid of a number, or of every element of an array."""
    return 1 / (1 + np.exp(-z))


def gibbs_sample(W, b, temperature, sweeps, seed):
    """Start at random, and return a table that holds the state after each sweep."""
    rng = np.random.default_rng(seed)
    y = rng.choice([-1, 1], size=len(b))
    visited = []
    for _ in range(sweeps):
        for j in range(len(y)):
            v = W[j] @ y + b[j]
            chance = sigmoid(2 * v / temperature)
            y[j] = 1 if rng.random() < chance else -1
        visited.append(y.copy())
    return np.array(visited)


small_W = np.array([[0.0, 0.4], [0.4, 0.0]])
small_b = np.array([0.2, -0.1])
visited = gibbs_sample(small_W, small_b, temperature=1, sweeps=10_000, seed=0)
small_machine = models.Boltzmann.from_weights(small_W, small_b)
small_states, small_probabilities = small_machine.distribution(temperature=1)
for state, probability in zip(small_states, small_probabilities, strict=True):
    share = np.all(visited == state, axis=1).mean()
    print(f"The state {state} has the probability {probability:.3f}. Its share of our run is {share:.3f}.")

# %% [markdown]
# The shares agree with the table to about 0.01, which is what chance allows in a run of this length.
#
# ## Annealing
#
# A cold machine prefers the lowest state, but takes very long to climb over the hills on its way there. A hot
# one moves freely, but prefers nothing. *Simulated annealing* uses both: it starts hot, and cools slowly. The
# name comes from the slow cooling of hot metal.
#
# We try it on a simulated landscape with many valleys: 16 neurons with random weights. Their $2^{16}$ states
# are few enough to list, so we know the lowest energy. The method `anneal` starts at random, makes one sweep
# at each of the given temperatures, and finishes by plain *descent*, which is the recall of lesson 8. With no
# temperatures, only the descent is left.
#
# `np.geomspace(HOT, COLD, num)` gives `num` temperatures from `HOT` down to `COLD`, each a fixed share of the
# one before. The method `energy` gives the energy of each row of a table of states. As in lesson 8, `follow`
# records a single run.

# %%
NEURONS = 16
STARTS = 200
SEEDS = range(5)
HOT = 10  # This is well above a typical net input, which is about √16 = 4.
COLD = 0.3  # This is far below it. A temperature must stay above 0.


def rugged_machine(seed):
    """Return a machine with random symmetric weights and no biases."""
    rng = np.random.default_rng(seed)
    random_matrix = rng.normal(size=(NEURONS, NEURONS))
    upper_half = np.triu(random_matrix, k=1)  # This keeps only the elements above the diagonal.
    return models.Boltzmann.from_weights(upper_half + upper_half.T)


def share_at_lowest(sweeps):
    """Return the share of the runs that end at the lowest energy, as a median over several landscapes."""
    temperatures = np.geomspace(HOT, COLD, num=sweeps)
    shares = []
    for seed in SEEDS:
        machine = rugged_machine(seed)
        all_states, _ = machine.distribution()
        lowest = machine.energy(all_states).min()
        ends = machine.anneal(STARTS, temperatures)  # a row for the last state of each run
        shares.append(np.isclose(machine.energy(ends), lowest).mean())
    return np.median(shares)


def draw_annealing(sweeps):
    """Return a figure of the energy and the temperature during one run of annealing."""
    run = rugged_machine(seed=0).follow(temperatures=np.geomspace(HOT, COLD, num=sweeps))
    return plots.energy(run)


by_descent = share_at_lowest(sweeps=0)
by_annealing = share_at_lowest(sweeps=100)
print(f"\nDescent finds the lowest energy in {by_descent:.0%} of runs, and annealing in {by_annealing:.0%}.")
plots.slider(draw_annealing, "41_annealing", sweeps=[3, 10, 30, 100, 300], start=100)

# %% [markdown]
# The dashed curve is the temperature, and the jagged one is the energy. While the machine is hot, the energy
# jumps far up and down. As it cools, the jumps become rarer, until the state freezes in one valley. That need
# not be the deepest: this run had passed through a lower state earlier. Still, annealing ends at the lowest
# energy in about half of the runs, and descent in only about one in seven.
#
# Move the slider to cool faster or more slowly. With 3 sweeps, the energy hardly ever rises, as in plain
# descent. With 300, the machine visits many valleys before it freezes. Each figure is a single run, so a fast
# one can be lucky.
#
# ## Learning a distribution
#
# So far we have chosen the weights. Now we fix $T = 1$, and let the machine learn weights with which it
# visits each pattern as often as that pattern occurs in some data. A model that can produce data in this way
# is called *generative*.
#
# ### The derivation
#
# As in lesson 32, we maximise the log-likelihood. For one pattern $x$, the Boltzmann distribution gives
#
# $$\ln P(x) = -E(x) - \ln Z .$$
#
# We differentiate the two terms with respect to the weight $w_{ji}$ that a pair of neurons shares. The energy
# counts the pair twice, with a half each time. So the pair adds $w_{ji}\, x_j x_i$ to $-E(x)$, and the
# derivative of the first term is $x_j x_i$. For the second term, we use the chain rule, first on the
# logarithm and then on each exponential in $Z$:
#
# $$\frac{\partial \ln Z}{\partial w_{ji}} = \frac1Z \sum_y \exp(-E(y))\; y_j\, y_i
# = \sum_y P(y)\, y_j\, y_i .$$
#
# This is the mean of $y_j y_i$ while the machine runs *free*, with all its neurons taking turns. We write a
# mean with the brackets $\langle\ \rangle$. The first term, averaged over the data, is the mean of the same
# product while the neurons are *clamped*, that is, held at the patterns. A bias enters $-E$ as $b_j y_j$, so
# its derivative is the same, with $y_j$ in place of the product. A step *up* the gradient, with the learning
# rate $\eta$, is the *Boltzmann learning rule*:
#
# $$\begin{aligned}
# \Delta w_{ji} &= \eta\, \bigl(\langle y_j y_i \rangle_\text{clamped} -
# \langle y_j y_i \rangle_\text{free}\bigr), \\
# \Delta b_j &= \eta\, \bigl(\langle y_j \rangle_\text{clamped} - \langle y_j \rangle_\text{free}\bigr).
# \end{aligned}$$
#
# In words, if two neurons agree more often in the data than in the free machine, their weight grows. The
# first term is Hebb's rule, which digs valleys at the data. The second fills in the valleys that the machine
# visits by itself. Learning stops when the two cancel.
#
# ### The worked example, continued
#
# We show our two neurons five patterns: $(+1, -1)$ three times, $(+1, +1)$ once, and $(-1, +1)$ once. The
# product $y_1 y_2$ is $-1$ four times and $+1$ once, so its clamped mean is $-3/5$. The free means come from
# the column for $T = 1$ above, and $\eta = 0.5$.
#
# | mean of | clamped | free | new parameter |
# |---|---|---|---|
# | $y_1 y_2$ | $-0.6$ | $0.307 - 0.113 - 0.206 + 0.375 = 0.36$ | $0.4 + 0.5 \cdot (-0.96) = -0.08$ |
# | $y_1$ | $0.6$ | $-0.307 - 0.113 + 0.206 + 0.375 = 0.16$ | $0.2 + 0.5 \cdot 0.44 = 0.42$ |
# | $y_2$ | $-0.2$ | $-0.307 + 0.113 - 0.206 + 0.375 = -0.025$ | $-0.1 + 0.5 \cdot (-0.175) = -0.19$ |
#
# The neurons mostly differ in the data, so their weight has turned negative. Here is the same step in code,
# beside the library's `rules.BoltzmannLearning`. The table `states` holds all the possible states. The
# machine's method `store` trains it on a table of patterns, here for one epoch, which is one step.


# %%
def boltzmann_step(W, b, data, states, rate):
    """Return the weights and the biases after one step of Boltzmann learning, with no hidden neurons."""
    energies = np.array([-0.5 * y @ W @ y - b @ y for y in states])
    P = np.exp(-energies) / np.sum(np.exp(-energies))

    clamped_products = data.T @ data / len(data)
    free_products = np.zeros(W.shape)
    for y, probability in zip(states, P, strict=True):
        free_products += probability * np.outer(y, y)

    # Both diagonals are 1, since y² = 1. So the diagonal of W stays at zero.
    new_W = W + rate * (clamped_products - free_products)
    new_b = b + rate * (data.mean(axis=0) - P @ states)
    return new_W, new_b


small_data = np.array([[1, -1], [1, -1], [1, -1], [1, 1], [-1, 1]])
new_W, new_b = boltzmann_step(small_W, small_b, small_data, small_states, rate=0.5)
learner = models.Boltzmann.from_weights(small_W, small_b, rule=rules.BoltzmannLearning(rate=0.5), epochs=1)
learner.store(small_data)
print(f"\nWe get the weight {new_W[0, 1]:.3f} and the biases {new_b.round(3)}.")
print(f"The library gets {learner.weights[0, 1]:.3f} and {learner.bias.round(3)}.")

# %% [markdown]
# ### Hidden neurons
#
# The rule sees only single neurons and pairs. Take the four rows of the XOR table of lesson 3, with two
# inputs and the output as three neurons. Each neuron is on in half of the rows, and each pair agrees in half
# of them, just as for three fair coins. So the rule finds nothing to learn.
#
# The cure is to add *hidden* neurons, for which the data give no values. The others are called *visible*. The
# probability of a pattern $x$ is now a sum over all the states $h$ of the hidden neurons:
#
# $$\ln P(x) = \ln \sum_h \exp(-E(x, h)) - \ln Z .$$
#
# The first term has the same form as $\ln Z$, so its derivative is again a mean of $y_j y_i$, this time over
# the states whose visible part is $x$. The rule therefore stays the same. We only let the hidden neurons go
# on taking turns while the visible ones are clamped.
#
# Below, `store` repeats the learning step many times, and `distribution` lists the patterns of the visible
# neurons alone. A machine that was given patterns of 0 and 1 also answers with 0 and 1.

# %%
xor_table = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])  # The library reads a 0 as −1.

xor_probability = {}
print()
for hidden in [0, 2]:
    totals = []
    for seed in SEEDS:
        machine = models.Boltzmann(hidden=hidden, random_state=seed)
        machine.store(xor_table)
        states, probabilities = machine.distribution()
        inputs_differ = states[:, 0] != states[:, 1]
        obeys_xor = states[:, 2] == inputs_differ
        totals.append(probabilities[obeys_xor].sum())
    xor_probability[hidden] = np.median(totals)
    print(f"With {hidden} hidden neurons, XOR's rows have a median probability of {np.median(totals):.0%}.")

# %% [markdown]
# Without hidden neurons, the four right rows are no more probable than the four wrong ones. With two, the
# machine produces almost nothing but right rows.
#
# ## A failure: equilibrium can take too long
#
# We found the free means by listing all the states. For 64 neurons there are over $10^{19}$, so we must use
# Gibbs sampling instead. Can we trust it? Our rugged machine has no biases, so each state has the same energy
# as its negative. The true mean of every output is therefore 0. Let us estimate it.

# %%
LONG_RUN = 500  # sweeps

estimated_size = {}
print()
for temperature in [4, 0.5]:
    sizes = []
    for seed in SEEDS:
        W = rugged_machine(seed).weights
        run = gibbs_sample(W, np.zeros(NEURONS), temperature, LONG_RUN, seed)
        sizes.append(np.abs(run.mean(axis=0)).mean())
    estimated_size[temperature] = np.median(sizes)
    print(f"At T = {temperature}, the estimated means have a typical size of {np.median(sizes):.2f}.")

# %% [markdown]
# The warm machine gives means near 0. The cold one gives means near $\pm 1$, which are completely wrong: it
# has stayed in one valley, and never visited the equally deep valley in which all the signs are reversed. We
# say that the sampling *mixes* slowly. Learning meets this problem even at $T = 1$, because only $E/T$
# matters, and growing weights act like a falling temperature. And learning needs a new equilibrium for every
# single step.
#
# ## The restricted machine
#
# Two short cuts make learning practical. The first is to remove all the weights between visible neurons, and
# all those between hidden ones. These are the orange lines in the diagram. What is left is a *restricted
# Boltzmann machine*, or RBM.

# %%
plots.show(two_machines(), "41_two_machines")

# %% [markdown]
# It is usual to give an RBM the outputs 0 and 1. We call the visible ones $x$, with the biases $a$, and the
# hidden ones $h$, with the biases $b$. The matrix $W$ has a row for each hidden neuron, and the energy is
#
# $$E = -h^\top W x - a^\top x - b^\top h .$$
#
# Switching a neuron from 0 to 1 lowers this by its net input $v$, where going from $-1$ to $+1$ lowered it by
# $2v$. So the factor 2 disappears from the sigmoid. A hidden neuron's net input now depends on the visible
# neurons alone, and the other way round. A whole side can therefore take its turn at once:
#
# $$P(h = 1 \mid x) = \sigma(W x + b), \qquad P(x = 1 \mid h) = \sigma(W^\top h + a).$$
#
# Each formula gives a vector, with a probability for every neuron of that side. The clamped means now need no
# sampling. With $p = \sigma(Wx + b)$, the mean of $h_j x_i$ is just $p_j x_i$.
#
# The second short cut is for the free means. We start at a pattern $x$ of the data, and stop long before
# equilibrium, after one trip: we draw $h$ from $x$, draw a *reconstruction* $x'$ from $h$, and compute its
# hidden probabilities $p'$. The lower part of the diagram shows this. We then use $x'$ as if it came from the
# free machine:
#
# $$\Delta W = \eta\, \langle p\, x^\top - p' x'^\top \rangle, \qquad
# \Delta a = \eta\, \langle x - x' \rangle, \qquad \Delta b = \eta\, \langle p - p' \rangle .$$
#
# The outer product $p\, x^\top$ holds all the products $p_j x_i$, and the means are over a mini-batch. This
# rule is called *contrastive divergence*. It lowers the energy of the data, and raises that of the states to
# which the machine begins to drift. It only approximates the gradient, but it is fast. For example, if a
# pixel was 1 and is reconstructed as 0, and a hidden neuron has $p = 0.8$ and $p' = 0.3$, their weight
# changes by $\eta\, (0.8 \cdot 1 - 0.3 \cdot 0) = 0.8\, \eta$. If the pixel is reconstructed as 1, it changes
# by only $0.5\, \eta$.
#
# In the code, `x` and `p` have a row for each pattern, so `p.T @ x` is the sum of their outer products.


# %%
def toss(probabilities, rng):
    """Return an array of 0 and 1, in which each element is 1 with its own probability."""
    return np.where(rng.random(probabilities.shape) < probabilities, 1.0, 0.0)


def contrastive_step(W, a, b, x, rate, rng):
    """Return an RBM's parameters after it has learned from the mini-batch in the rows of x."""
    p = sigmoid(x @ W.T + b)
    h = toss(p, rng)
    x_free = toss(sigmoid(h @ W + a), rng)
    p_free = sigmoid(x_free @ W.T + b)

    new_W = W + rate * (p.T @ x - p_free.T @ x_free) / len(x)
    new_a = a + rate * np.mean(x - x_free, axis=0)
    new_b = b + rate * np.mean(p - p_free, axis=0)
    return new_W, new_a, new_b


# %% [markdown]
# We compare this with the library's `rules.ContrastiveDivergence`, on ten of scikit-learn's handwritten
# digits, with dark pixels as 1 and light ones as 0. The layer `layers.Restricted(3)` is an RBM with three
# hidden neurons, and its `visible_bias` is our $a$. Both versions get the same random numbers, so they should
# agree up to rounding.

# %%
PIXELS = 64
HALF_INK = 8  # A pixel of this data set runs from 0 to 16.

pictures = np.where(load_digits().data >= HALF_INK, 1.0, 0.0)
batch = pictures[:10]

net = nl.Network(PIXELS, [layers.Restricted(3)], random_state=0)
layer = net.layers[0]
our_W, our_a, our_b = contrastive_step(
    layer.weights, layer.visible_bias, layer.bias, batch, rate=0.1, rng=np.random.default_rng(1)
)
rule = rules.ContrastiveDivergence(rate=0.1, batch_size=10)
nl.train(net, rule, batch, epochs=1, shuffle=False, random_state=np.random.default_rng(1))
rbm_difference = np.abs(layer.weights - our_W).max()
print(f"\nOur RBM's weights differ from the library's by {rbm_difference:.1g}.")

# %% [markdown]
# ## An experiment: learning what digits look like
#
# `models.RBM` repeats this step over many mini-batches. We train it on 1,200 pictures, without their labels,
# and test it on the others. Its method `transform` gives $p$ for a picture, and `inverse_transform` sends $p$
# back down in the place of $h$, to give each pixel's probability of being dark. We round that, and count the
# wrong pixels. For comparison, we also guess for each pixel the value that it has most often in the training
# set. Finally, `sample` starts from random pixels, and makes 200 trips up and down.

# %%
TRAINING_ROWS = 1200
HIDDEN = 30
SHOWN = 10

train_x = pictures[:TRAINING_ROWS]
test_x = pictures[TRAINING_ROWS:]


def trained_rbm(hidden, seed):
    """Return an RBM with this many hidden neurons that has learned the training pictures."""
    rbm = models.RBM(hidden=hidden, rate=0.1, epochs=50, random_state=seed)
    rbm.fit(train_x)
    return rbm


def rebuild(rbm, x):
    """Send the pictures up to the hidden neurons and down again, and round each pixel to 0 or 1."""
    p = rbm.transform(x)
    return rbm.inverse_transform(p).round()


def share_of_wrong_pixels(hidden):
    """Return the share of the test pixels that are rebuilt wrongly, as a median over the seeds."""
    shares = []
    for seed in SEEDS:
        rbm = trained_rbm(hidden, seed)
        shares.append(np.mean(rebuild(rbm, test_x) != test_x))
    return np.median(shares)


def draw_rbm_pictures(hidden):
    """Return a figure of some test pictures, their reconstructions, and pictures that the RBM invents."""
    rbm = trained_rbm(hidden, seed=0)
    shown = test_x[:SHOWN]
    return plots.patterns({"test": shown, "rebuilt": rebuild(rbm, shown), "invented": rbm.sample(SHOWN)})


wrong_by_rbm = share_of_wrong_pixels(HIDDEN)
wrong_by_guess = np.mean(train_x.mean(axis=0).round() != test_x)
print(f"\nThe RBM gets {wrong_by_rbm:.0%} of the test pixels wrong, and the guess {wrong_by_guess:.0%}.")
plots.slider(draw_rbm_pictures, "41_digits", hidden=[2, 5, 10, 30, 60, 100], start=HIDDEN)
figure = plots.patterns(trained_rbm(HIDDEN, seed=0).components_)
figure.suptitle("The weights of the hidden neurons")
plots.show(figure, "41_features")

# %% [markdown]
# In the first figure, the middle row was rebuilt from just 30 numbers for each picture of the top row. About
# 5% of the test pixels come out wrong, against 21% for the guess. The bottom row was made from noise. Its
# pictures are rough, and not all are readable, but they have connected strokes and an empty margin, as digits
# do.
#
# The second figure shows the rows of $W$, which the model calls `components_`. Each square is one hidden
# neuron, with positive weights in red and negative ones in blue. A neuron switches on when there is ink on
# its red pixels and none on its blue ones. Many have a red patch beside a blue one, and so respond to the
# edge of a stroke in one place. Nobody told the machine what digits are made of: it has found such *features*
# by itself.
#
# The slider of the first figure sets the number of hidden neurons. With 2, the rebuilt pictures are a few
# shapes that repeat, whatever the digit. With 100, they are close copies of the top row.
#
# ## Summary
#
# - A neuron of a Boltzmann machine is $+1$ with the probability $\sigma(2v/T)$.
# - In equilibrium, the probability of a state is proportional to $\exp(-E/T)$.
# - Annealing lowers $T$ slowly, and finds deep valleys more often than descent does.
# - The gradient of the log-likelihood is the clamped mean of $y_j y_i$ minus its free mean. Hidden neurons
#   let the machine learn what pairs cannot show.
# - Equilibrium is slow to reach. An RBM updates a whole side at once, and contrastive divergence replaces the
#   free run by one trip from the data.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **41.1**, by hand. A neuron with the outputs $\pm 1$ has the bias $0.4$. It is joined by the weights $0.8$
#   and $-0.5$ to two neurons whose outputs are both $-1$, and by the weight $0.6$ to one whose output is
#   $+1$. Give the probability that it chooses $+1$ at $T = 0.5$, and at $T = 4$.
# - **41.2**, in code. `state_probabilities(W, b, states, temperature)` should return the Boltzmann
#   probability of each row of `states`, which lists all the states of a machine with the outputs $\pm 1$.
# - **41.3**, by hand. Two neurons share the weight $0.5$. Running free, they are in the states $(-1, -1)$,
#   $(-1, +1)$, $(+1, -1)$ and $(+1, +1)$ with the probabilities $0.37$, $0.13$, $0.13$ and $0.37$, and their
#   biases are 0. The data are $(+1, +1)$ once and $(+1, -1)$ three times. Give the weight and the second
#   neuron's bias after one step of Boltzmann learning with $\eta = 0.5$.
# - **41.4**, in code. `train_rbm(W, a, b, x, rate, epochs)` should train an RBM by contrastive divergence,
#   with all the rows of `x` as one mini-batch, and return the new `W`, `a` and `b`. So that it can be
#   checked, it tosses no coins: it uses $p$ in place of $h$, and the visible probabilities as $x'$. Leave the
#   arrays that it is given as they were.


# %%
def state_probabilities(W, b, states, temperature):
    raise NotImplementedError


def train_rbm(W, a, b, x, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("41.1", ...)
nl.course.check("41.2", state_probabilities)
nl.course.check("41.3", ...)
nl.course.check("41.4", train_rbm)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **41.5**. Call `share_at_lowest` with 5, 50 and 500 sweeps. With 500 sweeps to spend, is it better to make
#   one slow run, or ten runs of 50 and keep the lowest result?
# - **41.6**. A Boltzmann machine is also an associative memory. Store `xor_table` in one with two hidden
#   neurons. The call `machine.recall(cues, known=[True, True, False])` clamps the first two neurons, and
#   anneals the rest. Give it the four rows with the *wrong* output, 50 times each. How often does it put the
#   output right? Try it with no hidden neurons too.
# - **41.7**. Call `share_of_wrong_pixels` with 2, 10 and 60 hidden neurons. Then let the RBM with 30 rebuild
#   pictures of random pixels. How could its error help you to notice a picture that is not a digit?
#
# ## Sources
#
# - Kirkpatrick, Gelatt and Vecchi (1983), *Optimization by simulated annealing*.
# - Ackley, Hinton and Sejnowski (1985), *A learning algorithm for Boltzmann machines*.
# - Smolensky (1986), *Information processing in dynamical systems: foundations of harmony theory*, which
#   introduced the restricted machine.
# - Hinton (2002), *Training products of experts by minimizing contrastive divergence*.
# - The digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
