# %% [markdown]
# # 8. Hopfield networks
#
# You can read a word that has a blot of ink on it, because a part of a memory brings back the whole. An
# ordinary computer memory cannot do this: it must be given an exact address. How can a network find a whole
# pattern when it is given a damaged copy?
#
# **After this lesson you will be able to**
#
# - store patterns in a Hopfield network, recall them, and prove that recall always comes to an end,
# - explain how crosstalk limits the number of patterns, and remove it with the pseudo-inverse rule,
# - derive the equation of Hopfield's analogue circuit, and simulate it.
#
# **You need first:** feedback connections (lesson 3), Hebb's rule (lesson 6), variance and the normal
# distribution (lesson 32), Euler's method (lesson 33), and property tests (lesson 40).

# %%
import numpy as np
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import models, plots, rules, testing
from neurolab_ro.plots.diagrams.hopfield import analogue_circuit, network_and_valleys

nl.course.begin()

# %% [markdown]
# ## The idea: a memory is a valley
#
# A *Hopfield network* has one layer of $n$ neurons, for example one for each pixel of a picture. Each output
# is $+1$ or $-1$, and the vector $y$ of all the outputs is the network's *state*. Every neuron feeds all the
# others. We set the state to the damaged pattern, which is called the *cue*, and let the neurons correct each
# other until nothing changes. This is *recall*. A device that finds a pattern from its content in this way is
# an *associative memory*.

# %%
plots.show(network_and_valleys(), "08_network_and_valleys")

# %% [markdown]
# On the left, each pair of neurons shares one weight, which acts in both directions. On the right, every
# state has been given a height, called its *energy*. Recall moves downhill, as a ball rolls, and stops at the
# bottom of a valley. The states that lead there form the valley's *basin of attraction*. To store a pattern,
# we must choose weights that put a valley at that pattern.
#
# ## The derivation
#
# ### Recall
#
# The weights are *symmetric*, $w_{ji} = w_{ij}$, and no neuron feeds itself, so $w_{jj} = 0$. The neurons
# take turns. On its turn, neuron $j$ forms its net input, and takes the sign of it:
#
# $$v_j = \sum_i w_{ji}\, y_i + b_j, \qquad
# y_j \leftarrow \begin{cases} +1 & \text{if } v_j > 0, \\ -1 & \text{if } v_j < 0. \end{cases}$$
#
# The arrow means "is replaced by". On a tie, $v_j = 0$, the neuron stays as it is. So a neuron *flips*, or
# changes its sign, exactly when $y_j v_j < 0$. Updating one neuron at a time is called *asynchronous*, and
# one turn for every neuron is a *sweep*. A state in which no neuron flips is *stable*.
#
# ### Why recall must end
#
# Could the neurons go on flipping each other for ever? To show that they cannot, we define the energy
#
# $$E = -\frac12 \sum_j \sum_i w_{ji}\, y_j\, y_i - \sum_j b_j\, y_j .$$
#
# In words, a pair with a positive weight lowers the energy when its outputs agree, and a pair with a negative
# weight lowers it when they differ. The sums meet every pair twice, which explains the $\frac12$. The inner
# sums form the vector $Wy$, so we can also write $E = -\frac12\, y \cdot Wy - b \cdot y$. We use the letter
# of the loss because $E$ is again a number that falls, but now the state moves and the weights stay.
#
# Collect the terms that contain one particular output $y_j$. It meets each other neuron $i$ once through
# $w_{ji}$ and once through $w_{ij}$. These are equal, so the two halves add up to a whole:
#
# $$E = -y_j \Bigl(\sum_i w_{ji}\, y_i + b_j\Bigr) + \text{rest} = -y_j\, v_j + \text{rest}.$$
#
# The rest does not contain $y_j$. Neither does $v_j$, because $w_{jj} = 0$. A flip therefore only turns
# $-y_j v_j$ into $+y_j v_j$, and the energy changes by
#
# $$\Delta E = 2\, y_j\, v_j ,$$
#
# where $y_j$ is the output before the flip. A neuron flips only when this is negative. So every flip lowers
# the energy, and no state can occur twice. There are only $2^n$ states, so recall must reach a stable one.
#
# ### Storing patterns
#
# We want to store $p$ patterns $x^1, \dots, x^p$. The raised number names the pattern, and is not a power. To
# make the energy of a pattern low, neurons that agree in it should have a positive weight, and neurons that
# differ a negative one. The product of their two values has just this sign. We add it up over the patterns:
#
# $$w_{ji} = \frac1n \sum_{k=1}^{p} x_j^k\, x_i^k \quad \text{for } j \ne i, \qquad b_j = 0 .$$
#
# This is Hebb's rule of lesson 6, with the learning rate $1/n$. That factor changes no sign, and only keeps
# the net inputs from growing with the number of neurons. If the patterns are the rows of a matrix $X$, the
# weights are $X^\top X / n$, with the diagonal set to zero.
#
# ## A worked example
#
# We store three patterns in five neurons:
#
# $$X = \begin{pmatrix} 1 & -1 & 1 & 1 & -1 \\ 1 & -1 & 1 & -1 & 1 \\ 1 & -1 & -1 & 1 & 1 \end{pmatrix},
# \qquad W = \frac15 \begin{pmatrix} 0 & -3 & 1 & 1 & 1 \\ -3 & 0 & -1 & -1 & -1 \\ 1 & -1 & 0 & -1 & -1 \\
# 1 & -1 & -1 & 0 & -1 \\ 1 & -1 & -1 & -1 & 0 \end{pmatrix}.$$
#
# Neurons 1 and 2 differ in all three patterns, so $w_{12} = -3/5$. Neurons 1 and 3 agree twice and differ
# once, so $w_{13} = 1/5$. Our cue is the first pattern with its first value wrong: $(-1, -1, 1, 1, -1)$. Its
# net inputs are $Wy = (0.8,\ 0.4,\ 0,\ 0, -0.4)$, so its energy is $-\frac12\, y \cdot Wy = 0.4$.
#
# | turn | output $y_j$ | net input $v_j$ | the neuron | energy afterwards |
# |---|---|---|---|---|
# | 1 | $-1$ | $(3 + 1 + 1 - 1)/5 = 0.8$ | flips | $0.4 + 2 \cdot (-1) \cdot 0.8 = -1.2$ |
# | 2 | $-1$ | $(-3 - 1 - 1 + 1)/5 = -0.8$ | stays | $-1.2$ |
# | 3 | $1$ | $(1 + 1 - 1 + 1)/5 = 0.4$ | stays | $-1.2$ |
# | 4 | $1$ | $(1 + 1 - 1 + 1)/5 = 0.4$ | stays | $-1.2$ |
# | 5 | $-1$ | $(1 + 1 - 1 - 1)/5 = 0$ | stays, on a tie | $-1.2$ |
#
# A second sweep changes nothing, and we have recalled the first pattern. Notice that neuron 2 already saw the
# *new* output of neuron 1. Had it gone first, it would have seen $0.4$ and flipped, so the order can matter.
#
# ## From scratch
#
# Here are storage, energy and recall, without biases. `np.fill_diagonal` writes a number on the diagonal of a
# matrix, and `np.array_equal` tells whether two arrays are the same. A computer rounds fractions such as
# $1/5$, so a net input that should be 0 may come out as $10^{-17}$. We therefore treat every tiny net input
# as a tie.

# %%
ROUNDING = 1e-9  # A number below this size is taken for a rounding error.


def store(X):
    """Return the Hebbian weights for the patterns in the rows of X."""
    n = X.shape[1]
    W = X.T @ X / n
    np.fill_diagonal(W, 0)
    return W


def energy(W, y):
    """Return the energy of the state y."""
    return -0.5 * y @ W @ y


def recall(W, cue):
    """Sweep over the neurons in order until none flips, and return the stable state."""
    y = cue.copy()
    while True:
        before_sweep = y.copy()
        for j in range(len(y)):
            v = W[j] @ y
            if y[j] * v < -ROUNDING:
                y[j] = -y[j]
        if np.array_equal(y, before_sweep):
            return y


small_patterns = np.array([[1, -1, 1, 1, -1], [1, -1, 1, -1, 1], [1, -1, -1, 1, 1]])
small_cue = np.array([-1, -1, 1, 1, -1])
small_W = store(small_patterns)
small_answer = recall(small_W, small_cue)
print(f"The cue {small_cue} has the energy {energy(small_W, small_cue):.1f}.")
print(f"It leads to {small_answer}, with the energy {energy(small_W, small_answer):.1f}.")

# %% [markdown]
# In the library, this is `models.Hopfield`, with the methods `store` and `recall`. It normally gives the
# turns in a random order, and `shuffle=False` asks for our fixed one.

# %%
small_memory = models.Hopfield(shuffle=False)
small_memory.store(small_patterns)
weight_difference = np.abs(small_memory.weights - small_W).max()
print(f"The library's weights differ from ours by {weight_difference:.1g}.")
print(f"It recalls {small_memory.recall(small_cue)}.")

# %% [markdown]
# ## An experiment: mending handwritten digits
#
# The first ten of scikit-learn's handwritten digits are one picture each of 0 to 9. We turn their dark pixels
# into $+1$ and their light ones into $-1$. We store three of them, and make cues by flipping 8 of the 64
# pixels. `plots.patterns` draws rows of numbers as pictures. The method `follow` records one recall turn by
# turn, and `plots.energy` draws such records. Given a table of cues, `recall` returns a row for each.

# %%
HALF_INK = 8  # A pixel of this data set runs from 0 to 16.
FLIPS = 8
SEEDS = range(5)
COPIES = 20  # Each seed damages every pattern so many times.

pictures = np.where(load_digits().data[:10] >= HALF_INK, 1.0, -1.0)


def damage(patterns, flips, seed):
    """Return a copy of the patterns, with this many pixels flipped in each row."""
    rng = np.random.default_rng(seed)
    cues = patterns.copy()
    for cue in cues:
        flipped = rng.choice(len(cue), size=flips, replace=False)  # These are all different pixels.
        cue[flipped] = -cue[flipped]
    return cues


def share_mended(mend, patterns, flips):
    """Return the share of damaged copies that the function `mend` restores exactly, as a median of seeds."""
    wanted = np.repeat(patterns, COPIES, axis=0)  # Every row is repeated COPIES times.
    shares = []
    for seed in SEEDS:
        answers = mend(damage(wanted, flips, seed))
        is_exact = np.all(answers == wanted, axis=1)  # True for a row in which every pixel is right
        shares.append(is_exact.mean())
    return np.median(shares)


def draw_recall(count, flips):
    """Store the first `count` digits, and return a figure of their recall from damaged cues."""
    stored = pictures[:count]
    memory = models.Hopfield()
    memory.store(stored)
    cues = damage(stored, flips, seed=0)
    return plots.patterns({"stored": stored, "cue": cues, "recalled": memory.recall(cues)})


three_digits = models.Hopfield()
three_digits.store(pictures[:3])
mended_of_three = share_mended(three_digits.recall, pictures[:3], FLIPS)
print(f"\nWith three digits stored, {mended_of_three:.0%} of the cues are mended exactly.")
plots.slider(draw_recall, "08_recall", count=range(1, 7), flips=[0, 4, 8, 16, 24, 40, 56], start=(3, FLIPS))

runs = {}
for digit, cue in enumerate(damage(pictures[:3], FLIPS, seed=0)):
    runs[f"digit {digit}"] = three_digits.follow(cue)
plots.show(plots.energy(runs), "08_energy")

# %% [markdown]
# Read the first figure downward: the stored digit, the cue, and the state at which recall ended. The 0 and
# the 1 are mended perfectly. The 2 has ended in a wrong valley, in which each pixel has the value that most
# of the three digits give it. A stable state that nobody stored is called a *spurious state*. Over many cues,
# about four in five come back without a single mistake.
#
# The second figure shows the energy after each turn (*unit* is another word for neuron). Each step down is
# one flip, and no curve ever rises, as we proved. The work is done in the first sweep of 64 turns, and the
# second finds nothing to change.
#
# The first figure has two sliders. Raise `flips` to 56, so that most of the pixels are wrong, and the network
# recalls the negative of each digit. Then go back to 8, and raise `count` to store more digits. With five,
# all the cues end in much the same blot.
#
# ## A failure: crosstalk
#
# Now we store all ten digits. The method `is_stable` tells which patterns are stable states.

# %%
hebb = models.Hopfield()
hebb.store(pictures)
stable_by_hebb = hebb.is_stable(pictures).sum()
print(f"\nWith Hebb's rule, {stable_by_hebb} of the {len(pictures)} digits are stable.")
plots.show(draw_recall(count=10, flips=FLIPS), "08_crosstalk")

# %% [markdown]
# Not one digit is stable, and all the cues end in spurious states that look like one and the same blot. To
# see the cause, set the state to the pattern $x^1$, and put Hebb's weights into the net input. We take the
# term $k = 1$ out of the sum, and use $x_i^1 x_i^1 = 1$:
#
# $$v_j = \frac1n \sum_{k} x_j^k \sum_{i \ne j} x_i^k\, x_i^1
# = \frac{n - 1}{n}\, x_j^1 + \sum_{k \ne 1} x_j^k \cdot \frac1n \sum_{i \ne j} x_i^k\, x_i^1 .$$
#
# The first term is the *signal*, which holds the neuron at its right value. The second is the *crosstalk*.
# Every other pattern pulls the neuron toward its own value $x_j^k$, with a strength that is almost its
# *overlap* with the first pattern, $x^k \cdot x^1 / n$. The overlap is 1 for equal patterns, and 0 for
# orthogonal ones. In the worked example, neuron 5 had a signal of $-0.8$ and a crosstalk of $+0.8$, which
# caused the tie. Our digits share a light background, so their overlaps are all positive, about 0.45 on
# average. At a pixel where nearly all of the other nine digits differ from ours, their pulls easily defeat
# the one signal.
#
# ### The capacity
#
# Even random patterns cause crosstalk. Its two sums have $(p - 1)(n - 1)$ terms, or about $p\,n$. These are
# now independent, and each is $+1/n$ or $-1/n$ with equal probability, so it has the mean 0 and the variance
# $1/n^2$. The variances of independent terms add up, here to $p/n$, and by the central limit theorem of
# lesson 32 the sum is nearly normal. A neuron flips wrongly if the crosstalk opposes the signal and is larger
# than it, that is, larger than about 1.
#
# At $p = 0.14\,n$, the standard deviation is $\sqrt{0.14} = 0.37$. A wrong flip then needs a crosstalk of
# $1 / 0.37 = 2.7$ standard deviations in the wrong direction. By the normal distribution, this happens to
# about 4 neurons in 1,000. That sounds harmless, but each wrong neuron weakens the signal of the others. A
# longer calculation, which we do not repeat, shows that beyond this point the errors multiply until the
# pattern is lost. So the *capacity* of a large network is about $0.14\,n$ random patterns. You can measure it
# in exercise 08.6.
#
# ### The cure: the pseudo-inverse rule
#
# Let us demand that there is no crosstalk: $W x^k = x^k$ for every pattern. The patterns are the columns of
# $X^\top$, so we want $W X^\top = X^\top$. With its diagonal left in, Hebb's matrix gives
# $X^\top (X X^\top) / n$ instead. The unwanted factor $X X^\top$ holds the dot products between the patterns.
# We cancel it by building in its inverse:
#
# $$W = X^\top (X X^\top)^{-1} X, \qquad W X^\top = X^\top (X X^\top)^{-1} (X X^\top) = X^\top .$$
#
# The inverse exists if the patterns are *linearly independent*, which means that none is a weighted sum of
# the others. The matrix $X^+ = X^\top (X X^\top)^{-1}$ is the *pseudo-inverse* of $X$, so $W = X^+ X$.
# `np.linalg.pinv` computes it, and extends it to dependent patterns. Its setting `rcond` says how nearly
# dependent they must be to count as dependent.
#
# Recall still needs a zero diagonal. Clearing the element $w_{jj}$ takes $w_{jj}\, x_j^k$ out of the net
# input, which leaves $v_j = (1 - w_{jj})\, x_j^k$. One can show that the cleared element is at most 1. So
# $v_j$ never opposes $x_j^k$, and no neuron flips.
#
# We write the rule as a part of our own. A storage rule is a class with one method, `weights`, which gets the
# patterns in the rows of `x`. The library clears the diagonal for us. The rule's law is that no net input
# opposes a stored pattern. As in lesson 40, `testing.check_rule` gives our law many random trials, and
# `trial.after()` is a trial after training.


# %%
class PseudoInverse(rules.StorageRule):
    """The weights X⁺X, which leave no crosstalk at the stored patterns."""

    def weights(self, x):
        W = np.linalg.pinv(x, rcond=ROUNDING) @ x
        return (W + W.T) / 2  # Rounding leaves W slightly unsymmetric, and this mends it.


def holds_its_patterns(trial):
    """Require that no weighted sum opposes its neuron's value in a stored pattern."""
    W = trial.after().network.layers[0].weights
    patterns = 2 * trial.x - 1  # A trial writes its patterns with 0 and 1.
    v = patterns @ W.T
    if np.any(patterns * v < -ROUNDING):
        raise AssertionError("A stored pattern is not stable.")


testing.check_rule(PseudoInverse(), [holds_its_patterns], inputs=(4, 8))  # from 4 to 8 neurons
print("\nOur rule held its patterns in every trial.")

cured = models.Hopfield(PseudoInverse())
cured.store(pictures)
library_cured = models.Hopfield(rules.PseudoInverseStorage())
library_cured.store(pictures)
rule_difference = np.abs(cured.weights - library_cured.weights).max()
stable_when_cured = cured.is_stable(pictures).sum()
mended_when_cured = share_mended(cured.recall, pictures, FLIPS)
print(f"Its weights for the digits differ from the library's by {rule_difference:.1g}.")
print(f"Now {stable_when_cured} digits are stable, and {mended_when_cured:.0%} of the cues are mended.")

digit_cues = damage(pictures, FLIPS, seed=0)
figure = plots.patterns({"stored": pictures, "cue": digit_cues, "recalled": cured.recall(digit_cues)})
plots.show(figure, "08_pseudo_inverse")

# %% [markdown]
# The cues are the same as before, but the bottom row now shows digits. Over many cues, more than nine in ten
# are mended exactly. The price is that the rule is not local: a weight depends on all the pixels of all the
# patterns, and no longer on its own two neurons alone.
#
# ## Hopfield's analogue circuit
#
# Real neurons do not take turns, and their rates are not just $\pm 1$. In 1984, Hopfield showed that the
# memory also works with values that change smoothly and all at once. His model is an *analogue* circuit, one
# that computes with continuous voltages.

# %%
plots.show(analogue_circuit(), "08_circuit")

# %% [markdown]
# Each neuron is an *amplifier*, drawn as a triangle. It turns its input voltage $u_j$ into the output voltage
#
# $$y_j = \tanh(\gamma\, u_j).$$
#
# The *gain* $\gamma$ (the Greek letter gamma) is the slope at zero. With a high gain, this is almost the sign
# function. At the input, a *capacitor* with the capacitance $C$ stores the charge $C u_j$. Beside it, a
# *resistor* with the resistance $R_0$ lets charge leak to the *ground*, where the voltage is zero. These two
# act like the membrane of lesson 33.
#
# Each weight is a resistor $R_{ji}$ from another amplifier. A resistance cannot be negative, so an amplifier
# has two outputs: the normal one $y_i$, and the *inverting* one $-y_i$. An excitatory connection uses the
# first, and an inhibitory connection the second. We write $s_{ji} = +1$ or $-1$ for this choice. No amplifier
# is connected to itself.
#
# ### The equation
#
# By Ohm's law, the current through a resistor is the difference between the voltages at its ends, divided by
# its resistance. The charge $C u_j$ changes by what comes from the other amplifiers, plus a constant current
# $I_j$ from outside, minus the leak:
#
# $$C\, \frac{du_j}{dt} = \sum_i \frac{s_{ji}\, y_i - u_j}{R_{ji}} + I_j - \frac{u_j}{R_0}.$$
#
# The terms with $u_j$ add up to $-u_j / R$, where $1/R = 1/R_0 + \sum_i 1/R_{ji}$. We give each neuron its
# own $R_0$, chosen so that all have the same $R$. We multiply the equation by $R$, and name the products
# $\tau = RC$, $w_{ji} = s_{ji} R / R_{ji}$ and $b_j = R I_j$:
#
# $$\tau\, \frac{du_j}{dt} = v_j - u_j, \qquad v_j = \sum_i w_{ji}\, y_i + b_j .$$
#
# In words, each voltage moves toward its net input, with the time constant $\tau$. A small resistor makes a
# strong weight.
#
# Since $\sum_i 1/R_{ji}$ is less than $1/R$, the sizes of a neuron's weights must add up to less than 1.
# Larger weights can simply be scaled down. If we halve all the weights and biases, the voltages are halved
# too, and twice the gain then gives the same outputs as before.
#
# Euler's method, with the time step $h$, gives
#
# $$u_j \leftarrow u_j + \frac{h}{\tau}\, (v_j - u_j).$$
#
# For example, let $R$ be 2, in any unit of resistance. A resistor of 5 from a normal output is the weight
# $0.4$, and one of 10 from an inverting output is $-0.2$. If those two amplifiers have $y = 0.9$ and $0.5$,
# and the bias is $0.1$, then $v = 0.36 - 0.1 + 0.1 = 0.36$. With $h / \tau = 0.25$, the voltage $u = 0.2$
# becomes $0.2 + 0.25 \cdot 0.16 = 0.24$. At the gain 2, the new output is $\tanh 0.48 = 0.446$.
#
# ### The circuit also goes downhill
#
# We add to the energy a term for each neuron, chosen so that its derivative with respect to $y_j$ is $u_j$.
# The function artanh is the inverse of tanh, so $u_j = \operatorname{artanh}(y_j) / \gamma$, and we take
#
# $$E_\text{circuit} = E + \frac{1}{\gamma} \sum_j \int_0^{y_j} \operatorname{artanh} z \; dz .$$
#
# We saw that $E = -y_j v_j + \text{rest}$, and the derivative of an integral with respect to its upper limit
# is the function inside it. So the derivative of the new energy with respect to $y_j$ is $-v_j + u_j$, which
# by the circuit's equation is $-\tau\, du_j/dt$. We add up the paths through all the outputs by the chain
# rule, and use it again to write $dy_j/dt = (dy_j/du_j)(du_j/dt)$:
#
# $$\frac{dE_\text{circuit}}{dt} = \sum_j \Bigl(-\tau\, \frac{du_j}{dt}\Bigr) \frac{dy_j}{dt}
# = -\tau \sum_j \frac{dy_j}{du_j} \Bigl(\frac{du_j}{dt}\Bigr)^2 \le 0 .$$
#
# The slope of tanh is positive, and a square is never negative, so the energy falls until the voltages rest.
# At a high gain the added term is small, and the valleys are nearly those of the two-state network.
#
# ### A simulation
#
# We give the circuit the pseudo-inverse weights of the ten digits. The cue sets the first voltages to small
# values, and we measure time in units of $\tau$.

# %%
STEP = 0.1  # This is h/τ.
STEPS = 100
CUE_VOLTAGE = 0.1
GAIN = 4
SHOWN_DIGIT = 3


def simulate_circuit(W, cues, gain):
    """Return the amplifiers' outputs at the start and after each Euler step, for one cue or a table."""
    u = CUE_VOLTAGE * cues
    y = np.tanh(gain * u)
    outputs = [y]
    for _ in range(STEPS):
        v = y @ W.T
        u = u + STEP * (v - u)
        y = np.tanh(gain * u)
        outputs.append(y)
    return np.array(outputs)


def draw_circuit_run(gain):
    """Return a figure of every amplifier's output against time, while the circuit mends one digit."""
    cue = digit_cues[SHOWN_DIGIT]
    outputs = simulate_circuit(cured.weights, cue, gain)
    times = STEP * np.arange(STEPS + 1)
    was_flipped = cue != pictures[SHOWN_DIGIT]
    figure, ax = plots.panels()
    ax.plot(times, outputs[:, ~was_flipped], color="silver", linewidth=0.8)
    ax.plot(times, outputs[:, was_flipped], color="crimson")
    ax.set(xlabel="time, in units of τ", ylabel="output y", ylim=(-1.05, 1.05))
    return figure


def mend_by_circuit(cues, gain=GAIN):
    """Return the signs of the circuit's last outputs."""
    outputs = simulate_circuit(cured.weights, cues, gain)
    return np.sign(outputs[-1])


mended_by_circuit = share_mended(mend_by_circuit, pictures, FLIPS)
print(f"\nAt the gain {GAIN}, the simulated circuit mends {mended_by_circuit:.0%} of the cues.")
plots.slider(draw_circuit_run, "08_circuit_run", gain=[0.5, 0.9, 1.2, 2, 4, 10, 30], start=GAIN)

# %% [markdown]
# Each curve is one amplifier. The grey ones belong to pixels that were right in the cue, and they end near
# $+1$ or $-1$ on the side where they began. The eight red ones began on the wrong side. The other amplifiers
# pull them across zero, and after a few time constants the circuit is at rest. It mends nearly every cue, and
# it needs no program to give out turns.
#
# Move the slider to change the gain. Below 1, all the outputs fade toward zero, and nothing is recalled. At
# 30, they jump to $+1$ or $-1$ almost at once, like the neurons of the discrete network.
#
# ## Summary
#
# - With symmetric weights, a zero diagonal and one update at a time, every flip has
#   $\Delta E = 2 y_j v_j < 0$. So recall ends in a stable state.
# - Hebb's rule stores about $0.14\,n$ random patterns, and far fewer similar ones, because of crosstalk.
# - The pseudo-inverse rule, $W = X^+ X$, removes the crosstalk at the stored patterns.
# - The analogue circuit follows $\tau\, du_j/dt = v_j - u_j$, and has an energy that falls too.
# - Recall stops in the first valley that it finds, which may be spurious. Lesson 41 shows how a network can
#   climb out of a shallow valley.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **08.1**, by hand. A Hopfield network stores only the pattern $(1, -1, 1, -1)$, with
#   $w_{ji} = x_j x_i / 4$ and $w_{jj} = 0$. Give the energy of that pattern.
# - **08.2**, in code. `hebbian_weights(patterns)` should return the Hebbian weights for the patterns in the
#   rows, divided by the number of neurons, with a zero diagonal. Try it without looking back at `store`.
# - **08.3**, by hand. An amplifier has $R = 3$, the bias $0.2$ and the voltage $u = -0.4$. A resistor of 6
#   joins it to the normal output of an amplifier with $y = 0.8$, and a resistor of 12 to the inverting output
#   of one with $y = -0.8$. Give its net input, and its voltage after an Euler step with $h / \tau = 0.25$.
# - **08.4**, in code. `fill_in(patterns, cue, known)` should store the patterns by Hebb's rule, and return
#   the stable state that the cue leads to, with the turns in order. A neuron $j$ for which `known[j]` is
#   `True` is known to be right. It feeds the others, but never flips.


# %%
def hebbian_weights(patterns):
    raise NotImplementedError


def fill_in(patterns, cue, known):
    raise NotImplementedError


print()
nl.course.check("08.1", ...)
nl.course.check("08.2", hebbian_weights)
nl.course.check("08.3", ...)
nl.course.check("08.4", fill_in)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **08.5**. Ask `cured.is_stable(-pictures)` about the negatives of the digits, and explain the answer from
#   the energy. Then take two neurons with $w_{12} = w_{21} = 1$, in the state $(1, -1)$. Update both *at
#   once*, twice. Which step of the proof that recall ends has failed?
# - **08.6**. Make a random generator `rng`, and draw patterns for 200 neurons with
#   `rng.choice([-1, 1], size=(count, 200))`. Store 10, 20, 30, 40, 60, 80 and 120 of them, by each of the two
#   rules. Recall them from cues with 20 flips, which `damage` makes, and plot the share of the patterns that
#   come back with at least 95% of their values right. Where does each rule fail?
# - **08.7**. Call `draw_circuit_run` with the gains 0.5, 2 and 20. What happens at the lowest? Explain it by
#   putting $\tanh(\gamma u) \approx \gamma u$ into the circuit's equation, for a $u$ that is an eigenvector
#   of $W$. Above which gain can a small voltage grow?
#
# ## Sources
#
# - Hopfield (1982), *Neural networks and physical systems with emergent collective computational abilities*.
# - Hopfield (1984), *Neurons with graded response have collective computational properties like those of
#   two-state neurons*.
# - Amit, Gutfreund and Sompolinsky (1985), *Storing infinite numbers of patterns in a spin-glass model of
#   neural networks*, which calculates the capacity.
# - Personnaz, Guyon and Dreyfus (1985), *Information storage and retrieval in spin-glass like neural
#   networks*, on the pseudo-inverse rule.
# - The digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
